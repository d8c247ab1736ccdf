"""What follows from given values of a function and of its partial derivatives."""

import re
from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.wording import format_token_texts, read_text

_PARTIAL = r"[fzw]_([xyz])(?:\(.*\))?|(?:\\frac)?∂[fzw]/?∂([xyz])"
_RATE = r"(?:\\frac)?d([xyz])/?dt|([xyz])'(?:\(.*\))?"


def _read_values(formulas: Sequence[Formula], pattern: str) -> dict[str, Expression]:
    matches = ((re.fullmatch(pattern, it.heads[0]), it.value) for it in formulas if it.heads)
    return {match[1] or match[2]: value for match, value in matches if match}


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem, formulas = read_problem(model), read_formulas(model.question)
    givens = [it for it in formulas if it.is_equation and not collect_names(it.value)]
    partials, rates = _read_values(givens, _PARTIAL), _read_values(givens, _RATE)
    values = [
        it for it in givens if isinstance(it.operands[0], nodes.Call) and it.has_head(r"f\(.*\)")
    ]
    targets = [it for it in formulas if not it.operators and it.tokens[0][2:]]
    goal = None
    if len(targets) == 1 and len(partials) > 1:
        target, gradient = targets[0], [partials[it] for it in sorted(partials)]
        if rates.keys() == partials.keys() and re.fullmatch(
            r"(?:\\frac)?d[fzw]/?dt", format_token_texts(target.tokens[0])
        ):
            goal = trees.make_dot_product(gradient, [rates[it] for it in sorted(rates)])
        elif (
            len(values) == 1
            and problem.mentions(r"estimate|approximat\w+")
            and isinstance(target.value, nodes.Call)
        ):
            start, end = nodes.get_children(values[0].operands[0]), target.value.operands
            if len(start) == len(end) == len(gradient) and not collect_names(*end):
                goal = trees.make_sum(
                    values[0].value,
                    trees.make_dot_product(gradient, trees.subtract_vectors(end, start)),
                )
    elif (
        len(values) == 2
        and problem.mentions(r"work|integral")
        and re.search("∇|potential", read_text(model.question))
    ):
        ends = model.question.search(r"from {start} to {end}")
        by_point = {it.heads[0][2:-1]: it.value for it in values}
        if (
            ends
            and by_point.keys() == {ends[it].text.strip() for it in ("start", "end")}
            and not re.search("[-−] ?∇|energy", read_text(model.question))
        ):
            goal = trees.subtract_trees(
                by_point[ends["end"].text.strip()], by_point[ends["start"].text.strip()]
            )
    if goal:
        yield from claim_goals(
            model, [Goal(r"\text{the result}", [[goal]])], find_ambiguity(model, "error|change in")
        )


TASK = Task(
    "given-partial-derivatives",
    "The chain rule, a linear estimate or a gradient field's work, from given values.",
    {"en": r"[fzw]_\{?x(?=.*=)|\\partial(?=.*=.*dt)|work(?=.*from)"},
    generate_claims,
    [
        Example("$f_x=3$, $f_y=2$, $dx/dt=1$, $dy/dt=-4$. Find $df/dt$.", ["-5"], ["11"]),
        Example("$f(0,1)=2$, $f_x(0,1)=4$, $f_y(0,1)=1$. Estimate $f(0.1,0.8)$.", ["2.2"], ["2.6"]),
        Example(r"$F=\nabla f$, $f(P)=1$, $f(Q)=4$. Find the work from $P$ to $Q$.", ["3"], ["-3"]),
    ],
)
