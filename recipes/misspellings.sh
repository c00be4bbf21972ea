#!/bin/sh
# Prints attested misspellings as misspelling->correction, for the other recipes.
# They come from codespell (pip install codespell) and from TOEFL-Spell in DATA/spelling.
set -eu
data=${1:?usage: misspellings.sh DATA}

codespell_directory=$(python3 -c 'import codespell_lib; print(codespell_lib.__path__[0])')
cat "$codespell_directory/data/dictionary.txt"
# The columns are Filename, OffsetSpan, Misspelling, Type and Correction.
awk -F '\t' 'FNR > 1 { print $3 "->" $5 }' "$data"/spelling/*.tsv
