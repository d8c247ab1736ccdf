"""Laplace and Fourier transforms and their inverses, verified by numerical integration."""

import cmath
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import SCRIPT_MARK
from flashgen.algebra.parser.tokens import find_closer
from flashgen.algebra.printing import format_value
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.differential_equations._signals import (
    Signal,
    evaluate_spectrum,
    parse_signal,
)
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import (
    Formula,
    Tokens,
    read_formulas,
    split_prefix,
)
from flashgen.checker.toolkit.identities import decide_any, sample_symbols
from flashgen.checker.toolkit.multivariable.goals import (
    make_claim,
    suppress_rounding_mismatch,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.wording import format_token_texts

_OTHER_GOALS = (
    r"solve|equation|ivp|converge\w*|roc|poles?|periodic|period|bilateral|two-sided|discrete|dtft"
    r"|dft|series|sine transform|cosine transform|magnitude|phase|partial fractions?\?|square wave"
    r"|delay\w*|shifted|multiplied|times|scaled"
)
_FREQUENCIES = ("s", "p"), ("ω", "k", "ξ", "ν", "f", "w", "s")
_TOLERANCE = 1e-6
_WORDS = (
    r"laplace|fourier|integer|inverse|invert|transforms?|derivatives?|first|second|third|rule"
    r"|property"
    r"|theorem|shift(?:ing)?|translation|scaling|differentiation|step|unit|heaviside|dirac|delta"
    r"|impulse|table|definition|partial fractions?|convolution|convention|constant|valid|gaussian"
    r"|pulse|rectangular|ramp|signal|from|causal|one-sided|unitary|angular|completing|bereich"
    r"|rücktransform\w+|transformierte|transformée|transformada|拉普拉斯|拉氏|变换|傅里叶"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_known_request(model, _WORDS, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    formulas = read_formulas(model.question)
    if problem.values.keys() & {"s", "t", "ω"}:
        return  # the value at one point is asked for
    results = [it for it in read_formulas(model.answer) if it.is_equality]
    is_fourier = problem.mentions(r"fourier\w*|傅里叶")
    is_other = problem.mentions(_OTHER_GOALS) or lexicon.ERROR_SEARCH.is_in(problem.words)
    ambiguity = "the question may ask for another quantity" if is_other else ""
    # An equation such as `L{f'} = s F(s) - f(0)` stands on its own.
    pairs = [it for it in results if not _is_notation(it)] or results
    heads = [head for it in pairs if it.operators and (head := _read_operand(it.tokens[0]))]
    is_table = all("'" in it[2] for it in heads) and not model.answer.search(r"\b(?:if|given)\b")
    is_alone = (len(pairs) == 1 or is_table) and not any(it.operators for it in formulas)
    if is_alone and heads and len(heads) == len(pairs):
        for head, pair in zip(heads, pairs, strict=True):
            yield from _claim_pair(model, *head, pair, ambiguity)
        return
    operands = [
        it
        for formula in formulas
        if not formula.operators and (it := _read_operand(formula.tokens[0]))
    ]
    functions = [it for it in formulas if it.is_equality and not _read_operand(it.tokens[0])
                 and not re.fullmatch(r"[a-zωH]", format_token_texts(it.tokens[0]))
                 and not (operands and it.follows_words("in terms of"))]  # fmt: skip
    functions = functions or [it for it in formulas if not it.operators and not operands]
    is_named = problem.mentions(r"laplace\w*|拉普拉斯|拉氏|l") or is_fourier
    is_named |= problem.mentions("invert") and _is_time_signal(formulas, results)
    if len(operands) == 1 and not functions:
        is_fourier, is_inverse, tokens = operands[0]
    elif (
        len(functions) == 1
        and (operands or is_named)
        and (not problem.mentions("derivative|integral") or "'" in functions[0].tokens[-1])
    ):
        is_inverse = problem.mentions(r"inver[st]\w*|rücktransform\w+|逆|反")
        if operands and not re.fullmatch(
            r"\(?\w(?:\(\w\))?\)?", format_token_texts(operands[0][2])
        ):
            return
        is_fourier, is_inverse = operands[0][:2] if operands else (is_fourier, is_inverse)
        tokens = functions[0].tokens[-1]
        if len(functions[0].operands) > 1 and not re.fullmatch(
            r"\w(?:\(\w\))?", functions[0].heads[0]
        ):
            return
    else:
        return
    bounds = [
        it for it in formulas if not it.is_equality and collect_names(*it.operands) & set("tx")
    ]
    if any(it.operands[-1] != nodes.ZERO or is_fourier for it in bounds):
        return
    variables = set("tx") if is_inverse else set(_FREQUENCIES[is_fourier])
    varying = [it for it in results if variables & set(it.tokens[-1]) and it.tokens[-1] != ("s",)]
    varying = [
        it for it in varying if not it.follows_words("for|where|with|if|since|because|using|shift")
    ]
    if result := next(reversed(varying or results[:1] * (len(results) == 1)), None):
        is_opening = not varying[:1] or (not varying[0].before.strip() and not varying[0].operators)
        result = varying[0] if varying and is_opening and "⇒" not in model.answer.words else result
        yield from _claim_pair(model, is_fourier, is_inverse, tokens, result, ambiguity)


def _is_notation(formula: Formula) -> bool:
    """Return True for `Y(s) = L{y}`, in either order, which only names a transform."""
    sides = (operand[2] if (operand := _read_operand(it)) else it for it in formula.tokens)
    text = "=".join(map(format_token_texts, sides))
    return bool(re.fullmatch(r"(?i)([a-z])(?:\([st]\))?=\1(?:\([st]\))?", text))


def _is_time_signal(given: Sequence[Formula], results: Sequence[Formula]) -> bool:
    """Return whether a function of `s` is answered by one of `t`."""
    names = [collect_names(*(it.value for it in formulas[-1:])) for formulas in (given, results)]
    return names == [{"s"}, {"t"}]


def _read_operand(texts: Tokens) -> tuple[bool, bool, Tokens] | None:
    """Return whether the transform is Fourier's, whether it is inverse, and its operand."""
    split = split_prefix(texts, rf"([LFℒ])({SCRIPT_MARK})?(\^-1)?")
    if not split or not (rest := split[1]):
        return None
    match, end = split[0], find_closer(rest, 0)
    is_operator = match[2] or match[1] == "ℒ" or (match[1] == "L" and (match[3] or rest[0] != "("))
    if (
        not is_operator
        or rest[0] not in ("(", "[", "\\{", "{")
        or not re.fullmatch(r"(?:\(\w\))?", format_token_texts(rest[end + 1 :]))
    ):
        return None
    return match[1] == "F", bool(match[3]), rest[1:end]


def _claim_pair(
    model: NoteModel,
    is_fourier: bool,
    is_inverse: bool,
    tokens: Tokens,
    result: Formula,
    ambiguity: str,
) -> Iterator[Claim]:
    sides = (result.tokens[-1], tokens) if is_inverse else (tokens, result.tokens[-1])
    original = parse_signal(sides[0], is_plain=result.statement.is_plain)
    image = parse_signal(sides[1], is_plain=result.statement.is_plain)
    if nodes.contains_node(nodes.Tuple((original, image)), (nodes.Unparsed, nodes.Integral)):
        return
    names, image_names = _collect_symbols(original), _collect_symbols(image)
    if {"f", "g"} & names:  # as in the convolution `f * g`
        return
    variable = "x" if "x" in names and "t" not in names else "t"
    frequency = next((it for it in _FREQUENCIES[is_fourier] if it in image_names - names), "s")
    undefined = names - image_names if is_inverse else image_names - names
    if undefined - {variable, frequency, "j"}:
        return
    heads = [it.operands[0] for it in model.question.statements if it.operators]
    if any(isinstance(it, nodes.Call) and not collect_names(*it.operands) for it in heads):
        ambiguity = ambiguity or "the question gives initial values"
    if re.search(r"zero initial|(?:at|from) rest|initial \w+ (?:are )?zero", model.answer.words):
        ambiguity = ambiguity or "the answer gives initial values"
    decide = _decide_fourier if is_fourier else _decide_laplace
    proposition = partial(decide, original, variable, image, frequency)
    message = f"this is not the {'inverse ' * is_inverse}transform"
    yield make_claim(proposition, result, r"\text{the transform}", ambiguity, message)


def _collect_symbols(tree: Expression) -> set[str]:
    return collect_names(tree) - nodes.collect_callees(tree)


def _draw_parameters(trees: tuple[Expression, Expression], index: int) -> dict[str, float]:
    point = {name: float(value) for name, value in sample_symbols(trees, index).items()}
    return point | dict.fromkeys(point.keys() & {"n", "m"}, 2 + index)


def _compare_transforms(integral: complex, stated: complex, location: str) -> Decision:
    if abs(integral - stated) <= _TOLERANCE * max(abs(integral), abs(stated)):
        return Verified("recomputed by numerical integration")
    if abs(integral - stated) < 1e-3 * abs(integral):
        return Unknown(Reason.UNCONFIRMED, "numerical integration is not accurate enough")
    values = (
        format_value(complex(it.real, it.imag * (abs(it.imag) > 1e-9 * abs(it))), 4)
        for it in (integral, stated)
    )
    return Refuted(counterexample="at {} the integral is {}, not {}".format(location, *values))


def _format_point(point: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value:.4g}" for name, value in point.items())


def _decide_laplace(
    original: Expression, variable: str, image: Expression, frequency: str, budget: Budget
) -> Decision:
    for index in (1, 2):
        point = _draw_parameters((original, image), index)
        point.pop(variable, None)
        signal = Signal(original, variable, point, budget, is_causal=True)
        rate = round(max(signal.estimate_growth_rate(), 0) + 0.9 + index, 1)
        point[frequency] = rate
        integral = signal.integrate_product(partial(_compute_kernel, rate), 0, 45 / (0.5 + index))
        stated = evaluate_spectrum(image, point, budget, is_causal=True)
        if not isinstance(
            decision := _compare_transforms(integral, stated, _format_point(point)), Verified
        ):
            return suppress_rounding_mismatch(decision, nodes.Tuple((original, image)))
    return decision


def _compute_kernel(rate: complex, time: float) -> complex:
    return cmath.exp(-rate * time)


def _decide_fourier(
    original: Expression, variable: str, image: Expression, frequency: str, budget: Budget
) -> Decision:
    """Accept either sign of the exponent, angular or ordinary frequency, and each normalization."""
    point = _draw_parameters((original, image), 2)
    point.pop(variable, None)
    point.pop("j", None)
    signal = Signal(original, variable, point, budget, is_causal=False)
    low, high = signal.find_support()
    point[frequency] = 0.37
    stated = [
        evaluate_spectrum(image, point, budget, is_causal=False, sinc_scale=it)
        for it in (1, math.pi)
    ]
    decisions = []
    for scale, divisors in ((1, (1, math.sqrt(math.tau), math.tau)), (math.tau, (1,))):
        for sign in (1, -1):
            integral = signal.integrate_product(
                partial(_compute_kernel, 0.37j * scale * sign), low, high
            )
            decisions += [
                _compare_transforms(integral / it, value, _format_point(point))
                for it in divisors
                for value in stated
            ]
    return decide_any(decisions)


TASK = Task(
    "transform",
    "A Laplace or a Fourier transform, or its inverse.",
    {
        "en": r"laplace|invert|fourier transform"
        r"|\\math(?:cal|scr) ?\{?[lf]|ℒ|l(?= ?(?:\\?\{|\[|\^|⁻))",
        "de": r"(?:laplace|fourier)-?\w*transform\w+",
        "fr": r"transformée",
        "es": r"transformada",
        "zh": r"拉普拉斯|拉氏|傅里叶变换",
    },
    generate_claims,
    [
        Example(
            r"Laplace transform of $e^{2t}\cos 3t$",
            [r"$\frac{s-2}{(s-2)^2+9}$, $s>2$"],
            [r"$\frac{s+2}{(s+2)^2+9}$"],
        ),
        Example(r"$\mathcal{L}\{t^n\}$", [r"$n!/s^{n+1}$"], [r"$n!/s^n$"]),
        Example(
            r"Find $\mathcal L^{-1}\left[\frac{e^{-2s}}{s+1}\right]$.",
            ["$u(t-2)e^{-(t-2)}$", "$u_2(t)e^{2-t}$"],
            ["$u(t-2)e^{-t}$"],
        ),
        Example(r"$\mathcal L\{\delta(t-a)\}$", ["$e^{-as}$"], ["$e^{-as}/s$"]),
        Example(r"$\mathcal L\{y'\}$", ["$sY(s)-y(0)$", "$sY-y(0)$"], ["$sY(s)+y(0)$"]),
        Example(r"$\mathcal L\{f*g\}$", not_refuted=["$F(s)G(s)$"]),
        Example(r"$\mathcal L\{y''\}$", ["$s^2Y-sy(0)-y'(0)$"], ["$s^2Y-y(0)-y'(0)$"]),
        Example(r"$\mathcal L\{t\,f(t)\}$", ["$-F'(s)$"], ["$F'(s)$"]),
        Example(
            "First shifting theorem of the Laplace transform",
            [r"$\mathcal L\{e^{at}f(t)\}=F(s-a)$"],
            [r"$\mathcal L\{e^{at}f(t)\}=F(s+a)$"],
        ),
        Example(
            "Fourier transform of $e^{-a|t|}$",
            [r"$\frac{2a}{a^2+\omega^2}$", r"$\frac{2a}{a^2+4\pi^2\xi^2}$"],
            [r"$\frac{2a}{a^2-\omega^2}$"],
        ),
        Example(r"$\mathcal F\{e^{-2t}u(t)\}$", [r"$\frac1{2+j\omega}$"], [r"$\frac2{2+j\omega}$"]),
        Example("Laplace transform of $y'$ if it starts from rest", not_refuted=["$sY(s)$"]),
    ],
)
