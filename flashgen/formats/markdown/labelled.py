"""Sides typed after labels, such as `Question:` and `Answer:`, `Front:` and `Back:`, `**Q:**`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flashgen.core.strings import splice
from flashgen.formats.markdown.document import LIST_MARKER, Document, Segment
from flashgen.formats.markdown.fields import build_note, get_field_role
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT
from flashgen.formats.markdown.normalization import convert_bullets, remove_indentation
from flashgen.model.imported_note import ImportDiagnostic, ImportItem, format_excerpt

_NAME = (
    r"(?P<stars>\*{0,3}|__)(?P<name>[^\W\d_]{1,12}(?: [^\W\d_]{1,8})??)(?P<number> ?\d{1,4})?"
    r"(?P<closed>(?P=stars))?(?P<sign>[:：](?!:)|\.(?=[ *]))(?P<shut>(?P=stars))?[ \t]*"
)
_LABEL = re.compile(rf"[ \t]{{0,8}}(?:{LIST_MARKER})?{_NAME}")
_LABEL_IN_LINE = re.compile(rf"(?<=\s){_NAME}")
_OPTIONAL_ROLES = ("tags", "extra")
_ROLES = ("question", "answer", *_OPTIONAL_ROLES)
_CARD_NUMBER = re.compile(r"(?i)[\W_]*(?:(?:flash ?)?card|question) #?\d+[\W_]*\Z")
_HASHCARD = re.compile(r"(?m)^[ACS][:：]")
_MAX_PARAGRAPHS_PER_CARD = 8


class _Label(NamedTuple):
    role: str
    match: re.Match[str]


def matches_document(document: Document) -> bool:
    """Return False for prose with a few questions, and for hashcards whose answers have labels."""
    candidates = list(_split_cards(document))
    min_labelled_count = max(len(_HASHCARD.findall(document.masked)), 1)
    max_labelled_count, card_count = len(candidates), 0
    for card_lines in candidates:
        labels = _find_labels(document, card_lines)[:2]
        card_count += len(labels) == 2
        max_labelled_count -= len(labels) < 2 or all(map(_is_hashcards, labels))
        if max_labelled_count < min_labelled_count:
            break
    if max_labelled_count < min_labelled_count:
        return False
    is_dense = card_count * _MAX_PARAGRAPHS_PER_CARD >= sum(1 for _ in document.iter_paragraphs())
    return is_dense or document.count_unread_ids() > 0


def read_notes(document: Document) -> Iterator[ImportItem]:
    for card_lines in _split_cards(document):
        start, end = card_lines[0].start, card_lines[-1].end
        line = document.consume_range(start, end)
        if labels := _find_labels(document, card_lines):
            ends = [*(label.match.start() for label in labels[1:]), end]
            fields = [
                (label.role, _get_field_text(document, label.match, field_end))
                for label, field_end in zip(labels, ends, strict=True)
            ]
            note = build_note(line, fields)
            yield note._replace(tags=document.get_section_tags(start) + note.tags)
        else:
            document.discarded_texts.append(document.text[start:end])
            excerpt = format_excerpt(document.text[start:end])
            yield ImportDiagnostic(line, f"{excerpt} is outside any card")


def remove_answer_label(text: str) -> str:
    match = _LABEL.match(text)
    if match and _get_role(match) == "answer" and match["sign"] != ".":
        return text[match.end() :]
    return text


def _is_hashcards(label: _Label) -> bool:
    text, start = label.match.string, label.match.start()
    return text[start : start + 2] in ("Q:", "A:", "Q：", "A：") and text[start - 1] == "\n"


def _split_cards(document: Document) -> Iterator[list[Segment]]:
    """Yield the lines from each question label up to the next one or a separator."""
    card_lines: list[Segment] = []
    first_name = ""
    for line in document.nonblank_lines:
        name, is_card_number = _classify_line(line.masked)
        first_name = first_name or name
        # `Term:` or `Text:` may be part of a card in a file that asks with another label.
        starts_card = name and name in (first_name, "q", "question", "front")
        is_boundary = line.start in document.headings or document.is_rule(line)
        is_separator = not name and (is_boundary or is_card_number)
        if card_lines and (starts_card or is_separator):
            yield card_lines
            card_lines = []
        if not is_separator:
            card_lines.append(line)
    if card_lines:
        yield card_lines


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _classify_line(masked: str) -> tuple[str, bool]:
    """Return the name of the line's question label, if any, and whether it numbers a card."""
    label = _LABEL.match(masked)
    name = label["name"].casefold() if label and _get_role(label) == "question" else ""
    return name, bool(_CARD_NUMBER.match(masked))


def _find_labels(document: Document, card_lines: list[Segment]) -> list[_Label]:
    """Return the labels of the question, the answer and later fields; none without a question."""
    matches = (_LABEL.match(document.masked, line.start, line.end) for line in card_lines)
    labels = [_Label(_get_role(match), match) for match in matches if match and _get_role(match)]
    if not labels or labels[0].role != "question" or labels[0].match.start() != card_lines[0].start:
        return []
    question = labels[0]
    candidates = _LABEL_IN_LINE.finditer(document.masked, question.match.end(), card_lines[0].end)
    answers = [label for label in labels if label.role == "answer"] or [
        _Label("answer", it) for it in candidates if _get_role(it) == "answer" and it["sign"] != "."
    ]
    if not answers:
        return [question]
    # `A.` may be the first of several options, which `Answer:` follows.
    answer = max(answers, key=lambda it: it.match["name"].casefold() == "answer")
    later_labels = (it for it in labels if it.match.start() > answer.match.start())
    return [question, answer, *(it for it in later_labels if it.role in _OPTIONAL_ROLES)]


def _get_role(label: re.Match[str]) -> str:
    role = get_field_role(label["name"]) or ""
    # A word before a full stop ends a sentence, unless it is numbered or a single letter.
    is_sentence = label["sign"] == "." and not (label["number"] or label["name"] in ("Q", "A"))
    return role if role in _ROLES and not is_sentence else ""


def _get_field_text(document: Document, label: re.Match[str], end: int) -> str:
    text = document.text[label.end() : end]
    # If the stars are still open, the whole line is bold.
    if not (label["closed"] or label["shut"]) and (index := text.find(label["stars"])) >= 0:
        text = splice(text, [(index, index + len(label["stars"]), "")])
    first, _, rest = text.partition("\n")
    return convert_bullets(first + "\n" + remove_indentation(rest))
