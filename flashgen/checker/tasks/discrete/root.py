"""A square root or a cube root that is asked for in words."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task

_PHRASES = {
    "en": r"(?:square|cube) root of",
    "de": r"(?:quadrat|kubik)?wurzel (?:aus|von)",
    "fr": r"racine (?:carrée|cubique) de",
    "es": r"raíz (?:cuadrada|cúbica) de",
    "zh": r"的(?:算术平方根|立方根)",
}
_OPENING = r"(?:(?:what|'s|is|find|compute|calculate|the|was|ist|die|quelle|est|cuál|es|la)\W*)*"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    phrase = "|".join(_PHRASES.values())
    match = model.question.search(
        rf"\A\W*?{_OPENING}(?:(?:{phrase}) ?{{_}}|{{_}} ?(?:{phrase})(?:是多少)?)[ ?.=]*\Z"
    )
    result = find_result(model)
    if not match or not result or nodes.contains_node(result.expression, nodes.PlusMinus):
        return
    radicand, *others = match.get_all()
    if not (radicand.operators or others):
        degree = 3 if model.question.search(r"c[uú]b|kubik|立方") else 2
        goal = nodes.Call("root", (radicand.operands[0], nodes.make_integer(degree)))
        yield make_value_claim(model, goal, rf"\text{{the root of }}{radicand.text}", result)


TASK = Task(
    "root",
    "The square root or the cube root of a number.",
    _PHRASES,
    generate_claims,
    [
        Example("What is the square root of 225?", ["15"], ["25"]),
        Example("Cube root of 64", ["4"], ["8"]),
    ],
)
