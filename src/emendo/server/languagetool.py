"""LanguageTool's HTTP API, version 2."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from emendo import __version__
from emendo.checking.settings import DIALECTS
from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.documents.syntaxes.registry import read_prose
from emendo.server.annotated import check_annotated, read_annotated
from emendo.server.languagetool_languages import ENGLISH_NAMES, get_language_code, list_languages
from emendo.server.languagetool_rules import Rule, RuleSelection, classify_suggestion, list_rules
from emendo.server.service import CheckService, parse_json_object
from emendo.text.utf16 import Utf16Index

_MODES = ("all", "textLevelOnly", "allButTextLevelOnly")
_CONTEXT_CHARACTERS = 40
_MAX_SENTENCE_CHARACTERS = 2000
_MAX_FORM_FIELDS = 100
_SOFTWARE = {
    "name": "Emendo",
    "version": __version__,
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}


def build_routes(service: CheckService) -> list[Route]:
    """Return the routes. Clients' base URLs differ, so a path may have ``/v2`` 0 to 2 times."""

    async def read_parameters(request: Request) -> dict[str, str]:
        body = await service.read_body(request)
        return _parse_form(request.scope["query_string"]) | _parse_form(body)

    async def check_text(request: Request) -> Response:
        parameters = await read_parameters(request)
        size = len(parameters.get("text") or parameters.get("data", ""))
        return await service.run_in_queue(
            size, lambda: JSONResponse(_check_text(service, parameters))
        )

    async def get_languages(_: Request) -> Response:
        return JSONResponse(list_languages())

    async def get_info(_: Request) -> Response:
        return JSONResponse({"software": _SOFTWARE | {"commit": ""}})

    async def get_config_info(request: Request) -> Response:
        return JSONResponse(_build_config_info(service, await read_parameters(request)))

    async def get_max_text_length(_: Request) -> Response:
        return PlainTextResponse(str(service.max_characters))

    async def get_health(_: Request) -> Response:
        return PlainTextResponse("OK")

    endpoints = {
        "check": check_text,
        "languages": get_languages,
        "info": get_info,
        "configinfo": get_config_info,
        "maxtextlength": get_max_text_length,
        "healthcheck": get_health,
    }
    return [
        Route(f"{prefix}/{name}", endpoint, methods=["GET", "POST"])
        for prefix in ("/v2", "", "/v2/v2", "/v2/", "//v2")
        for name, endpoint in endpoints.items()
    ]


def _parse_form(data: bytes) -> dict[str, str]:
    try:
        return dict(
            parse_qsl(data.decode(), True, errors="strict", max_num_fields=_MAX_FORM_FIELDS)
        )
    except ValueError as error:
        raise HTTPException(
            400, f"the parameters must be a UTF-8 form with at most {_MAX_FORM_FIELDS} fields"
        ) from error


def _get_variant(service: CheckService, language_code: str) -> str:
    """Return the code that names the spelling rule. LanguageTool has no such rule for ``en``."""
    return (service.settings.dialect or "en-US") if language_code == "en" else language_code


def _build_config_info(service: CheckService, parameters: Mapping[str, str]) -> dict[str, Any]:
    rules = [
        {
            "ruleId": rule.id,
            "description": rule.description,
            **({"isDictionaryBasedSpellingRule": "yes"} if rule.is_spelling else {}),
            "categoryId": rule.category.id,
            "categoryName": rule.category.name,
            "locQualityIssueType": rule.category.issue_type,
        }
        for rule in list_rules(_get_variant(service, get_language_code(parameters)))
    ]
    return {
        "software": _SOFTWARE,
        "parameter": {"maxTextLength": service.max_characters},
        "rules": rules,
    }


def _check_text(service: CheckService, parameters: Mapping[str, str]) -> dict[str, Any]:
    if ("text" in parameters) == ("data" in parameters):
        raise HTTPException(400, "pass exactly one of the parameters 'text' and 'data'")
    if (mode := parameters.get("mode", "all")) not in _MODES:
        raise HTTPException(400, f"'mode' must be one of {', '.join(_MODES)}, got {mode!r}")
    code, selection = get_language_code(parameters), RuleSelection(parameters)
    checker = service.get_checker(dialect=code if code in DIALECTS else None)
    annotated = (
        read_annotated(parse_json_object(parameters["data"], "'data'"))
        if "data" in parameters
        else None
    )
    text = annotated.source if annotated else parameters["text"]
    service.check_text_length(text)
    for passage in annotated.passages if annotated else ():
        service.check_text_length(passage.text)  # interpretAs can make it longer than `text`.
    prose = annotated or read_prose(text, "plain")
    if mode == "textLevelOnly":  # The other two modes return every match.
        result = CheckResult([], [], [], 0)
    else:
        result = check_annotated(checker, prose) if annotated else checker.check_prose(prose)
    utf16_index = Utf16Index(text)
    language = {"name": ENGLISH_NAMES[code], "code": code}
    english_fraction = 1 - len(result.foreign_spans) / max(len(result.sentence_spans), 1)
    variant = _get_variant(service, code)
    matches = [
        _build_match(suggestion, rule, text, result, utf16_index)
        for suggestion in result.suggestions
        if selection.includes(rule := classify_suggestion(suggestion, variant))
    ]
    return {
        "software": _SOFTWARE,
        "warnings": {"incompleteResults": False},
        "language": language | {"detectedLanguage": {**language, "confidence": english_fraction}},
        "matches": matches,
        "sentenceRanges": [
            [utf16_index.convert_to_units(start), utf16_index.convert_to_units(end)]
            for start, end in result.sentence_spans
        ],
    }


def _build_match(
    suggestion: Suggestion, rule: Rule, text: str, result: CheckResult, utf16_index: Utf16Index
) -> dict[str, Any]:
    start, end = suggestion.start, suggestion.end
    offset = utf16_index.convert_to_units(start)
    length = utf16_index.convert_to_units(end) - offset
    index = bisect_right(result.sentence_spans, start, key=lambda span: span[0])
    sentence_start, sentence_end = result.sentence_spans[max(index - 1, 0)]
    sentence_start = max(sentence_start, start - _MAX_SENTENCE_CHARACTERS // 2)
    sentence_end = min(sentence_end, end + _MAX_SENTENCE_CHARACTERS // 2)
    context_start = max(start - _CONTEXT_CHARACTERS, 0)
    context = text[context_start : end + _CONTEXT_CHARACTERS].replace("\r", " ").replace("\n", " ")
    return {
        "message": suggestion.message,
        "shortMessage": suggestion.title,
        "replacements": [{"value": replacement} for replacement in suggestion.replacements],
        "offset": offset,
        "length": length,
        "context": {
            "text": context,
            "offset": offset - utf16_index.convert_to_units(context_start),
            "length": length,
        },
        "sentence": text[sentence_start:sentence_end],
        "type": {"typeName": "UnknownWord" if rule.is_spelling else "Other"},
        "rule": {
            "id": rule.id,
            "subId": suggestion.rule_id,
            "description": rule.description,
            "issueType": rule.category.issue_type,
            "category": {"id": rule.category.id, "name": rule.category.name},
        },
        "ignoreForIncompleteSentence": not rule.is_spelling,
        "contextForSureMatch": 0 if rule.is_spelling else -1,
    }
