"""Drafts for worked examples: the problem as the question, and the working as the answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.formula_symbols import list_text_symbols
from flashgen.generator.drafting.wording import (
    count_words,
    format_statement,
    has_anaphoric_start,
    is_complete,
    remove_connectives,
)
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    MATH,
    FormulaTable,
    capitalize_text,
    has_math,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_TASK = re.compile(
    r"(?:^|, (?=[a-z]))(?i:find|compute|calculate|evaluate|solve|determine|simplify|differentiate"
    r"|integrate|expand|factor|convert|estimate)\b|\?\W*$"
)
_RESULT = re.compile(
    r"(?:(?P<premise>(?:If|For|With|Given|When|Let)\b.*?)(?:,? then|,) )??(?:Then,? )?(?:[Ww]e "
    r"(?:have|get|find):? )?"
    rf"(?:(?P<subject>(?i:the|its|their) [^,;:]{{3,100}}?) (?P<verb>is|are)(?: given by)?:? )?"
    rf"(?P<formula>{MATH})"
    r"(?: [\w/]{1,10})?\.?"
)
_NUMBER = re.compile(r"(?<!_)(?<!_\{)\d")
_GENERAL_STATEMENT = re.compile(r"(?:Any|Every|All|No) ")
_STEPS = re.compile(r"^(?:Then|We)\b.*\b(?:so|hence|thus|therefore),? ")
_INLINE_EXAMPLE = re.compile(r"For (?:example|instance),? (.*)")
_MAX_ANSWER_WORD_COUNT = 70


def draft_examples(
    block: Block, following: Sequence[Block], formulas: FormulaTable
) -> Iterator[Draft]:
    sentences = block.sentences
    indexes = [n for n, it in enumerate(sentences[:5]) if _is_task(it, formulas)]
    if not indexes:
        yield from _draft_result(block, sentences, formulas)
        return
    end_index = next(n for n in count(indexes[0]) if n not in indexes)
    problem, working = sentences[:end_index], sentences[end_index:]
    if following and following[0].kind in ("solution", "proof"):
        problem, working = sentences, following[0].sentences
    question, answer = format_statement(problem), format_statement(working)
    is_long = count_words(answer) > _MAX_ANSWER_WORD_COUNT or len(re.findall(DISPLAY, answer)) > 4
    if is_long or has_anaphoric_start(question) or any(sentence.items for sentence in problem):
        return
    is_partial = question.count("?") > max(len(working), len(re.findall(MATH, answer)))
    if has_math(answer) and is_complete(working[-1]) and not is_partial:
        yield Draft("example", block, block.line, question, answer)


def _is_task(sentence: Sentence, formulas: FormulaTable) -> bool:
    """An imperative that goes on to its result, as in `Compute the sum: 1 + 2 = 3`, is a step."""
    step = re.match(rf"(?:Compute|Calculate|Evaluate)[^:]*: ({MATH})", sentence.text)
    is_step = step and re.search(r"(?:=|\\approx) ?-?[\d.]+$", formulas.get_tex(step[1]))
    return bool(_TASK.search(sentence.text)) and not is_step


def draft_inline_examples(block: Block, formulas: FormulaTable) -> Iterator[Draft]:
    """Draft a sentence such as `For example, $3! = 6$`."""
    for sentence in block.sentences:
        if match := _INLINE_EXAMPLE.fullmatch(sentence.text):
            yield from _draft_result(
                block, [sentence._replace(text=capitalize_text(match[1]))], formulas
            )


def _draft_result(
    block: Block, sentences: Sequence[Sentence], formulas: FormulaTable
) -> Iterator[Draft]:
    """Draft an example that poses no problem, by asking for the first value that it computes."""
    for index, sentence in enumerate(sentences[:4]):
        # The steps before `so` belong to the working.
        text = remove_connectives(sentence.text)
        if _GENERAL_STATEMENT.match(text):
            return  # it would be shown as the problem's data
        match = _RESULT.fullmatch(text) or _RESULT.fullmatch(_STEPS.sub("", text))
        tex = formulas.get_tex(match["formula"]) if match else ""
        sides = split_formula(tex)
        if not match or not _NUMBER.search(sides[1] if sides else tex) or r"\begin{al" in tex:
            continue
        if match["subject"]:
            request = f"what {match['verb']} {match['subject'][0].lower()}{match['subject'][1:]}?"
        elif (
            sides
            and not (re.fullmatch(r"[\d.]+", sides[0]) or "mod" in sides[1])
            and re.match(r" ?(?:=(?!_)|\\approx)", tex[len(sides[0]) :])
        ):
            request = f"what is {formulas.add_formula(sides[0])}?"
        else:
            continue
        request = f"{match['premise']}, {request}" if match["premise"] else capitalize_text(request)
        question = f"{join_sentences(sentences[:index])} {request}".strip()
        is_unknown = (
            not match["subject"] and sides and _is_unnamed(sides[0], question[:-2], formulas)
        )
        has_input = re.search(r"\d", formulas.restore_text(question))
        if has_input and not (is_unknown or has_anaphoric_start(question)):
            answer = text if _STEPS.match(text) else text[text.rindex(match["formula"]) :]
            yield Draft(
                "example",
                block,
                sentence.line,
                question,
                capitalize_text(answer.removeprefix("Then ")),
            )
        return


def _is_unnamed(tex: str, problem: str, formulas: FormulaTable) -> bool:
    """Return True if `tex` is one letter, and the text `problem` does not mention it."""
    return bool(re.fullmatch(r"[a-zA-Z]", tex)) and tex not in list_text_symbols(problem, formulas)
