"""Inserting ids into a YAML file as minimal text edits."""

import re
from collections.abc import Iterator, Mapping, Sequence

from flashgen.core.source_text import Edit, SourceText, decode_source, get_encoding
from flashgen.formats.yaml.tree import read_documents
from flashgen.model.data_nodes import DataNode, MappingNode, is_key

_LINE_END = re.compile(r"\r\n?|\n")
_BLANK_ID = re.compile(r""".*?:([ \t]*(?:' *'|" *"))?""")


def insert_ids(data: bytes, cards: Mapping[str, MappingNode]) -> bytes | None:
    """Return `data` with each of `cards` given its key as an id, and all other bytes unchanged.

    Return None if the edit would change any other value in the file.
    """
    encoding = get_encoding(data)
    text = data.decode(encoding)
    line_starts = [int(text.startswith("\ufeff")), *(end.end() for end in _LINE_END.finditer(text))]
    pieces: list[str] = []
    end_index = 0
    for start, end, addition in sorted(
        _make_id_edit(text, line_starts, *item) for item in cards.items()
    ):
        pieces += text[end_index:start], addition
        end_index = end
    edited = "".join([*pieces, text[end_index:]]).encode(encoding)
    before, after = (read_documents(decode_source(version), []) for version in (data, edited))
    ids = {(card.line, card.column): card_id for card_id, card in cards.items()}
    is_equivalent = len(ids) == len(cards) and [*_flatten_values(before, ids)] == [
        *_flatten_values(after, {})
    ]
    return edited if is_equivalent else None


def _make_id_edit(text: str, line_starts: list[int], card_id: str, card: MappingNode) -> Edit:
    if not re.fullmatch(r"\w[\w.-]*", card_id):
        card_id = "'" + card_id.replace("'", "''") + "'"
    key = next((key for key, _ in card.get_pairs() if is_key(key, "id")), card.items[0])
    line_start = line_starts[key.line - 1]
    offset = line_start + key.column - 1
    if is_key(key, "id") and (blank := _BLANK_ID.match(text, offset)):
        start, end = blank.span(1) if blank[1] else (text.index(":", offset) + 1,) * 2
        return Edit(start, end, f" {card_id}")
    offset -= text[offset - 1 : offset] in ("'", '"')
    if "{" in text[line_starts[card.line - 1] + card.column - 1 : offset]:
        return Edit(offset, offset, f"id: {card_id}, ")
    line_end = _LINE_END.search(text, offset) or _LINE_END.search(text, max(line_start - 2, 0))
    newline = line_end[0] if line_end else "\n"
    return Edit(offset, offset, f"id: {card_id}{newline}{' ' * (offset - line_start)}")


def _flatten_values(
    nodes: Sequence[DataNode], new_ids: Mapping[tuple[int, int], str]
) -> Iterator[object]:
    """Yield the values without positions, as if the cards at the keys of `new_ids` had them."""
    for node in nodes:
        if isinstance(node, SourceText):
            yield node.value
        elif isinstance(node, MappingNode):
            ids = [value for key, value in node.get_pairs() if is_key(key, "id")]
            others = [
                item for pair in node.get_pairs() if not is_key(pair[0], "id") for item in pair
            ]
            position = node.line, node.column
            yield [new_ids[position]] if position in new_ids else [*_flatten_values(ids, {})]
            yield [*_flatten_values(others, new_ids)]
        else:
            yield tuple(_flatten_values(node.items, new_ids))
