"""Drafts a cloze for a general statement that has no label, name or defining cue."""

import re

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.clauses import remove_lead_in, split_tail
from flashgen.generator.drafting.conclusions import (
    RESTATED_FORMULA,
    hide_conclusion,
    hide_formula,
    hide_predicate,
    split_restatement,
)
from flashgen.generator.drafting.coverage import Vocabulary
from flashgen.generator.drafting.deletions import get_hidden_text
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.formula_symbols import list_text_symbols
from flashgen.generator.drafting.generality import is_deduction, is_factual
from flashgen.generator.drafting.grammar import (
    ARTICLE,
    IMPERATIVE,
    VERB,
    WORD,
    find_clause_start,
    find_main_verb,
    list_stems,
    split_premise,
)
from flashgen.generator.drafting.lexicon import is_generic_noun, is_technical_adjective
from flashgen.generator.drafting.passages import Passage, is_list_announced
from flashgen.generator.drafting.wording import (
    count_words,
    format_statement,
    is_assumption,
    is_narrative,
    is_remark,
    remove_connectives,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    MATH,
    FormulaTable,
    capitalize_text,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_UNIVERSAL = re.compile(r"(?:Every|Any|All|No|Two|An?) ")
_DESCRIPTION = re.compile(
    rf"The (?:{WORD} ){{1,4}}(?:of|between) (?:an?|two|any|every|\w+s) "
    rf"|The (?:{WORD} ){{2,3}}(?:{INLINE} )?(?:is|are) (?:an?|the) "
)
_SCOPE = re.compile(r"(?i)(?:if|when(?:ever)?|for|given|in|under|over|with) ")
_CONSEQUENCE = re.compile(
    r"^(?:Or|Observe|i\.e)\b|\b(?:is|are) (?:thus|then|therefore|now) |^If we "
)
_LOGICAL = re.compile(r" (?:if and only if|iff|impl(?:y|ies)) ")
_LIST_OF_PARTS = re.compile(
    r"\b(?:iff?|such that|where|satisf\w+|conditions|tuple|parts|into|one of|equivalent|either)\b"
)
_PREDICATE = re.compile(
    rf"(?i)(?:{VERB}|{IMPERATIVE}(?! that)|means|on \w+ing) "
    r"|[a-z]+s (?:any|all|only) |.* if .* if and"
)
_ADDITIVE_CONNECTIVE = re.compile(
    r"Moreover|Further|Addition|In addition|Also|Similarly|In particular"
)
_BARE_FORMULA = re.compile(
    rf"(?P<label>(?:{WORD} ){{0,2}}{WORD}:? )?(?P<formula>{MATH})(?: (?:for|with|and) .*)?\.?"
)
_ANNOUNCEMENT = re.compile(r"Also\b|.{0,30}\b(?:shown?|prove[dn]?) that|.{0,20} result:")
# A call, bars or an operator, unlike a letter that means something else on every page.
_NOTATION = re.compile(r"[(|]|\\[a-z]+\W.")
_STANDARD_NOTATION = re.compile(
    r"^\W?(?:\\(?:det|dim|gcd|log|ln|sin|cos|tan|binom|nabla|operatorname)\b"
    r"|.{0,9}(?:[Vv]ar|[Cc]ov))"
)
_OBJECT = re.compile(
    r"(?:(?:(?<=do)|(?<=does)) not \w+|(?: (?:not|never|only|be|have))*)"
    rf" ((?:{ARTICLE} |no |neither |its |{INLINE}|\w+ing )[^,;:]*?)\.?"
)
_NOT_A_SUBJECT = re.compile(
    r"(?i)[:;]| [-–—] |^\W+ |^(?:it|its|they|there|to|used|since|plug|the answer|we|one(?= $))\b"
    r"|\b(?:this|these|some|other|similarly|take|anything)\b"
)
# The words before a formula that is a step of a derivation.
_STEP_WORD = re.compile(r"(?i)\b(?:then get|this|using|recall|defined as an?|\w+ing\W*$)|^\w+ing ")
_VAGUE_START = re.compile(
    r"(?:more |\w+ly (?!the |\w+$)|(?:not only|just an?|how|from|that|on|in) )"
)
_DETERMINING_PARTICIPLE = re.compile("determined|preserved|generated|spanned|contained|represented")
_MIN_TECHNICAL_RATIO, _MIN_HIDDEN_RATIO = 0.4, 0.3  # of technical words
_MAX_HIDDEN_WORD_COUNT = 20
_MAX_WORD_COUNT = 45


def draft_assertion(passage: Passage, vocabulary: Vocabulary) -> Draft | None:
    sentence, assumptions = passage.sentence, [*_get_scope(passage), *passage.list_assumptions()]
    text, tail = split_tail(remove_lead_in(remove_emphasis(sentence.text)))
    if not _is_independent(passage, text) or count_words(text) > _MAX_WORD_COUNT:
        return None
    head, restatement = split_restatement(text)
    restatement = restatement or tail
    if not is_factual(f"{join_sentences(assumptions)} {head}", passage.formulas):
        return None
    if not is_factual(restatement, passage.formulas):
        restatement = ""
    cloze = _hide_listed_formula(passage, head)
    if not cloze and _is_general(head, vocabulary, has_assumptions=bool(assumptions)):
        cloze = _hide_assertion(head, passage.formulas)
    if not cloze or _is_uninformative_cloze(cloze, vocabulary, passage.formulas):
        return None
    question = format_statement([*assumptions, Sentence(sentence.line, cloze)])
    question = f"{topic}: {question}" if (topic := passage.get_list_topic()) else question
    extra = capitalize_text(f"{restatement} {join_sentences(passage.take_legend())}".strip())
    return Draft(
        "assertion", passage.block, sentence.line, question, extra=extra, source_text=sentence.text
    )


def _is_independent(passage: Passage, text: str) -> bool:
    """`text` is the passage's sentence without its lead-in."""
    is_step = (
        is_deduction(text)
        or _CONSEQUENCE.search(text)
        or (is_deduction(passage.sentence.text) and has_math(text))
    )
    return not (
        is_step
        or is_assumption(passage.sentence)
        or is_remark(Sentence(0, text))
        or _is_fragment(passage)
        or _may_inherit_hypothesis(passage, text)
    )


def _is_fragment(passage: Passage) -> bool:
    """Return True if the sentence introduces a list, is a part in one, or has no subject."""
    sentence, lead = passage.sentence, passage.parent and passage.parent.sentence
    is_part = lead and is_list_announced(lead) and _LIST_OF_PARTS.search(lead.text)
    is_part = is_part or (
        lead and re.fullmatch(r"(?i)\W*(?:given|assum\w+|suppose|let|if)\W*", lead.text)
    )
    has_parts = sentence.items and is_list_announced(sentence)
    return bool(is_part or has_parts or _PREDICATE.match(sentence.text))


def _may_inherit_hypothesis(passage: Passage, text: str) -> bool:
    """After `If w is a unit vector, …`, a statement about symbols may hold only in that case."""
    lead = passage.parent and passage.parent.sentence
    if lead and _SCOPE.match(lead.text) and not (is_assumption(lead) or _get_scope(passage)):
        return True
    earlier = [remove_connectives(it.text) for it in passage.before[-2:]]
    hypotheses = "".join(it for it in earlier if it.startswith(("If", "When")))
    premise, clause = split_premise(text)
    if premise:  # it must introduce each symbol that `clause` shares with `hypotheses`
        premise_symbols, clause_symbols, hypothesis_symbols = (
            list_text_symbols(it, passage.formulas) for it in (premise, clause, hypotheses)
        )
        return bool((clause_symbols - premise_symbols) & hypothesis_symbols)
    is_continuation = _ADDITIVE_CONNECTIVE.match(passage.sentence.text) and not _UNIVERSAL.match(
        text
    )
    return bool(hypotheses or (is_continuation and has_math(text)))


def _get_scope(passage: Passage) -> list[Sentence]:
    """Return the lead of the enclosing list if it is a phrase such as `In a finite chain:`."""
    lead = passage.parent.sentence if passage.parent else Sentence(0, "")
    text = remove_emphasis(lead.text).rstrip(":,")
    is_phrase = _SCOPE.match(text) and not (re.search(r"[.,]", text) or is_assumption(lead))
    return [Sentence(lead.line, f"{text}:")] if is_phrase and not is_narrative(text) else []


def _hide_listed_formula(passage: Passage, text: str) -> str | None:
    """Return a cloze if `text` is only an implication, or an identity in a list."""
    match = _BARE_FORMULA.fullmatch(text)
    is_nested = passage.parent and passage.parent.parent and passage.parent.parent.parent
    if not match or is_nested:
        return None
    tex = passage.formulas.get_tex(match["formula"])
    sides, is_listed = split_formula(tex), not passage.before and (passage.parent or match["label"])
    # `One can show that` announces a result, and a bare formula may be a step toward one.
    is_listed = is_listed or (_ANNOUNCEMENT.match(passage.sentence.text) and not match["label"])
    notation = _NOTATION if is_listed else _STANDARD_NOTATION
    is_identity = sides and notation.search(sides[0]) and tex.count("=") < 3
    if not (is_identity or (sides and re.search(r"\\(?:implies|iff)\b", tex))):
        return None
    return hide_formula(text, passage.formulas, match.start("formula"))


def _is_general(text: str, vocabulary: Vocabulary, *, has_assumptions: bool) -> bool:
    if text.startswith("Then"):
        return has_assumptions
    is_technical = vocabulary.measure_technical_ratio(text) >= _MIN_TECHNICAL_RATIO
    if _LOGICAL.search(text) or re.match("If|When|There (?:is|are|exists?) ", text):
        return is_technical
    if re.search(DISPLAY, text):
        words = re.split(DISPLAY, text)[0]
        return vocabulary.has_technical_word(words) and not _STEP_WORD.search(words)
    premise, clause = split_premise(text)
    if premise and _BARE_FORMULA.fullmatch(clause):
        return is_technical
    verb = find_main_verb(clause := capitalize_text(clause))
    subject = clause[: verb.start()] if verb else ""
    is_defined = vocabulary.has_draft(subject)
    # A second definition, such as the informal one of an introduction, adds nothing.
    is_redefined = is_defined and re.match(r"(?:is|are) (?:an?|the) ", clause[len(subject) :])
    is_legend = re.search(rf"{MATH}, where {INLINE} $", subject)
    if not subject or is_redefined or is_legend or _NOT_A_SUBJECT.search(subject):
        return False
    if premise or _UNIVERSAL.match(clause) or " if " in clause:
        return is_technical
    is_named = not (is_generic_noun(subject.strip()) or subject.startswith("The "))
    is_specific = is_defined or len(list_stems(subject)) > 1 or has_math(subject)
    is_described = _DESCRIPTION.match(clause) or (is_named and count_words(text) > 5)
    # `The optimal choice depends on …` is about something that the page has introduced.
    is_particular = subject.startswith("The ") and not (has_math(text) or " of " in subject)
    is_general = (is_specific or is_described) and not is_particular
    return bool(is_general) and vocabulary.has_technical_word(subject)


def _hide_assertion(text: str, formulas: FormulaTable) -> str | None:
    if _LOGICAL.search(text) or text.startswith("There "):
        return hide_conclusion(text, formulas)
    if lead := re.match(r"[^:]{10,}: (?=if .*,? then )", text):
        cloze = hide_conclusion(f"I{text[lead.end() + 1 :]}", formulas)
        return cloze and lead[0] + cloze
    start = find_clause_start(text)
    if displays := re.findall(DISPLAY, text):
        is_relation = not displays[1:] and split_formula(formulas.get_tex(displays[0]))
        return hide_formula(text, formulas, start) if is_relation else None
    if restated := RESTATED_FORMULA.search(text):
        start = restated.end()
    cloze = hide_formula(text, formulas, start) or hide_predicate(text)
    is_implication = text.startswith("If") and has_math(text[:start]) and " if " not in text
    return cloze or (hide_conclusion(text, formulas) if is_implication else _hide_object(text))


def _hide_object(text: str) -> str | None:
    """Hide all that follows a verb other than `is`, as in `The limits form a closed set`."""
    verb = find_main_verb(text, find_clause_start(text))
    match = verb and _OBJECT.fullmatch(text, verb.end())
    if not (verb and match) or find_main_verb(match[1]) or verb[0] in ("is", "are"):
        return None
    if re.search(
        r"\b(?:that|which|it|we|then|there)\b|[^\w\s,()$-]", re.sub(MATH, "", text[: verb.start()])
    ):
        return None
    return text[: match.start(1)] + format_cloze(1, match[1]) + text[match.end(1) :]


def _is_uninformative_cloze(cloze: str, vocabulary: Vocabulary, formulas: FormulaTable) -> bool:
    """Return True if the answer is a local symbol, or in words that many others could replace."""
    hidden = get_hidden_text(cloze)
    if not hidden:
        return False  # the deletion is inside a formula
    if re.fullmatch(INLINE, hidden):
        return bool(re.fullmatch(r"\\?[a-zA-Z]+", formulas.get_tex(hidden)))
    if re.fullmatch(WORD, hidden) or cloze.startswith("There "):
        return not vocabulary.has_technical_word(hidden if " " not in hidden else cloze)
    if _LOGICAL.search(cloze) or " if {{" in cloze:
        return count_words(hidden) > _MAX_HIDDEN_WORD_COUNT
    first_word = hidden.split()[0]
    is_passive = first_word.endswith("ed") and not (
        is_technical_adjective(first_word) or _DETERMINING_PARTICIPLE.match(first_word)
    )
    is_vague = is_passive or _VAGUE_START.match(hidden)
    is_long = count_words(hidden) > _MAX_HIDDEN_WORD_COUNT
    return (
        bool(is_vague) or is_long or vocabulary.measure_technical_ratio(hidden) < _MIN_HIDDEN_RATIO
    )
