"""Cards pasted as plain text: short headings, and questions, each followed by its answer."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from textwrap import dedent

from flashgen.formats.markdown.document import Document, Segment, is_blank, make_heading_tags
from flashgen.formats.markdown.labelled import remove_answer_label
from flashgen.formats.markdown.normalization import convert_bullets
from flashgen.importers.markdown.questions import (
    LIST_ITEM,
    NUMBER,
    find_numbered_questions,
    is_imperative,
    is_question,
)
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    format_excerpt,
    make_notice,
)

_HEADING = re.compile(r"#+ .*|(?![a-z•\x01\x02])[^\s=]+(?: [^\s=\x01\x02]+){0,7}(?<![.,;:!?。])")
_MAX_SEGMENTS_PER_CARD = 8


def matches_document(document: Document) -> bool:
    segments, numbered = _split_segments(document)
    question_count = sum(is_question(it) or it.start in numbered for it in segments[:-1])
    imperative_count = sum(map(is_imperative, segments[:-1]))
    question_count += imperative_count if imperative_count > 1 else 0
    return question_count > 0 and question_count * _MAX_SEGMENTS_PER_CARD >= len(segments)


def read_notes(document: Document) -> Iterator[ImportItem]:
    segments, numbered = _split_segments(document)
    tags: tuple[str, ...] = ()
    card: list[Segment] = []
    for index, segment in enumerate(segments):
        following = segments[index + 1] if index + 1 < len(segments) else None
        is_next_question = following and (following.start in numbered or _starts_card(following))
        has_answer = following and not is_next_question
        is_numbered = segment.start in numbered
        # The segment directly after a question is always its answer.
        if len(card) == 1 and not is_numbered and not (is_question(segment) and has_answer):
            card.append(segment)
        elif is_numbered or is_question(segment) or (is_imperative(segment) and has_answer):
            yield from _build_note(document, card, tags)
            card = [segment]
        elif _is_heading(segment) and (
            (is_next_question and not _continues_answer(card, segment))
            or (not card and following)
            or segment.masked[0] == "#"
        ):
            if segment.masked[0] != "#" and (short_line_count := _count_short_lines(card)):
                # One short line is a whole answer more often than not, in a text with headings.
                ends_answer = short_line_count > 1 or not tags
                yield _report_ambiguous_heading(document, segment, ends_answer=ends_answer)
                if ends_answer:
                    card.append(segment)
                    continue
            yield from _build_note(document, card, tags)
            card, tags = [], make_heading_tags(segment.masked)
        elif card:
            card.append(segment)
        elif document.get_text(segment).strip() != document.title:
            text = format_excerpt(document.get_text(segment))
            line = document.get_line_number(segment.start)
            yield ImportDiagnostic(line, f"{text} follows no question")
    yield from _build_note(document, card, tags)


def _build_note(
    document: Document, card: list[Segment], tags: tuple[str, ...]
) -> Iterator[ImportedNote]:
    if card:
        question = document.get_text(card[0]).strip()
        if number := NUMBER.match(question):
            question = "**" * (number[0].count("**") % 2) + question[number.end() :]
        answer = remove_answer_label(dedent(document.text[card[0].end : card[-1].end]).strip())
        line = document.consume_range(card[0].start, card[-1].end)
        yield ImportedNote(line, question, convert_bullets(answer), tags=tags)


def _split_segments(document: Document) -> tuple[list[Segment], set[int]]:
    """Return the segments, and the offsets of the numbered questions.

    Segments are paragraphs, or lines if most answers follow with no blank line.
    """
    lines = [line for line in document.iter_lines() if _has_text(document, line)]
    numbered = find_numbered_questions(lines)
    paragraphs = list(document.iter_paragraphs())
    if sum(map(_starts_card, lines)) > 2 * sum(map(_starts_card, paragraphs)):
        return lines, numbered
    segments = (
        it for paragraph in paragraphs for it in _split_paragraph(document, paragraph, numbered)
    )
    return [segment for segment in segments if _has_text(document, segment)], numbered


def _split_paragraph(
    document: Document, paragraph: Segment, numbered: set[int]
) -> Iterator[Segment]:
    """A numbered question is its own segment, unless the paragraph is one wrapped question."""
    lines = list(document.iter_lines(paragraph.start, paragraph.end))
    if is_question(paragraph) and not any(line.start in numbered for line in lines[1:]):
        yield paragraph
        return
    for _, group in groupby(lines, lambda line: line.start if line.start in numbered else None):
        run = list(group)
        yield document.get_segment(run[0].start, run[-1].end)


def _has_text(document: Document, segment: Segment) -> bool:
    return not is_blank(segment) and not document.is_rule(segment)


def _starts_card(segment: Segment) -> bool:
    return is_question(segment) or is_imperative(segment)


def _continues_answer(card: list[Segment], segment: Segment) -> bool:
    """Return True if no blank line separates `segment` from the answer above it."""
    return bool(card) and segment.start == card[-1].end + 1


def _count_short_lines(card: list[Segment]) -> int:
    """Count the answer's final lines that look like headings or end in a colon."""
    last = reversed(card[1:])
    return sum(1 for _ in takewhile(lambda it: _is_heading(it) or it.masked.endswith(":"), last))


def _report_ambiguous_heading(
    document: Document, segment: Segment, *, ends_answer: bool
) -> ImportDiagnostic:
    interpretation = (
        "the end of an answer. If it is a heading, put `# ` before it"
        if ends_answer
        else "a heading. If it ends the answer above, remove the blank line before it"
    )
    text = format_excerpt(document.get_text(segment))
    line = document.get_line_number(segment.start)
    return make_notice(line, f"{text} was read as {interpretation}")


def _is_heading(segment: Segment) -> bool:
    text = segment.masked.strip()
    return len(text) < 80 and bool(_HEADING.fullmatch(text)) and not LIST_ITEM.match(text)
