"""How many of a corpus's formulas the terminal shows with no raw TeX command.

Usage: python benchmarks/terminal_math.py CARDS.jsonl

Each line of the file is a JSON object with a `question` and an `answer`. A formula counts as
standard if MathJax, which Anki uses, knows all its commands.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.parts import Math
from flashgen.render.terminal.document import render_terminal_text
from flashgen.tex.mathjax.lint import find_problems

RAW_COMMAND = re.compile(r"\\[a-zA-Z]+")
WIDTHS = (80, 40)


def read_formulas(path: Path) -> Iterator[Math]:
    with path.open(encoding="utf-8-sig") as lines:
        for card in map(json.loads, filter(str.strip, lines)):
            for side in (card["question"], card["answer"]):
                parts = parse_field(SourceText(side, 1, 1), {}, []).parts
                yield from (part for part in parts if isinstance(part, Math))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cards", type=Path)
    formulas = list(read_formulas(parser.parse_args().cards))
    standard = [not find_problems(math.tex) for math in formulas]
    print(f"{len(formulas):,} formulas, {sum(standard):,} of them well-formed and standard")
    for width in WIDTHS:
        start = time.process_time()
        rendered = [render_terminal_text((math,), width, color=False) for math in formulas]
        seconds_per_formula = (time.process_time() - start) / len(formulas)
        raw = [bool(RAW_COMMAND.search(text)) for text in rendered]
        missed = Counter(
            math.tex for math, *both in zip(formulas, raw, standard, strict=True) if all(both)
        )
        print(
            f"{width} columns: no raw command in {1 - missed.total() / sum(standard):.2%} of the"
            f" standard ones and {1 - sum(raw) / len(formulas):.2%} of all;"
            f" {seconds_per_formula * 1e6:.0f} µs each"
        )
    for tex, count in missed.most_common(10):
        print(f"  {count} × {' '.join(tex.split())[:150]}")


if __name__ == "__main__":
    main()
