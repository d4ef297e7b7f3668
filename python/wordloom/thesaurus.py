"""Looks English words up in WordNet. Each function takes pos, and wordnet for the folder of its files."""

from typing import Any

from . import _pool


def _related(relation: str, words: tuple[str, ...], options: dict[str, Any]) -> list[dict[str, Any]]:
    return list(_pool.call("thesaurus", options=options, texts=[relation, *words]).result)


def synonyms(*words: str, **options: Any) -> list[dict[str, Any]]:
    """Returns each sense's words and gloss."""
    return _related("synonyms", words, options)


def antonyms(*words: str, **options: Any) -> list[dict[str, Any]]:
    """Returns the senses that have opposites."""
    return _related("antonyms", words, options)


def hypernyms(*words: str, **options: Any) -> list[dict[str, Any]]:
    """Returns each sense's chains of ever more general senses."""
    return _related("hypernyms", words, options)


def hyponyms(*words: str, **options: Any) -> list[dict[str, Any]]:
    """Returns each sense's kinds and instances."""
    return _related("hyponyms", words, options)


def similarity(a: str, b: str, **options: Any) -> dict[str, Any]:
    """Returns the path and Wu-Palmer similarity of the two words' nearest senses."""
    return dict(_pool.call("thesaurus", options=options, texts=["similarity", a, b]).result)
