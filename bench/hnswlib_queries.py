"""Build hnswlib's index, and time one core's queries at the least ef with a recall of 0.95.

hnswlib_queries.py vectors.npy < '{"rows": [...], "tenth": [...]}'

The rows are the queries, and tenth has the cosine of each one's tenth nearest.
"""

import json
import sys
import time

import hnswlib
import numpy as np

vectors = np.load(sys.argv[1])
asked = json.load(sys.stdin)
rows, tenth = np.array(asked["rows"]), np.array(asked["tenth"])
queries = vectors[rows]

start = time.perf_counter()
index = hnswlib.Index("cosine", vectors.shape[1])
index.init_index(len(vectors), M=16, ef_construction=200)
index.add_items(vectors)
build = time.perf_counter() - start


def search(ef: int) -> tuple[float, float]:
    """Returns the recall, and the seconds for a query. Each row also finds itself."""
    index.set_ef(ef)
    start = time.perf_counter()
    found, distances = index.knn_query(queries, k=11, num_threads=1)
    seconds = time.perf_counter() - start
    good = (1 - distances >= tenth[:, None] - 1e-6) & (found != rows[:, None])
    return float(good.sum(axis=1).clip(max=10).mean() / 10), seconds / len(rows)


ef = 11
while search(ef)[0] < 0.95 and ef < 4096:
    ef += 1 + ef // 10
recall, seconds = sorted(search(ef) for _ in range(3))[1]
print(json.dumps({"build": build, "recall": recall, "query": seconds}))
