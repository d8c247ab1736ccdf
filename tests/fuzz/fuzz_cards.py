"""A card file, or one field's text, through the check, the renderers and the writing of ids."""

import json
import os
from pathlib import Path

from harness import instrument_packages, run_fuzzer

instrument_packages("formats", "model", "checker", "render", "anki", "workspace")
os.environ["FLASHGEN_TRACEBACK"] = "1"

from flashgen.anki.fields import NoteContent, render_note  # noqa: E402
from flashgen.core.diagnostic import has_error  # noqa: E402
from flashgen.model.cards import build_card, get_card_numbers  # noqa: E402
from flashgen.render.html import render_html  # noqa: E402
from flashgen.render.terminal.document import render_terminal_text  # noqa: E402
from flashgen.templates.variants import build_exported_variants  # noqa: E402
from flashgen.workspace.analysis import update_files  # noqa: E402
from flashgen.workspace.checked_file import CheckedFile, NoteRenderer  # noqa: E402
from flashgen.workspace.missing_ids import plan_id_edits  # noqa: E402

SEEDS = [
    "deck: A::B\ntags: [x, y]\nmacros:\n  \\v: \\mathbf{#1}\ngiven:\n  - k = 2\ncards:\n"
    "  - id: a\n    question: Is $\\v{w}$ long?\n    answer: |\n      No: $k+1=3$.\n",
    "- {front: 'it''s', back: \"a\\nb\", reverse: yes}\n- question: >\n    a\n    b\n"
    "  answer: c  # d\n  ignore: {wrong-value: why}\n",
    "- &a\n  question: &q one\n  answer: *q\n  tags: a b\n---\n- cloze: x {{c1::y::z}}\n  id:\n",
    "- vary:\n    n: 1 to 4\n  where: n > 1\n  question: $\\val{n}$?\n  answer: $\\val[1]{n/2}$\n",
    "\ufeff- question: a\r\n  answer: b\r\n".encode("utf-16-le"),
    "T**b** _i_ `c` <sub>2</sub> [l](https://example.org) ![p](p.png) [sound:s.mp3] $5 or $6",
    "T| a | b |\n|---|:-:|\n| $x|y$ | 2 |\n\n> q\n\n1. a\n   - b\n\n```py\nx = 1\n```\n# h",
    "T$$\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}$$ \\(\\frac{a}{b}\\) \\[\\sum_{i=1}^n i\\]",
    "C{{c1::a {{c2::$x$}}::h}} $y={{c3::\\norm{x}::a hint}}$ `{{c1::z}}` $\\text{{{c2::5\\%}}}$",
    "C~~~c\n{{c1::int}} x;\n~~~\n\\begin{align}a&={{c1::b}}\\\\c&=d\\end{align}",
]
TOKENS = [
    *r"""question: answer: cloze: extra: id: tags: given: verify: vary: where: plot: ignore: cards:
    macros: deck: description: reverse: &a *a !t <<: --- ... %YAML |- >+ |2 '' \" \x41 \u2028 ?
    {{c1:: {{c2:: }} :: $ $$ \( \) \[ \] \begin{align} \end{align} \begin{cases} \end{cases} \\ &
    \text{ \frac \sqrt \left( \right) \boxed{ \norm \val{ \when{ \% \_ #1 ``` ~~~ ** ![ ]( [sound:
    <br> <b> </b> &# |---| https:// 漢 é""".split(),  # noqa: SIM905
    *("\n- ", "\n  ", "\r\n", "\r", " #", "\t", "\x85", "\u2028", "\ufeff", "\ue000", "\n\n"),
]


def render_everything(note, report):
    if any(finding.severity == "error" for finding in report.findings):
        return None
    for variant in build_exported_variants(note)[:1]:
        for number in get_card_numbers(variant):
            card = build_card(variant, number)
            for side in card.front, card.back:
                render_html(side, variant.media)
                render_terminal_text(side, 30, color=True)
    return render_note(note)


def check_file(data):
    file = CheckedFile(Path("deck.yaml"), Path("deck.yaml").resolve(), Path.cwd(), data)
    (checked_file,) = update_files(
        [file], NoteRenderer("fuzz", render_everything, NoteContent), None, 1
    )
    return checked_file


def run_target(data):
    """Input that starts with T is an answer, with C a cloze, and else a whole file."""
    if data[:1] in (b"T", b"C"):
        key = "question: q\n  answer" if data[:1] == b"T" else "cloze"
        lines = data[1:].decode(errors="ignore").splitlines()
        data = "\n    ".join([f"- {key}: |2", *lines]).encode()
    before = check_file(data)
    json.dumps(before.findings)
    assert all(min(finding.line, finding.column) > 0 for finding in before.findings)
    if has_error(before.findings) or len(before.indexes) < len(before.entries):
        return
    for edit in plan_id_edits([before], [], {}):
        if edit.new_data:
            after = check_file(edit.new_data)
            assert all(entry.has_id for entry in after.entries)
            assert [*after.renderings.values()] == [*before.renderings.values()]


run_fuzzer(run_target, SEEDS, TOKENS)
