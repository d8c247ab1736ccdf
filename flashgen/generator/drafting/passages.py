"""A sentence in its surroundings, and the complete statement that it belongs to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from flashgen.generator.drafting.formula_symbols import parse_symbols
from flashgen.generator.drafting.grammar import VERB
from flashgen.generator.drafting.wording import (
    count_words,
    has_reference,
    is_assumption,
    is_complete,
    is_narrative,
    is_remark,
    is_topic,
)
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    FormulaTable,
    capitalize_text,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

# The statement is incomplete without a sentence that starts like this.
_COMPLETION = re.compile(
    r"(?i)(?:where|here|then|such that|with|for (?:all|some|every)|otherwise|additionally"
    rf"|in addition|aka|(?:it|they|these \w+) (?:must|cannot|satisf\w+))\b|{DISPLAY}"
    rf"|{INLINE}[.,]?$|{INLINE} (?:is|are|denotes) the (?!set)|however, if |«[^«»]+» also written"
    rf"|{INLINE},? (?:if|otherwise) (?!and only)"  # a further case
)
_ELABORATION = re.compile(
    r"(?i)\(|i\.e\.|(?:that is|in other words|(?:more )?(?:formally|precisely|specifically)"
    r"|equivalently|in symbols|mathematically|usually|(?:we|it is) (?:\w+ )?(?:write|written"
    r"|denoted?|given|defined|calculated|computed)|denoted|this means|moreover|furthermore)\b"
)
_COMPLETING_ITEM = re.compile(rf"(?i)(?:where|here|i\.e|that is|formally|such that)\b|{DISPLAY}")
_PRONOUN_START = re.compile(r"(?:It|Its|They|This|These|The (?:formula|equation))\b")
_LIST_ANNOUNCEMENT = re.compile(
    r"(?:[:,-]»?|\b(?:an?|the|is|are|iff?|when|[Ww]here|that|then|by|as|of|with|has|have|satisf\w+"
    r"|called|be|and))$|following|as follows|\b(?:conditions|properties(?! of .*\.$)|axioms)\b"
    r"|\b(?:such that|iff?|where)(?: \([^()]*\)|[ .;…–—=>»-]{1,2})$"
    rf"|\b(?:that|if|when),? (?:given|for (?:all|any|each|every)) [^,.]*{INLINE}$"
)
_PROPERTY_LIST = re.compile(r"(?:\w+ ){0,3}?[Pp]roperties(?: of (?!.* (?:is|are) )[^,]{3,60})?")
_FINAL_EXAMPLE = re.compile(r"[,;]? \(?(?:e\.g\.|for example|as shown|as in|see)[, ][^«]*$")
_WINDOW_SIZE = 8  # in sentences
_MAX_ELABORATED_WORD_COUNT = 65


class Passage(NamedTuple):
    block: Block
    formulas: FormulaTable
    sentence: Sentence
    before: Sequence[Sentence] = ()  # in the same paragraph or list item
    after: Sequence[Sentence] = ()
    previous: Sequence[Sentence] = ()  # the paragraph or list item before that one
    following: Sequence[Sentence] = ()  # the paragraph after it
    parent: "Passage | None" = None  # the sentence that introduces the enclosing list

    def list_siblings(self, sentences: Sequence[Sentence]) -> Iterator["Passage"]:
        """Yield a passage for each of `sentences`, which form one paragraph or list item."""
        for index, sentence in enumerate(sentences):
            before = sentences[max(index - _WINDOW_SIZE, 0) : index]
            after = sentences[index + 1 : index + _WINDOW_SIZE]
            yield self._replace(sentence=sentence, before=before, after=after)

    def list_children(self) -> Iterator["Passage"]:
        """Yield a passage for each sentence of the list that follows the sentence."""
        items = self.sentence.items
        for previous, item in zip([(), *items], items, strict=False):
            child = self._replace(previous=previous, following=(), parent=self)
            yield from child.list_siblings(item)

    def list_assumptions(self) -> list[Sentence]:
        """Return the governing sentences such as `Let …`. In prose, they must be adjacent."""
        if self.block.kind == "prose":
            adjacent = takewhile(
                lambda it: is_assumption(it) and not it.items, reversed(self.before)
            )
            own = list(adjacent)[::-1]
        else:
            settings = filter(is_assumption, self.before)
            own = [it if is_list_announced(it) else it._replace(items=()) for it in settings]
        if not self.parent:
            return own
        lead = self.parent.sentence._replace(items=())
        if self.block.kind == "prose" and not (is_list_announced(lead) or is_assumption(lead)):
            return own
        return [*self.parent.list_assumptions(), *filter(is_assumption, [lead]), *own]

    def get_property_heading(self) -> str:
        """Return the title of the list of properties that the sentence is in, or ""."""
        if not self.parent:
            return ""
        block = self.block
        candidates = (self.parent.sentence.text, block.title or block.section)
        titles = (remove_emphasis(it).rstrip(":") for it in candidates)
        heading = next(filter(_PROPERTY_LIST.fullmatch, titles), "")
        is_bare = re.fullmatch(r"(?i)(?:(?:key|basic|some|\w+ant|useful) )?properties", heading)
        topics = (it for it in (block.section, block.outer_section) if is_topic(it))
        return next(topics, heading) if is_bare else heading

    def get_list_topic(self) -> str:
        """Return the term that the enclosing list is indented below, or ""."""
        lead = remove_emphasis(self.parent.sentence.text).rstrip(":") if self.parent else ""
        is_clause = has_math(lead) or re.search(rf"\b(?:{VERB}|means)\b", lead)
        is_repeated = lead.casefold() in self.sentence.text.casefold()
        return lead if is_topic(lead) and not (is_clause or is_repeated) else ""

    def replace_text(self, text: str) -> "Passage":
        """Return the passage with `text`, such as the part after a label, as its sentence."""
        return self._replace(sentence=self.sentence._replace(text=capitalize_text(text)))

    def take_legend(self) -> list[Sentence]:
        """Return the next sentence if it names the symbols of this one."""
        sentences = [*self.after, *self.following][:1]
        return [
            it
            for it in sentences
            if re.match(r"(?i)where|here(?! is)", it.text) and is_complete(it)
        ]

    def take_statement(self) -> list[Sentence]:
        """Return the sentence and those that continue it, or none if its end is missing."""
        is_labelled = self.block.kind == "definition"
        statement = [_remove_remarks(self.sentence, is_labelled=is_labelled)]
        for index, sentence in enumerate([*self.after, *self.following[:2]]):
            is_adjacent = index < len(self.after)
            if not _is_continuation(statement, sentence, self.formulas, is_adjacent=is_adjacent):
                break
            statement.append(_remove_remarks(sentence, is_labelled=is_labelled))
        return statement if is_complete(statement[-1]) else []


def flatten_passages(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Yield each passage, followed by those of its list."""
    for passage in passages:
        yield passage
        yield from flatten_passages(passage.list_children())


def is_list_announced(sentence: Sentence) -> bool:
    """Return True if the list after `sentence` is part of it, and not a series of remarks."""
    is_hypothesis = re.fullmatch(r"(?:[Ii]f|For) (?!.* then )[^,.]*", sentence.text)
    return bool(not sentence.text or is_hypothesis or _LIST_ANNOUNCEMENT.search(sentence.text))


def _remove_remarks(sentence: Sentence, *, is_labelled: bool) -> Sentence:
    """In a labelled definition, a list item that starts with a symbol describes a component."""
    if (example := _FINAL_EXAMPLE.search(sentence.text)) and has_reference(example[0]):
        sentence = sentence._replace(text=f"{sentence.text[: example.start()]}.")
    if is_list_announced(sentence) or is_assumption(sentence):
        return sentence
    is_tuple = re.search(r"\b(?:tuple|triple|pair)\b", sentence.text)
    needs_formula = not has_math(sentence.text)

    def is_part(item: Sequence[Sentence]) -> bool:
        is_formula = needs_formula and re.fullmatch(rf"{INLINE}\W*", item[0].text)
        is_component = (is_labelled or is_tuple) and re.match(
            rf"{INLINE}|[Ff]or (?:all|every) ", item[0].text
        )
        return bool(is_formula or is_component or _COMPLETING_ITEM.match(item[0].text))

    return sentence._replace(items=tuple(takewhile(is_part, sentence.items)))


def _is_continuation(
    statement: list[Sentence], sentence: Sentence, formulas: FormulaTable, *, is_adjacent: bool
) -> bool:
    """`is_adjacent` says that `sentence` is in the same paragraph as the end of `statement`."""
    text, last = sentence.text, statement[-1]
    if has_reference(join_sentences([sentence])):
        return False
    if all(is_assumption(it) and not it.items for it in statement) and "«" not in last.text:
        return True
    if not is_complete(last):
        return bool(is_adjacent and has_math(text))
    if is_remark(sentence) or re.match(r"(?:An? |The )?«[^«»]+»(?! also)|.* called ", text):
        return False
    if _COMPLETION.match(text) and not is_narrative(text):
        is_concluded = text.startswith("Then") and not re.match("If|Let|Suppose", statement[0].text)
        return is_adjacent or not (is_concluded or re.match(rf"With|For|{INLINE} ", text))
    has_formula = re.search(DISPLAY, join_sentences(statement)) or last.items
    is_formula = re.search(DISPLAY, text) and not has_formula
    is_short = count_words(join_sentences([*statement, sentence])) <= _MAX_ELABORATED_WORD_COUNT
    if is_formula and _is_equation_for(sentence, statement[0], formulas):
        return True
    if _ELABORATION.match(text):
        return bool(is_formula or (is_short and is_adjacent and not has_formula))
    is_pronoun = _PRONOUN_START.match(text) or re.search(r", it is (?:defined|given)", text)
    is_about_statement = is_pronoun and not is_narrative(text)
    is_next = is_adjacent and is_short and not (statement[1:] or has_formula or sentence.items)
    return bool(is_about_statement and (is_formula or is_next))


def _is_equation_for(sentence: Sentence, definition: Sentence, formulas: FormulaTable) -> bool:
    """Return True if `sentence` displays the value of the symbol after the term of `definition`."""
    symbol = re.search(f"» ({INLINE})", definition.text)
    display = re.search(DISPLAY, sentence.text)
    if not (symbol and display) or is_narrative(sentence.text):
        return False
    equation = parse_symbols(formulas.get_tex(display[0]))
    head = parse_symbols(formulas.get_tex(symbol[1])).head
    return bool(head) and (equation.head, equation.relation) == (head, "=")
