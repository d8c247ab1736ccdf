"""The arc length, area and perimeter of a circular sector."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_quantities,
    read_number,
    select_asked,
)
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Question, define_task

_FORMULAS = {
    "the arc length": (
        r"arc ?length|(?:length of|how long is) (?:the |an |its )?arc"
        r"|bogenlänge|longueur de l'arc"
        r"|longitud del arco|弧长",
        "rt",
        ["s", "L", "l", "ℓ"],
    ),
    "the area": (r"area|fläche\w*|aire|área|面积", "r^2t/2", ["A", "S"]),
    "the perimeter": (r"perimeter|umfang|périmètre|perímetro|周长", "r\\cdot(t+2)", ["P"]),
}


def _take_value(question: Question, label: str, name: str) -> Expression | None:
    match = question.take_match(rf"(?:{label})(?: is| of| measures?|:|为)* ?{{value}}")
    statement = (
        match["value"]
        if match
        else question.take_first(
            lambda it: it if it.operators and it.operands[0] == nodes.Symbol(name) else None
        )
    )
    return read_number(question, statement) if statement else None


def generate_claims(question: Question) -> Iterator[Claim]:
    radius = _take_value(question, "radius|rayon|radio|半径", "r")
    angle = _take_value(
        question, r"angle|\w*winkel|ángulo(?: central)?|圆心角|subtend\w*(?: by)?", "θ"
    )
    if not angle:
        angle = question.take_first(
            lambda it: (
                value if isinstance(value := read_number(question, it), nodes.Degrees) else None
            )
        )
    if not (radius and angle) or question.mentions("segment|chord"):
        return

    def make_quantity(name: str) -> Quantity:
        label, template, heads = _FORMULAS[name]
        goal = fill_template(template, r=radius, t=angle)
        return Quantity(name, label, lambda it: [evaluate_float(goal, it)], heads)

    yield from claim_quantities(question, select_asked(question, [*map(make_quantity, _FORMULAS)]))


TASK = define_task(
    "sector",
    "The arc length, area or perimeter of a circular sector from its radius and angle.",
    {
        "en": "sector|arc|arclength",
        "de": r"kreis(?:sektor|ausschnitt|bogen)s?",
        "fr": "secteur",
        "es": "arco",
        "zh": "扇形",
    },
    generate_claims,
    [
        Example(r"Area of a sector with radius 4 and angle $45^\circ$", [r"$2\pi$"], ["360"]),
        Example(
            r"Sector with $r=3$, $\theta=2$: arc length and area",
            ["$s=6$, $A=9$"],
            ["$s=6$, $A=18$"],
        ),
    ],
    known_words=r"angle|cut off|intercepted|spanned|central|circle|circular|[cmk]?m|rad|degrees"
    r"|subtend\w*",
)
