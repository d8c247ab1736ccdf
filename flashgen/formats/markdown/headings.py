"""A heading as the question, and its section as the answer. The title names the deck."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashgen.core.strings import substitute
from flashgen.formats.markdown.document import Document, is_blank, make_heading_tags
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    format_excerpt,
)

_QUESTION = re.compile(
    r"[?？؟]|^\W*(?:what|why|how|when|which|who|define|explain|describe)\b", re.I
)
_MAX_ANSWER_CHARACTERS = 500


class _Section(NamedTuple):
    level: int
    title: str
    start: int
    body_start: int
    end: int


def count_questions(document: Document) -> tuple[int, int]:
    """Return the number of question headings that have a body, and of all that have one."""
    sections = [it for it in _split_sections(document) if _get_body(document, it)]
    return sum(map(_is_question, sections)), len(sections)


def matches_document(document: Document) -> bool:
    """Return True if several headings are questions, and they are the majority."""
    question_count, section_count = count_questions(document)
    return question_count > 1 and 2 * question_count > section_count


def has_introduction(document: Document) -> bool:
    """Return True if there is text before the first heading, or below a title."""
    first, *others = _split_sections(document)
    is_title = not _is_question(first) and all(first.level < it.level for it in others)
    has_preamble = not all(map(is_blank, document.iter_lines(0, first.start)))
    return has_preamble or (is_title and bool(_get_body(document, first)))


def count_short_sections(document: Document) -> int:
    """Return the number of sections if most are as short as an answer, and otherwise 0."""
    sizes = sorted(filter(None, (len(_get_body(document, s)) for s in _split_sections(document))))
    is_short = len(sizes) > 1 and sizes[len(sizes) * 3 // 4] < _MAX_ANSWER_CHARACTERS
    return len(sizes) if is_short else 0


def has_identified_cards(document: Document) -> bool:
    """Return True if a question section has an id comment, or most sections have one."""
    sections = [it for it in _split_sections(document) if _get_body(document, it)]
    identified = [it for it in sections if _has_id(document, it)]
    return any(map(_is_question, identified)) or 2 * len(identified) > len(sections) > 1


def read_notes(document: Document, *, is_selective: bool = False) -> Iterator[ImportItem]:
    """If `is_selective`, read only the sections that are questions or have an id comment."""
    sections = _split_sections(document)
    deck, tags = "", tuple[str, ...]()
    if sections and not all(map(is_blank, document.iter_lines(0, sections[0].start))):
        yield ImportDiagnostic(1, "the text before the first heading is on no card")
    has_levels = len({section.level for section in sections}) > 1
    index = 0
    while index < len(sections):
        section = sections[index]
        is_title = has_levels and section.level == 1 and not _is_question(section)
        index += 1
        # A question's own subheadings, such as `Proof`, are part of its answer.
        while index < len(sections) and _is_part_of_answer(sections[index], section):
            section, index = section._replace(end=sections[index].end), index + 1
        body, line = _get_body(document, section), document.get_line_number(section.start)
        has_children = index < len(sections) and sections[index].level > section.level
        is_group = has_children and (is_title or not body)
        if is_selective and not (is_group or _is_question(section) or _has_id(document, section)):
            continue
        document.consume_range(section.start, section.end)
        if is_title and has_children:
            deck, tags = section.title, ()
            if body:
                document.discarded_texts.append(body)
                yield ImportDiagnostic(
                    line, f"{format_excerpt(body)} is under the title, and is on no card"
                )
        elif has_children and not body:
            tags = make_heading_tags(section.title)
        else:
            question, body = section.title.removeprefix("Q: "), body.removeprefix("A: ")
            yield ImportedNote(line, question, body, deck=document.deck or deck, tags=tags)


def _has_id(document: Document, section: _Section) -> bool:
    return document.count_unread_ids(section.body_start, section.end) > 0


def _is_part_of_answer(section: _Section, parent: _Section) -> bool:
    is_nested = section.level > parent.level > 1
    return is_nested and _is_question(parent) and not _is_question(section)


def _is_question(section: _Section) -> bool:
    return bool(_QUESTION.search(section.title))


def _split_sections(document: Document) -> list[_Section]:
    headings = list(document.headings.values())
    ends = [*(heading.start for heading in headings[1:]), len(document.text)]
    return [
        _Section(it.level, _strip_title(document.get_text(it.title)), it.start, it.end, end)
        for it, end in zip(headings, ends, strict=False)
    ]


def _strip_title(text: str) -> str:
    return substitute(r" #+$", "", text.strip())


def _get_body(document: Document, section: _Section) -> str:
    lines = document.iter_lines(section.body_start, section.end)
    nonempty_lines = [line for line in lines if not is_blank(line) and not document.is_rule(line)]
    return document.text[nonempty_lines[0].start : nonempty_lines[-1].end] if nonempty_lines else ""
