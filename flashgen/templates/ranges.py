"""One entry of `vary`: a variable, and the values that it can take."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Matrix, Number, Statistic, Symbol, Tuple, walk
from flashgen.algebra.printing import format_value
from flashgen.core import limits
from flashgen.core.source_text import SourceText
from flashgen.model.data_nodes import DataNode, SequenceNode
from flashgen.templates.errors import VaryError
from flashgen.templates.parser import TemplateParser
from flashgen.templates.values import convert_to_fraction, has_decimals, make_literal

_SHAPE = re.compile(r"(\d{1,9})(?: ?[x×] ?(\d{1,9}))? +(?:of|from) +(.+)", re.IGNORECASE)
_RANGE = re.compile(r"(?:from )?(.+?)(?: to |\.{2,3})(.+?)(?:,? (?:step|by) (.+))?", re.IGNORECASE)
_MALFORMED_RANGE = re.compile(r"(-?[\d.]+) ?[-–:] ?(-?[\d.]+)")
_MALFORMED_LIST = re.compile(r"-?[\d./]+(?:, -?[\d./]+)+")


class Domain(NamedTuple):
    """The values of one entry, as a lazy sequence. `zero_index` is of the one nearest to zero."""

    size: int
    get_value: Callable[[int], Expression]
    zero_index: int = 0


class Variable(NamedTuple):
    """`operands` are the choices of a list, or the first value, last value and step of a range."""

    name: str
    source_name: str
    text: SourceText
    operands: tuple[Expression, ...]
    is_range: bool = False
    shape: tuple[int, ...] = ()

    @property
    def is_derived(self) -> bool:
        return not (self.is_range or self.shape or self.operands[1:])

    def compute_domain(self, evaluator: Evaluator) -> Domain:
        """Raise EvaluationError, which is a DomainError if the range is empty."""
        if not self.is_range:
            return Domain(len(self.operands), self.operands.__getitem__)
        first, last, *steps = (_evaluate_bound(bound, evaluator) for bound in self.operands)
        step = steps[0] if steps else _get_default_step(self.operands)
        if step <= 0 or last < first:
            raise DomainError(
                f"a range runs up, in steps above 0, and this is {format_value(first)} to "
                f"{format_value(last)} in steps of {format_value(step)}"
            )
        size = (last - first) // step + 1
        is_decimal = any(has_decimals(bound, evaluator.definitions) for bound in self.operands)
        get_value = cache(lambda index: make_literal(first + step * index, is_decimal))
        return Domain(size, get_value, min(max(round(-first / step), 0), size - 1))


def _evaluate_bound(bound: Expression, evaluator: Evaluator) -> Fraction:
    exact = convert_to_fraction(evaluator.evaluate(bound))
    if exact is None:
        raise EvaluationError(
            "a range takes whole numbers, decimals and fractions. "
            "For others, draw `k: 1 to 6` and derive `t: k \\pi / 6`"
        )
    if max(abs(exact), exact.denominator) > 10**limits.MAX_RANGE_DIGITS:
        raise EvaluationError(f"a range's numbers may have {limits.MAX_RANGE_DIGITS} digits")
    return exact


def _get_default_step(bounds: tuple[Expression, ...]) -> Fraction:
    """The step of `1 to 9` is 1, and that of `0.05 to 0.95` is 0.01."""
    numbers = (node.digits for node in walk(*bounds) if isinstance(node, Number))
    return Fraction(1, 10 ** max((len(digits.partition(".")[2]) for digits in numbers), default=0))


def parse_variable(key: SourceText, value: DataNode, parser: TemplateParser) -> Variable:
    name = _declare_name(key, parser)
    if isinstance(value, SequenceNode) and value.items:
        choices = tuple(_parse_choice(item, key, parser) for item in value.items)
        return Variable(name, key.value, key, choices)
    if not isinstance(value, SourceText) or not value.value.strip():
        raise VaryError("give a range such as `1 to 9`, a list, or an expression", key)
    shape, tex = _split_shape(" ".join(parser.expand_macros(value).split()), value)
    if match := _RANGE.fullmatch(tex):
        bounds = tuple(parser.parse_expression(bound, value) for bound in match.groups() if bound)
        return Variable(name, key.value, value, bounds, True, shape)
    if match := _MALFORMED_RANGE.fullmatch(tex):
        raise VaryError(f"write a range as `{match[1]} to {match[2]}`", value)
    if _MALFORMED_LIST.fullmatch(tex):
        raise VaryError(f"write a list as `[{tex}]`", value)
    node = parser.parse_expression(tex, value)
    choices = node.operands if shape and isinstance(node, Tuple) else (node,)
    return Variable(name, key.value, value, choices, False, shape)


def _declare_name(key: SourceText, parser: TemplateParser) -> str:
    tex = parser.expand_macros(key)
    if tex.isalpha() and not isinstance(parser.parse_expression(tex, key), Symbol):
        parser.declare([tex])  # a word, and not a product of its letters
    node = parser.parse_expression(tex, key)
    if not isinstance(node, Symbol | Statistic):
        raise VaryError("this is no name, such as `z`, `w_1` or `\\mathbf{x}`", key)
    parser.declare([node.name])
    return node.name


def _split_shape(tex: str, text: SourceText) -> tuple[tuple[int, ...], str]:
    """Return the dimensions of a `3 of` or `2x2 of` prefix, and the rest of `tex`."""
    match = _SHAPE.fullmatch(tex)
    if not match:
        return (), tex
    shape = tuple(int(size) for size in match.group(1, 2) if size)
    if not 0 < math.prod(shape) <= limits.MAX_DRAWN_ENTRIES:
        message = f"a vector or matrix may have 1 to {limits.MAX_DRAWN_ENTRIES} entries"
        raise VaryError(message, text)
    return shape, match[3]


def _parse_choice(item: DataNode, key: SourceText, parser: TemplateParser) -> Expression:
    if isinstance(item, SourceText):
        if item.value.count("(") != item.value.count(")"):
            raise VaryError("YAML splits this at its comma. Write a vector as `[1, 2]`", item)
        return parser.parse_expression(parser.expand_macros(item), item)
    if not isinstance(item, SequenceNode) or not item.items:
        raise VaryError("a list may hold numbers, vectors and matrices", key)
    entries = tuple(_parse_choice(entry, key, parser) for entry in item.items)
    return Matrix(entries) if all(isinstance(it, Tuple) for it in entries) else Tuple(entries)
