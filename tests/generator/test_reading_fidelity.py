"""The readers keep the content of a sentence, or the sentence gives no card."""

import time

import pytest

from flashgen.generator.reading.conventional_macros import replace_unknown_commands
from flashgen.generator.reading.inline_markup import convert_inline_markup
from flashgen.generator.reading.masked_text import Line
from flashgen.generator.reading.sentences import join_sentences, split_sentences


@pytest.mark.parametrize(
    "text",
    [
        "the residue class [0].",
        "such as #include #define",
        "a :step: b",
        "the ring R[[x]]",
        "the sum [y] + [x] is even",
        "the integers {..., -1, 0, 1}",
        "the class [^abc] of characters",
        "the product E[X](1-p)",
        "the group <a> and the product <a, b>",
        "if 0<p and q>1",
        "the mean <p> of the momentum",
        "the formula □p",
        "~~p implies ~~q",
        "speed:: distance/time",
    ],
)
def test_content_that_resembles_markup_is_kept(text):
    assert convert_inline_markup(text, set()) == text


@pytest.mark.parametrize(
    ("citation", "definition"),
    [(" [1]", "[1] Euler, 1736"), (" [1]", "# References\n1. Euler"), ("[^a]", "[^a]: Euler")],
)
def test_defined_citation_is_removed(draft, citation, definition):
    text = f"A **fan** is a graph with many edges{citation}.\n\n# End\n{definition}"
    assert draft(text) == [("Define a **fan**.", "A **fan** is a graph with many edges.")]


def test_list_in_code_span_is_kept(draft):
    [(_, answer)] = draft("A **run** is a sorted list such as `[1, 2, 3]` or its reverse.")
    assert "[1, 2, 3]" in answer


@pytest.mark.parametrize(
    "tex",
    [r"\Real z", r"\del f", r"\gen{a}", r"\card{A}", r"\e", r"\x", r"\be", r"\of(x)", r"\brac(x)"],
)
def test_ambiguous_macro_is_not_expanded(tex):
    assert replace_unknown_commands(tex) == tex


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_line_break_before_a_group_is_kept(draft, name):
    tex = r"\sum_{\substack{i<n \\{j<m}}} a"
    [(_, answer)] = draft(rf"A \emph{{fan}} is a set with ${tex}$ edges.", name)
    assert tex in answer


def test_paired_braces_are_unescaped_in_markdown(draft):
    [(_, answer)] = draft(r"A **fan** is a subset of $\\{a_{1}, \\{b\\}\\}$.")
    assert r"$\{a_{1}, \{b\}\}$" in answer


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\SI{3}{\kg}", r"3\,\mathrm{kg}"),
        (r"\qty{2e3}{\kilo\metre\per\second\squared}", r"2 \times 10^{3}\,\mathrm{km\,s^{-2}}"),
        (r"\si{m/s}", r"\mathrm{m/s}"),
    ],
)
def test_quantity_keeps_its_unit(draft, source, expected):
    [(_, answer)] = draft(rf"A \emph{{load}} is a quantity of {source}.", "a.tex")
    assert answer == f"A **load** is a quantity of ${expected}$."


@pytest.mark.parametrize("source", [r"\SI{3}{\furlong}", r"\SIrange{1}{2}{\kg}", r"3 \kg"])
def test_unknown_unit_gives_no_card(draft, source):
    assert draft(rf"A \emph{{load}} is a quantity of {source}.", "a.tex") == []


def test_labelled_lines_are_separate_sentences():
    texts = ["Even: has no remainder", "odd: has a remainder."]
    sentences = split_sentences([Line(*it) for it in enumerate(texts)])
    assert [it.text for it in sentences] == texts
    assert join_sentences(sentences) == ". ".join(texts)


@pytest.mark.parametrize(
    ("prefix", "unit"),
    [
        ("{{< ", "aaaaa"),
        ("\\declaretheorem[", "name="),
        ("", "\\begin{itemize}\n"),
        ("", "\\newtheorem["),
        (":a:`", "aaaaa"),
        ("note^[", "a b "),
    ],
)
def test_unclosed_syntax_takes_no_quadratic_time(draft, prefix, unit):
    start = time.process_time()
    draft(prefix + unit * 10_000)
    assert time.process_time() - start < 3
