"""Other tools' YAML decks: a list of notes, each with a `front` and a `back` or their synonyms."""

import re
from collections.abc import Iterator

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.formats.markdown.fields import build_note, get_field_role, is_metadata_field
from flashgen.formats.markdown.html_math import convert_legacy_delimiters
from flashgen.formats.yaml.tree import read_documents
from flashgen.importers.html_text import convert_to_markdown
from flashgen.importers.table import HTML_MARKUP
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode
from flashgen.model.data_values import split_tags
from flashgen.model.imported_note import ImportDiagnostic, ImportItem, make_notice

_LIST_KEYS = ("notes", "cards", "flashcards", "questions", "decks", "subdecks")
_DECK_KEYS = ("deck", "deck_name", "deckname", "name", "title")
_FLASHGEN_KEYS = {"macros", "given", "verify", "vary", "where", "plot", "ignore"}
_HAS_LIST = re.compile(
    rf"(?im)^(?:{'|'.join(_LIST_KEYS)}):\s*+(?:#.*+\s*+)*+-|\A(?:---\s*)?- +(?-i:[a-z_]+): "
)
_FENCE = re.compile(r"(?m)^```\w*$")  # left by copying from a page
_PARAGRAPH_BREAK = re.compile(r"(?<!\s)(?:\s*+<br ?/?>){2,}\s*")
_HAS_SIDE = re.compile(r"(?im)^[ \t-]++(?:front|question|cloze|fields|q):")


def is_yaml_deck(text: str) -> bool:
    return bool(_HAS_LIST.search(text[:5000]) and _HAS_SIDE.search(text[:5000]))


def parse_yaml_deck(text: str) -> Iterator[ImportItem]:
    diagnostics: list[Diagnostic] = []
    for document in read_documents(_FENCE.sub("", text), diagnostics):
        yield from _parse_node(document, "", ())
    for diagnostic in diagnostics:
        is_lost = diagnostic.rule in ("bad-yaml", "too-large")
        yield (ImportDiagnostic if is_lost else make_notice)(diagnostic.line, diagnostic.message)


def _parse_node(node: DataNode, deck: str, tags: tuple[str, ...]) -> Iterator[ImportItem]:
    """Parse a note, a list, or a mapping with a list and its items' shared settings."""
    if isinstance(node, SequenceNode):
        for item in node.items:
            yield from _parse_node(item, deck, tags)
        return
    if isinstance(node, SourceText):
        yield from [ImportDiagnostic(node.line, "this is not a note")] if node.value else []
        return
    values = _get_entries(node)
    if not _FLASHGEN_KEYS.isdisjoint(map(str.casefold, values)):
        message = "this is in flashgen's own format. Copy it among your cards"
        yield ImportDiagnostic(node.line, message)
        return
    candidates = (value for key, value in values.items() if key.casefold() in _LIST_KEYS)
    lists = [value for value in candidates if isinstance(value, SequenceNode)]
    if not lists or any(get_field_role(key) == "question" for key in values):
        yield _parse_note(node.line, values, deck, tags)
        return
    shared = {key.casefold(): value for key, value in values.items()}
    name = next(
        (it.value for key in _DECK_KEYS if isinstance(it := shared.get(key), SourceText)), ""
    )
    tags += split_tags(_format_node(shared.get("tags"), ","))
    for items in lists:
        yield from _parse_node(items, "::".join(filter(None, [deck, name])), tags)


def _parse_note(
    line: int, values: dict[str, DataNode], deck: str, tags: tuple[str, ...]
) -> ImportItem:
    is_markdown = _format_node(values.pop("markdown", None)).casefold() != "false"
    topic = _format_node(values.pop("topic", None))
    note_type = _format_node(values.pop("type", None))
    field_nodes = values.pop("fields", None)
    entries = list(values.items())
    if isinstance(field_nodes, SequenceNode):
        entries[:0] = (("", item) for item in field_nodes.items)
    elif isinstance(field_nodes, MappingNode):
        entries[:0] = _get_entries(field_nodes).items()
    if not field_nodes and not any(get_field_role(name) == "question" for name in values):
        return ImportDiagnostic(line, "this has no `front` or `question`")
    fields = [(name, _convert_field(name, node, is_markdown=is_markdown)) for name, node in entries]
    note = build_note(line, fields, note_type)
    guid = _format_node(values.get("guid") or values.get("uuid"))
    note_id = _format_node(values.get("id"))
    return note._replace(
        question=f"**{topic}**\n\n{note.question}" if topic and note.question else note.question,
        deck=note.deck or deck,
        tags=tags + note.tags,
        origin=guid and f"anki {guid}",
        id=note_id if re.fullmatch(r"[^\W\d][\w.-]{0,60}", note_id) else "",
    )


def _convert_field(name: str, node: DataNode, *, is_markdown: bool) -> str:
    if is_metadata_field(name):
        return _format_node(node, ",")
    text = _format_node(node)
    if not is_markdown:
        return convert_to_markdown(text)
    text = _PARAGRAPH_BREAK.sub("\n\n", convert_legacy_delimiters(text, _undouble_backslashes))
    return convert_to_markdown(text) if HTML_MARKUP.search(re.sub("<br ?/?>", "", text)) else text


def _undouble_backslashes(tex: str) -> str:
    """A tool that passes math through Markdown makes its users double each backslash."""
    return tex.replace("\\\\", "\\") if re.search(r"(?<!\\)\\\\[a-zA-Z]{2}", tex) else tex


def _get_entries(node: MappingNode) -> dict[str, DataNode]:
    return {key.value: value for key, value in node.get_pairs() if isinstance(key, SourceText)}


def _format_node(node: DataNode | None, separator: str = "") -> str:
    if node is None or isinstance(node, SourceText):
        return node.value.strip() if node else ""
    if isinstance(node, MappingNode):
        return "\n".join(
            f"- {_format_node(key)}: {_format_node(value, ', ')}" for key, value in node.get_pairs()
        )
    items = [_format_node(item, ", ") for item in node.items]
    return separator.join(items) if separator else "\n".join(f"- {item}" for item in items)
