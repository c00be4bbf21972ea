"""A tagger model with scripted outputs, for tests of logic that must not depend on weights."""

import numpy as np
from helpers import split_words

from emendo.edits.edit import Edit
from emendo.models.directory import BUNDLED_DIRECTORY
from emendo.models.tagger.encoder import EncoderOutput
from emendo.models.tagger.model import TaggerConfig
from emendo.pipeline.model import Model, Thresholds

THRESHOLDS = Thresholds(show_confidence=0.4, rewrite_confidence=0.6)


class ScriptedTagger:
    """`script` maps a tokenised sentence to (start, end, replacement, probability) tuples.

    A replacement of None is an error with no correction. Other sentences exit early.
    """

    def __init__(self, script, lexicon, calibrator_weights):
        self.script = {split_words(text): errors for text, errors in script.items()}
        self.lexicon = lexicon
        self.config = TaggerConfig(
            shape={},
            block_depths=[],
            token_tags=[],
            gap_tags=[],
            calibrator_weights=calibrator_weights,
        )
        self.encoder = self
        self.encoded_sentences = []
        self.exit_thresholds = {}

    def encode_sentences(self, sentences, *, exit_thresholds=()):
        self.exit_thresholds |= dict.fromkeys(filter(None, sentences), exit_thresholds)
        self.encoded_sentences += filter(None, sentences)
        return [
            self._encode_sentence(tokens) if tokens and tokens in self.script else None
            for tokens in sentences
        ]

    def predict_edits(self, sentence, _encoder_output, *, min_probability):
        return [
            Edit(start, end, split_words(replacement), "tagger", probability)
            for start, end, replacement, probability in self.script[sentence]
            if replacement is not None and probability >= min_probability
        ]

    def _encode_sentence(self, sentence):
        tokens, gaps, detection = (np.zeros(len(sentence) + extra) for extra in (0, 1, 0))
        for start, end, _, probability in self.script[sentence]:
            (tokens if end > start else gaps)[start] = probability
            detection[min(start, len(sentence) - 1)] = probability
        return EncoderOutput(tokens, gaps, tokens, gaps, detection)


def build_scripted_model(script, **calibrator_weights):
    """With no `calibrator_weights`, a suggestion's confidence is its scripted probability."""
    model = Model(BUNDLED_DIRECTORY)
    model.tagger = ScriptedTagger(script, model.lexicon, {"confidence": 1.0} | calibrator_weights)
    model.thresholds = THRESHOLDS
    return model
