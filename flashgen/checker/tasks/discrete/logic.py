"""Propositional logic and Boolean algebra, decided by truth table."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_all_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import BAR_MARK
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_outcome, find_result, list_results, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._formulas import (
    CONNECTIVE,
    are_equivalent,
    compute_truth_table,
    evaluate_formula,
    list_formulas,
    read_connectives,
    split_quantifiers,
)
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.discrete.wording import normalize_passage
from flashgen.checker.toolkit.verdicts import find_verdict, make_verdict_claims

_CLASSES = {
    "a tautology": "tautology",
    "a contradiction": "contradiction",
    "a contingency": r"contingen\w+",
}
_NEGATE = r"negat|negier|négation|negación|否定"
_ALLOWED_CONNECTIVES = r"\b(?:using|with|in terms of|without)(?:\W|only|and|just)*\Z"
_NEGATED_QUANTIFIER = r"¬ ?([∀∃][^≡]*?) ?(?:≡|is equivalent to)?[ ?.…]*"
_MAX_QUESTION_LENGTH = 300
# The formula of each connective that a question may name.
_NAMED_CONNECTIVES = {
    r"xor|exclusive.or": "p ⊕ q", "biconditional": "p ⇔ q", "nand": "¬(p ∧ q)",
    r"\bnor": "¬(p ∨ q)",
}  # fmt: skip


def _convert_algebra(node: Expression) -> Expression:
    """Rewrite one node of Boolean algebra as logic."""
    match node:
        case nodes.Sum() | nodes.Product():
            return nodes.Logic(node.operands, "∨" if isinstance(node, nodes.Sum) else "∧")
        case nodes.Prime(operand) | nodes.Call("conjugate", (operand,)):
            return nodes.Logic((operand,), "¬")
        case nodes.Symbol(name) if name[1:] == BAR_MARK:
            return nodes.Logic((nodes.Symbol(name[0]),), "¬")
        case nodes.Number("0" | "1"):
            return nodes.Constant(node == nodes.ONE)
    return node


def _make_equivalence_claim(model: NoteModel, goal: Expression, stated: Expression) -> Claim:
    return make_text_claim(
        model,
        lambda budget: (
            "" if are_equivalent([goal, stated], budget) else "a formula with another truth table"
        ),
    )


def _make_goal(words: str, formula: Expression) -> Expression | None:
    variants = re.findall(rf"contrapos|kontrapos|converse|inverse|{_NEGATE}", words)
    if not variants:
        is_rewriting = re.search(
            r"≡|equivalent|simplif|morgan|written|write(?! an? | the )|express|defin|distribut"
            r"|expand|in terms of|[cd]nf|normal form",
            words,
        )
        is_bare = not re.search(r"[a-z]{3}", words)
        return (
            formula if (is_rewriting or is_bare) and not re.search(r"dual|\bnot\b", words) else None
        )
    if variants[1:]:
        return None
    if variants[0] in ("converse", "inverse"):
        is_implication = isinstance(formula, nodes.Logic) and formula.operator == "⇒"
        return nodes.Logic(nodes.get_children(formula)[::-1], "⇒") if is_implication else None
    return formula if "pos" in variants[0] else nodes.Logic((formula,), "¬")


def _check_class(model: NoteModel, words: str, formula: Expression) -> Iterator[Claim]:
    asked = [name for name, pattern in _CLASSES.items() if re.search(pattern, words)]
    if re.search(rf"{_NEGATE}|converse|inverse|\bnot\b", words):
        return
    verdict, outcome = find_verdict(model), find_outcome(model, _CLASSES)
    if verdict and len(asked) == 1:
        stated, is_affirmed = asked[0], verdict[0]
    elif outcome and not model.answer.search("neither|negation"):
        stated, is_affirmed, _ = outcome
    else:
        return

    def find_expected(budget: Budget) -> str:
        outcomes = {value for (value,) in compute_truth_table([formula], budget)}
        actual = [*_CLASSES][2 if len(outcomes) > 1 else False in outcomes]
        return "" if (actual == stated) == is_affirmed else actual

    yield make_text_claim(model, find_expected)


def _check_rows(model: NoteModel, words: str, formula: Expression) -> Iterator[Claim]:
    """Check the number of assignments for which `formula` has the truth value that is asked for."""
    values = re.findall(r"\b(true|satisf|false)", words)
    counts = re.findall(r"\d+", normalize_passage(model.question))

    def count_rows(budget: Budget) -> Expression:
        rows = compute_truth_table([formula], budget)
        if counts not in ([], [str(len(rows))]):
            raise EvaluationError("the table may have other variables")
        return nodes.Constant(rows.count([values[0] != "false"]) if values else len(rows))

    if len(values) < 2 and not re.search(r"\bnot\b|\bif\b|columns", words):
        # The answer may count both truth values, and the requested one comes last.
        results = list_results(model)
        is_labeled = values and model.answer.search(rf"{values[0]} (?:for|in) {{_}}[a-z ]*\W*\Z")
        if is_labeled and results:
            result = replace(results[-1], is_certain=True)
            claim = make_value_claim(model, count_rows, r"\text{the number of rows}", result)
            yield replace(claim, ambiguity="")  # "false" is a truth value here, and no denial
        else:
            yield from make_count_claims(model, count_rows)


def _check_truth_value(model: NoteModel, question: str, formula: Expression) -> Iterator[Claim]:
    assignment = r"((?:\b[p-s]\b(?:,| and|=| )*)+)(?:is |are )?(?:both )?([Tt]rue|[Ff]alse|[TF])\b"
    values = {
        name: value[0] in "Tt"
        for names, value in re.findall(assignment, question)
        for name in re.findall(r"\b[p-s]\b", names)
    }
    stated = re.findall(r"\b(?:true|false)\b", model.answer.words)

    def find_expected(budget: Budget) -> str:
        expected = str(evaluate_formula(formula, values, budget)).lower()
        return "" if expected in (stated[0], stated[-1]) else expected

    if stated and values.keys() == collect_all_names(formula):
        yield make_text_claim(model, find_expected)


def _check_quantifiers(model: NoteModel, question: str, answer: str) -> Iterator[Claim]:
    """A negation has the dual quantifiers and the negated body."""
    atoms: dict[str, str] = {}
    prefix, bodies = split_quantifiers(question, atoms)
    atom_count = len(atoms)
    stated_prefix, stated = split_quantifiers(answer, atoms)
    dual = prefix.translate(str.maketrans("∀∃", "∃∀"))
    if not prefix or prefix[1::2] != stated_prefix[1::2]:
        return
    if dual != stated_prefix:
        yield make_text_claim(model, lambda _: f"a formula with the quantifiers {dual}")
    elif bodies and stated and len(atoms) == atom_count:
        yield _make_equivalence_claim(model, nodes.Logic((bodies[0],), "¬"), stated[0])


def _find_stated_formula(answer: str) -> Expression | None:
    """Return the answer's final formula, unless it has another one outside that chain."""
    formulas = list_formulas(answer)
    if letter := re.search(
        r"(?:\A|[≡=:]|\b(?:is|to|just|simply|gives)) *([a-zA-Z])[ .]*\Z", answer
    ):
        return nodes.Symbol(letter[1])
    is_chain = len(formulas) == len(re.findall("[≡=]", answer)) + 1
    return (
        formulas[-1] if is_chain and re.search(rf"{CONNECTIVE}[ ¬(]*\w[ ).]*\Z", answer) else None
    )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    source = model.note.question.text.value
    if (
        "boolean" in source.lower()
        and "simplif" in source.lower()
        and len(model.question.statements) == 1
    ):
        (statement,), result = model.question.statements, find_result(model)
        if result and (result.is_certain or len(model.answer.statements) == 1):
            sides = statement.operands[-1], result.expression
            yield _make_equivalence_claim(
                model, *(nodes.transform(it, _convert_algebra) for it in sides)
            )
        return
    if len(source) > _MAX_QUESTION_LENGTH:
        return
    question = re.sub(_ALLOWED_CONNECTIVES, "", read_connectives(model.question))
    for name, formula in _NAMED_CONNECTIVES.items():
        if not re.search(CONNECTIVE, question):
            question = re.sub(rf"(?i)(?:p )?(?:{name})\b(?: q\b)?", formula, question, count=1)
    if not re.search(f"{CONNECTIVE}|[∀∃]", question):
        return
    answer = read_connectives(model.answer)
    words, formulas = question.lower(), list_formulas(question)
    if re.search("[∀∃]", question):
        if re.search(_NEGATE, words):
            yield from _check_quantifiers(model, question, answer)
        elif negated := re.fullmatch(_NEGATED_QUANTIFIER, question):
            yield from _check_quantifiers(model, negated[1], answer)
    elif len(formulas) == 1 and re.search("|".join(_CLASSES.values()), words):
        yield from _check_class(model, words, formulas[0])
    elif len(formulas) == 1 and re.search("(?:many|number of).*(?:rows|assignments)", words):
        yield from _check_rows(model, words, formulas[0])
    elif len(formulas) == 1 and re.search(r"evaluate|truth value", words):
        yield from _check_truth_value(model, question, formulas[0])
    elif len(formulas) == 1 and re.match(r"is .* satisfiable\?", words):
        yield from make_verdict_claims(
            model, lambda budget: [True] in compute_truth_table(formulas, budget), "satisfiable"
        )
    elif len(formulas) == 2 and re.search("equivalent|≡", words):
        yield from make_verdict_claims(model, partial(are_equivalent, formulas), "equivalent")
    elif (
        len(formulas) == 1 and not find_verdict(model) and (stated := _find_stated_formula(answer))
    ):
        is_same_domain = collect_all_names(stated) <= collect_all_names(*formulas)
        if is_same_domain and (goal := _make_goal(words, formulas[0])):
            yield _make_equivalence_claim(model, goal, stated)


TASK = Task(
    "logic",
    "A tautology, an equivalence, a negation or a contrapositive in propositional logic.",
    {"mul": rf"tautology|contradiction|equivalent|boolean|morgan|converse|inverse|simplify"
    rf"|xor|using|distribute|in terms of|biconditional|express|(?:re)?write|written|[cd]nf"
    rf"|evaluate|truth value"
    rf"|rows|assignments"
    rf"|satisfiable"
     rf"|(?:[ck]ontrapos|{_NEGATE})\w*|≡|\\equiv|\A(?:¬|\$\\(?:neg|lnot))\w*|(?<=[ᶜc']) ?= ?\?"},
    generate_claims,
    [
        Example(r"Negate $p\to q$.", [r"$p\land\neg q$"], [r"$\neg p\to\neg q$"]),
        Example(r"De Morgan: $(A\cap B)^c$", [r"$A^c\cup B^c$"], [r"$A^c\cap B^c$"]),
        Example("De Morgan: ¬(p ∨ q) ≡ ?", ["¬p ∧ ¬q"], ["¬p ∨ ¬q"]),
        Example(r"Is $p\to(p\lor q)$ a tautology?", ["Yes."], ["No."]),
        Example(r"Converse of $p\to\neg q$", [r"$\neg q\to p$"], [r"$q\to\neg p$"]),
        Example("Negate ∃x (P(x) ∧ Q(x))", ["∀x (P(x) → ¬Q(x))"], ["∀x (¬P(x) ∧ ¬Q(x))"]),
        Example("In how many rows of its truth table is p ∨ q ∨ r true?", ["7"], ["3"]),
        Example("Simplify the Boolean expression $AB+AB'$.", ["$A$"], ["$B$"]),
    ],
)  # fmt: skip
