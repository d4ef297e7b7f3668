import datetime
import json
import random
import tracemalloc

import numpy as np
import pytest
import wordloom

KINDS = [
    None,
    "skipgram",
    "cbow",
    "fasttext",
    "glove",
    "svd",
    "ppmi",
    "counts",
    "lsa",
    "onehot",
    "nnlm",
    "rnnlm",
    "hlbl",
    "cw",
]


def saved(model, folder):
    model.save(folder / "python.wl")
    return (folder / "python.wl").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_the_bytes_of_the_command_line(kind, texts, command, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(texts[:200]))
    command("train", *filter(None, [kind]), "a.txt", "--min-count", "3", "-o", "cli.wl")
    assert saved(wordloom.train(tmp_path / "a.txt", kind, min_count=3), tmp_path) == (tmp_path / "cli.wl").read_bytes()


def test_every_source_of_texts_gives_the_same_bytes(texts, command, need, tmp_path):
    pd, pl, pa = need("pandas"), need("polars"), need("pyarrow")
    rows = {"stars": list(range(601)), "review": [None, *(f'"{text.title()}",\nand more.' for text in texts[:600])]}
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv", index=False)
    command("train", "skipgram", "a.csv", "-o", "cli.wl")
    tables = [pd.DataFrame(rows), pl.DataFrame(rows), pa.table(rows)]
    sources = [(table, options) for table in tables for options in ({}, {"column": "review"})]
    sources += [(table["review"], {}) for table in tables]
    sources += [(source, {}) for source in (iter(rows["review"]), np.array(rows["review"]), [tmp_path / "a.csv"])]
    for source, options in sources:
        model = wordloom.train(source, "skipgram", **options)
        assert saved(model, tmp_path) == (tmp_path / "cli.wl").read_bytes(), (type(source), options)


def test_a_frame_is_read_as_an_event_log(command, need, tmp_path):
    pd, pl, pa = need("pandas"), need("polars"), need("pyarrow")
    r, start = random.Random(1), datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    rows = {
        "user": [r.randrange(40) for _ in range(20_000)],
        "item": [r.randrange(50) for _ in range(20_000)],
        "time": [start + datetime.timedelta(seconds=r.randrange(400_000)) for _ in range(20_000)],
    }
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv", index=False)
    command(
        *[
            "train",
            "skipgram",
            "a.csv",
            "--column",
            "item",
            "--group-by",
            "user",
            "--order-by",
            "time",
            "--gap",
            "30m",
            "-o",
            "cli.wl",
        ]
    )
    for frame in (pd.DataFrame(rows), pd.DataFrame(rows).astype({"item": float}), pl.DataFrame(rows), pa.table(rows)):
        model = wordloom.train(
            frame, "skipgram", column="item", group_by="user", order_by="time", gap=datetime.timedelta(minutes=30)
        )
        assert saved(model, tmp_path) == (tmp_path / "cli.wl").read_bytes(), type(frame)
        assert model.summary["holdout"]


def test_tokens_stay_as_they_are():
    tokens = ["New York", "a\0b", "C++", "caf\udce9", "줄\n바꿈", 17]
    model = wordloom.train(([*tokens, ""] for _ in range(50)), "skipgram", dim=4)
    assert set(model.words) == set(map(str, tokens))
    assert {word for word, _ in model.most_similar("caf\udce9")} == set(model.words) - {"caf\udce9"}
    np.testing.assert_array_equal(model[17], model["17"])
    mean = model.embed([["New York", "C++"]], pooling="mean")[0]
    np.testing.assert_allclose(mean, model[["New York", "C++"]].mean(0), rtol=1e-5)


def test_a_generator_is_read_in_flat_memory():
    tracemalloc.start()
    model = wordloom.train(([f"w{i % 97}", f"w{i % 89}"] * 50 for i in range(40_000)), "counts")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.summary["tokens"] == 4_000_000
    assert peak < 8_000_000


def test_a_generator_may_query_a_model_or_fail(model, texts):
    assert len(wordloom.train((model.tokenize(text) for text in texts[:200]), "onehot", min_count=1)) == len(model)

    def failing():
        yield from texts * 5
        raise ZeroDivisionError

    for use in (wordloom.train, model.embed, model.tokenize):
        with pytest.raises(ZeroDivisionError):
            use(failing())
    assert model.most_similar("t1w1")


def test_keywords_take_the_values_that_python_has(texts, model, tmp_path):
    (tmp_path / "stop.txt").write_text("t1w1\n")
    options = {"dim": np.int64(8), "window": "all", "sample": 0, "memory": "64MB", "seed": 2**63 + 1, "phrases": False}
    trained = wordloom.train(texts, "cbow", stop_words=["the", tmp_path / "stop.txt"], **options)
    assert set(model) - set(trained) == {"the", "t1w1"}
    assert trained.info()["options"]["seed"] == 2**63 + 1
    assert "fresh" in wordloom.train(["fresh t1w1 t1w2"] * 200, "skipgram", from_=model)


@pytest.mark.parametrize(
    ("options", "keyword", "message"),
    [
        ({"vector_size": 8}, "vector_size", "ours is `dim`"),
        ({"sg": 1}, "sg", 'kind="skipgram"'),
        ({"dim": 0}, "dim", "above 0"),
        ({"dim": 10**6}, "dim", "must be from"),
        ({"dim": [8]}, "dim", "one value"),
        ({"kind": "glove", "negative": 5}, "negative", "no effect"),
        ({"kind": "word2vec"}, "kind", "skipgram"),
        ({"output": "-"}, "output", "name a file"),
    ],
)
def test_a_bad_keyword_is_named(options, keyword, message):
    with pytest.raises(ValueError, match=message) as caught:
        wordloom.train(["a b"], **options)
    assert caught.value.keyword == keyword
    assert "--" not in str(caught.value)


def test_bad_sources_raise_python_errors(tmp_path, need):
    for use in (wordloom.train, wordloom.load):
        with pytest.raises(FileNotFoundError, match=r"absent\.txt"):
            use(tmp_path / "absent.txt")
    for mixed in (["a b", ["c"]], [["a"], "b c"], 5):
        with pytest.raises(TypeError):
            wordloom.train(mixed)
    with pytest.raises(ValueError, match="no words"):
        wordloom.train([])
    with pytest.raises(ValueError, match="review"):
        wordloom.train(need("pandas").DataFrame({"review": ["a b"]}), column="reveiw")


def test_paths_follow_the_working_directory(model, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    model.save("m.wl")
    again = wordloom.load("m.wl")
    again.save("m.wl")
    assert again.words == wordloom.load(tmp_path / "m.wl").words == model.words


def test_progress_goes_to_a_callback(texts):
    reports = []
    wordloom.train(texts, "skipgram", progress=reports.append)
    assert [report["stage"] for report in reports if report["ended"]] == ["reading", "training"]


def test_a_tokenizer_is_learned_without_vectors(command, shared, need, tmp_path):
    reviews = need("pandas").read_csv(shared / "data/corpora/ko-reviews.csv.gz", nrows=5000)["review"]
    tokenizer = wordloom.Tokenizer(reviews)
    assert tokenizer("배우가 영화를") == ["배우", "가", "영화", "를"]
    tokenizer.save(tmp_path / "ko.wl")
    assert wordloom.Tokenizer.load(tmp_path / "ko.wl").tokenize(reviews) == wordloom.tokenize(reviews)
    reviews.to_csv(tmp_path / "a.csv", index=False)
    assert wordloom.words(reviews, nouns=True, n=20) == json.loads(
        command("words", "a.csv", "--nouns", "-n", "20", "--json")
    )
