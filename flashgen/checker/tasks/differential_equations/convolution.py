"""The convolution of two given functions of `t`, as in the theory of the Laplace transform."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.formulas import parse_operand, read_formulas
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals
from flashgen.checker.toolkit.multivariable.problem import read_problem


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    factors = [it.body for it in read_problem(model).functions if "t" in collect_names(it.body)]
    for tokens in (it.tokens[0] for it in read_formulas(model.question)):
        if tokens.count("*") == 1 and "f" not in tokens:
            index = tokens.index("*")
            factors = [parse_operand(it or ["?"]) for it in (tokens[:index], tokens[index + 1 :])]
    names = collect_names(*factors)
    if len(factors) == 2 and "t" in names and names <= set("tab"):
        first = substitute(factors[0], {"t": nodes.Symbol("τ")})
        second = substitute(factors[1], {"t": fill_template("t - τ")})
        value = trees.make_integral(
            trees.make_product(first, second), "τ", nodes.ZERO, nodes.Symbol("t")
        )
        ambiguity = find_wording_ambiguity(model, "convolution|functions|definition|from|using")
        yield from claim_goals(model, [Goal(r"\text{the convolution}", [[value]])], ambiguity)


TASK = Task(
    "convolution",
    "The convolution of two functions of t, from 0 to t.",
    {"en": "convolution"},
    generate_claims,
    [
        Example("Find the convolution $t*t$.", ["$t^3/6$"], ["$t^2$"]),
        Example("Convolution of $e^t$ and $e^{2t}$", ["$e^{2t}-e^t$"], ["$e^{3t}$"]),
    ],
)
