"""Deciding a link: as a comparison of values if its symbols have values, or else as an identity."""

from itertools import islice, product, takewhile

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.constraints import have_proportional_numerators, holds_on_solutions
from flashgen.algebra.context import Context
from flashgen.algebra.decide import EquivalenceTester, decide, decide_values
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_all_names, collect_free_names, collect_names
from flashgen.algebra.errors import DomainError, Reason, UnboundSymbolError
from flashgen.algebra.mutation_search import find_mutation
from flashgen.algebra.names import format_name
from flashgen.algebra.precision import is_literal
from flashgen.algebra.sets import is_set
from flashgen.analysis import lexicon
from flashgen.analysis.statement import find_sentence_start
from flashgen.checker.links.identities import Intent, classify_equation
from flashgen.checker.links.link import Link
from flashgen.checker.links.meanings import (
    PLAIN_ARITHMETIC,
    find_definition_ambiguity,
    find_notation_ambiguity,
)
from flashgen.checker.links.premises import decide_from_premises
from flashgen.checker.relaxations import list_relaxations

_MAX_CONSTRAINT_COUNT = 10
_MAX_SOLUTION_COUNT = 20
_RUNNING_TOTAL = Unknown(
    Reason.RUNNING_TOTAL,
    "`=` is used here for 'and then', so the sides are not equal. Start a new equation",
)


def decide_link(link: Link, budget: Budget) -> Decision:
    context = link.model.get_context(link.statement)
    context = replace(
        context, relaxations=list_relaxations(link.relation, link.statement, link.model)
    )
    if any(is_set(side, context.definitions) for side in link.relation.operands):
        return decide(link.relation, context, budget)
    try:
        decision = decide_values(link.relation, context, budget)
    except UnboundSymbolError as error:
        return _decide_formula(link, context, budget, error.name)
    except DomainError as error:
        decision = Unknown.from_error(error)
    if isinstance(decision, Verified):
        if _may_hold_by_coincidence(link) and isinstance(
            general := _decide_without_values(link, context, budget), Refuted
        ):
            return general
        names = ", ".join(map(format_name, sorted(link.used_definitions)))
        return Verified(f"{decision.method}, with the card's {names}") if names else decision
    if isinstance(decision, Refuted) and (ambiguity := find_definition_ambiguity(link)):
        decision = Unknown(Reason.AMBIGUOUS, ambiguity)
    if isinstance(decision, Unknown):
        return _decide_without_values(link, context, budget) or decision
    if ambiguity := find_notation_ambiguity(link):
        return Unknown(Reason.AMBIGUOUS, ambiguity)
    return _RUNNING_TOTAL if _is_running_total(link, context, budget) else decision


def _may_hold_by_coincidence(link: Link) -> bool:
    """Return True for a factorization such as `x² - 4 = (x - 2)²`, after `x = 2` was tried."""
    sources = [link.scope.sources.get(name) for name in link.used_definitions]
    statement = link.statement
    sentence_start = find_sentence_start(statement.field.text.value, statement.start)
    return (
        bool(sources)
        and all(it and it.field is statement.field and it.end < sentence_start for it in sources)
        and min(map(nodes.get_degree, link.relation.operands)) > 1
        and _is_rational(link)
    )


def _is_rational(link: Link) -> bool:
    """Return whether `link` equates ratios of polynomials, which can't agree on a part only."""
    return all(
        isinstance(it.exponent, nodes.Number) and it.exponent.digits.isdecimal()
        if isinstance(it, nodes.Power)
        else isinstance(it, PLAIN_ARITHMETIC)
        for it in link.parts
    )


def decide_recursive_definition(link: Link, budget: Budget) -> Decision:
    """Decide `a = (a + b) - b`: an update or an equation, unless it is nearly an identity."""
    context = link.model.get_context(link.statement).undefine(*collect_names(link.relation))
    return _decide_formula(link, context, budget, "")


def _decide_without_values(link: Link, context: Context, budget: Budget) -> Decision | None:
    """A step of algebra is about all values of its symbols, whichever ones they have here."""
    names = [name for name, it in link.used_definitions.items() if not it.parameters]
    if not names or names[0] not in context.definitions:
        return None
    decision = _decide_formula(link, context.undefine(*names), budget, "")
    is_final = isinstance(decision, Verified) or (
        isinstance(decision, Refuted) and find_definition_ambiguity(link)
    )
    return decision if is_final else None


def _decide_formula(link: Link, context: Context, budget: Budget, unbound_name: str) -> Decision:
    remedy = f"; if they have any, `given: {format_name(unbound_name)} = …` would settle it"
    constraint = Unknown(Reason.UNBOUND_SYMBOL, f"it depends on the values of its symbols{remedy}")
    if link.operator != "=" or link.relation.modulus:
        return constraint
    tester = EquivalenceTester(link.relation, context, budget)
    if decision := tester.verify() or _decide_without_values(link, context, budget):
        return decision
    if tester.first_failure is None:
        return Unknown(Reason.UNDEFINED, "there are too few points where both sides are defined")
    if decision := decide_from_premises(link, budget):
        return decision
    if "j" in tester.free_names and _holds_with_imaginary_j(link, context, budget):
        return Verified("the sides agree, with j as the imaginary unit")
    testers = [tester]
    if assumptions := _list_assumptions(link, tester):
        restricted = EquivalenceTester(
            link.relation, replace(context, assumptions=assumptions), budget
        )
        if decision := restricted.verify():
            return Verified(f"{decision.method}, in the domain that the card states")
        if restricted.first_failure:  # the assumptions may also belong to another case
            testers.insert(0, restricted)
        elif tester.types.is_piecewise:  # it may hold on a piece that has no sample point
            return constraint
    # A refutation of what the card may not assert would be discarded, so none is searched for.
    if link.classification.ambiguity:
        return constraint
    role = classify_equation(link, context.definitions, tester.types)
    if role.intent is Intent.CONSTRAINT:
        return constraint
    if role.intent is Intent.IDENTITY_IF_NEARLY_TRUE and not _is_inside_identity(link, tester):
        mutation = find_mutation(testers[0], role.mutations, is_in_chain=link.is_in_chain)
        if not mutation or _is_zero_negated(link, testers[0]):
            return constraint
        if mutation in role.weak_mutations and _is_solved_on_card(link, context, budget):
            return constraint
    if _holds_under_constraint(link, context, budget):
        return Unknown(Reason.AMBIGUOUS, "it holds where an equation of the card does")
    statement = link.statement
    words = (
        link.model.note.question.text.value
        + statement.get_words_before()
        + statement.get_words_after()
    )
    is_universal = not assumptions and (_is_rational(link) or lexicon.ALL_REALS.is_in(words))
    decisions = [it.refute(is_universal=is_universal) for it in testers]
    return next((it for it in decisions if isinstance(it, Unknown)), decisions[0])


def _is_inside_identity(link: Link, tester: EquivalenceTester) -> bool:
    """Return whether the ends of the chain are identical, so that each link is meant to be."""
    statement = link.statement
    first, last = statement.operands[0], statement.operands[-1]
    name_sets = {frozenset(collect_names(it)) for it in (first, last, link.left, link.right)}
    if not link.is_in_chain or set(statement.operators) != {"="} or len(name_sets) > 1:
        return False
    # In a factorization, one link that is an identity shows that the chain is no equation to solve.
    question = link.model.question
    is_factoring = "factor" in question.words and not any(
        it.operators for it in question.statements
    )
    ends = [last, link.left] if is_factoring and link.left is not first else [last]
    return any(tester.with_relation(nodes.make_relation(first, "=", it)).verify() for it in ends)


def _list_assumptions(link: Link, tester: EquivalenceTester) -> list[nodes.Expression]:
    stated = link.model.list_inequalities(tester.free_names)
    if stated or tester.types.has_matrices or not link.model.mentions(lexicon.POSITIVE):
        return stated
    names = sorted(tester.free_names - link.function_names)
    return [nodes.make_relation(nodes.Symbol(name), ">", nodes.ZERO) for name in names]


def _holds_with_imaginary_j(link: Link, context: Context, budget: Budget) -> bool:
    """Try `j` for `i`, unless `i` is something else here: an index, or a current."""
    bodies = [definition.body for definition in link.used_definitions.values()]
    variables = {
        it.variable for it in nodes.walk(link.relation, *bodies) if isinstance(it, nodes.Binder)
    }
    parameters = {name for it in link.used_definitions.values() for name in it.parameters}
    if "i" in {*context.definitions, *variables, *parameters, *collect_all_names(link.relation)}:
        return False
    return isinstance(
        decide(link.relation, context.define({"j": nodes.Symbol("i")}), budget), Verified
    )


def _holds_under_constraint(link: Link, context: Context, budget: Budget) -> bool:
    """Return whether an earlier equation implies the link, as `x² = x` does `x³ = x`."""
    model = link.model
    earlier = takewhile(lambda it: it is not link.statement, model.classifications)
    equations = (
        it for it in earlier if it.operators == ("=",) and not model.resolutions[it].defined_indexes
    )
    for statement in islice(equations, _MAX_CONSTRAINT_COUNT):
        constraint = nodes.Relation(statement.operands, statement.operators)
        if holds_on_solutions(link.relation, constraint, context, budget):
            return True
        # The question's equation may have no solution at which to test the link.
        is_posed = statement.field_name == "question" != link.statement.field_name
        if is_posed and have_proportional_numerators(link.relation, constraint, budget):
            return True
    return False


def _is_zero_negated(link: Link, tester: EquivalenceTester) -> bool:
    """In `ab - a² = a(a - b) = 0` the sides are opposite, and both are zero."""
    failure = tester.first_failure
    if failure is None or link.statement.operands[-1] != nodes.ZERO:
        return False
    return replace(failure, right=failure.evaluate(nodes.Negation(link.right))).are_equal


def _is_solved_on_card(link: Link, context: Context, budget: Budget) -> bool:
    """Return whether the card gives values that satisfy the link, as it would for an equation."""
    names = sorted(collect_free_names([link.relation], context.definitions))
    solutions = islice(product(*map(link.model.list_values, names)), _MAX_SOLUTION_COUNT)
    contexts = (context.define(dict(zip(names, values, strict=True))) for values in solutions)
    return any(isinstance(decide(link.relation, it, budget), Verified) for it in contexts)


def _is_running_total(link: Link, context: Context, budget: Budget) -> bool:
    """As in `2 + 3 = 5 × 2 = 10`, where the right side continues from the left."""
    first = nodes.get_default_parse(link.right)
    is_reciprocal = isinstance(first, nodes.Quotient) and first.numerator == nodes.ONE
    if link.operator != "=" or link.statement.is_hidden or is_literal(first) or is_reciprocal:
        return False
    while isinstance(first, nodes.Sum | nodes.Quotient) or getattr(first, "operator", "") in (
        "·",
        "×",
        "*",
    ):
        first = nodes.get_children(first)[0]
    if not is_literal(first):
        return False
    relation = nodes.make_relation(nodes.make_difference(link.left, first), "=", nodes.Constant(0))
    return isinstance(decide(relation, context, budget), Verified)
