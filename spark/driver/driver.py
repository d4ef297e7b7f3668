"""Starts Driver.java in Spark's JVM: spark-submit driver.py, or serve for a session that is running.

The folder of this file also holds wordloom's socket, and job.json.
"""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext

FOLDER = Path(__file__).parent
JOB = json.loads((FOLDER / "job.json").read_text(encoding="utf-8"))


def compile_java(spark: Any, name: str, loader: Any) -> Any:
    """Uses the compiler that comes with Spark, so that no JDK is needed."""
    compiler = spark._jvm.org.codehaus.janino.SimpleCompiler()
    compiler.setParentClassLoader(loader)
    compiler.cook((FOLDER / name).read_text(encoding="utf-8"))
    return compiler


def ship(spark: Any, classes: Any) -> str:
    """Sends the executors the classes and the program, from files that last as long as Spark does."""
    source = Path(JOB["program"])
    identity = repr((source, source.stat().st_size, source.stat().st_mtime_ns))
    program = Path(spark._temp_dir, "wordloom-" + hashlib.sha256(identity.encode()).hexdigest()[:16])
    if not program.exists():
        with zipfile.ZipFile(program.with_suffix(".jar"), "w") as jar:
            for name in classes:
                jar.writestr(name.replace(".", "/") + ".class", bytes(classes[name]))
        shutil.copy(source, program)
        spark._jsc.addJar(str(program.with_suffix(".jar")))
        spark.addFile(str(program))
    return program.name


def serve(spark: Any, rows: Any = None, tokens: bool = False) -> Any:
    """Returns the thread that serves wordloom. rows is a DataFrame with one column of JSON."""
    gateway = spark._gateway
    if "wordloom" not in vars(gateway):  # once for a JVM, since Py4J knows a class by its name
        task = compile_java(spark, "Task.java", spark._jvm.Thread.currentThread().getContextClassLoader())
        gateway.wordloom = (
            task.getBytecodes(),
            compile_java(spark, "Driver.java", task.getClassLoader()).getClassLoader(),
        )
    task_classes, loader = gateway.wordloom
    driver = loader.loadClass("wordloom.Driver").newInstance()
    java_rows = None if rows is None else rows._jdf.javaRDD()
    driver.serve(spark._jsc, str(FOLDER / "socket"), ship(spark, task_classes), java_rows, tokens)
    return driver


def configure() -> SparkConf:
    """Fills in what the user's settings leave open."""
    conf = SparkConf()
    for key, value in JOB["defaults"].items():
        conf.setIfMissing(key, value)
    if str(conf.get("spark.master")).startswith(
        ("yarn", "k8s")
    ):  # these give an executor one core, and hold it to its memory
        cores = int(conf.get("spark.task.cpus") or 1)
        conf.setIfMissing("spark.executor.cores", str(cores))
        tasks = max(1, int(conf.get("spark.executor.cores") or cores) // cores)
        if not conf.contains("spark.executor.memoryOverheadFactor"):
            conf.setIfMissing("spark.executor.memoryOverhead", f"{384 + tasks * JOB['task_memory'] // 2**20}m")
    return conf


def main() -> None:
    try:
        with SparkContext(conf=configure()) as spark:
            serve(spark).join()
    finally:
        shutil.rmtree(FOLDER, ignore_errors=True)  # wordloom may have been killed


if __name__ == "__main__":
    main()
