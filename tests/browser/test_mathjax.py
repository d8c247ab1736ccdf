"""Compares the command table and the lint with Anki's own MathJax."""

import random
import re
from html import escape

import pytest

from flashgen.tex import commands as table
from flashgen.tex.mathjax.lint import find_problems
from tests.tex.mathjax.formulas import BROKEN, MISLEADING, UNKNOWN, VALID

COMMANDS = {f"\\{name}": signature for name, signature in table.MATHJAX_SIGNATURES.items()}
KNOWN = """(kind) => {
  const handler = MathJax.startup.document.inputJax[0].parseOptions.handlers.get(kind);
  return [...handler._configuration].flatMap(({ item }) => [...item.map.keys()]);
}"""
REJECTS = """(formulas) => formulas.map((tex) => {
  try {
    return /<merror|<mtext mathcolor="red">/.test(MathJax.tex2mml(tex));
  } catch {
    return true;
  }
})"""
EXAMPLES = {"m": "{a}", "t": "{a}", "r": "{1}", "g": "{a}", "d": "(", "l": "{1em}", "v": "|a|"}


@pytest.fixture
def find_rejected(reviewer):
    """Those of some formulas on which MathJax shows an error or a red command."""
    reviewer.show_html(r"\(x\)")  # which loads it

    def find_rejected(formulas):
        verdicts = reviewer.page.evaluate(REJECTS, formulas)
        return [tex for tex, is_rejected in zip(formulas, verdicts, strict=True) if is_rejected]

    return find_rejected


def format_call(name, signature):
    return name + "".join(EXAMPLES.get(kind, "") for kind in signature)


def test_the_names_are_exactly_those_that_mathjax_has(reviewer):
    reviewer.show_html(r"\(x\)")
    macros, environments, delimiters = (
        set(reviewer.page.evaluate(KNOWN, kind)) for kind in ("macro", "environment", "delimiter")
    )
    # A delimiter's name has its backslash. `\\>` is a space, and `>` a delimiter too.
    commands = {f"\\{name}" for name in macros - delimiters} | {r"\>"}
    commands |= {name for name in delimiters if name.startswith("\\")}
    assert set(COMMANDS) - {"\\\t", "\\\n", r"\of", r"\endtoggle"} == commands | {"\\\xa0"}
    assert set(table.ENVIRONMENT_SIGNATURES) == environments
    assert delimiters == table.DELIMITERS


def test_a_command_with_all_its_arguments_or_one_short_gets_the_same_verdict(find_rejected):
    calls = {
        format_call(name, signature): (name, signature) for name, signature in COMMANDS.items()
    }
    complete_calls = [tex for tex in calls if not is_refused(tex) and "label" not in tex]
    usable = sorted(
        set(complete_calls) - set(find_rejected(complete_calls))
    )  # the rest need a specific context
    assert len(usable) > 900
    assert [tex for tex in usable if find_problems(tex)] == []
    incomplete_calls = [
        format_call(name, signature[:-1]) for name, signature in map(calls.get, usable) if signature
    ]
    assert [tex for tex in incomplete_calls if find_problems(tex)] == find_rejected(
        incomplete_calls
    )


def is_refused(tex):
    return any(problem.rule == "refused-command" for problem in find_problems(tex))


def test_scripts_reported_as_needing_braces_fail_in_mathjax(find_rejected):
    names = sorted(f"\\{name}" for name in table.NEEDS_BRACES_AS_SCRIPT)
    formulas = [f"x^{format_call(name, COMMANDS[name])} y" for name in names]
    assert find_rejected(formulas) == formulas


def test_the_packages_that_may_be_required_are_loaded_already(find_rejected):
    assert find_rejected([rf"\require{{{name}}}" for name in table.PACKAGES]) == []


def test_our_examples_get_the_same_verdicts(find_rejected):
    bad = [tex for tex, *_ in BROKEN + UNKNOWN]
    assert find_rejected(VALID + bad) == bad


def test_formulas_reported_as_misleading_render_differently(reviewer):
    for tex, _, shown in MISLEADING:
        assert reviewer.show_html(f"\\({escape(tex)}\\)").formulas == [shown]


def test_single_token_mutations_get_the_same_verdicts(find_rejected):
    mutations = set()
    rng = random.Random(1)
    for tex in VALID:
        if re.search(r"%|\\(text|tag|require|verb|root|ce|href|bbox|unicode|fcolorbox)", tex):
            continue  # judged more strictly on purpose, or with a syntax of their own
        tokens = re.findall(r"\\[a-zA-Z]+|\\.|.", tex, re.DOTALL)
        for index, token in enumerate(tokens):
            for replacement in ("", f"{token} {token}", rng.choice("{}^_&")):
                mutations.add("".join([*tokens[:index], replacement, *tokens[index + 1 :]]))
    rejected_by_mathjax = set(find_rejected(sorted(mutations)))
    rejected_by_lint = {tex for tex in mutations if find_problems(tex)}
    assert len(rejected_by_mathjax) > 200
    assert rejected_by_lint - rejected_by_mathjax == set()
    assert len(rejected_by_mathjax - rejected_by_lint) < len(rejected_by_mathjax) * 0.02, (
        rejected_by_mathjax - rejected_by_lint
    )
