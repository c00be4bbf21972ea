"""User actions and assertions on the web page."""

from contextlib import suppress

from polling import wait_until

GET_EDITOR_VIEW = (
    "(await import('/codemirror.js')).EditorView.findFromDOM(document.querySelector('#editor'))"
)


def assert_becomes(get_value, expected):
    with suppress(TimeoutError):  # The assertion reports both values.
        wait_until(lambda: get_value() == expected)
    actual = get_value()
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        self.url = url

    def load_url(self):
        self.browser.navigate_to(self.url)

    def get_document_text(self):
        return self.browser.call_function(f"async () => {GET_EDITOR_VIEW}.state.doc.toString()")

    def get_properties(self, selector, name="textContent"):
        return self.browser.call_function(
            """(selector, name) =>
              Array.from(document.querySelectorAll(selector), (element) => element[name])""",
            selector,
            name,
        )

    def is_in_viewport(self, selector):
        """Return whether the element is wholly in the viewport, and is not covered or clipped."""
        return self.browser.call_function(
            """(selector) => {
              const element = document.querySelector(selector);
              if (!element) return false;
              const { left, top, right, bottom } = element.getBoundingClientRect();
              const topmost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
              return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight + 1
                && element.contains(topmost);
            }""",
            selector,
        )

    def assert_document_text(self, expected):
        assert_becomes(self.get_document_text, expected)

    def assert_texts(self, selector, *expected):
        assert_becomes(lambda: self.get_properties(selector), list(expected))

    def assert_in_viewport(self, selector):
        wait_until(lambda: self.is_in_viewport(selector))

    def paste_text(self, text):
        """Replace the document's text through a paste event."""
        self.browser.call_function("() => document.querySelector('.cm-content').focus()")
        self.browser.press_keys("Control+a")
        self.browser.call_function(
            """(text) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", text);
              const event = Object.assign(new Event("paste", { bubbles: true }), { clipboardData });
              document.querySelector(".cm-content").dispatchEvent(event);
            }""",
            text,
        )

    def set_control_value(self, selector, value):
        self.browser.call_function(
            """(selector, value) => {
              const control = document.querySelector(selector);
              control.value = value;
              for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
            }""",
            selector,
            value,
        )

    def save_file(self, expected_name):
        """Click Save, and return the downloaded bytes."""
        self.browser.click_element("#save")
        path = self.browser.download_directory / expected_name
        wait_until(lambda: path.exists() and path.stat().st_size)
        content = path.read_bytes()
        path.unlink()
        return content
