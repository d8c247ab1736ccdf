"""The reasonable interpretations of a relation. It is refuted only if it fails under all."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.context import Context, Mismatch, Relaxation
from flashgen.algebra.environment import collect_dependencies
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import Expression, Relation, Rewrite
from flashgen.algebra.precision import collect_numbers, get_relative_precision, is_literal

MAX_INTERPRETATION_COUNT = 48
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_INTEGER_ARITHMETIC = (
    nodes.Number, nodes.Sum, nodes.Negation, nodes.Product, nodes.Quotient, nodes.Power,
)  # fmt: skip
# Words for a count of something else, and clock times.
_BUNDLE = re.compile(
    r"\b(?:dozen|pair|score|gross|half|halves|third|quarter|dime|nickel|penn|cent|[ap]\.?m\b"
    r"|o'clock)",
    re.IGNORECASE,
)
# Units whose size depends on the context, as a working day does.
_INFORMAL_UNIT = re.compile(r"\b(?:cup|tbsp|tsp|t\w+spoon|oz|ounce|month|week|day)s?\b", re.I)
_PREFIX_FACTORS = (*(10**n for n in range(1, 31)), *(1024**n for n in range(1, 6)))
_CUSTOMARY_FACTORS = (7, 12, 16, 24, 36, 52, 144, 365, 5280)
_UNIT_REASON = "the units may account for the difference"


class Interpretation(Struct, frozen=True):
    """`rewrites` apply to every node. With a `caveat`, agreement gives unknown and not verified."""

    rewrites: tuple[Rewrite, ...] = ()
    caveat: str = ""
    choices: Mapping[str, int] = {}

    def apply(self, node: Expression) -> Expression:
        for rewrite in self.rewrites:
            node = nodes.transform(node, rewrite)
        return node


def iterate_interpretations(
    bases: Sequence[Interpretation], ambiguities: dict[str, int], fixed: Mapping[str, int]
) -> Iterator[Interpretation]:
    """Yield each base with each combination of choices. The caller adds to `ambiguities`."""
    tried = [replace(bases[0], choices=dict(fixed))]
    yield tried[0]
    while len(tried) < MAX_INTERPRETATION_COUNT:
        keys = [key for key in ambiguities if key not in fixed]
        combinations = product(*(range(ambiguities[key]) for key in keys))
        choices = [
            {**{key: n for key, n in zip(keys, combination, strict=True) if n}, **fixed}
            for combination in islice(combinations, MAX_INTERPRETATION_COUNT)
        ]
        candidates = (replace(base, choices=choice) for base in bases for choice in choices)
        if (following := next((it for it in candidates if it not in tried), None)) is None:
            return
        tried.append(following)
        yield following
    raise EvaluationError("it has too many interpretations")


def list_base_interpretations(relation: Relation, context: Context) -> list[Interpretation]:
    """Return the interpretations of units, percent signs and numerals, the most likely first."""
    definitions = (
        collect_dependencies([relation], context.definitions)[0] if context.definitions else {}
    )
    bodies = [definition.body for definition in definitions.values()]
    parts = nodes.walk(*relation.operands)
    bases = _list_unit_interpretations(relation, bodies, context)
    if (caveat := _find_percent_caveat(relation, [*parts, *nodes.walk(*bodies)])) is not None:
        bases += [Interpretation((*it.rewrites, _drop_percent_sign), caveat) for it in bases]
    numbers = [part for part in parts if isinstance(part, nodes.Number)]
    if any(_THOUSANDS_POINT.fullmatch(number.digits) for number in numbers):
        bases.append(Interpretation((_drop_thousands_point,), "a point may separate thousands"))
    if context.radixes and all(isinstance(part, _INTEGER_ARITHMETIC) for part in parts):
        bases += [Interpretation((partial(_read_in_radix, it),)) for it in context.radixes]
    return sorted(bases, key=lambda base: bool(base.caveat))


def _drop_percent_sign(node: Expression) -> Expression:
    return node.operand if isinstance(node, nodes.Percent) else node


def _drop_thousands_point(node: Expression) -> Expression:
    is_match = isinstance(node, nodes.Number) and _THOUSANDS_POINT.fullmatch(node.digits)
    return nodes.Number(node.digits.replace(".", "")) if is_match else node  # type: ignore[union-attr]


def _read_in_radix(radix: int, node: Expression) -> Expression:
    is_numeral = isinstance(node, nodes.Number)
    return nodes.Call("radix", (node, nodes.Constant(radix))) if is_numeral else node


def _find_percent_caveat(relation: Relation, parts: list[Expression]) -> str | None:
    """Return None if `%` can't be a mere label, and "" if it evidently is one: `¼ × 100 = 25%`."""
    percents = [part for part in parts if isinstance(part, nodes.Percent)]
    if not percents:
        return None
    left, right = relation.operands
    hundred = nodes.Number("100")
    is_divided = any(isinstance(it, nodes.Quotient) and it.denominator == hundred for it in parts)
    factors = (factor for it in parts if isinstance(it, nodes.Product) for factor in it.operands)
    is_scaled = any(_drop_percent_sign(factor) == hundred for factor in factors)
    has_percent_result = isinstance(right, nodes.Percent) or nodes.Percent(hundred) in percents
    if is_divided or (is_scaled and (has_percent_result or not is_literal(right))):
        return ""
    is_factor = any(
        isinstance(part, nodes.Product | nodes.Quotient)
        and any(isinstance(child, nodes.Percent) for child in nodes.get_children(part))
        for part in nodes.walk(left)
    )
    is_fraction = any(number.digits.startswith("0.") for number in collect_numbers(*percents[-1:]))
    if is_fraction or is_discount(relation) or (is_factor and not isinstance(right, nodes.Percent)):
        return None
    return "it holds only if `%` is read as a label"


def is_discount(relation: Relation) -> bool:
    """Return True for `80 - 25% = 60`, as on a pocket calculator."""
    left, right = relation.operands
    if not isinstance(left, nodes.Sum) or isinstance(right, nodes.Percent):
        return False
    is_percent = [isinstance(nodes.strip_negation(it), nodes.Percent) for it in left.operands]
    return is_percent[-1] and not is_percent[0]


def _list_unit_interpretations(
    relation: Relation, bodies: list[Expression], context: Context
) -> list[Interpretation]:
    left, right = map(units.collect_units, relation.operands)
    names = left | right | units.collect_units(*bodies)
    if len(names) < 2 or not (all(map(units.is_unit, names)) and all(map(units.find_unit, names))):
        return [Interpretation()]
    variants = {
        tuple(units.find_unit(name, variant) for name in sorted(names)): variant
        for variant in reversed(range(units.VARIANT_COUNT))
    }
    conversions = [
        Interpretation((partial(units.convert_to_base_units, variant=variant),))
        for variant in sorted(variants.values())
    ]
    if not context.is_strict_about_units and any(
        unit and unit.offset for unit in min(variants, key=variants.__getitem__)
    ):
        caveat = "it holds only for a temperature difference"
        conversions.append(Interpretation((units.convert_as_difference,), caveat))
    return conversions if _is_conversion(relation) else [Interpretation(), *conversions]


def _is_conversion(relation: Relation) -> bool:
    """Return whether both sides state their units, and those have one dimension."""
    left, right = map(units.collect_units, relation.operands)
    if len(left) == len(right) == 1 and left != right:
        found = [units.find_unit(name) for name in (*left, *right)]
        if found[0] and found[1] and found[0].dimension == found[1].dimension:
            return not _has_factor(relation.operands[0], float(found[0].factor / found[1].factor))
    dimensions = [units.compute_dimension(side) for side in relation.operands if left and right]
    return bool(dimensions) and dimensions[0] is not None and dimensions[0] == dimensions[1]


def _has_factor(node: Expression, factor: float) -> bool:
    """Return whether `node` converts by hand, as `44 lb ÷ 2.2` does."""
    amounts = [it.operand for it in nodes.walk(node) if isinstance(it, nodes.Quantity)]
    values = [float(it.digits) for it in collect_numbers(node) if it not in amounts]
    return any(math.isclose(it, f, rel_tol=0.02) for it in values for f in (factor, 1 / factor))


def find_dimension_mismatch(relation: Relation, context: Context) -> str:
    """Return a message if the sides certainly differ in dimension, or else ""."""
    left, right = map(units.collect_units, relation.operands)
    is_label = len(left | right) < 2 and not left <= {"mm", "cm", "m", "km"}
    if not (left and right) or is_label or not all(map(units.is_unit, left | right)):
        return ""
    dimensions = [units.compute_dimension(side) for side in relation.operands]
    if dimensions[0] is None or dimensions[1] is None or dimensions[0] == dimensions[1]:
        return ""
    # `1 kg = 9.8 N` and `5 miles × 2 hours = 10 miles` are usual shorthands.
    has_words = any(re.search(r"[a-z]{4}", name) for name in left | right)
    if not context.is_strict_about_units and (is_literal(relation.operands[0]) or has_words):
        if is_literal(relation.operands[0]):
            raise EvaluationError("the units measure different things")
        return ""
    first, second = map(units.format_dimension, (dimensions[0], dimensions[1]))
    return f"the left has the dimension {first}, but the right has {second}"


def make_factor_relaxation(reason: str, factors: Sequence[float], tolerance: float) -> Relaxation:
    """Accept values that are one of `factors` apart, either way round."""

    def accepts(mismatch: Mismatch) -> bool:
        if not (mismatch.left and mismatch.right):
            return False
        ratios = abs(mismatch.left / mismatch.right), abs(mismatch.right / mismatch.left)
        return any(math.isclose(r, f, rel_tol=tolerance) for r in ratios for f in factors if f != 1)

    return Relaxation(reason, accepts)


def make_prefix_relaxation(reason: str, result: Expression) -> Relaxation:
    return make_factor_relaxation(reason, _PREFIX_FACTORS, get_relative_precision(result))


def list_unit_relaxations(relation: Relation) -> list[Relaxation]:
    """Return the unit conversions that `relation` may leave implicit."""
    left_side, right_side = relation.operands
    left, right = map(units.collect_units, relation.operands)
    names = left | right
    any_mismatch = [Relaxation(_UNIT_REASON, lambda _: True)]
    if names <= {"st", "nd", "rd", "th"} or (left == right and len(names) == 1):
        return any_mismatch if {name.lower() for name in names} & {"am", "pm"} else []
    is_conversion = _is_conversion(relation)
    if is_conversion or is_literal(left_side):
        is_informal = any(map(_INFORMAL_UNIT.search, names))
        return any_mismatch if is_informal or not is_conversion else []
    if (len(names) > 1 or not right) and any(map(_BUNDLE.search, names)):
        return any_mismatch
    tolerance = get_relative_precision(right_side)
    time_factors = (60, 3600, 3.6) if "/" in "".join(names) else (60, 3600)
    relaxations = [
        make_prefix_relaxation(_UNIT_REASON, right_side),
        make_factor_relaxation(_UNIT_REASON, time_factors, tolerance),
        make_factor_relaxation(_UNIT_REASON, _CUSTOMARY_FACTORS, 1e-9),
        Relaxation(_UNIT_REASON, lambda mismatch: len(left) > 1 and mismatch.right == 1),
    ]
    # Arithmetic in SI units with its result in eV, or a conversion by hand: `44 lb ÷ 2.2 = 20 kg`.
    if len(right) == 1 and len(left) <= 1:
        found = [unit for name in (*right, *left) if (unit := units.find_unit(name))]
        if len(found) == 1 + len(left):
            factor = found[0].factor / (found[1].factor if left else 1)
            relaxations.append(make_factor_relaxation(_UNIT_REASON, [float(factor)], tolerance))
    return relaxations
