"""Forward chaining from the bound quantities of a topic to the others. Nothing is evaluated."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ShapeError
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.parser.tokens import SymbolTable
from flashgen.checker.definitions.index import find_match
from flashgen.checker.definitions.table import Topic

_AGGREGATES = {"total": nodes.Sum, "product": nodes.Product}
_LIST_FUNCTIONS = frozenset({*_AGGREGATES, "count", "each"})
_OFFSETS = {"i": 0, "j": 1, "k": 2}
_MAX_VALUE_COUNT = 16


class Rule(NamedTuple):
    """`symbol` equals `body`. A default applies only after every other rule."""

    symbol: str
    body: Expression
    inputs: frozenset[str]
    is_default: bool = False


@cache
def _parse_body(source: str, names: frozenset[str], functions: frozenset[str]) -> Expression:
    body = parse_expression(source, SymbolTable(names | functions, functions))
    return nodes.transform(body, nodes.get_default_parse)


def parse_body(topic: Topic, source: str) -> Expression:
    functions = _LIST_FUNCTIONS.union(topic.functions)
    return _parse_body(source, frozenset(topic.quantities), functions)


def _split_name(name: str, symbols: Mapping[str, object]) -> tuple[str, str]:
    """Return the symbol and the list index in `w_i`, `w_j` (the next entry) or `w_1`."""
    stem, _, index = name.partition("_")
    return (name, "") if name in symbols else (stem, index)


def make_rule(topic: Topic, symbol: str, body: Expression, *, is_general: bool = True) -> Rule:
    names = {it.name for it in nodes.walk(body) if isinstance(it, nodes.Symbol)}
    inputs = frozenset(_split_name(it, topic.quantities)[0] for it in names).intersection(
        topic.quantities
    )
    return Rule(symbol, body, inputs, is_default=is_general and not inputs)


def iterate_rules(topic: Topic, text: str) -> Iterator[Rule]:
    """Of formulas `body if pattern`, those with the first pattern in `text` replace all others."""
    for symbol, (_, *formulas) in topic.quantities.items():
        pairs = [it.partition(" if ")[::2] for it in formulas]
        selected = next((it for _, it in pairs if it and find_match(it, text)), "")
        for source in (body for body, pattern in pairs if pattern == selected):
            yield make_rule(topic, symbol, parse_body(topic, source), is_general=not selected)


class Derivation:
    """`sources` maps each known quantity to the bound quantities that it depends on."""

    def __init__(self, topic: Topic, rules: list[Rule], bound: Mapping[str, Expression]) -> None:
        self._topic, self.bound = topic, bound
        self._rules: dict[str, list[Rule]] = {}
        self.sources = {symbol: {symbol} for symbol in bound}
        while ready := [
            it for it in rules if it.symbol not in self.sources and it.inputs <= self.sources.keys()
        ]:
            for rule in [it for it in ready if not it.is_default] or ready:
                self._rules.setdefault(rule.symbol, []).append(rule)
                sources = (self.sources[it] for it in rule.inputs)
                self.sources.setdefault(rule.symbol, set()).update(*sources)

    def list_values(self, symbol: str) -> list[Expression]:
        """Return one expression for each convention. Raise ShapeError if lists differ in length."""
        if symbol in self.bound:
            value = self.bound[symbol]
            is_wrapped = symbol in self._topic.lists.split() and not isinstance(value, nodes.Tuple)
            return [nodes.Tuple((value,)) if is_wrapped else value]
        values = (
            self._substitute_values(rule.body, dict(zip(sorted(rule.inputs), row, strict=True)))
            for rule in self._rules[symbol]
            for row in product(*map(self.list_values, sorted(rule.inputs)))
        )
        return list(dict.fromkeys(islice(values, _MAX_VALUE_COUNT)))

    def _substitute_values(
        self, node: Expression, values: Mapping[str, Expression], index: int = 0
    ) -> Expression:
        if isinstance(node, nodes.Symbol):
            name, subscript = _split_name(node.name, values)
            if name not in values:
                return nodes.make_integer(index + 1) if name == "i" else node
            if not subscript:
                return values[name]
            entries = _get_entries(values[name])
            index = index + _OFFSETS[subscript] if subscript in _OFFSETS else int(subscript) - 1
            if index >= len(entries):
                raise ShapeError(f"`{name}` has too few entries")
            return entries[index]
        if isinstance(node, nodes.Call) and node.function in _LIST_FUNCTIONS:
            return self._apply_list_function(node, values, index)
        children = tuple(
            self._substitute_values(it, values, index) for it in nodes.get_children(node)
        )
        if isinstance(node, nodes.Call) and node.function in self._topic.functions:
            body = parse_body(self._topic, self._topic.functions[node.function])
            return self._substitute_values(body, {"v": children[0]})
        return nodes.replace_children(node, children)

    def _apply_list_function(
        self, node: nodes.Call, values: Mapping[str, Expression], index: int
    ) -> Expression:
        (body,) = node.operands
        if node.function == "count":
            return nodes.make_integer(
                len(_get_entries(self._substitute_values(body, values, index)))
            )
        names = (it.name for it in nodes.walk(body) if isinstance(it, nodes.Symbol))
        indexed = [it for name in names if (it := _split_name(name, values))[1] in _OFFSETS]
        lengths = {len(_get_entries(values[name])) for name, _ in indexed}
        if len(lengths) != 1:
            raise ShapeError("the lists differ in length")
        count = lengths.pop() - max(_OFFSETS[subscript] for _, subscript in indexed)
        terms = tuple(self._substitute_values(body, values, i) for i in range(count))
        if not terms:
            raise ShapeError("the list has too few entries")
        if node.function == "each":
            return nodes.Tuple(terms)
        return _AGGREGATES[node.function](terms) if terms[1:] else terms[0]


def _get_entries(value: Expression) -> nodes.Expressions:
    if isinstance(value, nodes.Sum) and all(isinstance(it, nodes.Tuple) for it in value.operands):
        return tuple(map(nodes.Sum, zip(*map(_get_entries, value.operands), strict=False)))
    return value.operands if isinstance(value, nodes.Tuple) else (value,)
