"""Loading a pretrained model's tokenizer file, and encoding text with it."""

from pathlib import Path

from tokenizers import CompiledTokenizer, Tokenizer

from emendo.runtime.errors import ModelError


def read_tokenizer(path: Path) -> CompiledTokenizer:
    try:
        tokenizer = Tokenizer.from_file(path)
        tokenizer.truncation = None
        tokenizer.padding = None
        return tokenizer.compile()
    except (OSError, ValueError) as error:
        raise ModelError(f"{path}: not a tokenizer file") from error


def encode_text(tokenizer: CompiledTokenizer, text: str) -> list[int]:
    """Return subword ids without boundary tokens. A literal "<s>" in `text` is ordinary text."""
    return tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
