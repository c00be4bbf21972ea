from functools import partial

import pytest

from emendo.checking.cache_keys import compute_value_digest
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.registry import SYNTAXES, read_prose


def test_each_syntax_has_a_reproducible_digest():
    for syntax in SYNTAXES:
        source = '{"nbformat": 4, "cells": []}' if syntax == "notebook" else "# It is *good*.\n"
        first, second = (compute_value_digest(read_prose(source, syntax)) for _ in range(2))
        assert first == second, syntax


def test_the_digest_covers_the_state_of_objects_and_callables():
    builders = [ProseBuilder("text"), ProseBuilder("text")]
    builders[1].mark_quoted(0, 1)
    closures = [(lambda value: lambda: value)(index) for index in range(2)]
    methods = [builder.build for builder in builders]
    partials = [partial(read_prose, text) for text in ("a", "b")]
    assert len(set(map(compute_value_digest, builders + closures + methods + partials))) == 8


def test_a_value_with_inaccessible_state_is_refused():
    with pytest.raises(TypeError, match="cannot compute a digest of a list_iterator"):
        compute_value_digest(iter([]))
