"""The lint rules, tested with their own examples."""

import pytest

from flashgen.checker.markup import lint_markup
from flashgen.checker.rules import get_rules
from flashgen.core.diagnostic import RULES
from tests.formats.reading import make_block_file, read_source

EXAMPLES = [
    pytest.param(rule.name, example, id=f"{rule.name}: {example.description}")
    for rule in get_rules()
    for example in rule.examples
]


def lint_text(text, key="answer"):
    (note,), findings = read_source(make_block_file(text, key))
    return findings + lint_markup(note)


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_example(name, example):
    assert [diagnostic.rule for diagnostic in lint_text(example.incorrect)] == [name]
    assert lint_text(example.correct) == []


def test_every_rule_has_a_severity_and_examples():
    names = [rule.name for rule in get_rules() if rule.examples and rule.name in RULES]
    assert len(set(names)) == len(get_rules()) >= 4


@pytest.mark.parametrize(
    "text", [r"$\Var(X) + \Cov(X, Y)$", r"$\Tr A + \diag(v)$", r"$\ce{^14C}$", "`{{c1:x}}`"]
)
def test_valid_notation_is_not_reported(text):
    assert lint_text(text) == []


@pytest.mark.parametrize(("name", "is_suggested"), [("Mor", False), ("Obj", False), ("fraq", True)])
def test_only_a_similar_command_is_suggested(name, is_suggested):
    (diagnostic,) = lint_text(f"$\\{name}$")
    assert ("Did you mean" in diagnostic.message) == is_suggested


def test_a_formula_is_checked_with_its_cloze_hidden():
    (diagnostic,) = lint_text(r"${{c1::a::\zzz}}$", "cloze")
    assert diagnostic.rule == "unknown-command"
    assert diagnostic.message.startswith("with this cloze hidden")
