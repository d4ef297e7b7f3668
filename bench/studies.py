"""Measures the figures in docs/studies.md. It needs NumPy.

python bench/studies.py --wordloom PROGRAM [--kind KIND] [--ko ko.wl --en en.wl]
"""

import argparse
import csv
import gzip
import itertools
import json
import lzma
import random
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SWAPS = (
    "river:church music:army island:film water:president school:king "
    "horse:language money:mountain doctor:ship garden:engine bridge:disease"
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--wordloom", default="wordloom")
parser.add_argument("--shared", type=Path, default=Path("../shared"))
parser.add_argument("--kind", default="skipgram", help="the kind to train, or '' for the recommended model")
parser.add_argument("--runs", type=int, default=10)
parser.add_argument("--threads", default="2")
parser.add_argument("--ko", help="a model of ko-wiki-10M, which align needs")
parser.add_argument("--en", help="a model of en-wiki-17M")
parser.add_argument("--run", nargs="+", default=["align", "change", "intervals"], help="the cases")
args = parser.parse_args()


def wordloom(*arguments: object, stdin: str = "") -> Any:
    command = [args.wordloom, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout)


def train(folder: Path, lines: list[str], name: str, *flags: object) -> Path:
    text, model = folder / f"{name}.txt", folder / f"{name}.wl"
    text.write_text("".join(lines))
    wordloom("train", *args.kind.split(), text, "-o", model, "--threads", args.threads, *flags)
    return model


def halves() -> dict[str, tuple[list[str], list[str]]]:
    """Splits 4M words of English: into other articles, and into the odd and even paragraphs of the same ones."""
    lines, words = [], 0
    with lzma.open(args.shared / "data/corpora/en-wiki-17M.txt.xz", "rt") as file:
        for line in itertools.islice(file, 150_000, None):
            lines.append(line)
            words += line.count(" ") + 1
            if words >= 4_000_000:
                break
    middle = len(lines) // 2
    return {"other articles": (lines[:middle], lines[middle:]), "alternate paragraphs": (lines[::2], lines[1::2])}


def unit_vectors(folder: Path, model: str) -> tuple[dict[str, int], NDArray[np.float32]]:
    files = wordloom("convert", model, folder / "vectors.npy", "--force")["files"]
    words = Path(files[1]).read_text().splitlines()
    vectors = np.load(files[0])
    return {word: i for i, word in enumerate(words)}, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def align(folder: Path) -> None:
    if not (args.ko and args.en):
        print("align: left out, for want of --ko and --en")
        return
    fitted, test = (args.shared / f"data/tasks/align/ko-en-{part}.csv.gz" for part in ("train", "test"))
    ours = wordloom("align", args.ko, args.en, "--pairs", fitted, "--test", test, "-o", folder / "aligned.wl")
    (ko, x), (en, y) = unit_vectors(folder, args.ko), unit_vectors(folder, args.en)

    def pairs(path: Path) -> list[tuple[int, int]]:
        with gzip.open(path, "rt") as file:
            return [(ko[a], en[b]) for a, b in itertools.islice(csv.reader(file), 1, None) if a in ko and b in en]

    first, second = np.array(pairs(fitted)).T
    u, _, vt = np.linalg.svd(x[first].T @ y[second])
    x = x @ u @ vt
    right = defaultdict(set)
    for a, b in pairs(test):
        right[a].add(b)
    cosines = x[list(right)] @ y.T
    crowding = np.concatenate([np.partition(y[i : i + 200] @ x.T, -10)[:, -10:].mean(1) for i in range(0, len(y), 200)])
    plain, csls = (
        np.mean([b in right[a] for a, b in zip(right, scores.argmax(1), strict=True)])
        for scores in (cosines, 2 * cosines - crowding)
    )
    print(f"align: precision at 1 {ours['precision_at_1']:.1%} of {ours['held_out']} words")
    print(f"  Procrustes {plain:.1%}, with CSLS {csls:.1%}, of {len(right)}")


def change(folder: Path) -> None:
    swap = {a: b for pair in SWAPS.split() for a, b in itertools.permutations(pair.split(":"))}
    for split, (first, second) in halves().items():
        swapped = [" ".join(swap.get(word, word) for word in line.split()) + "\n" for line in second]
        a, b, c = (train(folder, lines, name) for lines, name in ((first, "a"), (second, "b"), (swapped, "c")))
        found = sum(d["word"] in swap for d in wordloom("compare", a, c, "--show", 30))
        marked = np.mean([d["changed"] for d in wordloom("compare", a, b, "--show", 10_000)])
        print(f"change, {split}: {found} of 20 in the top 30; with none swapped, {marked:.2%} marked", flush=True)


def intervals(folder: Path) -> None:
    for split, (first, second) in halves().items():
        a, b = train(folder, first, "a", "--runs", args.runs), train(folder, second, "b")
        shared = sorted(d["word"] for d in wordloom("compare", a, b, "--show", 10_000))
        known, r = set(shared), random.Random(0)
        rated = (line.split()[:2] for line in (args.shared / "data/eval/en/men.txt").read_text().splitlines())
        for name, pairs in {
            "MEN's pairs": [pair for pair in rated if known.issuperset(pair)],
            "random pairs": [r.sample(shared, 2) for _ in range(2000)],
        }.items():
            queries = "".join(f"{x} {y}\n" for x, y in pairs)
            here, there = wordloom("similarity", a, stdin=queries), wordloom("similarity", b, stdin=queries)
            gaps = np.array([abs(x["score"] - y["score"]) for x, y in zip(here, there, strict=True)])
            margins = np.array([x["score"] - x["interval"][0] for x in here])
            held, widened = np.mean(gaps <= margins), np.mean(gaps <= margins * 2**0.5)
            print(f"intervals, {split}, {len(pairs)} {name}: hold {held:.1%}; widened by √2 {widened:.1%}", flush=True)


for case in args.run:
    with tempfile.TemporaryDirectory() as scratch:
        {"align": align, "change": change, "intervals": intervals}[case](Path(scratch))
