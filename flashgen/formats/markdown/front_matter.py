"""Reads `macros` and `given` from front matter, with their positions."""

import re
from pathlib import Path

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.line_index import LineIndex
from flashgen.core.source_text import SourceText
from flashgen.core.tracked_text import get_first_offset
from flashgen.formats.markdown.document import Document, is_toml
from flashgen.formats.yaml.card_file import read_header
from flashgen.formats.yaml.tree import read_documents
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode, shift_lines
from flashgen.model.raw_note import Header
from flashgen.tex.macros import BUILT_IN_MACROS

_KEYS = ("macros", "given")


def read_front_matter_header(
    document: Document, lines: LineIndex, root: Path, diagnostics: list[Diagnostic]
) -> Header:
    """Return the header of the notes that name no deck. Other keys belong to other tools."""
    text = document.front_matter_text
    values: dict[str, DataNode] = {}
    for key in _KEYS:
        if match := re.search(rf"(?im)^\[?{key}[ \t]*[:=\]].*(?:\n(?:[ \t#-].*)?$)*", text):
            line = lines.get_position(get_first_offset(text[match.start() :], 0))[0]
            if is_toml(text):
                values[key] = _convert_toml_value(document.front_matter.get(key, ""), line)
            else:
                errors: list[Diagnostic] = []
                for node in read_documents(match[0], errors):
                    if isinstance(node, MappingNode) and not errors:
                        values[key] = shift_lines(node.items[1], line - 1)
                diagnostics += [error._replace(line=error.line + line - 1) for error in errors]
    macros = {**BUILT_IN_MACROS, **document.vault.macros}
    return read_header(values, document.path, root, diagnostics, macros)


def _convert_toml_value(value: object, line: int) -> DataNode:
    """tomllib reports no positions, so each value has the `line` of its key."""
    if isinstance(value, dict):
        items = (item for pair in value.items() for item in pair)
        return MappingNode([_convert_toml_value(item, line) for item in items], line, 1)
    if isinstance(value, list):
        return SequenceNode([_convert_toml_value(item, line) for item in value], line, 1)
    return SourceText(str(value), line, 1)
