#!/bin/sh
# Builds a model from openly licensed data alone, on a CPU. Run it again to resume.
# DATA is a directory of corpora, laid out as docs/data.md says. With a GPU, raise WORDS.
# ErAConD supplies tags and error patterns, and is the dev set. Training on its chat messages
# directly lowers the score on essays.
set -eu
data=${1:?usage: open.sh DATA OUT}
out=${2:?usage: open.sh DATA OUT}
text=$data/text
unlabelled=$data/unlabelled
misspellings=$out/checkpoints/misspellings.txt

# Each file has the same weight, so the ones most like essays are repeated.
set -- "$text"/tatoeba* "$text"/tatoeba* "$text"/tatoeba* "$text"/oanc-written* \
    "$text"/oanc-written* "$text"/wikipedia* "$text"/wikipedia* "$text"/openstax* \
    "$unlabelled"/general-18f-blog* "$unlabelled"/general-medquad* \
    "$unlabelled"/general-openstax* "$unlabelled"/general-posthog* "$unlabelled"/general-sotu* \
    "$unlabelled"/science-historian* "$unlabelled"/tech-github* "$unlabelled"/tech-mdn*

# The errors in chat are easy, so ErAConD's best thresholds are too high for other text.
train_thresholds() {
    emendo train thresholds --out "$out" --dev "$data"/eracond/*.m2 --synthetic 500 \
        --confidences 0.3 0.5
}

mkdir -p "$out/checkpoints"
sh "$(dirname "$0")/misspellings.sh" "$data" > "$misspellings"
emendo train tagger --out "$out" --threads "${THREADS:-2}" \
    --encoder FacebookAI/roberta-base --layers 9 --frozen-layers 3 \
    --train "$data"/eracond/*.m2 --text "$@" --misspellings "$misspellings" \
    --artificial-words "${WORDS:-1500000}" --native-words 0 --epochs 0 --tune-epochs 0
emendo train judge --out "$out" --dev "$data"/eracond/*.m2 --synthetic 500 \
    --edited "$data"/edited/dev-onestop*
train_thresholds # The exit heads are fitted to the threshold for showing.
emendo train exits --out "$out" --threads "${THREADS:-2}" --tokens 400000 --text "$@"
train_thresholds
