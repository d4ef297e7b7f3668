"""The messages between this package and the engine; cmd/wordloom/internal/service describes them."""

import datetime
import itertools
import json
import os
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any

_SIZES = struct.Struct("<3Q")


@dataclass
class Reply:
    header: dict[str, Any]
    texts: list[str]
    numbers: bytearray

    @property
    def result(self) -> Any:
        return self.header.get("result")

    def lists(self) -> list[list[str]]:
        ends = itertools.accumulate(self.header.get("lengths", ()), initial=0)
        return [self.texts[start:end] for start, end in itertools.pairwise(ends)]

    def extend(self, part: Reply) -> None:
        lengths = self.header.get("lengths", [])
        lengths += part.header.get("lengths", ())
        self.header = {**part.header, "lengths": lengths}
        self.texts += part.texts
        self.numbers += part.numbers


def _plain(value: Any) -> Any:
    """Spells the value of a keyword that JSON has no form for."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}s"
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be the value of a keyword")


_encode_json = json.JSONEncoder(default=_plain, allow_nan=False).encode


def encode(header: dict[str, Any], texts: Sequence[str] = (), numbers: bytes = b"") -> bytes:
    separator = "\0"
    joined = separator.join(texts)
    if joined.count(separator) > max(0, len(texts) - 1):
        separator = f"<{os.urandom(16).hex()}>"
        joined = separator.join(texts)
    text = (joined + separator).encode("utf-8", "surrogateescape") if texts else b""
    head = _encode_json({**header, "separator": separator}).encode()
    return b"".join((_SIZES.pack(len(head), len(text), len(numbers)), head, text, numbers))


def write(pipe: IO[bytes], message: bytes) -> None:
    rest = memoryview(message)
    while rest:
        rest = rest[pipe.write(rest) :]


def _read_exactly(pipe: Any, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = pipe.readinto(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return data


def read(pipe: IO[bytes]) -> Reply:
    head_size, text_size, numbers_size = _SIZES.unpack(_read_exactly(pipe, _SIZES.size))
    data = _read_exactly(pipe, head_size + text_size)
    header = json.loads(data[:head_size].decode())
    texts = data[head_size:].decode("utf-8", "surrogateescape").split(header["separator"])[:-1]
    return Reply(header, texts, _read_exactly(pipe, numbers_size))
