r"""The definitions in a LaTeX preamble: `\newcommand`, `\newtheorem` and their relatives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_uppercase

from flashgen.core.source_text import Edit, apply_edits
from flashgen.generator.reading.labels import classify_name
from flashgen.tex.commands import MATHJAX_SIGNATURES
from flashgen.tex.macros import MacroError, expand_macros

_COMMENT = re.compile(r"(?m)^[ \t]*%.*\n?|(?<!\\)%.*")
# A brace group, nested to a depth that no preamble exceeds.
_GROUP = r"\{(?:[^{}\\]|\\.|" * 7 + r"(?!)" + r")*+\}" * 7
_MACRO = re.compile(
    r"(?s)\\(?P<command>(?:re)?newcommand|providecommand|DeclareRobustCommand|g?def|let"
    r"|DeclareMathOperator|DeclarePairedDelimiter)"
    r"(?P<star>\*?)\s*\{?\s*\\(?P<name>[a-zA-Z]+)\s*\}?=?"
    r"(?:#(?P<last>\d))*\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]{0,500})\]\s*)?)?"
    rf"(?P<body>{_GROUP}|\\[a-zA-Z]+)(?P<closer>{_GROUP})?"
)
_THEOREM = re.compile(
    r"\\(?:newtheorem|newmdtheoremenv|newtcbtheorem|spnewtheorem)\*?\s*(?:\[[^\]]{0,500}\]\s*)?"
    r"\{([\w*-]+)\}\s*(?:\[[^\]]{0,500}\]\s*)?\{([^{}]*)\}"
)
_THEOREM_WITH_OPTIONS = re.compile(
    r"\\(?:declaretheorem|newtcolorbox) ?"
    r"(?:\[(?=[^\[\]]*name ?=)(?P<before>[^\[\]]*+)\]|\[[^\[\]]*+\])?"
    rf" ?\{{(?P<name>\w+)\}}(?:\[[^\[\]]*\]){{0,2}}\s*(?P<after>{_GROUP})?"
)
# Only with mandatory arguments, which are those of `\newcommand`.
_DOCUMENT_COMMAND = re.compile(
    r"(?s)\\(?:New|Renew|Declare)DocumentCommand ?\{?\\([a-zA-Z]+)\}? ?\{[m ]*\}\s*" f"({_GROUP})"
)
_ENVIRONMENT = re.compile(
    r"(?s)\\(?:re)?newenvironment\s*\{([\w*-]+)\}\s*(?:\[[^\]]{0,500}\]\s*)*"
    rf"({_GROUP})\s*{_GROUP}"
)
_ENVIRONMENT_LABEL = re.compile(
    r"Definition|Theorem|Lemma|Proposition|Corollary|Axiom|Example|Solution|Proof"
)
_TEXT_MODE_WRAPPER = re.compile(r"\\xspace\b")
# The meaning of these is structural, whatever a preamble makes them look like.
_PROTECTED_NAMES = frozenset({"emph", "item", "section", "subsection", "chapter", "label", "ref"})
EMPHASIS_COMMANDS = {
    "emph", "textbf", "textit", "textsl", "underline", "uline", "alert", "term", "define", "vocab",
    "keyword", "key", "terminology", "defterm", "defn", "dfn", "defi", "subparagraph",
    "keyterm", "newterm", "defword", "df", "demph", "hl", "ul", "concept", "definiendum",
}  # fmt: skip
# One of those commands with such a body marks a term, however it also indexes or links it.
_TERM_STYLE = re.compile(r"\\(?:index|hypertarget|marginpar|ifthenelse|ifx|textcolor|color)\b")
# From a command of MathJax to its other names in KaTeX.
_KATEX_ALIASES = {
    "Leftrightarrow": "Harr hArr Lrarr lrArr", "leftrightarrow": "harr lrarr",
    "Rightarrow": "Rarr rArr", "rightarrow": "rarr", "Leftarrow": "Larr lArr", "leftarrow": "larr",
    "uparrow": "uarr", "downarrow": "darr", "exists": "exist", "in": "isin", "infty": "infin",
    "emptyset": "empty", "subset": "sub", "subseteq": "sube", "supseteq": "supe", "pm": "plusmn",
    "mathbf": "bold", "langle": "lang", "rangle": "rang", "cdot": "sdot", "aleph": "alef alefsym",
    "mathbb{R}": "Reals reals", "mathbb{C}": "Complex cnums", "mathbb{N}": "natnums",
}  # fmt: skip
# Notes often use these without a preamble that the generator can find.
_CONVENTIONAL_MACROS = {
    **{alias: f"\\{name}" for name, aliases in _KATEX_ALIASES.items() for alias in aliases.split()},
    **{letter * 2: rf"\mathbb{{{letter}}}" for letter in "DEFHKPTV"},
    **{f"b{name}": r"\begin{equation}" for name in ("eq", "eqn")},
    **{f"e{name}": r"\end{equation}" for name in ("eq", "eqn")},
    "bea": r"\begin{eqnarray}",
    "eea": r"\end{eqnarray}",
    **{f"cal{letter}": rf"\mathcal{{{letter}}}" for letter in ascii_uppercase},
    **{f"bb{letter}": rf"\mathbb{{{letter}}}" for letter in ascii_uppercase},
}
_STARRED_CALL = re.compile(r"\\([a-zA-Z]+)\*(?=\{)")
_CALL_WITH_OPTION = re.compile(r"\\([a-zA-Z]+)\[([^\[\]]{0,200})\]")
_OPTION_SUFFIX = "WithOption"
_CHUNK = re.compile(r"(?s).+?(?:\n[ \t]*\n|\Z)")


@dataclass
class Preamble:
    macros: dict[str, str] = field(default_factory=_CONVENTIONAL_MACROS.copy)
    environments: dict[str, str] = field(default_factory=dict)  # from `thm` to `Theorem`

    def read_definitions(self, text: str) -> list[Edit]:
        """Add the definitions in `text`, and return the edits that delete them."""
        self.environments |= dict(_THEOREM.findall(text))
        for match in _THEOREM_WITH_OPTIONS.finditer(text):
            if label := _ENVIRONMENT_LABEL.search(match["before"] or match["after"] or ""):
                self.environments[match["name"]] = label[0]
        edits = []
        for match in _DOCUMENT_COMMAND.finditer(text):
            self.macros[match[1]] = " ".join(match[2][1:-1].split())
            edits.append(Edit(*match.span(), ""))
        for match in _ENVIRONMENT.finditer(text):
            label = _ENVIRONMENT_LABEL.search(match[2])
            inner = re.findall(r"\\begin\{(\w+)", match[2])
            names = (self.environments.get(it, it) for it in inner)
            name = label[0] if label else next(filter(classify_name, names), "")
            self.environments |= {match[1]: name} if name else {}
            edits.append(Edit(*match.span(), ""))
        for match in _MACRO.finditer(text):
            name = match["name"]
            # In `x\def\sqrt{y}`, the notes use `\def` as their own sign for a definition.
            is_infix = text[max(match.start() - 1, 0) : match.start()] not in "\n\t $"
            if (
                is_infix
                and MATHJAX_SIGNATURES.get(name)
                and match[0].startswith(f"\\def\\{name}{{")
            ):
                continue
            # `\let\old\new` usually saves a command that the preamble then redefines.
            is_saved = match["command"] == "let" and (
                name.startswith("old") or match["body"] == r"\relax"
            )
            is_term = name in EMPHASIS_COMMANDS and _TERM_STYLE.search(match["body"])
            # `\def\abs{\@ifstar…}` only changes the default size of a command that it saved.
            is_internal = "\\@" in match["body"]
            if not (name in _PROTECTED_NAMES or is_term or is_saved or is_internal):
                self._add_macro(match)
            if not any(start <= match.start() < end for start, end, _ in edits[:100]):
                edits.append(Edit(*match.span(), ""))
        return sorted(edits)

    def _add_macro(self, definition: re.Match[str]) -> None:
        """A macro with an optional argument gets a second name for the calls that pass it."""
        name, body = definition["name"], _get_macro_body(definition)
        self.macros.pop(name + _OPTION_SUFFIX, None)
        if definition["default"] is not None:
            self.macros[name + _OPTION_SUFFIX] = body
            body = body.replace("#1", definition["default"])
            body = re.sub(r"#(\d)", lambda parameter: f"#{int(parameter[1]) - 1}", body)
        self.macros[name] = body

    def expand_text(self, text: str, origin: Sequence[int]) -> tuple[str, list[int]]:
        """Expand the macros of each paragraph. One with a malformed call stays as it is."""
        pieces, offsets = [], list[int]()
        stars = (it for it in _STARRED_CALL.finditer(text) if it[1] in self.macros)
        text, origin = apply_edits(text, origin, (Edit(it.end() - 1, it.end(), "") for it in stars))
        calls = (
            it for it in _CALL_WITH_OPTION.finditer(text) if it[1] + _OPTION_SUFFIX in self.macros
        )
        edits = (Edit(*it.span(), f"\\{it[1]}{_OPTION_SUFFIX}{{{it[2]}}}") for it in calls)
        text, origin = apply_edits(text, origin, edits)
        for chunk in _CHUNK.finditer(text):
            piece = chunk[0]
            piece_origin: Sequence[int] = origin[chunk.start() : chunk.end()]
            with suppress(MacroError):
                piece, piece_origin = expand_macros(piece, piece_origin, self.macros)
            pieces.append(piece)
            offsets += piece_origin
        return "".join(pieces), offsets


def remove_comments(text: str) -> tuple[str, list[int]]:
    """Return `text` without TeX comments, and the offset in `text` of each character."""
    edits = (Edit(*match.span(), "") for match in _COMMENT.finditer(text))
    return apply_edits(text, range(len(text)), edits)


def _get_macro_body(match: re.Match[str]) -> str:
    body, closer = (
        it[1:-1] if it.startswith("{") else it for it in (match["body"], match["closer"] or "")
    )
    body = " ".join(_TEXT_MODE_WRAPPER.sub("", body).split())
    if match["command"] == "DeclareMathOperator":
        return rf"\operatorname{match['star']}{{{body}}}"
    if match["command"] == "DeclarePairedDelimiter":
        return rf"\left{body} #1\right{closer}"
    last_parameter = match["count"] or match["last"] or "0"
    if last_parameter != "0" and f"#{last_parameter}" not in body:
        body += rf"\label{{#{last_parameter}}}"  # consumes the arguments, and shows nothing
    return body
