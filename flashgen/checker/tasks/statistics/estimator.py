"""The maximum likelihood and method-of-moments estimators of the one-parameter families."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.distributions import parse_template
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.names import BAR_MARK
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.families import find_family
from flashgen.checker.toolkit.probability.goals import Goal, make_goal_claims
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import MEAN

_OTHER_GOAL = (
    r"varian|bias|σ|fisher|error|prior|map\b|posterior|pr?\(|probability (?:of|that)|median|shift"
    r"|censor|failures|e\^|distribution of|family|regression|\^2|standard dev"
)


def _get_template(question: QuestionText) -> str:
    """Return the estimator in terms of the sample mean `m`, or ""."""
    family = find_family(question)
    if family == "uniform" or question.has(r"u(?:nif)?[(\[]"):
        return "2 m" if question.has("moments") and question.has(r"[(\[]0, ?θ") else ""
    if family == "exponential" or question.has(r"exp\("):
        is_scale = question.has(rf"(?:with|has|for|of) (?:the )?(?:{MEAN}|scale) [θβμ]")
        return "m" if is_scale else "1/m" if question.has("rate|λ") else ""
    if family == "geometric":
        return "1/m" if question.has("trials|1, ?2") and not question.has("0, ?1") else ""
    return (
        "m"
        if family in ("poisson", "bernoulli")
        or (family == "normal" and question.has("(?:of|for) (?:the )?(?:μ|mean)"))
        else ""
    )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    if question.has(_OTHER_GOAL) or not (template := _get_template(question)):
        return
    estimator = parse_template(template)
    question.take_match(r"[(\[]0, ?θ")
    data = question.take("#*") or question.take(rf"(?:x̄|{MEAN})@#")
    if data:
        mean = sum(data) / len(data)
        goal = Goal(
            "estimate", lambda it: [Evaluator(budget=it, bindings={"m": mean}).evaluate(estimator)]
        )
        yield from make_goal_claims(model, [goal], question.find_ambiguity())
        return
    for result in list_results(model)[-1:]:
        names = collect_names(result.expression)
        if len(names) == 1 and BAR_MARK in (name := min(names)):
            expected = substitute(estimator, {"m": nodes.Symbol(name)})
            certain = replace(result, is_certain=True)
            yield make_value_claim(
                model,
                expected,
                r"\text{the estimator}",
                certain,
                ambiguity=question.find_ambiguity(),
            )


TASK = Task(
    "estimator",
    "The maximum likelihood or method-of-moments estimator of a one-parameter distribution.",
    {
        "en": r"mle|maximum.likelihood|method.of.moments",
        "de": r"ml.schätzer|momentenmethode",
        "fr": "maximum de vraisemblance",
        "es": "máxima verosimilitud",
        "zh": "[极最]大似然|矩估计",
    },
    generate_claims,
    [
        Example("MLE of a Poisson parameter", [r"$\hat\lambda=\bar X$"], [r"$1/\bar X$"]),
        Example("MLE of the exponential rate from the sample 1, 2, 9", ["0.25"], ["4"]),
    ],
)
