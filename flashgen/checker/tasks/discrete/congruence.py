"""Congruences, modular inverses, RSA exponents and Bézout coefficients, checked by substitution."""

import math
import re
from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, find_result, find_result_ambiguity, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.wording import normalize_passage

_OTHER_GOAL = r"how many|number of|sum|product|remainder|why|does|\bis there|inverse|\bif\b|\bor\b"
_MORE_SOLUTIONS = r"\b(?:or|and|one|also|other)\b|{_}, ?{_}"
_MAX_TESTED_RESIDUE_COUNT = 200
_INVERSE = (
    r"\D*(?<!additive )invers[eo]\w*(?: \w+)? (?:of|von|de) (\d{1,18}),? \(?mod(?:ulo)?"
    r" (\d{1,18})\D*"
)


def _make_congruence(factor: int, modulus: int) -> nodes.Relation:
    left = parse_expression(f"{factor} x")
    return nodes.Relation((left, nodes.ONE), ("≡",), nodes.make_integer(modulus))


def _make_claim(
    model: NoteModel,
    system: Sequence[Expression],
    results: dict[str, Result],
    *,
    is_exhaustive: bool = False,
) -> Claim:
    """Claim that `results` satisfy `system`. With `is_exhaustive`, no other residue does."""
    last = [*results.values()][-1]

    def decide_claim(budget: Budget) -> Decision:
        evaluator = Evaluator(budget=budget)
        values = {name: evaluator.evaluate_scalar(it.expression) for name, it in results.items()}
        if any(type(it) is not int for it in values.values()):
            raise EvaluationError("a solution must be an integer")
        candidates = [values]
        if modulus := last.statement.clause.modulus:
            period = evaluator.evaluate_scalar(modulus)
            candidates.append({name: value + period for name, value in values.items()})

        def is_solution(bindings: dict[str, int]) -> bool:
            return all(evaluator.bind(bindings).evaluate(it) is True for it in system)

        if not all(map(is_solution, candidates)):
            return Refuted()
        has_signs = nodes.contains_node(last.expression, nodes.PlusMinus)
        if modulus and is_exhaustive and not has_signs and len(values) == 1 and type(period) is int:
            ((name, value),) = values.items()
            others = (value + it for it in range(1, min(period, _MAX_TESTED_RESIDUE_COUNT)))
            if (
                missing := next((it for it in others if is_solution({name: it})), None)
            ) is not None:
                return Refuted(counterexample=f"{name} = {missing % period} is another solution")
        return Verified("substituted into the question")

    return Claim(
        decide_claim, last.location, r"\text{the solution}",
        ambiguity=find_result_ambiguity(model, [last.statement]),
        answers_question=True, covers=[*model.question.statements, last.statement],
        rule="wrong-value", message="this is not the solution of the question's conditions",
    )  # fmt: skip


def _read_rsa_system(text: str) -> list[Expression]:
    """The private exponent inverts `e` modulo Euler's totient or Carmichael's function."""
    values = {name: int(it) for name, it in re.findall(r"\b([pqe]) ?= ?(\d{1,18})", text)}
    if len(values) < 3 or re.search(r"crypt|message|cipher|sign", text):
        return []
    orders = values["p"] - 1, values["q"] - 1
    return [_make_congruence(values["e"], math.lcm(*orders))]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = normalize_passage(model.question)
    statements = [it for it in model.question.statements if it.operators]
    is_least = re.search(r"(?:smallest|least) \w ?[≥>] ?0 ", text)  # it only selects a residue
    relations = [it.clause.expression for it in statements[bool(is_least) :]]
    names = collect_names(*relations)
    is_congruence = all(isinstance(it, nodes.Relation) and it.modulus for it in relations)
    if inverse := re.fullmatch(_INVERSE, text):
        result = find_result(model, "inverse")
        is_residue = result and not isinstance(result.head, nodes.Product)
        if result and is_residue and not model.answer.search(r"\bno\b|not|n't"):
            system: list[Expression] = [_make_congruence(int(inverse[1]), int(inverse[2]))]
            yield _make_claim(model, system, {"x": result})
    elif "rsa" in text:
        result = find_result(model, heads=["d"], needs_label=len(model.answer.statements) > 1)
        if result and re.search(r"\bd\b|private", text) and (system := _read_rsa_system(text)):
            yield _make_claim(model, system, {"x": result})
    elif relations and not re.search(_OTHER_GOAL, text):
        results = {get_defined_name(it.head): it for it in list_results(model)}
        if len(names) == 1 and len(model.answer.statements) == 1 and "" in results:
            results[min(names)] = results[""]
        is_bezout = len(relations) == 1 and len(names) == 2 and re.search("integers|zout", text)
        is_asked = (is_congruence and len(names) == 1) or is_bezout
        is_denied = model.answer.search(r"\bno\b|not|n't")
        has_other_goal = any(
            collect_names(*it.operands)
            and not it.operators
            and not get_defined_name(it.operands[0])
            for it in model.question.statements
        )
        if is_asked and not has_other_goal and names <= results.keys() and not is_denied:
            is_exhaustive = text.startswith(("solve", "find all")) and not model.answer.search(
                _MORE_SOLUTIONS
            )
            stated = {name: results[name] for name in sorted(names)}
            yield _make_claim(model, relations, stated, is_exhaustive=is_exhaustive)


TASK = Task(
    "congruence",
    "The solution of congruences, a modular inverse, an RSA exponent or Bézout coefficients.",
    {"mul": r"[^\s$]{0,40}\\[pb]?mod|mod(?:ulo)?|módulo|rsa|integers|b[eé]zout"},
    generate_claims,
    [
        Example(r"Solve $3x\equiv4\pmod7$.", [r"$x\equiv6\pmod7$", "6"], [r"$x\equiv5\pmod7$"]),
        Example("Solve x ≡ 1 (mod 3), x ≡ 2 (mod 4)", ["x ≡ 10 (mod 12)"], ["x ≡ 7 (mod 12)"]),
        Example(
            "Solve 4x ≡ 2 (mod 6)", ["x ≡ 2 (mod 3)", "x ≡ 2 or x ≡ 5 (mod 6)"], ["x ≡ 2 (mod 6)"]
        ),
        Example("Find the inverse of 3 modulo 11.", ["4", "-7"], ["7"]),
        Example("RSA with p = 3, q = 11, e = 7. Find d.", ["d = 3"], ["d = 7"]),
        Example("Find integers $x,y$ with $7x+5y=1$.", ["$x=-2$, $y=3$"], ["$x=2$, $y=-3$"]),
    ],
)
