"""Removes the commands of a formula that only lay it out on the page."""

import re

from flashgen.core.strings import splice

_INVISIBLE = re.compile(
    r"\\(?:label|tag|index|vspace|footnote)\*?\{(?:[^{}]|\{[^{}]*\})*\}|\(\\#[\w:-]+\)"
    r"|\\(?:nonumber|notag|qedhere|qed|protect|allowbreak|allowdisplaybreaks|ensuremath|hfill"
    r"|[hH]uge|[lL]arge|LARGE|normalsize|small|footnotesize)(?![a-zA-Z])|(?<=\\hspace)\*"
)
_EQUATION = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath|d?math)\*?\}")
_ALIGNMENT = re.compile(r"(?<=\{)(?:align|flalign|split|eqnarray|IEEEeqnarray)\*?(?=\})")
_COLUMN_TYPES = re.compile(r"(\{IEEEeqnarray\*?\})\{\w*\}")
_RELATION_COLUMN = re.compile(r"& *([=<>]|:=|\\[a-zA-Z]+) *&")
_INTERTEXT = re.compile(r"(?:\\\\\s{0,20})?\\(?:short)?intertext\{([^{}]*)\}")
_OUTER_ALIGNMENT = re.compile(r"\\begin\{aligned\} ?(.*?)(?: ?\\\\)? ?\\end\{aligned\}([.,;]?)")
_BOX = re.compile(r"\\boxed ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}([.,;]?)")
_BRACE = re.compile(r"\\\\[{}]|\\.|[{}]")


def unescape_braces(tex: str) -> str:
    r"""Rewrite each pair `\\{…\\}`, which some Markdown engines need, as `\{…\}`.

    A `\\{` that a plain brace closes is a line break before a group.
    """
    openers: list[re.Match[str]] = []
    offsets: list[int] = []
    for brace in _BRACE.finditer(tex):
        if brace[0] in ("{", r"\\{"):
            openers.append(brace)
        elif brace[0] in ("}", r"\\}") and openers:
            opener = openers.pop()
            if (opener[0], brace[0]) == (r"\\{", r"\\}"):
                offsets += [opener.start(), brace.start()]
    return splice(tex, ((it, it + 1, "") for it in sorted(offsets)))


def remove_layout(tex: str) -> str:
    """Return `tex` on one line, without labels, sizes and environments that it does not need."""
    if "eqnarray" in tex:
        tex = _RELATION_COLUMN.sub(r"&\1 ", _COLUMN_TYPES.sub(r"\1", tex))
    tex = _INTERTEXT.sub(r"\\\\ &\\text{\1} \\\\", tex)
    tex = _ALIGNMENT.sub("aligned", _EQUATION.sub("", _INVISIBLE.sub("", tex)))
    tex = " ".join(tex.split())
    if box := _BOX.fullmatch(tex):
        return box[1].strip() + box[2]
    if not (match := _OUTER_ALIGNMENT.fullmatch(tex)):
        return tex
    body, punctuation = match.groups()
    if body.count(r"\begin{aligned}") == 1 and _OUTER_ALIGNMENT.fullmatch(body):
        return remove_layout(body + punctuation)
    is_one_row = not re.search(r"\\\\|\\begin|\\end", body) and len(re.findall("&", body)) < 2
    return " ".join(re.sub(r"(?<!\\)&", " ", body).split()) + punctuation if is_one_row else tex
