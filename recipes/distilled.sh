#!/bin/sh
# Builds a distilled model on a GPU. Run it again to resume.
# DATA is a directory of corpora, laid out as docs/data.md says. The lexicon needs Debian's scowl.
# The two times suit an H100: raise TEACHER_MINUTES and STUDENT_MINUTES on a slower GPU.
set -eu
data=${1:?usage: distilled.sh DATA OUT}
out=${2:?usage: distilled.sh DATA OUT}
wi=$(echo "$data"/wi_locness/m2/ABC.train.*m2)
unlabelled=$data/unlabelled
misspellings=$out/checkpoints/misspellings.txt
set -- "$data"/wi_locness/m2/ABCN.dev.*m2 "$data"/fce/m2/fce.dev.*m2 \
    "$data"/conll13/official-preprocessed.m2

[ -e "$out/lexicon.marisa" ] || emendo train lexicon --out "$out" --text "$data"/text/*.txt*
mkdir -p "$out/checkpoints"
sh "$(dirname "$0")/misspellings.sh" "$data" > "$misspellings"
emendo train distill --out "$out" --threads "${THREADS:-4}" \
    --teacher-encoder FacebookAI/roberta-large --student-encoder FacebookAI/roberta-base \
    --hidden-size 512 --intermediate-size 1536 \
    --teacher-minutes "${TEACHER_MINUTES:-3.33}" --student-minutes "${STUDENT_MINUTES:-15}" \
    --train "$data"/fce/m2/fce.train.*m2 "$wi" --tune "$wi" --misspellings "$misspellings" \
    --text "$data"/text/*.txt* "$unlabelled"/fiction-* "$unlabelled"/general-* \
    "$unlabelled"/science-* "$unlabelled"/tech-* \
    --learner-text "$unlabelled"/learner-* --unedited-text "$unlabelled"/school-* \
    --dev "$@" "$data"/cweb/*.dev.m2 --edited "$data"/edited/dev-* \
    --exclude "$data"/conll14/official-2014.combined.m2 "$data"/fce/m2/fce.test.*m2 \
    "$data/jfleg/dev.src,$data/jfleg/dev.ref0" "$data"/edited/test-*
emendo train judge --out "$out" --dev "$@" "$data"/cweb/*.dev.m2 --synthetic 1500
emendo train thresholds --out "$out" --dev "$@" --synthetic 1500 \
    --edited "$data"/edited/dev-* --alarms 2.1

echo "To bundle it, copy model.json, lexicon.marisa and tagger from $out into src/emendo/models/bundled."
