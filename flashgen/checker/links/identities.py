"""Whether an equation with free symbols is asserted as an identity, or is a constraint.

The signs of an identity are an operator applied on the left, and being one small change away
from true. `classify_equation` says, from the text alone, which changes count as evidence.
"""

import re
from collections import Counter
from collections.abc import Set
from enum import Enum, auto

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    Definitions,
    collect_all_names,
    collect_dependencies,
    collect_names,
    get_defined_name,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.mutation_search import MutationKind
from flashgen.algebra.names import BAR_MARK
from flashgen.algebra.sampling import InferredTypes
from flashgen.analysis import lexicon
from flashgen.checker.links.link import Link

INTEGRATION_CONSTANTS = frozenset(("C", "c", "K", "C_1", "C_2"))
_OPERATORS = (nodes.Binder, nodes.Prime, nodes.Differential)
_FOR_ALL = (
    r"for (?:(?:all|every|any) (?:real (?:numbers? )?)?|real )"
    r"\$(?P<names>[a-z](?:(?:, ?|\$ and \$)[a-z])*)"
    r"(?: ?\\in ?\\mathbb ?\{?r\}?)?\$,?(?: we have)?[\s:$]*"
)
_NAMED_RULE = (
    r"(?:(?:state|give|what is|what's) )?(?:the )?(?:binomial theorem|(?:product|quotient|power"
    r"(?: of a \w+)?) (?:rule|law|property) (?:for|of) (?:log(?:arithm)?s|exponents|indices"
    r"|radicals))\W*"
)
_ALL_MUTATIONS = frozenset(MutationKind)
_SIGN_ONLY = frozenset((MutationKind.SIGN,))


class Intent(Enum):
    CONSTRAINT = auto()
    IDENTITY = auto()
    IDENTITY_IF_NEARLY_TRUE = auto()


class EquationRole(Struct, frozen=True):
    """`mutations` count as evidence of an identity; `weak_mutations` do so only if the card gives
    no solution of the equation."""

    intent: Intent
    mutations: frozenset[MutationKind] = _ALL_MUTATIONS
    weak_mutations: frozenset[MutationKind] = frozenset()


_CONSTRAINT, _IDENTITY = EquationRole(Intent.CONSTRAINT), EquationRole(Intent.IDENTITY)
_SIGN_ERROR = EquationRole(Intent.IDENTITY_IF_NEARLY_TRUE, _SIGN_ONLY)


def classify_equation(link: Link, definitions: Definitions, types: InferredTypes) -> EquationRole:
    used, left = collect_dependencies([link.left], definitions)
    right_used, right = collect_dependencies([link.right], definitions)
    used |= right_used
    if types.has_antiderivative:
        if not collect_all_names(link.right):
            return _CONSTRAINT  # its bounds are understood, as in `∫ p dx = 1`
        left, right = left | {types.variable}, right - INTEGRATION_CONSTANTS
    if link.statement.field_name == "verify":
        return _IDENTITY if left == right else _CONSTRAINT
    functions = {it for it in left if it in link.function_names or "(" in it}
    if types.has_primes or nodes.Derivative in types.node_types:
        functions |= left & set("fg" + "uvwyh" * types.has_primes)
    has_operator = _applies_operator(link.left, definitions)
    if any(isinstance(it, nodes.Tuple) and it.bracket == "⟨" for it in link.parts):
        return _CONSTRAINT  # it may be an inner product of vectors, which are sampled as numbers
    if nodes.Differential in types.node_types:
        differentials = (part for part in link.parts if isinstance(part, nodes.Differential))
        calls = (it for it in link.parts if isinstance(it, nodes.Call))
        if any(nodes.contains_node(it, nodes.Differential) for it in calls):
            return _CONSTRAINT  # `ln y dx` was read as `ln(y dx)`
        is_total = right <= left <= collect_all_names(*differentials)
        return _IDENTITY if has_operator and is_total else _CONSTRAINT
    is_cancelling = not used and has_cancelling_names(link.relation)
    is_particular = (
        not (right <= left or is_cancelling)
        or _is_implicit_derivative(link, definitions, types)
        or (
            not link.is_in_chain
            and lexicon.EQUALITY_CONDITION.is_in(link.statement.get_words_before(60))
        )
        or not all(link.model.is_certain(name, link.statement) for name in used)
        or (functions and not (has_operator and functions <= right))
        or _is_about_special_case(link, left, types.has_matrices or bool(functions))
        or (nodes.Series in types.node_types and _sums_particular_terms(left, right))
    )
    if is_particular:
        return _CONSTRAINT
    if not right <= left or (is_cancelling and isinstance(link.left, nodes.Symbol)):
        return _CONSTRAINT if has_operator else _SIGN_ERROR
    if _is_universally_quantified(link, left) or (
        len(left) > 1 and left == right and _is_named_rule(link)
    ):
        return _IDENTITY
    is_conditional = link.classification.is_in_conditional_sentence
    nearly_true = EquationRole(Intent.IDENTITY_IF_NEARLY_TRUE)
    nearly_true = _CONSTRAINT if is_conditional and len(left) > 1 else nearly_true
    if has_operator:
        if types.has_matrices or functions:
            is_rule = functions and not is_conditional and _is_derivative_of_combination(link.left)
            return _IDENTITY if is_rule else nearly_true
        if _applies_operator(link.right, {}):  # one operator applied to both sides of an equation
            return _SIGN_ERROR
        return _IDENTITY if left == right and not is_conditional else nearly_true
    if not right:
        return nearly_true if _is_named_identity(link) else _CONSTRAINT
    return _classify_algebra_step(link, left == right, bool(used), types)


def has_cancelling_names(relation: nodes.Relation) -> bool:
    """Return whether every symbol occurs at least twice, as it must in an identity."""
    counts = Counter(it.name for it in nodes.walk(relation) if isinstance(it, nodes.Symbol))
    return all(counts[name] > 1 for name in collect_names(relation))


def _is_implicit_derivative(link: Link, definitions: Definitions, types: InferredTypes) -> bool:
    """Return True for `dy/dx` of a parametric curve, and for a differential equation in `y`."""
    derivatives = (it for it in link.parts if isinstance(it, nodes.Derivative | nodes.Prime))
    dependents = {get_defined_name(nodes.get_children(it)[0]) for it in derivatives}
    is_parametric = types.variable in definitions and bool(
        collect_names(definitions[types.variable].body)
    )
    return is_parametric or not (dependents & definitions.keys()).isdisjoint(
        collect_names(link.right)
    )


def _is_universally_quantified(link: Link, names: Set[str]) -> bool:
    """As in "For all $a, b$, …" at the start of a card, where no hypothesis can precede it."""
    statement = link.statement
    match = lexicon.compile_pattern(_FOR_ALL).fullmatch(
        statement.field.text.value, 0, statement.start
    )
    question = link.model.note.question
    has_hypothesis = statement.field is not question and any(
        it.operators for it in link.model.question.statements
    )
    if not match or has_hypothesis or statement.get_words_after().strip(" $.}\n"):
        return False
    return names <= set(re.findall(r"\b\w\b", match["names"]))


def _is_named_identity(link: Link) -> bool:
    """As in "State the identity", where the answer is one equation."""
    equations = [it for it in link.model.classifications if "=" in it.operators]
    return len(equations) == 1 and lexicon.IDENTITY.is_in(link.model.note.question.text.value)


def _is_named_rule(link: Link) -> bool:
    """As in "Power rule for logarithms", where the card has no other formula."""
    is_alone = len(link.model.statements) == 1
    return is_alone and bool(
        lexicon.compile_pattern(_NAMED_RULE).fullmatch(link.model.question.words)
    )


def _is_about_special_case(link: Link, names: Set[str], is_general: bool) -> bool:
    may_be_matrices = is_general or all(name[0].isupper() for name in names)
    mentions = link.model.mentions
    return mentions(lexicon.STRUCTURE) or (may_be_matrices and mentions(lexicon.SPECIAL_CASE))


def _sums_particular_terms(left: Set[str], right: Set[str]) -> bool:
    """As a constraint such as `∑ eᵢ = 0` does, and a formula that uses the terms' mean."""
    terms = {name for name in left if "_" in name}
    has_mean = any(name == "μ" or BAR_MARK in name for name in left)
    return bool(terms) and (has_mean or not terms <= right)


def _classify_algebra_step(
    link: Link, has_same_names: bool, uses_definitions: bool, types: InferredTypes
) -> EquationRole:
    statement, classifications = link.statement, link.model.classifications
    is_in_chain = link.is_in_chain
    has_operator = any(issubclass(it, _OPERATORS) for it in types.node_types)
    if not has_same_names and (has_operator or not is_in_chain):
        is_cancelling = not has_operator and has_cancelling_names(link.relation)
        return _SIGN_ERROR if is_cancelling else _CONSTRAINT
    compound_parts = {part for part in nodes.walk(link.left)[1:] if nodes.get_children(part)}
    is_substitution = False
    for other, classification in classifications.items():
        if other.operators == ("=",) and other.field_name in ("given", "question"):
            if classification.is_in_question and other.operands[1] == link.right:
                return _CONSTRAINT  # the question's equation, with its left side rewritten
            is_substitution |= other is not statement and other.operands[0] in compound_parts
    # Nearly every linear equation is one coefficient away from an identity.
    is_conditional = link.classification.is_in_conditional_sentence
    is_linear = max(map(nodes.get_degree, link.relation.operands)) <= 1
    mutations = _ALL_MUTATIONS
    if not is_in_chain and (is_conditional or is_linear):
        mutations -= {MutationKind.COEFFICIENT}
    if uses_definitions or is_substitution:  # a function may be piecewise
        mutations = _SIGN_ONLY
    weak = mutations if is_conditional else mutations & {MutationKind.COEFFICIENT}
    return EquationRole(
        Intent.IDENTITY_IF_NEARLY_TRUE, mutations, frozenset() if is_in_chain else weak
    )


def _applies_operator(node: Expression, definitions: Definitions) -> bool:
    """`dy/dx` and `f'(x)` count only where the card says what `y` or `f` is."""
    node = operand = nodes.get_default_parse(node)
    if isinstance(node, nodes.Call):
        inner = node.operands[0]
        if isinstance(inner, nodes.Call) and inner.function not in FUNCTIONS:  # a composition
            return node.function in definitions and inner.function in definitions
        is_known = (
            node.function in definitions or node.function in FUNCTIONS or node.function == "σ"
        )
        return node.derivative_order > 0 and is_known
    while isinstance(
        operand, nodes.Derivative | nodes.VectorDerivative | nodes.Prime | nodes.Differential
    ):
        operand = nodes.get_children(operand)[0]
    if operand is not node and isinstance(operand, nodes.Symbol):
        return operand.name in definitions
    has_ellipsis = isinstance(node, nodes.Sum) and isinstance(node.operands[-1], nodes.Series)
    return isinstance(node, _OPERATORS) or has_ellipsis


def _is_derivative_of_combination(node: Expression) -> bool:
    """As the product and chain rules do, and a differential equation for one function doesn't."""
    is_derivative = isinstance(nodes.get_default_parse(node), nodes.Derivative | nodes.Prime)
    return is_derivative and len(collect_all_names(node) & set("fghuv")) > 1
