"""The substitution for an integral, and the integral that it gives."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import format_subject, make_claim
from flashgen.checker.toolkit.calculus.curves import X
from flashgen.checker.toolkit.calculus.graph import are_close, evaluate_float
from flashgen.checker.toolkit.calculus.question import Question, define_task, get_value

# A trigonometric or hyperbolic substitution makes a quadratic the square of one of these.
_SQUARE_ROOTS = ("cos", "sin", "sec", "csc", "tan", "cot", "cosh", "sinh", "sech")
_SAMPLES = (0.3, 0.55, 0.8)


def _claim_choice(question: Question) -> Iterator[Claim]:
    """The substitution must turn the question's quadratic into a multiple of a square."""
    parts = nodes.walk(*(it.operands[-1] for it in question.passage.statements))
    sums = [
        it
        for it in parts
        if isinstance(it, nodes.Sum) and "x" in collect_names(it) and nodes.get_degree(it) == 2
    ]
    statements = [
        it
        for it in question.model.answer.statements
        if it.operands[0] == X and it.operators == ("=",)
    ]
    if (
        len(set(sums)) != 1
        or not statements
        or not nodes.contains_node(value := get_value(statements[0]), nodes.Call)
    ):
        return
    angles = collect_names(value) - collect_names(sums[0])
    question.mark_read(*question.unread)

    def decide_answer(evaluator: Evaluator) -> Decision:
        evaluator = evaluator.bind(dict.fromkeys(collect_names(sums[0]) - {"x"}, 3))
        points = [
            evaluator.bind(dict.fromkeys([*angles, "w"], evaluator.backend.convert(it)))
            for it in _SAMPLES
        ]
        for name in _SQUARE_ROOTS:
            ratio = fill_template(
                "q/s^2",
                q=substitute(sums[0], {"x": value}),
                s=nodes.Call(name, (nodes.Symbol("w"),)),
            )
            first, *others = (evaluate_float(ratio, it) for it in points)
            if first > 0 and all(are_close(first, it) for it in others):
                return Verified("it makes the quadratic a square")
        return Refuted(counterexample="it does not make the quadratic a square")

    if len(angles) == 1:
        yield make_claim(question, decide_answer, "the substitution", statements[:1])


def _read_operation(statement: Statement) -> Expression | None:
    node = nodes.get_default_parse(statement.operands[-1])
    return (
        node if isinstance(node, nodes.Integral | nodes.Limit) and not statement.operators else None
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    if question.mentions(r"(?:which|what|trig\w*|suitable|appropriate) (?:\w+ )?substitution"):
        yield from _claim_choice(question)
    given, result = question.take_first(_read_operation), find_result(question.model)
    inner = question.take_values("u")
    if not given or not result or not nodes.contains_node(result.expression, nodes.Integral):
        return
    if not collect_names(given):
        yield make_value_claim(
            question.model,
            given,
            format_subject("the integral"),
            result,
            question.model.conventions,
        )
    elif isinstance(given, nodes.Integral) and len(inner) == 1 and not given.bounds:

        def pull_back(node: Expression) -> Expression:
            if not isinstance(node, nodes.Integral) or node.variable != "u":
                return node
            return nodes.Product(
                (substitute(node.body, {"u": inner[0]}), nodes.Derivative(inner[0], given.variable))
            )

        integrand = nodes.transform(result.expression, pull_back)
        if collect_names(integrand) <= {given.variable} and not isinstance(
            result.expression, nodes.Sum
        ):
            yield make_value_claim(
                question.model,
                given.body,
                format_subject("the integrand"),
                replace(result, expression=integrand),
                question.model.conventions,
            )


TASK = define_task(
    "substitution",
    "The trigonometric substitution for a quadratic, or an integral in a new variable.",
    {"en": r"substitut\w+|rewrite|becomes?|in terms of \W?u|as an? (?:definite )?integral"},
    generate_claims,
    [
        Example(
            r"Which substitution suits $\sqrt{x^2-4}$?",
            [r"$x=2\sec t$"],
            [r"$x=2\sin t$", r"$x=4\sec t$"],
        ),
        Example(
            r"Rewrite $\int_0^1x(x^2+1)^3dx$ with $u=x^2+1$.",
            [r"$\frac12\int_1^2u^3du$"],
            [r"$\frac12\int_0^1u^3du$"],
        ),
        Example(
            r"Rewrite $\int x\cos(x^2)dx$ with $u=x^2$.",
            [r"$\frac12\int\cos u\,du$"],
            [r"$2\int\cos u\,du$"],
        ),
    ],
    known_words=r"trig\w*|suit\w+|appropriate|use|should|simplif\w+|integral|integrand"
    r"|contain\w*|under|after"
    r"|riemann|sum|limits?|new|handles?|works?|removes?|radical",
)
