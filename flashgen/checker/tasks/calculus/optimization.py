"""The standard optimization problems: a fence, two numbers and a box."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Refuted
from flashgen.algebra.environment import collect_names
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_number,
    make_claim,
    make_number_claim,
)
from flashgen.checker.toolkit.calculus.measurements import list_measurements
from flashgen.checker.toolkit.calculus.question import Question

_BOUNDARY = (
    r"river|wall|barn|house|(?:a|the|existing) building|stream|canal|(?:three|fourth|one) sides?"
)
_OTHER_CONDITIONS = (
    r"divid\w+|partition\w*|pens|adjacent|costs?|gate|semicirc\w+|parallel|four|walls|inscribed"
    r"|integers?|whole|at least|at most|twice|times|distinct|different|primes?|odd|even|cubes?"
    r"|three(?! sides)"
)
_LARGEST = r"largest|max\w*|greatest|biggest|as large"
_SMALLEST = r"smallest|min\w*|least|as small"


class _Problem(NamedTuple):
    """The question has each of `patterns`, and one number p. `values` are formulas in p."""

    patterns: Sequence[str]
    objective: str
    optimum: str
    arguments: Sequence[str]


# fmt: off
_PROBLEMS = (
    _Problem((_LARGEST, r"rectang\w+", "fenc\\w+|perimeter", _BOUNDARY), "area", "p^2/8", ("p/4",
    "p/2")),
    _Problem((_LARGEST, r"rectang\w+", "fenc\\w+|perimeter"), "area", "p^2/16", ("p/4",)),
    _Problem((_SMALLEST, r"rectang\w+", rf"area(?: of| is)? {PLACEHOLDER}",
    rf"\A(?!.*(?:{_BOUNDARY}))\w+"), "perimeter", r"4\sqrt{p}", (r"\sqrt{p}",)),
    _Problem((_LARGEST, r"two (?:\S+ )?numbers",
    rf"(?:sum|add|add up)(?: of| is| to)? {PLACEHOLDER}"), "product", "p^2/4", ("p/2",)),
    _Problem((_SMALLEST, "two positive (?:real )?numbers", rf"product(?: of| is)? {PLACEHOLDER}"),
    "sum", r"2\sqrt{p}", (r"\sqrt{p}",)),
    _Problem((_LARGEST, "corners?", "box", "sheet|cardboard"), "volume", "2p^3/27", ("p/6",
    "2p/3")),
    _Problem((_LARGEST, r"open|no (?:top|lid)|without a (?:top|lid)", "box", "surface area"),
    "volume", r"\sqrt{p^3/108}", (r"\sqrt{p/3}", r"\sqrt{p/12}")),
    _Problem((_LARGEST, "box", "surface area"), "volume", r"\sqrt{p^3/216}", (r"\sqrt{p/6}",)),
)
# fmt: on


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = Question(model)
    problem = next((it for it in _PROBLEMS if all(map(question.mentions, it.patterns))), None)
    if (
        not problem
        or question.mentions(_OTHER_CONDITIONS)
        or not question.mentions(problem.objective)
    ):
        return
    values = {
        it.value
        for it in list_measurements(question)
        if not it.after.startswith((" sides", "sides"))
    }
    if len(values) != 1 or (question.mentions("squares?") and problem.objective != "volume"):
        return
    (given,) = values
    if question.passage.search(
        r"dimensions?|width|length|how (?:long|wide)|which|size|(?:find|what are) (?:the"
        r"|two) (?:\w+ )?numbers"
    ):
        results = [
            it
            for it in list_results(model)
            if not collect_names(it.expression) and not isinstance(it.head, nodes.Sum)
        ]
        expected = [fill_template(it, p=given) for it in (*problem.arguments, problem.optimum)]
        sides = {nodes.strip_unit(it.expression) for it in results}
        if len(results) == len(problem.arguments) == 2 > len(sides) and problem.objective == "area":
            refutation = Refuted(counterexample="the sides are not equal")
            yield make_claim(question, lambda _: refutation, "the shape", [results[1].statement])
        elif len(results) == len(model.answer.statements) <= 3:
            quantity = Quantity("the optimum", "", lambda _: expected)
            for result in (it for it in results if not isinstance(it.expression, nodes.Product)):
                yield make_number_claim(question, quantity, replace(result, is_certain=True))
    else:
        optimum = fill_template(problem.optimum, p=given)
        yield from claim_number(
            question, f"the optimal {problem.objective}", lambda _: [optimum], problem.objective
        )


TASK = Task(
    "optimization",
    "The optimum of a fenced rectangle, of two numbers with a given sum or product, or of a box.",
    {"en": r"fenc(?:e|ing)|perimeter|two (?:\S+ ){0,2}numbers|box"},
    generate_claims,
    [
        Example("What is the largest area of a rectangle with perimeter 40?", ["100"], ["200"]),
        Example("Two numbers have sum 12. What is their largest product?", ["36"], ["35"]),
        Example(
            "40 m of fence enclose a rectangular bed against a wall. Find the maximum area.",
            ["200 m²"],
            ["100 m²"],
        ),
    ],
)
