"""The interface of a source format, and the lookup of a format by file name.

To add a format, add a module to this package that has the class as its `FORMAT` attribute.
Every command imports every format, so a format imports its parser only in the methods that use it.
"""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from flashgen.core.diagnostic import Diagnostic

if TYPE_CHECKING:
    from flashgen.model.raw_note import Header, RawNote


class Document(NamedTuple):
    """A parsed file. Positions are those in the file."""

    raw_notes: "list[RawNote]"
    headers: "list[Header]"  # including those without notes, which may describe a deck
    diagnostics: list[Diagnostic]
    references: Sequence[str] = ()  # other files that the result depends on; see `compute_context`


class SourceFormat(Protocol):
    """An instance may cache what it reads of other files, so each load has its own."""

    suffixes: ClassVar[tuple[str, ...]]  # in lower case, with the dot
    requires_cards: ClassVar[bool] = True  # if False, a file without cards is skipped silently
    id_refusal: ClassVar[str] = "an id can't be written safely"  # if `insert_ids` returns None

    def parse(self, data: bytes, path: Path, root: Path) -> Document:
        """Parse `data`, the content of `path` in the collection at `root`."""

    def compute_context(self, directory: Path, root: Path, references: Sequence[str] = ()) -> str:
        """Return text that changes when the other files that `parse` reads in `directory` do."""
        return ""

    def insert_ids(self, data: bytes, raw_notes: "Mapping[str, RawNote]") -> bytes | None:
        """Return `data` with each note given its key as an id, or None if that is unsafe."""

    def insert_ignore(
        self, data: bytes, raw_note: "RawNote", rule: str, reason: str
    ) -> bytes | None:
        """Return `data` with `rule` ignored on `raw_note`, or None if that is unsafe."""

    def is_misnamed_source(self, prefix: bytes) -> bool:
        """Return True if a file with another suffix that starts with `prefix` has this format."""


@cache
def load_formats() -> dict[str, type[SourceFormat]]:
    """Return the formats by suffix."""
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = (import_module(f"{__package__}.{name}") for name in names)
    formats = (module.FORMAT for module in modules if module.__name__ != __name__)
    return {suffix: source_format for source_format in formats for suffix in source_format.suffixes}


def get_format(path: Path) -> SourceFormat:
    """Return a new instance of the format of `path`, by default YAML."""
    return get_format_class(path.suffix)()


def get_format_class(suffix: str) -> type[SourceFormat]:
    return load_formats().get(suffix.lower()) or load_formats()[".yaml"]
