"""Recognizing a template without parsing its math."""

from flashgen.model.note import Note
from flashgen.model.parts import Field


def has_template_command(field: Field, note: Note) -> bool:
    r"""Return whether `field` uses `\val` or `\when`, and no macro overrides that name."""
    commands, macros = field.commands, note.macros
    return ("val" in commands and "val" not in macros) or (
        "when" in commands and "when" not in macros
    )


def is_template(note: Note) -> bool:
    fields = (note.question, note.answer, note.extra, *note.given, *note.verify)
    return bool(note.vary or note.where) or any(has_template_command(it, note) for it in fields)
