"""Converts a field's HTML to Markdown that renders the same, with minimal escaping."""

import re
from collections.abc import Callable
from textwrap import indent

from flashgen.core.html_tree import Element, parse_html
from flashgen.formats.markdown.html_math import Formula, replace_formulas
from flashgen.formats.markdown.normalization import format_image, insert_hard_breaks
from flashgen.importers.escapes import escape_asterisks, escape_line_starts, escape_markup
from flashgen.importers.html_embeds import convert_svg_to_images
from flashgen.importers.html_layout import (
    build_cell_grid,
    format_item_label,
    get_list_start,
    get_list_type,
)
from flashgen.model.spans import find_spans
from flashgen.render.markdown import INLINE_TAGS

# While a field is converted, these represent converted Markdown and the kinds of line break.
_PLACEHOLDER = re.compile("\x01([0-9]+)\x02")
_EDGE, _BREAK, _PARAGRAPH, _WRAP = "\x03\x04\x05\x06"
_RESERVED_CHARACTER = re.compile("[\x01-\x06]")
_WHITESPACE_RUN = re.compile(
    f"[ {_WRAP}]*+[{_EDGE}{_BREAK}{_PARAGRAPH}][ {_EDGE}-{_WRAP}]*|[ {_WRAP}]+"
)
_SPACE = f" \xa0{_EDGE}{_BREAK}{_PARAGRAPH}{_WRAP}"
# A lone no-break space is what an editor leaves behind, and no indentation.
_INDENT = re.compile(
    f"(?<![^{_EDGE}{_BREAK}{_PARAGRAPH}])[ {_WRAP}]*+(\xa0[ \xa0]++)(?=[^{_SPACE}])"
)
_LIST_MARKER = re.compile(r"(?m)^(?:-|(\d+)\.) ")

_PLAIN = re.compile(r"[^\W\d_][^<&\\$*_`~\[\x00-\x1f\xa0]*")
_SOUND_OR_COLON = re.compile(r"\[sound:[^\[\]<>]+\]|&#58;(?=(?:(?!\{\{c).){0,500}?\}\})")
_REOPENED_TAG = re.compile(r"</(b|i|u)><\1>")
_DELIMITERS_BY_TAG = {
    "b": "**",
    "strong": "**",
    "i": "*",
    "em": "*",
    "s": "~~",
    "strike": "~~",
    "del": "~~",
}
_TAGS_BY_DELIMITER = {"**": "b", "*": "i", "~~": "s"}
_STYLES = {"b": r"weight: *(?:bold|[6-9]00)", "i": "style: *italic", "u": "underline"}
_BLOCK_TAGS = {
    "div",
    "tr",
    "li",
    "dt",
    "dd",
    "center",
    "section",
    "figure",
    "figcaption",
    "summary",
}
_EMPHASIS_BOUNDARY = ' \n.,;:?(["“”/-–—{}' + _SPACE


def convert_to_markdown(html: str, restore_tex: Callable[[str], str] | None = None) -> str:
    """`restore_tex` reverses flashgen's export of a formula. With it, `$` is never a delimiter."""
    if _PLAIN.fullmatch(html):
        return html.strip()
    html = convert_svg_to_images(html)
    for dollars, escaped in ((True, False), (True, True), (False, True)):
        writer = _MarkdownWriter(html, restore_tex, dollars=dollars, escapes_dollars=escaped)
        text = writer.convert_field()
        indexes = sorted(writer.visible_indexes)
        expected = [tex for index in indexes for tex in writer.formulas.get(index, ())]
        if "$" not in text or _extract_formulas(text) == expected:
            break
    return text


def _extract_formulas(text: str) -> list[str]:
    """Return each formula with its delimiters, without whitespace and quote markers."""
    spans = (span for span in find_spans(text) if span.kind != "code")
    return [re.sub(r"[\s>]", "", text[span.start : span.end]) for span in spans]


class _MarkdownWriter:
    def __init__(
        self,
        html: str,
        restore_tex: Callable[[str], str] | None,
        *,
        dollars: bool,
        escapes_dollars: bool,
    ) -> None:
        self.html = _REOPENED_TAG.sub("", _RESERVED_CHARACTER.sub("", html))
        self.restore_tex = restore_tex
        self.dollars = dollars
        self.escapes_dollars = escapes_dollars
        self.has_italics = bool(re.search(r"<(?:i|em)\b|italic", html))
        self.escapes_asterisks = html.count("*") > 1 or "<" in html
        self.fragments: list[str] = []
        self.formulas: dict[int, list[str]] = {}  # by index in `fragments`
        self.lists: dict[int, str] = {}  # tag names, by index in `fragments`
        self.visible_indexes: set[int] = set()  # fragments outside hidden elements

    def convert_field(self) -> str:
        html = replace_formulas(self.html, self._convert_formula, dollars=not self.restore_tex)
        html = _SOUND_OR_COLON.sub(
            lambda it: self._store_fragment(it[0].replace("&#58;", "\\:")), html
        )
        has_markup = "<" in html or "&" in html
        return self._convert_block(parse_html(html) if has_markup else Element("", {}, [html]))

    def _store_fragment(self, markdown: str) -> str:
        self.fragments.append(markdown)
        return f"\x01{len(self.fragments) - 1}\x02"

    def _expand_placeholders(self, text: str) -> str:
        self.visible_indexes.update(map(int, _PLACEHOLDER.findall(text)))
        return _PLACEHOLDER.sub(lambda match: self.fragments[int(match[1])], text)

    def _convert_formula(self, formula: Formula) -> str:
        if self.restore_tex:
            formula = formula._replace(tex=self.restore_tex(formula.tex))
        source = formula.format_markdown(dollars=self.dollars)
        self.formulas[len(self.fragments)] = (
            _extract_formulas(source) if formula.kind == "latex" else [re.sub(r"[\s>]", "", source)]
        )
        return self._store_fragment(source)

    def _convert_block(self, element: Element) -> str:
        text = self._preserve_indentation(self._convert_children(element))
        text = _WHITESPACE_RUN.sub(_collapse_whitespace, text).strip(" \n" + _WRAP)
        self._separate_adjacent_lists(text)
        text = escape_line_starts(text.replace(_WRAP, f"{_WRAP}\n"))
        segments = self._expand_placeholders(text).split(f"{_WRAP}\n")
        return "\n".join(map(insert_hard_breaks, segments))

    def _preserve_indentation(self, text: str) -> str:
        """Keep no-break spaces that indent one line relative to others."""
        if "\xa0" in text and re.search(f"[{_EDGE}{_BREAK}{_PARAGRAPH}]", text.strip(_SPACE)):
            start = len(text) - len(text.lstrip(_SPACE))

            def store_margin(match: re.Match[str]) -> str:
                # A field loses the space at its start, unless it is an entity.
                space = "&nbsp;" if match.end() == start else "\xa0"
                return self._store_fragment(space * len(match[1]))

            text = _INDENT.sub(store_margin, text)
        return text.replace("\xa0", " ")

    def _separate_adjacent_lists(self, text: str) -> None:
        """Change the marker of a list that follows another, since Markdown would merge the two."""
        previous_tag, end = "", 0
        for match in _PLACEHOLDER.finditer(text) if self.lists else ():
            index = int(match[1])
            tag = self.lists.get(index, "")
            if tag and tag == previous_tag and text[end : match.start()].isspace():
                self.fragments[index] = _LIST_MARKER.sub(
                    lambda marker: f"{marker[1]}) " if marker[1] else "* ", self.fragments[index]
                )
                tag = ""
            previous_tag, end = tag, match.end()

    def _convert_children(self, element: Element) -> str:
        children = element.children
        texts = [
            self._escape_text(it) if isinstance(it, str) else self._convert_element(it)
            for it in children
        ]
        for index, child in enumerate(children):
            for tag in () if isinstance(child, str) else _get_emphasis_tags(child):
                before = texts[index - 1][-1:] if index else ""
                after = texts[index + 1][:1] if index + 1 < len(texts) else ""
                texts[index] = _apply_emphasis(texts[index], tag, before, after)
        return "".join(texts)

    def _escape_text(self, text: str) -> str:
        text = escape_markup(text)
        if self.escapes_asterisks:
            text = escape_asterisks(text, has_italics=self.has_italics)
        if self.escapes_dollars:
            text = text.replace("$", "\\$")
        return re.sub(r"[\t\r]", " ", text).replace("\n", _WRAP)

    def _convert_element(self, element: Element) -> str:
        tag, get = element.tag, element.attributes.get
        if block := self._convert_block_element(element):
            if tag in ("ul", "ol") and not get_list_type(element):
                self.lists[len(self.fragments)] = tag
            edge = _EDGE if tag in ("ul", "ol") and not self.restore_tex else _PARAGRAPH
            return edge + self._store_fragment(block.replace("\n", f"{_WRAP}\n")) + _PARAGRAPH
        if tag in ("img", "audio", "video", "source") and (source := get("src")):
            target, description = map(self._expand_placeholders, (source, get("alt", "")))
            return self._store_fragment(format_image(target, description))
        if tag == "code" and (
            code := " ".join(self._expand_placeholders(element.get_text()).split("\n"))
        ):
            delimiter, pad = _make_code_delimiter(code, 1), " " * ("`" in code)
            return self._store_fragment(f"{delimiter}{pad}{code}{pad}{delimiter}")
        inner = self._convert_children(element)
        if tag == "a" and re.fullmatch(r"(?:https?://|mailto:)[^\s<>]+", url := get("href", "")):
            is_bare = element.get_text() == url
            url = url.replace("(", "%28").replace(")", "%29").replace("$", "%24")
            if is_bare:
                return self._store_fragment(f"<{url}>")
            return f"[{inner}]({self._store_fragment(url)})"
        if tag == "p" or get("class") == "paragraph":
            return _PARAGRAPH + inner + _PARAGRAPH
        if tag in _BLOCK_TAGS:
            return _EDGE + inner + _EDGE
        return {"br": _BREAK, "rt": f"({inner})"}.get(tag, inner)

    def _convert_block_element(self, element: Element) -> str:
        tag = element.tag
        if tag in ("ul", "ol"):
            return self._convert_list(element)
        if tag == "table" and element.find_elements("tr"):
            return self._convert_table(element)
        if tag == "blockquote":
            return indent(self._convert_block(element), "> ", lambda _: True).replace("> \n", ">\n")
        if tag == "pre":
            code = self._expand_placeholders(element.get_text()).replace("\xa0", " ").strip("\n")
            classes = " ".join(
                it.attributes.get("class", "") for it in element.find_elements("code")
            )
            language = "".join(re.findall(r"language-([\w+#-]+)", classes)[:1])
            fence = _make_code_delimiter(code, 3)
            return code and f"{fence}{language}\n{code}\n{fence}"
        if element.attributes.get("class") == "indented":
            return indent(self._expand_placeholders(element.get_text()).strip("\n"), "    ")
        if re.fullmatch("h[1-6]", tag):
            return f"{'#' * int(tag[1])} {self._convert_to_line(element)}"
        return "---" if tag == "hr" else ""

    def _convert_to_line(self, element: Element) -> str:
        return re.sub(r"\\\n|\n\n", "<br>", self._convert_block(element)).replace("\n", " ")

    def _convert_list(self, element: Element) -> str:
        number, list_type = get_list_start(element), get_list_type(element)
        items, bullet, margin, tag = [], "", "", element.tag
        for child in element.children:
            is_item = isinstance(child, Element) and child.tag == "li"
            wrapped = child if isinstance(child, Element) and is_item else Element("", {}, [child])
            if not (text := self._convert_block(wrapped)):
                continue
            if is_item or not bullet:
                bullet = f"{format_item_label(number, list_type)}. " if tag == "ol" else "- "
                margin, number = "" if list_type else " " * len(bullet), number + 1
                text = re.sub(r"\n\n(?=- |1\. )", "\n", text, count=1)
                if list_type and re.match(r"```|[|>#]|- |\d+\. ", text):  # a block starts a line
                    bullet = f"{bullet.rstrip()}\n\n"
                items.append(bullet + indent(text, margin)[len(margin) :])
            else:  # Anki's editor puts a sublist beside its item, and not in it
                items.append(indent(text, margin))
        if list_type:  # Markdown has no such list, so its items are lines or paragraphs
            has_blocks = element.find_elements("ul", "ol") or any("\n" in item for item in items)
            return ("\n\n" if has_blocks else "\\\n").join(items)
        return ("\n\n" if element.find_elements("p") else "\n").join(items)

    def _convert_table(self, table: Element) -> str:
        cells = build_cell_grid(table)
        width = max(map(len, cells), default=0)
        if not width or (width == 1 and not table.find_elements("th")):
            return "\n\n".join(self._convert_block(row[0]) for row in cells if row)
        rows = [[*map(self._convert_to_line, row), *[""] * (width - len(row))] for row in cells]
        styles = [cell.attributes.get("style", "") for cell in cells[0]] + [""] * width
        rule = [_format_alignment(style) for style in styles[:width]]
        table_lines = (f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])
        captions = map(self._convert_block, table.find_elements("caption"))
        return "\n\n".join([*captions, "\n".join(table_lines)])


def _format_alignment(style: str) -> str:
    rules = {"left": ":--", "center": ":-:", "right": "--:"}
    return next((rule for side, rule in rules.items() if f"align: {side}" in style), "---")


def _collapse_whitespace(match: re.Match[str]) -> str:
    """Collapse whitespace. A block boundary ends a line only if no `<br>` precedes it."""
    gap = match[0].replace(" ", "")
    breaks = gap.replace(_WRAP, "")
    if not breaks:
        return gap[:1] or " "
    lines = breaks.count(_BREAK) + breaks.startswith(_EDGE)
    return "\n\n" if _PARAGRAPH in breaks or lines > 1 else "\n"


def _get_emphasis_tags(element: Element) -> list[str]:
    if element.tag in _DELIMITERS_BY_TAG or (
        element.tag in INLINE_TAGS and element.tag not in ("br", "code")
    ):
        return [element.tag]
    style = element.attributes.get("style") if element.tag == "span" else None
    return [tag for tag, pattern in _STYLES.items() if re.search(pattern, style)] if style else []


def _apply_emphasis(text: str, tag: str, before: str, after: str) -> str:
    """Use Markdown delimiters where they are sure to parse, and otherwise an HTML tag."""
    inner = text.strip(_SPACE)
    if not inner or inner.count("{{c") > inner.count("}}") or re.match(r"[^{]*\}\}", inner):
        return text
    left, _, right = text.partition(inner)
    if re.search(f"[{_EDGE}{_BREAK}{_PARAGRAPH}]", inner):
        lines = re.split(f"([{_EDGE}{_BREAK}{_PARAGRAPH}]+)", inner)
        return left + "".join(_apply_emphasis(line, tag, "", "") for line in lines) + right
    delimiter = _DELIMITERS_BY_TAG.get(tag, "")
    if (
        delimiter
        and (left or before in _EMPHASIS_BOUNDARY)
        and (right or after in _EMPHASIS_BOUNDARY + ")]!'’")
    ):
        return f"{left}{delimiter}{inner}{delimiter}{right}"
    name = _TAGS_BY_DELIMITER.get(delimiter, tag)
    return f"{left}<{name}>{inner}</{name}>{right}"


def _make_code_delimiter(code: str, min_length: int) -> str:
    return "`" * max(min_length, *(len(run) + 1 for run in re.findall("`*", code)))
