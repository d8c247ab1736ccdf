"""A card as YAML to its note, and what its variants say."""

import json
import textwrap
from pathlib import Path

from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.model.note_builder import read_note
from flashgen.templates.variants import build_variant


def read_notes(source):
    findings = []
    root = Path.cwd()
    raw_notes = read_raw_notes(textwrap.dedent(source).encode(), root / "deck.yaml", root, findings)
    notes = [read_note(raw_note, findings) for raw_note in raw_notes]
    assert not findings
    return notes


def make_note(**keys):
    (note,) = read_notes(json.dumps([{"id": "drill", "question": "Q", "answer": "A", **keys}]))
    return note


def render_answer(text, **values):
    return build_variant(make_note(answer=text, vary=values), 0).answer.text.value


def render_formula(tex, **values):
    return render_answer(rf"\({tex}\)", **values)[2:-2].strip()
