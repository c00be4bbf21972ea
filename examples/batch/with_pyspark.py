"""Add Emendo's columns to a PySpark data frame."""

import json
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from emendo import Checker
from emendo.batch.arrow import RESULT_SCHEMA, correct_record_batch

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .getOrCreate()
)
path = str(Path(__file__).with_name("reviews.csv"))
reviews = spark.read.csv(path, "id INT, text STRING, stars INT", header=True)
checker = Checker(threads=1)
reviews = reviews.mapInArrow(
    lambda batches: (correct_record_batch(batch, "text", checker) for batch in batches),
    StructType([*reviews.schema, *from_arrow_schema(RESULT_SCHEMA)]),
)
for review in reviews.select("id", "corrected", "status").collect():
    print(json.dumps(review.asDict()))
spark.stop()
