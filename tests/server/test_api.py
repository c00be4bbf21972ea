import base64
import json

import httpx
import jsonschema
import pytest

from emendo.server.api import build_routes

TEXT = "We recieved it. It is beautifull."
FILE_FIELDS = {"name": "a.md", "file": base64.b64encode(TEXT.encode()).decode()}
PROGRESS_HEADERS = {"Accept": "application/x-ndjson"}
SETTINGS_FIELDS = {"syntax": "plain", "dialect": "en-GB", "min_confidence": 0.5, "words": ["a"]}
REQUESTS_BY_PATH = {
    "/api/check": {"text": TEXT, **SETTINGS_FIELDS},
    "/api/fix": {"text": TEXT, **SETTINGS_FIELDS},
    "/api/open": FILE_FIELDS,
    "/api/save": {**FILE_FIELDS, "text": TEXT},
}


@pytest.fixture(scope="module")
def client(server_url):
    with httpx.Client(base_url=server_url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def specification(client):
    """The OpenAPI document, in which no object may have an undocumented property."""

    def forbid_additional_properties(node):
        return node | {"additionalProperties": False} if "properties" in node else node

    return client.get("/openapi.json").json(object_hook=forbid_additional_properties)


def validate_content(value, specification, description, media_type="application/json"):
    jsonschema.validate(value, specification | description["content"][media_type]["schema"])


def test_specification_lists_exactly_the_routes(specification):
    assert {
        route.path: {method.lower() for method in route.methods} for route in build_routes(None)
    } == {path: set(operations) for path, operations in specification["paths"].items()}


@pytest.mark.parametrize(("path", "body"), REQUESTS_BY_PATH.items())
def test_handler_matches_the_specification(client, specification, path, body):
    operation = specification["paths"][path]["post"]
    validate_content(body, specification, operation["requestBody"])
    response = client.post(path, json=body).raise_for_status()
    assert response.headers["content-type"] in operation["responses"]["200"]["content"]
    if response.headers["content-type"] == "application/json":
        validate_content(response.json(), specification, operation["responses"]["200"])
    for name in body:
        response = client.post(path, json=body | {name: {}})
        assert (response.status_code, name in response.json()["error"]) == (400, True)
        error_description = specification["components"]["responses"]["Error"]
        validate_content(response.json(), specification, error_description)


def test_progress_lines_precede_the_result(client, specification):
    response = client.post("/api/check", json={"text": TEXT}, headers=PROGRESS_HEADERS)
    messages = [json.loads(line) for line in response.content.splitlines()]
    assert messages[0] == {"progress": round(len("We recieved it.") / len(TEXT), 3)}
    assert messages[-1] == client.post("/api/check", json={"text": TEXT}).json()
    assert messages[-1]["sentences"] == 2
    description = specification["paths"]["/api/check"]["post"]["responses"]["200"]
    for message in messages:
        validate_content(message, specification, description, response.headers["content-type"])


def test_words_apply_only_to_their_request(client):
    for words, expected in ((["recieved"], ["beautifull"]), ([], ["recieved", "beautifull"])):
        result = client.post("/api/check", json={"text": TEXT, "words": words}).json()
        assert [suggestion["original"] for suggestion in result["suggestions"]] == expected


def test_invalid_streaming_request_gets_status_400(client):
    body = {"text": TEXT, "words": [1]}
    response = client.post("/api/check", json=body, headers=PROGRESS_HEADERS)
    assert response.status_code == 400
    assert response.json() == {"error": "'words' must be a list of strings"}
