"""Accepts and deletes the drafts of a card file, as minimal text edits."""

import re
from collections.abc import Collection, Mapping

from flashgen.core.errors import FlashgenError
from flashgen.core.source_text import SourceText, get_encoding
from flashgen.formats.protocol import get_format
from flashgen.formats.yaml import YamlFormat
from flashgen.model.data_nodes import DataNode, MappingNode, get_last_line
from flashgen.workspace.checked_file import CheckedFile

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DRAFT_ENTRY = re.compile(r"""(?i)\s*["']?draft["']? *: *["']?\w+["']?\s*""")


def accept_drafts(file: CheckedFile, source_indexes: Collection[int]) -> bytes:
    """Return the content of `file` without the `draft` key of the notes at `source_indexes`."""
    nodes, lines = _parse_nodes(file, file.data), _split_lines(file)
    for index in source_indexes:
        key, value = next(pair for pair in nodes[index].get_pairs() if _is_draft_key(pair[0]))
        line = lines[value.line - 1]
        if _DRAFT_ENTRY.fullmatch(line):
            lines[key.line - 1] = ""
        else:  # the line has other content, such as the `-` that starts the card
            start = value.column - 1
            lines[value.line - 1] = line[:start] + re.sub(r"\w+", "false", line[start:], count=1)
    return _encode_lines(file, lines, nodes)


def update_source_lines(file: CheckedFile, sources: Mapping[int, str]) -> bytes:
    """Return the content of `file` with the line numbers of `sources`, by source index."""
    nodes, lines = _parse_nodes(file, file.data), _split_lines(file)
    for index, source in sources.items():
        path, _, number = source.rpartition(":")
        for key, value in nodes[index].get_pairs():
            if isinstance(key, SourceText) and key.value == "source":
                location = re.compile(rf"(?<=source: )(['\"]?{re.escape(path)}:)\d+")
                lines[value.line - 1] = location.sub(rf"\g<1>{number}", lines[value.line - 1], 1)
    return "".join(lines).encode(get_encoding(file.data))


def delete_draft(file: CheckedFile, source_index: int) -> bytes | None:
    """Return the content of `file` without one note, or None if that leaves nothing to keep."""
    if not isinstance(get_format(file.absolute), YamlFormat):
        # In a note, a card's lines are the author's own text.
        raise FlashgenError(
            f"{file.path}: only a YAML draft can be rejected. Edit the note instead"
        )
    nodes, lines = _parse_nodes(file, file.data), _split_lines(file)
    node = nodes.pop(source_index)
    start, end = node.line - 1, get_last_line(node)
    while end < len(lines) and not lines[end].strip():
        end += 1
    is_last = end == len(lines)
    while is_last and start and not lines[start - 1].strip():
        start -= 1
    del lines[start:end]
    if not nodes and all(re.match(r"\ufeff?(?:deck:|cards:\s*$|\s*$)", line) for line in lines):
        return None
    return _encode_lines(file, lines, nodes)


def _parse_nodes(file: CheckedFile, data: bytes) -> list[MappingNode]:
    document = get_format(file.absolute).parse(data, file.absolute, file.root)
    return [raw_note.node for raw_note in document.raw_notes]


def _split_lines(file: CheckedFile) -> list[str]:
    return _LINE.findall(file.data.decode(get_encoding(file.data)))


def _encode_lines(file: CheckedFile, lines: list[str], expected: list[MappingNode]) -> bytes:
    """Raise FlashgenError unless `lines` hold the `expected` notes, apart from `draft` keys."""
    data = "".join(lines).encode(get_encoding(file.data))
    if [*map(_get_values, _parse_nodes(file, data))] != [*map(_get_values, expected)]:
        raise FlashgenError(f"{file.path}: can't change this draft safely. Edit the file instead")
    return data


def _is_draft_key(node: DataNode) -> bool:
    return isinstance(node, SourceText) and node.value.lower() == "draft"


def _get_values(node: DataNode) -> object:
    if isinstance(node, SourceText):
        return node.value.rstrip()
    if isinstance(node, MappingNode):
        return [
            [*map(_get_values, pair)] for pair in node.get_pairs() if not _is_draft_key(pair[0])
        ]
    return [*map(_get_values, node.items)]
