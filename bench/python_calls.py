"""Time wordloom's Python package beside gensim, in one process, and print a Markdown table.

python_calls.py en-wiki-17M.txt en-wiki-raw-2M.txt.gz
"""

import gzip
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import wordloom
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess


def seconds(job: Callable[[], object], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def row(job: str, ours: float, theirs: float) -> None:
    print(f"| {job} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.1f}× |", flush=True)


def queries(model: wordloom.Model, raw: str) -> None:
    keyed = model.to_gensim()
    words = model.words[:1000]
    ours, theirs = (seconds(lambda m=m: [m.most_similar(word) for word in words]) for m in (model, keyed))  # type: ignore[misc]
    row("1,000 × `most_similar`", ours, theirs)
    ours, theirs = (seconds(lambda m=m: [m[word] for word in words * 1000]) for m in (model, keyed))  # type: ignore[misc]
    row("a million × `m[word]`", ours, theirs)

    with gzip.open(raw, "rt", encoding="utf-8") as file:
        sentences = [text for text in re.split(r"(?<=[.!?])\s+", file.read()) if simple_preprocess(text)]
    texts = (sentences * 2)[:100_000]
    theirs = seconds(lambda: [keyed.get_mean_vector(simple_preprocess(text)) for text in texts], 1)
    row("`embed` of 100,000 sentences", seconds(lambda: model.embed(texts)), theirs)

    with tempfile.TemporaryDirectory() as folder:
        paths = os.path.join(folder, "m.wl"), os.path.join(folder, "m.kv")
        model.save(paths[0])
        keyed.save(paths[1])
        ours = first_query(f"import wordloom; m = wordloom.load({paths[0]!r})")
        theirs = first_query(f"from gensim.models import KeyedVectors; m = KeyedVectors.load({paths[1]!r})")
    row("start Python, import, load and query", ours, theirs)


def first_query(program: str) -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", program + "; m.most_similar('king')"], check=True))


def main(clean: str, raw: str) -> None:
    with open(clean, encoding="utf-8") as file:
        sentences = [line.split() for line in file]
    print("| job | wordloom | gensim | wordloom is |\n|---|---|---|---|")
    queries(wordloom.train(clean, "skipgram"), raw)
    ours = seconds(lambda: wordloom.train(sentences, "skipgram"), 3)
    row("skip-gram on token lists", ours, seconds(lambda: Word2Vec(sentences, sg=1, workers=os.cpu_count()), 1))


if __name__ == "__main__":
    main(*sys.argv[1:])
