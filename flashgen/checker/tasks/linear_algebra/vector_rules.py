"""What follows from the lengths of two vectors and their angle or dot product."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._question import (
    NEUTRAL_WORDS,
    check_angle,
    check_value,
    get_kind,
    read_question,
)

_VOCABULARY = (
    r"angle|orthogonal|perpendicular|unit|cosine|winkel|ángulo|夹角|dot|product|satisfy|make"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_question(model)
    lengths: dict[str, Expression] = {}
    products, angles, targets = [], [], []
    for operand in question.operands:
        match operand:
            case nodes.Relation((nodes.Call("norm" | "abs", (nodes.Symbol(name),)), value), ("=",)):
                lengths[name] = value
            case nodes.Relation((nodes.Product(operator="·") | nodes.Tuple(bracket="⟨"), value)):
                products.append(value)
            case _ if get_kind(operand) == "N":
                angles.append(nodes.Degrees(operand) if question.mentions("degrees") else operand)
            case _:
                targets.append(operand)
    if len(lengths) != 2 or NEUTRAL_WORDS.list_unknown_words(model.question.words, _VOCABULARY):
        return
    a, b = lengths.values()
    cosines = [fill_template(r"\frac{c}{a b}", a=a, b=b, c=it) for it in products]
    cosines += [nodes.Call("cos", (it,)) for it in angles]
    cosines += [nodes.ZERO] * question.mentions("orthogonal|perpendicular")
    if len(cosines) != 1 or targets[1:]:
        return
    templates = "(a, 0, 0)", r"(b c, b \sqrt{1 - c^2}, 0)"
    vectors = [fill_template(it, a=a, b=b, c=cosines[0]) for it in templates]
    view = replace(question, operands=vectors, subject=r"\text{the result}", label="result")
    if targets and get_kind(targets[0]) == "X" and collect_names(*targets) == lengths.keys():
        goal = substitute(targets[0], dict(zip(lengths, vectors, strict=True)))
        if not model.question.search("angle (?!between them|is|of)|cosine"):
            yield from check_value(lambda _: goal, "N")(view)
    elif not targets and not angles and question.mentions("angle|winkel|ángulo|夹角"):
        yield from check_angle(view)


TASK = Task(
    "vector-rules",
    "A length, product or angle that follows from the lengths of two vectors and one more value.",
    {"mul": r"angle|orthogonal|perpendicular|\w?\}?\\cdot|winkel|ángulo|夹角"},
    generate_claims,
    [
        Example(r"$\|u\|=2$, $\|v\|=3$, $u\cdot v=3$. Find the angle.", ["60°"], ["30°"]),
        Example(r"$\|u\|=2$, $\|v\|=3$, $u\cdot v=1$. Find $\|u-v\|^2$.", ["11"], ["15"]),
        Example(r"$|a|=5$, $|b|=12$, and they are perpendicular. $|a+b|$?", not_refuted=["13"]),
    ],
)
