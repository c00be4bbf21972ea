import argparse
import re
import socket
import threading
from dataclasses import replace

import pytest
import uvicorn
from browser_driver import BROWSER_NAMES, find_executable, launch_browser
from page_driver import Page
from polling import wait_until

from emendo import Checker
from emendo.checking.factory import CheckerFactory
from emendo.checking.settings import Settings
from emendo.checking.suggestion import Suggestion
from emendo.cli import serve
from emendo.server.app import create_app
from emendo.server.service import CheckService

# Original text: replacement, error type, confidence and auto_fix.
SCRIPTED_CORRECTIONS = {
    "recieved": ("received", "R:SPELL", 0.99, True),
    "go": ("goes", "R:VERB:SVA", 0.8, True),
    "advices": ("advice", "R:NOUN:NUM", 0.98, False),
    "colour": ("color", "R:SPELL", 0.99, True),
}
# The page would create an element if it treated a message as HTML.
MESSAGE_TEMPLATE = "Write <img src=x> “{}”."


def generate_suggestions(prose, settings):
    for passage in prose.passages:
        for match in re.finditer(rf"\b(?:{'|'.join(SCRIPTED_CORRECTIONS)})\b", passage.text):
            replacement, error_type, confidence, auto_fix = SCRIPTED_CORRECTIONS[match[0]]
            if (
                match[0] in settings.words
                or confidence < (settings.min_confidence or 0)
                or (match[0] == "colour" and settings.dialect != "en-US")
            ):
                continue
            start, end = passage.get_source_span(*match.span())
            message = MESSAGE_TEMPLATE.format(replacement)
            yield Suggestion(
                start, end, match[0], (replacement,), error_type, message, confidence, auto_fix
            )


class ScriptedServer:
    """The real application, with scripted suggestions. A test can pause checks, or stop it."""

    def __init__(self):
        parser = argparse.ArgumentParser()
        serve.configure_parser(parser)
        factory = CheckerFactory(parser.parse_args(["--pipeline", "lexicon", "--threads", "1"]))
        self._app = create_app(CheckService(factory, Settings(), max_characters=50_000))
        self._server = self._thread = None
        self.port = 0
        self.pause_event = threading.Event()
        self.resume_event = threading.Event()
        self.resume_event.set()

    def start_listening(self):
        if self._thread and self._thread.is_alive():
            return
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self._server = uvicorn.Server(uvicorn.Config(self._app, log_config=None, ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        assert wait_until(lambda: self._server.started)

    def stop_listening(self):
        self._server.should_exit = True
        self._thread.join()

    def pause_checks(self):
        """Make each check report 50% progress, set `pause_event`, and wait for `resume_event`."""
        self.pause_event.clear()
        self.resume_event.clear()


@pytest.fixture(scope="session")
def scripted_server():
    server = ScriptedServer()
    yield server
    server.stop_listening()


@pytest.fixture
def server(scripted_server, monkeypatch):
    check_prose = Checker.check_prose

    def check_with_script(checker, prose, *, on_progress):
        if prose.source and not scripted_server.resume_event.is_set():
            on_progress(len(prose.source) / 2)
            scripted_server.pause_event.set()
            scripted_server.resume_event.wait()
        suggestions = list(generate_suggestions(prose, checker.settings))
        return replace(check_prose(checker, prose), suggestions=suggestions)

    monkeypatch.setattr(Checker, "check_prose", check_with_script)
    scripted_server.start_listening()
    yield scripted_server
    scripted_server.resume_event.set()


@pytest.fixture(scope="module", params=BROWSER_NAMES)
def browser(request, tmp_path_factory):
    if not find_executable(request.param):
        pytest.skip(f"{request.param} or its driver is not installed")
    with launch_browser(request.param, tmp_path_factory.mktemp(request.param)) as browser:
        browser.send_command(
            "script.addPreloadScript",
            functionDeclaration="""() => document.addEventListener("securitypolicyviolation",
              (event) => console.error(`CSP violation: ${event.violatedDirective}`))""",
        )
        yield browser


@pytest.fixture
def page(browser, server):
    """The page with empty storage. A script error or a CSP violation fails the test."""
    page = Page(browser, f"http://127.0.0.1:{server.port}/")
    browser.set_viewport(1200, 760)
    browser.events.clear()
    page.load_url()
    yield page
    browser.call_function(
        """() => {
          document.dispatchEvent(new Event("visibilitychange")); // Flushes the pending autosave.
          localStorage.clear();
          sessionStorage.clear();
        }"""
    )
    assert page.get_properties("title") == ["Emendo"]
    assert browser.get_logged_errors() == []
