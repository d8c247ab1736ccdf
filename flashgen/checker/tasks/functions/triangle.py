"""The sides, angles and area of a triangle, by the laws of sines and cosines."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import HAT_MARK
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    list_results,
    make_missing_claim,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_number,
    claim_quantities,
    format_subject,
    make_number_claim,
    read_number,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.question import (
    Question,
    define_task,
    get_value,
)
from flashgen.checker.toolkit.wording import format_head, read_text

_RATIOS = {"sine": math.sin, "cosine": math.cos, "tangent": math.tan}
_SIDES, _ANGLES = "abc", "ABC"
_ALIASES = {
    "BC": "a", "CB": "a", "AC": "b", "CA": "b", "AB": "c", "BA": "c",
    "α": "A", "β": "B", "γ": "C",
}  # fmt: skip
_PART = r"(?:m?∠)?(\w+)"
_AREA = r"area|fläche\w*|aire|área|面积"
_RIGHT_ANGLE = nodes.Degrees(nodes.make_integer(90))


def _find_vertices(question: Question) -> str:
    match = re.search(r"(?:[Tt]riangle|[△Δ]|Dreieck) *([A-Z]{3})\b", read_text(question.passage))
    return (
        match[1]
        if match and len(set(match[1])) == 3 and sorted(match[1]) != [*_ANGLES]
        else _ANGLES
    )


def _read_part(statement: Statement, vertices: str) -> str:
    """Return "a" to "c" or "A" to "C" if the statement's first operand names a side or an angle."""
    text = format_head(statement)
    match = re.fullmatch(_PART, text.replace(HAT_MARK, ""))
    name = match[1] if match else ""
    is_bare = text == name
    if vertices != _ANGLES:
        letters = vertices + vertices.lower()
        name = (
            name.translate(str.maketrans(letters, _ANGLES + _SIDES))
            if set(name) <= set(letters)
            else ""
        )
    name = (
        name[1]
        if len(name) == 3 and sorted(name) == [*_ANGLES] and not is_bare
        else _ALIASES.get(name, name)
    )
    return name if name in (*_SIDES, *_ANGLES) else ""


def _solve_triangle(parts: Mapping[str, float]) -> list[dict[str, float]]:
    """Return every triangle with the three given parts. The case of two sides may have two."""
    sides, angles = ([it for it in names if it in parts] for names in (_SIDES, _ANGLES))
    if (
        not sides
        or len(parts) != 3
        or min(parts.values()) <= 0
        or sum(parts[it] for it in angles) >= math.pi
    ):
        return []
    if len(angles) == 2:
        rest = math.pi - sum(parts[it] for it in angles)
        sines = {it.lower(): math.sin(parts.get(it, rest)) for it in _ANGLES}
        return _solve_triangle(
            {it: parts[sides[0]] * sine / sines[sides[0]] for it, sine in sines.items()}
        )
    if angles:
        (missing,), angle, opposite = set(_SIDES) - set(sides), parts[angles[0]], angles[0].lower()
        known = {it: parts[it] for it in sides}
        if missing == opposite:
            u, v = known.values()
            lengths = [math.sqrt(u * u + v * v - 2 * u * v * math.cos(angle))]
        else:
            adjacent = next(parts[it] for it in sides if it != opposite)
            square = round(parts[opposite] ** 2 - (adjacent * math.sin(angle)) ** 2, 12)
            lengths = [
                adjacent * math.cos(angle) + sign * math.sqrt(square)
                for sign in (1, -1)
                if square >= 0
            ]
        return [
            it
            for length in lengths
            if length > 1e-9
            for it in _solve_triangle({**known, missing: length})
        ]
    lengths = [parts[it] for it in _SIDES]
    if 2 * max(lengths) >= sum(lengths) * (1 - 1e-12):
        return []
    solved = dict(parts)
    for index, name in enumerate(_ANGLES):
        w, u, v = lengths[index:] + lengths[:index]
        solved[name] = math.acos((u * u + v * v - w * w) / (2 * u * v))
    ordered = sorted(solved[it] for it in _ANGLES)
    area = solved["a"] * solved["b"] * math.sin(solved["C"]) / 2
    return [
        solved
        | {"area": area, "perimeter": sum(lengths), "smallest": ordered[0], "largest": ordered[2]}
        | {"inradius": 2 * area / sum(lengths), "circumradius": math.prod(lengths) / (4 * area)}
    ]


def _take_parts(question: Question) -> dict[str, Expression]:
    def parse_statement(statement: Statement) -> tuple[str, Expression] | None:
        name, value = (
            _read_part(statement, _find_vertices(question)),
            read_number(question, statement),
        )
        return (
            (name, value)
            if name
            and statement.operators == ("=",)
            and not collect_names(value)
            and not isinstance(value, nodes.Unparsed)
            else None
        )

    parts = dict(question.take_all(parse_statement))
    if match := question.take_match(r"right[- ]angled? at (?:{vertex}|(?P<letter>[abc])\b)"):
        parts[match.get_words("letter").upper() or match["vertex"].text] = _RIGHT_ANGLE
    if parts:
        return parts
    hypotenuse = question.take_match(r"hypotenuse(?: is| of| length)* {length}")
    values = question.take_all(
        lambda it: (
            None
            if it.operators
            or collect_names(*it.operands)
            or nodes.contains_node(it.operands[0], (nodes.Unparsed, nodes.Tuple))
            else read_number(question, it)
        )
    )
    angles = [
        it for it in values if isinstance(it, nodes.Degrees) or nodes.Symbol("π") in nodes.walk(it)
    ]
    parts = dict(zip(_SIDES, [it for it in values if it not in angles], strict=False))
    if hypotenuse:
        parts |= {"c": get_value(hypotenuse["length"]), "C": _RIGHT_ANGLE}
        return parts | dict(zip("AB", angles, strict=False))
    if question.mentions("legs") and not angles:
        return {**parts, "C": _RIGHT_ANGLE}
    if len(angles) == 1 and question.mentions(r"included|between|enclos\w+|eingeschlossen\w*"):
        return {**parts, "C": angles[0]}
    return (
        parts
        if len(values) == 3 and not angles and question.mentions("sides?|seiten|côtés|lados")
        else {}
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    parts = _take_parts(question)
    question.take_all(
        lambda it: None if it.operators else re.fullmatch("[△Δ]?[A-Z]{3}", format_head(it))
    )
    if len(parts) != 3:
        return
    question.context = question.context.undefine(*_SIDES, *_ANGLES)
    ratio = question.take_match(r"(?P<name>sine|cosine|tangent) of")

    def compute_expected(name: str, evaluator: Evaluator) -> list[float]:
        values = {key: evaluate_float(it, evaluator) for key, it in parts.items()}
        if max(map(abs, values.values())) > 1e100:
            return []
        values = {
            key: math.radians(it) if key in _ANGLES and it > math.pi else it
            for key, it in values.items()
        }
        found = [it[name] for it in _solve_triangle(values)]
        if ratio:
            return list(map(_RATIOS[ratio.get_words("name")], found))
        return found + [
            math.degrees(it) for it in found if name in (*_ANGLES, "smallest", "largest")
        ]

    if question.take_match("(?:how many|number of) (?:possible |different )?triangles"):
        yield from claim_number(question, "the count", lambda it: [len(compute_expected("a", it))])
        return
    missing = [it for it in _SIDES if it not in parts]
    labels = {
        "area": _AREA,
        "perimeter": "perimeter",
        "inradius": "inradius|radius of the (?:incircle|inscribed circle)",
        "circumradius": "circumradius|radius of the (?:circumcircle|circumscribed circle)",
        "largest": "(?:largest|greatest) angle",
        "smallest": "smallest angle",
    }
    if len(missing) == 1:
        labels[missing[0]] = (
            r"(?:third|remaining|other|missing|opposite) (?:side|leg)"
            + "|hypotenuse" * (missing == ["c"])
        )
    if parts.keys() == {"c", "C", "A"}:
        labels |= {"a": "opposite(?: side| leg)?", "b": "adjacent(?: side| leg)?"}
    asked = {name: label for name, label in labels.items() if question.take_match(label)}
    asked |= dict.fromkeys(
        question.take_all(
            lambda it: (
                name
                if (name := _read_part(it, _find_vertices(question))) and name not in parts
                else None
            )
        ),
        "",
    )
    if not asked and question.take_match(r"(?:find|is) (?:side |angle )?[abc]\W*\Z"):
        asked[question.passage.text.rstrip(" .?\n")[-1]] = ""
    named = [
        (name, it)
        for it in list_results(question.model)
        if it.statement.operators
        and (name := _read_part(it.statement, _find_vertices(question)))
        and name not in parts
        and not collect_names(it.expression)
    ]
    named = [
        (name, it)
        for name, it in named
        if name in asked or (not asked and question.mentions("solve"))
    ]
    for name, result in dict(named).items():
        yield make_number_claim(
            question,
            Quantity(name, "", partial(compute_expected, name)),
            replace(result, is_certain=True),
        )
    rest = [
        Quantity(name, label, partial(compute_expected, name))
        for name, label in asked.items()
        if name not in dict(named) and (label or name in (*_SIDES, *_ANGLES))
    ]
    if len(asked) == len(rest):
        yield from claim_quantities(question, rest)
    else:
        yield from (make_missing_claim(question.model, format_subject(it.name)) for it in rest)


TASK = define_task(
    "triangle",
    "A side, an angle, the area or the perimeter of a triangle from three of its parts.",
    {
        "en": r"\\?triangles?|△|(?:co)?sine (?:rule|law)|law of (?:co)?sines|hypotenuse",
        "de": r"dreieck\w*|(?:ko)?sinussatz",
        "fr": "al-kashi",
        "es": "triángulo",
        "zh": "三角形",
    },
    generate_claims,
    [
        Example(
            r"In triangle $ABC$, $b=3$, $c=5$ and $A=120^\circ$. Find $a$.",
            ["$a=7$", "7"],
            [r"$a=\sqrt{19}$"],
        ),
        Example(
            r"Law of sines: $a=8$, $b=10$, $\angle A=40^\circ$. Find $\angle B$.",
            [r"$53.5^\circ$", r"$B\approx126.5^\circ$"],
            [r"$30.9^\circ$"],
        ),
        Example(
            r"In triangle $PQR$, $PQ=3$, $QR=8$ and $\angle Q=60^\circ$. Find $PR$.", ["7"], ["9"]
        ),
        Example("Area of a triangle with sides 13, 14 and 15", ["84"], ["91"]),
        Example(
            r"A triangle has sides 6 and 4 with an included angle of $30^\circ$. What is its area?",
            ["6"],
            ["12"],
        ),
        Example("A right triangle has legs 5 and 12. Find the hypotenuse.", ["13"], ["17"]),
        Example(
            "A triangle has sides 3, 4 and 5. Find the sine of the smallest angle.",
            ["$3/5$"],
            ["$4/5$"],
        ),
        Example(
            r"A right triangle has hypotenuse 8 and an angle of $60^\circ$. Find the adjacent "
            r"side.",
            ["4"],
            ["6.93"],
        ),
    ],
    known_words=r"sides?|angles?|included|between|them|lengths?|legs?|right(?:-angled)?|solve"
    r"|heron(?:'s)?|abc|degrees?|[cmk]?m|measure|seiten?|winkel|lados?|ángulo|côtés?"
    r"|opposite|this|that|has|exist|possible",
)
