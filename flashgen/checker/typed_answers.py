"""A boxed or a typed answer as a list of items, each with the name that it is given to."""

import re

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.environment import collect_names, get_defined_name, get_parameters
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import get_stem
from flashgen.algebra.parser.formula import Clause, parse_formula, parse_list
from flashgen.algebra.parser.tokens import TEXT_PREFIX

UNNAMED_LABEL = "□"  # for a head such as `dy/dx`, which matches any other label
_MAX_TYPED_LENGTH = 1_000
_DISJUNCTION = re.compile(r"∨|\b(?:or|oder|ou)\b")
_PLAINLY_EXACT = re.compile(r"\d*(?:\.(?:\d|\d?[27]5|\d?[05]))?")  # as 2.1 and 0.25 are


class Answer(Struct, frozen=True):
    """`x = 2, 3` has two items, both labeled `x`. An equation is one item without a label.

    `connectives` has "∨" for each item after the first that follows "or", and else "∧".
    """

    items: tuple[Expression, ...]
    labels: tuple[str, ...]
    is_rounded: bool = False
    connectives: tuple[str, ...] = ()

    def get_relation(self, index: int) -> Expression:
        """Return the item with its label, as an equation."""
        label, item = self.labels[index], self.items[index]
        return nodes.make_relation(nodes.Symbol(label), "=", item) if label else item


def read_boxed_answer(tex: str, *, is_list: bool = False) -> Answer | None:
    """Return None for words, which have no value, and for notation that does not parse.

    With `is_list`, `2,5` is two values, and not one with a decimal comma.
    """
    answer = _read_clauses(parse_list(tex) if is_list else parse_formula(tex))
    if answer is None:
        return None
    parts = nodes.walk(*answer.items)
    digits = (number.digits for number in precision.collect_numbers(*answer.items))
    is_marked = "≈" in tex or r"\approx" in tex or any(map(precision.is_scientific, parts))
    is_rounded = is_marked or not all(map(_PLAINLY_EXACT.fullmatch, digits))
    return replace(answer, is_rounded=is_rounded)


def read_typed_answer(typed: str, boxed: Answer) -> Answer | None:
    """Keyboard shortcuts are read according to the kind of answer that `boxed` is."""
    text = _expand_shortcuts(typed.strip()[:_MAX_TYPED_LENGTH], boxed)
    answer = _read_clauses(parse_formula(text, is_plain=True))
    is_one_item = len(boxed.items) == 1 and _has_entries(boxed.items[0])
    if answer and any(map(is_inequality, (*answer.items, *boxed.items))):
        return answer
    if answer and is_one_item and len(answer.items) > 1:
        return Answer((nodes.Tuple(answer.items),), answer.labels[:1])
    if (
        answer
        and len(answer.items) == 1 < len(boxed.items)
        and type(answer.items[0]) is nodes.Tuple
    ):
        entries = answer.items[0].operands
        return Answer(entries, ("",) * len(entries))
    return answer


def is_inequality(node: Expression) -> bool:
    return isinstance(node, nodes.Relation) and set(node.operators) <= nodes.INEQUALITY_OPERATORS


def _has_entries(node: Expression) -> bool:
    node = node.operand if isinstance(node, nodes.Transpose) else nodes.get_default_parse(node)
    return isinstance(node, nodes.Tuple | nodes.Matrix | nodes.FiniteSet)


def _read_clauses(clauses: list[Clause]) -> Answer | None:
    items: list[Expression] = []
    labels: list[str] = []
    connectives: list[str] = []
    for clause in clauses:
        operands = [
            it for it in clause.operands if not (type(it) is nodes.Unparsed and it.is_blank)
        ]
        is_words = bool(clause.tokens[-1]) and clause.tokens[-1][0][0] == TEXT_PREFIX
        if not operands or is_words or isinstance(operands[-1], nodes.Unparsed):
            return None
        head = operands[0]
        item: Expression = operands[-1]
        label = labels[-1] if labels and not clause.operators else ""
        if len(operands) > 1:
            label = _get_label(head, item) if set(clause.operators) <= {"=", "≈", "∈"} else ""
            is_calculation = set(clause.operators) <= {"=", "≈"} and not collect_names(*operands)
            item = item if label or is_calculation else clause.expression
        signed = dict.fromkeys(nodes.choose_sign(item, sign) for sign in (1, -1))
        items += signed
        labels += [label] * len(signed)
        connectives += ["∨" if _DISJUNCTION.search(clause.separator) else "∧"] * len(signed)
    if not items:
        return None
    return Answer(tuple(items), tuple(labels), connectives=tuple(connectives[1:]))


def _get_label(head: Expression, value: Expression) -> str:
    """Return the name that `head` is, if it is one: `x`, `f(x)`, `y'` or `A^{-1}`."""
    if isinstance(head, nodes.Call) and (get_parameters(head) or head.derivative_order):
        return head.function + "'" * head.derivative_order
    if (
        isinstance(head, nodes.Prime | nodes.Binder)
        or type(getattr(head, "exponent", None)) is nodes.Negation
    ):
        return UNNAMED_LABEL
    name = get_defined_name(head)
    return "" if name in collect_names(value) else name


def _expand_shortcuts(typed: str, boxed: Answer) -> str:
    expected = nodes.get_default_parse(boxed.items[0])
    typed = re.sub(r"(?<=\d) ?: ?(?=\d)", "/", typed.replace("**", "^").replace("!=", "≠"))
    has_inequality = not set(typed).isdisjoint("<>≤≥")
    typed = typed.replace(" or ", " ∨ ") if has_inequality else typed
    typed = re.sub(r"\+/?-", "±", re.sub(r" (?:or|and) ", ", ", typed))
    typed = re.sub(r"(?<=[)\]]) ?[uU] ?(?=[(\[])", "∪", re.sub(r"\boo\b", "∞", typed))
    if typed.startswith("{") and typed.endswith("}"):
        typed = rf"\{typed[:-1]}\}}"
    if isinstance(expected, nodes.Quantity):
        return re.sub(r"(?<=[\d)]) *([a-zA-Zµ°][a-zA-Z/^\d ]*)$", r"\\text{\1}", typed)
    is_interval = "∪" in typed or has_inequality
    if not is_interval and (len(boxed.items) > 1 or _has_entries(expected)):
        typed = re.sub("," if "," in typed else r"(?<=[\w)]) +(?=-?[\w.(])", ", ", typed)
        if ";" in typed and isinstance(expected, nodes.Matrix):
            typed = ", ".join(f"({row.strip('()[] ')})" for row in typed.split(";"))
    for stem in {get_stem(name) for name in collect_names(*boxed.items) if "_" in name}:
        typed = re.sub(rf"(?<![a-zA-Z]){re.escape(stem)}(\d+)", rf"{stem}_{{\1}}", typed)
    return typed
