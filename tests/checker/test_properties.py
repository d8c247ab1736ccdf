"""Random expressions, printed by sympy, against values that sympy computed."""

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.checker.checking import check_card, list_card_verdicts

X = sympy.Symbol("x", real=True)
NUMBERS = st.one_of(
    st.integers(-9, 30).map(sympy.Integer),
    st.builds(sympy.Rational, st.integers(-9, 9), st.integers(2, 9)),
    st.sampled_from([sympy.pi, sympy.E]),
)
FUNCTIONS = (
    sympy.sin, sympy.cos, sympy.atan, sympy.tanh, sympy.Abs,
    lambda a: sympy.sqrt(a**2 + 1), lambda a: sympy.log(a**2 + 2),
    lambda a: sympy.exp(sympy.sin(a)),
)  # fmt: skip


def extend(parts):
    return st.one_of(
        st.builds(lambda a, b: a + b, parts, parts),
        st.builds(lambda a, b: a - b, parts, parts),
        st.builds(lambda a, b: a * b, parts, parts),
        st.builds(lambda a, b: a / (b**2 + 1), parts, parts),
        st.builds(lambda a, n: a**n, parts, st.integers(2, 3)),
        st.builds(lambda f, a: f(a), st.sampled_from(FUNCTIONS), parts),
    )


CLOSED = st.recursive(NUMBERS, extend, max_leaves=6)
SMOOTH = st.recursive(
    st.one_of(st.just(X), st.integers(1, 3).map(sympy.Integer)), extend, max_leaves=4
)


def to_tex(expression):
    return sympy.latex(expression, ln_notation=True, inv_trig_style="full")


@given(CLOSED, st.integers(2, 6), st.sampled_from([-7, -3, 3, 50]))
def test_a_value_holds_and_a_changed_one_does_not(expression, places, change):
    value = expression.evalf(30)
    assume(not expression.is_Atom and 1e-3 < abs(value) < 1e8)
    right, changed = (f"{float(value) + n * 10**-places:.{places}f}" for n in (0, change))
    assert list_card_verdicts(rf"${to_tex(expression)}\approx {right}$") == ["holds"]
    assert list_card_verdicts(rf"${to_tex(expression)}\approx {changed}$") == ["wrong"]


def get_answer_verdict(question, answer):
    (claim,) = [
        it for it in check_card(question=question, answer=answer).claims if it.answers_question
    ]
    return claim.verdict


@given(SMOOTH)
def test_an_expanded_form_holds_and_a_changed_one_is_wrong(expression):
    assume(expression.has(X) and not expression.is_Atom)
    question, expanded = f"Simplify ${to_tex(expression)}$.", sympy.expand(expression)
    assert get_answer_verdict(question, f"${to_tex(expanded)}$") == "holds"
    assert get_answer_verdict(question, f"${to_tex(expanded + X**2 + 1)}$") == "wrong"


@settings(max_examples=30)
@given(SMOOTH)
def test_a_derivative_holds_and_a_changed_one_is_wrong(expression):
    assume(expression.has(X) and not expression.is_Atom and not expression.has(sympy.Abs))
    derivative = expression.diff(X)
    left = rf"\frac{{d}}{{dx}}\left({to_tex(expression)}\right)"
    assert list_card_verdicts(f"${left}={to_tex(derivative)}$") == ["holds"]
    assert list_card_verdicts(f"${left}={to_tex(derivative + X**2 + 1)}$") == ["wrong"]
