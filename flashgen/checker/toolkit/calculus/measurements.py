"""The numbers of a word problem, each with the words around it."""

import re

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.checker.toolkit.calculus.answers import read_number
from flashgen.checker.toolkit.calculus.question import Question
from flashgen.checker.toolkit.wording import read_text

# In each group, the spellings of one unit.
_LENGTH_UNITS = (
    "mm|millimet(?:er|re)s?", "cm|centimet(?:er|re)s?", "m|met(?:er|re)s?", "km|kilomet(?:er|re)s?",
    r"inch(?:es)?|in(?=[./^²³])", r"ft|feet|(?<=[\d-])foot"
    r"|(?<=\d )foot", "yd|yards?", "mi|miles?", "lit(?:er|re)s?|gallons?",
    "hectares?|acres?",
)  # fmt: skip
_TIME_UNITS = ("s|sec|seconds?", "min|minutes?", "h|hr|hours?")


class Measurement(Struct, frozen=True):
    """`before` is its sentence up to it, and `after` the rest, which starts with its unit."""

    value: Expression
    before: str
    after: str


def list_measurements(question: Question) -> list[Measurement]:
    """Return nothing if the card mixes units, which these tasks do not convert."""
    text = f"{read_text(question.passage)} {read_text(question.model.answer)}".lower()
    for units, prefix in (
        (_LENGTH_UNITS, "(?<![a-z'])"),
        (_TIME_UNITS, "(?:/|per )"),
    ):
        if sum(bool(re.search(rf"{prefix}(?:{it})(?![a-z])", text)) for it in units) > 1:
            return []
    measurements = []
    for statement in question.passage.statements:
        value, head = read_number(question, statement), statement.operands[0]
        if not (collect_names(value) or nodes.contains_node(value, nodes.Unparsed)):
            before, after = question.passage.split_at(statement)
            name = f" {statement.get_text(head)} =" if statement.operators else ""
            symbols = [
                it.unit
                for it in nodes.walk(statement.operands[-1])
                if isinstance(it, nodes.Quantity)
            ]
            rest = "/".join(symbols) + after
            measurements.append(
                Measurement(
                    value, re.split(r"[.?] ", before)[-1] + name, re.split(r"[.?] ", rest)[0]
                )
            )
    return measurements
