"""Taylor and Maclaurin polynomials and series, compared by their coefficients."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_free_names, collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    claim_estimate,
    claim_number,
    get_tolerance,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    read_count,
    take_order,
)
from flashgen.checker.toolkit.formulas import parse_operand
from flashgen.checker.toolkit.wording import format_head, format_token_texts

_MAX_DEGREE = 11
_NODE_COUNT = 16
_DIGIT_COUNT = 220
_PLAIN_DOTS = (" …", "…", " ...", "...", " ⋯")
_TAIL = r"[-+±∓]*(?:…|\.\.\.)|\+[oO]\u0332?\("
_DEGREE = r"(?:degree|order|grad|ordnung|ordre|degré|grado|orden) ?{count}"
_POWER = (
    r"(?:up to|through|as far as|until|to|bis|jusqu'à"
    r"|hasta)(?: and including)?(?: the)?(?: terms? in| order)?"
    r" {power}(?: term)?"
)
_CENTER = r"(?:about|around|near|at|um|en|autour de|alrededor de) {center}"


def _compute_coefficients(
    function: Function, center: Expression, evaluator: Evaluator
) -> list[float]:
    """Interpolate at points 1e-10 apart. They avoid the center, which may be a removable gap."""
    backend = get_precise_backend(_DIGIT_COUNT)
    evaluator = replace(evaluator, backend=backend)
    origin = backend.convert(evaluator.evaluate_scalar(center))
    offsets = [
        backend.convert(Fraction(2 * k + 1 - _NODE_COUNT, 10**10)) for k in range(_NODE_COUNT)
    ]
    table = [
        backend.convert(
            evaluator.bind({function.variable: origin + h}).evaluate_scalar(function.body)
        )
        for h in offsets
    ]
    for order in range(1, _NODE_COUNT):  # divided differences
        for k in range(_NODE_COUNT - 1, order - 1, -1):
            table[k] = (table[k] - table[k - 1]) / (offsets[k] - offsets[k - order])
    for order in range(_NODE_COUNT - 2, -1, -1):  # from Newton's form to powers
        for k in range(order, _NODE_COUNT - 1):
            table[k] -= offsets[order] * table[k + 1]
    if any(abs(it) > 1e40 for it in table):
        raise EvaluationError("the function has no Taylor series there")
    # At an inexact zero, the interpolation error is all that is left.
    return [
        convert_to_float(it) if abs(it) > 10.0 ** (4 * k - 60) else 0.0
        for k, it in enumerate(table[: _MAX_DEGREE + 1])
    ]


def _truncate_series(node: Expression) -> Expression:
    if not (isinstance(node, nodes.Series) and node.bounds[1] == nodes.INFINITY):
        return node
    last = nodes.Sum((node.bounds[0], nodes.make_integer(_NODE_COUNT)))
    return replace(node, bounds=(node.bounds[0], last))


def _read_expansion(
    question: Question, statement: Statement, operand: Expression
) -> Expression | None:
    """Return the terms before any dots or remainder term."""
    tokens = statement.clause.tokens[statement.operands.index(operand)]
    for index in range(1, len(tokens)):
        if re.match(_TAIL, format_token_texts(tokens[index : index + 5])) and tokens[index] != "}":
            functions = question.model.symbols.functions
            operand = parse_operand(tokens[:index], functions, is_plain=statement.is_plain)
            break
    else:
        if tokens[-1] in "+-±∓" and question.model.answer.split_at(statement)[1].startswith(
            _PLAIN_DOTS
        ):
            operand = parse_operand(tokens[:-1], is_plain=True)
    return None if isinstance(operand, nodes.Unparsed) else operand


def _make_expansion_claim(
    question: Question,
    function: Function,
    center: Expression,
    degree: int,
    statement: Statement,
    operand: Expression,
    expansion: Expression,
) -> Claim:
    is_series = nodes.contains_node(expansion, nodes.Series)
    has_tail = expansion is not operand

    def decide_answer(evaluator: Evaluator) -> Decision:
        parameters = collect_free_names([function.body, center], evaluator.definitions) - {
            function.variable
        }
        evaluator = evaluator.bind(
            {
                name: Fraction(7 + 6 * i, 3) if name not in "nm" else 13
                for i, name in enumerate(sorted(parameters))
            }
        )
        polynomial = function.replace_body(nodes.transform(expansion, _truncate_series))
        expected, stated = (
            _compute_coefficients(it, center, evaluator) for it in (function, polynomial)
        )
        last = max((k for k, it in enumerate(stated) if it), default=0)
        last = last if has_tail or is_series else max(last, degree)
        for k, (true, claimed) in enumerate(zip(expected[: last + 1], stated, strict=False)):
            if not math.isclose(
                true, claimed, rel_tol=1e-9, abs_tol=get_tolerance(expansion) * 0.99
            ):
                true_text, claimed_text = format_value(true), format_value(claimed)
                return Refuted(
                    counterexample=(
                        f"the coefficient of degree {k} is {true_text}, not {claimed_text}"
                    )
                )
        return Verified(f"the coefficients agree up to degree {last}")

    claim = make_claim(
        question,
        decide_answer,
        "the Taylor expansion",
        [statement],
        get_location(statement, operand),
    )
    return replace(claim, ambiguity=find_local_ambiguity(statement)) if has_tail else claim


def _take_power(question: Question, pattern: str) -> int:
    for match in question.passage.find_all(pattern):
        power = get_value(match["power"])
        if isinstance(power, nodes.Power) and (degree := read_count(power.exponent)):
            question.take_match(pattern)
            return degree
    return 0


def _claim_estimate(question: Question, degree: int, center: Expression | None) -> Iterator[Claim]:
    """Estimate a value such as `sin 0.5` or `e^{0.1}` by a Maclaurin polynomial."""
    target = question.take_first(
        lambda it: None if it.operators or collect_names(*it.operands) else get_value(it)
    )
    x = nodes.Symbol("x")
    match nodes.get_default_parse(target or nodes.ZERO):
        case nodes.Power(nodes.Symbol("e") as base, argument):
            function = Function(nodes.Power(base, x), "x")
        case nodes.Call("sin" | "cos" | "exp" | "arctan" as name, (argument,)):
            function = Function(nodes.Call(name, (x,)), "x")
        case _:
            return

    def compute_estimate(evaluator: Evaluator) -> list[float]:
        point = evaluate_float(argument, evaluator)
        coefficients = _compute_coefficients(function, nodes.ZERO, evaluator)[: degree + 1]
        return [sum(it * point**k for k, it in enumerate(coefficients))] * (abs(point) <= 1)

    if center in (None, nodes.ZERO) and not nodes.contains_node(argument, nodes.Degrees):
        yield from claim_estimate(question, "the estimate", compute_estimate)


def _take_given_derivatives(question: Question, degree: int) -> Function | None:
    """Return the polynomial that has the given derivatives at 0, up to `degree`."""
    given = {
        head.derivative_order: it
        for it in question.unread
        if it.operators == ("=",)
        and isinstance(head := it.operands[0], nodes.Call)
        and head.operands == (nodes.ZERO,)
    }
    if not degree or not given.keys() >= set(range(degree + 1)):
        return None
    question.mark_read(*given.values())
    terms = (
        fill_template(f"v x^{k}/{math.factorial(k)}" if k else "v", v=get_value(it))
        for k, it in given.items()
    )
    return Function(nodes.Sum(tuple(terms)), "x", "f")


def generate_claims(question: Question) -> Iterator[Claim]:
    if question.mentions("fourier|laurent"):
        return
    question.take_match(
        r"first (?:{count}|[a-z]+) (?:non-? ?zero |non-?vanishing )?(?:maclaurin |taylor )?terms"
    )
    index = _take_power(question, "coefficient of {power}")
    degree = _take_power(question, _POWER)
    if match := question.take_match(_DEGREE):
        degree = read_count(nodes.strip_negation(get_value(match["count"])))  # as in "degree-3"
    degree = (
        degree
        or take_order(question)
        or 2 * question.mentions("quadratic")
        or 3 * question.mentions("cubic")
    )
    question.take_all(lambda it: re.fullmatch(r"[TP]_\d(?:\(.\))?", format_head(it)))
    match = question.take_match(_CENTER)
    if question.take_match(r"estimate|approximate") and degree:
        yield from _claim_estimate(question, degree, get_value(match["center"]) if match else None)
        return
    if not (function := _take_given_derivatives(question, degree) or question.take_function()):
        return
    centers = (
        [get_value(match["center"])]
        if match
        else [
            it for name in (function.variable, "a", "c", "x_0") for it in question.take_values(name)
        ]
    )
    center = centers[0] if centers else nodes.ZERO
    question.take_assumptions()
    if question.mentions("coefficient"):
        if 0 < index <= _MAX_DEGREE:
            yield from claim_number(
                question,
                "the coefficient",
                lambda it: [_compute_coefficients(function, center, it)[index]],
                "coefficient",
            )
        return
    for statement in reversed(question.model.answer.statements):
        head = statement.operands[0]
        is_other = (
            isinstance(head, nodes.Call)
            and statement.operators
            and head != function.body
            and (
                head.derivative_order
                or not re.fullmatch(rf"[TPQSMpf](?:_.*)?|{re.escape(function.name)}", head.function)
            )
        )
        last = _read_expansion(question, statement, statement.operands[-1])
        if (
            is_other
            or not last
            or not set(statement.operators) <= {"=", "≈"}
            or isinstance(last, nodes.Symbol)
            or function.variable not in collect_names(last)
        ):
            continue
        series = [
            it
            for it in statement.operands[:-1]
            if isinstance(it, nodes.Series)
            or (isinstance(it, nodes.Product) and nodes.contains_node(it, nodes.Series))
        ]
        for operand, expansion in (
            *zip(series, series, strict=True),
            (statement.operands[-1], last),
        ):
            claim = _make_expansion_claim(
                question, function, center, degree, statement, operand, expansion
            )
            is_shifted = not centers and re.search(rf"\({function.variable} ?[-+−]", statement.text)
            is_term = not isinstance(expansion, nodes.Sum) and not nodes.contains_node(
                expansion, nodes.Series
            )
            yield replace(
                claim,
                ambiguity=claim.ambiguity
                or "the question names no center" * bool(is_shifted)
                or "it may be one term of the series" * is_term,
            )
        return


TASK = define_task(
    "taylor-series",
    "The Taylor or Maclaurin polynomial or series of a function, or one of its coefficients.",
    {
        "en": r"taylor|mac ?laurin|power series|(?:series|binomial) expansion|series (?:for|of)"
        r"|quadratic approximation",
        "de": r"taylor\w+|potenzreihe\w*",
        "fr": r"développement limité|série entière",
        "es": r"serie de potencias",
        "zh": r"泰勒|麦克劳林|幂级数",
    },
    generate_claims,
    [
        Example(
            "Maclaurin series of $e^{2x}$",
            [
                r"$\sum_{n=0}^\infty\frac{2^nx^n}{n!}$",
                r"$1+2x+2x^2+\frac43x^3+\cdots$",
                "$1+2x+O(x^2)$",
            ],
            [r"$\sum_{n=0}^\infty\frac{2x^n}{n!}$", r"$1+2x+4x^2+\cdots$"],
        ),
        Example(
            r"Second-degree Taylor polynomial of $\sqrt x$ about $x=4$",
            [r"$T_2(x)=2+\frac{x-4}{4}-\frac{(x-4)^2}{64}$"],
            [r"$T_2(x)=2+\frac{x-4}{4}-\frac{(x-4)^2}{32}$", r"$2+\frac{x-4}{4}$"],
        ),
        Example(
            r"Maclaurin series of $\tan x$ up to $x^3$",
            [r"$x+\frac{x^3}{3}$"],
            [r"$x-\frac{x^3}{3}$"],
        ),
        Example(r"Estimate $e^{0.2}$ by a second-order Maclaurin polynomial.", ["1.22"], ["1.24"]),
        Example(
            "$f(0)=3$, $f'(0)=1$, $f''(0)=4$. Quadratic Maclaurin polynomial?",
            ["$3+x+2x^2$"],
            ["$3+x+4x^2$"],
        ),
        Example(
            r"Coefficient of $x^4$ in the Maclaurin series of $\cos 2x$", ["$2/3$"], ["$1/24$"]
        ),
    ],
    known_words=r"polynomial|series|expansion|expand|representation|cent(?:er|r)ed|degree|order"
    r"|use|approximation|cubic"
    r"|coefficient|ascending powers|sigma|summation|notation|polinomio|serie|série|grades"
    r"|ordnung|ordre",
)
