import pickle
from pathlib import Path

import numpy as np
import pytest
import wordloom


@pytest.fixture(scope="module")
def rows(texts):
    return texts[:400], [text.split()[1][:2] for text in texts[:400]]


def test_a_frame_trains_what_the_command_does(need, rows, command, tmp_path):
    frame = need("pandas").DataFrame({"text": rows[0], "topic": rows[1]})
    frame.to_csv(tmp_path / "rows.csv", index=False)
    command("train", "classifier", "rows.csv", "--column", "text", "--label", "topic", "-o", "theirs.wl")
    m = wordloom.train(frame, "classifier", column="text", label="topic")
    m.save(tmp_path / "ours.wl")
    assert (tmp_path / "ours.wl").read_bytes() == (tmp_path / "theirs.wl").read_bytes()
    assert m.summary["classification"]["precision"] == 1
    assert m.eval(tmp_path / "rows.csv", column="text", label="topic")[0]["score"] == 1

    (label, probability), _ = m.predict("t3w1 t3w2", topn=2)
    assert label == "t3"
    assert m.predict_proba("t3w1 t3w2")[m.classes.index("t3")] == probability
    assert [len(labels) for labels in m.predict(["t3w1", None, "qqq"])] == [1, 0, 0]
    assert m.predict(Path(tmp_path / "rows.csv"), column="text") == m.predict(frame, column="text")
    assert m.explain("the t3w1")[0]["words"][0]["word"] == "t3w1"


def test_word_vectors_do_not_predict(model):
    assert model.classes == []
    with pytest.raises(ValueError, match="not a classifier"):
        model.predict("the")


def test_fasttexts_classifier_loads_and_pickles(shared):
    m = pickle.loads(pickle.dumps(wordloom.load(shared / "data/vector-files/lid.176.ftz")))
    assert m.predict("Bonjour tout le monde") == [("fr", pytest.approx(0.989549, abs=1e-5))]


def test_the_estimator_keeps_the_type_and_order_of_labels(need, rows, model):
    cross_val_score = need("sklearn.model_selection").cross_val_score
    texts, numbers = rows[0], [10 * int(topic[1]) for topic in rows[1]]
    assert cross_val_score(wordloom.Classifier(from_=model), texts, numbers, cv=2).min() > 0.95
    fitted = pickle.loads(pickle.dumps(wordloom.Classifier().fit(texts, numbers)))
    assert fitted.classes_.tolist() == list(range(0, 100, 10))
    assert fitted.predict(["t7w1 t7w2", ["t2w0", "t2w3"]]).tolist() == [70, 20]
    assert fitted.predict_proba(["t7w1", ""]).sum(axis=1) == pytest.approx(1)


def test_the_estimator_takes_several_labels_a_text(need, rows):
    need("sklearn")
    texts, topics = rows
    pairs = [a + " " + b for a, b in zip(texts, reversed(texts), strict=True)]
    single = np.eye(10, dtype=int)[[int(topic[1]) for topic in topics]]
    marks = single | single[::-1]
    assert (
        wordloom.Classifier()
        .fit(pairs[:150] + texts, np.vstack([marks[:150], single]))
        .score(pairs[150:200], marks[150:200])
        > 0.9
    )


def test_the_estimator_keeps_labels_that_the_engine_would_trim(need):
    need("sklearn")
    fitted = wordloom.Classifier().fit(["up", "up high", "down", "down low"] * 3, ["", "", " ", " "] * 3)
    assert fitted.predict(["up", "down"]).tolist() == ["", " "]


def test_a_notebook_needs_no_files(need, rows, caplog):
    frame = need("pandas").DataFrame({"text": rows[0], "topic": rows[1]})
    m = wordloom.train(frame, column="text", label="topic")
    assert repr(m) == "<wordloom.Model: classifier, 10 labels>"
    (score,) = m.eval(frame, column="text", label="topic")
    assert (score["set"], score["score"], score["total"]) == ("frame", 1, 400)
    m.predict(frame.assign(text=["t3w1", "qqq"] * 200), column="text", id="topic")
    assert "the first is the frame's row 2" in caplog.text
    m.eval(frame.assign(topic=["", *rows[1][1:]]), column="text", label="topic")
    assert "the first is the frame `set`: row 1" in caplog.text
    with pytest.raises(ValueError, match="^the frame `set`"):
        m.eval(frame, column="text", label="subject")
    assert "wordloom-frame" not in caplog.text
    with pytest.raises(TypeError, match="Classifier"):
        wordloom.train(frame.text, label=frame.topic)
