"""Checksums of a note's built fields and tags.

A note of our types stores them in its last field, so `sync` can tell an edit made in Anki from
the content of an earlier build, on any machine.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from flashgen.core.patterns import compile_lazily

# A plot is hashed by its name, so that a change to the drawing code updates no note.
_PLOT_SVG = compile_lazily(r'(<svg data-plot="\w+").*?</svg>')
_ENCODED_CHECKSUMS = compile_lazily(r"((?:[0-9a-f]{8} )+)/((?: [0-9a-f]{8})*)")


class Checksums(NamedTuple):
    fields: list[str]
    tags: list[str]


def strip_plots(html: str) -> str:
    return _PLOT_SVG.sub(r"\1", html) if "<svg" in html else html


def compute_field_checksum(html: str) -> str:
    """Anki converts a field to NFC, so the checksum is that of the NFC form."""
    return f"{zlib.crc32(normalize('NFC', strip_plots(html)).encode()):08x}"


def compute_tag_checksum(tag: str) -> str:
    """Anki treats tags that differ in letter case as one."""
    return compute_field_checksum(tag.casefold())


def compute_checksums(fields: Iterable[str], tags: Iterable[str]) -> Checksums:
    return Checksums([*map(compute_field_checksum, fields)], [*map(compute_tag_checksum, tags)])


def format_checksums(checksums: Checksums) -> str:
    return " ".join([*checksums.fields, "/", *checksums.tags])


def parse_checksums(text: str) -> Checksums | None:
    match = _ENCODED_CHECKSUMS.fullmatch(text)
    return Checksums(match[1].split(), match[2].split()) if match else None
