"""What follows from a matrix's size, trace, determinant or eigenvalues, without its entries."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template, parse_list
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import compute_condition_number
from flashgen.checker.tasks.linear_algebra._parameters import (
    check_predicate,
    is_singular,
    negate_predicate,
)
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    check_value,
    get_kind,
    make_diagonal_literal,
    make_identity_literal,
    match_goals,
    read_question,
)
from flashgen.checker.tasks.linear_algebra._spectrum import (
    EIGENVALUES,
    check_number,
    check_spectrum,
)
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.wording import read_text

_MAX_SIZE = 8
_SPECTRUM = rf"{EIGENVALUES}|(?<=triangular matrix with )diagonal(?: entries)?"
_VALUES = r"(?: of (?:an? |the )?.(?: matrix(?: .)?)?)?(?: are| ?:|为)? ?[\ue000-\uf8ff](?![.?]?\Z)"
_VALUE_GOALS = (
    Goal("determinant", r"d[eé]terminante?|det", "M", check_value("det(a)")),
    Goal("trace", r"trace|spur|traza", "M", check_value("tr(a)")),
    Goal("eigenvalues", EIGENVALUES, "M", check_spectrum),
    Goal(
        "invertibility",
        "invertible",
        "M",
        lambda it: check_predicate(negate_predicate(is_singular), it, it.operands[0]),
    ),
)
_SINGULAR_VALUE_GOALS = (
    Goal("singular values", "singular values", "M", partial(check_spectrum, is_singular=True)),
    Goal("condition number", "condition number", "M", check_number(compute_condition_number)),
    Goal("Frobenius norm", "frobenius norm", "M", check_value("frobenius(a)")),
    Goal("rank", "rank", "M", check_value("rank(a)")),
)
# The effect on a determinant `a`, in which `b` is the question's number.
_ROW_OPERATIONS = {
    r"(?:swap|interchang|exchang)\w* (?:two|of two)|two (?:rows|columns)\b.*(?:swapp"
    r"|changed)": "-a",
    r"(?:multiply|scal)\w* (?:one|a) (?:row|column)|(?:one|a) (?:row|column)\b.*multiplied": "a b",
    r"\badd\w* .*(?:row|column) to another": "a",
}


def _check_witnesses(
    question: Question, witnesses: Mapping[str, nodes.Matrix], target: Expression, words: str
) -> Iterator[Claim]:
    """Evaluate `target` on matrices that have the given values."""
    size = len(next(iter(witnesses.values())).operands)
    identity = make_identity_literal(size)
    resolved = substitute(target, {"I": identity, "E": identity, **witnesses})
    if isinstance(resolved, nodes.Call) and resolved.function in ("det", "abs", "tr"):
        words += " trace" if resolved.function == "tr" else " det"
        resolved = resolved.operands[0]
    if not collect_names(resolved):
        yield from match_goals(
            _VALUE_GOALS, replace(question, operands=[resolved], signature="M"), words
        )


def _check_given_determinants(question: Question, size: int) -> Iterator[Claim]:
    """Only the determinant of a product follows from the determinants of its factors."""
    witnesses = {}
    *equations, target = sorted(question.operands, key=lambda it: get_kind(it) == "X")
    # Without a scalar factor or an adjugate, the size does not matter.
    products = [it for it in nodes.walk(target) if isinstance(it, nodes.Product | nodes.Negation)]
    factors = [it for node in products for it in nodes.get_children(node)]
    is_scaled = any(not collect_names(it) for it in factors if it != nodes.ONE) or re.search(
        r"adj|\(-|\*", question.model.text
    )
    size = size or (0 if is_scaled or nodes.contains_node(target, nodes.Quotient) else 2)
    if not 1 < size <= _MAX_SIZE:
        return
    for equation in equations:
        match equation:
            case nodes.Relation((nodes.Call("det" | "abs", (nodes.Symbol(name),)), value), ("=",)):
                witnesses[name] = make_diagonal_literal([value, *[nodes.ONE] * (size - 1)])
            case _:
                return
    is_determinant = isinstance(target, nodes.Call) and target.function in ("det", "abs")
    if is_determinant and not nodes.contains_node(target, nodes.Sum):
        yield from _check_witnesses(question, witnesses, target, question.model.question.words)


def _check_given_eigenvalues(question: Question, size: int) -> Iterator[Claim]:
    passage = question.model.question
    match = passage.search(
        rf"(?:{_SPECTRUM})(?: of (?:an? |the )?{{_}}(?: matrix(?: {{_}})?)?)?(?: are| ?:"
        rf"|为)? ?{{values*}}"
    )
    trace = passage.search(r"trace(?: is)? {value}")
    if not match:
        return
    statements = match.get_all("values")
    # In a list of eigenvalues, the comma of `1,2` is a separator.
    clauses = (
        x for it in statements for x in (parse_list(it.text) if "," in it.text else [it.clause])
    )
    values = [it.operands[-1] for it in clauses if get_kind(it.operands[-1]) == "N"]
    words = passage.words[: match.start] + " " + passage.words[match.end :]
    words = words.replace("those of", "eigenvalues of")
    if trace and len(values) == size - 1 and get_kind(trace["value"].operands[0]) == "N":
        values.append(nodes.make_difference(trace["value"].operands[0], nodes.Sum(tuple(values))))
        words = words.replace(trace.get_words(), " ")
        missing = r"(?:third|second|last|other|remaining|missing) eigenvalue"
        if re.search(missing, words):
            words = re.sub(missing, " ", words)
            result = find_result(
                question.model, "eigenvalue", ["λ", f"λ_{size}"], needs_label="det" in words
            )
            if result:
                yield make_value_claim(question.model, values[-1], r"\text{the eigenvalue}", result)
    others = [it for it in question.operands if it not in values and get_kind(it) != "N"]
    target = others[0] if others else nodes.Symbol("A")
    names = collect_names(target) - {"I", "E"}
    is_complete = len(values) == size if size else len(values) > 1
    if is_complete and len(values) <= _MAX_SIZE and len(others) < 2 and len(names) == 1:
        words = re.sub("[二三四]阶", " ", words)
        if not nodes.contains_node(target, (nodes.Transpose, nodes.PlusMinus)):
            yield from _check_witnesses(
                question, {min(names): make_diagonal_literal(values)}, target, words
            )


def _check_given_invariants(question: Question, size: int) -> Iterator[Claim]:
    """The determinant, and for a 2×2 matrix the trace, are those of a companion matrix."""
    passage, values = question.model.question, {}
    words = passage.words
    for match in passage.find_all(
        r"(?P<name>trace|determinant)(?: is| of| equal to)? {value}(?=[.,]| and)"
    ):
        values[match.get_words("name")] = match["value"].operands[-1]
        words = words.replace(match.get_words(), " ")
    if "determinant" not in values or len(question.operands) != len(set(values.values())):
        return
    witness = make_diagonal_literal([values["determinant"], *[nodes.ONE] * (size - 1)])
    if "trace" in values and size == 2:
        given = replace(question, operands=[values["trace"], values["determinant"]])
        companion = given.instantiate_template("((0, -b), (1, a))")
        yield from match_goals(
            _VALUE_GOALS, replace(question, operands=[companion], signature="M"), words
        )
    else:
        yield from match_goals(
            _VALUE_GOALS[:1], replace(question, operands=[witness], signature="M"), words
        )


def _check_row_operation(question: Question) -> Iterator[Claim]:
    """The question gives a determinant, and describes one row operation in words."""
    given = question.select_operands("EN").operands
    templates = [it for pattern, it in _ROW_OPERATIONS.items() if question.mentions(pattern)]
    match given[0], templates:
        case nodes.Relation((nodes.Call("det", (nodes.Symbol(),)), value), ("=",)), [template]:
            is_repeated = question.mentions(r"\b(?:then|twice|each|every|all|both|and)\b")
            is_other = any(
                nodes.contains_node(it, (nodes.Power, nodes.Product))
                for it in question.select_operands("X").operands
            )
            if not (is_repeated or is_other) and ("b" not in template or len(given) == 2):
                goal = fill_template(template, a=value, b=given[-1])
                yield from check_value(lambda _: goal, "N")(
                    replace(question, subject=r"\det", label="determinant")
                )


def _check_given_polynomial(question: Question) -> Iterator[Claim]:
    """The determinant and the trace of a 2×2 matrix are coefficients of its polynomial."""
    match = question.model.question.search(r"characteristic polynomial(?: of {_})?(?: is)? {value}")
    polynomial = match["value"].operands[-1] if match else nodes.ZERO
    names = collect_names(polynomial)
    if match and len(names) == 1 and trees.compute_degree(polynomial, names) == 2:
        p, q, r = (substitute(polynomial, {min(names): nodes.make_integer(x)}) for x in (-1, 0, 1))
        companion = fill_template("((0, -q), (1, (p - r)/2))", p=p, q=q, r=r)
        others = [it for it in question.select_operands("X").operands if it != polynomial]
        words = question.model.question.words.replace(match.get_words(), " ")
        target = others[0] if others else nodes.Symbol("A")
        yield from _check_witnesses(
            question, {"A": nodes.Matrix(nodes.get_children(companion))}, target, words
        )


def _check_given_singular_values(question: Question) -> Iterator[Claim]:
    passage = question.model.question
    match = passage.search(r"singular values(?: of {_})?(?: are)? {values*}")
    is_gram = not match and re.search(r"A(?:\^[T⊤]|ᵀ) ?A", read_text(passage))
    match = match or passage.search(r"eigenvalues(?: of {_})?(?: are)? {values*}")
    values = [it.operands[-1] for it in match.get_all("values")] if match else []
    if (
        match
        and (is_gram or "singular" in match.get_words())
        and set(map(get_kind, values)) == {"N"}
    ):
        witness = make_diagonal_literal(
            [nodes.Call("sqrt", (it,)) if is_gram else it for it in values]
        )
        view = replace(question, operands=[witness], signature="M")
        yield from match_goals(
            _SINGULAR_VALUE_GOALS, view, passage.words.replace(match.get_words(), " ")
        )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_question(model)
    shape = [int(it) for pair in question.shapes for it in pair if it.isdecimal() and len(it) < 4]
    size = shape[0] if len(shape) == 2 and shape[0] == shape[1] else 0
    if "M" in question.signature or "V" in question.signature:
        return
    if "E" in question.signature and question.mentions("row|column"):
        yield from _check_row_operation(question)
    elif question.mentions("characteristic"):
        yield from _check_given_polynomial(question)
    elif question.mentions("singular values"):
        yield from _check_given_singular_values(question)
    elif re.fullmatch("E+X|XE+", question.signature):
        yield from _check_given_determinants(question, size)
    elif question.mentions(rf"(?:{_SPECTRUM}){_VALUES}"):
        yield from _check_given_eigenvalues(question, size)
    elif 1 < size <= _MAX_SIZE:
        yield from _check_given_invariants(question, size)


TASK = Task(
    "matrix-rules",
    "A determinant, trace or eigenvalue that follows from given values of a matrix.",
    {"mul": rf"\\?det|matrix|characteristic|singular values|{EIGENVALUES}"},
    generate_claims,
    [
        Example(r"$A$ is $4\times4$ and $\det A=3$. Find $\det(2A^{-1})$.", ["16/3"], ["2/3"]),
        Example("det(3A) for a 2×2 matrix A with det A = 4", ["36"], ["12"]),
        Example("A 2×2 matrix has eigenvalues 3 and 4. What is its determinant?", ["12"], ["7"]),
        Example("$A$ has eigenvalues 1 and 4. Eigenvalues of $A+2I$?", ["3 and 6"], ["2 and 8"]),
        Example(
            "A 2×2 matrix has trace 7 and determinant 10. Eigenvalues?", ["2 and 5"], ["1, 10"]
        ),
        Example(r"$\det A=7$. Swap two rows. What is the determinant?", ["-7"], ["7"]),
        Example("A matrix has singular values 6 and 2. Condition number?", ["3"], ["12"]),
        Example("A 4×4 matrix has determinant 2. Determinant of its adjugate?", ["8"], ["16"]),
    ],
)
