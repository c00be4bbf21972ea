"""Finding the tags that turn a source sentence into its target."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from emendo.edits.alignment import align_tokens
from emendo.edits.edit import Edit, join_edits
from emendo.lexicon.lexicon import WORD_FORMS, Lexicon
from emendo.lexicon.morphology import find_derivations
from emendo.lexicon.spelling import find_dictionary_corrections
from emendo.models.tagger.tags import Action, Tag, convert_tag_to_edit
from emendo.text.tokens import CLITICS, Sentence, is_word
from emendo.text.word_lists import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS
from emendo.training.pairs import UNCORRECTED, SentencePair

_MIN_TAG_COUNT = 4
_OTHER = Tag(Action.OTHER)
_RULE_TAGS = [
    *(Tag(Action(name)) for name in "delete capitalize lower upper merge swap apostrophe".split()),
    *(Tag(Action.INFLECT, form) for form in WORD_FORMS),
]
_OPEN_TAGS = [Tag(Action.SPELL), Tag(Action.DERIVE)]
_VERB_FORMS = [form for form in WORD_FORMS if form.startswith("VB")]
_VERB_MARKERS = AUXILIARIES | PREPOSITIONS
_COMPARISON_TAGS = {
    "more": Tag(Action.INFLECT_NEXT, "JJR"),
    "most": Tag(Action.INFLECT_NEXT, "JJS"),
}


class TagSet(NamedTuple):
    """The columns of the two tag heads. OTHER is the first of each."""

    token_tags: Sequence[Tag]
    gap_tags: Sequence[Tag]


class Labeller:
    """Finds a pair's edits and tags.

    With `available_tags`, two atomic edits are joined only if one of those tags produces both.
    """

    def __init__(self, lexicon: Lexicon, available_tags: Container[Tag] | None = None) -> None:
        self._lexicon = lexicon
        self._available_tags = available_tags
        self._find_derivations = cache(lambda word: find_derivations(lexicon, word))

    def find_edits(self, pair: SentencePair) -> list[Edit]:
        """Return the pair's edits, each of which one tag could make."""
        atomic_edits: list[Edit] = []
        for edit in align_tokens(*pair):
            if atomic_edits and atomic_edits[-1].start == edit.end:  # Insertions at one index.
                edit = join_edits(pair.source, [atomic_edits.pop(), edit])
            atomic_edits.append(edit)
        edits: list[Edit] = []
        for edit in atomic_edits:
            if edits and edits[-1].end == edit.start:
                joined = join_edits(pair.source, [edits[-1], edit])
                if any(map(self._is_available, self._find_compound_tags(pair.source, joined))):
                    edits[-1] = joined
                    continue
            edits.append(edit)
        return edits

    def find_tags(self, sentence: Sentence, edit: Edit) -> list[Tag]:
        """Return every tag that makes `edit`, or that offers its replacement among others."""
        tags = self._find_literal_tags(sentence, edit)
        if edit.end > edit.start:
            tags += self.find_general_tags(sentence, edit)
            tags += self._find_compound_tags(sentence, edit)
        return list(dict.fromkeys(tags))

    def find_general_tags(self, sentence: Sentence, edit: Edit) -> list[Tag]:
        """Return the tags that correct a token without naming the new word."""
        lexicon = self._lexicon
        tags = self._filter_tags(_RULE_TAGS, sentence, edit)
        source, target = sentence[edit.start].lower(), " ".join(edit.replacement).lower()
        if tags or edit.end - edit.start > 1 or not is_word(source) or not target:
            return tags
        if any(not is_word(word) or lexicon.is_unknown(word) for word in edit.replacement):
            return []
        distance = OSA.distance(source, target)
        if lexicon.is_unknown(sentence[edit.start]):
            is_near = distance <= max(2, len(target) // 2)
            if is_near or target in find_dictionary_corrections(lexicon, source):
                return [Tag(Action.SPELL)]
        elif target in self._find_derivations(source):
            return [Tag(Action.DERIVE)]
        elif min(len(source), len(target)) > 3 and distance == 1:
            return [Tag(Action.SPELL)]
        return []

    def build_tag_set(
        self, pairs: Iterable[SentencePair], required_pairs: Iterable[SentencePair] = ()
    ) -> TagSet:
        """Return the tags that `pairs` use often, and all that `required_pairs` need."""
        counts = self._count_tags(pairs)
        frequent = [tag for tag, count in counts.most_common() if count >= _MIN_TAG_COUNT]
        tags = dict.fromkeys([_OTHER, *_RULE_TAGS, *_OPEN_TAGS, *_COMPARISON_TAGS.values()])
        tags |= dict.fromkeys([*frequent, *self._count_tags(required_pairs)])
        return TagSet(
            [tag for tag in tags if tag.action is not Action.INSERT],
            [_OTHER, *(tag for tag in tags if tag.action is Action.INSERT)],
        )

    def _count_tags(self, pairs: Iterable[SentencePair]) -> Counter[Tag]:
        counts: Counter[Tag] = Counter()
        for pair in pairs:
            for edit in self.find_edits(pair):
                # A literal tag for a misspelling would only compete with the lexicon's candidates.
                is_non_word = any(map(self._lexicon.is_unknown, edit.get_original(pair.source)[:1]))
                if not (is_non_word and self.find_general_tags(pair.source, edit)):
                    compound_tags = self._find_compound_tags(pair.source, edit)
                    counts.update(compound_tags or self._find_literal_tags(pair.source, edit))
        return counts

    def _find_literal_tags(self, sentence: Sentence, edit: Edit) -> list[Tag]:
        if not edit.replacement or UNCORRECTED in edit.replacement:
            return []
        action = Action.INSERT if edit.start == edit.end else Action.REPLACE
        text = " ".join(edit.replacement)
        values = [text] if edit.replacement[0] == "I" else [text.lower(), text]
        return self._filter_tags([Tag(action, value) for value in values], sentence, edit)[:1]

    def _find_compound_tags(self, sentence: Sentence, edit: Edit) -> list[Tag]:
        """Return the tags for a two-token edit whose halves are not valid edits on their own."""
        source = [token.lower() for token in edit.get_original(sentence)]
        target = [token.lower() for token in edit.replacement]
        tags: list[Tag] = []
        match source, target:
            case [_], [host, clitic] if clitic in CLITICS:
                tags = [Tag(Action.APOSTROPHE)]
                tags += [Tag(Action.REPLACE, f"{host} {clitic}")] * (host in FUNCTION_WORDS)
            case [host, clitic], [word] if clitic in CLITICS:
                tags = [Tag(Action.MERGE)]
                tags += [Tag(Action.REPLACE_PAIR, word)] * (
                    {host, word} <= FUNCTION_WORDS | {"theirs"}
                )
            case [word], ["more" | "most", _] if self._lexicon.is_unknown(word):
                return self.find_general_tags(sentence, edit)
            case [adverb, _], [_] if adverb in _COMPARISON_TAGS:
                tags = [_COMPARISON_TAGS[adverb]]
            case [_], [marker, _] if marker in _VERB_MARKERS:
                tags = [Tag(Action.INFLECT, f"{marker} {form}") for form in _VERB_FORMS]
            case [marker, _], [*markers, _] if (
                len(markers) < 2 and {marker, *markers} <= _VERB_MARKERS
            ):
                tags = [
                    Tag(Action.INFLECT_NEXT, " ".join([*markers, form])) for form in _VERB_FORMS
                ]
        return self._filter_tags(tags, sentence, edit)

    def _filter_tags(self, tags: Iterable[Tag], sentence: Sentence, edit: Edit) -> list[Tag]:
        return [
            tag
            for tag in tags
            if convert_tag_to_edit(tag, sentence, edit.start, self._lexicon) == edit
        ]

    def _is_available(self, tag: Tag) -> bool:
        return self._available_tags is None or tag in self._available_tags
