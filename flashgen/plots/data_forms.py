"""The forms that `plot` may take in YAML, normalized to labelled strings."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode
from flashgen.model.data_values import is_empty, make_bad_value_diagnostic, read_keys

KEY_SPELLINGS = {key: key for key in ("side", "x", "y", "axes")} | {
    spelling: key
    for key in ("functions", "curves", "points", "arrows", "labels")
    for spelling in (key, key[:-1])
}


class PlotError(Exception):
    def __init__(self, message: str, node: DataNode) -> None:
        super().__init__(message)
        self.diagnostic = make_bad_value_diagnostic(node, message)._replace(rule="bad-plot")


def iterate_plot_specs(node: DataNode) -> Iterator[tuple[DataNode, dict[str, DataNode]]]:
    """Yield each plot's values by key. Bare formulas are short for `curves`."""
    is_plot_list = isinstance(node, SequenceNode) and any(
        isinstance(item, MappingNode) for item in node.items
    )
    plots = node.items if isinstance(node, SequenceNode) and is_plot_list else [node]
    require_at_most(limits.MAX_PLOTS, "plots", len(plots), node)
    for plot in plots:
        if not isinstance(plot, MappingNode):
            yield plot, {"curves": plot}
            continue
        _reject_split_pairs(plot)
        diagnostics: list[Diagnostic] = []
        values = read_keys(plot, KEY_SPELLINGS, diagnostics)
        if diagnostics:
            raise PlotError(
                diagnostics[0].message, SequenceNode([], diagnostics[0].line, diagnostics[0].column)
            )
        yield plot, {key: value for key, value in values.items() if not is_empty(value)}


def require_at_most(limit: int, noun: str, count: int, node: DataNode) -> None:
    if count > limit:
        raise PlotError(f"{count:,} {noun} are too many. Keep to {limit}", node)


def iterate_labelled(node: DataNode | None) -> Iterator[tuple[SourceText | None, DataNode]]:
    """Accept `value`, `label: value`, or a list of both kinds."""
    if isinstance(node, MappingNode):
        _reject_split_pairs(node)
        for key, value in node.get_pairs():
            if not isinstance(key, SourceText):
                raise PlotError("YAML reads this label as a list. Put it in single quotes", key)
            if is_empty(value):
                raise PlotError("this label has nothing to name. Add it after the `:`", key)
            yield key, value
    elif isinstance(node, SequenceNode):
        if unlabelled := [item for item in node.items if not isinstance(item, MappingNode)]:
            yield None, replace(node, items=list(unlabelled))
        for item in node.items:
            yield from iterate_labelled(item) if isinstance(item, MappingNode) else ()
    elif node:
        yield None, node


def collect_texts(node: DataNode) -> list[SourceText]:
    """Return the strings of `node`, rejoined where YAML split them at a comma in brackets."""
    if isinstance(node, MappingNode):
        raise PlotError("expected a formula, but YAML reads a mapping. Put it in quotes", node)
    if isinstance(node, SourceText):
        return [] if is_empty(node) else [node]
    groups: list[list[SourceText]] = []
    depth = 0
    for item in node.items:
        for text in (
            [_convert_point(item)] if isinstance(item, SequenceNode) else collect_texts(item)
        ):
            if depth <= 0:
                groups.append([])
                depth = 0
            groups[-1].append(text)
            depth += _count_open_brackets(text.value)
    return [_concatenate_texts(group, group[0]) if group[1:] else group[0] for group in groups]


def join_texts(node: DataNode) -> SourceText:
    return node if isinstance(node, SourceText) else _concatenate_texts(collect_texts(node), node)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for match in re.finditer(rf"(?P<part>{separator})|\\[,;]|[(\[{{}}\])]", text):
        if match["part"] is None:
            depth += _count_open_brackets(match[0])
        elif depth == 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def _convert_point(node: SequenceNode) -> SourceText:
    """`[1, 2]` is a point, and `[(1, 2), (3, 4)]` two of them."""
    text = join_texts(node)
    is_list_of_points = text.value.startswith("(") and "," in collect_texts(node)[0].value
    return text if is_list_of_points else replace(text, value=f"({text.value})")


def _concatenate_texts(pieces: list[SourceText], start: DataNode) -> SourceText:
    return SourceText(", ".join(piece.value for piece in pieces), start.line, start.column)


def _count_open_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _reject_split_pairs(node: MappingNode) -> None:
    for key, value in node.get_pairs():
        if isinstance(key, SourceText) and _count_open_brackets(key.value) < 0 and is_empty(value):
            raise PlotError("in `{ }` YAML splits a value at its commas. Put it in quotes", key)
