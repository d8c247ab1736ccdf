"""Runs the lint rules, which find text that Anki would display broken or raw."""

from flashgen.checker.rules import get_rules
from flashgen.core.diagnostic import Diagnostic
from flashgen.model.note import Note
from flashgen.model.parts import Media, flatten_clozes


def lint_markup(note: Note) -> list[Diagnostic]:
    return [
        diagnostic
        for field in note.shown
        for part in flatten_clozes(field.parts, hints=True)
        if not isinstance(part, Media)
        for rule in get_rules()
        for diagnostic in rule.check(note, field, part)
    ]
