"""A trained tagger, which predicts the probability of each atomic edit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import read_json, write_json
from emendo.models.tagger.candidates import CandidateScorer
from emendo.models.tagger.encoder import Encoder, EncoderOutput
from emendo.models.tagger.subwords import TOKENIZER_FILE, SubwordTokenizer
from emendo.models.tagger.tags import Action, Tag, convert_tag_to_edit
from emendo.runtime.errors import ModelError
from emendo.runtime.onnx_session import FloatArray, OnnxSession
from emendo.text.tokens import Sentence, is_word

_CONFIG_FILE = "tagger.json"
# The keys of `TaggerConfig` fields in that file, where they differ from the field names.
_STORED_KEYS = {
    "block_depths": "depths",
    "exit_thresholds": "exit_below",
    "show_confidence": "show",
    "rewrite_confidence": "rewrite",
    "candidate_weights": "choice_weights",
    "calibrator_weights": "judge",
}
# The minimum probabilities to apply a tag, to score its candidate words, and to return an edit.
_MIN_TAG_PROBABILITY = 0.02
_MIN_OPEN_TAG_PROBABILITY = 0.12
_MIN_EDIT_PROBABILITY = 0.1
_COMPETING_FORM_WEIGHT = 0.5


@dataclass(frozen=True, kw_only=True)
class TaggerConfig:
    """`block_depths` is the layer count at the end of each block. See `Encoder` for early exits.

    Suggestions are shown from `show_confidence`, and applied unattended from `rewrite_confidence`.
    `calibrator_weights` is empty if no calibrator is trained. `predicts_corrections` says that the
    masked-LM head was also trained on misspelled tokens.
    """

    shape: dict[str, float]
    block_depths: list[int]
    exit_thresholds: list[float] = field(default_factory=list)
    show_confidence: float = 0.5
    rewrite_confidence: float = 0.65
    candidate_weights: dict[str, dict[str, float]] = field(default_factory=dict)
    calibrator_weights: dict[str, float] = field(default_factory=dict)
    predicts_corrections: bool = False
    token_tags: list[Tag]
    gap_tags: list[Tag]

    @classmethod
    def read(cls, directory: Path) -> TaggerConfig:
        content = read_json(directory / _CONFIG_FILE)
        try:
            for key in ("token_tags", "gap_tags"):
                tag_fields = (text.partition(" ") for text in content[key])
                content[key] = [Tag(Action(action), value) for action, _, value in tag_fields]
            field_names = {key: name for name, key in _STORED_KEYS.items()}
            return cls(**{field_names.get(key, key): value for key, value in content.items()})
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(
                f"{directory / _CONFIG_FILE}: invalid tagger configuration: {error}"
            ) from error

    def write(self, directory: Path) -> None:
        tags = {
            key: [f"{tag.action} {tag.value}".strip() for tag in getattr(self, key)]
            for key in ("token_tags", "gap_tags")
        }
        content = {_STORED_KEYS.get(name, name): value for name, value in asdict(self).items()}
        write_json(directory / _CONFIG_FILE, content | tags)


class TaggerModel:
    def __init__(self, directory: Path, lexicon: Lexicon, config: TaggerConfig) -> None:
        self.config = config
        self.lexicon = lexicon
        tokenizer = SubwordTokenizer(directory / TOKENIZER_FILE, lexicon)
        self.encoder = Encoder(
            directory,
            tokenizer,
            self.config.block_depths,
            predicts_corrections=self.config.predicts_corrections,
        )
        self.candidate_scorer = CandidateScorer(
            lexicon, self.encoder, predicts_corrections=self.config.predicts_corrections
        )
        self.token_head = OnnxSession(directory / "token-tags.onnx")
        self.gap_head = OnnxSession(directory / "gap-tags.onnx")

    def detect_errors(self, sentences: Sequence[Sentence]) -> list[list[float]]:
        """Return each token's error probability."""
        return [
            output.detection_probabilities.tolist() if output else []
            for output in self.encoder.encode_sentences(sentences)
        ]

    def predict_edits(
        self, sentence: Sentence, encoder_output: EncoderOutput, *, min_probability: float
    ) -> list[Edit]:
        """Return the edits for tokens and gaps whose error probability reaches `min_probability`.

        Tags that make the same change add their probabilities.
        """
        edit_probabilities: defaultdict[Edit, float] = defaultdict(float)
        for head, tags, states, error_probabilities in (
            (
                self.token_head,
                self.config.token_tags,
                encoder_output.token_states,
                encoder_output.token_error_probabilities,
            ),
            (
                self.gap_head,
                self.config.gap_tags,
                encoder_output.gap_states,
                encoder_output.gap_error_probabilities,
            ),
        ):
            # One position per run, so that its result does not depend on `min_probability`.
            for index in np.flatnonzero(error_probabilities >= min_probability).tolist():
                probabilities: FloatArray = (
                    head(states=states[index][None])[0][0] * error_probabilities[index]
                )
                for column in np.flatnonzero(probabilities >= _MIN_TAG_PROBABILITY).tolist():
                    probability = float(probabilities[column])
                    for edit, weight in self._expand_tag(
                        sentence, index, states[index], tags[column], probability
                    ):
                        edit_probabilities[edit] += probability * weight
        self._boost_best_inflections(edit_probabilities)
        return [
            Edit(edit.start, edit.end, edit.replacement, "tagger", min(probability, 1.0))
            for edit, probability in edit_probabilities.items()
            if probability >= min(min_probability, _MIN_EDIT_PROBABILITY)
        ]

    def _boost_best_inflections(self, edit_probabilities: dict[Edit, float]) -> None:
        """Add part of the probability of a lemma's other forms to its best form.

        Probability that is split between "goes" and "went" is all evidence against "go".
        """
        edits_by_lemma: defaultdict[tuple[int, str], list[Edit]] = defaultdict(list)
        for edit in edit_probabilities:
            if edit.end - edit.start == len(edit.replacement) == 1:
                for analysis in self.lexicon.get_analyses(edit.replacement[0])[:1]:
                    edits_by_lemma[edit.start, analysis.lemma].append(edit)
        for forms in edits_by_lemma.values():
            best, *others = sorted(forms, key=lambda edit: -edit_probabilities[edit])
            edit_probabilities[best] += _COMPETING_FORM_WEIGHT * sum(
                edit_probabilities[edit] for edit in others
            )

    def _expand_tag(
        self, sentence: Sentence, index: int, state: FloatArray, tag: Tag, probability: float
    ) -> list[tuple[Edit, float]]:
        if weights := self.config.candidate_weights.get(tag.action):
            if probability < _MIN_OPEN_TAG_PROBABILITY or not is_word(sentence[index]):
                return []
            candidate_probabilities = self.candidate_scorer.score_candidates(
                sentence, index, state, tag.action, weights
            )
            return [
                (Edit(index, index + 1, words), weight)
                for words, weight in candidate_probabilities.items()
            ]
        # Deleting either word of "the the" is one change, so both count towards the second.
        while tag.action is Action.DELETE and sentence[index + 1 : index + 2] == (sentence[index],):
            index += 1
        edit = convert_tag_to_edit(tag, sentence, index, self.lexicon)
        return [(edit, 1.0)] if edit else []
