"""The counting functions and tables, against sympy and against enumeration."""

from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
import sympy
from sympy.functions.combinatorial.numbers import stirling

from flashgen.checker.tasks.discrete import _numbers as numbers
from tests.checker.checking import list_card_verdicts


@pytest.mark.parametrize("n", range(1, 10))
def test_the_counting_functions_agree_with_sympy(n):
    assert numbers.count_set_partitions(n) == sympy.bell(n)
    assert numbers.count_set_partitions(n, 3) == stirling(n, 3)
    assert numbers.count_integer_partitions(n) == sympy.partition(n)
    assert numbers.compute_fibonacci(n) == sympy.fibonacci(n)
    assert numbers.compute_order(n, 11) == sympy.n_order(n, 11)
    assert numbers.is_primitive_root(n, 11) == sympy.is_primitive_root(n, 11)


def test_a_sequence_is_graphic_if_some_graph_has_it():
    edges = list(combinations(range(4), 2))
    graphs = (graph for count in range(7) for graph in combinations(edges, count))
    actual = {tuple(sorted(sum(v in edge for edge in it) for v in range(4))) for it in graphs}
    sequences = combinations_with_replacement(range(5), 4)
    assert {it for it in sequences if numbers.is_graphic(*it)} == actual


@pytest.mark.parametrize(
    ("question", "outcomes"),
    [
        (
            "How many ways can 6 people stand in a row with Ann and Bo together?",
            [it for it in permutations(range(6)) if abs(it[0] - it[1]) == 1],
        ),
        (
            "How many ways can 6 people stand in a row with Ann and Bo not adjacent?",
            [it for it in permutations(range(6)) if abs(it[0] - it[1]) > 1],
        ),
        (
            "How many ways can 9 identical pens be given to 3 children, each getting at least 2?",
            [it for it in product(range(2, 10), repeat=3) if sum(it) == 9],
        ),
        (
            "How many surjections are there from a set of 5 elements to a set of 3 elements?",
            [it for it in product(range(3), repeat=5) if len(set(it)) == 3],
        ),
        (
            "How many 3-letter strings over the 26 letters have exactly one vowel?",
            [it for it in product(range(26), repeat=3) if sum(x < 5 for x in it) == 1],
        ),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_count_agrees_with_enumeration(question, outcomes):
    assert set(list_card_verdicts(str(len(outcomes)), question)) == {"holds"}
    assert "wrong" in list_card_verdicts(str(len(outcomes) + 1), question)
