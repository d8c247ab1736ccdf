"""The foci, vertices, directrices, asymptotes and eccentricity of a conic with parallel axes."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import Expression
from flashgen.algebra.precision import has_decimals
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import combine_decisions, compute_real
from flashgen.checker.toolkit.multivariable.goals import find_ambiguity, make_claim
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome

# A number, a point, or a line as the coordinates of two points.
_Feature = tuple[float, ...]
_KINDS = {
    "a circle": "circle",
    "an ellipse": "ellipse",
    "a parabola": "parabola",
    "a hyperbola": "hyperbola",
}
_DIRECTIONS = {f"open to the {it}": it for it in ("left", "right")} | {
    f"open {it}": rf"{it}(?:wards?)?" for it in ("down", "up")
}
_LABELS = {
    "focus": (r"foc(?:us|i)|brennpunkte?|foyers?|focos?", 2),
    "vertex": (r"(?:co-?)?vert(?:ex|ices)", 2),
    "center": (r"cent(?:er|re)d?", 2),
    "directrix": (r"directri(?:x|ces)", 4),
    "asymptote": (r"asymptotes?", 4),
    "eccentricity": (r"eccentricity", 1),
}
_FEATURE_PREFIX = (
    rf"(?:{'|'.join(it for it, _ in _LABELS.values())})(?: at| is| are)?"
    rf"(?: {PLACEHOLDER}(?:,| and))? ?\Z"
)
_WORDS = (
    r"foc(?:us|i)|(?:co-?)?vert(?:ex|ices)|cent(?:er|re)|directri\w+|asymptotes?|eccentricity"
    r"|ellipse|hyperbola|parabola|circle|conic|section|coordinates|classify|type|kind|opens?|way"
    r"|direction|up(?:wards?)?|down(?:wards?)?|left|right|graph|curve|represents?|axis of symmetry"
    r"|brennpunkte?|foyers?|focos?"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    yield from require_known_request(model, _WORDS, _read_claims(model))
    yield from require_known_request(model, _WORDS, _claim_equation(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    formulas = read_formulas(model.question)
    if len(formulas) != 1 or not _is_conic(formulas[0]):
        return
    residual = formulas[0].residual
    if re.search(r"identify|classify|(?:type|kind) of|which conic", model.question.words):
        classify = partial(_classify_conic, residual)
        yield from claim_outcome(
            model, _KINDS, classify, "the conic", find_ambiguity(model, "space|surface")
        )
    if re.search(r"opens?\b", model.question.words):
        classify = partial(_classify_opening, residual)
        yield from claim_outcome(
            model, _DIRECTIONS, classify, "the parabola", find_ambiguity(model)
        )
    requested = _list_labels(model.question.words)
    ambiguity = find_ambiguity(model, r"distance|length|shift\w*|tangent|through|rotat\w+|new")
    if model.answer.search(r"{_} (?:is|are) the"):
        ambiguity = "its labels follow the values"
    for formula in (it for it in read_formulas(model.answer) if it.is_equality and it.is_parsed):
        labels = _list_labels(formula.before)[-1:] or requested * (len(requested) == 1)
        is_line = bool(formula.operators) and set() < collect_names(*formula.operands) <= {"x", "y"}
        if is_line and trees.compute_degree(nodes.choose_sign(formula.residual, 1), {"x", "y"}) > 1:
            continue
        size = 4 if is_line else len(formula.components)
        if size == 1:
            is_alone = len(model.answer.statements) == 1 and not formula.has_head("[a-d].*")
            labels = ["eccentricity"] if formula.has_head("[eε]") else labels * is_alone
        if (
            labels
            and labels[0] in requested
            and _LABELS[labels[0]][1] == size
            and (is_line or not collect_names(formula.value))
        ):
            proposition = partial(_decide_feature, residual, labels[0], formula)
            yield make_claim(
                proposition,
                formula,
                rf"\text{{the {labels[0]}}}",
                ambiguity,
                f"this is not the {labels[0]}",
            )


def _is_conic(formula: Formula) -> bool:
    if not (formula.is_equation and formula.is_parsed):
        return False
    names = collect_names(formula.residual)
    return names == {"x", "y"} and trees.compute_degree(formula.residual, names) == 2


def _claim_equation(model: NoteModel) -> Iterator[Claim]:
    """The answer's conic must have each feature that the question gives."""
    formulas, stated = read_formulas(model.question), read_formulas(model.answer)[-1:]
    features = [
        (it, _list_labels(it.before)[-1:])
        for it in formulas
        if it.is_parsed and re.search(_FEATURE_PREFIX, it.before)
    ]
    features = [
        (it, labels)
        for it, labels in features
        if labels and _LABELS[labels[0]][1] == (4 if it.has_head("[xy]") else len(it.components))
    ]
    if not (1 < len(features) == len(formulas) and stated and _is_conic(stated[0])):
        return

    def decide_equation(budget: Budget) -> Decision:
        residual = stated[0].residual
        return combine_decisions(_decide_feature(residual, x[0], it, budget) for it, x in features)

    ambiguity = find_ambiguity(model) or "it may be rounded" * has_decimals(stated[0].residual)
    message = "this conic lacks a feature of the question"
    yield make_claim(decide_equation, stated[0], r"\text{the conic}", ambiguity, message)


def _classify_conic(residual: Expression, budget: Budget) -> Sequence[str]:
    ((eccentricity,),) = _compute_features(residual, budget)["eccentricity"]
    return [[*_KINDS][(eccentricity > 0) + (eccentricity >= 1) + (eccentricity > 1)]]


def _classify_opening(residual: Expression, budget: Budget) -> Sequence[str]:
    features = _compute_features(residual, budget)
    if "center" in features:
        return []
    x, y = (a - b for a, b in zip(features["focus"][0], features["vertex"][0], strict=True))
    return [[*_DIRECTIONS][(x > 0) if x else 2 + (y > 0)]]


def _list_labels(words: str) -> list[str]:
    matches = [
        (it.start(), key)
        for key, (pattern, _) in _LABELS.items()
        for it in re.finditer(rf"\b(?:{pattern})\b", words)
    ]
    return [key for _, key in sorted(matches)]


def _decide_feature(residual: Expression, label: str, formula: Formula, budget: Budget) -> Decision:
    if not (features := _compute_features(residual, budget).get(label)):
        raise EvaluationError(f"this conic has no {label}")
    tolerance = 0.06 if has_decimals(formula.value) else 1e-9

    def matches_feature(sign: int, feature: _Feature) -> bool:
        if len(feature) == 4:
            line = nodes.choose_sign(formula.residual, sign)
            gaps = [
                compute_real(line, budget, {"x": x, "y": y}) for x, y in (feature[:2], feature[2:])
            ]
        else:
            values = (
                compute_real(nodes.choose_sign(it, sign), budget) for it in formula.components
            )
            gaps = [a - b for a, b in zip(values, feature, strict=True)]
        return max(map(abs, gaps)) < tolerance

    if all(any(matches_feature(sign, it) for it in features) for sign in (1, -1)):
        return Verified("recomputed from the coefficients")
    x, y, *rest = *features[0], 0
    expected = f"{x:.4g}" if not rest else f"({x + 0:.4g}, {y + 0:.4g})"
    return Refuted(counterexample=f"one {'passes through' if rest[1:] else 'is'} {expected}")


def _compute_features(residual: Expression, budget: Budget) -> dict[str, Sequence[_Feature]]:
    def evaluate_at(x: int, y: int) -> float:
        return compute_real(residual, budget, {"x": x, "y": y})

    constant = evaluate_at(0, 0)
    samples = [(evaluate_at(*it), evaluate_at(-it[0], -it[1])) for it in ((1, 0), (0, 1))]
    squares = [round((p + q) / 2 - constant, 13) for p, q in samples]
    slopes = [(p - q) / 2 for p, q in samples]
    if abs(evaluate_at(1, 1) - sum(squares) - sum(slopes) - constant) > 1e-9 or not any(squares):
        raise EvaluationError("the axes of the conic are not parallel to the coordinate axes")
    center = [-b / (2 * a) if a else 0 for a, b in zip(squares, slopes, strict=True)]
    level = sum(a * h * h for a, h in zip(squares, center, strict=True)) - constant
    radii = [level / it if it else math.inf for it in squares]  # squared; negative if imaginary
    axis = radii.index(max(radii))

    def make_point(along: float, across: float = 0) -> _Feature:
        offsets = (along, across) if axis == 0 else (across, along)
        return tuple(h + it for h, it in zip(center, offsets, strict=True))

    if not all(squares):
        if not slopes[axis]:
            raise EvaluationError("the conic is degenerate")
        center[axis], p = level / slopes[axis], -slopes[axis] / (4 * squares[1 - axis])
        directrix = make_point(-p) + make_point(-p, 1)
        return {
            "vertex": [make_point(0)],
            "focus": [make_point(p)],
            "directrix": [directrix],
            "eccentricity": [(1,)],
        }
    if radii[axis] <= 0:
        raise EvaluationError("the conic is degenerate")
    if radii[0] == radii[1]:
        return {"center": [make_point(0)], "eccentricity": [(0,)]}
    a, b, c = (math.sqrt(abs(it)) for it in (radii[axis], radii[1 - axis], radii[0] - radii[1]))
    return {
        "center": [make_point(0)],
        "vertex": [make_point(a), make_point(-a), make_point(0, b), make_point(0, -b)],
        "focus": [make_point(c), make_point(-c)],
        "directrix": [make_point(it) + make_point(it, 1) for it in (a * a / c, -a * a / c)],
        "asymptote": [make_point(0) + make_point(a, it) for it in (b, -b)] * (min(radii) < 0),
        "eccentricity": [(c / a,)],
    }


TASK = Task(
    "conic",
    "The kind, center, vertices, foci, directrix, asymptotes or eccentricity of a conic, or its "
    "equation from them.",
    {
        "en": (
            r"foc(?:us|i)|vert(?:ex|ices)|directri\w+|eccentricity|ellipse|hyperbola|conic|opens?"
        ),
        "de": "brennpunkte?",
        "fr": "foyers?",
        "es": "focos?",
    },
    generate_claims,
    [
        Example("Foci of $x^2/16+y^2/25=1$", [r"$(0,\pm3)$"], [r"$(\pm3,0)$"]),
        Example(
            "Focus and directrix of $(x-1)^2=8y$",
            ["Focus $(1,2)$, directrix $y=-2$"],
            ["Focus $(1,2)$, directrix $y=2$"],
        ),
        Example("Asymptotes of the hyperbola $y^2-4x^2=4$", [r"$y=\pm2x$"], [r"$y=\pm x/2$"]),
        Example("Identify the conic $4x^2+y^2=4$.", ["An ellipse"], ["A circle"]),
        Example("Which way does $x=-y^2$ open?", ["To the left"], ["Downwards"]),
        Example("Eccentricity of $x^2/9-y^2/16=1$", ["$e=5/3$"], ["$e=3/5$"]),
        Example("Midpoint of the foci of $x^2/4+y^2=1$", not_refuted=["$(0,0)$"]),
    ],
)
