"""Which of two packs has the lower unit price."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Verified
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    make_amount,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import (
    expect_base_value,
    make_amount_claim,
    make_exact_claim,
)

_CHOICE = r"\bthe (?:(?P<large>big|large)|(?P<small>small)|(?P<first>first)|(?P<second>second))\w*"
_OPPOSITE = r"expensive|dearer|worse|more per|costs more|not\b|n't|same|equal|than"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_passage(model, "question")
    prices = [it for it in question.amounts if it.currency and not it.per_unit]
    if not prices:  # as in "500 g for 2.00"
        prices = [
            it
            for it in question.amounts
            if it.is_bare and question.split_at(it)[0].endswith("for ")
        ]
    packs = [
        it for it in question.amounts if it not in prices and not it.currency and it.unit != "%"
    ]
    if len(question.amounts) != 4 or len(prices) != 2 or len(packs) != 2:
        return
    sizes = [it.number * it.size for it in packs]
    if not (are_alike(*packs) and all(sizes)):
        return
    answer = read_passage(model, "answer")

    unit_prices = [
        build_expression("a/b", a=a.number, b=b) for a, b in zip(prices, packs, strict=True)
    ]

    def find_better_pack(index: int, budget: Budget) -> str:
        is_more_expensive = nodes.make_relation(unit_prices[index], ">", unit_prices[1 - index])
        is_wrong = isinstance(decide(is_more_expensive, Context(), budget), Verified)
        return question.get_location(packs[1 - index]).text if is_wrong else ""

    for amount in answer.results:
        if amount.currency and amount.per_unit and packs[0].has_dimension_of(amount.per_unit):
            expectations = [expect_base_value(amount, it, "as a unit price") for it in unit_prices]
            yield make_amount_claim(answer, amount, "the unit price", expectations)
    choices = list(_find_choices(answer, packs, sizes))
    if len(choices) == 1 and not (answer.search(_OPPOSITE) or question.search(_OPPOSITE)):
        index, amount = choices[0]
        yield make_exact_claim(answer, amount, "the better buy", partial(find_better_pack, index))


def _find_choices(
    answer: AmountPassage, packs: list[Amount], sizes: list[Fraction]
) -> Iterator[tuple[int, Amount]]:
    """Yield the index of each pack that the answer names with "the", and where it does."""
    largest = sizes.index(max(sizes))
    indexes = {"large": largest, "small": 1 - largest, "first": 0, "second": 1}
    for match in compile_pattern(_CHOICE).finditer(answer.text):
        yield indexes[match.lastgroup or ""], make_amount(0, *match.span())
    for amount in answer.results:
        if answer.split_at(amount)[0].endswith("the ") if amount in answer.amounts else False:
            keys = [(it.number, it.unit) for it in packs]
            if (amount.number, amount.unit) in keys:
                yield keys.index((amount.number, amount.unit)), amount


TASK = Task(
    "best-buy",
    "The pack with the lower unit price, and the unit prices.",
    {
        "en": "cheaper|(?:better|best) (?:deal|buy|value)",
        "de": "günstiger|billiger",
        "fr": "moins cher",
        "es": "más barat[oa]",
        "zh": "便宜|划算",
    },
    generate_claims,
    [
        Example(
            "Which is the better buy: 500 mL for £1.20 or 2 L for £4?",
            ["The 2 L bottle, at £2.00/L.", "The larger one."],
            ["The 500 mL bottle.", "The larger one, at £2.10 per litre."],
        ),
    ],
)
