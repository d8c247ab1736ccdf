"""A new source format is one module."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import flashgen

# Each line is `question|answer`, or `question|answer|id`.
FORMAT_MODULE = """
from flashgen.core.source_text import SourceText
from flashgen.formats.protocol import Document, SourceFormat
from flashgen.model.data_nodes import MappingNode
from flashgen.model.raw_note import Header, RawNote, get_default_deck

class LineFormat(SourceFormat):
    suffixes = (".lines",)

    def parse(self, data, path, root):
        header = Header(get_default_deck(path, root), False, None, (), {}, ())
        raw_notes = []
        for number, line in enumerate(data.decode().splitlines(), 1):
            pairs = zip(("question", "answer", "id"), line.split("|"))
            items = [SourceText(text, number, 1) for pair in pairs for text in pair]
            raw_notes.append(RawNote(header, MappingNode(items, number, 1)))
        return Document(raw_notes, [header], [])

    def insert_ids(self, data, raw_notes):
        lines = data.decode().splitlines()
        for note_id, raw_note in raw_notes.items():
            lines[raw_note.node.line - 1] += f"|{note_id}"
        return "\\n".join(lines).encode()

    def is_misnamed_source(self, prefix):
        return False

FORMAT = LineFormat
"""


def test_a_format_module_is_checked_given_ids_and_built(project, tmp_path_factory):
    installation = tmp_path_factory.mktemp("installation")
    shutil.copytree(Path(flashgen.__file__).parent, installation / "flashgen")
    (installation / "flashgen/formats/lines.py").write_text(FORMAT_MODULE)

    def run_build():
        command = [sys.executable, "-m", "flashgen", "build"]
        environment = os.environ | {"PYTHONPATH": str(installation)}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    project.write("Capital?|Lima\nSum?|$1+1=3$\n", "cards/deck.lines")
    assert "deck.lines:2:6: error[wrong-value]" in run_build()
    path = project.write("Capital?|Lima\nSum?|$1+1=2$\n", "cards/deck.lines")
    assert "deck.apkg (2 notes, 2 cards)" in run_build()
    assert path.read_text().startswith("Capital?|Lima|capital-")
