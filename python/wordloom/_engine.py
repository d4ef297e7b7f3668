"""One child process of the wordloom program, which answers one call at a time."""

import logging
import os
import shutil
import subprocess
import sys
import sysconfig
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from . import _wire
from ._sources import Source
from .errors import EngineError, OptionError, UnknownWordError, WordloomWarning

logger = logging.getLogger("wordloom")
Progress = Callable[[dict[str, Any]], None]

_ERRORS: dict[str | None, type[Exception]] = {
    "word": UnknownWordError,
    "option": OptionError,
    "missing": FileNotFoundError,
    "permission": PermissionError,
    "memory": MemoryError,
    None: ValueError,
}


def find_program() -> str:
    """Prefers the program that was installed with this package to any other on the PATH."""
    parents = Path(__file__).parents
    # pip puts programs in the prefix above site-packages, or with --target beside the package.
    prefixes = parents[2:5] if parents[1].name.endswith("-packages") else parents[1:2]
    folders = [str(prefix / scripts) for prefix in prefixes for scripts in ("bin", "Scripts")]
    folders += [sysconfig.get_path("scripts"), *os.get_exec_path()]
    program = os.environ.get("WORDLOOM_PROGRAM") or shutil.which("wordloom", path=os.pathsep.join(folders))
    if not program:
        raise EngineError("cannot find the wordloom program; install this package again, or set WORDLOOM_PROGRAM")
    return program


def warn(message: str) -> None:
    """Warns at the line that called this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, WordloomWarning, stacklevel=level)


class Engine:
    """It ends when its input does, and so never outlives this process."""

    living: ClassVar[weakref.WeakSet[Engine]] = weakref.WeakSet()

    def __init__(self) -> None:
        # In a session of its own it does not get the terminal's Ctrl-C, which is meant for the call in hand.
        self._process = subprocess.Popen(
            [find_program(), "python-service"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self.opened: set[int] = set()
        self.to_close: list[int] = []
        self.in_call = False
        Engine.living.add(self)

    @property
    def status(self) -> int | None:
        """Is None while the process runs."""
        return self._process.poll()

    def call(self, request: bytes, source: Source | None = None, progress: Progress | None = None) -> _wire.Reply:
        """Leaves in_call set if it is interrupted, after which the engine can only be closed."""
        source = source or Source()
        self.in_call = True
        self._send(request)
        reply: _wire.Reply | None = None
        while True:
            message = self._receive()
            op = message.header["op"]
            if op == "note":
                logger.warning("%s", message.result)
            elif op == "progress":
                if progress:
                    progress(message.result)
            elif op == "more":
                self._send(next(source.batches or iter(()), None) or _wire.encode({"op": "end"}))
            elif op == "spark" and source.serve:
                source.serve(message.result)
            elif op == "error":
                self.in_call = False
                raise _ERRORS[message.result.get("kind")](message.result["message"], *message.texts)
            elif reply is None:
                reply = message
            else:
                reply.extend(message)
            if op == "done":
                self.in_call = False
                assert reply
                return reply

    def _send(self, message: bytes) -> None:
        try:
            _wire.write(self._input, message)
        except OSError:
            raise self._death() from None

    def _receive(self) -> _wire.Reply:
        try:
            return _wire.read(self._output)
        except EOFError:
            raise self._death() from None

    def _death(self) -> EngineError:
        return EngineError(
            f"the wordloom engine ended with status {self._process.wait()} during the call; try it again"
        )

    def close(self) -> None:
        if self._input.closed:
            return
        self._input.close()
        try:
            while self._output.read(1 << 16):  # a stopped run may still save its checkpoint
                pass
        finally:
            self._output.close()
            self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        """Lets go of an engine that belongs to the process from which this one was forked."""
        self._input.close()
        self._output.close()
        self._process.returncode = 0
