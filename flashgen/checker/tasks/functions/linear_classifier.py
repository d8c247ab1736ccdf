"""The class that a linear score predicts, its signed distance, and the perceptron's risk."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, ZERO
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.identities import compute_real
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
)
from flashgen.checker.toolkit.multivariable.problem import Problem, read_problem


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    goal = _read_risk(problem) if problem.mentions("perceptron") else _read_score_goal(problem)
    if goal:
        other_goals = r"threshold|probability|margin|update|gradient|negative class|hinge"
        yield from claim_goals(model, [goal], find_ambiguity(model, other_goals))


def _read_score_goal(problem: Problem) -> Goal | None:
    if len(problem.functions) != 1:
        return None
    score = problem.functions[0].body
    names = collect_names(score)
    if trees.compute_degree(score, names) != 1 or not all(it[0] in "xy" for it in names):
        return None
    if problem.mentions(r"(?:rescale|normali[sz]e) .* signed distance"):
        length = trees.make_norm(trees.make_gradient(score, sorted(names)))
        return Goal(r"\text{the predictor}", [[nodes.Quotient(score, length)]])
    if problem.values.keys() != names or not problem.mentions(r"(?:which|what|predict) class"):
        return None

    def list_classes(budget: Budget) -> Alternatives:
        value = compute_real(substitute(score, problem.values), budget)
        return [[ONE]] * (value >= 0) + [[ZERO], [nodes.Negation(ONE)]] * (value <= 0)

    return Goal(r"\text{the class}", list_classes, label="class", needs_label=True)


def _read_risk(problem: Problem) -> Goal | None:
    """The risk is the sum or the mean of the losses, for weights `w` and samples `Xᵢ`, `yᵢ`."""
    vectors = {it.heads[0]: vector for it, vector in problem.points if it.heads}
    weights = [vector for name, vector in vectors.items() if name[0] == "w"]
    samples = {f"y_{name.partition('_')[2]}": it for name, it in vectors.items() if name[0] in "xX"}
    if len(weights) != 1 or samples.keys() != problem.values.keys() or not problem.mentions("risk"):
        return None
    if {len(it) for it in samples.values()} != {len(weights[0])}:
        return None
    scores = {label: trees.make_dot_product(it, weights[0]) for label, it in samples.items()}
    total = trees.make_sum(
        *(fill_template(r"\max(0, -y z)", y=problem.values[k], z=it) for k, it in scores.items())
    )
    mean = nodes.Quotient(total, trees.make_constant(len(scores)))
    return Goal(r"\text{the risk}", [[total], [mean]], r"R(?:\(.*\))?")


TASK = Task(
    "linear-classifier",
    "The class that a linear score predicts, the score as a signed distance, or a perceptron's "
    "risk.",
    {"en": "class|signed distance|perceptron"},
    generate_claims,
    [
        Example("$s=2x_1-x_2-1$. Which class has $x_1=0$, $x_2=3$?", ["Class 0"], ["Class 1"]),
        Example(
            "Rescale $6x+8y-5$ to give the signed distance.", ["$0.6x+0.8y-0.5$"], ["$3x+4y-2.5$"]
        ),
        Example(
            "Perceptron risk of $w=(1,2)$ on $X_1=(3,1)$, $y_1=-1$ and $X_2=(1,1)$, $y_2=1$",
            ["5"],
            ["8"],
        ),
    ],
)
