"""Standard formulas applied to the numbers that the question gives."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ParseError, ShapeError
from flashgen.algebra.expression import Expression
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.definitions.index import find_match
from flashgen.checker.definitions.lowering import collect_atoms
from flashgen.checker.definitions.matching import get_conventional_names, list_variants
from flashgen.checker.definitions.table import Entry, Topic, find_entries, load_topics
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.definitions._binding import Binding, expand_label, list_bindings
from flashgen.checker.tasks.definitions._derivation import (
    Derivation,
    Rule,
    iterate_rules,
    make_rule,
)
from flashgen.checker.tasks.definitions._request import (
    find_request_ambiguity,
    list_requested_labels,
)
from flashgen.checker.toolkit.definitions.wording import find_ambiguity
from flashgen.checker.toolkit.probability.goals import make_goal_claims
from flashgen.checker.toolkit.probability.results import (
    has_numeric_result,
    list_stated_lists,
    make_goal,
    make_list_claims,
)
from flashgen.checker.toolkit.probability.text import NUMBER_WORDS, PRECISION, QuestionText

_HEAD = "result"
_DEPTH = "depth"
_FONT = r"\\(?:text|math|operator)[a-z]*"
_NUMBER = rf"\d|fair|half|{'|'.join(NUMBER_WORDS)}"
_NAME_CHARACTERS = str.maketrans({"²": "^2", "’": "'", "₁": "1", "₂": "2"}) | str.maketrans(
    "-–\\", "   ", "${}_*"
)
_UNIT = r"(?<=[\dπ]) ?([kcm]?[mlgs]|in|ft|lb|min|h)(?![a-zß-ÿ])"
_REWRITES = {
    PRECISION: " ",
    r"(?<=[\w)])-(?=[a-zß-ÿ]{2})|(?<=[a-z]{2})-(?=\d)": " ",
    r"\(([^(),;]+); ([^(),;]+)(?:(;) ([^(),;]+))?\)": lambda it: it[0].replace(";", ","),
    r"(?<=\d); (?=-?\d[^()]*\))": "), (",
    r"[{\[](?=[(\[])|(?<=[)\]])[}\]]|#": " ",
    r"  +": " ",
}


class _Solution(NamedTuple):
    """The accepted values of each asked symbol, and the words that ask for it."""

    values: dict[str, list[Expression]]
    names: dict[str, str]
    ambiguity: str
    depths: Sequence[Expression] = ()


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if not has_numeric_result(model) or not compile_pattern(_NUMBER).search(model.question.text):
        return
    names = compile_pattern(_FONT).sub(" ", model.question.text.lower()).translate(_NAME_CHARACTERS)
    topics = load_topics()
    keys = [key for key, _ in topics.find_names(names)]
    entries = [
        it for _, it in find_entries(names, model.note.definitions) if it.inputs or it.is_own
    ]
    if not keys and not entries:
        return
    text = QuestionText(model.note.question).words
    for pattern, replacement in _REWRITES.items():
        text = compile_pattern(pattern).sub(replacement, text)  # type: ignore[call-overload]
    for entry in entries:
        yield from _generate_entry_claims(model, entry, text)
    for topic in [] if any(it.is_own for it in entries) else map(topics.__getitem__, keys):
        is_excluded = topic.exclusions and find_match(topic.exclusions, text)
        if not is_excluded and (not topic.requires or find_match(topic.requires, text)):
            yield from _generate_topic_claims(model, topic, text)


def _generate_entry_claims(model: NoteModel, entry: Entry, text: str) -> Iterator[Claim]:
    """Apply a named formula as a topic with one derived quantity. Units are not converted."""
    try:
        variants = [it for it in list_variants(entry) if not it.direction]
        names = get_conventional_names(entry)
    except ParseError:
        return
    quantities: dict[str, tuple[str, ...]] = {_HEAD: (entry.names,)}
    for symbol in collect_atoms(*(it.body for it in variants)):
        aliases = [re.escape(it.lower().replace("_", "")) for it in names if names[it] == symbol]
        quantities[symbol] = ("|".join(filter(None, [entry.inputs.get(symbol), *aliases])),)
    topic = Topic(entry.names, quantities, context=entry.context)
    rules = [make_rule(topic, _HEAD, it.body) for it in variants if it.head_name or not it.head]
    ambiguity = "" if entry.is_own else find_ambiguity(text, [entry])
    fields = (text, QuestionText(model.note.answer).words)
    if len({unit for it in fields for unit in compile_pattern(_UNIT).findall(it)}) > 1:
        ambiguity = ambiguity or "its unit may have to be converted"
    if solution := _solve_topic(topic, rules, list_bindings(topic, text)):
        yield from _make_claims(model, topic, solution, ambiguity)


def _generate_topic_claims(model: NoteModel, topic: Topic, text: str) -> Iterator[Claim]:
    for pattern, replacement in topic.rewrites.items():
        text = compile_pattern(expand_label(pattern)).sub(replacement, text)
    if not (bindings := list_bindings(topic, text)):
        return
    if solution := _solve_topic(topic, list(iterate_rules(topic, text)), bindings):
        has_formula = compile_pattern(r"= ?[^\d ?(\[{.-]|= ?[(\[-][a-zα-ω]").search(text)
        ambiguity = "the question has a formula of its own" if has_formula else ""
        yield from _make_claims(model, topic, solution, ambiguity)


def _solve_topic(topic: Topic, rules: list[Rule], bindings: Sequence[Binding]) -> _Solution | None:
    """Use the best bindings that determine what is asked. Each tie adds accepted values."""
    for _, tied in groupby(bindings, key=lambda it: it.score):
        if solutions := [it for binding in tied if (it := _solve_binding(topic, rules, binding))]:
            first = solutions[0]
            values = {
                symbol: [x for it in solutions for x in it.values.get(symbol, ())]
                for symbol in first.values
            }
            return first._replace(values=values)
    return None


def _solve_binding(topic: Topic, rules: list[Rule], binding: Binding) -> _Solution | None:
    derivation = Derivation(topic, rules, {k: it.expression for k, it in binding.data.items()})
    derived = {k for k, sources in derivation.sources.items() if sources and k not in binding.data}
    requested = list_requested_labels(topic, binding.words, derived)
    used = {source for it in requested for source in derivation.sources[it.symbol]}
    if not requested or binding.data.keys() - used - set(topic.optional.split()):
        return None
    try:
        values = {it.symbol: derivation.list_values(it.symbol) for it in requested}
    except ShapeError:
        return None
    names = {it.symbol: binding.words[it.start : it.end] for it in requested}
    depths = derivation.list_values(_DEPTH) if _DEPTH in derived else ()
    return _Solution(values, names, find_request_ambiguity(topic, binding, requested), depths)


def _make_claims(
    model: NoteModel, topic: Topic, solution: _Solution, ambiguity: str
) -> Iterator[Claim]:
    ambiguity = ambiguity or solution.ambiguity
    goals = []
    for symbol, values in solution.values.items():
        name = re.sub(r"\A(?:how (?:many|much)) ", "number of ", solution.names[symbol])
        label = expand_label(topic.quantities[symbol][0])
        is_shape = symbol in topic.shapes.split() and list_stated_lists(model, is_shape=True)
        if is_shape and solution.depths:
            values = [nodes.Tuple(it) for it in product(values, solution.depths)]
        goal = make_goal(re.sub(r"[^\w ']", "", name), label, values)
        is_single = isinstance(values[0], nodes.Tuple) and len(values[0].operands) == 1
        if is_shape or (symbol in topic.lists.split() and not is_single):
            yield from make_list_claims(
                model, goal, len(values), ambiguity, is_shape=bool(is_shape)
            )
        else:
            goals.append(goal)
    yield from make_goal_claims(model, goals, ambiguity)


TASK = Task(
    "apply-formula",
    "The value of a standard formula for the numbers that the question gives.",
    {},
    generate_claims,
    [
        Example("Precision is 0.5 and recall is 1. Find the F1 score.", ["$2/3$"], ["0.75"]),
        Example("What is the entropy of $(0.5, 0.5)$ in nats?", ["0.693"], ["1.00"]),
        Example("Output size for a $9×9$ input and a $3×3$ kernel", ["$7×7$"], ["$6×6$"]),
        Example("Updates in 3 epochs of 1,000 samples, batch size 50", ["60"], ["20"]),
        Example("MAE for targets $(1, 4)$ and predictions $(2, 7)$", ["2"], ["5"]),
        Example("Volume of a cone with radius 3 and height 4", [r"$12\pi$"], [r"$36\pi$"]),
    ],
)
