"""Whether a series or an improper integral converges, to what, and for which parameters."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.backends.base import Scalar, is_infinite
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import (
    collect_free_names,
    collect_names,
    get_defined_name,
    substitute,
)
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    find_outcome,
    find_result,
    get_answer_location,
    make_missing_claim,
    make_value_claim,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.tasks.calculus._convergence import classify_convergence
from flashgen.checker.toolkit.calculus.answers import (
    claim_value,
    format_subject,
    get_tolerance,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    match_statements,
    take_count,
    take_order,
)
from flashgen.checker.toolkit.calculus.segments import remove_reasons
from flashgen.checker.toolkit.calculus.sets import compare_at_points, read_set
from flashgen.checker.toolkit.formulas import parse_operand, split_prefix
from flashgen.checker.toolkit.verdicts import find_verdict

_CONVERGES = r"[ck]onverg(?:es?|ente?|iert)|收敛"
_DIVERGES = r"diverg(?:es?|ente?|iert)|发散"
_OUTCOMES = {
    "absolute": rf"absolute?(?:ly)? (?:{_CONVERGES})|(?:{_CONVERGES}) absolu\w+|绝对收敛"
    r"|\Aabsolutely",
    "conditional": rf"(?:conditionally|bedingt) (?:{_CONVERGES})|(?:{_CONVERGES}) condi\w+|条件收敛"
    r"|\Aconditionally",
    "convergent": _CONVERGES,
    "divergent": _DIVERGES,
}
_RADIUS = r"radius|konvergenzradius|rayon|radio|半径"
_SET = r"interval\w*|for (?:which|what)|values of|konvergenz(?:intervall|bereich)|收敛域|区间"
_BARE_SUM = r"[∑Σ](?:_[a-z])?"
_SAMPLE_COUNT = 7  # at which a formula for the nth partial sum is tested
_DESCRIPTIONS = {
    "absolute": "converges absolutely",
    "conditional": "converges conditionally",
    "divergent": "diverges",
}


def _read_operation(question: Question, statement: Statement) -> nodes.Binder | None:
    """A sum without bounds is read as its tail, whose first index is a symbol."""
    node = nodes.get_default_parse(get_value(statement))
    _, terms = split_prefix(statement.clause.tokens[0], _BARE_SUM) or (None, ())
    if terms and not statement.operators and terms[0] not in "_^=≥":
        body = parse_operand(terms, question.model.symbols.functions, is_plain=statement.is_plain)
        if isinstance(body, nodes.Unparsed):
            return None
        index = next((it for it in "nkmj" if it in collect_names(body)), "n")
        return nodes.Series(body, index, (nodes.Unparsed("the sum has no bounds"), nodes.INFINITY))
    if isinstance(node, nodes.Sum) and not nodes.contains_node(
        nodes.Sum(node.operands[:-1]), nodes.Binder
    ):
        tail = node.operands[-1]  # terms that end in dots
        return (
            replace(tail, bounds=(nodes.Unparsed("the sum has leading terms"), nodes.INFINITY))
            if isinstance(tail, nodes.Series) and tail.bounds[1] == nodes.INFINITY
            else None
        )
    is_series = (
        isinstance(node, nodes.Series) and node.operator == "∑" and node.bounds[1] == nodes.INFINITY
    )
    is_integral = isinstance(node, nodes.Integral) and node.bounds
    return node if isinstance(node, nodes.Binder) and (is_series or is_integral) else None


def _claim_verdict(question: Question, node: nodes.Binder) -> Iterator[Claim]:
    """The verdict is the one that opens the answer, or else its last one."""
    model = question.model
    text = model.note.answer.text.value.lower()
    if re.search("inconclusive|cannot|no conclusion", text) or question.mentions(
        r"test (?:\w+ )?(?:show|decide|prove|determine)"
    ):
        return
    opening = find_verdict(model)
    asks_one = question.mentions(_CONVERGES) != question.mentions(_DIVERGES)
    found = find_outcome(model, _OUTCOMES)
    first = re.match(
        rf"\W*(?:(?:it|the series|the integral) (?:is )?)?({'|'.join(_OUTCOMES.values())})", text
    )
    if opening and asks_one and not question.mentions(r"or|conditionally"):
        key = (
            "divergent"
            if question.mentions(_DIVERGES)
            else "absolute"
            if question.mentions(r"absolu\w+")
            else "convergent"
        )
        is_affirmed, location = opening
    elif first:
        key = next(k for k, it in _OUTCOMES.items() if re.fullmatch(it, first[1]))
        is_affirmed, location = True, get_answer_location(model, first.end())
    elif not found:
        return
    else:
        key, is_affirmed, location = found
        if (
            re.search(_CONVERGES, text)
            and re.search(_DIVERGES, text)
            and not re.search(r"\b(?:so|hence|thus|therefore)\b[^$]*\Z", text[: location.start])
        ):
            return

    def decide_answer(evaluator: Evaluator) -> Decision:
        behavior = classify_convergence(node, evaluator)
        is_true = behavior != "divergent" if key == "convergent" else behavior == key
        if is_true == is_affirmed:
            return Verified(f"it {_DESCRIPTIONS[behavior]}, by the growth of its terms")
        return Refuted(counterexample=f"it {_DESCRIPTIONS[behavior]}")

    yield make_claim(question, decide_answer, "the conclusion", location=location)


def _is_convergent_at(node: nodes.Binder, name: str, x: Scalar, evaluator: Evaluator) -> bool:
    return classify_convergence(node, evaluator.bind({name: x})) != "divergent"


def _claim_radius(
    question: Question, node: nodes.Binder, name: str, is_alone: bool
) -> Iterator[Claim]:
    result = find_result(question.model, _RADIUS, ["R", "r", "ρ"], needs_label=not is_alone)
    if not result or isinstance(result.expression, nodes.Tuple | nodes.Interval):
        return
    powers = (it for it in nodes.walk(node.body) if isinstance(it, nodes.Power))
    base = next((it.base for it in powers if name in collect_names(it.base)), nodes.ONE)

    def decide_answer(evaluator: Evaluator) -> Decision:
        centers = roots.find_zeros(base, name, evaluator.bind({node.variable: 7}))
        if len(centers) != 1:
            raise EvaluationError("it is not a power series")
        radius = evaluate_float(result.expression, evaluator)
        margin = max(radius / 100, get_tolerance(result.expression))
        cases = (
            [(300.0, True)]
            if is_infinite(radius)
            else [(radius - margin, True), (radius + margin, False)]
            if radius
            else [(0.01, False)]
        )
        for distance, is_expected in cases:
            x = evaluator.backend.add(centers[0], distance)
            if distance > 0 and _is_convergent_at(node, name, x, evaluator) != is_expected:
                verb = "diverges" if is_expected else "converges"
                return Refuted(counterexample=f"the series {verb} at {name} = {format_value(x)}")
        return Verified("the series converges just inside it, and diverges just outside")

    yield make_claim(
        question, decide_answer, "the radius of convergence", [result.statement], result.location
    )


def _claim_set(question: Question, node: nodes.Binder, name: str) -> Iterator[Claim]:
    words = remove_reasons(question.model.answer)
    is_negated = question.mentions(_DIVERGES)
    if (
        not is_negated
        and (both := re.search(rf"(?:{_DIVERGES})", words))
        and re.match(rf"\W*(?:it )?(?:{_CONVERGES})", words)
    ):
        words = words[: both.start()]
    elif not is_negated and re.search(_DIVERGES, re.split(r"[.;] |\bso\b", words.rstrip("."))[-1]):
        return
    may_be_other_set = re.search(r"absolu|at least|otherwise|\belse|except|unless", words)
    if may_be_other_set or not (stated := read_set(question, words, name)):
        return
    is_open = question.mentions("open|区间")

    def decide_answer(evaluator: Evaluator) -> Decision:
        backend, ends = evaluator.backend, stated.list_boundary_points(evaluator)
        gaps = [backend.subtract(high, low) for low, high in pairwise(ends)]
        margin = backend.multiply(min(map(backend.convert, gaps), default=1), Fraction(1, 64))
        points = [backend.add(x, sign * margin) for x in ends for sign in (1, -1)] or [
            Fraction(1, 2),
            100,
        ]
        points += [x for x in ends if not is_open and isinstance(x, int | Fraction)]
        return compare_at_points(
            stated,
            lambda x: _is_convergent_at(node, name, x, evaluator) != is_negated,
            points,
            evaluator,
        )

    yield make_claim(
        question, decide_answer, "the set of values", stated.statements, stated.location
    )


def _claim_terms(question: Question, node: nodes.Series) -> Iterator[Claim]:
    """Claim the limit of the ratio or root test, a partial sum, or the first omitted term."""
    term, n = Function(node.body, node.variable), nodes.Symbol(node.variable)
    if question.mentions("(?:ratio|root) test"):
        following = substitute(node.body, {node.variable: nodes.Sum((n, nodes.ONE))})
        ratio = fill_template(
            "|b/a|" if question.mentions("ratio") else "|a|^{1/m}", a=node.body, b=following, m=n
        )
        is_requested = bool(question.take_match("limit"))
        result = find_result(question.model, "limit", ["L", "ρ"], needs_label=not is_requested)
        if result and not collect_names(result.expression):
            limit = nodes.Limit(ratio, node.variable, (nodes.INFINITY,))
            yield make_value_claim(
                question.model, limit, format_subject("the limit"), result, question.context
            )
    elif question.take_match("partial sum") and node.bounds[0] == nodes.ONE:
        letter = match_statements(question.passage, lambda it: it.text == "n")
        count = (
            _SAMPLE_COUNT if question.take_match(rf"(?:n|{letter})-?th\b") else take_order(question)
        )
        question.context = question.context.define({"n": nodes.make_integer(count)})
        total = replace(node, bounds=(nodes.ONE, nodes.make_integer(count)))
        yield from claim_value(question, total, format_subject("the partial sum")) if count else ()
    elif (
        question.take_match(r"(?:error )?bound(?: (?:on |for )?the error)?|maximum error")
        and question.take_match("first")
        and (count := take_count(question, "terms"))
    ):
        omitted = nodes.Call(
            "abs", (term.substitute_point(nodes.Sum((node.bounds[0], nodes.make_integer(count)))),)
        )
        if any(
            isinstance(it, nodes.Power) and it.base == nodes.make_integer(-1)
            for it in nodes.walk(node)
        ):
            yield from claim_value(question, omitted, format_subject("the first omitted term"))


def _claim_worded_sum(question: Question) -> Iterator[Claim]:
    match = question.take_match(r"sum(?: of)? {term} (?:from|for) {start} to (?:{end}|infinity)")
    if (
        match
        and match["start"].operators == ("=",)
        and (index := get_defined_name(match["start"].operands[0]))
    ):
        end = match.get("end")
        bounds = get_value(match["start"]), get_value(end) if end else nodes.INFINITY
        question.context = question.context.undefine(index)
        yield from claim_value(
            question,
            nodes.Series(get_value(match["term"]), index, bounds),
            format_subject("the sum"),
        )


def generate_claims(question: Question) -> Iterator[Claim]:
    found = question.take_all(
        lambda it: (it, node) if (node := _read_operation(question, it)) else None
    )
    if not found:
        yield from _claim_worded_sum(question)
    if len(found) != 1:
        return
    ((statement, node),) = found
    names = collect_free_names([node.body, *node.bounds], question.context.definitions) - {
        node.variable
    }
    asks_radius, asks_set = question.mentions(_RADIUS), question.mentions(_SET)
    if len(names) == 1 and (asks_radius or asks_set):
        claims = [*_claim_radius(question, node, min(names), not asks_set)]
        yield from (
            claims
            or [make_missing_claim(question.model, format_subject("the radius"))] * asks_radius
        )
        if asks_set:
            yield from [*_claim_set(question, node, min(names))] or [
                make_missing_claim(question.model, format_subject("the set of values"))
            ]
        return
    if not names and isinstance(node, nodes.Series) and (claims := [*_claim_terms(question, node)]):
        yield from claims
        if not question.mentions("test"):
            return
    verdicts = [] if names else [*_claim_verdict(question, node)]
    yield from verdicts
    value, label = (
        get_value(statement),
        r"converges to|\A(?:yes|converges),? (?:it converges )?to|(?:the|its) (?:sum|value)",
    )
    if statement.operators or isinstance(value, nodes.Unparsed):
        return
    subject = statement.text
    if verdicts or question.mentions(f"(?:{_CONVERGES})(?! to)|convergence|{_DIVERGES}"):
        result = find_result(question.model, label, needs_label=True)
        if result and not collect_names(result.expression):
            yield make_value_claim(question.model, value, subject, result, question.context)
    elif question.mentions("sum of|sum the|converges? to|summe|somme|suma") or question.take_match(
        "which function"
    ):
        question.take_assumptions()
        yield from claim_value(question, value, format_subject("the sum", subject), label)


TASK = define_task(
    "convergence",
    "Whether a series or an improper integral converges, its sum, and its radius or"
    " interval of convergence.",
    {
        "en": r"convergen(?:ce|t)|converges?|divergen(?:ce|t)|diverges?|sum of|sum the|improper"
        r"|(?:ratio|root|comparison|integral|series|term) test|classify|partial sum"
        r"|error(?=.*terms)"
        r"|which function",
        "de": r"konverg\w+|divergiert|summe",
        "fr": r"convergente|nature de|somme",
        "es": r"convergencia|suma",
        "zh": r"收敛|敛散",
    },
    generate_claims,
    [
        Example(
            r"Does $\sum_{n=1}^\infty\frac{n}{n^2+1}$ converge?",
            ["No.", r"It diverges, like $\sum 1/n$."],
            ["Yes, by comparison."],
        ),
        Example(
            r"Converge or diverge: $\sum\frac{2^n}{n!}$",
            ["Converges (ratio test)"],
            ["Diverges (ratio test)"],
        ),
        Example(
            r"Is $\sum_{n=1}^\infty\frac{(-1)^n}{\sqrt n}$ absolutely or conditionally convergent?",
            ["Conditionally convergent"],
            ["It converges absolutely."],
        ),
        Example(
            r"Does $\int_0^1\frac{dx}{\sqrt x}$ converge?",
            ["Yes, it converges to 2."],
            ["It diverges.", "It converges to 1."],
        ),
        Example(
            r"Radius of convergence of $\sum_{n=1}^\infty\frac{n!x^n}{n^n}$",
            ["$R=e$"],
            ["$R=1$", r"$\infty$"],
        ),
        Example(
            r"Interval of convergence of $\sum_{n=1}^\infty\frac{(x+1)^n}{n4^n}$",
            ["$[-5,3)$", r"$-5\le x<3$"],
            ["$(-5,3)$", "$[-4,4)$"],
        ),
        Example(
            r"For which $p$ does $\int_1^\infty x^{-p}\,dx$ converge?",
            ["$p>1$"],
            ["$p<1$", r"$p\ge1$"],
        ),
        Example(r"Apply the root test to $\sum n/3^n$.", ["$L=1/3$, so it converges."], ["$L=3$."]),
        Example(r"Second partial sum of $\sum_{n=1}^\infty2^{-n}$", ["$3/4$"], ["$1/4$"]),
        Example(r"Find the sum of the series $\sum_{n=1}^\infty\frac{3}{4^n}$.", ["1"], ["4"]),
    ],
    known_words=rf"{_RADIUS}|{_SET}|series|reihe|série|serie|级数|integral|intégrale|or|oder|ou"
    r"|whether"
    r"|test|decide|power|geometric"
    r"|infinite|absolutely|conditionally|sum|what|justify|explain|why|alternating|telescoping"
    r"|harmonic|classify|apply|use|say|tell|conclude|approximated|maclaurin|taylor|represent\w*",
)
