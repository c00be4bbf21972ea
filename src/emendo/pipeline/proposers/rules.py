"""The rule-based system (Felice et al. 2014, section 2.1): n-gram rules and dictionary rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from emendo.documents.text_files import read_lines
from emendo.edits.edit import Edit
from emendo.edits.extraction import extract_edits
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.spelling import find_dictionary_corrections
from emendo.pipeline.proposers.proposer import Proposal
from emendo.runtime.errors import ModelError
from emendo.text.casing import capitalize
from emendo.text.pretokenized import retokenize_words
from emendo.text.tokens import Sentence

SENTENCE_START, SENTENCE_END = "<s>", "</s>"
_ARROW = "->"
_HEADER = f"""\
# One rule a line: wrong words {_ARROW} right words. \
{SENTENCE_START} and {SENTENCE_END} are a sentence's ends.
# After a tab may come how often this correction was made, and how often the wrong words occurred.
"""
_DICTIONARY_CONFIDENCE = 0.9


@dataclass(frozen=True, order=True)
class Rule:
    source: Sentence
    target: Sentence
    correction_count: int = 1
    occurrence_count: int = 1


def read_rules(path: Path) -> list[Rule]:
    rules = []
    for line_number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        text, _, counts_text = line.strip().partition("\t")
        counts = counts_text.split()
        if not all(map(str.isdecimal, counts)):
            text, counts = line, []
        source, arrow, target = text.partition(_ARROW)
        rule = Rule(_parse_tokens(source), _parse_tokens(target), *map(int, counts[:2]))
        boundaries = [
            [word for word in side if word in (SENTENCE_START, SENTENCE_END)]
            for side in (rule.source, rule.target)
        ]
        if not (
            arrow
            and rule.source
            and boundaries[0] == boundaries[1]
            and 0 < rule.correction_count <= rule.occurrence_count
        ):
            raise ModelError(
                f"{path}:{line_number}: expected a rule such as: more better {_ARROW} better"
            )
        rules.append(rule)
    return rules


def _parse_tokens(text: str) -> Sentence:
    words = text.split()
    tokens = retokenize_words(
        tuple(word for word in words if word not in (SENTENCE_START, SENTENCE_END))
    )
    return (
        (SENTENCE_START,) * (SENTENCE_START in words)
        + tokens
        + (SENTENCE_END,) * (SENTENCE_END in words)
    )


def write_rules(path: Path, rules: Iterable[Rule]) -> None:
    lines = (
        f"{' '.join((*rule.source, _ARROW, *rule.target))}"
        f"\t{rule.correction_count}\t{rule.occurrence_count}\n"
        for rule in rules
    )
    path.write_text(_HEADER + "".join(lines), encoding="utf-8")


class RuleProposer:
    def __init__(self, rules: Iterable[Rule], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rules: defaultdict[Sentence, list[Rule]] = defaultdict(list)
        for rule in rules:
            self._rules[rule.source].append(rule)
            if rule.source[0].islower() and rule.target and rule.source[0] != SENTENCE_START:
                source, target = (
                    (SENTENCE_START, capitalize(side[0]), *side[1:])
                    for side in (rule.source, rule.target)
                )
                self._rules[source].append(
                    Rule(source, target, rule.correction_count, rule.occurrence_count)
                )
        self._lengths = sorted({len(source) for source in self._rules})

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        """Return proposals whose best hypothesis applies matching rules of any confidence."""
        return [
            Proposal.from_edits(
                sentence,
                [*self._apply_ngram_rules(sentence), *self._apply_dictionary_rules(sentence)],
                threshold=0,
                nbest_size=nbest_size,
            )
            for sentence in sentences
        ]

    def _apply_ngram_rules(self, sentence: Sentence) -> Iterator[Edit]:
        padded = (SENTENCE_START, *sentence, SENTENCE_END)
        for length in self._lengths:
            for start in range(len(padded) - length + 1):
                for rule in self._rules.get(padded[start : start + length], ()):
                    for edit in extract_edits(rule.source, rule.target):
                        span = (
                            min(max(start - 1 + index, 0), len(sentence))
                            for index in (edit.start, edit.end)
                        )
                        yield Edit(
                            next(span),
                            next(span),
                            edit.replacement,
                            "rules",
                            rule.correction_count / rule.occurrence_count,
                        )

    def _apply_dictionary_rules(self, sentence: Sentence) -> Iterator[Edit]:
        for index, word in enumerate(sentence):
            if (word.islower() or not index) and self._lexicon.is_unknown(word):
                for rank, correction in enumerate(
                    find_dictionary_corrections(self._lexicon, word.lower())
                ):
                    words = (capitalize(correction) if word[0].isupper() else correction,)
                    yield Edit(
                        index, index + 1, words, "rules", _DICTIONARY_CONFIDENCE - 0.1 * rank
                    )
