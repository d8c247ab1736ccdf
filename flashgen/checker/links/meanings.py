"""Reasons why a link's symbols may not have the meaning that the evaluator gives them.

They are found from the text alone, before evaluation. A link that has one can't be refuted.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_all_names, collect_names, get_defined_name
from flashgen.algebra.interpretations import is_discount
from flashgen.algebra.names import format_name
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.plain_text import flatten_field
from flashgen.analysis.statement import find_sentence_start
from flashgen.checker.links.link import Link

_NON_SI_UNIT = (
    r"\d\s*(?:°\s*[CF]|(?:[kcmµμn](?:m|l|s|V|A|W|J|N|F|H|Hz|Pa|Ω)|mg|g|l|h|min|minutes?|hours?"
    r"|days?|months?|atm|bar)\b)"
)
_MAX_UNIT_LENGTH = 10
_OPERATOR_DEFINITION = r"{pattern} (?:denotes?|means?|stands? for|represents?|(?:is|be) defined)"
PLAIN_ARITHMETIC = (
    nodes.Number, nodes.Symbol, nodes.Sum, nodes.Negation, nodes.Quotient, nodes.Product,
    nodes.Ambiguous,
)  # fmt: skip


def find_definition_ambiguity(link: Link) -> str:
    """Return why the card's definitions may not apply to `link`, or ""."""
    rules = (_find_stale_definition, _find_condition, _find_unconverted_unit)
    return _apply_rules(link, *rules) if link.used_definitions else ""


def find_notation_ambiguity(link: Link) -> str:
    """Return why the notation of `link` may mean something else on this card, or ""."""
    return _apply_rules(
        link, _find_shorthand, _find_other_function, _find_redefined_constant,
        _find_own_operator, _find_other_algebra, _find_segment,
    )  # fmt: skip


def find_operator_ambiguity(link: Link) -> str:
    """Like `find_notation_ambiguity`, for a goal: only functions and operators can mislead."""
    return _apply_rules(link, _find_other_function, _find_own_operator, _find_other_algebra)


def _apply_rules(link: Link, *rules: Callable[[Link], str | None]) -> str:
    reasons = (rule(link) for rule in rules if not link.statement.is_hidden)
    return next(filter(None, reasons), "")


def _find_stale_definition(link: Link) -> str | None:
    for name in sorted(link.used_definitions):
        if not link.model.is_certain(name, link.statement):
            return f"`{format_name(name)}` may have another value here. `given` can fix it"
    for part in link.parts:
        is_derivative = isinstance(part, nodes.Prime | nodes.Derivative)
        name = get_defined_name(nodes.get_children(part)[0]) if is_derivative else ""
        if name in link.used_definitions and not collect_names(link.used_definitions[name].body):
            return f"`{format_name(name)}` is a function, whose value at one point is given"
        if isinstance(part, nodes.Call) and part.derivative_order and _is_estimated(part, link):
            return f"the card may use its estimate of the derivative of `{part.function}` here"
    return None


def _is_estimated(derivative: nodes.Call, link: Link) -> bool:
    """Return whether an earlier statement, such as `f'(a) ≈ (f(b) - f(a))/h`, estimates it."""
    return any(
        isinstance(head := it.operands[0], nodes.Call)
        and (head.function, head.derivative_order)
        == (derivative.function, derivative.derivative_order)
        for it in link.model.statements[: link.model.statements.index(link.statement)]
        if it.operators[:1] == ("≈",)
    )


def _find_condition(link: Link) -> str | None:
    statement = link.statement
    values = {name for name, it in link.used_definitions.items() if not it.parameters}
    if not values:
        return None
    sources = filter(None, map(link.scope.sources.get, values))
    sentence_start = find_sentence_start(statement.field.text.value, statement.start)
    is_new_equation = link.right == nodes.ZERO and any(
        source.field is statement.field and source.end < sentence_start for source in sources
    )
    is_relation = not link.is_equality or not values.isdisjoint(collect_all_names(link.right))
    classification = link.classification
    if is_relation or is_new_equation or classification.is_in_question:
        return "it reads as a condition, and not as a result"
    if classification.is_in_conditional_sentence or lexicon.TRYING.is_in(
        statement.get_words_before()
    ):
        return "it reads as a condition, and not as a result"
    for other in link.model.classifications:
        *sides, value = other.operands
        is_restated = (
            other is not statement and set(other.operators) == {"="} and link.left in sides
        )
        is_closed = not (collect_all_names(value) or isinstance(value, nodes.Unparsed))
        if is_restated and is_closed and value != link.right:
            return "the card gives this expression another value too"
    return None


def _find_unconverted_unit(link: Link) -> str | None:
    """A formula takes SI units, or a rate without `%`, where the card may give others."""
    for name in sorted(link.used_definitions.keys() & link.scope.sources.keys()):
        source = link.scope.sources[name]
        text, offsets = flatten_field(source.field, is_spaced=False)
        start, end = (bisect_left(offsets, it) for it in source.get_field_span(source.operands[-1]))
        if compile_pattern(_NON_SI_UNIT).search(text, start, end + _MAX_UNIT_LENGTH):
            return f"`{format_name(name)}` is in a unit that may have to be converted"
    return None


def _find_shorthand(link: Link) -> str | None:
    is_bare = all(isinstance(part, nodes.Number | nodes.Negation) for part in link.parts)
    if is_bare and link.operator == "=" and not link.relation.modulus:
        return "two different numbers set equal are a contradiction on purpose, or a shorthand"
    # `80 - 25% = 60`, and errors added in quadrature.
    if is_discount(link.relation) or sum(isinstance(it, nodes.PlusMinus) for it in link.parts) > 2:
        return "it may be a shorthand that is usual in its field"
    if not link.is_equality and lexicon.REQUIREMENT.is_in(link.statement.get_words_before(70)):
        return "it reads as a condition that is being tested"
    operands = zip(link.statement.operands, link.statement.clause.tokens, strict=True)
    if any(_is_bracketed_number(*it) for it in operands):
        return "a lone number in brackets may be a loss, a cycle, an ideal or a Legendre symbol"
    return None


def _is_bracketed_number(node: nodes.Expression, tokens: Sequence[str]) -> bool:
    """Return True for `(5)` and for a fraction in brackets."""
    text, number = "".join(tokens).removeprefix("-"), nodes.strip_negation(node)
    is_fraction = isinstance(number, nodes.Quotient) and "/" not in tokens
    parts = nodes.get_children(number) if is_fraction else (number,)
    is_number = all(isinstance(nodes.strip_negation(it), nodes.Number) for it in parts)
    return is_number and text.startswith("(") and text.endswith(")") and text[1] != "-"


def _find_other_function(link: Link) -> str | None:
    mentions = link.model.mentions
    names = link.function_names - link.scope.definitions.keys()
    if "σ" in names and mentions(lexicon.OTHER_SIGMA) and not mentions(lexicon.SIGMOID):
        return "`σ` may not be the sigmoid here"
    # `φ(0) = 1` and `φ(1) = 0` are conditions on some function of the card's.
    is_condition = set(link.digits) <= {"0", "1"}
    if not names.isdisjoint("φϕΦ") and is_condition and not mentions(lexicon.KNOWN_PHI):
        return "`φ` may be neither the totient nor the normal distribution here"
    return None


def _find_redefined_constant(link: Link) -> str | None:
    model = link.model
    letters = collect_all_names(link.relation) & {"π", "e", "i"} - link.scope.definitions.keys()
    for value in model.list_values("π") if "π" in letters else ():
        numbers = "".join(it.digits for it in nodes.walk(value) if isinstance(it, nodes.Number))
        if not numbers.startswith(("3", "227")) or isinstance(value, nodes.Percent | nodes.Product):
            return "`π` is a variable on this card"
    if "e" in letters and link.left != nodes.Symbol("e") and model.list_values("e"):
        return "`e` is a variable on this card"
    is_range = all(it in (nodes.ZERO, nodes.ONE) or type(it) is nodes.Symbol for it in link.parts)
    if letters and is_range and not link.is_equality:
        return "its letter may be a variable, and this its range"
    for letter in sorted(letters - {"π"}):
        is_on_both = all(letter in collect_all_names(side) for side in link.relation.operands)
        is_equation = link.operator == "=" and all(
            isinstance(it, PLAIN_ARITHMETIC) for it in link.parts
        )
        is_idempotent = (
            is_on_both and type(link.left) is nodes.Power and link.right == nodes.Symbol(letter)
        )
        is_complex = letter == "i" and (is_on_both or model.mentions(lexicon.COMPLEX))
        if not is_complex and (is_equation or is_idempotent):
            return f"`{letter}` may be a variable"
    return None


def _find_own_operator(link: Link) -> str | None:
    """As after `a * b = 2a + b`, or where the question defines what a box means."""
    model, note = link.model, link.model.note
    if any(isinstance(part, nodes.Product) and part.operator in ("*", "⊙") for part in link.parts):
        heads = (statement.operands[0] for statement in model.statements)
        patterns = (it for it in heads if isinstance(it, nodes.Product) and it.operator == "*")
        is_defined = any(all(type(x) is nodes.Symbol for x in it.operands) for it in patterns)
        if is_defined or lexicon.OWN_OPERATOR.is_in(note.question.text.value):
            return "the card gives the operator its own meaning"
    operands = zip(link.statement.operands, link.statement.clause.tokens, strict=True)
    tokens = {token for it, texts in operands if it in link.relation.operands for token in texts}
    for match in model.question.find_all(_OPERATOR_DEFINITION):
        pattern = match["pattern"].clause.tokens[0]
        if len(pattern) in (1, 3) and pattern[len(pattern) // 2] in tokens & set("+-·×÷/*^"):
            return "the card gives the operator its own meaning"
    if (
        r"\boxed" in link.statement.source.tex
        and r"\boxed" in note.question.text.value
        and not note.is_cloze
    ):
        return "the card gives the box its own meaning"
    return None


def _find_other_algebra(link: Link) -> str | None:
    mentions = link.model.mentions
    is_shape = isinstance(link.right, nodes.Product) and link.right.operator == "×"
    is_scale = all(isinstance(side, nodes.Quantity) for side in link.relation.operands)
    signs = {
        "/" if type(it) is nodes.Quotient else "^" * (type(it) is nodes.Power) for it in link.parts
    }
    others = (lexicon.OTHER_OPERATORS.get(sign) for sign in signs | link.function_names)
    if (
        (is_shape and mentions(lexicon.SHAPES))
        or (is_scale and mentions(lexicon.SCALE))
        or any(map(mentions, filter(None, others)))
        or mentions(lexicon.OTHER_ALGEBRA)
    ):
        return "its operators may not be those of ordinary arithmetic"
    if any(re.fullmatch(r"[01]+\.[01]+", it) for it in link.digits) and mentions(lexicon.BINARY):
        return "its numbers may be binary"
    if _has_additive_inverse(link) and mentions(lexicon.GROUP):
        return "the inverse may be that of an additive group"
    return find_string_ambiguity(link.model)


def _has_additive_inverse(link: Link) -> bool:
    """Return True for `a^{-1} = -a` and for `a + a^{-1} = 0`."""
    if isinstance(link.left, nodes.Sum):
        terms = link.left.operands
        powers = (it for it in terms if isinstance(it, nodes.Power))
        return any(it.base in terms and isinstance(it.exponent, nodes.Negation) for it in powers)
    return isinstance(link.left, nodes.Power) and link.right == nodes.Negation(link.left.base)


def find_string_ambiguity(model: NoteModel) -> str | None:
    """After `x = 0101`, the product `xy` may be a concatenation."""
    assignments = (it.operands for it in model.statements if type(it.operands[0]) is nodes.Symbol)
    values = (it[-1] for it in assignments)
    if any(isinstance(it, nodes.Number) and re.fullmatch(r"0\d+", it.digits) for it in values):
        return "a value with a leading zero may be a string of digits"
    return None


def _find_segment(link: Link) -> str | None:
    definitions = link.used_definitions.items()
    points = {name for name, it in definitions if name.isupper() and type(it.body) is nodes.Tuple}
    for part in link.parts if len(points) > 1 else ():
        if (
            isinstance(part, nodes.Product)
            and not part.operator
            and len(collect_names(part) & points) > 1
        ):
            return "two points side by side may be a length"
    return None
