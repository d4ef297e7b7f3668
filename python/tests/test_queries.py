import json
import mmap
import urllib.request

import numpy as np
import pytest
import wordloom


@pytest.fixture(scope="module")
def keyed(model, need):
    need("gensim")
    return model.to_gensim()


def assert_same(ours, theirs):
    if isinstance(theirs, list) and theirs and isinstance(theirs[0], tuple):
        assert [word for word, _ in ours] == [word for word, _ in theirs]
        ours, theirs = [score for _, score in ours], [score for _, score in theirs]
    if isinstance(theirs, str) or isinstance(theirs, list) and all(isinstance(word, str) for word in theirs):
        assert ours == theirs
    else:
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    "query",
    [
        lambda m: m.most_similar("t1w1"),
        lambda m: m.most_similar(positive=["t1w1", "t2w1"], negative=["t1w2"], topn=5),
        lambda m: m.most_similar(negative="t1w1", restrict_vocab=50),
        lambda m: m.most_similar([("t1w1", 2.0), ("t2w1", -0.5), m["t3w1"]]),
        lambda m: m.most_similar(m["t1w1"] - m["t2w1"]),
        lambda m: m.most_similar("t1w1", topn=None),
        lambda m: m.most_similar(3),
        lambda m: m.most_similar_cosmul(["t1w1", "t2w1"], ["t1w2"]),
        lambda m: m.similar_by_word("t1w1", 3),
        lambda m: m.similar_by_vector(m["t1w1"]),
        lambda m: m.most_similar_to_given("t1w1", ["t2w1", "t1w2", "the"]),
        lambda m: m.similarity("t1w1", "t2w1"),
        lambda m: m.n_similarity(["t1w1", "the"], ["t2w1", "t1w3"]),
        lambda m: m.distance("t1w1", "t2w1"),
        lambda m: m.distances("t1w1", ["t2w1", "the"]),
        lambda m: m.closer_than("t1w1", "the"),
        lambda m: m.rank("t1w1", "the"),
        lambda m: m.doesnt_match(["t1w1", "t1w2", "t5w1", "t1w3"]),
        lambda m: m.get_vector("t1w1", norm=True),
        lambda m: m.get_mean_vector(["t1w1", "absent", "the"], [1, 2, 3]),
        lambda m: m.get_normed_vectors(),
        lambda m: m[["t1w1", "the"]],
        lambda m: m.get_vecattr("the", "count"),
    ],
)
def test_gensims_queries_give_gensims_answers(query, model, keyed):
    assert_same(query(model), query(keyed))


def test_a_model_comes_back_from_gensim(model, keyed):
    back = wordloom.load(keyed)
    assert back.words == model.words
    np.testing.assert_array_equal(back.vectors, model.vectors)
    np.testing.assert_array_equal(back.counts, model.counts)


def test_vectors_are_mapped_where_the_file_allows(model, tmp_path):
    base = model.vectors
    while isinstance(base, np.ndarray):
        base = base.base
    assert isinstance(base.obj, mmap.mmap)
    assert model.vectors.dtype == np.float32
    assert not model["the"].flags.writeable
    for name, options, tolerance in [
        ("m.bin", {}, 0),
        ("m.vec", {}, 1e-5),
        ("half.wl", {"precision": "float16"}, 1e-3),
    ]:
        model.save(tmp_path / name, **options)
        np.testing.assert_allclose(wordloom.load(tmp_path / name).vectors, model.vectors, atol=tolerance)


def test_an_unknown_word_is_a_key_error_with_near_spellings(model):
    for query in (model.__getitem__, model.most_similar, lambda word: model.similarity("the", word)):
        with pytest.raises(KeyError, match="did you mean .*'the'") as caught:
            query("thee")
        assert caught.value.word == "thee"
    assert "The" not in model
    np.testing.assert_array_equal(model["The"], model["the"])


def test_a_query_that_loses_something_warns_at_the_caller(model):
    with pytest.warns(wordloom.WordloomWarning, match=r'without "\+\+"') as caught:
        model.most_similar("t1w1++")
    assert caught[0].filename == __file__
    with pytest.warns(wordloom.WordloomWarning, match="absent"):
        assert model.doesnt_match(["t1w1", "absent", "t1w2", "t5w1", "t1w3"]) == "t5w1"


def test_a_batch_gives_what_single_queries_do(model):
    queries = ["t1w1", {"positive": "t1w1", "negative": "t2w1"}, model["t3w1"], "absent"]
    with pytest.warns(wordloom.WordloomWarning, match="1 of 4"):
        answers = model.most_similar_batch(queries, topn=3)
    singly = [
        model.most_similar("t1w1", topn=3),
        model.most_similar("t1w1", "t2w1", 3),
        model.most_similar(model["t3w1"], topn=3),
    ]
    assert answers == [*singly, []]
    assert [word for word, _ in model.most_similar("t1w1", among={"t2w1"})] == ["t2w1"]
    assert model.most_similar("t1w1", among=[]) == []


def test_each_text_keeps_its_row(model, command, tmp_path, caplog):
    texts = ["The t1w1.", "", None, "absent", "t2w1"] * 6000
    assert model.tokenize(texts) == [["the", "t1w1"], [], [], ["absent"], ["t2w1"]] * 6000
    rows = model.embed(texts)
    assert rows.shape == (30_000, 24)
    assert not rows[1:4].any()
    assert "18,000 of 30,000 rows" in caplog.text
    model.save(tmp_path / "m.wl")
    expected = np.float32(json.loads(command("vector", "m.wl", texts[0], "--json"))[0]["vector"])
    np.testing.assert_array_equal(rows[-5], expected)
    np.testing.assert_array_equal(model.embed(texts[0]), expected)
    assert model.embed([]).shape == (0, 24)


def test_results_are_those_of_the_command_line(model, texts, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("t1w1,t1w2,9\nt1w1,t2w1,1\nt3w1,t3w2,8\nt4w1,t5w1,2\n")
    (tmp_path / "a.txt").write_text("\n".join(texts[:300]))
    model.save("a.wl")
    wordloom.train("a.txt", "nnlm", epochs=1, output="b.wl")
    a, b = wordloom.load("a.wl"), wordloom.load("b.wl")
    for line, result in {
        "info a.wl": a.info(),
        "eval a.wl --set pairs.csv": a.eval("pairs.csv"),
        "compare a.wl b.wl --word t1w1": wordloom.compare([a, b], "t1w1"),
        "compare a.wl b.wl --show 1000": wordloom.compare([a, b]),
        "senses a.wl t1w1": a.senses("t1w1"),
        "perplexity b.wl a.txt": b.perplexity("a.txt"),
    }.items():
        assert result == json.loads(command(*line.split(), "--json")), line
    assert sum(probability for _, probability in b.next_words("the", topn=1000)) == pytest.approx(1, abs=1e-3)
    assert [score["model"] for score in wordloom.evaluate({"x": a, "y": b}, "pairs.csv")] == ["x", "y"]


def test_sparse_models_and_retrofitting(model, texts, tmp_path):
    ppmi = wordloom.train(texts, "ppmi")
    assert ppmi.contexts("t1w1")[0][0].startswith("t1")
    np.testing.assert_array_equal(ppmi["t1w1"], ppmi.vectors[ppmi.get_index("t1w1")])
    (tmp_path / "synonyms.txt").write_text("t1w1 t2w1\n")
    assert model.retrofit(lexicon=tmp_path / "synonyms.txt").similarity("t1w1", "t2w1") > model.similarity(
        "t1w1", "t2w1"
    )


def test_the_thesaurus(wordnet):
    assert "bad" in {
        pair["antonym"] for sense in wordloom.thesaurus.antonyms("good", pos="adj") for pair in sense["antonyms"]
    }
    assert wordloom.thesaurus.similarity("dog", "cat")["path"] == pytest.approx(0.2)


def test_what_a_notebook_shows(model, tmp_path):
    assert repr(model) == "<wordloom.Model: skipgram, 201 words, dim 24>"
    assert model.plot(word="t1w1", pair=[("t2w1", "t3w1")])._repr_svg_().startswith("<svg")
    model.plot(tmp_path / "map.csv", top=20)
    assert len((tmp_path / "map.csv").read_text().splitlines()) == 21
    assert sum(cluster["size"] for cluster in model.clusters(top=20)) == 20
    with model.explore() as explorer, urllib.request.urlopen(explorer.url) as response:
        assert explorer.url in explorer._repr_html_()
        assert "frame-ancestors" not in response.headers["Content-Security-Policy"]
        with urllib.request.urlopen(explorer.url + "api/models") as models:
            assert json.load(models)[0]["name"] == "skipgram"


def test_the_vectorizer_works_in_a_grid_search(model, texts, need):
    need("sklearn")
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline

    topics = [text[5] for text in texts]
    pipeline = make_pipeline(wordloom.Vectorizer(kind="skipgram"), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__dim": [1, 16]}, cv=2, n_jobs=2).fit(texts, topics)
    assert search.best_params_ == {"vectorizer__dim": 16}
    assert search.best_score_ > 0.95
    assert (
        make_pipeline(wordloom.Vectorizer(model), LogisticRegression()).fit(texts, topics).score(texts, topics) > 0.95
    )
    few = texts[:3]
    assert np.array_equal(wordloom.Vectorizer(model).fit_transform(few), model.embed(few, pooling="mean"))
    assert np.array_equal(wordloom.Vectorizer(model, pooling="weighted").fit_transform(few), model.embed(few))
