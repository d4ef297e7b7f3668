"""Train Spark MLlib's Word2Vec, and write word2vec text: spark-submit mllib.py CORPUS OUT PARTITIONS EPOCHS"""

import sys

from pyspark.ml.feature import Word2Vec
from pyspark.sql import SparkSession
from pyspark.sql.functions import split


def main(corpus: str, out: str, partitions: str, epochs: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    lines = spark.read.text(corpus).select(split("value", " ").alias("words"))
    trainer = Word2Vec(
        vectorSize=100, windowSize=5, minCount=5, numPartitions=int(partitions), maxIter=int(epochs), inputCol="words"
    )
    rows = [row for row in trainer.fit(lines).getVectors().collect() if row.word]
    with open(out, "w", encoding="utf-8") as file:
        print(len(rows), 100, file=file)
        for row in rows:
            print(row.word, *row.vector, file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
