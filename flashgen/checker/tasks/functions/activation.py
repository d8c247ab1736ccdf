"""A function that the question names in words, applied to a number or to each entry of a list."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.parser.tokens import get_function_token
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task

_NAMES = "relu|sigmoid|tanh|softplus|softmax"
_QUESTION = (
    r"\A(?:(?:what is|compute|find|apply|evaluate) )?(?:(?:the )?output of )?(?:the |an? )?"
    rf"(?P<name>{_NAMES})(?: function| activation)?(?: applied)?(?: element-?wise)?"
    r" (?:to|of|on|at|for)(?: the)?(?: vector| inputs?| list| logits)? {argument}"
    r"(?: element-?wise)?[.?]?\Z"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if not (match := model.question.search(_QUESTION)) or not (result := find_result(model)):
        return
    argument, name = match["argument"].operands[-1], match.get_words("name")
    is_list = [isinstance(it, nodes.Tuple) for it in (argument, result.expression)]
    if is_list[0] == is_list[1] and not collect_names(argument):
        goal = nodes.Call(get_function_token(name)[1:], (argument,))
        yield make_value_claim(model, goal, rf"\text{{the {name}}}", result)


TASK = Task(
    "activation",
    "The value of ReLU, the sigmoid, tanh, softplus or softmax at a number or a list.",
    {"mul": _NAMES},
    generate_claims,
    [
        Example("Apply ReLU to [3, -1].", ["[3, 0]"], ["[3, 1]"]),
        Example("Sigmoid of (0, 1)", ["(0.5, 0.73)"], ["(0.5, 0.27)"]),
        Example("Derivative of the sigmoid at 0", not_refuted=["0.25"]),
    ],
)
