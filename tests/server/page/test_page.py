import io
import zipfile
from importlib.resources import files

import docx
import pytest
from page_driver import assert_becomes
from polling import TIMEOUT_SECONDS, wait_until

from emendo.documents.document import Document

SOURCE = "The cake 🎂 is good. We recieved it. She go to school."
TARGET = "The cake 🎂 is good. We received it. She goes to school."
SPELLING_CORRECTED = SOURCE.replace("recieved", "received")
GERMAN = "Der Hund läuft jeden Morgen durch den Park und spielt mit den Kindern."
LATEX = "\\documentclass{article}\n\\begin{document}\nShe go to school.\n\\end{document}\n"
PHONE_VIEWPORT = 340, 640


def enter_source(page):
    page.paste_text(SOURCE)
    page.assert_texts("mark", "recieved", "go")


def create_word_file(path):
    document = docx.Document()
    document.add_paragraph(SOURCE)
    document.save(path)
    return path


def test_underline_click_shows_message_as_text_and_enter_accepts(page, browser):
    page.paste_text(f"{SOURCE}\n<img src=x>")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("mark")
    page.assert_texts("#popup .message", "Write <img src=x> “received”.")
    assert page.get_properties("main img[src]") == []
    browser.press_keys("Enter", "Enter")
    page.assert_document_text(SPELLING_CORRECTED.replace(" it.", "\n it.") + "\n<img src=x>")


def test_keyboard_navigates_closes_and_accepts(page, browser):
    enter_source(page)
    for key, expected in (("F8", "recieved"), ("F8", "go"), ("Shift+F8", "recieved")):
        browser.press_keys(key)
        page.assert_texts("#popup del", expected)
    browser.press_keys("Escape")
    page.assert_texts("#popup")
    browser.press_keys("F8", "Enter", "F8", "Enter", "!")
    page.assert_document_text(TARGET.replace("goes", "goes!"))


def test_undo_reverts_one_step_at_its_position_and_redo_reapplies_it(page, browser):
    enter_source(page)
    browser.press_keys(*" It is")
    browser.click_element("#cards .accept")
    browser.press_keys("Control+z")
    page.assert_document_text(f"{SOURCE} It is")
    browser.click_element("#undo")
    page.assert_document_text(f"{SOURCE} It")
    browser.press_keys("Control+y")
    browser.click_element("#redo")
    page.assert_document_text(f"{SPELLING_CORRECTED} It is")
    browser.press_keys("Control+z", "!")
    page.assert_document_text(f"{SOURCE} It is".replace("recieved", "recieved!"))


def test_accept_all_applies_exactly_the_auto_fix_suggestions(page, browser):
    page.paste_text(f"{SOURCE} Some advices.")
    page.assert_texts(
        "#accept-all-description",
        "“Accept all” makes 2 corrections and leaves 1 for you to review.",
    )
    browser.click_element("#accept-all")
    page.assert_document_text(f"{TARGET} Some advices.")
    page.assert_texts("#message", "Made 2 corrections. Left 1 suggestion for you.")
    assert page.get_properties("#accept-all", "disabled") == [True]
    browser.click_element("#copy")
    page.assert_texts("#message", "Copied.")
    browser.press_keys("Control+z")
    page.assert_document_text(f"{SOURCE} Some advices.")
    browser.click_element("#new")
    browser.press_keys("Control+v")
    page.assert_document_text(f"{TARGET} Some advices.")


def test_double_click_and_space_accept_only_one_suggestion(page, browser):
    page.paste_text("She go. She go. She go.")
    page.assert_texts("mark", "go", "go", "go")
    browser.click_element("#cards .accept", click_count=2)
    browser.press_keys(" ", "Enter")
    page.assert_document_text("She goes. She go. She go.")
    browser.click_element("#cards .context")
    browser.press_keys(" ")
    page.assert_texts("#popup del", "go")
    page.assert_document_text("She goes. She go. She go.")


def test_new_result_keeps_the_open_suggestion_and_the_focus(page, browser, server):
    enter_source(page)
    server.pause_checks()
    browser.press_keys("Control+Home", *"Some advices. ", "F8", "Tab")
    server.resume_event.set()
    page.assert_texts("mark", "advices", "recieved", "go")
    page.assert_texts("#popup del", "recieved")
    page.assert_texts("#popup :focus", "Dismiss")


def test_progress_is_shown_and_a_late_result_is_mapped_to_the_edited_text(page, browser, server):
    server.pause_checks()
    page.paste_text(SOURCE)
    assert_becomes(lambda: page.get_properties("#progress", "value"), [0.5])
    page.assert_in_viewport("#progress")
    page.assert_texts("#summary", "Checking…")
    browser.press_keys("Control+Home", *"Hi. ")
    server.resume_event.set()
    assert wait_until(lambda: page.get_properties("mark")) == ["recieved", "go"]
    assert wait_until(lambda: not page.is_in_viewport("#progress"))


def test_ime_composition_survives_a_result_and_is_one_undo_step(page, browser, server):
    server.pause_checks()
    page.paste_text(SOURCE)
    assert server.pause_event.wait(TIMEOUT_SECONDS)
    browser.compose_text("に")
    page.assert_document_text(f"{SOURCE}に")
    server.resume_event.set()
    page.assert_texts("#cards del", "recieved", "go")
    browser.compose_text("にほん")
    page.assert_document_text(f"{SOURCE}にほん")
    browser.compose_text("日本", is_commit=True)
    page.assert_document_text(f"{SOURCE}日本")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("#undo")
    page.assert_document_text(SOURCE)


def test_dismissal_follows_edits_and_undo(page, browser):
    enter_source(page)
    browser.click_element("#cards .dismiss")
    page.assert_texts("mark", "go")
    browser.press_keys("Control+z")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("#redo")
    browser.press_keys("Control+Home", *"I recieved. ")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("#new")
    browser.click_element("#undo")
    page.assert_texts("mark", "recieved", "go")


def test_state_survives_a_reload_until_it_is_deleted(page, browser):
    text = f"{SOURCE} Some advices on colour."
    page.paste_text(text)
    page.set_control_value("#dialect", "en-US")
    page.set_control_value("#confidence", "0.9")
    page.assert_texts("mark", "recieved", "advices", "colour")
    browser.click_element("#cards .add-word")
    page.assert_texts("mark", "advices", "colour")
    browser.click_element("#cards .dismiss")
    page.load_url()
    page.assert_document_text(text)
    page.assert_texts("mark", "colour")
    controls = "#confidence, #dialect, #word-list"
    assert page.get_properties(controls, "value") == ["0.9", "en-US", "recieved"]

    browser.click_element("#edit-word-list")
    browser.press_keys("Control+a", *"colour", "Tab", "Enter")
    page.assert_texts("mark", "recieved")

    browser.events.clear()
    browser.click_element("#delete-data")
    browser.wait_for_event("browsingContext.load")
    page.assert_document_text("")
    assert browser.call_function("() => localStorage.length + sessionStorage.length") == 0
    assert page.get_properties("#dialect, #word-list", "value") == ["", ""]


def test_each_tab_reloads_its_own_text(page, browser):
    enter_source(page)
    assert wait_until(lambda: browser.call_function("() => localStorage.length"))
    first_context = browser.context
    browser.open_tab()
    page.load_url()
    page.assert_document_text(SOURCE)
    page.paste_text("Other text.")
    assert wait_until(
        lambda: "Other text." in browser.call_function("() => JSON.stringify(localStorage)")
    )
    browser.send_tab_command("browsingContext.close")
    browser.context = first_context
    browser.send_tab_command("browsingContext.activate")
    page.load_url()
    page.assert_document_text(SOURCE)


def test_full_storage_is_reported(page, browser):
    browser.call_function(
        """() => {
          for (let length = 2 ** 23; length >= 1; length /= 2) {
            try { localStorage.setItem(length, "x".repeat(length)); } catch {}
          }
        }"""
    )
    enter_source(page)
    page.assert_in_viewport("#storage-error")


def test_summary_distinguishes_correct_text_from_unchecked_text(page):
    for text, expected in (
        (TARGET, "Nothing to correct"),
        (GERMAN, "Not checked"),
        (f"{TARGET}\n\n{GERMAN}", "Partly checked"),
    ):
        page.paste_text(text)
        page.assert_texts("#summary", expected)
    page.assert_texts("#notices", "Skipped as not English: 1 sentence.")
    page.paste_text("% She go to school.")
    page.set_control_value("#syntax", "latex")
    page.assert_texts("#notices", "Read as LaTeX, this text has no prose to check.")
    page.assert_texts("#summary", "Not checked")


def test_replacing_a_files_text_resets_its_syntax(page, browser, tmp_path):
    (tmp_path / "paper.tex").write_text(LATEX)
    browser.select_file("#file", tmp_path / "paper.tex")
    page.assert_texts("mark", "go")
    page.paste_text("About 50% recieved it.")
    page.assert_texts("mark", "recieved")
    assert page.get_properties("#syntax", "value") == ["plain"]
    browser.press_keys("Control+z")
    page.assert_texts("#file-name", "paper.tex")
    assert page.get_properties("#syntax", "value") == ["latex"]


def test_unreachable_server_is_retried_and_save_still_works(page, browser, server, tmp_path):
    (tmp_path / "a.md").write_text(SOURCE, encoding="utf-16")
    browser.select_file("#file", tmp_path / "a.md")
    page.assert_texts("mark", "recieved", "go")
    server.stop_listening()
    browser.press_keys(*"Some advices. ")
    page.assert_texts("#check-error", "Emendo is not answering. Trying again…")
    assert page.save_file("a-corrected.md") == f"Some advices. {SOURCE}".encode()
    server.start_listening()
    page.assert_texts("mark", "advices", "recieved", "go")
    page.assert_texts("#check-error", "")


def test_cards_show_context_scroll_to_their_text_and_have_no_limit(page, browser):
    page.paste_text("\n".join(f"Pupil {index} recieved it." for index in range(130)))
    page.assert_texts("#summary", "130 suggestions")
    scroll_to_last_card = """() => {
      const { lastElementChild, childElementCount } = document.querySelector("#cards");
      lastElementChild.scrollIntoView();
      return childElementCount;
    }"""
    assert_becomes(lambda: browser.call_function(scroll_to_last_card), 130)
    for index in (3, 129):
        selector = f"#cards li:nth-child({index + 1}) .context"
        page.assert_texts(selector, f"Pupil {index} recieved it.")
        browser.click_element(selector)
        page.assert_texts(".cm-line:has(mark.active)", f"Pupil {index} recieved it.")
        page.assert_in_viewport("mark.active")
        page.assert_in_viewport("#popup")


def test_phone_layout_keeps_popup_and_messages_in_the_viewport(page, browser):
    browser.set_viewport(*PHONE_VIEWPORT)
    page.paste_text(f"{GERMAN}\n\n" + "It is true that we recieved it.\n" * 20)
    page.assert_texts("#summary", "20 suggestions")
    page.assert_in_viewport("#notices")
    browser.press_keys("Shift+F8")
    page.assert_in_viewport("#popup")
    browser.press_keys("Escape")
    browser.call_function("() => scrollTo(0, document.body.scrollHeight)")
    page.assert_in_viewport("#notices")
    browser.click_element("#cards .context")
    page.assert_in_viewport("#popup")
    assert browser.call_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_text_file_keeps_its_encoding_and_line_endings(page, browser, tmp_path):
    (tmp_path / "a.md").write_bytes(f"`go`\r\n\r\n{SOURCE}\r\n".encode("utf-16"))
    browser.select_file("#file", tmp_path / "a.md")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("#accept-all")
    assert page.save_file("a-corrected.md") == f"`go`\r\n\r\n{TARGET}\r\n".encode("utf-16")


def test_word_file_is_saved_with_tracked_changes(page, browser, tmp_path):
    browser.select_file("#file", create_word_file(tmp_path / "a.docx"))
    page.assert_texts("mark", "recieved", "go")
    browser.press_keys("x")
    page.assert_texts(
        "#message", "You can’t type in a Word file here. Accept suggestions, or choose New."
    )
    browser.click_element("#accept-all")
    browser.click_element("#undo")
    page.assert_texts("mark", "recieved", "go")
    browser.click_element("#cards li:last-child .accept")
    page.load_url()
    page.assert_texts("mark", "recieved")
    browser.click_element("#cards .accept")
    page.assert_document_text(f"{TARGET}\n")
    content = page.save_file("a-corrected.docx")
    assert Document.from_bytes("a.docx", content).prose.source == f"{TARGET}\n"
    assert zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml").count(b"<w:ins ") == 2


def test_rejected_input_is_reported_and_keeps_the_text(page, browser, tmp_path):
    page.paste_text("word " * 10_001)
    page.assert_texts(
        "#check-error", "Can’t check: the text has 50,005 characters, and the limit is 50,000."
    )
    (tmp_path / "a.docx").write_bytes(b"not a ZIP archive")
    browser.select_file("#file", tmp_path / "a.docx")
    assert wait_until(lambda: "a.docx: not a Word" in page.get_properties("#message")[0])
    assert page.save_file("text.txt") == b"word " * 10_001


@pytest.mark.parametrize(
    ("color_scheme", "viewport"), [("light", (1200, 760)), ("dark", PHONE_VIEWPORT)]
)
def test_axe_reports_no_violation(page, browser, color_scheme, viewport):
    browser.set_viewport(*viewport)
    browser.call_function(
        "(scheme) => { document.documentElement.style.colorScheme = scheme; }", color_scheme
    )
    browser.evaluate_expression(files("axe_playwright_python").joinpath("axe.min.js").read_text())
    find_violations = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
      .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])"""
    assert browser.call_function(find_violations) == []
    enter_source(page)
    browser.press_keys("F8")
    page.assert_in_viewport("#popup")
    assert browser.call_function(find_violations) == []
    browser.click_element("#edit-word-list")
    assert browser.call_function(find_violations) == []
