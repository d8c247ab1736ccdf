"""Polar, cylindrical and spherical coordinates: conversions, and area and volume elements."""

import re
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Symbol
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.calculus.answers import get_tolerance
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import compute_real, decide_any
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import format_token_texts, read_text

_POLAR = r"(?:plane )?polars?(?! angle)|polarkoordinaten|polaires|polares|极坐标"
_CYLINDRICAL = r"cylindrical|zylinderkoordinaten|cylindriques|cilíndricas|柱面?坐标"
_SPHERICAL = r"spherical|kugelkoordinaten|sphériques|esféricas|球面?坐标"
# The Jacobian and the Cartesian coordinates in a, b, c of each system.
_SYSTEMS = {
    _SPHERICAL: (("a^2 sin(b)", "a^2 sin(c)"), ("a sin(b) cos(c)", "a sin(b) sin(c)", "a cos(b)")),
    _CYLINDRICAL: (("a",), ("a cos(b)", "a sin(b)", "c")),
    _POLAR: (("a",), ("a cos(b)", "a sin(b)")),
}
_CONVERSION = r"convert|(?:re)?write|express|(?:cartesian|rectangular|polar) (?:equation|form)"
_SAMPLE_COORDINATES = [
    [Fraction(it, 10) for it in row] for row in ((13, 7, 4), (9, 12, 11), (17, 3, 6), (6, 22, 9))
]
_CARTESIAN = (
    r"(?:to|in|into) (?:cartesian|rectangular)|(?:cartesian|rectangular) (?:coordinates|form) of"
)


def _claim_equation(
    model: NoteModel, given: Expression, position: Vector, ambiguity: str
) -> Iterator[Claim]:
    """Some points of the stated equation must satisfy the given one. Either angle may be polar."""
    formulas = [
        it
        for it in read_formulas(model.answer)
        if it.is_equation
        and it.is_parsed
        and collect_names(it.residual) & collect_names(given) <= {"z"}
    ][-1:]
    a, b, c = trees.make_symbols("abc")
    is_spherical = len(collect_names(position[0])) == 3
    cartesian = dict(zip("xyz", position, strict=False))
    conventions = [
        {"r": a, "ρ": a, "θ": x, "φ": y, "ϕ": y} | cartesian
        for x, y in ((b, c), (c, b))[: 1 + is_spherical]
    ]
    if not formulas or not collect_names(given, formulas[0].residual) <= conventions[0].keys():
        return

    def decide_convention(convention: dict[str, Expression], budget: Budget) -> Decision:
        source, target = (substitute(it, convention) for it in (formulas[0].residual, given))
        results = []
        for values in _SAMPLE_COORDINATES:
            point = dict(zip("abc", values, strict=True))
            for name in sorted(collect_names(source)):
                evaluator = Evaluator(
                    budget=budget, bindings={k: it for k, it in point.items() if k != name}
                )
                if zeros := [it for it in roots.find_zeros(source, name, evaluator) if 0 < it < 20]:
                    equation = nodes.make_relation(target, "=", nodes.ZERO)
                    results.append(
                        any(roots.is_satisfied(equation, name, it, evaluator) for it in zeros)
                    )
                    break
        if len(results) < 2 or 0 < sum(results) < len(results):
            return Unknown(Reason.UNCONFIRMED, "too few of its points were found")
        return (
            Verified("tested at points")
            if all(results)
            else Refuted(counterexample="their points differ")
        )

    yield make_claim(
        lambda budget: decide_any(decide_convention(it, budget) for it in conventions),
        formulas[0], r"\text{the equation}", ambiguity, "this is another curve or surface",
    )  # fmt: skip


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    system = next((it for it in _SYSTEMS if problem.mentions(it)), None)
    system = system or (
        _POLAR if re.search(r"\br ?=.*(?:theta|θ)", read_text(model.question)) else None
    )
    if not system or problem.functions[1:]:
        return
    jacobians, position = ([parse_expression(it) for it in sources] for sources in _SYSTEMS[system])
    ambiguity = find_ambiguity(
        model, r"surface|line element|elliptic|generali[sz]ed|shell|inverse|latitude"
    )
    if re.search("latitude|elevation|equator", model.answer.words.replace("colatitude", "")):
        ambiguity = ambiguity or "the angle may be measured from the equator"
    heads = (format_token_texts(it.tokens[0]) for it in read_formulas(model.question))
    if problem.mentions("from cartesian|cartesian to") or any(
        re.match(r"(?:\\frac)?∂\([rρ]", it) for it in heads
    ):
        ambiguity = ambiguity or "the Jacobian may be that of the inverse map" * problem.mentions(
            "jacobian"
        )
    is_element = problem.mentions(r"(?:area|volume) element|jacobian|\w+element|元素?") or any(
        collect_names(it.value) in ({"dA"}, {"dV"}, {"dx", "dy"}, {"dx", "dy", "dz"})
        for it in read_formulas(model.question)
    )
    orders = ("abc", "acb") if system == _SPHERICAL else ("abc",)
    equations = [it for it in read_formulas(model.question) if it.is_equation and it.is_parsed]
    if len(equations) == 1 and not (problem.points or is_element) and problem.mentions(_CONVERSION):
        yield from _claim_equation(model, equations[0].residual, position, ambiguity)
    elif problem.equations:
        return
    elif is_element and not problem.points:
        if system == _SPHERICAL and (problem.mentions("area") or "dA" in model.question.text):
            return
        # Any names and any differentials may be used, and either angle may be the polar one.
        names: dict[str, Expression] = dict.fromkeys("rρs", Symbol("a"))
        names |= {"θ": Symbol("b"), "φ": Symbol("c"), "ϕ": Symbol("c")}
        names |= {f"d{it}": trees.make_constant(1) for it in "rρsθφϕz"}
        results = [it for it in read_formulas(model.answer) if it.is_equality]
        results = [it for it in results if collect_names(it.value) & {*"rρ", "dr", "dρ"}]
        results = [
            it
            for it in results
            if (not it.has_head("[xyz]") and it.tokens[-1] not in (("r",), ("ρ",)))
            or len(results) == 1
        ]
        goal = Goal(
            r"\text{the element}",
            [[it] for it in jacobians],
            "d[AV]|.?J.?",
            names="abc",
            substitutions=names,
        )
        yield from claim_goals(model, [goal], ambiguity, results)
    elif len(problem.points) == 1 and problem.mentions(_CARTESIAN):
        point = problem.points[0][1]
        if len(point) == len(position):
            values = [
                [substitute(it, dict(zip(order, point, strict=False))) for it in position]
                for order in orders
            ]
            yield from claim_goals(model, [Goal(r"\text{the point}", values)], ambiguity)
    elif (
        len(problem.points) == 1
        and system != _POLAR
        and problem.mentions(
            rf"(?:to|in|into) (?:{system})|\A(?:find "
            rf"|what are )?(?:the )?(?:{system}) coordinates of"
        )
    ):

        def decide_point(result: trees.Vector, budget: Budget) -> Decision:
            """The stated coordinates must lead back to the point, up to rounding."""
            point = problem.points[0][1]
            images = (
                [substitute(it, dict(zip(order, result, strict=True))) for it in position]
                for order in orders
            )
            distances = (trees.make_norm(trees.subtract_vectors(it, point)) for it in images)
            tolerance = (
                2
                * get_tolerance(trees.join_components(result))
                * (1 + compute_real(result[0], budget))
            )
            is_equal = any(compute_real(it, budget) <= tolerance + 1e-9 for it in distances)
            return (
                Verified("it is the point")
                if is_equal
                else Refuted(counterexample="it is another point")
            )

        if (
            len(problem.points[0][1]) == 3
            and sum(map(problem.mentions, _SYSTEMS)) == 1
            and not re.search("°|deg", read_text(model.question) + read_text(model.answer))
        ):
            yield from claim_goals(
                model, [Goal(r"\text{the point}", [], size=3, decide=decide_point)], ambiguity
            )


TASK = Task(
    "coordinates",
    "The area or volume element of polar, cylindrical or spherical coordinates, or the conversion "
    "of a point or an equation.",
    {
        "en": r"polars?|cylindrical|spherical|cartesian",
        "de": r"(?:polar|zylinder|kugel)koordinaten",
        "fr": r"polaires|cylindriques|sphériques",
        "es": r"polares|cilíndricas|esféricas",
        "zh": r"[极柱球]面?坐标",
    },
    generate_claims,
    [
        Example(
            "Volume element in cylindrical coordinates",
            [r"$r\,dr\,d\theta\,dz$"],
            [r"$dr\,d\theta\,dz$"],
        ),
        Example("Spherical coordinates of $(0,3,0)$", [r"$(3,\pi/2,\pi/2)$"], [r"$(3,0,\pi/2)$"]),
        Example("Write $z=x^2+y^2$ in cylindrical coordinates.", ["$z=r^2$"], ["$z=r$"]),
        Example(
            "Jacobian of spherical coordinates",
            [r"$\rho^2\sin\varphi$", r"$r^2\sin\theta$"],
            [r"$r\sin\theta$"],
        ),
        Example(
            r"Convert the cylindrical point $(2,\pi/2,5)$ to Cartesian coordinates.",
            ["$(0,2,5)$"],
            ["$(2,0,5)$"],
        ),
    ],
)
