"""Detects questions in plain text by their wording or numbering."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from flashgen.formats.markdown.document import Segment

LIST_ITEM = re.compile(r"\s*(?:[•●▪‣·◦○]|[-*+] )")
NUMBER = re.compile(r" {0,2}(?:\*\*)?(?:Q|\()?(\d{1,4})[.)](?:\*\*)?[ \t]+(?=\S)")

_QUESTION_END = re.compile(r"[?？؟][*_)\s]*(?:\([^()]*\))?\Z")
_VERBS = "Define|Explain|Describe|State|Name|List|Compare|Derive|Prove|Give"
_IMPERATIVE = re.compile(
    rf"(?:{_VERBS}) [^\n]*[.:]\Z|(?:What|Why|How|When|Which|Who|Where)\b[^\n.]*\? [^\n.?]*\.\Z"
)
# Answers can start with these too, so they mark a question only after a number.
_NUMBERED_IMPERATIVE = re.compile(
    rf"(?i)(?:briefly )?(?:{_VERBS}|Calculate|Compute|Evaluate|Solve|Simplify|Find|Show|Write|Draw"
    r"|Sketch|Identify|Outline|Discuss|Contrast|Distinguish|Differentiate|Summari[sz]e|Translate"
    r"|Convert|Determine|Suggest|Justify|True or false|What|Why|How|Which|Who)\b"
)
_MAX_QUESTION_CHARACTERS = 500


def is_question(segment: Segment) -> bool:
    text = segment.masked
    return (
        len(text) < _MAX_QUESTION_CHARACTERS
        and not text.startswith("#")
        and bool(_QUESTION_END.search(text))
        and not LIST_ITEM.match(text.rpartition("\n")[2])
    )


def is_imperative(segment: Segment) -> bool:
    text = segment.masked.strip()
    return len(text) < _MAX_QUESTION_CHARACTERS // 3 and bool(_IMPERATIVE.match(text))


def find_numbered_questions(lines: Sequence[Segment]) -> set[int]:
    """Return their offsets. If half of a series is worded as questions, all of it counts."""
    series = list(_find_numbered_lines(lines))
    is_quiz = 2 * sum(map(_has_question_wording, series)) >= len(series)
    return {line.start for line in series if is_quiz or _has_question_wording(line)}


def _find_numbered_lines(lines: Sequence[Segment]) -> Iterator[Segment]:
    """Yield the numbered lines that have text below them and are not list items in an answer."""
    numbered = [
        (index, int(it[1])) for index, line in enumerate(lines) if (it := NUMBER.match(line.masked))
    ]
    question = item = 0  # the last number of each
    for (index, number), (next_index, next_number) in pairwise([*numbered, (len(lines), 0)]):
        has_answer = next_index > index + 1 or next_number == 1
        follows_question = index > 0 and _expects_answer(lines[index - 1])
        if number == 1:
            starts_card = not follows_question and (
                _has_question_wording(lines[index]) or not question
            )
        elif number == question + 1:
            starts_card = number != item + 1 or next_number != number
        else:
            starts_card = number != item + 1 and _has_question_wording(lines[index])
        is_unanswered = number == question + 1 != item + 1 and _has_question_wording(lines[index])
        if starts_card and (has_answer or is_unanswered):
            question, item = number, 0
            yield lines[index]
        else:
            item = number


def _expects_answer(line: Segment) -> bool:
    return _has_question_wording(line) or is_imperative(line) or line.masked.rstrip().endswith(":")


def _has_question_wording(line: Segment) -> bool:
    number = NUMBER.match(line.masked)
    return is_question(line) or bool(
        number and _NUMBERED_IMPERATIVE.match(line.masked, number.end())
    )
