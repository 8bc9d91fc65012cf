"""Queries a second of faiss's flat index on one thread, singly and as one batch."""

import json
import sys
from time import perf_counter

import faiss
import numpy

count, dimension, batch = map(int, sys.argv[1:])
faiss.omp_set_num_threads(1)
pool = numpy.random.default_rng(1).random(dimension + count + batch, dtype="float32") - 0.5
vectors = numpy.lib.stride_tricks.sliding_window_view(pool, dimension)
index = faiss.IndexFlatIP(dimension)
index.add(vectors[:count])
queries = numpy.ascontiguousarray(vectors[count : count + batch])
start, done = perf_counter(), 0
while perf_counter() - start < 1:
    index.search(queries[done % batch][None], 10)
    done += 1
# By default a batch of short vectors is scanned query by query, several times slower.
faiss.cvar.distance_compute_blas_threshold = 1
middle = perf_counter()
index.search(queries, 10)
print(json.dumps({"single": done / (middle - start), "batched": batch / (perf_counter() - middle)}))
