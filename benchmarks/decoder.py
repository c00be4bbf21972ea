"""Measures the SMT decoder's speed on 10-best lists, using a dev set that it was not tuned on."""

import time
from pathlib import Path

from common import build_argument_parser

from emendo.corpora.layout import find_corpus_file
from emendo.corpora.m2 import read_m2
from emendo.pipeline.model import Model
from emendo.text.pretokenized import retokenize_words

parser = build_argument_parser(__doc__)
parser.add_argument("--model", type=Path, required=True)
options = parser.parse_args()
sentences = [
    retokenize_words(block.source)
    for block in read_m2(find_corpus_file(options.data, "bea-dev"))[::3]
]
word_count = sum(token[0].isalnum() for sentence in sentences for token in sentence)
smt = Model(options.model).smt
start = time.process_time()
for sentence in sentences:
    smt.propose_edits([sentence], 10)
print(f"{word_count / (time.process_time() - start):,.0f} words a CPU-second")
