"""The model2vec package's side of the case model2vec.

model2vec_peer.py widen SMALL_MODEL FOLDER     makes a model of its tokenizer and 256 random dimensions
model2vec_peer.py encode FOLDER TEXTS OUT.npy  encodes each line, and prints the seconds that encoding alone took
model2vec_peer.py compare A.npy B.npy          prints the largest difference
"""

import sys
import time
from pathlib import Path

import numpy as np
from model2vec import StaticModel

match sys.argv[1:]:
    case ["widen", small, folder]:
        tokenizer = StaticModel.from_pretrained(small).tokenizer
        vectors = np.random.default_rng(1).standard_normal((tokenizer.get_vocab_size(), 256), np.float32)
        StaticModel(vectors, tokenizer, normalize=True).save_pretrained(folder)
    case ["encode", folder, texts, out]:
        model, lines = StaticModel.from_pretrained(folder), Path(texts).read_text(encoding="utf-8").splitlines()
        model.encode(lines[:1])
        start = time.perf_counter()
        rows = model.encode(lines)
        print(time.perf_counter() - start, end="")
        np.save(out, rows)
    case ["compare", a, b]:
        print(f"{np.abs(np.load(a) - np.load(b)).max():.0e}", end="")
    case _:
        sys.exit(__doc__)
