"""Obsidian_to_Anki: `TARGET DECK`, `FILE TAGS`, and notes between `START` and `END`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from flashgen.core.tracked_text import concatenate
from flashgen.formats.markdown.document import Document, Segment
from flashgen.formats.markdown.fields import build_note, format_cloze, get_field_role, has_cloze
from flashgen.formats.markdown.masking import mask_field, replace_unmasked
from flashgen.formats.markdown.normalization import HIGHLIGHT
from flashgen.formats.markdown.vault import ANKI_PLUGIN
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    make_syntax_error,
)

# Anki's id of a note is a time in milliseconds.
ID_PATTERN = r"(?:<!--|(?=ID: \d{13}))ID: ?(\d+)(?: ?-->)?"

_TRAILER = re.compile(
    rf"(?:(?<!\S)Tags: ([^\n]*?))?\s*+(?:(DELETE)\s*+)?(?:(?<!\w){ID_PATTERN})?\s*+\Z"
)
_LABEL = re.compile(r"(?m)^([^\W\d_][\w ()-]{0,30}):(?!//|:)")
_INLINE_LABEL = re.compile(r"(?<!\S)((?:Back |Add )?[^\W\d_]\w{0,30}):(?!\S)")
_CURLY = re.compile(r"(?<![{\\])\{(?:c?(\d{1,3})[:|])?(?!\{)([^{}]+)\}(?!\})")
_MARKER = re.compile(
    r"(?![#>*-]+ )(?=.{2,30}\Z)(?!.*:\Z)"
    r"(?:[^a-z\x01\x02]*[A-Z][^a-z\x01\x02]*"
    r"|(?i:\W*(?:start|begin|anki|card|end|stop)[\w-]*( \w+)?\W*))"
)
_EVIDENCE = re.compile(r"Back:|Basic|Cloze|<!--ID: ")


class _Block(NamedTuple):
    line: int
    note_type: str
    body: str
    labels: list[re.Match[str]]
    tags: tuple[str, ...]
    id: str


def get_marker(document: Document, name: str, default: str) -> str:
    marker = document.vault.get_setting(ANKI_PLUGIN, "settings", "Syntax", name, default="")
    return str(marker or default)


def read_file_directives(document: Document) -> bool:
    """Read the file's deck and tags. Return True if it declares either."""
    deck = _read_directive(document, "Target Deck Line", "TARGET DECK")
    tags = _read_directive(document, "File Tags Line", "FILE TAGS")
    document.deck = deck or document.deck
    document.tags += tuple(tags.replace(",", " ").split())
    document.remove_consumed()
    return bool(deck or tags)


def _read_directive(document: Document, setting: str, default: str) -> str:
    name = get_marker(document, setting, default)
    name_pattern = re.escape(name).replace("\\ ", "[ _]")
    pattern = re.compile(rf"{name_pattern}(?<!.{name_pattern})(?::?[ \t]*\n|:[ \t]*|[ \t]+)(.*)")
    values = [document.get_string(name.casefold()), " ".join(document.get_list(name.casefold()))]
    for match in pattern.finditer(document.masked):
        document.consume_range(*match.span())
        values.append(document.get_groups(match)[1].strip())
    return next(filter(None, values), "")


def read_notes(document: Document) -> Iterator[ImportItem]:
    items = [*_find_blocks(document), *_find_inline_blocks(document)]
    blocks = [block for block in items if isinstance(block, _Block)]
    yield from (item for item in items if isinstance(item, ImportDiagnostic))
    by_type: dict[str, list[_Block]] = {}
    for block in blocks:
        by_type.setdefault(block.note_type, []).append(block)
    for note_type, typed_blocks in by_type.items():
        names = _infer_field_names(document, note_type, typed_blocks)
        frozen = _read_frozen_fields(document, note_type)
        for block in typed_blocks:
            fields = _split_fields(block, names)
            for name, text in frozen:
                fields[name] = concatenate([fields.get(name, "").strip(), "\n", text])
            yield make_note(document, block.line, note_type, fields, block.tags, block.id)


def make_note(
    document: Document,
    line: int,
    note_type: str,
    fields: dict[str, str],
    tags: tuple[str, ...],
    note_id: str,
) -> ImportedNote:
    entries = list(fields.items())
    is_cloze = "cloze" in note_type.casefold()
    if is_cloze and entries:
        entries[0] = (entries[0][0], _convert_curly_clozes(document, entries[0][1]))
    note = build_note(line, entries, note_type)
    return note._replace(
        is_cloze=is_cloze or note.is_cloze,
        tags=note.tags + tags,
        plugin_note_id=note_id,
        origin=note_id and f"obsidian-to-anki {note_id}",
    )


def _convert_curly_clozes(document: Document, text: str) -> str:
    """Convert `{x}`, `{2:x}` and `==x==` if they are enabled, or `text` has no other cloze."""

    def is_enabled(name: str) -> bool:
        keys = ("settings", "Defaults", name)
        setting = document.vault.get_setting(ANKI_PLUGIN, *keys, default=False)
        return setting or not (has_cloze(text) or _CURLY.search(mask_field(text)))

    numbers = count(1)
    if is_enabled("CurlyCloze - Highlights to Clozes"):
        text = replace_unmasked(HIGHLIGHT, text, lambda _, hidden: "{" + hidden + "}")
    if is_enabled("CurlyCloze") or not has_cloze(text):
        text = replace_unmasked(
            _CURLY, text, lambda _, n, hidden: format_cloze(int(n or next(numbers)), hidden)
        )
    return text


def _find_blocks(document: Document) -> Iterator[_Block | ImportDiagnostic]:
    lines = document.nonblank_lines
    begin, end = _detect_markers(document, lines)
    opening_line: Segment | None = None
    for line in [*lines, Segment(0, 0, begin)] if begin else ():
        text = line.masked.strip()
        if opening_line and text == end:
            content = document.text[opening_line.end : line.start].strip()
            note_type, _, body = content.partition("\n")
            line_number = document.consume_range(opening_line.start, line.end)
            yield _parse_block(document, line_number, note_type, body, _LABEL)
            opening_line = None
        elif text == begin:
            if opening_line:
                line_number = document.get_line_number(opening_line.start)
                yield make_syntax_error(line_number, f"this `{begin}` has no `{end}`")
            opening_line = line


def _detect_markers(document: Document, lines: list[Segment]) -> tuple[str, str]:
    """Return the vault's begin and end markers, or else infer them from alternating lines."""
    begin = get_marker(document, "Begin Note", "START")
    end = get_marker(document, "End Note", "END")
    texts = [line.masked.strip() for line in lines]
    has_evidence = any(_EVIDENCE.match(line.masked) for line in lines)
    if begin in texts and (end in texts or has_evidence):
        return begin, end
    if not has_evidence:
        return "", ""
    counts = Counter(text for text in texts if _MARKER.fullmatch(text) and "ID:" not in text)
    after_id = Counter(text for previous, text in pairwise(texts) if previous.startswith("<!--ID:"))
    ends = [text for text in counts if re.search("(?i)end|stop", text)] or [
        text for text in counts if after_id[text] == after_id.total() == counts[text]
    ]
    end = max(ends, key=lambda text: (after_id[text], counts[text]), default="")
    begins = [
        text for text in dict.fromkeys(texts[: texts.index(end)] if end else ()) if text in counts
    ]
    begin = min(begins, key=lambda text: abs(counts[text] - counts[end]), default="")
    return begin, end


def _find_inline_blocks(document: Document) -> Iterator[_Block | ImportDiagnostic]:
    begin = re.escape(get_marker(document, "Begin Inline Note", "STARTI"))
    end = re.escape(get_marker(document, "End Inline Note", "ENDI"))
    pattern = rf"{begin}\s*\[([^\]\n]*)\]((?:(?!{begin}|{end}).)*)({end})?"
    for match in re.finditer(pattern, document.masked):
        _, note_type, body, closed = document.get_groups(match)
        line = document.consume_range(*match.span())
        if closed:
            yield _parse_block(document, line, note_type, body, _INLINE_LABEL)
        else:
            yield make_syntax_error(line, "this inline note does not end on its line")


def _parse_block(
    document: Document, line: int, note_type: str, body: str, label: re.Pattern[str]
) -> _Block | ImportDiagnostic:
    masked = mask_field(body)
    trailer = _TRAILER.search(masked, max(len(masked) - 1000, 0))
    assert trailer  # it may be empty
    if trailer[2] or re.fullmatch(rf"{ID_PATTERN}|DELETE", note_type.strip()):
        return ImportDiagnostic(line, "this note is marked for deletion")
    labels = list(label.finditer(masked, 0, trailer.start()))
    tags = tuple((trailer[1] or "").split())
    return _Block(line, note_type.strip(), body[: trailer.start()], labels, tags, trailer[3] or "")


def _infer_field_names(document: Document, note_type: str, blocks: list[_Block]) -> list[str]:
    """Return the field names that the vault stores, or else the labels that recur."""
    if known := document.vault.get_setting(ANKI_PLUGIN, "fields_dict", note_type, default=[]):
        return list(map(str, known))
    label_counts = Counter(
        name
        for block in blocks
        for name in {m[1]: None for m in block.labels if block.body[: m.start()].strip()}
    )
    names = [name for name, total in label_counts.items() if total > max(1, len(blocks) / 2)]
    answer_labels = [it for it in label_counts if get_field_role(it) == "answer" and len(it) > 1]
    if "cloze" not in note_type.casefold():
        names += ["Back"] if "Back" in label_counts else answer_labels[:1] or [*label_counts][:1]
    leading = Counter(block.labels[0][1] for block in blocks if block.labels)
    first_labels = (
        name
        for name, use_count in leading.items()
        if get_field_role(name) == "question"
        or (use_count == len(blocks) > 1 and "Back" not in label_counts)
    )
    first = next((name for name in first_labels if name not in label_counts), "Front")
    return [first, *dict.fromkeys([*names, "Back Extra", "Extra", "Add Reverse"])]


def _split_fields(block: _Block, names: list[str]) -> dict[str, str]:
    fields = {names[0]: ""}
    name, start = names[0], 0
    for label in block.labels:
        if label[1] in names:
            fields[name] = fields.get(name, "") + block.body[start : label.start()]
            name, start = label[1], label.end()
    fields[name] = fields.get(name, "") + block.body[start:]
    return {name: fields[name] for name in names if name in fields}


def _read_frozen_fields(document: Document, note_type: str) -> list[tuple[str, str]]:
    """Return the text that the file appends to fields of every note of `note_type`."""
    start = re.escape(f"{get_marker(document, 'Frozen Fields Line', 'FROZEN')} - {note_type}:")
    match = re.search(rf"(?m)^{start}[ \t]*\n((?:.+\n)+)", document.masked)
    if not match:
        return []
    document.consume_range(*match.span())
    segments = _LABEL.split(document.get_groups(match)[1])
    return [(name, text.strip()) for name, text in zip(segments[1::2], segments[2::2], strict=True)]
