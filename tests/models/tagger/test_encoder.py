import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import split_words

from emendo.models.tagger.model import TaggerConfig, TaggerModel


def test_a_sentence_has_identical_states_alone_and_in_a_batch(checker):
    encoder, sentence = checker.model.tagger.encoder, split_words("She go to school .")
    (alone,) = encoder.encode_sentences([sentence])
    batched = encoder.encode_sentences(
        [split_words("Zzz !"), sentence, (), split_words("word " * 300)]
    )[1]
    assert np.array_equal(alone.gap_states, batched.gap_states)


@pytest.mark.parametrize(
    "token", ["the", "🎂", "pneumonoultramicroscopicsilicovolcanoconiosis", '"']
)
@pytest.mark.parametrize("length", [1, 17, 143, 400])
def test_a_sentence_of_any_length_has_a_row_for_each_token_and_gap(checker, token, length):
    (output,) = checker.model.tagger.encoder.encode_sentences([(token,) * length])
    assert (len(output.detection_probabilities), len(output.gap_error_probabilities)) == (
        length,
        length + 1,
    )


def test_the_detector_flags_only_the_incorrect_token(checker):
    (probabilities,) = checker.model.tagger.detect_errors(
        [split_words("These shoes looks very expensive .")]
    )
    assert [probability > 0.5 for probability in probabilities] == [
        False,
        False,
        True,
        False,
        False,
        False,
    ]


def test_a_special_token_in_the_input_is_encoded_as_text(checker):
    tokenizer = checker.model.tagger.encoder.tokenizer
    assert tokenizer.mask_id not in tokenizer.encode_sentence(("<mask>",)).subword_ids


def test_a_clean_sentence_exits_early_and_an_erroneous_one_does_not(checker):
    tagger = checker.model.tagger
    batch = [
        split_words(f"The museum {verb} at nine every morning .") for verb in ("opens", "opening")
    ]
    clean, erroneous = tagger.encoder.encode_sentences(
        batch, exit_thresholds=tagger.config.exit_thresholds
    )
    assert clean is None
    assert erroneous.detection_probabilities.argmax() == 2


@pytest.mark.parametrize(
    ("predicts_corrections", "token", "expected_exit"),
    [
        (True, "trainn", False),
        (True, "Trainn", True),
        (True, "train", True),
        (False, "trainn", True),
    ],
)
def test_an_unknown_lower_case_word_prevents_an_early_exit(
    tmp_path, lexicon, predicts_corrections, token, expected_exit
):
    shutil.copytree(
        Path(__file__).parent.parent / "format-2" / "tagger", tmp_path, dirs_exist_ok=True
    )
    config = replace(TaggerConfig.read(tmp_path), predicts_corrections=predicts_corrections)
    encoder, sentence = TaggerModel(tmp_path, lexicon, config).encoder, ("We", "took", "the", token)
    assert (
        encoder.encode_sentences([sentence], exit_thresholds=[np.inf]) == [None]
    ) is expected_exit
    assert (encoder.trace_exits([sentence]) != [None]) is expected_exit
