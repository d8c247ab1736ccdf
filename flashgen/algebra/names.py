"""The spelling of symbol names. An accent or a bold font is a combining mark after the letter."""

import re

USUAL_INTEGERS = frozenset("nmkNj")
VECTOR_MARK = "\u20d7"
HAT_MARK = "\u0302"
BAR_MARK = "\u0304"
SCRIPT_MARK = "\u0332"
ACCENT_MARKS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "vec", "pmb", "bm", "overrightarrow"), VECTOR_MARK),
    **dict.fromkeys(("hat", "widehat"), HAT_MARK),
    **dict.fromkeys(("bar", "overline"), BAR_MARK),
    **dict.fromkeys(("tilde", "widetilde"), "\u0303"),
    **dict.fromkeys(("mathcal", "mathscr", "mathbb", "mathfrak"), SCRIPT_MARK),
    "dot": "\u0307",
    "ddot": "\u0308",
}
_COMMANDS = {mark: command for command, mark in reversed(ACCENT_MARKS.items())}
_ACCENTED_LETTER = re.compile(f"(.)([{''.join(_COMMANDS)}])")


def get_stem(name: str) -> str:
    """Return `name` without its subscript."""
    return name.partition("_")[0]


def format_name(name: str) -> str:
    """Return `name` as TeX that parses to the same name."""
    name = re.sub(r"_(\w{2,})", r"_{\1}", name)
    return _ACCENTED_LETTER.sub(lambda match: rf"\{_COMMANDS[match[2]]}{{{match[1]}}}", name)
