import io
import json
import random

import numpy as np
import pytest
import wordloom

ODD_TEXTS = [
    "",
    "☃",
    "  Héllo,   WORLD!! İstanbul ΟΔΟΣ straße ﬁne ①",
    "中文字 한국어를 ｶﾞ ไทย e\u0301 a\u200bb\x00c\x0bd\xa0e\u2028f\tg\r\n",
    "[CLS]a [UNK] [cls] <unk> new york New York, renew yorkshire ▁ a▁b",
    "x" * 101 + " $5+3=8 ##ing don't 👩‍👩‍👧",
    "international " * 600,
    "☃ " * 300 + "a " * 600,
]


@pytest.fixture(scope="module")
def prose(shared, need):
    pandas = need("pandas")
    sets = [pandas.read_csv(shared / f"data/tasks/similarity/{name}.csv.gz") for name in ("stsb", "korsts")]
    return [text for pairs in sets for text in pairs.a[::3]]


def word_piece(tokenizers, shared, prose, need):
    return tokenizers.Tokenizer.from_file(str(shared / "data/model2vec/tokenizer.json"))


def with_phrases(tokenizers, *rest):
    tokenizer = word_piece(tokenizers, *rest)
    tokenizer.add_tokens([tokenizers.AddedToken("new york", single_word=True), tokenizers.AddedToken("a man")])
    return tokenizer


def unigram(tokenizers, shared, prose, need):
    """Has the steps of a multilingual model: SentencePiece's character map, and spaces around punctuation."""
    spm, file, n = need("sentencepiece"), io.BytesIO(), tokenizers.normalizers
    spm.SentencePieceTrainer.train(sentence_iterator=iter(prose), model_writer=file, vocab_size=1500, minloglevel=2)
    learned, model = spm.SentencePieceProcessor(model_proto=file.getvalue()), file.getvalue()
    start = model.rindex(b"nmt_nfkc") + len(b"nmt_nfkc") + 1  # the next field, whose length takes three bytes
    length = sum((byte & 127) << 7 * i for i, byte in enumerate(model[start : start + 3]))
    scored = [(learned.id_to_piece(i), learned.get_score(i)) for i in range(1500)]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(scored, 0))
    spaced = [n.Replace(sign, f" {sign} ") for sign in ",.!$"]
    charsmap = n.Precompiled(model[start + 3 : start + 3 + length])
    tokenizer.normalizer = n.Sequence([charsmap, *spaced, n.Replace(tokenizers.Regex(r"\s+"), " "), n.Strip()])
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace(split=False)
    return tokenizer


def word_level(tokenizers, shared, prose, need):
    tokenizer, n = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="[UNK]")), tokenizers.normalizers
    tokenizer.normalizer = n.Sequence([n.NFKD(), n.StripAccents(), n.Lowercase()])
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.train_from_iterator(prose[::2], tokenizers.trainers.WordLevelTrainer(special_tokens=["[UNK]"]))
    return tokenizer


@pytest.mark.parametrize(
    ("make", "dtype", "mapped"),
    [(word_piece, "f4", False), (with_phrases, "i1", False), (unigram, "f4", True), (word_level, "f2", False)],
)
def test_model2vec_folders_give_the_packages_vectors(make, dtype, mapped, shared, prose, need, tmp_path):
    static, r = need("model2vec").StaticModel, np.random.default_rng(1)
    tokenizer = make(need("tokenizers"), shared, prose, need)
    size = tokenizer.get_vocab_size()
    extras = {"weights": r.random(size, "f4"), "token_mapping": r.integers(200, size=size)} if mapped else {}
    vectors = r.uniform(-100, 100, (200 if mapped else size, 20 if mapped else 32)).astype(dtype)
    static(vectors, tokenizer, normalize=dtype != "i1", **extras).save_pretrained(tmp_path)
    shuffled = random.Random(1)
    texts = ODD_TEXTS + prose + ["".join(shuffled.choices("".join(ODD_TEXTS[:6]), k=30)) for _ in range(500)]
    want, got = static.from_pretrained(tmp_path).encode(texts), wordloom.load(tmp_path).embed(texts)
    differing = [text for text, a, b in zip(texts, want, got, strict=True) if not np.allclose(a, b, atol=1e-3)]
    assert not differing


def test_a_text_has_one_vector_in_any_call(model, texts, command, tmp_path):
    rows = model.embed(texts)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, rtol=1e-5)
    np.testing.assert_array_equal(model.embed(texts[7]), rows[7])
    assert model.similarity(texts[0], texts[1]) == pytest.approx(rows[0] @ rows[1], abs=1e-6)
    np.testing.assert_allclose(model.embed("the t1w1", pooling="mean"), model[["the", "t1w1"]].mean(0), rtol=1e-5)
    model.save(tmp_path / "m.wl")
    (tmp_path / "texts.txt").write_text("\n".join([*texts, "absent"]))
    command("vector", "m.wl", "--table", "texts.txt", "-o", "rows.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "rows.npy"), np.vstack([rows, np.zeros(24)]))


def test_an_index_finds_what_the_command_finds(model, texts, need, command, tmp_path):
    frame = need("pandas").DataFrame({"key": [f"d{i}" for i in range(300)], "text": texts[:300]})
    docs = wordloom.index(frame, column="text", id="key", with_=model)
    hits = docs.search(texts[5], topn=3)
    assert (hits[0]["id"], hits[0]["text"]) == ("d5", texts[5])
    assert docs.search_batch([texts[5], "zebra"], topn=3) == [hits, []]
    assert docs.search(texts[5], min_score=hits[1]["score"]) == hits[:2]
    assert docs.embed(texts[5]) @ docs["d5"] == pytest.approx(1, abs=0.01)
    docs.save(tmp_path / "docs.wl")
    printed = json.loads(command("search", "docs.wl", texts[5], "-n", "3", "--json"))
    assert [hit["id"] for hit in printed] == [hit["id"] for hit in hits]
    with pytest.raises(ValueError, match="no index"):
        model.search("the")
