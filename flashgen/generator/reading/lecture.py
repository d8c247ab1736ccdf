"""The entry point of the readers: the text of a source file to a `Lecture`."""

import re
from pathlib import Path
from typing import NamedTuple

from flashgen.generator.reading.blocks import Block, split_blocks
from flashgen.generator.reading.labels import clean_title
from flashgen.generator.reading.latex import read_latex
from flashgen.generator.reading.markdown import read_markdown
from flashgen.generator.reading.masked_text import FormulaTable, remove_reserved_characters
from flashgen.generator.reading.preamble import Preamble

LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".sty", ".cls")


class Lecture(NamedTuple):
    blocks: list[Block]
    formulas: FormulaTable
    title: str


def parse_lecture(path: Path, text: str, preamble: Preamble) -> Lecture:
    """`preamble` holds the definitions from other files. Those in `text` are added to it."""
    formulas = FormulaTable()
    is_latex = path.suffix.lower() in LATEX_SUFFIXES or re.search(
        r"(?m)^\\documentclass", text[:2000]
    )
    read_lines = read_latex if is_latex else read_markdown
    lines = read_lines(remove_reserved_characters(text), preamble, formulas)
    titles = (
        it.text
        for n, it in enumerate(lines)
        if it.role == "heading" or (not n and len(it.text) < 60)
    )
    title = clean_title(next(filter(None, titles), ""))
    return Lecture(split_blocks(lines), formulas, formulas.restore_text(title))
