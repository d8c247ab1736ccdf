"""A number or a matrix that is computed from given matrices."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, get_defined_name, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import make_test_claim
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    check_value,
    find_shape,
    generate_goal_claims,
    get_kind,
    get_literal_shape,
    list_typed_results,
    make_identity_literal,
    resolve_operand,
)
from flashgen.checker.toolkit.wording import read_text


def _make_compound(question: Question) -> Expression | None:
    """Return the operand if the question writes it as a calculation, such as `AB - BA`."""
    operand = nodes.get_default_parse(question.operands[0])
    is_compound = isinstance(operand, nodes.Sum | nodes.Power) or (
        isinstance(operand, nodes.Product) and get_kind(operand.operands[0]) in "MV"
    )
    return operand if is_compound and not collect_names(operand) else None


def _make_invariant(question: Question) -> Expression | None:
    """Return the operand if it is a number such as a determinant, written with its entries."""
    operand = question.operands[0]
    return operand if nodes.contains_node(operand, (nodes.Matrix, nodes.Tuple)) else None


def _make_entry(question: Question) -> Expression | None:
    """Return an entry, a minor or a cofactor."""
    text = read_text(question.model.question)
    match = re.search(r"[A-Z]_?\(?([1-9]),?([1-9])|\(([1-9]), ?([1-9])\)(?![,\]])", text)
    matrix = question.operands[question.signature.index("M")]
    if not match or not (shape := find_shape(matrix)):
        return None
    row, column = (int(it) - 1 for it in match.groups() if it)
    if max(row, column) >= min(shape):
        return None
    basis = make_identity_literal(shape[0]).operands
    vectors = [nodes.Tuple(nodes.get_children(basis[it])) for it in (row, column)]
    sign = "-" * (question.mentions("minor") and (row + column) % 2)
    template = f"{sign}(adj(a) b)·c" if question.mentions("minor|cofactor") else "(a c)·b"
    return replace(question, operands=[matrix, *vectors]).instantiate_template(template)


def _make_row_operation(question: Question) -> Expression | None:
    """Apply `R_2 → R_2 - 2R_1` to the matrix, or to the identity for an elementary matrix."""
    (operation, *matrices), shapes = question.select_operands("EM").operands, question.shapes
    size = int(shapes[0][0]) if shapes and shapes[0][0] in "234" else 0
    matrix = matrices[0] if matrices else make_identity_literal(size)
    if not isinstance(operation, nodes.Relation) or not isinstance(
        matrix, nodes.Matrix | nodes.Tuple
    ):
        return None
    rows = {f"R_{index + 1}": it for index, it in enumerate(matrix.operands)}
    target, value = sorted(operation.operands, key=lambda it: not get_defined_name(it))[:2]
    if get_defined_name(value) or not collect_names(operation) <= rows.keys():
        return None
    return nodes.Tuple(tuple({**rows, get_defined_name(target): substitute(value, rows)}.values()))


def _make_quadratic_form(question: Question) -> Expression | None:
    matrix = next(it for it in nodes.walk(*question.operands) if get_literal_shape(it))
    results = list_typed_results(question.model, "X")
    names = sorted(collect_names(*(it.expression for it in results[-1:])))
    if len(names) != (find_shape(matrix) or (0,))[0] or collect_names(matrix):
        return None
    return fill_template("v·(a v)", a=matrix, v=nodes.Tuple(tuple(map(nodes.Symbol, names))))


def _make_norm(question: Question) -> Expression | None:
    matrix = question.operands[question.signature.index("M")]
    is_row_sum = question.mentions("inf|row|∞") or "∞" in read_text(question.model.question)
    is_column_sum = question.mentions("column") or nodes.ONE in question.operands
    if is_row_sum == is_column_sum:
        return None
    return nodes.Call("norm", (matrix, nodes.INFINITY if is_row_sum else nodes.ONE))


def _make_adjoint(question: Question) -> Expression | None:
    conjugate = substitute(question.operands[0], {"i": nodes.Negation(nodes.Symbol("i"))})
    return None if collect_names(conjugate) else nodes.Transpose(conjugate)


def _check_equations(question: Question) -> Iterator[Claim]:
    """Check the answer's last equation in matrices whose entries are given or are letters."""
    model = question.model
    for statement in [it for it in model.answer.statements if it.operators == ("=",)][-1:]:
        left, right = nodes.get_children(resolve_operand(model, statement.clause.expression))
        right = (
            nodes.Product((right, left)) if right == nodes.ZERO and get_kind(left) == "M" else right
        )
        has_matrix = nodes.contains_node(left, nodes.Matrix) and get_kind(right) in "MX"
        if has_matrix and collect_names(left) == collect_names(right):
            result = Result(statement, right, is_certain=True)
            yield make_value_claim(model, left, statement.get_text(statement.operands[0]), result)


def _check_echelon_form(question: Question) -> Iterator[Claim]:
    """An echelon form is not unique, but it has the same reduced form as the matrix."""
    for result in list_typed_results(question.model, "M")[-1:]:
        reduced = replace(result, expression=nodes.Call("rref", (result.expression,)))
        goal = question.instantiate_template("rref(a)")
        if not collect_names(goal) and "." not in result.location.text:
            claim = make_value_claim(
                question.model, goal, question.subject, reduced, ambiguity=question.ambiguity
            )
            yield replace(claim, message="it is not row equivalent to the matrix")


def _check_next_state(question: Question) -> Iterator[Claim]:
    """The matrix may act on columns or on rows."""
    for template in ("a b", "a^T b"):
        yield from check_value(template, "V")(question.select_operands("MV"))


def _check_matrix_equation(question: Question) -> Iterator[Claim]:
    """The answer's matrix `X` must satisfy the question's equation, whose matrices are given."""
    model, results = question.model, list_typed_results(question.model, "M")[-1:]
    texts = [it.text.replace(" ", "") for it in model.question.statements]
    match = next(filter(None, (re.fullmatch(r"([A-W]?X[A-W]?)=([A-W])", it) for it in texts)), None)
    if match and results:
        left, right = (
            resolve_operand(model, parse_expression(" ".join(it))) for it in match.groups()
        )

        def find_error(evaluator: Evaluator) -> str:
            product = evaluator.evaluate(substitute(left, {"X": results[0].expression}))
            is_equal = evaluator.compare(product, "=", evaluator.evaluate(right))
            return "" if is_equal else f"it gives {format_value(product)}"

        if "." not in results[0].location.text:
            yield make_test_claim(replace(question, operands=[]), results, find_error)


def _make_image(question: Question) -> Expression:
    return question.instantiate_template("a b" if question.signature == "MV" else "b a")


# fmt: off
_GOALS = (
    Goal("nullity", r"(?:how many|number of) free variables", "E?ME?",
         check_value(lambda it: nodes.Call("nullity", (it.operands[it.signature.index("M")],)))),
    Goal("cofactor", r"(?:cofactor|minor)(?! matrix| expan)", "V?MV?", check_value(_make_entry),
         "entry|position"),
    Goal("entry", "entry", "VM|MV", check_value(_make_entry), "product"),
    Goal("result", "apply|perform|elementary", "EM|ME|E", check_value(_make_row_operation, "M"),
         "row|operation|elementary|result"),
    Goal("quadratic form", "quadratic form", "M", check_value(_make_quadratic_form, "X")),
    Goal("conjugate transpose", r"conjugate transpose|hermitian (?:conjugate|transpose|adjoint)",
         "M",
         check_value(_make_adjoint, "M")),
    Goal("symmetric part", "(?<!-)symmetric part", "M", check_value("(a + a^T)/2", "M")),
    Goal("skew-symmetric part", "(?:skew|anti)-?symmetric part", "M", check_value("(a - a^T)/2",
         "M")),
    Goal("square", r"\Asquare|squared|square of", "M", check_value("a^2", "M")),
    Goal("area factor", r"scales? (?:area|volume)s?|(?:area|volume) scale factor", "M",
         check_value("abs(det(a))"), "factor|transformation|map"),
    Goal("area", "area of the image of the unit square", "M", check_value("abs(det(a))"), "under"),
    Goal("next state", "next state|after one step", "MV|VM", _check_next_state,
         r"markov|chain|transition|distribution|(?:row|column)s?|sum|initial|state"),
    Goal("image", r"apply|(?<!in the )image of(?=.* under)", "MV|VM", check_value(_make_image, "V"),
         r"point|under|shear|rotation|reflection|transformation"),
    Goal("nullity", r"nullity|defekt|dim\w* (?:of |des |du |del )?(?:the |its )?(?:null ?space"
         r"|kernel|kerns|noyau|núcleo)", "M", check_value("nullity(a)")),
    Goal("rank", r"rank|rang|rango|秩|dim\w* (?:of )?(?:the |its )?(?:(?:column|row) space|image"
         r"|range)|(?:how many|number of) pivots?(?: columns| positions)?", "M",
         check_value("rank(a)")),
    Goal("rank", r"rank|dim\w*", "VV", check_value("rank((a, b))"), r"span\w*|(?:sub)?space"),
    Goal("rank", r"rank|dim\w*", "VVV", check_value("rank((a, b, c))"), r"span\w*|(?:sub)?space"),
    Goal("determinant", r"d[eé]terminante?|det|行列式|product of (?:the |its )?eigenvalues", "M",
         check_value("det(a)")),
    Goal("trace", r"trace|tr|spur|traza|迹|sum of (?:the |its )?eigenvalues", "M",
         check_value("tr(a)")),
    Goal("pseudoinverse", r"pseudo-?inverse", "M", check_value("pinv(a)", "MV"), "moore|penrose"),
    Goal("inverse", r"invers[ea]|invert|inverser|invertiere|逆", "M", check_value("a^{-1}", "M")),
    Goal("transpose", r"transpos(?:e|ée)|transponierte|tra(?:n?s)puesta|转置", "M",
         check_value("a^T", "M")),
    Goal("adjugate", r"adjugate|classical adjoint|adjunkte|伴随", "M", check_value("adj(a)", "M")),
    Goal("cofactor matrix", r"cofactor matrix|matrix of cofactors|comatrice", "M",
         check_value("(adj(a))^T", "M")),
    Goal("reduced row echelon form", r"rref|reduced (?:row[ -])?echelon|reduzierte \w*stufenform"
         r"|échelonnée réduite|escalonada reducida|行最简形", "M", check_value("rref(a)", "M"),
         r"row|reduce|put|into|bring|forma?|forme"),
    Goal("echelon form", r"(?:row[ -])?echelon form|row[ -]reduce", "M", _check_echelon_form,
         r"reduce|put|into|bring"),
    Goal("Frobenius norm", r"frobenius[ -]?norm", "M", check_value("frobenius(a)")),
    Goal("norm", r"norm", "N?MN?", check_value(_make_norm), r"infinity|max\w*|row|column|sum"),
    Goal("product", r"multiply|product|times|produkt|produit|producto|乘积", "MM|MV",
         check_value("a b", "MV"), r"order"),
    Goal("solution", "solve", "[EM]*M[EM]*", _check_matrix_equation, "equation"),
    Goal("sum", r"add|sum|summe|somme|suma", "MM|VV", check_value("a + b", "MV")),
    Goal("result", r"commutator|(?:cross|matrix|vector) product|produit \w+"
         r"|producto \w+|\w+produkt|linear combination", "[MV]", check_value(_make_compound, "MV"),
         "express"),
    Goal("result", r"d[eé]terminante?|行列式|norm|trace", "N", check_value(_make_invariant)),
    Goal("result", r"(?:dot|scalar|inner) product", "V", check_value(_make_compound, "N")),
    Goal("result", "inverse|determinant", "", _check_equations),
    Goal("result", r"cayley\W+hamilton", "M+", _check_equations),
)
_MATRIX = r"$\begin{pmatrix}2&1\\7&4\end{pmatrix}$"
_EXAMPLES = (
    Example(f"Find the determinant of {_MATRIX}.", ["1", "$8-7=1$"], ["15"]),
    Example(f"Invert {_MATRIX}.", ["[[4,-1],[-7,2]]"], ["[[4,1],[7,2]]"]),
    Example(f"Trace and determinant of {_MATRIX}?", ["The trace is 6 and the determinant is 1."],
            ["The trace is 8 and the determinant is 1."]),
    Example("Inverse of a 2×2 matrix", [],
            [r"$\begin{pmatrix}a&b\\c&d\end{pmatrix}^{-1}=\begin{pmatrix}d&-b\\-c&a\end{pmatrix}$"]),
    Example(r"Find the determinant $\begin{vmatrix}2&5\\1&4\end{vmatrix}$.", ["3"], ["13"]),
    Example("For $A=[[1,2],[3,4]]$, find $A-I$.", ["[[0,2],[3,3]]"], ["[[0,1],[2,3]]"]),
    Example("Rank of [[1,2],[2,4]]", ["1"], ["2"]),
    Example("Nullity of [[1,2,3],[2,4,6]]", ["2"], ["1"]),
    Example("Transpose of [1 2; 3 4]", ["[1, 3; 2, 4]"], ["[4 3; 2 1]"]),
    Example("RREF of [[1,1,3],[1,2,5]]", ["[[1,0,1],[0,1,2]]"], ["[[1,0,2],[0,1,1]]"]),
    Example("Let A = [[1,2],[0,3]]. Find the determinant of $2A$.", ["12"], ["6"]),
    Example("Determinant of the inverse of [[1,2],[0,3]]", ["1/3"], ["-3"]),
    Example(r"Apply $R_2\to R_2-3R_1$ to [[1,2],[3,4]].", ["[[1,2],[0,-2]]"], ["[[1,2],[0,2]]"]),
    Example("Quadratic form of [[2,1],[1,0]]", ["$2x^2+2xy$"], ["$2x^2+xy$"]),
    Example("Cofactor $C_{21}$ of [[1,2],[3,4]]", ["-2"], ["2"]),
)
# fmt: on


def generate_claims(model: NoteModel) -> Iterable[Claim]:
    """With no named goal, the question may ask for a sum in which `I` is the identity."""
    goal = Goal(
        "result", "compute|calculate|find|evaluate|what", "M", check_value(_make_compound, "M")
    )
    return list(generate_goal_claims(_GOALS, model)) or generate_goal_claims([goal], model)


TASK = Task(
    "matrix-value",
    "The determinant, trace, rank, inverse, transpose, product or echelon form of given matrices.",
    {"mul": "|".join(goal.pattern for goal in _GOALS), "en": r"(?<=[-+ ])\d*i(?=\$)"},
    generate_claims,
    _EXAMPLES,
)
