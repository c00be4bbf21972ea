#!/bin/sh
# Trains and runs both papers' systems on the tiny corpus beside this script, in under a minute.
# The corpus is far too small for a useful model. Needs the "train" and "smt" extras.
set -eu
corpus=$(dirname "$0")/corpus
model=${1:?usage: papers.sh MODEL_DIRECTORY}
pairs=$corpus/train.source.txt,$corpus/train.target.txt

emendo train rules --out "$model" --train "$pairs"
emendo train smt --out "$model" --train "$pairs" --text "$corpus/clean.txt" --dev "$corpus/dev.m2"
emendo train lm --out "$model" --text "$corpus/clean.txt" "$corpus/train.target.txt" --order 3
emendo train filter --out "$model" --dev "$corpus/dev.m2" --pipeline 'rules:c > lm > smt:10 > lm'
emendo train detector --out "$model" --train "$pairs" --dev "$corpus/dev.m2" --threads 1

for paper in felice2014 yannakoudakis2017; do
    echo "$paper:"
    emendo fix --tokenized --model "$model" --pipeline $paper "$corpus/dev.source.txt" \
        --output "$model/$paper.txt"
    emendo score m2 "$model/$paper.txt" --gold "$corpus/dev.m2"
done
