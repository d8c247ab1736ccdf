"""The velocity, speed, length and curvature of a parametrized curve."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.multivariable._lines import claim_line
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import MARKS, read_formulas
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.problem import ORIGIN, Problem, read_problem
from flashgen.checker.toolkit.multivariable.regions import read_interval
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import format_token_texts

_LENGTH = r"(?:arc ?)?length|how long is|\w*länge|longueur|longitud|弧长"
_OTHER_GOALS = (
    r"max\w*|min\w*|average|when|angle|tangential|normal|component|radius of|line|force|work"
    r"|second|(?:out|in)wards?|initial|magnitude|(?:velocity|acceleration) (?:is"
    r"|of the particle is)|reparametri\w+"
    r"|length of the (?:velocity|acceleration|tangent|vector)"
)


def _read_curve(problem: Problem) -> Vector:
    """Read a curve in `t`, by its position, by its velocity and start, or as a graph over `x`."""
    functions = [it for it in problem.functions if it.name != "t"]
    functions = [it for it in functions if it.names] or functions
    if "".join(it.name for it in functions) in ("xy", "xyz"):
        return [it.body for it in functions]
    if len(functions) != 1 or functions[0].name[0] in "vaF":
        return ()
    body, t = functions[0].body, nodes.Symbol("t")
    is_graph = collect_names(body) == {"x"} and problem.mentions("curvature")
    return [t, substitute(body, {"x": t})] if is_graph else functions[0].components


def _claim_position(model: NoteModel) -> Iterator[Claim]:
    """Integrate a velocity from the position at a given time."""
    formulas = read_formulas(model.question)
    velocities = [it for it in formulas if it.has_head(rf"(?:v{MARKS}|r{MARKS}')\(t\)")]
    starts = [it for it in formulas if it.has_head(rf"r{MARKS}\(0\)")]
    others = [format_token_texts(it.tokens[0]) for it in formulas if it not in velocities + starts]
    is_read = len(velocities) == len(starts) == 1 and all(
        re.fullmatch(rf"r{MARKS}\(t\)", it) for it in others
    )
    if is_read and len(starts[0].components) == len(velocities[0].components) > 1:
        pairs = zip(starts[0].components, velocities[0].components, strict=True)
        position = [
            trees.make_sum(a, trees.make_integral(v, "t", nodes.ZERO, nodes.Symbol("t")))
            for a, v in pairs
        ]
        goal = Goal("r(t)", [position], rf"r{MARKS}\(t\)", names="t")
        yield from claim_goals(model, [goal], find_ambiguity(model, "acceleration|speed|distance"))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    yield from _claim_position(model)
    curve = _read_curve(problem)
    if len(curve) not in (2, 3) or "t" not in collect_names(*curve):
        return
    velocity = [trees.make_derivative(it, "t") for it in curve]
    acceleration = [trees.make_derivative(it, "t") for it in velocity]
    speed = trees.make_norm(velocity)
    binormal = trees.make_cross_product(velocity, acceleration)
    area = trees.make_norm(binormal)
    normal = trees.make_cross_product(binormal, velocity)[: len(curve)]
    jerk = trees.pad_vector([trees.make_derivative(it, "t") for it in acceleration])
    torsion = nodes.Quotient(trees.make_dot_product(binormal, jerk), trees.make_power(area, 2))
    tangential = nodes.Quotient(trees.make_dot_product(velocity, acceleration), speed)
    curvature = nodes.Quotient(area, trees.make_power(speed, 3))
    # The subject, the symbol, the words and the value of each goal. An earlier one takes its words.
    table = (
        ("a_T", "a_T", r"tangential (?:component of (?:the )?)?acceleration", [tangential]),
        ("a_N", "a_N", r"normal (?:component of (?:the )?)?acceleration", [nodes.Quotient(area,
         speed)]),
        (r"\rho", "[ρR]", "radius of curvature", [nodes.Quotient(nodes.ONE, curvature)]),
        ("v", rf"v{MARKS}|r{MARKS}'", r"velocity|(?<!unit )tangent vector|derivative|速度",
         velocity),
        ("a", rf"a{MARKS}|r{MARKS}''", r"acceleration|beschleunigung|加速度", acceleration),
        ("|v|", r"[|‖].*[|‖]", r"speed|rapidez|速率", [speed]),
        ("T", f"T{MARKS}", r"unit tangent|tangenteneinheitsvektor",
         trees.normalize_vector(velocity)),
        ("N", f"N{MARKS}", r"(?:principal )?unit normal|principal normal",
         trees.normalize_vector(normal)),
        ("B", f"B{MARKS}", "binormal", trees.normalize_vector(binormal)),
        (r"\tau", "τ", "torsion", [torsion]),
        (r"\kappa", "[κkK]", r"curvature|krümmung|courbure|curvatura|曲率", [curvature]),
    )  # fmt: skip
    names = collect_names(*curve)
    goals = []
    unused = [*problem.equations, *problem.others, *(it for it, _ in problem.points)]
    point = {"t": problem.values["x"]} if "x" in problem.values else problem.values
    point = point or (
        {"t": nodes.ZERO} if curve[0] == nodes.Symbol("t") and problem.mentions(ORIGIN) else {}
    )
    if problem.mentions(_LENGTH):
        is_turn = problem.mentions("one (?:full |complete )?turn") and all(
            it.operands == (nodes.Symbol("t"),)
            for it in nodes.walk(*curve)
            if isinstance(it, nodes.Call)
        )
        turn = (nodes.ZERO, parse_expression("2pi")) if is_turn else None
        if interval := read_interval(model, "t") or turn:
            goals.append(
                Goal("L", [[trees.make_integral(speed, "t", *interval)]], "[Lsℓ]", _LENGTH)
            )
            unused = problem.equations
    elif problem.mentions("tangent line") and "t" in point:
        start, direction = ([trees.bind_point(it, point) for it in x] for x in (curve, velocity))
        if len(curve) == 3:
            yield from claim_line(
                model, start, direction, find_ambiguity(model, "angle", problem.equations)
            )
        return
    remaining = problem
    for subject, symbol, words, value in () if problem.mentions(_LENGTH) else table:
        symbols = [
            it
            for it in read_formulas(model.question)
            if re.fullmatch(rf"(?:{symbol})\(t\)", format_token_texts(it.tokens[0]))
            and not it.operators
        ]
        if remaining.mentions(words) or (symbols and subject != "|v|"):
            remaining = replace(remaining, words=re.sub(words, " ", remaining.words))
            at_point = [trees.bind_point(it, point) for it in value]
            head = rf"(?:{symbol})(?:\({'.*' if point else 't'}\))?"
            goals.append(Goal(subject, [at_point], head, words, names - point.keys()))
            unused = [it for it in unused if it not in symbols]
    is_given = re.search(
        r"(?:velocity|acceleration)\W*(?:vector )?\Z", problem.functions[0].formula.before
    )
    if not is_given:
        is_other = remaining.mentions(_OTHER_GOALS)
        yield from claim_goals(
            model, goals, find_ambiguity(model, ".*" if is_other else "(?!)", unused)
        )


TASK = Task(
    "curve",
    "The velocity, acceleration, speed, unit tangent, curvature or length of a parametrized curve.",
    {
        "en": r"velocity|acceleration|speed|tangent|curvature|(?:arc)?length|how long is|torsion"
        r"|(?:bi)?normal"
        r"|r\}?(?:'|\(0)",
        "de": r"\w*länge|krümmung|beschleunigung|tangenten\w+",
        "fr": r"longueur|courbure",
        "es": r"longitud|curvatura|rapidez",
        "zh": r"弧长|曲率|速度|速率",
    },
    generate_claims,
    [
        Example(r"Arc length of $r(t)=(5\cos t,5\sin t,12t)$ from $t=0$ to $t=2$", ["26"], ["34"]),
        Example(r"Speed of $\vec r(t)=\langle t^2,3t\rangle$ at $t=2$", ["5"], ["7"]),
        Example(r"Velocity of $r(t)=(t^3,e^{2t})$", ["$(3t^2,2e^{2t})$"], ["$(3t^2,e^{2t})$"]),
        Example(r"Torsion of $r(t)=(3\cos t,3\sin t,4t)$", ["$4/25$"], ["$3/25$"]),
        Example("$v(t)=(1,2t)$, $r(0)=(0,3)$. Find $r(t)$.", ["$(t,t^2+3)$"], ["$(t,t^2)$"]),
        Example(r"Curvature of $r(t)=(2\cos t,2\sin t)$", [r"$\kappa=1/2$"], [r"$\kappa=2$"]),
    ],
)
