"""Serializes notes as a card file, in the style of hand-written YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence

import yaml

from flashgen.model.imported_note import ImportedNote
from flashgen.tex.macros import find_command_names

_SYNTAX = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`]|:(?:\s|\Z)|\s#|\t""")
_RESOLVERS = yaml.resolver.Resolver.yaml_implicit_resolvers


def format_card_file(
    notes: Sequence[ImportedNote], macros: Mapping[str, str], description: str = ""
) -> str:
    """`notes` must share one deck, and their text must be stripped, without control characters."""
    common = set(notes[0].tags).intersection(*(note.tags for note in notes))
    shared = [tag for tag in notes[0].tags if tag in common]
    lines = [*_format_entry("deck", notes[0].deck), *_format_entry("description", description)]
    lines += _format_tags(shared)
    if used := _find_used_macros(notes, macros):
        lines.append("macros:")
        lines += (line for name in used for line in _format_entry(f"\\{name}", macros[name], 2))
    cards = "\n\n".join(_format_card(note, common) for note in notes)
    return "\n".join([*lines, "cards:", cards, ""])


def _format_card(note: ImportedNote, shared_tags: set[str]) -> str:
    lines = [
        *_format_entry("id", note.id, 4),
        *["    draft: true"] * note.is_draft,
        *_format_entry("source", note.source, 4),
        *["    vary:"] * bool(note.vary),
        *(line for name, values in note.vary for line in _format_entry(name, values, 6)),
        *_format_entry("cloze" if note.is_cloze else "question", note.question, 4),
        *_format_entry("answer", note.answer, 4),
        *_format_entry("extra", note.extra, 4),
        *["    reverse: true"] * note.reverse,
        *_format_tags([tag for tag in note.tags if tag not in shared_tags], 4),
    ]
    return "  - " + "\n".join(lines)[4:]


def _format_entry(key: str, text: str, indent: int = 0) -> Iterator[str]:
    padding = " " * indent
    is_prose = key in ("question", "answer", "cloze", "extra", "description")
    needs_quotes = _needs_quotes(text)
    if "\n" in text or (needs_quotes and is_prose and (len(text) > 20 or "'" in text)):
        yield f"{padding}{key}: |"
        yield from (line and f"{padding}  {line}" for line in text.split("\n"))
    elif text:
        yield f"{padding}{key}: {_quote_scalar(text) if needs_quotes else text}"


def _format_tags(tags: Sequence[str], indent: int = 0) -> list[str]:
    names = (
        _quote_scalar(tag) if _needs_quotes(tag) or re.search(r"[,?\[\]{}]", tag) else tag
        for tag in tags
    )
    return [f"{' ' * indent}tags: [{', '.join(names)}]"] if tags else []


def _needs_quotes(text: str) -> bool:
    """`0.5` and `no` are text to flashgen, but not to an editor or any other reader of YAML."""
    other_types = (pattern for _, pattern in _RESOLVERS.get(text[:1], ()))
    return bool(_SYNTAX.search(text)) or any(pattern.match(text) for pattern in other_types)


def _quote_scalar(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _find_used_macros(notes: Sequence[ImportedNote], macros: Mapping[str, str]) -> list[str]:
    used: set[str] = set()
    texts = [text for note in notes for text in note.texts] if macros else []
    while texts:
        new = macros.keys() & set(find_command_names(texts.pop())) - used
        used |= new
        texts += [macros[name] for name in new]
    return sorted(used)
