"""The format-independent results of parsing a source: notes and diagnostics."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from flashgen.core.hashing import compute_digest

NO_ORIGIN = "-"


class ImportedNote(NamedTuple):
    """A note whose text is already flashgen's Markdown."""

    line: int  # 0 where the source has no lines
    question: str  # of a cloze note, its text
    answer: str = ""
    extra: str = ""
    is_cloze: bool = False
    reverse: bool = False
    deck: str = ""
    tags: tuple[str, ...] = ()
    origin: str = ""  # the note's stable id in its source, if any
    alternative_origins: tuple[str, ...] = ()  # by which another rule would have drafted it
    id: str = ""  # the id to use, if it is free
    key: str = ""  # its key in the lock, if flashgen made the source
    is_variant: bool = False  # one variant of a `vary` card: `key` is matched, but never adopted
    history: tuple[tuple[int, Any], ...] = ()  # (card number, `Event` without a card name)
    syntax: str = ""  # of a note from Markdown, such as `callouts`
    plugin_note_id: str = ""  # the Anki note id that Obsidian_to_Anki wrote
    schedule: str = ""  # the content of obsidian-spaced-repetition's `<!--SR:…-->`
    is_draft: bool = False
    source: str = ""  # the `path:line` that a draft was generated from
    vary: tuple[tuple[str, str], ...] = ()  # each variable's name and range

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.question, self.answer, self.extra

    @property
    def identity_key(self) -> tuple[object, ...]:
        """A key that is equal for two copies of one note."""
        return self.texts, self.is_cloze, self.reverse, self.deck, self.origin

    def with_text(self, transform: Callable[[str], str]) -> "ImportedNote":
        question, answer, extra = (text and transform(text) for text in self.texts)
        return self._replace(question=question, answer=answer, extra=extra)


class ImportDiagnostic(NamedTuple):
    line: int
    message: str
    label: str = "skipped"
    is_guess: bool = False
    is_syntax_error: bool = False  # the text has a card marker, but is no complete card


ImportItem = ImportedNote | ImportDiagnostic


def make_notice(line: int, message: str) -> ImportDiagnostic:
    """Return a diagnostic for text that was imported with a change."""
    return ImportDiagnostic(line, message, "note")


def make_syntax_error(line: int, message: str) -> ImportDiagnostic:
    return ImportDiagnostic(line, message, is_syntax_error=True)


def make_guess_notice(line: int, message: str) -> ImportDiagnostic:
    """Return a notice that names an option with which the source would give other cards."""
    return ImportDiagnostic(line, message, "note", is_guess=True)


def compute_ledger_hashes(note: ImportedNote, source: Path) -> tuple[str, str, str]:
    """Return the hashes of the origin, the question and the content, as the ledger stores them."""
    return (
        compute_digest(note.origin)[:16] if note.origin else NO_ORIGIN,
        # Not the deck, which depends on the path or the option by which the source was named.
        compute_digest(*source.parts[-2:], note.question)[:16],
        compute_digest(*note.texts)[:16],
    )


def format_excerpt(text: str) -> str:
    words = " ".join(text[:200].split())
    return f"“{words[:40]}{'…' * (len(words) > 40)}”"
