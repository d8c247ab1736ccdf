"""Matching an answer with the `parts` of a fact. docs/definitions.md describes their syntax."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import BudgetExceededError, EvaluationError, ParseError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.linear import get_entries
from flashgen.algebra.parser.formula import parse_formula
from flashgen.algebra.parser.tokens import SymbolTable
from flashgen.analysis.lexicon import compile_pattern
from flashgen.checker.tasks.facts._notation import FUNCTION

_MACROS = {
    "<up>": r"(?:\bup\b|increas\w+|higher|larger|more|greater|stronger|rais\w+|rises?"
    r"|grows?|growing|bigger|↑)",
    "<down>": r"(?:down|decreas\w+|lowers?|smaller|less|reduc\w+|weaker|falls?|shrinks?|↓)",
    "<start>": r"(?<![^\s,;:.⇔⇒])",
    "<end>": r"(?=[\s,;:=≈⇔⇒]|\.(?!\d)|\Z)",
    "<cause>": r"effects?|affect\w*|happens?|changes?|impact|influences?|consequences?|trade ?off",
    "<gap>": r"(?:(?! and | while | but )[^,;.<>=])*?",
    "<yes>": r"\A(?:yes|true)\b",
    "<no>": r"\A(?:no|false)(?:\Z|[.,:;])",
}
_EXPRESSION = r"(?P<expression>(?:[^\s,;:=≈.<>≤≥⇔⇒]|\.(?=\d))+?)"
_TOKEN = rf"(?P<function>{FUNCTION}|√)|\d+(?:\.\d+)?|(?P<atom>(?![eπ])[^\W\d₀-₉][₀-₉'̄]*|[∫∑∇])|."
_POINT_COUNT = 2


class Outcome(NamedTuple):
    is_correct: bool
    match: re.Match[str]


@cache
def expand_macros(pattern: str) -> str:
    return re.sub(r"<[a-z]+>", lambda match: _MACROS.get(match[0], match[0]), pattern)


def decide_part(part: str, answer: str, budget: Budget) -> Outcome | None:
    """Return whether `answer` states `part` correctly, or None if that is undecided."""
    prefix, bracket, content, suffix = re.split("([«⟦])(.*)[»⟧]", part)
    if prefix.endswith(":="):
        prefix = rf"(?:\A(?![^\s,;]*[=≈<>≤≥])(?!.*=)|<start>(?:{prefix[:-2]})[=≈])"
    if bracket == "«":
        correct, incorrect = (
            compile_pattern(expand_macros(f"{prefix}(?:{it}){suffix}")).search(answer)
            for it in content.split("¦")
        )
        is_option = prefix.startswith(r"\A") and suffix[:3] in ("", "(?!")
        if incorrect and is_option and _is_corrected(incorrect, content.partition("¦")[0]):
            return None
        match = correct or incorrect
        return Outcome(bool(correct), match) if match and not (correct and incorrect) else None
    pattern = compile_pattern(expand_macros(prefix + _EXPRESSION + (suffix or "<end>")))
    results = [
        (_compare_expression(it["expression"], content.split("¦"), budget), it)
        for it in pattern.finditer(answer)
    ]
    is_correct, match = max(results, key=lambda it: bool(it[0]), default=(None, None))
    return None if is_correct is None or not match else Outcome(is_correct, match)


def _is_corrected(mistake: re.Match[str], correct: str) -> bool:
    """Return True if a later clause has `correct`, as in "Bias stays; variance drops"."""
    pattern = rf"(?:[;:]|\. |\b(?:so|while)\b).*?(?<![\w^/-])(?<!\d\.)(?:{correct})(?![\w/^])"
    return bool(compile_pattern(expand_macros(pattern)).search(mistake.string, mistake.end()))


def _list_atoms(text: str) -> set[str]:
    return {it["atom"] for it in compile_pattern(_TOKEN).finditer(text) if it["atom"]}


def _compare_expression(text: str, forms: list[str], budget: Budget) -> bool | None:
    """Return False only if `text` has at least half the letters of one of `forms`, and no other."""
    atoms = _list_atoms(text)
    comparable = [it for it in forms if atoms <= _list_atoms(it)]
    if atoms and all(2 * len(atoms) < len(_list_atoms(it)) for it in comparable):
        return None
    if not comparable or not (atoms or any(not _list_atoms(it) for it in forms)):
        return None
    try:
        interpretations = list(_evaluate_interpretations(text, budget))
        expected = [next(_evaluate_interpretations(it, budget)) for it in comparable]
    except BudgetExceededError:
        raise
    except (EvaluationError, ParseError, OverflowError):
        return None
    return any(
        all(abs(a - b) <= 1e-9 * abs(b) for a, b in zip(actual, values, strict=True))
        for actual in interpretations
        for values in expected
    )


def _evaluate_interpretations(text: str, budget: Budget) -> Iterator[list[complex]]:
    """Yield the values at seeded points, for each parse of `a/bc` and of `e^bc`.

    Each letter is a commuting factor, so `f(b)` is `f·b` and the derivative `qx` is `q·x`.
    """
    text = text.translate(str.maketrans("[]{}×", "()()·"))
    factors = r"((?:[^\W_]|['̄])+(?:\^\w)?|[^\W_]*\([^()]*\)(?:\^\w)?)"
    exponential = re.sub(r"e\^(-?\w\w)\b", r"e^(\1)", text)
    for reading in dict.fromkeys([text, re.sub(f"/{factors}", r"/(\1)", text), exponential]):
        names = {it: f"x_{index}" for index, it in enumerate(sorted(_list_atoms(text)))}
        pieces: list[str] = []
        follows_operand = False
        for token in compile_pattern(_TOKEN).finditer(reading):
            is_operand = token[0][0].isalnum() or token[0] in "(√∫∑∇"
            pieces += "·" * (follows_operand and is_operand), names.get(token[0], token[0])
            follows_operand = token[0] in ")!" or (
                is_operand and token[0] != "(" and not token["function"]
            )
        clauses = parse_formula(" ".join(pieces), SymbolTable(frozenset()), is_plain=True)
        if len(clauses) != 1 or clauses[0].operators:
            raise ParseError(f"`{text}` is not one expression")
        values = []
        for seed in range(_POINT_COUNT):
            bindings = {
                name: Fraction(Random(f"{seed} {atom}").randrange(100, 900), 997)
                for atom, name in names.items()
            }
            evaluator = Evaluator({}, get_precise_backend(30), budget, bindings=bindings)
            values.append(complex(get_entries(evaluator.evaluate(clauses[0].operands[0]))[0]))
        yield values
