"""NUCLE's error types, with Reordering, estimated as in Felice et al. 2014, section 2.5."""

from emendo.error_types.description import EditDescription
from emendo.text import word_lists

NUCLE_TYPES = frozenset(
    "Vt Vm V0 Vform SVA ArtOrDet Nn Npos Pform Pref Prep Wci Wa Wform Wtone Srun Smod Spar Sfrag"
    " Ssub WOinc WOadv Trans Mec Rloc- Cit Others Um Reordering".split()
)
_TYPE_BY_CATEGORY = {
    "ADJ:FORM": "Wform",
    "CONJ": "Trans",
    "CONTR": "Wtone",
    "MORPH": "Wform",
    "NOUN:INFL": "Nn",
    "NOUN:NUM": "Nn",
    "NOUN:POSS": "Npos",
    "ORTH": "Mec",
    "PART": "Prep",
    "PREP": "Prep",
    "SPELL": "Mec",
    "VERB:FORM": "Vform",
    "VERB:INFL": "Vform",
    "VERB:SVA": "SVA",
}
_LINKING_WORDS = word_lists.LINKERS | word_lists.CONJUNCTIONS | word_lists.SUBORDINATORS
_RELATIVE_WORDS = word_lists.RELATIVES | {"where", "when", "whose"}


def classify_nucle_type(description: EditDescription, errant: str) -> str:
    """Return the NUCLE type, derived from the `errant` type and the changed words."""
    operation, _, category = errant.partition(":")
    texts = description.texts
    words = {
        word.text
        for word in description.source_words + description.target_words
        if word.word_class != "PUNCT"
    }
    if category == "PUNCT":  # , it -> . It
        return "Srun" if description.moves_capital or texts == {",", ";"} else "Mec"
    if category == "WO":
        return "WOadv" if "ADV" in description.word_classes else "Reordering"
    if category == "VERB:TENSE":
        return _classify_tense(description)
    if words and words <= _RELATIVE_WORDS:
        return "Rloc-" if operation == "U" and words != {"that"} else "Ssub"
    if words and words <= _LINKING_WORDS and operation != "U":
        return "Srun" if "," in {word.text for word in description.source_words} else "Trans"
    if category in _TYPE_BY_CATEGORY:
        return _TYPE_BY_CATEGORY[category]
    if category == "DET":
        return "ArtOrDet"
    if category == "PRON":
        return "Rloc-" if operation == "U" else "Pref"
    if operation == "U":
        return "Rloc-"
    return _classify_by_changed_words(description, operation)


def _classify_tense(description: EditDescription) -> str:
    modals = description.texts & word_lists.MODALS
    if not modals:
        return "Vt"
    is_one_sided = not description.source_words or not description.target_words
    return "Vt" if "will" in modals and (is_one_sided or len(modals) == 1) else "Vm"


def _classify_by_changed_words(description: EditDescription, operation: str) -> str:
    old, new = description.source_words, description.target_words
    if operation == "M" and description.word_classes <= {"VERB", "AUX"}:  # it worth -> it is worth
        return "V0"
    if operation == "M" and new[0].text in _RELATIVE_WORDS:
        return "Ssub"
    # These are the words whose lemma occurs on only one side.
    changed_words = [
        word
        for side, other in ((old, new), (new, old))
        for word in side
        if not any(word.lemmas & other_word.lemmas for other_word in other)
    ]
    shared_count = len(old) + len(new) - len(changed_words)
    word_classes = {word.word_class for word in changed_words}
    if word_classes == {"DET"}:  # a student -> students
        return "ArtOrDet"
    if word_classes <= {"PREP", "DET", "TO"} and word_classes & {"PREP", "TO"} and shared_count < 4:
        return "Prep"
    if word_classes == {"PUNCT"}:
        return "Mec"
    if shared_count >= 4:
        return "WOinc"
    return "Wci"
