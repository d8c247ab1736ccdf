"""Binding each datum of a question to a quantity of a topic, by the nearest label."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.analysis.lexicon import compile_pattern
from flashgen.checker.definitions.index import iterate_matches
from flashgen.checker.definitions.table import Topic
from flashgen.checker.tasks.definitions._data import Datum, iterate_groupings
from flashgen.checker.toolkit.probability import vocabulary

OTHER_DATUM = "§"
_SHARED_LABELS = {
    "<mean>": rf"(?:{vocabulary.MEAN})s?",
    "<expectation>": vocabulary.EXPECTATION,
    "<variance>": vocabulary.VARIANCE,
    "<deviation>": vocabulary.DEVIATION,
    "<probability>": rf"{vocabulary.PROBABILITY}|p",
    "<correlation>": rf"(?:{vocabulary.CORRELATION})(?: coefficient)?|coef\w+ de corr\w+",
    "<examples>": r"(?:training |data )?(?:examples?|samples?|rows|images|points|instances|records"
    r"|observations|items|cases|emails|patients|documents|people|subjects|beispiele\w*|exemples"
    r"|ejemplos|muestras)|个?样本",
    "<weights>": r"weights?(?: vector)?|coefficients|gewichte?n?|poids|pesos|权重|[wθβ]",
    "<rate>": r"learning rate|step size|lr|lernrate|taux d'apprentissage|tasa de aprendizaje|学习率"
    r"|[ηα]",
}
_LINK = (
    r"(?:[ =≈:(为是]|\b(?:is|are|was|were|of|equals?|about|only|to|be|at|set|ist|sind|von|beträgt"
    r"|est|sont|vaut|valent|de|es|son)\b)*"
)
_CLAUSE_END = r"[.,;?§。]|\b(?:and|with|but|und|et|y)\b"
_DISTINCT_COUNT = r"two (?:\w+ )?(?:steps|layers|times|iterations|epochs|updates|passes|more)"
_TEMPLATE, _ASSIGNED, _ADJACENT, _NEAR, _SAME_CLAUSE, _UNLABELED = 8, 7, 5, 3, 2, 1
_MAX_DATUM_COUNT = 9
_MAX_ASSIGNMENT_COUNT = 200


class Binding(NamedTuple):
    """`words` is the question with `OTHER_DATUM` for each datum."""

    score: int
    data: Mapping[str, Datum]
    words: str


class Label(NamedTuple):
    start: int
    end: int
    symbol: str


@cache
def expand_label(pattern: str) -> str:
    return re.sub(r"<[a-z]+>", lambda match: f"(?:{_SHARED_LABELS[match[0]]})", pattern)


def find_labels(topic: Topic, text: str) -> list[Label]:
    """Return the labels in `text`, in order, except those that are a part of a longer label."""
    found = {
        Label(*match.span(), symbol)
        for symbol, (pattern, *_) in topic.quantities.items()
        if pattern
        for match in iterate_matches(expand_label(pattern), text)
    }
    return sorted(
        it
        for it in found
        if not any(x.start <= it.start and it.end <= x.end and x[:2] != it[:2] for x in found)
    )


def list_bindings(topic: Topic, text: str) -> list[Binding]:
    """Return the best bindings of each grouping, by score. Each binds every number in `text`."""
    bindings = []
    for data in iterate_groupings(text):
        if len(data) > _MAX_DATUM_COUNT:
            continue
        scores = [_score_symbols(topic, _mask_data(text, data, it), it) for it in data]
        for datum, candidates in zip(data, scores, strict=True):
            is_idiom = re.fullmatch("one|two|zwei|deux|dos|两", text[datum.start : datum.end])
            if is_idiom and not re.match(_DISTINCT_COUNT, text[datum.start :]):
                for symbol in [key for key, score in candidates.items() if score < _ADJACENT]:
                    del candidates[symbol]
                candidates[""] = 0
        words = _mask_data(text, data)
        # The mean does not favor a grouping for having more data.
        bindings += [
            Binding(score * 2520 // len(assigned), assigned, words)
            for score, assigned in _list_assignments(data, scores)
            if assigned
        ]
    return sorted(bindings, key=lambda it: -it.score)


def _mask_data(text: str, data: Sequence[Datum], target: Datum | None = None) -> str:
    for datum in reversed(data):
        text = text[: datum.start] + ("#" if datum is target else OTHER_DATUM) + text[datum.end :]
    return text


def _list_assignments(
    data: Sequence[Datum], scores: Sequence[Mapping[str, int]]
) -> list[tuple[int, dict[str, Datum]]]:
    assignments: list[tuple[int, dict[str, Datum]]] = [(0, {})]
    for datum, candidates in zip(data, scores, strict=True):
        extended = [
            (total + score, assigned | {symbol: datum} if symbol else assigned)
            for total, assigned in assignments
            for symbol, score in candidates.items()
            if symbol not in assigned
        ]
        assignments = sorted(extended, key=lambda it: -it[0])[:_MAX_ASSIGNMENT_COUNT]
    return [it for it in assignments if it[0] == assignments[0][0]]


def _score_symbols(topic: Topic, text: str, datum: Datum) -> dict[str, int]:
    """Score each quantity that `datum`, which is the `#` in `text`, may be the value of."""
    scores: dict[str, int] = {}
    for symbol, score in _iterate_scores(topic, text, is_list=datum.rank > 0):
        if _has_type(topic, symbol, datum):
            scores[symbol] = max(score, scores.get(symbol, 0))
    return scores


def _iterate_scores(topic: Topic, text: str, *, is_list: bool) -> Iterator[tuple[str, int]]:
    offset = text.index("#")
    yield from ((symbol, _UNLABELED) for symbol in topic.unlabeled.split())
    for start, end, symbol in find_labels(topic, text):
        gap = text[end:offset] if end <= offset else text[offset + 1 : start]
        is_letter = end - start == 1 and text[start] < "\u4e00"
        if start <= offset < end:
            yield symbol, _TEMPLATE
        elif (
            end <= offset
            and is_list
            and gap.strip(" (") in ("", "of")
            and topic.quantities[symbol][1:]
        ):
            yield symbol, _UNLABELED  # the list may be an argument, as in "the softmax of #"
        elif end <= offset and compile_pattern(_LINK).fullmatch(gap):
            if "=" in gap or text[start:end] != "a":
                yield symbol, _ASSIGNED if "=" in gap else _ADJACENT
        elif is_letter or compile_pattern(_CLAUSE_END).search(gap):
            continue
        elif start > offset and len(gap.split()) < 2:
            yield symbol, _NEAR if gap.strip(" 个") else _ADJACENT
        else:
            yield symbol, _NEAR if re.fullmatch(r" \S{1,3} ?= ?", gap) else _SAME_CLAUSE


def _has_type(topic: Topic, symbol: str, datum: Datum) -> bool:
    is_list, is_table = symbol in topic.lists.split(), symbol in topic.tables.split()
    if datum.number is None:
        rows = nodes.get_children(datum.expression)
        is_ragged = len({len(nodes.get_children(it)) for it in rows}) > 1
        return is_table and not is_ragged if datum.rank == 2 else is_list
    if symbol in topic.fractions.split():
        return 0 <= datum.number <= 1
    if symbol in topic.counts.split():
        return datum.number >= 0 and datum.number % 1 == 0
    return not is_table
