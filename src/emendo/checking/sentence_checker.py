"""From a batch of sentences to their suggestion candidates."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from emendo.checking.candidates import SuggestionCandidate, build_suggestion_candidates
from emendo.checking.language import Language, LanguageDetector
from emendo.documents.placeholders import substitute_placeholders
from emendo.edits.hypothesis import NBest, SentenceContext, Stage
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import get_words, tokenize


class SentenceInput(NamedTuple):
    """Everything that a sentence's candidates depend on, and so their cache key."""

    text: str
    context: SentenceContext
    use_curly_quotes: bool


class SentenceResult(NamedTuple):
    sentence_input: SentenceInput
    language: Language
    candidates: list[SuggestionCandidate]


class SentenceChecker:
    """Runs the pipeline on a batch of sentences, except those that are not English."""

    def __init__(self, pipeline: Stage, lexicon: Lexicon) -> None:
        self._pipeline = pipeline
        self._classifier = ErrorTypeClassifier(lexicon)
        self._language_detector = LanguageDetector(lexicon)

    def __call__(self, sentence_inputs: Sequence[SentenceInput]) -> list[SentenceResult]:
        token_lists = [tokenize(sentence_input.text) for sentence_input in sentence_inputs]
        languages = [self._language_detector(get_words(tokens)) for tokens in token_lists]
        inputs = list(zip(sentence_inputs, token_lists, languages, strict=True))
        results = self._pipeline(
            [
                NBest(
                    ()
                    if language is Language.FOREIGN
                    else substitute_placeholders(sentence_input.text, tokens),
                    context=sentence_input.context,
                )
                for sentence_input, tokens, language in inputs
            ]
        )
        return [
            SentenceResult(
                sentence_input,
                language,
                build_suggestion_candidates(
                    sentence_input.text,
                    tokens,
                    # A message must not quote a substitute, which is not in the document.
                    replace(nbest, sentence=get_words(tokens)),
                    use_curly_quotes=sentence_input.use_curly_quotes,
                    classifier=self._classifier,
                )
                if nbest.sentence and nbest.best.edits
                else [],
            )
            for (sentence_input, tokens, language), nbest in zip(inputs, results, strict=True)
        ]
