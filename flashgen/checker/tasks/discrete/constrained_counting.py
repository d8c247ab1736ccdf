"""The number of strings or integers that satisfy conditions, by enumeration."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product
from operator import eq, ge, gt, le, lt
from string import ascii_lowercase, digits
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._sequences import split_term
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.discrete.vocabulary import (
    COUNT_PHRASES,
    COUNTED_NOUNS,
    NO_REPETITION,
    REPETITION,
)
from flashgen.checker.toolkit.discrete.wording import (
    COMMON_WORDS,
    normalize_passage,
    remove_match,
)

_Predicate = Callable[[str], bool]
_TESTED_LENGTHS = (5, 6)
_LEADING_ZERO = r"(?:may|can) (?:start|begin) with (?:0|zero)|leading zeroe?s (?:are )?allowed"
_VOWELS = "aeiou"
_COMPARISONS = {
    "exactly": eq, "at least": ge, "at most": le, "more than": gt, "greater than": gt,
    "larger than": gt, "less than": lt, "fewer than": lt, "smaller than": lt,
}  # fmt: skip
_COMPARISON = "|".join(_COMPARISONS)
_CLASSES = {"zero": "0", "one": "1", "vowel": _VOWELS, "digit": digits}
_SYMBOL = r"(?:the (?:digit|letter) )?(?P<symbol>zero|one|vowel|digit|\w)(?:e?s|'s)?\b"
_LIST = r"\d{1,9}(?:,? (?:or |nor |and )?(?:by |of )?\d{1,9})*"
_LENGTH = (
    r"(?:of length|der länge|de longueur|de longitud) (\d\d?|n)\b"
    r"|\b(\d\d?|n)[- ](?:bit|digit|letter|character|stellige?n?)s?\b"
)
_RANGE = (
    r"(?:from|between|in|integers|numbers|von|de|entre) (?P<low>\d{1,9}) (?:to|and|through|bis|à"
    r"|et|al?|y) (?P<high>\d{1,9})|\b1, ?(?:2, ?)?…,? ?(?P<last>\d{1,9})"
    r"|positive integers (?:(?:not exceeding|up to|≤|less than or equal to|(?P<open>less than"
    r"|below))"
    r") ?(?P<top>\d{1,9})"
)
_VOCABULARY = (
    r"count|strings?|sequences?|words?|pins?|codes?|passwords?|numbers|integers|positive|inclusive"
    r"|formed|made|exist|contain\w*|either|both|over|alphabet|lower|upper|case|lowercase|uppercase"
    r"|english|letters|digits|wie|viele|zahlen|sind|combien|entiers|sont|cuántos|enteros|números"
    r"|recurrence|relation|initial|conditions|formula|i|make|create|son|set|whole|lie|decimal|must"
    r"|their"
)


class _Universe(NamedTuple):
    """The strings of `length` over `alphabet`, or else the numerals of `numbers`."""

    alphabet: str = digits
    length: int | None = 0  # None stands for any length n
    numbers: range = range(0)


def _count_symbols(text: str, symbol: str) -> int:
    return sum(it in _CLASSES.get(symbol, symbol) for it in text)


def _has_affix(match: re.Match[str]) -> _Predicate:
    affix, index = match["affix"], 0 if match["start"] else -1
    if affix in _CLASSES:
        return lambda it: it[index] in _CLASSES[affix]
    return lambda it: it.startswith(affix) if match["start"] else it.endswith(affix)


def _is_divisible(match: re.Match[str]) -> _Predicate:
    divisors = [int(it) or 1 for it in re.findall(r"\d+", match["list"])]
    combine = all if "and" in match["list"] else any
    return lambda it: combine(int(it) % n == 0 for n in divisors) != bool(match["neither"])


def _has_count(match: re.Match[str]) -> _Predicate:
    count = int(match["count"].replace("one", "1"))
    compare = _COMPARISONS[match["comparison"]]
    return lambda it: compare(_count_symbols(it, match["symbol"]), count)


def _has_run(match: re.Match[str]) -> _Predicate:
    run = _CLASSES.get(match["symbol"], match["symbol"]) * int(match["count"] or 2)
    return lambda it: run in it


# Each condition's pattern, whether it needs the value of the digits, and its predicate.
# fmt: off
_CONDITIONS: tuple[tuple[str, bool, Callable[[re.Match[str]], _Predicate]], ...] = (
    (r"(?:(?P<start>begin|start)|end)\w* (?:with|in) (?:an? |the (?:digit|letter) )?"
     r"(?P<affix>[01]+|vowel|digit|zero|\w)\b", False, _has_affix),
    (rf"(?:(?:divisibles? (?:by|par|por)|multiples? of) (?:either |both |(?P<neither>neither ))?"
     rf"|durch (?=[^?]*teilbar)|but not (?:by )?(?=\d))(?P<list>{_LIST})(?: teilbar)?", True,
     lambda m: _negate_predicate(_is_divisible(m), m[0].startswith("but"))),
    (rf"(?P<comparison>{_COMPARISON}) (?P<count>\d\d?|one) {_SYMBOL}", False, _has_count),
    (rf"an (?P<parity>even|odd) number of {_SYMBOL}", False,
     lambda m: lambda it: _count_symbols(it, m["symbol"]) % 2 == (m["parity"] == "odd")),
    (rf"(?:(?P<count>\d) )?(?:consecutive|adjacent) (?!vowel|digit){_SYMBOL}", False, _has_run),
    (r"(?:an |the )?(?:equal|same) numbers? of (?:0s and 1s|zeros and ones)", False,
     lambda _: lambda it: it.count("0") == it.count("1")),
    (rf"(?P<comparison>{_COMPARISON}) (?P<bound>\d{{2,9}})\b", True,
     lambda m: lambda it: _COMPARISONS[m["comparison"]](int(it), int(m["bound"]))),
    (r"\b(?:even|(?P<odd>odd))\b(?! digit)", True,
     lambda m: lambda it: int(it) % 2 == bool(m["odd"])),
    (r"palindrom\w+", True, lambda _: lambda it: it == it[::-1]),
    (r"(?:digits in )?strictly (?:(?P<up>in)|de)creasing(?: digits| order)?", True,
     lambda m: lambda it: all((lt if m["up"] else gt)(*pair) for pair in pairwise(it))),
    (r"(?:perfect )?squares\b", True, lambda _: lambda it: math.isqrt(int(it)) ** 2 == int(it)),
    (r"(?:the (?:substring|pattern|digit) )(?P<part>\d+)\b", False,
     lambda m: lambda it: m["part"] in it),
)
# fmt: on


def _negate_predicate(predicate: _Predicate, is_negated: bool) -> _Predicate:
    return lambda it: predicate(it) != is_negated


class _Question:
    """What is left of `text` after all matches are consumed was not understood."""

    def __init__(self, text: str) -> None:
        self.text = text

    def consume_match(self, pattern: str) -> re.Match[str] | None:
        match, self.text = remove_match(pattern, self.text)
        return match


def _read_universe(question: _Question) -> _Universe | None:
    if bounds := question.consume_match(_RANGE):
        high = int(bounds["high"] or bounds["last"] or bounds["top"]) - bool(bounds["open"])
        low = int(bounds["low"] or 1)
        return _Universe(numbers=range(low, high + 1))
    if not (length := question.consume_match(_LENGTH)):
        return None
    if question.consume_match(
        r"(?:26 )?(?:lower|upper).?case letters (?:and|or) (?:10 )?digits|26 letters (?:and"
        r"|or) (?:the )?10 digits"
    ):
        alphabet = ascii_lowercase + digits
    elif listed := question.consume_match(r"\b\w(?:,(?: and)? ?\w\b)+(?: and \w\b)?"):
        alphabet = "".join(re.findall(r"\b\w\b", listed[0]))
    elif span := question.consume_match(r"\b(\d) ?(?:-|to) ?(\d)\b"):
        alphabet = digits[int(span[1]) : int(span[2]) + 1]
    elif (name := question.consume_match(r"\b(?:bit|binary|binär|ternary)\w*")) or "bit" in length[
        0
    ]:
        alphabet = "012" if name and name[0] == "ternary" else "01"
    elif question.consume_match(
        r"\b26\b(?:-letter)?|\ba ?(?:-|to) ?z\b|english|lower.?case|upper.?case"
    ):
        alphabet = ascii_lowercase if "digit" not in question.text else ""
    else:
        alphabet = digits if re.search("digit|stellig", length[0]) else ""
    size = length[1] or length[2]
    return _Universe(alphabet, None if size == "n" else int(size)) if alphabet else None


def _read_conditions(question: _Question) -> tuple[list[_Predicate], bool]:
    """Return the conditions, and whether they tell apart all symbols and not only those named."""
    predicates, needs_all_symbols = [], False
    negation = r"(?P<negation>\b(?:no|not|without|don't)(?: (?:have|contain|containing))? )?"
    for pattern, uses_value, make_predicate in _CONDITIONS:
        while match := question.consume_match(f"{negation}(?:{pattern})"):
            predicates.append(_negate_predicate(make_predicate(match), bool(match["negation"])))
            needs_all_symbols |= uses_value
    return predicates, needs_all_symbols


def _count_strings(
    sizes: Counter[str], length: int, is_distinct: bool, is_accepted: _Predicate, budget: Budget
) -> int:
    """`sizes` has the number of symbols that each representative symbol stands for."""
    budget.spend(len(sizes) ** length)
    count_choices = math.perm if is_distinct else pow
    strings = filter(is_accepted, map("".join, product(sizes, repeat=length)))
    return sum(math.prod(count_choices(n, it.count(s)) for s, n in sizes.items()) for it in strings)


def _check_general_count(
    model: NoteModel, compute_count: Callable[[int, Budget], nodes.Expression]
) -> Iterator[Claim]:
    """Test the answer's formula in n, or its recurrence and initial values, on short strings."""
    statements = [it for it in model.answer.statements if set(it.operators) <= {"="}]
    terms = [it for it in statements if it.operators and split_term(it.operands[0])]
    is_recurrence = bool(model.question.search("recurrence"))
    chosen = terms if is_recurrence else statements[-1:]
    if model.answer.search(r"\b(?:odd|even|if|when|end\w*)\b") or not chosen:
        return
    names = {
        term[0] for it in chosen for node in nodes.walk(*it.operands) if (term := split_term(node))
    }
    is_general = collect_names(chosen[0].operands[-1]) == {"n"}
    if len(names) > 1 or not (is_recurrence or (is_general and len(statements) == 1)):
        return

    def find_expected(budget: Budget) -> str:
        for statement, length in product(chosen, _TESTED_LENGTHS):
            evaluator = Evaluator(budget=budget, bindings={"n": length})

            def resolve_term(
                node: nodes.Expression, inner: Evaluator = evaluator
            ) -> nodes.Expression:
                term = split_term(node)
                if not term:
                    return node
                index = inner.evaluate_scalar(term[1])
                if type(index) is not int or not 0 < index <= _TESTED_LENGTHS[-1] + 2:
                    raise EvaluationError("the index is out of range")
                return compute_count(index, budget)

            head = statement.operands[0] if is_recurrence else compute_count(length, budget)
            if (split_term(head) or ())[1:] == (nodes.ZERO,):
                continue  # books differ on whether the empty string counts
            left, right = (
                nodes.transform(it, resolve_term) for it in (head, statement.operands[-1])
            )
            if not evaluator.evaluate(nodes.make_relation(left, "=", right)):
                counts = (evaluator.evaluate(compute_count(it, budget)) for it in range(1, 6))
                return f"a formula that gives {', '.join(map(str, counts))} for n = 1 to 5"
        return ""

    yield make_text_claim(model, find_expected)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > 200:
        return
    text = normalize_passage(model.question)
    question = _Question(text)
    if re.search("(?:many|number of) (?:digits|letters)", text) or not (
        universe := _read_universe(question)
    ):
        return
    is_distinct = bool(question.consume_match(NO_REPETITION))
    is_repeating = question.consume_match(REPETITION)
    allows_zero = question.consume_match(_LEADING_ZERO)
    is_number = not allows_zero and re.search(r"numbers\b|integers|zahlen|digit palindromes", text)
    predicates, needs_all_symbols = _read_conditions(question)
    combine = any if len(predicates) == 2 and question.consume_match(r"\bor\b") else all
    question.consume_match(r"\b(?:different|distinct)(?= (?:string|pin|code|password|word|number))")
    if COMMON_WORDS.list_unknown_words(question.text, _VOCABULARY) or re.search(
        r"[\d=<>≤≥]", question.text
    ):
        return
    # A list of digits with no word on repetition may mean that each is used once.
    is_unclear = is_number and universe.alphabet != digits and not (is_distinct or is_repeating)
    is_numeric = universe.alphabet.isdecimal() or "palin" in text or not needs_all_symbols
    has_two_scopes = combine is any and re.search(r"\b(?:no|not|without)\b", text)
    if is_unclear or has_two_scopes or not is_numeric or (universe.numbers and is_distinct):
        return

    def is_accepted(candidate: str) -> bool:
        has_leading_zero = is_number and candidate[0] == "0" and len(candidate) > 1
        return not has_leading_zero and combine(it(candidate) for it in predicates)

    def compute_count(length: int, budget: Budget) -> nodes.Expression:
        if universe.numbers:
            budget.spend(len(universe.numbers))
            count = sum(map(is_accepted, map(str, universe.numbers)))
            ends = {str(universe.numbers[0]), str(universe.numbers[-1])}
            is_open = "between" in text and "inclusive" not in text
            counts = [count, count - sum(map(is_accepted, ends)) * is_open]
            return nodes.Ambiguous(tuple(map(nodes.Constant, counts)), "endpoints")
        named = {"0", "1", *"".join(re.findall(r"\b\w\b|\b\d+", text))}
        groups: dict[object, str] = {}
        sizes = Counter(
            groups.setdefault(
                it if needs_all_symbols or it in named else (it in _VOWELS, it in digits), it
            )
            for it in dict.fromkeys(universe.alphabet)
        )
        return nodes.Constant(_count_strings(sizes, length, is_distinct, is_accepted, budget))

    if universe.length is None:
        yield from _check_general_count(model, compute_count)
    elif universe.numbers or universe.length:
        yield from make_count_claims(model, partial(compute_count, universe.length))


TASK = Task(
    "constrained-counting",
    "The number of strings, codes or integers that satisfy stated conditions.",
    {**COUNT_PHRASES, "mul": f"recurrence|{COUNTED_NOUNS}"},
    generate_claims,
    [
        Example("How many bit strings of length 6 have exactly two 1s?", ["15"], ["30"]),
        Example("Count the 5-bit strings with no two consecutive zeros.", ["13"], ["16"]),
        Example("How many bit strings of length 6 start with 0 or end with 11?", ["40"], ["48"]),
        Example("How many integers from 1 to 60 are divisible by 4 or 6?", ["20"], ["25"]),
        Example("How many integers from 1 to 60 are multiples of 4 but not 6?", ["10"], ["5"]),
        Example("How many bit strings of length $n$ start with 1?", ["$2^{n-1}$"], ["$2^n-1$"]),
        Example(
            "Recurrence for the number of bit strings of length n without 3 consecutive 0s",
            ["$a_n=a_{n-1}+a_{n-2}+a_{n-3}$"],
            ["$a_n=a_{n-1}+a_{n-3}$"],
        ),
        Example("How many odd 3-digit numbers have distinct digits?", ["320"], ["360"]),
        Example("How many 3-digit numbers have a digit sum of 4?", not_refuted=["10"]),
    ],
)
