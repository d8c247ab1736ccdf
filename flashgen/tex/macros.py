r"""Macros, expanded at build time because Anki's `\newcommand` leaks from card to card."""

import re
from collections.abc import Iterator, Mapping, Sequence

from flashgen.core import limits
from flashgen.core.source_text import Edit, apply_edits
from flashgen.tex.offsets import find_argument, find_commands

Macros = Mapping[str, str]  # from a command's name, without the backslash, to its body

_OPERATOR_NAMES = "csch lcm rank sech sgn tr"
_OPTIONAL_OPERATOR_NAMES = """
    adj arccot arccsc arcosh arcsec Arg arsinh artanh Aut Bias cis codim coker Col cond Corr corr
    Cov cov curl Det diag diam dist dom End erf erfc Ext Gal grad Hess Hom Id id im Ker Log logit
    MSE Null nullity ord proj Rank ReLU Res SD sign sinc softmax Span span supp Tor Tr trace Var var
"""
# Common commands that Anki's MathJax lacks. A label would fail the second time it is shown.
BUILT_IN_MACROS: Macros = {
    "bm": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "emph": r"\textit{#1}",
    "textsc": r"\text{#1}",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "norm": r"\left\lVert #1\right\rVert",
    "abs": r"\left\lvert #1\right\rvert",
    "llbracket": r"[\![",
    "rrbracket": r"]\!]",
    "label": "",
    **{letter: rf"\mathbb{{{letter}}}" for letter in "CENQRZ"},
    **{letter * 2: rf"\mathbb{{{letter}}}" for letter in "CNQRZ"},
    **{name: rf"\operatorname{{{name}}}" for name in _OPERATOR_NAMES.split()},
}
OPTIONAL_MACROS: Macros = {
    name: rf"\operatorname{{{name}}}" for name in _OPTIONAL_OPERATOR_NAMES.split()
}

_COMMAND_NAME = re.compile(r"\\([a-zA-Z]++)")
_PARAMETER = re.compile(r"(?<!\\)#([1-9])")
_TRAILING_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_EXPECTS_ONE_TOKEN = re.compile(r"(?:[_^]|\\(?:sqrt|hat|bar|vec|tilde|dot|overline))\s*\Z")
_CONTEXT_LENGTH = 40  # longer than any command name
_LIMIT_MESSAGE = (
    f"this macro expands past the limit of {limits.MAX_MACRO_EXPANSIONS:,} expansions or "
    f"{limits.MAX_FORMULA_CHARACTERS:,} characters. Is it defined in terms of itself?"
)


class MacroError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def add_optional_macros(macros: Macros) -> Macros:
    """Every note gets these, unless it ignores `unknown-command`.

    Such a note may rely on its own definitions in Anki, so its published text must not change.
    """
    return {**OPTIONAL_MACROS, **macros}


def find_command_names(text: str) -> list[str]:
    """Return the letters after each backslash in `text`, which need not be TeX."""
    return _COMMAND_NAME.findall(text)


def ends_with_command(text: str, end: int | None = None) -> bool:
    """Return True if a letter appended to `text[:end]` would extend a command name."""
    end = len(text) if end is None else end
    return bool(_TRAILING_COMMAND.search(text, max(end - _CONTEXT_LENGTH, 0), end))


def read_argument(tex: str, start: int) -> tuple[str, int] | None:
    """Return the TeX argument at `start`, without its braces, and its end offset."""
    argument = find_argument(tex, start)
    return (tex[argument.inner_start : argument.inner_end], argument.end) if argument else None


def expand_macros(tex: str, origin: Sequence[int], macros: Macros) -> tuple[str, Sequence[int]]:
    """Expand every macro. `origin` holds each character's source offset, before and after."""
    expansion_count = 0
    for _ in range(limits.MAX_FORMULA_DEPTH):
        edits: list[Edit] = []
        length = len(tex)
        for edit in _generate_expansions(tex, origin, macros):
            edits.append(edit)
            length += len(edit.text) - (edit.end - edit.start)
            expansion_count += 1
            is_too_long = length > limits.MAX_FORMULA_CHARACTERS
            if is_too_long or expansion_count > limits.MAX_MACRO_EXPANSIONS:
                raise MacroError(_LIMIT_MESSAGE, origin[edit.start])
        if not edits:
            return tex, origin
        first_offset = origin[edits[0].start]
        tex, origin = apply_edits(tex, origin, edits)
    raise MacroError(_LIMIT_MESSAGE, first_offset)


def _generate_expansions(tex: str, origin: Sequence[int], macros: Macros) -> Iterator[Edit]:
    """Yield an edit for each macro call that is not in the arguments of another."""
    end = 0
    for command in find_commands(tex):
        name, start = command.name, command.start
        if name not in macros or start < end:
            continue
        body, end = macros[name], command.name_end
        count = 1 if name == "label" else int(max(_PARAMETER.findall(body), default=0))
        arguments = []
        for _ in range(count):
            argument = read_argument(tex, end)
            if argument is None:
                raise MacroError(f"`\\{name}` needs {count} in braces after it", origin[start])
            arguments.append(argument[0])
            end = argument[1]
        pieces = _PARAMETER.split(body)
        pieces[1::2] = [arguments[int(number) - 1] for number in pieces[1::2]]
        if sum(map(len, pieces)) > limits.MAX_FORMULA_CHARACTERS:
            raise MacroError(_LIMIT_MESSAGE, origin[start])
        text = "".join(piece + " " * ends_with_command(piece) for piece in pieces)
        if _EXPECTS_ONE_TOKEN.search(tex, max(start - _CONTEXT_LENGTH, 0), start):
            text = f"{{{text}}}"
        elif text[:1].isalpha() and ends_with_command(tex, start):
            text = f" {text}"
        yield Edit(start, end, text)
