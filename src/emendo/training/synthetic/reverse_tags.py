"""Applying the tags that a reverse tagger, which maps targets to sources, has sampled."""

import random
from collections.abc import Sequence

from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_derivations
from emendo.models.tagger.tags import Action, Tag, convert_tag_to_edit
from emendo.text.casing import capitalize, match_case
from emendo.text.tokens import PLACEHOLDER, Sentence
from emendo.training.synthetic.phrase_errors import misspell_word


def apply_reverse_tags(
    sentence: Sentence,
    tags: Sequence[tuple[Tag | None, Tag | None]],
    lexicon: Lexicon,
    rng: random.Random,
) -> Sentence:
    """`tags` has a token tag and a gap tag for each token, and then for the sentence's end."""
    output: list[str] = []
    end = 0
    for index, (token_tag, gap_tag) in enumerate(tags):
        if index < end:
            continue
        if gap_tag and (edit := convert_tag_to_edit(gap_tag, sentence, index, lexicon)):
            output += edit.replacement
        tokens = sentence[index : index + 1]
        if token_tag and tokens and tokens != (PLACEHOLDER,):
            if edit := convert_tag_to_edit(token_tag, sentence, index, lexicon):
                tokens, end = edit.replacement, edit.end
            else:
                tokens = (_sample_open_error(tokens[0], token_tag.action, lexicon, rng),)
        if not index and output and tokens and tokens[0] != "I" and tokens[0].istitle():
            is_name = lexicon.is_unknown(tokens[0].lower())  # People -> The people
            tokens = tokens if is_name else (tokens[0].lower(), *tokens[1:])
        output += tokens
    first_tag = tags[0][0]
    if output and first_tag and first_tag.action is Action.DELETE and sentence[0].istitle():
        output[0] = capitalize(output[0])
    return tuple(output) or sentence


def _sample_open_error(token: str, action: Action, lexicon: Lexicon, rng: random.Random) -> str:
    """Return an error for a tag that names no replacement. It may be the token itself."""
    if action is Action.DERIVE and (derivations := find_derivations(lexicon, token)):
        weights = [4 ** lexicon.get_zipf(word) for word in derivations]
        return match_case(rng.choices(derivations, weights)[0], reference=token)
    can_misspell = token.islower() and token.isalpha() and len(token) > 3
    return misspell_word(token, rng) if can_misspell and rng.random() < 0.5 else token
