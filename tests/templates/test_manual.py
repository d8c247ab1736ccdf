"""The manual's tables of what `\\val` prints are true."""

import re
from pathlib import Path

from tests.templates.notes import render_formula

MANUAL = (Path(__file__).parents[2] / "docs" / "cards.md").read_text(encoding="utf-8")


def test_each_example_prints_what_the_manual_says():
    rows = re.findall(r"^\| `([^`]*\\val[^`]*)` \|(?: (-?\d) \|)? `([^`]*)` \|", MANUAL, re.M)
    assert len(rows) >= 15
    for template, a, printed in rows:
        assert render_formula(template, a=a or "0") == printed
