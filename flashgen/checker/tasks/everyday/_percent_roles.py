"""A percentage relates a base, a part of it, and the result of adding or removing that part.

The words give the request and each amount their possible roles, and each choice of roles is one
interpretation. Weak cues select the one that verifies an answer. Only strong cues exclude one.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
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
    list_signed_results,
    make_amount_claim,
)
from flashgen.checker.toolkit.quantities.solver import find_inapplicability_reason, read_question
from flashgen.checker.toolkit.word_templates import get_word_template

RISE = (
    r"increas|rais|ris(?:e|ing)|rose|up\b|grow|grew|mark.?up|gain|climb|jump|apprecia|\w*steig"
    r"|erhöh|augment|hausse|aument|sub[ei]|涨|增|提高"
)
FALL = (
    r"discount|off\b|decreas|reduc|fall|fell|drop|down\b(?! pay)|los[est]|shr[iau]nk|declin"
    r"|markdown|sale\b(?= ?[.,:?])|depreci|cut|coupon|rabatt|reduzier|\w*senk|sink|fällt|baiss|rédu"
    r"|remise|sold[eé]|descuento|rebaja|baja|降|减|跌"
)
SURCHARGE = (
    r"tax|vat\b|tip|gst|service charge|surcharge|gratuity|mwst|mehrwertst|umsatzst|trinkgeld|tva"
    r"|iva\b|propina|pourboire|税"
)
# The percentage applies several times, to another quantity, or as a deduction.
OTHER_MODEL = (
    r"years|months|annual|interest|income|(?:salary|wage|earn).*tax|deduct|withh|area"
    r"|volume|radius|decade|^(?:(?!monthly|weekly).)*#.*(?:monthly|weekly)|keep|take.home|win"
    r"|confiden|signific|varian|sampl|expect|chance|mean\b|percentile|error.*(?:squar|cub)|elastic"
    r"|odds|class #|feature|coefficient|model"
    r"|energy|power|speed|intensity|rate of (?!#)"
)
_EXPLAINED_MODIFIERS = r"return on|then|more|less|left|remain|rest|extra|additional|not|n't|other"
_SUBJECTS = rf"(?:{SURCHARGE}|discount|reduction|increase|rise|raise|markup|commission|rabatt)"
_GIVEN_PART = (
    rf"(?:sav(?:e[ds]?|ing)(?: of| you)?|by|(?:{_SUBJECTS}|profit|loss)(?: of| is| was| comes to"
    rf"| amounts to)|which is|or|that is) @|@ (?:off|in {_SUBJECTS}|{_SUBJECTS}\b(?! incl)|more"
    rf"|less"
    r"|is #|are #)|# of [^.@]* (?:is|are|equals|=) @|# \(@"
)
_GIVEN_RESULT = (
    r"after|includ|incl\b|inkl|inclu|compris|now\b|nach\b|après|tras\b|después|contain|enthalt|含税"
    r"|dont\b|(?:sale|discounted|reduced|new|final|gross|selling) \w+[^.#]* @|brutto\w*[^.#]* @"
    rf"|(?:{RISE}|{FALL}|comes)(?:(?!add|appl)[^.])* to @"
    r"|@ \(?(?:brutto|ttc|con iva|gross)|(?:leav\w+|um # auf|de # à) @|@ (?:\w+ )?(?:left"
    r"|remain)|现价"
)
_INCLUDED_TAX = (
    rf"(?:includ|incl|inkl|inclu|compris)\w*\.? (?:[a-z]+ |# ){{0,3}}(?:{SURCHARGE})|gross price"
    r"|enthalten|含税价"
)
_GIVEN_DIFFERENCE = rf"{_GIVEN_PART}|(?:{RISE}|{FALL}|error)\w*(?: of)? @|@ (?:profit|loss|gain)"
_REQUESTED_BASE = (
    r"original|full price|regular|list price|marked price|usual|normal|before|pre-|without|exclud"
    r"|net\b|old\b|cost price|previous|last year|ursprüng|vorher|netto|ohne|initial|avant|ht\b|hors"
    r"|antes|sin iva|原价是|reverse percent"
)
_REQUESTED_PART = (
    rf"{_SUBJECTS}(?!e?d\b| price)|sav(?:e|ed|ing)|by how|how much (?:more|less|extra)|profit"
    r"|are dropped|便宜|省"
)
_CONDITION = (
    rf"(?:[-+]|less|minus) ?#.{{0,8}}{_SUBJECTS}|#.{{0,3}}#.{{0,8}}{_SUBJECTS}|"
    r"(?:with|at|plus|after|includ\w+|incl\.?|bei|mit|zzgl\.?|zuzüglich|avec|con|más)"
    rf" (?!the |vat\b|tax\b)\D{{0,12}}?#.{{0,8}}{_SUBJECTS}"
    rf"|(?:with|plus|after|includ\w+|mit|avec|con)\b.{{0,16}}{_SUBJECTS}"
)
_REQUESTED_RESULT = (
    r"new|now|final|total|altogether|after|result|sale price|discounted|reduced price|selling|gross"
    r"|includ|remain|left|^(?:in|de)crease|^reduce|^add\b|# (?:in|de)creased by|brutto|gesamt|neue"
    r"|endpreis|ttc|nouveau|nuevo|含税价|总价|现价"
)
_REQUESTED_WHOLE = r"price|cost|pay\b|paid|worth|value|preis|kostet|prix|coûte|precio|cuesta|价"
_PURE_SURCHARGE = r"^# (?:tip|(?:sales )?tax|vat|commission) on (?:an? )?#(?: bill| meal)?\W*$"
_PURE_PART = (
    rf"^\D{{0,22}}# (?:of|von|de|deposit on an?) #[ \w]{{0,14}}\W*$|^# ?的 ?#|{_PURE_SURCHARGE}"
)
_PERCENT = r"percent|%|prozent|pourcent|porcent|百分"
_SLOPE = r"gradient|slope|grade\b|steigung|pente"
_SHARE = rf"{_SLOPE}|out of|percent\w* of (?!.*(?:sell|sale|cost|new))|what percent\w* (?:is|are)\b"
_CHANGE = (
    rf"{RISE}|{FALL}|chang|profit|margin|return|roi\b|inflation|error|variation|from #|than|利润"
)
_EARLIER = (
    r"(?:from|was|original\w*|bought|buys?|costs?|purchas\w+|invest\w*|true|actual|accepted|exact"
    r"|theoretical|list\w*|regular|usual\w*|normal\w*|last \w+|von|de|从|进价|成本)"
    r"(?:(?: (?!to|now|and|sold)[a-z]+){0,3} |为?)@|@ (?:is measured|last|→|->)"
)
_LATER = (
    r"(?:to|now|sold|sell\w*|sale|measure\w*|estimat\w+|this \w+|auf|à|到|售价)"
    r"(?:(?: [a-z]+){0,3} |为?)@|@ (?:now|this)|(?:→|->) ?@"
)
_LATER_BASE = (
    r"margin|毛利|按售价"
    r"|(?:of|on|relative to) (?:the |its )?(?:sell|sale|revenue|turnover|new|final|later)"
)
_ORDERED_SHARE = (
    r"<part> (?:is what (?:percent\w*|%) of|as an? (?:percent\w*|%|fraction) of|out of|of|von"
    r"|sur|de)"
    r" <whole>|what (?:percent\w*|fraction) of <whole_> is <part_>"
)
_REFERENCE = r"(?:than|true|actual|accepted|exact)(?: [a-z]+){0,2} @|@ is measured"
_OTHER_RATE = (
    r"not\b|n't|wrong|incorrect|miss|absent|present|left|remain|rest\b|fail|other|empty|recover"
    r"|back|restor|retain|differen"
)
# In a request, these relate two roles, so that the name of a role does not say what is requested.
_COMPARISON = r"than|differen|between|compar|(?:off|from|to|onto) the (?:orig|old|full|new|final)"
_OPPOSITE = r"not\b|n't|left|remain|present"
_NAMED_RATE = r"rate|markup|margin|return|roi\b|率"
# The size of each role, relative to the base.
_ROLES = {"result": "(1 ± p)", "part": "(p)", "base": "(1)"}
# Every percentage that the smaller amount `a` and the larger amount `b` may give.
_RATES = (
    "a/b", "b/a", "1 - a/b", "b/a - 1", "a/(a + b)", "b/(a + b)", "a/(b - a)", "2 (b - a)/(a + b)",
)  # fmt: skip


class _Interpretations(NamedTuple):
    """The values under the `likely` interpretations, and under all `possible` ones."""

    likely: list[Expression]
    possible: list[Expression]
    is_signed: bool = False


def _has_words(text: str, pattern: str) -> bool:
    return bool(get_word_template(pattern).search(text))


def _mark_amount(question: AmountPassage, amount: Amount) -> str:
    return "@".join(question.split_at(amount))


def _list_requested_roles(question: AmountPassage) -> set[str]:
    request = question.request
    has_two_steps = _has_words(question.words, SURCHARGE) and _has_words(question.words, FALL)
    if has_two_steps or _has_words(request, _COMPARISON):
        return set(_ROLES)
    if _has_words(request, _REQUESTED_BASE):
        return {"base", "result"} if _has_words(request, "after") else {"base"}
    # In "18% tip on a £40 bill: total?", only the last clause is the request.
    clause = get_word_template(r"(?<=[:,;.] )[^:,;.#]+$").search(request)
    request = clause[0] if clause and _has_words(clause[0], _REQUESTED_RESULT) else request
    is_condition, is_result = (_has_words(request, it) for it in (_CONDITION, _REQUESTED_RESULT))
    if _has_words(request, _REQUESTED_PART) and not is_condition:
        is_unclear = is_result and not _has_words(request, "gross|includ|brutto")
        return {"part", "result"} if is_unclear else {"part"}
    if is_result:
        return {"result"}
    return {"base", "result"} if _has_words(request, _REQUESTED_WHOLE) else set(_ROLES)


def _guess_given_role(question: AmountPassage, amount: Amount, requested: set[str]) -> str:
    context = _mark_amount(question, amount)
    request_start = question.words.find(question.request[:20])
    context = context[:request_start] if context.index("@") < request_start else context
    if _has_words(context, _GIVEN_PART) and not _has_words(context, _GIVEN_RESULT):
        return "part"
    is_result = requested != {"result"} and _has_words(context, _GIVEN_RESULT)
    return "result" if is_result or requested == {"base"} else "base"


def _read_roles(question: AmountPassage, amount: Amount) -> tuple[str, set[str], set[str]]:
    """Return the likely role of `amount`, its possible roles, and those of the request."""
    words, context = question.words, _mark_amount(question, amount)
    if _has_words(words, _PURE_PART):
        return "base", {"base"}, {"part"}
    if _has_words(words, rf"{RISE}|{SURCHARGE}|{FALL}|less #|profit"):
        requested = _list_requested_roles(question)
        role = _guess_given_role(question, amount, requested)
        is_certain = role == "result" and _has_words(words, _INCLUDED_TAX)
        return role, {role} if is_certain else set(_ROLES), requested
    if _has_words(context, _GIVEN_PART):
        is_pure = _has_words(words, r"of (?:what|which|a number)")
        return "part", {"part"} if is_pure else set(_ROLES), {"base"} if is_pure else set(_ROLES)
    if not _has_words(context, r"# of (?:[a-z']+ ){0,4}@|@[^#]*# of (?:the|them|these|it)"):
        return "", set(), set()
    statement = words.removesuffix(question.request)
    is_complement = _has_words(question.request, _OPPOSITE) and not _has_words(statement, _OPPOSITE)
    return "base", set(_ROLES), {"result"} if is_complement else set(_ROLES)


def _list_amount_values(question: AmountPassage, amount: Amount, rate: Amount) -> _Interpretations:
    role, given, requested = _read_roles(question, amount)
    has_rise = _has_words(
        question.words, f"{RISE}|{SURCHARGE}|profit|add|more|extra|bonus|plus|fee"
    )
    signs = "+" * has_rise + "-" * (not has_rise or _has_words(question.words, f"{FALL}|less"))

    def build_values(sources: set[str]) -> list[Expression]:
        templates = dict.fromkeys(
            f"a {_ROLES[goal]}/{_ROLES[source]}".replace("±", sign)
            for sign, source, goal in product(signs, _ROLES, _ROLES)
            if source in sources and goal in requested and source != goal
        )
        return [build_expression(it, a=amount, p=abs(rate.number) / 100) for it in templates]

    return _Interpretations(build_values({role}), build_values(given))


def _list_rate_values(question: AmountPassage, amounts: Sequence[Amount]) -> _Interpretations:
    words, contexts = question.words, [_mark_amount(question, it) for it in amounts]
    small, large = sorted(amounts, key=lambda it: it.number * it.size)
    share = question.search(_ORDERED_SHARE)
    scores = [
        _has_words(it, _EARLIER) - _has_words(it, _LATER) + 2 * _has_words(it, _REFERENCE)
        for it in contexts
    ]
    is_change = _has_words(words, _CHANGE) and not _has_words(words, _SHARE)
    if is_change:
        earlier, later = amounts[:: 1 if scores[0] >= scores[1] else -1]
        template = "(b - a)/b" if _has_words(words, _LATER_BASE) else "(b - a)/a"
        likely = build_expression(template, a=earlier, b=later)
        has_part = any(_has_words(it, _GIVEN_DIFFERENCE) for it in contexts)
        is_certain = abs(scores[0] - scores[1]) > 1 and not has_part
    elif share:
        part, whole = (
            question.get_amount(share[it] or share[f"{it}_"]) for it in ("part", "whole")
        )
        likely = build_expression("a/b", a=part, b=whole)
        is_certain = _has_words(
            question.request, r"#.*#|^what \S+ of #\W*$|that|this|score|mark|^[a-z ]{0,20}\W*$"
        )
    else:
        likely, is_certain = build_expression("a/b", a=small, b=large), _has_words(words, _SLOPE)
    if is_certain and not _has_words(words, _OTHER_RATE):
        return _Interpretations(
            [likely], [likely], is_signed=is_change and not _has_words(words, "error")
        )
    others = [build_expression(it, a=small, b=large) for it in _RATES]
    return _Interpretations([likely], [likely, *others])


def _check_amount(model: NoteModel, amount: Amount, rate: Amount) -> Iterator[Claim]:
    question, answer = read_passage(model, "question"), read_passage(model, "answer")
    if _has_words(
        question.request, r"(?:what|which|as an?) (?:percent|%|fraction|ratio)"
    ) or _has_words(question.words, "margin"):
        return
    if question.search(_PURE_SURCHARGE) and answer.search(f"{_REQUESTED_RESULT}|pay|all|with"):
        return
    stated = [
        replace(it, per_unit=amount.per_unit, per_count=amount.per_count)
        for it in answer.results
        if are_alike(it, amount) and not it.is_word and it.per_unit in ("", amount.per_unit)
    ]
    stated = [it for it in stated if it.currency] or stated
    if stated and (stated[-1].start == answer.results[-1].start or not stated[-1].is_bare):
        yield from _make_claims(answer, stated, _list_amount_values(question, amount, rate))


def _make_claims(
    answer: AmountPassage, stated: list[Amount], interpretations: _Interpretations
) -> Iterator[Claim]:
    def make_claim(values: list[Expression]) -> Claim:
        expectations = [
            replace(
                expect_base_value(amount, value, "from the percentage", TOLERANCE),
                is_signed=interpretations.is_signed and amount.is_directed,
            )
            for amount, value in product(stated, values)
        ]
        ambiguity = find_inapplicability_reason(answer)
        return make_amount_claim(answer, stated[-1], "the result", expectations, ambiguity)

    if not (stated and interpretations.possible):
        return
    likely, possible = make_claim(interpretations.likely), make_claim(interpretations.possible)

    def decide_claim(budget: Budget) -> Decision:
        decision = likely.proposition(budget)
        if isinstance(decision, Verified) and len(interpretations.likely) == 1:
            return decision
        is_refuted = isinstance(other := possible.proposition(budget), Refuted)
        if is_refuted:
            return decision if isinstance(decision, Refuted) else other
        return Unknown(Reason.AMBIGUOUS, "it fits one of several readings of the question")

    yield replace(likely, proposition=decide_claim)


def generate_role_claims(model: NoteModel) -> Iterator[Claim]:
    question, amounts = read_question(model)
    if len(amounts) != 2 or has_modifier(question, _EXPLAINED_MODIFIERS):
        return
    has_symbols = any(
        collect_names(it.operands[0]) for it in model.question.statements if it.operators
    )
    if has_symbols or _has_words(question.words, OTHER_MODEL):
        return
    first, second = sorted(amounts, key=lambda it: it.unit == "%")
    if first.unit != "%" == second.unit:
        yield from _check_amount(model, first, second)
    elif are_alike(first, second) and first.per_unit == second.per_unit and first.unit != "%":
        is_requested = _has_words(question.request, _PERCENT) or (
            _has_words(question.request, _NAMED_RATE) and _has_words(question.words, _CHANGE)
        )
        has_two_bases = "markup" in question.words and "margin" in question.words
        if is_requested and not has_two_bases:
            answer = read_passage(model, "answer")
            stated = [it for it in list_signed_results(answer) if it.unit == "%"]
            yield from _make_claims(answer, stated, _list_rate_values(question, amounts))
