"""Converts Markdown and plain text to lines of masked text."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import groupby

from flashgen.core.source_text import Edit, apply_edits
from flashgen.core.strings import splice
from flashgen.formats.markdown.commonmark import parse_blocks
from flashgen.formats.markdown.document import DOUBLED_DELIMITER
from flashgen.generator.reading.ascii_art import linearize_drawings
from flashgen.generator.reading.directives import split_directives
from flashgen.generator.reading.embedded_latex import convert_embedded_latex
from flashgen.generator.reading.figures import remove_figures
from flashgen.generator.reading.formula_layout import unescape_braces
from flashgen.generator.reading.inline_markup import (
    LINE_BREAK,
    convert_inline_markup,
    find_citation_keys,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    LIST_MARKER,
    REFERENCE,
    FormulaTable,
    Line,
    remove_reserved_characters,
)
from flashgen.generator.reading.plain_math import PlainMathConverter
from flashgen.generator.reading.preamble import Preamble
from flashgen.generator.reading.site_syntax import convert_site_syntax
from flashgen.generator.reading.tables import convert_markdown_tables
from flashgen.model.spans import Span, find_spans

_IGNORED = re.compile(
    r"(?s)\A\s*---[ \t]*\n(?:(?:[\w-]+:|\{\W).*?\n)?---[ \t]*\n"
    r"|\A\+\+\+\n.*?\n\+\+\+\n|\{\{[<%][^<>%\n]*[>%]\}\}"
    r"|(?<![^\n])\+\+\+(?: \{[^\n]*)?(?![^\n])"  # a cell break of MyST
    r"|<!--(?:(?!<!--).)*?-->|(?<!`)%%(?:(?!\n\n).)*?%%"
    r"|\\begin\{comment\}(?:(?!\\begin\{comment).)*?\\end\{comment\}|\{% (?:(?!\{%|\n\n).)*?%\}"
)
_ENTITY = re.compile(r"&#?\w{1,20};")
_ESCAPED_BRACKET = re.compile(r"\\\[[^\[\]\\\n]{1,80}\]")
_WORDS = re.compile(r"(?=.*[a-z]{4})[a-zA-Z'’.,-]+(?: [a-zA-Z'’.,-]+)*")
_EMPHASIZED_WORDS = re.compile(
    r"(?:\\color\{\w+\}\{?\\text(?:bf)?|\\underline\{\\text(?:bf)?|\\(?:textbf|textit|emph))"
    r"\{((?=[^{}]*[a-z]{3})[\w '’().:-]{3,80})\}\}?"
)
_LONG_SPACE = re.compile(r" {200,}")
_HTML_HEADING = re.compile(r"(?m)^<h([1-6])[^<>\n]*>(.*)</h\1> *$")
_MATH_ROLE = re.compile(r"\{math\}`([^`\n]+)`|\$`([^`\n]+)`\$")
# Some site generators need a code span around a formula.
_FORMULA_IN_CODE = re.compile(r"(?<!`)`(\s*\$[^`]{1,2000}?\$\s*)`(?!`)")
_UNSPACED_HEADING = re.compile(r"(?m)^(#{2,6})(?=[A-Z])")
_TERM_ROLE = re.compile(r"\{(?:index|term|dfn)\}`([^`<\n]+?)(?: *<[^`\n]*>)?`")
# The roles of MyST and reStructuredText that a card does not need, or needs only the text of.
_CITATION_ROLE = re.compile(
    r" ?(?:\{cite[\w:]*\}|:(?:cite\w*|label):)`[^`\n]*`"
    r"|`\[(?=[^`\n]{0,80}[A-Za-z]{3},? ?\d{2})[^`\n]*\]`"  # an author and a year
)
_TITLED_ROLE = re.compile(r"\{[\w:]+\}`([^`<\n]+?) *<[^`\n]*>`")
_ROLE = re.compile(r"(?:\{[\w:]+\}|:(\w+):)`([^`\s]*+)[^`\n]*`")
_IMAGE = re.compile(
    r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])"
    r"|\[\]\([^()]*\)|<img [^<>]*>"
)
_EQUATION_LABEL = re.compile(rf"({DISPLAY})[.,;]?\s*?(?:\(([\w:-]+)\)|\{{#([\w:-]+)\}})")
_REFERENCE = re.compile(
    r"\\@ref\(([^()]*)\)|\\(?:eq|c|auto)?ref\{([^{}]*)\}|(?<!\w)@([a-z]+[-:]\w[\w-]*)"
)
# Notes that underline `_like_this_` lose the outer underscores when they pass through Markdown.
_JOINED_TERM = re.compile(r"(?<![\w.\\«])[^\W\d_]{3,}(?:_[^\W\d_]{3,})+(?![\w(])")
_UNDERLINED_TERM = re.compile(r"«[^\W\d_]{2,}(?:_[^\W\d_]{2,})+»")


def read_markdown(text: str, preamble: Preamble, formulas: FormulaTable) -> list[Line]:
    text = convert_site_syntax(text)
    text = _IGNORED.sub(lambda match: "\n" * match[0].count("\n"), text).expandtabs(4)
    text = _HTML_HEADING.sub(lambda it: f"{'#' * int(it[1])} {it[2]}", _LONG_SPACE.sub(" ", text))
    edits = preamble.read_definitions(text)
    text = splice(text, ((a, b, "\n" * text.count("\n", a, b)) for a, b, _ in edits))
    if "\\\\(" in text:
        text = DOUBLED_DELIMITER.sub(r"\1", text).replace("\\_", "_")
    text = _MATH_ROLE.sub(lambda match: f"${match[1] or match[2]}$", text)
    text = _UNSPACED_HEADING.sub(r"\1 ", _FORMULA_IN_CODE.sub(r"\1", text))
    text = _TITLED_ROLE.sub(r"\1", _CITATION_ROLE.sub("", _TERM_ROLE.sub(r"**\1**", text)))
    text = _ROLE.sub(_convert_role, text)
    citation_keys = find_citation_keys(text)
    lines: list[Line] = []
    for is_text, group in groupby(split_directives(text), lambda line: line.role == "text"):
        for run in [list(group)] if is_text else ([line] for line in group):
            lines += _convert_lines(run, preamble, formulas, citation_keys)
    if any(_UNDERLINED_TERM.search(line.text) for line in lines):
        lines = [line._replace(text=_mark_joined_terms(line.text)) for line in lines]
    lines = [it for line in convert_markdown_tables(lines, formulas) for it in _split_line(line)]
    lines = linearize_drawings(remove_figures(lines))
    return PlainMathConverter(formulas).convert_lines(lines)


def _split_line(line: Line) -> list[Line]:
    """Split `line` at each `<br>`, except in a heading or a list item."""
    parts = [it for it in line.text.split(LINE_BREAK) if it.strip()]
    if line.role != "text" or not parts[1:] or re.match(rf"\s*{LIST_MARKER}", line.text):
        return [line._replace(text=" ".join(parts))]
    return [line._replace(text=it.rstrip()) for it in parts]


def _convert_role(role: re.Match[str]) -> str:
    """Rewrite an equation's label as Quarto writes it, and any other role as a reference."""
    return f"{{#{role[2]}}}" if role[1] == "eqlabel" else rf"\ref{{{role[2]}}}"


def _resolve_references(
    text: str, indexes: list[int], formulas: FormulaTable
) -> tuple[str, list[int]]:
    """Replace each reference to a labelled formula with that formula."""
    for placeholder, label, attribute in _EQUATION_LABEL.findall(text):
        formulas.add_label(label or attribute, placeholder)
    edits = (
        Edit(*match.span(), formulas.resolve_reference("".join(match.groups(""))))
        for match in _REFERENCE.finditer(text)
    )
    return apply_edits(text, indexes, edits)


def _mark_joined_terms(text: str) -> str:
    text = _UNDERLINED_TERM.sub(lambda match: match[0].replace("_", " "), text)
    return _JOINED_TERM.sub(lambda match: f"«{match[0].replace('_', ' ')}»", text)


def _convert_lines(
    lines: list[Line], preamble: Preamble, formulas: FormulaTable, citation_keys: set[str]
) -> Iterator[Line]:
    text = _IMAGE.sub(REFERENCE, "\n".join(line.text for line in lines)) + "\n"
    indexes = [n for n, line in enumerate(text.split("\n")) for _ in range(len(line) + 1)]
    edits = (
        Edit(span.start, span.end, _mask_span(text, span, preamble, formulas))
        for span in find_spans(text)
    )
    text, indexes = _resolve_references(*apply_edits(text, indexes, edits), formulas)
    line_ends = [match.start() for match in re.finditer("\n", text)]
    line_starts = [0, *(end + 1 for end in line_ends[:-1])]
    blocks = parse_blocks(text)
    # The row of a drawn box has a line of hyphens below it too.
    headings = {it.start: it for it in blocks if it.kind == "Heading" and text[it.start] != "|"}
    text = convert_inline_markup(convert_embedded_latex(text), citation_keys)
    underline_end = 0
    for start, end, content in zip(line_starts, line_ends, text.split("\n"), strict=False):
        line = lines[min(indexes[start], len(lines) - 1)]._replace(
            text=_ENTITY.sub(_decode_entity, content).rstrip()
        )
        heading = headings.get(start)
        if heading and (content.startswith("#") or _is_underlined(heading.end, end, line_ends)):
            underline_end = heading.end
            depth = len(content) - len(content.lstrip("#")) or 1
            yield line._replace(text=line.text.strip("# "), role="heading", depth=depth)
        elif start >= underline_end:
            yield line


def _decode_entity(entity: re.Match[str]) -> str:
    character = remove_reserved_characters(unescape(entity[0]))
    return character if character.isprintable() else " "


def _is_underlined(heading_end: int, line_end: int, line_ends: list[int]) -> bool:
    """Return True if a setext heading has one line of text. A longer one is a paragraph."""
    return heading_end - 1 in line_ends[line_ends.index(line_end) :][:2]


def _mask_span(text: str, span: Span, preamble: Preamble, formulas: FormulaTable) -> str:
    if span.kind == "unclosed":
        return "[" if _ESCAPED_BRACKET.match(text, span.start) else REFERENCE
    if span.kind == "code":
        return formulas.add_code(" ".join(text[span.start : span.end].split()))
    tex = text[span.inner_start : span.inner_end]
    if text.startswith("\\(", span.start) and _WORDS.fullmatch(tex):
        return f"({tex})"  # some editors escape every bracket
    if words := _EMPHASIZED_WORDS.fullmatch(tex):
        return f"«{words[1].strip()}»"
    # Some Markdown engines need these escapes.
    tex = tex.replace(r"\*}", "*}").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    tex = tex if re.search(r"\\(?:text|math[rst]|operatorname)", tex) else tex.replace(r"\_", "_")
    tex = unescape_braces(tex)
    tex = preamble.expand_text(tex, range(len(tex)))[0]
    before = text[text.rfind("\n", 0, span.start) + 1 : span.start]
    after = re.sub(r"^ *[({][#\w:-]+[)}] *$", "", text[span.end : text.find("\n", span.end)])
    # kramdown has no other delimiter than `$$` for a formula inside a line.
    is_item = re.fullmatch(rf"\s*{LIST_MARKER}", before)
    is_short = (
        len(tex) < 60
        and "\n" not in tex
        and (re.search(r"\w", after) or (before.strip() and len(tex) < 20))
    )
    is_between_label_and_sentence = before.endswith(":") and re.match(r"[A-Z][a-z]", after)
    is_in_line = bool(is_item or is_short) and not is_between_label_and_sentence
    is_display = span.kind == "display" and (text[span.start] != "$" or not is_in_line)
    return formulas.add_formula(tex, is_display=is_display)
