import json

import numpy as np
import pytest
import wordloom
from wordloom import studies


def test_align_by_pairs_and_look_up_across():
    vectors = np.random.default_rng(0).normal(size=(200, 8))
    a = wordloom.Model([f"a{i}" for i in range(200)], vectors)
    b = wordloom.Model([f"b{i}" for i in range(200)], vectors[:, ::-1])
    aligned = wordloom.align(a, b, {f"a{i}": f"b{i}" for i in range(100)}, method="procrustes")
    np.testing.assert_allclose(aligned.vectors, b.vectors, atol=1e-4)
    assert aligned.alignment["precision_at_1"] == 1
    assert studies.similar(aligned, "a150", in_=b)[0]["word"] == "b150"
    with pytest.raises(ValueError, match="share no word"):
        wordloom.align(a, b)


def test_intervals_are_those_of_the_command_line(texts, model, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    m = wordloom.train(texts, "svd", dim=12, runs=3, output="m.wl")
    for line, result in {
        "similar m.wl t1w1": studies.similar(m, "t1w1"),
        "similarity m.wl t1w1 t2w1": [studies.similarity(m, "t1w1", "t2w1")],
        "axis m.wl --from t1w1 --from t1w2 --to t2w1 --grow 3": studies.axis(m, ["t1w1", "t1w2"], "t2w1", grow=3),
        "bias m.wl --x t1w1 --x t1w3 --y t2w1 --a t1w2 --b t2w2": m.bias(
            x=["t1w1", "t1w3"], y="t2w1", a="t1w2", b="t2w2"
        ),
        "compare m.wl m.wl --show 1000": wordloom.compare([m, m]),
    }.items():
        assert result == json.loads(command(*line.split(), "--json")), line
        assert len(result[0]["interval"]) == 2, line
    assert [word for word, _ in m.axis("t1w1", "t2w1", ["t2w5", "t1w5"])] == ["t1w5", "t2w5"]
    assert "t1w1 (late)" in studies.plot({"early": model, "late": m}, "t1w1").svg
