"""Related rates of a growing sphere, circle, cube or square, and of a sliding ladder."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.calculus.answers import (
    claim_number,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.measurements import Measurement, list_measurements
from flashgen.checker.toolkit.calculus.question import (
    Question,
)

# Each measure of a shape is a coefficient times a power of its radius or side.
_SHAPES: dict[str, dict[str, tuple[float, int]]] = {
    r"spher\w+|snowball": {
        "radius": (1, 1),
        "diameter": (2, 1),
        "area": (4 * math.pi, 2),
        "volume": (4 * math.pi / 3, 3),
    },
    r"circle|circular (?:ripple|\w+ spill|\w+ slick|puddle|disk|plate)": {
        "radius": (1, 1),
        "diameter": (2, 1),
        "area": (math.pi, 2),
        "perimeter": (math.tau, 1),
    },
    "cube": {"side": (1, 1), "area": (6, 2), "volume": (1, 3)},
    r"(?:a|the) square": {"side": (1, 1), "area": (1, 2), "perimeter": (4, 1)},
}
_MEASURES = {
    "radius": r"radius|\br =|\bdr\b", "diameter": "diameter", "side": r"\bsides?\b|\bedges?\b"
    r"|\b[sx] =",
    "area": r"\barea", "perimeter": "perimeter|circumference", "volume": r"volume|pumped|\bair\b"
    r"|\bgas\b",
}  # fmt: skip
_RATE_UNIT = r"[^ ]*(?: \w+){0,3}? ?(?:/|per )"
_ASKING = r"how (?:fast|quickly)|at what rate|(?:find|what is) the rate|rate of (?:change|increase)"
_RATE_SYMBOL = r"d\}?[av](?= ?/ ?dt|\}\{d)"
_OTHER_SHAPES = (
    r"cone|conical|cylind\w+|hemispher\w+|tank|bowl|inscribed|angle|triangle|shadow|diagonal"
)


def _find_measure(words: str, choose: Callable[..., tuple[int, str]]) -> str:
    found = [
        (match.start(), name) for name, it in _MEASURES.items() for match in re.finditer(it, words)
    ]
    return choose(found, default=(0, ""))[1]


def _compute_shape_rate(
    measures: Sequence[tuple[float, int]],
    rate: Measurement,
    state: Measurement,
    evaluator: Evaluator,
) -> float:
    """`measures` belong to `rate`, to `state` and to the rate that is asked for."""
    (a, p), (b, q), (c, r) = measures
    size = (abs(evaluate_float(state.value, evaluator)) / b) ** (1 / q)
    if not 1e-30 < size < 1e30:
        raise EvaluationError("the size of the shape is out of range")
    return float(evaluate_float(rate.value, evaluator) * c * r / (a * p) * size ** (r - p))


def _read_ladder(rate: Measurement, lengths: Sequence[Measurement], goal: str) -> Expression | None:
    """One end moves at `rate`, and the rate of the other end is asked for."""
    is_top_moving, asks_top = (
        bool(re.search(r"\btop\b", it)) for it in (rate.before, re.split(r"\bwhen\b", goal)[0])
    )
    ladder, state = lengths
    is_height = bool(re.search("ground|floor|high|up the", state.after))
    if (
        is_top_moving == asks_top
        or not re.search(r"\bwhen\b", state.before)
        or is_height != bool(re.search(r"when.*\b(?:top|reaches)\b", state.before))
    ):
        return None
    template = (
        r"\frac{vx}{\sqrt{l^2-x^2}}" if is_height == is_top_moving else r"\frac{v\sqrt{l^2-x^2}}{x}"
    )
    return fill_template(template, v=rate.value, x=state.value, l=ladder.value)


def _read_cone(
    question: Question, rates: Sequence[Measurement], states: Sequence[Measurement], goal: str
) -> Expression | None:
    """Return the rate of the level in a conical or cylindrical tank that is being filled."""
    radii = [it for it in states if re.search(r"radius(?: of| is| at the top is)? \Z", it.before)]
    depths = [it for it in states if re.search(r"\bwhen\b", it.before) and it not in radii]
    heights = [it for it in states if it not in radii + depths]
    is_level = re.search("level|depth", goal) and not question.mentions("leak\\w*|diameter|up")
    if (
        not is_level
        or len(rates) != 1
        or len(radii) != 1
        or not re.match(r"\S*(?:³|\^3)", rates[0].after)
    ):
        return None
    if question.mentions(r"cylind\w+") and not question.mentions("horizontal|side"):
        return fill_template(r"q/(\pi r^2)", q=rates[0].value, r=radii[0].value)
    if not question.mentions("cone|conical") or not len(depths) == len(heights) == 1:
        return None
    return fill_template(
        r"q/(\pi\cdot(r h/H)^2)",
        q=rates[0].value,
        r=radii[0].value,
        h=depths[0].value,
        H=heights[0].value,
    )


def _read_separation(
    question: Question, rates: Sequence[Measurement], states: Sequence[Measurement]
) -> Expression | None:
    """Two objects leave one point together at right angles, so their distance grows steadily."""
    is_square = question.mentions("north|south") and question.mentions("east|west")
    is_together = question.mentions(r"same (?:point|place|intersection)") and not question.mentions(
        "noon|before|earlier"
    )
    if not (is_square and is_together) or len(rates) != 2 or states[1:]:
        return None
    return fill_template(r"\sqrt{u^2+v^2}", u=rates[0].value, v=rates[1].value)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = Question(model)
    measurements = list_measurements(question)
    rates = [it for it in measurements if re.match(_RATE_UNIT, it.after)]
    states = [it for it in measurements if it not in rates]
    asking = question.passage.search(rf"(?:{_ASKING})(?P<goal>[^?.]*)")
    symbol = re.search(_RATE_SYMBOL, question.passage.text.lower())
    if not (asking or symbol) or question.mentions("later|percent"):
        return
    goal = (
        asking.get_words("goal") if asking else "volume" if symbol and "v" in symbol[0] else "area"
    )
    if formula := _read_cone(question, rates, states, goal) or _read_separation(
        question, rates, states
    ):
        yield from claim_number(question, "the rate", lambda _: [formula, nodes.Negation(formula)])
    if len(rates) != 1 or question.mentions(f"{_OTHER_SHAPES}|after"):
        return
    (rate,) = rates
    if question.mentions("ladder"):
        if (
            len(states) == 2
            and not re.search("area", goal)
            and (speed := _read_ladder(rate, states, goal))
        ):
            yield from claim_number(question, "the rate", lambda _: [speed, nodes.Negation(speed)])
        return
    shapes = [it for pattern, it in _SHAPES.items() if question.mentions(pattern)]
    if len(shapes) != 1 or len(states) != 1:
        return
    names = (
        _find_measure(rate.before, max),
        _find_measure(states[0].before, max),
        _find_measure(re.split(r"\bwhen\b", goal)[0], min),
    )
    if (
        set(names) <= shapes[0].keys()
        and names[0] != names[2]
        and re.search(r"\b(?:when|instant|moment)\b", states[0].before)
    ):
        compute = partial(_compute_shape_rate, [shapes[0][it] for it in names], rate, states[0])
        yield from claim_number(question, "the rate", lambda it: [compute(it), -compute(it)])


TASK = Task(
    "related-rates",
    "A related rate of a sphere, a circle, a cube, a square, a tank or a sliding ladder.",
    {"en": f"{_ASKING}|{_RATE_SYMBOL}"},
    generate_claims,
    [
        Example(
            "The edge of a cube grows at 2 cm/s. How fast is the volume growing when the"
            " edge is 3 cm?",
            ["54 cm³/s"],
            ["27 cm³/s"],
        ),
        Example(
            "The area of a circle grows at 8 m²/min. How fast is the radius growing when"
            " the radius is 2 m?",
            [r"$2/\pi$ m/min"],
            [r"$4/\pi$ m/min"],
        ),
        Example(
            "A conical tank of height 6 m and radius 3 m fills at 2 m³/min. How fast is the level"
            " rising when it is 4 m deep?",
            [r"$\frac1{2\pi}$ m/min"],
            [r"$\frac2{9\pi}$ m/min"],
        ),
        Example(
            "The foot of a 13 m ladder slides out at 2 m/s. How fast does the top fall"
            " when the foot is 5 m from the wall?",
            ["$5/6$ m/s"],
            ["$24/5$ m/s"],
        ),
    ],
)
