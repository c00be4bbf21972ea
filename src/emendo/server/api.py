"""The native JSON API, which the web page uses. `page/openapi.json` describes it."""

import base64
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from emendo.checking.checker import Checker
from emendo.checking.suggestion import apply_suggestions
from emendo.documents.document import Document, require_writable_format
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.registry import infer_syntax
from emendo.server.progress import PROGRESS_MEDIA_TYPE, ProgressCallback, ProgressResponse
from emendo.server.service import CheckService, get_field, parse_json_object
from emendo.text.lines import LINE_END
from emendo.text.splices import Splice
from emendo.text.utf16 import Utf16Index

type _JsonObject = dict[str, Any]
type _Handler = Callable[[CheckService, _JsonObject], Response]


def build_routes(service: CheckService) -> list[Route]:
    async def run_handler(handler: _Handler, body: bytes) -> Response:
        return await service.run_in_queue(
            len(body), lambda: handler(service, parse_json_object(body, "the request"))
        )

    def build_route(name: str, handler: _Handler) -> Route:
        async def handle_request(request: Request) -> Response:
            body = await service.read_body(request)
            if name == "check" and PROGRESS_MEDIA_TYPE in request.headers.get("accept", ""):
                return ProgressResponse(
                    lambda callback: run_handler(partial(_handle_check, on_progress=callback), body)
                )
            return await run_handler(handler, body)

        return Route(f"/api/{name}", handle_request, methods=["POST"])

    return [
        build_route("check", _handle_check),
        build_route("fix", _handle_fix),
        build_route("open", _handle_open),
        build_route("save", _handle_save),
    ]


def _get_checker(service: CheckService, request: _JsonObject) -> Checker:
    words = get_field(request, "words", list, [])
    if not all(isinstance(word, str) for word in words):
        raise HTTPException(400, "'words' must be a list of strings")
    return service.get_checker(
        dialect=get_field(request, "dialect", str, None),
        min_confidence=get_field(request, "min_confidence", float, None),
        words=words,
    )


def _parse_prose(service: CheckService, request: _JsonObject, checker: Checker) -> Prose:
    if "file" in request:
        return _parse_document(service, request).prose
    service.check_text_length(text := get_field(request, "text", str))
    return checker.read_prose(text, get_field(request, "syntax", str, "plain"))


def _parse_document(service: CheckService, request: _JsonObject) -> Document:
    try:
        data = base64.b64decode(get_field(request, "file", str), validate=True)
    except ValueError as error:
        raise HTTPException(400, "'file' must be in base64") from error
    document = Document.from_bytes(get_field(request, "name", str), data)
    service.check_text_length(document.prose.source)
    return document


def _handle_check(
    service: CheckService, request: _JsonObject, on_progress: ProgressCallback = lambda _: None
) -> Response:
    checker = _get_checker(service, request)
    prose = _parse_prose(service, request, checker)
    result = checker.check_prose(
        prose, on_progress=lambda offset: on_progress(offset / len(prose.source))
    )
    utf16_index = Utf16Index(prose.source)
    suggestions = [
        asdict(suggestion)
        | {
            "title": suggestion.title,
            "start_utf16": utf16_index.convert_to_units(suggestion.start),
            "end_utf16": utf16_index.convert_to_units(suggestion.end),
        }
        for suggestion in result.suggestions
    ]
    return JSONResponse(
        {
            "suggestions": suggestions,
            "not_english": result.foreign_spans,
            "warnings": [warning._asdict() for warning in result.warnings],
            "words": result.word_count,
            "sentences": len(result.sentence_spans),
            "show_confidence": checker.show_confidence,
            "rewrite_confidence": checker.rewrite_confidence,
        }
    )


def _handle_fix(service: CheckService, request: _JsonObject) -> Response:
    checker = _get_checker(service, request)
    prose = _parse_prose(service, request, checker)
    suggestions = checker.check_prose(prose).suggestions
    applied = checker.sure(suggestions)
    return JSONResponse(
        {
            "text": apply_suggestions(prose.source, applied),
            "made": len(applied),
            "left": len(suggestions) - len(applied),
        }
    )


def _handle_open(service: CheckService, request: _JsonObject) -> Response:
    require_writable_format(get_field(request, "name", str))  # The page could not save it.
    document = _parse_document(service, request)
    syntax = "word" if document.word_document else infer_syntax(document.name)
    return JSONResponse({"text": document.prose.source, "syntax": syntax})


def _handle_save(service: CheckService, request: _JsonObject) -> Response:
    document = _parse_document(service, request)
    source = document.prose.source
    if document.word_document:
        changes = get_field(request, "changes", list)
        splices = [_parse_splice(change, len(source)) for change in changes]
    else:
        service.check_text_length(text := get_field(request, "text", str))
        splices = [Splice(0, len(source), _restore_line_endings(source, text))]
    return Response(document.encode_corrected(splices), media_type="application/octet-stream")


def _parse_splice(change: Any, text_length: int) -> Splice:
    if not isinstance(change, dict):
        raise HTTPException(400, "each change must be an object with start, end and text")
    start, end = get_field(change, "start", int), get_field(change, "end", int)
    if not 0 <= start < end <= text_length:
        raise HTTPException(
            400,
            f"a change must have 0 <= start < end <= {text_length}, got start={start}, end={end}",
        )
    return Splice(start, end, get_field(change, "text", str))


def _restore_line_endings(source: str, text: str) -> str:
    """Return `text` with the line endings of `source`, in order. The editor normalizes to LF."""
    line_endings = LINE_END.findall(source)
    default_ending = line_endings[0] if line_endings else "\n"
    remaining_endings = iter(line_endings)
    return LINE_END.sub(lambda _: next(remaining_endings, default_ending), text)
