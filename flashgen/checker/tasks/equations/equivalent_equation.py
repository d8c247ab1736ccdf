"""An equation in another form or in other coordinates, and whether given values satisfy one."""

from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import implication
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import DomainError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Relation
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import has_decimals
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.equations.problem import is_algebraic
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import compute_value
from flashgen.checker.toolkit.multivariable.goals import make_claim
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem

_FORMS = (
    r"(?:logarithmic|log|exponential|standard|general|intercept|polar|cartesian|rectangular) "
    r"(?:form|equation|coordinates)|eliminat\w+|(?:to|in) (?:polar|cartesian|rectangular)"
)
_WORDS = (
    r"logarithmic|log|standard|slope|intercept|polar|cartesian|rectangular|coordinates|eliminat\w+"
    r"|parameter|parametric|from|convert|rewrite|put|into|change|curve|line|circle|ellipse|parabola"
    r"|hyperbola|graph|equivalent|identify|describe|complet\w+|square|by|get|obtain"
)
_MEMBERSHIP_WORDS = r"root|zero|lie|line|curve|circle|parabola|graph|pair|ordered"
_MEMBERSHIP = r"\A(?:is|does) .*(?:solution|root|zero|satisfy|lie on|on the|solve)"
_POLAR = {"x": r"r\cos(θ)", "y": r"r\sin(θ)"}


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem, formulas = read_problem(model), read_formulas(model.question)
    if model.question.search(_MEMBERSHIP):
        yield from _claim_membership(model, formulas)
        return
    given = [_get_relation(it) for it in formulas if it.is_equation]
    results = [it for it in read_formulas(model.answer) if it.is_equation and it.is_parsed]
    results = [it for it in results if len(collect_names(_get_relation(it))) > 1]
    if not (problem.mentions(_FORMS) and 0 < len(given) < 3 and results):
        return
    stated = _get_relation(results[-1])
    names, stated_names = collect_names(*given), collect_names(stated)
    is_polar = names | stated_names <= {*"xyrθ"} and names.isdisjoint(stated_names)
    is_log = any(getattr(it, "function", "") == "log" for it in nodes.walk(stated, *given))
    are_algebraic = all(is_algebraic(it, model.conventions) for it in (stated, *given))
    is_elimination = len(given) == 2 and len(names) == 3 and len(stated_names & names) == 2
    is_form = len(given) == 1 and (is_polar or names == stated_names)
    if are_algebraic and not is_log and (is_form or (is_elimination and stated_names < names)):
        proposition = partial(_decide_consequence, given, stated, is_polar)
        message = "this is not the question's equation"
        ambiguity = find_wording_ambiguity(model, _WORDS) or "it may be an example" * (
            "example" in model.answer.words
        )
        yield make_claim(proposition, results[-1], r"\text{the equation}", ambiguity, message)


def _get_relation(formula: Formula) -> Relation:
    return nodes.make_relation(formula.operands[0], "=", formula.value)


def _decide_consequence(
    given: Sequence[Relation], stated: Relation, is_polar: bool, budget: Budget
) -> Decision:
    """A form may leave out a branch, so it is refuted only if it fails in both directions."""
    polar = {name: fill_template(it) for name, it in _POLAR.items() if is_polar}
    conclusion, *premises = (
        nodes.make_relation(
            substitute(it.operands[0], polar), "=", substitute(it.operands[1], polar)
        )
        for it in (stated, *given)
    )
    evaluator, names = Evaluator(budget=budget), sorted(collect_names(conclusion, *premises))

    def list_results(equations: Sequence[Relation], target: Relation) -> Iterator[bool]:
        for point in implication.find_common_solutions(equations, names, evaluator):
            if not (is_polar and abs(point["r"]) < 1e-3):
                variants = (nodes.choose_sign(target, sign) for sign in (1, -1))
                tolerance = 0.01 if has_decimals(stated) else 1e-6
                yield any(
                    isinstance(it, Relation)
                    and implication.is_nearly_satisfied(it, point, evaluator, tolerance)
                    for it in variants
                )

    results = list(list_results(premises, conclusion))
    if results[1:] and all(results):
        return Verified("it holds at solutions of the question's equation")
    if (
        not results
        or any(results)
        or (not premises[1:] and any(list_results([conclusion], premises[0])))
    ):
        return Unknown(Reason.AMBIGUOUS, "it may hold on a part of the curve only")
    return Refuted(counterexample="it fails at solutions of that equation")


def _claim_membership(model: NoteModel, formulas: Sequence[Formula]) -> Iterator[Claim]:
    """Answer "Is (2, 3) on the line …?" and "Is x = 2 a solution of …?"."""
    if len(formulas) < 2 or not formulas[0].is_equality or collect_names(formulas[0].value):
        return
    first, *conditions = formulas
    level = nodes.Symbol("y") if first.components[1:] else nodes.ZERO
    relations = [
        nodes.Relation(tuple(it.operands), tuple(it.operators))
        if it.operators and not it.has_head(r".\(.\)")
        else nodes.make_relation(it.value, "=", level)
        for it in conditions
    ]
    names = sorted(collect_names(*relations))
    if len(names) != len(first.components) or not all(
        is_algebraic(it, model.conventions) for it in relations
    ):
        return

    def classify_values(budget: Budget) -> Sequence[str]:
        values = dict(zip(names, first.components, strict=True))
        try:
            holds = all(compute_value(substitute(it, values), budget) is True for it in relations)
        except DomainError:
            holds = False
        return ["a solution" if holds else "no solution"]

    is_trigonometric = any(
        isinstance(it, nodes.Call) and it.function not in ("sqrt", "abs")
        for it in nodes.walk(*relations)
    )
    if not (is_trigonometric or has_decimals(first.value)) and (
        not names[1:] or names == [*"xyz"][: len(names)]
    ):
        yield from claim_outcome(
            model,
            {},
            classify_values,
            "the value",
            find_wording_ambiguity(model, _MEMBERSHIP_WORDS),
            "a solution",
        )


TASK = Task(
    "equivalent-equation",
    "An equation in another form, in other coordinates or without its parameter, or whether a "
    "value or a point satisfies one.",
    {
        "en": (
            r"form|polar|cartesian|rectangular|eliminat\w+|a (?:solution|root|zero)|satisfy|lie on"
            r"|on the"
        )
    },
    generate_claims,
    [
        Example(r"Cartesian equation of $r=4\sin\theta$", ["$x^2+(y-2)^2=4$"], ["$(x-2)^2+y^2=4$"]),
        Example(
            "Write $x+y=3$ in polar form.", [r"$r=\frac3{\cos\theta+\sin\theta}$"], ["$r=3\\theta$"]
        ),
        Example("Eliminate $t$ from $x=t+1$, $y=t^2$.", ["$y=(x-1)^2$"], ["$y=(x+1)^2$"]),
        Example("Write $a^n=m$ in logarithmic form.", [r"$\log_a m=n$"], [r"$\log_n m=a$"]),
        Example("Is $(1,4)$ on the line $y=3x+1$?", ["Yes."], ["No."]),
        Example("Is $x=3$ a solution of $x^2<2x$?", ["No."], ["Yes."]),
    ],
)
