"""Time gensim on a word2vec text file, and print the seconds of each job as JSON.

gensim_queries.py VECTORS.vec ANALOGIES.txt SCRATCH.vec
"""

import json
import sys
import time
from collections.abc import Callable

from gensim.models import KeyedVectors


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main(path: str, analogies: str, scratch: str) -> None:
    start = time.perf_counter()
    vectors = KeyedVectors.load_word2vec_format(path)
    times = {"load": time.perf_counter() - start}
    times["save"] = seconds(lambda: vectors.save_word2vec_format(scratch))
    words = vectors.index_to_key[:1000]
    vectors.most_similar(words[0])  # computes the norms
    times["batch"] = seconds(lambda: [vectors.most_similar(word) for word in words])
    times["single"] = times["batch"] / len(words)
    times["analogies"] = seconds(lambda: vectors.evaluate_word_analogies(analogies))
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
