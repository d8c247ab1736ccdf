"""The two note types.

Their ids, fields and list of templates are frozen: if one changed, no note in Anki would ever
update again. The templates' text and the CSS may change, together with `MODIFIED`.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from flashgen.render.css import read_card_css
from flashgen.workspace.originals import NoteType

if TYPE_CHECKING:
    import genanki

# Anki takes new templates and CSS only if this time is later than that of the ones it holds.
MODIFIED = 1_767_225_600
BASIC_ID, CLOZE_ID = 1_735_209_417_001, 1_735_209_417_002
# `fields.py` fills the first few of each type, and `format_trailing_fields` these.
_TRAILING_FIELDS = ("Key", "Spare1", "Spare2", "Spare3")
_BASIC_FIELDS = ("Front", "Back", "Extra", "Variants", "Reverse", *_TRAILING_FIELDS)
_CLOZE_FIELDS = ("Text", "Extra", "Variants", *_TRAILING_FIELDS)
# By the first letter of a card's name.
NOTE_TYPES = {
    "b": NoteType(BASIC_ID, "flashgen basic", False, _BASIC_FIELDS),
    "c": NoteType(CLOZE_ID, "flashgen cloze", True, _CLOZE_FIELDS),
}

_EXTRA = '{{#Extra}}<div class="side extra">{{Extra}}</div>{{/Extra}}\n'
_BACK_MARKER = '<div class="flashgen-back"></div>\n'


def format_trailing_fields(guid: str, checksums: str) -> str:
    """Anki can't search for a GUID, so Key repeats it. Spare3 has the checksums for `sync`."""
    return f"\x1f{guid}\x1f\x1f\x1f{checksums}"


def remove_trailing_fields(fields: str) -> str:
    return fields.rsplit("\x1f", len(_TRAILING_FIELDS))[0]


@cache
def build_note_types() -> "tuple[genanki.Model, genanki.Model]":
    script = Path(__file__).with_name("variants.js").read_text(encoding="utf-8")
    variant_picker = (
        '{{#Variants}}<div class="flashgen-variants" data-key="{{Key}}" data-count="{{Variants}}">'
        f"</div>\n<script>\n{script}</script>{{{{/Variants}}}}"
    )
    front, back, text = (
        f'<div class="side">{{{{{field}}}}}</div>\n' for field in ("Front", "Back", "cloze:Text")
    )
    # Unlike `Front`, `FrontSide` does not play the question's sounds again.
    answer_prefix = _BACK_MARKER + '{{FrontSide}}\n<hr id="answer">\n'
    basic = {
        "Forward": (front + variant_picker, answer_prefix + back + _EXTRA + variant_picker),
        "Reverse": (
            "{{#Reverse}}" + back + variant_picker + "{{/Reverse}}",
            answer_prefix + front + _EXTRA + variant_picker,
        ),
    }
    cloze = {"Cloze": (text + variant_picker, _BACK_MARKER + text + _EXTRA + variant_picker)}
    return _build_model(NOTE_TYPES["b"], basic), _build_model(NOTE_TYPES["c"], cloze)


def _build_field(name: str, field_id: int) -> dict[str, object]:
    is_internal = name in ("Variants", "Reverse", *_TRAILING_FIELDS)
    return {
        "name": name,
        "id": field_id,
        "collapsed": is_internal,
        "excludeFromSearch": is_internal,
    }


def _build_model(note_type: NoteType, templates: dict[str, tuple[str, str]]) -> "genanki.Model":
    import genanki

    # With an id of its own, a field or template still matches after it is renamed in Anki.
    model_id = note_type.id
    return genanki.Model(
        model_id,
        note_type.name,
        [_build_field(name, model_id * 100 + n) for n, name in enumerate(note_type.field_names)],
        [
            {"name": name, "id": model_id * 100 + 50 + n, "qfmt": front, "afmt": back}
            for n, (name, (front, back)) in enumerate(templates.items())
        ],
        css=read_card_css(),
        model_type=genanki.Model.CLOZE if note_type.is_cloze else genanki.Model.FRONT_BACK,
    )
