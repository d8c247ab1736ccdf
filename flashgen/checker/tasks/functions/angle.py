"""An angle in other units, and its reference, complementary or supplementary angle."""

import math
from collections.abc import Callable, Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    find_result,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    make_number_claim,
    read_number,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.question import (
    Question,
    define_task,
)

_RADIANS = r"radians?|rad|bogenmaß|radianes|弧度"
_DEGREES = r"degrees?|grad(?:maß)?|degrés|grados|角度"
# Each function maps an angle in radians to another.
_RELATED: dict[str, Callable[[float], float]] = {
    "reference": lambda x: abs(math.remainder(x, math.pi)),
    "complement": lambda x: math.pi / 2 - x,
    "supplement": lambda x: math.pi - x,
}


def generate_claims(question: Question) -> Iterator[Claim]:
    def parse_statement(statement: Statement) -> Expression | None:
        angle = read_number(question, statement)
        is_named = not statement.operators or (
            statement.operators == ("=",) and isinstance(statement.operands[0], nodes.Symbol)
        )
        return (
            angle
            if is_named
            and not collect_names(angle)
            and nodes.INFINITY not in nodes.walk(angle)
            and not nodes.contains_node(angle, (nodes.Call, nodes.Unparsed, nodes.Tuple))
            else None
        )

    angles = question.take_all(parse_statement)
    if len(angles) != 1 or not (result := find_result(question.model)):
        return
    (angle,) = angles
    is_in_degrees = nodes.contains_node(angle, nodes.Degrees)
    related = [name for name in _RELATED if question.mentions(rf"{name}\w*")]
    target = (
        r"(?:\?|=|in|to|into|en|a|many|ins|im|为"
        rf"|成) ?(?:{_RADIANS if is_in_degrees else _DEGREES})"
    )
    is_angle = (
        is_in_degrees or nodes.Symbol("π") in nodes.walk(angle) or question.mentions(_RADIANS)
    )
    if not is_angle or not (related or question.mentions(target)):
        return

    def compute_expected(evaluator: Evaluator) -> list[float]:
        value = evaluate_float(angle, evaluator)
        value = _RELATED[related[0]](value) if related else value
        is_marked = nodes.contains_node(read_number(question, result.statement), nodes.Degrees)
        return (
            [value]
            if is_marked or (is_in_degrees and not related)
            else [math.degrees(value)] + [value] * bool(related)
        )

    yield make_number_claim(question, Quantity("the angle", "", compute_expected), result)


TASK = define_task(
    "angle",
    "An angle converted between degrees and radians, or its reference angle, complement"
    " or supplement.",
    {
        "en": r"radians?|degrees|reference angle|(?:com|sup)plement(?:ary)?",
        "de": "bogenmaß|gradmaß",
        "fr": "degrés",
        "es": "radianes|grados",
        "zh": "弧度|角度",
    },
    generate_claims,
    [
        Example(r"Convert $150^\circ$ to radians.", [r"$5\pi/6$", "2.618"], [r"$6\pi/5$"]),
        Example(
            r"$\frac{3\pi}{4}$ in degrees", [r"$135^\circ$", "135", "135 degrees"], [r"$120^\circ$"]
        ),
        Example(r"Reference angle of $210^\circ$", [r"$30^\circ$"], [r"$60^\circ$"]),
    ],
    known_words=rf"{_RADIANS}|{_DEGREES}|convert|angle|into|how many|measure|rechne|um|ins"
    r"|convertir"
    r"|convierte",
)
