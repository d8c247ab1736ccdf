"""A limit asked for in words, or one that is said not to exist."""

import math
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import is_infinite
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.operators import Side
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    Result,
    find_result,
    get_answer_location,
    list_results,
    make_value_claim,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    claim_number,
    claim_value,
    format_subject,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import (
    Graph,
    are_close,
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.question import (
    MINUS_INFINITY,
    Function,
    Question,
    define_task,
    get_value,
)
from flashgen.checker.toolkit.verdicts import find_verdict
from flashgen.checker.toolkit.wording import is_bare_request

_APPROACH = (
    r"(?:{symbol}|(?P<letter>[a-zθ])) ?(?:→|->|approaches|tends to|goes to|gegen|tend vers"
    r"|tiende a|趋[于近向]+) ?(?:{point}|(?P<minus>negative |minus |-)?(?:infinity|inf|unendlich))"
)
_ABSENCE = r"does(?: not|n't) exist|\bdne\b|no limit|existiert nicht|n'existe pas|no existe|不存在"
_WORDS = r"end behaviou?r|limite?|lim|approach(?:es)?|tends? to|converges? to|grenzwert|límite|极限"
_CONVERGENCE = r"converge(?:s|nt)?(?! to)"
_MAX_ITERATION_COUNT = 300
_LABEL = r"limit|converges to|\Ayes,? to"
_SIDES: dict[Side, str] = {
    "+": r"from (?:the right|above)|right-hand|von rechts|à droite|por la derecha",
    "-": r"from (?:the left|below)|left-hand|von links|à gauche|por la izquierda",
}


def _read_arrow(statement: Statement) -> nodes.Limit | None:
    head = statement.operands[0]
    if statement.operators != ("→",) or not isinstance(head, nodes.Symbol):
        return None
    return nodes.Limit(head, head.name, (get_value(statement),), statement.clause.limit_side)


def _take_approach(question: Question) -> nodes.Limit | None:
    """Return the limit of the variable itself."""
    if limit := question.take_first(_read_arrow):
        return limit
    if not (match := question.take_match(_APPROACH)):
        return None
    symbol, point = match.get("symbol"), match.get("point")
    variable = get_value(symbol) if symbol else nodes.Symbol(match.get_words("letter"))
    infinity = MINUS_INFINITY if match.get_words("minus") else nodes.INFINITY
    if not isinstance(variable, nodes.Symbol):
        return None
    bounds = (get_value(point) if point else infinity,)
    return nodes.Limit(variable, variable.name, bounds)


def _read_limit(statement: Statement) -> nodes.Limit | None:
    node = nodes.get_default_parse(statement.operands[0])
    is_alone = is_bare_request(statement)
    return node if is_alone and isinstance(node, nodes.Limit) else None


def _take_limit(question: Question) -> nodes.Limit | None:
    approach = _take_approach(question)
    function = question.take_function(approach.variable if approach else "")
    if (
        not function
        or nodes.contains_node(function.body, nodes.Limit)
        or not (approach or function.variable == "n")
    ):
        return None
    sides = [side for side, words in _SIDES.items() if question.take_match(words)]
    limit = approach or nodes.Limit(function.body, "n", (nodes.INFINITY,))
    return replace(limit, body=function.body, side=sides[0] if sides else limit.side)


def _check_absence(limit: nodes.Limit, evaluator: Evaluator) -> Decision:
    """An infinite limit is also said not to exist."""
    graph = Graph(Function(limit.body, limit.variable), evaluator)
    point = evaluator.evaluate_scalar(limit.bounds[0])
    sides: list[Side] = [limit.side] if limit.side or is_infinite(point) else ["-", "+"]
    if sides[1:] and None in (graph.find_sign(point, -1), graph.find_sign(point, 1)):
        raise EvaluationError("the function is defined on one side only")
    values = [graph.find_limit(point, side) for side in sides]
    if math.isinf(values[0]) or not are_close(values[0], values[-1]):
        return Verified("the one-sided limits are infinite, or they differ")
    return Refuted(counterexample=f"the limit is {format_value(values[0])}")


def _check_existence(limit: nodes.Limit, result: Result, evaluator: Evaluator) -> Decision:
    """Refute a value where the one-sided limits differ. Other claims judge the value itself."""
    graph = Graph(Function(limit.body, limit.variable), evaluator)
    point = evaluator.evaluate_scalar(limit.bounds[0])
    if not is_infinite(point) and graph.find_sign(point, -1) is not None:
        left, right = graph.find_limit(point, "-"), graph.find_limit(point, "+")
        if math.isfinite(evaluate_float(result.expression, evaluator)) and not are_close(
            left, right
        ):
            return Refuted(
                counterexample=(
                    f"it is {format_value(left)} from the left, but {format_value(right)} from"
                    " the right"
                )
            )
    raise EvaluationError("the one-sided limits do not differ")


def _check_convergence(limit: nodes.Limit, is_affirmed: bool, evaluator: Evaluator) -> Decision:
    """Compare the limits of the terms with even and with odd indexes."""
    values = []
    for sign in (1, -1):

        def substitute_parity(node: Expression, sign: int = sign) -> Expression:
            if isinstance(node, nodes.Power) and node.base == nodes.make_integer(-1):
                return nodes.Substitution(node, "n", (nodes.make_integer(3 - (sign + 1) // 2),))
            return node

        values.append(
            evaluate_float(
                replace(limit, body=nodes.transform(limit.body, substitute_parity)), evaluator
            )
        )
    converges = math.isfinite(values[0]) and are_close(*values)
    detail = f"it converges to {format_value(values[0])}" if converges else "it diverges"
    return Verified(detail) if converges == is_affirmed else Refuted(counterexample=detail)


def _claim_fixed_point(question: Question) -> Iterator[Claim]:
    """Iterate `a_{n+1} = g(a_n)` from the given first term."""
    equations = {
        get_defined_name(it.operands[0]): it
        for it in question.passage.statements
        if it.operators == ("=",)
    }
    names = [
        min(names) for it in equations.values() if len(names := collect_names(get_value(it))) == 1
    ]
    if len(equations) != 2 or len(names) != 1 or not names[0].endswith("_n"):
        return
    start, step = sorted(map(get_value, equations.values()), key=lambda it: len(collect_names(it)))
    body = nodes.transform(
        step, lambda it: nodes.Symbol("x") if get_defined_name(it) == names[0] else it
    )
    question.mark_read(*equations.values())
    question.context = question.model.conventions

    def compute_limit(evaluator: Evaluator) -> list[float]:
        value = evaluate_float(start, evaluator)
        for _ in range(_MAX_ITERATION_COUNT):
            value, previous = (
                evaluate_float(body, evaluator.bind({"x": evaluator.backend.convert(value)})),
                value,
            )
            if abs(value - previous) < 1e-13:
                return [value]
        return []

    yield from claim_number(question, "the limit", compute_limit, "limit", ["L"])


def generate_claims(question: Question) -> Iterator[Claim]:
    if question.mentions("limit|converges? to") and (claims := [*_claim_fixed_point(question)]):
        yield from claims
        return
    written = question.take_first(_read_limit)
    if not (limit := written or _take_limit(question)):
        return
    question.take_assumptions()
    model, subject = question.model, format_subject("the limit")
    statements, results = model.answer.statements, list_results(model)
    arrows = [
        it
        for it in statements
        if it.operators[-1:] == ("→",) and it.operands[0] != nodes.Symbol(limit.variable)
    ]
    if model.answer.search(_ABSENCE):
        if model.answer.search(rf"\A\W*(?:it |the limit )?(?:{_ABSENCE})|(?:{_ABSENCE})\W*\Z"):
            check = partial(_check_absence, limit)
            yield make_claim(
                question, check, "the conclusion", location=get_answer_location(question.model)
            )
    elif arrows == [*statements[-1:]] != [] and all(collect_names(it.expression) for it in results):
        result = Result(arrows[0], arrows[0].operands[-1])
        yield make_value_claim(model, limit, subject, result, question.context)
    elif (
        not written
        and question.mentions(_CONVERGENCE)
        and (verdict := find_verdict(model, _CONVERGENCE, r"diverge(?:s|nt)"))
    ):
        if not question.mentions(r"series|sum") and limit.variable == "n":
            check = partial(_check_convergence, limit, verdict[0])
            yield make_claim(question, check, "the conclusion", location=verdict[1])
        if labeled := find_result(model, _LABEL, needs_label=True):
            yield make_value_claim(model, limit, subject, labeled, question.context)
    elif question.mentions("theorem|rule|indeterminate" if written else _WORDS):
        yield from claim_value(question, limit, subject, _LABEL)
    elif (
        not written
        and question.mentions("converges?")
        and (labeled := find_result(model, _LABEL, needs_label=True))
    ):
        yield make_value_claim(model, limit, subject, labeled, question.context)
    if (
        len(statements) == len(results) == 1
        and not limit.side
        and model.answer.search(r"\A{_}\W*\Z")
    ):
        check = partial(_check_existence, limit, results[0])
        yield replace(make_claim(question, check, "the limit", statements), is_optional=True)


TASK = define_task(
    "limit",
    "The limit of a function or of a sequence.",
    {
        "en": r"limit|end behaviou?r|sequence|a_\{?n(?=.*converge)|(?:\\displaystyle)?\\?lim"
        r"|approach(?:es)?"
        r"|tends? to",
        "de": r"grenzwert",
        "fr": r"limite",
        "es": r"límite",
        "zh": r"极限",
    },
    generate_claims,
    [
        Example(r"Limit of $\frac{\sin 3x}{x}$ as $x\to0$", ["3"], ["1"]),
        Example(r"$\lim_{x\to0}\frac{x}{|x|}$", ["It does not exist."], ["1"]),
        Example(r"$\lim_{x\to1}\frac{x^2-1}{x-1}$", [r"$x+1\to2$"], ["DNE", r"$x+1\to1$"]),
        Example("limit of (2n+1)/(n+5) as n → ∞", ["2"], ["1/5"]),
        Example(r"Find the limit of the sequence $a_n=\frac{3n}{n+1}$.", ["3"], ["0"]),
        Example(r"Does the sequence $a_n=\frac{(-1)^nn}{n+1}$ converge?", ["No"], ["Yes"]),
        Example("Limit of $a_{n+1}=a_n/2+3$ with $a_1=0$", ["6"], ["3"]),
        Example("The limit of $|x|/x$ as $x$ approaches 0 from the left", ["$-1$"], ["$1$"]),
    ],
    known_words="indeterminate|convergent|divergent|converges?|diverges?|or|whether|exists?"
    "|sequence|folge|suite|sucesión|quand"
    "|lorsque"
    "|cuando",
)
