"""The rule `broken-math`."""

from functools import partial

from flashgen.checker.rules._mathjax import check_formula
from flashgen.checker.rules._rule import Example, LintRule

RULE = LintRule(
    "broken-math",
    "A formula that Anki's MathJax would reject, or display with a part missing or raw.",
    (
        Example("An unclosed brace", r"$\frac{1}{2$", r"$\frac{1}{2}$"),
        Example(r"`\left` without `\right`", r"$\left( x$", r"$\left( x \right)$"),
        Example("A missing argument", r"$\frac{1}$", r"$\frac{1}{n}$"),
        Example("Two subscripts on one base", "$x_i_j$", "$x_{i_j}$"),
        Example("`&` outside an environment", "$a & b$", r"$a \& b$"),
        Example("`%` starts a comment", "$50%$", r"$50\%$"),
        Example(r"A command inside `\text`", r"$\text{rate \alpha}$", r"$\text{rate }\alpha$"),
    ),
    partial(check_formula, "broken-math"),
)
