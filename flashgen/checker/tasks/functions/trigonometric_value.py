"""A trigonometric value from other values and the quadrants of their angles."""

import math
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    list_results,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_quantities,
    make_number_claim,
)
from flashgen.checker.toolkit.calculus.graph import Graph, evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    read_count,
)

_FUNCTIONS = ("sin", "cos", "tan", "cot", "sec", "csc")
_QUADRANTS = (
    r"(?:quadrant|q) ?i|first|acute|ersten|premier|primer|第一|锐角",
    r"(?:quadrant|q) ?ii|second|obtuse|zweiten|deuxième|segundo|第二|钝角",
    r"(?:quadrant|q) ?iii|third|dritten|troisième|tercer|第三",
    r"(?:quadrant|q) ?iv|fourth|vierten|quatrième|cuarto|第四",
)
_MAX_ANGLE_COUNT = 2


def _read_given(statement: Statement) -> tuple[str, Expression] | None:
    """Read `sin θ = 3/5` as the angle's name and the residual."""
    head, value = statement.operands[0], get_value(statement)
    if (
        statement.operators != ("=",)
        or not isinstance(head, nodes.Call)
        or head.function not in _FUNCTIONS
    ):
        return None
    angle = head.operands[0]
    if (
        not isinstance(angle, nodes.Symbol)
        or collect_names(value)
        or isinstance(value, nodes.Unparsed)
    ):
        return None
    return angle.name, nodes.make_difference(head, value)


def _take_quadrants(question: Question) -> list[int]:
    """Return the quadrants in the order in which the question names them."""
    found: dict[int, int] = {}
    for index, words in enumerate(_QUADRANTS):
        while match := question.take_match(rf"(?:{words})(?![a-z])"):
            found[match.start] = index + 1
    while match := question.take_match(r"quadrant {number}|{ordinal} ?(?:st|nd|rd|th) quadrant"):
        found[match.start] = read_count(get_value(match.get_all()[0]))
    return [found[start] for start in sorted(found)]


def generate_claims(question: Question) -> Iterator[Claim]:
    given = question.take_all(_read_given)
    residuals = dict(given)
    if not 0 < len(given) == len(residuals) <= _MAX_ANGLE_COUNT:
        return
    quadrants = _take_quadrants(question)
    quadrants = (
        quadrants * len(residuals)
        if len(quadrants) == 1 and question.mentions("both|are")
        else quadrants
    )
    conditions = question.take_all(
        lambda it: (
            it.clause.expression if it.operators and set(it.operators) <= set("<>≤≥∈") else None
        )
    )
    goals = question.take_all(
        lambda it: (
            it
            if any(roots.is_periodic(it.operands[0], name) for name in residuals)
            and all(isinstance(x, nodes.Unparsed) for x in it.operands[1:])
            else None
        )
    )
    if len(quadrants) not in (0, len(residuals)):
        return
    question.context = question.context.undefine(*residuals)
    turn = nodes.Interval(fill_template(r"-2\pi"), fill_template(r"2\pi"), False, False)

    def compute_expected(goal: Expression, evaluator: Evaluator) -> list[float]:
        """Return the value of `goal` for each choice of the angles that the question allows."""
        choices = [evaluator]
        for index, (name, residual) in enumerate(residuals.items()):
            angles = Graph(Function(residual, name), evaluator, turn).zeros
            if quadrants:
                angles = [
                    x
                    for x in angles
                    if x > 0 and convert_to_float(x) // (math.pi / 2) + 1 == quadrants[index]
                ]
            choices = [it.bind({name: x}) for it in choices for x in angles]
        return [
            evaluate_float(goal, it)
            for it in choices
            if all(it.evaluate(x) is True for x in conditions)
        ]

    results = list_results(question.model)
    heads = [it.operands[0] for it in goals]
    asked = [
        Quantity(f"${it.text}$", "", partial(compute_expected, it.operands[0]), [it.operands[0]])
        for it in goals
    ]
    if asked:
        yield from claim_quantities(question, asked)
    for result in results:
        is_value = (
            result.statement.operators
            and isinstance(result.head, nodes.Call)
            and result.head.function in _FUNCTIONS
            and collect_names(result.head) <= residuals.keys()
        )
        if (
            is_value
            and result.head not in heads
            and not collect_names(result.expression)
            and (asked or question.mentions("other|remaining"))
        ):
            claim = make_number_claim(
                question,
                Quantity("the value", "", partial(compute_expected, result.head)),
                replace(result, is_certain=True),
            )
            yield replace(
                claim,
                answers_question=not asked,
                ambiguity=claim.ambiguity
                or "it may be a rejected value"
                * ([it.head for it in results].count(result.head) > 1),
            )


TASK = define_task(
    "trigonometric-value",
    "A trigonometric value from another one and the angle's quadrant.",
    {
        "en": r"\\?(?:sin|cos|tan|cot|sec|csc)",
        "de": "quadranten",
        "fr": "quadrant",
        "es": "cuadrante",
        "zh": "象限",
    },
    generate_claims,
    [
        Example(
            r"If $\cos x=\frac{5}{13}$ and $x$ is in the fourth quadrant, find $\tan x$.",
            ["$-12/5$"],
            ["$12/5$"],
        ),
        Example(
            r"Given $\tan\theta=\frac34$ and $\pi<\theta<\frac{3\pi}2$, find $\sin\theta$"
            r" and $\cos\theta$.",
            [r"$\sin\theta=-\frac35$, $\cos\theta=-\frac45$"],
            [r"$\sin\theta=-\frac35$, $\cos\theta=\frac45$"],
        ),
        Example(r"If $\sin a=\frac13$, what is $\cos2a$?", ["$7/9$"], ["$8/9$"]),
    ],
    known_words="angles?|lies|both|está|liegt|other|remaining|trig(?:onometric)?|functions|ratios"
    "|five",
)
