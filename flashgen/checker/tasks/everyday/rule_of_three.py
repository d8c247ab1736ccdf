"""Direct, inverse and compound proportion: a known case, and a request for another one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import TOLERANCE, has_modifier
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import (
    expect_base_value,
    make_amount_claim,
    round_counts,
)
from flashgen.checker.toolkit.quantities.solver import read_question

# Things that share a job or a supply, so that more of them take less time.
_AGENTS = Phrase(
    r"(?:work|paint|build|clean|labou?r|print|garden)ers?|people|persons?|men|women|machines?"
    r"|pumps?"
    r"|pipes?|taps?|robots?|cows|horses|arbeiter\w*|maler\w*|pumpen|maschinen|ouvriers?|peintres?"
    r"|obreros?|pintores|trabajadores|grifos|[个名]工人\w*"
)
_PROPORTIONAL = (
    r"recipe|serves|servings|costs?\b|weighs?\b|same (?:rate|speed|pace)|at (?:this"
    r"|that) (?:rate"
    r"|speed|pace)|uses|makes?\b|produces?|prints?|scale of|represents|for #|covers|rezept|kosten"
    r"|recette|coûtent|receta|cuestan|照这样|同样|shadow|on a map|il faut|braucht|benötigt"
    r"|verbraucht|zahlt"
)
_JOB = (
    r"take|need|finish|complet|build|paint|dig|fill|last|move|clean|brauch|benötig|mettent"
    r"|tardan|完成"
)
_OTHER_MODELS = (
    r"\b(?:per\b|same price|(?:people|men|women) (?:drive|travel|walk|fly)|are paid|"
    r"pizza|cube|side\b|diameter|radius|sphere|similar|area|already|has #|budget|join|leave|quit"
    r"|after"
    r"|fixed|fee\b|plus|longer|sooner|faster|change|profit|sav(?:e|ing)|total|boil|dry|cut|if he"
    r"|if she)"
)
_INVERSE_MODELS = (
    r"# #|same (?:number|total|amount)|gear|teeth|pulley|lever|balanc|seesaw|pressure|gas|dilut"
    r"|concentr|solution|wave|frequen|wid"
    r"|shar|split|invers|tile|bottle|piece|rectangle|resist|current|volt|lens|last|enough|mass"
)
_LAST_CLAUSE = (
    r"(?:[.?;,] ?|\b(?:how|what)\b|\bwhile\b)(?:(?!while)[^.?;,])*#(?:[^.?;,]|,(?!.*#))*"
    r"(?:\. [^.#]*)?\W*$"
)
_SHADOW = r"shadow(?: is| of| measures)? @|@(?: long)? shadow"
_MAX_FACTOR_COUNT = 3


def _are_alike(first: Amount, second: Amount) -> bool:
    has_one_noun = first.noun[:3] == second.noun[:3] or "" in (first.noun, second.noun)
    return are_alike(first, second) and first.currency == second.currency and has_one_noun


def _find_counterpart(
    question: AmountPassage, amount: Amount, known: list[Amount]
) -> Amount | None:
    """Return the amount of the known case that `amount` replaces."""

    def is_shadow(candidate: Amount) -> bool:
        return bool(re.search(_SHADOW, "@".join(question.split_at(candidate))))

    candidates = [it for it in known if _are_alike(it, amount)]
    same = [it for it in candidates if (it.unit, it.noun[:3]) == (amount.unit, amount.noun[:3])]
    if "shadow" in question.words:
        same = [it for it in candidates if is_shadow(it) == is_shadow(amount)]
    candidates = same or candidates
    return candidates[0] if len(candidates) == 1 else None


def _list_exponents(changed: Amount, goal: Amount) -> tuple[int, ...]:
    """Time is inverse to agents and to speed. Other counts may be agents or their output."""
    for first, second in (changed, goal), (goal, changed):
        if first.has_dimension_of("s"):
            if _AGENTS.is_in(second.noun) or second.has_dimension_of("m/s"):
                return (-1,)
            if second.is_bare:
                return 1, -1
    return (1,)


def _split_cases(
    question: AmountPassage, amounts: list[Amount]
) -> tuple[list[Amount], list[Amount]]:
    """The new case is the amounts of the last clause."""
    start = question.search(_LAST_CLAUSE)
    new = [it for it in amounts if start and len(question.split_at(it)[0]) >= start.start()]
    return [it for it in amounts if it not in new], new


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > 200:
        return
    question, amounts = read_question(model)
    if len(amounts) < 3:
        return
    known, new = _split_cases(question, amounts)
    if not 0 < len(new) == len(known) - 1 <= _MAX_FACTOR_COUNT:
        return
    if any(it.per_unit or it.unit == "%" or it.number <= 0 for it in amounts):
        return
    if has_modifier(question) or question.search(_OTHER_MODELS):
        return
    pairs = []
    for amount in new:
        if not (counterpart := _find_counterpart(question, amount, known)):
            return
        pairs.append((counterpart, amount))
        known.remove(counterpart)
    (goal,), answer = known, read_passage(model, "answer")
    stated = [
        it for it in answer.results if not it.is_word and not it.per_unit and _are_alike(goal, it)
    ]
    if not stated or stated[-1] is not answer.results[-1]:
        return

    def make_claim(choices: Iterable[Sequence[int]]) -> Claim:
        values = [_scale_amount(goal, pairs, it) for it in product(*choices)]
        expectations = [
            expect_base_value(it, value, "by proportion", TOLERANCE)
            for value, it in product(values, stated)
        ]
        return make_amount_claim(
            answer, stated[-1], "the result", round_counts(question, expectations)
        )

    claim = make_claim(_list_exponents(old, goal) for old, _ in pairs)
    has_agents = any(_AGENTS.is_in(it.noun) for it in amounts) and question.search(_JOB)
    if has_agents or question.search(_PROPORTIONAL):
        yield claim
    elif not (pairs[1:] or goal.is_bare or question.search(_INVERSE_MODELS)):
        yield _require_inversion(claim, make_claim([(-1,)]))


def _scale_amount(
    goal: Amount, pairs: Sequence[tuple[Amount, Amount]], exponents: Sequence[int]
) -> Expression:
    ratios = (
        build_expression("(b/a)^n", a=old, b=new, n=exponent)
        for (old, new), exponent in zip(pairs, exponents, strict=True)
    )
    return nodes.Product((goal.base_expression, *ratios), "×")


def _require_inversion(claim: Claim, inverted: Claim) -> Claim:
    """No word says that the problem is a proportion, so only the inverted ratio is refuted."""

    def decide_claim(budget: Budget) -> Decision:
        decision = claim.proposition(budget)
        if isinstance(decision, Verified) or isinstance(inverted.proposition(budget), Verified):
            return decision
        return Unknown(Reason.AMBIGUOUS, "the amounts may not be proportional")

    return replace(claim, proposition=decide_claim, is_optional=True)


TASK = Task(
    "rule-of-three",
    "A direct, inverse or compound proportion, from one known case.",
    {
        "en": "how (?:long|far|much|many)|how tall|costs?|weighs?|recipe|same rate|represents?",
        "de": "wie (?:lange|weit|viel\\w*)|was kosten",
        "fr": "combien",
        "es": "cuánt\\w+",
        "zh": "多少|几天",
    },
    generate_claims,
    [
        Example("5 pens cost £3. What do 8 pens cost?", ["£4.80"], ["£1.88"]),
        Example("3 workers need 8 days. How long do 4 workers need?", ["6 days"], ["10.7 days"]),
        Example(
            "2 pumps move 90 L in 3 h. How much do 5 pumps move in 2 h?", ["150 L"], ["337.5 L"]
        ),
        Example(
            "Quatre ouvriers mettent 9 jours. Combien de jours pour 6 ouvriers ?",
            ["6 jours"],
            ["13,5 jours"],
        ),
    ],
)
