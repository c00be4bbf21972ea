"""Building the lexicon from SCOWL's word lists, LemmInflect's tables and clean text."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import lemminflect
import marisa_trie

from emendo.documents.text_files import read_lines
from emendo.lexicon.lexicon import WORD_FORMS, LexiconEntry, MorphologicalAnalysis, format_record
from emendo.lexicon.phonetics import compute_phonetic_key
from emendo.runtime.errors import InputError
from emendo.text.tokens import is_word, normalize_typography
from emendo.training.lexicon.dialects import pair_dialect_spellings

# SCOWL's levels run from 10 (most common) to 95. Spelling checkers include levels up to 60.
_COMMON_LEVEL = 60
_RARE_LEVEL = 70
_LIST_FILE_PATTERN = re.compile(
    r"(english|american|british|british_z|canadian|australian|(?:british_)?variant_1)"
    r"-(?:words|upper|contractions|proper-names|abbreviations)\.(\d+)"
)
_WORD = re.compile(r"[^\W\d_]+(?:'t\b)?")
_MIN_UNLISTED_COUNT = 12
_TECHNICAL_WORDS = Path(__file__).with_name("technical_words.txt")
_TECHNICAL_ZIPF = 2.0
# Words that predict the form of the following word.
_FORMS_BY_PRECEDING_WORD = {
    preceding_word: forms
    for preceding_words, forms in (
        ("the a an my their its of", ("NN", "NNS")),
        ("will can could would should must don't didn't I we they", ("VB",)),
        ("he she it which", ("VBZ", "VBD")),
        ("been have has be", ("VBN",)),
        ("very so quite too", ("JJ", "RB")),
    )
    for preceding_word in preceding_words.split()
}


def build_lexicon(scowl_directory: Path, paragraphs: Iterable[str], output_path: Path) -> None:
    levels, lists = _read_scowl(scowl_directory)
    counts, form_counts = _count_words(paragraphs)
    zipfs = _compute_zipf_frequencies(levels, counts)
    variants = pair_dialect_spellings(lists)
    records = []
    for word, zipf in zipfs.items():
        analyses = sorted(
            _analyze_word(word), key=lambda analysis: -form_counts[word, analysis.form]
        )
        entry = LexiconEntry(zipf, *variants.get(word, ("", "")), analyses=tuple(analyses))
        records.append(format_record("word", word, entry.pack()))
        if zipf:
            records += (format_record("form", f"{lemma}/{form}", word) for lemma, form in analyses)
        if zipf >= 2 and word in levels and (len(word) > 1 or word in "aI"):
            records.append(format_record("shape", f"{word[0].lower()}{len(word)}", word))
            records.append(format_record("sound", compute_phonetic_key(word), word))
    output_path.parent.mkdir(parents=True, exist_ok=True)
    marisa_trie.Trie(records).save(str(output_path))


def _read_scowl(directory: Path) -> tuple[dict[str, int], dict[str, set[str]]]:
    """Return each word's SCOWL level, and the words of each list."""
    levels: dict[str, int] = {}
    lists = defaultdict(set)
    for path in sorted(directory.glob("*")):
        if (name := _LIST_FILE_PATTERN.fullmatch(path.name)) and (
            level := int(name[2])
        ) <= _RARE_LEVEL:
            for word in read_lines(path):
                if is_word(word) and not word.endswith("'s"):
                    levels[word] = min(level, levels.get(word, level))
                    if level <= _COMMON_LEVEL:
                        lists[name[1]].add(word)
    if not levels:
        raise InputError(f"{directory}: no SCOWL word lists, such as english-words.10, are here")
    return levels, lists


def _count_words(paragraphs: Iterable[str]) -> tuple[Counter[str], Counter[tuple[str, str]]]:
    counts: Counter[str] = Counter()
    form_counts: Counter[tuple[str, str]] = Counter()
    for paragraph in paragraphs:
        words = _WORD.findall(normalize_typography(paragraph))
        counts.update(words)
        form_counts.update(
            (word, form)
            for preceding_word, word in pairwise(words)
            if preceding_word in _FORMS_BY_PRECEDING_WORD
            for form in _FORMS_BY_PRECEDING_WORD[preceding_word]
        )
    return counts, form_counts


def _compute_zipf_frequencies(levels: dict[str, int], counts: Counter[str]) -> dict[str, float]:
    """Return the Zipf frequencies of listed words, and of unlisted words frequent in the text."""
    per_billion = 1e9 / max(counts.total(), 10_000_000)
    unlisted = [
        word
        for word, count in counts.items()
        if count >= _MIN_UNLISTED_COUNT and len(word) > 4 and word.islower()
    ]
    zipfs = {}
    for word in [*levels, *unlisted]:
        level, count = levels.get(word, 100), counts[word]
        is_name = level > _COMMON_LEVEL and counts[word.capitalize()] > 5 * count  # english
        if level <= _COMMON_LEVEL or (count >= 2 and not (word.islower() and is_name)):
            zipfs[word] = math.log10((count + (20 / level) ** 2 * 8) * per_billion)
        elif word in levels:
            zipfs[word] = 0.0
    for line in read_lines(_TECHNICAL_WORDS):
        for word in line.partition("#")[0].split():
            zipfs[word] = zipfs.get(word) or _TECHNICAL_ZIPF
    zipfs.pop("i", None)
    return zipfs


def _analyze_word(word: str) -> list[MorphologicalAnalysis]:
    if not word.islower():
        return []
    lemmas = {
        lemma for lemma_group in lemminflect.getAllLemmas(word).values() for lemma in lemma_group
    }
    analyses: list[MorphologicalAnalysis] = []
    for lemma in sorted(filter(str.isalpha, lemmas), key=lambda lemma: (len(lemma), lemma)):
        table = lemminflect.getAllInflections(lemma)
        table["VB"] = table.get("VB", ()) + table.get("VBP", ())
        past = table.get("VBD", ())
        if set(table.get("VBN", past)) <= set(past):  # learned, learnt
            table["VBN"] = past
        # LemmInflect lists most singulars as plurals too, which is right only for "sheep".
        if len(table.get("NNS", ())) > 1:
            table["NNS"] = tuple(plural for plural in table["NNS"] if plural != lemma)
        analyses += (
            MorphologicalAnalysis(lemma, form) for form in WORD_FORMS if word in table.get(form, ())
        )
    return analyses
