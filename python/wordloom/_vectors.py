"""A model's words and vectors, and its searches."""

import functools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _wire
from ._base import Stored
from ._sources import text_of

type Array = NDArray[np.float32]
type Key = str | int
type Neighbors = list[tuple[str, float]]
type Terms = Key | NDArray[Any] | Iterable[Any] | None
"""A word or a vector, or a list of those and of (word, weight) pairs."""

# One lookup through the engine takes as long as fetching and indexing so many words.
_WORDS_PER_CALL = 500
# Making a view of a row is most of a lookup, so this many are kept, at some 150 bytes each.
_MOST_VIEWS = 1 << 16


def floats(reply: _wire.Reply) -> Array:
    return np.frombuffer(reply.numbers, np.float32)


def rankings(reply: _wire.Reply) -> list[Neighbors]:
    scores = iter(memoryview(reply.numbers).cast("f"))
    return [list(zip(words, scores, strict=False)) for words in reply.lists()]


class Vectors(Stored):
    _ids: Mapping[Any, int] = {}  # of the words that _rows holds
    _rows: Array
    _views: dict[Any, Array]  # of the rows that have been asked for
    _lookups = 0

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self._about["dim"])

    def __len__(self) -> int:
        return int(self._about["words"])

    @functools.cached_property
    def words(self) -> list[str]:
        """All words; in a trained model the most frequent come first."""
        return self._call("vocabulary").texts

    @functools.cached_property
    def key_to_index(self) -> dict[str, int]:
        """The row of each word."""
        return dict(zip(self.words, range(len(self)), strict=True))

    @functools.cached_property
    def counts(self) -> NDArray[np.int64]:
        """How often each word occurred, or 0 where that is not known."""
        return np.array(self._call("vocabulary", {"counts": True}).result, np.int64)

    @functools.cached_property
    def vectors(self) -> Array:
        """A read-only row for each word, mapped from the file if that holds float32."""
        reply = self._call("matrix")
        if reply.result is None:
            matrix = floats(reply)
            matrix.flags.writeable = False
        else:
            matrix = np.frombuffer(self._file.map(), np.float32, len(self) * self.dim, reply.result)
        return matrix.reshape(len(self), self.dim)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        """Tells whether a word is in the vocabulary, exactly as it is spelled."""
        return (word if isinstance(word, str) else str(word)) in self.key_to_index

    def __getitem__(self, word: Key | Iterable[Key]) -> Array:
        """Returns a word's vector, or a row for each of several.

        A word that is not in the vocabulary goes through the tokenizer, or is built from its n-grams.
        """
        try:
            row = self._views.get(word)
            if row is None:
                row = self._rows[self._ids[word]]
                if len(self._views) < _MOST_VIEWS:
                    self._views[word] = row
            return row
        except KeyError, TypeError, AttributeError:
            pass
        if isinstance(word, Iterable) and not isinstance(word, str | bytes):
            return self._look_up([self._key(one) for one in word])
        return self._look_up([self._key(word)])[0]  # type: ignore[no-any-return]

    def _key(self, key: Any) -> str:
        """As in gensim, a number is an id if the model has it, and otherwise a row."""
        if isinstance(key, int | np.integer) and key not in self and 0 <= key < len(self):
            return self.words[operator.index(key)]
        return text_of(key)

    def _look_up(self, words: Sequence[str]) -> Array:
        self._lookups += 1 + len(words) // 100
        if self._lookups * _WORDS_PER_CALL > len(self) and not self._about["sparse"] and not self._ids:
            self._rows, self._ids, self._views = self.vectors, self.key_to_index, {}
        if words and all(word in self._ids for word in words):
            found = self._rows[[self._ids[word] for word in words]]
        else:
            found = floats(self._call("vectors", texts=words)).reshape(len(words), self.dim)
        found.flags.writeable = False
        return found

    def _search(self, queries: Iterable[tuple[Terms, Terms]], options: Mapping[str, Any]) -> list[Neighbors]:
        lists: list[Sequence[str]] = []
        vectors = []
        for positive, negative in queries:
            plus, minus = _terms(positive), _terms(negative)
            if all(isinstance(term, str | int | np.integer) for term in plus + minus):
                lists += [[self._key(term) for term in plus], [self._key(term) for term in minus], []]
            else:
                vector, words = self._weighted_sum(plus, minus)
                vectors.append(vector.tobytes())
                lists += [[], [], words]
            if not plus + minus:
                raise ValueError("a query needs a word or a vector")
        return rankings(self._call("similar", options, lists=lists, numbers=b"".join(vectors)))

    def _weighted_sum(self, plus: list[Any], minus: list[Any]) -> tuple[Array, list[str]]:
        """Follows gensim: words count as unit vectors, and arrays as they are."""
        total, words = np.zeros(self.dim, np.float32), []
        for sign, terms in ((1.0, plus), (-1.0, minus)):
            for term in terms:
                term, weight = term if isinstance(term, tuple | list) and len(term) == 2 else (term, sign)
                if not isinstance(term, np.ndarray):
                    words.append(self._key(term))
                    term = unit(self[term])
                if term.shape != total.shape:
                    raise ValueError(f"a vector has the shape {term.shape}, but the model's have {self.dim} numbers")
                total += weight * term
        return total, [word for word in words if word in self]

    def close(self) -> None:
        for cached in ("vectors", "_rows", "_ids", "_views"):
            self.__dict__.pop(cached, None)
        super().close()


def _terms(terms: Terms) -> list[Any]:
    if terms is None:
        return []
    if isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind == "f":
        return [terms]
    return list(terms) if isinstance(terms, Iterable) and not isinstance(terms, str) else [terms]


def unit(vectors: NDArray[Any]) -> Array:
    """Scales each row to length 1, and keeps a row of zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), np.float32)
