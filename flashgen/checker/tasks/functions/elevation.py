"""A height, a distance or an angle in the right triangle of a line of sight, a ladder or a ramp."""

import math
import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.calculus.answers import (
    claim_number,
    find_mentioned,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.measurements import Measurement, list_measurements
from flashgen.checker.toolkit.calculus.question import (
    Question,
)

_ANGLE = r"elevation|depression|(?:above|with|to) (?:the )?(?:eye level|horizontal|ground)"
_SLOPING = r"ladder|ramp|string|wire|rope|cable"
_GOALS = {
    "height": r"how (?:tall|high|far (?:up|above))|(?:find|is) (?:the|its) height",
    "distance": r"how far(?! up| above)|(?:find|is) the (?:horizontal )?distance",
    "angle": r"(?:find|is) the angle of|what angle",
}
# The length of each side, if that of the sloping one is 1.
_SIDES = {"height": r"\sin(t)", "distance": r"\cos(t)", "slope": "1"}


def _read_side(length: Measurement) -> str:
    near = " ".join([*length.before.split()[-4:], "□", *length.after.split()[:4]])
    patterns = {
        "distance": r"□.*\b(?:away|from|shadow)\b|shadow.*□|distance of □",
        "slope": rf"□ \S*(?: \S+){{0,2}} (?:{_SLOPING})",
        "height": r"□.*\b(?:tall|high|cliff|tower|building|lighthouse|tree|pole)\b|(?:height"
        r"|altitude)(?: of| is)? □",
    }
    return next((name for name, it in patterns.items() if re.search(it, near)), "")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = Question(model)
    measurements, goals = list_measurements(question), find_mentioned(question, _GOALS)
    angles = [it.value for it in measurements if isinstance(it.value, nodes.Degrees)]
    sides = {_read_side(it): it.value for it in measurements if it.value not in angles}
    is_other = question.mentions(
        r"thrown|launched|fired|kicked|speed|velocity|slop(?:es|ing)|hill|inclined?"
        r"|midpoint|halfway"
    )
    if is_other or len(measurements) != 2 or len(goals) != 1 or "" in sides or goals[0] in sides:
        return
    if (
        goals == ["angle"]
        and sides.keys() == {"height", "distance"}
        and not question.mentions(f"wall|vertical|{_SLOPING}")
    ):
        angle = fill_template(r"\arctan(h/d)", h=sides["height"], d=sides["distance"])
        yield from claim_number(
            question,
            "the angle",
            lambda it: [evaluate_float(angle, it), math.degrees(evaluate_float(angle, it))],
        )
    elif len(angles) == 1 and goals[0] in _SIDES:
        ((given, length),) = sides.items()
        # Without a sloping object, a distance may be measured along the line of sight.
        names = [goals[0]] + ["slope"] * (goals[0] == "distance" and given != "slope")
        values = [
            fill_template(
                rf"\frac{{l\cdot {_SIDES[it]}}}{{{_SIDES[given]}}}", l=length, t=angles[0]
            )
            for it in names
        ]
        yield from claim_number(
            question, f"the {goals[0]}", lambda it: [evaluate_float(x, it) for x in values]
        )


TASK = Task(
    "elevation",
    "A height, a distance or an angle of elevation in a right triangle described in words.",
    {"en": _ANGLE},
    generate_claims,
    [
        Example(
            "At 50 m from a mast, the angle of elevation of its top is 30°. How high is it?",
            ["28.9 m"],
            ["25 m"],
        ),
        Example(
            "A 6 m ladder makes an angle of 60° with the ground. How high does it reach?",
            [r"$3\sqrt3$ m"],
            ["3 m"],
        ),
        Example(
            "A 3 m pole casts a shadow of 4 m. Find the angle of elevation of the sun.",
            ["36.9°"],
            ["53.1°"],
        ),
    ],
)
