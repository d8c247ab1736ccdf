"""The period of a function, and the amplitude, phase shift and midline of a sinusoid."""

import math
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_quantities,
    make_claim,
    select_asked,
)
from flashgen.checker.toolkit.calculus.graph import Graph, are_close, evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
)

_LEFT = r"\bleft|links|gauche|izquierda|左"


def _measure_sinusoid(graph: Graph) -> tuple[float, float, float, float]:
    """Return `a`, `b`, `c` and `d` of `a sin(bx + c) + d`, or of the same with another function."""
    calls = [
        it for it in nodes.walk(graph.body) if isinstance(it, nodes.Call) and collect_names(it)
    ]
    if len(calls) != 1 or not roots.is_periodic(calls[0], graph.variable):
        raise EvaluationError("the function is not one sinusoid")
    outer = nodes.transform(graph.body, lambda it: nodes.Symbol("□") if it == calls[0] else it)
    coefficients = []
    for node, name in ((outer, "□"), (calls[0].operands[0], graph.variable)):
        zero, one, two = (evaluate_float(node, graph.evaluator.bind({name: x})) for x in range(3))
        if not are_close(two - one, one - zero) or one == zero:
            raise EvaluationError("the function is not one sinusoid")
        coefficients += [one - zero, zero]
    a, d, b, c = coefficients
    return a, b, c, d


def _claim_construction(question: Question) -> Iterator[Claim]:
    """The answer is a sinusoid that must have the question's amplitude, period and midline."""
    given = {
        label: get_value(match["value"])
        for label in ("amplitude", "period", "midline", "maximum", "minimum")
        if (match := question.take_match(rf"{label}(?: value)?(?: of| is)? {{value}}"))
    }
    result = find_result(question.model)
    if not (given and result) or collect_names(*given.values()):
        return
    names = collect_names(result.expression)
    calls = nodes.collect_callees(result.expression)
    if len(names) != 1 or calls not in ({"sin"}, {"cos"}):
        return
    function = Function(result.expression, min(names))

    def decide_sinusoid(evaluator: Evaluator) -> Decision:
        a, b, _, d = _measure_sinusoid(Graph(function, evaluator))
        actual = {
            "amplitude": [abs(a)], "period": [math.tau / abs(b), 360 / abs(b)], "midline": [d],
            "maximum": [d + abs(a)], "minimum": [d - abs(a)],
        }  # fmt: skip
        for label, value in given.items():
            expected = evaluate_float(value, evaluator)
            if not any(
                math.isclose(it, expected, rel_tol=0.02, abs_tol=1e-9) for it in actual[label]
            ):
                return Refuted(counterexample=f"its {label} is {actual[label][0]:.4g}")
        return Verified("its parameters were measured")

    yield make_claim(question, decide_sinusoid, "the sinusoid", [result.statement], result.location)


def generate_claims(question: Question) -> Iterator[Claim]:
    if not (function := question.take_function()) or function.is_discrete:
        yield from () if function else _claim_construction(question)
        return
    answer = question.model.answer
    is_directed = answer.search(f"{_LEFT}|right|rechts|droite|derecha|右")
    # With x in degrees, a period or a shift is in degrees too.
    scales = [1, 180 / math.pi]

    def compute_period(evaluator: Evaluator) -> list[float]:
        period = convert_to_float(Graph(function, evaluator).find_period())
        return [period * it for it in (*scales, math.pi / 180)]

    def compute_amplitude(evaluator: Evaluator) -> list[float]:
        values = [y for piece in Graph(function, evaluator).list_image_ends() for y, _ in piece]
        return (
            [(max(values) - min(values)) / 2] if values and all(map(math.isfinite, values)) else []
        )

    def compute_shift(evaluator: Evaluator) -> list[float]:
        """Without a direction in words, either sign is in use. In physics, the phase is `c`."""
        _, b, c, _ = _measure_sinusoid(Graph(function, evaluator))
        shifts = [c / b if answer.search(_LEFT) else -c / b] if is_directed else [-c / b, c / b]
        shifts += [c, -c] * (function.variable == "t")
        return [it * scale for it in shifts for scale in scales]

    def compute_midline(evaluator: Evaluator) -> list[float]:
        offset = _measure_sinusoid(Graph(function, evaluator))[3]
        return [-offset, offset] if answer.search(r"\bdown") else [offset]

    def compute_frequency(evaluator: Evaluator) -> list[float]:
        period = compute_period(evaluator)[0]
        return [1 / period, math.tau / period]

    quantities = [
        Quantity("the amplitude", "amplitude?|振幅", compute_amplitude, ["A"]),
        Quantity("the period", "periode?|période|per[ií]odo|周期", compute_period, ["T", "P"]),
        Quantity(
            "the phase shift",
            "(?:phase|horizontal) shift|phasenverschiebung|desfase",
            compute_shift,
        ),
        Quantity("the midline", "midline|vertical shift", compute_midline, ["y"]),
        Quantity(
            "the frequency",
            "(?<!angular )frequency|frequenz|fréquence|frecuencia",
            compute_frequency,
        ),
    ]
    if roots.is_periodic(function.body, function.variable) and not question.mentions(
        "(?:one|a|per) period"
    ):
        yield from claim_quantities(question, select_asked(question, quantities))


TASK = define_task(
    "sinusoid",
    "The period of a function, or the amplitude, phase shift, midline or frequency of a sinusoid.",
    {
        "en": "amplitude|period|phase shift|midline|vertical shift|frequency",
        "de": "periode|phasenverschiebung",
        "fr": "période",
        "es": "amplitud|per[ií]odo|desfase",
        "zh": "振幅|周期",
    },
    generate_claims,
    [
        Example(
            r"Amplitude and period of $y=-4\cos(3x)+1$",
            [r"Amplitude 4, period $2\pi/3$", r"4 and $120^\circ$"],
            [r"Amplitude $-4$, period $2\pi/3$", r"Amplitude 4, period $6\pi$"],
        ),
        Example(r"Period of $\sin^2x$", [r"$\pi$"], [r"$2\pi$"]),
        Example(r"Period of $\sin\frac x2+\cos\frac x3$", [r"$12\pi$"], [r"$6\pi$"]),
        Example(
            r"Phase shift of $y=\sin(3x+\pi)$",
            [r"$\pi/3$ to the left", r"$-\pi/3$"],
            [r"$\pi/3$ to the right", r"$\pi$ to the left"],
        ),
        Example(
            r"Write a cosine function with amplitude 2 and period $4\pi$.",
            [r"$y=2\cos\frac x2$"],
            [r"$y=2\cos4x$"],
        ),
    ],
    known_words=r"write|equation|(?:co)?sine|sinusoid\w*|curve|wave|model|has|having|fundamental|smallest|least|kleinste|最小正",
)
