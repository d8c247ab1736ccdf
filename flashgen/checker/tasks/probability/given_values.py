"""A probability or a moment that follows from the ones that the question gives."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Statistic
from flashgen.algebra.finite_space import collect_symbols, walk_statistics
from flashgen.algebra.given_statistics import EventModel, MomentModel
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import (
    Goal,
    find_verdict,
    make_goal_claims,
    make_verdict_claim,
)
from flashgen.checker.toolkit.probability.statistics import (
    iterate_working_goals,
    list_moment_goals,
    make_statistic,
    make_symbol_goal,
    parse_optional,
    take_definitions,
    take_statistics,
    take_subject,
)
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import (
    CORRELATION,
    DEVIATION,
    DISJOINT,
    INDEPENDENT,
    MEAN,
    NO,
    VARIANCE,
    YES,
)

_EVENTS_IN_WORDS = (
    ("neither", "P({0}' ∩ {1}')"), ("exactly one", "P(({0} ∩ {1}') ∪ ({0}' ∩ {1}))"),
    ("at least one|either", "P({0} ∪ {1})"), ("both", "P({0} ∩ {1})"),
)  # fmt: skip
_MAX_TERSE_WORD_COUNT = 14
_QUALIFIERS = (
    r"bound|larg|small|max|min|least possible|conditionally|pairwise|odds|sample|copies|original"
    r"|before|was\b"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    givens, asked = take_statistics(question)
    if question.has(_QUALIFIERS):
        return
    if givens and all(node.operator == "P" for node, _ in givens):
        yield from _generate_event_claims(model, question, givens, asked)
    else:
        yield from _generate_moment_claims(model, question, givens, asked)


def _generate_event_claims(
    model: NoteModel,
    question: QuestionText,
    givens: Sequence[tuple[Statistic, Fraction]],
    asked: list[Statistic],
) -> Iterator[Claim]:
    statistics = [*(node for node, _ in givens), *asked]
    names = sorted(collect_symbols(*statistics))
    if any(isinstance(it, nodes.Relation) for it in walk_statistics(*statistics)):
        return
    is_tested = question.has(
        rf"(?:are|is|sind|sont|son)\b[^.,]*(?:{INDEPENDENT})[^.,]*\?|whether|[.:] "
        rf"(?:{INDEPENDENT})\?"
    )
    is_negated = is_tested or question.has(r"not (?:necessarily )?(?:indep|disj|mutually)")
    ambiguity = question.find_ambiguity()

    def compute_values(node: Statistic, budget: Budget) -> list[Scalar]:
        evaluator = Evaluator(budget=budget)
        events = EventModel(
            names, givens, evaluator,
            are_independent=question.has(INDEPENDENT) and not is_negated,
            are_disjoint=question.has(DISJOINT) and (is_tested or not is_negated) and not is_both,
        )  # fmt: skip
        return [events.evaluate_statistic(node, evaluator)]

    def decide_independence(budget: Budget) -> tuple[bool, str]:
        first, second = map(nodes.Symbol, names)
        a, b, both = (
            compute_values(make_statistic("P", *it), budget)[0]
            for it in ([first], [second], [first, second])
        )
        if 0 < abs(a * b - both) < Fraction(1, 200):
            raise EvaluationError("the probabilities may be rounded")
        return (
            a * b == both,
            f"the product is {float(a * b):g} and the joint probability {float(both):g}",
        )

    is_both = question.has(rf"(?:{DISJOINT})[^.]*\?")
    if is_tested and len(names) == 2:
        verdict = find_verdict(model, INDEPENDENT, r"dependent|abhängig")
        if verdict := find_verdict(model, YES, NO) or verdict:
            is_conditional = is_both or re.search(r"\b(?:if|iff|would)\b", model.answer.words)
            reason = ambiguity or ("the conclusion is conditional" if is_conditional else "")
            yield make_verdict_claim(verdict[1], verdict[0], decide_independence, reason)
    for phrase, template in _EVENTS_IN_WORDS if not asked and len(names) == 2 else ():
        node = parse_optional(template.format(*names)) if question.has(phrase) else None
        if (
            isinstance(node, Statistic)
            and not asked
            and not question.has("given that|not|fail|n't")
        ):
            asked.append(node)
    goals = [make_symbol_goal(node, compute_values) for node in asked]
    if goals and not is_tested:
        goals += iterate_working_goals(model, goals, compute_values)
    yield from make_goal_claims(model, goals, ambiguity)


def _take_moments_in_words(
    question: QuestionText, givens: Sequence[tuple[Statistic, Fraction]]
) -> Iterator[tuple[Statistic, Fraction]]:
    """Read "mean 5 and SD 2" for one variable, and "variances 4 and 9" for two."""
    letters = list(dict.fromkeys(re.findall(r"(?<![A-Za-z_])[XYZW](?![A-Za-z])", question.text)))
    letters = letters or sorted(collect_symbols(*(node for node, _ in givens)))
    source = re.search(r"= ?[-+\d. ]*([xXC])(?![a-z])", question.text)
    variables = [nodes.Symbol(it) for it in letters or [source[1] if source else "X"]]
    for operator, label in (("Corr", f"{CORRELATION}|ρ"), ("Cov", "covariance")):
        for value in question.take(f"(?:{label})(?:x,? ?y)?@#") if variables[1:] else ():
            yield make_statistic(operator, *variables[:2]), value
    for operator, label in (
        ("SD", f"{DEVIATION}|[σs]"),
        ("Var", rf"{VARIANCE}|σ\^2"),
        ("E", f"{MEAN}|μ"),
    ):
        while match := question.find(rf"(?:{label})([xy])@#"):
            yield (
                make_statistic(operator, nodes.Symbol(match[1].upper())),
                question.take(rf"(?:{label})[xy]@#")[0],
            )
        values = [
            x
            for it in question.take_all(
                rf"(?:{label})s?(?: of (?:a|the) data(?: ?set)?)?@#(?: and #)?"
            )
            for x in it
        ]
        if len(values) == 1 and question.has("each with|both ha|i\\.?i\\.?d"):
            values *= len(variables)
        is_assignable = len(values) == len(variables[:2]) or source or len(variables) == 1
        if values and (len(values) > len(variables) or not is_assignable):
            question.words += f" {float(values[-1])}"
        for variable, value in zip(variables, values, strict=False):
            yield make_statistic(operator, variable), value


def _take_change(question: QuestionText, subject: Expression) -> Expression | None:
    """Read "every value is multiplied by 3" or "add 5 to each value", but not both."""
    if not question.has(r"(?:each|every|all)\b") or question.has("doubl|tripl|halv|then|%"):
        return None
    if factor := question.take(r"(?:multipl\w+|scaled?)(?: [a-z]+){0,3} by #"):
        return nodes.Product((nodes.Constant(factor[0]), subject))
    shift = question.take(r"adds? #|increased by #|#(?: points)? (?:is|are) added")
    return nodes.Sum((subject, nodes.Constant(shift[0]))) if shift else None


def _generate_moment_claims(
    model: NoteModel,
    question: QuestionText,
    givens: list[tuple[Statistic, Fraction]],
    asked: Sequence[Statistic],
) -> Iterator[Claim]:
    has_symbols = bool(givens or asked)
    givens += list(_take_moments_in_words(question, givens))
    names = sorted(collect_symbols(*(node for node, _ in givens)))
    definitions = take_definitions(question, names)
    if not givens or any(it.operator == "P" for it in asked):
        return
    subject = take_subject(question, [*names[:1], *definitions][-1] if names else "X")
    if change := _take_change(question, subject):
        subject = change
    is_conversion = len(givens) == 1 and len(question.all_words.split()) <= _MAX_TERSE_WORD_COUNT
    is_transformed = definitions or not isinstance(subject, nodes.Symbol)
    is_paired = any(node.operator == "Cov" for node, _ in givens)
    if not (
        has_symbols
        or is_transformed
        or is_paired
        or (is_conversion and givens[0][0].operator != "E")
    ):
        return

    def compute_values(node: Statistic, budget: Budget) -> list[Scalar]:
        evaluator = Evaluator({k: Definition(v) for k, v in definitions.items()}, budget=budget)
        is_independent = question.has(f"{INDEPENDENT}|uncorrelated") and not question.has("not")
        moments = MomentModel(names, givens, evaluator, are_independent=is_independent)
        return [moments.evaluate_statistic(node, evaluator)]

    goals: list[Goal] = [make_symbol_goal(node, compute_values) for node in asked]
    if not goals and (is_transformed or len(names) == 1):
        goals = list_moment_goals(question, [subject], compute_values)
        if not (has_symbols or is_transformed) and question.has("mean|average|n\\b|noise|gauss"):
            return
    elif not goals:
        goals = list_moment_goals(question, list(map(nodes.Symbol, names)), compute_values)
        goals = [it for it in goals if it.name in ("covariance", "correlation")]
    if goals and not question.find(r"sum|differen|total|z-?score|coefficient of var|slope|error"):
        goals += iterate_working_goals(model, goals, compute_values)
        yield from make_goal_claims(model, goals, question.find_ambiguity())


TASK = Task(
    "given-statistics",
    "A probability, moment or independence that follows from given probabilities or moments.",
    {
        "en": r"\\?pr?|e|v|var|cov|sd|s\.d|mean|variances?|deviations?|covariance",
        "de": "varianz|standardabweichung",
        "fr": "écart.type",
        "es": "varianza|desviación",
        "zh": "方差|标准差",
    },
    generate_claims,
    [
        Example("If $P(A)=0.2$, what is $P(A^c)$?", ["$0.8$"], ["$0.7$"]),
        Example(
            r"$P(A)=0.3$, $P(B\mid A)=0.5$, $P(B\mid \bar A)=0.1$. Find $P(A\mid B)$.",
            ["$P(B)=0.22$, so $15/22$."],
            ["0.5", "$P(B)=0.6$, so $15/22$."],
        ),
        Example("A and B are disjoint, P(A) = P(B) = 0.2. P(A or B)?", ["0.4"], ["0.36"]),
        Example(
            r"$P(A)=0.6$, $P(B)=0.5$, $P(A\cup B)=0.9$. Are they independent?",
            ["No.", "They are not independent."],
            ["They are independent."],
        ),
        Example("Var(X) = 2, Var(Y) = 3, Cov(X, Y) = -1. Var(X - 2Y)?", ["18"], ["10", "14"]),
        Example(
            "$X$ has mean 4 and variance 9. Mean and SD of $Y=1-2X$?", ["-7 and 6"], ["-7 and 36"]
        ),
        Example("$P(A)=0.5$ and $P(B)=0.4$. Find $P(A\\cap B)$.", not_refuted=["0.2", "0.1"]),
    ],
)
