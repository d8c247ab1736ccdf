"""The numbers, lists and tables that a question gives."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.lexicon import compile_pattern
from flashgen.checker.toolkit.probability.text import NUMBER, parse_number

_MULTIPLIERS = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALAR = (
    r"(?P<mantissa>(?<![\w.])\d+(?:\.\d+)?)?(?:(?<=\d)e|(?: ?[×·] ?)?(?<![\w.])10\^)"
    r"\(?(?P<exponent>-?\d\d?)(?!\d)(?:(?<=\(-\d)\))?"
    rf"|(?P<number>{NUMBER})(?: ?(?P<multiplier>(?<=\d)k|thousand|million|billion)\b)?"
)
_VECTOR = r"[(\[{]((?:[^()\[\]{},]|\([^(),]*\))+(?:,(?:[^()\[\]{},]|\([^(),]*\))+)+)[)\]}](?:\^t)?"
_SEPARATOR = r", ?| ?、|;? ?和 ?|,? (?:and|und|et|y|then) "
_OPERATOR_BEFORE = r"(?:[√·×*/^]|\b(?:ln|log\d*|exp|sqrt)\(?|[\d)] ?[-+]) ?\Z"
_OPERATOR_AFTER = r" ?[√·×*^π!]|/[\d(√]|[a-zα-ω](?![a-z])| ?[-+] ?[\d(]"
_MAX_GROUPING_COUNT = 16
_MAX_LENGTH = 50


class Datum(NamedTuple):
    """`rank` is 0 for a number, 1 for a list and 2 for a table. `number` is its exact value."""

    start: int
    end: int
    expression: Expression
    rank: int = 0
    number: Fraction | None = None


def iterate_groupings(text: str) -> Iterator[list[Datum]]:
    """Yield the data of `text`, for each way to join adjacent items into a list or a table.

    Yield nothing if a number is an operand in a formula.
    """
    items = list(_iterate_vectors(text))
    for match in compile_pattern(_SCALAR).finditer(text):
        if any(it.start <= match.start() < it.end for it in items):
            continue
        is_operand = compile_pattern(_OPERATOR_BEFORE).search(text, 0, match.start())
        if is_operand or compile_pattern(_OPERATOR_AFTER).match(text, match.end()):
            return
        value = _parse_scalar(match)
        items.append(Datum(*match.span(), nodes.make_fraction(value), 0, value))
    runs: list[list[Datum]] = []
    for item in sorted(items, key=lambda it: it.start):
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.rank == item.rank
            and re.fullmatch(_SEPARATOR, text[last.end : item.start])
        ):
            runs[-1].append(item)
        else:
            runs.append([item])
    if len(items) <= _MAX_LENGTH:
        for parts in islice(product(*map(_list_splits, runs)), _MAX_GROUPING_COUNT):
            yield [datum for part in parts for datum in part]


def _parse_scalar(match: re.Match[str]) -> Fraction:
    if match["exponent"]:
        return Fraction(match["mantissa"] or 1) * Fraction(10) ** int(match["exponent"])
    return parse_number(match["number"]) * _MULTIPLIERS.get(match["multiplier"], 1)


def _iterate_vectors(text: str) -> Iterator[Datum]:
    for match in compile_pattern(_VECTOR).finditer(text):
        sources = match[1].split(",")
        if len(sources) > _MAX_LENGTH or re.search("[a-z]{4}|=", match[1]):
            continue
        with suppress(ParseError):
            entries = tuple(map(parse_expression, sources))
            has_words = any(isinstance(it, nodes.Quantity) for it in nodes.walk(*entries))
            if not collect_names(*entries) and not has_words:
                yield Datum(*match.span(), nodes.Tuple(entries), 1)


def _list_splits(run: list[Datum]) -> list[list[Datum]]:
    """An end of a run may belong to other words, as in "stride 1, 16 filters"."""

    def join_items(items: list[Datum]) -> Datum:
        entries = nodes.Tuple(tuple(it.expression for it in items))
        joined = Datum(items[0].start, items[-1].end, entries, items[0].rank + 1)
        return joined if items[1:] else items[0]

    splits = [[join_items(run)]]
    if len(run) > 1:
        splits.append([join_items(run[:-1]), run[-1]])
    if len(run) > 2:
        splits.append([run[0], join_items(run[1:])])
    return splits
