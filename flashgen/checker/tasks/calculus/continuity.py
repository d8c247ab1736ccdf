"""The values of the parameters that make a piecewise function continuous or differentiable."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_free_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import get_tolerance, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, are_close, evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, take_pieces

_DIFFERENTIABLE = r"differentiable|differenzierbar|dérivable|derivable|可导"


def generate_claims(question: Question) -> Iterator[Claim]:
    function = take_pieces(question) or question.take_function()
    if not function or not isinstance(function.body, nodes.Piecewise):
        return
    point = question.take_point(function.variable)
    names = sorted(
        collect_free_names([function.body], question.context.definitions) - {function.variable}
    )
    results = {
        name: it
        for name in names
        if (it := find_result(question.model, heads=[name], needs_label=len(names) > 1))
    }
    if (
        not names
        or len(results) < len(names)
        or any(get_tolerance(it.expression) for it in results.values())
    ):
        return
    conditions = Function(nodes.Logic(function.body.operands[1::2], "∨"), function.variable)

    def decide_answer(evaluator: Evaluator) -> Decision:
        evaluator = evaluator.bind(
            {name: evaluator.evaluate(it.expression) for name, it in results.items()}
        )
        graph = Graph(function, evaluator)
        joints = (
            [evaluator.evaluate(point)] if point else Graph(conditions, evaluator).singular_points
        )
        graphs = {"function": graph} | (
            {"derivative": graph.derivative} if question.mentions(_DIFFERENTIABLE) else {}
        )
        for x in (it for it in joints if graph.is_defined_around(it)):
            for name, tested in graphs.items():
                values = [tested.find_limit(x, "-"), tested.find_limit(x, "+")]
                values += [
                    evaluate_float(function.substitute_point(nodes.Constant(x)), evaluator)
                ] * (tested is graph)
                if other := [it for it in values if not are_close(it, values[0])]:
                    first, second, location = map(
                        format_value, (values[0], other[0], convert_to_float(x))
                    )
                    return Refuted(
                        counterexample=f"at {location} the {name} jumps from {first} to {second}"
                    )
        if not any(map(graph.is_defined_around, joints)):
            raise EvaluationError("the function is not defined where its pieces meet")
        return Verified("the one-sided limits agree")

    yield make_claim(
        question, decide_answer, "the parameter", [it.statement for it in results.values()]
    )


TASK = define_task(
    "continuity",
    "The parameters that make a piecewise function continuous or differentiable.",
    {
        "en": "continuous|differentiable",
        "de": "stetig|differenzierbar",
        "fr": "continue|dérivable",
        "es": "continua|derivable",
        "zh": "连续|可导",
    },
    generate_claims,
    [
        Example(
            r"Find $k$ so that $f(x)=\begin{cases}kx^2&x\le2\\x+6&x>2\end{cases}$ is continuous.",
            ["$k=2$", "2"],
            ["$k=4$"],
        ),
        Example(
            r"Which $a$ and $b$ make $f(x)=\begin{cases}x^2&x<1\\ax+b&x\ge1\end{cases}$"
            r" differentiable?",
            ["$a=2$, $b=-1$"],
            ["$a=1$, $b=0$"],
        ),
    ],
    known_words="choose|makes?|everywhere|piecewise|will",
)
