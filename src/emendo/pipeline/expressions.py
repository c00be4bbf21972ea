"""Pipeline expressions, in the notation of Felice et al. 2014."""

import re
from typing import NamedTuple

from emendo.runtime.errors import InputError

HYBRID_SYSTEM = "rules:c > lm > smt:10 > lm"
POOLED_CANDIDATES = "hybrid + tagger:10"
PRESETS = {
    "default": "tagger:raw > judge > patterns > suppress > verify",
    "felice2014": f"{HYBRID_SYSTEM} > filter",
    "yannakoudakis2017": "smt:10 > rerank:lstm",
    "pooled": f"{POOLED_CANDIDATES} > rerank > filter",
}
_TERM = re.compile(r"([a-z]+)(?::([a-z0-9]+))?")


class StageTerm(NamedTuple):
    name: str
    option: str


def parse_expression(expression: str) -> list[list[StageTerm]]:
    """Return the terms (joined by ``+``) of each stage (joined by ``>``). Presets are expanded."""
    stages = []
    for stage_text in expression.split(">"):
        if stage_text.strip() in PRESETS:
            stages += parse_expression(PRESETS[stage_text.strip()])
            continue
        terms = []
        for text in map(str.strip, stage_text.split("+")):
            if not (match := _TERM.fullmatch(text)):
                reason = f"{text!r} is not a stage" if text else "a stage is missing"
                raise InputError(f"pipeline {expression!r}: {reason}")
            terms.append(StageTerm(match[1], match[2] or ""))
        stages.append(terms)
    return stages
