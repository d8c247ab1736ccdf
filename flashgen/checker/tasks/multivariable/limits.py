"""The limit of a function of two variables, tested along lines and parabolas."""

import re
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import DomainError, Reason
from flashgen.algebra.expression import ZERO, Expression
from flashgen.algebra.parser.tokens import find_closer
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import get_answer_location
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.formulas import Formula, parse_operand, read_formulas
from flashgen.checker.toolkit.identities import compute_real
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.problem import ORIGIN, read_problem
from flashgen.checker.toolkit.trees import Vector, get_components
from flashgen.checker.toolkit.wording import format_token_texts

_DENIAL = (
    r"\A\W*no\b|\bdne\b|(?:not|n't) exist|no limit|existiert nicht|n'existe pas|no existe|不存在"
)
# Each path is (a t^m, b t^n).
_PATHS = (
    (1, 1, 0, 1), (0, 1, 1, 1), (1, 1, 1, 1), (1, 1, -2, 1), (-3, 1, 1, 1),
    (1, 1, 1, 2), (1, 2, 1, 1), (1, 1, 1, 3), (1, 3, 1, 1),
)  # fmt: skip
_TOLERANCE = 1e-3


def _read_limit(model: NoteModel) -> tuple[Expression, Vector, list[Formula]] | None:
    """Return the function, the point and the question's other formulas."""
    problem, formulas = read_problem(model), read_formulas(model.question)
    for formula in formulas:
        if format_token_texts(tokens := formula.tokens[0]).startswith(r"\lim_(x,y)→("):
            end = find_closer(tokens, 2)
            point = get_components(parse_operand(tokens[tokens.index("→") + 1 : end]))
            return (
                parse_operand(tokens[end + 1 :] or ["?"]),
                point,
                [it for it in formulas if it is not formula],
            )
    points = {
        it: it.components for it in formulas if it.operators == ("→",) or it in dict(problem.points)
    }
    functions = [
        it
        for it in problem.functions
        if collect_names(it.body) == {"x", "y"} and not it.components[1:]
    ]
    point = next(iter(points.values()), [ZERO, ZERO] * problem.mentions(ORIGIN))
    if len(functions) != 1 or len(points) > 1:
        return None
    return (
        functions[0].body,
        point,
        [
            it
            for it in formulas
            if it not in points and it is not functions[0].formula and not it.after.startswith(" →")
        ],
    )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if not (limit := _read_limit(model)):
        return
    body, point, others = limit
    if len(point) != 2 or collect_names(*point) or collect_names(body) != {"x", "y"}:
        return
    if (
        len(others) == 1
        and others[0].heads == ["y"]
        and others[0].follows_words("along(?: the \\w+)?")
    ):
        along = nodes.Limit(substitute(body, {"y": others[0].value}), "x", (point[0],))
        goal = Goal(r"\text{the limit}", [[along]], label="limit")
        yield from claim_goals(model, [goal], find_ambiguity(model, "and|exists?"))
    if others:
        return
    results = read_formulas(model.answer)
    is_denied = bool(model.answer.search(_DENIAL))
    is_opening = (
        bool(results)
        and bool(re.fullmatch(r"\W*(?:(?:it |the limit )?(?:is|equals) )?", results[0].before))
        and len(results[0].components) == 1
    )
    value = results[0].value if is_opening and not is_denied else None
    if value and (collect_names(value) or re.match(r" ?(?:along|on|if|for)\b", results[0].after)):
        return
    if not (is_denied or value or model.answer.search(r"\A\W*yes\b")):
        return

    def decide_limit(budget: Budget) -> Decision:
        limits = _compute_path_limits(body, point, budget)
        if len(limits) < 3:
            return Unknown(Reason.UNDEFINED, "it has a limit along too few paths")
        if max(limits) - min(limits) > _TOLERANCE:
            detail = f"it tends to {min(limits):.3g} and to {max(limits):.3g} along two paths"
            return Verified(detail) if is_denied else Refuted(counterexample=detail)
        if not value:
            return Unknown(Reason.UNCONFIRMED, "the paths that were tried agree, but are no proof")
        if abs(compute_real(value, budget) - limits[0]) > 0.01 * max(abs(limits[0]), 1):
            return Refuted(counterexample=f"it tends to {limits[0]:.4g} along a line")
        return Verified("recomputed along lines and parabolas")

    location = get_answer_location(model)
    yield Claim(
        decide_limit, results[0].location if value else location, r"\text{the limit}", "",
        find_ambiguity(model, r"along|path|line|axis|iterated"), answers_question=True,
        covers=model.answer.statements, message="this is not the limit",
    )  # fmt: skip


def _compute_path_limits(body: Expression, point: Vector, budget: Budget) -> list[float]:
    """Return the limit along each path on which the values at two distances agree."""
    x, y = (Fraction(compute_real(it, budget)).limit_denominator(1000) for it in point)
    limits = []
    for a, m, b, n in _PATHS:
        distances = (Fraction(1, 10**5), Fraction(1, 10**6))
        try:
            far, near = (
                compute_real(body, budget, {"x": x + a * t**m, "y": y + b * t**n})
                for t in distances
            )
        except DomainError:
            continue
        if abs(far - near) < _TOLERANCE / 10:
            limits.append(round(near, 5))
    return limits


TASK = Task(
    "multivariable-limit",
    "The limit of a function of two variables, or that it does not exist.",
    {
        "en": r"(?:\\displaystyle)?\\lim(?:\\limits)?(?=_\{(?:\\left)?\(x)|limit(?=.*(?:origin"
        r"|\(0, ?0\)))"
    },
    generate_claims,
    [
        Example(r"$\lim_{(x,y)\to(0,0)}\frac{x^2y}{x^4+y^2}$", ["It does not exist."], ["0"]),
        Example(r"Find $\lim_{(x,y)\to(0,0)}\frac{\sin(x^2+y^2)}{x^2+y^2}$.", ["1"], ["0"]),
    ],
)
