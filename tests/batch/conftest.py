import pytest
from scripted_tagger import build_scripted_model

SCRIPT = {
    "She go to school .": [(1, 2, "goes", 0.9)],
    # This probability is between the thresholds for showing and for applying a suggestion.
    "Our plan depends of the train .": [(3, 4, "on", 0.5)],
}


@pytest.fixture
def model():
    return build_scripted_model(SCRIPT)


@pytest.fixture
def run_batch(run_emendo, model, monkeypatch):
    """Run `emendo batch` in this process, with the scripted tagger."""
    monkeypatch.setattr("emendo.checking.factory.open_model", lambda _: model)
    return lambda input_name, output_name, *options: run_emendo(
        "batch", input_name, "--output", output_name, "--workers", 1, *options
    )
