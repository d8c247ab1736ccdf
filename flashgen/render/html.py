"""Renders a card's parts as HTML for `card.css`, with the author's text escaped."""

import re
import unicodedata
from collections.abc import Mapping
from functools import partial
from html import escape, unescape

import pyromark

from flashgen.core.media import MediaFile
from flashgen.core.patterns import compile_lazily
from flashgen.model.parts import Math, Media, Parts, Prose, flatten_clozes
from flashgen.render.markdown import (
    OPTIONS,
    PLACEHOLDER,
    MaskedCloze,
    MaskedItem,
    MaskedText,
    Tag,
    mask_markdown,
)
from flashgen.tex.text_mode import move_escapes_to_math_mode

_PARSER = pyromark.Markdown(options=OPTIONS)
_CODE_BLOCK = compile_lazily(r'<pre><code(?: class="language-([^"]*)")?>([^<]*)</code></pre>')
_REMOTE_IMAGE = compile_lazily(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_LINK = compile_lazily(r'<a href="([^"]*)"[^>]*>')
_SAFE_URL = compile_lazily(r"(?i:https?://|mailto:)[^\ue000]*")
_FALSE_DELIMITER = re.compile(r"\\(?=[(\[])")
_BLOCK = compile_lazily(r"<(?:p|div|ul|ol|pre|table|blockquote|h\d|hr)\b")

_CONTAINER_TAG = compile_lazily(r"<(/?)(?:p|div|ul|ol|table|blockquote|h\d)\b")
_AUTOMATIC_DIRECTION = ' dir="auto" style="text-align:start"'  # `card.css` aligns to the left


class Markup:
    """Renders each part that is not prose. Anki and the preview subclass it.

    To mark a range of prose, wrap it in a `Cloze` with a reserved number and override
    `render_cloze`.
    """

    def render_math(self, math: Math) -> str:
        tex = escape(move_escapes_to_math_mode(math.tex), quote=False)
        return f"\\[{tex}\\]" if math.display else f"\\({tex}\\)"

    def get_media_url(self, file: MediaFile) -> str:
        return file.name

    def render_image(self, file: MediaFile, description: str) -> str:
        return f'<img src="{self.get_media_url(file)}" alt="{escape(description)}">'

    def render_audio(self, file: MediaFile) -> str:
        return f'<audio controls src="{self.get_media_url(file)}"></audio>'

    def render_cloze(self, number: int, content: str, hint: str) -> str:
        return f'<span class="cloze">{content}</span>'

    def render_blank(self, hint: str) -> str:
        return f'<span class="cloze">[{hint or "..."}]</span>'


_FOR_MATHJAX = Markup()


def render_html(parts: Parts, media: Mapping[str, MediaFile], markup: Markup = _FOR_MATHJAX) -> str:
    """Return the content of a `<div class="side">`. A single paragraph has no `<p>`."""
    if not parts:
        return ""
    is_bidirectional = _has_right_to_left_text(parts)
    html = _render_masked(mask_markdown(parts), media, markup, is_bidirectional)
    return _set_automatic_direction(html) if is_bidirectional else html


def _has_right_to_left_text(parts: Parts) -> bool:
    text = "".join([it.text for it in flatten_clozes(parts, hints=True) if isinstance(it, Prose)])
    classes = () if text.isascii() else map(unicodedata.bidirectional, set(text))
    return not {"R", "AL"}.isdisjoint(classes)


def _set_automatic_direction(html: str) -> str:
    """Make each top-level block take its direction from its first letter outside formulas."""
    if not _BLOCK.match(html):
        return f"<div{_AUTOMATIC_DIRECTION}>{html}</div>"
    depth = 0

    def add_attributes(tag: re.Match[str]) -> str:
        nonlocal depth
        depth += -1 if tag[1] else 1
        return tag[0] + _AUTOMATIC_DIRECTION * (depth == 1 and not tag[1])

    return _CONTAINER_TAG.sub(add_attributes, html)


def _render_masked(
    masked: MaskedText, media: Mapping[str, MediaFile], markup: Markup, is_bidirectional: bool
) -> str:
    items = [_render_item(item, media, markup, is_bidirectional) for item in masked.items]
    html = _convert_markdown(masked.markdown, items)
    if "<" in html:
        html = _LINK.sub(_sanitize_link, _REMOTE_IMAGE.sub(_convert_image_to_link, html))
        html = _CODE_BLOCK.sub(partial(_render_code_block, masked), html)
    pieces = PLACEHOLDER.split(_break_math_delimiters(html))
    pieces[1::2] = [items[int(number)] for number in pieces[1::2]]
    return "".join(pieces)


def _convert_markdown(markdown: str, items: list[str]) -> str:
    """`items` is the HTML that will replace the placeholders."""
    html = _PARSER.html(markdown).rstrip("\n")
    if html.startswith("<p>") and html.find("</p>") == len(html) - 4:
        return html[3:-4]
    if _BLOCK.search("".join(items)):
        # A `<p>` ends at the first block in it, which would truncate a cloze.
        return html.replace("<p>", '<div class="paragraph">').replace("</p>", "</div>")
    return html


def _render_item(
    item: MaskedItem, media: Mapping[str, MediaFile], markup: Markup, is_bidirectional: bool
) -> str:
    if isinstance(item, Math):
        html = markup.render_math(item)
        return f'<span dir="ltr">{html}</span>' if is_bidirectional else html
    if isinstance(item, str):
        return _escape_text(item)
    if isinstance(item, Tag):
        if item.name == "code":  # in which MathJax would leave a formula raw
            return "</span>" if item.closing else '<span class="code">'
        return f"</{item.name}>" if item.closing else f"<{item.name}>"
    if isinstance(item, Media):
        file = media.get(item.target)
        if file is None:
            return _escape_text(f"({item.description or item.target})")
        return (
            markup.render_image(file, item.description)
            if file.kind == "image"
            else markup.render_audio(file)
        )
    hint = _render_masked(item.hint, media, markup, is_bidirectional)
    if isinstance(item, MaskedCloze):
        return markup.render_cloze(
            item.number, _render_masked(item.content, media, markup, is_bidirectional), hint
        )
    return markup.render_blank(hint)


def _escape_text(text: str) -> str:
    return _break_math_delimiters(escape(text, quote=False))


def _break_math_delimiters(html: str) -> str:
    r"""MathJax takes `\(` for math even if it is written with entities, but not across a tag."""
    return _FALSE_DELIMITER.sub(r"<span>\\</span>", html) if "\\" in html else html


def _convert_image_to_link(image: re.Match[str]) -> str:
    """Fetching a remote image would reveal to its host who studies, and when."""
    return f'<a href="{image[1]}">{image[2] or image[1]}</a>'


def _sanitize_link(link: re.Match[str]) -> str:
    return f'<a href="{link[1]}">' if _SAFE_URL.fullmatch(link[1]) else "<a>"


def _render_code_block(masked: MaskedText, block: re.Match[str]) -> str:
    language, body = block.groups()
    if any(isinstance(item, Math) for item in masked.unmask_text(body)):
        # Indented working. MathJax would leave it raw in a `<pre>`.
        return f'<div class="indented">{body}</div>'
    if language:
        from flashgen.render.html_code import highlight_code

        body = highlight_code(unescape(body), masked.items, language) or body
    return f"<pre><code>{body}</code></pre>"
