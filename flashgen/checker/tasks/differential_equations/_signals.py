"""Functions of time with steps, impulses and unspecified functions, and their integrals."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.numeric import FLOAT_BACKEND, load_mpmath
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition, collect_names
from flashgen.algebra.errors import EvaluationError, UnboundSymbolError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Value
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.parser.tokens import find_closer
from flashgen.checker.toolkit.formulas import Tokens, parse_operand

_STEPS = ("u", "H", "U", "θ", "U̲")
# An unspecified function stands for e^{-a t} + 3 e^{-b t}, whose Laplace transform is known.
_SAMPLES = {"f": ("0.7", "0.4"), "y": ("0.6", "0.3"), "g": ("0.9", "0.2"), "x": ("0.8", "0.5")}
# The derivatives of order N of that function and of its transform.
_CAUSAL_PAIR = (
    "(-A)^N e^{-A t} + 3 (-B)^N e^{-B t}",
    "(-1)^N * N! * (1/(t + A)^{N+1} + 3/(t + B)^{N+1})",
)
_MAX_ORDER = 4
_PIECE_COUNT = 16


def parse_signal(texts: Tokens, *, is_plain: bool) -> Expression:
    """A bare `f'` or `F` is a function of `t` or `s`, and `u_c(t)` is `u(t - c)`."""
    tokens: list[str] = []
    functions = {*_STEPS, "δ", "Γ"}
    pending = list(texts)
    while pending:
        tokens.append(text := pending.pop(0).lstrip('"'))
        if text in _STEPS and pending[:1] == ["_"] and pending[1:]:
            end = find_closer(pending, 1) + 1
            if pending[end : end + 3] == ["(", "t", ")"]:
                pending[: end + 3] = ["(", "t", "-", *pending[1:end], ")"]
        elif text in ("sinc", "rect"):
            functions.add(text)
        elif text.lower() in _SAMPLES:
            while pending[:1] == ["'"]:
                tokens.append(pending.pop(0))
            is_call = pending[:1] == ["("] and (text != "x" or pending[1:2] in (["t"], ["0"]))
            if not is_call and (text in "yYFG" or tokens[-1] == "'" or list(texts) == ["f"]):
                pending[:0], is_call = ["(", "s" if text.isupper() else "t", ")"], True
            functions |= {text} if is_call else set()
    return nodes.transform(
        parse_operand(tokens or ["?"], functions, is_plain=is_plain), _name_derivative
    )


def _name_derivative(node: Expression) -> Expression:
    if isinstance(node, nodes.Call) and node.function.lower() in _SAMPLES:
        return nodes.Call(node.function + "'" * node.derivative_order, node.operands)
    return node


class _SpecialFunctions(Struct, frozen=True):
    """The provider of steps and impulses. With `is_impulse`, δ(0) is 1."""

    sinc_scale: float = 1
    is_impulse: bool = False

    def get_value(self, name: str, evaluator: Evaluator) -> Value:
        if name == "j":
            return 1j
        raise UnboundSymbolError(name)

    def call(self, name: str, arguments: Sequence[Value], evaluator: Evaluator) -> Value:
        argument = complex(
            FLOAT_BACKEND.convert(evaluator.evaluate_scalar(nodes.Constant(arguments[0])))
        ).real
        if name in _STEPS:
            return float(argument >= 0)
        if name == "δ":
            return float(self.is_impulse and abs(argument) < 1e-9)
        if name == "rect":
            return float(abs(argument) <= 0.5)
        if name == "sinc":
            return math.sin(self.sinc_scale * argument) / (self.sinc_scale * argument)
        raise UnboundSymbolError(name)

    def evaluate_statistic(self, node: nodes.Statistic, evaluator: Evaluator) -> Value:
        raise UnboundSymbolError(node.name)


@cache
def _get_samples() -> dict[str, Definition]:
    return {
        key + "'" * order: Definition(
            parse_expression(source.translate({ord("A"): a, ord("B"): b, ord("N"): str(order)})),
            ("t",),
        )
        for order in range(_MAX_ORDER + 1)
        for name, (a, b) in _SAMPLES.items()
        for key, source in zip((name, name.upper()), _CAUSAL_PAIR, strict=True)
    }


def _make_evaluator(tree: Expression, budget: Budget, *, is_causal: bool) -> Evaluator:
    called = nodes.collect_callees(tree)
    samples = {name: it for name, it in _get_samples().items() if is_causal and name in called}
    return Evaluator(samples, FLOAT_BACKEND, budget, provider=_SpecialFunctions())


def evaluate_spectrum(
    tree: Expression,
    point: Mapping[str, float],
    budget: Budget,
    *,
    is_causal: bool,
    sinc_scale: float = 1,
) -> complex:
    if "δ" in collect_names(tree):
        raise EvaluationError("a transform with an impulse is not supported")
    evaluator = replace(
        _make_evaluator(tree, budget, is_causal=is_causal), provider=_SpecialFunctions(sinc_scale)
    )
    return complex(evaluator.bind(point).evaluate_scalar(tree))


class Signal:
    """`tree` as a function of `variable`, with the values `parameters` for its other symbols."""

    def __init__(
        self,
        tree: Expression,
        variable: str,
        parameters: Mapping[str, float],
        budget: Budget,
        *,
        is_causal: bool,
    ) -> None:
        self._tree, self._variable, self._is_causal = tree, variable, is_causal
        self._evaluator = _make_evaluator(tree, budget, is_causal=is_causal).bind(parameters)
        self._values: dict[float, complex] = {}

    def evaluate_at(self, time: float) -> complex:
        if time not in self._values:
            self._values[time] = self._evaluate_tree(self._tree, time)
        return self._values[time]

    def _evaluate_tree(self, tree: Expression, time: float, *, is_impulse: bool = False) -> complex:
        evaluator = replace(self._evaluator, provider=_SpecialFunctions(is_impulse=is_impulse))
        return complex(evaluator.bind({self._variable: time}).evaluate_scalar(tree))

    def estimate_growth_rate(self) -> float:
        early, late = (max(abs(self.evaluate_at(it + k / 7)) for k in range(8)) for it in (10, 20))
        return math.log(late / early) / 10 if early and late else 0

    def find_support(self) -> tuple[float, float]:
        """Return an interval outside which the signal is negligible."""
        ends = []
        for sign in (-1, 1):
            for radius in (6.0, 12.0, 24.0, 48.0):
                if all(abs(self.evaluate_at(sign * radius * k)) < 1e-10 for k in (1, 1.13, 1.71)):
                    ends.append(sign * radius)
                    break
            else:
                raise EvaluationError("the function decays too slowly to be integrated")
        return ends[0], ends[1]

    def _find_root(self, argument: Expression) -> list[float]:
        """Return the root of an affine `argument`."""
        at_zero, at_one = (self._evaluate_tree(argument, it).real for it in (0, 1))
        return [at_zero / (at_zero - at_one)] if at_zero != at_one else []

    def _list_discontinuities(self) -> list[float]:
        points = [0.0]
        for node in nodes.walk(self._tree):
            if isinstance(node, nodes.Call) and node.function in (*_STEPS, "abs", "rect"):
                shifts = (-0.5, 0.5) if node.function == "rect" else (0,)
                arguments = [nodes.Sum((node.operands[0], nodes.Constant(it))) for it in shifts]
            elif isinstance(node, nodes.Relation):
                arguments = [nodes.make_difference(*pair) for pair in pairwise(node.operands)]
            else:
                continue
            roots = [root for it in arguments for root in self._find_root(it)]
            points += [*roots, *(-root for root in roots)]
        return points

    def integrate_product(
        self, kernel: Callable[[float], complex], low: float, high: float
    ) -> complex:
        """Return the integral of the product with `kernel`, on which two partitions must agree."""
        coarse, fine = (self._sum_pieces(kernel, low, high, n * _PIECE_COUNT) for n in (1, 3))
        if abs(coarse - fine) > 1e-6 * abs(fine) + 1e-13:
            coarse, fine = fine, self._sum_pieces(kernel, low, high, 8 * _PIECE_COUNT)
        if not abs(coarse - fine) <= 1e-6 * abs(fine) + 1e-13:
            raise EvaluationError("the integral does not converge numerically")
        impulses = [
            it for it in nodes.walk(self._tree) if isinstance(it, nodes.Call) and it.function == "δ"
        ]
        if any(
            it.derivative_order
            or abs(
                self._evaluate_tree(it.operands[0], 1) - self._evaluate_tree(it.operands[0], 0) - 1
            )
            > 1e-9
            for it in impulses
        ):
            raise EvaluationError("only a shifted impulse is supported")
        for time in {root for it in impulses for root in self._find_root(it.operands[0])}:
            weight = self._evaluate_tree(self._tree, time, is_impulse=True) - self.evaluate_at(time)
            fine += weight * kernel(time) * (time >= low)
        return fine

    def _sum_pieces(
        self, kernel: Callable[[float], complex], low: float, high: float, piece_count: int
    ) -> complex:
        """Apply a composite Gauss–Legendre rule, which is graded for a root singularity at 0."""
        breaks = self._list_discontinuities()
        high += max(breaks) * self._is_causal  # a delayed signal decays later
        grid = {low + (high - low) * k / piece_count for k in range(piece_count + 1)}
        grid |= {it for it in breaks if low < it < high}
        total = 0j
        for start, end in pairwise(sorted(grid)):
            for node, weight in _get_nodes():
                position, scale = (node**2, 2 * node) if start == 0 else (node, 1.0)
                time = start + (end - start) * position
                total += weight * scale * (end - start) * self.evaluate_at(time) * kernel(time)
        return total


@cache
def _get_nodes() -> list[tuple[float, float]]:
    """Return the Gauss–Legendre nodes and weights on [0, 1]."""
    mpmath = load_mpmath()
    rule = mpmath.calculus.quadrature.GaussLegendre(mpmath.MPContext())
    return [(float(x + 1) / 2, float(weight) / 2) for x, weight in rule.calc_nodes(3, 53)]
