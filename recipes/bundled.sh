#!/bin/sh
# Builds a model with the settings of the bundled one, on a CPU. Run it again to resume.
# DATA is a directory of corpora, laid out as docs/data.md says. The lexicon needs Debian's scowl,
# and the misspellings need codespell.
set -eu
data=${1:?usage: bundled.sh DATA OUT}
out=${2:?usage: bundled.sh DATA OUT}
wi=$(echo "$data"/wi_locness/m2/ABC.train.*m2)
unlabelled=$data/unlabelled
first_stage=$out/checkpoints/learner-model
misspellings=$out/checkpoints/misspellings.txt
set -- "$data"/wi_locness/m2/ABCN.dev.*m2 "$data"/fce/m2/fce.dev.*m2 \
    "$data"/conll13/official-preprocessed.m2

[ -e "$first_stage/lexicon.marisa" ] ||
    emendo train lexicon --out "$first_stage" --text "$data"/text/*.txt*
emendo train tagger --out "$first_stage" --threads "${THREADS:-2}" \
    --encoder FacebookAI/roberta-base --layers 9 --learning-rate 8e-5 \
    --train "$data"/fce/m2/fce.train.*m2 "$wi" --tune "$wi" --text "$data"/text/*.txt*
sh "$(dirname "$0")/misspellings.sh" "$data" > "$misspellings"
emendo train fluent --out "$out" --init "$first_stage" --threads "${THREADS:-2}" --steps 1100 \
    --train "$data"/fce/m2/fce.train.*m2 "$wi" "$wi" "$wi" --misspellings "$misspellings" \
    --text "$data"/text/tatoeba* "$data"/text/oanc-written* "$data"/text/wikipedia* \
    "$unlabelled"/general-18f-* "$unlabelled"/general-clear* "$unlabelled"/general-medquad* \
    "$unlabelled"/general-openstax* "$unlabelled"/general-posthog* "$unlabelled"/general-sotu* \
    "$unlabelled"/general-sourcegraph* "$unlabelled"/science-elife* \
    "$unlabelled"/science-historian* "$unlabelled"/tech-django* "$unlabelled"/tech-docker* \
    "$unlabelled"/tech-github* "$unlabelled"/tech-mdn* \
    --exclude "$@" "$data"/cweb/*.dev.m2 "$data"/conll14/official-2014.combined.m2 \
    "$data"/fce/m2/fce.test.*m2 "$data/jfleg/dev.src,$data/jfleg/dev.ref0" "$data"/edited/*
emendo train judge --out "$out" --dev "$@" "$data"/cweb/*.dev.m2 --synthetic 500 \
    --edited "$data"/edited/dev-*
emendo train exits --out "$out" --threads "${THREADS:-2}" --exclude "$data"/edited/* \
    --text "$data"/text/*.txt* "$unlabelled"/fiction-* "$unlabelled"/general-18f-blog* \
    "$unlabelled"/general-clear* "$unlabelled"/general-digitalgov* "$unlabelled"/general-medquad* \
    "$unlabelled"/general-posthog* "$unlabelled"/general-sotu* "$unlabelled"/science-elife* \
    "$unlabelled"/science-historian* "$unlabelled"/tech-django* "$unlabelled"/tech-github* \
    "$unlabelled"/tech-mdn* --learner-text "$unlabelled"/learner-* "$unlabelled"/school-*
emendo train thresholds --out "$out" --dev "$@" --synthetic 500 \
    --edited "$data"/edited/dev-* --alarms 1.7

echo "To bundle it, copy model.json, lexicon.marisa and tagger from $out into src/emendo/models/bundled."
