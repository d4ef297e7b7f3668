"""The exceptions and warnings of wordloom."""

from collections.abc import Sequence


class UnknownWordError(KeyError):
    """A word that a model has no vector for, with the words that are spelled nearly alike."""

    def __init__(self, message: str, word: str = "", *suggestions: str) -> None:
        super().__init__(message, word, *suggestions)
        self.word = word
        self.suggestions: Sequence[str] = list(suggestions)

    def __str__(self) -> str:
        if not self.suggestions:
            return str(self.args[0])
        return f"{self.args[0]}; did you mean {', '.join(map(repr, self.suggestions))}?"


class OptionError(ValueError, TypeError):
    """A keyword that is unknown, or whose value cannot be used."""

    def __init__(self, message: str, keyword: str = "") -> None:
        super().__init__(message, keyword)
        self.keyword = keyword

    def __str__(self) -> str:
        return str(self.args[0])


class EngineError(RuntimeError):
    """The engine's process could not start, or ended during a call. The next call starts another."""


class WordloomWarning(UserWarning):
    """A query lost words or characters, or the engine had to be replaced."""
