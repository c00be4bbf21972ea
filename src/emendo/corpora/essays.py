"""Reading of FCE and W&I essays with character-level edits, and their conversion to M2."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from emendo.corpora.m2 import Annotation, M2Block
from emendo.documents.syntaxes.plain import read_plain
from emendo.documents.text_files import read_bytes, read_lines
from emendo.edits.edit import Edit
from emendo.edits.extraction import extract_edits
from emendo.error_types.classifier import ErrorTypeFunction
from emendo.runtime.errors import InputError
from emendo.text.pretokenized import convert_to_corpus_tokens
from emendo.text.sentences import split_paragraph
from emendo.text.splices import Splice, apply_splices
from emendo.text.tokens import Sentence, Token, get_words, tokenize


class CharacterEdit(NamedTuple):
    """`correction` is None for an error that was found but not corrected."""

    start: int
    end: int
    correction: str | None


class Essay(NamedTuple):
    text: str
    annotators: dict[int, list[CharacterEdit]]


def read_json_essays(path: Path) -> list[Essay]:
    """Read the BEA-2019 format: one JSON object per line, with ``text`` and ``edits``."""
    essays = []
    for position, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            annotators = {
                int(annotator): [CharacterEdit(*edit[:3]) for edit in edits]
                for annotator, edits in record["edits"]
            }
            for start, end, correction in chain.from_iterable(annotators.values()):
                is_in_range = 0 <= start <= end <= len(record["text"])
                if not is_in_range or not isinstance(correction or "", str):
                    raise ValueError(f"the edit at {start} {end} has an invalid span or correction")
            essays.append(Essay(record["text"] + "", annotators or {0: []}))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path}:{position}: not an essay with text and edits: {error}"
            ) from error
    return essays


def read_fce_xml(path: Path) -> list[Essay]:
    """Read an FCE script, whose ``<NS><i>source</i><c>target</c></NS>`` elements may nest."""
    try:
        root = etree.fromstring(read_bytes(path), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: not well-formed XML: {error.msg}") from error
    essays = []
    for answer in root.iter("coded_answer"):
        text, character_edits = "", []
        for paragraph in answer.iter("p"):
            text += paragraph.text or ""
            for error_element in paragraph:
                source = _extract_text(error_element, excluded_tag="c")
                target = _extract_text(error_element, excluded_tag="i")
                character_edits.append(
                    CharacterEdit(
                        len(text), len(text + source), None if target == source else target
                    )
                )
                text += source + (error_element.tail or "")
            text += "\n\n"
        essays.append(Essay(text, {0: character_edits}))
    if not essays:
        raise InputError(f"{path}: no <coded_answer> element, so it is not an FCE script")
    return essays


def _extract_text(element: etree._Element, excluded_tag: str) -> str:
    inner = (
        (_extract_text(child, excluded_tag) if child.tag != excluded_tag else "")
        + (child.tail or "")
        for child in element
    )
    return (element.text or "") + "".join(inner)


def convert_essay_to_blocks(essay: Essay, classify_edit: ErrorTypeFunction) -> Iterator[M2Block]:
    sentences = _split_sentences(essay.text)
    tokens = [token for sentence in sentences for token in sentence]
    edits = {
        annotator: _convert_to_token_edits(essay.text, tokens, character_edits)
        for annotator, character_edits in essay.annotators.items()
    }
    return _build_blocks(sentences, edits, classify_edit)


def convert_texts_to_blocks(
    source_text: str, corrections: Sequence[str], classify_edit: ErrorTypeFunction
) -> Iterator[M2Block]:
    """Yield M2 blocks for a raw text and its `corrections`, whose sentences need not align."""
    sentences = _split_sentences(source_text)
    source = tuple(token.text for sentence in sentences for token in sentence)
    targets = (
        tuple(token.text for sentence in _split_sentences(text) for token in sentence)
        for text in corrections
    )
    edits = {
        annotator: list(extract_edits(source, target)) for annotator, target in enumerate(targets)
    }
    return _build_blocks(sentences, edits, classify_edit)


def _split_sentences(text: str) -> list[list[Token]]:
    sentences = []
    for passage in read_plain(text).passages:
        offset = passage.segments[0].start
        for tokens in map(convert_to_corpus_tokens, split_paragraph(passage.text)):
            sentences.append(
                [Token(word, start + offset, end + offset) for word, start, end in tokens]
            )
    return sentences


def _convert_to_token_edits(
    text: str, tokens: list[Token], character_edits: list[CharacterEdit]
) -> list[Edit]:
    """Expand character edits to token boundaries. An uncorrected error gives an identity edit."""
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    groups: list[list[CharacterEdit]] = []
    for character_edit in sorted(character_edits, key=lambda character_edit: character_edit[:2]):
        if groups and character_edit.start < groups[-1][-1].end:
            continue  # It overlaps the previous edit.
        first = bisect_right(ends, character_edit.start)
        if groups and first < bisect_left(starts, groups[-1][-1].end):  # They share a token.
            groups[-1].append(character_edit)
        else:
            groups.append([character_edit])
    edits: list[Edit] = []
    for group in groups:
        span_start, span_end = group[0].start, group[-1].end
        first, last = bisect_right(ends, span_start), bisect_left(starts, span_end)
        if all(character_edit.correction is None for character_edit in group):
            edits.append(Edit(first, max(first, last), get_words(tokens[first:last])))
            continue
        # A token that is adjacent to the edit may be changed by it: cat + s.
        first, last = bisect_left(ends, span_start), bisect_right(starts, span_end)
        first = max(first, edits[-1].end if edits else 0)
        if first < last:
            span_start, span_end = min(span_start, starts[first]), max(span_end, ends[last - 1])
        splices = [
            Splice(start - span_start, end - span_start, correction)
            for start, end, correction in group
            if correction is not None
        ]
        replacement = get_words(
            convert_to_corpus_tokens(tokenize(apply_splices(text[span_start:span_end], splices)))
        )
        while (
            first < last
            and replacement[:1] == (tokens[first].text,)
            and ends[first] <= group[0].start
        ):
            first, replacement = first + 1, replacement[1:]
        while (
            first < last
            and replacement[-1:] == (tokens[last - 1].text,)
            and starts[last - 1] >= group[-1].end
        ):
            last, replacement = last - 1, replacement[:-1]
        if replacement != get_words(tokens[first:last]):
            edits.append(Edit(first, max(first, last), replacement))
    return edits


def _build_blocks(
    sentences: list[list[Token]], edits: dict[int, list[Edit]], classify_edit: ErrorTypeFunction
) -> Iterator[M2Block]:
    """Yield a block for each sentence. Sentences that an edit crosses share one block."""
    inner_indices = {
        index
        for annotator_edits in edits.values()
        for edit in annotator_edits
        for index in range(edit.start + 1, edit.end)
    }
    pending = {annotator: annotator_edits[::-1] for annotator, annotator_edits in edits.items()}
    start = 0
    source: Sentence = ()
    for position, sentence in enumerate(sentences, 1):
        source += get_words(sentence)
        end = start + len(source)
        if end in inner_indices:
            continue
        annotators: dict[int, list[Annotation]] = {annotator: [] for annotator in edits}
        for annotator, annotator_edits in pending.items():
            while annotator_edits and (
                annotator_edits[-1].start < end
                or position == len(sentences)
                or _is_final_punctuation(annotator_edits[-1], end)
            ):
                essay_edit = annotator_edits.pop()
                edit = Edit(
                    essay_edit.start - start, essay_edit.end - start, essay_edit.replacement
                )
                error_type = (
                    "UNK"
                    if edit.replacement == edit.get_original(source)
                    else classify_edit(source, edit)
                )
                annotators[annotator].append(Annotation.from_edit(edit, error_type))
        yield M2Block(source, annotators)
        start, source = end, ()


def _is_final_punctuation(edit: Edit, end: int) -> bool:
    """Whether `edit` inserts punctuation at `end`, which belongs to the preceding sentence."""
    return edit.end == end and not "".join(edit.replacement)[-1:].isalnum()
