"""An ordinary generating function and its sequence, either of which the question gives."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.wording import COMMON_WORDS

_PHRASES = {
    "en": "generating function|ogf",
    "de": "erzeugende funktion",
    "fr": "(?:fonction|série) génératrice",
    "es": "función genera(?:triz|dora)",
    "zh": "生成函数|母函数",
}
_VOCABULARY = (
    r"ordinary|generat\w+|function|ogf|sequence|closed|form|whose|coefficient|constant|write|down"
    r"|wie|lautet|erzeugende|funktion|folge|fonction|série|génératrice|suite|función|sucesión"
    r"|[\u4e00-\u9fff]+"
)
_TERM_COUNT = 7
# At this argument, each term of the series has its own 14 digits.
_ARGUMENT = Fraction(1, 10**14)


def _find_formula(passage: Passage, variables: str) -> Statement | None:
    """Return the formula in just one of `variables` that opens `passage`, or else the last."""
    found = [
        it
        for it in passage.statements
        if set(it.operators) <= {"="} and not nodes.contains_node(it.operands[-1], nodes.Unparsed)
        if len(names := collect_names(it.operands[-1])) == 1 and min(names) in variables
        if not isinstance(it.operands[-1], nodes.Symbol) or it.operators
    ]
    is_opening = found and not passage.split_at(found[0])[0]
    return found[0 if is_opening else -1] if found else None


def _compute_coefficients(function: Expression, count: int, budget: Budget) -> list[Fraction]:
    """Read the integer coefficients from the digits of the function's value at `_ARGUMENT`."""
    bindings = dict.fromkeys(collect_names(function), _ARGUMENT)
    value = Evaluator(budget=budget, bindings=bindings).evaluate_scalar(function)
    if not isinstance(value, int | Fraction):
        raise EvaluationError("the generating function must be rational")
    coefficients = []
    for _ in range(count):
        coefficients.append(Fraction(value).limit_denominator(1000))
        value = (value - coefficients[-1]) / _ARGUMENT
    return coefficients


def _read_sequence(passage: Passage) -> tuple[Statement, Callable[[Budget], list[object]]] | None:
    if formula := _find_formula(passage, "nk"):
        term = formula.operands[-1]
        return formula, lambda budget: [
            Evaluator(budget=budget, bindings={"n": it, "k": it}).evaluate(term)
            for it in range(_TERM_COUNT)
        ]
    lists = (it.get_all() for it in passage.find_all("{items*}"))
    for items in lists:
        terms = [it.operands[-1] for it in items if not collect_names(it.operands[-1])]
        terms = [it for it in terms if not nodes.contains_node(it, nodes.Unparsed)][:_TERM_COUNT]
        if len(terms) > 2:
            return items[0], lambda budget: list(map(Evaluator(budget=budget).evaluate, terms))  # noqa: B023
    return None


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, answer = model.question, model.answer
    bounds = [
        it.text.replace(" ", "") for it in question.statements if {"≥", ">"} & {*it.operators}
    ]
    has_other_start = any(not it.endswith(("ge0", "geq0", "≥0", ">=0")) for it in bounds)
    if has_other_start or COMMON_WORDS.list_unknown_words(question.words, _VOCABULARY):
        return
    given = _find_formula(question, "xzt")
    if given and (match := question.search("coefficient of {power}")):
        given = next(it for it in reversed(question.statements) if it is not match["power"])
        power, result = match["power"].operands[0], find_result(model)
        exponent = getattr(getattr(power, "exponent", None), "digits", "")
        if result and exponent.isdecimal() and len(exponent) == 1 and int(exponent) < _TERM_COUNT:
            series, count = given.operands[-1], int(exponent) + 1
            yield make_value_claim(
                model, lambda budget: nodes.Constant(_compute_coefficients(series, count,
                budget)[-1]),
                r"\text{the coefficient}", result,
            )  # fmt: skip
        return
    function = given or _find_formula(answer, "xzt")
    sequence = _read_sequence(answer if given else question)
    if not (function and sequence) or nodes.contains_node(function.operands[-1], nodes.Binder):
        return

    def decide_claim(budget: Budget) -> Decision:
        terms = sequence[1](budget)
        coefficients = _compute_coefficients(function.operands[-1], len(terms), budget)
        if coefficients == terms:
            return Verified(f"the first {len(terms)} coefficients agree")
        return Refuted(counterexample=f"the coefficients are {', '.join(map(str, coefficients))}")

    stated = sequence[0] if given else function
    is_shifted = any(
        it.operators == ("≥",) and it.operands[-1] != nodes.ZERO for it in answer.statements
    )
    yield Claim(
        decide_claim, get_location(stated, stated.operands[-1]), "", answers_question=True,
        ambiguity="the formula may start at another index" * is_shifted,
        covers=[stated], rule="wrong-formula", message="the function and the sequence differ",
    )  # fmt: skip


TASK = Task(
    "ordinary-generating-function",
    "The ordinary generating function of a sequence, or the sequence of a rational function.",
    _PHRASES,
    generate_claims,
    [
        Example("Generating function of $a_n=n$", [r"$\frac{x}{(1-x)^2}$"], [r"$\frac1{(1-x)^2}$"]),
        Example("Generating function of 1, -1, 1, -1, …", ["$1/(1+x)$"], ["$1/(1-x)$"]),
        Example("Which sequence has the generating function $1/(1-2x)$?", ["$a_n=2^n$"], ["$2n$"]),
    ],
)
