"""Pairing British spellings with American ones."""

import re
from collections.abc import Iterator, Mapping, Set

# Pairs of a British pattern and its American replacement: regular differences, then single stems.
_DIFFERENCES = [
    (re.compile(british), american)
    for british, american in (
        pair.split("/")
        for pair in """
            our/or is(?=[eia])/iz ys(?=[eia])/yz ll(?=[eio])/l (?<=[ilo])l(?=$|s$|ment|ful)/ll
            ae(?!r)/e oe(?!s$)/e (?<=[btgc])re(?=$|s$|piece|fold|goer)/er (?<=[btg])r(?=ed$|ing$)/er
            ence/ense ogue/og ogu(?=[ie])/og (?<=[dg])ement/ment geing/ging pp(?=[ei])/p
            sulph/sulf scept/skept cos(?=[yi])/coz moul/mol smould/smold plough/plow grey/gray
            aluminium/aluminum artefact/artifact aeroplane/airplane jewellery/jewelry pyjama/pajama
            moustache/mustache omelette/omelet cheque(?=s?$|book)/check chequer/checker ^tyre/tire
            ^kerb/curb programme/program practis/practic manoeuvr(?=[ei][dn])/maneuver
            manoeuvre/maneuver speciality/specialty specialities/specialties draught/draft
            liquorice/licorice mollusc/mollusk ^storey$/story ^storeys$/stories ^maths$/math
        """.split()
    )
]
# Both spellings of each pair are correct in both dialects, so neither is corrected.
_EQUIVALENT_SPELLINGS = """
    learnt/learned spelt/spelled burnt/burned dreamt/dreamed smelt/smelled spoilt/spoiled
    leant/leaned spilt/spilled towards/toward afterwards/afterward amongst/among whilst/while
    judgement/judgment acknowledgement/acknowledgment catalogue/catalog prised/prized
"""


def pair_dialect_spellings(lists: Mapping[str, Set[str]]) -> dict[str, tuple[str, str]]:
    """Map each dialect-specific word in SCOWL's `lists` to its dialect and its counterpart.

    The suffix -ize is correct in both dialects, as in Oxford spelling.
    """
    american = lists["american"] | lists["english"]
    british = lists["british"] | lists["british_z"] | lists["english"]
    variants = {}
    for word in sorted(
        filter(str.islower, british - american), key=lambda word: word in lists["british"]
    ):
        spellings = [
            *_generate_american_spellings(word),
            *(
                b
                for a in _generate_american_spellings(word)
                for b in _generate_american_spellings(a)
            ),
        ]
        # Words common to both dialects rank last, so that "equalised" does not match "equaled".
        matches = sorted(
            american & set(spellings),
            key=lambda spelling: (spelling in lists["english"], spellings.index(spelling)),
        )
        if matches:
            variants[word] = ("GB", matches[0])
            if matches[0] not in british:
                variants[matches[0]] = ("US", word)
    for pair in _EQUIVALENT_SPELLINGS.split():
        word, other = pair.split("/")
        variants[word], variants[other] = ("", other), ("", word)
    return variants


def _generate_american_spellings(word: str) -> Iterator[str]:
    for british, american in _DIFFERENCES:
        for match in british.finditer(word):
            yield word[: match.start()] + american + word[match.end() :]
