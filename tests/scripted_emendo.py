"""The ``emendo`` command with a scripted tagger, for tests that run a server as a subprocess.

A batch that contains the word "slow" appends a line to `BATCH_LOG`, in the working directory, and
then takes 0.2 seconds. One that contains "blocked" is logged, and waits for `UNBLOCK_FILE`.
"""

import sys
import time
from pathlib import Path

from polling import wait_until
from scripted_tagger import build_scripted_model

from emendo.checking import factory
from emendo.cli.main import main

COMMAND = [sys.executable, __file__]
BATCH_LOG = "batches.log"
UNBLOCK_FILE = "unblock"
# Checking this text to its end takes minutes.
SLOW_TEXT = " ".join(f"It is slow in room {number}." for number in range(30_000))
_SCRIPT = {
    "We recieved it .": [(1, 2, "received", 0.9)],
    "She go to school .": [(1, 2, "goes", 0.9)],
    "The cake 🎂 is beautifull .": [(4, 5, "beautiful", 0.9)],
    "These shoes looks very expensive .": [(2, 3, "look", 0.9)],
}


def count_logged_batches(directory):
    path = directory / BATCH_LOG
    return len(path.read_text().splitlines()) if path.exists() else 0


def _open_scripted_model(_directory):
    model = build_scripted_model(_SCRIPT)
    encode_sentences = model.tagger.encode_sentences

    def encode_with_delay(sentences, **options):
        words = {word for sentence in sentences for word in sentence or ()}
        if words & {"slow", "blocked"}:
            with Path(BATCH_LOG).open("a") as log:
                log.write("batch\n")
            time.sleep(0.2)
            wait_until(lambda: "blocked" not in words or Path(UNBLOCK_FILE).exists())
        return encode_sentences(sentences, **options)

    model.tagger.encode_sentences = encode_with_delay
    return model


if __name__ == "__main__":
    factory.open_model = _open_scripted_model
    sys.exit(main())
