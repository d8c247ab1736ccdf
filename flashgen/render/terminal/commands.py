"""Converts the TeX commands that take arguments to layout nodes."""

import unicodedata
from collections.abc import Collection

from flashgen.render.terminal import fonts
from flashgen.render.terminal.layout_tree import (
    Accented,
    Atom,
    Binomial,
    Boxed,
    Fenced,
    Fraction,
    Kind,
    Root,
    Row,
    Scripts,
    get_single_node,
    get_text,
)
from flashgen.render.terminal.reader import Reader
from flashgen.render.terminal.symbols import CHARACTERS, COMMANDS, QUAD, SPACE
from flashgen.tex import commands
from flashgen.tex.commands import Font
from flashgen.tex.cursor import UnsupportedTexError, get_delimiter_token
from flashgen.tex.environments import TableLayout
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Command, has_all_arguments

_SPECIAL_DELIMITERS = {
    "|": Atom("|"),
    "<": Atom("⟨", Kind.OPEN),
    ">": Atom("⟩", Kind.CLOSE),
    ".": Atom("", Kind.SPACE),
}
_SIZED_DELIMITER_KINDS = {"l": Kind.OPEN, "r": Kind.CLOSE, "m": Kind.RELATION}
_OPERATOR_KINDS = {
    "operatorname": Kind.FUNCTION,
    "mathop": Kind.FUNCTION,
    "mathrel": Kind.RELATION,
    "mathbin": Kind.BINARY,
}


def build_layout_tree(tex: str, highlighted: Collection[int] = ()) -> Row:
    """Return the layout tree, with marks around the groups that start at `highlighted`."""
    reader = Reader(tex, highlighted, _read_command)
    return reader.read_nodes(parse_tex(tex), TableLayout("aligned", "rl"))


def _read_command(reader: Reader, command: Command) -> Row:
    name, arguments = command.name, command.arguments
    if not has_all_arguments(command):
        raise UnsupportedTexError
    if name in commands.FONTS:
        return reader.read_argument(arguments[0], fonts.get_terminal_font(commands.FONTS[name]))
    if name in commands.FONT_SWITCHES:
        reader.font = fonts.get_terminal_font(commands.FONT_SWITCHES[name])
        return ()
    if name in _OPERATOR_KINDS:
        return _read_operator(reader, command)
    if name == "not":
        return _negate_row(reader.read_next_argument())
    if name == "substack":
        return reader.read_nodes(arguments[0].children, TableLayout("aligned", "c"))
    if name in ("label", "color", "vspace", "require"):
        return ()
    if name in commands.SPACING_COMMANDS:
        return (SPACE,)
    signature = commands.get_signature(name)
    if signature == "d":
        return _read_delimiter_command(reader, command)
    if signature.endswith("t"):
        return _apply_text_command(command, reader.read_text(arguments[-1]))
    if not signature.endswith("m"):
        raise UnsupportedTexError
    rows = [reader.read_argument(group) for group in arguments[-signature.count("m") :]]
    return _apply_math_command(reader, command, rows[0], rows[-1])


def _apply_math_command(reader: Reader, command: Command, first: Row, last: Row) -> Row:
    """`first` and `last` are the math arguments, and are the same if there is only one."""
    name = command.name
    if name in commands.ACCENTS:
        return _apply_accent(first, commands.ACCENTS[name])
    if name in commands.EXTENSIBLE_ARROWS:
        arrow = Atom(commands.EXTENSIBLE_ARROWS[name], Kind.RELATION)
        return (Scripts((arrow,), reader.read_argument(command.option), first, stacked=True),)
    if name in commands.BRACKET_COMMANDS:
        left, right = commands.BRACKET_COMMANDS[name]
        return (Fenced(left, first, right),)
    if name in commands.TRANSPARENT_COMMANDS or name == "textcolor":
        return first
    match name:
        case "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" | "sfrac":
            return (Fraction(first, last),)
        case "binom" | "dbinom" | "tbinom":
            return (Binomial(first, last),)
        case "sqrt":
            return (Root(first, reader.read_argument(command.option)),)
        case "boxed":
            return (Boxed(first),)
        case "mathord":
            return tuple(Atom(node.text) if isinstance(node, Atom) else node for node in first)
        case "pmod":
            return (SPACE, Fenced("(", (Atom("mod", Kind.WORD), SPACE, *first), ")"))
        case "overset" | "stackrel":
            return (Scripts(last, (), first, stacked=True),)
        case "underset":
            return (Scripts(last, first, (), stacked=True),)
        case "cancelto":
            value = (Atom("→", Kind.RELATION), *first)
            return (Scripts((Accented(last, "cancel"),), (), value, stacked=True),)
        case "phantom" | "hphantom" | "vphantom":
            return (SPACE,)
    raise UnsupportedTexError


def _apply_text_command(command: Command, text: Row) -> Row:
    if command.name in ("fbox", "framebox"):
        return (Boxed(text),)
    if command.name == "tag":
        return (QUAD, *text) if command.is_starred else (QUAD, Fenced("(", text, ")"))
    if command.name == "textbf" and len(letter := get_text(get_single_node(text))) == 1:
        # A bold letter is a vector or a matrix. A bold word is only emphasized.
        bold_letter = Atom(fonts.convert_to_font(letter, Font.BOLD))
        return tuple(bold_letter if get_text(node) == letter else node for node in text)
    return text


def _apply_accent(body: Row, accent: str) -> Row:
    match body:
        case (Scripts(base, below, (), False),) if accent in ("hat", "tilde", "vec", "dot", "ddot"):
            return (Scripts((Accented(base, accent),), below, ()),)
    return (Accented(body, accent),)


def _get_delimiter(token: str) -> Atom:
    atom = COMMANDS.get(token[1:]) if len(token) > 1 else CHARACTERS.get(token)
    if atom := _SPECIAL_DELIMITERS.get(token, atom):
        return atom
    raise UnsupportedTexError


def _read_delimiter_command(reader: Reader, command: Command) -> Row:
    delimiter = _get_delimiter(get_delimiter_token(command))
    if command.name == "left":
        body = reader.read_row()
        return (Fenced(delimiter.text, body, _get_delimiter(reader.take_right_delimiter()).text),)
    suffix = "m" if command.name == "middle" else command.name[-1]  # as in `\bigl` and `\bigm`
    return (Atom(delimiter.text, _SIZED_DELIMITER_KINDS.get(suffix, delimiter.kind)),)


def _read_operator(reader: Reader, command: Command) -> Row:
    r"""Combine the argument into one atom, as for `\operatorname{arg\,max}`."""
    kind = Kind.LARGE_OPERATOR if command.is_starred else _OPERATOR_KINDS[command.name]
    row = reader.read_argument(command.arguments[0], Font.UPRIGHT)
    if not all(isinstance(node, Atom) and node.kind is not Kind.MARKER for node in row):
        return row
    text = " ".join("".join(map(get_text, row)).split())
    return (Atom(text, Kind.LARGE_OPERATOR if kind is Kind.FUNCTION and text in "∑∏⋃⋂" else kind),)


def _negate_row(row: Row) -> Row:
    match row:
        case (Atom(text, kind),):
            return (Atom(unicodedata.normalize("NFC", text.replace("|", "∣") + "\u0338"), kind),)
    raise UnsupportedTexError
