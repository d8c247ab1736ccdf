"""Parses a Markdown file into raw notes: its cards, or the sections of prose around them."""

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec.structs import replace

from flashgen.core import limits
from flashgen.core.decoding import normalize_source
from flashgen.core.diagnostic import Diagnostic, has_error, make_diagnostic, suggest_spelling
from flashgen.core.errors import FlashgenError
from flashgen.core.line_index import LineIndex
from flashgen.core.media import get_project_root
from flashgen.core.source_text import SourceText, get_encoding
from flashgen.core.tracked_text import TrackedText, get_first_offset
from flashgen.formats import protocol
from flashgen.formats.markdown import anki_styles, comments
from flashgen.formats.markdown.detection import is_yaml_card_file, read_cards
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.fields import find_rejection_reason
from flashgen.formats.markdown.front_matter import read_front_matter_header
from flashgen.formats.markdown.layout import CardLayout
from flashgen.formats.markdown.marked_source import MarkedSource
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT
from flashgen.formats.markdown.media import MISSING_TAG, get_display_path, rewrite_media
from flashgen.formats.markdown.sections import normalize_section, split_sections
from flashgen.formats.markdown.vault import Vault
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode
from flashgen.model.data_values import normalize_deck_name
from flashgen.model.formula import MALFORMED_CLOZE_OPENER, describe_malformed_cloze
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    compute_ledger_hashes,
)
from flashgen.model.parts import Media
from flashgen.model.raw_note import Header, RawNote
from flashgen.model.signature import Signature, make_excerpt

_LIST_KEYS = ("ignore", "verify", "given")
# The id of the Anki note, as flashcards-obsidian writes it.
_BLOCK_ID = re.compile(r"\^(?<!\S\^)(\d{13})(?!\S)")
_YAML_MESSAGE = (
    "this is a YAML card file, but was skipped because of its extension. Rename it to end in .yaml"
)
_ORPHAN_MESSAGE = (
    "this id is on no card: the text before it lacks a card's markers, or its note lacks "
    "`#flashcards`. Add them; or, to remove the card, delete this comment"
)


def parse_file(
    data: bytes, path: Path, root: Path, vault: Vault, *, is_prose: bool
) -> protocol.Document:
    if len(data) > limits.MAX_FILE_BYTES:
        message = f"a Markdown file may have {limits.MAX_FILE_BYTES >> 20} MB. Split this one"
        return protocol.Document([], [], [Diagnostic("too-large", message, 1, 1)])
    vault.links.references.clear()
    try:
        file = _NoteFile(data, path, root, vault)
    except FlashgenError as error:  # from one of the vault's regular expressions
        return protocol.Document([], [], [Diagnostic("bad-value", str(error), 1, 1)])
    document = file.parse_prose() if is_prose else file.parse_cards()
    return document._replace(references=sorted(vault.links.references))


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _summarize_content(
    path: Path, origin: str, question: str, answer: str, extra: str
) -> tuple[str, str, str, str, str]:
    """Return the hashes and the excerpts, which are the first fields of a `Signature`."""
    note = ImportedNote(0, question, answer, extra, origin=origin)
    return *compute_ledger_hashes(note, path), make_excerpt(question), make_excerpt(answer)


class _NoteFile:
    def __init__(self, data: bytes, path: Path, root: Path, vault: Vault) -> None:
        self._data, self._root = data, root
        text = data.decode(get_encoding(data), "replace")
        self._lines = LineIndex(text)
        self._document = Document(path, normalize_source(TrackedText(text)), vault)
        self._source = MarkedSource(self._document)
        self._diagnostics: list[Diagnostic] = []
        if is_yaml_card_file(self._document):
            self._diagnostics.append(Diagnostic("skipped-file", _YAML_MESSAGE, 1, 1))
        else:
            read_cards(self._source)
        self._items = self._source.collect_items()
        notes = (item for item in self._items if isinstance(item, ImportedNote))
        self._notes = sorted(notes, key=lambda it: (it.line, get_first_offset(it.question, 0)))
        self._comments: dict[int | None, list[comments.Comment]] = defaultdict(list)
        for comment in self._document.comments:
            self._comments[self._layout.find_comment_owner(comment)].append(comment)

    def parse_cards(self) -> protocol.Document:
        indexes = self._select_notes()
        for item in self._items:
            if isinstance(item, ImportDiagnostic) and item.is_syntax_error:
                self._diagnostics.append(Diagnostic("unread-card", item.message, item.line, 1))
        for comment in self._comments[None]:
            if comment.has_id:
                opener = self._lines.make_source_text(comment.opener, 0)
                self._diagnostics.append(
                    make_diagnostic("incomplete-card", _ORPHAN_MESSAGE, opener)
                )
        if indexes or self._document.deck or self._source.has_plugin_tag:
            for match in MALFORMED_CLOZE_OPENER.finditer(self._document.masked):
                text = self._lines.make_source_text(self._document.get_groups(match)[0], 0)
                message = describe_malformed_cloze(match)
                self._diagnostics.append(make_diagnostic("unread-card", message, text))
        if not (indexes or self._diagnostics):
            return protocol.Document([], [], [])
        header, has_errors = self._read_header()
        decks = {note.deck: normalize_deck_name(note.deck) for note in self._notes}
        headers = {
            deck: replace(header, deck=deck, has_deck=True) if deck else header
            for deck in decks.values()
        }
        raw_notes = [
            self._build_card(index, headers[decks[self._notes[index].deck]], has_errors)
            for index in indexes
        ]
        return protocol.Document(raw_notes, [*headers.values()], self._diagnostics)

    def parse_prose(self) -> protocol.Document:
        header = replace(self._read_header()[0], is_prose=True)
        raw_notes = []
        sections = split_sections(self._document)
        starts = [get_first_offset(section, 0) for section in sections]
        section_comments = defaultdict(list)
        for comment in self._comments[None]:
            index = max(bisect_right(starts, get_first_offset(comment.opener, 0)) - 1, 0)
            section_comments[index].append(comment)
        for index, (section, start) in enumerate(zip(sections, starts, strict=True)):
            text = normalize_section(section)
            values = self._read_settings(section_comments[index])
            values.append(("answer", self._lines.make_source_text(text, start)))
            raw_notes.append(RawNote(header, self._build_node(start, values)))
        return protocol.Document(raw_notes, [header], self._diagnostics)

    @cached_property
    def _layout(self) -> CardLayout:
        return CardLayout(self._notes, self._document, self._lines)

    @cached_property
    def _block_ids(self) -> dict[int | None, str]:
        matches = _BLOCK_ID.finditer(self._lines.source)
        return {self._layout.find_note_at(match.start()): match[1] for match in matches}

    def _select_notes(self) -> list[int]:
        """Return the indexes of the notes that are complete and no copies, or have an id."""
        indexes, warnings = [], []
        first_notes: dict[tuple[object, ...], ImportedNote] = {}
        for index, note in enumerate(self._notes):
            first = first_notes.setdefault(note.identity_key, note)
            reason = find_rejection_reason(note) or (
                first is not note and f"this repeats the card on line {first.line}"
            )
            has_id = any(comment.has_id for comment in self._comments[index])
            if not reason or has_id or MALFORMED_CLOZE_OPENER.search(note.question):
                indexes.append(index)
            else:
                warnings.append(Diagnostic("unread-card", reason, note.line, 1))
        # In a note without cards, a question without an answer is ordinary text.
        self._diagnostics += warnings if indexes else ()
        return indexes

    def _read_header(self) -> tuple[Header, bool]:
        """Return the header, and True if the file has an error that invalidates all its notes."""
        diagnostics: list[Diagnostic] = []
        header = read_front_matter_header(self._document, self._lines, self._root, diagnostics)
        source = self._lines.source
        if "\0" in source or source.encode(get_encoding(self._data)) != self._data:
            message = "this is not UTF-8 or UTF-16 text. Save the file as UTF-8"
            offset = max(source.find("\ufffd"), 0)
            diagnostics.append(
                Diagnostic("bad-encoding", message, *self._lines.get_position(offset))
            )
        diagnostics += (Diagnostic("bad-value", it, 1, 1) for it in self._document.vault.errors)
        self._diagnostics += diagnostics
        return header, has_error(diagnostics)

    def _build_card(self, index: int, header: Header, has_errors: bool) -> RawNote:
        note, start = self._notes[index], self._layout.starts[index]
        diagnostic_count = len(self._diagnostics)
        question, answer, extra = (it and self._resolve_media(it, start) for it in note.texts)
        tags = (*note.tags, *[MISSING_TAG] * (len(self._diagnostics) > diagnostic_count))
        settings = self._read_settings(self._comments[index])
        has_id_comment = any(key == "id" for key, _ in settings)
        plugin_id = note.plugin_note_id or self._block_ids.get(index)
        texts = {
            "id": f"anki-{plugin_id}" if plugin_id and not has_id_comment else "",
            "cloze" if note.is_cloze else "question": question,
            "answer": answer,
            "extra": extra,
            "reverse": "true" * note.reverse,
        }
        values: list[tuple[str, DataNode]] = [
            (key, self._lines.make_source_text(text, start)) for key, text in texts.items() if text
        ]
        position = self._lines.get_position(start)
        tag_nodes: list[DataNode] = [SourceText(str(tag), *position) for tag in tags]
        values.append(("tags", SequenceNode(tag_nodes, *position)))
        offset = self._layout.find_insertion_offset(index)
        signature = Signature(
            *_summarize_content(self._document.path, note.origin, *map(str, note.texts)),
            has_id_comment=has_id_comment,
            accepts_id=offset is not None and not (plugin_id or self._is_read_only(note)),
            anki_note_id=int(plugin_id[:18]) if plugin_id else 0,
        )
        has_errors = has_errors or has_error(self._diagnostics[diagnostic_count:])
        node = self._build_node(start, [*values, *settings])
        return RawNote(header, node, has_errors, signature, offset)

    def _is_read_only(self, note: ImportedNote) -> bool:
        """hashcards identifies a card by its text, and a user's pattern may reject a comment."""
        return note.syntax == "hashcards" or (
            note.syntax == "obsidian-to-anki" and bool(anki_styles.get_patterns(self._document))
        )

    def _build_node(self, start: int, values: Sequence[tuple[str, DataNode]]) -> MappingNode:
        pairs = ((SourceText(key, node.line, node.column), node) for key, node in values)
        items: list[DataNode] = [item for pair in pairs for item in pair]
        return MappingNode(items, *self._lines.get_position(start))

    def _read_settings(self, own_comments: list[comments.Comment]) -> list[tuple[str, DataNode]]:
        values: list[tuple[str, DataNode]] = []
        lists: dict[str, SequenceNode] = {}
        for comment in own_comments:
            offset = get_first_offset(comment.opener, 0)
            for key, value in comment.settings:
                name, text = key.lower(), self._lines.make_source_text(value, offset)
                if name in _LIST_KEYS:
                    node = lists.setdefault(name, SequenceNode([], text.line, text.column))
                    node.items.append(text)
                elif name in comments.KEYS:
                    values.append((name, text))
                else:
                    hint = suggest_spelling(name, comments.KEYS)
                    hint = hint or f" The keys are {', '.join(comments.KEYS)}."
                    message = f"`{key}` is no key of a comment.{hint}"
                    text = self._lines.make_source_text(key, offset)
                    self._diagnostics.append(make_diagnostic("unknown-key", message, text))
        return [*values, *lists.items()]

    def _resolve_media(self, text: str, start: int) -> str:
        """Return `text` with each media target relative to the file, as a card requires."""
        path = self._document.path

        def get_target(part: Media) -> str | None:
            media = self._document.vault.links.locate_media(path, part.target, self._project_root)
            if not isinstance(media, str):
                return Path(os.path.relpath(media.path, path.parent)).as_posix()
            message = f"the card shows `{get_display_path(part).name}` as missing: {media}"
            reference = self._lines.make_source_text(text[part.start : part.end], start)
            self._diagnostics.append(make_diagnostic("missing-media", message, reference))
            return None

        return rewrite_media(text, get_target)

    @cached_property
    def _project_root(self) -> Path:
        return get_project_root(self._root)
