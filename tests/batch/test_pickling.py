import pickle
import shutil

from helpers import list_changes

from emendo import Checker
from emendo.models.directory import BUNDLED_DIRECTORY


def test_a_checker_is_pickled_as_its_settings():
    checker = Checker(
        dialect="en-GB",
        min_confidence=0.1,
        fix_confidence=0.9,
        pipeline="lexicon",
        words=["recieved"],
        disable=["PUNCT"],
        latex_macros=["todo"],
    )
    data = pickle.dumps(checker)
    restored = pickle.loads(data)
    assert (restored.settings, restored.pipeline) == (checker.settings, "lexicon")
    assert list_changes(restored, "We recieved the mesage.") == [("mesage", "message")]
    assert len(data) < 1000
    assert bytes(BUNDLED_DIRECTORY) not in data  # Its path differs between machines.


def test_a_process_loads_each_model_once(working_directory, monkeypatch):
    (working_directory / "model").mkdir()
    shutil.copy(BUNDLED_DIRECTORY / "model.json", "model")
    pickles = [
        pickle.dumps(Checker(model="model", pipeline="lexicon", dialect=dialect))
        for dialect in ("en-US", "en-US", "en-GB")
    ]
    monkeypatch.chdir("..")
    first, second, third = map(pickle.loads, pickles)
    assert first is second
    assert (third.settings.dialect, third.model is first.model) == ("en-GB", True)
    assert first.model.directory == working_directory / "model"
