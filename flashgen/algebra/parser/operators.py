"""The operators of calculus, each of which binds a variable."""

from collections.abc import Callable, Sequence
from typing import Literal

from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    INFINITY,
    ONE,
    Derivative,
    Expression,
    Integral,
    Limit,
    Negation,
    Quotient,
    Series,
    Substitution,
    Sum,
    Symbol,
    VectorDerivative,
)
from flashgen.algebra.parser.cursor import END, Cursor
from flashgen.algebra.parser.tokens import (
    DEPTH_CHANGES,
    Token,
    format_tokens,
    get_texts,
    split_tokens,
)

_MAX_DERIVATIVE_ORDER = 4
Side = Literal["", "+", "-"]


def _get_variable(tokens: Sequence[Token]) -> str:
    is_name = tokens and tokens[0].text[0].isalpha() and (len(tokens) == 1 or tokens[1].text == "_")
    if not is_name:
        raise ParseError("can't tell which variable the operator binds")
    return format_tokens(tokens)


def _parse_body(cursor: Cursor) -> Expression:
    """Parse what follows an operator. Whether that includes a following sum is ambiguous."""
    if cursor.peek() in ("(", "[") and cursor.texts[cursor.find_closer() + 1] in ("+", "-", END):
        return cursor.parse_factor()
    start_index = cursor.index
    body = cursor.parse_product()
    if cursor.peek() in ("+", "-") and not cursor.prefers("an operator ends at a sum"):
        cursor.index = start_index
        return cursor.parse_sum()
    return body


def is_derivative(numerator: Sequence[str], denominator: Sequence[str]) -> bool:
    has_variable = len(denominator) > 1 and denominator[1][0].isalpha()
    return has_variable and denominator[0] in ("d", "∂") and denominator[0] in numerator[:1]


def parse_derivative(
    cursor: Cursor, numerator: Sequence[Token], denominator: Sequence[Token]
) -> Expression:
    r"""Parse `\frac{d^2}{dx^2} y` or `\frac{\partial f}{\partial x}`, after the fraction."""
    variables: list[str] = []
    for piece in split_tokens(denominator, denominator[0].text)[1:]:
        variable, *power = split_tokens(piece, "^")
        order = format_tokens(power[0]) if power else "1"
        if order not in list("1234") or len(variables) + int(order) > _MAX_DERIVATIVE_ORDER:
            raise ParseError(f"a derivative of order {order} is not supported")
        variables += [_get_variable(variable)] * int(order)
    texts = get_texts(numerator)
    operand = numerator[5 if texts[1:3] == ["^", "{"] else 3 if texts[1:2] == ["^"] else 1 :]
    if operand:
        body = cursor.parse_tokens(operand)
        if cursor.peek() == "(" and isinstance(body, Symbol):
            raise ParseError("a derivative at a point is not supported in this form")
    elif cursor.peek() in ("(", "[") and cursor.prefers("d/dx ends at its bracket"):
        body = cursor.parse_factor()
    else:
        body = _parse_body(cursor)
    for name in variables:
        body = Derivative(body, name)
    return body


def parse_slashed_derivative(cursor: Cursor) -> Expression | None:
    """Parse `dy/dx`, `d^2y/dx^2` or `d/dx (…)`, if that is what comes next."""
    tokens = cursor.tokens[cursor.index : cursor.index + 13]
    texts = get_texts(tokens)
    power = texts[1 : 5 if texts[2:3] == ["{"] else 3] if texts[1:2] == ["^"] else []
    name_index = 1 + len(power)
    slash = texts.index("/") if "/" in texts[name_index : name_index + 2] else 0
    has_name = slash <= name_index or texts[name_index][0].isalpha()
    end = slash + 3 + len(power)
    if not (has_name and is_derivative(texts[:slash], texts[slash + 1 :])):
        return None
    is_mixed = format_tokens(tokens[1:name_index]) == "^2" and texts[slash + 3 :][:1] == texts[:1]
    if is_mixed and len(texts) > slash + 4:  # as in `∂²f/∂x∂y`
        end = slash + 5
    elif texts[slash + 3 : end] != power:
        return None
    cursor.index += end
    return parse_derivative(cursor, tokens[:slash], tokens[slash + 1 : end])


def _parse_partial(cursor: Cursor) -> Expression:
    if slashed := parse_slashed_derivative(cursor):
        return slashed
    cursor.take()
    cursor.expect("_")
    variable = _get_variable(cursor.take_argument())
    return Derivative(_parse_body(cursor), variable)


def _parse_nabla(cursor: Cursor) -> Expression:
    cursor.take()
    subscript, power = cursor.take_scripts()
    variable = _get_variable(subscript) if subscript else ""
    if power:
        if get_texts(power) != ["2"] or variable:
            raise ParseError("can't parse `∇` with this power")
        return VectorDerivative(_parse_body(cursor), "", operator="laplacian")
    if cursor.accept("·"):
        return VectorDerivative(_parse_body(cursor), "", operator="divergence")
    if cursor.accept("×"):
        return VectorDerivative(_parse_body(cursor), "", operator="curl")
    return VectorDerivative(
        cursor.parse_factor() if not variable else _parse_body(cursor), variable
    )


def _parse_integral(cursor: Cursor) -> Expression:
    cursor.take()
    low, high = cursor.take_scripts()
    if get_texts(low) == ["ℝ"] and not high:
        bounds: tuple[Expression, ...] = (Negation(INFINITY), INFINITY)
    elif bool(low) != bool(high):
        raise ParseError("an integral over a region is not supported")
    else:
        bounds = tuple(cursor.parse_tokens(bound) for bound in (low, high) if bound)
    return Integral(*_parse_integrand(cursor), bounds)


def _parse_integrand(cursor: Cursor) -> tuple[Expression, str]:
    r"""Parse up to the differential, which may be in a numerator: `\frac{dx}{x}`."""
    texts, tokens, start_index = cursor.texts, cursor.tokens, cursor.index
    inner_integral_count = depth = 0
    for index in range(start_index, len(tokens)):
        text, variable = texts[index : index + 2]
        inner_integral_count += text == "∫"
        depth += DEPTH_CHANGES.get(text, 0)
        if text != "d" or not variable[0].isalpha() or texts[index + 2] in ("_", "'"):
            continue
        if depth == 0 and inner_integral_count:
            inner_integral_count -= 1
        elif depth == 0:
            cursor.index = index + 2
            body = tokens[start_index : index - (texts[index - 1] == "·")]
            return cursor.parse_tokens(body) if body else ONE, variable
        elif depth == 1 and texts[start_index] == r"\frac" and texts[index + 2] == "}":
            cursor.index = index + 3
            body = tokens[start_index + 2 : index]
            numerator = cursor.parse_tokens(body) if body else ONE
            return Quotient(numerator, cursor.parse_argument()), variable
    raise ParseError("the integral has no `dx`")


def _parse_series(cursor: Cursor) -> Expression:
    operator: Literal["∑", "∏"] = "∑" if cursor.take() == "∑" else "∏"
    low, high = cursor.take_scripts()
    variable, *start = split_tokens(low, "=" if high else "≥")
    if len(start) != 1:
        raise ParseError(f"`{operator}` has no bounds")
    bounds = cursor.parse_tokens(start[0]), cursor.parse_tokens(high) if high else INFINITY
    return Series(_parse_body(cursor), _get_variable(variable), bounds, operator)


def _parse_limit(cursor: Cursor) -> Expression:
    cursor.take()
    script = cursor.take_bracketed() if cursor.peek() == "(" else cursor.take_scripts()[0]
    variable, *target = split_tokens(script, "→")
    if len(target) != 1:
        raise ParseError("can't tell what the limit approaches")
    point, side = split_limit_side(target[0])
    bounds = (cursor.parse_tokens(point),)
    return Limit(_parse_body(cursor), _get_variable(variable), bounds, side)


def split_limit_side(tokens: Sequence[Token]) -> tuple[Sequence[Token], Side]:
    """Split `0^+` into the point and the side."""
    texts = get_texts(tokens)
    sides: tuple[Side, ...] = ("+", "-")
    for side in sides:
        for suffix in (["^", side], ["^", "{", side, "}"], [side]):
            if texts[-len(suffix) :] == suffix:
                return tokens[: -len(suffix)], side
    return tokens, ""


def parse_evaluation_bar(cursor: Cursor, body: Expression, *, is_bracketed: bool) -> Expression:
    """Parse the scripts of `F|_a^b` or `[F]_a^b`."""
    variable, bounds = "", []
    for script in filter(None, cursor.take_scripts()):
        *names, value = split_tokens(script, "=")
        variable = _get_variable(names[0]) if names else variable
        bounds.append(cursor.parse_tokens(value))
    if not variable:
        candidates = collect_names(body) - collect_names(*bounds)
        if len(bounds) != 2 or (len(candidates) != 1 and "x" not in candidates):
            raise ParseError("can't tell which variable the evaluation bar binds")
        variable = "x" if "x" in candidates else candidates.pop()
    if isinstance(body, Sum) and not is_bracketed and not cursor.prefers("the bar takes all"):
        *others, last = body.operands
        return Sum((*others, Substitution(last, variable, tuple(bounds))))
    return Substitution(body, variable, tuple(bounds))


RULES: dict[str, Callable[[Cursor], Expression]] = {
    "∫": _parse_integral,
    "∑": _parse_series,
    "∏": _parse_series,
    "∇": _parse_nabla,
    "∂": _parse_partial,
    r"\lim": _parse_limit,
}
