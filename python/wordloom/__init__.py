"""Turn text and logs into vectors: find related words, search, classify and recommend.

    m = wordloom.train("reviews.csv", column="review")
    m.most_similar("film")
    m.save("reviews.wl")

The work is done by the wordloom program, in a child process. What it skips or assumes goes to the logger "wordloom".
"""

from typing import Any

from . import studies, thesaurus
from .display import Explorer, Plot
from .errors import EngineError, OptionError, UnknownWordError, WordloomWarning
from .model import Model, compare, evaluate, explore, index, load, train
from .studies import align
from .tokenizer import Tokenizer, tokenize, words

__all__ = [
    "EngineError",
    "Explorer",
    "Model",
    "OptionError",
    "Plot",
    "Tokenizer",
    "UnknownWordError",
    "WordloomWarning",
    "align",
    "compare",
    "evaluate",
    "explore",
    "index",
    "load",
    "studies",
    "thesaurus",
    "tokenize",
    "train",
    "words",
]


def __getattr__(name: str) -> Any:
    """Gives the names that are slow to import."""
    if name in ("Classifier", "Vectorizer"):
        from . import sklearn

        return getattr(sklearn, name)
    if name == "__version__":
        from importlib.metadata import version

        return version("wordloom")
    raise AttributeError(f"module 'wordloom' has no attribute {name!r}")
