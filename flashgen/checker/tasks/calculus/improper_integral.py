"""An improper integral or a series that the question states without asking about convergence."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.checker.answers import find_result, get_answer_location
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.tasks.calculus._convergence import classify_convergence
from flashgen.checker.toolkit.calculus.answers import make_claim
from flashgen.checker.toolkit.calculus.question import Question, define_task


def generate_claims(question: Question) -> Iterator[Claim]:
    model = question.model
    statements = question.passage.statements
    node = nodes.get_default_parse(statements[0].operands[0]) if len(statements) == 1 else None
    if (
        not isinstance(node, nodes.Integral | nodes.Series)
        or not node.bounds
        or collect_names(node)
    ):
        return
    parts = nodes.walk(node.body)
    has_pole = any(isinstance(it, nodes.Quotient) and collect_names(it.denominator) for it in parts)
    is_infinite_range = nodes.INFINITY in nodes.walk(*node.bounds)
    if not (is_infinite_range or (has_pole and isinstance(node, nodes.Integral))):
        return
    is_denied = bool(model.answer.search(r"\A\W*(?:it |the \w+ )?(?:diverges|(?:is )?divergent)"))
    result = (
        None if is_denied or model.answer.search("diverg|not|principal") else find_result(model)
    )
    is_number = (
        result
        and result.is_certain
        and not collect_names(result.expression)
        and nodes.INFINITY not in nodes.walk(result.expression)
    )
    if not is_denied and not (
        is_number and isinstance(node, nodes.Integral) and has_pole and not is_infinite_range
    ):
        return
    question.mark_read(*statements)

    def decide_answer(evaluator: Evaluator) -> Decision:
        diverges = classify_convergence(node, evaluator) == "divergent"
        if diverges != is_denied:
            return Refuted(counterexample="it diverges" if diverges else "it converges")
        if not diverges:
            raise EvaluationError("its value is checked by another claim")
        return Verified("it diverges, by the growth of its terms")

    claim = make_claim(
        question, decide_answer, "the conclusion", location=get_answer_location(question.model)
    )
    yield replace(claim, is_optional=True)


TASK = define_task(
    "improper-integral",
    "Whether an integral or a series diverges, if the question only asks for its value.",
    {"en": r"(?:\\displaystyle)?\\int(?=_)|(?:\\displaystyle)?\\sum(?=_.*infty)|∫"},
    generate_claims,
    [
        Example(r"$\int_0^1\frac{dx}{x^2}$", ["It diverges."], ["-1"]),
        Example(r"Evaluate $\int_1^\infty x^{-2}\,dx$.", ["1"], ["It diverges."]),
    ],
    known_words="improper|integral|series|sum",
)
