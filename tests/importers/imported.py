"""Running an import as a user would, and reading back what it wrote."""

import re
from pathlib import Path

from flashgen.workspace.load import load_files

PNG = b"\x89PNG\r\n\x1a\n" + b"pixels"


def load_notes(directory="cards"):
    files = load_files([Path(directory)]) if Path(directory).exists() else []
    return [file.parse_note(index) for file in files for index in range(len(file.entries))]


def get_texts(note):
    """Question, answer and extra, without those that are empty."""
    return tuple(field.text.value for field in note.shown if field.text.value)


class ImportRun:
    def __init__(self, project, *arguments):
        result = project.run("import", *arguments)
        self.code, self.output = result.exit_code, result.output
        self.notes = load_notes()
        self.texts = [get_texts(note) for note in self.notes]
        self.decks = [note.deck for note in self.notes]
        self.tags = [set(note.tags) for note in self.notes]
        skips = re.findall(r"(?m):(\d+): skipped: (.*)", self.output)
        self.skipped = {int(line): reason for line, reason in skips}
