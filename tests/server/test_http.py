import base64
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema
import language_tool_python
import pytest
from polling import wait_until
from pylanguagetool import api as pylanguagetool
from scripted_emendo import UNBLOCK_FILE, count_logged_batches

from emendo import __version__
from emendo.documents.syntaxes.registry import SYNTAXES

TEXT = "The cake 🎂 is good.\r\nWe recieved it. She go to school."


@pytest.fixture(scope="module")
def client(scripted_server_url):
    with httpx.Client(base_url=scripted_server_url, trust_env=False, timeout=60) as http_client:
        yield http_client


def post_check(client, **form):
    return client.post("/v2/check", data={"language": "en", **form})


def post_text(url, text):
    return httpx.post(f"{url}/api/check", json={"text": text}, trust_env=False, timeout=60)


def extract_matched_text(text, response):
    units = text.encode("utf-16-le")
    return [
        units[2 * match["offset"] : 2 * (match["offset"] + match["length"])].decode("utf-16-le")
        for match in response["matches"]
    ]


def test_language_tool_python_corrects_after_an_emoji(server_url):
    with language_tool_python.LanguageTool("en-GB", remote_server=server_url) as tool:
        assert tool.correct(TEXT) == TEXT.replace("recieved", "received").replace(
            "go to", "goes to"
        )
        assert [match.rule_id for match in tool.check(TEXT)] == [
            "MORFOLOGIK_RULE_EN_GB",
            "EMENDO_R_VERB_SVA",
        ]


@pytest.mark.parametrize("mother_tongue", ["de", "pt-BR"])
def test_language_tool_python_accepts_a_mother_tongue(scripted_server_url, mother_tongue):
    with language_tool_python.LanguageTool(
        "en-US", mother_tongue=mother_tongue, remote_server=scripted_server_url
    ) as tool:
        assert tool.correct("She go to school.") == "She goes to school."


@pytest.mark.parametrize(
    ("language", "text", "rule_id"),
    [
        ("en-US", "I like the colour.", "MORFOLOGIK_RULE_EN_US"),
        ("en-US", "Aluminium is light.", "MORFOLOGIK_RULE_EN_US"),
        ("en-GB", "We traveled by train.", "MORFOLOGIK_RULE_EN_GB"),
        ("en-AU", "We recieved it.", "MORFOLOGIK_RULE_EN_AU"),
    ],
)
def test_spelling_and_dialect_matches_use_the_spelling_rule(
    scripted_server_url, language, text, rule_id
):
    with language_tool_python.LanguageTool(language, remote_server=scripted_server_url) as tool:
        assert [(match.rule_id, match.category) for match in tool.check(text)] == [
            (rule_id, "TYPOS")
        ]
        tool.disable_spellchecking()
        assert tool.check(text) == []


def test_info_names_the_software(client):
    software = client.get("/v2/info").json()["software"]
    assert (software["name"], software["version"]) == ("Emendo", __version__)


def test_configinfo_lists_the_limit_and_the_rules_that_matches_use(client):
    config = client.get("/v2/configinfo", params={"language": "en-GB"}).json()
    assert config["parameter"] == {"maxTextLength": 5000}
    rules = {rule["ruleId"]: rule for rule in config["rules"]}
    assert len(rules) == len(config["rules"])
    matches = post_check(client, text=TEXT, language="en-GB").json()["matches"]
    assert [
        (rule["categoryId"], rule.get("isDictionaryBasedSpellingRule"))
        for rule in (rules[match["rule"]["id"]] for match in matches)
    ] == [("TYPOS", "yes"), ("GRAMMAR", None)]
    assert [(match["rule"]["subId"], match["shortMessage"]) for match in matches] == [
        ("spelling-letter-order", "Letter order"),
        ("agreement-subject", "Subject and verb"),
    ]
    assert client.get("/v2/configinfo").status_code == 400


def test_pylanguagetool_checks_and_lists_languages(scripted_server_url):
    api_url = f"{scripted_server_url}/v2/"
    assert extract_matched_text(TEXT, pylanguagetool.check(TEXT, api_url, "auto")) == [
        "recieved",
        "go",
    ]
    assert "en-US" in [language["longCode"] for language in pylanguagetool.get_languages(api_url)]


def test_context_and_sentences_count_utf16_units(client):
    response = client.get("/check", params={"language": "en", "text": TEXT}).json()
    context = response["matches"][0]["context"]
    assert extract_matched_text(context["text"], {"matches": [context]}) == ["recieved"]
    assert response["matches"][0]["sentence"] == "We recieved it."
    assert response["sentenceRanges"] == [[0, 20], [22, 37], [38, 55]]


def test_annotated_offsets_count_the_markup(client):
    items = [
        {"markup": "<h1 teh=🎂>"},
        {"text": "Shoes"},
        {"markup": "</h1>", "interpretAs": "\n\n"},
        {"text": "These "},
        {"markup": "<b>"},
        {"text": "shoes"},
        {"markup": "</b>"},
        {"text": " looks very expensive."},
    ]
    joined = "".join(item.get("text") or item["markup"] for item in items)
    assert extract_matched_text(
        joined, post_check(client, data=json.dumps({"annotation": items})).json()
    ) == ["looks"]
    assert extract_matched_text(
        TEXT, post_check(client, data=json.dumps({"text": TEXT})).json()
    ) == ["recieved", "go"]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({"disabledRules": "X,MORFOLOGIK_RULE_EN_US"}, ["go"]),
        ({"disabledCategories": "GRAMMAR"}, ["recieved"]),
        ({"enabledOnly": "True", "enabledCategories": "TYPOS"}, ["recieved"]),
        ({"mode": "textLevelOnly"}, []),
        ({"mode": "allButTextLevelOnly", "level": "academic", "unknown": "1"}, ["recieved", "go"]),
    ],
)
def test_rules_categories_and_modes_select_matches(client, form, expected):
    assert extract_matched_text(TEXT, post_check(client, text=TEXT, **form).json()) == expected


@pytest.mark.parametrize(
    ("form", "count"),
    [
        ({"language": "en-US"}, 1),
        ({"language": "auto"}, 0),
        ({"language": "auto", "preferredVariants": "de-DE,en-US"}, 1),
    ],
)
def test_the_language_selects_the_dialect(client, form, count):
    assert len(post_check(client, text="I like the colour.", **form).json()["matches"]) == count


@pytest.mark.parametrize(
    ("form", "status", "cause"),
    [
        ({}, 400, "exactly one of"),
        ({"text": "a", "data": "{}"}, 400, "exactly one of"),
        ({"text": "a", "language": "de-DE"}, 400, "only English"),
        ({"data": "[" * 4000}, 400, "not valid JSON"),
        ({"data": '{"annotation": [{"text": 1}]}'}, 400, "'text' must be a string"),
        ({"data": '{"text": "a \\ud800"}'}, 400, "surrogate"),
        ({"text": "a" * 5001}, 413, "the limit is 5,000"),
        ({"text": "a" * 200_000}, 413, "limit of 124,000 bytes"),
    ],
)
def test_an_error_names_its_cause_and_the_server_stays_up(client, form, status, cause):
    response = post_check(client, **form)
    assert (response.status_code, response.text[:7], cause in response.text) == (
        status,
        "Error: ",
        True,
    )
    assert [client.get(f"/v2/{name}").text for name in ("healthcheck", "maxtextlength")] == [
        "OK",
        "5000",
    ]


def test_overload_gets_503_and_the_server_recovers(start_server, tmp_path):
    url, _ = start_server("--max-requests", "1")
    with ThreadPoolExecutor() as pool:
        blocked = pool.submit(post_text, url, "It is blocked.")
        wait_until(lambda: count_logged_batches(tmp_path))
        assert post_text(url, "Fine.").status_code == 503
        (tmp_path / UNBLOCK_FILE).touch()
    assert (blocked.result().status_code, post_text(url, "Fine.").status_code) == (200, 200)


def test_check_marks_the_suggestions_that_fix_applies(client):
    request = {"text": "> We recieved it.\n\nWe recieved it.", "syntax": "markdown"}
    suggestions = client.post("/api/check", json=request).json()["suggestions"]
    assert [suggestion["auto_fix"] for suggestion in suggestions] == [False, True]
    assert client.post("/api/fix", json=request).json() == {
        "text": "> We recieved it.\n\nWe received it.",
        "made": 1,
        "left": 1,
    }


def test_check_reports_malformed_markup(client):
    request = {"text": "It is fine.\n\n<!-- open\n", "syntax": "html"}
    warnings = client.post("/api/check", json=request).json()["warnings"]
    assert [warning["line"] for warning in warnings] == [3]


def test_concurrent_requests_get_the_same_results_as_sequential_checks(server_url, checker):
    texts = [f"We recieved {number} letter. She go to school." for number in range(16)]
    with ThreadPoolExecutor(16) as pool:
        responses = pool.map(lambda text: post_text(server_url, text).json(), texts)
    for text, response in zip(texts, responses, strict=True):
        assert [(fields["start"], fields["confidence"]) for fields in response["suggestions"]] == [
            (suggestion.start, suggestion.confidence) for suggestion in checker.check(text)
        ]


@pytest.mark.parametrize(
    ("host", "status"), [("notes.example", 403), ("localhost:1", 200), ("[::1]:1", 200)]
)
def test_a_foreign_host_header_is_refused(client, host, status):
    assert client.get("/v2/healthcheck", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("chrome-extension://abc", True),
        ("moz-extension://1-2", True),
        ("https://notes.example", True),
        ("https://other.example", False),
        ("null", False),
    ],
)
def test_only_extensions_and_allowed_sites_may_call(client, origin, allowed):
    for response in (
        client.options(
            "/v2/check", headers={"Origin": origin, "Access-Control-Request-Method": "POST"}
        ),
        client.post("/v2/check", data={"language": "en", "text": "a"}, headers={"Origin": origin}),
    ):
        expected = (200, origin) if allowed else (403, None)
        assert (
            response.status_code,
            response.headers.get("Access-Control-Allow-Origin"),
        ) == expected


def test_the_json_api_matches_its_openapi_schema(client):
    description = client.get("/openapi.json").json()
    file = {"name": "a.md", "file": base64.b64encode(TEXT.encode("utf-16")).decode()}
    responses = {}
    for name, request in (("check", {"text": TEXT}), ("fix", {"text": TEXT}), ("open", file)):
        responses[name] = client.post(f"/api/{name}", json=request).json()
        content = description["paths"][f"/api/{name}"]["post"]["responses"]["200"]["content"]
        jsonschema.validate(responses[name], description | content["application/json"]["schema"])
    first = responses["check"]["suggestions"][0]
    assert (first["start"], first["start_utf16"]) == (24, 25)
    assert (responses["fix"]["made"], responses["open"]) == (
        2,
        {"text": TEXT, "syntax": "markdown"},
    )


@pytest.mark.parametrize(
    ("request_body", "error"),
    [
        ({}, "'text' must be a string"),
        ({"text": "a", "min_confidence": "high"}, "'min_confidence' must be a number"),
        (
            {"text": "a", "syntax": "rtf"},
            f"unknown syntax 'rtf': choose from {', '.join(SYNTAXES)}",
        ),
        (
            {"name": "a.docx", "file": "AAAA"},
            "a.docx: not a Word document, or one locked with a password",
        ),
    ],
)
def test_the_json_api_returns_errors_as_json(client, request_body, error):
    response = client.post("/api/check", json=request_body)
    assert (response.status_code, response.json()) == (400, {"error": error})


def test_a_port_in_use_is_reported(scripted_server_url, run_emendo):
    port = scripted_server_url.rpartition(":")[2]
    assert (
        run_emendo("serve", "--port", port).stderr
        == f"emendo: cannot listen on 127.0.0.1, port {port}: Address already in use\n"
    )
