"""Parsing a YAML card file into headers and raw notes."""

import re
import sys
from bisect import bisect_left
from pathlib import Path

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, has_error
from flashgen.core.source_text import decode_source
from flashgen.formats.yaml.tree import read_documents
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode
from flashgen.model.data_values import (
    MACRO_NAME_PATTERN,
    is_empty,
    make_bad_value_diagnostic,
    normalize_deck_name,
    read_keys,
    read_named,
    read_tags,
    read_text,
    read_texts,
)
from flashgen.model.keys import FILE_KEYS, get_spellings
from flashgen.model.raw_note import Header, RawNote, get_default_deck
from flashgen.tex.macros import BUILT_IN_MACROS, Macros

_FILE_SPELLINGS = get_spellings(FILE_KEYS)
_END_OF_FILE = (sys.maxsize, 0)
_Position = tuple[int, int]  # a line and a column


def read_raw_notes(
    data: bytes,
    path: Path,
    root: Path,
    diagnostics: list[Diagnostic],
    headers: list[Header] | None = None,
) -> list[RawNote]:
    """Return the notes in `data`, the content of `path` in the collection at `root`.

    Each document's header is appended to `headers`, even if it has no notes.
    """
    headers = [] if headers is None else headers
    if len(data) > limits.MAX_FILE_BYTES:
        message = f"a card file may have {limits.MAX_FILE_BYTES >> 20} MB. Split this one"
        diagnostics.append(Diagnostic("too-large", message, 1, 1))
        return []
    try:
        source = decode_source(data)
    except UnicodeDecodeError as error:
        message = "this is not UTF-8 or UTF-16 text. Save the file as UTF-8"
        diagnostics.append(
            Diagnostic("bad-yaml", message, data.count(b"\n", 0, error.start) + 1, 1)
        )
        return []
    raw_notes: list[RawNote] = []
    documents = read_documents(source, diagnostics)
    error_positions = sorted(
        (diagnostic.line, diagnostic.column)
        for diagnostic in diagnostics
        if diagnostic.severity == "error"
    )
    for document, end in zip(documents, _get_end_positions(documents, _END_OF_FILE), strict=True):
        diagnostic_count = len(diagnostics)
        values = _read_file_values(document, diagnostics)
        header = read_header(values, path, root, diagnostics)
        headers.append(header)
        cards = values.get("cards")
        if isinstance(cards, SequenceNode):
            has_header_error = has_error(diagnostics[diagnostic_count:])
            for node, node_end in zip(
                cards.items, _get_end_positions(cards.items, end), strict=True
            ):
                if isinstance(node, MappingNode):
                    has_errors = has_header_error or _contains_error(
                        error_positions, node, node_end
                    )
                    raw_notes.append(RawNote(header, node, has_errors))
                elif not is_empty(node):
                    message = "a card needs `question:` and `answer:`, or `cloze:`"
                    diagnostics.append(make_bad_value_diagnostic(node, message))
        elif cards and not is_empty(cards):
            diagnostics.append(
                make_bad_value_diagnostic(cards, "`cards` takes a list: start each card with `- `")
            )
        if len(raw_notes) > limits.MAX_FILE_CARDS:
            message = f"a card file may have {limits.MAX_FILE_CARDS:,} cards. Split this one"
            diagnostics.append(Diagnostic("too-large", message, 1, 1))
            return []
    if not (raw_notes or diagnostics or any(header.description for header in headers)):
        diagnostics.append(Diagnostic("empty-file", "this file has no cards", 1, 1))
    return raw_notes


def _get_end_positions(nodes: list[DataNode], last: _Position) -> list[_Position]:
    """Return where each node ends: at the start of the next, or at `last`."""
    return [*((node.line, node.column) for node in nodes), last][1:]


def _contains_error(error_positions: list[_Position], node: DataNode, end: _Position) -> bool:
    return bool(error_positions) and bisect_left(
        error_positions, (node.line, node.column)
    ) < bisect_left(error_positions, end)


def _read_file_values(document: DataNode, diagnostics: list[Diagnostic]) -> dict[str, DataNode]:
    if isinstance(document, MappingNode):
        return read_keys(document, _FILE_SPELLINGS, diagnostics)
    return {"cards": document}


def read_header(
    values: dict[str, DataNode],
    path: Path,
    root: Path,
    diagnostics: list[Diagnostic],
    base_macros: Macros = BUILT_IN_MACROS,
) -> Header:
    deck = read_text(values.get("deck"), "deck", diagnostics)
    return Header(
        deck=normalize_deck_name(deck.value if deck else "") or get_default_deck(path, root),
        has_deck=deck is not None,
        description=read_text(values.get("description"), "description", diagnostics),
        tags=read_tags(values.get("tags"), diagnostics),
        macros=_read_macros(values.get("macros"), base_macros, diagnostics),
        given=tuple(read_texts(values.get("given"), "given", diagnostics)),
        definitions=tuple(
            (name.value, formula.value)
            for name, node in read_named(values.get("definitions"), "area: A = ab", diagnostics)
            for formula in read_texts(node, name.value, diagnostics)
        ),
    )


def _read_macros(
    node: DataNode | None, base_macros: Macros, diagnostics: list[Diagnostic]
) -> Macros:
    macros = dict(base_macros)
    for name, value in read_named(node, r"\vw: \mathbf{w}", diagnostics):
        if not re.fullmatch(MACRO_NAME_PATTERN, name.value):
            message = r"a macro's name is letters only, as in `\vw`. Its body may use #1 to #9"
            diagnostics.append(make_bad_value_diagnostic(name, message))
        elif body := read_text(value, name.value, diagnostics):
            if len(body.value) > limits.MAX_FORMULA_CHARACTERS:
                message = f"a macro may have {limits.MAX_FORMULA_CHARACTERS:,} characters"
                diagnostics.append(Diagnostic("too-large", message, body.line, body.column))
            else:
                macros[name.value.removeprefix("\\")] = body.value
    return macros
