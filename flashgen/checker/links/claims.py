"""The claim that each link of each chain makes. A definition makes none."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_free_names, collect_names, get_defined_name
from flashgen.algebra.parser.tokens import COMPARISONS
from flashgen.algebra.precision import is_literal
from flashgen.analysis.classification import Role
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.links.identities import has_cancelling_names
from flashgen.checker.links.link import Link
from flashgen.checker.links.proposition import decide_link, decide_recursive_definition

# Spaced evenly, unlike the colon of `Step 1: 2 + 3 = 5`.
_COLONS = (":", " : ")
_LIMIT_PATTERNS = (
    r"{limit}[ (),]*(?:as|when|for)[ (),]*(?={approach})",
    r"(?:\A|[.!?,:;] )\W*as ?{approach}[ (),]*{limit}",
)


def generate_link_claims(model: NoteModel) -> Iterator[Claim]:
    for statement in model.classifications:
        defined_indexes = model.resolutions[statement].defined_indexes
        for index, (left, right) in enumerate(pairwise(statement.operands)):
            is_blank = any(isinstance(it, nodes.Unparsed) and it.is_blank for it in (left, right))
            is_definition = index in defined_indexes or index + 1 in defined_indexes
            if is_blank or (is_definition and not _may_be_identity(left, right)):
                continue
            if relation := _build_relation(statement, index, model):
                link = Link(relation, statement, model)
                yield Claim(
                    partial(decide_recursive_definition if is_definition else decide_link, link),
                    get_location(statement, right),
                    statement.get_text(left),
                    statement.operators[index],
                    ambiguity=_find_extent_ambiguity(link, index) or link.classification.ambiguity,
                    is_optional=is_definition or not _is_asserted(link),
                    covers=(statement,),
                )


def _may_be_identity(head: nodes.Expression, value: nodes.Expression) -> bool:
    """Return True for `a = (a + b) - b`, which has the form of an assignment."""
    if not (isinstance(head, nodes.Symbol) and isinstance(value, nodes.Sum)):
        return False
    relation = nodes.make_relation(head, "=", value)
    return head.name in collect_names(value) and has_cancelling_names(relation)


def _build_relation(statement: Statement, index: int, model: NoteModel) -> nodes.Relation | None:
    left, right = statement.operands[index : index + 2]
    operator, modulus = statement.operators[index], statement.clause.modulus
    if operator == "→":
        limit = _find_limit(statement, left, model)
        return nodes.make_relation(limit, "=", right) if limit else None
    if operator not in COMPARISONS:
        return None
    if _is_beside_colon(statement, index, model):
        left = nodes.Unparsed("the colon beside it may divide")
    is_formula = bool(modulus and collect_names(left) and collect_names(right))
    if is_formula and operator == "=" and "≡" in statement.operators:
        modulus = None  # it applies to the links with `≡`
    if modulus and operator not in ("=", "≡", "≠"):
        left, modulus = nodes.Unparsed("an inequality with a modulus is not supported"), None
    return nodes.Relation((left, right), ("=" if operator == "≡" else operator,), modulus)


def _is_beside_colon(statement: Statement, index: int, model: NoteModel) -> bool:
    """Return whether the link at `index` continues over a colon, as in `12 : 4 = 3`."""
    tex = statement.source.tex
    if ":" not in tex:
        return False
    clauses = [it for it in model.statements if it.source is statement.source]
    return any(
        tex[first.operands[-1].span.end : second.operands[0].span.start] in _COLONS
        for first, second in pairwise(clauses)
        if (second is statement and index == 0 and _is_amount(first.clause.tokens[-1][-1:]))
        or (
            first is statement
            and index == len(first.operators) - 1
            and _is_amount(second.clause.tokens[0][:1])
        )
    )


def _is_amount(tokens: Sequence[str]) -> bool:
    """Return whether the one token of `tokens` starts or ends a number, a fraction or a group."""
    return any(it[0].isdigit() or it in ("(", ")", "}", r"\frac") for it in tokens)


def _find_limit(
    statement: Statement, body: nodes.Expression, model: NoteModel
) -> nodes.Limit | None:
    """Read `f(x) → 1 as x → ∞`, and `as x → ∞, f(x) → 1`."""
    name, scope = get_defined_name(body), model.resolutions[statement].scope
    is_function = name in scope.definitions and len(scope.definitions[name].parameters) == 1
    if name and not (is_function or name in scope.formulas):
        return None
    statements = [it for it in model.statements if it.field is statement.field]
    passage = Passage(statement.field, statements)
    matches = (it for pattern in _LIMIT_PATTERNS for it in passage.find_all(pattern))
    approaches = [it["approach"] for it in matches if it["limit"] is statement]
    if len(statements) == 1 and statement.field_name == "answer":
        approaches = [
            it["approach"] for it in model.question.find_all(r"\bas {approach}(?! ?(?:and|or))")
        ]
    for approach in approaches[:1]:
        variable = get_defined_name(approach.operands[0])
        if approach.operators == ("→",) and variable:
            body = nodes.Call(name, (approach.operands[0],)) if is_function else body
            return nodes.Limit(body, variable, approach.operands[1:], approach.clause.limit_side)
    return None


def _is_asserted(link: Link) -> bool:
    """Return True if the summary counts `link` when it stays unknown; False for a constraint."""
    statement, classification = link.statement, link.classification
    if statement.field_name == "verify":
        return True
    has_unparsed = any(isinstance(side, nodes.Unparsed) for side in link.relation.operands)
    if statement.is_plain and (has_unparsed or collect_names(link.relation)):
        return False
    if not link.is_equality:
        return not collect_names(link.relation)
    is_posed = classification.role is Role.GIVEN or classification.is_in_question
    is_constraint = is_posed or classification.follows_condition
    return not (is_constraint and collect_free_names([link.relation], link.scope.definitions))


def _find_extent_ambiguity(link: Link, index: int) -> str:
    """Return why the operands, as they were cut out of the text, may not be the intended ones."""
    statement, clause = link.statement, link.statement.clause
    if clause.operators[index] == "≡" and not clause.modulus:
        return "its modulus is not stated"
    is_first, is_last = index == 0, index == len(clause.operators) - 1
    if (is_first and not statement.is_start_complete) or (
        is_last and not statement.is_end_complete
    ):
        return "it seems to continue outside the formula"
    if not {"~", "≅"}.isdisjoint(clause.operators[max(index - 1, 0) : index + 2]):
        return "the sign beside it may be an operator, as `∥` is for resistors"
    forms = [re.sub(r"\d+", "0", "".join(tokens)) for tokens in clause.tokens]
    if forms[0] and any(
        re.split(r"0[.,]", it, maxsplit=1)[-1] == forms[0] != it for it in forms[1:-1]
    ):
        return "its commas may separate a list of equations"
    if _is_between_lists(statement, link.model):
        return "it may equate two lists"
    is_conversion = all(isinstance(side, nodes.Quantity) for side in link.relation.operands)
    if statement.is_plain and link.is_equality and not is_conversion:
        has_words = nodes.contains_node(link.left, nodes.Quantity)
        if is_literal(link.left) or (has_words and not is_literal(link.right)):
            return "the left reads as a label, and not as arithmetic"
    return ""


def _is_between_lists(statement: Statement, model: NoteModel) -> bool:
    """As the `b = 1` of `a, b = 1, 2` is."""
    index = model.statements.index(statement) if statement.clause.separator == "," else 0
    neighbors = model.statements[index - 1 : index + 2 : 2] if index else []
    return sum(it.source is statement.source and not it.operators for it in neighbors) == 2
