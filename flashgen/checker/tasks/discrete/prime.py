"""Primality and prime factorization."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.symbolic import load_sympy
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.wording import COMMON_WORDS, normalize_passage
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_IS_PRIME = r"(?:is|ist|¿?es) (\d{1,18}) (?:a |eine )?(?:prime(?: number)?|primzahl|primo)\?"
_FACTORIZATION = (
    r"prime (?:factori[sz]ation|decomposition)|(?:product of|into) (?:its )?prime(?:s| factors)"
    r"|primfaktorzerlegung|facteurs premiers|factores primos|分解质因数"
)
_VOCABULARY = r"write|express|factor\w*|d[eé]s?compo\w+|von|en|produit"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = normalize_passage(model.question)
    if match := re.fullmatch(_IS_PRIME, text):
        yield from make_verdict_claims(
            model, lambda _: load_sympy().isprime(int(match[1])), "prime"
        )
    words, count = re.subn(_FACTORIZATION, " ", text)
    statements, result = model.question.statements, find_result(model)
    if (
        count
        and result
        and len(statements) == 1
        and not COMMON_WORDS.list_unknown_words(words, _VOCABULARY)
    ):
        goal = statements[0].operands[0]
        if isinstance(result.expression, nodes.Product | nodes.Power):
            yield make_value_claim(model, goal, statements[0].get_text(goal), result)


TASK = Task(
    "prime",
    "Whether an integer is prime, or whether its stated factors multiply to it.",
    {"mul": rf"prime|primzahl|primo|{_FACTORIZATION}"},
    generate_claims,
    [
        Example("Is 87 prime?", ["No, it is divisible by 3."], ["Yes."]),
        Example("Prime factorization of 84", [r"$2^2\cdot3\cdot7$"], [r"$2\cdot3^2\cdot7$"]),
    ],
)
