"""A model, and the ways to get one."""

import base64
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _pool
from ._base import learn, load_file, read
from ._classes import Labeller
from ._engine import Progress
from ._gensim import KeyedVectors
from ._items import Items
from ._sources import Corpus, Path, is_frame, is_spark_frame, text_of
from ._spark import spark_source
from ._vectors import Array, Neighbors, Terms, floats, rankings
from .display import Explorer, Plot, progress_of

Record = dict[str, Any]
"""A result with the fields that the command line prints with --json."""

Sets = Path | Iterable[Path] | Any
"""Test sets: files or folders, or a frame."""

Words = str | Iterable[str]
"""One word, or several."""


def listed(words: Words) -> list[str]:
    return [words] if isinstance(words, str) else [text_of(word) for word in words]


def word_of(record: Record) -> str:
    """Returns a record's word, with any bytes that are not UTF-8 as everywhere else."""
    if "word_base64" in record:
        return base64.b64decode(record["word_base64"]).decode(errors="surrogateescape")
    return str(record["word"])


class Model(KeyedVectors, Items, Labeller):
    """Vectors that never change, with the tokenizer that made their words. Get one from train or load.

    Model(words, vectors) makes one of your own matrix, with a row for each word.
    """

    def __init__(self, words: Iterable[Any], vectors: ArrayLike, counts: Iterable[int] | None = None) -> None:
        keys, matrix = [text_of(word) for word in words], np.asarray(vectors, np.float32)
        if matrix.ndim != 2 or len(matrix) != len(keys):
            raise ValueError(f"vectors has the shape {matrix.shape}, but needs a row for each of the {len(keys)} words")
        numerals = [] if counts is None else [str(int(count)) for count in counts]
        self._adopt(_pool.call("new", lists=[keys, numerals], numbers=matrix.tobytes()))

    @property
    def name(self) -> str:
        """The path that it was loaded from, or its kind."""
        return self._file.name

    @property
    def summary(self) -> Record | None:
        """What train read, chose and measured; None for a model that was loaded."""
        return self._about.get("summary")

    def info(self) -> Record:
        """Verifies the whole model, and says what it holds and how it was made."""
        return {**self._call("info").result, "format": self._about.get("format", "wordloom")}

    @property
    def alignment(self) -> Record | None:
        """How well held-out words matched; None unless align made the model."""
        return self._about.get("alignment")

    def __repr__(self) -> str:
        if self._about["kind"] == "classifier":
            return f"<wordloom.Model: classifier, {len(self.classes):,} labels>"
        kind = f"{self._about['kind']}, " if self._about["kind"] else ""
        return f"<wordloom.Model: {kind}{len(self):,} words, dim {self.dim}>"

    def embed(self, texts: Corpus, **options: Any) -> Array:
        """Returns a row for each text or token list, or for each row of a frame or a Path; for a str, one vector.

        Rows are weighted and centred, and have unit length; pooling="mean" gives the plain mean of the words.
        A text with no known word gets zeros.
        """
        if isinstance(texts, str) and options.keys() <= {"pooling"}:
            return self.embed([texts], **options)[0]  # type: ignore[no-any-return]
        return floats(read("embed", texts, options, False, model=self)).reshape(-1, self.dim)

    def search(self, text: str, topn: int = 10, **options: Any) -> list[Record]:
        """In an index, returns the id, the score and the matching text of the best documents.

        It takes min_score, and whole=True for their whole texts.
        """
        return self.search_batch([text], topn, **options)[0]

    def search_batch(self, texts: Iterable[str], topn: int = 10, **options: Any) -> list[list[Record]]:
        """Searches for each of many texts, in one call."""
        if isinstance(texts, str):
            raise TypeError("search_batch takes a list of texts; for one, call search")
        reply = self._call("search", {"n": topn, **options}, texts=[text_of(text) for text in texts])
        scores = iter(floats(reply).tolist())
        return [
            [{"id": key, "score": next(scores), "text": text} for key, text in itertools.batched(hits, 2, strict=True)]
            for hits in reply.lists()
        ]

    def most_similar_batch(
        self, queries: Iterable[Terms | Mapping[str, Terms]], topn: int = 10, **options: Any
    ) -> list[Neighbors]:
        """Answers many queries in one call. Each is a positive, or a dict of positive and negative.

        One with an unknown word gets an empty list, and a warning.
        """
        if isinstance(queries, str):
            raise TypeError("most_similar_batch takes a list of queries; for one, call most_similar")
        pairs = (_signed(**query) if isinstance(query, Mapping) else (query, None) for query in queries)
        return self._search(pairs, {"n": topn, "batch": True, **options})

    def analogy(self, a: str, b: str, c: str, topn: int = 10, **options: Any) -> Neighbors:
        """Answers "a is to b as c is to ?"."""
        return self.most_similar([b, c], [a], topn, **options)

    def save_neighbors(self, path: Path, topn: int = 10, **options: Any) -> None:
        """Writes every word's neighbours as a .csv, .tsv, .jsonl or .parquet table."""
        self._call("neighbors", {"output": path, "n": topn, **options})

    def axis(self, start: Words, end: Words, words: Words = (), **options: Any) -> Neighbors:
        """Places words, or else some that are near, on the line from start at -1 to end at 1.

        Each pole is a word or several, and grow=N finds N new words for each. studies.axis also gives intervals.
        """
        placed = self._call("axis", options, lists=[listed(start), listed(end), listed(words)]).result
        return [(word_of(record), record["score"]) for record in placed]

    def bias(self, sets: Path | Iterable[Path] | None = None, **options: Any) -> list[Record]:
        """Runs the association tests (WEAT) in some files, or that of the targets x and y with attributes a and b."""
        return list(self._call("bias", {"set": sets, **options}).result)

    def contexts(self, *words: str, topn: int = 10) -> Neighbors:
        """In a ppmi or counts model, returns a word's strongest contexts, or those that make two words alike."""
        return rankings(self._call("contexts", {"n": topn}, texts=words))[0]

    def senses(self, word: str, sentence: str = "") -> list[Record]:
        """Separates the meanings of a word. With a sentence, it marks the one that is chosen."""
        return list(self._call("senses", texts=[word, sentence]).result)

    def next_words(self, start: str, topn: int = 10) -> Neighbors:
        """Returns a language model's likeliest words after the start of a sentence, with their probabilities."""
        return rankings(self._call("next", {"n": topn}, texts=[start]))[0]

    def perplexity(self, corpus: Corpus, **options: Any) -> Record:
        """Measures how well a language model predicts a corpus."""
        return dict(read("perplexity", corpus, options, model=self).result)

    def eval(self, sets: Sets, **options: Any) -> list[Record]:
        """Scores the model on analogies or rated pairs, or a classifier on rows with a column and a label."""
        return evaluate([self], sets, **options)

    def retrofit(self, **options: Any) -> Model:
        """Returns a model whose words are pulled toward their synonyms in WordNet, or in the file lexicon."""
        return Model.__new__(Model)._adopt(self._call("retrofit", options))

    def plot(
        self, output: Path | None = None, *, progress: bool | Progress | None = None, **options: Any
    ) -> Plot | None:
        """Returns a map that a notebook shows, or writes one to an .svg, .png or .csv file.

        It takes the keywords of the command plot, such as top, word, pair and nouns.
        """
        if output is not None:
            self._call("plot", {"output": output, **options}, progress=progress_of(progress))
            return None
        return Plot._drawn_by(lambda path: self.plot(path, progress=progress, **options))

    def clusters(self, **options: Any) -> list[dict[str, Any]]:
        """Returns the size and typical words of each cluster that plot draws with the same keywords."""
        return list(self._call("clusters", options).result)

    def explore(self, **options: Any) -> Explorer:
        """Starts the explorer, which a notebook shows in the cell and whose open method shows it in a tab."""
        return explore([self], **options)


def _signed(positive: Terms = None, negative: Terms = None) -> tuple[Terms, Terms]:
    return positive, negative


def train(
    corpus: Corpus = None, kind: str | None = None, *, progress: bool | Progress | None = None, **options: Any
) -> Model:
    """Trains the recommended model, or a kind such as "skipgram", "fasttext", "glove", "svd" or "classifier".

    A str or Path is a path, and the strings in any other iterable are texts. Lists of tokens stay as they are.
    A Spark DataFrame is trained on in its own session.
    Keywords are the flags of the command train with underscores, such as dim and min_count; --from is from_.
    """
    if isinstance(options.get("label"), Iterable) and not isinstance(options["label"], str):
        raise TypeError(
            "label names a column; for texts and labels apart, use wordloom.Classifier().fit(texts, labels)"
        )
    if is_spark_frame(corpus):
        corpus = spark_source(corpus, options)
    return Model.__new__(Model)._adopt(learn("train", corpus, {"kind": kind, **options}, progress))


def index(corpus: Corpus, *, progress: bool | Progress | None = None, **options: Any) -> Model:
    """Makes a model whose keys are the ids of documents, for search, most_similar, plot and explore.

    It takes column and id for a table or a frame, and with_ for a model to take word vectors from.
    The ids of plain texts count from "1".
    """
    return Model.__new__(Model)._adopt(learn("index", corpus, options, progress))


def load(source: Path | Any) -> Model:
    """Opens a .wl file or any other tool's vector file, or copies gensim's KeyedVectors or model."""
    if isinstance(source, str | bytes | os.PathLike):
        path = os.fsdecode(source)
        return Model.__new__(Model)._adopt(load_file(path), path)
    keyed = getattr(source, "wv", source)
    if not hasattr(keyed, "index_to_key"):
        raise TypeError(f"load takes a path or gensim's KeyedVectors, not a {type(source).__name__}")
    size = len(keyed.key_to_index)  # gensim can keep spare rows
    counts = getattr(keyed, "expandos", {}).get("count")
    return Model(keyed.index_to_key[:size], keyed.vectors[:size], None if counts is None else counts[:size])


Models = Sequence[Model] | Mapping[str, Model]
"""Several models, which a dict gives names."""


def _files_and_names(models: Models) -> tuple[list[Any], list[str]]:
    named = list(models.items()) if isinstance(models, Mapping) else [(model.name, model) for model in models]
    if not named:
        raise ValueError("give at least one model")
    return [model._file for _, model in named], [name for name, _ in named]


def evaluate(models: Models, sets: Sets, **options: Any) -> list[Record]:
    """Scores each model, as Model.eval does."""
    files, names = _files_and_names(models)
    scores = _pool.call("evaluate", files, {"set": sets, **options}, texts=names).result
    return [{**score, "set": "frame"} if is_frame(sets) else score for score in scores]


def compare(models: Models, word: str | Iterable[str] | None = None, **options: Any) -> list[Record]:
    """Follows some words' neighbours through the models, or else ranks two models' words by change of meaning."""
    files, names = _files_and_names(models)
    return list(_pool.call("compare", files, {"word": word, **options}, texts=names).result)


def explore(models: Models, **options: Any) -> Explorer:
    """Starts the explorer on several models. It takes top, perplexity, seed and port."""
    return Explorer(*_files_and_names(models), options)
