"""A point converted between Cartesian and polar coordinates."""

import math
import re
from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    is_stated_as,
    make_claim,
    read_number,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.question import (
    Question,
    define_task,
    get_pair,
)
from flashgen.checker.toolkit.wording import format_head

_TARGET = r"\b(?:to|into|find|what are|a|en)(?: the| its| coordenadas| coordonnées)? "
_POLAR = r"polar\w*|polaires?|极坐标"
_CARTESIAN = r"cartesian|rectangular|kartesisch\w*|cartésiennes?|cartesianas?|直角坐标"


def _read_coordinates(
    question: Question, statements: Sequence[Statement], names: Sequence[str]
) -> tuple[Expression, Expression, list[Statement]] | None:
    """Read the last pair, or else the last value of each of the two `names`."""
    for statement in reversed(statements):
        if (pair := get_pair(statement.operands[-1])) and not collect_names(*pair):
            return *pair, [statement]
    first, second = (
        [
            it
            for it in statements
            if it.operators
            and set(it.operators) <= {"=", "≈"}
            and isinstance(head := it.operands[0], nodes.Symbol)
            and head.name in name
        ]
        for name in names
    )
    if not (first and second):
        return None
    return (
        read_number(question, first[-1]),
        read_number(question, second[-1]),
        [first[-1], second[-1]],
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    goal = question.passage.search(
        rf"{_TARGET}(?P<system>{_POLAR}|{_CARTESIAN})"
    ) or question.passage.search(
        rf"(?P<system>{_POLAR}|{_CARTESIAN})(?! ?(?:point|coordinates {{_}}|{{_}}))"
    )
    if not goal or not re.search(rf"{_POLAR}|theta|θ", question.passage.text.lower()):
        return
    is_from_polar = not re.fullmatch(_POLAR, goal.get_words("system"))
    names = [("x", "y"), ("rρ", "θφϕ")]
    given = _read_coordinates(question, question.unread, names[is_from_polar])
    stated = _read_coordinates(question, question.model.answer.statements, names[not is_from_polar])
    if not (given and stated) or collect_names(*given[:2], *stated[:2]):
        return
    question.mark_read(*given[2])
    question.take_all(lambda it: (set(it.operators) <= set("<>≤≥∈") and it.operators) or None)
    question.take_all(
        lambda it: (not it.operators and format_head(it) in ("(r,θ)", "(x,y)")) or None
    )

    def decide_answer(evaluator: Evaluator) -> Decision:
        u, v = (evaluate_float(it, evaluator) for it in given[:2])
        if is_from_polar:
            angles = (
                [v]
                if nodes.contains_node(given[1], nodes.Degrees) or abs(v) < 7
                else [v, math.radians(v)]
            )
            points = [(u * math.cos(it), u * math.sin(it)) for it in angles]
        else:
            radius, angle = math.hypot(u, v), math.atan2(v, u)
            points = [(radius * (-1) ** k, angle + k * math.pi) for k in (0, 2, -2, 1, -1, 3, 4)]
            points += [(r, math.degrees(it)) for r, it in points]
        if any(
            is_stated_as(a, stated[0], evaluator) and is_stated_as(b, stated[1], evaluator)
            for a, b in points
        ):
            return Verified("the coordinates were recomputed")
        return Refuted(
            counterexample="expected ({}, {})".format(
                *(format_value(round(it, 9)) for it in points[0])
            )
        )

    yield make_claim(question, decide_answer, "the point", stated[2])


TASK = define_task(
    "polar-coordinates",
    "A point converted between Cartesian and polar coordinates.",
    {
        "en": r"polar|(?:cartesian|rectangular) coord\w+",
        "de": "polarkoordinaten",
        "fr": "polaires",
        "es": "polares",
        "zh": "极坐标",
    },
    generate_claims,
    [
        Example(
            "Convert $(-1,-1)$ to polar coordinates.",
            [r"$(\sqrt2,5\pi/4)$", r"$r=\sqrt2$, $\theta=-135^\circ$"],
            [r"$(\sqrt2,\pi/4)$"],
        ),
        Example(
            r"Convert the polar point $(4,\pi/6)$ to Cartesian coordinates.",
            [r"$(2\sqrt3,2)$"],
            [r"$(2,2\sqrt3)$"],
        ),
    ],
    known_words=f"{_CARTESIAN}|convert|coordinates|coords|into|koordinaten|coordonnées|coordenadas",
)
