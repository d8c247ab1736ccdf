from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgen.core.decoding import remove_control_characters
from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.importers.writer import format_card_file
from flashgen.model.data_values import normalize_deck_name, normalize_tag
from flashgen.model.imported_note import ImportedNote
from flashgen.model.note_builder import read_note

_FRAGMENTS = [*" \t\n\r:#-?'\"|>&*!%@`[]{},~=\\\xa0\u3000", "---", "...", "no", "0.10", "\n\n", "a"]
_TEXT = (
    st.lists(st.sampled_from(_FRAGMENTS) | st.characters(), max_size=12)
    .map(lambda pieces: remove_control_characters("".join(pieces)).strip())
    .filter(bool)
)
_NOTE = st.builds(
    lambda **fields: ImportedNote(**fields),  # so that the other fields keep their defaults
    line=st.just(1),
    question=_TEXT,
    answer=_TEXT,
    extra=_TEXT,
    reverse=st.booleans(),
    id=_TEXT.map(lambda text: " ".join(text.split())),
    tags=st.lists(
        _TEXT.map(normalize_tag).filter(lambda t: t and t == normalize_tag(t)), max_size=2
    ).map(tuple),
)


@settings(max_examples=300)
@given(st.lists(_NOTE, min_size=1, max_size=2), _TEXT.map(normalize_deck_name).filter(bool))
def test_card_file_round_trips(notes, deck):
    text = format_card_file([note._replace(deck=deck) for note in notes], {})
    root, findings = Path.cwd(), []
    drafts = read_raw_notes(text.encode(), root / "deck.yaml", root, findings)
    assert findings == []
    for draft, note, plain in zip(drafts, notes, yaml.safe_load(text)["cards"], strict=True):
        back = read_note(draft, [])
        assert [field.text.value for field in back.shown] == list(note[1:4])
        assert (back.id, back.reverse, set(back.tags)) == (note.id, note.reverse, set(note.tags))
        assert back.deck == normalize_deck_name(deck)
        assert plain["answer"].strip() == note.answer


def test_card_file_layout():
    notes = [
        ImportedNote(1, "Why?", "One\n\nTwo", deck="A::B", tags=("all", "x"), id="why"),
        ImportedNote(
            2, "{{c1::It}} is: so and so", is_cloze=True, deck="A::B", tags=("all",), id="it"
        ),
    ]
    assert format_card_file(notes, {}).split("\n") == [
        "deck: A::B",
        "tags: [all]",
        "cards:",
        "  - id: why",
        "    question: Why?",
        "    answer: |",
        "      One",
        "",
        "      Two",
        "    tags: [x]",
        "",
        "  - id: it",
        "    cloze: |",
        "      {{c1::It}} is: so and so",
        "",
    ]
