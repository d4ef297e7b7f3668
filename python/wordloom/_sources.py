"""Turns paths, frames and iterables into batches for the engine, in one pass."""

import contextlib
import itertools
import json
import math
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _wire

type Path = str | os.PathLike[str]
type Corpus = Path | Iterable[Any] | Any
"""A path or a list of Paths; a pandas, Polars or Arrow table; or any iterable of texts or of token lists."""

_BATCH_SIZE = 1 << 17  # characters or tokens
_BATCH_ROWS = 1 << 14
_COLUMN_KEYWORDS = ("column", "id", "group_by", "order_by", "by", "label")


@dataclass
class Source:
    kind: str = ""
    paths: Sequence[str] = ()
    batches: Iterator[bytes] | None = None
    serve: Callable[[str], None] | None = None  # starts the engine's script in a Spark session


def source_of(corpus: Corpus, options: dict[str, Any]) -> Source:
    """Takes the keyword column out of options, if it has served to choose a frame's texts."""
    if isinstance(corpus, Source):
        return corpus
    if isinstance(corpus, str | bytes | os.PathLike):
        return Source(paths=[os.fsdecode(corpus)])
    if is_frame(corpus):
        return _frame_source(corpus, options)
    items = _items(corpus)
    head: list[Any] = []
    for item in items:  # a missing value does not tell texts from token lists
        head.append(item)
        if not _is_missing(item):
            break
    first, items = head[-1] if head else "", itertools.chain(head, items)
    if isinstance(first, os.PathLike):
        return Source(paths=[os.fsdecode(path) for path in items])
    if isinstance(first, Iterable) and not isinstance(first, str | bytes):
        return Source("lists", batches=_token_batches(items))
    return Source("texts", batches=text_batches(items))


def is_frame(value: Any) -> bool:
    return hasattr(value, "column_names") or hasattr(value, "columns")


def is_spark_frame(value: Any) -> bool:
    return hasattr(type(value), "sparkSession")


def _names(frame: Any) -> list[Any]:
    if is_spark_frame(frame):
        raise TypeError("only train takes a Spark DataFrame, as its corpus; give its toPandas()")
    return list(frame.column_names if hasattr(frame, "column_names") else frame.columns)


def _items(values: Any) -> Iterator[Any]:
    if hasattr(values, "to_pylist"):  # Arrow's own iterator gives scalars
        starts = range(0, len(values), _BATCH_ROWS)
        return itertools.chain.from_iterable(values.slice(start, _BATCH_ROWS).to_pylist() for start in starts)
    if isinstance(values, Mapping) or not isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
        raise TypeError(f"a {type(values).__name__} is not a path, a frame, or an iterable of texts or token lists")
    items: Iterator[Any] = iter(values)
    return items


def _is_missing(value: Any) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")  # pandas' own


def text_of(value: Any) -> str:
    """Spells a text, a token or an id."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, Iterable | os.PathLike):
        raise TypeError(
            f"a {type(value).__name__} stands where a text or a token should; do not mix them with lists or paths"
        )
    return "" if _is_missing(value) else str(value)


def text_batches(values: Iterable[Any]) -> Iterator[bytes]:
    texts: list[str] = []
    size = 0
    for text in map(text_of, _items(values)):
        texts.append(text)
        size += len(text) + 1
        if size >= _BATCH_SIZE:
            yield _wire.encode({"op": "data"}, texts)
            texts, size = [], 0
    yield _wire.encode({"op": "data"}, texts)


def _token_batches(sentences: Iterator[Any]) -> Iterator[bytes]:
    tokens: list[Any] = []
    lengths: list[int] = []
    for sentence in sentences:
        if isinstance(sentence, str | bytes):
            raise TypeError(f"the text {sentence[:40]!r} stands among token lists; give all as texts, or all as lists")
        before = len(tokens)
        if not _is_missing(sentence):
            tokens.extend(sentence)
        lengths.append(len(tokens) - before)
        if len(tokens) + len(lengths) >= _BATCH_SIZE:
            yield _encode_tokens(tokens, lengths)
            tokens, lengths = [], []
    yield _encode_tokens(tokens, lengths)


def _encode_tokens(tokens: list[Any], lengths: list[int]) -> bytes:
    header = {"op": "data", "lengths": lengths}
    try:
        return _wire.encode(header, tokens)
    except TypeError:  # some are ids
        return _wire.encode(header, [text_of(token) for token in tokens])


def named_columns(options: Mapping[str, Any]) -> list[Any]:
    named: list[Any] = []
    for value in map(options.get, _COLUMN_KEYWORDS):
        named += value if isinstance(value, list | tuple) else [] if value is None else [value]
    return named


def _frame_source(frame: Any, options: dict[str, Any]) -> Source:
    names = _names(frame)
    named = named_columns(options)
    if options.get("column") is None or not all(name in names for name in named):
        named = names  # the engine chooses, or says what there is
    elif len(named) == 1:
        del options["column"]
        return source_of(frame[named[0]], options)
    return _table_source(_json_lines(frame, list(dict.fromkeys(named))))


def _table_source(batches: Iterable[str]) -> Source:
    return Source("table", batches=(_wire.encode({"op": "data"}, [lines]) for lines in batches))


def _json_lines(frame: Any, names: list[Any]) -> Iterator[str]:
    """Spells batches of rows as JSON Lines, by the frame's own writer if it has one."""
    for start in range(0, len(frame), _BATCH_ROWS):
        if hasattr(frame, "iloc"):
            rows = frame.iloc[start : start + _BATCH_ROWS][names].convert_dtypes()
            lines = rows.to_json(orient="records", lines=True, date_format="iso", date_unit="ns", double_precision=15)
        elif hasattr(frame, "write_ndjson"):
            lines = frame.slice(start, _BATCH_ROWS).select(names).write_ndjson()
        else:
            rows = frame.slice(start, _BATCH_ROWS).select(names).to_pylist()
            lines = "".join(json.dumps(row, default=str) + "\n" for row in rows)
        yield lines


@contextlib.contextmanager
def frames_as_files(options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Gives a keyword that takes the path of a table, such as labels or set, a file of its frame.

    It yields those fields of a request's header.
    """
    frames = {keyword: value for keyword, value in options.items() if is_frame(value)}
    with tempfile.TemporaryDirectory(prefix="wordloom-frame-") if frames else contextlib.nullcontext("") as folder:
        paths = {keyword: os.path.join(folder, f"{keyword}.jsonl") for keyword in frames}
        for keyword, frame in frames.items():
            with open(paths[keyword], "w", encoding="utf-8") as file:
                file.writelines(_json_lines(frame, _names(frame)))
        yield {"options": {**options, **paths}, "frames": list(paths.values())}


def labelled_source(texts: Iterable[str], labels: Iterable[list[str]]) -> Source:
    """Returns a table with the columns text and label."""
    lines = (json.dumps({"text": text, "label": row}) + "\n" for text, row in zip(texts, labels, strict=True))
    return _table_source(map("".join, itertools.batched(lines, _BATCH_ROWS, strict=False)))


def with_word_lists(options: Mapping[str, Any]) -> dict[str, Any]:
    """Tells lists of words from the paths of such lists, which the engine takes under other names."""
    renamed = dict(options)
    for files, words in (("stop_words", "stop"), ("user_dictionary", "keep")):
        if isinstance(renamed.get(files), Iterable) and not isinstance(renamed[files], str):
            entries = list(renamed[files])
            renamed[files] = [entry for entry in entries if isinstance(entry, os.PathLike)]
            renamed[words] = [entry for entry in entries if not isinstance(entry, os.PathLike)]
    return renamed
