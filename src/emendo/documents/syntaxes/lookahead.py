"""A bound on the search for closing delimiters, which keeps error recovery linear."""

from emendo.documents.syntaxes.masking import ForwardSearcher

_BUDGET_PER_CHARACTER = 2
_MIN_BUDGET_LENGTH = 1_000_000


class LookaheadBudget:
    """Limits the total length of text that is scanned again after unclosed constructs.

    Once the budget is exhausted, a construct must close within its own paragraph.
    """

    def __init__(self, searcher: ForwardSearcher) -> None:
        self._searcher = searcher
        self._remaining_length = _MIN_BUDGET_LENGTH + _BUDGET_PER_CHARACTER * len(searcher.text)

    def get_scan_end(self, start: int) -> int:
        """Return the offset by which a construct at `start` must close."""
        if self._remaining_length > 0:
            return len(self._searcher.text)
        return self._searcher.find_paragraph_end(start)

    def record_failed_scan(self, start: int, end: int) -> None:
        self._remaining_length -= end - start
