import textwrap
from pathlib import Path

from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.model.note_builder import read_note
from flashgen.plots.reading import check_plots, read_plots
from flashgen.templates.variants import build_variant

COURSE_PATH = Path(__file__).parents[2] / "cards" / "machine-learning" / "03-pictures.yaml"


def make_deck(plot, extra_keys=""):
    """One card, whose plot starts on line 6."""
    keys = f"plot:\n{textwrap.indent(plot, '  ')}\n{extra_keys}"
    return f"cards:\n- id: p\n  question: Asked\n  answer: Told\n{textwrap.indent(keys, '  ')}\n"


def read_notes(text):
    findings = []
    raw_notes = read_raw_notes(text.encode(), COURSE_PATH, COURSE_PATH.parent, findings)
    actual = {note.id: note for note in (read_note(raw_note, findings) for raw_note in raw_notes)}
    assert not findings
    return actual


def build_plot(plot, extra_keys="", index=0):
    note = build_variant(read_notes(make_deck(plot, extra_keys))["p"], index)
    assert check_plots(note) == []
    (actual,) = read_plots(note, "answer")
    return actual
