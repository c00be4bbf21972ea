"""Add Emendo's columns to a pandas data frame."""

from pathlib import Path

import pandas as pd

from emendo import Checker
from emendo.batch.records import correct_texts

reviews = pd.read_csv(Path(__file__).with_name("reviews.csv"))
texts = reviews["text"].to_numpy(dtype=object, na_value=None)  # A null is None, not NaN.
reviews = reviews.assign(**correct_texts(texts, Checker()))
print(reviews[["id", "corrected", "status"]].to_json(orient="records", lines=True), end="")
