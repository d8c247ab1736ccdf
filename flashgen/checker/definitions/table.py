"""The table of named formulas. Names are matched first; only a named formula is parsed."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace

from flashgen.checker.definitions.index import TableIndex, find_match


class Entry(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """A named formula. docs/definitions.md describes the fields."""

    names: str
    formulas: tuple[str, ...]
    mistakes: tuple[str, ...] = ()
    conventions: dict[str, tuple[str, ...]] = {}
    symbols: dict[str, str] = {}
    inputs: dict[str, str] = {}
    terms: dict[str, str] = {}
    functions: dict[str, str] = {}
    arrays: str = ""
    context: str = ""
    requires: tuple[str, ...] = ()
    exclusions: str = ""
    premises: str = ""
    is_generic: bool = False
    is_update: bool = False
    is_own: bool = False


class Topic(Struct, frozen=True, forbid_unknown_fields=True):
    """Quantities that are computed from each other. docs/definitions.md describes the fields."""

    names: str
    quantities: dict[str, tuple[str, ...]]
    lists: str = ""
    tables: str = ""
    fractions: str = ""
    counts: str = ""
    unlabeled: str = ""
    optional: str = ""
    shapes: str = ""
    functions: dict[str, str] = {}
    rewrites: dict[str, str] = {}
    context: str = ""
    requires: str = ""
    exclusions: str = ""


class Fact(Struct, frozen=True, forbid_unknown_fields=True):
    """A statement that is matched as text. docs/definitions.md describes the fields."""

    names: str
    parts: tuple[str, ...]
    statement: str
    example: tuple[str, ...]
    requires: tuple[str, ...] = ()
    context: str = ""
    exclusions: str = ""
    allows_negation: bool = False


@cache
def load_facts() -> TableIndex[Fact]:
    return TableIndex(files(__package__) / "facts", Fact)


@cache
def load_entries() -> TableIndex[Entry]:
    return TableIndex(files(__package__) / "data", Entry)


@cache
def load_topics() -> TableIndex[Topic]:
    return TableIndex(files(__package__) / "topics", Topic)


def select_convention(entry: Entry, text: str) -> Entry:
    """Return `entry` with only the formulas of the convention that `text` states, if any."""
    pattern = next((it for it in entry.conventions if find_match(it, text)), "")
    return replace(entry, formulas=entry.conventions[pattern]) if pattern else entry


def find_entries(text: str, definitions: Sequence[tuple[str, str]] = ()) -> list[tuple[str, Entry]]:
    """Return the entries that `text` names, except those named by a part of a longer name.

    A card file's own `definitions` take precedence, and then the entries with `requires`.
    """
    own_entries = []
    for name in dict(definitions):
        pattern = " ".join(map(re.escape, re.split(r"[\s–—-]+", name.lower())))
        if find_match(pattern, text):
            formulas = tuple(tex.strip("$ \n") for key, tex in definitions if key == name)
            own_entries.append((name, Entry(pattern, formulas, is_own=True)))
    if own_entries:
        return own_entries
    entries = load_entries()
    spans = {
        key: set(range(*match.span()))
        for key, match in entries.find_names(text)
        if all(find_match(it, text) for it in entries[key].requires)
    }
    specific = [key for key in spans if entries[key].requires]
    general = [
        key
        for key, span in spans.items()
        if key not in specific and not any(span < other for other in spans.values())
    ]
    has_two_requests = re.search(" and (?:its|df|(?:the )?degrees)", text)
    keys = specific + general if has_two_requests else specific or general
    return [(key, entries[key]) for key in keys]
