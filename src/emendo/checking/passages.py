"""The analysis of a passage that needs no pipeline: sentences, spacing, variants and quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from emendo.checking.candidates import SuggestionCandidate
from emendo.checking.consistency import CONSISTENCY_CONFIDENCE, get_type_and_rule_id, is_listed
from emendo.checking.sentence_checker import SentenceInput
from emendo.checking.settings import Settings
from emendo.checking.spacing import find_spacing_errors
from emendo.checking.spelling_variants import Variant, find_variants
from emendo.documents.prose import PassageKind, Prose
from emendo.edits.hypothesis import SentenceContext
from emendo.error_types.explainer.explanation import explain_spacing
from emendo.lexicon.lexicon import Lexicon
from emendo.text.sentences import has_final_punctuation, split_paragraph
from emendo.text.splices import Splice
from emendo.text.tokens import Token

_SPACING_CONFIDENCE = 0.95
_SPACING_TYPE = "R:ORTH"
_CURLY_QUOTE = re.compile(r"[\u2019\u201c]|&rsquo;|&#8217;")
_STRAIGHT_APOSTROPHE = re.compile(r"\w'\w")


class PassageLayout(NamedTuple):
    """A passage's sentence spans, spacing errors, word count and each sentence's variants."""

    sentence_spans: list[tuple[int, int]]
    spacing_candidates: list[tuple[int, SuggestionCandidate]]
    word_count: int
    sentence_variants: list[tuple[Variant, ...]]


@dataclass(frozen=True)
class PassageAnalyzer:
    """Splits a passage into sentences, and finds spacing errors and spelling variants."""

    lexicon: Lexicon
    settings: Settings
    show_confidence: float
    rewrite_confidence: float

    def __call__(self, text: str) -> PassageLayout:
        spans, sentence_variants = [], []
        for tokens in split_paragraph(text):
            spans.append((tokens[0].start, tokens[-1].end))
            sentence_variants.append(self._find_enabled_variants(text, tokens))
        spacing_candidates = list(self._build_spacing_candidates(text))
        return PassageLayout(spans, spacing_candidates, len(text.split()), sentence_variants)

    def _find_enabled_variants(self, text: str, tokens: list[Token]) -> tuple[Variant, ...]:
        if self.settings.dialect:
            return ()
        return tuple(
            variant
            for variant in find_variants(text, tokens, self.lexicon)
            if self._is_shown(*get_type_and_rule_id(variant), CONSISTENCY_CONFIDENCE)
            and not is_listed(text[variant.start : variant.end], self.settings.words)
        )

    def _is_shown(self, error_type: str, rule_id: str, confidence: float) -> bool:
        """Return whether the settings allow a suggestion that bypasses the pipeline's filter."""
        return confidence >= self.show_confidence and not (
            self.settings.is_type_disabled(error_type) or rule_id in self.settings.disable
        )

    def _build_spacing_candidates(self, text: str) -> Iterator[tuple[int, SuggestionCandidate]]:
        auto_fix = self.rewrite_confidence <= _SPACING_CONFIDENCE
        for start, end, replacement in find_spacing_errors(text, self.lexicon):
            explanation = explain_spacing(text[start:end])
            if self._is_shown(_SPACING_TYPE, explanation.rule_id, _SPACING_CONFIDENCE):
                splices = [Splice(0, end - start, replacement)]
                candidate = SuggestionCandidate(
                    splices, (), _SPACING_TYPE, explanation, _SPACING_CONFIDENCE, auto_fix
                )
                yield start, candidate


def build_sentence_inputs(prose: Prose, layouts: list[PassageLayout]) -> Iterator[SentenceInput]:
    """Yield an input for each sentence, and then an empty one that ends the document.

    New apostrophes follow the passage's style, or the document's if the passage has none.
    """
    is_mostly_curly = len(_CURLY_QUOTE.findall(prose.source)) > len(
        _STRAIGHT_APOSTROPHE.findall(prose.source)
    )
    for passage, layout in zip(prose.passages, layouts, strict=True):
        text = passage.text
        use_curly_quotes = "\u2019" in text or (
            is_mostly_curly and not _STRAIGHT_APOSTROPHE.search(text)
        )
        for sentence_number, (start, end) in enumerate(layout.sentence_spans, 1):
            # Of a list item, only the first sentence may lack its start, and the last its end.
            may_be_fragment = sentence_number == 1 or (
                sentence_number == len(layout.sentence_spans)
                and not has_final_punctuation(text[start:end])
            )
            kind = (
                PassageKind.BODY
                if passage.kind is PassageKind.ITEM and not may_be_fragment
                else passage.kind
            )
            yield SentenceInput(text[start:end], SentenceContext(kind), use_curly_quotes)
    # This also bounds read-ahead in a stream of documents with no sentences.
    yield SentenceInput("", SentenceContext(), False)
