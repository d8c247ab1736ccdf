"""Partial derivatives, and the operators that are built from them."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Refuted
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import (
    LETTER,
    MARKS,
    NAME,
    Formula,
    parse_operand,
    read_formulas,
    split_prefix,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import (
    Function,
    Problem,
    infer_variables,
    read_problem,
)
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import format_token_texts

_NABLA = f"∇{MARKS}"
_STEEPEST = (
    r"steepest|(?:max\w*|greatest|largest|fastest|min\w*) (?:possible )?(?:rate|directional)"
    r"|(?:(?:in|de)creas\w+|rises?|grows?) (?:the )?(?:most|fastest)|(?:fastest|greatest) (?:in"
    r"|de)crease"
    r"|(?:steilste|stärkste)\w*|plus forte pente|máxim[oa] (?:crecimiento|tasa)|最大方向导数"
)
_MAGNITUDE = r"(?:magnitude|norm|length|modulus) of|betrag|norme|módulo|模"
_DIRECTION = r"direction|which way|richtung|dirección|方向"
_OTHER_GOALS = (
    r"polar|spherical|cylindrical|descent step|gradient descent|learning rate|zero|vanish\w*"
    r"|eigen\w+|definite|convex|inverse|perpendicular|orthogonal|trace|rank|error|flux|theorem"
    r"|tangent|level|negative|unit normal|for (?:what|which)|critical|stationary|clip\w*|sign"
    r"|(?:along|direction of|normali[sz]ed?) (?:the )?gradient|at (?:the|its) (?!point|origin)\w+"
)


class _Setting(Struct, frozen=True):
    """A function of `variables` with one or several `components`, and where it is evaluated."""

    problem: Problem
    components: Vector
    variables: Sequence[str]
    point: dict[str, Expression]
    direction: Vector

    @property
    def gradient(self) -> Vector:
        return trees.make_gradient(self.components[0], self.variables)

    @property
    def is_scalar(self) -> bool:
        return len(self.components) == 1


def _build_gradient(setting: _Setting) -> Alternatives:
    if setting.problem.mentions(_MAGNITUDE):
        return [[trees.make_norm(setting.gradient)]] * setting.is_scalar
    return [setting.gradient] * setting.is_scalar


def _build_directional_derivative(setting: _Setting) -> Alternatives:
    if not setting.is_scalar or len(setting.direction) != len(setting.variables):
        return []
    directions = [trees.normalize_vector(setting.direction)]
    if setting.problem.mentions(r"(?:un|not |without )normali\w+|suivant|selon|along the vector"):
        directions.append(setting.direction)
    return [[trees.make_dot_product(setting.gradient, it)] for it in directions]


def _build_steepest_rate(setting: _Setting) -> Alternatives:
    problem, rate = setting.problem, trees.make_norm(setting.gradient)
    if problem.mentions(_DIRECTION) and not problem.mentions(r"rate|value|slope|how|derivative"):
        return []
    is_descent = problem.mentions(r"descent|decreas\w+|min\w*|abstieg\w*")
    return [[rate], *[[nodes.Negation(rate)]] * is_descent] * setting.is_scalar


def _build_steepest_direction(setting: _Setting) -> Alternatives:
    """The result is normalized before it is compared."""
    is_descent = setting.problem.mentions(r"descent|decreas\w+|downhill|min\w*|abstieg\w*")
    gradient = [nodes.Negation(it) if is_descent else it for it in setting.gradient]
    is_asked = setting.is_scalar and setting.problem.mentions(_DIRECTION)
    return [trees.normalize_vector(gradient)] * is_asked


def _build_matrix(setting: _Setting, components: Vector) -> Alternatives:
    """A Jacobian may be the matrix or its determinant, which an integral takes as absolute."""
    rows = [trees.make_gradient(it, setting.variables) for it in components]
    values: list[Vector] = [[entry for row in rows for entry in row]]
    if len(rows) == len(setting.variables):
        determinant = trees.make_determinant(rows)
        values += [[determinant], [trees.make_call("abs", determinant)]]
    return values


def _build_hessian(setting: _Setting) -> Alternatives:
    values = _build_matrix(setting, setting.gradient) if setting.is_scalar else []
    return (
        values[1:2] if setting.problem.mentions(r"determinant\w*|det|discriminant") else values[:1]
    )


def _build_jacobian(setting: _Setting) -> Alternatives:
    values = [*_build_matrix(setting, setting.components)]
    if [it.name for it in setting.problem.functions[:2]] == ["u", "v"]:
        # A substitution of u and v for x and y needs the Jacobian of the inverse map.
        return [*values, *([nodes.Quotient(ONE, it[0])] for it in values[1:])]
    if setting.problem.mentions(r"\w*d[eé]terminant\w*|det|行列式"):
        is_signed = not setting.problem.mentions("absolute|factor|element|area")
        return values[1 : 2 if is_signed else 3]
    return values[:1] if setting.problem.mentions(r"\w*matri\w+|矩阵") else values


def _build_curl(setting: _Setting) -> Alternatives:
    if setting.is_scalar or not set(setting.variables) <= set("xyz"):
        return []
    curl = trees.make_curl(setting.components)
    return [curl, *[curl[2:]] * (len(setting.components) == 2)]


def _build_divergence(setting: _Setting) -> Alternatives:
    divergence = trees.make_divergence(setting.components, setting.variables)
    return [[divergence]] * (not setting.is_scalar)


def _build_laplacian(setting: _Setting) -> Alternatives:
    names = setting.variables
    return [
        [
            trees.make_sum(*(trees.make_derivative(f, x, x) for x in names))
            for f in setting.components
        ]
    ]


def _build_differential(setting: _Setting) -> Alternatives:
    differentials = trees.make_symbols([f"d{name}" for name in setting.variables])
    return [[trees.make_dot_product(setting.gradient, differentials)]] * setting.is_scalar


class _Operator(Struct, frozen=True):
    subject: str
    words: str
    symbol: str
    build: Callable[[_Setting], Alternatives]


_GRADIENT = _Operator(
    r"\nabla {}", r"gradient(?:en?)?|grad|梯度", f"{_NABLA}|grad", _build_gradient
)
_STEEPEST_DIRECTION = _Operator(
    r"\text{{the unit direction}}", _STEEPEST, "(?!)", _build_steepest_direction
)
_DIRECTIONAL = _Operator(
    "D_u {}",
    r"directional derivative|richtungsableitung|dérivée directionnelle|derivada direccional"
    r"|方向导数|(?:rate of change|derivative|slope)(?=.*(?:in the direction|towards?))",
    rf"[D∇∂]_{LETTER}(?<![xyzt])",
    _build_directional_derivative,
)
_OPERATORS = (
    _GRADIENT,
    _DIRECTIONAL,
    _STEEPEST_DIRECTION,
    _Operator(r"\|\nabla {}\|", _STEEPEST, rf"[|‖]+\(?{_NABLA}.*", _build_steepest_rate),
    _Operator(
        "H_{}",
        r"hessian[ao]?|hesse-?\w*|hessienne|[海黑]塞|discriminant(?=.* at )",
        r"H_?|Hess",
        _build_hessian,
    ),
    _Operator(
        "J",
        r"jacobi\w*|funktional(?:matrix|determinante)|雅可比",
        r"(?:\\det)?(?:J_?|D(?=[A-Zf])|D$)|(?:\\frac)?∂\([^()]*\)/?∂\([^()]*\)",
        _build_jacobian,
    ),
    _Operator(
        r"\nabla\cdot {}", r"divergen(?:ce|z|cia)|div|散度", f"{_NABLA}·|div", _build_divergence
    ),
    _Operator(
        r"\nabla\times {}",
        r"curl|rot|rotation(?= (?:von|des))|rotationnel|rotacional|旋度",
        f"{_NABLA}[×∧]|curl|rot",
        _build_curl,
    ),
    _Operator(
        r"\nabla^2 {}",
        r"laplaci[ae]no?|laplace-?operator|拉普拉斯算子",
        rf"{_NABLA}\^2|Δ(?=[^xyzt]|$)",
        _build_laplacian,
    ),
    _Operator(
        "d{}",
        r"(?:total|the) differential(?! eq)|(?:totale|vollständige)s? differen[tz]ial"
        r"|différentielle (?:totale|de)|diferencial (?:total|de)|全微分",
        r"d(?=[^xyt/]$)|d$",
        _build_differential,
    ),
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    operators, target_formulas, target, point = _read_symbolic_goals(model, problem)
    operators += [it for it in _OPERATORS if it not in operators and problem.mentions(it.words)]
    if problem.mentions(_STEEPEST):
        operators = [it for it in operators if it is not _DIRECTIONAL]
    if problem.mentions(r"(?:us(?:e|ing)|from|with) the gradient") and operators[1:]:
        operators = [it for it in operators if it is not _GRADIENT]
    functions = [it for it in problem.functions if it.formula not in target_formulas]
    functions += [target] if target else []
    for formula, vector in () if functions else problem.points:
        if formula.has_head(f"{_NABLA}[^·×]*") and len(vector) <= 3:
            # A linear function stands for one whose gradient is given.
            coordinates = "xyz"[: len(vector)]
            body = trees.make_dot_product(vector, trees.make_symbols(coordinates))
            functions, point = [Function(formula, body, (), coordinates)], [ZERO] * len(vector)
            operators = [
                it for it in operators if it is not _GRADIENT and not problem.mentions("towards?")
            ]
            target_formulas.append(formula)
    if not operators or not functions or problem.mentions("with respect to|w.?r.?t"):
        return
    function, functions = _merge_coordinates(functions)
    points = [it for it in problem.points if it[0] not in target_formulas]
    direction_formula, direction = _read_direction(problem, points, has_point=bool(point))
    points = [it for it in points if it[0] is not direction_formula]
    point = point or (points.pop(0)[1] if points else ())
    variables = infer_variables(function, max(len(point), len(function.components)))
    if not 2 <= len(variables) <= 4 or len(point) not in (0, len(variables)):
        return
    if direction_formula and direction_formula.follows_words(
        r"towards?(?: the point)?|to|指向点?|到点?"
    ):
        direction = trees.subtract_vectors(direction, point) if len(point) == len(direction) else ()
    elif not direction and problem.mentions("towards? the origin"):
        direction = [nodes.Negation(it) for it in point]
    values = problem.find_point(variables, point)
    setting = _Setting(problem, function.components, variables, values, direction)
    unused = [*(it.formula for it in functions), *(it[0] for it in points), *problem.equations]
    unused += [it for it in problem.others if it is not direction_formula]
    ambiguity = find_ambiguity(
        model, _OTHER_GOALS, [it for it in unused if it not in target_formulas]
    )
    is_polar = not {"r", "ρ", "θ", "φ", "ϕ"}.isdisjoint(collect_names(function.body))
    if is_polar and not any(it.build is _build_jacobian for it in operators):
        ambiguity = ambiguity or "the coordinates may be curvilinear"
    if re.search(r"(?:div\w*|curl|grad\w*|laplacian) of (?:the )?(?:curl|grad|div)", problem.words):
        return
    if not function.parameters and not set(variables) <= set("xyzuvwstrθ") | {
        name for name in variables if "_" in name
    }:
        ambiguity = ambiguity or "the order of the variables is not stated"
    names = collect_names(function.body)
    is_inferred = len(function.components) == 1 and not (function.parameters or point)
    if (is_inferred and not names >= set(variables)) or {"w", "θ"} & names - {*variables}:
        ambiguity = ambiguity or "the variables are not stated"
    goals = [goal for it in operators for goal in _make_goals(it, setting, function.name)]
    if goals and not {_GRADIENT, _STEEPEST_DIRECTION} & set(operators):
        working = _make_goals(_GRADIENT, setting, function.name)
        goals += [replace(it, is_asked=False, label="(?!)") for it in working][-1:]
    yield from list(claim_goals(model, goals, ambiguity)) or _claim_shape(model, goals, ambiguity)


def _claim_shape(model: NoteModel, goals: Sequence[Goal], ambiguity: str) -> Iterator[Claim]:
    """Refute an answer that is one vector in place of a divergence, or a number for a gradient."""
    formulas, requested = read_formulas(model.answer), [it for it in goals if it.is_asked]
    if len(formulas) != 1 or len(requested) != 1 or re.search("[a-z]", model.answer.words):
        return
    value, (goal,) = formulas[0].value, requested
    is_scalar_goal = goal.subject.startswith((r"\nabla\cdot", "D_u"))
    is_vector_goal = (
        goal.subject.startswith(r"\nabla ")
        and isinstance(value, nodes.Sum)
        and not formulas[0].components[1:]
    )
    is_magnitude = read_problem(model).mentions(_MAGNITUDE)
    if (is_scalar_goal and isinstance(value, nodes.Tuple)) or (
        is_vector_goal and not is_magnitude and collect_names(value) <= set(goal.names)
    ):
        refutation = Refuted(counterexample=f"it is a {'scalar' if is_scalar_goal else 'vector'}")
        yield make_claim(
            lambda _: refutation, formulas[0], goal.subject, ambiguity, "the shape is wrong"
        )


def _read_symbolic_goals(
    model: NoteModel, problem: Problem
) -> tuple[list[_Operator], list[Formula], Function | None, Vector]:
    """Return the operators that formulas such as `∇f(1, 2)` ask for, and those formulas.

    The other results are an operand that is written out, and the point in the notation.
    """
    names = {name for function in problem.functions for name in function.names}
    operators, formulas, target, point = [], [], None, list[Expression]()
    for formula in (it for it in read_formulas(model.question) if not it.operators):
        splits = [(it, split_prefix(formula.tokens[0], it.symbol)) for it in _OPERATORS]
        matches = [(operator, split[1]) for operator, split in splits if split]
        if not matches or format_token_texts(formula.tokens[0]) == "D":
            continue
        operator, rest = min(matches, key=lambda match: len(match[1]))
        name, arguments = split_prefix(rest, rf"({NAME})\|?_?") or (None, rest)
        operand = parse_operand(arguments) if arguments else ZERO
        is_at_point = not collect_names(operand) and len(trees.get_components(operand)) > 1
        is_name = name and name[1] in names
        if is_name and (is_at_point or not arguments or isinstance(operand, nodes.Tuple)):
            point = list(trees.get_components(operand)) if is_at_point else point
        elif "(" in rest[:1] and not nodes.contains_node(operand, (nodes.Binder, nodes.Unparsed)):
            if not is_at_point and collect_names(operand) <= set("xyzabc"):
                target = Function(formula, operand)
            elif is_at_point and operator.symbol[0] != "∇":
                point = list(trees.get_components(operand))
            else:
                continue
        elif rest or not names:
            continue
        operators.append(operator)
        formulas.append(formula)
    return list(dict.fromkeys(operators)), formulas, target, point


def _merge_coordinates(functions: list[Function]) -> tuple[Function, list[Function]]:
    """Return the first function, or the map `x = …, y = …`, and the functions that remain."""
    names = "".join(it.name for it in functions)
    if names not in ("xy", "xyz", "uv", "uvw"):
        return functions[0], functions[1:]
    body = nodes.Tuple(tuple(it.body for it in functions))
    parameters = sorted(collect_names(body) - set("abc"), key="ρrstuvwxyφϕθz".find)
    return Function(functions[0].formula, body, (), parameters), []


def _read_direction(
    problem: Problem, points: list[tuple[Formula, Vector]], *, has_point: bool
) -> tuple[Formula | None, Vector]:
    words = rf"(?:{_DIRECTION}|towards?|along|vect\w+|vektor\w*|向量|指向|到)[^,.\ue000-\uf8ff]*|to"
    for formula, vector in reversed(points):
        is_named = formula.has_head(rf"[uvdl]{MARKS}")
        if (
            is_named
            or has_point
            or (formula.follows_words(words) and not formula.follows_words("at|point|from"))
        ):
            return formula, vector
        if formula.follows_words(r"towards? the point"):
            return formula, vector
    angle = problem.values.get("θ")
    return None, [trees.make_call(it, angle) for it in ("cos", "sin")] if angle else ()


def _make_goals(operator: _Operator, setting: _Setting, name: str) -> Iterator[Goal]:
    """Yield the goal at the point and, as working, in general."""
    if not (values := operator.build(setting)):
        return
    names = collect_names(*setting.components).union(setting.variables)
    arguments = r"\|?_?\(.*\)" if setting.point else r"\([^\d]*\)"
    head = f"(?:{operator.symbol})(?:{NAME})?(?:{arguments})?"
    goal = Goal(operator.subject.format(name), values, head, operator.words, names)
    if not setting.point:
        yield _normalize_result(goal) if operator is _STEEPEST_DIRECTION else goal
        return
    at_point = [[trees.bind_point(it, setting.point) for it in value] for value in values]
    if operator is _STEEPEST_DIRECTION:
        yield _normalize_result(replace(goal, values=at_point, names=()))
        return
    yield replace(goal, values=at_point, names=names - setting.point.keys())
    yield replace(goal, values=[*values, *at_point], is_asked=False, label="(?!)")


def _normalize_result(goal: Goal) -> Goal:
    return replace(goal, label=_DIRECTION, is_direction=True)


TASK = Task(
    "gradient",
    "A gradient, directional derivative, Hessian, Jacobian, divergence, curl, Laplacian or total "
    "differential.",
    {
        "en": r"gradient|grad|directional|direction|towards?|steepest|rate|discriminant|hessian"
        r"|jacobian|div"
        r"|divergence|curl|laplacian|differential|\\nabla|∇\w*|\\partial|∂\w*|\\delta|d[fuwz]|d_",
        "de": r"gradienten|richtung\w*|hesse\w*|jacobi\w*|funktional\w+|divergenz|rot|rotation"
        r"|laplace-?operator|differenzial",
        "fr": r"directionnelle|pente|hessienne|rotationnel|laplacien|différentielle",
        "es": r"gradiente|direccional|dirección|hessian[ao]|divergencia|rotacional|laplaciano"
        r"|diferencial",
        "zh": r"梯度|方向导数|[海黑]塞|雅可比|散度|旋度|拉普拉斯算子|全微分",
    },
    generate_claims,
    [
        Example(
            r"Gradient of $f(x,y)=x^3y-y^2$",
            [r"$\nabla f=(3x^2y,\ x^3-2y)$", r"$3x^2y\,\mathbf i+(x^3-2y)\,\mathbf j$"],
            [r"$\nabla f=(3x^2y,\ x^3-y)$", r"$\begin{pmatrix}x^3-2y\\3x^2y\end{pmatrix}$"],
        ),
        Example(
            r"Let $g=xe^{yz}$. Find $\nabla g(2,0,3)$.",
            [r"$\nabla g=(e^{yz},xze^{yz},xye^{yz})$, which gives $\langle1,6,0\rangle$."],
            ["(1, 3, 0)"],
        ),
        Example(
            r"Rate of change of $f=x^2-y^2$ at $P(1,1)$ toward $Q(4,5)$?", ["$-2/5$"], ["$-2$"]
        ),
        Example(
            r"Directional derivative of $f(x,y)=x\sin y$ at $(2,0)$ along $\vec v=\hat i+\hat j$",
            [r"$\nabla f(2,0)=(0,2)$, so $D_uf=\sqrt2$."],
            [r"$\nabla f(2,0)=(0,2)$, so $D_uf=2$."],
        ),
        Example(
            r"In which direction does $f=x^2+2y^2$ decrease fastest at $(3,2)$?",
            ["$(-3,-4)$", r"$-\nabla f=(-6,-8)$"],
            ["$(6,8)$"],
        ),
        Example(r"Greatest rate of increase of $T=xy^2$ at $(2,3)$", ["15"], ["21"]),
        Example(
            r"Hessian of $f(x,y)=x^2y^2$",
            [r"$\begin{bmatrix}2y^2&4xy\\4xy&2x^2\end{bmatrix}$"],
            [r"$\begin{bmatrix}2y^2&2xy\\2xy&2x^2\end{bmatrix}$"],
        ),
        Example(r"Jacobian of $x=r\cos\theta$, $y=r\sin\theta$", ["$r$", "$J=r$"], ["$r^2$"]),
        Example(
            r"Find the divergence and the curl of $\vec F=y\,\vec i+\sin x\,\vec j+z^2\vec k$.",
            [r"$\operatorname{div}\vec F=2z$ and $\nabla\times\vec F=(\cos x-1)\vec k$"],
            [r"$\operatorname{div}\vec F=2z$ and $\nabla\times\vec F=(\cos x+1)\vec k$"],
        ),
        Example(r"$\nabla\times(z,x,y)$", ["$(1,1,1)$"], ["$(1,-1,1)$"]),
        Example("Divergence of $F=(xy,y^2)$", ["$3y$"], ["$(y,2y)$"]),
        Example(r"Laplacian of $u=e^x\sin y+x^2$", ["2"], ["$2x$"]),
        Example(
            "Total differential of $z=x^3y^2$?",
            [r"$dz=3x^2y^2\,dx+2x^3y\,dy$"],
            [r"$dz=2x^3y\,dx+3x^2y^2\,dy$"],
        ),
        Example("Jacobian of the substitution $u=x+y$, $v=x-y$", ["$-2$", "$1/2$"], ["3"]),
        Example("Gradient of $L=(wx-y)^2+b$", not_refuted=["$(2x(wx-y),1)$"]),
        Example(r"If $\nabla f(1,1)=(6,8)$, what is the maximum rate of change?", ["10"], ["14"]),
        Example("Hessian of $f=x^2+y^4$ at its minimum", not_refuted=["$((2,0),(0,0))$"]),
        Example(r"Where is the gradient of $f=x^2+(y-1)^2$ zero?", not_refuted=["$(0,1)$"]),
    ],
)
