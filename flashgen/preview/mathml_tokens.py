"""MathML elements: construction of the leaves, operator spacing, and serialization."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from flashgen.tex.commands import SYMBOLS, Font, SymbolClass, apply_font

SCRIPT_TAGS = {"mover", "msub", "msubsup", "msup", "munder", "munderover"}
PRIMES = "′″‴⁗"
THIN_SPACE = "0.17em"

_SAFE_VALUE = re.compile(r"[\w#.+ -]+")
# Unicode classifies these as operators or punctuation, but TeX adds no space around them.
_ORDINARY_CHARACTERS = set(f"∞∂∇⊤⊥∅∀∃∄∠△□■%‰#&@_\\.…⋯⋮⋱¬√?\"'’℘{PRIMES}")
_TYPESET_CHARACTERS = {"-": "−", "*": "∗", "·": "⋅", ":": "∶"}
# The command table has the characters that monospaced fonts can display.
_TYPESET_SYMBOLS = {
    "mid": "∣", "perp": "⟂", "bullet": "∙", "backslash": "\\", "leqslant": "⩽", "geqslant": "⩾",
    "implies": "⟹", "impliedby": "⟸", "iff": "⟺", "longmapsto": "⟼", "coloneqq": "≔",
    "longrightarrow": "⟶", "longleftarrow": "⟵", "longleftrightarrow": "⟷",
    "Longrightarrow": "⟹", "Longleftarrow": "⟸", "Longleftrightarrow": "⟺",
    "limsup": "lim\xa0sup", "liminf": "lim\xa0inf",
}  # fmt: skip
_OPERATOR_WITH_LIMITS = re.compile(r"[∑∏∐⋀⋁⋂⋃⨀-⨆]|.*lim.*|max|min|sup|inf|det|gcd|Pr")


def make_element(tag: str, children: Iterable[Element] = (), **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    return element


def make_leaf(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element


def make_row(children: list[Element], css_class: str = "") -> Element:
    if css_class:
        return make_element("mrow", children, **{"class": css_class})
    return children[0] if len(children) == 1 else make_element("mrow", children)


def make_function(name: str, *, has_limits: bool) -> Element:
    return make_leaf("mo", name, function="true", movablelimits="true" * has_limits)


def get_typeset_symbol(name: str) -> str | None:
    symbol = SYMBOLS.get(name)
    return _TYPESET_SYMBOLS.get(name, symbol.text) if symbol else None


def make_symbol(name: str, font: Font) -> Element | None:
    """Return the element for the command `name`, or None if it is not a symbol."""
    text = get_typeset_symbol(name)
    if text is None:
        return None
    if len(text) > 1 and text[0].isalpha():
        return make_function(text, has_limits=bool(_OPERATOR_WITH_LIMITS.fullmatch(text)))
    if SYMBOLS[name].symbol_class is SymbolClass.PUNCTUATION:
        return make_leaf("mo", text, lspace="0", rspace=THIN_SPACE)
    return make_character(text, font) if len(text) == 1 else make_leaf("mo", text)


def make_character(character: str, font: Font) -> Element:
    template = _build_character(character, font)
    element = Element(template.tag, template.attrib)  # a copy, since spacing modifies it
    element.text = template.text
    return element


@lru_cache(maxsize=4096)
def _build_character(character: str, font: Font) -> Element:
    text = _TYPESET_CHARACTERS.get(character, character)
    category = unicodedata.category(text)
    if category == "Nd":
        return make_number(text, font)
    if (category == "Sm" or category[0] == "P") and text not in _ORDINARY_CHARACTERS:
        operator = make_leaf("mo", text)
        if text in "↑↓∣|‖" or category in ("Ps", "Pe"):
            operator.set("stretchy", "false")
        if text in "|‖/":
            remove_spacing(operator)
        if _OPERATOR_WITH_LIMITS.fullmatch(text):
            operator.set("movablelimits", "true")
        return operator
    is_upright = "Α" <= text <= "Ω" or text == "∇"
    if font is Font.BOLD_ITALIC:
        font = Font.BOLD if is_upright else font
    elif "α" <= text <= "ϵ":  # only `\boldsymbol` changes lowercase Greek
        font = Font.DEFAULT
    text = apply_font(text, font)
    is_upright = font is Font.UPRIGHT or (is_upright and font is Font.DEFAULT)
    return make_leaf("mi", text, mathvariant="normal" * is_upright)


def make_number(digits: str, font: Font) -> Element:
    font = Font.BOLD if font is Font.BOLD_ITALIC else font
    return make_leaf("mn", "".join(apply_font(digit, font) for digit in digits))


def make_space(width: str) -> Element:
    """`width` is a TeX length."""
    width = "".join(width.split()).replace(",", ".")
    if width.endswith("mu"):
        width = f"{float(width[:-2]) / 18:.3f}em"
    return make_element("mspace", width=width)


def remove_spacing(operator: Element) -> None:
    operator.attrib.update(lspace="0", rspace="0")


def set_operator_spacing(row: list[Element]) -> None:
    """Space function names and signs by their neighbours. MathML uses only their index."""
    follows_operand = False
    for index, base in enumerate(row):
        while base.tag in SCRIPT_TAGS:
            base = base[0]
        if base.tag != "mo":
            follows_operand = follows_operand or base.tag != "mspace"
            continue
        if base.get("function"):
            following = row[index + 1].text or " " if index + 1 < len(row) else "("
            base.set("lspace", THIN_SPACE if follows_operand else "0")
            base.set("rspace", "0" if unicodedata.category(following[0]) == "Ps" else THIN_SPACE)
        elif base.text in ("−", "+", "±", "∓") and not follows_operand:
            base.set("form", "prefix")
        text = base.text or "|"
        follows_operand = text in "|‖!" or unicodedata.category(text[0]) == "Pe"


def serialize_element(element: Element, *, is_script: bool = False) -> str:
    """Return HTML. An attribute is omitted if its value is empty or could need escaping."""
    tag = element.tag
    if is_script and tag == "mo" and not element.get("function"):
        remove_spacing(element)  # as TeX does in scripts
    html = _format_opening(tag, element.text, *element.items())
    for child in element:
        html += serialize_element(child, is_script=is_script)
        is_script = is_script or tag in SCRIPT_TAGS  # all children but the first are scripts
    return f"{html}</{tag}>"


@lru_cache(maxsize=4096)
def _format_opening(tag: str, text: str | None, *items: tuple[str, str]) -> str:
    """Return an element's start tag and text."""
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in items
        if name != "function" and _SAFE_VALUE.fullmatch(value)
    )
    if tag == "mspace" and attributes.startswith(' width="-'):  # MathML Core has no negative width
        attributes = attributes.replace('width="', 'style="margin-left:')
    return f"<{tag}{attributes}>{escape(text or '', quote=False)}"
