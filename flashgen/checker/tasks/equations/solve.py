"""The solutions of an equation, an inequality or a system."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.equations._one_unknown import (
    decide_formula,
    generate_set_claims,
    make_solution_claim,
)
from flashgen.checker.tasks.equations._systems import generate_system_claims, get_entries
from flashgen.checker.toolkit.equations.problem import SOLVE, Problem, read_problem
from flashgen.checker.toolkit.equations.solution_lists import (
    SolutionList,
    list_solution_lists,
)

_CONDITION = Phrase(r"if|when|case|e\.g|example|wenn|falls|si|lorsque|cuando|当|若")
_CONTINUATION = r"(?:[ ,.;⇒]|so|hence|thus|therefore|or|and|i\.e|that is|simplif\w+|gives|to)*"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model) if model.question.statements else None
    if not problem or (model.mentions(lexicon.ESTIMATE) and not problem.is_understood):
        return
    if not (problem.is_understood or SOLVE.is_in(model.question.words) or model.note.task):
        return
    if len(problem.unknowns) > 1:
        yield from () if problem.is_inequality else generate_system_claims(model, problem)
    elif problem.parameters or _has_arrays(problem):
        yield from () if problem.is_inequality else _generate_formula_claims(model, problem)
    else:
        yield from generate_set_claims(model, problem)


def _has_arrays(problem: Problem) -> bool:
    bodies = (it.body for it in problem.context.definitions.values())
    parts = nodes.walk(problem.conditions[0].relation, *bodies)
    return any(isinstance(it, nodes.Matrix | nodes.Tuple) for it in parts)


def _generate_formula_claims(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    lists = [it for it in list_solution_lists(model, problem.unknowns[0]) if it.is_labeled]
    lists = _drop_special_cases(lists, problem)
    results = list_results(model)
    if lists:
        parts, location = [it.part for it in lists[-1].entries], lists[-1].location
    elif len(model.answer.statements) == len(results) == 1 and not results[0].statement.operators:
        parts, location = [results[0].expression], results[0].location
    else:
        return
    if _has_arrays(problem) and not all(
        get_entries(it) or isinstance(it, nodes.Sum) for it in parts
    ):
        return
    values = list(dict.fromkeys(nodes.choose_sign(it, sign) for it in parts for sign in (1, -1)))
    is_general = collect_names(*parts) or not problem.parameters
    is_clear = problem.is_understood and is_general and (not lists or lists[-1].is_offered)
    ambiguity = "" if is_clear else "it may not be offered as the general solution"
    yield make_solution_claim(
        model, problem, location, lambda b: decide_formula(problem, values, b), ambiguity
    )


def _drop_special_cases(lists: list[SolutionList], problem: Problem) -> list[SolutionList]:
    """A later solution is a special case if it is under a condition, or has lost a parameter."""
    general = lists[:1]
    for candidate in lists[1:]:
        earlier, names = (
            collect_names(*(it.part for it in x.entries)) & problem.parameters
            for x in (general[-1], candidate)
        )
        connection = candidate.before[len(general[-1].before) :]
        has_condition = _CONDITION.is_in(connection.rpartition(". ")[2])
        is_continuation = compile_pattern(_CONTINUATION).fullmatch(connection[1:])
        if not has_condition and (names >= earlier or is_continuation):
            general.append(candidate)
    return general


TASK = Task(
    "solve",
    "All solutions of an equation, an inequality or a system, or a formula solved for a letter.",
    {},
    generate_claims,
    [
        Example("Solve $x^2=9$.", [r"$x=\pm3$", "3, -3"], ["$x=3$", "3", "No solution."]),
        Example("Solve $x^2=9$ for $x>0$.", ["$x=3$"], ["$x=-3$"]),
        Example("Solve $x^2+4=0$.", ["No real solutions.", r"$x=\pm2i$"], ["$x=2i$"]),
        Example("Zeros of $f(x)=x^3-4x$", [r"$\{-2,0,2\}$"], [r"$x=\pm2$"]),
        Example(
            "Solve $x^4=5x^2-4$.", [r"We end up seeing $x\in\{-2,-1,1,2\}$."], [r"$x\in\{1,2\}$"]
        ),
        Example("Solve $2x>8$.", ["$x>4$. Some forget and write $x<4$"], ["$x<4$"]),
        Example("Solve $x^2-9x+20=0$.", ["$x=4,5$"], ["$x=4,6$"]),
        Example("Solve $3(x-1)=3x-3$.", ["All real numbers."], ["No solution.", "$x=1$"]),
        Example("Solve $1.1^n>3$.", ["$n>11.53$", r"$n\ge12$"], [r"$n\ge11$"]),
        Example("Solve $|x|>2$.", ["One case gives $x>2$; the other gives $x<-2$."], ["$x>2$"]),
        Example("Find the larger root of $x^2=4$.", not_refuted=["$x=2$"]),
        Example("Solve $xy=6$, $x+y=5$.", not_refuted=["$x=2$, $y=3$ or vice versa."]),
        Example("Solve $5^x=40$.", [r"$x\approx2.29$"], [r"$x\approx2.92$"]),
        Example(r"Solve $\log(x+1)=2$.", ["$x=99$", "$x=e^2-1$"], ["$x=101$"]),
        Example(
            r"Solve $\sqrt{x+2}=x$.",
            ["$x=2$ or $x=-1$. Only $x=2$ works."],
            ["$x=2$ or $x=-1$", "$x=2$ or $x=-1$. Only $x=-1$ works."],
        ),
        Example(
            r"Solve $2\cos^2x+\cos x-1=0$ on $[0,2\pi)$.",
            [r"$x=\frac\pi3,\pi,\frac{5\pi}3$"],
            [r"$x=\frac\pi3,\frac{5\pi}3$"],
        ),
        Example(
            r"Solve $\tan x=1$ for $0^\circ\le x<360^\circ$.", ["45°, 225°"], ["45°, 135°", "45°"]
        ),
        Example(
            r"Find the general solution of $\sin 2x=0$.",
            [r"$x=\frac{k\pi}2$, $k\in\mathbb Z$"],
            [r"$x=\frac{k\pi}3$"],
        ),
        Example(
            r"Solve $\frac{x+3}{x-1}\ge0$.",
            [r"$x\le-3$ or $x>1$", r"$(-\infty,-3]\cup(1,\infty)$"],
            [r"$x\le-3$ or $x\ge1$", r"$[-3,1)$"],
        ),
        Example("Solve $(x-1)^2>0$.", [r"$x\ne1$", "All reals except 1."], ["All real numbers."]),
        Example("Solve $|x-1|<e$.", ["$-1.72<x<3.72$"], ["$x<3.72$"]),
        Example("Solve $2x<4$ or $x-1>5$.", ["$x<2$ or $x>6$"], ["$2<x<6$"]),
        Example("Solve $v=u+at$ for $t$.", [r"$t=\frac{v-u}a$"], [r"$t=\frac{v+u}a$"]),
        Example(
            "Make $v$ the subject of $1/f=1/u+1/v$.",
            [r"$v=\frac{uf}{u-f}$. If $u=2f$, then $v=2f$."],
            [r"$v=\frac{uf}{u+f}$. If $u=f$, then $v=f/2$."],
            [r"$v=\frac{uf}{u-f}$. For a distant object, $v\approx f$."],
        ),
        Example("If $x^2=9$, what is $x$?", [r"$x=\pm3$"], ["$x=3$"]),
        Example("$x^2-5x+6=0$", ["$x=2$ or $x=3$"], ["$x=2$"]),
        Example("Find $x$ if $x^2=3^2+4^2$.", not_refuted=["$x=5$"]),
        Example("Which $z$ satisfies $z^2=-1$?", not_refuted=["$z=i$"]),
        Example("Find a solution of $x^2=9$.", ["$x=3$"], ["$x=4$"]),
        Example("Solve $s^2=9$ for the side length.", ["$s=3$"], ["$s=4$"]),
        Example("Solve $y=2x$, $x+y=9$.", ["$(3,6)$", "$x=3$, $y=6$"], ["$(6,3)$", "No solution."]),
        Example("Solve $y=x^2$, $y=x+2$.", ["$(2,4)$ and $(-1,1)$"], ["$(2,4)$"]),
        Example("Solve $x+y=1$, $2x+2y=3$.", ["No solution."], ["$x=1$, $y=0$"]),
        Example("Solve $x+y+z=3$, $y-z=1$.", ["$x=2-2t$, $y=1+t$, $z=t$"], ["$(2-t,1+t,t)$"]),
        Example(
            r"Solve $Ax=b$ for $A=\begin{pmatrix}1&2\\0&1\end{pmatrix}$, $b=(5,2)^T$.",
            ["$x=(1,2)^T$"],
            ["$x=(2,1)^T$"],
        ),
        Example(
            r"Solve $\sqrt{x+6}=x$.",
            incorrect=["Both $x=3$ and $x=-2$ satisfy the original equation."],
        ),
    ],
)
