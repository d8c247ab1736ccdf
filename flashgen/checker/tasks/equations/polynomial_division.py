"""The quotient and the remainder of two polynomials."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, get_parameters, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.polynomials import (
    RationalFunction,
    build_polynomial,
    divide_polynomials,
    expand_polynomial,
)
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_outcome, find_result, list_results, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.equations._one_unknown import generate_set_claims
from flashgen.checker.toolkit.equations.goals import (
    Goal,
    find_wording_ambiguity,
    generate_goal_claims,
    select_asked,
)
from flashgen.checker.toolkit.equations.problem import Condition, Problem, is_linear

_REMAINDER = r"remainder|reste?|resto|residuo|余[式数]"
_QUOTIENT = r"quotient|cociente|商"
_WORDS = (
    rf"{_REMAINDER}|{_QUOTIENT}|theorem|use|using|long|synthetic|divi\w+|by|upon|factor|perform"
    r"|(?:no|without) long|polynomdivision|durch|par|entre|por|除以|的"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    formulas = [it for it in model.question.statements if collect_names(*it.operands)]
    if any(it.operators and not get_parameters(it.operands[0]) for it in formulas):
        return
    operands = [nodes.get_default_parse(it.operands[-1]) for it in formulas]
    operands = [it for it in operands if not get_parameters(it)]
    if len(operands) == 1 and isinstance(operands[0], nodes.Quotient):
        operands = [operands[0].numerator, operands[0].denominator]
    names = collect_names(*operands)
    if len(names) == 2 and "x" in names:
        yield from _generate_parameter_claims(model, min(names - {"x"}))

    if len(operands) != 2 or len(names) != 1 or len(formulas) < len(model.question.statements):
        return
    (variable,) = names
    is_factor_test = model.question.search(r"(?:\A|\. )is {_} a factor of")
    if is_factor_test or model.question.search(r"{_} (?:into|divides) {_}"):
        operands.reverse()

    def compute_division(budget: Budget) -> RationalFunction:
        evaluator = Evaluator(budget=budget)
        dividend, divisor = (expand_polynomial(it, variable, evaluator) for it in operands)
        return divide_polynomials(dividend, divisor, evaluator.backend)

    def get_part(index: int) -> Callable[[Budget], Expression]:
        return lambda budget: build_polynomial(compute_division(budget)[index], variable)

    ambiguity = find_wording_ambiguity(model, _WORDS)
    if is_factor_test:
        yield from _generate_factor_claims(model, compute_division, ambiguity)
        return
    goals = [
        Goal("quotient", _QUOTIENT, get_part(0), ["q", "Q"]),
        Goal("remainder", _REMAINDER, get_part(1), ["r", "R"]),
    ]
    context = model.context.undefine(variable)
    asked = select_asked(model, goals)
    remainder = find_result(model, _REMAINDER, goals[1].heads, needs_label=True)
    has_fraction = any(isinstance(it.expression, nodes.Quotient) for it in list_results(model))
    if len(asked) == 1 and not ((remainder or has_fraction) and asked[0] is goals[0]):
        yield from generate_goal_claims(model, asked, ambiguity, context)
    elif remainder:
        quotient = find_result(model, _QUOTIENT, goals[0].heads, needs_label=True)
        if not quotient and len(model.answer.statements) == 2:  # as in "x + 1, remainder 3"
            quotient = next(
                (it for it in list_results(model) if it.statement is not remainder.statement), None
            )
        for goal, result in zip(goals, (quotient, remainder), strict=True):
            if result:
                subject = rf"\text{{the {goal.name}}}"
                claim = make_value_claim(model, goal.expected, subject, result, context)
                yield replace(
                    claim, ambiguity=ambiguity
                )  # that a remainder follows is no ambiguity here
    elif len(model.answer.statements) == 1 and (result := find_result(model)):
        is_identity = result.statement.operators and result.head == operands[0]
        expected = operands[0] if is_identity else nodes.Quotient(*operands)
        claim = make_value_claim(
            model, expected, r"\text{the quotient}", result, context, ambiguity=ambiguity
        )
        is_exact = model.answer.search(r"(?:no|without a?|zero) ?remainder")
        yield replace(claim, ambiguity=ambiguity) if is_exact else claim


def _generate_parameter_claims(model: NoteModel, parameter: str) -> Iterator[Claim]:
    """As in "Find k if x - 2 is a factor of …", by the remainder theorem."""
    question = model.question
    match = question.search(r"{divisor} is a factor of {dividend}") or question.search(
        r"{dividend} (?:is divisible by|has (?:the|a) factor(?: of)?) {divisor}"
    )
    match = match or question.search(r"{dividend} (?:is )?divided by {divisor}")
    remainder = question.search(r"remainder(?: is| of)? {value}")
    if not match or (bool(remainder) != ("divided" in question.words)):
        return
    known = {match["dividend"], match["divisor"], remainder and remainder["value"]}
    divisor = match["divisor"].operands[-1]
    if any(it.text != parameter for it in question.statements if it not in known):
        return
    if find_wording_ambiguity(model, f"{_WORDS}|has|leaves|constant") or not is_linear(divisor):
        return
    at_zero, at_one = (substitute(divisor, {"x": it}) for it in (nodes.ZERO, nodes.ONE))
    root = fill_template("a/(a-b)", a=at_zero, b=at_one)
    value = substitute(match["dividend"].operands[-1], {"x": root})
    relation = nodes.make_relation(
        value, "=", remainder["value"].operands[0] if remainder else nodes.ZERO
    )
    condition = Condition(relation, r"\text{the condition on the remainder}")
    problem = Problem([condition], [], [parameter], set(), model.conventions, True, False)
    yield from generate_set_claims(model, problem)


def _generate_factor_claims(
    model: NoteModel, divide: Callable[[Budget], RationalFunction], ambiguity: str
) -> Iterator[Claim]:
    if not (outcome := find_outcome(model, {True: r"\Ayes", False: r"\Ano"})):
        return
    is_factor, _, location = outcome

    def decide_factor(budget: Budget) -> Decision:
        remainder = divide(budget)[1]
        if is_factor != bool(remainder):
            return Verified("the polynomials were divided")
        value = "not 0" if remainder[1:] else format_value(remainder[0] if remainder else 0)
        return Refuted(counterexample=f"the remainder is {value}")

    yield Claim(
        decide_factor,
        location,
        "",
        "",
        ambiguity,
        answers_question=True,
        message="the answer is wrong",
    )


TASK = Task(
    "polynomial-division",
    "The quotient and the remainder of a division of polynomials, or whether one is a factor.",
    {
        "en": r"remainder|quotient|divi(?:de|ded|sion|sible)|(?:a|the) factor",
        "de": r"polynomdivision|rest|dividiere",
        "fr": r"reste|divise[rz]",
        "es": r"resto|residuo|cociente|divid[ae]",
        "zh": r"除以",
    },
    generate_claims,
    [
        Example("Remainder when $x^3+2x-5$ is divided by $x-2$?", ["7"], ["-17"]),
        Example(
            "Divide $x^3+1$ by $x-2$.",
            ["Quotient $x^2+2x+4$, remainder 9", r"$x^2+2x+4+\frac9{x-2}$"],
            [
                "Quotient $x^2-2x+4$, remainder 9",
                "$x^2+2x+4$, remainder 7",
                "$x^2-2x+4$ remainder 9",
            ],
        ),
        Example("Find $a$ if $x+1$ is a factor of $x^3+ax+5$.", ["$a=4$"], ["$a=-6$"]),
        Example("Is $x+1$ a factor of $x^3+x+2$?", ["Yes."], ["No."]),
    ],
)
