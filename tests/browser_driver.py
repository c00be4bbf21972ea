"""A minimal WebDriver BiDi client for Chromium and Firefox.

Playwright can't drive a stock Firefox ESR, and Selenium needs geckodriver, which Debian lacks.
"""

import base64
import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx
from polling import TIMEOUT_SECONDS, wait_until
from websockets.sync.client import connect

BROWSER_NAMES = ("chromium", "firefox")
KEY_CODES = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "F8": "\ue038",
}
CHROMIUM_ARGUMENTS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
# Firefox has no protocol command for IME input. This uses the interface that its own tests use.
FIREFOX_COMPOSITION_SCRIPT = """(text, isCommit) => {
  const processor = (window.inputProcessor ??=
    Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor));
  processor.beginInputTransactionForTests(window);
  if (isCommit) return processor.commitCompositionWith(text);
  processor.setPendingCompositionString(text);
  processor.appendClauseToPendingComposition(text.length, processor.ATTR_RAW_CLAUSE);
  processor.setCaretInPendingComposition(text.length);
  processor.flushPendingComposition();
}"""


def find_executable(name):
    if name == "firefox":
        return shutil.which("firefox-esr") or shutil.which("firefox")
    return shutil.which("chromedriver") and shutil.which("chromium")


@contextmanager
def _start_process(command, log_path, address_pattern):
    """Yield the first group of `address_pattern` in the process's output."""
    with (
        log_path.open("wb") as log_file,
        subprocess.Popen(command, stdout=log_file, stderr=log_file) as process,
    ):
        try:
            try:
                match = wait_until(lambda: re.search(address_pattern, log_path.read_text()), 120)
            except TimeoutError as error:
                error.add_note(f"{command[0]} did not start: {log_path.read_text()}")
                raise
            yield match[1]
        finally:
            process.terminate()


@contextmanager
def launch_browser(name, temporary_directory):
    """Yield a headless `Browser`, whose profile and downloads are in `temporary_directory`."""
    log_path = temporary_directory / "browser.log"
    capabilities = {"webSocketUrl": True, "unhandledPromptBehavior": "accept"}
    with ExitStack() as stack:
        if name == "firefox":
            preferences = {"network.dns.disabled": True, "focusmanager.testmode": True}
            (temporary_directory / "user.js").write_text(
                "".join(
                    f'user_pref("{key}", {json.dumps(value)});\n'
                    for key, value in preferences.items()
                )
            )
            command = [
                *(find_executable(name), "--headless", "--profile", temporary_directory),
                *("--remote-debugging-port=0", "--remote-allow-system-access"),
            ]
            address = stack.enter_context(_start_process(command, log_path, r"(ws://\S+)\n"))
            websocket_url = f"{address}/session"
        else:
            port = stack.enter_context(
                _start_process(["chromedriver", "--port=0"], log_path, r"lly on port (\d+)\.")
            )
            driver = stack.enter_context(
                httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120)
            )
            options = {"binary": find_executable(name), "args": CHROMIUM_ARGUMENTS}
            request = {"alwaysMatch": capabilities | {"goog:chromeOptions": options}}
            session = driver.post("/session", json={"capabilities": request}).json()["value"]
            assert "error" not in session, session["message"]
            stack.callback(driver.delete, f"/session/{session['sessionId']}")
            websocket_url = session["capabilities"]["webSocketUrl"]
        connection = stack.enter_context(
            connect(websocket_url, proxy=None, max_size=None, ping_interval=None)
        )
        browser = Browser(name, connection, temporary_directory / "downloads")
        if name == "firefox":
            browser.send_command("session.new", capabilities={"alwaysMatch": capabilities})
        browser.configure_session()
        yield browser


class Browser:
    """Sends commands to the tab `context`. `events` collects log and load events."""

    def __init__(self, name, connection, download_directory):
        self.name = name
        self.download_directory = download_directory
        self.events = []
        self.context = None
        self._connection = connection
        self._command_ids = count(1)

    def send_command(self, method, /, **parameters):
        command_id = next(self._command_ids)
        command = {"id": command_id, "method": method, "params": parameters}
        self._connection.send(json.dumps(command))
        while (message := self._receive_message()).get("id") != command_id:
            pass
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]

    def wait_for_event(self, method):
        while not any(event["method"] == method for event in self.events):
            self._receive_message()

    def get_logged_errors(self):
        """Return the text of each uncaught exception and `console.error` call in `events`."""
        entries = (event["params"] for event in self.events if event["method"] == "log.entryAdded")
        return [entry["text"] for entry in entries if entry["level"] == "error"]

    def _receive_message(self):
        message = json.loads(self._connection.recv(2 * TIMEOUT_SECONDS))
        if message["type"] == "event":
            self.events.append(message)
        return message

    def configure_session(self):
        self.download_directory.mkdir()
        self.send_command("session.subscribe", events=["log.entryAdded", "browsingContext.load"])
        behavior = {"type": "allowed", "destinationFolder": str(self.download_directory)}
        self.send_command("browser.setDownloadBehavior", downloadBehavior=behavior)
        self.open_tab()

    def open_tab(self):
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_tab_command(self, method, **parameters):
        return self.send_command(method, context=self.context, **parameters)

    def navigate_to(self, url):
        self.send_tab_command("browsingContext.navigate", url=url, wait="complete")

    def set_viewport(self, width, height):
        viewport = {"width": width, "height": height}
        self.send_tab_command("browsingContext.setViewport", viewport=viewport)

    def capture_screenshot(self):
        return base64.b64decode(self.send_tab_command("browsingContext.captureScreenshot")["data"])

    def evaluate_expression(self, expression, context=None):
        """Return the remote value of a JavaScript expression, awaiting it if it is a promise."""
        response = self.send_command(
            "script.evaluate",
            expression=expression,
            target={"context": context or self.context},
            awaitPromise=True,
            userActivation=True,
        )
        assert response["type"] == "success", response["exceptionDetails"]["text"]
        return response["result"]

    def call_function(self, function, *arguments, context=None):
        """Call a JavaScript function. Its `arguments` and its result must be JSON values."""
        call = f"await ({function})(...{json.dumps(arguments)})"
        expression = f"(async () => JSON.stringify(({call}) ?? null))()"
        return json.loads(self.evaluate_expression(expression, context)["value"])

    def select_file(self, selector, path):
        element = self.evaluate_expression(f"document.querySelector({json.dumps(selector)})")
        reference = {"sharedId": element["sharedId"]}
        self.send_tab_command("input.setFiles", element=reference, files=[str(path)])

    def click_element(self, selector, click_count=1):
        """Scroll the first match into view, and click the centre of its first box."""
        x, y = self.call_function(
            """async (selector) => {
              const element = document.querySelector(selector);
              await new Promise(requestAnimationFrame);
              element.scrollIntoView({ block: "nearest" });
              const [{ x, y, width, height }] = element.getClientRects();
              return [Math.round(x + width / 2), Math.round(y + height / 2)];
            }""",
            selector,
        )
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *click * click_count]
        self._perform_actions("pointer", actions)
        self.send_tab_command("input.releaseActions")  # This resets the click count.

    def press_keys(self, *shortcuts):
        """Press each of `shortcuts`, such as ``a`` or ``Control+z``."""
        actions = []
        for shortcut in shortcuts:
            keys = [KEY_CODES.get(key, key) for key in shortcut.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._perform_actions("key", actions)

    def compose_text(self, text, *, is_commit=False):
        """Set the IME composition string, or commit it."""
        if self.name == "firefox":
            tree = self.send_command("browsingContext.getTree", **{"moz:scope": "chrome"})
            window_context = tree["contexts"][0]["context"]
            self.call_function(FIREFOX_COMPOSITION_SCRIPT, text, is_commit, context=window_context)
            return
        selection = {} if is_commit else {"selectionStart": len(text), "selectionEnd": len(text)}
        self._send_cdp_command(
            "Input.insertText" if is_commit else "Input.imeSetComposition", text=text, **selection
        )

    def _send_cdp_command(self, method, **parameters):
        session = self.send_tab_command("goog:cdp.getSession")["session"]
        self.send_command("goog:cdp.sendCommand", method=method, params=parameters, session=session)

    def _perform_actions(self, source_type, actions):
        source = {"type": source_type, "id": source_type, "actions": actions}
        self.send_tab_command("input.performActions", actions=[source])
