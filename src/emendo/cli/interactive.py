"""The prompt of ``emendo fix --interactive``, which reads one key for each suggestion."""

import sys

from emendo.checking.suggestion import Suggestion
from emendo.cli.output import should_use_color
from emendo.reports.document_result import DocumentResult
from emendo.reports.terminal import format_suggestion
from emendo.text.splices import Splice


class InteractivePrompt:
    """Reads keys from the terminal, or from piped standard input if `read_keys_from_stdin`."""

    def __init__(self, *, read_keys_from_stdin: bool) -> None:
        self._is_piped = read_keys_from_stdin and not sys.stdin.isatty()
        self._has_quit = False

    def choose_splices(self, result: DocumentResult) -> list[Splice]:
        """Return the splices that the user accepts. Quitting keeps those already accepted."""
        suggestions = result.check_result.suggestions
        decisions: list[Splice | None] = []
        while len(decisions) < len(suggestions) and not self._has_quit:
            suggestion = suggestions[len(decisions)]
            text = format_suggestion(result, suggestion, use_color=should_use_color(sys.stderr))
            print(f"\n[{len(decisions) + 1}/{len(suggestions)}] {text}", end="", file=sys.stderr)
            match self._prompt_for_key(suggestion):
                case "n":
                    decisions.append(None)
                case "b":
                    del decisions[-1:]
                case "a":
                    decisions += (pending.splice for pending in suggestions[len(decisions) :])
                case "q":
                    self._has_quit = True
                case key:
                    text = suggestion.replacements[0 if key == "y" else int(key) - 1]
                    decisions.append(Splice(suggestion.start, suggestion.end, text))
        return [splice for splice in decisions if splice]

    def _prompt_for_key(self, suggestion: Suggestion) -> str:
        replacement_count = len(suggestion.replacements)
        choice_help = f"1-{replacement_count} choose, " if replacement_count > 1 else ""
        prompt = (
            f"y accept, n skip, {choice_help}b back, a accept the rest, q keep these and quit: "
        )
        print(prompt, end="", file=sys.stderr, flush=True)
        valid_keys = ("y", "n", "b", "a", "q", *"123456789"[:replacement_count])
        while (key := self._read_key().lower()) not in valid_keys:
            pass
        print(key, file=sys.stderr)
        return key

    def _read_key(self) -> str:
        if self._is_piped:
            return sys.stdin.read(1) or "q"
        import click

        try:
            return click.getchar() or "q"
        except EOFError:
            return "q"
