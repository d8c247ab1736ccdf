"""Parses HTML with selectolax into a tree of its visible elements."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_INVISIBLE_TAGS = {"script", "style", "title", "template", "rp"}
_HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
# A browser would drop the text after a comment or a `<` that never closes, as in `x<y`.
_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->|<![^<>]*>")
_LONE_BRACKET = re.compile(r"<(?![^<>]*>)")
# Every tag but those of void elements and of elements whose end tag is optional.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?!(?:br|hr|img|input|source|meta|link|col|wbr|embed|area|p|li|d[dt]|t[dhr]|r[pt])\b)"
    r"([a-z][\w-]*+)[^<>]*>"
)
_COMMENT_OR_TAG = re.compile(
    rf"{_COMMENT.pattern}|<(?P<slash>/?)(?P<name>[a-zA-Z][\w-]*+)(?P<attributes>[^<>]*)>"
)
_MAX_DEPTH = 60


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    children: "list[Element | str]"

    def find_elements(self, *tags: str) -> "list[Element]":
        """Return the outermost descendants that have one of `tags`."""
        return [
            found
            for child in self.children
            if isinstance(child, Element)
            for found in ([child] if child.tag in tags else child.find_elements(*tags))
        ]

    def get_text(self) -> str:
        """Return the text content, with line breaks as in a `<pre>`."""
        inner = "".join(it if isinstance(it, str) else it.get_text() for it in self.children)
        return inner + "\n" * (self.tag in ("br", "div") and not inner.endswith("\n"))


def parse_html(html: str) -> Element:
    html = _LONE_BRACKET.sub("&lt;", _COMMENT.sub("", html))
    body = LexborHTMLParser("<body>" + _limit_depth(html)).body
    assert body
    return Element("", {}, _convert_children(body, 0))


def find_hidden_spans(html: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of the comments and the outermost elements that `parse_html` omits."""
    hidden_name, start, depth = "", 0, 0
    for match in _COMMENT_OR_TAG.finditer(html):
        name, is_end_tag = (match["name"] or "").lower(), bool(match["slash"])
        if depth:
            depth += (name == hidden_name) * (-1 if is_end_tag else 1)
            if not depth:
                yield start, match.end()
        elif not name:
            yield match.span()
        elif not is_end_tag and _is_hidden(name, _parse_attributes(match["attributes"])):
            hidden_name, start = name, match.start()
            depth = int(bool(_NESTING_TAG.match(match[0])) or f"</{name}>" in html[start:].lower())
            if not depth:
                yield match.span()
    if depth:
        yield start, len(html)


def _parse_attributes(source: str) -> Mapping[str, str | None]:
    node = LexborHTMLParser(f"<div {source}>").css_first("div") if source else None
    return node.attributes if node else {}


def _limit_depth(html: str) -> str:
    """Remove the start tags past `_MAX_DEPTH`: HTML parsing is quadratic in the depth."""
    open_tags: list[str] = []

    def filter_tag(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if not tag[1]:
            if len(open_tags) >= _MAX_DEPTH:
                return ""
            open_tags.append(name)
        elif name in open_tags:
            open_tags.remove(name)
        return tag[0]

    return _NESTING_TAG.sub(filter_tag, html)


def _convert_children(parent: LexborNode, depth: int) -> list[Element | str]:
    if depth >= _MAX_DEPTH:
        return [parent.text()]
    children: list[Element | str] = []
    for node in parent.iter(include_text=True):
        tag = node.tag or "-"
        if tag == "-text":
            children.append(node.text_content or "")
        elif tag[0].isalpha():
            attributes = {name: value or "" for name, value in node.attributes.items()}
            if not _is_hidden(tag, attributes):
                children.append(Element(tag, attributes, _convert_children(node, depth + 1)))
    return children


def _is_hidden(tag: str, attributes: Mapping[str, str | None]) -> bool:
    has_hidden_style = _HIDDEN_STYLE.search(attributes.get("style") or "")
    return tag in _INVISIBLE_TAGS or "hidden" in attributes or bool(has_hidden_style)
