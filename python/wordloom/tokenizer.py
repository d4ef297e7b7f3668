"""Tokens and word scores, without training vectors."""

from typing import Any

from ._base import Stored, learn, load_file, read
from ._engine import Progress
from ._sources import Corpus, Path


class Tokenizer(Stored):
    """A tokenizer that is learned from a corpus, as train would learn it.

    It takes train's keywords for reading, such as column, tokenizer, nouns, phrases and user_dictionary.
    """

    def __init__(self, corpus: Corpus, *, progress: bool | Progress | None = None, **options: Any) -> None:
        self._adopt(learn("learn", corpus, options, progress), "tokenizer")

    @classmethod
    def load(cls, path: Path) -> Tokenizer:
        """Opens a saved tokenizer, or that of any .wl model."""
        return cls.__new__(cls)._adopt(load_file(path), str(path))

    def __call__(self, text: str) -> list[str]:
        return self.tokenize(text)

    def __repr__(self) -> str:
        return f"<wordloom.Tokenizer {self._call('info').result.get('tokenizer', 'words')}>"


def tokenize(corpus: Corpus, *, progress: bool | Progress | None = None, **options: Any) -> list[list[str]]:
    """Returns the tokens that training would see: a list for each text, or for each sentence of a file."""
    return read("tokenize", corpus, options, progress).lists()


def words(corpus: Corpus, *, progress: bool | Progress | None = None, **options: Any) -> list[dict[str, Any]]:
    """Lists a corpus's words with their counts, cohesion and branching entropy, as the command words does."""
    result: list[dict[str, Any]] = read("words", corpus, options, progress).result
    return result
