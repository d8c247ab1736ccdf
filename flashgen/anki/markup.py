"""Renders a field as HTML with Anki's cloze and sound tags, and escapes those in the author's text.

Until that text is escaped, control characters are placeholders for the generated tags. A card that
contains a control character is an error, and is never built.
"""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from flashgen.core.media import MediaFile
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.note import Note
from flashgen.model.parts import Math, Parts
from flashgen.render.html import Markup, render_html
from flashgen.tex.commands import CHEMISTRY_COMMANDS
from flashgen.tex.macros import ends_with_command
from flashgen.tex.text_mode import find_text_mode_offsets

_OPEN, _NUMBER_END, _HINT, _CLOSE, _SOUND = "\x01\x02\x03\x04\x05"
_TAGS_BY_PLACEHOLDER = {
    _OPEN: "{{c",
    _NUMBER_END: "::",
    _HINT: "::",
    _CLOSE: "}}",
    _SOUND: "[sound:",
}
# Each match ends in a character that is then written as an entity. A hint is shown in brackets.
_ANKI_TAG = re.compile(
    rf"[\[{_HINT}](?=sound:|anki:|type:|/?(?:\$\$?|latex)[\]{_CLOSE}]).", re.IGNORECASE
)
_CLOZE_SYNTAX = re.compile(rf"\}}(?=[}}{_CLOSE}])|:(?=[:{_HINT}])|\{{(?=\{{c\d)")
_BRACE_BEFORE_BRACE = re.compile(rf"\}}(?=[}}{_CLOSE}])")


class _AnkiMarkup(Markup):
    def render_audio(self, file: MediaFile) -> str:
        return f"{_SOUND}{file.name}]"


class _ClozeMarkup(_AnkiMarkup):
    def render_cloze(self, number: int, content: str, hint: str) -> str:
        return f"{_OPEN}{number}{_NUMBER_END}{content}{hint and _HINT}{hint}{_CLOSE}"

    def render_math(self, math: Math) -> str:
        # The first `}}` ends a cloze. Unlike an entity, a space survives Anki's editor.
        tex = _BRACE_BEFORE_BRACE.sub("} ", _insert_cloze_markup(math) if math.clozes else math.tex)
        return super().render_math(replace(math, tex=tex))


_PLAIN, _CLOZE = _AnkiMarkup(), _ClozeMarkup()


def render_field_html(parts: Parts, media: Mapping[str, MediaFile], is_cloze_note: bool) -> str:
    html = render_html(parts, media, _CLOZE if is_cloze_note else _PLAIN)
    html = _ANKI_TAG.sub(_escape_last_character, html)
    if is_cloze_note:
        html = _CLOZE_SYNTAX.sub(_escape_last_character, html)
    if is_cloze_note or media:
        for placeholder, markup in _TAGS_BY_PLACEHOLDER.items():
            html = html.replace(placeholder, markup)
    return html


def render_markdown_html(
    markdown: str, note: Note, media: Mapping[str, MediaFile], *, has_clozes: bool
) -> str:
    """Render `markdown`, which is part of a field of `note` or of an earlier version of it."""
    parts = parse_field(SourceText(markdown, 1, 1), note.macros, [], clozes=has_clozes).parts
    return render_field_html(parts, media, note.is_cloze)


def _escape_last_character(match: re.Match[str]) -> str:
    return f"{match[0][:-1]}&#{ord(match[0][-1])};"


def _insert_cloze_markup(math: Math) -> str:
    """Return the formula's TeX with Anki's cloze markup, which Anki replaces by bare text."""
    tex, characters = math.tex, list(math.tex)
    text_offsets = find_text_mode_offsets(tex)
    chemistry_offsets = find_text_mode_offsets(tex, CHEMISTRY_COMMANDS)
    for number, start, end, hint in math.clozes:
        # Without braces, the content would join a command name before it.
        follows_command = ends_with_command(tex, start) or ends_with_command(tex, end - 1)
        if start in chemistry_offsets:  # mhchem sets a group as text, without subscripts
            is_argument = ends_with_command(tex, start) or tex[start - 1] in "^_"
            left, right = ("{", "}") if is_argument else ("", " " * follows_command)
        elif start in text_offsets and not follows_command:  # text mode shows braces
            left, right = "", ""
        elif start in text_offsets and start - 1 not in text_offsets:  # the whole argument
            left, right = "{", "}"
        else:  # Anki strips its highlighting from a formula, so `card.css` styles this class
            left, right = rf"{{\class{{gap{number}}}{{ ", " } }"
        characters[start] = f"{left}{_OPEN}{number}{_NUMBER_END}"
        characters[end - 1] = f"{hint and _HINT}{hint}{_CLOSE}{right}"
    return "".join(characters)
