"""Calls to engines. Each call has one to itself, so threads run side by side and Ctrl-C stops only its own."""

import atexit
import contextlib
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import _wire
from ._engine import Engine, Progress, logger, warn
from ._modelfile import ModelFile
from ._sources import Source, frames_as_files

_MOST_AT_ONCE = max(2, min(8, os.cpu_count() or 1))
_idle: list[Engine] = []
_turns = threading.Semaphore(_MOST_AT_ONCE)


def call(
    op: str,
    models: Sequence[ModelFile] = (),
    options: Mapping[str, Any] | None = None,
    *,
    texts: Sequence[str] = (),
    lists: Sequence[Sequence[str]] | None = None,
    numbers: bytes = b"",
    source: Source | None = None,
    progress: Progress | None = None,
    engine: Engine | None = None,
) -> _wire.Reply:
    """Runs one operation, on an idle engine unless it is given one."""
    header: dict[str, Any] = {"op": op, "models": [model.number for model in models], "dir": _working_directory()}
    if lists is not None:
        header["lengths"] = [len(words) for words in lists]
        texts = [word for words in lists for word in words]
    if source:
        header["source"] = source.kind
        texts = source.paths
    # A source can be a generator that makes calls of its own, so it must not hold up their turn.
    turn = contextlib.nullcontext(engine) if engine else _borrow(wait=source is None)
    with frames_as_files(options or {}) as fields, turn as chosen:
        header |= fields
        for model in models:
            _open(chosen, model)
        header["close"] = [chosen.to_close.pop() for _ in range(len(chosen.to_close))]
        reply = chosen.call(_wire.encode(header, texts, numbers), source, progress)
    for remark in reply.header.get("remarks", ()):
        logger.info("%s", remark)
    for warning in reply.header.get("warnings", ()):
        warn(warning)
    return reply


def _working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


def _open(engine: Engine, model: ModelFile) -> None:
    if model.number not in engine.opened:
        with model.path() as path:
            engine.call(_wire.encode({"op": "open", "models": [model.number]}, [path, model.name]))
        engine.opened.add(model.number)


@contextlib.contextmanager
def _borrow(wait: bool) -> Iterator[Engine]:
    with _turns if wait else contextlib.nullcontext():
        engine = _take()
        try:
            yield engine
        finally:
            if engine.in_call or len(_idle) >= _MOST_AT_ONCE:
                engine.close()
            else:
                _idle.append(engine)


def _take() -> Engine:
    while True:
        try:
            engine = _idle.pop()
        except IndexError:
            return Engine()
        if engine.status is None:
            return engine
        engine.close()
        warn(f"the wordloom engine had ended with status {engine.status}, and was replaced")


@atexit.register
def stop_idle() -> None:
    """Ends the engines that are not in use, and so frees all that they hold."""
    with contextlib.suppress(IndexError):
        while True:
            _idle.pop().close()


def _forget_engines() -> None:
    global _turns
    for engine in list(Engine.living):
        engine.disown()
    _idle.clear()
    _turns = threading.Semaphore(_MOST_AT_ONCE)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_engines)
