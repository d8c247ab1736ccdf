"""Reducing a formula to algebra over atoms: `P(A|B)`, `f'(x)` and `x_i` each become one symbol."""

import re
from itertools import chain

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.parser.formula import Clause, parse_clauses
from flashgen.algebra.parser.tokenizer import tokenize
from flashgen.algebra.parser.tokens import SymbolTable, resolve_letters
from flashgen.checker.definitions.table import Entry
from flashgen.checker.definitions.terms import GRADIENT, normalize_name, rewrite_tokens

INDEX_SEPARATOR = "#"
DERIVATIVE_HEAD = "D"
TERM_COUNT = 3
_PLAIN_SUBSCRIPT = re.compile(r"(?<![a-z])([A-Za-zα-ω])(\d)(?![\d.])")  # as in `m1`
_INDEX = re.compile(r"(?:_[ijk]|\^\(i\))\Z")


def parse_clause(tex: str, entry: Entry, *, is_plain: bool = False) -> Clause:
    """Parse `tex` with the multi-letter symbols and the `terms` of `entry`."""
    aliases = " ".join(chain(*entry.symbols.items(), *entry.terms.items()))
    words = frozenset(re.findall(r"(?<!\S)[A-Za-z]{2,}(?![^\s_(])", aliases))
    words |= {*re.findall(r"_([A-Za-z]{2,})\b", aliases)} if is_plain else set()  # as in `I_cm`
    words |= {*entry.symbols, *entry.terms} & {"P", "E"}  # factors, not statistics
    words |= set(re.findall(r"[A-Z](?!\()", "".join(entry.formulas))) - {
        "C",
        "E",
        "P",
    }  # so `nRT` is split
    symbols = SymbolTable(words)
    tex = _PLAIN_SUBSCRIPT.sub(r"\1_\2", tex) if is_plain else tex
    tokens = resolve_letters(tokenize(tex, is_plain=is_plain), symbols, is_plain=is_plain)
    clauses = parse_clauses(rewrite_tokens(tokens, entry), symbols, is_plain=is_plain)
    if len(clauses) != 1:
        raise ParseError("it is not one formula")
    (clause,) = clauses
    if clause.operators[:1] == ("=",) and (head := _find_head_symbol(clause)):
        return replace(clause, operands=(head, *clause.operands[1:]))
    return clause


def _find_head_symbol(clause: Clause) -> nodes.Symbol | None:
    """The left side of `V(r) = …` is the quantity V, and that of `∂L/∂z = …` is a derivative."""
    name, *others = clause.tokens[0] or ("",)
    if not {"∂", GRADIENT}.isdisjoint(clause.tokens[0]):
        return nodes.Symbol(f"{DERIVATIVE_HEAD}'")
    is_call = others[:1] == ["("] and others[-1] == ")" and others.count("(") == 1
    has_operator = not {"+", "-", "/", "^"}.isdisjoint(others)
    if is_call and not has_operator and name.isalpha() and name not in FUNCTIONS:
        return None if get_atom_name(clause.operands[0]) else nodes.Symbol(name)
    return None


def get_atom_name(node: Expression) -> str:
    """Return the name of `node` if it is an atom, or else ""."""
    match node:
        case nodes.Symbol() | nodes.Statistic():
            return _INDEX.sub("_i", normalize_name(node.name))
        case nodes.Prime() if name := get_atom_name(node.operand):
            return f"{name}'"
        case nodes.Differential() if name := get_atom_name(node.operand):
            return f"d{name}"
        case nodes.Derivative() if name := get_atom_name(node.body):
            return f"{name}'"
        case nodes.Call() if node.function not in FUNCTIONS:
            arguments = [
                it.digits if isinstance(it, nodes.Number) else get_atom_name(it)
                for it in node.operands
            ]
            name = normalize_name(node.function) + "'" * node.derivative_order
            if all(arguments):
                is_variable = set(arguments) <= set("xztθw")
                return name if is_variable else f"{name}({','.join(arguments)})"
    return ""


def lower_formula(node: Expression, index: int = 0) -> Expression:
    """Expand each series to `TERM_COUNT` terms. Outside a sum, `x_i` is the term at `index`."""
    if name := get_atom_name(node):
        return nodes.Symbol(f"{name}{INDEX_SEPARATOR}{index}" if name.endswith("_i") else name)
    if isinstance(node, nodes.Series):
        terms = tuple(lower_formula(node.body, i) for i in range(TERM_COUNT))
        return nodes.Sum(terms) if node.operator == "∑" else nodes.Product(terms)
    if isinstance(node, nodes.Integral):  # any linear operator will do
        body = lower_formula(node.body, index)
        return nodes.Product((nodes.Number("7"), body, nodes.Symbol(f"d{node.variable}")))
    children = tuple(lower_formula(it, index) for it in nodes.get_children(node))
    return _lower_operator(nodes.replace_children(node, children))


def _lower_operator(node: Expression) -> Expression:
    match node:
        case nodes.Tuple(operands=(_, _), bracket="⟨"):
            return nodes.Product(node.operands, "·")
        case nodes.Call() if node.function not in FUNCTIONS:
            # `g(a + b)` is a product. Weights keep the arguments of `N(μ, σ²)` apart.
            weighted = tuple(
                nodes.Product((nodes.make_integer(12 * index + 1), it))
                for index, it in enumerate(node.operands)
            )
            name = normalize_name(node.function) + "'" * node.derivative_order
            return nodes.Product((nodes.Symbol(name), nodes.Sum(weighted)))
        # In `sin θ dr`, the differential is a factor and no part of the argument.
        case nodes.Call(operands=(nodes.Product(operands=factors),)):
            differentials = [it for it in factors if re.fullmatch("d[^_']", get_atom_name(it))]
            others = tuple(it for it in factors if it not in differentials)
            if differentials and others:
                argument = nodes.Product(others) if others[1:] else others[0]
                return nodes.Product((replace(node, operands=(argument,)), *differentials))
    return node


def replace_logarithms(root: Expression, function: str) -> Expression:
    """Replace each logarithm, whatever its base, by `function`."""

    def replace_function(node: Expression) -> Expression:
        if isinstance(node, nodes.Call) and node.function in ("log", "log2", "logbase"):
            return replace(node, function=function, operands=node.operands[:1])
        return node

    return nodes.transform(root, replace_function)


def collect_atoms(*roots: Expression) -> set[str]:
    """Return the atoms of lowered formulas, without term indexes and constants."""
    symbols = (it for it in nodes.walk(*roots) if isinstance(it, nodes.Symbol))
    return {it.name.partition(INDEX_SEPARATOR)[0] for it in symbols} - {"π", "e"}
