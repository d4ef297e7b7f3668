"""Aligned models, paths through time, and results as records, which hold the intervals of a model with runs."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _pool
from ._sources import Path, text_of
from .display import Plot
from .model import Model, Models, Record, Words, _files_and_names, listed

Pairs = Path | Mapping[str, str] | Iterable[tuple[str, str]]
"""A dictionary's file, or its pairs."""


def align(model: Model, to: Model, pairs: Pairs | None = None, **options: Any) -> Model:
    """Returns a model in another's space, by the words that they share or by pairs.

    Its attribute alignment tells how well held-out words match.
    """
    lists = []
    if pairs is None or isinstance(pairs, str | bytes | os.PathLike):
        options["pairs"] = pairs
    else:
        lists = [[text_of(a), text_of(b)] for a, b in (pairs.items() if isinstance(pairs, Mapping) else pairs)]
        if not lists:
            raise ValueError("pairs is empty; leave it out to align by the shared words")
    return Model.__new__(Model)._adopt(_pool.call("align", [model._file, to._file], options, lists=lists))


def similar(model: Model, words: Words, topn: int = 10, *, in_: Model | None = None, **options: Any) -> list[Record]:
    """Returns the neighbours of some words, or with in_ those in another model of the same space."""
    files = [model._file] if in_ is None else [model._file, in_._file]
    return list(_pool.call("similar_records", files, {"n": topn, **options}, texts=listed(words)).result)


def similarity(model: Model, a: str, b: str) -> Record:
    """Returns the cosine of two words or texts."""
    return dict(model._call("similarity_record", texts=[a, b]).result)


def axis(model: Model, start: Words, end: Words, words: Words = (), **options: Any) -> list[Record]:
    """Places words between two poles, as Model.axis does."""
    return list(model._call("axis", options, lists=[listed(start), listed(end), listed(words)]).result)


def plot(models: Models, word: Words, output: Path | None = None, **options: Any) -> Plot | None:
    """Returns the path of some words through models in order, or writes it to an .svg, .png or .csv file."""
    if output is not None:
        files, names = _files_and_names(models)
        _pool.call("plot_path", files, {"word": listed(word), "output": output, **options}, texts=names)
        return None
    return Plot._drawn_by(lambda path: plot(models, word, path, **options))
