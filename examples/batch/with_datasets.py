"""Add Emendo's columns to a Hugging Face dataset, in two processes."""

import json
from pathlib import Path

import pyarrow.csv
from datasets import Dataset

from emendo import Checker
from emendo.batch.arrow import correct_record_batch

if __name__ == "__main__":
    options = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    table = pyarrow.csv.read_csv(Path(__file__).with_name("reviews.csv"), convert_options=options)
    # The Arrow format keeps the columns' types where a batch has no suggestions.
    reviews = Dataset(table).with_format("arrow")
    reviews = reviews.map(
        correct_record_batch,
        fn_kwargs={"column": "text", "checker": Checker(threads=1)},
        batched=True,
        num_proc=2,
    )
    for review in reviews.select_columns(["id", "corrected", "status"]).to_list():
        print(json.dumps(review))
