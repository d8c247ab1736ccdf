"""Brackets of every kind: groups, intervals, sets, bars, fractions, roots and matrices."""

from collections.abc import Callable, Sequence

from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    TRUE,
    Call,
    Expression,
    FiniteSet,
    Interval,
    Logic,
    Matrix,
    Piecewise,
    Quotient,
    Relation,
    SetBuilder,
    Symbol,
    Tuple,
)
from flashgen.algebra.parser import operators
from flashgen.algebra.parser.cursor import Cursor
from flashgen.algebra.parser.tokens import (
    CLOSERS,
    ROW_BREAK,
    TEXT_PREFIX,
    Token,
    format_tokens,
    get_texts,
    split_tokens,
)

_BRACKET_FUNCTIONS = {"⌊": "floor", "⌈": "ceil", "|(": "abs", "|": "abs", "‖(": "norm", "‖": "norm"}
_DEFAULT_CASE_WORDS = ("otherwise", "else", "sonst", "sinon")


def _parse_parenthesized(cursor: Cursor) -> Expression:
    opener = cursor.peek()
    inner = cursor.take_bracketed()
    closer, texts = cursor.peek(-1), get_texts(inner)
    if texts[1:2] == ["∘"] and cursor.peek() == "(":
        return _parse_composition(cursor, texts)
    if opener + closer == "[]" and (rows := _split_rows(inner)):
        return Matrix(tuple(Tuple(tuple(map(cursor.parse_tokens, row))) for row in rows))
    items = tuple(map(cursor.parse_tokens, _split_items(inner)))
    if closer != CLOSERS[opener]:
        if len(items) != 2 or opener + closer not in ("(]", "[)"):
            raise ParseError(f"`{opener}` is closed by `{closer}`")
        return Interval(items[0], items[1], opener == "[", closer == "]")
    if len(items) > 1:
        return Tuple(items, opener)
    if opener == "⟨":
        raise ParseError("can't parse `⟨` around one value")
    if cursor.peek() == "_" and opener == "(" and len(texts) == 1 and texts[0].isdecimal():
        cursor.take()
        return Call("radix", (items[0], cursor.parse_argument()))
    if cursor.peek() == "_":
        return operators.parse_evaluation_bar(cursor, items[0], is_bracketed=True)
    return items[0]


def _split_rows(tokens: Sequence[Token]) -> list[list[list[Token]]]:
    """Return the entries of `[1 2; 3 4]` or `[1, 2; 3, 4]`, or [] for any other notation."""
    rows = []
    for row in split_tokens(tokens, ";"):
        entries: list[list[Token]] = [[]]
        for previous, token, following in zip([None, *row], row, [*row[1:], None], strict=False):
            if token.text == ",":
                if previous and following and previous.end + 1 == following.start:
                    return []  # a decimal comma, as in the interval [1,5; 2,5]
                entries.append([])
                continue
            is_sign = token.text == "-" and following and token.end == following.start
            is_spaced = previous and previous.text[-1].isdigit() and previous.end < token.start
            if is_spaced and (is_sign or token.text[0].isdigit()):
                entries.append([])
            entries[-1].append(token)
        rows.append(entries)
    is_matrix = len(rows) > 1 and len(rows[0]) > 1 and len(set(map(len, rows))) == 1
    return rows if is_matrix else []


def _split_items(tokens: Sequence[Token]) -> list[list[Token]]:
    """Split at commas. Between semicolons, a comma is a decimal point."""
    items = split_tokens(tokens, ";")
    if len(items) == 1:
        return split_tokens(tokens, ",")
    for item in items:
        if len(item) > 2 and item[-2].text == "," and (item[-3].text + item[-1].text).isdecimal():
            item[-3:] = [Token(f"{item[-3].text}.{item[-1].text}", item[-3].start, item[-1].end)]
    return items


def _parse_composition(cursor: Cursor, texts: list[str]) -> Expression:
    """Parse the argument of `(g ∘ f)(x)`."""
    if set(texts[1::2]) != {"∘"} or not all(map(str.isalpha, texts[::2])):
        raise cursor.make_parse_error()
    node = cursor.parse_tokens(cursor.take_bracketed())
    for function in reversed(texts[::2]):
        node = Call(function, (node,))
    return node


def _parse_set(cursor: Cursor) -> Expression:
    inner = cursor.take_bracketed()
    head, *conditions = split_tokens(inner, ":", "∣", *["|"] * (get_texts(inner).count("|") == 1))
    if not conditions:
        return FiniteSet(tuple(map(cursor.parse_tokens, _split_items(inner) if inner else ())))
    member = cursor.parse_tokens(head)
    terms = tuple(map(cursor.parse_tokens, split_tokens(conditions[0], ",")))
    if isinstance(member, Relation) and member.operators == ("∈",):
        member, terms = member.operands[0], (member, *terms)
    if not isinstance(member, Symbol) or conditions[1:]:
        raise ParseError("a set builder needs one variable")
    return SetBuilder(Logic(terms, "∧"), member.name)


def _parse_empty_set(cursor: Cursor) -> Expression:
    cursor.take()
    return FiniteSet(())


def _parse_group(cursor: Cursor) -> Expression:
    return cursor.parse_argument()


def _parse_decorated(cursor: Cursor) -> Expression:
    r"""`\boxed` and `\underbrace` show as a group, and change no value."""
    command = cursor.take()
    node = cursor.parse_argument()
    if command.endswith("brace") and cursor.peek() in ("_", "^"):
        cursor.take()
        cursor.take_argument()
    return node


def _parse_bars(cursor: Cursor) -> Expression:
    opener = cursor.peek()
    function = _BRACKET_FUNCTIONS[opener]
    if opener in CLOSERS:
        inner = cursor.parse_tokens(cursor.take_bracketed())
        if cursor.peek(-1) != CLOSERS[opener]:
            raise ParseError(f"`{opener}` is closed by `{cursor.peek(-1)}`")
    elif cursor.accept("|", "|"):
        function, inner = "norm", cursor.parse_between_bars("|")
        cursor.expect("|")
    else:
        inner = cursor.parse_between_bars(cursor.take())
    if function != "norm" or not cursor.accept("_"):
        return Call(function, (inner,))
    order = cursor.take_argument()
    if format_tokens(order) == "F":
        return Call("frobenius", (inner,))
    return Call(function, (inner, cursor.parse_tokens(order)))


def _parse_fraction(cursor: Cursor) -> Expression:
    cursor.take()
    numerator, denominator = cursor.take_argument(), cursor.take_argument()
    if operators.is_derivative(get_texts(numerator), get_texts(denominator)):
        return operators.parse_derivative(cursor, numerator, denominator)
    return Quotient(cursor.parse_tokens(numerator), cursor.parse_tokens(denominator))


def _parse_binomial(cursor: Cursor) -> Expression:
    cursor.take()
    if cursor.peek() == "(":
        items = split_tokens(cursor.take_bracketed(), ",")
        return Call("binom", tuple(map(cursor.parse_tokens, items)))
    return Call("binom", (cursor.parse_argument(), cursor.parse_argument()))


def _parse_root(cursor: Cursor) -> Expression:
    if cursor.take() == "√":
        return Call("sqrt", (cursor.parse_atom(),))
    degree = cursor.parse_tokens(cursor.take_bracketed()) if cursor.peek() == "[" else None
    radicand = cursor.parse_argument()
    return Call("root", (radicand, degree)) if degree else Call("sqrt", (radicand,))


def _parse_environment(cursor: Cursor) -> Expression:
    name, *body = cursor.take_bracketed()
    kind = name.text[1:]
    if not (kind.endswith("matrix") or kind in ("array", "cases")):
        raise ParseError(f"can't parse `{kind}` here")
    rows = [split_tokens(row, "&") for row in split_tokens(body, ROW_BREAK) if row]
    if kind == "cases":
        return Piecewise(tuple(node for row in rows for node in _parse_case(cursor, row)))
    if len({len(row) for row in rows}) != 1:
        raise ParseError("the rows of the matrix differ in length")
    matrix = Matrix(tuple(Tuple(tuple(map(cursor.parse_tokens, row))) for row in rows))
    function = "det" if len(rows) == len(rows[0]) else "abs"
    return Call(function, (matrix,)) if kind == "vmatrix" else matrix


def _parse_case(cursor: Cursor, row: list[list[Token]]) -> tuple[Expression, Expression]:
    if len(row) != 2:
        raise ParseError("each case needs a value, `&`, and a condition")
    value = cursor.parse_tokens(split_tokens(row[0], ",")[0])
    words = format_tokens([token for token in row[1] if token.text[0] == TEXT_PREFIX]).strip(" .,")
    if words.lower() in _DEFAULT_CASE_WORDS:
        return value, TRUE
    if words.lower() not in ("", "if", "for", "when"):
        raise ParseError(f"can't parse the condition `{words}`")
    tokens = [token for token in row[1] if token.text[0] not in (TEXT_PREFIX, ",", ".", ";")]
    return value, cursor.parse_tokens(tokens)


RULES: dict[str, Callable[[Cursor], Expression]] = {
    **dict.fromkeys(("(", "[", "⟨"), _parse_parenthesized),
    **dict.fromkeys(_BRACKET_FUNCTIONS, _parse_bars),
    **dict.fromkeys((r"\boxed", r"\underbrace", r"\overbrace"), _parse_decorated),
    **dict.fromkeys((r"\sqrt", "√"), _parse_root),
    "\\{": _parse_set,
    "∅": _parse_empty_set,
    "{": _parse_group,
    r"\frac": _parse_fraction,
    r"\binom": _parse_binomial,
    r"\begin": _parse_environment,
}
