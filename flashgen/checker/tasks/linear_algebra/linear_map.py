"""The matrix of a linear map, a rotation, a reflection or a quadratic form."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    collect_all_names,
    collect_names,
    substitute,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._forms import make_form_matrix
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    check_value,
    get_kind,
    get_literal_shape,
    make_identity_literal,
    make_map_matrix,
    match_goals,
    read_question,
)
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.wording import read_text

_MATRIX = r"matri(?:x|ce|z)|\w+matrix|矩阵"
_MatrixReader = Callable[[Question], Expression | None]


def _make_rotation(question: Question) -> Expression | None:
    if not question.operands:
        angles = [it.operands[0] for it in question.model.question.statements]
        if nodes.Symbol("θ") not in angles:
            return None
        question = replace(question, operands=[nodes.Symbol("θ")])
    sine = "-sin(a)" if question.mentions(r"(?<![a-z-])(?<!counter )clockwise") else "sin(a)"
    angle = "a°" if question.mentions("degrees") and "°" not in question.model.text else "a"
    template = f"((cos(a), -({sine})), ({sine}, cos(a)))"
    return question.instantiate_template(template.replace("(a)", f"({angle})"))


def _make_reflection(question: Question) -> Expression | None:
    """Reflect in a coordinate axis, or in the line `y = mx`."""
    texts = [it.text for it in question.model.question.statements if it.text in ("x", "y")]
    if not question.operands:
        axes = texts + [it for it in "xy" if question.mentions(f"{it}-axis")]
        sign = "-" * (axes == ["y"])
        return question.instantiate_template(f"{sign}((1, 0), (0, -1))") if len(axes) == 1 else None
    line = question.operands[0]
    if collect_names(line) != {"x"} or nodes.contains_node(line, nodes.Sum):
        return None
    matrix = question.instantiate_template(r"\frac{1}{1 + a^2} ((1 - a^2, 2 a), (2 a, a^2 - 1))")
    return substitute(matrix, {"x": nodes.ONE})


def _make_projection(question: Question) -> Expression | None:
    """Project onto the span of the vectors, or onto the line `y = mx`."""
    if question.signature in ("", "X"):
        reflection = _make_reflection(question)
        mean = replace(question, operands=[reflection or nodes.ZERO, make_identity_literal(2)])
        return reflection and mean.instantiate_template("(a + b)/2")
    if question.signature != "V":
        rows = nodes.Tuple(tuple(question.operands))
        return replace(question, operands=[rows]).instantiate_template("pinv(a) a")
    vector = question.operands[0]
    entries = [it for it in nodes.get_children(vector) if isinstance(vector, nodes.Tuple)]
    columns = tuple(nodes.Product((it, vector)) for it in entries)
    outer = replace(question, operands=[nodes.Tuple(columns), vector])
    return outer.instantiate_template("a/(b·b)") if entries else None


def _apply_map(make_matrix: _MatrixReader, question: Question) -> Expression | None:
    """Return the image of the question's vector."""
    vector = question.operands[question.signature.index("V")]
    others = [it for it in question.operands if it is not vector]
    matrix = make_matrix(replace(question, operands=others))
    return matrix and nodes.Product((matrix, vector))


def _extend_linearly(question: Question) -> Expression | None:
    """Return `T(v)` from the images of a basis."""

    def get_argument(node: Expression) -> Expression | None:
        operands = (
            node.operands[1:] if isinstance(node, nodes.Product) else nodes.get_children(node)
        )
        is_call = isinstance(node, nodes.Call | nodes.Product) and len(collect_all_names(node)) < 2
        return (nodes.Tuple(operands) if operands[1:] else operands[0]) if is_call else None

    *equations, target = question.operands
    basis = [get_argument(nodes.get_children(it)[0]) for it in equations]
    images = tuple(nodes.get_children(it)[-1] for it in equations)
    if not (vector := get_argument(target)) or not all(basis) or collect_names(*images):
        return None
    operands = [nodes.Tuple(images), nodes.Tuple(tuple(filter(None, basis))), vector]
    return replace(question, operands=operands).instantiate_template("a^T ((b^T)^{-1} c)")


def _make_matrix_of_images(question: Question) -> Expression | None:
    """The question lists the images of the standard basis, by `T(e_1) = …` or in words."""
    images = tuple(
        nodes.get_children(it)[-1] if get_kind(it) == "E" else it for it in question.operands
    )
    indexes = re.findall(r"e\W?_?([1-4₁-₄])", read_text(question.model.question))
    is_ordered = len(indexes) == len(images) and indexes == sorted(set(indexes))
    is_read = is_ordered and set(map(get_kind, images)) == {"V"}
    return nodes.Transpose(nodes.Tuple(images)) if is_read else None


def _make_derivative_matrix(question: Question) -> Expression | None:
    """The basis lists the powers of the variable, in any order."""
    basis = [it.operands[0] for it in question.model.question.statements if it.text in ("x", "t")]
    basis = [*question.basis] or [*question.operands[:1], *basis[:1], *question.operands[1:]]
    degrees = [trees.compute_degree(it, {"x", "t"}) for it in basis]
    is_monomial = not any(
        nodes.contains_node(it, (nodes.Sum, nodes.Product, nodes.Quotient)) for it in basis
    )
    if not degrees or not is_monomial or sorted(degrees) != [*range(len(degrees))]:
        return None
    rows = ([nodes.make_integer(int(j) * (j == i + 1)) for j in degrees] for i in degrees)
    return nodes.Matrix(tuple(nodes.Tuple(tuple(it)) for it in rows))


def _make_elementary_matrix(question: Question) -> Expression | None:
    match = question.model.question.search(
        r"(?P<verb>add|subtract)\w* {factor} times row {source} (?:to|from) row {target}"
    )
    if not match or not question.shapes or question.shapes[0][0] not in "234":
        return None
    units = {
        str(i + 1): it
        for i, it in enumerate(make_identity_literal(int(question.shapes[0][0])).operands)
    }
    source, target = (match[it].text.strip() for it in ("source", "target"))
    if not units.keys() >= {source, target}:
        return None
    template = "a + c b" if match.get_words("verb") == "add" else "a - c b"
    row = fill_template(template, a=units[target], b=units[source], c=match["factor"].operands[0])
    return nodes.Tuple(tuple({**units, target: row}.values()))


def _make_shear(template: str, question: Question) -> Expression:
    return fill_template(
        template, a=question.operands[0] if question.operands else nodes.Symbol("k")
    )


def _check_change_of_basis(question: Question) -> Iterator[Claim]:
    """The inverse is accepted too, unless the question states the direction."""
    columns = nodes.Transpose(nodes.Tuple(tuple(question.operands)))
    if (get_literal_shape(question.operands[0]) or (0,))[0] == len(question.operands):
        is_from_basis = question.mentions(r"from (?:the basis )?\S+ to the standard")
        for template in ("a", "a^{-1}")[: 2 - is_from_basis]:
            yield from check_value(template, "M")(replace(question, operands=[columns]))


_ROTATION_WORDS = r"(?:anti|counter)?[- ]?clockwise|through|about|around|angle|origin|point|image"
_REFLECTION_WORDS = r"across|about|over|line|[xy]?-?axis|point|image"
_WORDS = rf"{_MATRIX}|map|transformation|represent\w*|plane|origin|\dd"
# fmt: off
_GOALS = (
    Goal("image", r"rotat\w+", "VN|NV", check_value(partial(_apply_map, _make_rotation), "V"),
         _ROTATION_WORDS),
    Goal("image", r"reflect\w*", "VX?|XV", check_value(partial(_apply_map, _make_reflection), "V"),
         _REFLECTION_WORDS),
    Goal("image", "linear", "EE+[XV]", check_value(_extend_linearly, "V"), _WORDS),
    Goal("projection matrix", r"proje[ck]t\w+", "V*|X", check_value(_make_projection, "M"),
         rf"{_WORDS}|orthogonal\w*|onto|span\w*|line|through|subspace|[xy]?-?axis"),
    Goal("rotation matrix", r"rotat\w+", "N?", check_value(_make_rotation, "M"),
         f"{_WORDS}|{_ROTATION_WORDS}|acting|acts|columns?"),
    Goal("reflection matrix", r"reflect\w+", "X?", check_value(_make_reflection, "M"),
         f"{_WORDS}|{_REFLECTION_WORDS}"),
    Goal("matrix of the form", r"(?:quadratic )?form", "[XE]", check_value(make_form_matrix, "M"),
         rf"{_WORDS}|associated"),
    Goal("elementary matrix", "elementary", "N+", check_value(_make_elementary_matrix, "M"),
         rf"{_WORDS}|(?:add|subtract)\w*|times|row|from"),
    Goal("shear matrix", "horizontal shear", "N?", check_value(partial(_make_shear,
         "((1, a), (0, 1))"), "M"), f"{_WORDS}|factor"),
    Goal("shear matrix", "vertical shear", "N?", check_value(partial(_make_shear,
         "((1, 0), (a, 1))"), "M"), f"{_WORDS}|factor"),
    Goal("transition matrix", r"change[ -]of[ -](?:basis|coordinates)|transition", "VV+",
         _check_change_of_basis, rf"{_WORDS}|from|basis|coordinates"),
    Goal("matrix", r"differentiation|derivative", "[NX]+", check_value(_make_derivative_matrix,
         "M"),
         rf"{_WORDS}|basis|respect|operator|polynomials"),
    Goal("standard matrix", _MATRIX, "E+|VV+",
         check_value(lambda it: _make_matrix_of_images(it) or make_map_matrix(it), "M"),
         rf"{_WORDS}|sends?|maps|takes|defined|(?:standard|canonical) bas[ie]s"
         rf"|dans la base canonique|abbildung"),
)
_EXAMPLES = (
    Example("Standard matrix of $T(x,y)=(2x-y,4y)$", ["[[2,-1],[0,4]]"], ["[[2,0],[-1,4]]"]),
    Example("Matrix of the clockwise rotation by 90°", ["[[0,1],[-1,0]]"], ["[[0,-1],[1,0]]"]),
    Example("Matrix of the reflection in the line $y=x$", ["[[0,1],[1,0]]"], ["[[0,-1],[-1,0]]"]),
    Example("Matrix of the reflection in the $y$-axis", ["[[-1,0],[0,1]]"], ["[[1,0],[0,-1]]"]),
    Example("Matrix of $T$ if $T(e_1)=(1,5)$, $T(e_2)=(0,2)$", ["[[1,0],[5,2]]"],
            ["[[1,5],[0,2]]"]),
    Example("Rotate (1,3) by 90° clockwise.", ["(3,-1)"], ["(-3,1)"]),
    Example("Matrix of the projection onto (1,1)", ["[[1/2,1/2],[1/2,1/2]]"], ["[[1,1],[1,1]]"]),
    Example("$T$ is linear, $T(1,1)=(2,0)$, $T(0,1)=(1,1)$. Find $T(1,2)$.", ["(3,1)"], ["(4,2)"]),
    Example("Matrix of the quadratic form $3x^2+4xy-y^2$", ["[[3,2],[2,-1]]"], ["[[3,4],[4,-1]]"]),
)
# fmt: on


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return match_goals(_GOALS, read_question(model), model.question.words)


TASK = Task(
    "linear-map",
    "The matrix of a linear map, a rotation, a reflection, a projection or a form, or an image.",
    {"mul": f"{_MATRIX}|rotate|rotation|reflect|reflection|linear"},
    generate_claims,
    _EXAMPLES,
)
