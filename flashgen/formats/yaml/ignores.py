"""Inserting an `ignore` entry into a card of a YAML file, as a minimal text edit."""

import re
from itertools import takewhile

from flashgen.core.source_text import SourceText, get_encoding
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode, is_key

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def insert_ignore(data: bytes, card: MappingNode, rule: str, reason: str) -> bytes | None:
    """Return `data` with `rule` ignored on `card`. `reason` must be a plain YAML scalar."""
    encoding = get_encoding(data)
    text = data.decode(encoding)
    body = text.removeprefix("\ufeff")
    lines = _LINE.findall(body)
    newline = "\r\n" if "\r\n" in body else "\n"
    if not card.items:
        return None
    entry, indent = f"{rule}: {reason}", " " * (card.column - 1)
    key, value = next((it for it in card.get_pairs() if is_key(it[0], "ignore")), (None, None))
    if key and isinstance(value, SourceText):  # it becomes the second item of a list
        name, _, old_entry = lines[key.line - 1].partition(":")
        prefix = f"{newline}{indent}  -"
        lines[key.line - 1] = f"{name}:{prefix} {entry}{prefix}{old_entry}"
    elif isinstance(value, MappingNode | SequenceNode):
        _prepend_item(lines, value, entry, newline)
    elif _is_flow_style(lines, card):
        _prepend_item(lines, card, f"ignore: {{{entry}}}", newline)
    else:
        index = _find_last_line_index(lines, card)
        content = lines[index].rstrip("\r\n")
        addition = f"{newline}{indent}ignore:{newline}{indent}  {entry}"
        lines[index] = content + addition + lines[index][len(content) :]
    return (text[: len(text) - len(body)] + "".join(lines)).encode(encoding)


def _is_flow_style(lines: list[str], node: DataNode) -> bool:
    return lines[node.line - 1].startswith(("{", "["), node.column - 1)


def _prepend_item(lines: list[str], node: DataNode, item: str, newline: str) -> None:
    line, offset = lines[node.line - 1], node.column - 1
    if _is_flow_style(lines, node):
        offset, item = offset + 1, f"{item}, "
    else:
        item = f"{'- ' * isinstance(node, SequenceNode)}{item}{newline}{' ' * offset}"
    lines[node.line - 1] = line[:offset] + item + line[offset:]


def _find_last_line_index(lines: list[str], card: MappingNode) -> int:
    """Return the index of the last non-blank line of a block-style `card`."""
    first_index = card.items[-2].line - 1
    is_inside = re.compile(rf" {{{card.column - 1}}}[ -]|\s*$").match
    following = takewhile(is_inside, lines[first_index + 1 :])
    indexes = (index for index, line in enumerate(following, first_index + 1) if line.strip())
    return max(indexes, default=first_index)
