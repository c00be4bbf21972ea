"""English's closed word classes, in lower case."""


def _parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _parse_words("a an the")
POSSESSIVES = _parse_words("my your his her its our their whose")
DEMONSTRATIVES = _parse_words("this that these those")
DETERMINERS = (
    ARTICLES
    | POSSESSIVES
    | DEMONSTRATIVES
    | _parse_words("some any no every each another all both either neither")
)
RELATIVES = _parse_words("who whom which that what whoever whatever whichever")
PRONOUNS = (RELATIVES - {"that"}) | _parse_words(
    "i you he she it we they me him us them mine yours hers ours theirs myself yourself himself"
    " herself itself ourselves yourselves themselves oneself"
)
PREPOSITIONS = _parse_words(
    "about above across after against along although among amongst around as at because before"
    " behind below beneath beside besides between beyond by despite during except for from if in"
    " inside into like near of off on onto out outside over per since than though through"
    " throughout till to toward towards under unless unlike until up upon via whereas whether"
    " while whilst with within without down"
)
SUBORDINATORS = _parse_words("although because if though unless whereas whether while whilst since")
CONJUNCTIONS = _parse_words("and but or nor &")
LINKERS = _parse_words(
    "however therefore thus hence moreover furthermore also so then besides nevertheless yet"
    " consequently additionally meanwhile otherwise instead firstly secondly lastly finally"
)
ADVERBS = LINKERS | _parse_words(
    "not very too just only even still already always never ever often sometimes again here there"
    " now soon quite rather almost really when where why how back away together well ago once"
    " nowadays maybe perhaps else anymore abroad"
)
MODALS = _parse_words(
    "can could may might must shall should will would ca wo sha cannot can't couldn't mustn't"
    " shouldn't won't wouldn't"
)
BE = _parse_words("be am is are was were been being isn't aren't wasn't weren't")
HAVE = _parse_words("have has had having haven't hasn't hadn't")
DO = _parse_words("do does did don't doesn't didn't")
AUXILIARIES = MODALS | BE | HAVE | DO
CONTRACTIONS = _parse_words("'s 'm 'd 're 've 'll n't")
FUNCTION_WORDS = (
    DETERMINERS | PRONOUNS | PREPOSITIONS | CONJUNCTIONS | ADVERBS | AUXILIARIES | CONTRACTIONS
)
SENTENCE_ENDS = _parse_words(". ! ?")
