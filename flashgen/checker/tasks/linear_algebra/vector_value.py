"""A number or a vector that is computed from given vectors."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._question import (
    COSINE,
    Goal,
    Question,
    check_angle,
    check_value,
    generate_goal_claims,
    get_kind,
    list_typed_results,
    match_goals,
    read_question,
    resolve_operand,
)
from flashgen.checker.toolkit.trees import get_components
from flashgen.checker.toolkit.wording import format_passage, read_text

_ONTO = r"onto|on|along|in the direction of|auf|sur|sobre"
_SPAN = r"span\w*|formed|determined|generated|defined|sides|edges|adjacent|aufgespannten|engendré"
_PROJECTION_WORDS = rf"{_ONTO}|{_SPAN}|orthogonale?|ortogonal|line|through|origin|direction"


def _check_projection(question: Question) -> Iterator[Claim]:
    """Without a vector in the answer, the projection is the signed length."""
    if question.mentions(rf"{{0}}(?:{_ONTO})[a-z ]*{{0}}".format("[\ue000-\uf8ff] ?")):
        is_vector = list_typed_results(question.model, "V") and not question.mentions("scalar")
        check = check_value(r"\frac{a·b}{b·b} b", "V") if is_vector else check_value("a·b/norm(b)")
        yield from check(question)


def _check_norm(vector: str, question: Question) -> Iterator[Claim]:
    match = re.search(r"(?:\b[Ll]|ℓ)[_^]?([\d∞₁p])", read_text(question.model.question))
    order = match[1].replace("₁", "1") if match else "2"
    if order != "p":
        yield from check_value(rf"\|{vector}\|_{{{order}}}")(question)


def _check_dot_product(question: Question) -> Iterable[Claim]:
    """In `⟨f, g⟩` on `[0, 1]`, the pairs are no vectors."""
    is_function_space = question.mentions(rf"\b(?:on|over) (?:the interval )?{PLACEHOLDER}")
    return () if is_function_space else check_value("a·b")(question)


def _make_area(question: Question) -> Expression | None:
    is_triangle = question.mentions(r"tri[aá]ng|dreieck|三角形")
    if len(question.operands) == 2:
        first, second = "a", "b"
    elif is_triangle:
        first, second = "(b - a)", "(c - a)"
    else:
        return None
    area = rf"\sqrt{{({first}·{first})({second}·{second}) - ({first}·{second})^2}}"
    return question.instantiate_template(area + "/2" * is_triangle)


def _make_tetrahedron_volume(question: Question) -> Expression | None:
    if question.signature == "VVVV":
        return question.instantiate_template("abs(det((b - a, c - a, d - a)))/6")
    vectors = [it for it in question.operands if it != nodes.ZERO]
    return replace(question, operands=vectors).instantiate_template("abs(det((a, b, c)))/6")


def _make_outer_product(question: Question) -> Expression | None:
    vectors = [it for it in nodes.walk(*question.operands) if isinstance(it, nodes.Tuple)]
    if len(vectors) != 2:
        return None
    left, right = vectors
    rows = (tuple(nodes.Product((a, b), "·") for b in right.operands) for a in left.operands)
    return nodes.Matrix(tuple(map(nodes.Tuple, rows)))


def _make_entrywise_product(question: Question) -> Expression | None:
    left, right = map(get_components, question.operands)
    entries = (nodes.Product(it, "·") for it in zip(left, right, strict=False))
    return nodes.Tuple(tuple(entries)) if len(left) == len(right) else None


def _check_combination(question: Question) -> Iterator[Claim]:
    """The answer writes the first vector as a sum."""
    statements = question.model.answer.statements[-1:]
    for statement, operand in ((it, side) for it in statements for side in it.operands):
        combination = resolve_operand(question.model, operand)
        if isinstance(combination, nodes.Sum) and get_kind(combination) == "V":
            result = Result(statement, combination, is_certain=True)
            yield make_value_claim(question.model, question.operands[0], question.subject, result)


def _make_subspace_projection(question: Question) -> Expression | None:
    """Project the first vector onto the span of the others, or onto the column space."""
    if not question.mentions(rf"{PLACEHOLDER} (?:on)?to (?:the )?(?:[a-z]+ )?(?:span|space)"):
        return None
    vector, *others = question.select_operands("VM").operands
    rows = nodes.Transpose(others[0]) if "M" in question.signature else nodes.Tuple(tuple(others))
    projection = fill_template("pinv(a) (a b)", a=rows, b=vector)
    distance = fill_template("norm(a - b)", a=vector, b=projection)
    return distance if question.mentions("distance") else projection


def _make_coordinates(question: Question) -> Expression | None:
    """The basis is in braces, or follows the vector and the word "basis"."""
    basis = question.basis
    if not basis and question.mentions(rf"\A[^\ue000-\uf8ff]*{PLACEHOLDER}[^\ue000-\uf8ff]*\bbas"):
        basis = question.operands[1:]
    others = [it for it in question.operands if it not in basis]
    if len(others) != 1:
        return None
    is_inverse = get_kind(others[0]) == "E" or question.mentions("(?:with|has) coordinate|whose")
    vector = nodes.get_children(others[0])[-1] if get_kind(others[0]) == "E" else others[0]
    template = "a^T b" if is_inverse else "(a^T)^{-1} b"
    is_read = get_kind(others[0]) == "V" or re.search(
        r"\]_\S+ ?=", read_text(question.model.question)
    )
    return fill_template(template, a=nodes.Tuple(tuple(basis)), b=vector) if is_read else None


# fmt: off
_GOALS = (
    Goal("outer product", "outer product", "VV?", check_value(_make_outer_product, "M")),
    Goal("vector", "as a linear combination", "VVV+", _check_combination, "express"),
    Goal("vector", rf"vector from(?= {PLACEHOLDER} to)", "VV", check_value("b - a", "V"),
         "points?"),
    Goal("vector", r"vector (?:of|with) (?:length|magnitude|norm)", "NV",
         check_value("a b/norm(b)", "V"), "direction|same"),
    Goal("projection", r"project(?:ion)?|distance|closest", "VVV+|VM|MV",
         check_value(_make_subspace_projection, "VN"),
         rf"{_PROJECTION_WORDS}|from|plane|(?:sub|column )space"),
    Goal("component", r"(?:component|part) of [\ue000-\uf8ff] (?:orthogonal|perpendicular) to",
         "VV",
         check_value(r"a - \frac{a·b}{b·b} b", "V")),
    Goal("volume", r"volume(?: of (?:the|a) tetrahedron|(?= (?:is|equals|=)))", "N?VVV|VVVV",
         check_value(_make_tetrahedron_volume), f"{_SPAN}|vertices|origin|at"),
    Goal("triple product", r"(?:scalar )?triple (?:scalar )?product|spatprodukt|produit mixte",
         "VVV", check_value("det((a, b, c))")),
    Goal("dot product", r"(?:dot|scalar|inner) product|dot|skalarprodukt|produit scalaire"
         r"|producto (?:escalar|punto)|点积|内积|数量积", "VV", _check_dot_product),
    Goal("cross product", r"(?:cross|vector) product|kreuzprodukt|vektorprodukt|produit vectoriel"
         r"|producto (?:vectorial|cruz)|叉积|向量积", "VV", check_value("a×b", "V")),
    Goal("cosine", r"cosine(?: similarity| of the angle)?|kosinus\w*|余弦\w*", "VV",
         check_value(COSINE)),
    Goal("angle", r"angle|winkel|ángulo|夹角", "VV", check_angle),
    Goal("projection", r"proje[ck]tion|project|component(?=.* along)|projeté|proyección", "VV",
         _check_projection,
         rf"{_PROJECTION_WORDS}|scalar"),
    Goal("product", r"hadamard product|(?:element|entry)-?wise product", "VV",
         check_value(_make_entrywise_product, "V")),
    Goal("work", "work(?=.*displacement)", "VV", check_value("a·b"),
         "done|force|along|over|displacement"),
    Goal("direction cosines", "direction cosines", "V", check_value("a/norm(a)", "V")),
    Goal("unit vector", r"unit vector|normali[sz]e|einheitsvektor|normiere|vecteur unitaire"
         r"|vector unitario|单位向量", "V", check_value("a/norm(a)", "V"),
         r"direction|same|along|unit|length|richtung|dirección"),
    Goal("distance", r"distance from [\ue000-\uf8ff] to the (?:line spanned by|span of)", "VV",
         check_value(r"norm(a - \frac{a·b}{b·b} b)")),
    Goal("Manhattan distance", r"(?:manhattan|taxicab) distance", "VV",
         check_value(r"\|a - b\|_1"), "points?|from"),
    Goal("distance", r"distance|abstand|distancia|距离", "VV", partial(_check_norm, "a - b"),
         "points?|from"),
    Goal("norm", r"norm[ea]?|length|magnitude|länge|betrag|longueur|módulo|longitud|模长?|长度",
         "V", partial(_check_norm, "a"), "l"),
    Goal("area", r"area|fläche\w*|aire|área|面积", "VVV?", check_value(_make_area),
         rf"{_SPAN}|parall[eé]logramm?[eos]?|tri[aá]ng(?:le|ulo)|dreiecks?|vertices"),
    Goal("volume", r"volumen?(?: of (?:the|a)| des| du| del)? (?:parall[eé]l[eé]\w+|spats)", "VVV",
         check_value("abs(det((a, b, c)))"), _SPAN),
    Goal("coordinate vector", r"coordinates?|koordinaten\w*|coordonnées|coordenadas", "VVV+",
         check_value(_make_coordinates, "V"),
         r"basis|base|relative|respect|w|r|t|bezüglich|dans|en|ordered"),
    Goal("vector", "find|what", "EVV+|VV+E", check_value(_make_coordinates, "V"), "basis"),
    Goal("least-squares solution", r"least[ -]squares|kleinste\w* quadrate|moindres carrés",
         "E?MVE?", lambda question: _check_least_squares(question), r"solution|solve"),
)
_EXAMPLES = (
    Example("What is the dot product of $(2,5)$ and $(3,-1)$?", ["1"], ["11"]),
    Example("Cross product of (1,0,2) and (0,1,1)", ["(-2,-1,1)"], ["(-2,1,1)"]),
    Example(r"Length of $2\mathbf i+3\mathbf j-6\mathbf k$", ["7"], ["49"]),
    Example("Angle between (1,0) and (1,1)?", ["45°", r"$\pi/4$"], ["60°"]),
    Example("Project (2,3) onto (1,1).", ["(2.5, 2.5)"], ["(5, 5)"]),
    Example("Unit vector in the direction of (5,12)", ["(5/13, 12/13)"], ["(5/17, 12/17)"]),
    Example("Area of the parallelogram spanned by (2,1) and (1,4)", ["7"], ["9"]),
    Example("Coordinates of (4,2) in the basis (1,1), (1,-1)", ["(3,1)"], ["(1,3)"]),
    Example("Project (1,0,2) onto the span of (1,1,0) and (0,0,1).", ["(1/2,1/2,2)"], ["(1,1,2)"]),
    Example("Vector from $A(1,2)$ to $B(4,0)$", ["(3,-2)"], ["(-3,2)"]),
    Example("Least squares with A = [[1,0],[1,1],[1,2]], b = (0,0,6)", ["(-1,3)"], ["(1,3)"]),
    Example("Length of the interval $(1,5)$", not_refuted=["4"]),
)
# fmt: on


def _check_least_squares(question: Question) -> Iterator[Claim]:
    template = "pinv(b) c" if question.signature[0] == "E" else "pinv(a) b"
    yield from check_value(template, "V")(question)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    """With no named goal, the question may ask for a product of vectors in i, j and k."""
    yield from (claims := list(generate_goal_claims(_GOALS, model)))
    question = read_question(model)
    is_product = question.signature == "V" and nodes.contains_node(
        question.operands[0], nodes.Product
    )
    if (
        not claims
        and is_product
        and re.search("[jk][\u0302\u20d7]", format_passage(model.question))
    ):
        goal = Goal("result", "result", "V", check_value("a", "NV"))
        yield from match_goals([goal], question, f"{model.question.words} result")


TASK = Task(
    "vector-value",
    "A product, length, angle, projection, area, volume or coordinate vector of given vectors.",
    {
        "en": r"\d*\\(?:mathbf|vec|hat)[ {]+[jk]|"
        r"component|part|vector|combination|\w\}?\]_\{?\\?\w+",
        "mul": "|".join(goal.pattern for goal in _GOALS if goal.name != "vector"),
    },
    generate_claims,
    _EXAMPLES,
)
