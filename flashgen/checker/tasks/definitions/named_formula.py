"""A formula that the question asks for by name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import ParseError, Reason
from flashgen.algebra.parser.formula import parse_formula
from flashgen.algebra.parser.tokens import SymbolTable
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.definitions.lowering import collect_atoms, get_atom_name
from flashgen.checker.definitions.matching import (
    Comparator,
    get_conventional_names,
    list_variants,
    read_formulas,
)
from flashgen.checker.definitions.table import Entry, find_entries, select_convention
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.definitions.instance import generate_unchecked_instance_claims
from flashgen.checker.toolkit.definitions.prose import (
    find_other_subject,
    find_prose_ambiguity,
    has_new_digit,
)
from flashgen.checker.toolkit.definitions.wording import (
    Wording,
    find_answer_ambiguity,
    format_statement,
    get_introduction,
    has_conventional_head,
    list_patterns,
)
from flashgen.model.parts import Math, Prose

_MAX_STATEMENT_COUNT = 8
_MAX_REFUTABLE_COUNT = 3
# No punctuation, and no word next to a space unless it is an operand or a function.
_PLAIN_FORMULA = (
    r"(?!.*(?:[a-z]{2} [a-z]{3}|[a-z]{4} [^-−+/=·×*]| \([a-z]{3}[a-z ]*\)))[^,;:\n]{3,60}"
)
# A left side that may be one name: `Sn`, `nCr` or `ΣF`. The group is its main letter.
_COMPOUND_NAME = re.compile(
    r"(?:(?:\\sum|\\Sigma|[Σ∑]) ?(?:\\vec ?|\\mathbf ?)?\{?|n(?=[CP])|(?=.[a-z] ?=))"
    r"([A-Za-z])[\w{}]{0,4} ?= ?"
)
# Spaces may stand for parentheses, as in `1 / 1+x` and `1/4πε q/r²`.
_SPACED_DENOMINATOR = r" / [^(]*\S[-+]\S[^)]*\Z|/[^\s()]{2,} \w"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    formulas = (it for it in model.answer.statements if not _is_number(it.operands[-1]))
    whole = _parse_plain_answer(model)
    statements = [whole] if whole else list(islice(formulas, _MAX_STATEMENT_COUNT + 1))
    if not 0 < len(statements) <= _MAX_STATEMENT_COUNT:
        return
    wording, definitions = Wording.from_passage(model.question), model.note.definitions
    requested = wording.find_entries(definitions)
    labels = {it: "" if whole else _get_label(model, it) for it in statements}
    if not requested and not find_entries(" . ".join(labels.values()), definitions):
        return
    data = list(filter(_has_data, wording.list_unexplained([entry for _, entry in requested])))
    values = {get_atom_name(it.operands[0]): it.operands[-1] for it in data}
    if "" in values or not all(nodes.strip_negation(it) == nodes.ONE for it in values.values()):
        return  # other numbers may have an implicit unit, such as degrees or percent
    if requested and not whole:
        yield from generate_unchecked_instance_claims(model)
    equation_count = sum(
        bool(it.operators) and type(it.operands[-1]) is not nodes.Symbol for it in statements
    )
    text = model.text.lower().replace("$", "")
    for statement in statements:
        labeled = find_entries(labels[statement], definitions) if len(requested) != 1 else []
        named = [it for it in requested if it in labeled] or requested or labeled
        if not (entries := [select_convention(entry, text) for _, entry in named]):
            continue
        explaining = [entry for _, entry in requested or named]
        ambiguity = wording.find_ambiguity(explaining)
        # The unknown words of the question may request a later equation too.
        is_partial = ambiguity and any(
            it.start > statement.start and "=" in it.operators for it in model.answer.statements
        )
        premises = [it for it in wording.list_unexplained(explaining) if it not in data]
        if not (ambiguity or whole):
            ambiguity = find_answer_ambiguity(
                model, statement, explaining, is_requested=bool(requested)
            )
            if ambiguity and requested and not entries[0].is_own:
                ambiguity = _find_description_ambiguity(model, statement, entries)
                premises += (it for it in statements if it.start < statement.start)
                ambiguity = ambiguity or find_other_subject(model, list_patterns(entries))
        if equation_count > _MAX_REFUTABLE_COUNT:
            ambiguity = "the answer has several formulas"
        if any(it.exclusions and re.search(it.exclusions, model.text.lower()) for it in entries):
            ambiguity = "the card may follow another convention"
        is_complete = statement.is_start_complete and statement.is_end_complete
        yield Claim(
            partial(_decide_statement, premises, values, entries, statement, statements),
            get_location(statement),
            "",
            "",
            ambiguity
            or ("" if whole else find_local_ambiguity(statement))
            or ("" if is_complete else "it is incomplete"),
            is_optional=True,
            answers_question=not is_partial and (bool(requested) or len(statements) == 1),
            covers=model.answer.statements if whole else (statement,),
            rule="wrong-formula",
            message="this is not the formula that the question names",
        )


def _find_description_ambiguity(
    model: NoteModel, statement: Statement, entries: Sequence[Entry]
) -> str:
    """Return an ambiguity unless the unknown words around `statement` only describe it."""
    has_head = has_conventional_head(statement, entries) or any(
        _has_known_head(statement, it) for it in entries
    )
    forms = (tex for it in entries for tex in it.formulas)
    is_near_miss = has_head and not has_new_digit(statement.text, forms)
    return find_prose_ambiguity(model, list_patterns(entries), is_near_miss=is_near_miss)


def _has_known_head(statement: Statement, entry: Entry) -> bool:
    """Return whether the left side of `statement` has only symbols or terms of `entry`."""
    try:
        formulas = read_formulas(statement.text, entry, is_plain=statement.is_plain)
    except ParseError:
        return False
    names = get_conventional_names(entry).keys()
    return any(it.head and collect_atoms(it.head) <= names for it in formulas)


def _parse_plain_answer(model: NoteModel) -> Statement | None:
    """Parse an answer such as `KE = 1/2 m v^2`, in which extraction takes spaces for boundaries."""
    field = model.note.answer
    text = field.text.value.rstrip(". \n")
    is_prose = all(type(it) is Prose for it in field.parts)
    if not (is_prose and re.fullmatch(_PLAIN_FORMULA, text) and re.search(r"[-−+/^²³½]", text)):
        return None
    if any(it.text == text and not _is_number(it.operands[-1]) for it in model.answer.statements):
        return None
    clauses = parse_formula(text, SymbolTable(frozenset()), is_plain=True)
    if len(clauses) != 1 or _is_number(clauses[0].operands[-1]):
        return None
    return Statement(clauses[0], "answer", field, Math(text, 0), 0, len(text), is_plain=True)


def _get_label(model: NoteModel, statement: Statement) -> str:
    """Return the words with which the answer may name the formula in `statement`."""
    head = statement.get_text(statement.operands[0]).lower() if statement.operators else ""
    clause = re.split(
        f"{PLACEHOLDER}.*\\b(?:and|while|whereas)\\b", get_introduction(model, statement)
    )[-1]
    return " ".join([clause, *re.findall(r"[a-z]{3,}", head)])


def _is_number(node: nodes.Expression) -> bool:
    is_symbolic = nodes.contains_node(node, (nodes.Unparsed, nodes.Statistic))
    return not is_symbolic and not collect_names(node)


def _has_data(statement: Statement) -> bool:
    """Return whether `statement` gives a value, so that the answer is a special case."""
    last = statement.operands[-1]
    is_condition = set(statement.operators) - {"="}
    is_general = last in (nodes.ZERO, nodes.PlusMinus(nodes.ONE), nodes.Symbol("i"))
    return _is_number(last) and not (is_condition or is_general)


def _compare_statement(
    entry: Entry, statement: Statement, budget: Budget, values: Mapping[str, nodes.Expression] = {}
) -> list[Decision]:
    decisions = _compare_text(statement.text, entry, statement, budget, values)
    name = _COMPOUND_NAME.match(statement.text)
    if name and any(isinstance(it, Refuted) for it in decisions):
        others = _compare_text(statement.text[name.end() :], entry, statement, budget, values)
        heads = {it.head_name[:1] for it in list_variants(entry)}
        if name[1] in heads and others and all(isinstance(it, Verified) for it in others):
            return others
    return decisions


def _compare_text(
    text: str,
    entry: Entry,
    statement: Statement,
    budget: Budget,
    values: Mapping[str, nodes.Expression],
) -> list[Decision]:
    try:
        formulas = read_formulas(text, entry, is_plain=statement.is_plain)
    except ParseError:
        return []
    # An answer may state the general formula before it substitutes `values`.
    decisions = [
        Comparator(entry, budget, values if it.atoms.isdisjoint(values) else {}).decide_formula(it)
        for it in formulas
    ]
    # In a chain of equalities, one incorrect side refutes the answer, whatever the others are.
    refutations: list[Decision] = [it for it in decisions if isinstance(it, Refuted)]
    is_unbracketed = statement.is_plain and re.search(_SPACED_DENOMINATOR, statement.text)
    if refutations and is_unbracketed:
        return []
    return refutations if refutations and set(statement.operators) == {"="} else decisions


def _decide_statement(
    premises: Sequence[Statement],
    values: Mapping[str, nodes.Expression],
    entries: Sequence[Entry],
    statement: Statement,
    statements: Sequence[Statement],
    budget: Budget,
) -> Decision:
    """A statement is not refuted if the answer has the named formula elsewhere."""
    decisions = [
        (entry, it)
        for entry in entries
        for it in _compare_statement(entry, statement, budget, values)
    ]
    for _, decision in decisions:
        if isinstance(decision, Verified):
            return decision
    for entry, decision in decisions:
        if isinstance(decision, Refuted) and not _is_special_case(premises, entry, budget):
            others = (x for it in statements for x in _compare_statement(entry, it, budget, values))
            if not _is_fragment(statement, statements) and not any(
                isinstance(it, Verified) for it in others
            ):
                return decision
    return Unknown(Reason.UNSUPPORTED, "it matches no known form of the named formula")


def _is_fragment(statement: Statement, statements: Sequence[Statement]) -> bool:
    """Return whether `statement` is a bare expression among others, not counting a glossary."""
    return not statement.operators and any(
        it.start < statement.start or len(collect_names(*it.operands)) > 1
        for it in statements
        if not it.operators and it is not statement
    )


def _is_generic_value(node: nodes.Expression) -> bool:
    """Return whether `node` is 0 or an arbitrary function, as in `y = f(x)`."""
    return node == nodes.ZERO or (isinstance(node, nodes.Call) and get_atom_name(node)[:1] == "f")


def _is_restriction(relation: Statement) -> bool:
    """Return whether `relation` gives a formula, or a range of angles or of negative values."""
    if relation.operators == ("=",):
        has_coefficient = re.search(
            r"(?<![\^_\d])\d", format_statement(relation).removesuffix("=0")
        )
        return bool(has_coefficient) or not _is_generic_value(relation.operands[-1])
    return bool(re.search(r"π|°|[<≤](?:0\Z|-)", format_statement(relation)))


def _is_special_case(premises: Sequence[Statement], entry: Entry, budget: Budget) -> bool:
    """Return whether one of `premises` may redefine the symbols of `entry`."""
    names = get_conventional_names(entry)
    return any(
        _is_restriction(it)
        if it.operators
        else isinstance(it.operands[0], nodes.Product | nodes.Sum | nodes.Quotient)
        and it.text not in names
        for it in premises
        if not re.fullmatch(entry.premises, format_statement(it).partition("=0")[0])
        if not any(isinstance(x, Verified) for x in _compare_statement(entry, it, budget))
    )


TASK = Task(
    "named-formula",
    "A standard formula, law or inequality that the question names, up to renaming and algebra.",
    {},
    generate_claims,
    [
        Example(
            "What is the period of a pendulum?",
            [r"$T=2\pi\sqrt{\ell/g}$", r"$g=4\pi^2L/T^2$", r"$2\pi\sqrt{d/g}$"],
            [r"$T=2\pi\sqrt{g/L}$"],
        ),
        Example("Volume of a sphere", [r"$V(r)=\frac43\pi r^3$"], [r"$V(r)=\frac43\pi r^2$"]),
        Example("Define recall.", [r"$\frac{TP}{FN+TP}$"], [r"$\frac{TP}{FP+TP}$"]),
        Example("Shannon entropy", [r"$-\sum_k p_k\log_2 p_k$"], [r"$\sum_k p_k\log_2 p_k$"]),
        Example("The sigmoid", not_refuted=[r"$\sigma'(z)=e^{-z}/(1+e^{-z})^2$"]),
        Example("State the law.", ["Ohm's law: $I=V/R$"], ["Ohm's law: $I=VR$"]),
        Example("Kinetic energy of a rolling hoop", not_refuted=["$K=mv^2$"]),
    ],
    checks_lone_formula=True,
)
