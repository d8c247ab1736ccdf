"""YAML to a tree of text with positions. Nothing is converted: `no` and `0.10` stay text."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.formats.yaml.scalars import check_trailing_comment, read_scalar
from flashgen.formats.yaml.syntax_errors import QUOTING_REMEDY, make_syntax_diagnostic
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode

_CARDS_KEY = re.compile(r"(?im)^cards[ \t]*:")
_ITEM = re.compile(r"(?m)^( *)-(?=\s)")


class _TooLargeError(Exception):
    """Its argument is the diagnostic."""


def read_documents(source: str, diagnostics: list[Diagnostic]) -> list[DataNode]:
    """The documents in `source`. A card that is not valid YAML is reported and left out."""
    try:
        composer = _Composer()
        documents = composer.compose_documents(source)
        if composer.has_failed:
            composer = _Composer()
            documents = _compose_card_by_card(source, composer)
    except _TooLargeError as error:
        diagnostics.append(error.args[0])
        return []
    diagnostics += composer.diagnostics
    diagnostics += [
        Diagnostic(
            "altered-text", f"YAML drops `&{name}` as an anchor. {QUOTING_REMEDY}", *position
        )
        for name, position in composer.unused_anchors.items()
    ]
    return documents


def _compose_card_by_card(source: str, composer: "_Composer") -> list[DataNode]:
    """Parse each card and each top-level key alone, so that one error hides no other."""
    cards_key = _CARDS_KEY.search(source)
    first = _ITEM.search(source, cards_key.end() if cards_key else 0)
    indent = first[1] if first else ""
    boundary = re.compile(rf"(?m)^(?={indent}-\s|[A-Za-z]+[ \t]*:)")
    header, cards = MappingNode([], 1, 1), SequenceNode([], 1, 1)
    line = 0
    chunks: list[list[str]] = []
    in_cards = not cards_key
    for chunk in boundary.split(source):
        is_item = chunk.startswith(f"{indent}-")
        if is_item and not in_cards and chunks:
            chunks[-1].append(chunk)
        else:
            chunks.append([chunk])
            in_cards = in_cards if is_item else bool(_CARDS_KEY.match(chunk)) or not cards_key
    for chunk in map("".join, chunks):
        nodes = composer.compose_documents(chunk, line)
        if not nodes:  # a placeholder, so that the error is not attributed to the card before
            cards.items.append(SourceText("", line + 1, 1))
        for node in nodes:
            if isinstance(node, SequenceNode):
                cards.items.extend(node.items)
            elif isinstance(node, MappingNode) and not _CARDS_KEY.match(chunk):
                header.items.extend(node.items)
        line += chunk.count("\n")
    if not composer.has_failed:  # the error spans several chunks
        composer.diagnostics.clear()
        composer.compose_documents(source)
    header.items.extend((SourceText("cards", 1, 1), cards))
    return [header]


class _Composer:
    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.has_failed = False
        self.unused_anchors: dict[str, tuple[int, int]] = {}
        self._anchors: dict[str, DataNode] = {}
        self._aliased_character_count = 0

    def compose_documents(self, source: str, lines_above: int = 0) -> list[DataNode]:
        try:
            return self._compose_events(source, lines_above + 1)
        except yaml.YAMLError as error:
            self.has_failed = True
            self.diagnostics.append(make_syntax_diagnostic(error, source, lines_above + 1))
            return []

    def _compose_events(self, source: str, first_line: int) -> list[DataNode]:
        documents: list[DataNode] = []
        items = documents
        stack: list[tuple[list[DataNode], str | None]] = []
        next_event: Callable[[], Any] = yaml.CBaseLoader(source).get_event
        may_have_comments = "#" in source
        node: DataNode
        for _ in range(limits.MAX_YAML_VALUES):
            event = next_event()
            kind = type(event)
            if kind is yaml.ScalarEvent:
                if may_have_comments and items and not event.style:
                    self.diagnostics += check_trailing_comment(event, source, first_line, items[-1])
                node = read_scalar(event, source, first_line, self.diagnostics)
                items.append(node)
                if event.anchor or event.tag:
                    self._record_properties(event, first_line)
                    self._anchors[event.anchor] = node
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                mark = event.start_mark
                container = MappingNode if kind is yaml.MappingStartEvent else SequenceNode
                node = container([], mark.line + first_line, mark.column + 1)
                items.append(node)
                stack.append((items, event.anchor))
                items = node.items
                if len(stack) > limits.MAX_YAML_DEPTH:
                    raise _make_limit_error(
                        f"nest {limits.MAX_YAML_DEPTH} deep", node.line, node.column
                    )
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                items, anchor = stack.pop()
                if anchor:
                    self._anchors[anchor] = items[-1]
            elif kind is yaml.AliasEvent:
                items.append(self._resolve_alias(event, first_line, len(stack)))
            elif kind is yaml.StreamEndEvent:
                return documents
        raise _make_limit_error(f"hold {limits.MAX_YAML_VALUES:,} values", first_line, 1)

    def _record_properties(self, event: yaml.ScalarEvent, first_line: int) -> None:
        position = _get_position(event, first_line)
        if event.anchor:
            self.unused_anchors[event.anchor] = position
        if event.tag:
            message = f"YAML drops a first word that starts with `!`. {QUOTING_REMEDY}"
            self.diagnostics.append(Diagnostic("altered-text", message, *position))

    def _resolve_alias(self, event: yaml.AliasEvent, first_line: int, depth: int) -> DataNode:
        name, position = event.anchor or "", _get_position(event, first_line)
        if name not in self._anchors:
            message = f"YAML reads `*{name}` as an alias. {QUOTING_REMEDY}"
            self.diagnostics.append(Diagnostic("bad-yaml", message, *position))
            return SourceText(f"*{name}", *position)
        self.unused_anchors.pop(name, None)
        pending = [(self._anchors[name], depth)]
        while pending:
            node, depth = pending.pop()
            self._aliased_character_count += 20 + (
                len(node.value) if isinstance(node, SourceText) else 0
            )
            pending += (
                () if isinstance(node, SourceText) else ((item, depth + 1) for item in node.items)
            )
            if depth > limits.MAX_YAML_DEPTH:
                raise _make_limit_error(f"nest {limits.MAX_YAML_DEPTH} deep", *position)
            if self._aliased_character_count > limits.MAX_ALIASED_CHARACTERS:
                limit = f"repeat {limits.MAX_ALIASED_CHARACTERS:,} characters through aliases"
                raise _make_limit_error(limit, *position)
        return self._anchors[name]


def _get_position(event: yaml.Event, first_line: int) -> tuple[int, int]:
    mark = event.start_mark
    return (mark.line + first_line, mark.column + 1) if mark else (first_line, 1)


def _make_limit_error(limit: str, line: int, column: int) -> _TooLargeError:
    return _TooLargeError(Diagnostic("too-large", f"a card file may {limit}", line, column))
