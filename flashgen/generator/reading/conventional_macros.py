"""Replaces the commands that a missing preamble would define, where the name implies a meaning."""

import re
from contextlib import suppress

from flashgen.tex.commands import GREEK_LETTERS, MATHJAX_SIGNATURES
from flashgen.tex.macros import BUILT_IN_MACROS, OPTIONAL_MACROS, MacroError, expand_macros
from flashgen.tex.offsets import find_argument

# A name that authors define in several ways, such as `\Real`, `\del` or `\ra`, is not listed.
# From a body to its names. A name may have one body for each number of arguments.
_NAMES = {
    r"\varepsilon": "eps veps vareps", r"\varphi": "vphi", r"\lambda": "lam",
    r"\frac{1}{2}": "half", r"^{-1}": "inv", r"^\top": "transpose",
    r"\coloneqq": "defeq eqdef", r"\oplus": "xor", r"\times": "cross",
    r"\otimes": "tensor", r"{#1}#2": "tensor",
    r"\cup": "union", r"\cap": "intersect", r"\mid": "given divides",
    r"\nmid": "ndiv", r"\text{ s.t. }": "st suchthat",
    r"\hookrightarrow": "injto into",
    r"\twoheadrightarrow": "surjto onto", r"\perp\!\!\!\perp": "indep",
    r"\mathrm{d}": "d dd dif", r"\mathbb{E}": "Expect expect",
    r"\mathbb{P}": "Prob prob",
    r"\mathbf{1}": "one ones vone", r"\mathbf{0}": "zero vzero", r"\mathcal{P}": "powerset",
    r"\mathbb{E}\left[#1\right]": "Expect expect", r"\mathbb{P}\left(#1\right)": "Prob prob",
    r"\mathcal{P}\left(#1\right)": "powerset", r"\mathrm{d}#1": "dd",
    r"\mathbf{#1}": "vb vect vct mbf bvec", r"\vec{\mathbf{#1}}": "va",
    r"\hat{\mathbf{#1}}": "vu uvec", r"\boldsymbol{#1}": "bs", r"\mathcal{#1}": "mc mcal",
    r"\mathbb{#1}": "mbb", r"\mathfrak{#1}": "mf", r"\mathrm{#1}": "mrm",
    r"\overline{#1}": "ol conj", r"\widehat{#1}": "wh",
    r"\left(#1\right)": "paren parens pqty rbr", r"\left[#1\right]": "bqty sbr",
    r"\left\{#1\right\}": "Bqty cbr theset setof", r"\left|#1\right|": "vqty",
    r"\left\lfloor #1\right\rfloor": "floor", r"\left\lceil #1\right\rceil": "ceil",
    r"\left\langle #1\right\rangle": "inner ip innerprod iprod inprod expval",
    r"\left\langle #1, #2\right\rangle": "inner ip innerprod iprod inprod",
    r"\left\langle #1\middle|#2\middle|#3\right\rangle": "mel matrixel",
    r"\left[#1, #2\right]": "comm commutator", r"\left\{#1, #2\right\}": "acomm anticommutator",
    r"\frac{d}{d #1}": "dv", r"\frac{d #1}{d #2}": "dv odv",
    r"\frac{\partial}{\partial #1}": "pdv",
    r"\frac{\partial #1}{\partial #2}": "pdv",
    r"\frac{\partial^2 #1}{\partial #2\,\partial #3}": "pdv",
    r"{#1}/{#2}": "nicefrac sfrac faktor", r"\quad\text{#1}\quad": "qq qqtext",
    r"\cdot": "vdot dotproduct", r"\nabla^2": "laplacian", r"\;\forall": "Forall",
    r"\overset{\frown}{#1}": "overgroup wideparen arc",
}  # fmt: skip
_BODIES = {
    (name, body.count("#")): body for body, names in _NAMES.items() for name in names.split()
}
_GREEK_NAME = "|".join(GREEK_LETTERS)
# The families of symbols, as patterns of a name, each with the template of its body.
_SYMBOL_FAMILIES = tuple(
    (re.compile(pattern), template)
    for pattern, template in (
        (r"([FKP])|([A-Z])bb", r"\\mathbb{\1\2}"),
        (r"([HT])", r"\\mathsf{\1}"),  # a transpose
        (r"(?:c|mc)?([A-Z])|([A-Z])cal", r"\\mathcal{\1\2}"),
        (r"(?:s|scr)([A-Z])|([A-Z])scr", r"\\mathscr{\1\2}"),
        (r"(?:frak|mf)([a-zA-Z])", r"\\mathfrak{\1}"),
        (r"(?:v|bf?|vec)([a-zA-Z])|m([A-Z])|([a-zA-Z])(?:bf|vec)", r"\\mathbf{\1\2\3}"),
        (rf"(?:v|m|b[fm]?)({_GREEK_NAME})", r"\\boldsymbol{\\\1}"),
        (r"([a-zA-Z])(hat|bar|tilde)", r"\\\2{\1}"),
        (r"d([txyz])", r"\\,d\1"),
        (r"([GS][LOU]|P[GS]L)", r"\\operatorname{\1}"),
    )
)
_COMMAND = re.compile(r"\\(?:([a-zA-Z]+)(\*(?=\{))?|.)")
_UNBRACED_ARGUMENT = re.compile(rf" [a-zA-Z]| ?\\(?:{_GREEK_NAME})")
# These fit a family, but often abbreviate an environment, a Greek letter or an operator.
_AMBIGUOUS_NAMES = frozenset({"ba", "bb", "bc", "be", "bi", "bp", "bs", "ve", "vp", "D", "V"})
_OPERATOR_NAMES = """
    ann area ber bern bernoulli beta bin binomial char cl codom col cone conv cosec cost depth disc
    epi exponential fix frob geom girth gl hom image img ind int inn length lip mat median mod mor
    mult nul nullsp nullspace obj orb out per perm poi pois poisson poly range ran relu res rk
    sigmoid sin size spec stab std sym syl unif uniform val vol wt adj aut bias coker corr cov diag
    diam dist dom end ext gal im ker rank sgn sign span supp tor tr trace var row rref
"""
_OPERATORS = frozenset(_OPERATOR_NAMES.split())
_CALL_OPENER = re.compile(r"(?:_\w|_\{[^{}]{1,30}\})? ?(?:\\left|\\big)?\(")
# The order of a derivative is an optional argument.
_HIGHER_DERIVATIVE = re.compile(r"\\(p?)dv\[(\w)\]\{((?:[^{}]|\{[^{}]*\})*)\}\{([^{}]*)\}")
_SIZE_OPTION = re.compile(
    r"(\\(?:abs|norm|set|cbr|sbr|del))\[(?:\d|\\[bB]igg?)\](?=\{)|\\(?:qty|quantity)(?=[(\[|])"
)
_REDUNDANT_SPACE = re.compile(r"(\\[a-zA-Z]+) (?=[ }]|\\right|\Z)")
_MAX_ARGUMENT_COUNT = 3
_MAX_FORMULA_LENGTH = 2_000


def replace_unknown_commands(tex: str) -> str:
    """Return `tex` with each conventional command expanded. Other unknown commands remain."""
    if "\\" not in tex or len(tex) > _MAX_FORMULA_LENGTH:
        return tex
    macros: dict[str, str] = {}

    def rename_command(match: re.Match[str]) -> str:
        """Give each use of an unknown command a name that encodes its number of arguments."""
        name = match[1]
        if name in ("abs", "norm"):
            return f"\\{name}"  # without the star that controls the delimiters' size
        if not name or _is_known(name) or not (body := _infer_body(match)):
            return match[0]
        alias = name + "Q" * (1 + body.count("#"))
        macros[alias] = body
        return f"\\{alias}"

    tex = _HIGHER_DERIVATIVE.sub(_format_higher_derivative, _SIZE_OPTION.sub(r"\1", tex))
    renamed = _COMMAND.sub(rename_command, tex)
    with suppress(MacroError):
        expanded = expand_macros(renamed, range(len(renamed)), macros)[0]
        return _REDUNDANT_SPACE.sub(r"\1", expanded) if macros else expanded
    return tex


def _is_known(name: str) -> bool:
    return name in MATHJAX_SIGNATURES or name in BUILT_IN_MACROS or name in OPTIONAL_MACROS


def _infer_body(command: re.Match[str]) -> str:
    name, tex = command[1], command.string
    argument_count, end = 0, command.end()
    while argument_count < _MAX_ARGUMENT_COUNT and tex[end : end + 1] == "{":
        if not (argument := find_argument(tex, end)):
            return ""
        argument_count, end = argument_count + 1, argument.end
    if name in ("va", "vb", "vu") and _UNBRACED_ARGUMENT.match(tex, command.end()):
        argument_count = 1
    if body := _BODIES.get((name, argument_count)):
        if tex.endswith(("^", "^{"), 0, command.start()):
            body = body.removeprefix("^")
        return "" if tex[end : end + 1] == "[" and "partial" in body else body
    if argument_count or name in _AMBIGUOUS_NAMES:
        return ""
    for pattern, template in _SYMBOL_FAMILIES:
        if match := pattern.fullmatch(name):
            return match.expand(template)
    is_operator = name.lower() in _OPERATORS and _CALL_OPENER.match(tex, command.end())
    return rf"\operatorname{{{name}}}" if is_operator else ""


def _format_higher_derivative(match: re.Match[str]) -> str:
    sign, (order, function, variable) = r"\partial" if match[1] else "d", match.groups()[1:]
    return rf"\frac{{{sign}^{order} {function}}}{{{sign} {variable}^{order}}}"
