"""The formulas in Anki's HTML, in MathJax's delimiters or in the older `[$]` and `[latex]`."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import Literal, NamedTuple

from flashgen.core.tracked_text import copy_offsets
from flashgen.formats.markdown.masking import CODE
from flashgen.model.spans import find_spans


class Formula(NamedTuple):
    kind: Literal["inline", "display", "latex"]  # `latex` is running text with its own delimiters
    tex: str

    def format_markdown(self, *, dollars: bool = True) -> str:
        if self.kind == "latex":
            return self.tex
        if self.kind == "inline":
            return f"${self.tex}$" if dollars else f"\\({self.tex}\\)"
        return f"$${self.tex}$$" if dollars else f"\\[{self.tex}\\]"


_LEGACY = r"\[(?P<old>\$\$?|(?i:latex))\](?P<old_tex>(?:(?!\[(?P=old)\]).)*?)\[/(?P=old)\]"
_ELEMENT = (
    r"<anki-mathjax(?P<block>[^<>]*)>(?P<element>(?:[^<]|<(?!/?anki-mathjax))*+)</anki-mathjax>"
)
_MATHJAX = (
    r"(?P<code><(?P<tag>pre|code|script|style)\b(?:(?!</?(?P=tag)\b).)*</(?P=tag)>)"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)|\\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]"
    rf"|{_ELEMENT}"
)
# Anki shows these raw unless a template or an add-on says otherwise, but they can only be math.
_DOLLARS = (
    r"(?P<signs>\$\$?)(?=[^$]*?(?:\\[a-zA-Z]{2}|\w\^|_\{))"
    r"(?P<dollar_tex>(?<=\$\$)[^$]+|[^\s$][^$]*(?<!\s))(?P=signs)(?!\d)"
)
_LEGACY_ONLY = re.compile(_LEGACY, re.DOTALL)
_LEGACY_OR_ELEMENT = re.compile(f"{_LEGACY}|{_ELEMENT}", re.DOTALL)
_STRICT = re.compile(f"{_MATHJAX}|{_LEGACY}", re.DOTALL)
_LENIENT = re.compile(f"{_MATHJAX}|{_LEGACY}|{_DOLLARS}", re.DOTALL)
_BREAK = re.compile(r"(?i)(?:<(?:br|/?div|/?p)\b[^<>]*>\s*)+")
_TAG = re.compile(r"(?i)</?(?:span|font|b|i|u|em|strong|sub|sup|a)(?: [^<>=]*=[^<>]*)?>")
_ENTITY = re.compile(r"&#?\w+;")
_PLAIN_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{(display)?math\}")


def replace_formulas(html: str, transform: Callable[[Formula], str], *, dollars: bool) -> str:
    def replace_match(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        formula = _parse_formula(match)
        tex = _remove_html(formula.tex)
        return transform(_normalize_formula(formula._replace(tex=tex))) if tex.strip() else ""

    return (_LENIENT if dollars else _STRICT).sub(replace_match, html)


def convert_legacy_delimiters(text: str, transform: Callable[[str], str] = str) -> str:
    """Replace `[$]`, `[$$]` and `[latex]` with dollar signs, passing the TeX to `transform`."""

    def replace_match(match: re.Match[str]) -> str:
        formula = _parse_formula(match)
        return _normalize_formula(formula._replace(tex=transform(formula.tex))).format_markdown()

    return _LEGACY_ONLY.sub(replace_match, text)


def find_anki_math(text: str, masked: str) -> Iterator[tuple[int, int, str]]:
    """Yield the range and the Markdown of each `[$]` or `<anki-mathjax>` formula outside code."""
    position = 0
    while match := _LEGACY_OR_ELEMENT.search(text, position):
        position = match.start() + 1
        if masked[match.start()] != CODE:
            kind, tex = _parse_formula(match)
            formula = Formula(kind, tex if match["old"] else _remove_html(tex))
            markdown = _normalize_formula(formula).format_markdown() if tex.strip() else ""
            source = text[slice(*match.span("old_tex" if match["old"] else "element"))]
            yield *match.span(), copy_offsets(source, markdown)
            position = match.end()


def _remove_html(tex: str) -> str:
    tex = _TAG.sub("", _BREAK.sub("\n", tex))
    return _ENTITY.sub(lambda entity: unescape(entity[0]), tex).replace("\xa0", " ")


def _parse_formula(match: re.Match[str]) -> Formula:
    groups = match.groupdict()
    if delimiter := groups["old"] or groups.get("signs"):
        tex = groups["old_tex"] if groups["old"] else groups["dollar_tex"]
        return Formula(
            "inline" if delimiter == "$" else "display" if delimiter == "$$" else "latex", tex
        )
    is_display = groups.get("display") is not None or "true" in (groups["block"] or "")
    tex = groups.get("inline") or groups.get("display") or groups["element"] or ""
    return Formula("display" if is_display else "inline", tex)


def _normalize_formula(formula: Formula) -> Formula:
    kind, tex = formula
    tex = re.sub(r"\n\s*\n", "\n", tex)
    if kind == "latex":
        tex = _PLAIN_ENVIRONMENT.sub(lambda match: "$$" if match[1] else "$", tex).strip()
        is_bare = "\\" in tex and next(find_spans(tex), None) is None
        return Formula("inline" if is_bare else "latex", tex)
    if kind == "inline":
        tex = tex.strip()
        tex += " " if tex.endswith("\\") and not tex.endswith("\\\\") else ""
    return Formula(kind, tex)
