"""Keystroke latency of the web page in a document of 20,000 words, in each browser."""

import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from common import (
    build_argument_parser,
    read_essays,
    split_paragraphs,
    start_server,
    take_first_words,
)

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from browser_driver import BROWSER_NAMES, launch_browser, wait_until
from page_driver import Page

WORD_COUNT = 20_000
TYPED_TEXT = "The quick brown fox jumps over the lazy dog. " * 3
CHECK_TIMEOUT_SECONDS = 900
# A task that is queued in an animation frame runs after that frame's layout and paint.
INSTALL_TIMER_SCRIPT = """() => {
  addEventListener("keydown", ({ timeStamp }) => {
    window.keystrokeLatency = new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))));
  }, { capture: true });
}"""
SCROLL_TO_MIDDLE_SCRIPT = """async () => {
  const { EditorView } = await import("/codemirror.js");
  const view = EditorView.findFromDOM(document.querySelector("#editor"));
  view.dispatch({ selection: { anchor: view.state.doc.length >> 1 }, scrollIntoView: true });
}"""


def measure_keystrokes(page: Page, text: str) -> list[float]:
    """Check `text`, then return the milliseconds from each keydown to the next painted frame."""
    page.load_url()
    page.paste_text(text)
    if not wait_until(lambda: page.get_properties("#cards li"), CHECK_TIMEOUT_SECONDS):
        raise SystemExit(f"no suggestions after {CHECK_TIMEOUT_SECONDS} s")
    page.browser.call_function(SCROLL_TO_MIDDLE_SCRIPT)
    page.browser.call_function(INSTALL_TIMER_SCRIPT)
    latencies = []
    for character in TYPED_TEXT:
        page.browser.press_keys(character)
        latencies.append(page.browser.call_function("() => keystrokeLatency"))
    if TYPED_TEXT not in page.get_document_text():
        raise SystemExit("the document does not contain TYPED_TEXT")
    return latencies


def main() -> None:
    essays = read_essays(build_argument_parser(__doc__).parse_args().data)
    paragraphs = split_paragraphs("\n".join(essay["text"] for essay in essays))
    text = "\n\n".join(take_first_words(paragraphs, WORD_COUNT))
    with start_server() as (_, port):
        for name in BROWSER_NAMES:
            with (
                tempfile.TemporaryDirectory() as temporary_directory,
                launch_browser(name, Path(temporary_directory)) as browser,
            ):
                browser.set_viewport(1280, 800)
                page = Page(browser, f"http://127.0.0.1:{port}/")
                latencies = measure_keystrokes(page, text)
                print(
                    f"{name}, {len(text.split()):,} words, {page.get_properties('#summary')[0]}:"
                    f" median {median(latencies):.1f} ms,"
                    f" 95th percentile {quantiles(latencies, n=20)[-1]:.1f} ms,"
                    f" maximum {max(latencies):.1f} ms"
                )


if __name__ == "__main__":
    main()
