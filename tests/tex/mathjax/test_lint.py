import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.core import limits
from flashgen.core.diagnostic import RULES
from flashgen.tex.commands import MATHJAX_SIGNATURES
from flashgen.tex.macros import BUILT_IN_MACROS, add_optional_macros, expand_macros
from flashgen.tex.mathjax.lint import find_problems
from tests.tex.mathjax.formulas import BROKEN, MISLEADING, REFUSED, UNKNOWN, VALID

ALL_MACROS = add_optional_macros(BUILT_IN_MACROS)


@pytest.mark.parametrize("tex", VALID)
def test_valid_formulas_have_no_problems(tex):
    assert find_problems(tex) == ()


@pytest.mark.parametrize(
    ("rule", "tex", "location", "message"),
    [("broken-math", *case) for case in BROKEN]
    + [("unknown-command", *case) for case in UNKNOWN]
    + [("broken-math", tex, location, f"`{location}`") for tex, location, _ in MISLEADING],
)
def test_a_problem_has_a_span_and_a_remedy(rule, tex, location, message):
    (problem,) = find_problems(tex)
    assert (problem.rule, tex[problem.start : problem.end]) == (rule, location)
    assert message in problem.message


@pytest.mark.parametrize("tex", REFUSED)
def test_refused_commands_cannot_be_ignored(tex):
    (problem,) = find_problems(tex)
    assert problem.rule == "refused-command"
    assert not RULES[problem.rule].ignorable


def test_a_definition_points_to_macros():
    assert "`macros:`" in find_problems(r"\newcommand{\x}{y}")[0].message


def test_each_unknown_command_is_reported_along_with_a_later_mistake():
    problems = find_problems(r"\foo + \baz + {")
    assert [(problem.rule, problem.start) for problem in problems] == [
        ("unknown-command", 0),
        ("unknown-command", 7),
        ("broken-math", 14),
    ]


def test_built_in_macros_shadow_only_label():
    assert [name for name in ALL_MACROS if name in MATHJAX_SIGNATURES] == ["label"]


@pytest.mark.parametrize("name", ALL_MACROS)
def test_built_in_macros_expand_to_valid_formulas(name):
    tex = f"\\{name}{{x}}"
    assert find_problems(expand_macros(tex, range(len(tex)), ALL_MACROS)[0]) == ()


@pytest.mark.parametrize(
    ("opener", "closer"), [("x^{", "}"), (r"\text{$", "$}"), (r"\sqrt[{", "}]x")]
)
def test_nesting_past_the_limit_is_reported(opener, closer):
    (problem,) = find_problems(opener * 1000 + closer * 1000)
    assert f"nested {limits.MAX_FORMULA_DEPTH} deep" in problem.message


PIECES = [
    *"{}[]^_&#%$' \n\\x1|*",
    "{cases}",
    "{array}",
    *[f"\\{name}" for name in MATHJAX_SIGNATURES][::7],
]
PIECES += [r"\begin", r"\end", r"\left", r"\right", r"\text", r"\frac", r"\sqrt"]


@given(st.lists(st.sampled_from(PIECES[:18]) | st.sampled_from(PIECES)).map("".join))
def test_any_text_gets_problems_that_lie_within_it(tex):
    assert all(0 <= problem.start < problem.end <= len(tex) for problem in find_problems(tex))
