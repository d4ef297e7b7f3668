"""The names of gensim's KeyedVectors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ._sources import Path
from ._vectors import Array, Key, Neighbors, Terms, Vectors, _terms, floats, rankings, unit
from .errors import UnknownWordError

if TYPE_CHECKING:
    from typing import Self


class KeyedVectors(Vectors):
    @property
    def wv(self) -> Self:
        return self

    @property
    def vector_size(self) -> int:
        return self.dim

    @property
    def index_to_key(self) -> list[str]:
        return self.words

    @overload
    def most_similar(
        self, positive: Terms = ..., negative: Terms = ..., topn: int = ..., **options: Any
    ) -> Neighbors: ...
    @overload
    def most_similar(self, positive: Terms = ..., negative: Terms = ..., *, topn: None) -> Array: ...
    def most_similar(
        self, positive: Terms = None, negative: Terms = None, topn: int | None = 10, **options: Any
    ) -> Neighbors | Array:
        """Returns the topn words that are like positive and unlike negative, with their cosines.

        restrict_vocab (or top), among and nouns narrow the search. With topn=None it returns every word's cosine.
        A model with an approximate index uses it, unless exact=True.
        """
        if "restrict_vocab" in options:
            options["top"] = options.pop("restrict_vocab")
        if topn is None:
            if options.keys() - {"top"}:
                raise ValueError("with topn=None, only restrict_vocab narrows the search")
            vector, _ = self._weighted_sum(_terms(positive), _terms(negative))
            return unit(self.vectors[: options.get("top")]) @ unit(vector)
        return self._search([(positive, negative)], {"n": topn, **options})[0] if topn > 0 else []

    def most_similar_cosmul(
        self, positive: Terms = None, negative: Terms = None, topn: int = 10, **options: Any
    ) -> Neighbors:
        """Is most_similar by 3CosMul (Levy and Goldberg 2014), for words."""
        if not all(isinstance(term, str | int) for term in _terms(positive) + _terms(negative)):
            raise ValueError("most_similar_cosmul takes words, not vectors or weights")
        return self.most_similar(positive, negative, topn, method="mul", **options)

    def similar_by_key(self, key: Key, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.most_similar([key], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(self, word: Key, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(self, vector: ArrayLike, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.most_similar([np.asarray(vector, np.float32)], topn=topn, restrict_vocab=restrict_vocab)

    def most_similar_to_given(self, key1: Key, keys_list: Sequence[Key]) -> Key:
        return keys_list[int(np.argmin(self.distances(key1, keys_list)))]

    def similarity(self, w1: Key, w2: Key, pooling: str | None = None) -> float:
        """Returns the cosine of two words or texts. pooling="mean" takes the plain mean of a text's words."""
        if w1 in self._ids and w2 in self._ids and not pooling:
            return self.n_similarity([w1], [w2])
        return float(self.similarity_batch([(w1, w2)], pooling)[0])

    def similarity_batch(self, pairs: Iterable[tuple[Key, Key]], pooling: str | None = None) -> Array:
        """Returns the cosine of each pair of words or texts, in one call."""
        texts = [self._key(text) for a, b in pairs for text in (a, b)]
        return floats(self._call("similarity", {"pooling": pooling} if pooling else None, texts=texts))

    def n_similarity(self, ws1: Iterable[Key], ws2: Iterable[Key]) -> float:
        """Returns the cosine of the means of two lists of words."""
        a, b = (unit(self.get_mean_vector(words, pre_normalize=False)) for words in (ws1, ws2))
        return float(a @ b)

    def distance(self, w1: Key, w2: Key) -> float:
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Key | Array, other_words: Iterable[Key] = ()) -> Array:
        """Returns 1 - cosine with each of some words, or of all."""
        vector = word_or_vector if isinstance(word_or_vector, np.ndarray) else self[word_or_vector]
        words = list(other_words)
        return np.asarray(1 - unit(self[words] if words else self.vectors) @ unit(vector), np.float32)

    def closer_than(self, key1: Key, key2: Key) -> list[str]:
        distances = self.distances(key1)
        closer = np.flatnonzero(distances < distances[self.get_index(key2)])
        return [self.words[row] for row in closer if self.words[row] != self._key(key1)]

    def rank(self, key1: Key, key2: Key) -> int:
        return len(self.closer_than(key1, key2)) + 1

    def doesnt_match(self, words: Iterable[Key]) -> str:
        """Returns the word that is least like the mean of all. Unknown words are left out, with a warning."""
        return rankings(self._call("odd", texts=[self._key(word) for word in words]))[0][0][0]

    def get_vector(self, key: Key, norm: bool = False) -> Array:
        return unit(self[key]) if norm else self[key]

    def get_normed_vectors(self) -> Array:
        return unit(self.vectors)

    def get_mean_vector(
        self,
        keys: Iterable[Key],
        weights: ArrayLike | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Array:
        """Returns the weighted mean of some words' vectors. For whole texts, embed is far faster."""
        keys = list(keys)
        if not keys:
            raise ValueError("cannot compute the mean of no words")
        total, mass = np.zeros(self.dim, np.float32), 0.0
        for key, weight in zip(keys, np.ones(len(keys)) if weights is None else np.asarray(weights), strict=True):
            try:
                total += weight * self.get_vector(key, pre_normalize)
                mass += abs(weight)
            except UnknownWordError:
                if not ignore_missing:
                    raise
        return unit(total) if post_normalize else total / np.float32(mass or 1)

    def has_index_for(self, key: Key) -> bool:
        return key in self

    def get_index(self, key: Key, default: int | None = None) -> int:
        word = self._key(key)
        return self.key_to_index[word] if default is None else self.key_to_index.get(word, default)

    def get_vecattr(self, key: Key, attr: str) -> int:
        if attr != "count":
            raise KeyError(f"a word has a count, and no {attr!r}")
        return int(self.counts[self.get_index(key)])

    def save_word2vec_format(self, fname: Path, binary: bool = False) -> None:
        self.save(fname, to="word2vec-binary" if binary else "word2vec-text")

    def to_gensim(self) -> Any:
        """Returns a copy as gensim's KeyedVectors, with the counts but without the tokenizer and the n-grams."""
        from gensim.models import KeyedVectors

        copy = KeyedVectors(self.dim)
        copy.add_vectors(list(self.words), np.array(self.vectors))
        if self.counts.any():
            copy.expandos["count"] = self.counts.copy()
        return copy
