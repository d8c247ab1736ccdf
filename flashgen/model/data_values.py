"""Reading the values under a card file's keys, reporting each that has the wrong shape."""

import re
from collections.abc import Mapping

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, make_diagnostic, suggest_spelling
from flashgen.core.source_text import SourceText
from flashgen.model.data_nodes import DataNode, MappingNode, SequenceNode

MACRO_NAME_PATTERN = r"\\?[a-zA-Z]+"
BOOLEAN_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def make_bad_value_diagnostic(node: DataNode, message: str) -> Diagnostic:
    if isinstance(node, SourceText):
        return make_diagnostic("bad-value", message, node)
    return Diagnostic("bad-value", message, node.line, node.column)


def is_empty(node: DataNode) -> bool:
    return isinstance(node, SourceText) and not node.value.strip()


def read_keys(
    node: MappingNode, spellings: Mapping[str, str], diagnostics: list[Diagnostic]
) -> dict[str, DataNode]:
    """Return the values by key. `spellings` maps each accepted spelling to its key."""
    values: dict[str, DataNode] = {}
    if len(node.items) > 2 * limits.MAX_LIST_ITEMS:
        message = f"there are over {limits.MAX_LIST_ITEMS} keys here. Start each card with `- `"
        diagnostics.append(Diagnostic("too-large", message, node.line, node.column))
        return values
    for key, value in node.get_pairs():
        if not isinstance(key, SourceText):
            diagnostics.append(make_bad_value_diagnostic(key, "a key must be a plain word"))
        elif (name := spellings.get(key.value.lower())) is None:
            hint = suggest_spelling(key.value.lower(), spellings)
            hint = hint or f" The keys are {', '.join(dict.fromkeys(spellings.values()))}."
            diagnostics.append(
                make_diagnostic("unknown-key", f"`{key.value}` is no key here.{hint}", key)
            )
        elif name in values:
            message = f"`{name}` is given twice. Delete one, or start a new card with `- `"
            diagnostics.append(make_diagnostic("repeated-key", message, key))
        else:
            values[name] = value
    return values


def read_text(node: DataNode | None, key: str, diagnostics: list[Diagnostic]) -> SourceText | None:
    if node is None:
        return None
    if isinstance(node, SourceText):
        return node if node.value.strip() else None
    shape = "a list" if isinstance(node, SequenceNode) else "a mapping"
    message = (
        f"`{key}` takes text, but YAML reads this as {shape}. "
        "Put it in single quotes, or on the next lines after `|`"
    )
    diagnostics.append(make_bad_value_diagnostic(node, message))
    return None


def read_texts(node: DataNode | None, key: str, diagnostics: list[Diagnostic]) -> list[SourceText]:
    """One text, or a list of them."""
    if node is None:
        return []
    nodes = node.items if isinstance(node, SequenceNode) else [node]
    if _check_list_limit(node, len(nodes), key, diagnostics):
        return []
    return [text for item in nodes if (text := read_text(item, key, diagnostics))]


def _check_list_limit(node: DataNode, count: int, key: str, diagnostics: list[Diagnostic]) -> bool:
    if count > limits.MAX_LIST_ITEMS:
        message = f"`{key}` may list {limits.MAX_LIST_ITEMS} items. Keep to those that are needed"
        diagnostics.append(Diagnostic("too-large", message, node.line, node.column))
    return count > limits.MAX_LIST_ITEMS


def read_named(
    node: DataNode | None, example: str, diagnostics: list[Diagnostic]
) -> list[tuple[SourceText, DataNode]]:
    """A mapping whose keys the author chooses, or a list of such mappings."""
    pairs_by_name: dict[str, tuple[SourceText, DataNode]] = {}
    for item in node.items if isinstance(node, SequenceNode) else [node]:
        if item is None or is_empty(item):
            continue
        for key, value in item.get_pairs() if isinstance(item, MappingNode) else [(None, item)]:
            if not isinstance(key, SourceText):
                diagnostics.append(
                    make_bad_value_diagnostic(key or value, f"expected lines such as `{example}`")
                )
            elif key.value in pairs_by_name:
                message = f"`{key.value}` is given twice. Delete one"
                diagnostics.append(make_diagnostic("repeated-key", message, key))
            else:
                pairs_by_name[key.value] = (key, value)
    return list(pairs_by_name.values())


def read_flag(node: DataNode | None, key: str, diagnostics: list[Diagnostic]) -> bool:
    text = read_text(node, key, diagnostics)
    if text and text.value.lower() not in BOOLEAN_WORDS:
        diagnostics.append(make_bad_value_diagnostic(text, f"`{key}` takes true or false"))
    return bool(text and BOOLEAN_WORDS.get(text.value.lower()))


def read_tags(node: DataNode | None, diagnostics: list[Diagnostic]) -> tuple[str, ...]:
    """A list, or one text separated by commas, semicolons or else spaces."""
    if node is None:
        return ()
    names = [text.value for text in read_texts(node, "tags", diagnostics)]
    if isinstance(node, SourceText):
        names = list(split_tags(node.value))
        if _check_list_limit(node, len(names), "tags", diagnostics):
            return ()
    tags = tuple(tag for name in names if (tag := normalize_tag(name)))
    for tag in tags:
        if tag.lower() in ("leech", "marked"):
            message = f"Anki reserves the tag `{tag}`, and drops it on import. Rename it"
        elif "" in tag.split("::"):
            message = f"Anki renames the empty level of the tag `{tag}` to `blank`. Delete the `::`"
        else:
            continue
        diagnostics.append(Diagnostic("altered-tag", message, node.line, node.column))
    return tags


def split_tags(text: str) -> tuple[str, ...]:
    return tuple(re.split("[,;]", text) if re.search("[,;]", text) else text.split())


def normalize_tag(name: str) -> str:
    """Replace whitespace, at which Anki splits tags."""
    return "-".join(name.strip().lstrip("#").split())


def normalize_deck_name(name: str) -> str:
    """Return the name as Anki stores it, which trims spaces and colons from each level."""
    levels = (" ".join(level.split()).strip(": ") for level in name.split("::"))
    return "::".join(filter(None, levels))
