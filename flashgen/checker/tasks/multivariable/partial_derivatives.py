"""Partial derivatives: mixed, at a point, by the chain rule, and of an implicit function."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import DomainError, Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import (
    LETTER,
    NAME,
    Formula,
    Tokens,
    parse_operand,
    read_formulas,
    split_prefix,
)
from flashgen.checker.toolkit.identities import (
    compute_real,
    decide_identity,
    sample_symbols,
)
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.problem import Problem, infer_variables, read_problem
from flashgen.checker.toolkit.wording import format_token_texts

_LEIBNIZ = rf"\(?(?:\\frac)?[∂d](?:\^\d)?(?P<name>{NAME})/?(?P<by>(?:[∂d]{NAME}(?:\^\d)?)+)(?!\d)"
_SUBSCRIPT = r"(?P<name>[^\W\d_∂D])'*_(?P<by>[xyztuvrsθ]{1,4})'*"
_OPERATOR = rf"[∂D]_(?P<by>[xyzt]{{1,3}})(?P<name>{LETTER})"
_PLAIN_SUBSCRIPT = r"\bf_([xyz]{2,3})(?=[ .?]*\Z| for | of | if )"
_PARTIALS = r"partials?|partielle[ns]?|parcial(?:es)?|偏导数?"
_RESPECT = (
    r"(?:with respect to|w\.?r\.?t\.?|nach|par rapport à|respecto (?:a|de)|对) ?(?:{by}|([a-z])\b)"
)
_OTHER_GOALS = (
    r"zero|vanish\w*|error|approx\w*|estimate|sign|constant|for (?:what|which)|critical|satisf\w+"
    r"|update\w*|step|held|holding|fixed|mean"
)


class _Partial(Struct, frozen=True):
    """The derivative of `name` by each of `variables`. `point` is in the notation, if any."""

    name: str
    variables: tuple[str, ...]
    point: tuple[Expression, ...] = ()
    is_total: bool = False


def _read_partial(texts: Tokens) -> _Partial | None:
    splits = (split_prefix(texts, pattern) for pattern in (_LEIBNIZ, _SUBSCRIPT, _OPERATOR))
    if not (split := next(filter(None, splits), None)):
        return None
    match, rest = split
    if match.re.pattern == _LEIBNIZ:
        factors = re.findall(rf"[∂d]({NAME})(?:\^(\d))?", match["by"])
        variables = tuple(name for name, power in factors for _ in range(int(power or 1)))
    else:
        variables = tuple(match["by"])
    derivative = _Partial(match["name"], variables, is_total=match["by"][0] == "d")
    if len(variables) > 4:
        return None
    if re.fullmatch(rf"(?:\({NAME}(?:,{NAME})*\))?", format_token_texts(rest)):
        return derivative
    _, arguments = split_prefix(rest, r"\|\)?_") or (None, rest)
    point = parse_operand(arguments)
    is_point = format_token_texts(arguments)[:1] == "(" and not isinstance(point, nodes.Unparsed)
    if not is_point or collect_names(point):
        return None
    return replace(derivative, point=tuple(trees.get_components(point)))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    asked = {
        formula: derivative
        for formula in read_formulas(model.question)
        if not formula.operators and (derivative := _read_partial(formula.tokens[0]))
    }
    functions = [it for it in problem.functions if it.formula not in asked]
    labels = {
        head: derivative
        for formula in read_formulas(model.answer)
        for head, texts in zip(formula.heads, formula.tokens, strict=False)
        if (derivative := _read_partial(texts))
    }
    derivatives = list(asked.values())
    definitions = dict(problem.get_definitions())
    if not derivatives and functions and (match := re.search(_PLAIN_SUBSCRIPT, problem.words)):
        derivatives = [_Partial(functions[0].name, tuple(match[1]))]
    if not derivatives and functions and problem.mentions(_PARTIALS):
        function = functions[0]
        derivatives = _list_described(model, function.name, infer_variables(function), labels)
    unused = [it for it in (*problem.others, *problem.equations[1:]) if it not in asked]
    unused += problem.equations[:1] if definitions else []
    ambiguity = find_ambiguity(model, _OTHER_GOALS, unused + [it[0] for it in problem.points[1:]])
    goals = []
    for derivative in dict.fromkeys(derivatives):
        key = derivative.name, sorted(derivative.variables)
        heads = [
            re.escape(head)
            for head, it in labels.items()
            if (it.name, sorted(it.variables)) == key and it.point in ((), derivative.point)
        ]
        heads += [re.escape(head) for head, it in labels.items() if it.point and problem.points
                  and (it.name, sorted(it.variables)) == key]  # fmt: skip
        if not (goal := _make_goal(problem, derivative, asked)):
            return
        goals.append(replace(goal, head="|".join(heads) or "(?!)"))
    results = [
        it
        for it in read_formulas(model.answer)
        if it.is_equality and not it.follows_words("at|when|where|for|if|with|since")
        if not labels.keys() & it.heads or any(goal.is_label_of(it) for goal in goals)
    ]
    yield from claim_goals(model, goals, ambiguity, results)


def _list_described(
    model: NoteModel, name: str, variables: Sequence[str], labels: dict[str, _Partial]
) -> list[_Partial]:
    """Return the derivatives that the question asks for in words."""
    problem = read_problem(model)
    is_higher = problem.mentions(r"second|2nd|mixed|third|zweite\w*|second[eo]s?|segund\w+|二阶")
    if (match := model.question.search(_RESPECT)) and not is_higher:
        statement = match.get("by")
        variable = (
            format_token_texts(statement.clause.tokens[0]) if statement else match.get_words(2)
        )
        if not re.match(r" ?(?:and|,|und|et|y)\b", model.question.words[match.end :]):
            return [_Partial(name, (variable,))] * (variable in variables)
    labeled = [replace(it, name=it.name, point=()) for it in labels.values() if it.name == name]
    if is_higher and not labeled and problem.mentions("mixed") and len(variables) == 2:
        return [_Partial(name, tuple(variables))]
    return labeled or [_Partial(name, (variable,)) for variable in variables if not is_higher]


def _make_goal(
    problem: Problem, derivative: _Partial, asked: dict[Formula, _Partial]
) -> Goal | None:
    name, variables = derivative.name, derivative.variables
    functions = [it for it in problem.functions if it.formula not in asked]
    subject = f"{name}_{{{''.join(variables)}}}"
    function = next((it for it in functions if name in it.names), None)
    if not function and len(functions) == 1 and not functions[0].names:
        function = functions[0]
    if not function:
        return _make_implicit_goal(problem, derivative, subject)
    definitions = problem.get_definitions()
    body = substitute(function.body, problem.get_definitions(excluded=variables))
    names = collect_names(body)
    is_composed = body != function.body
    if len(function.components) > 1 or (not is_composed and len(names) < 2):
        return None
    if not set(variables) <= names.union(function.parameters or "xyz"):
        return None
    if derivative.is_total and not is_composed and not names <= problem.values.keys():
        return None  # the other symbols may depend on the variable
    if is_composed and set(variables) & collect_names(function.body) and not derivative.is_total:
        return None  # a partial derivative may hold the intermediate variables fixed
    coordinates = infer_variables(replace(function, body=body, parameters=()))
    coordinates = coordinates if is_composed else infer_variables(function)
    vector = derivative.point or (problem.points[0][1] if problem.points else ())
    if len(vector) not in (0, len(coordinates)):
        return None
    point = problem.find_point(coordinates, vector)
    value = trees.make_derivative(body, *variables)
    value = trees.bind_point(value, {k: v for k, v in definitions.items() if k in variables})
    names = collect_names(value, substitute(body, definitions)).union(coordinates) - point.keys()
    inner = {k: v for k, v in definitions.items() if k != name}
    return Goal(subject, [[trees.bind_point(value, point)]], names=names, substitutions=inner)


def _make_implicit_goal(problem: Problem, derivative: _Partial, subject: str) -> Goal | None:
    if not problem.equations or derivative.variables[1:] or derivative.is_total:
        return None
    residual, (variable,) = problem.equations[0].residual, derivative.variables
    names = collect_names(residual)
    if len(names) < 3 or not {derivative.name, variable} <= names:
        return None
    slope = nodes.Negation(
        nodes.Quotient(*trees.make_gradient(residual, (variable, derivative.name)))
    )
    vector = derivative.point or (problem.points[0][1] if problem.points else ())
    if vector:
        point = problem.find_point("xyz", vector)
        return Goal(subject, [[trees.bind_point(slope, point)]]) if len(vector) == 3 else None
    decide = partial(_decide_on_surface, residual, derivative.name, slope)
    return Goal(subject, [[slope]], names=names, decide=decide) if not problem.values else None


def _decide_on_surface(
    residual: Expression, name: str, expected: Expression, result: trees.Vector, budget: Budget
) -> Decision:
    """A result may be simplified by the equation, so Newton's method finds a point on it."""
    decision = decide_identity(expected, result[0], budget)
    if not isinstance(decision, Refuted):
        return decision
    correction = nodes.Quotient(residual, trees.make_derivative(residual, name))
    for index in range(3):
        point = {key: float(value) for key, value in sample_symbols([residual], index).items()}
        try:
            for _ in range(30):
                point[name] -= (step := compute_real(correction, budget, point))
                if abs(step) < 1e-12:
                    gap = compute_real(trees.subtract_trees(expected, result[0]), budget, point)
                    return decision if abs(gap) > 1e-6 else Verified("recomputed on the surface")
        except DomainError:
            continue
    return Unknown(Reason.UNCONFIRMED, "no point of the surface was found")


TASK = Task(
    "partial-derivative",
    "A partial or mixed derivative, also at a point, by the chain rule or of an implicit function.",
    {
        "en": r"partials?|\\partial|∂\w*|[a-z]'*_\{?[xyztuv]+|d[a-z] ?/ ?d[a-z]|chain rule"
        r"|\\d?frac\{(?:\\mathrm)?[ {]*d\}? ?[a-z]",
        "de": r"partielle[nr]?|kettenregel",
        "fr": r"partielles?",
        "es": r"parcial(?:es)?|regla de la cadena",
        "zh": r"偏导",
    },
    generate_claims,
    [
        Example(r"For $f=x^2y^4$, find $f_{yx}$.", ["$8xy^3$"], ["$4xy^3$"]),
        Example("f = x^3 y^2, find f_xy", ["6x^2 y"], ["6xy"]),
        Example(r"$g(x,y)=x\ln y$. What is $g_y(3,2)$?", ["$g_y=x/y$, so 1.5"], ["$2/3$"]),
        Example(
            r"Find the first partial derivatives of $f(x,y)=ye^{2x}$.",
            [r"$f_x=2ye^{2x}$, $\frac{\partial f}{\partial y}=e^{2x}$"],
            [r"$f_x=ye^{2x}$, $f_y=e^{2x}$"],
        ),
        Example(
            r"Partial derivative of $\sin(xy^2)$ with respect to $y$",
            [r"$2xy\cos(xy^2)$"],
            [r"$y^2\cos(xy^2)$"],
        ),
        Example(
            r"If $w=xy$, $x=s+t$ and $y=st$, find $\partial w/\partial s$.",
            ["$y+xt$", "$2st+t^2$"],
            ["$y+xs$"],
        ),
        Example(
            r"$z=wx+b$, $L=(z-y)^2$, $w=1$, $x=2$, $b=1$, $y=5$. Find $\partial L/\partial w$.",
            ["$2(z-y)x=-8$"],
            ["$2(z-y)=-4$"],
        ),
        Example(
            r"Find $\frac{\partial z}{\partial x}$ if $e^z=xyz+3$.",
            [r"$\frac{yz}{e^z-xy}$", r"$\frac{yz}{xyz+3-xy}$"],
            [r"$\frac{yz}{e^z}$"],
        ),
    ],
)
