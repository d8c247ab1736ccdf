"""The named probability distributions: their formulas as data, and their numeric functions."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import FLOAT_BACKEND, get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression

DIGIT_COUNT = 15
_BISECTION_STEP_COUNT = 48
_MAX_PARAMETER = 10**6
_MAX_DISCRETE_PARAMETER = 2_000  # masses are computed with exact factorials
_CDF_STEP_COUNT = 100

parse_template = cache(parse_expression)


class Family(Struct, frozen=True):
    """`formulas` are in the `parameters`, in `x` for a value, and in `t` for a generating function.

    `support` is the lowest and the highest value, and `domain` restricts the parameters.
    `compute_cdf` takes an mpmath context, `x` and the parameters.
    """

    parameters: str
    domain: str
    support: tuple[str, str]
    formulas: Mapping[str, str]
    is_discrete: bool = False
    compute_cdf: Callable[..., Scalar] | None = None


def _compute_beta_cdf(mp: Any, x: Scalar, a: Scalar, b: Scalar) -> Scalar:
    return mp.betainc(a, b, 0, x, regularized=True)


def _compute_gamma_cdf(mp: Any, x: Scalar, shape: Scalar, rate: Scalar) -> Scalar:
    return mp.gammainc(shape, 0, rate * x, regularized=True)


def _compute_t_cdf(mp: Any, x: Scalar, n: Scalar) -> Scalar:
    tail = _compute_beta_cdf(mp, n / (n + x * x), n / 2, 0.5) / 2
    return 1 - tail if x > 0 else tail


# fmt: off
FAMILIES = {
    "bernoulli": Family("p", "0<p<1", ("0", "1"), {
        "density": "p^x (1-p)^{1-x}", "mean": "p", "variance": "p (1-p)",
        "mgf": "1-p+p e^t", "pgf": "1-p+p t",
    }, True),
    "binomial": Family("np", "0<p<1≤n", ("0", "n"), {
        "density": r"\binom{n}{x} p^x (1-p)^{n-x}", "mean": "n p", "variance": "n p (1-p)",
        "mgf": "(1-p+p e^t)^n", "pgf": "(1-p+p t)^n",
    }, True),
    "poisson": Family("λ", "0<λ", ("0", "∞"), {
        "density": r"\frac{λ^x e^{-λ}}{x!}", "mean": "λ", "variance": "λ",
        "mgf": "e^{λ (e^t-1)}", "pgf": "e^{λ (t-1)}",
    }, True),
    "geometric": Family("p", "0<p<1", ("1", "∞"), {
        "density": "p (1-p)^{x-1}", "cdf": "1-(1-p)^x", "mean": "1/p", "variance": "(1-p)/p^2",
        "mgf": r"\frac{p e^t}{1-(1-p) e^t}", "pgf": r"\frac{p t}{1-(1-p) t}",
    }, True),
    "geometric failures": Family("p", "0<p<1", ("0", "∞"), {
        "density": "p (1-p)^x", "cdf": "1-(1-p)^{x+1}", "mean": "(1-p)/p", "variance": "(1-p)/p^2",
        "mgf": r"\frac{p}{1-(1-p) e^t}", "pgf": r"\frac{p}{1-(1-p) t}",
    }, True),
    "negative binomial": Family("rp", "0<p<1≤r", ("r", "∞"), {
        "density": r"\binom{x-1}{r-1} p^r (1-p)^{x-r}", "mean": "r/p", "variance": "r (1-p)/p^2",
        "mgf": r"(\frac{p e^t}{1-(1-p) e^t})^r", "pgf": r"(\frac{p t}{1-(1-p) t})^r",
    }, True),
    "negative binomial failures": Family("rp", "0<p<1≤r", ("0", "∞"), {
        "density": r"\binom{x+r-1}{x} p^r (1-p)^x", "mean": "r (1-p)/p", "variance": "r (1-p)/p^2",
        "mgf": r"(\frac{p}{1-(1-p) e^t})^r", "pgf": r"(\frac{p}{1-(1-p) t})^r",
    }, True),
    "hypergeometric": Family("NKn", r"0<\max(K,n)<N", (r"\max(0,n+K-N)", r"\min(K,n)"), {
        "density": r"\frac{\binom{K}{x} \binom{N-K}{n-x}}{\binom{N}{n}}", "mean": "n K/N",
        "variance": r"\frac{n K (N-K) (N-n)}{N^2 (N-1)}",
    }, True),
    "discrete uniform": Family("ab", "a<b", ("a", "b"), {
        "density": "1/(b-a+1)", "cdf": "(x-a+1)/(b-a+1)", "mean": "(a+b)/2",
        "variance": "((b-a+1)^2-1)/12",
    }, True),
    "uniform": Family("ab", "a<b", ("a", "b"), {
        "density": "1/(b-a)", "cdf": "(x-a)/(b-a)", "mean": "(a+b)/2", "variance": "(b-a)^2/12",
        "median": "(a+b)/2", "mgf": r"\frac{e^{t b}-e^{t a}}{t (b-a)}",
    }),
    "exponential": Family("λ", "0<λ", ("0", "∞"), {
        "density": "λ e^{-λ x}", "cdf": "1-e^{-λ x}", "mean": "1/λ", "variance": "1/λ^2",
        "median": r"\ln(2)/λ", "mgf": "λ/(λ-t)",
    }),
    "normal": Family("μσ", "0<σ", ("-∞", "∞"), {
        "density": r"\frac{e^{-(x-μ)^2/(2 σ^2)}}{σ \sqrt{2 π}}", "mean": "μ", "variance": "σ^2",
        "median": "μ", "mode": "μ", "mgf": "e^{μ t+σ^2 t^2/2}",
    }, compute_cdf=lambda mp, x, mean, deviation: mp.ncdf(x, mean, deviation)),
    "lognormal": Family("μσ", "0<σ", ("0", "∞"), {
        "density": r"\frac{e^{-(\ln(x)-μ)^2/(2 σ^2)}}{x σ \sqrt{2 π}}", "mean": "e^{μ+σ^2/2}",
        "variance": "(e^{σ^2}-1) e^{2 μ+σ^2}", "median": "e^μ", "mode": "e^{μ-σ^2}",
    }, compute_cdf=lambda mp, x, mean, deviation: mp.ncdf(mp.log(x), mean, deviation)),
    "gamma": Family("αλ", r"0<\min(α,λ)", ("0", "∞"), {
        "density": r"\frac{λ^α x^{α-1} e^{-λ x}}{Γ(α)}", "mean": "α/λ", "variance": "α/λ^2",
        "mode": "(α-1)/λ", "mgf": "(λ/(λ-t))^α",
    }, compute_cdf=_compute_gamma_cdf),
    "beta": Family("αβ", r"0<\min(α,β)", ("0", "1"), {
        "density": r"\frac{Γ(α+β) x^{α-1} (1-x)^{β-1}}{Γ(α) Γ(β)}", "mean": "α/(α+β)",
        "variance": r"\frac{α β}{(α+β)^2 (α+β+1)}", "mode": "(α-1)/(α+β-2)",
    }, compute_cdf=_compute_beta_cdf),
    "chi-squared": Family("n", "0<n", ("0", "∞"), {
        "density": r"\frac{x^{n/2-1} e^{-x/2}}{2^{n/2} Γ(n/2)}", "mean": "n", "variance": "2 n",
        "mode": "n-2", "mgf": "(1-2 t)^{-n/2}",
    }, compute_cdf=lambda mp, x, n: _compute_gamma_cdf(mp, x, n / 2, 0.5)),
    "t": Family("n", "0<n", ("-∞", "∞"), {
        "density": r"\frac{Γ((n+1)/2) (1+x^2/n)^{-(n+1)/2}}{\sqrt{n π} Γ(n/2)}",
        "mean": r"\begin{cases} 0 & n>1 \end{cases}", "median": "0",
        "variance": r"\begin{cases} n/(n-2) & n>2 \end{cases}",
    }, compute_cdf=_compute_t_cdf),
    "F": Family("mn", r"0<\min(m,n)", ("0", "∞"), {
        "density": r"\frac{Γ((m+n)/2) (m/n)^{m/2} x^{m/2-1}}{Γ(m/2) Γ(n/2) (1+m x/n)^{(m+n)/2}}",
        "mean": r"\begin{cases} n/(n-2) & n>2 \end{cases}",
    }, compute_cdf=lambda mp, x, m, n: _compute_beta_cdf(mp, m * x / (m * x + n), m / 2, n / 2)),
}
# fmt: on


def bisect_boundary(is_below: Callable[[float], bool], low: float, high: float) -> float:
    """Return the point between `low` and `high` at which `is_below` becomes false."""
    for _ in range(_BISECTION_STEP_COUNT):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return (low + high) / 2


class Distribution:
    """A member of the family `name`. Its methods raise EvaluationError."""

    def __init__(self, name: str, arguments: Sequence[Scalar], budget: Budget) -> None:
        self.name, self.family, self.arguments = name, FAMILIES[name], arguments
        self.backend = get_precise_backend(DIGIT_COUNT)
        bindings = dict(zip(self.family.parameters, arguments, strict=True))
        self.evaluator = Evaluator(backend=self.backend, budget=budget, bindings=bindings)
        is_valid = self.evaluator.evaluate(parse_template(self.family.domain))
        limit = _MAX_DISCRETE_PARAMETER if self.family.is_discrete else _MAX_PARAMETER
        if not is_valid or any(abs(it) > limit for it in arguments):
            raise DomainError(f"the parameters of the {name} distribution are out of range")

    @cached_property
    def support(self) -> tuple[float, float]:
        low, high = (self.evaluator.evaluate_scalar(parse_template(x)) for x in self.family.support)
        return float(low), float(high)

    def get_formula(self, key: str) -> Expression:
        if key not in self.family.formulas:
            raise EvaluationError(f"the {key} of the {self.name} distribution is not supported")
        return parse_template(self.family.formulas[key])

    def evaluate_formula(self, key: str, x: Scalar = 0) -> Scalar:
        return self.evaluator.bind({"x": x, "t": x}).evaluate_scalar(self.get_formula(key))

    def compute_density(self, x: float) -> float:
        """Floats are enough, except for factorials and for the far tails, where they overflow."""
        if not self.family.is_discrete:
            with suppress(EvaluationError):
                evaluator = replace(self.evaluator, backend=FLOAT_BACKEND).bind({"x": x})
                return float(evaluator.evaluate_scalar(self.get_formula("density")))
        return float(self.evaluate_formula("density", x))

    def compute_cdf(self, x: float) -> float:
        low, high = self.support
        if x < low or x >= high or x == -math.inf:
            return float(x >= high)
        if self.family.is_discrete:
            values = range(int(low), math.floor(x) + 1)
            return math.fsum(self.evaluate_formula("density", value) for value in values)
        if not self.family.compute_cdf:
            return float(self.evaluate_formula("cdf", x))
        self.evaluator.budget.spend(_CDF_STEP_COUNT)
        context = self.backend.context
        try:
            arguments = map(self.backend.convert, (x, *self.arguments))
            return float(self.family.compute_cdf(context, *arguments))
        except (context.NoConvergence, ValueError) as error:
            raise EvaluationError(f"the {self.name} distribution did not converge") from error

    def compute_quantile(self, probability: float) -> float:
        return find_quantile(self.compute_cdf, self.support, probability)


def find_quantile(
    compute_cdf: Callable[[float], float], support: tuple[float, float], probability: float
) -> float:
    if not 0 < probability < 1:
        raise DomainError("a quantile needs a probability between 0 and 1")
    low, high = support
    width = 1.0
    while math.isinf(low) or math.isinf(high):
        low = -width if math.isinf(low) and compute_cdf(-width) < probability else low
        high = width if math.isinf(high) and compute_cdf(width) >= probability else high
        width *= 2
    return bisect_boundary(lambda x: compute_cdf(x) < probability, low, high)
