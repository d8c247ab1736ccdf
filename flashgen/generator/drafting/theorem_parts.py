"""Splits a labelled theorem into its assertions, and drafts a cloze for each."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.conclusions import (
    hide_conclusion,
    split_restatement,
)
from flashgen.generator.drafting.context import is_dependent
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.fallback_clozes import hide_ending
from flashgen.generator.drafting.grammar import (
    find_main_verb,
    list_stems,
    split_premise,
)
from flashgen.generator.drafting.passages import is_list_announced
from flashgen.generator.drafting.result_names import (
    find_title,
    format_request,
    is_name,
)
from flashgen.generator.drafting.wording import (
    RESULT_NOUN,
    format_statement,
    is_assumption,
    remove_connectives,
    take_until_remark,
)
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    INLINE,
    MATH,
    FormulaTable,
    capitalize_text,
    has_math,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_EQUIVALENT_LIST = re.compile(
    r"(?i)\bfollowing\b.*\bequivalent|TFAE|equivalent (?:conditions|statements)"
)
_CONDITION_LIST = re.compile(
    r"\b(?:iff?|such that|satisf\w+|with|either|(?:one|any) of|provided)\b(?!.*[Tt]hen)[^,]*$"
)
_ALTERNATIVES = re.compile(r"(?i)\b(?:one|any|none) of the(?:se| following)\b")
_ITEM_NAME = re.compile(rf"\(?([A-Z][\w'’ –-]{{2,40}} {RESULT_NOUN})(?:\)[.:]?|[.:]) ")
_ITEM_LABEL = re.compile(r"\(?[A-Z][\w -]{2,30}(?:\)[.:]?|[.:])(?: |$)")
_PART_LABEL = re.compile(r"\([A-Z][^()]{2,40}\)[.:]? (?=\S{1,20} \S)")
_PROOF_STEP = re.compile(r"Step \d|Base case|Proof")
_CONTINUED_ITEM = re.compile(r"(?i)(?:in this case|more generally|if,? (?:in addition|moreover))\b")
_NEW_ASSERTION = re.compile(
    r"If (?!in addition|also|further|moreover|so\b)|(?:For|Every|Each|Any|An?) |.* (?:iff|only if) "
)
_CONSEQUENCE = re.compile(
    r"(?:Consequently|In particular|Equivalently|In other words|Hence|Thus|So|Therefore)\b"
)
_DECLARATION = re.compile(rf"{INLINE}(?:(?:,| and) {INLINE})* (?:is an?|are) ")


def draft_parts(
    block: Block, sentences: Sequence[Sentence], outer: list[Sentence], formulas: FormulaTable
) -> Iterator[Draft]:
    """Yield a draft for each assertion. `outer` holds the assumptions of the enclosing list."""
    first_index = _find_first_assertion(sentences, is_part=bool(outer))
    context, rest = [*outer, *sentences[:first_index]], sentences[first_index:]
    setting = context
    while rest:
        sentence = rest[0]._replace(text=capitalize_text(remove_connectives(rest[0].text)))
        continuation = list(takewhile(lambda it: not _starts_assertion(it), rest[1:]))
        if sentence.items and not (block.is_list_item and _has_remarks_only(sentence)):
            yield from _draft_list(block, sentence, context, formulas)
        else:
            statement = [sentence._replace(items=()), *continuation]
            yield from _draft_assertion(block, statement, context, formulas)
        # A later assertion may use the symbols that this one introduces.
        has_symbols = split_premise(sentence.text)[0] or "there " in sentence.text.lower()
        rest = rest[len(continuation) + 1 :]
        is_continuation = rest and has_math(rest[0].text) and not rest[0].text.startswith("If")
        if has_symbols and is_continuation and not sentence.items:
            context = [*setting, sentence, *continuation]


def _find_first_assertion(sentences: Sequence[Sentence], *, is_part: bool) -> int:
    """Return the index of the sentence that follows the hypotheses."""
    for index, sentence in enumerate(sentences):
        if re.match("[Tt]hen", sentence.text):
            return index
    for index, (sentence, following) in enumerate(pairwise(sentences)):
        is_declaration = _DECLARATION.match(sentence.text) and " then " in following.text
        if not (_is_hypothesis(sentence) or (is_declaration and not is_part)):
            return index
    return len(sentences) - 1


def _is_hypothesis(sentence: Sentence) -> bool:
    """Unlike `For all x.`, the sentence `For all x: f(x) = 0.` has its conclusion."""
    return is_assumption(sentence) and not re.fullmatch(rf"For [^:]+: {MATH}\W*", sentence.text)


def _has_remarks_only(sentence: Sentence) -> bool:
    """In an outline, the items below a complete assertion are its proof or comments on it."""
    is_complete_clause = find_main_verb(split_premise(sentence.text)[1]) or " iff " in sentence.text
    is_open = is_list_announced(sentence) or is_assumption(sentence)
    return bool(is_complete_clause) and not is_open


def _starts_assertion(sentence: Sentence) -> bool:
    text = capitalize_text(remove_connectives(sentence.text))
    is_new = (_NEW_ASSERTION.match(text) or sentence.items) and not is_dependent(text)
    return bool(is_new) and not _CONSEQUENCE.match(sentence.text)


def _draft_assertion(
    block: Block, statement: list[Sentence], context: list[Sentence], formulas: FormulaTable
) -> Iterator[Draft]:
    """The sentences after the first of `statement` are shown with the answer."""
    text, line = statement[0].text, statement[0].line
    head, restatement = split_restatement(text)
    label = _PART_LABEL.match(head)
    prefix, head = (label[0], capitalize_text(head[label.end() :])) if label else ("", head)
    cloze = hide_conclusion(head, formulas)
    is_claim = (has_math(head) or find_main_verb(head)) and not _is_hypothesis(statement[0])
    # A named theorem is asked for by its name instead.
    if is_claim and not (cloze or is_name(find_title(block))):
        cloze = hide_ending(head, formulas)
    if cloze:
        question = format_statement([*context, Sentence(line + 1, prefix + cloze)])
        extra = f"{restatement} {join_sentences(statement[1:])}".strip()
        yield Draft("theorem", block, line, question, extra=capitalize_text(extra))


def _draft_list(
    block: Block, sentence: Sentence, context: list[Sentence], formulas: FormulaTable
) -> Iterator[Draft]:
    """Conditions that belong together are hidden together. Other items are separate results."""
    is_equivalence = bool(_EQUIVALENT_LIST.search(sentence.text))
    is_lead = is_assumption(sentence) or sentence.text.endswith(".")
    has_conditions = _CONDITION_LIST.search(split_premise(sentence.text)[1]) and not is_lead
    if is_equivalence or has_conditions or _ALTERNATIVES.search(sentence.text):
        hidden = (_hide_item(item) for item in sentence.items[is_equivalence:])
        cloze = sentence._replace(items=(*sentence.items[:is_equivalence], *hidden))
        yield Draft("theorem", block, sentence.line, format_statement([*context, cloze]))
        return
    if list_stems(sentence.text) - list_stems("following properties statements true") or has_math(
        sentence.text
    ):
        text = re.sub(r"(?<![.:,])$", ":", sentence.text)
        context = [*context, Sentence(sentence.line, text)]
    for previous, (first, *others) in pairwise([(), *sentence.items]):
        if _PROOF_STEP.match(first.text):
            return
        if name := _ITEM_NAME.match(first.text):
            first = first._replace(text=first.text[name.end() :])
            statement, question = (
                format_statement([*context, first, *others]),
                format_request(name[1]),
            )
            yield Draft("theorem", block, first.line, question, statement, term=name[1])
            continue
        label = _ITEM_LABEL.match(first.text)
        prefix = (
            [Sentence(first.line, label[0].strip())] if label and len(label[0].split()) < 4 else []
        )
        text = re.sub(r"[,;](?: and)?$", ".", first.text[label.end() if label and prefix else 0 :])
        parts = [it for it in [first._replace(text=text), *others] if it.text or it.items]
        antecedents = previous if _CONTINUED_ITEM.match(text) else ()
        if parts:
            parts = take_until_remark(parts)
            yield from draft_parts(block, parts, [*context, *antecedents, *prefix], formulas)


def _hide_item(item: Sequence[Sentence]) -> tuple[Sentence]:
    return (
        Sentence(
            item[0].line, format_cloze(1, re.sub(r"[,;](?: and| or)?$", "", join_sentences(item)))
        ),
    )
