"""A text file that the readers process in turn. Each consumes its cards and leaves the rest."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.core.strings import splice
from flashgen.core.tracked_text import get_offset, get_runs
from flashgen.formats.markdown.comments import find_comments
from flashgen.formats.markdown.commonmark import parse_blocks
from flashgen.formats.markdown.html_math import find_anki_math
from flashgen.formats.markdown.masking import COMMENT, MATH, get_groups, mask_document
from flashgen.formats.markdown.vault import Vault
from flashgen.formats.yaml.tree import read_documents
from flashgen.model.data_nodes import DataNode, MappingNode
from flashgen.model.imported_note import ImportDiagnostic, format_excerpt, make_notice

LIST_MARKER = r"(?:[-*+•]|\d+[.)]) +"
# The id or schedule that an Obsidian plugin writes after a card.
CARD_COMMENT = re.compile(r"<!--[ \t]*(?:ID|SR):")

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:[\w#\"'].*\n(?:.*\n){0,200}?)??)\1[ \t]*\n")
_SETTING = re.compile(r"(?![QACP]:)[\w \"'.-]+[:=](?!:)|#")
_TITLE = re.compile(
    r"\s*+(?:# +([^\n\x01\x02]{1,80}?)|([^\W_][\w &'’()-]{1,60}?)(?= *\n\s*\n)) *\n"
)
_NONBLANK_LINE = re.compile(rf"(?m)^(?:[^\S\n]|{COMMENT})*+.+")
_CONTENT = re.compile(".")
_PARAGRAPH = re.compile(r"(?m)(?:^[^\S\n]*\S.*\n?)+")
# A line of tags or a plugin's comment is not a continuation.
_NEXT_PARAGRAPH = re.compile(r"[ \t]*\n(?:[ \t]*\n)++(?!#\w|<!--)(.+)")
_COMMENT_OPENER = re.compile(r"<!--(?![ \t]*(?:ID|SR):)|%%")
# Tools that pass math through Markdown need the backslashes of its delimiters doubled.
DOUBLED_DELIMITER = re.compile(r"(?<!\\)\\(\\[()\[\]])")


class Segment(NamedTuple):
    """A line or a paragraph: its offsets and its masked text."""

    start: int
    end: int
    masked: str


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: Segment


class Document:
    def __init__(
        self, path: Path, text: str, vault: Vault, *, is_format_forced: bool = False
    ) -> None:
        self.path = path
        self.vault = vault
        self.is_format_forced = is_format_forced  # by --format, which skips detection
        self.original_text = text
        self.text = text if text.endswith("\n") else text + "\n"
        self.masked = mask_document(self.text)
        self.comments = list(find_comments(self.text, self.masked))
        self._removed_lines: list[int] = []  # for each line of a comment, the line that follows it
        self._id_offsets: list[int] = []  # in the source, of the character before each id comment
        if self.comments:
            self._remove_comments()
        if "\\\\)" in self.masked or "\\\\]" in self.masked:
            self._undouble_delimiters()
        formulas = find_anki_math(self.text, self.masked)
        ranges = [(start, end) for start, end, _ in formulas if "\n\n" not in self.text[start:end]]
        self.masked = splice(self.masked, ((it, end, MATH * (end - it)) for it, end in ranges))
        self.front_matter: dict[str, Any] = {}
        self.front_matter_text = ""
        self.title = self.deck = ""
        self.tags: tuple[str, ...] = ()
        self.discarded_texts: list[str] = []  # consumed, but on no card
        self._consumed: list[tuple[int, int]] = []
        self._deferred: dict[int, ImportDiagnostic] = {}  # by line

    def read_front_matter(self) -> None:
        match = _FRONT_MATTER.match(self.text)
        if match and (not match[2] or _SETTING.match(match[2])):
            self.front_matter_text = self.text[slice(*match.span(2))]
            entries = _parse_front_matter(match[2]).items()
            self.front_matter = {key.casefold(): value for key, value in entries}
            self.consume_range(*match.span())
            self.remove_consumed()

    def read_title(self) -> None:
        """Read the title from the front matter, or from a short, unpunctuated first line."""
        first = _TITLE.match(self.masked)
        self.title = self.get_string("title") or (first[1] or first[2] if first else "")

    def get_list(self, key: str) -> list[str]:
        """Return a front matter list, which may be written as one string."""
        value = self.front_matter.get(key)
        items = value if isinstance(value, list) else re.split(r"[][,\s]+", self.get_string(key))
        return [item.lstrip("#") for item in items if isinstance(item, str) and item]

    def get_macros(self) -> dict[str, str]:
        """Return the macros of the vault and the front matter, by name without the backslash."""
        own = self.front_matter.get("macros")
        pairs = own.items() if isinstance(own, dict) else ()
        return self.vault.macros | {name.removeprefix("\\"): str(body) for name, body in pairs}

    def get_string(self, key: str) -> str:
        value = self.front_matter.get(key)
        return value if isinstance(value, str) else ""

    def get_line_number(self, offset: int) -> int:
        line = bisect_right(self._line_starts, offset)
        return line + bisect_right(self._removed_lines, line)

    def count_unread_ids(self, start: int = 0, end: int | None = None) -> int:
        """Return the number of id comments that follow unconsumed text in the given range."""
        text = self.text[start:end]
        runs = get_runs(text)
        ends = [*(index for index, _ in runs[1:]), len(text)]
        return sum(
            bisect_left(self._id_offsets, offset + run_end - run_start)
            - bisect_left(self._id_offsets, offset)
            for (run_start, offset), run_end in zip(runs, ends, strict=True)
            if offset is not None
        )

    def consume_range(self, start: int, end: int) -> int:
        """Mark a range for `remove_consumed`, and return the line number of `start`."""
        self._consumed.append((start, end))
        return self.get_line_number(start)

    def remove_consumed(self) -> None:
        """Remove the consumed text but keep its line breaks, so that line numbers stay valid."""
        if not self._consumed:
            return
        ranges: list[list[int]] = []
        for start, end in sorted(self._consumed):
            # Each gap would be another run of offsets, so gaps of only line breaks are removed.
            if ranges and not _CONTENT.search(self.text, ranges[-1][1], start):
                ranges[-1][1] = max(end, ranges[-1][1])
            else:
                ranges.append([start, end])
        edits = [(start, end, "\n" * self.text.count("\n", start, end)) for start, end in ranges]
        self.text, self.masked = splice(self.text, edits), splice(self.masked, edits)
        self._consumed.clear()
        self._clear_caches()

    def report_if_unread(self, offset: int, diagnostic: ImportDiagnostic) -> None:
        """Report `diagnostic` unless a later reader consumes the line at `offset`."""
        self._deferred.setdefault(bisect_right(self._line_starts, offset), diagnostic)

    def report_if_truncated(self, card_line: int, end: int) -> None:
        """Report the text after the blank line at `end`, which may continue the card's answer."""
        if match := _NEXT_PARAGRAPH.match(self.masked, end):
            line = self.get_segment(*match.span(1))
            if not (line.start in self.headings or self.is_rule(line) or is_blank(line)):
                message = (
                    f"the card on line {card_line} ends at the blank line before "
                    f"{format_excerpt(self.get_text(line))}. To join them, remove that line"
                )
                self.report_if_unread(
                    line.start, make_notice(self.get_line_number(line.start), message)
                )

    def get_unread_diagnostics(self) -> list[ImportDiagnostic]:
        lines = self.text.split("\n")
        return [it for line, it in self._deferred.items() if lines[line - 1].strip()]

    @cached_property
    def headings(self) -> dict[int, Heading]:
        """The `#` headings by offset. Underlined ones are excluded, since `---` separates cards."""
        headings = {}
        for block in parse_blocks(self.masked) if re.search(r"#\s", self.masked) else ():
            if block.kind == "Heading":
                start = self.masked.rfind("\n", 0, block.start) + 1
                line = self.masked[start : block.end].removesuffix("\n")
                title, end = line.lstrip().lstrip("#").lstrip(), start + len(line)
                if title and line.lstrip().startswith("#") and "\n" not in line:
                    level, title_start = int(block.attributes["level"][1]), end - len(title)
                    headings[start] = Heading(start, end, level, self.get_segment(title_start, end))
        return headings

    def is_rule(self, segment: Segment) -> bool:
        """`segment` is parsed alone, so that `---` below text is a rule and not an underline."""
        text = segment.masked.rstrip()
        return text.endswith(("-", "*", "_")) and [it.kind for it in parse_blocks(text)] == ["Rule"]

    def _clear_caches(self) -> None:
        for name in ("_line_starts", "headings", "nonblank_lines"):
            self.__dict__.pop(name, None)

    def mask_comments(self) -> None:
        edits, position, unclosed = [], 0, set()
        for opener in _COMMENT_OPENER.finditer(self.masked):
            closer = "%%" if opener[0] == "%%" else "-->"
            if opener.start() < position or closer in unclosed:
                continue
            if (close := self.masked.find(closer, opener.end())) < 0:
                unclosed.add(closer)
                continue
            position = close + len(closer)
            edits.append((opener.start(), position, COMMENT * (position - opener.start())))
        if edits:
            self.masked = splice(self.masked, edits)
            self._clear_caches()

    def iter_lines(self, start: int = 0, end: int | None = None) -> Iterator[Segment]:
        for line in self.masked[start:end].split("\n"):
            yield Segment(start, start + len(line), line)
            start += len(line) + 1

    @cached_property
    def nonblank_lines(self) -> list[Segment]:
        """The lines that have more than whitespace and masked comments."""
        return [Segment(*it.span(), it[0]) for it in _NONBLANK_LINE.finditer(self.masked)]

    def iter_paragraphs(self) -> Iterator[Segment]:
        for match in _PARAGRAPH.finditer(self.masked):
            masked = match[0].rstrip()
            yield Segment(match.start(), match.start() + len(masked), masked)

    def get_segment(self, start: int, end: int) -> Segment:
        return Segment(start, end, self.masked[start:end])

    def get_text(self, segment: Segment) -> str:
        return self.text[segment.start : segment.end]

    def get_groups(self, match: re.Match[str]) -> list[str]:
        return get_groups(match, self.text)

    def get_section_tags(self, offset: int) -> tuple[str, ...]:
        """Return the heading above `offset` as a tag, unless it is the file's title."""
        starts, tags = self._sections
        index = bisect_right(starts, self.get_line_number(offset))
        return tags[index - 1] if index else ()

    @cached_property
    def _sections(self) -> tuple[list[int], list[tuple[str, ...]]]:
        headings = list(self.headings.values())
        if [heading.level for heading in headings].count(1) == 1:
            headings = [heading for heading in headings if heading.level > 1]
        starts = [self.get_line_number(heading.start) for heading in headings]
        return starts, [make_heading_tags(heading.title.masked) for heading in headings]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _remove_comments(self) -> None:
        """No reader sees flashgen's comments, so a comment can't change the card that has it."""
        for comment in self.comments:
            first = bisect_right(self._line_starts, comment.start)
            next_line = first - len(self._removed_lines) + (not comment.is_own_line)
            self._removed_lines += [next_line] * comment.line_count
        offsets = (get_offset(self.text, max(it.start - 1, 0)) for it in self.comments if it.has_id)
        self._id_offsets = [offset for offset in offsets if offset is not None]
        self.text = splice(self.text, ((it.start, it.end, "") for it in self.comments))
        self.masked = mask_document(self.text)
        self._clear_caches()

    def _undouble_delimiters(self) -> None:
        matches = DOUBLED_DELIMITER.finditer(self.masked)
        self.text = splice(self.text, ((it.start(), it.start(1), "") for it in matches))
        self.masked = mask_document(self.text)


def make_heading_tags(heading: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", re.sub(r"^[\d.]+[.)]? +|['’]", "", heading).lower())
    return ("-".join(words),) if words else ()


def is_blank(segment: Segment) -> bool:
    return not segment.masked.replace(COMMENT, "").strip()


def is_toml(front_matter: str) -> bool:
    return bool(re.search(r"(?m)^[\w-]+ *=", front_matter))


def _parse_front_matter(source: str) -> dict[str, Any]:
    """Front matter is TOML for hashcards and YAML for the rest. If invalid, it is read by line."""
    if is_toml(source):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(source)
    else:
        diagnostics: list[Diagnostic] = []
        match read_documents(source, diagnostics):
            case [MappingNode() as node] if all(it.rule != "bad-yaml" for it in diagnostics):
                return _convert_mapping(node)
    return dict(re.findall(r"(?m)^([\w -]+): +(.*)", source))


def _convert_mapping(node: MappingNode) -> dict[str, Any]:
    pairs = node.get_pairs()
    return {key.value: _convert_node(it) for key, it in pairs if isinstance(key, SourceText)}


def _convert_node(node: DataNode) -> object:
    if isinstance(node, MappingNode):
        return _convert_mapping(node)
    return node.value if isinstance(node, SourceText) else list(map(_convert_node, node.items))
