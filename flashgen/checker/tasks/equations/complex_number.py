"""The modulus, argument, conjugate, parts and roots of a complex number."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import (
    collect_all_names,
    collect_names,
    get_defined_name,
    substitute,
)
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.equations._one_unknown import generate_set_claims
from flashgen.checker.toolkit.equations.goals import (
    Goal,
    find_wording_ambiguity,
    generate_goal_claims,
    select_asked,
)
from flashgen.checker.toolkit.equations.problem import Condition, Problem

_ROOT_DEGREES = {"square": 2, "cube": 3, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6}
_ROOTS = rf"(?P<degree>{'|'.join(_ROOT_DEGREES)}) roots of (?:unity|{{number}})"
_ARGUMENT = "argumento?|phase|辐角"
_ARGUMENT_HEADS = ("arg", "θ", "φ", "ϕ")
_POLAR = r"polar|modulus.argument|exponential form"
_WORDS = rf"{_POLAR}|convert|principal|number|komplexen?|zahl|nombre|complexe|número|complejo"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    statements = model.question.statements
    if match := model.question.search(_ROOTS):
        yield from _generate_root_claims(model, match.get_words("degree"), match.get("number"))
    if len(statements) != 1 or statements[0].operators not in ((), ("=",)):
        return
    head, written = statements[0].operands[0], statements[0].operands[-1]
    is_named = get_defined_name(head) or not statements[0].operators
    if (
        not is_named
        or collect_names(written) - {"j"}
        or collect_all_names(written).isdisjoint("ij")
    ):
        return
    number = substitute(written, {"j": nodes.Symbol("i")})

    def make_goal(name: str, label: str, function: str, *heads: str) -> Goal:
        return Goal(name, label, nodes.Call(function, (number,)), (function, *heads))

    def compute_argument(budget: Budget) -> Expression:
        """Return it in (-π, π] if the answer's value has a sign, and otherwise in [0, 2π)."""
        argument = nodes.Call("arg", (number,))
        result = find_result(model, _ARGUMENT, _ARGUMENT_HEADS)
        has_sign = result and nodes.contains_node(result.expression, nodes.Negation)
        is_negative = Evaluator(budget=budget).evaluate_scalar(argument) < 0
        return fill_template("a+2pi", a=argument) if is_negative and not has_sign else argument

    goals = [
        make_goal(
            "modulus", "modulus|magnitude|absolute value|betrag|module|módulo|模", "abs", "r"
        ),
        Goal("argument", _ARGUMENT, compute_argument, _ARGUMENT_HEADS),
        make_goal(
            "conjugate", r"conjugate|konjugierte|conjugué|conjugado|共轭(?:复数)?", "conjugate"
        ),
        make_goal("real part", "real(?= and imag)|real part|realteil|partie réelle|实部", "re"),
        make_goal("imaginary part", "imaginary parts?|imaginärteil|partie imaginaire|虚部", "im"),
        Goal(
            "inverse", "(?:multiplicative )?inverse|reciprocal", nodes.Quotient(nodes.ONE, number)
        ),
    ]
    ambiguity = find_wording_ambiguity(model, "|".join((*(it.label for it in goals), _WORDS)))
    context = model.context.define({"j": nodes.Symbol("i")})
    asked = select_asked(model, goals)
    if (
        not asked
        and model.question.search(_POLAR)
        and find_result(model, "", ["r"], needs_label=True)
    ):
        asked = goals[:2]
    yield from generate_goal_claims(model, asked, ambiguity, context)


def _generate_root_claims(
    model: NoteModel, degree: str, source: Statement | None
) -> Iterator[Claim]:
    number = source.operands[-1] if source else nodes.ONE
    if collect_names(number) or len(model.question.statements) > bool(source):
        return
    if find_wording_ambiguity(model, f"{degree}|unity|two|three|four|five|six|polar|{_WORDS}"):
        return
    heads = [get_defined_name(it.operands[0]) for it in model.answer.statements if it.operators]
    name = next((it[0] for it in reversed(heads) if it[:1] in tuple("zwx")), "z")
    power = nodes.Power(nodes.Symbol(name), nodes.make_integer(_ROOT_DEGREES[degree]))
    text = f"{name}^{_ROOT_DEGREES[degree]}={source.get_text(number) if source else 1}"
    condition = Condition(nodes.make_relation(power, "=", number), text)
    problem = Problem([condition], [], [name], set(), model.conventions, True, True)
    yield from generate_set_claims(model, problem)


TASK = Task(
    "complex-number",
    "The modulus, argument, conjugate, real and imaginary parts or roots of a complex number.",
    {
        "en": r"modulus|magnitude|absolute value|argument|phase|conjugate|(?:real|imaginary) parts?"
        r"|inverse|reciprocal|roots of|polar|exponential form",
        "de": r"betrag|konjugierte|realteil|imaginärteil",
        "fr": r"module|conjugué|partie (?:réelle|imaginaire)",
        "es": r"módulo|argumento|conjugado",
        "zh": r"模|辐角|共轭|实部|虚部",
    },
    generate_claims,
    [
        Example("Modulus of $5-12i$", ["13"], ["7", "169"]),
        Example(
            "Find the modulus and argument of $z=1-i$.",
            [r"$|z|=\sqrt2$, $\arg z=-\pi/4$", r"$r=\sqrt2$, $\theta=315^\circ$"],
            [r"$|z|=\sqrt2$, $\arg z=\pi/4$", r"$\sqrt3$ and $-\pi/4$"],
        ),
        Example("Argument of $-i$", [r"$-\pi/2$ (or $3\pi/2$)", r"$3\pi/2$"], [r"$\pi/2$"]),
        Example("Complex conjugate of $2+7j$?", ["$2-7j$"], ["$-2-7j$"]),
        Example(
            "Find the cube roots of $-8$.",
            [r"$-2$, $1\pm i\sqrt3$"],
            [r"$-2$, $-1\pm i\sqrt3$", r"$-2$, $1+i\sqrt3$"],
        ),
    ],
)
