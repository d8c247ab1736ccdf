"""Converts a LaTeX document to lines of masked text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence

from flashgen.generator.reading.labels import classify_name
from flashgen.generator.reading.latex_preprocessing import preprocess_latex
from flashgen.generator.reading.latex_units import UNIT_COMMAND, format_quantity
from flashgen.generator.reading.masked_text import (
    AXIOM_LABEL,
    INLINE,
    REFERENCE,
    FormulaTable,
    Line,
)
from flashgen.generator.reading.preamble import EMPHASIS_COMMANDS, Preamble
from flashgen.generator.reading.tables import Row, convert_table
from flashgen.tex.commands import GREEK_LETTERS
from flashgen.tex.macros import BUILT_IN_MACROS
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Characters, Command, Environment, Group, Space, TexNode, get_token

_MATH_ENVIRONMENT = re.compile(
    r"(?:equation|displaymath|align|alignat|flalign|eqnarray|gather|multline"
    r"|IEEEeqnarray|dmath)\*?"
)
_LIST_ENVIRONMENT = re.compile(r"(?=\w*(?:enum|description|item|list))\w++\*?")
# A card can't show these, so a sentence that depends on one is like one with a reference.
_FIGURE_ENVIRONMENT = re.compile(
    r"(?:\w*figure|table|tabular\w?|tikz\w+|picture|algorithm\w*|asy|thebibliography)\*?"
)
_ITEM_LABEL = re.compile(rf"\(?({AXIOM_LABEL})\)?")
_MATH_CLOSERS = {"$": "$", "\\(": "\\)", "\\[": "\\]"}
_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "frametitle", "paragraph")
_LABEL_COMMANDS = ("theorem", "lemma", "proposition", "corollary", "proof")
_EMPHASIS_SWITCHES = {"em", "bf", "it", "sl", "bfseries", "itshape"}
_REFERENCES = {"ref", "eqref", "cref", "Cref", "autoref", "pageref", "nameref", "includegraphics"}
_DISCARDED = re.compile(
    r"label|index|footnote|cite\w*|margin\w+|sidenote|[vh]space|set(?!minus|of)\w+|addtocounter|color|todo"
    r"|input|include|usepackage|documentclass|title|author|date|newtheorem|theoremstyle"
    r"|\w*pagestyle|st|sout"
)
# Any other command without an argument may stand for a word or a symbol.
_INVISIBLE_COMMAND = re.compile(
    r"\W|[a-z]*(?:skip|break|indent|space|size|style|family|series|shape|fill?|page|rule|line)"
    r"|em|bf|it|sl|rm|sf|tt|sc|normalfont|tiny|small|[lL]arge|LARGE|[hH]uge|centering|ragged\w+"
    r"|item|pause|qed\w*|relax|protect|leavevmode|strut|footnotemark|phantomsection|else|fi"
    r"|[a-z]*(?:bf|font|boldmath|color)"
)
_DISCARDS_FIRST_ARGUMENT = {"textcolor", "href", "colorbox", "hyperlink", "hypertarget", "parbox"}
_REPLACEMENTS = {
    "ldots": "…", "dots": "…", "LaTeX": "LaTeX", "S": "§", "ie": "i.e.", "eg": "e.g.", "o": "ø",
    "ss": "ß", "%": "%", "&": "&", "#": "#", "_": "\\_", "$": "\\$", "{": "{", "}": "}",
    " ": " ", ",": " ", ";": " ", "\n": " ", "quad": " ", "qquad": " ", "hfill": " ",
    "textdegree": "°", "pounds": "£", "euro": "€", "textless": "<", "textgreater": ">",
    "textemdash": "—", "textendash": "–", "wrt": "w.r.t.", "iid": "i.i.d.",
}  # fmt: skip
_ACCENTS = dict(zip("'`^\"~Hvc", "\u0301\u0300\u0302\u0308\u0303\u030b\u030c\u0327", strict=True))
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " ", "*": "\\*"}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))


def read_latex(text: str, preamble: Preamble, formulas: FormulaTable) -> list[Line]:
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    source, origin = preprocess_latex(text, preamble)
    line_numbers = [bisect_right(line_starts, offset) for offset in origin]
    converter = _Converter(source, line_numbers, preamble, formulas)
    converter.convert_nodes(parse_tex(source))
    converter.end_line()
    return converter.lines


class _Converter:
    def __init__(
        self, source: str, line_numbers: list[int], preamble: Preamble, formulas: FormulaTable
    ) -> None:
        self.lines: list[Line] = []
        self._source = source
        self._line_numbers = line_numbers  # of each character of `source`
        self._preamble = preamble
        self._formulas = formulas
        self._pieces: list[str] = []
        self._line_number = 1
        self._list_markers: list[str] = []  # one for each open list

    def convert_nodes(self, nodes: Sequence[TexNode]) -> None:
        index = 0
        while index < len(nodes):
            node = nodes[index]
            index += 1
            if not self._pieces:
                self._line_number = self._line_numbers[node.start]
            if get_token(node) in _MATH_CLOSERS:
                index = self._convert_formula(nodes, index - 1)
            elif isinstance(node, Characters):
                self._pieces.append(node.text)
            elif isinstance(node, Space):
                self._convert_space(self._source[node.start : node.end])
            elif isinstance(node, Group):
                self._convert_group(node.children)
            elif isinstance(node, Environment):
                self._convert_environment(node)
            elif isinstance(node, Command):
                index = self._convert_command(node, nodes, index)

    def end_line(self) -> None:
        if text := self._take_text():
            self.lines.append(Line(self._line_number, "    " * len(self._list_markers) + text))

    def _take_text(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        return " ".join(_LIGATURE.sub(lambda match: _LIGATURES[match[0]], text).split())

    def _convert_space(self, space: str) -> None:
        if space.count("\n") > 1 and not self._list_markers:
            self.end_line()
            self.lines.append(Line(self._line_number, ""))
        elif self._pieces:
            is_sentence_end = "\n" in space and self._pieces[-1] == "."
            self.end_line() if is_sentence_end else self._pieces.append(" ")

    def _convert_formula(self, nodes: Sequence[TexNode], index: int) -> int:
        opener = get_token(nodes[index])
        width = 2 if [*map(get_token, nodes[index : index + 2])] == ["$", "$"] else 1
        indexes = range(index + width, len(nodes))
        end_index = next((n for n in indexes if get_token(nodes[n]) == _MATH_CLOSERS[opener]), None)
        if end_index is None:
            self._pieces.append(REFERENCE)
            return index + width
        start, end = nodes[index + width - 1].end, nodes[end_index].start
        self._add_formula(start, end, is_display=width == 2 or opener == "\\[")
        return end_index + width

    def _add_formula(self, start: int, end: int, *, is_display: bool) -> None:
        tex = self._source[start:end]
        placeholder = self._formulas.add_formula(tex, is_display=is_display)
        self._pieces.append(f" {placeholder} " if is_display else placeholder)

    def _convert_group(self, nodes: Sequence[TexNode], *, is_emphasis: bool = False) -> None:
        switch = next((it for it in nodes if not isinstance(it, Space)), None)
        if is_emphasis or (isinstance(switch, Command) and switch.name in _EMPHASIS_SWITCHES):
            self._pieces.append(f"«{self._convert_to_text(nodes).strip('«»')}»")
        else:
            self.convert_nodes(nodes)

    def _convert_to_text(self, nodes: Sequence[TexNode]) -> str:
        converter = _Converter(self._source, self._line_numbers, self._preamble, self._formulas)
        converter.convert_nodes(nodes)
        converter.end_line()
        return " ".join(line.text for line in converter.lines)

    def _convert_environment(self, node: Environment) -> None:
        if _MATH_ENVIRONMENT.fullmatch(node.name):
            self._add_formula(node.start, node.end, is_display=True)
            return
        if entries := self._convert_tables(node):
            self._convert_space("\n\n")
            self.lines += [*entries, Line(entries[-1].number, "")]
            return
        if _FIGURE_ENVIRONMENT.fullmatch(node.name):
            self._pieces.append(f" {REFERENCE} " * ("figure" not in node.name))
            return
        option, groups, index = _take_arguments(node.children, 0, is_space_allowed=True)
        if _LIST_ENVIRONMENT.fullmatch(node.name):
            self.end_line()
            self._list_markers.append("1. " if "enum" in node.name else "- ")
            self.convert_nodes(node.children[index:])
            self.end_line()
            self._list_markers.pop()
        elif node.name in ("center", "minipage", "multicols", "quote", "subequations"):
            self.convert_nodes(node.children[index:])
        elif node.name == "restatable" and groups:
            name = self._source[groups[0].inner_start : groups[0].inner_end]
            self._convert_block(name, option, node.children[index:])
        else:
            title = groups[0].children if groups else option
            self._convert_block(node.name, title, node.children[index:])

    def _convert_tables(self, node: Environment) -> list[Line]:
        """Return the entries of a `tabular`, or of those inside a `table`."""
        if node.name in ("table", "center"):
            inner = (it for it in node.children if isinstance(it, Environment))
            return [line for it in inner for line in self._convert_tables(it)]
        if not node.name.startswith("tabular"):
            return []
        body = node.children[_take_arguments(node.children, 0, is_space_allowed=True)[2] :]
        rows = [
            Row(
                self._line_numbers[nodes[-1].start],
                [self._convert_to_text(cell).strip() for cell in _split_nodes(nodes, "&")],
            )
            for nodes in _split_nodes(body, "\\\\")
            if "&" in map(get_token, nodes)
        ]
        return list(convert_table(rows[0].cells, rows[1:], self._formulas)) if rows else []

    def _convert_block(self, name: str, title: Sequence[TexNode], body: Sequence[TexNode]) -> None:
        self.end_line()
        name = self._preamble.environments.get(name, name)
        text = re.sub(
            r"^.*?\b(?:title|name) ?= ?([^,]*).*|^.*\w=.*", r"\1", self._convert_to_text(title)
        )
        self.lines.append(Line(self._line_number, text, "begin", name))
        self.convert_nodes(body)
        self.end_line()
        self.lines.append(Line(self._line_number, "", "end"))

    def _convert_command(self, node: Command, nodes: Sequence[TexNode], index: int) -> int:
        """Convert `node`, and return the index in `nodes` after its arguments."""
        name = node.name
        if name in _REPLACEMENTS:
            self._pieces.append(_REPLACEMENTS[name])
            return index
        if name in ("\\", "newline"):
            self.end_line()
            return index
        if name in _ACCENTS and index < len(nodes):
            letters = self._convert_to_text(nodes[index : index + 1])
            accented = letters[:1] + _ACCENTS[name] + letters[1:]
            self._pieces.append(unicodedata.normalize("NFC", accented) if letters else "")
            return index + 1
        option, groups, index = _take_arguments(nodes, index, is_space_allowed=name == "item")
        groups = [*node.arguments, *groups]
        if name == "item":
            self.end_line()
            self._line_number = self._line_numbers[node.start]
            label = _format_item_label(self._convert_to_text(option).strip("«»:."))
            self._pieces += [*self._list_markers[-1:], label]
        if name in _HEADINGS and groups:
            self.end_line()
            title = self._convert_to_text(groups[0].children)
            number, depth = self._line_numbers[node.start], _HEADINGS.index(name)
            self.lines.append(Line(number, title, "heading", depth=depth))
        elif name in _REFERENCES:
            label = "".join(self._source[it.inner_start : it.inner_end] for it in groups)
            self._pieces.append(self._formulas.resolve_reference(label))
        elif name == "ensuremath" and groups:
            self._add_formula(groups[0].inner_start, groups[0].inner_end, is_display=False)
        elif groups and classify_name(name) and (groups[1:] or groups[0].end - node.end > 50):
            self._convert_block(name, groups[0].children if groups[1:] else option, groups[-1:])
        elif name in _LABEL_COMMANDS:
            self._convert_space("\n\n")
            title = self._convert_to_text(groups[0].children if groups else option)
            self._pieces.append(
                f"«{name.title()}.» " + f"({title}) " * bool(re.search("[a-z]", title))
            )
        elif UNIT_COMMAND.fullmatch(name):
            arguments = [self._source[it.inner_start : it.inner_end] for it in groups]
            tex = format_quantity(name, arguments)
            self._pieces.append(self._formulas.add_formula(tex) if tex else REFERENCE)
        elif name == "enquote" and groups:
            self._pieces.append(f"“{self._convert_to_text(groups[0].children)}”")
        elif name == "texorpdfstring" and groups:
            self.convert_nodes(groups[0].children)
        elif _is_math_symbol(name) and not any(it.children for it in groups):
            self._pieces.append(self._formulas.add_formula(f"\\{name}"))
        elif name == "par":
            self._convert_space("\n\n")
        elif name in EMPHASIS_COMMANDS and "".join(self._pieces[-1:]).endswith("»"):
            pass  # an undefined command directly after a term adds it to the index
        elif not any(it.children for it in groups) and self._is_missing_word(name):
            self._pieces.append(REFERENCE)
        elif not _DISCARDED.fullmatch(name):
            for group in groups[name in _DISCARDS_FIRST_ARGUMENT :]:
                self._convert_group(group.children, is_emphasis=name in EMPHASIS_COMMANDS)
        return index

    def _is_missing_word(self, name: str) -> bool:
        """Return True if the undefined command `name` is inside a sentence, and may print text."""
        is_in_sentence = re.search(rf"(?:[\w,]|{INLINE})[ ~]*$", "".join(self._pieces[-3:])[-5:])
        is_discarded = name != "st" and _DISCARDED.fullmatch(name)  # `\st` may be `such that`
        return bool(is_in_sentence) and not (is_discarded or _INVISIBLE_COMMAND.fullmatch(name))


def _is_math_symbol(name: str) -> bool:
    r"""Return True for a command such as `\R`, which a missing preamble allows in text mode."""
    return name in GREEK_LETTERS or BUILT_IN_MACROS.get(name, "")[:-3] == r"\mathbb"


def _format_item_label(label: str) -> str:
    """Return the start of an item's text. A label that only numbers the item is dropped."""
    if axiom := _ITEM_LABEL.fullmatch(label):
        return f"{axiom[1]}: "
    return f"«{label}»: " * bool(len(label) > 5 or re.fullmatch(r"[A-Z]?[a-z]{3,}(?<!ii)", label))


def _split_nodes(nodes: Sequence[TexNode], separator: str) -> list[list[TexNode]]:
    parts: list[list[TexNode]] = [[]]
    for node in nodes:
        if get_token(node) == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _take_arguments(
    nodes: Sequence[TexNode], index: int, *, is_space_allowed: bool
) -> tuple[Sequence[TexNode], list[Group], int]:
    """Return the `[option]` and the brace groups at `index`, and the index after them."""
    tokens = [get_token(node) for node in nodes[index : index + 200]]
    offset = int(tokens[:1] == ["*"] or (is_space_allowed and tokens[:2] == [" ", "["]))
    option: Sequence[TexNode] = ()
    if tokens[offset : offset + 1] == ["["] and "]" in tokens:
        option, offset = (
            nodes[index + offset + 1 : index + tokens.index("]")],
            tokens.index("]") + 1,
        )
    groups = []
    index += offset
    while index < len(nodes) and isinstance(group := nodes[index], Group):
        groups.append(group)
        index += 1
    return option, groups, index
