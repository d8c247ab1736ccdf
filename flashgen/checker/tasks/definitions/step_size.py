"""Gradient descent on a quadratic function converges for step sizes below 2/f''."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task

_REQUEST = r"(?:which|what) (?:range of )?(?:learning rates|step sizes|values of {_})[^?]*converge"
_OTHER_GOAL = r"momentum|monoton|oscillat|one step|fast|not\b|stochastic|ascent"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = model.question
    functions = [it.operands[-1] for it in question.statements if it.operators == ("=",)]
    if len(functions) != 1 or not question.search(_REQUEST) or question.search(_OTHER_GOAL):
        return
    names = collect_names(*functions)
    bounds = [it for it in model.answer.statements if set(it.operators) == {"<"}]
    powers = [it.exponent for it in nodes.walk(*functions) if type(it) is nodes.Power]
    is_quadratic = powers == [nodes.Number("2")] and not nodes.contains_node(
        functions[0], nodes.Call
    )
    if len(names) != 1 or not is_quadratic or not bounds:
        return
    statement = bounds[-1]
    if isinstance(statement.operands[-2], nodes.Symbol):
        values = (
            substitute(functions[0], {min(names): nodes.make_integer(it)}) for it in (1, 2, 3)
        )
        limit = fill_template("2/(a-2*b+c)", **dict(zip("abc", values, strict=True)))
        result = Result(statement, statement.operands[-1], is_certain=True)
        yield make_value_claim(model, limit, r"\text{the largest step size}", result)


TASK = Task(
    "step-size",
    "The learning rates for which gradient descent converges on a quadratic function.",
    {"en": "gradient descent"},
    generate_claims,
    [
        Example(
            "For which learning rates does gradient descent on $f(w)=5(w-1)^2$ converge?",
            [r"$0<\eta<0.2$"],
            [r"$0<\eta<0.4$"],
        )
    ],
)
