"""Whether a function is even, odd or neither."""

import re
from collections.abc import Iterator

from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import (
    find_outcome,
    get_answer_location,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import find_mentioned, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, are_close
from flashgen.checker.toolkit.calculus.question import (
    Question,
    define_task,
)

_OUTCOMES = {
    "neither": r"neither(?: (?:even|odd) nor (?:even|odd))?|weder \w+ noch \w+|ni \w+ ni \w+"
    r"|非奇非偶",
    "even": r"even|gerade|achsensymmetrisch|paire|(?<=es )par|\Apar|偶函数",
    "odd": r"odd|ungerade|punktsymmetrisch|impaire|impar|奇函数",
}
_CONCLUSION = (
    r"(?:\b(?:so|hence|thus|therefore|also|donc|function)\b|[⇒→:]|\\(?:rightarrow"
    r"|implies))[^,;(]{0,25}\Z"
)
_SAMPLE_POINTS = (0.137, 0.419, 0.883, 1.571, 2.729, 5.113, 11.3)


def _find_parity(graph: Graph) -> str:
    convert = graph.evaluator.backend.convert
    pairs = [(graph.evaluate(convert(x)), graph.evaluate(convert(-x))) for x in _SAMPLE_POINTS]
    if not any(a or b for a, b in pairs):
        raise EvaluationError("the function is zero or undefined at every sample point")
    for name, sign in (("even", 1), ("odd", -1)):
        if all(
            a is b
            if a is None or b is None
            else are_close(convert_to_float(a), sign * convert_to_float(b))
            for a, b in pairs
        ):
            return name
    return "neither"


def generate_claims(question: Question) -> Iterator[Claim]:
    function = question.take_function()
    text = question.model.note.answer.text.value.lower()
    if not function or function.is_discrete or question.mentions("always|for (?:every|all|any)"):
        return
    asked = find_mentioned(question, {**_OUTCOMES, "even": "even|gerade|paire|par|偶函数"})
    opening = re.match(
        rf"\W*(?:it(?:'s| is) )?(yes|no|{'|'.join(_OUTCOMES.values())})\W*(?:\Z|[.,:;(—–]"
        r"|since|because)",
        text,
    )
    if opening and opening[1] in ("yes", "no"):
        if len(asked) != 1:
            return
        key, is_affirmed, location = (
            asked[0],
            opening[1] == "yes",
            get_answer_location(question.model, opening.end(1)),
        )
    elif opening:
        key = next(name for name, it in _OUTCOMES.items() if re.fullmatch(it, opening[1]))
        is_affirmed, location = True, get_answer_location(question.model, opening.end(1))
    elif (found := find_outcome(question.model, _OUTCOMES)) and re.search(
        _CONCLUSION, text[: found[2].start]
    ):
        key, is_affirmed, location = found
    else:
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        parity = _find_parity(Graph(function, evaluator))
        if (parity == key) == is_affirmed:
            return Verified("the values at opposite points were compared")
        return Refuted(
            counterexample=f"the function is {parity}".replace("neither", "neither even nor odd")
        )

    yield make_claim(question, decide_answer, "the parity", location=location)


TASK = define_task(
    "parity",
    "Whether a function is even, odd or neither.",
    {
        "en": "even|odd|parity",
        "de": "ungerade|symmetrie",
        "fr": "parité|impaire",
        "es": "impar|paridad",
        "zh": "奇偶性|[奇偶]函数",
    },
    generate_claims,
    [
        Example(
            "Is $f(x)=x^3-x$ even, odd or neither?",
            ["Odd", "$f(-x)=-f(x)$, so it is odd."],
            ["Even", "Neither"],
        ),
        Example(
            "Even or odd: $x^2+x$", ["Neither even nor odd."], ["Odd, since it has an odd power."]
        ),
        Example(r"Is $x\sin x$ an even function?", ["Yes."], ["No."]),
    ],
    known_words="or|neither|whether|classify|gerade|oder|paire|ou|par",
)
