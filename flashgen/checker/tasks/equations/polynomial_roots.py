"""What the coefficients of a polynomial say about its roots and, for a quadratic, its graph."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, get_defined_name, get_parameters, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.implication import draw_point
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.polynomials import Polynomial, expand_polynomial, find_polynomial_roots
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import snap_to_fraction
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_outcome, find_result, list_results, make_value_claim
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.equations._one_unknown import generate_set_claims
from flashgen.checker.toolkit.equations.goals import (
    Goal,
    find_wording_ambiguity,
    generate_goal_claims,
    select_asked,
)
from flashgen.checker.toolkit.equations.problem import Condition, Problem, is_algebraic
from flashgen.checker.toolkit.numerals import get_number_pattern

_DIGIT_COUNT = 40
_ROOTS = r"(?:roots?|solutions?|zeros?|lösung(?:en)?|nullstellen?|racines?|raíces|soluciones)"
_COUNT = r"how many|number of|nature of|wie ?viele|combien|cuántas"
_WORDS = (
    r"discriminante?|diskriminante|判别式|vertex|turning point|scheitel(?:punkt)?|sommet|vértice"
    r"|顶点|坐标|axis|symmetry|line|parabola|parabel|parabole|parábola|graph|curve|coordinates"
    r"|sum|product|summe|produkt|somme|produit|suma|producto|minimum|maximum|has|have|hat|be"
    r"|without|vieta(?:'s)?"
    rf"|formulas|use|using|cubic|completing|square|by|distinct|different|there|{_COUNT}|{_ROOTS}"
)
# How many real roots a quadratic has, and the comparison of its discriminant with 0 that says so.
_ROOT_CASES = {
    "<": r"no (?:real )?|(?:two )?(?:non-?real|complex|imaginary) (?:conjugate )?"
    r"|keine (?:reellen? )?",
    "=": r"(?:a |one |two )?(?:repeated|double|equal) (?:real )?|(?:exactly |only )?one (?:real )?"
    r"|a (?:unique|single) (?:real )?|genau eine ",
    ">": r"(?:two (?:distinct |different )?|distinct )(?:real )?|zwei ",
    "≥": r"real ",
}
_COUNT_WORDS = {
    0: r"(?:no|zero)(?: real)?(?= root| solution| zero|\W*\Z)|none|keine|aucune|ninguna",
    1: r"one|a (?:single|repeated|double)|eine",
    2: r"two(?! (?:distinct )?(?:complex|non-?real|imag|equal))|zwei|deux|dos",
    **{count: get_number_pattern(count) for count in (3, 4)},
}


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    yield from _generate_construction_claims(model)

    statements = [it for it in model.question.statements if collect_names(*it.operands)]
    posed = [it for it in statements if _read_polynomial(model, it)]
    posed = [it for it in posed if it.operators and not _is_blank(it)] or posed
    if len(posed) != 1 or len(statements) < len(model.question.statements):
        return
    (source,), polynomial = posed, _read_polynomial(model, posed[0])
    assert polynomial
    others = [it for it in statements if it is not source]
    names = collect_names(polynomial)
    variable = "x" if "x" in names else max(names)
    if others and not collect_names(*(it.operands[0] for it in others)) & names:
        yield from _generate_symmetric_claims(model, polynomial, variable, others)
    elif others:
        yield from _generate_parameter_claims(model, polynomial, variable, others)
    elif model.question.search(rf"(?:{_COUNT})") and len(names) == 1:
        yield from _generate_count_claims(model, polynomial, variable)
    elif goals := select_asked(model, _list_goals(model, polynomial, variable)):
        ambiguity = find_wording_ambiguity(model, _WORDS)
        if (
            "p"
            in collect_names(*(it for x in model.answer.statements for it in x.operands)) - names
        ):
            ambiguity = "the discriminant of x² + px + q may be (p/2)² - q"
        yield from generate_goal_claims(model, goals, ambiguity, model.conventions)


def _generate_construction_claims(model: NoteModel) -> Iterator[Claim]:
    """As in "Write a quadratic with roots 2 and -3"."""
    match = model.question.search(rf"(?:with|has|whose|having) {_ROOTS}(?: are| at)? {{roots*}}")
    if not match or match.get_all("roots") != list(model.question.statements):
        return
    roots = [
        nodes.choose_sign(it.operands[-1], s) for it in match.get_all("roots") for s in (1, -1)
    ]
    last = model.answer.statements[-1] if model.answer.statements else None
    polynomial = _read_polynomial(model, last) if last else None
    if not (last and polynomial) or len(collect_names(polynomial)) > 1 or collect_names(*roots):
        return

    def decide_roots(budget: Budget) -> Decision:
        evaluator, (variable,) = Evaluator(budget=budget), collect_names(polynomial)
        for root in map(evaluator.evaluate_scalar, roots):
            if evaluator.bind({variable: root}).evaluate_scalar(polynomial) != 0:
                return Refuted(counterexample=f"it is not 0 at {format_value(root)}")
        return Verified("the roots were substituted")

    ambiguity = find_wording_ambiguity(
        model, f"{_WORDS}|whose|having|at|monic|integer|coefficients"
    )
    yield Claim(
        decide_roots, get_location(last), "", "", ambiguity, answers_question=True, covers=(last,),
        message="the polynomial lacks a root",
    )  # fmt: skip


def _is_blank(statement: Statement) -> bool:
    return isinstance(statement.operands[-1], nodes.Unparsed)


def _read_polynomial(model: NoteModel, statement: Statement) -> Expression | None:
    head, last = statement.operands[0], statement.operands[-1]
    if statement.operators not in ((), ("=",)) or get_defined_name(last) == "y":
        return None
    is_function = get_defined_name(head) == "y" or get_parameters(head)
    body = last if is_function or not statement.operators else nodes.make_difference(head, last)
    is_valid = is_algebraic(nodes.make_relation(body, "=", nodes.ZERO), model.conventions)
    is_compound = is_valid and collect_names(body) and not get_defined_name(body)
    return body if is_compound and "y" not in collect_names(body) else None


def _expand_polynomial(polynomial: Expression, variable: str, budget: Budget) -> Polynomial:
    """Expand with sample values for the parameters."""
    parameters = draw_point(sorted(collect_names(polynomial) - {variable}), 0)
    return expand_polynomial(polynomial, variable, Evaluator(budget=budget, bindings=parameters))


def _get_quadratic_coefficients(polynomial: Expression, variable: str) -> dict[str, Expression]:
    """Interpolate at -1, 0 and 1, which also works with parameters."""
    u, c, w = (substitute(polynomial, {variable: nodes.make_integer(it)}) for it in (-1, 0, 1))
    a, b = (fill_template(it, u=u, c=c, w=w) for it in ("(w+u)/2-c", "(w-u)/2"))
    return {"a": a, "b": b, "c": c}


def _list_goals(model: NoteModel, polynomial: Expression, variable: str) -> list[Goal]:
    def make_formula(template: str, sign: int = 0) -> Callable[[Budget], Expression]:
        def compute_expected(budget: Budget) -> Expression:
            coefficients = _expand_polynomial(polynomial, variable, budget)
            if len(coefficients) != 3 or coefficients[2].imag or coefficients[2].real * sign < 0:
                raise EvaluationError("it is not a quadratic of that kind")
            return fill_template(template, **_get_quadratic_coefficients(polynomial, variable))

        return compute_expected

    def apply_vieta(*, is_sum: bool) -> Callable[[Budget], Expression]:
        def compute_expected(budget: Budget) -> Expression:
            coefficients = _expand_polynomial(polynomial, variable, budget)
            if len(coefficients) == 3 and len(collect_names(polynomial)) > 1:
                return make_formula("-b/a" if is_sum else "c/a")(budget)
            degree = len(_list_simple_roots(model, polynomial, variable, budget))
            numerator = -coefficients[-2] if is_sum else coefficients[0] * (-1) ** degree
            return nodes.Quotient(nodes.Constant(numerator), nodes.Constant(coefficients[-1]))

        return compute_expected

    of_roots = rf"(?=(?: and(?: the)? product)?(?: of| der| des| de las)?(?: \w+){{0,3}} {_ROOTS})"
    is_about_roots = bool(model.question.search(rf"(?:sum\w*|produ\w+|somme){of_roots}"))
    vertex = "vertex(?! form)|turning point|scheitel(?:punkt)?|sommet|vértice|顶点(?:坐标)?"
    extremum = "c-b^2/(4a)"
    return [
        Goal("discriminant", "dis[ck]riminante?|判别式", make_formula("b^2-4a*c"), ["Δ", "D"]),
        Goal("vertex", vertex, make_formula(f"(-b/(2a), {extremum})"), is_point=True),
        Goal("axis", "(?:axis|line) of symmetry|axis", make_formula("-b/(2a)"), [variable]),
        Goal("minimum", "minimum value", make_formula(extremum, 1)),
        Goal("maximum", "maximum value", make_formula(extremum, -1)),
        *[
            Goal("sum of the roots", "sum(?:me|a)?|somme", apply_vieta(is_sum=True)),
            Goal("product of the roots", "produ(?:cto?|kt|it)", apply_vieta(is_sum=False)),
        ] * is_about_roots,
    ]  # fmt: skip


def _list_simple_roots(
    model: NoteModel, polynomial: Expression, variable: str, budget: Budget
) -> list[Scalar]:
    """Raise EvaluationError where it is a matter of convention which roots count."""
    coefficients = expand_polynomial(polynomial, variable, Evaluator(budget=budget))
    roots = find_polynomial_roots(coefficients, budget)
    words = model.question.words
    has_other_roots = any(it.imag for it in roots) and re.search(r"real|solution", words)
    if len(roots) != len(coefficients) - 1 or not roots or has_other_roots:
        raise EvaluationError("repeated or complex roots may or may not count")
    if re.search("positive|negative", words):
        raise EvaluationError("the question restricts the roots")
    return roots


def _generate_symmetric_claims(
    model: NoteModel, polynomial: Expression, variable: str, others: list[Statement]
) -> Iterator[Claim]:
    """As in "α and β are the roots of …. Find α² + β²"."""
    names = [name for it in others if (name := get_defined_name(it.operands[0]))]
    goals = [it for it in others if not get_defined_name(it.operands[0])]
    if len(goals) != 1 or any(it.operators and not _is_blank(it) for it in others):
        return
    goal = goals[0].operands[0]
    result = find_result(model, heads=[goal])
    if not (result and model.question.search(_ROOTS) and collect_names(goal) <= set(names)):
        return

    def compute_expected(budget: Budget) -> Expression:
        roots = _list_simple_roots(model, polynomial, variable, budget)
        if not len(roots) == len(names) < 5:
            raise EvaluationError("the question does not name each root")
        evaluator = Evaluator(backend=get_precise_backend(_DIGIT_COUNT), budget=budget)
        bindings = [dict(zip(names, it, strict=True)) for it in permutations(roots)]
        first, *rest = (evaluator.bind(it).evaluate_scalar(goal) for it in bindings)
        if not all(evaluator.backend.are_equal(first, it) for it in rest):
            raise EvaluationError("it depends on the order of the roots")
        if not is_exact(value := snap_to_fraction(evaluator.backend.normalize(first))):
            raise EvaluationError("its value is not a simple fraction")
        return nodes.Constant(value)

    ambiguity = find_wording_ambiguity(model, _WORDS)
    yield make_value_claim(
        model,
        compute_expected,
        goals[0].get_text(goal),
        result,
        model.conventions,
        ambiguity=ambiguity,
    )


def _generate_parameter_claims(
    model: NoteModel, polynomial: Expression, variable: str, others: list[Statement]
) -> Iterator[Claim]:
    """As in "For which k does … have a repeated root?"."""
    parameters = sorted(collect_names(polynomial) - {variable})
    cases = [
        (operator, pattern)
        for operator, words in _ROOT_CASES.items()
        if model.question.search(pattern := rf"(?:ha(?:s|ve|t)(?: \S)?) (?:{words}){_ROOTS}")
    ]
    if (
        len(parameters) != 1
        or not cases
        or any(
            it.operands[0] != nodes.Symbol(parameters[0])
            or it.operands[1:] not in ((), (nodes.REAL_NUMBERS,))
            for it in others
        )
    ):
        return
    operator, pattern = cases[0]
    coefficients = _get_quadratic_coefficients(polynomial, variable)
    relation = nodes.make_relation(fill_template("b^2-4a*c", **coefficients), operator, nodes.ZERO)
    signs = {"positive": ">", "negative": "<"}
    restrictions: list[Expression] = [
        nodes.make_relation(nodes.Symbol(parameters[0]), sign, nodes.ZERO)
        for word, sign in signs.items()
        if word in model.question.words
    ]
    is_understood = not find_wording_ambiguity(model, f"{pattern}|{_WORDS}|constant|so|exactly")
    asks_for_all = operator != "=" or "values" in model.question.words
    condition = Condition(relation, f"b^2-4ac {operator} 0")
    problem = Problem(
        [condition], restrictions, parameters, set(), model.conventions, is_understood, asks_for_all
    )

    def require_quadratic(budget: Budget) -> None:
        leading = expand_polynomial(coefficients["a"], parameters[0], Evaluator(budget=budget))
        if len(_expand_polynomial(polynomial, variable, budget)) != 3 or len(leading) != 1:
            raise EvaluationError("it is not a quadratic for every value of the parameter")

    if is_understood:
        yield from generate_set_claims(model, problem, require_quadratic)


def _generate_count_claims(
    model: NoteModel, polynomial: Expression, variable: str
) -> Iterator[Claim]:
    words = model.question.words
    if not model.question.search(_ROOTS) or re.search("positive|negative|complex|rational", words):
        return
    goals = select_asked(model, _list_goals(model, polynomial, variable)[:1])
    if goals and find_result(model, goals[0].label, goals[0].heads, needs_label=True):
        yield from generate_goal_claims(model, goals, "", model.conventions)
    outcome = find_outcome(model, _COUNT_WORDS)
    counts = [
        (int(it.location.text), True, it.location)
        for it in list_results(model)
        if not it.statement.operators and it.location.text in tuple("0123456789")
        if re.fullmatch(r"\W*", model.answer.split_at(it.statement)[0])
    ]
    if not (stated := counts[0] if counts else outcome) or not stated[1]:
        return
    count, _, location = stated

    def decide_count(budget: Budget) -> Decision:
        coefficients = _expand_polynomial(polynomial, variable, budget)
        roots = find_polynomial_roots(coefficients, budget)
        real_count = sum(not it.imag for it in roots)
        mentions_real = re.match(r"[\w ]{0,15}real", model.answer.text[location.start :].lower())
        is_real = mentions_real or re.search(r"real|reell|réel", words)
        has_repeated_root = len(roots) < len(coefficients) - 1 and "distinct" not in words
        pattern = _COUNT_WORDS.get(real_count)
        is_mentioned = not counts and pattern and Phrase(pattern).pattern.match(model.answer.words)
        if count == real_count or is_mentioned or (not is_real and count == len(coefficients) - 1):
            return Verified("the roots were computed")
        if not coefficients or (has_repeated_root and real_count < count < len(coefficients)):
            raise EvaluationError("a repeated root may count more than once")
        return Refuted(str(real_count))

    yield Claim(
        decide_count, location, r"\text{the number of real roots}",
        ambiguity=find_wording_ambiguity(model, _WORDS), answers_question=True,
    )  # fmt: skip


TASK = Task(
    "polynomial-roots",
    "The discriminant and vertex of a quadratic, and the number, sum and product of roots.",
    {
        "en": r"discriminant|vertex|turning point|of symmetry|m(?:in|ax)imum value|roots?"
        r"|solutions?|zeros",
        "de": r"diskriminante|scheitel(?:punkt)?|lösung(?:en)?|nullstellen",
        "fr": r"sommet|racines",
        "es": r"discriminante|vértice|raíces|soluciones",
        "zh": r"判别式|顶点",
    },
    generate_claims,
    [
        Example("Discriminant of $2x^2+3x-1$", ["17", "$9+8=17$"], ["$9-8=1$"]),
        Example("Find the vertex of $y=-x^2+6x-4$.", ["$(3,5)$", "$S(3|5)$"], ["$(-3,5)$"]),
        Example(
            "Vertex and axis of symmetry of $f(x)=(x+1)^2-3$",
            ["Vertex $(-1,-3)$, axis $x=-1$"],
            ["Vertex $(-1,-3)$, axis $x=1$"],
        ),
        Example(
            "Sum and product of the roots of $2x^2-3x-8=0$",
            [r"Sum $\frac32$, product $-4$"],
            [r"Sum $-\frac32$, product $-4$", r"Sum $\frac32$, product $4$"],
        ),
        Example("Write a quadratic with roots 1 and -4.", ["$x^2+3x-4=0$"], ["$x^2-3x-4=0$"]),
        Example("Sum of the roots of $ax^2+bx+c=0$", ["$-b/a$"], ["$b/a$"]),
        Example(
            "How many real solutions does $x^2+x+1=0$ have?",
            ["None.", "0", "No real solutions, but two complex ones."],
            ["Two.", "1"],
        ),
        Example(
            r"$r$ and $s$ are the roots of $x^2-3x+1=0$. Find $\frac1r+\frac1s$.", ["3"], ["-3"]
        ),
        Example("For which $m$ does $x^2+4x+m=0$ have no real roots?", ["$m>4$"], ["$m<4$"]),
        Example(
            "Find the values of $p$ for which $x^2+px+4=0$ has equal roots.",
            [r"$p=\pm4$"],
            ["$p=4$", r"$p=\pm2$"],
        ),
    ],
)
