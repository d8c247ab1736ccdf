"""Input past a limit is refused, and input below it that could be slow is read."""

import pytest

from flashgen.core import limits
from tests.formats.reading import make_block_file, make_card_file, read_source

DOUBLING = "".join(f"- &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
NESTING = "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(1200))
TOO_LARGE = {
    "nesting": "[" * 100 + "]" * 100,
    "aliases": f"- &a0 {'x' * 5000}\n{DOUBLING}",
    "nesting by aliases": f"- &a0 x\n{NESTING}",
    "field": make_card_file("a" * (limits.MAX_FIELD_CHARACTERS + 1)),
    "id": make_card_file("a\n  id: " + "a" * (limits.MAX_FIELD_CHARACTERS + 1)),
    "formula": make_card_file(f"${'x' * (limits.MAX_FORMULA_CHARACTERS + 1)}$"),
    "macro": f"macros: {{a: {'x' * (limits.MAX_FORMULA_CHARACTERS + 1)}}}\ncards:\n"
    + make_card_file("a"),
    "expanded field": f"macros: {{a: {'x' * 9000}}}\ncards:\n" + make_block_file("$\\a$ " * 30_000),
    "given": make_card_file("a\n  given:\n" + "  - a=1\n" * (limits.MAX_LIST_ITEMS + 1)),
    "keys": make_card_file("a") + "  x: y\n" * limits.MAX_LIST_ITEMS,
    "tags": make_card_file("a\n  tags: " + "t " * (limits.MAX_LIST_ITEMS + 1)),
    "clozes": make_block_file("{{c1::" * 30_000, "cloze"),
    "clozes in a formula": make_block_file(f"${'{{c1::' * 11}x{'}}' * 11}$", "cloze"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_past_a_limit(name):
    assert read_source(TOO_LARGE[name])[1][0].rule == "too-large"


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_FILE_CARDS", "MAX_YAML_VALUES"])
def test_a_file_that_is_too_large(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    notes, (finding,) = read_source(make_card_file("a") * 101)
    assert (notes, finding.rule) == ([], "too-large")


@pytest.mark.parametrize("body", [r"\a", r"\a\a", r"x\a{#1#1}"])
def test_an_endless_macro(body):
    (finding,) = read_source(f"macros:\n  a: {body}\ncards:\n" + make_card_file(r"$\a{x}$"))[1]
    assert finding.rule == "bad-macro"


@pytest.mark.parametrize("sign", ["$5 ", "` \n\n", "![", "![a(", "\\("])
def test_fifty_thousand_unmatched_signs(sign):
    (note,), findings = read_source(make_block_file("x" + sign * 49_000))
    assert len(findings) <= 5
    assert "".join(part.text for part in note.answer.parts) == ("x" + sign * 49_000).rstrip()
