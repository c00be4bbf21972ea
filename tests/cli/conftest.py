import pytest
from scripted_tagger import build_scripted_model

SCRIPT = {
    "We recieved it .": [(1, 2, "received", 0.9)],
    'We recieved the " café " .': [(1, 2, "received", 0.9)],
    "She go to school .": [(1, 2, "goes", 0.9)],
    "He don't like well - known films .": [(1, 2, "doesn't", 0.9)],
    # This probability is between the thresholds for showing and for applying a suggestion.
    "Our plan depends of the train .": [(3, 4, "on", 0.5)],
}


@pytest.fixture
def scripted_model(monkeypatch):
    """Make `check` and `fix` use a tagger that follows `SCRIPT`, when they run in this process."""
    monkeypatch.setattr(
        "emendo.checking.factory.open_model", lambda _: build_scripted_model(SCRIPT)
    )
