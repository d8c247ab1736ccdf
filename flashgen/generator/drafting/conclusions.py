"""Splits an assertion into what a card shows and what it asks for."""

import re
from collections.abc import Iterator

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.formula_clozes import hide_right_sides
from flashgen.generator.drafting.grammar import (
    FUNCTION_WORD,
    VERB,
    find_clause_start,
    find_main_verb,
    mask_parentheses,
    split_premise,
)
from flashgen.generator.drafting.predicates import (
    QUALIFIER,
    VERB_TAIL,
    find_predicate,
    find_verb_with_subject,
    narrow_predicate,
    split_predicates,
)
from flashgen.generator.drafting.wording import count_words
from flashgen.generator.reading.masked_text import DISPLAY, INLINE, MATH, FormulaTable, has_math

# A final formula that repeats the words before it.
RESTATED_FORMULA = re.compile(rf": (?={INLINE}\W*$)")

_EQUIVALENCE = re.compile(
    r"(?<!equality )(?<!equality holds )"
    r"(?:if,? and only if|(?<!and )only if|\biff\b|(?:exactly|precisely) (?:when|if))[,:]? "
    r"(?:the following (?:\w+ ){0,3}\w+: )?"
)
_IMPLICATION = re.compile(r" (?:impl(?:y|ies)(?: that)?|[⇒⟹]) ")
# The formula is the whole conclusion, or it is displayed at the end of it.
_FORMULA_CONCLUSION = re.compile(
    rf"(?:(?:(?:for|as) [^,]{{1,60}}?,? )?(?:[Ww]e (?:have|get|obtain)(?: that)?:? )?"
    rf"(?:[Tt]he (?:(?:in)?equality|identity|bound|formula|relation) (?={INLINE} holds))?"
    rf"(?P<inline>{INLINE})(?: and {INLINE})?(?: holds)?"
    rf"|(?:(?!{DISPLAY}).)*(?P<display>{DISPLAY})(?:,? (?:and )?{DISPLAY})*)"
    rf"(?:(?:{QUALIFIER}|,? (?:for|as|with|under|almost|a\.[es])\b).*"
    rf"| \([^()]*\)|, {INLINE})?[.,;]?"
)
_EXISTENCE = re.compile(
    r"(?i)(?:for [^,]{1,60}, )?(?:there (?:always )?(?:is|are|exists?)|(?:one|we) can find) "
    r"(?:(?P<count>infinitely many|no"
    r"|(?:exactly|at most|at least|only) \S+) "
    r"|.+? (?:such that|s\.t\.|so that|for which|satisfying|with|that|whose)[,:]? |(?=a unique))"
)
_CONJUNCTION = re.compile(r"[,;]? (?:and|but|yet|while|whereas) |[,;] ")
# What follows these words belongs to their clause.
_SUBORDINATION = re.compile(r"\b(?:that|which|whose|where|if|when(?:ever)?|there|s\.t|either)\b")
_SECOND_CLAUSE = re.compile(
    rf"(?:[,;:]| and| but| or| so) (?:(?!that|which|whose|where|if|when)\S+ ){{1,10}}{VERB}\b"
)
_LEAD_IN = re.compile(r"(?i)(?:it (?:holds|follows|is true)|(?:we|one) (?:have|has|get)) that ")
_CASES = re.compile(
    rf"[a-z] (?:if|when|for) ({INLINE}),? and (?:it )?[a-z]+(?: [a-z]+)? "
    rf"(?:if|when|for) ({INLINE})\.?$"
)
# Neither `so is H` nor a disjunction has a part that can be hidden alone.
_INDIVISIBLE_CLAUSE = re.compile(r"so (?:is|are|does|do) |either (?=.* or )")
_FINAL_CONDITION = re.compile(r"(?<!even)(?<!only)(?<!that) (?:if|when(?:ever)?|provided that) ")
_NAMING_VERB = re.compile(
    r"(?:\w+ly |often )?(?:said|denoted|written|called|named|used|defined|drawn|shown|known"
    r"|recommended)|(?:and|or|but|more than just) "
)
_LINK = re.compile(
    r"(?:can be (?:written|expressed)(?: \w+ly)? as|must(?: also)? be"
    rf"|(?!can|do|[wm]\w+l|may|must){VERB}){VERB_TAIL}"
)
_RESTATEMENT = re.compile(
    r"[,;]? \(?(?:i\.?e[.,]|that is,|in other words|or equivalently)"
    r"|[,;] (?:and )?(?:hence|so|therefore|thus|but(?= the converse| not conversely))"
    r" (?!that|is|are|does)"
    r"| \((?=[^()]{30,}\)\.?$)"
)
# Unlike a restatement, it can also be inside the subject.
_REMARK = re.compile(
    r" [—–] (?!.* [—–] )|—(?!.*—)|, (?:which|but|called|meaning|(?:al)?though|e\.g\.|for example) "
    r"|(?<=[a-z]{4})(?<!that)(?<!have)(?<!then)(?<!with)(?<!ing)(?<!ion)(?<!erty)(?<!s): "
    rf"(?!if |.*{DISPLAY})(?=[^:,]{{1,60}} {VERB}\b)"
    r"|,? (?:because|since) |; (?:in particular|more generally|in fact|the converse|this|see)\b"
    r"| \((?!for|if|when|where|with|assum|provided|mod|resp|in |up to|as )"
    r"(?=[^()]*\)\.?$)(?=[^()]*[a-z]{4})"
)
_MAX_CLAUSE_COUNT = 4


def split_restatement(text: str) -> tuple[str, str]:
    """Split off an ending such as `i.e. …`, which is a remark or reveals the conclusion."""
    start = find_clause_start(text)
    verb = find_main_verb(text, start)
    formula = re.compile(rf"{MATH}(?= \(|;|, (?:which|but))|.*{DISPLAY}").match(text, start)
    is_appositive = verb and text[: verb.start()].endswith((", ", ") "))
    claim = verb if is_appositive else formula or verb
    matches = (
        _RESTATEMENT.search(text, start + 1),
        claim and _REMARK.search(text, claim.end() + (claim is verb)),
    )
    for index in sorted(it.start() for it in matches if it):
        is_enclosed = text.count("(", 0, index) > text.count(")", 0, index)
        is_subject = (
            verb
            and index < verb.start()
            and (is_appositive or (text[index + 1] == "(" and claim is verb))
        )
        is_announced = text[index] == ":" and "following" in text[:index]
        if not (is_enclosed or is_subject or is_announced or _EQUIVALENCE.search(text, index)):
            head, remark = split_restatement(f"{text[:index]}.")
            ending = (
                remark.removesuffix(".") + text[index:] if remark else text[index:].lstrip(",;:—– ")
            )
            return head, re.sub(r"^(?=which|called|meaning)", "… ", ending)
    return text, ""


def hide_conclusion(text: str, formulas: FormulaTable) -> str | None:
    """Return the sentence `text` with a cloze in each clause of its conclusion, or None."""
    end, masked = len(text.rstrip(".,; ")), mask_parentheses(text)
    if equivalences := list(_EQUIVALENCE.finditer(masked)):
        is_chain = all(masked[: it.start()].endswith(", ") for it in equivalences[1:])
        return hide_range(text, equivalences[0].end(), end) if is_chain else None
    start = find_clause_start(text)
    start = lead_in.end() if (lead_in := _LEAD_IN.match(text, start)) else start
    if implication := _IMPLICATION.search(masked, start):
        return hide_range(text, implication.end(), end)
    return _hide_clauses(text, formulas, start) or _hide_clause(text, formulas, start)


def _hide_clauses(text: str, formulas: FormulaTable, start: int) -> str | None:
    """Return a cloze if `text[start:]` is several coordinated clauses."""
    pieces = [text[:start]]
    for clause, conjunction in _split_clauses(text[start:], formulas):
        cloze = _hide_clause(clause, formulas, 0)
        if not cloze:
            return None
        pieces.append(cloze + conjunction)
    return "".join(pieces) if 1 < len(pieces) - 1 <= _MAX_CLAUSE_COUNT else None


def _split_clauses(text: str, formulas: FormulaTable) -> Iterator[tuple[str, str]]:
    """Yield each main clause of `text`, and the conjunction after it."""
    start, masked = 0, mask_parentheses(text)
    for conjunction in _CONJUNCTION.finditer(masked):
        left, rest = masked[start : conjunction.start()], masked[conjunction.end() :]
        if _SUBORDINATION.search(left) or re.search(QUALIFIER, left):
            break
        is_main = not re.match(
            rf"(?!(?i:an?|the|its?|every|each|all|no|so|there)\b){FUNCTION_WORD}", rest
        )
        if (
            is_main
            and _is_clause(left, formulas)
            and _is_clause(_CONJUNCTION.split(rest)[0], formulas)
        ):
            yield text[start : conjunction.start()], conjunction[0]
            start = conjunction.end()
    yield text[start:], ""


def _is_clause(text: str, formulas: FormulaTable) -> bool:
    is_quantifier = re.fullmatch(rf"(?:for|as) (?:\w+ )*{MATH}", text)
    formula = None if is_quantifier else _FORMULA_CONCLUSION.fullmatch(text)
    if formula and hide_right_sides(formulas.get_tex(formula["inline"] or formula["display"])):
        return True
    main = _SUBORDINATION.split(text)[0]
    return bool(
        _INDIVISIBLE_CLAUSE.match(text)
        or (find_main_verb(main) and find_verb_with_subject(main, 0))
    )


def _hide_clause(text: str, formulas: FormulaTable, start: int) -> str | None:
    if cloze := hide_formula(text, formulas, start):
        return cloze
    restated = RESTATED_FORMULA.search(text)
    if restated and (cloze := hide_formula(text, formulas, restated.end())):
        return cloze
    end = len(text.rstrip(".,; "))
    if existence := _EXISTENCE.match(text, start):
        if existence["count"]:
            return hide_range(text, *existence.span("count"))
        if text.startswith("a unique", existence.end()):
            return hide_range(text, existence.end(), existence.end() + len("a unique"))
        return hide_range(text, existence.end(), end)
    if indivisible := _INDIVISIBLE_CLAUSE.match(text, start):
        return hide_range(
            text, start if indivisible[0].startswith("so") else indivisible.end(), end
        )
    if cases := _find_cases(text, start):
        return _hide_spans(text, cases)
    span = find_predicate(text, start)
    if not span or _SECOND_CLAUSE.search(mask_parentheses(text), *span):
        return None
    return _hide_spans(text, split_predicates(text, *span))


def _find_cases(text: str, start: int) -> list[tuple[int, int]]:
    """Return the offsets of both conditions in `it grows if p > 1 and decays if p < 1`."""
    match = _CASES.search(text, start)
    return [match.span(1), match.span(2)] if match else []


def _hide_spans(text: str, spans: list[tuple[int, int]]) -> str | None:
    cloze: str | None = text
    for span in reversed(spans):
        cloze = cloze and hide_range(cloze, *span)
    return cloze


def hide_predicate(text: str) -> str | None:
    """Hide the condition at the end of `text`, or else what follows its linking verb."""
    end, masked = len(text.rstrip(".,; ")), mask_parentheses(text)
    start = find_clause_start(text)
    verb = find_main_verb(text, start) and find_verb_with_subject(text, start)
    if not verb:
        return None
    if meaning := re.search(r"\w means that ", masked):
        return hide_range(text, meaning.end(), end)
    conditions = list(_FINAL_CONDITION.finditer(masked, verb.end()))
    if len(conditions) == 1 and not split_premise(text)[0].startswith("If"):
        return hide_range(text, conditions[0].end(), end)
    link = _LINK.match(text, verb.start())
    if not link or conditions or _NAMING_VERB.match(text, link.end()):
        return None
    if re.search(" wh(?:ereas|ile) ", text) or _SECOND_CLAUSE.search(masked, link.end()):
        return None if has_math(text) else _hide_clauses(text, FormulaTable(), start)
    return hide_range(text, *narrow_predicate(text, link.end()))


def hide_formula(text: str, formulas: FormulaTable, start: int = 0) -> str | None:
    """Hide the right-hand sides, if `text[start:]` asserts nothing but a formula."""
    match = _FORMULA_CONCLUSION.fullmatch(text, start)
    if not match:
        return None
    is_display = bool(match["display"])
    position = match.start("display" if is_display else "inline")
    series = re.compile(rf"{MATH}(?:,? (?:and )?{DISPLAY}| and {INLINE})*").match(text, position)
    assert series is not None
    tex = formulas.get_tex(text[position])
    if not (cloze := hide_right_sides(tex)):
        has_subject = is_display and count_words(text[start:position]) > 3
        return hide_range(text, *series.span()) if has_subject else None

    def hide_result(placeholder: re.Match[str]) -> str:
        tex = formulas.get_tex(placeholder[0])
        return formulas.add_formula(hide_right_sides(tex) or tex, is_display=is_display)

    def hide_repetition(placeholder: re.Match[str]) -> str:
        tex = formulas.get_tex(placeholder[0])
        is_result = placeholder.end() > position - start - 3 and format_cloze(1, tex) in cloze
        return format_cloze(1, placeholder[0]) if is_result else placeholder[0]

    lead = text[:start] + re.sub(INLINE, hide_repetition, text[start:position])
    return lead + re.sub(MATH, hide_result, series[0]) + text[series.end() :]


def hide_range(text: str, start: int, end: int) -> str | None:
    """Return `text` with a cloze on `text[start:end]`, or None if that is unfit for one."""
    hidden = text[start:end].strip()
    is_balanced = hidden.count("(") == hidden.count(")")
    is_shown = len(hidden) == 1 and hidden in text[:start]
    if not hidden or not is_balanced or is_shown:
        return None
    # In `then j is also […]`, the word `also` would point at the answer.
    return (
        re.sub(r"\balso (?=(?:has |have |be )?$)", "", text[:start])
        + format_cloze(1, hidden)
        + text[end:]
    )
