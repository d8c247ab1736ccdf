"""The parser's entry points: a formula to its clauses, or to one expression."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from flashgen.algebra.environment import substitute
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression, Relation, Span, Symbol, Unparsed
from flashgen.algebra.parser.grammar import parse
from flashgen.algebra.parser.operators import Side, split_limit_side
from flashgen.algebra.parser.splitting import RawClause, split_clauses
from flashgen.algebra.parser.tokenizer import tokenize
from flashgen.algebra.parser.tokens import (
    DEFINING_RELATIONS,
    STATISTICS,
    TEXT_PREFIX,
    SymbolTable,
    Token,
    format_tokens,
    get_texts,
    resolve_letters,
    split_tokens,
)

_NO_SYMBOLS = SymbolTable()


class Clause(Struct, frozen=True):
    """A chain such as `a = b ≈ c`, or one bare expression. An operand may be `Unparsed`.

    `separator` holds the signs or words before it, and `tokens` those of each operand.
    """

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]
    tokens: tuple[tuple[str, ...], ...]
    separator: str = ""
    modulus: Expression | None = None
    limit_side: Side = ""  # as in `x → 0^+`

    @property
    def expression(self) -> Expression:
        if not self.operators:
            return self.operands[0]
        span = Span(self.operands[0].span.start, self.operands[-1].span.end)
        return Relation(self.operands, self.operators, self.modulus, span=span)


def parse_formula(
    source: str, symbols: SymbolTable | None = None, *, is_plain: bool = False
) -> list[Clause]:
    """Without `symbols`, the formula's own definitions are used. `is_plain` allows `pi`, `2^10`."""
    tokens = tokenize(source, is_plain=is_plain)
    symbols = symbols or build_symbol_table([(tokens, is_plain)])
    return parse_clauses(tokens, symbols, is_plain=is_plain)


def parse_list(source: str, *, is_plain: bool = False) -> list[Clause]:
    """Parse `x=2,5` as two values. `parse_formula` takes its comma for a decimal comma."""
    tokens = tokenize(source, is_plain=is_plain, is_list=True)
    return parse_clauses(tokens, build_symbol_table([(tokens, is_plain)]), is_plain=is_plain)


def parse_expression(source: str, symbols: SymbolTable = _NO_SYMBOLS) -> Expression:
    """Parse one expression, in TeX or plain text. Raise ParseError."""
    tokens = resolve_letters(tokenize(source, is_plain=True), symbols, is_plain=True)
    return parse(tokens, symbols, is_plain=True)


_parse_template = lru_cache(maxsize=1024)(parse_expression)


def fill_template(template: str, **values: Expression) -> Expression:
    """Parse `template`, and replace its symbols by `values`."""
    return substitute(_parse_template(template), values)


def parse_clauses(tokens: Sequence[Token], symbols: SymbolTable, *, is_plain: bool) -> list[Clause]:
    return list(_parse_clauses(tuple(tokens), symbols, is_plain))


@lru_cache(maxsize=4096)
def _parse_clauses(
    tokens: tuple[Token, ...], symbols: SymbolTable, is_plain: bool
) -> tuple[Clause, ...]:
    raw_clauses = split_clauses(resolve_letters(tokens, symbols, is_plain=is_plain))
    return tuple(_parse_clause(raw, symbols, is_plain) for raw in raw_clauses)


def _parse_clause(raw: RawClause, symbols: SymbolTable, is_plain: bool) -> Clause:
    operands: list[Expression] = []
    has_differentials = "d" not in symbols.names and all(map(_has_differential, raw.operands))
    for index, tokens in enumerate(raw.operands):
        while tokens and tokens[-1].text in (".", '"。'):
            tokens.pop()
        end = operands[-1].span.end if operands else 0
        span = Span(tokens[0].start, tokens[-1].end) if tokens else Span(end, end)
        is_limit_point = index and raw.relations[index - 1] == "→"
        try:
            operand = parse(
                split_limit_side(tokens)[0] if is_limit_point else tokens,
                symbols,
                is_plain=is_plain,
                has_differentials=has_differentials and bool(raw.relations),
            )
        except ParseError as error:
            is_blank = get_texts(tokens) in ([], ["?"], ["…"], ["_"] * len(tokens))
            operand = Unparsed(str(error), is_blank, span=span)
        operands.append(operand)
    if not raw.operands[0] and len(operands) > 1:
        start = operands[1].span.start
        operands[0] = Unparsed("the left side is missing", True, span=Span(start, start))
    texts = tuple(tuple(get_texts(tokens)) for tokens in raw.operands)
    side = split_limit_side(raw.operands[-1])[1] if raw.relations == ["→"] else ""
    modulus = _parse_modulus(raw.moduli, symbols) if raw.moduli else None
    return Clause(tuple(operands), tuple(raw.relations), texts, raw.separator, modulus, side)


def _has_differential(tokens: Sequence[Token]) -> bool:
    texts = get_texts(tokens)
    pairs = pairwise(texts)
    return "∫" not in texts and any(a == "d" and (b[0].isalpha() or b == "(") for a, b in pairs)


def _parse_modulus(moduli: list[Sequence[Token]], symbols: SymbolTable) -> Expression:
    try:
        parsed = {parse(tokens, symbols) for tokens in moduli}
    except ParseError:
        parsed = set()
    return parsed.pop() if len(parsed) == 1 else Symbol("the modulus")


def build_symbol_table(formulas: Iterable[tuple[Sequence[Token], bool]]) -> SymbolTable:
    """Collect the heads of `x = …` and `f(x) = …`. Each formula is its tokens and `is_plain`."""
    symbols = _NO_SYMBOLS
    for tokens, is_plain in formulas:
        if not any(token.text in DEFINING_RELATIONS for token in tokens):
            continue
        for raw in split_clauses(resolve_letters(tokens, symbols, is_plain=is_plain)):
            head = raw.operands[0]
            if not raw.relations or raw.relations[0] not in DEFINING_RELATIONS:
                continue
            if _is_name(head):
                symbols = SymbolTable(symbols.names | {format_tokens(head)}, symbols.functions)
            elif function := _get_defined_function(head):
                symbols = SymbolTable(symbols.names, symbols.functions | {function})
    return symbols


def _get_defined_function(head: Sequence[Token]) -> str:
    """`p(x) = …` and `y(0) = …` show that a letter is a function."""
    texts = get_texts(head)
    opener_index = texts.index("(") if "(" in texts else 0
    name, inner = head[:opener_index], head[opener_index + 1 : -1]
    if not _is_name(name) or texts[-1] != ")" or {texts[0], ")"} & set(get_texts(inner)):
        return ""
    is_statistic = format_tokens(name) in STATISTICS and not format_tokens(inner).islower()
    arguments = [it[get_texts(it[:1]) == ["-"] :] for it in split_tokens(inner, ",")]
    has_arguments = all(len(argument) == 1 or _is_name(argument) for argument in arguments)
    return format_tokens(name) if has_arguments and not is_statistic else ""


def _is_name(tokens: Sequence[Token]) -> bool:
    texts = get_texts(tokens)
    if not texts or not (texts[0][0].isalpha() or texts[0][0] == TEXT_PREFIX):
        return False
    is_scripted = texts[1:2] == ["_"] and (len(texts) == 3 or texts.count("}") == 1)
    return len(texts) == 1 or (is_scripted and (len(texts) == 3 or texts[-1] == "}"))
