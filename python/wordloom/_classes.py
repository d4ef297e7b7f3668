"""What a model can do if it is a classifier."""

from typing import Any, overload

from ._base import Stored, read
from ._sources import Corpus
from ._vectors import Array, Neighbors, floats, rankings


class Labeller(Stored):
    @property
    def classes(self) -> list[str]:
        """The labels that a classifier can give, the most frequent first. It is empty for any other model."""
        return self._call("classes").texts

    @overload
    def predict(self, texts: str, topn: int | None = None, **options: Any) -> Neighbors: ...
    @overload
    def predict(self, texts: Corpus, topn: int | None = None, **options: Any) -> Any: ...
    def predict(self, texts: Corpus, topn: int | None = None, **options: Any) -> Neighbors | list[Neighbors]:
        """Returns a text's likeliest labels as [(label, probability)]; for texts, a frame or a Path, a list of those.

        topn is 1 by default, or all with min_probability. A text with no known word gets an empty list.
        """
        if isinstance(texts, str) and "column" not in options:
            return rankings(read("predict", [texts], {"n": topn, **options}, False, model=self))[0]
        return rankings(read("predict", texts, {"n": topn, **options}, False, model=self))

    def predict_proba(self, texts: Corpus, **options: Any) -> Array:
        """Returns a row of probabilities for each text, in the order of classes; for a str, one row."""
        if isinstance(texts, str) and "column" not in options:
            return self.predict_proba([texts], **options)[0]  # type: ignore[no-any-return]
        return floats(read("probabilities", texts, options, False, model=self)).reshape(-1, len(self.classes))

    def explain(self, text: str, topn: int | None = None, **options: Any) -> list[dict[str, Any]]:
        """Returns a text's likeliest labels, each with its probability and the words that spoke most for it."""
        return list(read("explain", [text], {"n": topn, **options}, False, model=self).result[0])
