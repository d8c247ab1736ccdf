"""Turns a statement such as `The area of a circle is …` into a question for the checker."""

import re
from collections.abc import Iterator

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import split_premise
from flashgen.generator.drafting.symbols import SymbolDeclarations
from flashgen.generator.drafting.wording import format_statement, remove_connectives
from flashgen.generator.reading.lecture import Lecture
from flashgen.generator.reading.masked_text import INLINE, MATH, remove_emphasis
from flashgen.generator.reading.sentences import Sentence

# Without `of a …` or a symbol, the statement may be about a special case.
_STATEMENT = re.compile(
    rf"[Tt]he (?P<subject>[\w -]{{3,40}} (?:of|from|for) (?:an? |{INLINE})[^,;:]{{0,60}}?)"
    rf" is(?: given by)?:? (?P<formula>{MATH})\.?"
)


def draft_stated_formulas(lecture: Lecture) -> Iterator[Draft]:
    """Each question starts with the earlier sentences of its block, which may restrict it."""
    declarations = SymbolDeclarations(lecture.blocks, lecture.formulas)
    for block in lecture.blocks:
        for index, sentence in enumerate(block.sentences * (block.kind in ("prose", "theorem"))):
            premise, clause = split_premise(remove_connectives(remove_emphasis(sentence.text)))
            if match := _STATEMENT.fullmatch(clause):
                request = f"{premise}, what".removeprefix(", ") + f" is the {match['subject']}?"
                context = block.sentences[max(index - 6, 0) : index]
                question = format_statement([*context, Sentence(sentence.line, request)])
                draft = Draft("formula", block, sentence.line, question)
                yield declarations.add_declarations(draft)._replace(answer=match["formula"])
