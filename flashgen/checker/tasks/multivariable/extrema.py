"""Critical points and extrema of a function of several variables, with or without constraints."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise, product

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.expression import ZERO, Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.precision import has_decimals
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import compute_real, compute_value
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.outcomes import (
    claim_outcome,
    decide_outcomes,
    pair_outcomes,
)
from flashgen.checker.toolkit.multivariable.problem import ORIGIN, infer_variables, read_problem
from flashgen.checker.toolkit.multivariable.regions import Region, read_region
from flashgen.checker.toolkit.step_limits import limit_ambiguous_claim
from flashgen.checker.toolkit.systems import list_isolated_roots
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import format_token_texts

_MAXIMUM = r"m[aá]x(?:im\w+)?|largest|greatest|hochpunkt|[极最]大"
_MINIMUM = r"m[ií]n(?:im\w+)?|smallest|least|tiefpunkt|[极最]小"
_KINDS = {
    "a maximum": _MAXIMUM,
    "a minimum": _MINIMUM,
    "a saddle point": r"saddles?|sattel\w*|selle|col|silla|鞍点",
    "inconclusive": "test is inconclusive",
}
_CRITICAL = r"critical|stationary|kritische\w*|stationäre\w*|critiques?|críticos?|驻点"
_OTHER_GOALS = (
    r"rate|direction\w*|gradient descent|step|integers?|closest|nearest|distance|error|curvature"
    r"|square|triangle|rectangle|disk|disc|circle|sphere|region|box|boundary|line|segment|eigen\w+"
)
_MAX_INEQUALITY_COUNT = 4
_MAX_DEGREE = 4
_MAX_STATEMENT_COUNT = 20


class _Program(Struct, frozen=True):
    """An objective with the constraints `equality = 0` and `inequality ≥ 0`."""

    objective: Expression
    variables: Sequence[str]
    equalities: Sequence[Expression]
    inequalities: Sequence[Expression]
    is_open: bool = False  # every inequality is strict
    cache: list[list[Vector] | EvaluationError] = []

    @property
    def is_constrained(self) -> bool:
        return bool(self.equalities or self.inequalities)

    def bind_variables(self, node: Expression, point: Vector) -> Expression:
        return trees.bind_point(node, dict(zip(self.variables, point, strict=True)))

    def list_candidates(self, budget: Budget) -> list[Vector]:
        if not self.cache:
            try:
                self.cache.append(self._find_stationary_points(budget))
            except EvaluationError as error:
                self.cache.append(error)
        if isinstance(candidates := self.cache[0], EvaluationError):
            raise candidates
        return candidates

    def _find_stationary_points(self, budget: Budget) -> list[Vector]:
        """Return the feasible stationary points, for every set of active inequalities."""
        free_count = len(self.variables) - len(self.equalities)
        sizes = range(1 if self.is_open else free_count + 1)
        found: list[Vector] = []
        for active in (it for size in sizes for it in combinations(self.inequalities, size)):
            constraints = [*self.equalities, *active]
            names = [f"λ_{index}" for index in range(len(constraints))]
            penalty = trees.make_dot_product(trees.make_symbols(names), constraints)
            gradient = trees.make_gradient(trees.make_sum(self.objective, penalty), self.variables)
            if len(constraints) == len(self.variables):
                gradient, names = [], []
            for root in list_isolated_roots(
                [*gradient, *constraints], [*self.variables, *names], budget
            ):
                point = [root[name] for name in self.variables]
                slacks = [
                    compute_real(self.bind_variables(it, point), budget) for it in self.inequalities
                ]
                if all(it > 0 if self.is_open else it >= 0 for it in slacks):
                    found.append(point)
        return found

    def classify_point(self, point: Vector, budget: Budget) -> Sequence[str]:
        """Apply the second derivative test, by the leading minors of the Hessian."""
        gradient = trees.make_gradient(self.objective, self.variables)
        if any(compute_real(self.bind_variables(it, point), budget) for it in gradient):
            return []
        rows = [trees.make_gradient(it, self.variables) for it in gradient]
        blocks = ([row[:size] for row in rows[:size]] for size in range(1, len(rows) + 1))
        minors = [
            compute_real(self.bind_variables(trees.make_determinant(it), point), budget)
            for it in blocks
        ]
        if all(minor > 0 for minor in minors):
            return ["a minimum"]
        if all(a * b < 0 for a, b in pairwise([1.0, *minors])):
            return ["a maximum"]
        return ["a saddle point"] if minors[-1] else []

    def list_optima(self, sign: int, budget: Budget) -> list[Vector]:
        """Return the points that may be called the maximum (`sign` 1) or the minimum (-1)."""
        points = self.list_candidates(budget)
        if not self.is_constrained:
            kind = "a maximum" if sign > 0 else "a minimum"
            return [it for it in points if self.classify_point(it, budget) in ([], [kind])]
        groups = [points]
        is_bounded = any(trees.compute_degree(it, {x}) % 2 == 0 for it in self.equalities
                         for x in self.variables[:1])  # fmt: skip
        if not is_bounded and not self.inequalities:  # positive variables may be implied
            groups.append([it for it in points if all(compute_real(x, budget) > 0 for x in it)])
        optima = []
        for group in groups:
            values = [
                sign * compute_real(self.bind_variables(self.objective, it), budget) for it in group
            ]
            optima += [it for it, v in zip(group, values, strict=True) if v > max(values) - 1e-9]
        return optima

    def list_values(self, sign: int, budget: Budget) -> Alternatives:
        return [[self.bind_variables(self.objective, it)] for it in self.list_optima(sign, budget)]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return map(limit_ambiguous_claim, _generate_unlimited_claims(model))


def _generate_unlimited_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if not problem.functions:
        yield from _claim_second_derivative_test(model)
    if not problem.functions or len((function := problem.functions[0]).components) > 1:
        return
    if {"x", "y"} & set(function.names):
        return
    graphs = [it.formula for it in problem.functions[1:] if it.name in "xyz" and it.names]
    equalities = [it.residual for it in (*problem.equations, *graphs)]
    region = _read_named_region(model)
    equalities += region.surfaces if region and problem.mentions("circle|sphere") else []
    names = collect_names(function.body, *equalities)
    variables = function.parameters or sorted(names)
    inequalities = [
        trees.subtract_trees(*(pair if operator in ">≥" else pair[::-1]))
        for it in problem.inequalities
        for pair, operator in zip(pairwise(it.operands), it.operators, strict=True)
    ]
    if region and not problem.mentions("circle|sphere"):
        inequalities += [nodes.Negation(it) for it in (*region.inequalities, *region.surfaces)]
    is_declared = function.parameters or set(infer_variables(function)) <= names <= set("xyz")
    is_declared = is_declared or bool(equalities) or all("_" in name for name in names)
    if not (is_declared and 2 <= len(variables) <= 3 and names <= set(variables)):
        return
    if any(collect_names(it).isdisjoint(collect_names(function.body)) for it in equalities):
        return
    operators = {operator for it in problem.inequalities for operator in it.operators}
    if len(inequalities) > _MAX_INEQUALITY_COUNT or not operators <= nodes.ORDER_OPERATORS:
        return
    # At the edge of the domain of a root or a quotient, an extremum need not be stationary.
    degree = trees.compute_degree(trees.make_sum(function.body, *equalities, *inequalities), names)
    if degree > _MAX_DEGREE and (inequalities or (equalities and degree < math.inf)):
        return
    # An estimate by inequalities states many values that are not the result.
    if any(
        set(it.operators) & set("≤≥") and len(collect_names(*it.operands)) > 1
        for it in read_formulas(model.answer)
    ):
        return
    if len(model.answer.statements) > _MAX_STATEMENT_COUNT:
        return
    program = _Program(
        function.body, variables, equalities, inequalities, operators <= set("<>") and not region
    )
    unused = [it.formula for it in problem.functions[1:] if it.formula not in graphs]
    ambiguity = find_ambiguity(
        model,
        "(?!)" if program.is_constrained else _OTHER_GOALS,
        unused + problem.others * (not region),
    )
    if problem.mentions(r"quadrant|octant|half|arc|negative|the (?:lagrange )?multiplier"):
        ambiguity = ambiguity or "the question may have another constraint or goal"
    if problem.values or problem.mentions(r"rate|direction\w*|step|integers?|closest|distance"):
        return
    if len(problem.inequalities) > 1 and problem.equations:
        ambiguity = ambiguity or "the constraints may describe a region" * (len(equalities) > 1)
    given = [vector for _, vector in problem.points] or [
        [ZERO] * len(variables)
    ] * problem.mentions(ORIGIN)
    stated = _read_points(model, variables)
    if not (given or stated) and model.answer.search(f"(?:so|hence|thus) the (?:{ORIGIN}) is"):
        given = [[ZERO] * len(variables)]
    if given and not program.is_constrained:
        if len(given) == 1 and len(given[0]) == len(variables):
            classify = partial(program.classify_point, given[0])
            yield from claim_outcome(model, _KINDS, classify, "the point", ambiguity)
            return
    elif given:
        return
    signs = [sign for sign, it in ((1, _MAXIMUM), (-1, _MINIMUM)) if problem.mentions(it)]
    is_critical = problem.mentions(_CRITICAL)
    outcomes = pair_outcomes(model, list(stated), _KINDS)
    is_list = problem.mentions(r"all|(?:critical|stationary) points|alle|tous|todos")
    has_more = model.answer.search(rf"{ORIGIN}|\b(?:any|every|line|e\.g|such as)\b")
    is_complete = is_list and is_critical and not has_more and not program.is_constrained
    sign = signs[0] if len(signs) == 1 and not is_critical and len(stated) == 1 else 0

    def decide_formula(formula: Formula, budget: Budget) -> Decision:
        kinds = outcomes.get(formula, set())
        decision = _decide_points(program, stated[formula], kinds, sign, budget)
        if is_complete and isinstance(decision, Verified) and formula is [*stated][-1]:
            return _decide_completeness(program, [p for it in stated.values() for p in it], budget)
        return decision

    for formula in stated:
        proposition = partial(decide_formula, formula)
        yield make_claim(
            proposition, formula, r"\text{the point}", ambiguity, "this is not the result"
        )
    goals = [
        Goal(
            rf"\{name} f", partial(program.list_values, sign), rf".*{name}.*",
            f"(?:{words})(?: value)?" + "|value" * (signs == [sign]), is_asked=sign in signs,
        )
        for sign, name, words in ((1, "max", _MAXIMUM), (-1, "min", _MINIMUM))
    ]  # fmt: skip
    results = [
        it
        for it in read_formulas(model.answer)
        if it.is_equality and not it.follows_words("at|when|where|for|if|and")
        if not collect_names(*it.operands)
        or it.has_head(rf".*(?:max|min).*|{function.name}(?:\(.*\))?")
    ]
    has_values = len(signs) == 1 or any(goal.is_label_of(it) for it in results for goal in goals)
    has_values &= not any(
        it.follows_words(r"what is|find|value of|which")
        and format_token_texts(it.tokens[0]) in variables
        for it in read_formulas(model.question)
        if not it.operators
    )
    if not is_critical and has_values and not problem.mentions("local|relative"):
        yield from claim_goals(model, goals, ambiguity, results)


def _read_named_region(model: NoteModel) -> Region | None:
    """Read a unit circle, disk or sphere, or a rectangle, that is given without an equation."""
    problem = read_problem(model)
    is_named = problem.mentions(
        r"on the (?:closed )?(?:unit (?:circle|dis[ck]|sphere|square)|square|rectangle)"
    )
    if not is_named or problem.equations or problem.inequalities or problem.points:
        return None
    return read_region(model, problem.others, 3 if problem.mentions("sphere") else 2)


def _claim_second_derivative_test(model: NoteModel) -> Iterator[Claim]:
    """Classify a critical point whose Hessian is given by numbers."""
    values = {
        "".join(sorted(match[1])): formula.value
        for formula in read_formulas(model.question)
        for head in formula.heads
        if formula.is_equation and (match := re.fullmatch(r"\w_([xy]{2})(?:\(.*\))?", head))
    }
    for formula in read_formulas(model.question):
        if (
            isinstance(formula.value, nodes.Matrix)
            and len(formula.components) == 4
            and read_problem(model).mentions("hessian")
        ):
            values = dict(zip(("xx", "xy", "xy", "yy"), formula.components, strict=True))
    if listed := model.question.search(r"hessian\b[^.]* eigenvalues {first} and {second}"):
        values = {
            "xx": listed["first"].operands[-1],
            "xy": ZERO,
            "yy": listed["second"].operands[-1],
        }
    if len(values) == 3 and not collect_names(*values.values()):
        form = substitute(
            parse_expression("a x^2 + 2b x y + c y^2"),
            dict(zip("abc", map(values.__getitem__, sorted(values)), strict=True)),
        )
        classify = partial(_Program(form, "xy", (), ()).classify_point, [ZERO, ZERO])
        yield from claim_outcome(model, _KINDS, classify, "the point", find_ambiguity(model))


def _read_points(model: NoteModel, variables: Sequence[str]) -> dict[Formula, list[Vector]]:
    """Return the points of each formula. `x = 1, y = 2` is a point if it is the only one."""
    formulas = [it for it in read_formulas(model.answer) if it.is_equality and it.is_parsed]
    closed = [it for it in formulas if not collect_names(it.value)]
    stated: dict[Formula, Vector] = {
        it: it.components
        for it in closed
        if len(it.components) == len(variables) and not it.has_head(r".*[∇λH_].*|grad.*")
        if not it.follows_words(r"gradient(?: is)?|not|e\.g\.|than")
        if not it.follows_words(
            r"(?:parallel|proportional|normal|orthogonal|perpendicular) to|along"
        )
        if not it.follows_words(r"(?:multiple|direction)(?: of)?|cent(?:er|re)(?: is| at)?|from")
    }
    assignments = [[it for it in closed if it.has_head(re.escape(name))] for name in variables]
    if not stated and all(len(it) == 1 for it in assignments):
        stated = {assignments[-1][0]: [it[0].value for it in assignments]}
    return {
        formula: [[nodes.choose_sign(it, sign) for it in point] for sign in (1, -1)]
        for formula, point in stated.items()
    }


def _is_among(point: Vector, points: Sequence[Vector], budget: Budget) -> bool:
    """A point with decimals may be rounded."""
    is_rounded = has_decimals(*point)
    distances = (trees.make_norm(trees.subtract_vectors(point, it)) for it in points)
    return any(compute_real(it, budget) < (0.08 if is_rounded else 1e-9) for it in distances)


def _format_points(points: Sequence[Vector], budget: Budget) -> str:
    texts = (format_value(compute_value(nodes.Tuple(tuple(it)), budget)) for it in points)
    return ", ".join(dict.fromkeys(texts))


def _decide_points(
    program: _Program, points: Sequence[Vector], kinds: set[str], sign: int, budget: Budget
) -> Decision:
    """With a `sign`, the points must be the maximum or the minimum; else be stationary."""
    gradient = trees.make_gradient(program.objective, program.variables)
    for point in points:
        if program.is_constrained:
            if len(kinds) == 1 and kinds != {"a saddle point"}:
                sign = 1 if "a maximum" in kinds else -1
            expected = (
                program.list_optima(sign, budget) if sign else program.list_candidates(budget)
            )
            if not expected or (program.inequalities and not sign):
                return Unknown(Reason.UNSUPPORTED, "the role of the point is not known")
            if not _is_among(point, expected, budget):
                return Refuted(
                    counterexample=f"Lagrange's conditions give {_format_points(expected, budget)}"
                )
        elif any(
            slopes := [compute_real(program.bind_variables(it, point), budget) for it in gradient]
        ):
            if has_decimals(*point) and _is_among(point, program.list_candidates(budget), budget):
                continue
            return Refuted(
                counterexample=f"the gradient there is ({', '.join(map(format_value, slopes))})"
            )
        elif kinds and not isinstance(
            decision := decide_outcomes(program.classify_point(point, budget), kinds), Verified
        ):
            return decision
    return Verified("it is a stationary point")


def _decide_completeness(program: _Program, points: Sequence[Vector], budget: Budget) -> Decision:
    if trees.compute_degree(program.objective, set(program.variables)) > 8:
        raise EvaluationError("the critical points can't all be listed")
    # `points` alternates between the upper and the lower sign, and `(±1, ±1)` may be four points.
    pairs = zip(points[::2], points[1::2], strict=True)
    points = [it for pair in pairs for it in product(*zip(*pair, strict=True))]
    missing = [
        it
        for it in program.list_candidates(budget)
        if not any(_is_among(point, [it], budget) for point in points)
    ]
    return (
        Refuted(counterexample=f"it omits {_format_points(missing, budget)}")
        if missing
        else Verified("solved")
    )


TASK = Task(
    "multivariable-extrema",
    "Critical points, their classification, and extrema with or without constraints.",
    {
        "en": r"critical|stationary|saddle|classify|extrem\w+|m[ai][xn](?:im\w+)?|lagrange|largest"
        r"|greatest|least|smallest|second.derivatives? test|nature",
        "de": r"kritische\w*|stationäre\w*|sattel\w+",
        "fr": r"critiques?",
        "es": r"críticos?|máxim\w+|mínim\w+",
        "zh": r"驻点|[极最][大小值]",
    },
    generate_claims,
    [
        Example(
            "Find and classify the critical points of $f(x,y)=x^3-3x+y^2$.",
            [
                "$(1,0)$ is a local minimum and $(-1,0)$ is a saddle.",
                "Saddle at $(-1,0)$, min at $(1,0)$.",
            ],
            ["$(1,0)$ is a local minimum and $(-1,0)$ is a local maximum.", "$(1,0)$, a minimum."],
        ),
        Example("Classify $(0,0)$ for $f=xy-x^2-y^2$.", ["A local maximum."], ["A saddle point."]),
        Example(
            "Minimize $f(x,y)=(x-1)^2+y^2+2y$.",
            ["The minimum is $-1$, at $(1,-1)$."],
            ["The minimum is $1$, at $(1,-1)$.", "$x=1$, $y=1$"],
        ),
        Example(
            "Maximum and minimum of $3x+4y$ on $x^2+y^2=1$",
            ["The maximum is 5 and the minimum is $-5$."],
            ["The maximum is 7 and the minimum is $-7$."],
        ),
        Example(
            "Maximize $xy$ subject to $x^2+y^2=8$.",
            ["Compare $(2,2)$ and $(2,-2)$; the maximum is 4."],
            ["Compare $(2,2)$ and $(2,-2)$; the maximum is 8."],
        ),
        Example(
            "At a critical point, $f_{xx}=2$, $f_{yy}=1$, $f_{xy}=3$. What is it?",
            ["A saddle"],
            ["A minimum"],
        ),
        Example(
            "Use a Lagrange multiplier to maximize $xy$ subject to $x+y=10$.",
            ["The maximum is 25."],
            ["The maximum is 20."],
        ),
        Example(
            "Classify the critical point of $f(x,y)=x^2+y^2-4y$.",
            ["It is $(0,2)$; the Hessian is positive definite, so it is a minimum."],
            ["It is $(0,2)$; the Hessian is positive definite, so it is a maximum."],
        ),
        Example("Maximize $xy$ subject to $x+y=6$. What is $x$?", not_refuted=["3"]),
        Example("Maximum of $f=3x+4y$ on the unit circle", ["5"], ["7"]),
        Example("Minimize $x+y$ subject to $xy=9$.", ["6, at $(3,3)$"], ["10, at $(1,9)$"]),
        Example(r"Maximum of $f=x^2+y^2-2x$ on $x^2+y^2\le4$", ["8"], ["4"]),
    ],
)
