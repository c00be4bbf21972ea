"""The language codes of LanguageTool's API."""

from collections.abc import Mapping

from starlette.exceptions import HTTPException

ENGLISH_NAMES = {
    "en": "English",
    "en-US": "English (US)",
    "en-GB": "English (GB)",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-NZ": "English (New Zealand)",
    "en-ZA": "English (South African)",
}
_CANONICAL_CODES = {code.lower(): code for code in ENGLISH_NAMES}
# LanguageTool's other languages. Clients validate `motherTongue` against the server's list.
_MOTHER_TONGUE_NAMES = dict(
    entry.split(":")
    for entry in """
    ar:Arabic ast:Asturian be:Belarusian br:Breton ca:Catalan zh:Chinese da:Danish nl:Dutch
    eo:Esperanto fr:French gl:Galician de:German el:Greek ga:Irish it:Italian ja:Japanese km:Khmer
    fa:Persian pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovenian es:Spanish
    sv:Swedish tl:Tagalog ta:Tamil uk:Ukrainian
    """.split()
)


def list_languages() -> list[dict[str, str]]:
    """Return the body of ``/v2/languages``, with the English variants first."""
    names = ENGLISH_NAMES | {
        code: f"{name} (mother tongue only)" for code, name in _MOTHER_TONGUE_NAMES.items()
    }
    return [
        {"name": name, "code": code.partition("-")[0], "longCode": code}
        for code, name in names.items()
    ]


def get_language_code(parameters: Mapping[str, str]) -> str:
    if "language" not in parameters:
        raise HTTPException(
            400, "the parameter 'language' is missing: pass en, en-US, en-GB or auto"
        )
    requested_codes = [parameters["language"]]
    if requested_codes == ["auto"]:
        requested_codes = [*parameters.get("preferredVariants", "").split(","), "en"]
    for name in requested_codes:
        if code := _CANONICAL_CODES.get(name.strip().lower().replace("_", "-")):
            return code
    raise HTTPException(
        400, f"Emendo checks only English: 'language' must be auto, {', '.join(ENGLISH_NAMES)}"
    )
