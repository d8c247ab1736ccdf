"""A formula in unspecified matrices, tested on matrices that have the stated properties."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_all_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import GENERIC_MATRICES
from flashgen.checker.tasks.linear_algebra._question import (
    MATRIX_OPERATIONS,
    NEUTRAL_WORDS,
    get_kind,
    make_identity_literal,
    read_question,
)

_DIAGONAL = "((2, 0, 0), (0, -3, 0), (0, 0, 5))"
# A matrix with each property and no other.
_WITNESSES = {
    "orthogonal": "((2, -2, 1), (-1, -2, -2), (-2, -1, 2))/3",
    "(?:skew|anti)-?symmetric": "((0, 1, 2), (-1, 0, 3), (-2, -3, 0))",
    "symmetric": "((2, 1, 4), (1, 3, -1), (4, -1, 6))",
    "idempotent": "((1, 0, 2), (0, 1, 3), (0, 0, 0))",
}
_EIGENVALUE_OWNER = (
    r"{_} (?:is|be) an eigenvalue of (?:[a-z]+ ){0,3}{matrix}"
    r"|\A(?:if )?(?:{owner}|a) (?:is invertible with|has(?: an| the)?) eigenvalue"
)
_SCALARS = {"n": 3, "k": 4, "m": 5, "c": 7, "α": 7, "λ": 11, "t": 13, "r": 6}
_VOCABULARY = (
    r"invertible|nonsingular|both|same|size|simplify|expand|how|you|terms|scalar|equal|equals"
    r"|product|express|power|integer|positive|an?|eigenvalues?|diagonali[sz]\w+|efficiently|rule"
    r"|matching"
)


def _strip_blank(node: Expression) -> Expression:
    """Return `x` for `x = ?`."""
    match node:
        case nodes.Relation((head, nodes.Unparsed(is_blank=True))):
            return head
    return node


def _find_target(model: NoteModel, operands: list[Expression]) -> tuple[Expression | None, str]:
    """Return the one formula that is asked for, and the words that it does not account for."""
    words = model.question.words
    named = [it for it in MATRIX_OPERATIONS if re.search(rf"\b{it} of\b", words)]
    letters = [it.operands[0] for it in model.question.statements if re.fullmatch("[A-Z]", it.text)]
    if len(named) == 1 and len(candidates := operands or letters) == 1:
        template = parse_expression(MATRIX_OPERATIONS[named[0]])
        # In "Transpose of a product: (AB)ᵀ", the formula already has the operation.
        is_title = type(candidates[0]) is type(template) and re.search(
            r" of [a-z]{3}| of an? ", words
        )
        target = candidates[0] if is_title else substitute(template, {"a": candidates[0]})
        return target, words.replace(named[0], " ")
    return operands[0] if len(operands) == 1 and not named else None, words


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > 160 or not (result := find_result(model)):
        return
    if model.answer.search(r"\b(?:not|no|if|only|unless)\b"):
        return
    question = read_question(model)
    definitions = {k: it.body for k, it in model.context.definitions.items() if not it.parameters}
    operands = [_strip_blank(it) for it in question.operands if it not in definitions.values()]
    if terms := model.question.search(r"in terms of {given*}"):
        operands = [it for it in operands if all(it != x.operands[0] for x in terms.get_all())]
    target, words = _find_target(model, operands)
    if (
        not target
        or set(map(get_kind, operands)) - {"X"}
        or "M" in question.signature
        or {*sum(question.shapes, ())} - {"n"}
    ):
        return
    target, stated = substitute(target, definitions), substitute(result.expression, definitions)
    names = collect_all_names(target) - {"I"}
    matrices = sorted(it for it in names if it.isupper())
    properties = [it for it in _WITNESSES if re.search(rf"(?<![\w-]){it}", words)]
    words = re.sub("|".join(_WITNESSES), " ", words)
    if not 0 < len(matrices) <= len(GENERIC_MATRICES) or NEUTRAL_WORDS.list_unknown_words(
        words, _VOCABULARY
    ):
        return
    subject = r"\text{the result}"
    if "eigenvalue" in words:
        eigenvalue = nodes.Symbol("λ")
        is_polynomial = not nodes.contains_node(target, (nodes.Call, nodes.Transpose))
        owner = model.question.search(_EIGENVALUE_OWNER)
        is_given = owner and "".join(
            it.text for it in owner.get_all("owner") + owner.get_all("matrix")
        ).strip() in ("", *matrices)
        if is_given and len(names) == 1 and is_polynomial and collect_all_names(stated) == {"λ"}:
            goal = substitute(target, {matrices[0]: eigenvalue, "I": nodes.ONE})
            yield make_value_claim(model, goal, subject, result, model.conventions)
        return
    is_known = collect_all_names(stated) | names <= {*matrices, *_SCALARS, "I"}
    is_same_head = not result.statement.operators or substitute(result.head, definitions) == target
    is_known &= not nodes.contains_node(stated, nodes.PlusMinus)
    if not (is_known and is_same_head) or (properties and len(properties + matrices) != 2):
        return
    sources = dict(
        zip(matrices, [*map(_WITNESSES.get, properties), *GENERIC_MATRICES], strict=False)
    )
    sources |= dict.fromkeys(sources.keys() & {"D", "Λ"}, _DIAGONAL) if definitions else {}

    def decide_claim(budget: Budget) -> Decision:
        values = {name: parse_expression(it or "") for name, it in sources.items()}
        values["I"] = make_identity_literal(3)
        evaluator = Evaluator(budget=budget, bindings=_SCALARS)
        left, right = (evaluator.evaluate(substitute(it, values)) for it in (target, stated))
        if evaluator.compare(left, "=", right):
            return Verified("tested on matrices with the stated properties")
        return Refuted(counterexample="it fails for 3×3 matrices")

    is_matrix_context = (
        re.search("matri|invertible|orthogonal", model.question.words)
        or definitions
        or nodes.contains_node(target, nodes.Transpose)
        or getattr(target, "function", "") in ("det", "tr")
    )
    yield Claim(
        decide_claim, result.location, subject, is_optional=True, answers_question=True,
        ambiguity="" if is_matrix_context else "the letters may not be matrices",
        covers=[result.statement], rule="wrong-formula", message="this is not equal in general",
    )  # fmt: skip


TASK = Task(
    "matrix-identity",
    "A formula in unspecified matrices, which may be orthogonal, symmetric or diagonalized.",
    {
        "en": r"matrix|matrices|invertible|orthogonal|eigenvalue|transpose|\\?det|\w?\^\{?(?:t"
        r"|\\top)|tr"
        r"|[pqs]?(?:d|\\lambda ?)[pqs](?=\^)"
    },
    generate_claims,
    [
        Example(
            "$(ABC)^{-1}$ for invertible matrices",
            ["$C^{-1}B^{-1}A^{-1}$"],
            ["$A^{-1}B^{-1}C^{-1}$"],
        ),
        Example("$A=PDP^{-1}$. What is $A^2$?", ["$PD^2P^{-1}$"], ["$P^2D^2P^{-2}$"]),
        Example(r"$\det(-A)$ for an $n\times n$ matrix", [r"$(-1)^n\det A$"], [r"$\det A$"]),
        Example("Transpose of the product $AB$", ["$B^TA^T$"], ["$A^TB^T$"]),
        Example("Inverse of an orthogonal matrix $U$", ["$U^T$"], ["$-U$"]),
        Example("$(A+B)^2$ for commuting matrices", not_refuted=["$A^2+2AB+B^2$"]),
    ],
)
