"""Tokens to an expression. The grammar, from the loosest binding to the tightest:

    logic     relation, joined by ⇔, ⇒, ∨, ⊕, ∧ and ¬
    relation  set (('=' | '<' | '∈' | …) set)*
    set       sum (('∪' | '∩' | '∖') sum)*
    sum       product (('+' | '-' | '±' | '∓') product)* evaluation-bar?
    product   term (('·' | '×' | '*' | '/' | mod) term | '÷' term ('/' term)?)*
    term      ('-' | '+' | '±')? factor factor*
    factor    atom ('^' argument | '!' | '%' | '°' | "'" | unit)*
    atom      see numbers.py, symbols.py, brackets.py and operators.py

Where notation has two meanings, a rule asks `prefers`, and the tokens are parsed once per answer.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.parser import brackets, numbers, operators, symbols
from flashgen.algebra.parser.cursor import END, Cursor
from flashgen.algebra.parser.ellipsis import ELLIPSIS, expand_ellipsis
from flashgen.algebra.parser.tokens import (
    CLOSING_TOKENS,
    RELATIONS,
    TEXT_PREFIX,
    WIDE_SPACE,
    SymbolTable,
    Token,
    find_closer,
    get_texts,
    is_joined_variable,
)
from flashgen.algebra.precision import is_scientific
from flashgen.core import limits

_SIGNS: dict[str, Callable[[Expression], Expression]] = {
    "+": lambda operand: operand,
    "-": nodes.Negation,
    "±": nodes.PlusMinus,
    "∓": lambda operand: nodes.PlusMinus(operand, -1),
}
_PRODUCT_OPERATORS = ("·", "×", "*", "⊙", "/", "÷", r"\bmod", r"\mod")
_SET_OPERATORS = ("∪", "∩", "∖")
_CONNECTIVES = ("⇔", "⇒", "∨", "⊕", "∧")
_CONNECTIVE_SPELLINGS = {"→": "⇒", f"{TEXT_PREFIX}or": "∨", f"{TEXT_PREFIX}and": "∧"}
_LOGIC_TOKENS = frozenset(("¬", *_CONNECTIVES, *_CONNECTIVE_SPELLINGS)) - {"→"}
_SUFFIXES: dict[str, Callable[[Expression], Expression]] = {
    "%": nodes.Percent,
    "°": nodes.Degrees,
    "'": nodes.Prime,
}
_SCRIPTS: dict[str, Callable[[Expression], Expression]] = {
    "⊤": nodes.Transpose,
    "∘": nodes.Degrees,
    "'": nodes.Prime,
}
_TERM_ENDS = frozenset(
    (END, ",", *_SIGNS, *CLOSING_TOKENS, *RELATIONS, *_PRODUCT_OPERATORS, *_SET_OPERATORS)
).union(_CONNECTIVES)
_RULES = {
    **{f"\\{name}": symbols.parse_function_call for name in FUNCTIONS},
    **dict.fromkeys("^_", symbols.parse_prescripted),
    **brackets.RULES,
    **operators.RULES,
}
_MAX_AMBIGUITY_COUNT = 3


def parse(
    tokens: Sequence[Token],
    table: SymbolTable,
    *,
    is_plain: bool = False,
    has_differentials: bool = False,
) -> Expression:
    """Return the tree, which is `Ambiguous` if there are several. Raise ParseError."""
    parser = _Parser(table, is_plain, (), has_differentials)
    parses = [parser.parse_tokens(tokens)]
    if not parser.ambiguities:
        return parses[0]
    ambiguities = sorted(parser.ambiguities)
    if len(ambiguities) > _MAX_AMBIGUITY_COUNT:
        raise ParseError("it has too many interpretations")
    for count in range(1, len(ambiguities) + 1):
        for rejected in combinations(ambiguities, count):
            parser = _Parser(table, is_plain, rejected, has_differentials)
            parses.append(parser.parse_tokens(tokens))
    unique = tuple(dict.fromkeys(parses))
    if len(unique) == 1:
        return parses[0]
    return nodes.Ambiguous(unique, " ".join(get_texts(tokens)), span=parses[0].span)


class _Parser(Cursor):
    def __init__(
        self, table: SymbolTable, is_plain: bool, rejected: Sequence[str], has_differentials: bool
    ) -> None:
        super().__init__(table, is_plain, rejected)
        self._has_differentials = has_differentials
        self._open_bar = ""
        self._depth = 0

    def parse_tokens(self, tokens: Sequence[Token]) -> Expression:
        outer = self.tokens, self.texts, self.index, self._open_bar, self._depth
        self.load([token for token in tokens if token.text != WIDE_SPACE])
        self._open_bar = ""
        try:
            is_logic = not _LOGIC_TOKENS.isdisjoint(self.texts)
            if is_logic:
                self.texts = [_CONNECTIVE_SPELLINGS.get(text, text) for text in self.texts]
            node = self._parse_logic(0) if is_logic else self._parse_relation()
            if self.peek() != END:
                raise self.make_parse_error()
            return self.set_span(node, 0)
        finally:
            self.tokens, self.texts, self.index, self._open_bar, self._depth = outer

    def _parse_logic(self, level: int) -> Expression:
        if level == len(_CONNECTIVES):
            negation_count = 0
            while self.accept("¬"):
                negation_count += 1
            node = self._parse_relation()
            return nodes.Logic((node,), "¬") if negation_count % 2 else node
        connective: Any = _CONNECTIVES[level]
        operands = [self._parse_logic(level + 1)]
        while self.accept(connective):
            operands.append(self._parse_logic(level + 1))
        return nodes.Logic(tuple(operands), connective) if operands[1:] else operands[0]

    def _parse_relation(self) -> Expression:
        operands, relations = [self._parse_set()], []
        while self.peek() in RELATIONS:
            relations.append(self.take())
            operands.append(self._parse_set())
        if relations == ["→"]:
            return nodes.Logic(tuple(operands), "⇒")
        return nodes.Relation(tuple(operands), tuple(relations)) if relations else operands[0]

    def _parse_set(self) -> Expression:
        node = self.parse_sum()
        for _ in range(limits.MAX_FORMULA_DEPTH):
            if self.peek() not in _SET_OPERATORS:
                return node
            operator: Any = self.take()
            node = nodes.SetOperation((node, self.parse_sum()), operator)
        raise self.make_parse_error()

    def parse_sum(self) -> Expression:
        start_index = self.index
        node = self.parse_product()
        if self.peek() in _SIGNS:
            terms = [node]
            while self.peek() in _SIGNS:
                terms.append(_SIGNS[self.take()](self.parse_product()))
            has_dots = "…" in self.texts and ELLIPSIS in map(nodes.strip_negation, terms)
            node = expand_ellipsis(terms) if has_dots else nodes.Sum(tuple(terms))
            node = self.set_span(node, start_index)
        if self._is_at_evaluation_bar():
            self.take()
            is_bracketed = self.texts[start_index] in ("(", "[")
            return operators.parse_evaluation_bar(self, node, is_bracketed=is_bracketed)
        return node

    def parse_product(self) -> Expression:
        start_index = self.index
        node = self._parse_term()
        if self.peek() not in _PRODUCT_OPERATORS:
            return node
        steps: list[tuple[str, Expression]] = []
        while self.peek() in _PRODUCT_OPERATORS:
            if len(steps) >= limits.MAX_FORMULA_DEPTH * 2:
                raise ParseError("the product is too long")
            operator, term_index = self.take(), self.index
            term = self._parse_term()
            is_grouped = find_closer(self.texts, term_index) == self.index - 1
            is_run = isinstance(term, nodes.Product) and not term.operator and not is_grouped
            if operator in ("/", "÷") and is_run and not self.prefers("a/bc is a/(bc)"):
                first, *others = nodes.get_children(term)
                steps += [(operator, first), *(("", factor) for factor in others)]
            else:
                steps.append((operator, term))
        for operator, term in self._group_fractions(steps):
            node = _apply_operator(node, operator, term)
        return self.set_span(node, start_index)

    def _group_fractions(self, steps: list[tuple[str, Expression]]) -> list[tuple[str, Expression]]:
        """`6 ÷ 1/2` divides by a half, and so may `3/4 / 1/2`. `2×10^8` may be one divisor."""
        is_two_fractions = "".join(operator for operator, _ in steps) in ("///", "÷/÷")
        if is_two_fractions and not self.prefers("a/b/c/d associates to the left"):
            return [steps[0], ("/", nodes.Quotient(steps[1][1], steps[2][1]))]
        grouped = steps[:1]
        for operator, term in steps[1:]:
            last_operator, last = grouped[-1]
            both = _apply_operator(last, operator, term)
            is_one_number = last_operator in ("/", "÷") and is_scientific(both)
            if (last_operator, operator) == ("÷", "/") or (
                is_one_number and not self.prefers("a/b×10^n is (a/b)×10^n")
            ):
                grouped[-1] = ("/", both)
            else:
                grouped.append((operator, term))
        return grouped

    def _parse_term(self) -> Expression:
        start_index = self.index
        apply_sign = _SIGNS[self.take()] if self.peek() in _SIGNS else None
        node = self.parse_factor()
        if self.continues_term():
            factors = [node]
            while self.continues_term():
                factors.append(self._parse_next_factor(factors[-1]))
            node = self.set_span(nodes.Product(tuple(factors)), start_index + bool(apply_sign))
        return self.set_span(apply_sign(node), start_index) if apply_sign else node

    def _parse_next_factor(self, last: Expression) -> Expression:
        """`(x+1)2`, `3!4!` and `2^x 3^y` are products, but `x2` and `1 000` need not be."""
        previous, text, following = self.peek(-1), self.peek(), self.peek(1)
        is_stray_number = text[0].isdigit() and previous not in (*")]}!",) and following != "^"
        is_cut_script = text[0].isdigit() and self.peek(-2).isdecimal() and previous == "}"
        if is_cut_script and following != "^" and self.peek(-4) in ("^", "_"):
            is_stray_number = self.tokens[self.index - 2].end == self.tokens[self.index].start
        if is_stray_number or (isinstance(last, nodes.Quantity) and text != "("):
            raise self.make_parse_error()
        factor = self.parse_factor()
        is_bracketed = text in ("(", "[") or previous in (")", "]")
        if isinstance(factor, nodes.Number) and isinstance(last, nodes.Number) and not is_bracketed:
            raise ParseError("two numbers stand side by side")
        return factor

    def continues_term(self) -> bool:
        text = self.texts[self.index]
        return not (text in _TERM_ENDS or text == self._open_bar or self._is_at_evaluation_bar())

    def _is_at_evaluation_bar(self) -> bool:
        is_bar = self.texts[self.index] in ("|", "|)") and not self._open_bar
        return is_bar and self.peek(1) in ("_", "^")

    def parse_between_bars(self, bar: str) -> Expression:
        outer_bar, self._open_bar = self._open_bar, bar
        inner = self._parse_set()
        self._open_bar = outer_bar
        self.expect(bar)
        return inner

    def parse_factor(self) -> Expression:
        start_index = self.index
        self._depth += 1
        if self._depth > limits.MAX_FORMULA_DEPTH:
            raise ParseError(f"it is nested more than {limits.MAX_FORMULA_DEPTH} deep")
        node = self.parse_suffixes(self.parse_atom())
        self._depth -= 1
        return self.set_span(node, start_index)

    def parse_atom(self) -> Expression:
        text = self.peek()
        if rule := _RULES.get(text):
            return rule(self)
        if text[0].isdigit():
            return numbers.parse_number(self)
        if text == "d":
            if slashed := operators.parse_slashed_derivative(self):
                return slashed
            if self._has_differentials and (self.peek(1)[0].isalpha() or self.peek(1) == "("):
                self.take()
                return nodes.Differential(self.parse_atom())
        if text[0].isalpha() or text[0] in (TEXT_PREFIX, "∞"):
            return symbols.parse_name(self)
        if text == "…" and self.index > 1 and {self.peek(-1), self.peek(1)} <= {"+", "-", END}:
            self.take()
            return ELLIPSIS
        raise self.make_parse_error()

    def parse_suffixes(self, operand: Expression) -> Expression:
        for _ in range(limits.MAX_FORMULA_DEPTH):
            text = self.texts[self.index]
            if text in _TERM_ENDS:
                return operand
            if self.accept("^"):
                operand = self._parse_power(operand)
            elif self.accept("!"):
                operand = nodes.Call("factorial2" if self.accept("!") else "factorial", (operand,))
            elif text in _SUFFIXES:
                operand = _SUFFIXES[self.take()](operand)
            elif _takes_unit(operand) and numbers.is_unit_at(self, 0, _TERM_ENDS):
                operand = numbers.parse_unit(self, operand, _TERM_ENDS)
            else:
                return operand
        raise self.make_parse_error()

    def _parse_power(self, base: Expression) -> Expression:
        if self.peek() not in ("{", "T", *_SCRIPTS):
            is_negative = self.accept("-")
            is_numeral = self.peek()[0].isdigit() and self.peek(1) != "^"
            exponent = self.parse_atom() if is_numeral else self.parse_factor()
            is_monomial = is_numeral and type(base) is nodes.Symbol
            while not is_monomial and self.is_plain and is_joined_variable(self.tokens, self.index):
                if self.prefers("a^bc is (a^b)c"):
                    break
                exponent = nodes.Product((exponent, self.parse_atom()))
            return nodes.Power(base, nodes.Negation(exponent) if is_negative else exponent)
        script = self.take_argument()
        texts = get_texts(script)
        if texts == ["T"] and not isinstance(base, nodes.Number) and base != nodes.Symbol("e"):
            return nodes.Transpose(base)
        if texts and texts[0] in _SCRIPTS and (len(texts) == 1 or set(texts) == {"'"}):
            for text in texts:
                base = _SCRIPTS[text](base)
            return base
        return nodes.Power(base, self.parse_tokens(script))


def _takes_unit(operand: Expression) -> bool:
    return type(operand) is not nodes.Symbol or operand.name == "π"


def _apply_operator(left: Expression, operator: str, right: Expression) -> Expression:
    if operator in ("/", "÷"):
        return nodes.Quotient(left, right)
    if operator.endswith("mod"):
        return nodes.Call("remainder", (left, right))
    return nodes.Product((left, right), operator)
