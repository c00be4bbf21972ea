"""Word lists that the rule matchers use as evidence, in lower case."""

from emendo.text import word_lists


def parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def parse_phrases(text: str) -> tuple[str, ...]:
    """Return the comma-separated phrases of `text`, the longest first."""
    return tuple(sorted(text.split(", "), key=len, reverse=True))


NOMINATIVE_PRONOUNS = parse_words("i he she we they")
SUBJECT_PRONOUNS = NOMINATIVE_PRONOUNS | {"you", "it"}
OBJECT_PRONOUNS = parse_words("me you him her it us them")
INDEFINITE_PRONOUNS = parse_words(
    "everyone everybody everything someone somebody something anyone anybody anything nobody"
    " nothing"
)
NUMBERS = parse_words(
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty"
    " hundred thousand million"
)
PLURAL_QUANTIFIERS = NUMBERS | parse_words("many several few both these those various numerous")
QUANTIFIERS = parse_words("many several few much more most less fewer such one")
DEGREE_WORDS = parse_words("very more most less quite rather")
MEDIAL_ADVERBS = parse_words(
    "not never always often also just still already even ever sometimes only really yet almost"
)
CLAUSE_OPENERS = word_lists.SUBORDINATORS | parse_words(
    "when whenever where why how what who which that but so once until"
)
QUESTION_WORDS = parse_words("what why how where when who which")
FINITE_AUXILIARIES = (word_lists.AUXILIARIES | word_lists.CONTRACTIONS) - parse_words(
    "be been being having 's"
)
BE_FORMS = word_lists.BE | {"'m", "'re"}

PLURAL_NOUNS = parse_words("people police clothes cattle others")
VARIABLE_NUMBER_NOUNS = parse_words("data media sheep fish deer series species means aircraft")
UNCOUNTABLE_NOUNS = parse_words(
    "accommodation advice baggage clothing education electricity entertainment equipment evidence"
    " feedback fun furniture garbage happiness hardware health homework housework information"
    " jewellery jewelry knowledge luck luggage machinery money music news pollution progress"
    " research rubbish safety scenery software stuff thunder tourism traffic transport"
    " transportation vocabulary weather wildlife"
)
OPTIONALLY_COUNTABLE_NOUNS = parse_words(
    "ability activity art business capacity change character class college colour color"
    " communication competition crime culture damage danger death demand design development"
    " difficulty effort energy exercise experience fashion fire food fruit future government"
    " ground growth help history hope industry interest language law life light love material"
    " memory nature need noise order paper pleasure power practice pressure production property"
    " quality reality religion rest room school science sense service skill society sound space"
    " sport strength study success talent taste technology television theory thought time travel"
    " truth university use value water work"
)

WEEKDAYS = parse_words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = parse_words(
    "january february march april may june july august september october november december"
)
TIME_UNITS = parse_words("second minute hour day night week weekend month year decade century")
SEASONS = parse_words("spring summer autumn winter")
