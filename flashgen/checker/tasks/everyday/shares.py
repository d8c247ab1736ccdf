"""An amount shared in a ratio."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import expect_base_value, make_amount_claim
from flashgen.checker.toolkit.quantities.solver import is_word_problem

_RATIO = r"#(?: ?: ?#)+"
_SHARING = (
    r"shar|divid|split|teil|partag|répart|repart|分|class of|total|group of|sum|add up|altogether"
    r"|(?:mix|dilut).* (?:in|for|make) #(?! of (?!(?:the )?(?:drink|mix|concrete|solution|paint)))"
)
_OTHER_PROBLEM = (
    r"differen|more|less|remain|rest\b|segment|point|line|scale|map|odds|similar|area|(?:share"
    r"|part) is #"
)
_ONE_SHARE = r"(?P<largest>large|bigge|greate)|small"
_NAMES = r"([a-z]+)(?:(?:, | ?: ?| to )([a-z]+))?(?:,? and | to | ?: ?|, )([a-z]+)"


def _find_parts(question: AmountPassage, parts: Sequence[Amount]) -> dict[str, Amount]:
    """Return the terms of the ratio by name, from the last list of as many names."""
    statement = question.words.removesuffix(question.request)
    lists = ([*filter(None, it.groups())] for it in re.finditer(_NAMES, statement))
    names = [it for it in lists if len(it) == len(parts)]
    return dict(zip(names[0], parts, strict=True)) if len(names) == 1 else {}


def _list_shares(
    question: AmountPassage, given: Amount, parts: Sequence[Amount]
) -> tuple[list[Expression], int | None]:
    """Return the value of each part, and the index of the part that `given` is, if it is one."""
    before, after = question.split_at(given)
    context = f"{before.rpartition('. ')[2]}@{after.partition('.')[0]}"
    owners = [
        part
        for name, part in _find_parts(question, parts).items()
        if re.search(rf"@ (?:of )?{name}\b|\b{name} (?:gets|receives|has|is) @", context)
    ]
    if len(owners) != 1 and not question.search(_SHARING):
        return [], None
    size = owners[0].expression if owners else nodes.Sum(tuple(it.expression for it in parts))
    shares = [build_expression("a b/c", a=given, b=it.number, c=size) for it in parts]
    return shares, parts.index(owners[0]) if owners else None


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_passage(model, "question")
    if ":" not in model.question.text or not is_word_problem(model):
        return
    if not (ratio := question.search(_RATIO)) or question.search(_OTHER_PROBLEM):
        return
    parts = [question.get_amount(it) for it in ratio[0] if it not in " :"]
    others = [it for it in question.amounts if it not in parts and not it.is_word]
    if len(others) != 1 or min(it.number for it in parts) <= 0:
        return
    (given,), answer = others, read_passage(model, "answer")
    shares, given_index = _list_shares(question, given, parts)
    results = [
        replace(it, unit=it.unit or given.unit)
        for it in answer.results
        if shares and not it.is_word and (not it.unit or are_alike(it, given))
    ]
    ordered = [shares[parts.index(it)] for it in sorted(parts, key=lambda it: it.number) if shares]
    requested = [
        shares[parts.index(part)]
        for name, part in _find_parts(question, parts).items()
        if shares and re.search(rf"\b{name}\b", question.request.partition(" if ")[0])
    ]
    is_single = question.request != question.words and not question.search("each|shares|parts")
    if question.search(r"(?:one|a single) part|unit value"):
        return
    stated, extreme = results[-1:], question.search(_ONE_SHARE)
    if given_index is not None:
        total = nodes.Sum(tuple(shares))
        is_total = re.search("total|altogether|in all", question.request)
        choices = [[total] if is_total else requested if len(requested) == 1 else [*shares, total]]
    elif extreme:
        choices = [ordered[-1:] if extreme["largest"] else ordered[:1]]
    elif is_single or len(results) == 1:
        choices = [requested or shares]
    elif len(results) >= len(parts) and not answer.search(r"check|total|sum|\(#\)"):
        choices = [[share] for share in ordered]
        stated = sorted(results[-len(parts) :], key=lambda it: it.number * it.size)
    else:
        return
    for amount, values in zip(stated, choices, strict=False):
        expected = [expect_base_value(amount, it, "from the ratio") for it in values]
        claim = make_amount_claim(answer, amount, "the share", expected)
        yield replace(claim, answers_question=len(values) == 1)


TASK = Task(
    "share-in-ratio",
    "The shares of an amount that is divided in a ratio.",
    {
        "en": "ratio|mix(?:ed)?|diluted?|split|shared?|divided?",
        "de": "verhältnis",
        "fr": "rapport|ratio",
        "es": "razón|proporción",
        "zh": "比",
    },
    generate_claims,
    [
        Example("Split £90 in the ratio 4 : 5.", ["£40 and £50"], ["£72 and £18"]),
        Example("Share 60 in the ratio $1:2:3$. What is the largest share?", ["30"], ["20"]),
    ],
)
