import logging
from pathlib import Path

import numpy as np
import pytest
import wordloom


def test_an_approximate_index_is_saved_used_and_passed_by(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    vectors = np.random.default_rng(1).normal(size=(5000, 16)).astype(np.float32)
    np.save(tmp_path / "v.npy", vectors)
    (tmp_path / "v.words.txt").write_text("".join(f"w{i}\n" for i in range(len(vectors))))
    wordloom.load(tmp_path / "v.npy").save(tmp_path / "fast.wl", approximate=True)
    model = wordloom.load(tmp_path / "fast.wl")

    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = [[f"w{k}" for k in np.argsort(-(units @ units[i]))[1:11]] for i in range(100)]
    with caplog.at_level(logging.INFO, "wordloom"):
        assert [word for word, _ in model.most_similar("w0", exact=True)] == nearest[0]
        assert not caplog.text
        found = [dict(model.most_similar(f"w{i}")) for i in range(100)]
        assert "approximate" in caplog.text
    assert sum(word in got for got, want in zip(found, nearest, strict=True) for word in want) > 920
