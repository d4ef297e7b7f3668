"""Recommendations, and the labels of a model's items."""

import functools
from collections.abc import Iterable
from typing import Any

from ._base import Stored, read
from ._sources import Corpus, Path, text_of
from ._vectors import Key, Neighbors, rankings


class Items(Stored):
    @functools.cached_property
    def labels(self) -> dict[str, dict[str, str]]:
        """What the table of the keyword labels says of each item that it has, by column."""
        reply = self._call("labels")
        return {item: row for item, row in zip(reply.texts, reply.result, strict=True) if row}

    def where(self, *conditions: str) -> list[str]:
        """Returns the items whose labels meet all the conditions, such as "genres=Comedy" and "price<20"."""
        return self._call("where", texts=conditions).texts

    def recommend(self, history: Key | Iterable[Key] = (), topn: int = 10, **options: Any) -> Neighbors:
        """Returns the likeliest next items after some ids or labels, the oldest first.

        Unknown ones are skipped with a warning, and if none is known the most popular items are returned.
        It takes the keywords exclude, among, where and top.
        """
        return self.recommend_batch([history], topn, **options)[0]

    def recommend_batch(
        self, histories: Iterable[Key | Iterable[Key]], topn: int = 10, **options: Any
    ) -> list[Neighbors]:
        """Answers many histories in one call."""
        if isinstance(histories, str):
            raise TypeError("recommend_batch takes a list of histories; for one, call recommend")
        return rankings(self._call("recommend", {"n": topn, **options}, lists=[_ids(items) for items in histories]))

    def save_recommendations(self, log: Corpus, path: Path, topn: int = 10, **options: Any) -> None:
        """Writes a list for every user of a log or a frame, as a .csv, .tsv, .jsonl or .parquet table.

        The keywords column, group_by and order_by name its columns.
        """
        read("recommendations", log, {"output": path, "n": topn, **options}, model=self)


def _ids(items: Key | Iterable[Key]) -> list[str]:
    """A number is always an id, and never a row."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        return [text_of(items)]
    return [text_of(item) for item in items]
