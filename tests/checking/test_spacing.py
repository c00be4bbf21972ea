"""How the settings and the surrounding text affect spacing suggestions."""

import pytest
from scripted_tagger import build_scripted_model

from emendo import Checker

TEXT = "We ate rice ,beans and fish."
FRENCH = "Nous avons passé une très belle journée à la plage."


@pytest.mark.parametrize(
    ("text", "options", "expected_auto_fix"),
    [
        (TEXT, {}, [True]),
        (TEXT, {"fix_confidence": 0.99}, [False]),
        (TEXT, {"min_confidence": 0.99}, []),
        (TEXT, {"disable": ["ORTH"]}, []),
        (TEXT, {"disable": ["space-before-punctuation"]}, []),
        (TEXT, {"disable": ["space-after-punctuation"]}, [True]),
        (f"{TEXT} {FRENCH}", {}, []),
        (f"{TEXT}\n\n{FRENCH}", {}, [True]),
    ],
)
def test_spacing_suggestions_follow_the_settings_and_the_language(text, options, expected_auto_fix):
    suggestions = Checker(model=build_scripted_model({}), **options).check(text)
    assert [suggestion.auto_fix for suggestion in suggestions] == expected_auto_fix
