"""Laying out drops nothing and changes no meaning. The readers here know only what is shown."""

import random
import re
import unicodedata
from collections import Counter
from fractions import Fraction

import pytest
from rich.cells import cell_len

from flashgen.core import limits
from flashgen.model.parts import Math
from flashgen.render.terminal import render_inline_math
from flashgen.render.terminal.document import render_terminal_text
from tests.render.terminal.cards import STYLE, render_display

LETTERS = {"x": Fraction(3, 7), "y": Fraction(5, 2), "q": Fraction(2), "n": Fraction(3)}
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸⁿˢⁱ"


# Any function will do for these, if the same one is used in making a formula and in reading it.
def compute_root(value):
    return value * value + 11


def compute_sine(value):
    return value * value * value + 13


def compute_power(base, exponent):
    return base * base * exponent + base + 17


def generate_expression(rng, depth):
    """Some TeX, and its value."""
    tex, value = generate_term(rng, depth)
    if rng.random() < 0.15:
        tex, value = f"-{tex}", -value
    while rng.random() < 0.35:
        more, its = generate_term(rng, depth)
        tex, value = rng.choice([(f"{tex}+{more}", value + its), (f"{tex}-{more}", value - its)])
    return tex, value


def generate_term(rng, depth):
    tex, value = generate_factor(rng, depth)
    if rng.random() < 0.1:
        divisor, its = generate_factor(rng, depth)
        return tex + rng.choice(["/", r"\div "]) + divisor, value / its
    while rng.random() < 0.35:
        more, its = generate_factor(rng, depth)
        reads_as_number = re.match(r"\{*\d", more) or (
            tex[-1].isdigit() and more.startswith(r"\frac")
        )
        tex += (r"\cdot " if reads_as_number else rng.choice([" ", r"\,", r"\times "])) + more
        value *= its
    return tex, value


def generate_factor(rng, depth):
    form = rng.randrange(7) if depth else 0
    if form < 2:
        name = rng.choice([*LETTERS, "2", "15"])
        return name, LETTERS.get(name) or Fraction(name)
    (a, first), (b, second) = (
        generate_expression(rng, depth - 1),
        generate_expression(rng, depth - 1),
    )
    if form == 2:
        return rf"\frac{{{a}}}{{{b}}}", first / second
    if form == 3:
        return rf"\sqrt{{{a}}}", compute_root(first)
    if form == 4:
        base, value = generate_factor(rng, depth - 1)
        is_call = base.startswith(r"\sin")
        return (f"({base})" if is_call else f"{{{base}}}") + f"^{{{b}}}", compute_power(
            value, second
        )
    return (rf"\left({a}\right)", first) if form == 5 else (rf"\sin({a})", compute_sine(first))


class LineReader:
    """Reads one line as a person would, and refuses what people disagree on, such as `1/2x`."""

    def __init__(self, text):
        self.tokens = [*re.findall(rf"\d+|sin|[{RAISED}]+|\S", text), ""][::-1]

    def accept(self, *tokens):
        return self.tokens.pop() if self.tokens[-1] in tokens else None

    def is_at_factor(self):
        return self.tokens[-1] in (*LETTERS, "(", "√", "sin") or self.tokens[-1].isdecimal()

    def parse_all(self):
        value = self.parse_sum()
        assert self.tokens == [""]
        return value

    def parse_sum(self):
        value = self.parse_term()
        while sign := self.accept("+", "−"):
            value += self.parse_term() if sign == "+" else -self.parse_term()
        return value

    def parse_term(self):
        value = -self.parse_factor() if self.accept("−") else self.parse_factor()
        while True:
            if self.accept("/", "÷"):
                value /= self.parse_factor()
                assert not self.is_at_factor() and self.tokens[-1] not in ("/", "÷")
            elif self.accept("·", "×"):
                value *= -self.parse_factor() if self.accept("−") else self.parse_factor()
            elif self.is_at_factor():
                value *= self.parse_factor()
            else:
                return value

    def parse_factor(self):
        if self.accept("√"):
            value = compute_root(self.parse_atom())
            assert self.tokens[-1] != "^" and not self.is_at_exponent()
            return value
        value = compute_sine(self.parse_atom()) if self.accept("sin") else self.parse_atom()
        if self.accept("^"):
            return compute_power(value, self.parse_atom())
        if self.is_at_exponent():
            return compute_power(
                value, LineReader(unicodedata.normalize("NFKC", self.tokens.pop())).parse_all()
            )
        return value

    def is_at_exponent(self):
        return self.tokens[-1] and self.tokens[-1][0] in RAISED

    def parse_atom(self):
        token = self.tokens.pop()
        if token != "(":
            return LETTERS.get(token) or Fraction(token)
        value = self.parse_sum()
        assert self.accept(")")
        return value


def generate_formulas(make, count):
    rng = random.Random(5)
    while count:
        try:
            yield make(rng, rng.randint(1, 3))
        except ZeroDivisionError:
            continue
        count -= 1


def test_a_formula_on_one_line_has_the_value_of_its_source():
    for tex, value in generate_formulas(generate_expression, 1500):
        assert LineReader(render_inline_math(tex)).parse_all() == value, tex


def generate_fractions(rng, depth):
    if not depth or rng.random() < 0.2:
        number = rng.randint(1, 120)
        return str(number), Fraction(number)
    (a, first), (b, second) = generate_fractions(rng, depth - 1), generate_fractions(rng, depth - 1)
    if rng.random() < 0.6:
        return rf"\frac{{{a}}}{{{b}}}", first / second
    return f"{a}+{b}", first + second


def evaluate_drawing(lines):
    """Reads sums of fractions: each longest bar divides what is over it by what is under it."""
    bars = [
        (len(m[0]), row, *m.span()) for row, t in enumerate(lines) for m in re.finditer("─+", t)
    ]
    if not bars:
        return sum(map(Fraction, re.findall(r"\d+", " ".join(lines))))
    _, row, start, end = max(bars)
    top, bottom = ([line[start:end] for line in part] for part in (lines[:row], lines[row + 1 :]))
    others = [line[:start] + " " + line[end:] for line in lines]
    return evaluate_drawing(top) / evaluate_drawing(bottom) + evaluate_drawing(others)


def test_drawn_fractions_have_the_value_of_their_source():
    for tex, value in generate_formulas(generate_fractions, 300):
        assert evaluate_drawing(render_display(tex, 200).split("\n")) == value, tex


FORMS = r"""#+# #=# #,# #\,# \frac{#}{#} \sqrt[#]{#} {#}^{#} {#}_{#} {#}_{#}^{#} (#) |#|
    \binom{#}{#}
    \left\{#\right. \boxed{#} \hat{#} \overline{#} \underbrace{#}_{#} \overset{#}{#} \cancel{#}
    \sum_{#}^{#}# \int_{#}^{#}# \lim_{#}# \xrightarrow[#]{#} \mathbf{#} \text{$#$} #\pmod{#}
    \begin{pmatrix}#&#\\#\end{pmatrix} \begin{cases}#&#\\#&#\end{cases} {#\over{}#}
    \begin{aligned}#&=#\\&=#&#\end{aligned} \begin{array}{c|r}#&#\\\hline{}#&#\end{array}"""


def generate_any_form(rng, depth):
    if not depth:
        return rng.choice(["5", "78", "9", "δ", "漢"])
    return re.sub(
        "#", lambda _: generate_any_form(rng, rng.randrange(depth)), rng.choice(FORMS.split())
    )


@pytest.mark.parametrize("width", [12, 40, 100])
def test_no_symbol_is_dropped_and_no_line_is_too_long(width):
    for index, tex in enumerate(generate_formulas(generate_any_form, 700)):
        text = render_terminal_text(
            (Math(tex, 0, display=index % 4 > 0),), width, color=bool(index % 3)
        )
        plain = STYLE.sub("", text)
        actual = Counter(re.findall("[5789δ漢]", unicodedata.normalize("NFKC", plain)))
        assert actual == Counter(re.findall("[5789δ漢]", tex)), tex
        assert "\\" not in plain, tex
        assert all(cell_len(line) <= width and line.isprintable() for line in plain.split("\n")), (
            tex
        )


def test_random_tex_is_rendered():
    rng = random.Random(5)
    tokens = re.findall(r"\\[a-z]+(?:\{[a-z]+\})?|\\.|.", FORMS) + list("{}{}&'%~ ]\x1b\x01")
    for index in range(4000):
        tex = "7" + "".join(rng.choices(tokens, k=rng.randint(1, 7)))
        text = render_terminal_text(
            (Math(tex, 0, display=index % 2 > 0),), rng.choice([3, 20]), color=False
        )
        assert "7" in text and text.replace("\n", "").isprintable(), tex


NESTS = [
    (r"\frac{1}{", "}"),
    (r"\sqrt{", "}"),
    ("x^{", "}"),
    ("{", "}^2"),
    ("(", ")^2"),
    (r"\left(", r"\right)"),
    (r"\hat ", ""),
    (r"\text{$", "$}"),
    (r"1\over ", ""),
    (r"\begin{cases}", r"\end{cases}"),
    (r"\begin{aligned}&", r"\end{aligned}^2"),
    (r"\underbrace{", "}_1"),
]


@pytest.mark.parametrize(("opener", "closer"), NESTS)
@pytest.mark.parametrize(
    "depth", [limits.MAX_FORMULA_DEPTH // 2 - 1, limits.MAX_FORMULA_DEPTH - 2, 2000]
)
def test_deep_nesting_is_laid_out_or_shown_as_source(opener, closer, depth):
    tex = opener * depth + "7" + closer * depth
    for text in (render_inline_math(tex), render_display(tex, 40)):
        assert "7" in unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize("piece", ["7+", "7", r"\frac17", r"7\\", "7&", "|7", "(7)"])
def test_the_longest_formula_is_shown_in_full(piece):
    count = limits.MAX_FORMULA_CHARACTERS // len(piece)
    assert render_display(piece * count, 40).count("7") == count
