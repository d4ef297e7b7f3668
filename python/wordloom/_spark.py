"""Lends the engine a Spark DataFrame with its session. The rows stay on the cluster."""

import runpy
from typing import Any

from ._sources import Source, named_columns
from .errors import OptionError

_JSON = {"ignoreNullFields": "false", "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX"}


def spark_source(frame: Any, options: dict[str, Any]) -> Source:
    """Sets the keyword column in options, if it was left out, so that all partitions agree on it."""
    from pyspark.sql import functions

    if not hasattr(type(frame), "_jseq"):
        raise TypeError(
            "a DataFrame of Spark Connect has no JVM to work in; save it, and train on its address with spark="
        )
    types = dict(frame.dtypes)
    if options.get("column") is None and options.get("group_by") is None:
        texts = [name for name, kind in types.items() if kind in ("string", "array<string>")]
        if len(texts) != 1:
            raise OptionError(f"give column, as one of {', '.join(texts or types)}")
        options["column"] = texts[0]
    named = named_columns(options)
    names = list(dict.fromkeys(named)) if named and all(name in types for name in named) else list(types)
    columns = [functions.col("`" + name.replace("`", "``") + "`") for name in names]
    tokens = len(named) == 1 and types.get(named[0], "").startswith("array")
    if tokens:
        columns = [columns[0].cast("array<string>").alias("tokens")]
    rows = frame.select(functions.to_json(functions.struct(*columns), _JSON))

    def serve(script: str) -> None:
        runpy.run_path(script)["serve"](frame.sparkSession.sparkContext, rows, tokens)

    return Source("spark", serve=serve)
