"""The exception classes for anticipated errors."""


class EmendoError(Exception):
    """An error that the user can correct. The message is one line that names the cause."""


class InputError(EmendoError):
    """A file, text or option that can't be used."""


class ModelError(EmendoError):
    """A model that is missing, corrupt or in an unsupported format."""


class MissingExtraError(EmendoError):
    """An optional dependency is not installed."""

    def __init__(self, job: str, extra: str) -> None:
        super().__init__(
            f"{job} needs the '{extra}' extra: in Emendo's source directory,"
            f' run pip install ".[{extra}]"'
        )
