"""The largest or the smallest of several numbers, or their order."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.discrete.problems import make_text_claim

_LARGER = r"larger|largest|bigger|biggest|greater|greatest|größer|plus grand|mayor"
_SMALLER = r"smaller|smallest|less|least|kleiner|plus petit|menor"
_QUESTION = (
    r"\A\W*(?:which(?: \w+)? is(?: the)?|was ist|lequel est(?: le)?|cuál es)"
    rf" (?P<word>{_LARGER}|(?P<smaller>{_SMALLER}))[ ,:?]*{{values*}}\W*\Z"
)
_SORTING = (
    r"\A(?:order|arrange|sort|put|write|list)(?: these| the)?(?: numbers| fractions)?(?: in order)?"
    rf" (?:from (?:{_SMALLER}) to \w+|in (?:ascend|increas)ing order|(?P<descending>from"
    rf" (?:{_LARGER}) to \w+|in (?:descend|decreas)ing order))[ :]*{{values*}}\W*\Z"
)
_CHOICE = (
    r"\A\W*{first}(?:[.,:;]| \(| because| since|\Z)"
    r"|(?:\A|[.,;] |\b(?:so|hence|thus) ){last} is (?:the )?%s\W*\Z"
)


def _claim_order(model: NoteModel) -> Iterator[Claim]:
    question, statements = model.question.search(_SORTING), model.answer.statements
    stated = [it for statement in statements for it in statement.operands]
    values = [it.clause.expression for it in question.get_all("values")] if question else []
    if not question or Counter(stated) != Counter(values) or model.answer.search("[a-z]"):
        return
    sign = -1 if question.get_words("descending") else 1

    def find_expected(budget: Budget) -> str:
        sizes = {it: sign * evaluate_float(it, Evaluator(budget=budget)) for it in values}
        if all(sizes[a] <= sizes[b] + 1e-12 for a, b in pairwise(stated)):
            return ""
        options = sorted(question.get_all("values"), key=lambda it: sizes[it.clause.expression])
        return ", ".join(it.text for it in options)

    is_plain = not any(isinstance(it, nodes.Quantity | nodes.Call) for it in nodes.walk(*values))
    if is_plain and {it for x in statements for it in x.operators} <= {"<" if sign > 0 else ">"}:
        yield make_text_claim(model, find_expected)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    yield from _claim_order(model)
    if not (question := model.question.search(_QUESTION)):
        return
    options = question.get_all("values")
    match = model.answer.search(_CHOICE % question.get_words("word"))
    chosen = match and (match.get("first") or match.get("last"))
    values = [it.clause.expression for it in options]
    if not chosen or chosen.clause.expression not in values or collect_names(*values):
        return
    operator = "≤" if question.get_words("smaller") else "≥"

    def decide_claim(budget: Budget) -> Decision:
        for option, value in zip(options, values, strict=True):
            gap = nodes.make_difference(chosen.clause.expression, value)
            relation = nodes.make_relation(gap, operator, nodes.ZERO)
            decision = decide(relation, model.context, budget)
            if not isinstance(decision, Verified):
                return decision if isinstance(decision, Unknown) else Refuted(option.text)
        return Verified("compared with the other numbers")

    if not any(nodes.contains_node(it, nodes.Quantity) for it in values):
        subject = rf"\text{{the {question.get_words('word')} one}}"
        yield Claim(
            decide_claim, get_location(chosen), subject, answers_question=True, covers=[chosen]
        )


TASK = Task(
    "comparison",
    "The largest or the smallest of the numbers that the question lists, or their order.",
    {"mul": f"{_LARGER}|{_SMALLER}", "en": "(?:ascend|descend|increas|decreas)ing order"},
    generate_claims,
    [
        Example("Which is larger, 3/8 or 0.4?", ["0.4", "So 0.4 is larger."], ["3/8 is larger."]),
        Example("Which is smaller: $2^{10}$ or $10^3$?", ["$10^3$"], ["$2^{10}$"]),
    ],
)
