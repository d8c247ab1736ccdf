"""The result of checking: a `CheckedFile`, with one `NoteResult` for each of its notes.

Positions inside a note are relative to it: its first line is line 1. A result therefore stays
valid when its note moves, and `CheckedFile` converts positions to those of the file.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct, msgpack
from msgspec.structs import replace

from flashgen.checker.results import ClaimResult, NoteReport, Verdict
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.hashing import compute_digest
from flashgen.core.media import MediaLookups, find_media, get_project_root
from flashgen.formats.protocol import SourceFormat, get_format
from flashgen.model.signature import Signature
from flashgen.workspace.lock import format_file_name

if TYPE_CHECKING:
    from flashgen.model.note import Note

Rendering = TypeVar("Rendering")

# A note includes its header's `given`. Those lines are numbered from here, below any note line.
HEADER_FIRST_LINE = -(2**30)


class NoteRenderer(Struct, Generic[Rendering], frozen=True):
    """An output format, whose result for each note is computed in the workers and cached."""

    name: str
    render: "Callable[[Note, NoteReport], Rendering]"
    result_type: type[Rendering]


class NoteResult(Struct, frozen=True, array_like=True, gc=False):
    content_key: str  # a hash of the encoded note and its header
    id: str
    has_id: bool
    deck: str
    tags: tuple[str, ...]
    is_cloze: bool
    cards: tuple[tuple[int, str], ...]  # each card's number and, for a cloze, its fingerprint
    new_key: str  # its key in the lock, unless the lock already has one
    media: MediaLookups
    diagnostics: tuple[Diagnostic, ...]
    verdicts: tuple[Verdict, ...]
    claims: bytes  # an encoded list of `ClaimResult`, which few commands need
    conflict_keys: tuple[str, str] | None  # hashes of its question and of its answer
    is_draft: bool
    # These depend on the rest of the file.
    line: int = 1
    header_index: int = 0
    is_valid: bool = True
    column: int = 1
    source_index: int = 0  # among all notes of its file, including the drafts
    has_former_id: bool = False  # `id` is that of an earlier version, and is yet to be written
    signature: Signature | None = None

    @property
    def rendering_key(self) -> str:
        return self.content_key + repr(self.media) if self.media else self.content_key

    def exclude_report(self) -> "NoteResult":
        """Return this result with only what identifies the note and says whether it is valid."""
        return replace(
            self, content_key="", diagnostics=(), verdicts=(), claims=b"", conflict_keys=None
        )

    def decode_report(self) -> NoteReport:
        claims = msgpack.decode(self.claims, type=list[ClaimResult])
        return NoteReport(claims, list(self.diagnostics))


class CheckedFile(Struct, eq=False, dict=True):
    path: Path  # as the user named it, for messages
    absolute: Path
    root: Path  # of its collection
    data: bytes = b""  # not cached
    fingerprint: str = ""  # the `compute_fingerprint` of the version that was checked
    entries: list[NoteResult] = []
    findings: list[Diagnostic] = []  # including those of the notes, with file positions
    descriptions: dict[str, str] = {}  # by deck
    headers: list[tuple[bytes, int]] = []  # each encoded `Header`, and the line of its `given`
    renderings: dict[str, Any] = {}  # by `rendering_key`; cached separately for each renderer
    references: Sequence[str] = ()  # as in its `Document`
    shared_format: SourceFormat | None = None  # the instance that the files of one load share
    import_roots: tuple[Path, ...] = ()  # the collections that may hold an import of it
    excluded_drafts: list[NoteResult] = []  # the former entries that `exclude_drafts` removed

    @property
    def source_format(self) -> SourceFormat:
        self.shared_format = self.shared_format or get_format(self.absolute)
        return self.shared_format

    def compute_fingerprint(self) -> str:
        """Return a hash of `data`, and of the state of the other files that parsing it reads."""
        directory = self.absolute.parent
        context = self.source_format.compute_context(directory, self.root, self.references)
        return compute_digest(self.data, context)

    @property
    def drafts(self) -> list[NoteResult]:
        """The notes with `draft: true`, whether or not they are among `entries`."""
        return self.excluded_drafts or [entry for entry in self.entries if entry.is_draft]

    def exclude_drafts(self) -> "CheckedFile":
        """Return this file without its drafts' entries and findings."""
        if not (drafts := self.drafts):
            return self
        entries = [entry for entry in self.entries if not entry.is_draft]
        findings = [finding for finding in self.findings if not finding.is_in_draft]
        return replace(self, entries=entries, findings=findings, excluded_drafts=drafts)

    def add_finding(self, entry: NoteResult, diagnostic: Diagnostic) -> None:
        """Add `diagnostic`, which has a file position, as a finding of the note `entry`."""
        self.findings.append(diagnostic._replace(card=entry.id, is_in_draft=entry.is_draft))

    @cached_property
    def name(self) -> str:
        """The file's name in the lock."""
        return format_file_name(self.absolute, self.root)

    @cached_property
    def indexes(self) -> dict[str, int]:
        """The index of each entry, by id."""
        return {entry.id: index for index, entry in enumerate(self.entries)}

    def parse_note(self, index: int) -> "Note":
        """Parse the note of `entries[index]`. Its positions are relative to it."""
        from flashgen.workspace.note_decoding import decode_note

        entry = self.entries[index]
        source = self._sources[entry.source_index]
        return decode_note(self.headers[entry.header_index][0], source, entry.media)

    @cached_property
    def _sources(self) -> list[bytes]:
        from flashgen.workspace.note_decoding import load_sources

        return load_sources(
            self.source_format, self.data, self.absolute, self.root, self.fingerprint
        )

    def get_file_line(self, entry: NoteResult, relative_line: int) -> int:
        if relative_line < HEADER_FIRST_LINE // 2:
            return self.headers[entry.header_index][1] + relative_line - HEADER_FIRST_LINE
        return entry.line + relative_line - 1

    def get_rendering(self, entry: NoteResult, _: NoteRenderer[Rendering]) -> Rendering:
        """Return the result of the renderer that the file was loaded with."""
        rendering: Rendering = self.renderings[entry.rendering_key]
        return rendering

    def has_current_media(self, entry: NoteResult) -> bool:
        return all(
            find_media(target, self.absolute.parent, get_project_root(self.root)) == media
            for target, media in entry.media
        )
