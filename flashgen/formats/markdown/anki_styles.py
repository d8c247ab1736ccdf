"""Obsidian_to_Anki's regex notes: by the vault's own patterns, or in the styles it documents."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any

import regex

from flashgen.core.errors import FlashgenError
from flashgen.core.strings import substitute
from flashgen.formats.markdown import dataview
from flashgen.formats.markdown.anki_blocks import ID_PATTERN, make_note
from flashgen.formats.markdown.document import Document, Segment
from flashgen.formats.markdown.masking import get_groups, mask_field
from flashgen.formats.markdown.normalization import HIGHLIGHT
from flashgen.formats.markdown.vault import ANKI_PLUGIN
from flashgen.model.formula import CLOZE_OPENER
from flashgen.model.imported_note import ImportDiagnostic, ImportItem, format_excerpt

_TRAILER = re.compile(
    rf"(?:[ \t]*+\n?Tags: ([^\n<]*))?(?:[ \t]*+\n?(DELETE))?(?:\s*+(?<!\w){ID_PATTERN})?"
)
_FINAL_TRAILER = re.compile(
    rf"(?:\sTags: ([^\n<]*))?(?:\s++(DELETE))?(?:\s*+(?<!\w){ID_PATTERN})?\s*+\Z"
)
_HAS_ID = re.compile(r"(?:<!--ID: ?\d+ ?-->|(?m:^ID: \d{13}(?=[ \t]*$)))(?:[ \t]+(?=\n))?")
_ONE_LINE = rf"(?!.*{CLOZE_OPENER})(?=.*::).*"
_NOTE_END = re.compile(rf"(?m){_HAS_ID.pattern}|(?=\nQ: )|^{_ONE_LINE}(?=\n{_ONE_LINE})")
_TAG = r" #([^\W\d][\w/-]*+)"
_LAST_TAG = re.compile(rf"(?m){_TAG}[ \t]*$")
# A tag that only other tags follow on its line. The second group holds those.
_TRAILING_TAG = re.compile(rf"(?m){_TAG}(?=((?:[ \t]++#[^\s#]++){{0,50}}+)[ \t]*$)")
# flashcards-obsidian adds `-reverse` or `/reverse` to its tag for a two-way card.
_DEFAULT_TAGS = {
    name + suffix for name in ("flashcard", "card", "fc") for suffix in ("", "-reverse", "/reverse")
}
_CARD_TAG_PREFIX = re.compile(r"#(?i:flashcard|card|fc)\b")
_CARD_TAG = re.compile(rf"(?i)(?<!\S){_CARD_TAG_PREFIX.pattern}(?:[-/](?:reverse|spaced))?(?!\S)")
_NUMBERED_CLOZE = re.compile(r"(?<![{\\])\{c?\d{1,3}:[^{}]+\}")
_ONLY_TAGS = re.compile(r"(?i)\s*(?:tags:)?(?:\s*#[^\s#]+)*\s*")
_HEADINGS = re.compile(r"(?:#+ [^\n]*\n+)*+")
# In the order in which they are tried. Each has a front and a back, or a cloze's text.
_STYLES = {
    "cloze": re.compile(rf"(?s)(?!>|[QC]:)(?=.*{CLOZE_OPENER})(?P<text>.+)"),
    "question": re.compile(r"(?s)(?:[^\n]*\n){0,3}?Q: (.*?)\nA: (.*)"),
    "ruled": re.compile(r"(?s)(.+?)\n-{3,}[ \t]*\n(.+)"),
    "one line": re.compile(r"(?:.*\n)*+(.*?[^\n:])::([^\n:].*)"),
    "table": re.compile(r"\|([^\n|]+)\|\n\|[^\n|]+\|\n\|([^\n|]+)\|"),
    "curly cloze": re.compile(r"(?s)(?=.*(?:\{|==))(?P<text>.+)"),
    "heading": re.compile(r"(?s)(?:#+ [^\n]*\n+(?=#+ ))*+#+ ([^\n]+)\n(.+)"),
}
_UNAMBIGUOUS_STYLES = {"cloze", "question", "ruled"}
_OPEN_ENDED_STYLES = ("tag", "reverse tag", "question", "ruled")  # a blank line ends the answer
_UNTAGGED_CARD = re.compile(rf"{HIGHLIGHT.pattern}|(?<!\S)\{{[^{{}}\n]+\}}|::")
PATTERN_TIMEOUT_SECONDS = 10


def read_notes(document: Document, *, is_declared: bool) -> Iterator[ImportItem]:
    """Enable the styles of the notes that have the plugin's id, and read every note in them."""
    yield from _read_custom_patterns(document)
    document.remove_consumed()
    has_markers = "ID:" in document.masked or _CARD_TAG_PREFIX.search(document.masked)
    if not (has_markers or is_declared or document.is_format_forced):
        return  # no style can be enabled
    notes = [(segment, *_split_trailer(document, segment)) for segment in _find_notes(document)]
    bodies_with_id = [body for _, body, trailer in notes if trailer[3]]
    tags = _DEFAULT_TAGS | {
        tag[1]
        for body in bodies_with_id
        if not _find_card_tag(body.masked, _DEFAULT_TAGS) and (tag := _LAST_TAG.search(body.masked))
    }
    styles = {_match_style(document, body, tags, _STYLES)[0] for body in bodies_with_id}
    if is_declared or bodies_with_id or document.is_format_forced:
        styles |= _UNAMBIGUOUS_STYLES
    fields = dataview.find_field_offsets(document)
    has_tagged_notes = any(_match_style(document, body, tags, ())[1] for _, body, _ in notes)
    for segment, body, trailer in notes:
        enabled_styles = set(_STYLES if document.is_format_forced else styles)
        if has_tagged_notes and _NUMBERED_CLOZE.search(body.masked):
            enabled_styles |= {"cloze", "curly cloze"}
        style, sides = _match_style(document, body, tags, enabled_styles)
        last_line = body.start + body.masked.rfind("\n") + 1
        if style == "one line" and last_line in fields:
            yield ImportDiagnostic(
                document.consume_range(last_line, segment.end), dataview.SKIP_MESSAGE
            )
        elif sides:
            line = document.consume_range(segment.start, segment.end)
            is_cloze = not sides[1:] or (
                not sides[1].strip() and _NUMBERED_CLOZE.search(mask_field(sides[0]))
            )
            note_type = "Cloze" if is_cloze else "Reversed" if style == "reverse tag" else "Basic"
            tag = _find_card_tag(body.masked, tags)
            own_tags = tag[2].replace("#", "").split() if tag else []
            yield _build_note(document, line, note_type, sides, trailer, own_tags)
            if style in _OPEN_ENDED_STYLES and not (is_cloze or trailer[0].strip()):
                document.report_if_truncated(line, segment.end)
        elif not trailer[3] and last_line not in fields:
            _report_possible_card(document, body, has_tagged_notes=has_tagged_notes)


def _report_possible_card(document: Document, body: Segment, *, has_tagged_notes: bool) -> None:
    """Report a card tag in an unsupported position, or flashcards-obsidian's untagged syntaxes."""
    match = _CARD_TAG.search(body.masked)
    if is_tagged := bool(match and not _ONLY_TAGS.fullmatch(body.masked, 0, match.start())):
        remedy = "End the question's line with `#card`, and put the answer below it"
    elif has_tagged_notes and (match := _UNTAGGED_CARD.search(body.masked)):
        remedy = "If it is a card, import with --format obsidian-to-anki"
    else:
        return
    assert match
    offset = body.start + match.start()
    message = f"{format_excerpt(document.get_text(body))} gave no card. {remedy}"
    line = document.get_line_number(offset)
    document.report_if_unread(offset, ImportDiagnostic(line, message, is_syntax_error=is_tagged))


def _find_card_tag(masked: str, tags: Container[str]) -> re.Match[str] | None:
    return next((tag for tag in _TRAILING_TAG.finditer(masked) if tag[1] in tags), None)


def _find_trailer(document: Document, start: int, end: int) -> re.Match[str]:
    trailer = _FINAL_TRAILER.search(document.masked, max(start, end - 1000), end)
    assert trailer  # it may be empty
    return trailer


def _split_trailer(document: Document, segment: Segment) -> tuple[Segment, re.Match[str]]:
    """Return a note without its tags and id, and the match of those."""
    trailer = _find_trailer(document, segment.start, segment.end)
    return document.get_segment(segment.start, trailer.start()), trailer


def _find_notes(document: Document) -> list[Segment]:
    """An id after a plain paragraph extends the `Q:` or tagged note that starts above it."""
    segments: list[Segment] = []
    open_index: int | None = None
    for segment in _split_paragraphs(document):
        style, _ = _match_style(document, segment, _DEFAULT_TAGS, _STYLES)
        has_id = _HAS_ID.search(segment.masked)
        if has_id and not style and open_index is not None and not _LAST_TAG.search(segment.masked):
            segments[open_index:] = [document.get_segment(segments[open_index].start, segment.end)]
        else:
            segments.append(segment)
        if has_id or style:
            is_open = style in ("tag", "reverse tag", "question") and not has_id
            open_index = len(segments) - 1 if is_open else None
    return segments


def _split_paragraphs(document: Document) -> Iterator[Segment]:
    """Split paragraphs after each note. A front without a back is joined to the next paragraph."""
    pending_front: Segment | None = None
    for paragraph in document.iter_paragraphs():
        start = pending_front.start if pending_front else paragraph.start
        last_line = paragraph.masked.rpartition("\n")[2]
        tag = _find_card_tag(last_line, _DEFAULT_TAGS)
        is_front = (
            (tag and not _NUMBERED_CLOZE.search(last_line))
            or (paragraph.masked.startswith("Q: ") and "\nA: " not in paragraph.masked)
            or re.match("#+ ", last_line)
        )
        if is_front and not (pending_front and pending_front.masked.startswith("Q: ")):
            pending_front = paragraph
            continue
        pending_front = None
        ends = _NOTE_END.finditer(document.masked, paragraph.start, paragraph.end)
        for end in [*(match.end() for match in ends), paragraph.end]:
            if start < end:
                yield document.get_segment(start, end)
            start = end + 1


def _match_style(
    document: Document, body: Segment, tags: set[str], styles: Container[str]
) -> tuple[str, list[str]]:
    """Return the name of the matching style and its fields, which are empty if none matches."""
    text = document.get_text(body)
    headings = _HEADINGS.match(body.masked)
    start = headings.end() if headings else 0
    for tag in _TRAILING_TAG.finditer(body.masked):
        if tag[1] in tags:
            front = text[start if start < tag.start() else 0 : tag.start()]
            if not _ONLY_TAGS.fullmatch(front):
                style_name = "reverse tag" if tag[1].endswith(("-reverse", "/reverse")) else "tag"
                return style_name, [
                    substitute(r"^#+ ", "", front),
                    text[tag.end(2) :].lstrip(" \t"),
                ]
    for name, style in _STYLES.items():
        if name in styles and (match := style.fullmatch(body.masked, start * (name != "heading"))):
            return name, get_groups(match, text)[-1 if "text" in style.groupindex else 1 :]
    return "", []


def get_patterns(document: Document) -> dict[str, str]:
    """Return the vault's own regular expressions, by note type."""
    patterns = document.vault.get_setting(ANKI_PLUGIN, "settings", "CUSTOM_REGEXPS", default={})
    return {name: it for name, it in patterns.items() if it and isinstance(it, str)}


def _read_custom_patterns(document: Document) -> Iterator[ImportItem]:
    for note_type, pattern in get_patterns(document).items():
        for match in _find_matches(document, note_type, pattern):
            if not match[0].strip():
                continue
            # A greedy pattern also matches the tags and the id, which the plugin appends to it.
            trailer_start = _find_trailer(document, *match.span()).start()
            trailer = _TRAILER.match(document.masked, trailer_start)
            assert trailer  # it may be empty
            spans = [match.span(group) for group in range(1, len(match.groups()) + 1)]
            sides = [document.text[start : min(end, trailer.start())] for start, end in spans]
            line = document.consume_range(match.start(), max(match.end(), trailer.end()))
            yield _build_note(document, line, note_type, sides, trailer)
        document.remove_consumed()


def _find_matches(document: Document, note_type: str, pattern: str) -> list[Any]:
    """The `regex` module accepts JavaScript's syntax and has a timeout."""
    names_code_or_math = "`" in pattern or "\\$" in pattern
    text = document.text if names_code_or_math else document.masked
    try:
        compiled = regex.compile(pattern.replace("[^]", r"[\s\S]"), regex.MULTILINE)
        return list(compiled.finditer(text, timeout=PATTERN_TIMEOUT_SECONDS))
    except (regex.error, TimeoutError) as error:
        raise FlashgenError(
            f"the vault's pattern for “{note_type}” can't be used ({error}). "
            "Change it in Obsidian_to_Anki's settings"
        ) from error


def _build_note(
    document: Document,
    line: int,
    note_type: str,
    sides: list[str],
    trailer: re.Match[str],
    own_tags: Sequence[str] = (),
) -> ImportItem:
    if trailer[2]:
        return ImportDiagnostic(line, "this note is marked for deletion")
    field_names = document.vault.get_setting(ANKI_PLUGIN, "fields_dict", note_type, default=[])
    names = [*map(str, field_names or ["Front", "Back"]), *(" " * n for n in range(len(sides)))]
    fields = dict(zip(names, sides, strict=False))
    tags = (*own_tags, *(trailer[1] or "").split())
    return make_note(document, line, note_type, fields, tags, trailer[3] or "")
