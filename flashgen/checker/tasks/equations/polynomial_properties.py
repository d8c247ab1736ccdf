"""The degree and other properties of a polynomial, and the gcd or lcm of two."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.symbolic import SYMBOLIC_BACKEND, load_sympy, run_sympy
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_all_names, collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.polynomials import Polynomial, divide_polynomials, expand_polynomial
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    list_answer_results,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector

_GCD = r"gcd|gcf|hcf|(?:greatest|highest) common (?:factor|divisor)"
_LCM = r"lcm|(?:least|lowest) common multiple"
_COMPLETION = r"(?:added|add) to .* square"
_WORDS = (
    rf"{_GCD}|{_LCM}|degree|leading|coefficient|constant|term|multiplicity|root|zero|at|must|be"
    r"|should|added|add|perfect|square|complete|trinomial|polynomials|monomials|get|sum"
    r"|coefficients|expansion|one|(?:an)?other|ha(?:s|ve)|third|remaining"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    yield from _claim_other_root(model)
    bodies = [it.body for it in problem.functions]
    names = collect_names(*bodies)
    if (
        not bodies
        or problem.equations
        or trees.compute_degree(nodes.Sum(tuple(bodies)), names) > 60
    ):
        return
    goals = []
    if bodies[1:] and problem.mentions(_GCD) != problem.mentions(_LCM):
        decide = partial(_decide_common, bodies, problem.mentions(_GCD))
        goals.append(Goal(r"\text{the result}", [], names=names, decide=decide))
    elif len(bodies) == len(names) == 1:
        numbers = [*problem.values.values(), *(it.value for it in problem.others)]

        def compute_property(
            measure: Callable[[Polynomial, Evaluator], object], budget: Budget
        ) -> Alternatives:
            evaluator = Evaluator(budget=budget)
            if not (polynomial := expand_polynomial(bodies[0], min(names), evaluator)):
                raise EvaluationError("it is the zero polynomial")
            return [[nodes.Constant(measure(polynomial, evaluator))]]

        measures: dict[str, Callable[[Polynomial, Evaluator], object]] = (
            {"multiplicity": partial(_count_multiplicity, numbers[0])} if len(numbers) == 1 else {}
        )
        if not numbers and len(model.question.statements) == 1:
            measures = {
                "degree": lambda it, _: len(it) - 1,
                "leading coefficient": lambda it, _: it[-1],
                "sum of (?:all )?(?:the )?coefficients": lambda it, _: sum(it),
                _COMPLETION: _compute_completion,
            }
        goals += [
            Goal(r"\text{the value}", partial(compute_property, measure), label=words)
            for words, measure in measures.items()
            if problem.mentions(words)
        ]
    if len(goals) == 1 or any(it.label in model.answer.words for it in goals):
        yield from claim_goals(model, goals, find_wording_ambiguity(model, _WORDS))


def _claim_other_root(model: NoteModel) -> Iterator[Claim]:
    """The second root of a quadratic, whose parameter the first root determines."""
    problem = read_problem(model)
    known = [*problem.values.values(), *(it.value for it in problem.others)]
    residuals = [*(it.residual for it in problem.equations), *(it.body for it in problem.functions)]
    is_asked = problem.mentions("(?:other|another|third|remaining) (?:root|zero|solution)")
    complex_roots = [it for it in known if "i" in collect_all_names(it)]
    if is_asked and not residuals and len(complex_roots) == 1 and problem.mentions("real"):
        goal = Goal(r"\text{the other root}", [[nodes.Call("conjugate", (complex_roots[0],))]])
        yield from claim_goals(model, [goal], find_wording_ambiguity(model, _WORDS))
    if not (is_asked and len(known) == len(residuals) == 1):
        return
    (residual,), parameters = residuals, collect_names(*residuals) - {"x"}
    if len(parameters) == 1 and trees.compute_degree(residual, parameters) == 1:
        value = trees.solve_affine(substitute(residual, {"x": known[0]}), min(parameters))
        residual = substitute(residual, {min(parameters): value})

    def compute_root(budget: Budget) -> Alternatives:
        evaluator = Evaluator(budget=budget)
        if len(polynomial := expand_polynomial(residual, "x", evaluator)) != 3:
            raise EvaluationError("it is not quadratic")
        total = nodes.Constant(evaluator.backend.divide(-polynomial[1], polynomial[2]))
        return [[trees.subtract_trees(total, known[0])]]

    results = [it for it in list_answer_results(model) if parameters.isdisjoint(it.heads)]
    goal = Goal(r"\text{the other root}", compute_root, "x(?:_2)?", "other root")
    yield from claim_goals(model, [goal], find_wording_ambiguity(model, _WORDS), results)


def _count_multiplicity(root: Expression, polynomial: Polynomial, evaluator: Evaluator) -> int:
    divisor, count = [-evaluator.evaluate_scalar(root), 1], 0
    while not (division := divide_polynomials(polynomial, divisor, evaluator.backend))[1]:
        polynomial, count = division[0], count + 1
    return count


def _compute_completion(polynomial: Polynomial, evaluator: Evaluator) -> object:
    if len(polynomial) != 3:
        raise EvaluationError("it is not quadratic")
    c, b, a = polynomial
    return evaluator.backend.divide(b * b - 4 * a * c, 4 * a)


def _decide_common(
    bodies: Sequence[Expression], is_divisor: bool, result: Vector, budget: Budget
) -> Decision:
    """The result may be monic, or have either sign."""
    sympy = load_sympy()
    symbols = {
        name: sympy.Symbol(f"x{index}") for index, name in enumerate(sorted(collect_names(*bodies)))
    }
    evaluator = Evaluator(backend=SYMBOLIC_BACKEND, budget=budget, bindings=symbols)

    def is_expected() -> bool:
        stated, *values = (
            SYMBOLIC_BACKEND.convert(evaluator.evaluate_scalar(it)) for it in (result[0], *bodies)
        )
        expected = (sympy.gcd_list if is_divisor else sympy.lcm_list)(values)
        forms = (expected, -expected, sympy.expand(expected).as_content_primitive()[1])
        return any(sympy.expand(stated - it) == 0 for it in forms)

    return Verified("recomputed") if run_sympy(is_expected, budget) else Refuted()


TASK = Task(
    "polynomial-properties",
    "The degree or leading coefficient of a polynomial, the multiplicity of a root, the constant "
    "that completes a square, or a gcd or lcm of polynomials.",
    {
        "en": (
            r"degree|leading|coefficients|multiplicity|added|add to"
            r"|(?:other|another|third|remaining) (?:root|zero|solution)"
            rf"|{_GCD}|{_LCM}"
        )
    },
    generate_claims,
    [
        Example("Degree of $x(x^3-1)^2$", ["7"], ["6"]),
        Example("Leading coefficient of $(1-3x)^3$", ["$-27$"], ["$-3$"]),
        Example("Multiplicity of $x=2$ in $(x^2-4)(x-2)$", ["2"], ["1"]),
        Example("What must be added to $x^2-8x$ to complete the square?", ["16"], ["64"]),
        Example("GCF of $8a^2b$ and $12ab^3$", ["$4ab$"], ["$4a^2b^3$"]),
        Example("One root of $x^2+bx-10=0$ is 2. Find the other root.", ["$-5$"], ["5"]),
    ],
)
