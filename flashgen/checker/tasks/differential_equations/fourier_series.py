"""Coefficients of the Fourier series of a function on an interval."""

import cmath
import math
import re
from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.differential_equations._signals import Signal
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import compute_real, compute_value
from flashgen.checker.toolkit.multivariable.goals import find_ambiguity, make_claim
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.multivariable.regions import read_interval

_LENGTH = 1.3  # the sample value of a symbolic length


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    interval = read_interval(model, "xt")
    if len(problem.functions) != 1 or not interval:
        return
    body = problem.functions[0].body
    variable = "t" if "t" in collect_names(body) else "x"
    is_half_range = problem.mentions(r"(?:co)?sine|half.range")
    ambiguity = find_ambiguity(model, r"extension|extended|zero|otherwise")
    if is_half_range != (interval[0] == nodes.ZERO) and not problem.mentions("period\\w*"):
        ambiguity = ambiguity or "the period is not stated"
    parameters = collect_names(body, *interval) - {variable}
    for formula in read_formulas(model.answer):
        head = re.fullmatch(r"([abc])_([nk]|\d)", formula.heads[0]) if formula.is_equation else None
        if not head or not collect_names(formula.value) <= {*parameters, head[2]}:
            continue
        if re.match(
            r".{0,12}(?:odd|even|otherwise)",
            formula.after,
        ):
            continue
        if (
            formula.follows_words(r"(?:odd|even)(?: [\ue000-\uf8ff])?,?")
            and formula.value != nodes.ZERO
        ):
            continue
        has_cases = model.answer.search(
            r"odd [\ue000-\uf8ff]|even [\ue000-\uf8ff]|for [\ue000-\uf8ff]"
        )
        function = substitute(body, {variable: nodes.Symbol("t")})
        proposition = partial(
            _decide_coefficient, function, interval, head[1], head[2], is_half_range, formula.value
        )
        yield make_claim(
            proposition,
            formula,
            formula.heads[0],
            ambiguity or "it may hold for some indexes only" * bool(has_cases),
        )


def _decide_coefficient(
    function: Expression, interval: tuple[Expression, Expression], kind: str, index: str,
    is_half_range: bool, result: Expression, budget: Budget,
) -> Decision:  # fmt: skip
    """`a_0` may be the mean or twice the mean."""
    point = dict.fromkeys(collect_names(function, *interval) - {"t"}, _LENGTH)
    low, high = (compute_real(it, budget, point) for it in interval)
    signal = Signal(function, "t", point, budget, is_causal=False)
    for n in [int(index)] if index.isdecimal() else (2, 3, 4, 5):
        rate = n * math.tau / ((high - low) * (1 + is_half_range) or 1)
        mean = signal.integrate_product(partial(_compute_wave, rate), low, high) / (high - low or 1)
        expected = {"a": 2 * mean.real, "b": -2 * mean.imag, "c": mean}[kind]
        stated = complex(compute_value(result, budget, {**point, index: n}))
        if all(abs(it - stated) > 6e-3 * abs(it) + 1e-9 for it in (expected, *[mean] * (n == 0))):
            value = format_value(complex(round(expected.real, 9), round(expected.imag, 9)), 4)
            return Refuted(counterexample=f"{kind}_{n} is {value}, not {format_value(stated, 4)}")
    return Verified("recomputed by numerical integration")


def _compute_wave(rate: float, time: float) -> complex:
    return cmath.exp(-1j * rate * time)


TASK = Task(
    "fourier-coefficients",
    "The coefficients of a Fourier series.",
    {"en": r"fourier", "de": r"fourier\w+", "fr": "de fourier", "es": "de fourier", "zh": "傅里叶"},
    generate_claims,
    [
        Example(
            r"Fourier coefficients of $f(x)=x$ on $(-\pi,\pi)$",
            [r"$a_n=0$, $b_n=\frac{2(-1)^{n+1}}{n}$"],
            [r"$a_n=0$, $b_n=\frac{2(-1)^n}{n}$"],
        ),
        Example(
            r"Find $a_0$ in the Fourier series of $f(x)=x^2$, $-1<x<1$.",
            ["$a_0=2/3$", "$a_0=1/3$"],
            ["$a_0=1$"],
        ),
    ],
)
