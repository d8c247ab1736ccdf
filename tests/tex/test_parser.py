"""The TeX parser: text in, tree out."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgen.core import limits
from flashgen.tex.commands import GREEK_LETTERS, Font, apply_font, get_symbol
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import (
    Characters,
    Command,
    Comment,
    Environment,
    Group,
    Space,
    get_children,
    take_argument,
    walk_nodes,
)


def format_nodes(nodes):
    return " ".join(map(format_node, nodes))


def format_node(node):
    match node:
        case Characters():
            return node.text
        case Space():
            return "␣"
        case Comment():
            return "comment"
        case Group():
            return f"<{format_nodes(node.children)}{'>' if node.is_closed else '!'}"
    option = f"?{format_node(node.option)}" if node.option else ""
    head = f"{node.name}{option}{''.join(map(format_node, node.arguments))}"
    if isinstance(node, Command):
        return f"\\{head}{'*' * node.is_starred}"
    return f"{head}({format_nodes(node.children)}{')' if node.is_closed else '!'}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ab12.5 x^23", "ab 12 . 5 ␣ x ^ 23"),
        (r"\frac123", r"\frac<1><2> 3"),
        (r"\frac {a} \pi r", r"\frac<a><\pi> ␣ r"),
        (r"\sqrt[3]{x}\sqrt\frac12", r"\sqrt?<3><x> \sqrt<\frac<1><2>>"),
        (r"\left(a\right.\big\|", r"\left<(> a \right<.> \big<\|>"),
        (r"\operatorname*{lim}\unknown{x}", r"\operatorname<lim>* \unknown <x>"),
        (r"\begin{array}[t]{c}a&b\\[2pt]c\end{array}", r"array?<t><c>(a & b \\?<2 pt> c)"),
        (r"a\\[0,1]", r"a \\ [ 0 , 1 ]"),
        (r"\kern-1em x\verb|{|", r"\kern<- 1 e m> ␣ x \verb<{>"),
        ("a % b\nc % d", "a ␣ comment c ␣ % ␣ d"),
        ("15% a\n\\text{%}\n", r"15 % ␣ a ␣ \text<%> ␣"),
        (r"{\frac{a}}}", r"<\frac<a>> }"),
        (r"{\begin{cases}a}b", "<cases(a!> b"),
        (r"\begin{cases}{a\end{cases}\end{x}", r"cases(<a!) \end<x>"),
    ],
)
def test_tree(source, expected):
    assert format_nodes(parse_tex(source)) == expected


def test_take_argument_splits_a_run():
    argument, remainder, index = take_argument(parse_tex("x^ 23y"), 2)
    assert (format_node(argument), remainder, index) == ("<2>", Characters(4, 5, "3"), 4)
    assert take_argument(parse_tex("x^ "), 2) is None


def get_depth(nodes):
    depths = (
        get_depth(get_children(node)) + isinstance(node, Group | Environment) for node in nodes
    )
    return max(depths, default=0)


@pytest.mark.parametrize("opener", ["{", r"\hat", r"\sqrt[", r"\text{", r"\begin{cases}"])
def test_depth_is_limited(opener):
    assert get_depth(parse_tex(opener * 5000)) == limits.MAX_FORMULA_DEPTH


FRAGMENTS = [
    *"{}[]%\n x1&^$*|\\",
    r"\frac",
    r"\sqrt",
    r"\text",
    r"\left",
    r"\verb",
    r"\kern",
    "1em",
]
FRAGMENTS += [r"\begin{array}", r"\end{array}", r"\begin", r"\end", r"\tag", r"\overbracket"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_siblings_cover_the_source(source):
    nodes = parse_tex(source)
    assert "".join(source[node.start : node.end] for node in nodes) == source
    for node in walk_nodes(nodes):
        children = get_children(node)
        assert all(left.end <= right.start for left, right in pairwise(children))
        if isinstance(node, Group):
            content = "".join(source[child.start : child.end] for child in children)
            assert content == source[node.inner_start : node.inner_end]


def test_command_table():
    assert [get_symbol(name) for name in ("alpha", "leq", "frac")] == ["α", "≤", None]
    assert {"alpha", "Omega", "varepsilon", "epsilon"} <= GREEK_LETTERS.keys()
    assert [apply_font(letter, Font.DOUBLE_STRUCK) for letter in "RE+"] == ["ℝ", "𝔼", "+"]
