"""The rule `unknown-command`."""

from functools import partial

from flashgen.checker.rules._mathjax import check_formula
from flashgen.checker.rules._rule import Example, LintRule

RULE = LintRule(
    "unknown-command",
    "A command or environment that neither Anki's MathJax nor a macro defines.",
    (
        Example("A misspelt command", r"$\alpah$", r"$\alpha$"),
        Example("A command of a LaTeX package", r"$\nicefrac{a}{b}$", r"$\tfrac{a}{b}$"),
        Example(
            "An environment of LaTeX's text mode",
            r"$\begin{tabular}{c}a\end{tabular}$",
            r"$\begin{array}{c}a\end{array}$",
        ),
    ),
    partial(check_formula, "unknown-command"),
)
