"""A tree of text, lists and mappings with source positions, independent of any file format."""

from msgspec import Struct

from flashgen.core.source_text import SourceText


class SequenceNode(Struct, frozen=True, array_like=True, tag=1):
    items: "list[DataNode]"
    line: int
    column: int


class MappingNode(Struct, frozen=True, array_like=True, tag=2):
    """A mapping as alternating keys and values, which preserves a repeated key."""

    items: "list[DataNode]"
    line: int
    column: int

    def get_pairs(self) -> "zip[tuple[DataNode, DataNode]]":
        return zip(self.items[::2], self.items[1::2])  # noqa: B905 - they come in pairs


DataNode = SourceText | SequenceNode | MappingNode


def is_key(node: DataNode, name: str) -> bool:
    """Return True if `node` is the key `name`, in any letter case."""
    return isinstance(node, SourceText) and node.value.lower() == name


def get_last_line(node: DataNode) -> int:
    """Return the line on which the last text of `node` ends."""
    if isinstance(node, SourceText):
        return node.get_position(len(node.value.rstrip()))[0]
    return max([node.line, *map(get_last_line, node.items)])


def shift_lines(node: DataNode, count: int) -> DataNode:
    if isinstance(node, SourceText):
        return node.shift_lines(count)
    items = [shift_lines(item, count) for item in node.items]
    return type(node)(items, node.line + count, node.column)
