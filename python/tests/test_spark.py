import os
import sys

import pytest
import wordloom


@pytest.fixture(scope="module")
def spark(need):
    need("pyspark")
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1").getOrCreate() as session:
        yield session


def test_a_dataframe_trains_on_its_session(spark, texts):
    frame = spark.createDataFrame([(1, None), *enumerate(texts)], "id int, text string")
    counted = wordloom.train(frame, "counts", partitions=2)
    local = wordloom.train(texts, "counts")
    assert counted.words == local.words
    assert (counted.vectors == local.vectors).all()

    tokens = frame.selectExpr("split(upper(text), ' ') as words", "id")
    model = wordloom.train(tokens, "skipgram", dim=16, partitions=2, rounds=10)
    assert model.most_similar("T3W1")[0][0].startswith("T3")

    with pytest.raises(ValueError, match="title"):
        wordloom.train(frame, "counts", column="title")
    with pytest.raises(wordloom.OptionError, match="session"):
        wordloom.train(frame, spark="local")
    with pytest.raises(TypeError, match="toPandas"):
        local.embed(frame)
    assert frame.count() == len(texts) + 1


def test_a_dataframe_of_events(spark):
    events = [(user, f"Item{user % 3}-{step * user % 7}", -step) for user in range(60) for step in range(8)]
    frame = spark.createDataFrame(events, "user int, item string, time int")
    options = {"column": "item", "group_by": "user", "order_by": "time", "holdout": False}
    counted = wordloom.train(frame, "counts", partitions=2, **options)
    local = wordloom.train(frame.toPandas(), "counts", **options)
    assert counted.words == local.words
    assert (counted.vectors == local.vectors).all()
