"""Checks of stated eigenvalues, eigenvectors and singular values."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.environment import collect_names, get_defined_name, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, find_result
from flashgen.checker.claim import Claim
from flashgen.checker.tasks.linear_algebra import _numeric as numeric
from flashgen.checker.tasks.linear_algebra._question import (
    Check,
    Question,
    get_clause_before,
    get_kind,
    get_literal_shape,
    list_typed_results,
)

EIGENVALUES = r"eigenvalues?|eigenwerte?|valeurs? propres?|(?:auto)?valores(?: propios)?|特征值"
_PRONOUNS = r"\b(?:they|ce|sie|elles)|\broots"
_MULTIPLICITY = (
    r"(?:multiplicit\w+|mult\.|vielfachheit|multiplicidad|dimension|rank|×)(?: of| is)? ?\Z"
)


def _list_stated_values(question: Question, letter: str, label: str) -> list[Result]:
    """Return the lists that `letter =` opens, or the last after `label`, or the only one."""
    model, symbols = question.model, collect_names(*question.operands)
    results = {
        it.statement: it
        for it in list_typed_results(model, "NX")
        if collect_names(it.expression) <= symbols and not isinstance(it.expression, nodes.Unparsed)
        if not re.search(_MULTIPLICITY, model.answer.split_at(it.statement)[0])
        if not it.statement.operators or not collect_names(it.head) or get_defined_name(it.head)
    }
    named, labeled, others = [], [], []
    for match in model.answer.find_all(r"{items*}"):
        items = [results[it] for it in match.get_all() if it in results]
        names = [get_defined_name(it.head) for it in items]
        start = next((i for i, name in enumerate(names) if name.startswith(letter)), None)
        if start is not None:
            pairs = zip(items[start:], names[start:], strict=True)
            named += [it for it, name in pairs if not name or name.startswith(letter)]
        elif re.search(rf"(?:{label}|{_PRONOUNS})(?: are| is| sind| sont| son| ?:|为|是)* ?\Z",
                       model.answer.words[: match.start]):  # fmt: skip
            labeled = items
        elif items and not re.search("[a-z]", get_clause_before(items[0], model)):
            others.append(items)
    is_only_list = len(others) == 1 and not any(
        it.statement.operators and get_defined_name(it.head) for it in others[0]
    )
    return named or labeled or (others[0] if is_only_list else [])


def _evaluate_values(evaluator: Evaluator, results: Sequence[Result]) -> list[complex]:
    """Expand sets and `±`. In `λ = 2,3`, the comma separates two values."""
    values: list[complex] = []
    for result in results:
        node, text = result.expression, result.location.text.strip()
        if re.fullmatch(r"-?\d+(?:,\d+)+", text):
            if len(results) > 1:
                raise EvaluationError(f"the comma in `{text}` may be a decimal point")
            values += map(complex, text.split(","))
            continue
        for item in node.operands if isinstance(node, nodes.FiniteSet) else [node]:
            variants = dict.fromkeys(nodes.choose_sign(item, sign) for sign in (1, -1))
            values += [complex(evaluator.evaluate_scalar(it)) for it in variants]
    return values


def check_spectrum(question: Question, *, is_singular: bool = False) -> Iterator[Claim]:
    """Check the stated eigenvalues, or singular values, of the first operand."""
    model = question.model
    label = "singular values" if is_singular else EIGENVALUES
    results = _list_stated_values(question, "σ" if is_singular else "λ", label)

    def find_error(evaluator: Evaluator) -> str:
        matrix = numeric.evaluate_array(evaluator, question.operands[0])
        compute = numeric.compute_singular_values if is_singular else numeric.compute_eigenvalues
        expected = compute(evaluator, matrix)
        stated = _evaluate_values(evaluator, results)
        tolerance = numeric.get_tolerance(*(it.expression for it in results))
        error = f"the values are {', '.join(map(format_value, expected))}"

        def count_matches(value: complex, values: list[complex]) -> int:
            return sum(abs(value - it) <= tolerance * (1 + 1e-3 * abs(it)) for it in values)

        if not all(count_matches(it, expected) for it in stated):
            return error
        missing = [it for it in expected if not count_matches(it, stated)]
        if any(it or not is_singular for it in missing):
            is_bare = not re.search(r"[a-z]{4}", model.answer.words)
            is_whole = is_bare and len(results) == len(model.answer.statements)
            if is_whole and question.mentions("values") and not any(it.imag for it in missing):
                return error
            raise EvaluationError("the answer may not list every value")
        is_multiset = len(stated) == len(expected) == len(model.answer.statements)
        differs = any(count_matches(it, stated) != count_matches(it, expected) for it in stated)
        return error if is_multiset and differs else ""

    if results:
        yield numeric.make_test_claim(question, results, find_error)


def check_number(compute: Callable[[Evaluator, Array], Sequence[complex]]) -> Check:
    """Return a check that the result is among the values that `compute` gives for the matrix."""

    def check_result(question: Question) -> Iterator[Claim]:
        result = find_result(question.model, question.label, needs_label=question.needs_label)
        if not result or get_kind(result.expression) != "N":
            return

        def find_error(evaluator: Evaluator) -> str:
            source = question.operands[question.signature.index("M")]
            values = compute(evaluator, numeric.evaluate_array(evaluator, source))
            others = [] if result.is_certain else list_typed_results(question.model, "N")
            for node in (it.expression for it in (result, *others)):
                stated = complex(evaluator.evaluate_scalar(node))
                if any(abs(stated - it) <= numeric.get_tolerance(node) for it in values):
                    if node is result.expression:
                        return ""
                    raise EvaluationError("the answer states the value, but ends with another")
            return f"it is {format_value(values[0])}"

        yield numeric.make_test_claim(question, [result], find_error)

    return check_result


def list_stated_vectors(model: NoteModel) -> list[Result]:
    """Return the answer's nonzero vectors, also from sets, with each parameter set to 1."""
    vectors = []
    for result in list_typed_results(model, "V"):
        is_calculation = not collect_names(result.head) and nodes.contains_node(
            result.head, nodes.Sum
        )
        if result.statement.operators and not (get_defined_name(result.head) or is_calculation):
            continue
        if re.search(r"\b(?:rows?|other|not|normal)\b", get_clause_before(result, model)):
            continue
        node = result.expression
        sets = [it for it in nodes.walk(node) if isinstance(it, nodes.FiniteSet)]
        is_combination = isinstance(node, nodes.Sum) and collect_names(node)
        for item in (
            sets[0].operands if sets else nodes.get_children(node) if is_combination else [node]
        ):
            names = collect_names(item)
            vector = substitute(item, dict.fromkeys(names, nodes.ONE))
            is_zero = all(
                it == nodes.ZERO for it in nodes.walk(vector) if isinstance(it, nodes.Number)
            )
            has_entries = any(map(get_literal_shape, nodes.walk(vector)))
            if len(names) < 2 and get_kind(vector) == "V" and has_entries and not is_zero:
                vectors.append(replace(result, expression=vector))
    return vectors


def check_eigenvectors(question: Question) -> Iterator[Claim]:
    """A vector belongs to the question's eigenvalue, or to the one next to it in the answer."""
    operands = dict(zip(question.signature, question.operands, strict=True))
    vectors = list_stated_vectors(question.model)
    values = _list_stated_values(question, "λ", EIGENVALUES)
    stated = [it.expression for it in values]
    ordered = sorted([*values, *vectors], key=lambda it: it.statement.start)
    is_paired = (
        values in (ordered[::2], ordered[1::2])
        and len(values) == len(vectors)
        and not any(nodes.contains_node(it, (nodes.PlusMinus, nodes.FiniteSet)) for it in stated)
    )
    for index, result in enumerate(vectors):
        eigenvalue = operands.get("N") or (stated[index] if is_paired else None)

        def find_error(
            evaluator: Evaluator,
            node: Expression = result.expression,
            eigenvalue: Expression | None = eigenvalue,
        ) -> str:
            matrix = linear.require_square(numeric.evaluate_array(evaluator, operands["M"]))
            vector = numeric.evaluate_array(evaluator, node)
            image = linear.multiply(evaluator.backend, matrix, vector)
            tolerance = numeric.get_tolerance(node, eigenvalue or node) * float(
                sum(map(abs, [*matrix.entries, *vector.entries]))
            )
            is_correct = numeric.is_parallel(image.entries, vector.entries, tolerance)
            if eigenvalue:
                scale = complex(evaluator.evaluate_scalar(eigenvalue))
                pairs = linear.pair_entries(image, vector)
                is_correct = all(
                    abs(complex(a) - scale * complex(b)) <= tolerance for a, b in pairs
                )
            if not is_correct:
                return f"the matrix maps it to {format_value(image)}"
            return numeric.find_length_error(question, [it.expression for it in vectors], evaluator)

        yield numeric.make_test_claim(question, [result], find_error)
