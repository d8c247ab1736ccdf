"""A passage's statements, parsed again with the notation of vector calculus.

In these subjects a letter before a bracket is usually a factor, `i`, `j` and `k` are the standard
basis, and `dx` is one symbol. Heads such as `∇f(1, 2)` are matched as text.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.names import HAT_MARK, VECTOR_MARK
from flashgen.algebra.parser.grammar import parse
from flashgen.algebra.parser.tokens import SymbolTable, make_tokens
from flashgen.analysis.passage import Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Location, get_location
from flashgen.checker.toolkit.trees import Vector, get_components, subtract_trees
from flashgen.checker.toolkit.wording import format_token_texts

Tokens = Sequence[str]
MARKS = "[\u0300-\u036f\u20d7]*"
LETTER = rf"[^\W\d_]{MARKS}"
NAME = rf"{LETTER}(?:_(?:\d+|{LETTER}))?"
_MAX_FORMULA_COUNT = 60
_MAX_PREFIX_LENGTH = 40
_FUNCTIONS = frozenset("fgσ")
_BASIS = ("î", "ĵ", "k̂")
_BASIS_INDEXES = {"i": 0, "ı": 0, "j": 1, "ȷ": 1, "k": 2, "x": 0, "y": 1, "z": 2}
_DIFFERENTIALS = frozenset("xyztuvwrsρθφϕAVS")
_TERM_STARTS = frozenset(("", "+", "-", "±", "(", "[", "{", "·", "*", "×", ",", "/", "^", "_"))


class Formula(Struct, frozen=True, eq=False):
    """A statement without its blank operands. `before` and `after` are the passage's words."""

    statement: Statement
    tokens: Sequence[Tokens]
    operands: Sequence[Expression]
    before: str
    after: str

    @property
    def operators(self) -> Sequence[str]:
        """The operator before each operand but the first."""
        if not self.operands[1:]:
            return ()
        statement = self.statement
        if len(self.operands) == len(statement.operands):
            return statement.operators
        pairs = zip(("", *statement.operators), statement.operands, strict=True)
        return tuple(operator for operator, operand in pairs if not _is_blank(operand))[1:]

    @property
    def heads(self) -> list[str]:
        """The text of each operand but the last."""
        return list(map(format_token_texts, self.tokens[:-1]))

    @property
    def is_equality(self) -> bool:
        """True for a bare expression too."""
        return set(self.operators) <= {"=", "≈", "≡", ":="}

    @property
    def is_equation(self) -> bool:
        return bool(self.operators) and self.is_equality

    @property
    def is_parsed(self) -> bool:
        return not any(isinstance(operand, nodes.Unparsed) for operand in self.operands)

    @property
    def value(self) -> Expression:
        return self.operands[-1]

    @property
    def components(self) -> Vector:
        return get_components(self.value)

    @property
    def residual(self) -> Expression:
        return subtract_trees(self.operands[0], self.value)

    @property
    def location(self) -> Location:
        return get_location(self.statement, self.statement.operands[-1])

    def has_head(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, head) for head in self.heads)

    def follows_words(self, pattern: str) -> bool:
        return bool(re.search(rf"(?<![a-z])(?:{pattern})[ :]*\Z", self.before[-80:]))


def _is_blank(operand: Expression) -> bool:
    return isinstance(operand, nodes.Unparsed) and operand.is_blank


@lru_cache(maxsize=2)
def read_formulas(passage: Passage) -> Sequence[Formula]:
    formulas = []
    for statement in passage.statements if len(passage.statements) <= _MAX_FORMULA_COUNT else ():
        tokens = [
            texts
            for texts, operand in zip(statement.clause.tokens, statement.operands, strict=True)
            if not _is_blank(operand)
        ]
        operands = [parse_operand(texts, is_plain=statement.is_plain) for texts in tokens]
        if operands:
            formulas.append(Formula(statement, tokens, operands, *passage.split_at(statement)))
    return formulas


def split_prefix(texts: Tokens, pattern: str) -> tuple[re.Match[str], Tokens] | None:
    """Return the match of the longest prefix whose text matches `pattern`, and the rest."""
    if re.match(pattern, format_token_texts(texts)):
        for length in range(min(len(texts), _MAX_PREFIX_LENGTH), 0, -1):
            prefix = texts[:length]
            is_cut = texts[length - 1] == "{" or prefix.count("}") > prefix.count("{")
            if not is_cut and (match := re.fullmatch(pattern, format_token_texts(prefix))):
                return match, texts[length:]
    return None


def parse_operand(
    texts: Tokens, functions: Collection[str] = _FUNCTIONS, *, is_plain: bool = False
) -> Expression:
    """Return the tree of `texts`, or `Unparsed`. Only `functions` are applied to brackets."""
    texts = _mark_factors(texts)
    names = frozenset(text for text in texts if text[0].isalpha()).difference(functions)
    tokens = make_tokens(texts)
    try:
        tree = parse(tokens, SymbolTable(names, frozenset(functions)), is_plain=is_plain)
    except ParseError as error:
        return nodes.Unparsed(str(error))
    tree = nodes.strip_all_units(tree)
    if not (used := [name for name in _BASIS if name in texts]):
        return tree
    zero = dict.fromkeys(_BASIS, ZERO)
    basis = _BASIS if _BASIS[2] in used else _BASIS[:2]
    return nodes.Tuple(tuple(substitute(tree, {**zero, name: ONE}) for name in basis))


def _mark_factors(texts: Tokens) -> list[str]:
    r"""Make one token of each basis vector and differential, which ends the argument of `\sin`."""
    has_basis = "j" in texts and ("i" in texts or "k" in texts) and "_" not in texts
    has_differentials = not re.search(r"∫|(?:/|\}\{)d", "".join(texts))
    marked: list[str] = []
    pending = list(reversed(texts))
    while pending:
        text, factor = pending.pop(), ""
        is_marked = HAT_MARK in text or (VECTOR_MARK in text and text[0] not in "xyz")
        if text[0] in _BASIS_INDEXES and (is_marked or (has_basis and text in "ijk")):
            factor = _BASIS[_BASIS_INDEXES[text[0]]]
        elif text[0] == "e" and is_marked and pending[-2:] in ([it, "_"] for it in "xyz123"):
            factor = _BASIS["xyz123".index(pending[-2]) % 3]
            del pending[-2:]
        elif text == "d" and has_differentials and pending and pending[-1] in _DIFFERENTIALS:
            factor = f"d{pending.pop()}"
        if factor and "".join(marked[-1:]) not in _TERM_STARTS:
            marked.append("·")
        marked.append(factor or text)
    return marked


def read_definition(formula: Formula) -> tuple[list[str], list[str]]:
    """Return the names and the parameters that `z = f(x, y) = …` defines."""
    pattern = rf"({NAME})(?:\(({NAME}(?:,{NAME})*)\))?"
    matches = [it for head in formula.heads if (it := re.fullmatch(pattern, head))]
    if not formula.is_equation or not re.fullmatch(pattern, formula.heads[0]):
        return [], []
    names = [match[1] for match in matches]
    if isinstance(formula.value, nodes.Unparsed) or set(names) & collect_names(formula.value):
        return [], []
    return names, next((match[2].split(",") for match in matches if match[2]), [])


def read_point(formula: Formula) -> Vector:
    """Return the coordinates of `(1, 2)`, `P = (a, b)` or `P(1, 2)`, or else ()."""
    named = split_prefix(formula.tokens[-1], r"[A-Z](?:_\d)?")
    value = parse_operand(named[1]) if named and "(" in named[1][:1] else formula.value
    components = get_components(value)
    is_constant = all(re.fullmatch(r"[abc]|._0", name) for name in collect_names(value))
    return components if formula.is_equality and is_constant and len(components) > 1 else ()
