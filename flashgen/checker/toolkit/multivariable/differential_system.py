"""The differential equations of a passage. A derivative is a symbol with primes, such as `y''`."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.names import VECTOR_MARK
from flashgen.algebra.parser.tokens import find_closer
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.differentiation import differentiate
from flashgen.checker.toolkit.formulas import (
    NAME,
    Formula,
    Tokens,
    parse_operand,
    read_definition,
    read_formulas,
    read_point,
    split_prefix,
)
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import format_token_texts

# Selects the tasks of this package. It only triggers them: `parse_system` reads the equations.
DERIVATIVE_PHRASE = (
    r"\\?\w*['′″‴]+|\\prime|\\d?dot|\w*[ẋẏẍ\u0307\u0308]|\w*d\}? ?[xyt]|\w*d\^\w+|d(?=[-+]\d+\))"
    r"|\w*\^\{\([2-4]\)"
)
SUBSTITUTION = r"us(?:e|ing)|substitut\w+|let(?:ting)?|set(?:ting)?|put(?:ting)?|via"
SWITCHES = ("u", "H", "δ")  # unit steps and the impulse
AMBIENT = r"room|air|ambient|surround\w+|oven|fridge|refrigerator|freezer|environment|bath"
MAX_ORDER = 4
_DOTS = {"\u0307": 1, "\u0308": 2}
_LEIBNIZ = re.compile(rf"(?:\\frac)?d(?:\^\d)?({NAME})/?d({NAME})")
_OPERATOR_FORM = re.compile(r"(?:D(?:\^\d)?)?(?:\([-+^\d]*D[-+^\dD]*\)(?:\^\d)?)+([xy])")
_AT_REST = Phrase(r"(?:from|at) rest|initially (?:empty|uncharged|zero)|no initial \w+")
_INITIALLY = (
    r"initial(?:ly| \w+)(?: (?:is|of|at|has|holds|contains|there are))?"
    r"|(?:start|begin)\w* (?:at|with|from)|grows (?:by . )?from"
)
_THROUGH = r"(?:through|durch|por)(?: the point)?"
_ROOTS = Phrase(
    r"(?:characteristic|auxiliary).*roots?|(?:system|portrait|equilibrium|origin).*eigenvalues"
)
_OTHER_EQUATIONS = Phrase(
    r"cauchy|euler|recurrence|recursi\w+|difference|discrete|map|sequence|iterat\w+|markov|indicial"
    r"|third|fourth|non-?homogeneous|forcing|particular|hessian|among|includes?"
)
_REPEATED = Phrase(r"repeated|double|multiplicity")
_MAX_NODE_COUNT = 500
_VARIABLES = "xt"
_UNSUPPORTED_TYPES = (nodes.Unparsed, nodes.Binder, nodes.Prime, nodes.Statistic)


class Condition(Struct, frozen=True):
    """The derivative `symbol` has `value` where the independent variable is `point`."""

    symbol: str
    point: Expression
    value: Expression


class System(Struct, frozen=True):
    """Equations `left = right` for the functions in `orders`. `variable` is "" if not stated.

    `unused` holds the formulas of the question that are no equation, condition or parameter.
    """

    equations: Sequence[tuple[Expression, Expression]]
    orders: Mapping[str, int]
    variable: str
    conditions: Sequence[Condition]
    values: Mapping[str, Expression]
    unused: Sequence[Formula]
    vector_name: str = ""

    @property
    def residuals(self) -> Vector:
        return [trees.subtract_trees(*sides) for sides in self.equations]

    @property
    def name(self) -> str:
        return next(iter(self.orders))

    @property
    def order(self) -> int:
        return sum(self.orders.values())

    @property
    def state(self) -> list[str]:
        """The functions and their derivatives below the highest."""
        return [name + "'" * k for name, order in self.orders.items() for k in range(order)]

    @property
    def symbols(self) -> list[str]:
        """The functions and all their derivatives that may occur."""
        return [name + "'" * k for name, order in self.orders.items() for k in range(order + 1)]

    @property
    def parameters(self) -> set[str]:
        trees_used = [*self.residuals, *(x for it in self.conditions for x in (it.point, it.value))]
        names = {it for it in collect_names(*trees_used) if it.rstrip("'") not in self.orders}
        return names - {self.variable} - {it.function for it in list_switches(*trees_used)}

    @property
    def has_variable_coefficients(self) -> bool:
        terms = nodes.walk(*self.equations[0])
        products = (it for it in terms if isinstance(it, nodes.Product | nodes.Quotient))
        return any(
            self.variable in names and not names.isdisjoint(self.symbols)
            for names in map(collect_names, products)
        )

    @property
    def forcing(self) -> Expression:
        """The right side of a single linear equation in standard arrangement."""
        return nodes.Negation(substitute(self.residuals[0], dict.fromkeys(self.symbols, ZERO)))

    @property
    def initial_point(self) -> dict[str, Expression]:
        """The variable and the state at the initial conditions, or {} if some are missing."""
        point = {it.symbol: it.value for it in self.conditions}
        if sorted(point) != self.state or len({it.point for it in self.conditions}) != 1:
            return {}
        return {**point, self.infer_variable(): self.conditions[0].point}

    def split_differential_form(self) -> tuple[Expression, Expression]:
        """Return `M` and `N` of a first-order equation `M + N y' = 0`."""
        offset, at_one = (
            substitute(self.residuals[0], {self.symbols[-1]: it}) for it in (ZERO, ONE)
        )
        return offset, trees.subtract_trees(at_one, offset)

    def solve_rates(self) -> Vector:
        """Return the derivative of each entry of `state`, in terms of the state."""
        highest = {name + "'" * order for name, order in self.orders.items()}
        rates: dict[str, Expression] = {}
        for residual in self.residuals:
            names = highest & collect_names(residual)
            if len(names) != 1 or trees.compute_degree(residual, names) != 1:
                raise EvaluationError("the equation can't be solved for its highest derivative")
            rates[min(names)] = trees.solve_affine(residual, min(names))
        return [rates.get(f"{it}'", nodes.Symbol(f"{it}'")) for it in self.state]

    def differentiate_along(self, node: Expression, variable: str) -> Expression:
        """Return the derivative of `node`, a function of `variable` and the state."""
        gradient = [differentiate(node, it) for it in (variable, *self.state)]
        return trees.make_dot_product(gradient, [ONE, *self.solve_rates()])

    def infer_variable(self, *others: Expression) -> str:
        return self.variable or (
            "t" if "t" in collect_names(*others) or "x" in self.orders else "x"
        )

    def list_coefficients(self) -> Vector:
        """Return the coefficients of y, y', … in a single linear equation."""
        symbols = self.symbols
        if self.orders.keys() != {self.name} or not self.is_linear:
            raise EvaluationError("the equation is not linear")
        zero = dict.fromkeys(symbols, ZERO)
        values = [substitute(self.residuals[0], {**zero, it: ONE}) for it in symbols]
        return [trees.subtract_trees(it, substitute(self.residuals[0], zero)) for it in values]

    @property
    def is_linear(self) -> bool:
        """True if it is linear as written."""
        return all(trees.compute_degree(it, set(self.symbols)) == 1 for it in self.residuals)


def list_switches(*roots: Expression) -> list[nodes.Call]:
    return [
        it for it in nodes.walk(*roots) if isinstance(it, nodes.Call) and it.function in SWITCHES
    ]


def get_base_name(text: str) -> str:
    return "".join(character for character in text if character not in _DOTS)


def parse_derivatives(texts: Tokens, dependents: Collection[str], variable: str) -> Expression:
    """Parse `texts`, with each derivative of `dependents` as a symbol with primes."""
    tokens: list[str] = []
    while texts:
        split = split_prefix(texts, NAME) if texts[0][0].isalpha() else None
        if not split or (base := get_base_name(name := split[0][0])) not in dependents:
            length = len(texts) - len(split[1]) if split else 1
            tokens, texts = [*tokens, *texts[:length]], texts[length:]
        else:
            texts = split[1]
            order = sum(_DOTS.get(character, 0) for character in name)
            pattern = r"\^\(([1-4])\)|\^?('+)"
            if texts and (primes := split_prefix(texts, pattern)):
                order, texts = int(primes[0][1] or len(primes[0][2])), primes[1]
            if list(texts[:3]) in (["(", it, ")"] for it in variable or _VARIABLES):
                texts = texts[3:]
            elif list(texts[:3]) == ["(", "0", ")"] and not order:
                base, texts = f"{base}_0", texts[3:]
            tokens.append(base + "'" * order)

    def name_derivative(node: Expression) -> Expression:
        if isinstance(node, nodes.Derivative) and isinstance(node.body, nodes.Symbol):
            return nodes.Symbol(f"{node.body.name}'")
        return node

    text = format_token_texts(tokens)
    functions = [it for it in SWITCHES if it not in dependents and f"{it}(t-" in text]
    return nodes.transform(parse_operand(tokens, functions), name_derivative)


def find_dependents(formula: Formula) -> tuple[list[str], str]:
    """Return the differentiated names of an equation, and the variable that its notation shows."""
    text = " ".join(map(format_token_texts, formula.tokens))
    if formula.heads and (operator := _OPERATOR_FORM.fullmatch(formula.heads[0])):
        return [operator[1]], ""
    if leibniz := _LEIBNIZ.findall(text):
        return [name for name, _ in leibniz], leibniz[0][1]
    names = [it for it in re.findall(NAME, text) if not _DOTS.keys().isdisjoint(it)]
    if names:
        return list(map(get_base_name, names)), "t"
    matches = re.findall(rf"({NAME})(?:\^?'+|\^\([2-4]\))(?:\(([a-z])\))?", text)
    variable = next((it for _, it in matches if it), "")
    return [name for name, _ in matches], variable


def read_conditions(formula: Formula, dependents: Collection[str]) -> list[Condition]:
    """Read `y'(0) = 1`, `y(0) = y(L) = 0` or `y|_{x=0} = 1`."""
    conditions = []
    for texts in formula.tokens[:-1] if formula.is_equation else ():
        split = split_prefix(texts, rf"({NAME})\^?('*)(?:\|_[xt]=)?")
        if not split or get_base_name(split[0][1]) not in dependents or not split[1]:
            return []
        (match, rest), is_bar = split, "|" in split[0][0]
        point = parse_operand(rest[:-1] if is_bar else rest)
        is_call = is_bar or (rest[0] == "(" and find_closer(rest, 0) == len(rest) - 1)
        names = collect_names(point, formula.value)
        if not is_call or not names.isdisjoint((*dependents, *_VARIABLES)):
            return []
        if isinstance(point, nodes.Unparsed) or isinstance(formula.value, nodes.Unparsed):
            return []
        order = len(match[2]) + sum(_DOTS.get(character, 0) for character in match[1])
        conditions.append(Condition(get_base_name(match[1]) + "'" * order, point, formula.value))
    return conditions


def _names_derivative(formula: Formula) -> bool:
    """Return True for `x_2 = y'` and `v = y'`, which define a substitution."""
    return bool(
        re.fullmatch(r"(?:._\d|[puvwz])=[xyθ](?:'+|[\u0307\u0308])", format_formula(formula))
    )


def read_sides(formula: Formula, dependents: Sequence[str], variable: str) -> list[Expression]:
    sides = [parse_derivatives(it, dependents, variable) for it in formula.tokens]
    if _OPERATOR_FORM.fullmatch(formula.heads[0]) and isinstance(sides[0], nodes.Product):
        *factors, function = sides[0].operands
        sides[0] = _expand_operator(nodes.Product(tuple(factors)), function, dependents[0])
    differentials: dict[str, Expression] = {
        f"d{variable}": ONE,
        f"d{dependents[0]}": nodes.Symbol(f"{dependents[0]}'"),
    }
    return [substitute(side, differentials) for side in (sides[0], sides[-1])]


@lru_cache(maxsize=1)
def read_system(model: NoteModel) -> System | None:
    """Return the question's equations, with the initial values that its words state."""
    formulas = read_formulas(model.question)
    equations = [it for it in formulas if not _is_matrix_form(it)]
    has_matrix = any(nodes.contains_node(it.value, nodes.Matrix) for it in equations)
    system = parse_system(equations) or (
        parse_system(formulas) if has_matrix or not _ROOTS.is_in(model.question.words) else None
    )
    if not system:
        return _read_root_system(model) or _read_invariant_system(model)
    if not system.conditions and len(system.orders) == 1:
        conditions = _read_prose_conditions(model, system)
        unused = [it for it in system.unused if it.operators or not conditions]
        return replace(system, conditions=conditions, unused=unused)
    return system


def _read_prose_conditions(model: NoteModel, system: System) -> list[Condition]:
    """Read "from rest", "initially 500" and "through (1, 2)"."""
    if system.order != 1:
        return []
    if _AT_REST.is_in(model.question.words) and system.name not in "xys":
        return [Condition(system.name, ZERO, ZERO)]
    known = nodes.walk(*system.residuals)
    conditions = []
    for formula in (it for it in read_formulas(model.question) if not it.operators):
        number = (
            formula.value.operand if isinstance(formula.value, nodes.Degrees) else formula.value
        )
        if len(point := read_point(formula)) == 2 and formula.follows_words(_THROUGH):
            conditions.append(Condition(system.name, *point))
        elif isinstance(number, nodes.Number) and number not in known:
            is_temperature = system.name in "Tθ" and (
                number is not formula.value or re.match(" ?(?:°|degrees)", formula.after)
            )
            is_initial = is_temperature or formula.follows_words(_INITIALLY)
            is_initial = is_initial and not _is_other_value(formula)
            conditions += [Condition(system.name, ZERO, number)] * bool(is_initial)
    return conditions if len(conditions) == 1 else []


def _is_other_value(formula: Formula) -> bool:
    """Return True for a multiple such as "5 thousand", and for an ambient temperature."""
    is_scaled = re.match(r" ?(?:thousand|million|billion|percent)", formula.after)
    return bool(
        is_scaled or re.match(rf"[ °cf]*(?:{AMBIENT})", formula.after)
    ) or formula.follows_words(rf"(?:{AMBIENT})(?: (?:is|at|of|temperature|kept|held|a|constant))*")


def _read_root_system(model: NoteModel) -> System | None:
    """Return the equation of second order whose characteristic roots the question gives."""
    words, formulas = model.question.words, read_formulas(model.question)
    formulas = [it for it in formulas if format_formula(it) != "A" and not _is_matrix_form(it)]
    if not _ROOTS.is_in(words) or _OTHER_EQUATIONS.is_in(words):
        return None
    if not all(it.is_parsed and it.is_equality for it in formulas):
        return None
    signed = (nodes.choose_sign(it.value, sign) for it in formulas for sign in (1, -1))
    roots = list(dict.fromkeys(signed))
    roots *= 2 if _REPEATED.is_in(words) else 1
    heads = [head for it in formulas for head in it.heads]
    if len(roots) != 2 or collect_names(*roots) or not all(it[0] in "rmλs" for it in heads):
        return None
    return make_oscillator(ONE, nodes.Negation(trees.make_sum(*roots)), trees.make_product(*roots))


def _read_invariant_system(model: NoteModel) -> System | None:
    """Return an equation with the trace and the determinant that the question gives."""
    formulas = [it for it in read_formulas(model.question) if not collect_names(it.value)]
    trace, determinant = (
        [
            it.value
            for it in formulas
            if it.follows_words(f"{word}(?: is| of| ?=)?") or it.has_head(head)
        ]
        for word, head in (("trace", r"\W?tr.*|τ"), ("determinant", r"\W?det.*|Δ"))
    )
    if len(trace) == len(determinant) == 1 == len(formulas) - 1 and not _OTHER_EQUATIONS.is_in(
        model.question.words
    ):
        return make_oscillator(ONE, nodes.Negation(trace[0]), determinant[0])
    return None


def make_oscillator(mass: Expression, damping: Expression, stiffness: Expression) -> System:
    terms = trees.make_dot_product(
        [mass, damping, stiffness], trees.make_symbols(["y''", "y'", "y"])
    )
    return System([(terms, ZERO)], {"y": 2}, "", (), {}, ())


def _is_matrix_form(formula: Formula) -> bool:
    return bool(re.fullmatch(r"(\w)'=A\1", format_formula(formula)))


def format_formula(formula: Formula) -> str:
    return "=".join(map(format_token_texts, formula.tokens)).replace(VECTOR_MARK, "")


def _expand_operator(operator: Expression, operand: Expression, name: str) -> Expression:
    """Apply a polynomial in `D` to `operand`, which is linear in the derivatives of `name`."""
    if "D" not in collect_names(operator):
        return trees.make_product(operator, operand)
    match operator:
        case nodes.Symbol():
            symbols = (name + "'" * order for order in range(MAX_ORDER + 1))
            return substitute(operand, {it: nodes.Symbol(f"{it}'") for it in symbols})
        case nodes.Sum() | nodes.Negation():
            terms = (_expand_operator(it, operand, name) for it in nodes.get_children(operator))
            return nodes.replace_children(operator, tuple(terms))
        case nodes.Product(operands=factors):
            pass
        case nodes.Power(exponent=nodes.Number(digits="2" | "3" | "4" as digits)):
            factors = (operator.base,) * int(digits)
        case _:
            return nodes.Unparsed("the operator is not a polynomial")
    for factor in reversed(factors) if len(nodes.walk(operand)) < _MAX_NODE_COUNT else ():
        operand = _expand_operator(factor, operand, name)
    return operand


def parse_system(all_formulas: Sequence[Formula]) -> System | None:
    formulas = [it for it in all_formulas if it.is_equation]
    found = {it: find_dependents(it) for it in formulas}
    dependents = list(dict.fromkeys(name for names, _ in found.values() for name in names))
    variable = next((it for _, it in found.values() if it), "")
    for formula in () if dependents else formulas:
        names = collect_names(*formula.operands)
        for pair in (("x", "y"), ("t", "y"), ("t", "x")):
            if {f"d{name}" for name in pair} <= names and not read_definition(formula)[0]:
                variable, dependents = pair[0], [pair[1]]
                found[formula] = dependents, variable
    if not 1 <= len(dependents) <= 3:
        return None
    conditions: list[Condition] = []
    equations, unused = [], []
    values: dict[str, Expression] = {}
    for formula in all_formulas:
        defined_names, parameters = read_definition(formula)
        is_name = re.fullmatch(rf"{NAME}'*(?:\([xt]\))?", format_token_texts(formula.tokens[0]))
        if stated := read_conditions(formula, dependents):
            conditions += stated
        elif formula in found and found[formula][0] and not _names_derivative(formula):
            equations.append(read_sides(formula, dependents, variable))
        elif defined_names and not parameters and not collect_names(formula.value):
            values[defined_names[0]] = formula.value
        elif formula.is_equation or (formula.is_equality and not is_name):
            unused.append(formula)
    sides = [side for pair in equations for side in pair]
    if not equations or any(isinstance(it, _UNSUPPORTED_TYPES) for it in nodes.walk(*sides)):
        return None
    names = collect_names(*sides)
    variable = variable or next((it for it in _VARIABLES[::-1] if it in names - {*dependents}), "")
    for name in (it for it in dependents if it in values):  # as in "y = 1 when x = 0"
        if point := values.get(variable) or values.get("x") or values.get("t"):
            conditions.append(Condition(name, point, values[name]))
        else:
            unused += [it for it in formulas if it.heads[0] == name]
    values = {k: v for k, v in values.items() if k not in (*dependents, *_VARIABLES, variable)}
    pairs = [(substitute(left, values), substitute(right, values)) for left, right in equations]
    conditions = [Condition(it.symbol, it.point, substitute(it.value, values)) for it in conditions]
    orders = {
        name: max((len(it) - len(name) for it in names if it.rstrip("'") == name), default=0)
        for name in dependents
    }
    if len(pairs) != len(orders) or not all(1 <= it <= MAX_ORDER for it in orders.values()):
        return None
    return _expand_vector(System(pairs, orders, variable, conditions, values, unused))


def _expand_vector(system: System) -> System | None:
    """Rewrite `x' = A x` as one equation for each component."""
    matrices = [it for it in nodes.walk(*system.residuals) if isinstance(it, nodes.Matrix)]
    if not matrices:
        return system
    name = system.name
    components = [f"{name}_{index + 1}" for index in range(len(matrices[0].operands))]
    vectors = {
        name + primes: nodes.Tuple(tuple(trees.make_symbols([it + primes for it in components])))
        for primes in ("", "'")
    }
    left, right = (trees.get_components(substitute(it, vectors)) for it in system.equations[0])
    if system.order != 1 or not len(left) == len(right) == len(components):
        return None
    conditions = [
        Condition(component, it.point, value)
        for it in system.conditions
        for component, value in zip(components, trees.get_components(it.value), strict=False)
    ]
    return System(
        list(zip(left, right, strict=True)), dict.fromkeys(components, 1), system.variable,
        conditions, system.values, system.unused, name,
    )  # fmt: skip
