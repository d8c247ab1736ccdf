"""The built-in functions. A new function is one entry in `FUNCTIONS`."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import Literal

from msgspec import Struct

from flashgen.algebra import linear
from flashgen.algebra.backends.base import Backend, Scalar, is_exact, is_infinite
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.backends.symbolic import load_sympy
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError, ShapeError
from flashgen.algebra.linear import Array, Value

_MAX_FACTORIAL = 20_000
_MAX_FACTORED_INTEGER = 10**18
_HALF = Fraction(1, 2)


class Function(Struct, frozen=True):
    """`compute` takes the backend and then the arguments.

    `domain` is "real" for a scalar function, which applies to each entry of a vector; "integer"
    for one whose symbols are sampled as integers; "list" for one that takes a vector or several
    numbers; and "array" for one that takes a vector or a matrix. `symbolic_name` names the sympy
    function to use on symbolic arguments, where `compute` needs numbers. A function that
    `is_piecewise` follows different formulas on parts of its domain; one that `is_step` can jump
    at an integer.
    """

    compute: Callable[..., Value]
    domain: Literal["real", "integer", "list", "array"] = "real"
    arities: tuple[int, ...] = (1,)
    angle: Literal["", "argument", "result"] = ""
    is_piecewise: bool = False
    is_step: bool = False
    symbolic_name: str = ""


def _make_elementary(name: str, angle: Literal["", "argument", "result"] = "") -> Function:
    return Function(lambda b, x: b.call(name, x), angle=angle, is_piecewise=angle == "result")


def _make_ratio(numerator: str, denominator: str) -> Function:
    def compute(b: Backend, x: Scalar) -> Scalar:
        return b.divide(b.call(numerator, x) if numerator else 1, b.call(denominator, x))

    is_circular = not denominator.endswith("h")
    return Function(compute, angle="argument" if is_circular else "")


def _make_inverse_reciprocal(name: str, angle: Literal["", "result"] = "") -> Function:
    return Function(lambda b, x: b.call(name, b.divide(1, x)), angle=angle)


def _make_third_quadrant_inverse(name: str, pi_multiple: int) -> Function:
    """The branch of arcsec or arccsc that maps a negative argument to the third quadrant."""

    def compute(b: Backend, value: Scalar) -> Scalar:
        angle = b.call(name, b.divide(1, value))
        return b.subtract(b.get_constant("π") * pi_multiple, angle) if value.real < 0 else angle

    return Function(compute, angle="result")


def _make_number_theoretic(name: str) -> Function:
    def compute(b: Backend, value: Scalar) -> int:
        if (integer := b.require_integer(value)) < 1:
            raise DomainError("it needs a positive whole number")
        if integer > _MAX_FACTORED_INTEGER:
            raise BudgetExceededError
        return int(getattr(load_sympy(), name)(integer))

    return Function(compute, "integer")


def _make_divisibility_function(operation: Callable[..., int]) -> Function:
    def compute(b: Backend, *values: Scalar) -> int:
        return operation(*map(b.require_integer, values))

    return Function(compute, "integer", (2, 3, 4, 5), is_piecewise=True)


def _make_step_function(compute: Callable[..., Value], symbolic_name: str) -> Function:
    return Function(compute, is_piecewise=True, is_step=True, symbolic_name=symbolic_name)


def _compute_logarithm(b: Backend, x: Scalar, base: Scalar) -> Scalar:
    return b.divide(b.call("log", x), b.call("log", base))


def _compute_sigmoid(b: Backend, x: Scalar) -> Scalar:
    if b.is_number(x) and b.is_real(x) and x < 0:  # so that a float does not overflow
        return b.divide(b.call("exp", x), b.add(1, b.call("exp", x)))
    return b.divide(1, b.add(1, b.call("exp", -x)))


def _compute_normal_cdf(b: Backend, x: Scalar) -> Scalar:
    return b.divide(b.call("erfc", b.divide(-x, b.power(2, _HALF))), 2)


def _compute_normal_density(b: Backend, x: Scalar) -> Scalar:
    scale = b.power(b.multiply(2, b.get_constant("π")), _HALF)
    return b.divide(b.call("exp", b.divide(b.power(x, 2), -2)), scale)


def _compute_normal_quantile(b: Backend, p: Scalar) -> Scalar:
    if b.compare(p, 0) <= 0 or b.compare(p, 1) >= 0:
        raise DomainError("a probability must lie between 0 and 1")
    precise = get_precise_backend(getattr(b, "digit_count", 20))
    return b.convert(precise.call("erfinv", 2 * precise.convert(p) - 1) * precise.power(2, _HALF))


def _compute_factorial(b: Backend, value: Scalar) -> Scalar:
    integer = b.find_integer(value)
    if integer is None:
        return b.call("gamma", b.add(value, 1))
    if integer > _MAX_FACTORIAL:
        raise BudgetExceededError
    if integer < 0:
        raise DomainError("the factorial of a negative number is not defined")
    return math.factorial(integer)


def _compute_double_factorial(b: Backend, value: Scalar) -> int:
    if (integer := b.require_integer(value)) > _MAX_FACTORIAL:
        raise BudgetExceededError
    if integer < -1:
        raise EvaluationError("the double factorial below -1 depends on a convention")
    return math.prod(range(integer, 0, -2))


def _compute_binomial(b: Backend, n: Scalar, k: Scalar) -> Scalar:
    count, total = b.find_integer(k), b.find_integer(n)
    if count is None:
        factorials = _compute_factorial(b, k), _compute_factorial(b, b.subtract(n, k))
        return b.divide(_compute_factorial(b, n), b.multiply(*factorials))
    if total is not None and total >= 0:
        count = min(count, total - count)
        if count * total.bit_length() < 200_000:
            return math.comb(total, count) if count >= 0 else 0
    if count > 200:
        raise BudgetExceededError
    product = reduce(b.multiply, [b.subtract(n, index) for index in range(count)], 1)
    return b.divide(product, math.factorial(count)) if count >= 0 else 0


def _compute_floor(b: Backend, value: Scalar) -> Scalar:
    if is_exact(value):
        return math.floor(value)
    if not b.is_real(value) or is_infinite(value):
        raise DomainError("only a finite real number can be rounded")
    nearest = b.find_integer(value)
    return int(value) - bool(value < 0) if nearest is None else nearest


def _compute_remainder(b: Backend, value: Scalar, modulus: Scalar) -> Scalar:
    return b.subtract(value, b.multiply(modulus, _compute_floor(b, b.divide(value, modulus))))


def _compute_absolute_value(b: Backend, value: Value) -> Scalar:
    if type(value) is not Array:
        return abs(value)
    return _compute_norm(b, value) if value.is_vector else linear.compute_determinant(b, value)


def _compute_norm(b: Backend, value: Value, order: Value = None) -> Scalar:
    """Without `order`, a matrix has the Frobenius norm."""
    magnitudes = linear.require_array(value).map(abs)
    if order is not None and not value.is_vector:
        if order != 1 and not is_infinite(order):
            raise ShapeError("the spectral norm of a matrix is not supported")
        lines = (magnitudes.transpose() if order == 1 else magnitudes).rows
        return _sort_values(b, *(reduce(b.add, line) for line in lines))[-1]
    order = 2 if order is None else linear.require_scalar(order)
    if order == 0:
        return sum(entry != 0 for entry in magnitudes.entries)
    if is_infinite(order):
        return _sort_values(b, *magnitudes.entries)[-1]
    total = reduce(b.add, [b.power(entry, order) for entry in magnitudes.entries])
    return b.power(total, b.divide(1, order))


def _sort_values(b: Backend, *values: Scalar) -> list[Scalar]:
    return sorted(values, key=cmp_to_key(b.compare))


def _compute_mean(b: Backend, *values: Scalar) -> Scalar:
    return b.divide(reduce(b.add, values), len(values))


def _compute_median(b: Backend, *values: Scalar) -> Scalar:
    ordered, middle = _sort_values(b, *values), len(values) // 2
    return _compute_mean(b, ordered[middle], ordered[~middle])


def _compute_mode(_backend: Backend, *values: Scalar) -> Scalar:
    (mode, count), *others = Counter(values).most_common(2)
    if others and others[0][1] == count:
        raise DomainError("the list has more than one mode")
    return mode


def _compute_softmax(b: Backend, *values: Scalar) -> Array:
    weights = [b.call("exp", value) for value in values]
    total = reduce(b.add, weights)
    return linear.make_vector([b.divide(weight, total) for weight in weights])


def _compute_argument(b: Backend, value: Scalar) -> Scalar:
    return b.call("log", b.convert(value) + 0 * b.get_constant("i")).imag


def _read_radix(b: Backend, digits: Scalar, radix: Scalar) -> int:
    """Return the value of the decimal numeral `digits` when it is read in base `radix`."""
    base, numeral = b.require_integer(radix), b.require_integer(digits)
    if not 0 <= numeral < 10**1000:
        raise DomainError("it is not a numeral")
    numerals = list(map(int, str(numeral)))
    if max(numerals) >= base:
        raise DomainError(f"base {base} has no digit {max(numerals)}")
    return reduce(lambda total, digit: total * base + digit, numerals)


FUNCTIONS: dict[str, Function] = {
    "exp": _make_elementary("exp"),
    "ln": _make_elementary("log"),
    "log": _make_elementary("log"),
    "lg": Function(lambda b, x: _compute_logarithm(b, x, 10)),
    "log10": Function(lambda b, x: _compute_logarithm(b, x, 10)),
    "log2": Function(lambda b, x: _compute_logarithm(b, x, 2)),
    "logbase": Function(_compute_logarithm, arities=(2,)),
    "sqrt": Function(lambda b, x: b.power(x, _HALF), is_piecewise=True),
    "root": Function(lambda b, x, n: b.power(x, b.divide(1, n)), arities=(2,)),
    "sin": _make_elementary("sin", "argument"),
    "cos": _make_elementary("cos", "argument"),
    "tan": _make_ratio("sin", "cos"),
    "cot": _make_ratio("cos", "sin"),
    "sec": _make_ratio("", "cos"),
    "csc": _make_ratio("", "sin"),
    "cis": Function(
        lambda b, x: b.call("exp", b.multiply(b.get_constant("i"), x)), angle="argument"
    ),
    "arcsin": _make_elementary("asin", "result"),
    "arccos": _make_elementary("acos", "result"),
    "arctan": _make_elementary("atan", "result"),
    "arccot": Function(
        lambda b, x: b.subtract(b.get_constant("π") / 2, b.call("atan", x)), angle="result"
    ),
    "arcsec": _make_inverse_reciprocal("acos", "result"),
    "arccsc": _make_inverse_reciprocal("asin", "result"),
    "signedarccot": _make_inverse_reciprocal("atan", "result"),
    "quadrantarcsec": _make_third_quadrant_inverse("acos", 2),
    "quadrantarccsc": _make_third_quadrant_inverse("asin", 1),
    "sinh": _make_elementary("sinh"),
    "cosh": _make_elementary("cosh"),
    "tanh": _make_elementary("tanh"),
    "coth": _make_ratio("", "tanh"),
    "sech": _make_ratio("", "cosh"),
    "csch": _make_ratio("", "sinh"),
    "arcsinh": _make_elementary("asinh"),
    "arccosh": _make_elementary("acosh"),
    "arctanh": _make_elementary("atanh"),
    "arccoth": _make_inverse_reciprocal("atanh"),
    "arcsech": _make_inverse_reciprocal("acosh"),
    "arccsch": _make_inverse_reciprocal("asinh"),
    "sigmoid": Function(_compute_sigmoid),
    "logit": Function(lambda b, p: b.call("log", b.divide(p, b.subtract(1, p)))),
    "softplus": Function(lambda b, x: b.call("log", b.add(1, b.call("exp", x)))),
    "relu": Function(lambda b, x: b.divide(b.add(x, abs(x)), 2), is_piecewise=True),
    "erf": _make_elementary("erf"),
    "normalcdf": Function(_compute_normal_cdf),
    "normalpdf": Function(_compute_normal_density),
    "probit": Function(_compute_normal_quantile),
    "gammafunction": _make_elementary("gamma"),
    "factorial": Function(_compute_factorial, "integer", symbolic_name="factorial"),
    "factorial2": Function(_compute_double_factorial, "integer", symbolic_name="factorial2"),
    "binom": Function(_compute_binomial, "integer", (2,), symbolic_name="binomial"),
    "divisorsum": _make_number_theoretic("divisor_sigma"),
    "divisorcount": _make_number_theoretic("divisor_count"),
    "totient": _make_number_theoretic("totient"),
    "gcd": _make_divisibility_function(math.gcd),
    "lcm": _make_divisibility_function(math.lcm),
    "remainder": Function(
        _compute_remainder, "integer", (2,), is_piecewise=True, symbolic_name="Mod"
    ),
    "radix": Function(_read_radix, "integer", (2,)),
    "floor": _make_step_function(_compute_floor, "floor"),
    "ceil": _make_step_function(lambda b, x: -_compute_floor(b, -x), "ceiling"),
    "sgn": _make_step_function(lambda b, x: b.compare(x, 0), "sign"),
    "conjugate": Function(lambda b, z: z.conjugate()),
    "re": Function(lambda b, z: z.real, symbolic_name="re"),
    "im": Function(lambda b, z: z.imag, symbolic_name="im"),
    "arg": Function(_compute_argument, angle="result", symbolic_name="arg"),
    "max": Function(
        lambda b, *x: _sort_values(b, *x)[-1], "list", is_piecewise=True, symbolic_name="Max"
    ),
    "min": Function(
        lambda b, *x: _sort_values(b, *x)[0], "list", is_piecewise=True, symbolic_name="Min"
    ),
    "mean": Function(_compute_mean, "list"),
    "median": Function(_compute_median, "list"),
    "mode": Function(_compute_mode, "list"),
    "softmax": Function(_compute_softmax, "list"),
    "abs": Function(_compute_absolute_value, "array", is_piecewise=True),
    "norm": Function(_compute_norm, "array", (1, 2)),
    "frobenius": Function(_compute_norm, "array"),
    "det": Function(linear.compute_determinant, "array"),
    "tr": Function(linear.compute_trace, "array"),
    "nullity": Function(linear.compute_nullity, "array"),
    "adj": Function(linear.compute_adjugate, "array"),
    "pinv": Function(linear.compute_pseudoinverse, "array"),
    "rref": Function(lambda b, x: linear.reduce_rows(b, linear.require_array(x))[0], "array"),
    "diag": Function(lambda b, *x: linear.make_diagonal(x), "list"),
    "rank": Function(linear.compute_rank, "array"),
}

# Other spellings, which the tokenizer replaces.
ALIASES = {
    "sign": "sgn", "trace": "tr", "cosec": "csc", "sen": "sin", "tg": "tan", "asin": "arcsin",
    "acos": "arccos", "atan": "arctan", "asinh": "arcsinh", "acosh": "arccosh", "atanh": "arctanh",
    "arsinh": "arcsinh", "arcosh": "arccosh", "artanh": "arctanh", "ggt": "gcd", "kgv": "lcm",
    "pgcd": "gcd", "ppcm": "lcm", "mcd": "gcd", "mcm": "lcm", "hcf": "gcd", "spur": "tr",
}  # fmt: skip
INVERSES = {name[3:]: name for name in FUNCTIONS if name.startswith("arc")}
INVERSES |= {"σ": "logit", "Φ": "probit"}

# Spellings with several meanings, the most likely first. A card's own definition overrides them.
OVERLOADS = {
    "log": ("ln", "log10", "log2"),
    "lg": ("log10", "log2"),
    "arccot": ("arccot", "signedarccot"),
    "arcsec": ("arcsec", "quadrantarcsec"),
    "arccsc": ("arccsc", "quadrantarccsc"),
    "σ": ("sigmoid", "divisorsum"),
    "Φ": ("normalcdf", "totient"),
    "Γ": ("gammafunction",),
    "φ": ("totient", "normalpdf"),
    "ϕ": ("totient", "normalpdf"),
}
