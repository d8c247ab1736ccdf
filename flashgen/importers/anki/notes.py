"""Conversion of an Anki note. Its templates determine the question and the answer."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from flashgen.formats.markdown.fields import format_labelled_field, get_field_role, join_fields
from flashgen.importers.anki.collection import CardRow
from flashgen.importers.anki.note_types import Template
from flashgen.importers.anki.templates import (
    FieldView,
    Side,
    apply_filters,
    get_field_view,
    render_side,
    tokenize_template,
)
from flashgen.importers.html_text import convert_to_markdown
from flashgen.importers.notes import FieldText
from flashgen.model.cards import FORWARD, REVERSE
from flashgen.model.imported_note import ImportedNote
from flashgen.workspace.originals import NoteType

_MULTI_CARD_CLOZE = re.compile(r"\{\{c(\d+(?:,\d+)+)::((?:(?!\{\{c).)*?)\}\}", re.DOTALL)
_ANSWER_SEPARATOR = re.compile(r"""<hr id=["']?answer""")
_MAX_FLAG_LENGTH = 4


class ConvertedNote(NamedTuple):
    note: ImportedNote
    cards: dict[int, CardRow]  # by card number
    field_texts: Sequence[Sequence[FieldText]]  # of the question, the answer and the extra


class _RenderedCard(NamedTuple):
    front: Side
    answers: dict[FieldView, str]  # the fields that the back adds, the most likely answer first


def is_flashgen_type(note_type: NoteType) -> bool:
    return note_type.name.startswith("flashgen ") and "Key" in note_type.field_names


def convert_note(
    note_type: NoteType,
    templates: Sequence[Template],
    values: dict[str, str],
    special_values: dict[str, str],
    cards: list[CardRow],
) -> Iterator[ConvertedNote]:
    """Yield one note for all clozes or for a card and its reverse, and one for each other card."""
    if is_flashgen_type(note_type):  # Variants only enables a script, which is on no side
        values = values | {"Variants": ""}
    converter = _FieldConverter(note_type, templates, values)
    if note_type.is_cloze:
        tokens = tokenize_template(templates[0].front)
        filters = {token.field_name: token.filters for token in tokens if "cloze" in token.filters}
        names = [name for name in filters or note_type.field_names[:1] if name in values]
        htmls = {name: apply_filters(values[name], filters.get(name, ())) for name in names}
        fields: Sequence[Sequence[FieldText]]
        fields = converter.convert_all(htmls.items()), [], converter.convert_unused(htmls.items())
        question, _, extra = map(_join_texts, fields)
        note = ImportedNote(0, question, extra=extra, is_cloze=True)
        yield ConvertedNote(note, {card.ordinal + 1: card for card in cards}, fields)
        return
    pending = {
        card: _render_card(templates[card.ordinal], values, special_values)
        for card in {card.ordinal: card for card in cards}.values()
        if card.ordinal in range(len(templates))
    }
    while pending:
        card = next(iter(pending))
        front, answers = rendered = pending.pop(card)
        cards_by_number = {FORWARD: card}
        if reverse := next((row for row in pending if _is_reverse(rendered, pending[row])), None):
            cards_by_number[REVERSE] = reverse
            answers = pending.pop(reverse).front.fields
        else:
            answers = dict(list(answers.items())[:1])
        shown = [[(view.name, html) for view, html in it.items()] for it in (front.fields, answers)]
        fields = (
            converter.convert_all(shown[0]),
            converter.convert_all(shown[1]),
            converter.convert_unused(shown[0] + shown[1]),
        )
        question, answer, extra = map(_join_texts, fields)
        if front.has_static_text and front.fields:
            question = converter.convert_html(front.html)
        note = ImportedNote(0, question, answer, extra, reverse=reverse is not None)
        yield ConvertedNote(note, cards_by_number, fields)


def _join_texts(fields: Iterable[FieldText]) -> str:
    return join_fields(field.label + field.text for field in fields)


def _render_card(
    template: Template, values: dict[str, str], special_values: dict[str, str]
) -> _RenderedCard:
    render = partial(render_side, values=values, special_values=special_values)
    front = render(template.front)
    if not front.fields:  # the question is then its spoken and hint fields
        front = render(template.front, hiding_filters=["type"])
    tokens = tokenize_template(template.front)
    typed_names = [token.field_name for token in tokens if "type" in token.filters]
    typed = {get_field_view(name, html): html for name in typed_names if (html := values.get(name))}
    back = render(template.back).fields
    # The answer is more likely below the separator than above it.
    below_separator = render(_ANSWER_SEPARATOR.split(template.back)[-1]).fields
    candidates = typed | {view: back[view] for view in below_separator if view in back} | back
    views = [view for view in candidates if view not in front.fields]
    views.sort(key=lambda view: get_field_role(view.name) != "answer" and view not in typed)
    return _RenderedCard(front, {view: candidates[view] for view in views})


def _is_reverse(first: _RenderedCard, second: _RenderedCard) -> bool:
    return all(
        card.front.fields
        and not card.front.has_static_text
        and card.front.fields.keys() <= other.answers.keys()
        for card, other in ((first, second), (second, first))
    )


class _FieldConverter:
    """Converts the fields of one note from HTML to Markdown."""

    def __init__(
        self, note_type: NoteType, templates: Sequence[Template], values: Mapping[str, str]
    ) -> None:
        self._templates = templates
        self._values = values
        restore_tex = partial(_remove_cloze_padding, is_cloze=note_type.is_cloze)
        self._restore_tex = restore_tex if is_flashgen_type(note_type) else None

    def convert_all(self, fields: Iterable[tuple[str, str]]) -> list[FieldText]:
        return [FieldText(name, self.convert_html(html)) for name, html in fields]

    def convert_unused(self, used_fields: Iterable[tuple[str, str]]) -> list[FieldText]:
        """Convert the fields that `used_fields`, pairs of name and HTML, do not show in full."""
        complete_names = {
            name
            for name, html in used_fields
            if html in (self._values[name], apply_filters(self._values[name], ["furigana"]))
        }
        fields = self.convert_all(
            (name, value)
            for name, value in self._values.items()
            if name not in complete_names and (name == "Extra" or not self._restore_tex)
            if not (value and self._is_flag(name))
        )
        labelled = [
            FieldText(name, text, format_labelled_field(name, text).removesuffix(text))
            for name, text, _ in fields
            if text
        ]
        # An empty field such as Back Extra can take an `extra` that is added later.
        return labelled or [it for it in fields if get_field_role(it.name) == "extra"][:1]

    def convert_html(self, html: str) -> str:
        return convert_to_markdown(_MULTI_CARD_CLOZE.sub(_nest_clozes, html), self._restore_tex)

    def _is_flag(self, name: str) -> bool:
        """Return True if the field `name` is short and only enables a section, like Add Reverse."""
        sides = [side for template in self._templates for side in template]
        tokens = (token for side in sides for token in tokenize_template(side))
        views = (view for side in sides for view in render_side(side, self._values, {}).fields)
        return (
            len(self._values[name]) <= _MAX_FLAG_LENGTH
            and any(token.operator == "#" and token.field_name == name for token in tokens)
            and all(view.name != name for view in views)
        )


def _nest_clozes(match: re.Match[str]) -> str:
    """Rewrite `{{c1,2::x}}` as the equivalent `{{c1::{{c2::x}}}}`."""
    numbers = match[1].split(",")
    return "".join(f"{{{{c{number}::" for number in numbers) + match[2] + "}}" * len(numbers)


def _remove_cloze_padding(tex: str, *, is_cloze: bool) -> str:
    """Remove the braces and spaces that `build` inserts between TeX and cloze delimiters."""
    if not is_cloze:
        return tex
    tex = re.sub(r"\{\\class\{gap\d+\}\{ (?=\{\{c\d+::)|(?<=\}\}) \} \}", "", tex)
    return re.sub(r"\} (?=\})", "}", tex)
