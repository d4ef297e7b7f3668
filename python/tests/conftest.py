import importlib
import os
import random
import subprocess
from pathlib import Path

import pytest
import wordloom
from wordloom._engine import find_program


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def need():
    def module(name):
        try:
            return importlib.import_module(name)
        except ImportError:
            missing(name)

    return module


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[3] / "shared"
    if not folder.exists():
        missing("../shared")
    return folder


@pytest.fixture(scope="session")
def wordnet():
    try:
        wordloom.thesaurus.synonyms("dog")
    except FileNotFoundError, ValueError:
        missing("WordNet's files")


@pytest.fixture(scope="session")
def texts():
    """Sentences on ten topics, whose words are t0w0 to t9w19."""
    r = random.Random(1)
    topics = [r.randrange(10) for _ in range(3000)]
    return ["the " + " ".join(f"t{topic}w{r.randrange(20)}" for _ in range(10)) for topic in topics]


@pytest.fixture(scope="session")
def model(texts):
    return wordloom.train(texts, "skipgram", dim=24)


@pytest.fixture
def command(tmp_path):
    def run(*arguments):
        return subprocess.run(
            [find_program(), *arguments], cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    return run
