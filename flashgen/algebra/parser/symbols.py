r"""Names and function calls: `w_j`, `x^{(i)}`, `P(A|B)`, `f'(x)` and `\sin 2x`."""

from collections.abc import Sequence

from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    ONE,
    Call,
    Expression,
    Expressions,
    Negation,
    Number,
    Power,
    Product,
    Quotient,
    Statistic,
    Symbol,
)
from flashgen.algebra.functions import FUNCTIONS, INVERSES
from flashgen.algebra.names import SCRIPT_MARK
from flashgen.algebra.parser.cursor import Cursor
from flashgen.algebra.parser.tokens import (
    STATISTICS,
    TEXT_PREFIX,
    SymbolTable,
    Token,
    format_tokens,
    get_texts,
    split_tokens,
)

INVERSE_SUFFIX = "^-1"
_USUAL_FUNCTIONS = frozenset((*"fghσΦΓφϕζ", f"L{SCRIPT_MARK}", f"F{SCRIPT_MARK}"))
_DIFFERENTIAL_VARIABLES = frozenset("xyztuvrsθφ")
_LABEL_SCRIPTS = ("*", "+", "-", "⋆", "†")
_OPERATOR_TOKENS = ("∫", "∬", "∭", "∑", "∏", "∇", "∂", r"\lim")


def parse_name(cursor: Cursor) -> Expression:
    name = cursor.take().removeprefix(TEXT_PREFIX)
    index = None
    cursor.move_subscript_first()
    if cursor.accept("_"):
        script = cursor.take_argument()
        name, index = f"{name}_{format_tokens(script)}", _parse_optional(cursor, script)
    if STATISTICS.get(name) in ("Var", "SD") and _is_variable(cursor.peek()):  # as in `Var X`
        return _make_statistic(cursor, STATISTICS[name], cursor.take_argument())
    if cursor.peek() not in ("(", "[", "\\{", "'", "^"):
        return Symbol(name, index)
    if name == "C" and (binomial := _parse_combination(cursor)):
        return binomial
    derivative_order = 0
    if label := _take_label(cursor):
        if label in ("(1)", "(2)", "(3)", "(4)") and _is_function(cursor, name):
            derivative_order = int(label[1])
        else:
            name += f"^{label}"
    if call := _parse_application(cursor, name, derivative_order):
        return call
    if derivative_order:
        raise ParseError("a derivative of this order needs its argument")
    return Symbol(name, index)


def _is_variable(text: str) -> bool:
    return len(text) == 1 and text.isupper()


def _parse_optional(cursor: Cursor, tokens: Sequence[Token]) -> Expression | None:
    try:
        return cursor.parse_tokens(tokens)
    except ParseError:
        return None


def _parse_combination(cursor: Cursor) -> Expression | None:
    """Parse the rest of `C(10, 3)` or `C(n, k)`."""
    opener, n, comma, k, closer = cursor.texts[cursor.index : cursor.index + 5]
    is_choice = (len(n), n) > (len(k), k) if (n + k).isdecimal() else n == "n"
    if (opener, comma, closer) != ("(", ",", ")") or "C" in cursor.symbols.names or not is_choice:
        return None
    return Call("binom", _parse_arguments(cursor))


def parse_prescripted(cursor: Cursor) -> Expression:
    """Parse `^nC_k` or `_nP_k`."""
    cursor.take()
    total, kind = cursor.parse_argument(), cursor.take()
    if kind.lstrip(TEXT_PREFIX) not in ("C", "P") or not cursor.accept("_"):
        raise ParseError("a script has no base")
    count = cursor.parse_argument()
    combinations = Call("binom", (total, count))
    return combinations if kind[-1] == "C" else Product((combinations, Call("factorial", (count,))))


def _take_label(cursor: Cursor) -> str:
    """Take a superscript that is part of the name, as in `x^{(i)}` and `x^*`."""
    start_index = cursor.index
    if cursor.peek(-1) == "e" or cursor.texts[start_index : start_index + 2] != ["^", "{"]:
        return ""
    cursor.take()
    script = format_tokens(cursor.take_argument())
    if script in _LABEL_SCRIPTS or (script[:1] == "(" and script.find(")") == len(script) - 1):
        return script
    cursor.index = start_index
    return ""


def _is_function(cursor: Cursor, name: str) -> bool:
    symbols = cursor.symbols
    return name in symbols.functions or (name in _USUAL_FUNCTIONS and name not in symbols.names)


def _parse_application(cursor: Cursor, name: str, derivative_order: int) -> Expression | None:
    """Parse `name` applied to what follows. Return None if that is a product or a power."""
    start_index, is_function = cursor.index, _is_function(cursor, name)
    while cursor.accept("'"):
        derivative_order += 1
    if is_function and cursor.accept("^"):
        script = format_tokens(cursor.take_argument())
        if not script.strip("'"):
            derivative_order += len(script)
        elif script == "-1":
            name = INVERSES.get(name, name + INVERSE_SUFFIX)
        elif cursor.peek() == "(":
            raise ParseError(f"`{name}^{script}` may be a power or an iterate")
    symbols, opener = cursor.symbols, cursor.peek()
    is_statistic = (
        name in STATISTICS and name not in symbols.functions and name not in symbols.names
    )
    if opener == "(" or (opener in ("[", "\\{") and (is_statistic or SCRIPT_MARK in name)):
        inner = cursor.take_bracketed()
        texts, arguments = get_texts(inner), split_tokens(inner, ",")
        if is_statistic or "∣" in texts or texts.count("|") % 2:
            return _make_statistic(cursor, STATISTICS.get(name, name), inner)
        is_word = len(name) > 3 and name.isalpha()
        takes_list = len(arguments) > 1 and name not in symbols.names
        if is_function and _may_be_gravity(name, texts, symbols):
            is_function = cursor.prefers("g(…) is a call")
        if is_function or derivative_order or is_word or takes_list:
            try:
                return Call(name, tuple(map(cursor.parse_tokens, arguments)), derivative_order)
            except ParseError:
                return Symbol(f"{name}{chr(39) * derivative_order}({format_tokens(inner)})")
    cursor.index = start_index
    return None


def _may_be_gravity(name: str, texts: list[str], symbols: SymbolTable) -> bool:
    """Return True for the `g` of `g(sin θ - μ cos θ)`."""
    return name == "g" and name not in symbols.functions and {r"\sin", r"\cos"} <= set(texts)


def _make_statistic(cursor: Cursor, operator: str, inner: Sequence[Token]) -> Expression:
    name = f"{operator}({format_tokens(inner)})"
    bar_count = get_texts(inner).count("|")
    subject, *conditions = split_tokens(inner, "∣", *["|"] * (bar_count == 1))
    try:
        operands = tuple(map(cursor.parse_tokens, split_tokens(subject, ",")))
        condition = cursor.parse_tokens(conditions[0]) if conditions else None
    except ParseError:
        return Symbol(name)
    return Statistic(name, operator, operands, condition) if len(conditions) < 2 else Symbol(name)


def parse_function_call(cursor: Cursor) -> Expression:
    name = cursor.take()[1:]
    derivative_order = 0
    while cursor.accept("'"):
        derivative_order += 1
    base, exponent = (cursor.parse_tokens(it) if it else None for it in cursor.take_scripts())
    if exponent == Negation(ONE):
        if name not in INVERSES:
            raise ParseError(f"the inverse of `{name}` is not supported")
        name, exponent = INVERSES[name], None
    if base and name != "log":
        raise ParseError(f"can't parse `{name}` with a subscript")
    arguments = _parse_arguments(cursor)
    call = Call("logbase", (*arguments, base)) if base else Call(name, arguments, derivative_order)
    return Power(call, exponent) if exponent else call


def _parse_arguments(cursor: Cursor) -> Expressions:
    if cursor.peek() not in ("(", "[", "\\{"):
        return (_parse_bare_argument(cursor),)
    if cursor.peek() == cursor.peek(1) == "[":  # a matrix, as in `tr [[1, 2], [3, 4]]`
        return (cursor.parse_factor(),)
    arguments = tuple(map(cursor.parse_tokens, split_tokens(cursor.take_bracketed(), ",")))
    has_suffix = cursor.peek() in ("^", "!", "°") and len(arguments) == 1
    if has_suffix and not cursor.prefers("sin(x)^2 squares the sine"):
        return (cursor.parse_suffixes(arguments[0]),)
    return arguments


def _parse_bare_argument(cursor: Cursor) -> Expression:
    r"""Parse the `2x` of `\sin 2x \cos x`."""
    is_negative, is_grouped = cursor.accept("-"), cursor.peek() == "{"
    factors = [cursor.parse_factor()]
    while not is_grouped and cursor.continues_term() and not _starts_function(cursor.peek()):
        if cursor.peek() == "d" and cursor.peek(1) in _DIFFERENTIAL_VARIABLES:
            break
        is_letter = cursor.peek()[0].isalpha() and cursor.peek(1) != "(" and cursor.peek() != "e"
        is_continued = is_letter and isinstance(factors[-1], Number | Symbol)
        if not is_continued and cursor.prefers("sin x (y) ends at x"):
            break
        factors.append(cursor.parse_factor())
    argument = Product(tuple(factors)) if factors[1:] else factors[0]
    if cursor.peek() == "/" and cursor.peek(1).isdecimal() and not cursor.prefers("sin x / 2"):
        cursor.take()
        argument = Quotient(argument, cursor.parse_factor())
    return Negation(argument) if is_negative else argument


def _starts_function(text: str) -> bool:
    return text in _OPERATOR_TOKENS or (text[0] == "\\" and text[1:] in FUNCTIONS)
