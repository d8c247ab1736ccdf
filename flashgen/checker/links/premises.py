"""Equations that a card states in words, and the links that follow from them linearly."""

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.decide import EquivalenceTester
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, get_parameters, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.interpretations import Interpretation
from flashgen.analysis.phrase import Phrase
from flashgen.checker.links.link import Link

_CUES = Phrase(r"decision boundary of|zero set of|lies? (?:on|in)")
_ZERO_SET = r"(?:decision boundary|zero set) of {function} is [^.\ue000-\uf8ff]*{equation}"
_MEMBERSHIP = r"{points*} (?:both )?lies? (?:on|in) the [a-z ]+{equation}"
_DIGIT_COUNT = 9


def decide_from_premises(link: Link, budget: Budget) -> Decision | None:
    """Decide whether `link` is a linear combination of the premises. None if that shows nothing."""
    if not link.model.mentions(_CUES):
        return None
    question, residual = link.model.question, nodes.make_difference(link.left, link.right)
    if (match := question.search(_ZERO_SET)) and match["equation"] is link.statement:
        function = match["function"]
        if function.operators == ("=",) and get_parameters(function.operands[0]):
            premises = [function.operands[1]]
            if _is_combination(residual, premises, link, budget):
                return Verified("it is the equation of the function's zeros")
            if _is_combination(nodes.Sum((link.left, link.right)), premises, link, budget):
                return Refuted(counterexample="at a zero of the function, the sides are opposite")
    elif (match := question.search(_MEMBERSHIP)) and match["equation"].operators == ("=",):
        equation = nodes.make_difference(*match["equation"].operands)
        variables = [it for it in collect_names(equation) if it[0] == "x"]
        points = [it.operands[0] for it in match.get_all("points")]
        if len(variables) == 1 and all(isinstance(it, nodes.Symbol) for it in points):
            premises = [substitute(equation, {variables[0]: it}) for it in points]
            if link.statement is not match["equation"] and _is_combination(
                residual, premises, link, budget
            ):
                return Verified("it follows from the equation that the points satisfy")
    return None


def _is_combination(
    residual: Expression, premises: list[Expression], link: Link, budget: Budget
) -> bool:
    """At sample points, `residual` adds nothing to the rank of the premises' values."""
    relation = nodes.make_relation(nodes.Tuple((*premises, residual)), "=", nodes.ZERO)
    tester = EquivalenceTester(relation, link.model.conventions, budget)
    backend = get_precise_backend(_DIGIT_COUNT)
    rows = [
        list(map(backend.convert, linear.get_entries(tester.sample(index, Interpretation()).left)))
        for index in range(len(premises) + 3)
    ]
    ranks = [
        linear.compute_rank(backend, linear.make_matrix(it))
        for it in (rows, [row[:-1] for row in rows])
    ]
    return ranks[0] == ranks[1]
