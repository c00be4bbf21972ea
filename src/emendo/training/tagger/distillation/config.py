"""The settings of a distillation run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from emendo.runtime.errors import InputError


@dataclass(frozen=True, kw_only=True)
class DistillationConfig:
    """`train`, `tune` and `dev` name corpora, and `exclude` corpora or text files.

    A text file has one paragraph a line. Sentences of `dev`, `exclude` and `edited` are removed
    from the texts. `max_words` limits each kind of text. Learning rates are for a GPU's batches,
    and are scaled down for a CPU's.
    """

    train: Sequence[str]
    text: Sequence[Path]
    tune: Sequence[str] = ()
    learner_text: Sequence[Path] = ()
    unedited_text: Sequence[Path] = ()
    misspellings: Sequence[Path] = ()
    dev: Sequence[str] = ()
    edited: Sequence[Path] = ()
    exclude: Sequence[str] = ()
    teacher_encoder: str = "FacebookAI/roberta-large"
    student_encoder: str = "FacebookAI/roberta-base"
    hidden_size: int = 512
    intermediate_size: int = 1536
    teacher_seconds: float = 200
    student_seconds: float = 900
    learning_rate_factor: float = 1.0
    max_words: int | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if not self.text:
            raise InputError("text must name at least one file of edited text")
