"""The lengths, areas and volumes of plane and solid shapes."""

import re
from collections.abc import Iterator

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import MODIFIERS
from flashgen.checker.toolkit.quantities.solver import (
    Problem,
    Table,
    Variable,
    generate_problem_claims,
    read_question,
)

_BY = r" ?(?:×|x|by|\*) ?"
_CIRCLE = r"circle|circular|dis[ck]\b|pizza|(?<=a )round\b|wheel|kreis|cercle|círculo|圆(?![柱锥])"
_SPHERE = r"spher|ball\b|globe|kugel|esfera|球"
_CYLINDER = r"cylind|a can\b|tin\b|drum|barrel|pipe|zylinder|cilindro|圆柱"
_CONE = r"cone|conical|kegel|cône|圆锥"
_SQUARE = r"square\b(?! (?:[cmifyk]|root|tile|pyr))|quadrat|carré|正方形"
_RECTANGLE = rf"#{_BY}#|rectang|rechteck|# long.*# wide|length.*width|长方形"
_BOX = rf"#{_BY}#{_BY}#|cuboid|box|rectang|# long.*# wide|length.*width|quader"
_TRAPEZOID = r"trapez|梯形"
_TRIANGLE = r"triang|dreieck|三角形"
_SHAPES = (
    rf"{_SQUARE}|{_CIRCLE}|{_SPHERE}|{_CYLINDER}|{_CONE}|{_TRAPEZOID}|{_TRIANGLE}|cube\b|prism"
    rf"|pyramid|semi"
    r"|hemi|sector|segment|slice|arc\b|ring|annul|\w*scribed|chord|path|border|crust|hollow|shell"
    r"|cap\b|rate|fast|error|cost|price|density|ellip|oval|rhomb|kite|wall|frustum|slant|open|lid"
    r"|curved|lateral|equilateral|isosceles|similar|shad|maxim|minim|largest|cut|fold|gate"
    r"|\w+gon\b|than\b|equal|same"
    r"|tangent|frame|thick|approx|estimat|differential"
)
_SURFACE = r"surface|oberfläche|表面积"

# fmt: off
_VARIABLES = {
    "A": Variable("m^2", r"area|square \w+|hectares|acres|fläche|aire|área|面积"),
    "S": Variable("m^2", rf"surface area|{_SURFACE}"),
    "V": Variable("m^3", r"volume|capacity|hold|lit[re]+s|cubic|gallons|体积|容积"),
    "P": Variable("m", r"perimeter|circumference|fenc|umfang|périmètre|circonférence"
    r"|perímetro|周长",
                  r"(?:perimeter|circumference)(?: \w+)? @"),
    "r": Variable("m", r"radius|rayon|radio|半径",
                  r"(?:radius|rayon|radio|半径)(?: \w+|为)? ?@|r ?= ?@|@ radius"),
    "D": Variable("m", r"diameter|durchmesser|diamètre|直径",
                  r"(?:diameter|durchmesser|diamètre|直径)(?: \w+|为)? ?@|@ (?:in )?diameter"
                  r"|@ across"),
    "h": Variable("m", r"height|how (?:high|tall|deep)|depth|höhe|hauteur|altura",
                  r"(?:height|depth|höhe|hauteur|altura)(?: \w+)? @|h ?= ?@|@ (?:high|tall|deep"
                  r"|apart)"),
    "a": Variable("m", r"side|edge|length|width|how (?:long|wide)|base|leg"),
    "b": Variable("m", r"side|length|width|how (?:long|wide)|leg"), "c": Variable("m"),
    "d": Variable("m", r"diagonal|hypotenuse", r"(?:diagonal|hypotenuse)(?: \w+)? @"),
    "s": Variable("m", r"distance|how (?:far|high)"), "theta": Variable("rad"),
    "n": Variable("n", r"number|how many"), "tile": Variable("m"),
}
# The laws of round shapes, in which `r` may also be half of a diameter.
_ROUND_LAWS = (
    ("A = pi*r^2", f"{_CIRCLE} & @!{_SURFACE}"), ("P = 2*pi*r", _CIRCLE),
    ("A = pi*r^2/2", "semi.?circ & ?circ"),
    ("A = theta*r^2/2", f"sector & ?{_CIRCLE}"), ("a = theta*r", f"arc & ?{_CIRCLE}|sector"),
    ("s = 2*pi*r", r"wheel & @(?:one|each|per|a) (?:full )?(?:revolution|turn|rotation) & ?each"),
    ("s = 2*pi*r*n", r"wheel & <n> (?:full )?(?:revolution|turn|rotation)"),
    ("n = s/(2*pi*r)", r"wheel & @revolutions|turns|rotations|times & ?times"),
    ("S = 4*pi*r^2", _SPHERE), ("V = 4*pi*r^3/3", _SPHERE),
    ("V = 2*pi*r^3/3", "hemispher & ?spher"),
    ("V = pi*r^2*h", f"{_CYLINDER}|(?:round|circular) (?:pool|tank|pond)"),
    ("S = 2*pi*r*(r + h)", f"{_CYLINDER} & total|closed|solid"),
    ("S = 2*pi*r*h", f"{_CYLINDER} & curved|lateral"), ("V = pi*r^2*h/3", _CONE),
)
_LAWS = (
    *((equation, f"{conditions} & !(?:{_VARIABLES['D'].names}|across).*#|#.*(?:diameter|across)")
      for equation, conditions in _ROUND_LAWS),
    *((re.sub(r"\br\b", "(D/2)", equation), f"{conditions} & {_VARIABLES['D'].names}|across")
      for equation, conditions in _ROUND_LAWS),
    ("A = a^2", _SQUARE), ("P = 4*a", _SQUARE), ("d = a*sqrt(2)", _SQUARE),
    ("A = (P/4)^2", f"{_SQUARE} & perimeter"),
    ("A = a*b", f"{_RECTANGLE} & !{_SURFACE}"), ("P = 2*(a + b)", f"{_RECTANGLE} & !sides|posts"),
    ("d = sqrt(a^2 + b^2)", rf"{_RECTANGLE}|right.(?:angled |tri) & ?{_TRIANGLE}"),
    ("s = sqrt(abs(a^2 - b^2))", r"# ladder|ladder (?:is |of length )?# & ?wall & @high|up\b|foot"
     r"|base|bottom"),
    ("A = a*h/2", f"{_TRIANGLE} & base|grundseite & height|höhe"),
    ("A = a*b/2", rf"{_TRIANGLE} & right & legs & !hypotenuse"),
    ("A = a*b*sin(theta)/2", f"{_TRIANGLE} & included|between"),
    ("A = a*h", "parallelogram & base & height"), ("A = (a + b)*h/2",
     f"{_TRAPEZOID} & height|apart"),
    ("A = a*b/2", "rhomb|kite & diagonals"),
    ("V = a^3", r"cube\b"), ("S = 6*a^2", r"cube\b"),
    ("V = a*b*h", f"{_BOX} & ?rectangular prism"),
    ("S = 2*(a*b + b*c + a*c)", f"{_BOX} & ?rectangular prism"),
    ("V = a^2*h/3", "pyramid & square"), ("V = A*h/3", f"pyramid|{_CONE}"),
    ("V = A*h", f"prism|{_CYLINDER}"),
    ("n = a*b/tile^2", rf"<tile> square tiles|square tiles (?:of|with) side <tile_> & #{_BY}#"),
    ("n = a*b/(tile_1*tile_2)",
     rf"<tile_1>{_BY}<tile_2> tiles|tiles (?:of |measuring |are )?<tile_1_>{_BY}<tile_2_>"),
)
# fmt: on
_TABLE = Table(_VARIABLES, _LAWS, f"{MODIFIERS}|{_SHAPES}", r"differen|change|ratio\b|per\b", 0.003)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, amounts = read_question(model)
    return generate_problem_claims(model, Problem(question, _TABLE, amounts))


TASK = Task(
    "measure",
    "A length, area or volume of a standard shape, from measurements with units.",
    {
        "en": r"area|volume|capacity|hold|lit[re]+s|square|cubic|hectares|acres|tiles|pizzas?"
        r"|fenc\w+"
        r"|perimeter|circumference|diagonal|hypotenuse|wheel|ladder|arc",
        "de": r"\w*fläche\w*|umfang|volumen",
        "fr": "aire|périmètre|circonférence",
        "es": "área|perímetro",
        "zh": "面积|体积|周长|容积",
    },
    generate_claims,
    [
        Example("Area of a round table 2 m in diameter", ["3.14 m²"], ["12.6 m²"]),
        Example("Volume of a ball of radius 3 cm", ["36π cm³"], ["27π cm³"]),
        Example("A square has an area of 49 m². How long is a side?", ["7 m"], ["24.5 m"]),
        Example("How many litres fill a 50 × 20 × 30 cm box?", ["30 L"], ["300 L"]),
        Example("Area of a circle inscribed in a square of side 2 m", not_refuted=["3.14 m²"]),
    ],
)
