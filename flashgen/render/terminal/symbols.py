"""The atoms and accents of the terminal, derived from the TeX command table."""

from msgspec import Struct

from flashgen.render.terminal.layout_tree import Atom, Kind
from flashgen.tex.commands import SYMBOLS

_CHARACTERS = {
    Kind.BINARY: "+−/",
    Kind.RELATION: "=<>:",
    Kind.OPEN: "([",
    Kind.CLOSE: ")].",
    Kind.PUNCTUATION: ",;",
}
SPACE, QUAD = Atom(" ", Kind.SPACE), Atom("   ", Kind.SPACE)
TEXT_SPACE = Atom("\xa0", Kind.SPACE)  # shown as a space, but it also ends a phrase
_SPACES = (*" ,;:>\n\t", "space", "enspace", "thinspace", "medspace", "thickspace", "nobreakspace")

COMMANDS = {
    **{name: Atom(text, Kind[symbol_class.name]) for name, (text, symbol_class) in SYMBOLS.items()},
    **dict.fromkeys(_SPACES, SPACE),
    **dict.fromkeys(("quad", "qquad", "hfill"), QUAD),
}
# The atom for a character that is typed directly.
CHARACTERS = {
    **{atom.text: atom for atom in COMMANDS.values() if not atom.text.isascii()},
    **{symbol: Atom(symbol, kind) for kind, glyphs in _CHARACTERS.items() for symbol in glyphs},
    "-": Atom("−", Kind.BINARY),
    "*": Atom("*", Kind.BINARY),
    "‖": Atom("‖"),
    "~": SPACE,
}
INTEGRALS = "∫∬∭⨌∮∯∰"
# These functions take their bounds below, as a sum does.
FUNCTIONS_WITH_LIMITS = ("max", "min", "sup", "inf", "argmax", "argmin", "arg max", "arg min")

# Size and typesetting commands, which have no effect in a terminal.
_IGNORED = """! / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber
    notag tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge strut
    mathstrut negthinspace negmedspace negthickspace allowbreak nobreak relax"""
IGNORED = frozenset(_IGNORED.split())


class Accent(Struct, frozen=True):
    combining: str  # for one character
    drawn: str = ""  # for a wider body: the left, fill, middle and right characters
    below: bool = False


# The key is also the accent's name in linear form, as in `bar(A ∪ B)`.
ACCENTS = {
    "hat": Accent("\u0302", "  ^ "),
    "tilde": Accent("\u0303", "~~~~"),
    "bar": Accent("\u0304", "____"),
    "vec": Accent("\u20d7", "───→"),
    "leftvec": Accent("\u20d6", "←───"),
    "line": Accent("\u20e1", "←──→"),
    "dot": Accent("\u0307", "  . "),
    "ddot": Accent("\u0308", "  ‥ "),
    "dddot": Accent("\u20db", "  … "),
    "check": Accent("\u030c", "  ˇ "),
    "breve": Accent("\u0306", "  ˘ "),
    "acute": Accent("\u0301", "  ´ "),
    "grave": Accent("\u0300", "  ` "),
    "ring": Accent("\u030a", "  ° "),
    "arc": Accent("\u0311", "╭──╮"),
    "underline": Accent("\u0332", "‾‾‾‾", below=True),
    "cancel": Accent(""),
    "overbrace": Accent("", "╭─┴╮"),
    "underbrace": Accent("", "╰─┬╯", below=True),
}
