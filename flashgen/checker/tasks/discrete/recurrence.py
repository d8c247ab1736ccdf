"""Recurrences: a closed form, one term, or the general solution."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Value
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, list_results, make_value_claim
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._sequences import split_term
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.discrete.wording import COMMON_WORDS

_TESTED_TERM_COUNT = 10
_MAX_INDEX = 200
_VOCABULARY = (
    r"sequence|recurr\w+|relation|recursi\w+|defined?|satisf\w+|where|closed|form\w*|explicit"
    r"|general"
    r"|terms?|initial|conditions?|values?|solution|apply|master|theorem|thm|method|asymptotic\w*"
    r"|tight"
    r"|bound"
    r"|complexity|running|time|growth|order|big|theta|fibonacci|folge|suite|sucesión|und|et|[a-zθ]"
)
_NAMED_TERMS = {
    "hanoi": "2^n - 1",
    r"derangements?": r"n! \sum_{j=0}^{n} \frac{(-1)^j}{j!}",
    "fibonacci": r"((1 + \sqrt5)/2)^n - ((1 - \sqrt5)/2)^n",
}
_SOLVE = r"(?:solve|closed form for)(?: the recurrence)? {_}(?:\W|with|and|for|{_})*\Z"


class _Sequence:
    """The terms that a rule `name(index) = body` and initial values determine."""

    def __init__(self, name: str, index: Expression, body: Expression) -> None:
        self.name, self.index, self.body = name, index, body
        self.initial: dict[int, Expression] = {}

    def compute_terms(self, evaluator: Evaluator, last_index: int) -> dict[int, Value]:
        terms = {index: evaluator.evaluate_scalar(it) for index, it in self.initial.items()}
        offset = evaluator.bind({"n": 0}).evaluate_scalar(self.index)
        for index in range(max(terms) + 1, last_index + 1):
            inner = evaluator.bind({"n": index - offset})
            if inner.evaluate_scalar(self.index) != index:
                raise EvaluationError("the index of the recurrence must be `n` plus a constant")

            def resolve_term(node: Expression, inner: Evaluator = inner) -> Expression:
                if not (term := split_term(node)) or term[0] != self.name:
                    return node
                if (earlier := inner.evaluate_scalar(term[1])) not in terms:
                    raise EvaluationError("the recurrence needs more initial values")
                return nodes.Constant(terms[earlier])

            terms[index] = inner.evaluate_scalar(nodes.transform(self.body, resolve_term))
        return terms


def _make_closed_form_claim(sequence: _Sequence, result: Result) -> Claim:
    def decide_claim(budget: Budget) -> Decision:
        evaluator, start = Evaluator(budget=budget), max(sequence.initial)
        terms = sequence.compute_terms(evaluator, start + _TESTED_TERM_COUNT)
        for index in range(start + 1, start + _TESTED_TERM_COUNT + 1):
            stated = evaluator.bind({"n": index}).evaluate_scalar(result.expression)
            if not evaluator.backend.are_equal(stated, terms[index]):
                values = format_value(terms[index]), format_value(stated)
                return Refuted(counterexample="at n = {} it is {}, not {}".format(index, *values))
        return Verified(f"it gives the next {_TESTED_TERM_COUNT} terms of the recurrence")

    return Claim(
        decide_claim, result.location, f"{sequence.name}_n", answers_question=True,
        covers=(result.statement,), ambiguity="it may be rounded" * ("." in result.location.text),
    )  # fmt: skip


def _compute_residual(sequence: _Sequence, term: Expression, evaluator: Evaluator) -> Value:
    """Return the difference of the recurrence's sides if `term` is its general term in `n`."""

    def substitute_term(node: Expression) -> Expression:
        found = split_term(node)
        return substitute(term, {"n": found[1]}) if found and found[0] == sequence.name else node

    left = substitute(term, {"n": sequence.index})
    right = nodes.transform(sequence.body, substitute_term)
    return evaluator.evaluate_scalar(nodes.make_difference(left, right))


def _check_general_solution(model: NoteModel, sequence: _Sequence) -> Iterator[Claim]:
    """Check a solution with arbitrary constants, or a characteristic equation, by substitution."""
    is_characteristic = bool(model.question.search("characteristic (?:equation|polynomial)"))
    statements = [it for it in model.answer.statements if set(it.operators) <= {"="}]
    if not statements or COMMON_WORDS.list_unknown_words(
        model.question.words, f"{_VOCABULARY}|charact\\w+|equation|polynomial"
    ):
        return
    statement = statements[0 if is_characteristic else -1]
    head, last = statement.operands[0], statement.operands[-1]
    names = sorted(collect_names(head if is_characteristic else last) - {"n"})
    if is_characteristic:
        is_stated = len(names) == 1 and nodes.contains_node(head, nodes.Power)
    else:
        is_general = split_term(head) == (sequence.name, nodes.Symbol("n")) or head is last
        is_stated = is_general and bool(names) and "n" in collect_names(last)
    if not is_stated or (is_characteristic and head is not last and last != nodes.ZERO):
        return

    def decide_claim(budget: Budget) -> Decision:
        constants = {name: 2 * index + 3 for index, name in enumerate(names)}
        evaluator = Evaluator(budget=budget, bindings=constants)
        for index in range(4, 8):
            inner = evaluator.bind({"n": index})
            if not is_characteristic:
                if abs(_compute_residual(sequence, last, inner)) > 1e-50:
                    return Refuted(counterexample=f"the recurrence fails at n = {index}")
                continue
            # At r, the monic polynomial is the residual of rⁿ, divided by a power of r.
            root = 10 * index + 1
            residual = _compute_residual(sequence, parse_expression(f"{root}^n"), inner)
            stated = inner.bind({names[0]: root}).evaluate_scalar(head)
            if not any(abs(residual) == abs(stated) * root**it for it in range(12)):
                return Refuted(counterexample=f"it differs at {names[0]} = {root}")
        return Verified("substituted into the recurrence")

    terms = sequence.body.operands if isinstance(sequence.body, nodes.Sum) else [sequence.body]
    if not is_characteristic or all(any(map(split_term, nodes.walk(it))) for it in terms):
        yield Claim(
            decide_claim, get_location(statement), "", answers_question=True, covers=[statement],
            rule="wrong-formula", message="this does not follow from the recurrence",
        )  # fmt: skip


def _check_named_recurrence(model: NoteModel) -> Iterator[Claim]:
    """Substitute the closed form of the sequence that the question names."""
    names = [it for it in _NAMED_TERMS if model.question.search(it)]
    rules = [
        (_Sequence(*term, it.operands[-1]), it)
        for it in model.answer.statements
        if it.operators == ("=",) and (term := split_term(it.operands[0]))
        if collect_names(term[1]) == {"n"} and any(map(split_term, nodes.walk(it.operands[-1])))
    ]
    vocabulary = f"{_VOCABULARY}|tower|moves|dis[ck]s|minimum|numbers|{'|'.join(names)}"
    if (
        len(names) != 1
        or len(rules) != 1
        or COMMON_WORDS.list_unknown_words(model.question.words, vocabulary)
    ):
        return

    def find_expected(budget: Budget) -> str:
        term = parse_expression(_NAMED_TERMS[names[0]])
        evaluators = (Evaluator(budget=budget, bindings={"n": it}) for it in range(4, 7))
        is_correct = all(abs(_compute_residual(rules[0][0], term, it)) < 1e-50 for it in evaluators)
        return "" if is_correct else "a recurrence that the sequence satisfies"

    yield make_text_claim(model, find_expected)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    rules, initial, targets = [], [], []
    for statement in model.question.statements:
        is_equation = set(statement.operators) == {"="}
        for operand in statement.operands[: -1 if is_equation else None]:
            if not (term := split_term(operand)):
                continue
            index, value = term[1], statement.operands[-1]
            if (
                isinstance(index, nodes.Number)
                and index.digits.isdecimal()
                and len(index.digits) < 4
            ):
                if is_equation and not isinstance(value, nodes.Unparsed):
                    initial.append((term[0], int(index.digits), value))
                else:
                    targets.append(operand)
            elif not is_equation and index != nodes.Symbol("n"):
                return
            elif is_equation and collect_names(index) == {"n"}:
                rules.append(_Sequence(term[0], index, value))
    results = list_results(model)
    if not rules and model.question.search("recurrence"):
        yield from _check_named_recurrence(model)
    if len(rules) == 1 and not (initial or targets or re.search("[θΘO]\\(|Theta|/", model.text)):
        yield from _check_general_solution(model, rules[0])
    if len(rules) != 1 or not results or {it[0] for it in initial} != {rules[0].name}:
        return
    sequence = rules[0]
    sequence.initial = {index: value for _, index, value in initial}
    if COMMON_WORDS.list_unknown_words(
        model.question.words, _VOCABULARY
    ) and not model.question.search(_SOLVE):
        return
    if not targets:
        general = nodes.Symbol("n")
        closed_forms = [
            it
            for it in results
            if collect_names(it.expression) == {"n"} and it.operator == "="
            if (len(model.answer.statements) == 1 and not it.statement.operators)
            or split_term(it.head) == (sequence.name, general)
        ]
        yield from (_make_closed_form_claim(sequence, it) for it in closed_forms[-1:])
        return
    for target in targets:
        term = split_term(target)
        assert term
        index_node = term[1]
        is_alone = len(targets) == len(results) == 1 and not results[0].statement.operators
        for result in (it for it in results if it.head == target or is_alone):

            def compute_term(budget: Budget, node: Expression = index_node) -> Expression:
                evaluator = Evaluator(budget=budget)
                index = evaluator.evaluate_scalar(node)
                terms = sequence.compute_terms(evaluator, min(index, _MAX_INDEX))
                if index not in terms:
                    raise EvaluationError(f"term {index} is out of range")
                return nodes.Constant(terms[index])

            if term[0] == sequence.name:
                yield make_value_claim(model, compute_term, r"\text{the term}", result)


TASK = Task(
    "recurrence",
    "A closed form, a term or the general term of a sequence with a recurrence.",
    {"mul": r"n ?[-+] ?\d(?=[})])|recurrence"},
    generate_claims,
    [
        Example("Solve $a_n=3a_{n-1}+2$, $a_0=0$.", ["$a_n=3^n-1$"], ["$a_n=2\\cdot3^{n-1}$"]),
        Example("$a_{n+1}=2a_n+n$, $a_1=1$. Find $a_4$.", ["19"], ["22"]),
        Example("Recurrence for the Tower of Hanoi", ["$h_n=2h_{n-1}+1$"], ["$h_n=h_{n-1}+2$"]),
        Example("General solution of $a_n=9a_{n-2}$", ["$a_n=A3^n+B(-3)^n$"], ["$a_n=(A+Bn)3^n$"]),
        Example(
            "Characteristic equation of $a_n=a_{n-1}+2a_{n-2}$", ["$r^2-r-2=0$"], ["$r^2+r+2=0$"]
        ),
    ],
)
