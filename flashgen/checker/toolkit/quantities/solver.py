"""Word problems: the amounts of a question select a law from a table, which is solved for the goal.

A law applies only if it takes every amount of the question, and accounts for every modifier.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import combinations, product

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.parser.tokens import SymbolTable
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_head_noun
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.numerals import NUMBER_WORD
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import (
    Expectation,
    list_signed_results,
    make_amount_claim,
    make_unchecked_claim,
    make_unit_claim,
    round_counts,
)
from flashgen.checker.toolkit.word_templates import get_template, get_word_template

_MAX_AMOUNT_COUNT = 7
_MAX_QUESTION_LENGTH = 420
_NUMBER_WORD = lexicon.Phrase(NUMBER_WORD)
_ALGEBRAIC_TYPES = (nodes.Binder, nodes.Matrix, nodes.FiniteSet, nodes.Statistic, nodes.Logic)
_SCALED_RESULT = r"\bin (?:units of #|hundreds|thousands|millions|billions|cents|pence)"
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "ln": "exp", "exp": "ln"}
_NAME = re.compile(r"(?<![A-Za-z])(?!pi\b)[A-Za-z]++(?:_\d)?(?!\()")
_ORDINAL_HINTS = {
    "1": r"(?:from|de|initial\w*(?: \w+){0,2}|original\w*(?: \w+){0,2}|was|von|[a-z]_?[1₁i] ?=) ?@",
    "2": r"(?:to|final(?: \w+){0,2}|new(?: \w+){0,2}|now|becomes|auf|[a-z]_?[2₂f] ?=) ?@",
}
# Things of which a problem needs two, so that the number is not one of its amounts.
_PAIRED_NOUNS = (
    r"(?:charge|point|town|plate|wire|slit|electron|proton|reservoir|temperature|place|hut|village"
    r"|train|car|cyclist|ship|spaceship|rocket|bus|tap|pipe|pump|bod|cit|sphere|end|polari)\w*"
)
_INAPPLICABILITY = (
    r"n't|\b(?:not|no longer|but|however|trick|careful|actually|relativist\w+|nicht|aber)\b"
)
_NOT_APPLICABLE = "the answer suggests that the usual law does not apply"
_SEVERAL_GOALS = (
    r"\b(?:and|und|et|y) (?:the|its|by|what|how|die|den|la|le|el|[a-z]+[.?])|\(b\)|\?.*\?"
)


class Variable(Struct, frozen=True):
    """`unit` may also be "%", "$", "1" for a number or a percentage, "n" for a bare number, or
    "X" or "Y" for anything that the variables with that letter have in common.

    `names` is a pattern for the words that ask for it, and starts with its title. In `hint`, `@`
    is the amount that probably has this role. `defaults` maps a pattern to the values it implies.
    `letters` are its conventional symbols, if they are not its name.
    """

    unit: str
    names: str = ""
    hint: str = ""
    defaults: Mapping[str, tuple[float, ...]] = {}
    is_difference: bool = False
    is_signed: bool = False
    letters: str = ""

    @property
    def title(self) -> str:
        return self.names.partition("|")[0] or "result"


class Table(Struct, frozen=True):
    """`laws` pairs an equation with conditions on the question, joined by ` & `.

    A condition is a template that must match. After `!` it must not, after `?` it may, and after
    `@` it applies to the request alone. `<x>` binds a variable. A match of `modifiers`, or in the
    request of `request_modifiers`, must lie inside the match of a condition. `x_1` and `x_2` are
    like the variable `x`. Signs are compared only for temperatures and signed variables.

    If no law applies, each is tried with one variable replaced by one of `definitions`.
    """

    variables: Mapping[str, Variable]
    laws: Sequence[tuple[str, str]]
    modifiers: str
    request_modifiers: str
    tolerance: float
    definitions: Sequence[tuple[str, str]] = ()

    def get_variable(self, name: str) -> Variable:
        return self.variables.get(name) or self.variables[name.partition("_")[0]]

    def list_letters(self, name: str) -> list[str]:
        stem, separator, index = name.partition("_")
        letters = (self.get_variable(name).letters or stem).split()
        return [f"{it}_{index}" for it in letters] if separator else letters


class Solution(Struct, frozen=True):
    """`values` lists the possible values of each variable but `goal`, in the variable's unit."""

    equation: str
    goal: str
    values: Mapping[str, Sequence[Fraction | float]]
    amounts: Mapping[str, Amount]
    score: float


@cache
def list_names(equation: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(equation)))


@cache
def _collect_stems(equation: str) -> frozenset[str]:
    """Return the variables of `equation`, without their indexes."""
    return frozenset(it.partition("_")[0] for it in list_names(equation))


@cache
def solve_equation(equation: str, goal: str) -> Expression:
    """Return `goal` in terms of the other variables. It occurs once in `equation`."""
    symbols = SymbolTable(_collect_stems(equation))
    value, node = (parse_expression(side, symbols) for side in equation.split("="))
    if value == nodes.Symbol(goal) or getattr(value, "name", "") == goal:
        return node
    while not isinstance(node := nodes.get_default_parse(node), nodes.Symbol):
        children = nodes.get_children(node)
        index = next(n for n, it in enumerate(children) if goal in collect_names(it))
        value = _invert_operation(node, index, value)
        node = children[index]
    return value


def _is_solvable(equation: str, goal: str) -> bool:
    names = _NAME.findall(equation)
    return goal == names[0] or ("_" not in goal and names.count(goal) == 1)


def _invert_operation(node: Expression, index: int, value: Expression) -> Expression:
    """Return the child at `index` of `node`, given that `node` equals `value`."""
    children = nodes.get_children(node)
    others = children[:index] + children[index + 1 :]
    match node:
        case nodes.Sum():
            return nodes.make_difference(value, nodes.Sum(others))
        case nodes.Product():
            return nodes.Quotient(value, nodes.Product((nodes.ONE, *others), "×"))
        case nodes.Quotient():
            return nodes.Quotient(others[0], value) if index else nodes.Product((value, *others))
        case nodes.Power() if index:
            return nodes.Quotient(nodes.Call("ln", (value,)), nodes.Call("ln", others))
        case nodes.Power():
            return nodes.Power(value, nodes.Quotient(nodes.ONE, *others))
        case nodes.Call(function="sqrt"):
            return nodes.Power(value, nodes.Number("2"))
        case nodes.Call(function=function):
            return nodes.Call(_INVERSES[function], (value,)) if function != "abs" else value
    return nodes.Negation(value)


def is_compatible(variable: Variable, amount: Amount) -> bool:
    if amount.is_word and amount.is_bare and variable.unit in ("X", "$"):
        return False  # a number word counts things, and is not a value like the others
    match variable.unit:
        case "X" | "Y":
            return amount.unit != "%" and amount.find_unit() is not None
        case "":
            return False
        case "%":
            return amount.unit == "%"
        case "$":
            return not amount.unit
        case "1" | "n":
            return amount.is_bare or (amount.unit, variable.unit) == ("%", "1")
    if variable.unit == "/m" and amount.is_bare:  # as in "500 turns per metre"
        return replace(amount, unit=amount.per_unit, per_unit="").has_dimension_of("m")
    if not amount.number and amount.is_bare:
        return variable.unit in ("m", "m/s", "rad/s")
    if variable.is_difference and amount.unit == "°":  # as in "warms by 10 degrees"
        return True
    if variable.unit == "rad" or amount.unit in ("°", "rad"):
        return amount.unit in ("°", "rad") and variable.unit == "rad"
    is_angular = [re.match("rad|rpm", it) is not None for it in (variable.unit, amount.unit)]
    is_same_kind = is_angular[0] == is_angular[1] or amount.unit == "rpm"
    return is_same_kind and not amount.currency and amount.has_dimension_of(variable.unit)


def get_conversion(variable: Variable, amount: Amount) -> tuple[Fraction | int, Fraction | int]:
    """Return the factor and the offset that take `amount` to the unit of `variable`."""
    if variable.unit in ("$", "n") or not (amount.unit or variable.unit == "/m"):
        return 1, 0
    if variable.is_difference and amount.unit == "°":
        return 1, 0
    source = amount.find_unit() or units.Unit(Fraction(1), ())
    if (amount.unit, variable.unit) == ("rpm", "Hz"):
        return Fraction(1, 60), 0
    target = None if variable.unit in "XY%1" else units.find_unit(variable.unit)
    factor = source.factor / (target.factor if target else 1)
    return factor, 0 if variable.is_difference else source.offset


class Problem:
    """A question, and the `constants` that it overrides. `amounts` are its other amounts.

    `symbols` are the variables that it asks for by their letter.
    """

    def __init__(
        self,
        question: AmountPassage,
        table: Table,
        amounts: Sequence[Amount],
        constants: Mapping[str, Sequence[Fraction | float]] = {},
        symbols: Sequence[str] = (),
    ) -> None:
        self.question, self.table = question, table
        self.amounts, self.constants, self.symbols = amounts, constants, symbols
        self._requested: dict[str, bool] = {}

    def find_solutions(self) -> list[Solution]:
        laws = self.table.laws
        return self._apply_laws(laws) or self._apply_laws(self._compose_laws(laws))

    def find_implied_solutions(self, result: Amount) -> list[Solution]:
        """The question names no goal, so that any quantity with the unit of `result` may be it."""
        goals = [it for it in self.table.variables.values() if is_compatible(it, result)]
        names = [it.names for it in goals if it.names and it.unit not in "XY1n"]
        if any(self._requested.get(it) for it in names):
            return []
        self._requested |= dict.fromkeys(names, True)
        # Without a word that selects it, a law might ignore a request that was not understood.
        is_terse = not self.question.has_request
        laws = [it for it in self.table.laws if is_terse or re.search(r"(?:^| & )[^!? ]", it[1])]
        return [it for it in self._apply_laws(laws) if it.goal == list_names(it.equation)[0]]

    def is_applicable(self, equation: str, conditions: str, goal: str) -> bool:
        return (
            _is_solvable(equation, goal)
            and self._match_conditions(conditions) is not None
            and self._accounts_for_modifiers(conditions, goal)
        )

    @cached_property
    def _compatible_names(self) -> list[set[str]]:
        """For each amount, the variables that can take it."""
        variables = self.table.variables
        by_unit = {(it.unit, it.is_difference): it for it in variables.values()}
        fitting = ({k for k, it in by_unit.items() if is_compatible(it, x)} for x in self.amounts)
        return [
            {name for name, it in variables.items() if (it.unit, it.is_difference) in kinds}
            for kinds in fitting
        ]

    def _may_apply(self, equation: str) -> bool:
        """Return whether a variable is requested, and the others can take all the amounts."""
        names, stems = list_names(equation), _collect_stems(equation)
        return (
            len(names) > len(self.amounts)
            and not any(map(stems.isdisjoint, self._compatible_names))
            and len(stems - self._known_names) <= 1
            and any(self._is_requested(it, names[0]) for it in names)
        )

    @cached_property
    def _known_names(self) -> set[str]:
        implied = (name for name, it in self.table.variables.items() if it.defaults)
        return {*self.constants, *implied}.union(*self._compatible_names)

    def _compose_laws(self, laws: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        for equation, conditions in laws if self.table.definitions else ():
            subject, _, formula = equation.partition(" = ")
            if not self._is_requested(subject, subject):
                continue
            for definition, restrictions in self.table.definitions:
                name, _, value = definition.partition(" = ")
                is_known = _collect_stems(value) <= self._known_names
                if is_known and name in list_names(formula) and subject not in list_names(value):
                    composed = re.sub(rf"\b{name}\b", f"({value})", formula)
                    yield f"{subject} = {composed}", f"{conditions} & {restrictions}"

    def _apply_laws(self, laws: Iterable[tuple[str, str]]) -> list[Solution]:
        solutions = []
        for equation, conditions in laws:
            if self._may_apply(equation):
                found = list(self._apply_law(equation, conditions))
                best_score = max((it.score for it in found), default=0)
                solutions += [it for it in found if it.score == best_score]
        counts = list(map(self._count_named_amounts, solutions))
        return [it for it, count in zip(solutions, counts, strict=True) if count == max(counts)]

    def _count_named_amounts(self, solution: Solution) -> int:
        """Return how many amounts follow the name of their variable, as in "amplitude 5 cm"."""
        return sum(
            bool(get_word_template(rf"(?:{names})\w* (?:of |is )?\Z").search(before[-40:]))
            for name, amount in solution.amounts.items()
            if (names := self.table.get_variable(name).names) and amount.unit
            for before in self.question.split_at(amount)[:1]
        )

    def _apply_law(self, equation: str, conditions: str) -> Iterator[Solution]:
        bound = self._match_conditions(conditions)
        if bound is None:
            return
        names = list_names(equation)
        defaults = {name: self._find_defaults(name) for name in names}
        for goal in names:
            if (
                goal in bound
                or not _is_solvable(equation, goal)
                or not self._is_requested(goal, names[0])
            ):
                continue
            inputs = [name for name in names if name != goal]
            for amounts in self._assign_amounts(inputs, self.amounts, bound, defaults):
                values = {name: defaults[name] for name in inputs}
                for name, amount in amounts.items():
                    factor, offset = get_conversion(self.table.get_variable(name), amount)
                    values[name] = [amount.number * factor + offset]
                score = self._score_assignment(amounts) + (goal == names[0])
                if self._is_consistent(amounts) and self._accounts_for_modifiers(conditions, goal):
                    yield Solution(equation, goal, values, amounts, score)

    def _match_conditions(self, conditions: str) -> dict[str, Amount] | None:
        """Return the variables that the conditions bind, or None if one of them fails."""
        bound: dict[str, Amount] = {}
        for condition in filter(None, conditions.split(" & ")):
            flags = condition[: len(condition) - len(condition.lstrip("!?@"))]
            text = self.question.request if "@" in flags else self.question.words
            match = get_word_template(condition[len(flags) :]).search(text)
            if "?" not in flags and bool(match) == ("!" in flags):
                return None
            groups = match.groupdict().items() if match else ()
            bound |= {name.rstrip("_"): self.question.get_amount(it) for name, it in groups if it}
        return bound

    def _find_defaults(self, name: str) -> Sequence[Fraction | float]:
        defaults = self.table.get_variable(name).defaults.items()
        implied = (
            values for it, values in defaults if get_word_template(it).search(self.question.words)
        )
        return self.constants.get(name) or next(implied, ())

    def _is_requested(self, goal: str, subject: str) -> bool:
        names = self.table.get_variable(goal).names
        if names not in self._requested:
            self._requested[names] = bool(get_word_template(names).search(self.question.request))
        is_symbol = bool(self.symbols) and not {*self.table.list_letters(goal)}.isdisjoint(
            self.symbols
        )
        return (is_symbol or self._requested[names]) if names else goal == subject

    def _assign_amounts(
        self,
        names: Sequence[str],
        amounts: Sequence[Amount],
        bound: Mapping[str, Amount],
        defaults: Mapping[str, Sequence[Fraction | float]],
    ) -> Iterator[dict[str, Amount]]:
        """Yield each way to give all `amounts` to `names`, of which the others have defaults."""
        if not names or len(amounts) > len(names):
            yield from () if amounts else ({},)
            return
        name, variable = names[0], self.table.get_variable(names[0])
        for amount in () if name in self.constants else amounts:
            if bound.get(name, amount) is amount and is_compatible(variable, amount):
                others = [it for it in amounts if it is not amount]
                for rest in self._assign_amounts(names[1:], others, bound, defaults):
                    yield {name: amount, **rest}
        if defaults[name] and name not in bound:
            yield from self._assign_amounts(names[1:], amounts, bound, defaults)

    def _is_consistent(self, amounts: Mapping[str, Amount]) -> bool:
        kinds = [(self.table.get_variable(name).unit, it) for name, it in amounts.items()]
        return all(
            are_alike(first, second)
            and (kind == "$" or bool(first.currency) == bool(second.currency))
            for (kind, first), (other_kind, second) in combinations(kinds, 2)
            if kind == other_kind and kind in "XY$"
        )

    def _score_assignment(self, amounts: Mapping[str, Amount]) -> float:
        """Hints count most. Numbered variables otherwise take their amounts in reading order."""
        score = 0.0
        for name, amount in amounts.items():
            before, after = self.question.split_at(amount)
            hints = (
                self.table.get_variable(name).hint,
                _ORDINAL_HINTS.get(name.partition("_")[2], ""),
            )
            context = f"{before[-60:]}@{after[:60]}"
            label = re.search(r"(\w)(?:_\w+)? ?= ?\Z", self.question.text[: amount.start])
            score += 2 * bool(label and label[1] in self.table.list_letters(name.partition("_")[0]))
            score += 2 * sum(bool(it and get_word_template(it).search(context)) for it in hints)
        for first, second in combinations(sorted(amounts), 2):
            is_pair = "_" in first and first[:-1] == second[:-1]
            score += is_pair and amounts[first].noun[:3] == amounts[second].noun[:3] != ""
            score += 0.125 * (is_pair and amounts[first].start < amounts[second].start)
        return score

    def _accounts_for_modifiers(self, conditions: str, goal: str) -> bool:
        patterns = [it.lstrip("?@") for it in conditions.split(" & ") if it and "!" not in it[:2]]
        patterns += filter(None, [self.table.get_variable(goal).names])
        words = self.question.words
        spans = [match.span() for it in patterns for match in get_word_template(it).find_all(words)]
        request_start = max(words.find(self.question.request[:20]) - len("by "), 0)
        modifiers = [
            *get_word_template(self.table.modifiers).find_all(words),
            *get_word_template(self.table.request_modifiers).find_all(words, request_start),
        ]
        return all(any(start <= it.start() < end for start, end in spans) for it in modifiers)


def is_word_problem(model: NoteModel) -> bool:
    """Return whether the question is short, may have numbers, and has no algebra."""
    passage = model.question
    if len(passage.words) > _MAX_QUESTION_LENGTH or not (
        passage.statements or _NUMBER_WORD.is_in(passage.words)
    ):
        return False
    parts = nodes.walk(*(it.clause.expression for it in passage.statements))
    return not any(
        isinstance(it, _ALGEBRAIC_TYPES) or (isinstance(it, nodes.Sum) and collect_names(it))
        for it in parts
    )


@lru_cache(maxsize=1)
def read_question(model: NoteModel) -> tuple[AmountPassage, list[Amount]]:
    """Return the question and its amounts. There are none if it is no simple word problem."""
    question = read_passage(model, "question")
    if not is_word_problem(model):
        return question, []
    # As in "(1 GB = 1000 MB)", which only recalls a conversion.
    match = question.search("<first> ?[=≈] ?<second>")
    pair = [question.get_amount(it) for it in match.groups()] if match else []
    is_conversion = pair and pair[0].unit and pair[1].has_dimension_of(pair[0].unit)
    amounts = [it for it in question.amounts if not (is_conversion and it in pair)]
    amounts = [it for it in amounts if not _is_item_count(question, it, amounts)]
    # As in "litres per 100 km", which names the unit of the result.
    unit = question.search(r"(?<!#) [a-z]+ ?(?:(?:per|pro|aux|por) |(?<=in l)/)<size>\W*$")
    amounts = [it for it in amounts if not unit or it is not question.get_amount(unit["size"])]
    has_formula = any(it.is_operand and it.is_bare for it in amounts)
    is_simple = len(amounts) <= _MAX_AMOUNT_COUNT and not question.search(_SCALED_RESULT)
    # In `1.200 €` the point may separate thousands.
    is_ambiguous = re.search(
        r"(?<![\d.])[1-9]\d{0,2}\.\d\d0(?:,\d+)? ?(?:€|[Ee]uro)", question.text
    )
    return question, amounts if is_simple and not (has_formula or is_ambiguous) else []


def _is_item_count(question: AmountPassage, amount: Amount, amounts: Sequence[Amount]) -> bool:
    """Return True for the "two" of "two resistors of 3 Ω and 6 Ω", or "your first two scores"."""
    following = [it.unit[-1:] for it in amounts if it.start > amount.start and it.unit]
    if not (amount.is_word and amount.is_bare):
        return False
    lists = get_template(r"#(?:,? (?:and )?#)+").find_all(question.words)
    lengths = [len(list(get_template("#").find_all(it[0]))) for it in lists]
    is_listed = amount.number in (*lengths, *map(following.count, following))
    is_pair = amount.number == 2 and (
        re.fullmatch(_PAIRED_NOUNS, amount.noun)
        or any(it.start == amount.end + 1 for it in amounts)
    )
    return bool(is_listed or is_pair)


def find_inapplicability_reason(answer: AmountPassage) -> str:
    """Return an ambiguity if `answer` states that the question does not apply, or else ""."""
    return _NOT_APPLICABLE if answer.search(_INAPPLICABILITY) else ""


def generate_problem_claims(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    """Yield one claim for each kind of quantity that is asked for and answered."""
    if not problem.amounts:
        return
    answer, table = read_passage(model, "answer"), problem.table
    if not (results := list_signed_results(answer)):
        return
    solutions = problem.find_solutions()
    if not solutions and results[-1].unit not in ("", "%"):
        solutions = problem.find_implied_solutions(results[-1])
    is_signed = any(table.get_variable(it.goal).is_signed for it in solutions)
    results = results if is_signed else answer.results
    results = [it for it in results if not (it.is_word and it.is_bare)]
    if lexicon.ROUNDING.is_in(problem.question.text):
        results = [replace(it, is_rounded=True) for it in results]
    groups: dict[Amount, list[tuple[Solution, list[Amount]]]] = {}
    for solution in solutions:
        if amounts := _select_results(problem, solution, results):
            groups.setdefault(amounts[-1], []).append((solution, amounts))
    has_several_goals = get_template(_SEVERAL_GOALS).search(problem.question.request)
    for amount, group in groups.items():
        title = table.get_variable(group[0][0].goal).title
        is_final = amount is results[-1] or amount.unit or has_several_goals
        ambiguity = "" if is_final else "the answer ends with another quantity"
        # A result that is zero or one of the givens suggests a trick question.
        is_trivial = amount.unit not in ("%", "°C") and (
            not amount.number or (amount.unit and _is_given(problem, amount))
        )
        ambiguity = (
            _NOT_APPLICABLE if is_trivial else find_inapplicability_reason(answer) or ambiguity
        )
        ambiguity = ambiguity or find_head_noun(problem.question.words)
        expectations = round_counts(problem.question, list(_list_expectations(table, group)))
        yield make_amount_claim(answer, amount, f"the {title}", expectations, ambiguity)
    others = [it for it in results if it not in groups]
    if len(groups) == 1 and has_several_goals and others:
        yield make_unchecked_claim(answer, others[-1])
    if solutions and not groups and len(results) == 1:
        yield from _refute_dimension(problem, solutions, answer, results[0])


def _is_given(problem: Problem, amount: Amount) -> bool:
    return any(
        (it.expression, it.unit) == (amount.expression, amount.unit) for it in problem.amounts
    )


def _select_results(problem: Problem, solution: Solution, results: list[Amount]) -> list[Amount]:
    """Return the results that may state the goal. Those that repeat the question come last."""
    variable = problem.table.get_variable(solution.goal)
    peers = [
        amount
        for name, amount in solution.amounts.items()
        if variable.unit in "XY$" and problem.table.get_variable(name).unit == variable.unit
    ]
    amounts = [
        it
        for it in results
        if is_compatible(variable, it) and all(are_alike(it, peer) for peer in peers)
    ]
    request = problem.question.request
    amounts = [it for it in amounts if it.unit[1:] and f" {it.unit.lower()}" in request] or amounts
    if variable.unit == "$" or any(it.currency for it in peers):
        amounts = [it for it in amounts if it.currency] or amounts
    if not amounts and len(results) == 1 and results[0].is_bare and variable.unit != "%":
        given = [it.find_unit() for it in solution.amounts.values()]
        is_si = all(it and it.factor == 1 for it in given) and variable.unit not in ("rad", "K")
        amounts = results * is_si
    new = [it for it in amounts if not _is_given(problem, it)]
    return [it for it in amounts if it not in new] + new


def _list_expectations(
    table: Table, group: Sequence[tuple[Solution, list[Amount]]]
) -> Iterator[Expectation]:
    for solution, amounts in group:
        variable = table.get_variable(solution.goal)
        formula = solve_equation(solution.equation, solution.goal)
        method = f"by {solution.equation}"
        has_constants = solution.values.keys() != solution.amounts.keys()
        is_simple = not (has_constants or re.search(r"\^|[a-z]\(|pi", solution.equation))
        tolerance = table.tolerance / (1 + is_simple)
        for combination, amount in product(product(*solution.values.values()), amounts):
            constants = (nodes.Constant(Fraction(str(it))) for it in combination)
            value = substitute(formula, dict(zip(solution.values, constants, strict=True)))
            factor, offset = get_conversion(variable, amount)
            expected = build_expression("(a - b)/c", a=value, b=offset, c=factor)
            is_signed = bool(offset) or (variable.is_signed and amount.is_directed)
            yield Expectation(amount, expected, method, tolerance, has_constants, is_signed)


def _refute_dimension(
    problem: Problem, solutions: Sequence[Solution], answer: AmountPassage, amount: Amount
) -> Iterator[Claim]:
    """Refute an answer's only amount if it has the expected number, but another dimension."""
    variable = problem.table.get_variable(solutions[0].goal)
    expected, found = units.find_unit(variable.unit), amount.find_unit()
    if not (expected and found and found.dimension and expected.dimension) or amount.unit == "g":
        return
    if found.dimension != expected.dimension:
        size = found.factor
        number = replace(amount, number=amount.number * size, step=amount.step * size, unit="")
        values = list(_list_expectations(problem.table, [(it, [number]) for it in solutions]))
        yield make_unit_claim(answer, amount, variable.title, variable.unit, values)
