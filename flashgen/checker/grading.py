r"""Grading a typed answer against a card's `\boxed` result, by the checker's decision procedure."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import permutations

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.budget import Budget
from flashgen.algebra.constraints import have_proportional_numerators, holds_on_solutions
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide, decide_equality
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import (
    collect_all_names,
    collect_free_names,
    collect_names,
    get_defined_name,
    substitute,
)
from flashgen.algebra.errors import DomainError, EvaluationError, ShapeError
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.linear import pair_entries
from flashgen.algebra.names import USUAL_INTEGERS
from flashgen.algebra.parser.formula import Clause, parse_formula
from flashgen.algebra.sets import (
    EMPTY_SET,
    decide_set_equality,
    is_set,
    is_set_or_pair,
    list_boundary_points,
    list_set_interpretations,
    make_set_evaluator,
)
from flashgen.algebra.units import collect_units
from flashgen.analysis import lexicon
from flashgen.analysis.conventions import CardText, read_conventions
from flashgen.checker.answer_notation import depends_on_notation
from flashgen.checker.typed_answers import (
    UNNAMED_LABEL,
    Answer,
    is_inequality,
    read_boxed_answer,
    read_typed_answer,
)
from flashgen.model.cards import Card, get_plain_text
from flashgen.model.parts import Math, Parts, flatten_clozes
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Command, walk_nodes

_APPROXIMATION_BEFORE = re.compile(r"(?:\\approx|\\simeq|≈)\s*\Z")
_NOTATION = (
    nodes.Negation, nodes.Percent, nodes.Degrees, nodes.Quantity, nodes.Tuple, nodes.Matrix,
    nodes.Ambiguous, nodes.Quotient,
)  # fmt: skip
_ARBITRARY_CONSTANT = re.compile(r"[CcK](?:_\d)?")
_REQUIRED_ORDER = lexicon.Phrase(
    r"in (?:\w+ing |that |this )?order|ascending|descending|sort(?:ed)?|respectively"
    r"|(?:first|next) \w+ terms|(?:small|large)est to \w+est"
)
_MIN_SIGNIFICANT_DIGITS = 3  # of a decimal that is typed for an exact answer
_MAX_ITEM_COUNT = 6


class Grade(Enum):
    """From the best to the worst."""

    RIGHT = auto()
    COARSE = auto()  # right, but to fewer digits than the card's answer
    UNSIMPLIFIED = auto()  # has the right value, but is not simplified
    UNDECIDED = auto()  # neither equal nor refuted: the learner grades the answer
    WRONG = auto()
    UNREADABLE = auto()


def get_expected_answer(card: Card) -> str | None:
    """Return the TeX of the one box that the back adds, with any `≈` before it, if it parses."""
    visible_boxes = _find_boxes(card.front)
    boxes = [box for box in _find_boxes(card.back) if box not in visible_boxes]
    return boxes[0] if len(boxes) == 1 and read_boxed_answer(boxes[0]) else None


def _find_boxes(parts: Parts) -> list[str]:
    return [
        "≈" * bool(_APPROXIMATION_BEFORE.search(part.tex, max(node.start - 12, 0), node.start))
        + part.tex[node.arguments[0].inner_start : node.arguments[0].inner_end]
        for part in flatten_clozes(parts)
        if isinstance(part, Math)
        for node in walk_nodes(parse_tex(part.tex))
        if isinstance(node, Command) and node.name == "boxed" and node.arguments
    ]


def grade_answer(typed: str, expected: str, front: Parts = ()) -> Grade:
    """`front` says what the symbols are, as in "invertible matrices A and B"."""
    card = CardText(f"{get_plain_text(front)} {expected}")
    # A typed answer has its usual meaning only: `sin 30` is not in degrees unless it says so.
    context = read_conventions(card)
    context = Context(choices={"σ": 0, **context.choices}, has_matrices=context.has_matrices)
    clauses = _list_clauses(front)
    grades = {
        _grade_interpretation(typed, boxed, card, clauses, context)
        for boxed in _list_interpretations(expected, card, clauses)
    }
    return grades.pop() if len(grades) == 1 else Grade.UNDECIDED


def _list_interpretations(expected: str, card: CardText, front: list[Clause]) -> list[Answer]:
    """`x=2,5` is one number with a decimal comma, or two roots. The question may tell which."""
    decimal, separate = (read_boxed_answer(expected, is_list=it) for it in (False, True))
    assert decimal
    if not separate or len(separate.items) <= len(decimal.items):
        return [decimal]
    if solutions := [it for it in (decimal, separate) if _solves_question(it, front)]:
        return solutions
    digits = [it.digits for it in precision.collect_numbers(*separate.items)[1:]]
    if any(len(it) > 2 or (len(it) > 1 and it[0] == "0") for it in digits):
        return [decimal]  # as in 1,500 and 2,05
    if card.mentions(lexicon.SEVERAL_VALUES):
        return [separate]
    return [decimal, separate] if any(decimal.labels) else [decimal]


def _solves_question(answer: Answer, front: list[Clause]) -> bool:
    """Return whether each item satisfies an equation of the question in one unknown."""
    for equation in (it.expression for it in front if it.operators == ("=",)):
        if isinstance(equation, Relation) and len(names := collect_names(equation)) == 1:
            contexts = (Context().define({min(names): it}) for it in answer.items)
            if all(isinstance(decide(equation, it, Budget()), Verified) for it in contexts):
                return True
    return False


def _grade_interpretation(
    typed: str, boxed: Answer, card: CardText, front: list[Clause], context: Context
) -> Grade:
    if not (answer := read_typed_answer(typed, boxed)):
        return Grade.UNREADABLE
    grader = _Grader(context, boxed.is_rounded, is_interval=card.mentions(lexicon.INTERVAL))
    try:
        grade = grader.grade(answer, boxed, is_ordered=card.mentions(_REQUIRED_ORDER))
    except EvaluationError:
        return Grade.UNDECIDED
    if depends_on_notation(answer, boxed, card, is_equal=grade is Grade.RIGHT):
        return Grade.UNDECIDED
    posed = {_normalize(it) for clause in front for it in (*clause.operands, clause.expression)}
    typed_form, boxed_form = (_normalize(it.items[0]) for it in (answer, boxed))
    is_retyped = typed_form != boxed_form and typed_form in posed
    has_other_subject = (
        card.mentions(lexicon.REARRANGEMENT)
        and boxed.labels[0] not in ("", UNNAMED_LABEL, *answer.labels)
        and bool(collect_names(*answer.items) & {boxed.labels[0]})
        and nodes.Symbol(boxed.labels[0]) not in nodes.get_children(answer.get_relation(0))
    )
    is_unfinished = is_retyped or has_other_subject
    return Grade.UNSIMPLIFIED if grade is Grade.RIGHT and is_unfinished else grade


def _list_clauses(parts: Parts) -> list[Clause]:
    formulas = (part.tex for part in flatten_clozes(parts) if isinstance(part, Math))
    return [clause for tex in formulas for clause in parse_formula(tex)]


def _normalize(node: Expression) -> Expression:
    """Return a tree that is the same for `2*x` as for `2x`."""
    return nodes.transform(
        nodes.get_default_parse(node),
        lambda part: replace(part, operator="") if isinstance(part, nodes.Product) else part,
    )


def _get_worst(grades: Sequence[Grade]) -> Grade:
    return max(grades, key=lambda grade: grade.value, default=Grade.RIGHT)


def _convert(decision: Decision) -> Grade:
    if isinstance(decision, Unknown):
        return Grade.UNDECIDED
    return Grade.RIGHT if isinstance(decision, Verified) else Grade.WRONG


class _Grader:
    def __init__(self, context: Context, is_rounded: bool, *, is_interval: bool) -> None:
        self._context, self._is_rounded, self._is_interval = context, is_rounded, is_interval
        self._budget = Budget()

    def grade(self, typed: Answer, boxed: Answer, *, is_ordered: bool = False) -> Grade:
        """Match the items in any order, unless `is_ordered` or they stand for labeled ones."""
        if variable := _find_inequality_variable(typed, boxed):
            return self._grade_solution_set(typed, boxed, variable)
        if len(typed.items) != len(boxed.items):
            has_conditions = any(isinstance(it, Relation) for it in (*typed.items, *boxed.items))
            return Grade.UNDECIDED if has_conditions else Grade.WRONG
        if len(boxed.items) > _MAX_ITEM_COUNT:
            return Grade.UNDECIDED
        is_positional = (is_ordered or len(set(boxed.labels)) > 1) and not any(typed.labels)
        indexes = range(len(boxed.items))
        grades = [[self._grade_labeled(typed, i, boxed, j) for j in indexes] for i in indexes]
        orders = [indexes] if is_positional else permutations(indexes)
        results = (_get_worst([row[j] for row, j in zip(grades, it, strict=True)]) for it in orders)
        return min(results, key=lambda grade: grade.value)

    def _grade_solution_set(self, typed: Answer, boxed: Answer, variable: str) -> Grade:
        """Compare inequalities, intervals and their unions as sets of real numbers."""
        typed_set, boxed_set = (self._make_set(it, variable) for it in (typed, boxed))
        relation = nodes.make_relation(typed_set, "=", boxed_set)
        grade = _convert(decide_set_equality(relation, self._context, self._budget))
        if grade is Grade.WRONG and self._may_be_rounded(typed, boxed, (typed_set, boxed_set)):
            return Grade.UNDECIDED
        is_unsolved = _is_nonlinear(typed, variable) and not _is_nonlinear(boxed, variable)
        return Grade.UNSIMPLIFIED if grade is Grade.RIGHT and is_unsolved else grade

    def _make_set(self, answer: Answer, variable: str) -> Expression:
        """A comma between conditions means "and", unless nothing then satisfies them."""
        connectives = answer.connectives or ("∧",) * (len(answer.items) - 1)
        candidates = list_set_interpretations(answer.items, connectives, variable)
        for candidate in candidates[:-1]:
            is_empty = nodes.make_relation(candidate, "=", EMPTY_SET)
            if isinstance(decide_set_equality(is_empty, self._context, self._budget), Refuted):
                return candidate
        return candidates[-1]

    def _may_be_rounded(self, typed: Answer, boxed: Answer, sets: Sequence[Expression]) -> bool:
        """Return whether the bounds differ, but only as `n > 2` and `n ≥ 3` or roundings do."""
        evaluator = make_set_evaluator(self._context, self._budget)
        first, second = (list_boundary_points([it], evaluator) for it in sets)
        if len(first) != len(second):
            return False
        gaps = (abs(evaluator.backend.subtract(*it)) for it in zip(first, second, strict=True))
        items = (*typed.items, *boxed.items)
        is_integer = not USUAL_INTEGERS.isdisjoint(collect_names(*items))
        tolerance = 1 if is_integer else 0.05 if precision.has_decimals(*items) else 0
        return bool(0 < max(map(float, gaps), default=0) <= tolerance)

    def _grade_labeled(self, typed: Answer, typed_index: int, boxed: Answer, index: int) -> Grade:
        answers = (typed, typed_index), (boxed, index)
        (typed_label, typed_item), (label, item) = ((a.labels[i], a.items[i]) for a, i in answers)
        is_relation = isinstance(typed_item, Relation) or isinstance(item, Relation)
        if is_relation or len({typed_label, label} - {"", UNNAMED_LABEL}) > 1:
            if len(boxed.items) == 1 and not is_relation and not collect_names(typed_item, item):
                return self._grade_expression(typed_item, item)  # one value, under another name
            return self._grade_relation(*(a.get_relation(i) for a, i in answers))
        return self._grade_expression(typed_item, item)

    def _grade_relation(self, typed: Expression, expected: Expression) -> Grade:
        """Two equations or inequalities are equivalent if their differences are proportional."""
        if not (isinstance(typed, Relation) and isinstance(expected, Relation)):
            other = expected if isinstance(typed, Relation) else typed  # `x > 2` may be `(2, ∞)`
            may_be_set = is_set(other, {}) or isinstance(other, nodes.Tuple)
            return Grade.UNDECIDED if may_be_set else Grade.WRONG
        links = [_split_links(relation) for relation in (typed, expected)]
        if len(links[0]) != len(links[1]):
            return Grade.UNDECIDED
        orders = permutations(links[0][:_MAX_ITEM_COUNT])
        grades = (_get_worst(list(map(self._grade_link, order, links[1]))) for order in orders)
        return min(grades, key=lambda grade: grade.value)

    def _grade_link(self, typed: Relation, expected: Relation) -> Grade:
        differences = [nodes.make_difference(*it.operands) for it in (typed, expected)]
        if typed.operators != expected.operators:
            return Grade.WRONG
        names = collect_names(*differences)
        ratio = nodes.Quotient(*differences)
        elsewhere = substitute(ratio, {name: nodes.Symbol(f"{name}_□") for name in names})
        decision = decide_equality(ratio, elsewhere, self._context, self._budget)
        if isinstance(decision, Verified):
            sign = ">" if expected.operators[0] in "<≤" else "≠"
            positive = nodes.make_relation(ratio, sign, nodes.ZERO)
            return _convert(decide(positive, self._context, self._budget))
        if expected.operators == ("=",):
            is_scalar = not self._context.has_matrices
            if is_scalar and have_proportional_numerators(typed, expected, self._budget):
                return Grade.RIGHT  # as `a = F/m` is to `F = ma`
            follows = [
                holds_on_solutions(first, second, self._context, self._budget)
                for first, second in ((typed, expected), (expected, typed))
            ]
            return Grade.UNDECIDED if all(follows) or isinstance(decision, Unknown) else Grade.WRONG
        return Grade.WRONG if max(map(nodes.get_degree, differences)) <= 1 else Grade.UNDECIDED

    def _grade_expression(self, typed: Expression, expected: Expression) -> Grade:
        pair = nodes.get_default_parse(typed), nodes.get_default_parse(expected)
        is_unbounded = "∞" in collect_all_names(expected)
        has_pair = isinstance(pair[1], nodes.Tuple) and len(pair[1].operands) == 2
        if any(is_set(it, {}) for it in pair) or (has_pair and (self._is_interval or is_unbounded)):
            return self._grade_set(*pair)
        if collect_free_names(pair, {}):
            return self._grade_formula(pair[0], expected)
        try:
            return self._grade_value(pair[0], expected)
        except ShapeError:
            return Grade.WRONG
        except DomainError:
            return Grade.UNREADABLE

    def _grade_set(self, typed: Expression, expected: Expression) -> Grade:
        if isinstance(expected, nodes.FiniteSet) and isinstance(typed, nodes.Tuple):
            typed = nodes.FiniteSet(typed.operands)
        if precision.is_literal(typed) and not isinstance(typed, nodes.Tuple):
            typed = nodes.FiniteSet((typed,))
        if isinstance(typed, nodes.FiniteSet) and isinstance(expected, nodes.FiniteSet):
            lists = [tuple(dict.fromkeys(it.operands)) for it in (typed, expected)]
            return self.grade(*(Answer(items, ("",) * len(items)) for items in lists))
        relation = nodes.make_relation(typed, "=", expected)
        return _convert(decide_set_equality(relation, self._context, self._budget))

    def _grade_value(self, typed: Expression, expected: Expression) -> Grade:
        if isinstance(expected, nodes.Percent | nodes.Degrees) and type(typed) is not type(
            expected
        ):
            with_sign = self._grade_value(type(expected)(typed), expected)  # it may be left out
            if with_sign is not Grade.WRONG:
                return with_sign
        if len(collect_units(typed, expected)) > 1:
            context = replace(self._context, is_strict_about_units=True)
            return _convert(decide_equality(typed, expected, context, self._budget))
        if self._is_rounding(typed, expected, "units" if self._is_rounded else None, False):
            return Grade.UNSIMPLIFIED if _is_unsimplified(typed, expected) else Grade.RIGHT
        integers: precision.IntegerPrecision = "units" if type(typed) is nodes.Percent else "exact"
        if not self._is_rounding(expected, typed, integers, True):
            return Grade.WRONG
        digit_count = max(map(precision.count_significant_digits, precision.collect_numbers(typed)))
        is_precise = digit_count >= _MIN_SIGNIFICANT_DIGITS and not precision.is_literal(expected)
        return Grade.RIGHT if is_precise else Grade.COARSE

    def _is_rounding(
        self,
        exact: Expression,
        printed: Expression,
        integers: precision.IntegerPrecision | None,
        allows_truncation: bool,
    ) -> bool:
        """Without `integers`, `printed` states no precision, and must be equal."""
        evaluator = Evaluator(budget=self._budget, choices=self._context.choices)
        incremented = (integers and precision.increment_last_place(printed, integers)) or printed
        true, value, next_value = map(evaluator.evaluate, (exact, printed, incremented))
        units = [
            abs(evaluator.backend.subtract(*it)) if printed is not incremented else 0
            for it in pair_entries(value, next_value)
        ]
        return all(
            precision.is_rounding_of(
                evaluator.backend, *pair, unit, allows_truncation=allows_truncation
            )
            for pair, unit in zip(pair_entries(true, value), units, strict=True)
        )

    def _grade_formula(self, typed: Expression, expected: Expression) -> Grade:
        typed_names, names = collect_names(typed), collect_names(expected)
        if not names or any(len(name) > 2 and name.isalpha() for name in typed_names - names):
            return Grade.UNREADABLE
        grades = [
            self._grade_renamed(substitute(typed, renaming), expected)
            for renaming in _list_renamings(typed_names, names)
        ]
        return min(grades, key=lambda grade: grade.value)

    def _grade_renamed(self, typed: Expression, expected: Expression) -> Grade:
        context = replace(self._context, choices={ANGLE_CHOICE: 0, **self._context.choices})
        decision = decide_equality(typed, expected, context, self._budget)
        capitals = [name for name in collect_names(expected) if name[0].isupper()]
        if isinstance(decision, Verified) and len(capitals) > 1 and not context.has_matrices:
            as_matrices = replace(context, has_matrices=True)
            if isinstance(decide_equality(typed, expected, as_matrices, self._budget), Refuted):
                return Grade.UNDECIDED  # the card does not say whether its letters commute
        constants = set(filter(_ARBITRARY_CONSTANT.fullmatch, collect_names(expected)))
        if isinstance(decision, Refuted) and constants and constants <= collect_names(typed):
            # The same family may be parametrized differently, as `(x+1)²/2 + C` is.
            return self._grade_family(typed, expected, constants)
        operators = [
            set(map(type, nodes.walk(it))) & set(nodes.Binder.__subclasses__())
            for it in (typed, expected)
        ]
        has_call = "σ" in collect_names(typed) - collect_names(expected)
        is_unsimplified = isinstance(decision, Verified) and (
            operators[0] - operators[1] or has_call
        )
        return Grade.UNSIMPLIFIED if is_unsimplified else _convert(decision)

    def _grade_family(self, typed: Expression, expected: Expression, constants: set[str]) -> Grade:
        variables = collect_names(expected) - constants
        is_additive = (
            isinstance(expected, nodes.Sum) and get_defined_name(expected.operands[-1]) in constants
        )
        if len(constants) > 1 or len(variables) != 1 or not is_additive:
            return Grade.UNDECIDED
        slopes = [nodes.Derivative(it, min(variables)) for it in (typed, expected)]
        return _convert(decide_equality(slopes[0], slopes[1], self._context, self._budget))


def _find_inequality_variable(*answers: Answer) -> str:
    """Return the only variable, if both answers are sets or conditions and one is an inequality."""
    items = [item for answer in answers for item in answer.items]
    names = collect_names(*items) - {"ℝ"}
    has_conditions = all(
        any(is_inequality(x) or is_set_or_pair(x) for x in it.items) for it in answers
    )
    has_equations = any(isinstance(it, Relation) and not is_inequality(it) for it in items)
    is_set_comparison = any(map(is_inequality, items)) and has_conditions and not has_equations
    return min(names) if is_set_comparison and len(names) == 1 else ""


def _is_nonlinear(answer: Answer, variable: str) -> bool:
    parts = (it for it in nodes.walk(*answer.items) if variable in collect_names(it))
    return any(isinstance(it, nodes.Power | nodes.Call) for it in parts)


def _list_renamings(typed_names: set[str], names: set[str]) -> list[dict[str, Expression]]:
    """Return each way of giving the typed arbitrary constants the names of the expected ones."""
    constants = sorted(filter(_ARBITRARY_CONSTANT.fullmatch, names))[:3]
    candidates = sorted(typed_names - names.difference(constants))
    if not constants or len(candidates) != len(constants):
        return [{}]
    return [
        dict(zip(candidates, map(nodes.Symbol, it), strict=True)) for it in permutations(constants)
    ]


def _split_links(relation: Relation) -> list[Relation]:
    """Return each link, with `>` and `≥` turned round."""
    links = zip(relation.operands, relation.operators, relation.operands[1:], strict=False)
    reversals = {">": "<", "≥": "≤"}
    return [
        nodes.make_relation(b, reversals[it], a)
        if it in reversals
        else nodes.make_relation(a, it, b)
        for a, it, b in links
    ]


def _is_unsimplified(typed: Expression, expected: Expression) -> bool:
    """An exact answer such as `1/√2` has other forms, one operation longer. A number has none."""
    typed_count, count = _count_operations(typed), _count_operations(expected)
    is_mixed_number = isinstance(typed, nodes.Sum) and list(map(type, typed.operands)) == [
        nodes.Number,
        nodes.Quotient,
    ]
    has_arithmetic = [any(map(_is_arithmetic, nodes.walk(it))) for it in (typed, expected)]
    return typed_count > count + (count > 0 or is_mixed_number) or has_arithmetic == [True, False]


def _is_arithmetic(node: Expression) -> bool:
    is_operation = isinstance(node, nodes.Sum | nodes.Product) and not precision.is_literal(node)
    return is_operation and all(map(precision.is_literal, nodes.get_children(node)))


def _count_operations(node: Expression) -> int:
    """Count the operations, apart from those that only write a number."""
    children = nodes.get_children(node)
    if not children or (precision.is_literal(node) and not isinstance(node, _NOTATION)):
        return 0
    own_count = 0 if isinstance(node, _NOTATION) else max(len(children) - 1, 1)
    return own_count + sum(map(_count_operations, children))
