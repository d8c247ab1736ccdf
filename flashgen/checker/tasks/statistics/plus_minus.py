"""An interval that is written as `a ± b` and then by its two ends."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import list_bounds

_PAIR_TYPES = (nodes.Tuple, nodes.Quantity)
_CONNECTOR = (
    r"(?:[ ,:=≈→⇒]|\\(?:to|approx)|i\.e\.|that is|or|so|giving|gives|which|is|about|the|interval)*"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    for first, second in pairwise(model.answer.statements):
        if not isinstance(nodes.get_default_parse(second.operands[-1]), _PAIR_TYPES):
            continue
        source, pair = (
            nodes.strip_all_units(first.operands[-1]),
            nodes.strip_all_units(second.operands[-1]),
        )
        margins = [it for it in nodes.walk(source) if isinstance(it, nodes.PlusMinus)]
        if len(margins) != 1 or not isinstance(pair, nodes.Tuple) or collect_names(source, pair):
            continue
        if nodes.contains_node(pair, nodes.PlusMinus):
            continue
        following = model.answer.split_at(first)[1]
        is_connected = compile_pattern(_CONNECTOR + PLACEHOLDER).match(following)
        if is_connected and list_bounds(pair) and (bounds := list_bounds(source)):
            result = Result(second, pair, "≈", is_certain=True)
            claim = make_value_claim(model, nodes.Tuple(bounds), first.text, result)
            yield replace(claim, answers_question=False)


TASK = Task(
    "plus-minus",
    "The ends of an interval that is first written as a center and a margin.",
    {},
    generate_claims,
    [
        Example(
            "Confidence interval for a mean of 6.2, SE 0.5 and t* = 2.2",
            ["6.2 ± 2.2×0.5 → (5.1, 7.3)"],
            ["6.2 ± 2.2×0.5 → (5.1, 7.8)"],
        ),
        Example("Give the range.", [], [r"$10\pm2.5$, that is, $[7.5, 13.5]$"]),
    ],
)
