"""Reduces a LaTeX document to its body, with its macros expanded and without its layout."""

import re

from flashgen.core.source_text import Edit, apply_edits
from flashgen.generator.reading.preamble import Preamble, remove_comments

_VERBATIM = re.compile(r"(?s)\\begin\{(verbatim|lstlisting|minted|comment)\}.*?(?:\\end\{\1\}|\Z)")
_DISABLED_TEXT = re.compile(r"(?s)(?<![a-z])\\iffalse\b(?:(?!\\if|\\else).)*?\\fi\b")
_OVERLAY_COMMANDS = (
    "item", "only", "alert", "onslide", "uncover", "visible", "textbf", "emph", "frame}", "block}",
    "theorem}", "definition}",
)  # fmt: skip
_LENGTH = r"-?[\d.]+ ?(?:pt|em|ex|mm|cm|in|\\baselineskip)"
# Lengths, beamer's overlay specifications, and a label between an environment and its title.
_LAYOUT = re.compile(
    rf"(?<=\\\\)\[{_LENGTH}\]|\\(?:[vh]skip|itemsep|parskip|parindent) ?=? ?{_LENGTH}"
    r"|\\(?:setlength|addtolength) ?\\[a-z]+ ?\{[^{}]*\}"
    rf"|(?:{'|'.join(f'(?<={it})' for it in _OVERLAY_COMMANDS)})<[\d+.,-]+(?:\| ?\w+@[\d+-]+)?>"
    r"|(?<=\})\\label\{[^{}]*\}(?=\[)"
    r"|\$\\(?:square|blacksquare|Box|qed)\$(?=\s*\\end)"
)


def preprocess_latex(text: str, preamble: Preamble) -> tuple[str, list[int]]:
    """Return the body, and the offset in `text` of each of its characters."""
    source, origin = remove_comments(text)
    edits = (Edit(*match.span(), r"\ref{}") for match in _VERBATIM.finditer(source))
    source, origin = apply_edits(source, origin, edits)
    source, origin = _remove_matches(_DISABLED_TEXT, source, origin)
    source, origin = apply_edits(source, origin, preamble.read_definitions(source))
    start = max(source.find(r"\begin{document}"), 0)
    source, origin = preamble.expand_text(source[start:], origin[start:])
    return _remove_matches(_LAYOUT, source, origin)


def _remove_matches(
    pattern: re.Pattern[str], source: str, origin: list[int]
) -> tuple[str, list[int]]:
    return apply_edits(source, origin, (Edit(*it.span(), "") for it in pattern.finditer(source)))
