"""Runs wordloom's stages on Spark: driver.py SOCKET PROGRAM WORK_FOLDER.

Each line from the socket is a stage, and gets a line back with its error, if any.
All that a task does is done by PROGRAM; see package internal/cluster.
"""

import json
import os
import queue
import re
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pyspark import SparkConf, SparkContext, SparkFiles

FRAME = "<QQ9x"  # the reduce task, and the length of the record that follows
Frame = tuple[int, bytes]


def run_task(program: str, stage: str, index: int, frames: Iterable[Frame]) -> Iterator[Frame]:
    """A reduce task reads all its frames first, and writes none, so the pipes cannot block each other."""
    command = [SparkFiles.get(program), "spark-task", stage, str(index)]
    size = struct.calcsize(FRAME)
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as task:
            assert task.stdin and task.stdout
            with suppress(BrokenPipeError), task.stdin:  # its status says why it stopped reading
                for _, frame in frames:
                    task.stdin.write(frame)
            while len(head := task.stdout.read(size)) == size:
                reduce, length = struct.unpack(FRAME, head)
                yield reduce, head + task.stdout.read(length)
        if task.returncode != 0:
            errors.seek(0)
            message = errors.read(2000).decode(errors="replace").strip() or f"it ended with status {task.returncode}"
            raise RuntimeError("task failed: " + json.dumps(message))


def run_stage(spark: SparkContext, program: str, stage: str) -> None:
    maps, reduces = (json.loads(stage)[key] for key in ("maps", "reduces"))
    frames = spark.parallelize([], maps).mapPartitionsWithIndex(lambda i, _: run_task(program, stage, i, []))
    if reduces > 0:
        frames = frames.partitionBy(reduces, lambda reduce: reduce)
        frames = frames.mapPartitionsWithIndex(lambda i, some: run_task(program, stage, maps + i, some))
    frames.count()
    if reduces > 0:
        spark._jvm.System.gc()  # type: ignore[union-attr]  # Spark deletes a shuffle's files only once it is collected


def explain(error: Exception) -> str:
    if found := re.search(r'task failed: (".*")$', str(error), re.MULTILINE):
        return "a task failed: " + str(json.loads(found[1])).removeprefix("wordloom: ")
    return " ".join(str(error).splitlines()[:2])


def main(address: str, program: str, folder: str) -> None:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    conf = SparkConf()
    for key, value in [("spark.shuffle.compress", "false"), ("spark.locality.wait", "0")]:  # numbers do not compress
        conf.setIfMissing(key, value)
    spark = SparkContext(conf=conf)
    spark.addFile(program)
    stages: queue.Queue[str] = queue.Queue()

    def listen() -> None:
        """The socket closes when wordloom ends in any way, and that must end a running stage too."""
        with suppress(OSError):
            for line in connection.makefile(encoding="utf-8"):
                stages.put(line)
        spark.stop()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=listen).start()
    while True:
        answer = ""
        try:
            run_stage(spark, os.path.basename(program), stages.get())
        except Exception as error:  # noqa: BLE001 - wordloom reports it
            answer = explain(error)
        with suppress(OSError):
            connection.sendall(json.dumps(answer).encode() + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
