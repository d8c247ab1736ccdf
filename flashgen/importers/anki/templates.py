"""Rendering of Anki card templates: which fields a side shows, and through which filters."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

_TAG = re.compile(r"\{\{\s*([#^/]?)([^{}]*?)\s*\}\}")
_LEGACY_DIRECTIVE = "{{=<% %>=}}"
_LEGACY_TAG = re.compile(r"<%\s*([#^/]?)((?:(?!<%).)*?)\s*%>")
_INVISIBLE_MARKUP = re.compile(
    r"(?is)<(script|style|button)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|\[/?anki:tts[^\[\]]*\]"
)
_PARTIAL_MARKUP = re.compile(r"^[^<>]*>|<[^<>]*(?:>|$)|&\w+;")
_HTML_TAG = re.compile(r"<[^<>]*>")
_EMPTY_FIELD = re.compile(r"(?i)(?:\s|</?(?:br|div) ?/?>)*+")
_CLOZE_DELIMITER = re.compile(r"(\{\{c[\d,]+::|::|\}\})")
# The reading is optional so that each word is scanned once.
_RUBY = re.compile(r" ?([^ >\[]++)(?:\[(?!sound:)([^\[\]\n]++)\])?")
_RUBY_FORMATS = {"kanji": "{0}", "kana": "{1}", "furigana": "<ruby>{0}<rt>{1}</rt></ruby>"}


class Token(NamedTuple):
    """Literal HTML, and the template tag that follows it."""

    html: str
    has_text: bool
    operator: str  # `#`, `^` or `/` for a section; empty for a replacement
    field_name: str
    filters: list[str]  # in order of application


class FieldView(NamedTuple):
    """A field as a template shows it. Views that differ only in markup are equal."""

    name: str
    text: str


class Side(NamedTuple):
    html: str
    fields: dict[FieldView, str]  # the HTML of each visible, non-empty field, in order
    has_static_text: bool


def render_side(
    template: str,
    values: Mapping[str, str],
    special_values: Mapping[str, str],
    hiding_filters: Sequence[str] = ("type", "hint", "tts"),
) -> Side:
    """Render `template`. `special_values`, such as Tags, are not listed in `Side.fields`."""
    fragments, has_static_text = [], False
    fields: dict[FieldView, str] = {}
    hidden_sections: list[bool] = []
    for token in tokenize_template(template):
        value = values.get(token.field_name, special_values.get(token.field_name, ""))
        is_empty = bool(_EMPTY_FIELD.fullmatch(value))
        if is_visible := not any(hidden_sections):
            fragments.append(token.html)
            has_static_text = has_static_text or token.has_text
        if token.operator == "/":
            del hidden_sections[-1:]
        elif token.operator:
            hidden_sections.append(is_empty == (token.operator == "#"))
        elif is_visible and not is_empty and set(token.filters).isdisjoint(hiding_filters):
            fragments.append(html := apply_filters(value, token.filters))
            if token.field_name in values:
                view = get_field_view(token.field_name, html)
                fields[view] = max(fields.get(view, ""), html, key=len)
    return Side("".join(fragments), fields, has_static_text)


def get_field_view(name: str, html: str) -> FieldView:
    return FieldView(name, _HTML_TAG.sub("", html))


def apply_filters(html: str, filters: Sequence[str]) -> str:
    """Apply the `filters` that change a field's content, and ignore the others."""
    for name in filters:
        if name == "text":
            html = _HTML_TAG.sub("", html)
        elif name in _RUBY_FORMATS and "[" in html:
            segments = _CLOZE_DELIMITER.split(html.replace("&nbsp;", " "))
            replace = partial(_format_ruby, _RUBY_FORMATS[name])
            html = "".join(_RUBY.sub(replace, segment) for segment in segments)
    return html


def _format_ruby(ruby_format: str, match: re.Match[str]) -> str:
    return ruby_format.format(*match.groups()) if match[2] else match[0]


@cache
def tokenize_template(template: str) -> list[Token]:
    template, tag_pattern = template.lstrip(), _TAG
    if template.startswith(_LEGACY_DIRECTIVE):
        template, tag_pattern = template.removeprefix(_LEGACY_DIRECTIVE), _LEGACY_TAG
    segments = [*tag_pattern.split(_INVISIBLE_MARKUP.sub("", template)), "", ""]
    tokens = []
    for html, operator, tag in zip(segments[::3], segments[1::3], segments[2::3], strict=True):
        field_name, *filters = (part.strip() for part in reversed(tag.split(":")))
        filter_names = [part.partition(" ")[0] for part in filters]  # `tts` takes arguments
        has_text = bool(re.search(r"\w", _PARTIAL_MARKUP.sub("", html)))
        tokens.append(Token(html, has_text, operator, field_name, filter_names))
    return tokens
