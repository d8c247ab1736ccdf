"""The equations or inequalities that a question poses, and its unknowns."""

import re
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.context import Context
from flashgen.algebra.environment import (
    collect_free_names,
    collect_names,
    get_defined_name,
    get_parameters,
)
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.sets import is_set_or_pair
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement

SOLVE = Phrase(r"solve|lösen?|résou(?:dre|s)|résolvez|resuelv[ae]|resolver|解")
_ROOTS = Phrase(r"roots|zero(?:e?s)|x-intercepts|nullstellen?|racines|zéros|raíces|ceros|零点|的根")
_ALL_SOLUTIONS = Phrase(
    r"all|solutions|solution set|values|for which|alle|lösungen|lösungsmenge|toutes|tous|tod[oa]s"
    r"|soluciones|解集|points|intersect"
)
# Words that select among the solutions, and quantities that can't be negative.
SELECTION = Phrase(
    r"(?:an?|one) (?:\w+ )?(?:solution|root|zero|value)|(?:larg|small|great|low|high)(?:er|est)"
    r"|least|first|principal|acute|obtuse|non-?zero|non-?negative|natural|integers?"
)
MAGNITUDE = Phrase(
    r"lengths?|sides?|width|height|depth|radius|diameter|distance|hypotenuse|area|volume|rates?"
    r"|speed|time|age|mass|price|deviation|probability|concentration|how (?:many|long|far)"
    r"|länge|seite|longueur|côté|rayon|longitud|lado|radio|边长|半径"
)
# Words that leave the goal as it is. Any other word may restrict the solutions or ask for more.
_NEUTRAL_WORDS = (
    r"(?:to|correct to|rounded to|round to|auf) (?:the nearest \w+|\S+ (?:decimal|significant"
    r"|[ds]\.? ?[pf]\b|nachkommastellen)\.?(?: places?| figures?| digits?)?)"
    r"|(?:by|using|use|with|via|mit(?:hilfe)?) (?:the |der )?(?:factor\w+|completing the square"
    r"|quadratic formula|substitution|(?:gauss\w*(?:.jordan)? )?elimination|cramer's rule"
    r"|logarithms|logs|row reduction|back.substitution|pq-formel|an? (?:inverse matrix|sign \w+))"
    r"|in the range|range of values|quadratic formula|interval notation|terms of|warm-up"
    r"|simplest form|common fraction"
    r"|solv(?:e|es|ing)|find|determine|compute|calculate|give|giving|state|list|write|express"
    r"|what(?:'s)?|which|how|do|does|i|you|your|is|are|the|an?|of|for|in|on|over|to|as|if|and|or"
    r"|where|when|with|such|that|given|let|suppose|then|all|every|following|this|these|it|its"
    r"|equations?|inequality|inequalities|systems?|simultaneous(?:ly)?|linear|quadratic|cubic"
    r"|polynomial|function|exponential|logarithmic|trigonometric|compound"
    r"|(?:rational|radical|absolute value)(?= equation| inequality| function)"
    r"|solutions?|set|roots|zeroe?s|x-intercepts|values?|(?<!the )numbers?(?! of)"
    r"|exact(?:ly)?|answers?|general"
    r"|interval|real|reals|complex|positive|negative|radians|degrees|satisf\w+|holds?|true"
    r"|(?:line|parabola|circle|curve)(?= [\ue000-\uf8ff])"
    r"|intersect\w*|meet|cross|points?|lines|curves|graphs|proportion|evaluate|also|both|so"
    r"|make|subject|formula|rearrange|isolate|check|extraneous|algebraically|form|quick|review"
    r"|work out|tell(?= you\W*\Z)|without absolute values?(?: bars| signs)?"
    r"|lösen?|sie|bestimmen?|berechnen?|die|das|der|den|von|für|nach|auf|und|mit|im|alle|stelle|um"
    r"|(?:un)?gleichung(?:ssystem)?|lineare|quadratische|lösung(?:en|smenge)?|nullstellen?|reellen"
    r"|résou(?:dre|s)|résolvez|trouve[rz]?|détermine[rz]?|dans|sur|les?|la|l|de|du|et|pour|toutes"
    r"|(?:in)?équation|système|racines|zéros|resuelv[ae]|resolver|halla|encuentra|despeja|el|las"
    r"|los|en|y|para|tod[oa]s|(?:in)?ecuación|desigualdad|sistema|soluciones|raíces|ceros|reales"
)
_NEUTRAL_CHINESE = r"方程组?|不等式组?|解集?|求|的根?|零点|下列|关于"
_UNSUPPORTED_TYPES = (
    nodes.Unparsed, nodes.Prime, nodes.Binder, nodes.Differential, nodes.Statistic, nodes.Quantity,
)  # fmt: skip


class Condition(Struct, frozen=True):
    relation: Relation
    text: str


class Problem(Struct, frozen=True):
    """`restrictions` limit the solutions of the `conditions`, which all must hold.

    It `is_understood` if the question has no other words or formulas.
    """

    conditions: list[Condition]
    restrictions: list[Expression]
    unknowns: list[str]
    parameters: set[str]
    context: Context
    is_understood: bool
    asks_for_all: bool

    @property
    def is_inequality(self) -> bool:
        return self.conditions[0].relation.operators != ("=",)

    @property
    def is_linear(self) -> bool:
        return is_linear(*(it.relation for it in self.conditions))

    @property
    def text(self) -> str:
        return ", ".join(dict.fromkeys(it.text for it in self.conditions))


def is_linear(*trees: Expression) -> bool:
    for node in nodes.walk(*trees):
        variable_count = sum(bool(collect_names(it)) for it in nodes.get_children(node))
        if (
            (isinstance(node, nodes.Power | nodes.Call) and variable_count)
            or (isinstance(node, nodes.Product) and variable_count > 1)
            or (isinstance(node, nodes.Quotient) and collect_names(node.denominator))
        ):
            return False
    return True


def has_only_neutral_words(model: NoteModel, extra_words: str = "solve") -> bool:
    return is_neutral_text(model.question.words, extra_words)


def is_neutral_text(words: str, extra_words: str) -> bool:
    words = re.sub(_NEUTRAL_CHINESE, " ", words)
    words = Phrase(f"{extra_words}|{_NEUTRAL_WORDS}").pattern.sub("", words)
    return not re.search(r"[^\W_]", re.sub(r"\b[a-z]\b", "", words))


def read_problem(model: NoteModel, ignored: Statement | None = None) -> Problem | None:
    question, context = model.question, model.context
    assigned = [get_defined_name(it.operands[0]) for it in model.answer.statements if it.operators]
    asks_for_roots = _ROOTS.is_in(question.words)
    conditions: list[Condition] = []
    containers: list[Expression] = []
    restrictions: list[Expression] = []
    targets: list[str] = []
    given: set[str] = set()
    functions: list[Condition] = []
    is_declared = bool(model.note.task) and not any(
        it.is_in(question.words) for it in (SELECTION, MAGNITUDE)
    )
    is_understood = is_declared or (
        has_only_neutral_words(model) and not question.search(r"(?:\A|[.,] )(?:is|are|does) ")
    )
    for statement in (it for it in question.statements if it is not ignored):
        head, last = statement.operands[0], statement.operands[-1]
        name, before = get_defined_name(head), question.split_at(statement)[0]
        if statement.clause.modulus:
            return None
        if not statement.operators or (isinstance(last, nodes.Unparsed) and last.is_blank):
            if is_set_or_pair(head) and not collect_names(head):
                containers.append(head)
            elif name and not re.search(rf"terms of(?:[ ,]|and|{PLACEHOLDER})*\Z", before):
                targets += collect_names(head)
            elif asks_for_roots and collect_names(head) and not name:
                functions.append(_equate_to_zero(statement))
            elif not (name or _is_incidental(statement, before)):
                is_understood = False
        elif statement.operators == ("∈",):
            restrictions.append(statement.clause.expression)
        elif statement.operators == ("=",) and (
            (get_parameters(head) and collect_names(last)) or (asks_for_roots and name == "y")
        ):
            functions.append(_equate_to_zero(statement))
        elif name in context.definitions and not collect_names(last):
            given.add(name)
        else:
            conditions += _split_chain(statement)
            defined = (
                statement.operands[it] for it in model.resolutions[statement].defined_indexes
            )
            context = context.undefine(*set(map(get_defined_name, defined)) - given)
    equations = [it for it in conditions if it.relation.operators == ("=",)]
    equations = equations or (functions[:1] if asks_for_roots and not functions[1:] else [])
    if equations:
        restrictions += [it.relation for it in conditions if it not in equations]
        conditions = equations
    if not conditions or not all(is_algebraic(it.relation, context) for it in conditions):
        return None
    names = collect_free_names([it.relation for it in conditions], context.definitions)
    if model.mentions(lexicon.MODULAR) and "modulus" not in model.text:
        return None
    targets = [it for it in targets if it not in context.definitions]
    is_understood &= set(targets) <= names
    unknowns = sorted(names)
    if len(names) > max(len(equations), 1):
        stated = [it for it in (*reversed(assigned), "x") if it in names]
        if not (
            targets
            or equations[1:]
            or asks_for_roots
            or SOLVE.is_in(question.words)
            or "formula" in question.words
        ):
            return None
        chosen = targets or ([] if equations[1:] else stated[:1])
        unknowns = sorted(names.intersection(chosen)) or (unknowns if equations[1:] else [])
    if not unknowns or (len(unknowns) == 1 and equations[1:]):
        return None
    for unknown in map(nodes.Symbol, unknowns):
        restrictions += [nodes.make_relation(unknown, "∈", it) for it in containers]
        for word, operator in (("positive", ">"), ("negative", "<")):
            if word in question.words:
                restrictions.append(nodes.make_relation(unknown, operator, nodes.ZERO))
    is_disjunction = conditions[1:] and question.search(r"{_},? (?:or|oder|ou) {_}")
    problem = Problem(
        conditions,
        restrictions,
        unknowns,
        names - set(unknowns),
        context,
        is_understood and not is_disjunction,
        is_declared or any(it.is_in(question.words) for it in (_ROOTS, SOLVE, _ALL_SOLUTIONS)),
    )
    return _join_alternatives(problem) if is_disjunction and is_understood else problem


def _join_alternatives(problem: Problem) -> Problem | None:
    """Read "2x < 4 or x - 1 > 5" as one condition."""
    if not problem.is_inequality or len(problem.conditions) != 2:
        return None
    either = nodes.Logic(tuple(it.relation for it in problem.conditions), "∨")
    variable = problem.unknowns[0]
    relation = nodes.make_relation(nodes.Symbol(variable), "∈", nodes.SetBuilder(either, variable))
    text = " or ".join(it.text for it in problem.conditions)
    return replace(problem, conditions=[Condition(relation, text)], is_understood=True)


def _is_incidental(statement: Statement, before: str) -> bool:
    """Return True for the number in "to 3 decimal places", and for a tuple of the unknowns."""
    node = statement.operands[0]
    is_tuple = isinstance(node, nodes.Tuple) and all(map(get_defined_name, node.operands))
    return is_tuple or (before.endswith(("to ", "auf ")) and not collect_names(node))


def _equate_to_zero(statement: Statement) -> Condition:
    body = statement.operands[-1]
    return Condition(nodes.make_relation(body, "=", nodes.ZERO), f"{statement.get_text(body)}=0")


def _split_chain(statement: Statement) -> list[Condition]:
    pairs = zip(pairwise(statement.operands), statement.operators, strict=True)
    return [Condition(Relation(sides, (operator,)), statement.text) for sides, operator in pairs]


def is_algebraic(relation: Relation, context: Context) -> bool:
    """Return False for a differential or functional equation, and for a recurrence."""
    return relation.operators[0] in "=<>≤≥≠" and not any(
        isinstance(it, _UNSUPPORTED_TYPES)
        or (isinstance(it, nodes.Symbol) and it.index and collect_names(it.index))
        or (
            isinstance(it, nodes.Call)
            and it.function not in FUNCTIONS
            and it.function not in context.definitions
        )
        for it in nodes.walk(relation)
    )
