"""One job of a Python peer, by the method of measure.mjs, which describes the job and its result."""

import importlib
import json
import re
import sys
from pathlib import Path
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
job = json.load(sys.stdin)
peer = importlib.import_module(job["driver"])
settings = job["settings"]
warm, real = (str(Path(job["folder"], name)) for name in ("warm", "real"))


def memory_bytes(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def measure_indexing():
    with open(job["corpus"], encoding="utf8") as lines:
        documents = [json.loads(line) for line in lines]
    peer.build(documents[: job["warmUpDocuments"]], warm, settings)
    memory_before, start = memory_bytes("VmRSS"), perf_counter()
    peer.build(documents, real, settings)
    return {"seconds": perf_counter() - start, "memoryBytes": memory_bytes("VmHWM") - memory_before}


def ask(search, queries, most_ms):
    times, hits, deadline = [], [], perf_counter() + most_ms / 1000
    for query in queries:
        start = perf_counter()
        if start > deadline:
            break
        hits.append([(document["id"], document["text"]) for document in search(query)])
        times.append((perf_counter() - start) * 1000)
    return times, hits


def measure_pass(asked):
    search = peer.open_index(warm, settings)
    # The first search compiles, which may take the whole of a warm-up.
    for queries in (asked["warmUp"][:1], asked["warmUp"]):
        ask(search, queries, job["warmUpMs"])
    start = perf_counter()
    search = peer.open_index(real, settings)
    open_ms = (perf_counter() - start) * 1000
    times, hits = ask(search, asked["queries"], asked["mostMs"])
    repeated, _ = ask(search, asked["queries"], job["warmUpMs"])
    return {"openMs": open_ms, "times": times, "hits": hits, "repeated": repeated}


indexing = measure_indexing() if "corpus" in job else None
print(json.dumps({"indexing": indexing, "passes": [measure_pass(asked) for asked in job["passes"]]}))
