"""An expression as LaTeX, with the brackets that its structure needs."""

import re
from collections.abc import Iterable

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression
from flashgen.tex.commands import SYMBOLS

_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
# The table lists a symbol's usual command first.
_COMMANDS = {
    it.text: f"\\{name} " for name, it in reversed(SYMBOLS.items()) if not it.text.isascii()
} | {"·": r"\cdot ", "×": r"\times "} | {
    letter: rf"\mathbb{{{name}}}" for letter, name in zip("ℝℤℕℚℂ", "RZNQC", strict=True)
}  # fmt: skip
_CALL_TEMPLATES = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": "|{}|",
    "norm": r"\|{}\|",
    "floor": r"\lfloor {} \rfloor",
    "ceil": r"\lceil {} \rceil",
}
_CLOSERS = {"(": ")", "[": "]"}


def format_tex(node: Expression) -> str:
    """Raise ParseError if `node` is ambiguous, or has notation that this module does not print."""
    return re.sub(r" +(?=[ ^_}),\]]|\Z)", "", _format_expression(node, _RELATION))


def _format_expression(node: Expression, min_precedence: int) -> str:
    tex, precedence = _format_node(node)
    return tex if precedence >= min_precedence else add_parentheses(tex)


def add_parentheses(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex else f"({tex})"


def _format_list(operands: Iterable[Expression]) -> str:
    return ", ".join(_format_expression(operand, _RELATION) for operand in operands)


def format_characters(text: str) -> str:
    return "".join(_COMMANDS.get(character, character) for character in text)


def _format_script(tex: str) -> str:
    return tex if len(tex) == 1 else f"{{{tex}}}"


def _format_name(name: str) -> str:
    base, _, index = name.partition("_")
    if not re.fullmatch(r"[^\W\d]+|∞", base) or not re.fullmatch(r"[\w,+-]*", index):
        raise ParseError(f"can't print the name `{name}`")
    tex = format_characters(base) if len(base) == 1 else rf"\mathrm{{{base}}}"
    return f"{tex}_{_format_script(format_characters(index))}" if index else tex


def _format_node(node: Expression) -> tuple[str, int]:
    """Return the TeX of `node` and the precedence of its outermost operator."""
    match node:
        case nodes.Number():
            return node.digits, _ATOM
        case nodes.Symbol():
            return _format_name(node.name), _ATOM
        case nodes.Negation():
            return f"-{_format_expression(node.operand, _PRODUCT)}", _SUM
        case nodes.PlusMinus():
            sign = r"\pm" if node.sign > 0 else r"\mp"
            return f"{sign} {_format_expression(node.operand, _PRODUCT)}", _SUM
        case nodes.Percent() | nodes.Degrees() | nodes.Transpose() | nodes.Prime():
            suffixes = {nodes.Percent: r"\%", nodes.Degrees: r"^\circ ", nodes.Transpose: r"^\top "}
            return _format_expression(node.operand, _ATOM) + suffixes.get(type(node), "'"), _POWER
        case nodes.Sum():
            return _format_sum(node), _SUM
        case nodes.Product():
            return _format_product(node), _PRODUCT
        case nodes.Quotient():
            operands = (
                _format_expression(it, _RELATION) for it in (node.numerator, node.denominator)
            )
            return r"\frac{{{}}}{{{}}}".format(*operands), _POWER
        case nodes.Power():
            exponent = _format_script(_format_expression(node.exponent, _RELATION))
            return f"{_format_expression(node.base, _ATOM)}^{exponent}", _POWER
        case nodes.Call():
            return _format_call(node)
        case nodes.Statistic():
            condition = (
                rf" \mid {_format_expression(node.condition, _RELATION)}" if node.condition else ""
            )
            brackets = "[{}]" if node.operator == "E" else "({})"
            arguments = brackets.format(_format_list(node.operands) + condition)
            return _format_name(node.operator) + arguments, _ATOM
        case nodes.Tuple() if node.bracket in _CLOSERS:
            return node.bracket + _format_list(node.operands) + _CLOSERS[node.bracket], _ATOM
        case nodes.Interval():
            bounds = _format_list((node.low, node.high))
            return "(["[node.includes_low] + bounds + ")]"[node.includes_high], _ATOM
        case nodes.FiniteSet():
            return (
                rf"\{{{_format_list(node.operands)}\}}" if node.operands else r"\emptyset ",
                _ATOM,
            )
        case nodes.SetOperation():
            separator = f" {format_characters(node.operator)}"
            return separator.join(_format_expression(it, _PRODUCT) for it in node.operands), _SUM
        case nodes.Derivative() if not node.bounds:
            body = _format_expression(node.body, _ATOM)
            variable = _format_name(node.variable)
            if isinstance(node.body, nodes.Symbol):
                return rf"\frac{{d{body}}}{{d{variable}}}", _POWER
            return rf"\frac{{d}}{{d{variable}}} {body}", _PRODUCT
        case nodes.Relation() if not node.modulus:
            signs = ["", *(f" {format_characters(it)} " for it in node.operators)]
            pairs = zip(signs, node.operands, strict=True)
            return "".join(sign + _format_expression(it, _SUM) for sign, it in pairs).replace(
                "~", r"\sim"
            ), _RELATION
    raise ParseError(f"can't print a {type(node).__name__} node")


def _format_sum(node: nodes.Sum) -> str:
    tex = _format_expression(node.operands[0], _SUM)
    for term in node.operands[1:]:
        if isinstance(term, nodes.Negation):
            tex += f" - {_format_expression(term.operand, _PRODUCT)}"
        elif isinstance(term, nodes.PlusMinus):
            tex += f" {_format_expression(term, _SUM)}"
        else:
            tex += f" + {_format_expression(term, _PRODUCT)}"
    return tex


def _format_product(node: nodes.Product) -> str:
    first, *others = node.operands
    tex = _format_expression(first, _SUM if isinstance(first, nodes.Negation) else _PRODUCT)
    for factor in others:
        text = _format_expression(factor, _PRODUCT)
        if node.operator or text[0].isdigit():
            tex += f" {format_characters(node.operator.replace('*', '×') or '·')}{text}"
        else:
            is_adjacent = text[0] == "(" or re.fullmatch(r"-?[\d.]*[a-zA-Z]*", tex)
            tex += text if is_adjacent else f" {text}"
    return tex


def _format_call(node: nodes.Call) -> tuple[str, int]:
    name, operands = node.function, node.operands
    if name in _CALL_TEMPLATES and len(operands) == 1:
        return _CALL_TEMPLATES[name].format(_format_list(operands)), _ATOM
    if name == "factorial":
        return f"{_format_expression(operands[0], _ATOM)}!", _POWER
    if name == "binom":
        return r"\binom{{{}}}{{{}}}".format(
            *(_format_expression(it, _RELATION) for it in operands)
        ), _ATOM
    if name == "logbase":
        base = _format_script(_format_expression(operands[-1], _RELATION))
        return rf"\log_{base}{add_parentheses(_format_list(operands[:-1]))}", _ATOM
    if name == "remainder":
        return r" \bmod ".join(_format_expression(it, _POWER) for it in operands), _SUM
    is_operator = name in SYMBOLS and SYMBOLS[name].text == name
    head = (f"\\{name}" if is_operator else _format_name(name)) + "'" * node.derivative_order
    return head + add_parentheses(_format_list(operands)), _ATOM
