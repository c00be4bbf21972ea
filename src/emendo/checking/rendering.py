"""Rendering of token-level edits as character-level splices."""

from emendo.edits.edit import Edit
from emendo.text.spacing import compute_spaces_before
from emendo.text.splices import Splice
from emendo.text.tokens import Token, get_words, is_punctuation

_CLOSING_PUNCTUATION = frozenset(",.;?!")


class EditRenderer:
    """Renders one sentence's edits. Whitespace changes only where the new tokens require it."""

    def __init__(self, text: str, tokens: list[Token], *, use_curly_quotes: bool) -> None:
        self._text = text
        self._tokens = tokens
        self._words = get_words(tokens)
        self._spaces = compute_spaces_before(self._words)
        self._use_curly_quotes = use_curly_quotes

    def render_splices(self, edit: Edit) -> list[Splice]:
        """Return the equivalent splices for `edit`, preferred first. No span is empty."""
        if not edit.replacement:
            return self._render_deletion(edit)
        if edit.end > edit.start:
            return [self._render_replacement(edit)]
        position, words = edit.start, self._words
        anchored_edits = []
        if position < len(words):  # apple -> an apple
            anchored_edits.append(
                Edit(position, position + 1, (*edit.replacement, words[position]))
            )
        if position:  # However -> However,
            anchored_edits.append(
                Edit(position - 1, position, (words[position - 1], *edit.replacement))
            )
        if is_punctuation(edit.replacement[0]) or (
            position < len(words) and not words[position][0].isalnum()
        ):
            anchored_edits.reverse()
        return [self._render_replacement(option) for option in anchored_edits]

    def _get_gap(self, index: int) -> str:
        """Return the text between token `index` and the preceding token."""
        if not 0 < index < len(self._tokens):
            return ""
        return self._text[self._tokens[index - 1].end : self._tokens[index].start]

    def _compute_new_spaces(self, edit: Edit) -> list[bool]:
        """Return whether a space must precede each new token, and the token after them."""
        words = self._words[: edit.start] + edit.replacement + self._words[edit.end : edit.end + 1]
        return compute_spaces_before(words)[edit.start :]

    def _render_replacement(self, edit: Edit) -> Splice:
        tokens = self._tokens
        start, end = tokens[edit.start].start, tokens[edit.end - 1].end
        spaces = self._compute_new_spaces(edit)
        # Preserve line breaks, no-break spaces, and the source text of tokens that only move.
        gaps = [gap for index in range(edit.start + 1, edit.end) if (gap := self._get_gap(index))]
        gaps.sort(key=lambda gap: gap != " ")
        source_text_by_token = {
            token.text: self._text[token.start : token.end]
            for token in tokens[edit.start : edit.end]
        }
        text = ""
        for index, word in enumerate(edit.replacement):
            if index and spaces[index]:
                text += gaps.pop() if gaps else " "
            is_opening = spaces[index] and not any(spaces[index + 1 : index + 2])
            text += source_text_by_token.get(word) or self._apply_quote_style(
                word, is_opening=is_opening
            )
        # A new punctuation token does not inherit the wrong spacing of the one that it replaces.
        is_misspaced = (
            edit.replacement[0] in _CLOSING_PUNCTUATION and self._get_gap(edit.start) == " "
        )
        if edit.start and (
            spaces[0] != self._spaces[edit.start] or (is_misspaced and not spaces[0])
        ):
            gap = self._get_gap(edit.start)
            start, text = start - len(gap), ((gap or " ") if spaces[0] else "") + text
        is_unspaced = edit.replacement[-1] in _CLOSING_PUNCTUATION and not self._get_gap(edit.end)
        if edit.end < len(tokens) and (
            spaces[-1] != self._spaces[edit.end] or (is_unspaced and spaces[-1])
        ):
            gap = self._get_gap(edit.end)
            end, text = end + len(gap), text + ((gap or " ") if spaces[-1] else "")
        return self._trim_whitespace(Splice(start, end, text))

    def _trim_whitespace(self, splice: Splice) -> Splice:
        """Return `splice` without the leading and trailing whitespace that it leaves unchanged."""
        start, end, text = splice
        while text[:1].isspace() and self._text[start] == text[0]:
            start, text = start + 1, text[1:]
        while text[-1:].isspace() and self._text[end - 1] == text[-1]:
            end, text = end - 1, text[:-1]
        return Splice(start, end, text)

    def _render_deletion(self, edit: Edit) -> list[Splice]:
        start, end = self._tokens[edit.start].start, self._tokens[edit.end - 1].end
        left, right = self._get_gap(edit.start), self._get_gap(edit.end)
        is_inside = edit.start > 0 and edit.end < len(self._tokens)
        if not (is_inside and self._compute_new_spaces(edit)[0]):
            return [Splice(start - len(left), end + len(right), "")]
        if not (left and right):  # a, b -> a b   and   e-mail -> e mail
            return [Splice(start, end, "" if left or right else " ")]
        options = [Splice(start, end + len(right), ""), Splice(start - len(left), end, "")]
        return options if right == " " or left != " " else options[::-1]

    def _apply_quote_style(self, word: str, *, is_opening: bool) -> str:
        if not self._use_curly_quotes:
            return word
        if word in ("'", '"') and is_opening:
            return "\u2018" if word == "'" else "\u201c"
        return word.replace("'", "\u2019").replace('"', "\u201d")
