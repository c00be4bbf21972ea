"""Generates fluent writers' errors, which are rare in learner corpora."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from emendo.documents.text_files import read_lines
from emendo.lexicon.lexicon import Lexicon
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence
from emendo.training.synthetic.grammar_errors import GrammarErrorRules
from emendo.training.synthetic.rule_errors import RuleErrors
from emendo.training.synthetic.word_errors import WordErrorRules

_CONTRACTIONS = {
    **dict.fromkeys([("it", "is"), ("who", "is"), ("there", "is"), ("that", "is")], "'s"),
    **dict.fromkeys([("you", "are"), ("they", "are"), ("we", "are")], "'re"),
    **dict.fromkeys([("you", "will"), ("we", "will"), ("i", "will")], "'ll"),
    ("i", "am"): "'m",
}
_NEGATIONS = {
    verb: f"{verb}n't" for verb in "do does did is are was were has have would should could".split()
} | {"will": "won't"}
# After any other word, a pronoun may be an object, as in "the cause of it is".
_CLAUSE_BOUNDARIES = frozenset(", and but that if when because so while think know sure".split())


def build_fluent_errors(lexicon: Lexicon, misspellings: Mapping[str, Sequence[str]]) -> RuleErrors:
    """Return a generator that makes about one error in 20 tokens at a rate of 1."""
    word_rules, grammar_rules = WordErrorRules(lexicon, misspellings), GrammarErrorRules(lexicon)
    return RuleErrors(
        lambda token: (*word_rules.list_corruptions(token), *grammar_rules.list_corruptions(token))
    )


def read_misspellings(paths: Iterable[Path], lexicon: Lexicon) -> dict[str, list[str]]:
    """Return each known word's misspellings, from lines of the form ``wrong->right``."""
    misspellings: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        lines = [line for line in read_lines(path) if "->" in line]
        if not lines:
            raise InputError(f"{path}: expected lines of the form misspelling->correction")
        for line in lines:
            source, _, target = line.lower().partition("->")
            if source.isalpha() and lexicon.get_zipf(target) and lexicon.is_unknown(source):
                misspellings[target].add(source)
    return {target: sorted(sources) for target, sources in misspellings.items()}


def add_contractions(sentence: Sentence, rng: random.Random, probability: float = 0.3) -> Sentence:
    """Return an equally correct sentence with more contractions, which edited prose avoids."""
    output = list(sentence[:1])
    for index in range(1, len(sentence)):
        token, previous = sentence[index], output[-1].lower()
        is_medial = index + 1 < len(sentence) and sentence[index + 1].isalpha()
        clitic = _CONTRACTIONS.get((previous, token)) if is_medial else None
        negation = _NEGATIONS.get(output[-1]) if token == "not" and is_medial else None
        if not (clitic or negation) or rng.random() >= probability:
            output.append(token)
        elif negation:
            output[-1] = negation
        elif clitic and (index == 1 or sentence[index - 2] in _CLAUSE_BOUNDARIES):
            output.append(clitic)
        else:
            output.append(token)
    return tuple(output)
