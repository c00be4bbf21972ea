"""The tagger as a proposer: each pass runs on the output of the previous pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from emendo.edits.capitalization import correct_capitalization
from emendo.edits.combinations import combine_edits
from emendo.edits.composition import compose_edits
from emendo.edits.edit import Edit, apply_edits, join_edits
from emendo.edits.extraction import group_edits
from emendo.edits.hypothesis import Hypothesis
from emendo.models.tagger.encoder import EncoderOutput
from emendo.pipeline.proposers.proposer import Proposal
from emendo.pipeline.proposers.scoring import SentenceScorer
from emendo.text.casing import match_case
from emendo.text.tokens import Sentence

MIN_CALIBRATED_PROBABILITY = 0.25
"""With a calibrator, the passes apply every edit with at least this probability."""

_MAX_PASSES = 3
# An atomic edit with this probability is applied with a more probable one that depends on it.
_DEPENDENT_EDIT_THRESHOLD = 0.3
_FORM_BY_DEGREE_WORD = {"more": "JJR", "most": "JJS"}


@dataclass(frozen=True, slots=True)
class TaggingResult:
    """A sentence's `edits`, and the encoder's outputs `before` and `after` they are applied.

    `after` is None if the corrected sentence exits early, or was not encoded.
    """

    sentence: Sentence
    edits: Sequence[Edit]
    before: EncoderOutput
    after: EncoderOutput | None = None


class TaggerProposer:
    """Applies every edit with a probability of at least `threshold`, in repeated passes.

    If `is_promising` is false for the first pass's result, the encoder does not run again.
    """

    def __init__(
        self,
        scorer: SentenceScorer,
        threshold: float,
        is_promising: Callable[[TaggingResult], bool] = lambda _: True,
    ) -> None:
        self._scorer = scorer
        self._threshold = threshold
        self._is_promising = is_promising

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        """Return one hypothesis per sentence, and the alternatives to its edits."""
        proposals = []
        for sentence, result in zip(sentences, self.tag_sentences(sentences), strict=True):
            edits = tuple(result.edits) if result else ()
            proposals.append(Proposal([Hypothesis(edits)], self.find_alternatives(sentence, edits)))
        return proposals

    def find_alternatives(self, sentence: Sentence, edits: Sequence[Edit]) -> list[Edit]:
        """Return the first pass's atomic edits that are not among `edits`."""
        return [edit for edit in self._predict_edits(sentence) if edit not in edits]

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[TaggingResult | None]:
        """Return None for a sentence that exits early. Only a changed one is encoded again."""
        results: dict[int, TaggingResult] = {}
        seen = [{sentence} for sentence in sentences]
        current = dict(enumerate(sentences))
        for pass_index in range(_MAX_PASSES + 1):
            encoder_outputs = self._scorer.encode_sentences(list(current.values()))
            changed = {}
            for (index, sentence), encoder_output in zip(
                current.items(), encoder_outputs, strict=True
            ):
                if encoder_output is None:
                    continue
                atomic_edits = self._predict_edits(sentence) if pass_index < _MAX_PASSES else []
                previous_result = results.setdefault(
                    index, TaggingResult(sentence, (), encoder_output)
                )
                edits = self._select_edits(sentence, atomic_edits)
                corrected = apply_edits(sentence, edits)
                if corrected and corrected not in seen[index]:
                    seen[index].add(corrected)
                    results[index] = _add_later_edits(previous_result, edits)
                    if pass_index or self._is_promising(results[index]):
                        changed[index] = corrected
                else:
                    results[index] = replace(previous_result, after=encoder_output)
            current = changed
        return [results.get(index) for index in range(len(sentences))]

    def _predict_edits(self, sentence: Sentence) -> list[Edit]:
        return self._scorer.predict_edits(sentence, min(_DEPENDENT_EDIT_THRESHOLD, self._threshold))

    def _select_edits(self, sentence: Sentence, atomic_edits: list[Edit]) -> list[Edit]:
        """Select a whole group if its mean confidence passes, or else only its passing edits."""
        candidates = [
            edit
            for edit in atomic_edits
            if edit.confidence >= min(_DEPENDENT_EDIT_THRESHOLD, self._threshold)
        ]
        best_edits = combine_edits(sentence, candidates, threshold=0.0, max_count=1)[0].edits
        edits: list[Edit] = []
        for group in group_edits(sentence, best_edits):
            confidence = fmean(edit.confidence for edit in group)
            if confidence >= self._threshold:
                edits.append(replace(join_edits(sentence, group), confidence=confidence))
            elif len(group) > 1 and (
                confident_edits := [
                    member for member in group if member.confidence >= self._threshold
                ]
            ):
                edits += confident_edits
        edit_starts = {edit.start for edit in edits}
        completed_edits = [
            edit if edit.end in edit_starts else self._preserve_comparison(sentence, edit)
            for edit in edits
        ]
        return correct_capitalization(sentence, completed_edits)

    def _preserve_comparison(self, sentence: Sentence, edit: Edit) -> Edit:
        """Extend the deletion of "more" or "most" to inflect the adjective: "cheaper"."""
        form = _FORM_BY_DEGREE_WORD.get(" ".join(edit.get_original(sentence)).lower())
        if edit.replacement or not form or edit.end == len(sentence):
            return edit
        lexicon, word = self._scorer.model.lexicon, sentence[edit.end]
        forms = {analysis.form for analysis in lexicon.get_analyses(word)}
        inflected = (
            "JJ" in forms
            and forms.isdisjoint(_FORM_BY_DEGREE_WORD.values())
            and lexicon.inflect_word(word, form)
        )
        if not inflected:
            return edit
        return replace(
            edit,
            end=edit.end + 1,
            replacement=(match_case(inflected, reference=sentence[edit.start]),),
        )


def build_single_pass_tagger(scorer: SentenceScorer, threshold: float) -> TaggerProposer:
    return TaggerProposer(scorer, threshold, is_promising=lambda _: False)


def _add_later_edits(result: TaggingResult, later: Sequence[Edit]) -> TaggingResult:
    """Return `result` with the `later` edits, which refer to its corrected sentence."""
    sentence, earlier = result.sentence, result.edits
    edits = compose_edits(sentence, earlier, [_cap_confidence(edit, earlier) for edit in later])
    joined_edits = [join_edits(sentence, group) for group in group_edits(sentence, edits)]
    return replace(result, edits=joined_edits)


def _cap_confidence(edit: Edit, earlier: Sequence[Edit]) -> Edit:
    """Return a later pass's `edit`, with at most the nearest `earlier` edit's confidence."""
    if not earlier:
        return edit
    nearest = min(earlier, key=lambda other: abs(other.start - edit.start))
    return replace(edit, confidence=min(edit.confidence, nearest.confidence))
