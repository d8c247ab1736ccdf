"""Direct, inverse and joint variation between named variables."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity

_VARIABLE = rf"(?:{PLACEHOLDER}|[a-z][²³]?(?![a-z]))"
_POWERS = {"square root": "1/2", "cube root": "1/3", "square": "2", "cube": "3", "²": "2", "³": "3"}
_FACTOR = (
    r"(?:(?P<inverse>inversely )|directly |jointly )?(?:proportional(?:ly)? )?(?P<link>as|with|to"
    r"|and)"
    rf" (?:the (?P<power>(?:square|cube)(?: root)?) of )?(?P<variable>{_VARIABLE})"
)
_STATEMENT = rf"(?<![a-z])(?P<subject>{_VARIABLE}) (?:varies|is) (?=\w+ly |proportional|as |with )"
_WORDS = (
    r"var(?:ies|iation)|(?:direct|inverse|joint)(?:ly)?|proportional\w*|square|cube|root|constant"
    r"|relating|connecting"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_known_request(model, _WORDS, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    if not (variation := _read_variation(model)):
        return
    subject, factors = variation
    product = trees.make_product(*(nodes.Power(nodes.Symbol(k), v) for k, v in factors.items()))
    known: dict[str, Expression] = {}
    changed: dict[str, Expression] = {}
    for formula in read_formulas(model.question):
        if formula.is_equation and not collect_names(formula.value):
            (changed if formula.heads[0] in known else known)[formula.heads[0]] = formula.value
        elif not collect_names(formula.value) or isinstance(formula.value, nodes.Product):
            return
    if known.keys() != {subject, *factors} or not changed.keys() <= known.keys():
        return
    constant = substitute(nodes.Quotient(nodes.Symbol(subject), product), known)
    formula_value = trees.make_product(constant, product)
    if len(missing := known.keys() - changed.keys()) != 1:
        goals = [
            Goal(subject, [[formula_value]], subject, is_asked=False),
            Goal("k", [[constant]], "k", "constant", is_asked="constant" in model.question.words),
        ]
    elif (name := min(missing)) == subject:
        goals = [Goal(name, [[substitute(formula_value, changed)]], name)]
    else:
        ratio = nodes.Quotient(changed[subject], substitute(formula_value, {**changed, name: ONE}))
        value = nodes.Power(ratio, nodes.Quotient(ONE, factors[name]))
        goals = [Goal(name, [[value], [nodes.Negation(value)], [nodes.PlusMinus(value)]], name)]
    yield from claim_goals(model, goals, find_ambiguity(model, r"percent\w*|doubled|increase\w*"))


def _read_variation(model: NoteModel) -> tuple[str, dict[str, Expression]] | None:
    """Return the dependent variable, and the exponent of each other variable."""
    passage = model.question

    def read_variable(word: str) -> Expression:
        if statements := passage.decode(word):
            return statements[0].clause.expression
        return fill_template(f"{word[0]}^{_POWERS[word[1]]}" if word[1:] else word)

    if not (match := passage.search(_STATEMENT)):
        return None
    subject, factors = read_variable(match.get_words("subject")), {}
    offset, is_inverse = match.end, False
    while factor := re.compile(rf" ?(?:,? ?and (?=\w+ly ))?{_FACTOR}").match(passage.words, offset):
        offset, node = factor.end(), read_variable(factor["variable"])
        is_inverse = bool(factor["inverse"]) or (
            is_inverse and factor[0].startswith(" and ") and "ly" not in factor[0]
        )
        exponent = fill_template(_POWERS.get(factor["power"], "1"))
        if isinstance(node, nodes.Relation):
            break
        if isinstance(node, nodes.Power):
            exponent, node = trees.make_product(exponent, node.exponent), node.base
        elif isinstance(node, nodes.Call) and node.function == "sqrt":
            node, exponent = node.operands[0], fill_template("a/2", a=exponent)
        if not isinstance(node, nodes.Symbol):
            return None
        factors[node.name] = nodes.Negation(exponent) if is_inverse else exponent
    return (subject.name, factors) if factors and isinstance(subject, nodes.Symbol) else None


TASK = Task(
    "variation",
    "A value, the constant or the formula of a direct, inverse or joint variation.",
    {"en": "varies|proportional"},
    generate_claims,
    [
        Example(
            "$p$ varies inversely as the square of $r$; $p=8$ when $r=3$. Find $p$ when $r=6$.",
            ["$p=72/r^2$, so $p=2$."],
            ["$p=4$"],
        ),
        Example(
            "$z$ varies directly with $x$ and inversely with $y$, and $z=6$ at $x=4$, $y=2$. "
            "Find the constant.",
            ["$k=3$"],
            ["$k=12$"],
        ),
        Example(
            "y is proportional to x³. If y = 16 when x = 2, find x when y = 54.", ["3"], ["6.75"]
        ),
    ],
)
