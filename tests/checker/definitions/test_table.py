"""Each entry against a mutation of itself, and against its listed mistakes."""

import pytest
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Refuted, Verified
from flashgen.checker.definitions.matching import Comparator, list_variants, read_formulas
from flashgen.checker.definitions.table import load_entries


@pytest.mark.parametrize("entry", load_entries().values(), ids=list(load_entries()))
def test_each_variant_is_verified_and_each_mistake_is_refuted(entry):
    mistakes = [it for tex in entry.mistakes for it in read_formulas(tex, entry)]
    for variant in list_variants(entry):
        assert isinstance(Comparator(entry, Budget()).decide_formula(variant), Verified)
        mistakes.append(replace(variant, body=nodes.Product((nodes.Number("11"), variant.body))))
    for mistake in mistakes:
        assert isinstance(Comparator(entry, Budget()).decide_formula(mistake), Refuted)
