"""What models and tokenizers share: a file, which can be saved, pickled and closed, and its tokenizer."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any, Self, overload

from . import _pool, _wire
from ._engine import Engine, Progress
from ._modelfile import ModelFile
from ._sources import Corpus, Path, Source, source_of, text_batches, with_word_lists
from .display import progress_of


class Stored:
    _file: ModelFile
    _about: dict[str, Any]

    def _adopt(self, reply: _wire.Reply, name: str = "") -> Self:
        """Takes over the file that an operation made or found."""
        self._about = reply.result
        self._file = ModelFile(
            reply.texts[0], name or self._about["kind"] or "model", self._about.get("temporary", False)
        )
        return self

    def _call(self, op: str, options: Mapping[str, Any] | None = None, **message: Any) -> _wire.Reply:
        return _pool.call(op, [self._file], options, **message)

    @overload
    def tokenize(self, texts: str) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def tokenize(self, texts: Iterable[str]) -> list[list[str]]: ...
    def tokenize(self, texts: str | Iterable[str]) -> list[str] | list[list[str]]:
        """Returns the tokens of a text, or a list of them for each text."""
        if isinstance(texts, str):
            return self.tokenize([texts])[0]
        return self._call("tokens", source=Source("texts", batches=text_batches(texts))).lists()

    def save(self, path: Path, **options: Any) -> None:
        """Writes the format of the path's extension; only .wl keeps everything.

        It takes the keywords of the command convert: to, top, among, where, labels, dim, precision, approximate,
        escape and force.
        """
        self._call("save", {"output": path, **options})

    def close(self) -> None:
        """Frees the file now, and not when the object is collected."""
        self._file.close()
        _pool.stop_idle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[bytes, str, dict[str, Any]]:
        with self._file.map() as content:
            return content[:], self._file.name, self._about

    def __setstate__(self, state: tuple[bytes, str, dict[str, Any]]) -> None:
        content, name, self._about = state
        descriptor, path = tempfile.mkstemp(".wl", "wordloom-")
        with open(descriptor, "wb") as file:
            file.write(content)
        self._file = ModelFile(path, name, temporary=True)

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, _: object) -> Self:
        return self


def read(
    op: str,
    corpus: Corpus,
    options: Mapping[str, Any],
    progress: bool | Progress | None = None,
    *,
    model: Stored | None = None,
    engine: Engine | None = None,
) -> _wire.Reply:
    """Runs an operation on a corpus. The value of a keyword can be a model, which stands for its file."""
    keywords = with_word_lists(options)
    source = Source() if corpus is None else source_of(corpus, keywords)
    with contextlib.ExitStack() as stack:
        for keyword, value in keywords.items():
            if isinstance(value, Stored):
                keywords[keyword] = stack.enter_context(value._file.path())
        models = [model._file] if model is not None else []
        return _pool.call(op, models, keywords, source=source, progress=progress_of(progress), engine=engine)


def learn(op: str, corpus: Corpus, options: Mapping[str, Any], progress: bool | Progress | None) -> _wire.Reply:
    """Runs read on an engine of its own, whose memory all comes back when it ends."""
    with contextlib.closing(Engine()) as engine:
        return read(op, corpus, options, progress, engine=engine)


def load_file(path: Path) -> _wire.Reply:
    return _pool.call("load", texts=[os.fsdecode(path)])
