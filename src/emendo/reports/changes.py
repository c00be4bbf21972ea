"""Restricting a report to the sentences that changed since a git ref."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from emendo.checking.suggestion import Suggestion
from emendo.documents.document import Document
from emendo.documents.prose import Prose
from emendo.reports.document_result import DocumentResult
from emendo.reports.fingerprints import extract_sentences, flag_new_values, locate_suggestions
from emendo.runtime.errors import InputError
from emendo.runtime.git import GitRevision, find_repository_root


class ChangeFilter:
    """Compares each document with its version at `ref`, in the repository that contains it.

    `parse_prose` takes a document's name and the bytes of its old version.
    """

    def __init__(self, ref: str, parse_prose: Callable[[str, bytes], Prose]) -> None:
        self._parse_prose = parse_prose
        self._find_root = cache(find_repository_root)
        self._open_revision = cache(lambda root: GitRevision(root, ref))

    def get_revision(self, name: str) -> GitRevision:
        """Raises `InputError` unless the file is in a repository that has the ref."""
        if (root := self._find_root(Path(name).resolve().parent)) is None:
            raise InputError(f"{name}: not in a git repository, which --diff-base requires")
        return self._open_revision(root)

    def is_unchanged(self, document: Document) -> bool:
        path = Path(document.name).resolve()
        return self.get_revision(document.name).has_content(path, document.data)

    def select_changed_suggestions(self, result: DocumentResult) -> list[Suggestion]:
        """Return the suggestions in new sentences. A moved or re-wrapped sentence is not new."""
        name, suggestions = result.document.name, result.check_result.suggestions
        old_data = self.get_revision(name).read_file(Path(name).resolve()) if suggestions else None
        if old_data is None:
            return suggestions
        try:
            old_prose = self._parse_prose(name, old_data)
        except InputError:  # The old version had no readable sentences, so all are new.
            return suggestions
        sentences = list(extract_sentences(result.document.prose.passages))
        is_new = flag_new_values(
            (sentence.text for sentence in sentences),
            (sentence.text for sentence in extract_sentences(old_prose.passages)),
        )
        positions = locate_suggestions(sentences, suggestions)
        return [
            suggestion
            for suggestion, (sentence_index, _) in zip(suggestions, positions, strict=True)
            if is_new[sentence_index]
        ]
