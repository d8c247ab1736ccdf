"""Formulas with known verdicts. The browser tests put the same ones to Anki's MathJax."""

VALID = [
    "x", r"50\%", r"a \& b \# c", "a<b>c", r"\frac12", r"\frac\alpha\beta", r"\sqrt\frac12",
    r"\sqrt[\frac{1}{n}]{x}", "x_i^2", "x^ab^c", "x^{a^b}", "x_{_a}", "{x^a}^b", "f'^2", "f''_i",
    r"x^\frac12", r"x^\mathbf{a}_b", r"x_\max", r"\sum\limits_a^b", r"\left(a\middle|b\right.",
    r"\left\{ x \right\rangle^2", r"\big{(}", r"\operatorname*{arg\,max}_w", r"a \\ b",
    r"\begin{aligned} a &= b \\[2pt] &= c \\ [0,1] \end{aligned}", r"\pmatrix{a & b \cr c & d}",
    r"\begin{array}[t]{c|c} \hline a & b \end{array}", r"\text{50% of a_b & #1}",
    r"\text{if $x^2$ or \(y\), for \$5}", r"\hspace{-1.5em}\kern2pt", r"\verb|a^^b|",
    r"\begin{equation}\begin{split} a &= b \end{split}\tag{1}\end{equation}", r"\ce{H2O -> H+}",
    r"\root 3 \of x", "a % a remark\n+ b", "a\\\nb", r"\require{cancel}\cancel{x}",
    r"\href{https://example.org}{x}", r"\bbox[yellow, 5px, border: 2px solid red]{x}",
    r"\unicode{x41}", r"\fcolorbox{red}{blue}{x}",
]  # fmt: skip

# A formula, the text that is pointed at, and a part of the message.
BROKEN = [
    (r"\frac{1}{2", r"\frac", "never closed. Add `}`"),
    ("{a", "{", "never closed"),
    ("a}", "}", "no `{` before it"),
    (r"\left( a", r"\left", r"Add `\right`"),
    (r"a \right)", r"\right", r"no `\left`"),
    (r"{\left( a} \right)", r"\left", "before the `}`"),
    (r"\left{ a \right}", r"\left", "needs a delimiter"),
    (r"a \middle| b", r"\middle", r"no `\left`"),
    (r"\begin{cases} a", r"\begin", r"Add `\end{cases}`"),
    (r"\begin{pmatrix} a \end{bmatrix}", r"\begin", r"Add `\end{pmatrix}`"),
    (r"a \end{cases}", r"\end", r"no `\begin{cases}`"),
    (r"\begin{equation}\begin{align} a \end{align}\end{equation}", "align", "Use `aligned`"),
    (r"\begin{aligned} a \tag{1} \end{aligned}", r"\tag", "Move it past"),
    (r"\frac{1}", r"\frac", "lacks an argument"),
    (r"{\sqrt}", r"\sqrt", "lacks an argument"),
    (r"\sqrt[3{x}", r"\sqrt", "Add `]`"),
    (r"\hat\mathbf{x}", r"\hat", "needs braces"),
    (r"x_\ln", r"\ln", "needs braces"),
    ("x^", "^", "needs something after it"),
    (r"\left(x^\right)", "^", "needs something after it"),
    ("x_i_j", "_", "second subscript"),
    ("x^{a+b}_i ^c", "^", "second superscript"),
    (r"x^\frac{a}{b}^c", "^", "second superscript"),
    ("x^2'", "'", "second superscript"),
    ("a & b", "&", r"Write `\&`"),
    (r"\begin{aligned} \left( a & b \right) \end{aligned}", "&", "separates columns"),
    (r"\begin{equation} a & b \end{equation}", "&", "separates columns"),
    (r"\begin{aligned} a \\[0,1] \end{aligned}", "\\\\", "Add a space"),
    (r"a \hfill b", r"\hfill", "belongs in an `array`"),
    (r"x\limits_a", r"\limits", "after an operator"),
    ("#1", "#", r"Write `\#`"),
    (r"\hspace*{1cm}", r"\hspace", "needs a length"),
    (r"\text{costs $5}", "$", r"write `\$`"),
    (r"\text{so $x^$}", "^", "needs something after it"),
]
UNKNOWN = [
    (r"\alpah", r"\alpah", r"Did you mean `\alpha`?"),
    (r"\sqrt[\zzz]{x}", r"\zzz", "Define it under `macros:`"),
    (r"\hat\zzz", r"\zzz", "Define it under `macros:`"),
    (r"\begin{alinged} a & b \end{alinged}", "alinged", "Did you mean `aligned`?"),
]
# MathJax raises no error on these: a formula, what is pointed at, and the text that it shows.
MISLEADING = [
    ("50%", "%", "50"),
    ("5 % of\n3", "%", "53"),
    (r"\colorbox{red}{a\_b}", r"\_", r"a\_b"),
    (r"\text{\alpha}", r"\alpha", r"\alpha"),
]
REFUSED = [
    r"\newcommand{\x}{y}", r"\def\pi{3}", r"\let\a\b", r"\DeclareMathOperator{\f}{f}",
    r"\require{physics}", r"\href{javascript:alert(1)}{x}", r"\href {data:text/html,x}{x}",
    r"\style{position:fixed}{x}", r"\class{a}{x}", r"\cssId{qa}{x}", r"\mmlToken{mi}[href=x]{x}",
    r"\bbox[background:url(x)]{x}", r"\mod{\bbox}[position:fixed]{x}", r"\unicode[a;top:0]{x41}",
    r"\fcolorbox{red;position:fixed}{red}{x}", r"\ce{$\style{a}{b}$}", r"} \style{a}{b}",
]  # fmt: skip
