"""Each equation or inequality of a derivation follows from those before it."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import implication
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import (
    collect_all_names,
    collect_names,
    get_defined_name,
    substitute,
)
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.implication import Inclusion, RootFinder, SolutionComparison
from flashgen.algebra.precision import collect_numbers, count_decimal_places, is_literal
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import inline_definitions, is_periodic
from flashgen.algebra.sets import make_set_evaluator
from flashgen.algebra.units import get_multiplier
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.report import format_quote
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.problem import (
    Problem,
    is_algebraic,
    is_linear,
    read_problem,
)

# Words that name an inference or an operation on both sides, and bring in no other fact.
_INFERENCE = Phrase(
    r"so|thus|w?hence|therefore|then|now|next|finally|giv\w+|gets?|getting|yield\w*|impl\w+|means?"
    r"|leav\w+|find|have|has|obtain\w*|see|follows|equivalent(?:ly)?|i\.e|reduces"
    r"|simplif\w+|expand\w*|factor\w*|rearrang\w+|solv\w+|divid\w+|multipl\w+|add\w*|subtract\w*"
    r"|squar\w+|cub\w+|combin\w+|collect\w*|distribut\w+|clear\w*|cancel\w*|isolat\w+"
    r"|complet\w+|tak\w+|rewrit\w+|also(?= *\Z)|somit|folgt|daraus|ergibt|donc|d'où|soit|luego"
    r"|entonces|所以|即|得|解得"
)
_FILLER = Phrase(
    r"we|us|it|this|that|which|the|an?|to|by|of|from|for|on|as|is|can|and|out|both|each|sides?|left"
    r"|right|hand|equation|inequality|quadratic|like|terms|roots?|cross|denominators?|fractions"
    r"|through|everything|first|must|brackets|parentheses|step|sich|mov\w+"
)
_ALTERNATIVE = r"[ ,]*(?:or|oder|ou|o|或)[ ,]*"
_CONJUNCTION = r"[ ,]*(?:and|und|et|y|,)[ ,]*"
_SIDE_CALCULATION = Phrase(
    r"if|when|case|check\w*|test\w*|try|let|suppos\w+|denominator|undefined|domain|axis|vertex"
    r"|critical|boundary|asymptote|at|except|need\w*|requir\w+"
)
_OTHER_ARITHMETIC = Phrase(r"matri(?:x|ces)|vectors?|base|digits?|group|operat(?:or|ion)s?")
# The card maps one equation to another, which need not follow from it.
_TRANSFORMATION = Phrase(
    r"shift\w*|reflect\w*|stretch\w*|translat\w+|transform\w*|rotat\w+|scal(?:e|ed|ing)|inverse"
    r"|swap\w*|replac\w+|differentiat\w+|derivatives?|integrat\w+|lineari[sz]\w+|implications?"
    r"|converse|contrapositive|vacuous\w*|update\w*"
)
_UNIT_RATIOS = (7, 12, 24, 60, 365, 3600, 3.6, 180 / math.pi, *(10**n for n in (1, 2, 3, 6, 9, 12)))
_MAX_PREMISE_COUNT = 10
_MAX_STEP_COUNT = 60
_MAX_NAME_COUNT = 6
_COMPATIBLE = (Inclusion.EQUAL, Inclusion.SUPERSET, Inclusion.SUBSET)
_UNRELATED = Unknown(Reason.UNBOUND_SYMBOL, "it may rest on other facts")


class _Step(Struct, frozen=True):
    statement: Statement
    relation: Relation

    @property
    def is_equation(self) -> bool:
        return self.relation.operators == ("=",)

    @property
    def is_solved(self) -> bool:
        left, *_, right = self.relation.operands
        pairs = ((left, right), (right, left))
        return any(isinstance(a, nodes.Symbol) and not collect_names(b) for a, b in pairs)


class _Inference(Struct, frozen=True):
    """The text presents `step` as a consequence of `premise`, if there is one."""

    model: NoteModel
    problem: Problem | None
    step: _Step
    premise: _Step | None
    earlier: Sequence[_Step]
    has_alternative: bool
    finder: RootFinder


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.classifications) < 2:
        return
    steps = [it for it in map(partial(_read_step, model), model.classifications) if it]
    if len(steps) < 2 or model.mentions(lexicon.MODULAR):
        return
    sides = (side for it in steps for side in it.relation.operands)
    if any(isinstance(it, nodes.Power) and it.exponent in (nodes.ZERO, nodes.ONE) for it in sides):
        return  # the superscripts are indices, as in x^0 = 1, x^1 = 3
    problem, finder = read_problem(model), RootFinder()
    problem = problem if problem and problem.is_understood else None
    premise = None
    for index, step in enumerate(steps[:_MAX_STEP_COUNT]):
        statement = step.statement
        if statement.field_name != "answer" or not index:
            continue
        previous = steps[index - 1]
        gap = _get_gap(model, previous.statement, statement)
        is_listed = step.is_solved and previous.is_solved and re.fullmatch(_CONJUNCTION, gap)
        is_alternative = bool(re.fullmatch(_ALTERNATIVE, gap) or is_listed)
        if not is_alternative:
            is_solving = bool(problem) or any(
                it.is_solved and it.is_equation for it in steps[index:]
            )
            premise = previous if _is_inference(gap, previous, step, is_solving) else None
        elif not (
            previous.is_equation and step.is_equation and previous.is_solved == step.is_solved
        ):
            premise = None
        if not (premise or problem):
            continue
        after = model.answer.split_at(statement)[1]
        has_alternative = is_alternative or bool(
            re.match(rf"(?:{_ALTERNATIVE}|{_CONJUNCTION}){PLACEHOLDER}", after)
        )
        earlier = steps[max(index - _MAX_PREMISE_COUNT, 0) : index]
        inference = _Inference(model, problem, step, premise, earlier, has_alternative, finder)
        source = format_quote(premise.statement.text) if premise else "the question"
        yield Claim(
            partial(_decide_step, inference),
            get_location(statement),
            "",
            "",
            model.classifications[statement].ambiguity,
            is_optional=True,
            covers=(statement, premise.statement) if premise else (statement,),
            rule="wrong-solution",
            message=f"{format_quote(statement.text)} does not follow from {source}",
        )


def _read_step(model: NoteModel, statement: Statement) -> _Step | None:
    operands, operators = statement.operands, statement.operators
    if statement.field_name not in ("given", "question", "answer") or statement.clause.modulus:
        return None
    if set(operators) <= {"=", "≈"}:
        is_value = isinstance(operands[0], nodes.Symbol) and not collect_names(operands[1])
        right = operands[1] if is_value else operands[-1]
        if is_value and isinstance(right, nodes.Quantity) and get_multiplier(right.unit) == 1:
            right = right.operand
        relation = nodes.make_relation(operands[0], "=", right)
    elif set(operators) <= nodes.ORDER_OPERATORS:
        relation = Relation(operands, operators)
    else:
        return None
    is_scalar = not nodes.contains_node(relation, (nodes.Tuple, nodes.Matrix, nodes.FiniteSet))
    is_whole = statement.is_start_complete and statement.is_end_complete
    if not (is_scalar and is_whole and 0 < len(collect_names(relation)) <= _MAX_NAME_COUNT):
        return None
    return _Step(statement, relation) if is_algebraic(relation, model.context) else None


def _get_gap(model: NoteModel, previous: Statement, statement: Statement) -> str:
    """Return the words between two statements, or "¶" if a relation or a field's end is there."""
    if previous.field is not statement.field:
        return "¶"
    passage = model.answer
    gap = passage.split_at(statement)[0][len(passage.split_at(previous)[0]) + 1 :]
    return "¶" if any(it.operators for it in passage.decode(gap)) else gap


def _is_inference(gap: str, previous: _Step, step: _Step, is_solving: bool) -> bool:
    rest = _FILLER.pattern.sub("", _INFERENCE.pattern.sub("", gap))
    if (
        re.search(r"[^\W_]|¶", rest)
        or previous.is_solved
        or previous.is_equation != step.is_equation
    ):
        return False
    if re.search("[⇒⇔→⟹]", gap) or _INFERENCE.is_in(gap):
        return True
    # Without words, rows in several unknowns may be the equations of a system.
    is_row = not re.search(r"[^\W_]|[,;]", gap) and "⎵" not in step.statement.clause.separator
    is_table = previous.relation.operands[0] == step.relation.operands[0] and is_literal(
        previous.relation.operands[1]
    )
    has_one_unknown = len(collect_names(previous.relation, step.relation)) == 1
    return is_solving and is_row and has_one_unknown and not is_table


def _get_tolerance(step: _Step, premise: _Step) -> float:
    """Return the relative error that rounding in `step` may cause."""
    known = {it.digits for it in collect_numbers(premise.relation)}
    is_approximate = "≈" in step.statement.operators or "…" in step.statement.clause.tokens[-1]
    rounded = [
        it
        for it in collect_numbers(step.relation)
        if (count_decimal_places(it) or is_approximate) and it.digits not in known
    ]
    units = [1 / max(float(it.digits.replace(".", "")[:15]), 1) for it in rounded]
    return 1e-9 + 0.05 * is_approximate + sum(units) * (1 if step.is_solved else 3)


def _cancel_factors(equation: Expression, kept: set[str], evaluator: Evaluator) -> Expression:
    """Remove the names other than `kept` if they cancel, as m does in mgh = mv²/2."""
    dropped = collect_names(equation) - kept
    points = (implication.draw_point(sorted(dropped), seed) for seed in (0, 1))
    one, other = (
        substitute(equation, {name: nodes.Constant(value) for name, value in point.items()})
        for point in points
    )
    assert isinstance(one, Relation) and isinstance(other, Relation)
    can_cancel = dropped and kept and implication.are_proportional(one, other, evaluator)
    return one if can_cancel else equation


def _compare_steps(
    model: NoteModel, premise: _Step, step: _Step, evaluator: Evaluator, finder: RootFinder
) -> list[SolutionComparison]:
    """Return one comparison for each convention. Raise EvaluationError if there is none."""
    relations = [premise.relation, step.relation]
    known = model.get_context(premise.statement).definitions
    functions = {name: it for name, it in known.items() if it.parameters}
    heads = [get_defined_name(it.operands[0]) for it in model.classifications]
    # A name that is defined twice may belong to another case.
    stable = {name: it for name, it in known.items() if heads.count(name) < 2}
    is_definition = get_defined_name(premise.relation.operands[0])
    for definitions in (functions,) if is_definition else (functions, stable):
        first, second = (inline_definitions(it, definitions, "") for it in relations)
        if collect_names(first) == collect_names(second):
            break
    first = (
        _cancel_factors(first, collect_names(second), evaluator) if premise.is_equation else first
    )
    names = collect_names(first)
    if not names or names != collect_names(second) or premise.is_equation != step.is_equation:
        raise EvaluationError("their symbols differ")
    if any("(" in name for name in names):
        raise EvaluationError("a function is defined in pieces")
    assert isinstance(first, Relation) and isinstance(second, Relation)
    if not step.is_equation:
        if len(names) > 1:
            raise EvaluationError("an inequality in several symbols is not supported")
        return implication.compare_inequalities(first, second, evaluator)
    tolerance = _get_tolerance(step, premise)
    signs = (1, -1) if nodes.contains_node(nodes.Tuple((first, second)), nodes.PlusMinus) else (1,)
    variants = [[nodes.choose_sign(it, sign) for sign in signs] for it in (first, second)]
    return [
        implication.compare_equations(before, after, evaluator, tolerance, finder)
        for before in variants[0]
        for after in variants[1]
        if isinstance(before, Relation) and isinstance(after, Relation)
    ]


def _decide_step(inference: _Inference, budget: Budget) -> Decision:
    model, step, premise = inference.model, inference.step, inference.premise
    evaluator = make_set_evaluator(model.conventions, budget)
    evaluator = Evaluator({}, evaluator.backend, budget, evaluator.choices, is_real=True)
    failure = None
    if step.is_equation and implication.is_identity(step.relation, evaluator):
        return _UNRELATED
    others = [it for it in reversed(inference.earlier) if it is not premise]
    for candidate in [premise, *others] if premise else others:
        is_posed = bool(inference.problem) and candidate.statement.field_name == "question"
        # A scan for roots is slow, so it is made only where it can bear on a refutation.
        is_decisive = candidate is premise or bool(failure or inference.problem)
        finder = replace(inference.finder, allows_scan=is_decisive)
        try:
            comparisons = _compare_steps(model, candidate, step, evaluator, finder)
        except EvaluationError:
            budget.spend(1)
            continue
        if _needs_equivalence(inference, candidate):
            is_compatible = comparisons[0].inclusion is Inclusion.EQUAL
        else:
            is_compatible = any(it.inclusion in _COMPATIBLE for it in comparisons)
        if is_compatible:
            is_proven = comparisons[0].inclusion in _COMPATIBLE
            return Verified("it follows from an earlier step") if is_proven else _UNRELATED
        if candidate is premise or (is_posed and not failure and _is_on_main_line(inference)):
            failure = candidate, comparisons[0]
    if step.is_equation and (decision := _decide_jointly(inference, evaluator, bool(failure))):
        return decision
    if not failure or _is_ambiguous(inference, *failure):
        return _UNRELATED
    comparison = failure[1]
    values = ", ".join(f"{name} = {format_value(it)}" for name, it in comparison.witness.items())
    subject = "the earlier one" if comparison.is_lost else "this one"
    return Refuted(counterexample=f"{values} satisfies only {subject}")


def _needs_equivalence(inference: _Inference, premise: _Step) -> bool:
    """The steps that solve one linear inequality, or a chain of two, keep its solution set."""
    problem = inference.problem
    if (
        not problem
        or not problem.is_inequality
        or problem.restrictions
        or inference.has_alternative
    ):
        return False
    relations = [premise.relation, inference.step.relation]
    if len(problem.conditions) > 1 or len({len(it.operators) for it in relations}) > 1:
        return False
    posed = problem.conditions[0].relation
    is_unfolded = len(relations[1].operators) == 2  # as |x| < 1 is in -1 < x < 1
    is_exact = _get_tolerance(inference.step, premise) < 1e-6
    return is_exact and is_linear(*relations) and (is_linear(posed) or is_unfolded)


def _is_on_main_line(inference: _Inference) -> bool:
    """Return whether a step without a stated premise restates the question's problem."""
    model, step = inference.model, inference.step
    sentence = re.split(r"\. ", model.answer.split_at(step.statement)[0])[-1]
    is_side = _SIDE_CALCULATION.is_in(sentence) or inference.has_alternative
    is_inequality = not step.is_equation and len(inference.earlier) > 1
    return not (step.is_solved or is_side or is_inequality)


def _decide_jointly(
    inference: _Inference, evaluator: Evaluator, has_failure: bool
) -> Decision | None:
    """Test an equation on common solutions of the earlier ones, as after a substitution."""
    model, step, problem = inference.model, inference.step, inference.problem
    functions = {name: it for name, it in model.context.definitions.items() if it.parameters}
    evaluator = Evaluator(functions, evaluator.backend, evaluator.budget, evaluator.choices)
    equations = [it.relation for it in inference.earlier if it.is_equation]
    if (
        problem
        and problem.unknowns[1:]
        and problem.is_linear
        and not (problem.parameters or problem.is_inequality)
        and collect_names(step.relation) <= set(problem.unknowns)
    ):
        return _decide_in_system(inference, problem, evaluator)
    names = sorted(collect_names(*equations, step.relation))
    if len(names) < 2 or not (has_failure or problem):
        return None
    points = implication.find_common_solutions(equations, names, evaluator)
    holds = [implication.is_nearly_satisfied(step.relation, it, evaluator, 1e-4) for it in points]
    if holds and all(holds):
        return Verified("it holds at the common solutions of the earlier equations")
    # Equations without a common solution belong to different cases, and any may have been used.
    is_single = len(collect_names(step.relation)) == 1
    return _UNRELATED if any(holds) or not (holds or is_single) else None


def _decide_in_system(inference: _Inference, problem: Problem, evaluator: Evaluator) -> Decision:
    """Every consequence of a linear system holds at its solutions."""
    step = inference.step
    evaluator = Evaluator(problem.context.definitions, evaluator.backend, evaluator.budget)
    posed = [it.relation for it in problem.conditions]
    points = implication.find_common_solutions(posed, problem.unknowns, evaluator)
    tolerance = 1e-6 + _get_tolerance(step, inference.earlier[0])

    def is_satisfied_by_values(relation: Relation) -> bool:
        return all(
            implication.is_nearly_satisfied(relation, it, evaluator, tolerance) for it in points
        )

    if points and is_satisfied_by_values(step.relation):
        return Verified("it holds at the solution of the system")
    earlier = [it.relation for it in inference.earlier if it.is_equation]
    is_first = all(
        collect_names(it) <= set(problem.unknowns) and is_satisfied_by_values(it) for it in earlier
    )
    if not (points and is_first and _is_on_main_line(inference)):
        return _UNRELATED
    values = ", ".join(f"{name} = {format_value(round(it, 6))}" for name, it in points[0].items())
    return Refuted(counterexample=f"it is false for the solution {values}")


def _may_be_adjusted(model: NoteModel, step: _Step, comparison: SolutionComparison) -> bool:
    """Return whether a result may have been rounded to a whole number, or be in another unit."""
    number = nodes.strip_negation(step.relation.operands[-1])
    if not (step.is_solved and isinstance(number, nodes.Number) and len(comparison.witness) == 1):
        return False
    (root,), value = comparison.witness.values(), float(number.digits[:300])
    if not (comparison.is_lost and root and value and 1e-100 < abs(root) < 1e100):
        return False
    exact = float(abs(root))
    is_fractional = not math.isclose(exact, round(exact))
    if is_fractional and number.digits.isdigit() and abs(exact - value) < max(1, value / 25):
        return True
    after = model.answer.split_at(step.statement)[1]
    has_unit = isinstance(step.statement.operands[-1], nodes.Quantity) or re.match(
        r" ?[^\W\d]", after
    )
    ratio = max(exact / value, value / exact)
    ratios = _UNIT_RATIOS if has_unit else (100, 180 / math.pi)
    return any(math.isclose(ratio, it, rel_tol=0.02) for it in ratios)


def _is_ambiguous(inference: _Inference, premise: _Step, comparison: SolutionComparison) -> bool:
    """Return whether a step that fails may still be right under some convention."""
    model, step = inference.model, inference.step
    both = nodes.Tuple((premise.relation, step.relation))
    names = collect_names(both)
    parts = nodes.walk(both)
    has_convention = any(
        isinstance(it, nodes.Degrees | nodes.Percent | nodes.Ambiguous)
        or (isinstance(it, nodes.Call) and (it.function == "log" or it.function.startswith("arc")))
        for it in parts
    )
    is_angle = any(
        is_periodic(premise.relation, it) != is_periodic(step.relation, it) for it in names
    )
    bases = [it.base for it in parts if isinstance(it, nodes.Power)]
    is_e_a_variable = parts.count(nodes.Symbol("e")) > bases.count(nodes.Symbol("e"))
    # `i` in a premise may be an index or a rate.
    constants = collect_all_names(premise.relation if step.is_solved else both) & set("i∞")
    is_list = re.search(r"\d,\d", step.statement.text)
    is_approximation = len(names) > 1 and "≈" in step.statement.operators
    if has_convention or is_angle or is_e_a_variable or constants or is_list or is_approximation:
        return True
    if not inference.problem and (
        model.mentions(_TRANSFORMATION) or _may_be_adjusted(model, step, comparison)
    ):
        return True
    if not step.is_equation:
        return _get_tolerance(step, premise) > 1e-6
    is_rational = not any(isinstance(it, nodes.Call) for it in nodes.walk(premise.relation))
    is_rounded = step.is_solved and model.mentions(lexicon.ROUNDING)
    return (
        (comparison.inclusion is Inclusion.OVERLAPPING and not comparison.is_like_for_like)
        or (inference.has_alternative and not is_rational)
        or (is_rounded and _get_tolerance(step, premise) < 1e-6)
        or (len(names) > 1 and model.mentions(_OTHER_ARITHMETIC))
    )


TASK = Task(
    "derivation",
    "Each equation or inequality in the working follows from those before it.",
    {},
    generate_claims,
    [
        Example(
            "Solve $5(x-1)=2x+7$.",
            ["$5x-5=2x+7$, so $3x=12$ and $x=4$."],
            ["$5x-1=2x+7$, so $x=4$.", r"$5x-5=2x+7\Rightarrow 3x=2$. The answer is 4."],
        ),
        Example(
            "Solve $x^2+2x=15$.",
            ["$(x+5)(x-3)=0$, so $x+5=0$ or $x-3=0$: $x=-5$ or $x=3$."],
            ["$(x+5)(x+3)=0$, so $x=-5$ or $x=3$."],
        ),
        Example("Solve $4-2x>10$.", ["$-2x>6$, so $x<-3$."], ["$-2x>14$, so $x<-3$."]),
        Example(
            "Solve $2x+y=7$, $x-y=2$.",
            ["Adding them, $3x=9$. So $x=3$, $y=1$."],
            ["Adding them, $3x=5$. So $x=3$, $y=1$."],
        ),
        Example(
            "A number and its double add up to 21. Which is it?",
            incorrect=[r"\begin{align*}n+2n&=21\\ \\3n&=21\\n&=8\end{align*}"],
            not_refuted=["$n+2n=21$, so $n=7$. Similarly, $n+3n=20$ gives $n=5$."],
        ),
        Example("How many vans are needed?", not_refuted=["$8v=30$, so $v=4$"]),
        Example("Find the current.", not_refuted=["$6=2000I$, so $I=3$ mA"]),
        Example("Reflect the line.", not_refuted=[r"$y=3x+1\Rightarrow y=-3x+1$"]),
        Example("Find the speed.", incorrect=[r"$mgh=\frac12mv^2$, so $v=\sqrt{gh}$"]),
        Example(
            "Eliminate the brackets.",
            incorrect=[r"$2(a+b)=a+6\implies a+b=6$"],
            not_refuted=[r"With $q=1-p$: $p+2q=3p\implies 2-p=3p\implies p=\frac12$"],
        ),
    ],
)
