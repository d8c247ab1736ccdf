"""A cloze on a predicate gets one answer, from a narrower deletion or from a hint."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Every tree is planar.", "Every tree is {{c1::planar::p…}}."),
        (
            "Every field is an integral domain.",
            "Every field is {{c1::an integral domain::an i… d…}}.",
        ),
        ("Every finite set is closed.", "Every finite set is {{c1::closed::closed or open}}."),
        (
            "A normal distribution has a kurtosis of 3.",
            "A normal distribution has a kurtosis of {{c1::3}}.",
        ),
        (
            "Every basis is independent of the other vectors.",
            "Every basis is {{c1::independent::dependent or independent}} of the other vectors.",
        ),
        (
            "Every gradient is orthogonal to its level set.",
            "Every gradient is {{c1::orthogonal}} to its level set.",
        ),
    ],
)
def test_open_predicate_is_narrowed_or_hinted(draft, text, expected):
    assert draft(text, keeps_hints=True) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Lemma. A graph is a forest iff it is acyclic.",
        "Lemma. If a graph is a tree, then it is planar.",
        "Lemma. The rank of a matrix is the rank of its transpose.",
        "Lemma. There are infinitely many primes.",
    ],
)
def test_determined_answer_gets_no_hint(draft, text):
    [cloze] = draft(text, keeps_hints=True)
    assert cloze.count("::") == 1
