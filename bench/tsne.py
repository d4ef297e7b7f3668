"""Map words with openTSNE, or print the share of true neighbours that a map keeps.

tsne.py map MODEL.wl WORDS OUT.csv
tsne.py score MODEL.wl WORDS MAP.csv
"""

import csv
import sys

import numpy as np
from safetensors.numpy import load_file


def main(job: str, model: str, words: str, path: str) -> None:
    vectors = load_file(model)["vectors"][: int(words)]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    if job == "map":
        from openTSNE import TSNE

        points = TSNE(n_jobs=2, metric="cosine", random_state=0).fit(vectors)
        with open(path, "w", newline="") as file:
            csv.writer(file).writerows([["word", "x", "y"], *(["", x, y] for x, y in points)])
        return
    with open(path, newline="", encoding="utf-8") as file:
        points = np.array([row[1:3] for row in list(csv.reader(file))[1:]], np.float32)
    kept = []
    for word in range(0, len(points), len(points) // 2000):
        true = np.argpartition(-(vectors @ vectors[word]), 11)[:11]
        shown = np.argpartition(((points - points[word]) ** 2).sum(axis=1), 11)[:11]
        kept.append(len((set(true) & set(shown)) - {word}) / 10)
    print(f"{100 * np.mean(kept):.1f}%", end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
