import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgen.analysis.literals import list_required_literals
from flashgen.analysis.phrase import Phrase, PhraseIndex


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("mean|average", ["mean", "average"]),
        (r"derivatives?|(?:in|de)creas\w+", ["derivative", "creas"]),
        (r"\\?(?:sin|cos)", ["sin", "cos"]),
        (r"\|a\|\.?|f(?=\(x)", ["|a|", "(x"]),
        (r"(?:arc)?tan|[ab]{1,3}", ["tan", ""]),
        (r"(?<!non-)x", ["x"]),
    ],
)
def test_each_alternative_has_a_required_literal(pattern, expected):
    assert list_required_literals(pattern) == expected


ATOMS = st.sampled_from(["a", "b", "ab", ".", r"\w", "[a|(]", r"\(", r"\u0061", r"\{", " "])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map("|".join),
        st.tuples(ATOMS, st.sampled_from(["?", "*", "+", "{0,2}", "+?"])).map("".join),
        st.tuples(
            st.sampled_from(["(?:", "(", "(?=", "(?!"]), inner, st.sampled_from([")", ")?", ")+"])
        ).map("".join),
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PATTERNS, st.text("ab ({", max_size=6))
def test_a_text_that_matches_contains_a_required_literal(pattern, text):
    literals = list_required_literals(pattern)
    assert not re.search(pattern, text) or any(literal in text for literal in literals)


def test_a_phrase_matches_whole_words_in_any_case():
    assert Phrase("mean").is_in("The Mean.")
    assert Phrase(r"\\iint").is_in(r"\displaystyle\iint")
    assert not Phrase("mean").is_in("meanwhile")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PATTERNS, st.text("ab ({", max_size=6))
def test_a_phrase_and_an_index_agree_with_the_whole_pattern(words, text):
    expected = bool(Phrase(words).pattern.search(text))
    assert Phrase(words).is_in(text) == expected
    assert PhraseIndex([("key", words)]).find_keys(text) == ({"key"} if expected else set())
