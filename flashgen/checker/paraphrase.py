"""Rewrites a conversational or abbreviated question in the wording of a textbook exercise.

In the text, each formula is one character from `FIRST_FORMULA_MARK` on.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from flashgen.analysis.phrase import PhraseIndex

FIRST_FORMULA_MARK = 0xF0000
_MAX_TEXT_LENGTH = 260
_FORMULA = "[\U000f0000-\U000f00ff]"
_START = r"(?:\A|(?<=[.,:?] ))"
_NUMBER = r"-?\d+(?:\.\d+)?"
_DATA = r"(?:everything|(?:each|every|all)(?: the)? (?:data )?(?:value|score|point|observation)s?)"
_PERSON = r"(?:I|you|we|one)"
VERBS = (
    r"find|get|calculate|compute|work out|determine|obtain|evaluate|solve|differentiate|integrate"
    r"|simplify|factor(?:i[sz]e)?|expand|write|express|convert|complete|reverse|rationali[sz]e"
    r"|invert|rearrange|rewrite|normali[sz]e|estimate|project|multiply|diagonali[sz]e"
)
_METHODS = (
    r"(?:integration )?by parts|(?:u.)?substitution|integrating factor|separation of variables"
    r"|separating (?:the )?variables|(?:chain|product|quotient) rule|partial fractions|elimination"
    r"|row reduction|first principles|undetermined coefficients|logarithmic differentiation"
)
# Titles and instructions that any exercise may have.
_TITLES = (
    r"exam|practice|review|revision|warm-?up|quiz|exercise|problem|question|challenge|drill|quick"
    r"|example|homework|without (?:using )?a calculator|by hand"
)
_INSTRUCTIONS = (
    r"show(?:ing)? (?:all )?(?:your|the) (?:work(?:ing)?|steps|method)|by hand"
    r"|(?:do not use|don't use|without(?: using)?) a calculator|no calculator"
    r"|(?:simplify|justify|check|explain)(?:ing)? your (?:answer|reasoning)(?: fully)?"
    r"|giv(?:e|ing) (?:an|the) exact answer"
)
_ABBREVIATIONS = {
    "thm": "theorem", "eqn": "equation", "eq": "equation", "ineq": "inequality", "fn": "function",
    "deriv": "derivative", "vol": "volume", "coeff": "coefficient", "dist": "distribution",
    "SE": "standard error", "GD": "gradient descent", "df": "degrees of freedom",
    "CI": "confidence interval", "w/": "with", "w/o": "without", "wrt": "with respect to",
    "eigvals": "eigenvalues", "avg": "average", "accel": "acceleration", "freq": "frequency",
    "thru": "through", "btw": "between", "b/w": "between", "indep": "independent.",
    "λ's": "eigenvalues", "λs": "eigenvalues", "⊥": "perpendicular", "prob": "probability",
    "y-int": "y-intercept", "x-int": "x-intercept", "dom": "domain",
    "hyp": "hypotenuse", "crit": "critical", "pts": "points", "pt": "point", "vec": "vector",
    "antideriv": "antiderivative", "gen": "general", "sol": "solution", "soln": "solution",
    "char": "characteristic", "eigs": "eigenvalues", "inv": "inverse", "ppl": "people",
    "resid": "residual", "cos sim": "cosine similarity", "dec": "decimal",
    "perp": "perpendicular", "circ": "circumference", "diam": "diameter", "poly": "polynomial",
    "ref": "reference", "aux": "auxiliary", "proj": "projection", "cols": "columns", "wt": "weight",
    "coords": "coordinates",
}  # fmt: skip
# What a symbol asks for, in a question about a distribution or a sample.
_STATISTICS = {
    "σ": "standard deviation", "σ²": "variance", "μ": "mean", "x̄": "mean", "z": "z-score",
    "R²": "coefficient of determination", "r²": "coefficient of determination",
}  # fmt: skip
_PARTICIPLES = {
    "factored": "Factor", "factorised": "Factor", "factorized": "Factor", "expanded": "Expand",
    "simplified": "Simplify", "differentiated": "Differentiate",
}  # fmt: skip
_MEASURES = r"(?:surface )?area|volume|perimeter|circumference"
_SHAPES = (
    r"sphere|cone|cylinder|cube|pyramid|prism|circle|triangle|trapezi?(?:um|oid)|parallelogram"
    r"|ellipse|sector|rhombus|hemisphere"
)


class Paraphrase(NamedTuple):
    """`text` is "" if no rewrite applies. If `asks_for_method`, the answer may state no result."""

    text: str
    asks_for_method: bool


class _Rewrite(NamedTuple):
    """`pattern` is tried only if the question has one of the words of `trigger`, and the answer has
    a match of `answer_pattern`."""

    trigger: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    asks_for_method: bool = False
    answer_pattern: str = ""


_REWRITES = (
    _Rewrite(
        f"{VERBS}|what",
        rf"\A(?:(?:Q|Question |Exercise |Problem )?\d\d?[a-z]?[.):]|\(?[a-h]\)) "
        rf"(?=(?i:{VERBS}|what) )",
        "",
    ),
    _Rewrite(_TITLES, rf"(?i)\A\**(?:(?:{_TITLES}) ?)+(?: \d\d?)?(?::\**|\.?\*\*:?|,) ", ""),
    _Rewrite("marks?|points?|pts", r" ?[(\[]\d\d? (?:marks?|points?|pts)[)\]]\.?\Z", ""),
    _Rewrite(
        "show|calculator|answer|reasoning|by hand",
        rf"(?i)(?:(?<=[.?]) |,? (?:and )?|\A)\(?(?:{_INSTRUCTIONS})(?:\.?\)?\.?\Z|\.\)?(?= ))",
        "",
    ),
    _Rewrite("actually|really|usually|again", r" (?:actually|really|usually|again)\b", ""),
    _Rewrite(
        "and how|and why|and what do",
        rf",? and (?:why|how do {_PERSON} \w+ (?:it|that|them)"
        rf"|what do {_PERSON} (?:get|end up with))\?",
        "?",
    ),
    _Rewrite(r"i|my|no", r"(?<=[?.]) \((?:I|my|no) [a-z ,']+[!.]?\)\Z", ""),
    _Rewrite("give for", r"\AWhat does L'H[oô]s?pital's rule give for\b", "Find"),
    _Rewrite("in the end", r" in the end\b", ""),
    _Rewrite(
        "when solving",
        rf"\AWhen solving (.+), (?:which|what) (?:solutions?|roots?|values?) do {_PERSON} get\?",
        r"Solve \1.",
    ),
    _Rewrite("get rid", r"get rid of the (?:square )?root in the", "rationalize the"),
    _Rewrite(
        "how",
        rf"{_START}[Hh]ow (?:(?:do|can|would|should) {_PERSON}|to) ({VERBS})\b(.*?)\?",
        lambda it: f"{'find' if it[1] in ('get', 'obtain') else it[1]}{it[2]}.",
        asks_for_method=True,
    ),
    _Rewrite(
        "get when|get if",
        rf"\AWhat do {_PERSON} get (?:when|if) {_PERSON} ({VERBS})\b(.*?)\?",
        r"\1\2.",
    ),
    _Rewrite("can|could", r"\A(?:Can|Could) ", lambda it: it[0], asks_for_method=True),
    _Rewrite(
        "by|using|with", rf",? (?:by|using|with)(?: an?| the)? ?(?:{_METHODS})(?=[.?]?\Z)", ""
    ),
    _Rewrite(
        "write down|derive|list the",
        rf"{_START}(?i:write down|derive|list the (?:elements|members) of)",
        "find",
    ),
    _Rewrite("if for", r"\AIF for\b", "Integrating factor for"),
    _Rewrite("⊥", r"⊥(?! to)", "is perpendicular to"),
    _Rewrite("test", r"(?<= test),? applied to", " for"),
    _Rewrite("disc", r"\Adisc\.? of (?![a-z]{3})", "discriminant of "),
    _Rewrite("dist", r"\bdist\.?(?= from| between| btw)", "distance"),
    _Rewrite("choose", r"(?<![\d.])(\d+) choose (\d+)\b", r"$\\binom{\1}{\2}$"),
    _Rewrite(
        "|".join(_ABBREVIATIONS).lower(),
        rf"(?<![\w/'])({'|'.join(_ABBREVIATIONS)})\.?(?=[ ,:?]|\Z)(?! ?/| ?= ?[^ ?])",
        lambda it: _ABBREVIATIONS[it[1]],
    ),
    _Rewrite(
        "|".join(_PARTICIPLES),
        rf"\A([^,.?]+?),? ({'|'.join(_PARTICIPLES)})(?=[,.?:]|\Z)",
        lambda it: f"{_PARTICIPLES[it[2]]} {it[1]}",
    ),
    _Rewrite(_MEASURES, rf"(?i)\A({_SHAPES}),? ({_MEASURES})\b", r"\2 of a \1"),
    _Rewrite("def|formula", rf"\A(.*{_FORMULA}),? (?:def|formula)\.?\Z", r"\1"),
    _Rewrite("def", r"(?<=\w),? def\.?\Z", " definition"),
    _Rewrite(
        "in radians|in closed form",
        r"\A([^ ]{1,24}|Give the sum .) in (?:radians|closed form)",
        r"\1",
    ),
    _Rewrite("residue", r"\A([^(]+) \((?:the )?least non-?negative residue\)", r"\1"),
    _Rewrite("sum of", r"(?i)\A(?:find the )?sum of (?=[^ ]+ from \w ?= ?\d+ to )", "∑ "),
    _Rewrite("in terms of", r"\A((?:log|ln) ?\([^()]+\)) in terms of (?:log|ln) .*", r"Expand \1"),
    _Rewrite(
        "sigmoid", rf"\A(σ\([^()]+\)|{_FORMULA})(?= for the (?:logistic )?sigmoid)", r"Find \1"
    ),
    _Rewrite(
        "if i know|if you know", rf"\A(find [a-z ]+) if {_PERSON} know(?: that)? (.+)\.", r"\2. \1."
    ),
    _Rewrite("on average", r"\AOn average, how many (?:times )?", "Expected number of "),
    _Rewrite("does it take", r"(?<=\AExpected number of )(.*) does it take\b", r"\1"),
    _Rewrite("usual assumptions", r"[Uu]nder the usual assumptions,? ", ""),
    _Rewrite("how likely", rf"[Hh]ow likely (?:is it|am I|are {_PERSON}) to\b", "probability to"),
    _Rewrite("si units", r" \(SI(?: units)?\)", ""),
    _Rewrite(
        "subject|rearrange|solve for|isolate|get",
        r"(?i)\A(?:make|rearrange for|solve for|isolate|get) (\S)(?: the subject)?"
        r"(?::| of| in| from)(?: the formula)? (.+?)\.?\Z",
        r"Solve \2 for \1.",
    ),
    _Rewrite("sd|σ|deviation", r"(?:sd|SD|σ|standard deviation) of x̄", "standard error"),
    _Rewrite(
        "|".join(_STATISTICS).lower(),
        rf"\A(?=.*(?:~|[μσx]̄? ?=|\br ?=|x̄ of))((?:.*[,.;:→] )?)({'|'.join(_STATISTICS)})"
        r"(?= ?= ?\?|\?| for | of )",
        lambda it: it[1] + _STATISTICS[it[2]],
    ),
    _Rewrite("≈", r"≈(?= ?\?)", "="),
    _Rewrite(r"\+", r"(?:(?<=[a-z]{4}) \+ (?=[a-z]{4}))", " and "),
    _Rewrite("vat|tax|tip|service", r"(?<=\d) \+ (?=[\d.]+ ?% [A-Za-z])", " plus "),
    _Rewrite("so that|such that", r"\A(?=\S s\w+ that )", "Find "),
    _Rewrite(
        "det|rank|tr", r"\A([^?]+(?: =|rank) [^,?]+)(?:,| →| ⇒|;) ([^,=]+) = \?\Z", r"\1. Find \2."
    ),
    _Rewrite("kg|m/s", rf"(?<=[a-zA-Z²])[.,] ([A-Za-z]|{_FORMULA})\?\Z", r". Find \1."),
    _Rewrite(
        "permutations|combinations",
        r"\A(\S+(?: \d+\))?)(?: = \?)? \(?(?:permut|combin)ations\)?\Z",
        r"\1",
    ),
    _Rewrite(r"\d+[pc]\d+", r"\A(\d\d?)([PC])(\d\d?)(?: = \?)?\Z", r"\2(\1,\3)"),
    _Rewrite("including|counting", r" \((?:including|counting) th(?:at|e last) \w+\)", ""),
    _Rewrite("of", r"(?:\A|(?<=[a-z,.:] ))(?:#|[Nn]o\.) of\b", "number of"),
    _Rewrite("from", r"\A∫ ?(?=.+ from \S+ to )(?!.*d[a-z] from)", "integral of "),
    _Rewrite("from", r"(?<= to )(π|e)(?=[.?]?\Z)", r"$\1$"),
    _Rewrite(
        "ft|lb|min",
        r"\A(\d+ [a-z]+ \d+ [a-z]+) (?:→|->) ([a-z]+)\??\Z",
        r"Convert \1 to \2",
    ),
    _Rewrite(
        "multiply",
        rf"(?i)multiply {_DATA} by ({_NUMBER})(?:,? (?:and |then )+add ({_NUMBER}))?[,.:]",
        lambda it: (
            f"Each value is multiplied by {it[1]}{f' and {it[2]} is added' if it[2] else ''}."
        ),
    ),
    _Rewrite(
        "new",
        rf"(?i)(new [a-z ]+) (?:after|under|if) y ?= ?({_NUMBER})x ?([-−+]) ?({_NUMBER})\??\Z",
        lambda it: (
            f"Each value is multiplied by {it[2]} and {it[4]} is "
            f"{'added' if it[3] == '+' else 'subtracted'}. Find the {it[1]}."
        ),
    ),
    _Rewrite(
        "sigmoid",
        r"\Aσ[′']\(([^()]+)\) for the (?:logistic )?sigmoid",
        r"derivative of the sigmoid at \1",
    ),
    _Rewrite(
        "smoothing",
        r"(?i)\A((?:laplace|add-one) smoothing)(?: in [a-z ]+)?: (.*\d.*?)\.?\Z(?<!\?)",
        r"\2. Find the probability with \1.",
        answer_pattern=r"P\(|probability",
    ),
    _Rewrite(
        "relu|sigmoid|softplus", rf"(?i)\A(relu|sigmoid|softplus)(?=\(|{_FORMULA})", r"\1 of "
    ),
    _Rewrite(
        "flips|tosses|rolls|dice|coins",
        r"(?i)\A(?=(?:exactly|at least|at most|no|all|sum of|total of) [^.?:]+\Z)",
        "probability of ",
        answer_pattern=r"(?:/\d+|frac[\d{}]+|0\.\d+|%)\W*\Z",
    ),
    _Rewrite("replacement", r"\bP\((?:2|two) (?=[a-z]+\))", "P(both "),
    _Rewrite("exact value", rf"(?<=find )the exact value of (?={_FORMULA})", ""),
)


@cache
def _build_index() -> PhraseIndex[int]:
    return PhraseIndex((index, it.trigger) for index, it in enumerate(_REWRITES))


def paraphrase_question(text: str, answer: str) -> Paraphrase:
    result, asks_for_method = (text := " ".join(text.split())), False
    indexes = _build_index().find_keys(text) if len(text) <= _MAX_TEXT_LENGTH else ()
    for rewrite in map(_REWRITES.__getitem__, sorted(indexes)):
        if not re.search(rewrite.answer_pattern, answer[-_MAX_TEXT_LENGTH:]):
            continue
        result, count = re.subn(rewrite.pattern, rewrite.replacement, result)
        asks_for_method |= bool(count) and rewrite.asks_for_method
    return Paraphrase(result if result != text else "", asks_for_method)
