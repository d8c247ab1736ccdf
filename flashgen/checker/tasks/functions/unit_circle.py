"""Angles in standard position: quadrants, coterminal angles and points on the terminal side."""

import math
import re
from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_all_names, collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import compute_real, compute_value
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector

_QUADRANTS = {
    "in quadrant I": r"q?i(?!\.e)|first|1st|(?:quadrant |q)1",
    "in quadrant II": r"q?ii|second|2nd|(?:quadrant |q)2",
    "in quadrant III": r"q?iii|third|3rd|(?:quadrant |q)3",
    "in quadrant IV": r"q?iv|fourth|4th|(?:quadrant |q)4",
}
_NAMES = {"sine": "sin", "cosine": "cos", "tangent": "tan"}
_SIGN_IN_WORDS = r"\b(sine|cosine|tangent)(?: is)? (positive|negative)"
_RATIOS = {"sin": "y/r", "cos": "x/r", "tan": "y/x", "csc": "r/y", "sec": "r/x", "cot": "x/y"}
_WORDS = (
    r"(?:co)?sine|tangent(?= (?:is )?(?:posi|nega))|quadrant|lies?|terminate|terminal|side|ray|arm"
    r"|angle|standard position|coterminal|between"
    r"|smallest|least|unit circle|coordinates|correspond\w*|pass\w+|through|six"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_known_request(model, _WORDS, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem, formulas = read_problem(model), read_formulas(model.question)
    angles = [it.value for it in formulas if it.is_equality and _is_angle(it.value)]
    points = [vector for _, vector in problem.points if len(vector) == 2]
    ambiguity = find_ambiguity(model, "reference|reflect\\w*|rotat\\w+|clockwise|not|half|radius")
    if problem.mentions("(?:which|what) quadrant|quadrant of"):
        yield from _claim_quadrant(model, formulas, angles, ambiguity)
    elif len(points) == 1 and problem.mentions("terminal") and not angles:
        x, y = points[0]
        values = {"x": x, "y": y, "r": fill_template(r"\sqrt{x^2+y^2}", x=x, y=y)}
        calls = [it.value for it in formulas if isinstance(it.value, nodes.Call)]
        requested = {it.function for it in calls if type(it.operands[0]) is nodes.Symbol}
        goals = [
            Goal(
                rf"\{name}\theta", [[fill_template(template, **values)]], rf"\\?{name}\(?[θαt]\)?",
                is_asked=name in requested,
            )
            for name, template in _RATIOS.items()
        ]  # fmt: skip
        yield from claim_goals(model, goals, ambiguity)
    elif len(angles) == len(formulas) == 1 and problem.mentions("coterminal"):

        def decide_coterminal(result: Vector, budget: Budget) -> Decision:
            gap = compute_real(result[0], budget) - compute_real(angles[0], budget)
            if abs(math.remainder(gap, math.tau)) < 1e-9:
                return Verified("the angles differ by whole turns")
            return Refuted(counterexample=f"the angles differ by {abs(math.degrees(gap)):.4g}°")

        results = [it for it in read_formulas(model.answer) if _is_angle(it.value)]
        goal = Goal(r"\text{the angle}", [], decide=decide_coterminal)
        yield from claim_goals(model, [goal], ambiguity, results * (len(results) == 1))
    elif len(angles) == 1 and problem.mentions("unit circle") and not points:
        point = [nodes.Call(name, (angles[0],)) for name in ("cos", "sin")]
        yield from claim_goals(model, [Goal(r"\text{the point}", [point])], ambiguity)


def _is_angle(node: Expression) -> bool:
    is_marked = nodes.contains_node(node, nodes.Degrees) or "π" in collect_all_names(node)
    return is_marked and not (
        collect_names(node) or nodes.contains_node(node, (nodes.Call, nodes.Tuple))
    )


def _claim_quadrant(
    model: NoteModel, formulas: Sequence[Formula], angles: Sequence[Expression], ambiguity: str
) -> Iterator[Claim]:
    signs = [it.statement.clause.expression for it in formulas if it.operators in (("<",), (">",))]
    signs = [
        it
        for it in signs
        if nodes.contains_node(it, nodes.Call) and nodes.ZERO in nodes.get_children(it)
    ]
    signs += [
        nodes.make_relation(
            nodes.Call(_NAMES[name], (nodes.Symbol("θ"),)),
            ">" if sign == "positive" else "<",
            nodes.ZERO,
        )
        for name, sign in re.findall(_SIGN_IN_WORDS, model.question.words) * (not formulas)
    ]
    others = [it for it in formulas if not isinstance(it.value, nodes.Symbol)]
    is_simple = all(
        type(x) is nodes.Symbol
        for it in nodes.walk(*signs)
        if isinstance(it, nodes.Call)
        for x in it.operands
    )

    def classify_angle(budget: Budget) -> Sequence[str]:
        if angles:
            position = compute_real(angles[0], budget) / (math.pi / 2)
            return [[*_QUADRANTS][math.floor(position) % 4]] * (
                abs(position - round(position)) > 1e-9
            )
        name = min(collect_names(*signs))
        return [
            quadrant
            for index, quadrant in enumerate(_QUADRANTS)
            if all(
                compute_value(
                    substitute(it, {name: fill_template(rf"{2 * index + 1}\pi/4")}), budget
                )
                for it in signs
            )
        ]

    if len(angles) == len(others) == 1 or (
        len(signs) == (len(others) or len(re.findall("sine|tangent", model.question.words))) > 0
        and is_simple
        and len(collect_names(*signs)) == 1
    ):
        yield from claim_outcome(model, _QUADRANTS, classify_angle, "the angle", ambiguity)


TASK = Task(
    "unit-circle",
    "The quadrant of an angle, a coterminal angle, or a point on its terminal side.",
    {"en": "quadrant|coterminal|terminal (?:side|ray|arm|point)|unit circle"},
    generate_claims,
    [
        Example(r"In which quadrant is $\frac{7\pi}{4}$?", ["Quadrant IV"], ["The third"]),
        Example(r"In which quadrant are $\tan x>0$ and $\cos x<0$?", ["III"], ["II"]),
        Example(r"Give an angle coterminal with $400^\circ$.", [r"$40^\circ$"], [r"$220^\circ$"]),
        Example(
            r"The terminal side passes through $(5,-12)$. Find $\sin\theta$.",
            ["$-12/13$"],
            ["$5/13$"],
        ),
        Example(r"Point of the unit circle at $\pi/2$", ["$(0,1)$"], ["$(1,0)$"]),
        Example(
            "In which quadrant is the sine positive and the tangent negative?",
            ["The second"],
            ["IV"],
        ),
    ],
)
