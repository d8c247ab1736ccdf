"""Converts TeX commands to MathML."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from flashgen.core.strings import sanitize_text
from flashgen.preview import mathml_tokens as tokens
from flashgen.preview.mathml_reader import Reader, add_delimiters
from flashgen.preview.mathml_tokens import make_element, make_leaf, make_row, make_space
from flashgen.tex import commands
from flashgen.tex.commands import Font
from flashgen.tex.cursor import UnsupportedTexError, get_delimiter_token
from flashgen.tex.environments import TableLayout
from flashgen.tex.syntax import Command, Group, has_all_arguments

_SPACE_WIDTHS = {
    name: width
    for width, names in {
        "3mu": (",", "thinspace"), "4mu": (":", ">"), "5mu": (";",), "0.5em": ("enspace",),
        "1em": ("quad",), "2em": ("qquad",), "0.25em": (*" \t\n\xa0", "space", "nobreakspace"),
        "-3mu": ("!", "negthinspace"), "-4mu": ("negmedspace",), "-5mu": ("negthickspace",),
    }.items()
    for name in names
}  # fmt: skip
_IGNORED_COMMANDS = {
    "nonumber", "notag", "hfil", "hfill", "hfilll", "strut", "mathstrut", "label", "require",
}  # fmt: skip
_FONT_SIZES = {
    "tiny": "0.5em", "Tiny": "0.6em", "scriptsize": "0.7em", "small": "0.85em", "normalsize": "1em",
    "large": "1.2em", "Large": "1.44em", "LARGE": "1.73em", "huge": "2.07em", "Huge": "2.49em",
}  # fmt: skip
_SCRIPT_LEVELS = {"displaystyle": 0, "textstyle": 0, "scriptstyle": 1, "scriptscriptstyle": 2}
_DELIMITER_SIZES = {"big": "1.2em", "Big": "1.623em", "bigg": "2.047em", "Bigg": "2.470em"}
_TEXT_CLASSES = {"textbf": "bold", "textit": "italic", "textsf": "sans", "texttt": "mono"}
_ENCLOSURE_CLASSES = {
    "overline": "overlined", "bar": "overlined", "underline": "underlined", "boxed": "boxed",
    "cancel": "struck", "bcancel": "struck", "xcancel": "struck",
}  # fmt: skip
_FIXED_ACCENTS = {
    "hat": "ˆ", "tilde": "˜", "vec": "\u20d7", "acute": "´", "breve": "˘", "check": "ˇ", "dot": "˙",
    "ddot": "¨", "dddot": "\u20db", "ddddot": "\u20dc", "grave": "`", "mathring": "˚",
}  # fmt: skip
_STRETCHY_ACCENTS = {
    "widehat": "\u0302", "widetilde": "\u0303", "overbrace": "⏞", "underbrace": "⏟",
    "overbracket": "⎴", "underbracket": "⎵", "overparen": "⏜", "underparen": "⏝",
    "overleftarrow": "←", "overrightarrow": "⟶", "overleftrightarrow": "↔",
    "underleftarrow": "←", "underrightarrow": "⟶", "underleftrightarrow": "↔",
}  # fmt: skip
_CODE_POINT = re.compile(r"x([0-9a-fA-F]{1,5})|([0-9]{1,6})")


def read_command(reader: Reader, command: Command) -> list[Element]:
    name, arguments = command.name, command.arguments
    signature = commands.get_signature(name)
    if not has_all_arguments(command):
        raise UnsupportedTexError
    if name in _IGNORED_COMMANDS:
        return []
    if name in commands.FONT_SWITCHES:
        reader.font = commands.FONT_SWITCHES[name]
        return []
    if name in commands.FONTS:
        return [reader.read_argument(arguments[0], commands.FONTS[name])]
    if attributes := _get_style_attributes(reader, command):
        return [make_element("mstyle", reader.read_row(), **attributes)]
    if name in ("operatorname", "mathop"):
        return [_read_operator(reader, command)]
    if signature == "d":
        return [_read_delimiter_command(reader, command)]
    if signature.endswith("t"):
        return [_read_text_command(reader, command)]
    if signature.endswith("m"):
        elements = [reader.read_argument(group) for group in arguments[-signature.count("m") :]]
        return _apply_math_command(reader, command, elements[0], elements[-1])
    return [_read_literal_command(reader, command) if signature else _read_symbol(reader, name)]


def _get_source(reader: Reader, group: Group) -> str:
    return reader.tex[group.inner_start : group.inner_end].strip()


def _get_style_attributes(reader: Reader, command: Command) -> dict[str, str]:
    """Return the attributes that `command` sets for the rest of its row, if any."""
    name = command.name
    if name in _SCRIPT_LEVELS:
        is_display = str(name == "displaystyle").lower()
        return {"displaystyle": is_display, "scriptlevel": str(_SCRIPT_LEVELS[name])}
    if name == "color":
        return {"mathcolor": _get_source(reader, command.arguments[0])}
    return {"mathsize": _FONT_SIZES[name]} if name in _FONT_SIZES else {}


def _read_symbol(reader: Reader, name: str) -> Element:
    if name in _SPACE_WIDTHS:
        return make_space(_SPACE_WIDTHS[name])
    if name == "root":
        degree = make_row(reader.read_row())
        if reader.cursor.peek() == r"\of":
            reader.cursor.take()
            return make_element("mroot", [reader.read_next_argument(), degree])
    elif name == "not":
        if text := (symbol := reader.read_next_argument()).text:
            symbol.text = unicodedata.normalize("NFC", text.replace("|", "∣") + "\u0338")
            return symbol
    elif (element := tokens.make_symbol(name, reader.font)) is not None:
        return element
    raise UnsupportedTexError


def _read_literal_command(reader: Reader, command: Command) -> Element:
    name, argument = command.name, command.arguments[0]
    source = _get_source(reader, argument)
    if name in commands.SPACING_COMMANDS and re.fullmatch(commands.LENGTH_PATTERN, source):
        return make_space(source)
    if name in ("substack", "matrix", "array", "pmatrix", "cases"):
        delimiters = {"pmatrix": ("(", ")"), "cases": ("{", "")}.get(name, ("", ""))
        layout = TableLayout("matrix", "c", *delimiters)
        return reader.read_table(argument.children, layout, "stack" * (name == "substack"))
    if name == "verb":
        return make_leaf("mtext", source, **{"class": "mono"})
    if name == "rule":
        height = _get_source(reader, command.arguments[1])
        return make_element("mspace", height=height, width=source, mathbackground="currentcolor")
    if name == "unicode" and (code := _CODE_POINT.fullmatch(source)):
        return make_leaf("mtext", sanitize_text(chr(int(code[1], 16) if code[1] else int(code[2]))))
    raise UnsupportedTexError


def _read_operator(reader: Reader, command: Command) -> Element:
    element = reader.read_argument(command.arguments[0], Font.UPRIGHT)
    parts = list(element) if element.tag == "mrow" else [element]
    if any(len(part) for part in parts):
        return element
    name = "".join(part.text or "\xa0" * (part.get("width", "-")[0] != "-") for part in parts)
    return tokens.make_function(name, has_limits=command.is_starred or command.name == "mathop")


def _get_delimiter(token: str) -> str:
    token = token.strip()
    if token.startswith("\\"):
        return tokens.get_typeset_symbol(token[1:]) or "\\"
    return {".": "", "<": "⟨", ">": "⟩"}.get(token, token)


def _read_delimiter_command(reader: Reader, command: Command) -> Element:
    delimiter = _get_delimiter(get_delimiter_token(command))
    if command.name == "left":
        content = reader.read_row()
        return add_delimiters(delimiter, content, _get_delimiter(reader.take_right_delimiter()))
    size = _DELIMITER_SIZES.get(command.name.rstrip("lrm"), "")
    operator = make_leaf("mo", delimiter, stretchy="true", minsize=size, maxsize=size)
    if size and not command.name.endswith("m"):
        tokens.remove_spacing(operator)
    return operator


def _read_text_command(reader: Reader, command: Command) -> Element:
    name = command.name
    row = reader.read_text(command.arguments[-1], _TEXT_CLASSES.get(name, ""))
    if name == "tag":
        if not command.is_starred:
            row = [make_leaf("mtext", "("), *row, make_leaf("mtext", ")")]
        return make_row([make_space("2em"), *row])
    if name.endswith("colorbox"):
        return make_element("mrow", row, mathbackground=_get_source(reader, command.arguments[-2]))
    return make_row(row, "boxed" * (name in ("fbox", "framebox")))


def _make_accent(name: str, base: Element) -> Element:
    is_stretchy = name in _STRETCHY_ACCENTS
    text = (_STRETCHY_ACCENTS if is_stretchy else _FIXED_ACCENTS)[name]
    parts = [base, make_leaf("mo", text, stretchy=str(is_stretchy).lower())]
    if name.startswith("under"):
        element = make_element("munder", parts, accentunder="true")
    else:
        element = make_element("mover", parts, accent="true")
    return make_row([element], "brace" * ("brac" in name))


def _apply_math_command(
    reader: Reader, command: Command, first: Element, last: Element
) -> list[Element]:
    """`first` and `last` are the math arguments, and are the same if there is only one."""
    name = command.name
    if name in _FIXED_ACCENTS or name in _STRETCHY_ACCENTS:
        return [_make_accent(name, first)]
    if name in _ENCLOSURE_CLASSES:
        return [make_row([first], _ENCLOSURE_CLASSES[name])]
    if name in commands.BRACKET_COMMANDS:
        left, right = commands.BRACKET_COMMANDS[name]
        return [add_delimiters(left, [first], right)]
    if name in commands.EXTENSIBLE_ARROWS:
        arrow = make_leaf("mo", commands.EXTENSIBLE_ARROWS[name], stretchy="true")
        below = reader.read_argument(command.option) if command.option else make_row([])
        labels = (make_row([label], "label") for label in (below, first))
        return [make_element("munderover", [arrow, *labels])]
    if name in commands.TRANSPARENT_COMMANDS or name in ("mathrel", "mathbin", "href", "bbox"):
        return [first]
    match name:
        case "frac" | "dfrac" | "cfrac" | "tfrac" | "binom" | "dbinom" | "tbinom":
            style = {"d": "true", "c": "true", "t": "false"}.get(name[0], "")
            thickness = "0" * name.endswith("binom")
            fraction = make_element(
                "mfrac", [first, last], linethickness=thickness, displaystyle=style
            )
            return [add_delimiters("(", [fraction], ")") if thickness else fraction]
        case "genfrac":
            left, right, thickness = (_get_source(reader, group) for group in command.arguments[:3])
            left, right = (tokens.get_typeset_symbol(side[1:]) or side for side in (left, right))
            fraction = make_element("mfrac", [first, last], linethickness=thickness)
            return [add_delimiters(left, [fraction], right)]
        case "sqrt" if command.option:
            return [make_element("mroot", [first, reader.read_argument(command.option)])]
        case "sqrt":
            return [make_element("msqrt", [first])]
        case "overset" | "stackrel" | "stackbin" | "underset":
            last.attrib.pop("movablelimits", None)
            return [make_element("munder" if name == "underset" else "mover", [last, first])]
        case "cancelto":
            return [make_element("msup", [make_row([last], "struck"), first])]
        case "mathord":
            if first.tag == "mo":
                tokens.remove_spacing(first)
            return [first]
        case "phantom" | "hphantom":
            return [make_element("mphantom", [first])]
        case "vphantom":
            return [make_element("mpadded", [make_element("mphantom", [first])], width="0")]
        case "textcolor":
            color = _get_source(reader, command.arguments[0])
            return [make_element("mstyle", [first], mathcolor=color)]
        case "class":  # refused in cards: only `marks.py` adds it
            return [make_row([first], _get_source(reader, command.arguments[0]))]
        case "mod" | "pmod" | "pod":
            row = [first] if name == "pod" else [make_leaf("mi", "mod"), make_space("6mu"), first]
            parentheses = [tokens.make_character(text, Font.DEFAULT) for text in "()"]
            row = row if name == "mod" else [parentheses[0], *row, parentheses[1]]
            return [make_space("8mu"), *row]
    raise UnsupportedTexError
