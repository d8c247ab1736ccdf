"""Shifts, stretches and reflections of a graph, from words to a formula or the reverse."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.passage import Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, get_answer_location
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_value, format_subject, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, are_close
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_pair,
    get_value,
    match_statements,
    read_count,
)
from flashgen.checker.toolkit.trees import compute_degree, solve_affine
from flashgen.checker.toolkit.wording import format_token_texts

_DIRECTION = r"(?:(?:to the |nach )?(?P<{0}>left|right|up|down|links|rechts|oben|unten)(?:wards?)?)"
_FACTOR = r"(?: by)?(?: a)?(?: scale)?(?: factor)?(?: of)? {factor}"
_AXIS = r"(?:{axis}|(?P<letter>[xy]))[- ]?axis"
_STEP = "|".join(
    (
        r"{amount}(?: units?| einheiten)? " + _DIRECTION.format("after"),
        _DIRECTION.format("before") + r"(?: by)? {size}(?: units?)?",
        rf"(?:reflect|flip)\w*(?: it| the graph| of| {{_}})* (?:in|across|over|about) the {_AXIS}",
        r"(?:(?P<first>vertical|horizontal)(?:ly)? )?(?P<scaling>stretch|compress"
        r"|shr[iu]nk)\w*(?: it| {_})?"
        rf"(?: (?P<second>vertical|horizontal)ly)?{_FACTOR}",
    )
)
_SAMPLE_FUNCTION = "u^4 + u"  # it has no symmetry
_UNREAD = r"reflect|flip|stretch|compress|shr[iu]nk|scal|mirror|\b(?:left|right|up|down)\b"
# The coordinate that a direction changes, and the sign.
_SHIFTS = {
    "left": ("x", -1), "links": ("x", -1), "right": ("x", 1), "rechts": ("x", 1),
    "down": ("y", -1), "unten": ("y", -1), "up": ("y", 1), "oben": ("y", 1),
}  # fmt: skip


def _make_step_pattern(passage: Passage) -> str:
    numbers = match_statements(passage, lambda it: not collect_names(*it.operands))
    return _STEP.replace("{amount}", f"(?:{numbers})")


def _apply_steps(function: Function, passage: Passage) -> tuple[Expression, list[Statement]] | None:
    """Return the function after the steps that `passage` describes, and the statements read."""
    body, statements = function.body, []
    matches = list(passage.find_all(_make_step_pattern(passage)))
    unread = passage.words
    for match in matches:
        words = match.get_words
        found = [it for it in match.get_all() if not it.operators]
        unread = unread.replace(words(), "", 1)
        statements += found
        value = get_value(found[-1]) if found else nodes.ONE
        if direction := words("after") or words("before"):
            axis, sign = _SHIFTS[direction]
            template = "u+k" if (sign == 1) == (axis == "y") else "u-k"
        elif words("scaling"):
            orientation = words("first") or words("second")
            axis, is_stretch = (
                "y" if orientation == "vertical" else "x",
                words("scaling") == "stretch",
            )
            is_fraction = not read_count(
                value
            )  # "compress by 1/2" and "compress by 2" are the same
            if not orientation or (is_fraction and not isinstance(value, nodes.Quotient)):
                return None
            template = r"k\cdot u" if (is_stretch or is_fraction) == (axis == "y") else "u/k"
        else:
            axis, template = "y" if (words("letter") or found[-1].text) == "x" else "x", "-u"
        moved = fill_template(template, u=body if axis == "y" else function.symbol, k=value)
        body = moved if axis == "y" else substitute(body, {function.variable: moved})
    return (body, statements) if matches and not re.search(_UNREAD, unread) else None


def _take_generic_functions(question: Question) -> list[Function]:
    """Read `y = f(x)` and `y = f(x + 2) - 3`, with a sample function for an unspecified `f`."""

    def read_function(statement: Statement) -> Function | None:
        value = get_value(statement)
        body = nodes.transform(value, _replace_generic_call)
        is_generic = body != value and collect_names(body) == {"x"}
        return Function(body, "x", text=statement.text) if is_generic else None

    return [] if "f" in question.context.definitions else question.take_all(read_function)


def _replace_generic_call(node: Expression) -> Expression:
    match node:
        case nodes.Call("f", (argument,), 0):
            return fill_template(_SAMPLE_FUNCTION, u=argument)
    return node


def _claim_moved_point(question: Question) -> Iterator[Claim]:
    """From a point on `y = f(x)`, claim the one on `y = a f(bx + c) + d` or on the inverse."""
    points = question.take_all(lambda it: get_pair(it.operands[-1]))
    graphs = question.take_all(
        lambda it: it if "f" in format_token_texts(it.clause.tokens[-1]) else None
    )
    result = find_result(question.model)
    if len(points) != 1 or len(graphs) != 2 or not (result and get_pair(result.expression)):
        return
    source, target = (format_token_texts(it.clause.tokens[-1]) for it in graphs)
    (x, y), body = points[0], get_value(graphs[1])
    calls = [it for it in nodes.walk(body) if isinstance(it, nodes.Call)]
    if any(it.operators and it.operands[0] != nodes.Symbol("y") for it in graphs):
        return
    if source not in ("f", "f(x)") or not question.passage.search(r"(?:which|what|find).* point"):
        return
    if target in ("f^-1", "f^-1(x)"):
        goal = nodes.Tuple((y, x))
    elif len(calls) == 1 and compute_degree(argument := calls[0].operands[0], {"x"}) == 1:
        height = nodes.transform(body, lambda it: y if it == calls[0] else it)
        goal = nodes.Tuple((solve_affine(nodes.make_difference(argument, x), "x"), height))
    else:
        return
    if (
        not collect_names(goal)
        and all(it.function in ("f", "f^-1") for it in calls)
        and not any(it.derivative_order for it in calls)
    ):
        yield from claim_value(question, goal, format_subject("the point"))


def generate_claims(question: Question) -> Iterator[Claim]:
    if question.mentions("point") and "f" not in question.context.definitions:
        yield from _claim_moved_point(question)
        return
    generic_functions = _take_generic_functions(question)
    if len(generic_functions) == 1:
        return
    functions = generic_functions or question.take_functions()
    if len(functions) == 1 and (steps := _apply_steps(functions[0], question.passage)):
        question.mark_read(*steps[1])
        question.context = question.context.undefine("y")
        yield from claim_value(question, steps[0], format_subject("the transformed function"))
    if len(functions) != 2 or functions[0].variable != functions[1].variable:
        return
    source, target = sorted(functions, key=lambda it: len(nodes.walk(it.body)))
    answer = question.model.answer
    start = question.passage.search(
        r"(?:from|(?:compared?|related?|relative) (?:to|with)) (?:(?:the graph|that) of )?{source}"
    ) or question.passage.search(r"(?:of|transform\w*|maps?|takes?) (?:the graph of )?{source}")
    if not (
        start
        and nodes.transform(get_value(start["source"]), _replace_generic_call) == source.body
        and (steps := _apply_steps(source, answer))
    ):
        return
    body, statements = steps

    def decide_answer(evaluator: Evaluator) -> Decision:
        graphs = Graph(source.replace_body(body), evaluator), Graph(target, evaluator)
        pairs = [
            (x, *(it.evaluate(evaluator.backend.convert(x)) for it in graphs))
            for x in (-9.3, -1.7, 0.6, 2.9, 12.1)
        ]
        for x, stated, expected in pairs:
            if (stated is None) != (expected is None) or (
                stated is not None and not are_close(*map(convert_to_float, (stated, expected)))
            ):
                return Refuted(counterexample=f"the result differs from the target at {x}")
        return Verified("the steps were applied to the function")

    claim = make_claim(
        question,
        decide_answer,
        "the transformation",
        statements,
        get_answer_location(question.model),
    )
    has_others = any(
        it not in statements and not collect_names(*it.operands) for it in answer.statements
    )
    is_ordered = not answer.search("reflect|flip|stretch|compress|shr[iu]nk")
    yield replace(
        claim,
        ambiguity="" if is_ordered and not has_others else "the steps may be listed in any order",
    )


TASK = define_task(
    "transformation",
    "The formula of a shifted, stretched or reflected graph, or the shifts between two graphs.",
    {
        "en": r"shift\w*|translat\w+|reflect\w*|stretch\w*|compress\w*|moved?|transform\w*"
        r"|point(?=.* on)|obtained|how do you get|compared?|related",
        "de": r"verschoben|verschiebe",
        "fr": "translation",
        "es": "traslación",
        "zh": "平移",
    },
    generate_claims,
    [
        Example("Shift $y=x^2$ left 1 and down 5.", ["$y=(x+1)^2-5$"], ["$y=(x-1)^2-5$"]),
        Example(
            "Reflect $y=e^x$ in the $y$-axis, then stretch it vertically by a factor of 3.",
            ["$y=3e^{-x}$"],
            ["$y=-3e^x$"],
        ),
        Example(
            "How is $y=|x-2|+1$ obtained from $y=|x|$?",
            ["Shift 2 units right and 1 unit up."],
            ["Shift 2 units left and 1 unit up."],
        ),
        Example(
            "How is the graph of $y=f(x-1)+4$ obtained from that of $y=f(x)$?",
            ["Shift it 1 unit right and 4 units up."],
            ["Shift it 1 unit left and 4 units up."],
        ),
    ],
    known_words=r"left|right|(?:up|down)(?:wards?)?|links|rechts|oben|unten|nach|einheiten|um|axis"
    r"|across|flip\w*|shrink|factor|scale|(?:vertical|horizontal)(?:ly)?|how|describe|new"
    r"|relat(?:ed?|ion|ive)|compared?|obtain\w*|get|resulting|after|onto|into|maps?|takes?|been"
    r"|lies?|must|invertible|corresponding|one-to-one",
)
