"""Card files read in memory."""

from pathlib import Path

from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.model.note_builder import read_note

ROOT = Path("/project/cards")


def read_source(source):
    """The notes and the findings of a file's text or bytes."""
    diagnostics = []
    data = source if isinstance(source, bytes) else source.encode()
    raw_notes = read_raw_notes(data, ROOT / "deck.yaml", ROOT, diagnostics)
    return [read_note(raw_note, diagnostics) for raw_note in raw_notes], diagnostics


def read_sides(source):
    notes, diagnostics = read_source(source)
    assert diagnostics == []
    return [(note.question.text.value, note.answer.text.value) for note in notes]


def make_card_file(answer):
    """A file whose one answer is this YAML, which starts at line 2, column 11."""
    return f"- question: q\n  answer: {answer}\n"


def make_block_file(text, key="answer"):
    """A file whose one answer or cloze is exactly this text."""
    lines = "".join(f"    {line}\n" for line in text.split("\n"))
    return (f"- {key}: |2\n" if key == "cloze" else f"- question: q\n  {key}: |2\n") + lines
