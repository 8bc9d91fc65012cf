"""One round of one Python system on one workload, by the method of measure.mjs."""

import importlib
import json
import resource
import shutil
import statistics
import sys
from pathlib import Path
from time import perf_counter

file, _, workload, scratch, *wants_hits = sys.argv[1:]
peer = importlib.import_module(f"peers.{file}")
about = json.loads(Path(workload, "queries.json").read_text())
with open(Path(workload, "corpus.jsonl")) as lines:
    documents = [json.loads(line) for line in lines]
queries = about["queries"]


def build_in(name, items):
    Path(scratch, name).mkdir()
    return peer.Index(items, str(Path(scratch, name)), about["language"])


def seconds(action, *arguments):
    start = perf_counter()
    action(*arguments)
    return perf_counter() - start


def time_each(search, most):
    deadline = perf_counter() + most
    return [seconds(search, query) for query in queries if perf_counter() < deadline]


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


warm = build_in("warm", documents[:2000])
time_each(warm.search, 0.5)
memory_before = peak_memory()
result, builds = {}, []
while sum(builds) < 1.5:
    shutil.rmtree(Path(scratch, "real"), ignore_errors=True)
    start = perf_counter()
    index = build_in("real", documents)
    builds.append(perf_counter() - start)
    result.setdefault("memoryBytes", peak_memory() - memory_before)
result["indexSeconds"] = statistics.median(builds)
first, steady = time_each(index.search, 5), []
while sum(steady) < 1:
    steady += time_each(index.search, 1)
steady.sort()
result["clean"] = {
    "first": len(first) / sum(first),
    "steady": len(steady) / sum(steady),
    "p50": steady[len(steady) // 2] * 1000,
    "p99": steady[int((len(steady) - 1) * 0.99)] * 1000,
}
if hasattr(index, "search_many"):
    index.search_many(queries)
    result["batched"] = 5 * len(queries) / sum(seconds(index.search_many, queries) for _ in range(5))
if wants_hits:
    result["hits"] = [index.search(query) for query in queries + about["typos"]]
    if hasattr(index, "search_fuzzily"):
        result["hits"] += [index.search_fuzzily(query) for query in about["typos"]]
result["diskBytes"] = sum(path.stat().st_size for path in Path(scratch, "real").rglob("*"))
result["reopenSeconds"] = seconds(lambda: index.reopen() or index.search(queries[0]))
print(json.dumps(result))
