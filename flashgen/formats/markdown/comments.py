"""flashgen's own comments, such as `<!-- flashgen id: limits-3f2a -->`, which hold card keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

KEYS = ("id", "ignore", "verify", "given", "task")

_OPENER = re.compile(rf"(?i)(<!--|%%)\s*flashgen(?::|(?=[\s>]+(?:\w+:|(?:{'|'.join(KEYS)})\b)))")
_SETTING = re.compile(r"(?m)^[ \t>]*+([^\s:=]*+)[ \t]*+[:=]?(.*)")
_LINE_PREFIX = re.compile(r"[ \t>]*")
_LINE_SUFFIX = re.compile(r"[ \t]*\n")


class Comment(NamedTuple):
    start: int  # the range to remove, including the adjacent space or the whole line
    end: int
    is_own_line: bool
    line_count: int  # the line breaks in that range
    opener: str
    settings: list[tuple[str, str]]  # each key with its value

    @property
    def has_id(self) -> bool:
        return any(key.lower() == "id" for key, _ in self.settings)


def find_comments(text: str, masked: str) -> Iterator[Comment]:
    """Yield the comments of `text` that start outside math and code."""
    position = 0
    unclosed = set()
    for opener in _OPENER.finditer(masked):
        closer, start = "%%" if opener[1] == "%%" else "-->", opener.start()
        if start < position or closer in unclosed:
            continue
        if (close := text.find(closer, opener.end())) < 0:
            unclosed.add(closer)
            continue
        end = close + len(closer)
        line_start = text.rfind("\n", max(position - 1, 0), start) + 1 or position
        starts_line = text[line_start - 1] == "\n" and _LINE_PREFIX.fullmatch(
            text, line_start, start
        )
        suffix = starts_line and _LINE_SUFFIX.match(text, end)
        if suffix:
            start, end = line_start, suffix.end()
        elif starts_line:
            end += text[end] == " "
        else:
            start -= text[start - 1] == " "
        settings = _parse_settings(text[opener.end() : close])
        line_count = text.count("\n", start, end)
        yield Comment(start, end, bool(suffix), line_count, text[slice(*opener.span())], settings)
        position = end


def format_comment(key: str, value: str) -> str:
    """Return a comment to insert after text. It must not start a line."""
    return f" <!-- flashgen {key}: {value} -->"


def _parse_settings(body: str) -> list[tuple[str, str]]:
    matches = (match for match in _SETTING.finditer(body) if match[0].strip(" \t>"))
    return [(body[slice(*it.span(1))], body[slice(*it.span(2))].strip()) for it in matches]
