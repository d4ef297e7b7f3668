"""The .wl file behind a model, which stays open so that any engine can map it at any time."""

import contextlib
import itertools
import mmap
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator

from ._engine import Engine

_numbers = itertools.count(1)


class ModelFile:
    def __init__(self, path: str, name: str, temporary: bool) -> None:
        self.number = next(_numbers)
        self.name = name
        self._path = os.path.abspath(path)
        self._descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        # Where an open file can be removed, nothing is left behind however this process ends.
        leftover = path if temporary and not _remove(path) else None
        self.close = weakref.finalize(self, _release, self.number, self._descriptor, leftover)

    def map(self) -> mmap.mmap:
        self._check_open()
        return mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ)

    @contextlib.contextmanager
    def path(self) -> Iterator[str]:
        """Gives a path to the file as it was opened, even if it has since been removed or replaced."""
        self._check_open()
        for path in (self._path, f"/proc/{os.getpid()}/fd/{self._descriptor}"):
            if os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(self._descriptor)):
                yield path
                return
        with tempfile.NamedTemporaryFile(suffix=".wl") as copy, self.map() as content:
            shutil.copyfileobj(content, copy)
            copy.flush()
            yield copy.name

    def _check_open(self) -> None:
        if not self.close.alive:
            raise ValueError("the model is closed")


def _remove(path: str) -> bool:
    try:
        os.remove(path)
    except OSError:
        return False
    return True


def _release(number: int, descriptor: int, leftover: str | None) -> None:
    os.close(descriptor)
    for engine in list(Engine.living):
        if number in engine.opened:
            engine.opened.discard(number)
            engine.to_close.append(number)
    if leftover:
        _remove(leftover)
