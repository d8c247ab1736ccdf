"""The one rule for comparing the two sides of a relation, at one point and interpretation."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear, precision
from flashgen.algebra.backends.base import Scalar, is_exact, is_infinite
from flashgen.algebra.context import Context, Mismatch
from flashgen.algebra.environment import Definition, collect_dependencies
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator, parse_digits
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.interpretations import Interpretation
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.printing import format_value

EXACTLY = "recomputed"
EQUALITIES = ("=", "≈", "≡")
_LOOSE_TOLERANCE = Fraction(1, 20)
_MAX_ROUNDED_INPUT_COUNT = 30
_ROUNDED_SIXTHS = ("17", "33", "67", "83")


class Comparison(Struct, frozen=True):
    """Both sides of `relation`, evaluated. `relation` and `context` are as the card has them."""

    relation: Relation
    context: Context
    interpretation: Interpretation
    evaluator: Evaluator
    left: Value
    right: Value

    def evaluate(self, node: Expression) -> Value:
        return self.evaluator.evaluate(self.interpretation.apply(node))

    @property
    def operator(self) -> str:
        return self.relation.operators[0]

    @property
    def are_equal(self) -> bool:
        """Equal apart from round-off and the error of numerical methods."""
        backend, error = self.evaluator.backend, self.evaluator.trace.relative_error
        if type(self.left) is bool or type(self.right) is bool:
            return self.left is self.right
        pairs = linear.pair_entries(self.left, self.right)
        if all(backend.are_equal(*pair) for pair in pairs):
            return True
        return bool(error) and self.is_within(error * 10)

    def is_within(self, tolerance: Fraction | float) -> bool:
        """Return whether the sides differ by at most `tolerance` times their largest entry."""
        backend = self.evaluator.backend
        if type(self.left) is float and type(self.right) is float:
            return (
                math.isclose(self.left, self.right, rel_tol=tolerance) and abs(self.left) < math.inf
            )
        entries = [*linear.get_entries(self.left), *linear.get_entries(self.right)]
        if any(map(is_infinite, entries)):
            return False
        scale = max(backend.convert(abs(entry)) for entry in entries)
        return (
            backend.compare(self.measure(self.left, self.right), scale * backend.convert(tolerance))
            <= 0
        )

    def measure(self, first: Value, second: Value) -> Scalar:
        """Return the largest difference between corresponding entries."""
        backend = self.evaluator.backend
        gaps = [abs(backend.subtract(*pair)) for pair in linear.pair_entries(first, second)]
        return max(gaps) if all(map(is_exact, gaps)) else max(map(backend.convert, gaps))


def compare_sides(
    relation: Relation, context: Context, interpretation: Interpretation, evaluator: Evaluator
) -> Comparison:
    """Evaluate both sides. `evaluator` supplies the backend, the budget and any sample point."""
    definitions = context.definitions
    if interpretation.rewrites and definitions:
        used = collect_dependencies([relation], definitions)[0]
        definitions = {
            name: Definition(interpretation.apply(it.body), it.parameters)
            for name, it in used.items()
        }
    evaluator = replace(evaluator, definitions=definitions, choices=interpretation.choices)
    left, right = (evaluator.evaluate(interpretation.apply(side)) for side in relation.operands)
    return Comparison(relation, context, interpretation, evaluator, left, right)


def find_agreement(comparison: Comparison, *, has_plus_minus: bool) -> str:
    """Return how the relation was found to hold, or "" if it does not."""
    upper = _find_agreement(comparison)
    if not has_plus_minus:
        return upper
    choices = {**comparison.interpretation.choices, "±": 1}
    lower = _recompute_sides(comparison, replace(comparison.interpretation, choices=choices))
    left_pair, right_pair = (comparison.left, lower.left), (comparison.right, lower.right)
    if any(_are_equal(comparison, *pair) for pair in (left_pair, right_pair)):
        return upper or _find_agreement(lower)  # as in √4 = ±2
    if upper and _find_agreement(lower):
        return upper
    crossed = (comparison.left, lower.right), (lower.left, comparison.right)
    is_symmetric = comparison.evaluator.provider is None
    return EXACTLY if is_symmetric and all(_are_equal(comparison, *it) for it in crossed) else ""


def _are_equal(comparison: Comparison, left: Value, right: Value) -> bool:
    return replace(comparison, left=left, right=right).are_equal


def _recompute_sides(comparison: Comparison, interpretation: Interpretation) -> Comparison:
    return compare_sides(
        comparison.relation, comparison.context, interpretation, comparison.evaluator
    )


def _find_agreement(comparison: Comparison) -> str:
    relation, evaluator, operator = comparison.relation, comparison.evaluator, comparison.operator
    left, right = comparison.left, comparison.right
    if relation.modulus and operator in (*EQUALITIES, "≠"):
        is_congruent = _is_congruent(comparison, evaluator.evaluate_scalar(relation.modulus))
        return EXACTLY if is_congruent != (operator == "≠") else ""
    if operator not in EQUALITIES:
        is_true = (
            operator in "≤≥" if comparison.are_equal else evaluator.compare(left, operator, right)
        )
        return EXACTLY if is_true else ""
    if comparison.are_equal:
        return EXACTLY
    if type(left) is bool or type(right) is bool:
        return ""
    is_modular = comparison.context.moduli and not precision.has_decimals(relation)
    if is_modular and is_exact(left) and is_exact(right):
        for modulus in comparison.context.moduli:
            is_invertible = Fraction(modulus, (left - right).denominator).numerator == modulus
            if abs(right) < modulus and is_invertible and _is_congruent(comparison, modulus):
                return "recomputed in modular arithmetic"
    return _find_rounded_agreement(comparison)


def _is_congruent(comparison: Comparison, modulus: Scalar) -> bool:
    evaluator = comparison.evaluator
    pairs = linear.pair_entries(comparison.left, comparison.right)
    differences = (evaluator.backend.subtract(*pair) for pair in pairs)
    return all(evaluator.compute_residue(difference, modulus) == 0 for difference in differences)


def _find_rounded_agreement(comparison: Comparison) -> str:
    context, backend = comparison.context, comparison.evaluator.backend
    left_side, right_side = comparison.relation.operands
    is_approximate = comparison.operator == "≈"
    is_sampled = comparison.evaluator.provider is not None
    error_bound = _compute_error_bound(comparison)
    suffix = ", allowing for rounded inputs" if error_bound else ""
    candidates = [(comparison.left, comparison.right, right_side)]
    right_form = nodes.get_default_parse(right_side)
    is_result = isinstance(right_form, nodes.Number) and not isinstance(left_side, nodes.Number)
    if not (is_result or isinstance(right_form, nodes.Quantity)):
        candidates.append((comparison.right, comparison.left, left_side))
    is_printed = False
    for true, printed, side in candidates if not is_sampled or is_approximate else ():
        integers = "significant" if is_approximate else context.integer_precision
        if (units := get_unit_in_last_place(comparison, side, printed, integers)) is None:
            continue
        is_printed = True
        if all(
            precision.is_rounding_of(
                backend, a, b, unit, error_bound, allows_truncation=context.allows_truncation
            )
            for (a, b), unit in zip(linear.pair_entries(true, printed), units, strict=True)
        ):
            return f"recomputed, to the printed digits{suffix}"
    if error_bound and not any(map(is_infinite, (comparison.left, comparison.right))):
        gap = comparison.measure(comparison.left, comparison.right)
        if backend.compare(gap, error_bound) <= 0:
            return f"recomputed{suffix}"
    if is_approximate and not is_printed and comparison.is_within(_LOOSE_TOLERANCE):
        return f"recomputed, to within {float(_LOOSE_TOLERANCE):.0%}"
    return ""


def get_unit_in_last_place(
    comparison: Comparison, side: Expression, value: Value, integers: precision.IntegerPrecision
) -> list[Scalar] | None:
    """Return the precision of each entry of `side`, or None if `side` is not a literal."""
    if isinstance(side, nodes.Ambiguous):
        side = side.operands[comparison.interpretation.choices.get(side.key, 0)]
    incremented = precision.increment_last_place(side, integers)
    if incremented is None:
        return None
    pairs = linear.pair_entries(value, comparison.evaluate(incremented))
    return [
        0 if is_infinite(a) else abs(comparison.evaluator.backend.subtract(a, b)) for a, b in pairs
    ]


def _compute_error_bound(comparison: Comparison) -> Scalar:
    """Return how far the sides can move apart if each rounded input is off by half a unit."""
    backend = comparison.evaluator.backend
    if any(map(is_infinite, (comparison.left, comparison.right))):
        return 0
    is_substitution = not precision.is_literal(comparison.relation.operands[1])
    bound: Scalar = 0
    for number in _find_rounded_inputs(comparison, is_substitution)[:_MAX_ROUNDED_INPUT_COUNT]:
        half_unit = Fraction(1, 2 * 10 ** precision.count_decimal_places(number))
        perturbed = nodes.Sum((number, nodes.Constant(half_unit)))

        def perturb(
            node: Expression, old: Expression = number, new: Expression = perturbed
        ) -> Expression:
            return new if node == old else node

        rewrites = (perturb, *comparison.interpretation.rewrites)
        try:
            moved = _recompute_sides(
                comparison, replace(comparison.interpretation, rewrites=rewrites)
            )
        except DomainError:
            continue
        bound = backend.add(bound, comparison.measure(comparison.left, moved.left))
        if is_substitution:
            bound = backend.add(bound, comparison.measure(comparison.right, moved.right))
    return bound


def _find_rounded_inputs(comparison: Comparison, is_substitution: bool) -> list[nodes.Number]:
    """Decimals of over two significant digits count as rounded, and so do earlier results."""
    context, (left, right) = comparison.context, comparison.relation.operands
    used = (
        collect_dependencies([left, right], context.definitions)[0] if context.definitions else {}
    )
    rounded: dict[nodes.Number, None] = {}
    for tree in (left, *(it.body for it in used.values()), *[right] * is_substitution):
        parts = nodes.walk(tree)
        digits = (it.digits for it in parts if type(it) is nodes.Number)
        if not any("." in it or it in context.approximations for it in digits):
            continue
        mantissas = {nodes.get_children(it)[0] for it in parts if precision.is_scientific(it)}
        arguments = _collect_rounded_arguments(parts)
        for number in (part for part in parts if isinstance(part, nodes.Number)):
            place_count = precision.count_decimal_places(number)
            is_long = precision.count_significant_digits(number) > 2 or number in mantissas
            is_substituted = place_count > 1 and tree is right
            is_inexact = is_substituted or (is_long and not precision.is_round_decimal(number))
            if (
                (place_count and is_inexact)
                or number in arguments
                or _is_rounded_result(comparison, number)
            ):
                rounded[number] = None
    return list(rounded)


def _collect_rounded_arguments(parts: Sequence[Expression]) -> set[nodes.Number]:
    """Return the z-scores that have two places, and arguments such as 0.67 that round a third."""
    numbers = set()
    for part in parts:
        if isinstance(part, nodes.Call | nodes.Power):
            argument = nodes.get_children(part)[-1:]
            is_table_lookup = isinstance(part, nodes.Call) and part.function in ("Φ", "normalcdf")
            for number in precision.collect_numbers(*argument):
                decimals = number.digits.partition(".")[2]
                if decimals in _ROUNDED_SIXTHS or (is_table_lookup and decimals[1:].strip("0")):
                    numbers.add(number)
    return numbers


def _is_rounded_result(comparison: Comparison, number: nodes.Number) -> bool:
    approximations: Mapping[str, Expression | None] = comparison.context.approximations
    if number.digits not in approximations:
        return False
    if (source := approximations[number.digits]) is None:
        return True
    try:
        return not comparison.evaluator.compare(
            comparison.evaluate(source), "=", parse_digits(number.digits)
        )
    except EvaluationError:
        return False


def get_mismatch(comparison: Comparison) -> Mismatch | None:
    """Return the sides as floats, or None if they are not real numbers in the range of a float."""
    values = (comparison.left, comparison.right)
    if any(type(it) in (Array, bool) or it.imag or not abs(it) < 1e300 for it in values):
        return None
    units = get_unit_in_last_place(comparison, comparison.relation.operands[1], values[1], "units")
    return Mismatch(float(values[0].real), float(values[1].real), float(units[0]) if units else 0)


def format_expected_value(comparison: Comparison, is_tex: bool = False) -> str:
    """Return the left side's value in the form of the right side: its places and its unit."""
    value, evaluator = comparison.left, comparison.evaluator
    side = nodes.get_default_parse(comparison.relation.operands[1])
    if comparison.relation.modulus and type(value) is not Array:
        modulus = evaluator.evaluate_scalar(comparison.relation.modulus)
        return f"{evaluator.compute_residue(value, modulus)}" + f" (mod {modulus})" * (not is_tex)
    place_counts = map(precision.count_decimal_places, precision.collect_numbers(side))
    place_count = max(place_counts) if precision.is_literal(side) else None
    last = (
        nodes.get_children(side)[-1]
        if precision.is_scientific(side)
        else nodes.strip_negation(side)
    )
    if not isinstance(last, nodes.Percent | nodes.Degrees | nodes.Quantity) or type(value) is Array:
        return format_value(value, place_count, is_tex)
    zero, one = (comparison.evaluate(replace(last, operand=it)) for it in (nodes.ZERO, nodes.ONE))
    backend = evaluator.backend
    amount = backend.divide(backend.subtract(value, zero), backend.subtract(one, zero))
    symbols = {nodes.Percent: r"\%" if is_tex else "%", nodes.Degrees: r"^\circ" if is_tex else "°"}
    suffix = f" {last.unit}" if isinstance(last, nodes.Quantity) else symbols[type(last)]
    return format_value(amount, place_count, is_tex) + suffix
