"""Hides the right-hand sides of a formula, which are found in its TeX tree."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from flashgen.core.strings import splice
from flashgen.formats.markdown.fields import format_cloze
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Environment, Space, TexNode, get_children, get_token, take_argument

_INEQUALITIES = frozenset((
    *"<>≤≥", r"\le", r"\leq", r"\leqslant", r"\ge", r"\geq", r"\geqslant", r"\lt", r"\gt",
))  # fmt: skip
_RELATIONS = frozenset((
    *_INEQUALITIES, "=", r"\approx", r"\equiv",
    r"\cong", r"\simeq", r"\sim", r"\subset", r"\subseteq", r"\supset", r"\supseteq",
    r"\propto", r"\trianglelefteq", r"\unlhd", r"\triangleleft", r"\lhd", r"\perp",
    r"\coloneqq",
    r"\triangleq", r"\to", r"\rightarrow", r"\longrightarrow",
))  # fmt: skip
# These often only say what a symbol is, so they count only in a formula without another relation.
_WEAK_RELATIONS = frozenset((
    *"≠∈∉⊆⊂∣", r"\ne", r"\neq", r"\in", r"\notin", r"\mid", r"\nmid", r"\subsetneq", r"\models",
    r"\vdash", r"\parallel", r"\preceq", r"\succeq", r"\ll",
))  # fmt: skip
_NAMINGS = frozenset((r"\equiv", r"\triangleq", r"\eqqcolon"))
_TOLERANCE = re.compile(r"\\(?:var)?epsilon|ε|\\delta")
_ARROWS = frozenset(("→", r"\to", r"\rightarrow", r"\longrightarrow", r"\leftrightarrow"))
_IMPLICATIONS = frozenset((
    *"⇒⇔⟹⟺", r"\iff", r"\implies", r"\Leftrightarrow", r"\Rightarrow", r"\Longleftrightarrow",
    r"\Longrightarrow",
))  # fmt: skip
_SEPARATORS = frozenset((r"\\", r"\quad", r"\qquad", r"\forall", ",", ";"))
_CONJUNCTIONS = frozenset(("for", "if", "where", "when", "as", "with", "and", "or", "otherwise"))
_CONNECTIVE = re.compile(
    r"\\(?:text\w*|mbox|mathrm)\{[ ,]*(?:iff|if and only if|implies(?: that)?|then) *\}"
)
_SPACING = frozenset(("&", "\\ ", r"\,", r"\;", r"\:", r"\!", "~", r"\quad", r"\qquad"))
_LONE_SYMBOL = re.compile(r"\s*[a-zA-Z](?:_\w|')?\s*")
# A clause such as `x > 0` or `i = 1, …, n` says where the clause before it holds.
_RANGE = re.compile(
    r"(?:-?\w ?(?:<|\\leq?) ?)?\\?[a-zA-Z]+ ?(?:[<>]|\\[lg]eq?\b)"
    r"|[a-z](?:, ?[a-z]){0,2} ?= ?\d ?,[ \d,]*(?:\\l?dots|\.\.)"
)
_OPENERS = frozenset(("(", "[", r"\{", r"\left", r"\langle"))
_CLOSERS = frozenset((")", "]", r"\}", r"\right", r"\rangle"))
_QUALIFIER = re.compile(
    r"\s*(?:\\forall|\\exists|\\(?:text\w*|mbox)\{\s*(?:for|if|where|when|as|with))"
)
_ALIGNED_ENVIRONMENT = re.compile(r"aligned|(?:eqnarray|gather|multline|alignat)\*?|gathered")

_Clause = list[tuple[str, TexNode]]


def split_formula(tex: str) -> tuple[str, str] | None:
    """Return the two sides of the first relation of `tex`, or None if it has none."""
    nodes = _parse_rows(tex)
    for clause in _split_clauses(nodes):
        indexes = _find_relations(clause, _IMPLICATIONS) or _find_relations(clause, _RELATIONS)
        is_qualifier = clause[0][1].start > 0 and _QUALIFIER.match(tex, clause[0][1].start)
        if indexes and not is_qualifier and (span := _find_side(clause[indexes[0] + 1 :])):
            left = tex[nodes[0].start : clause[indexes[0]][1].start]
            return left.strip(" &:"), tex[span[0] : nodes[-1].end].strip()
    return None


def hide_right_sides(tex: str) -> str | None:
    """Return `tex` with a cloze on the result of each statement, or None if it has no relation."""
    nodes = _parse_rows(tex)
    clauses = list(_split_clauses(nodes))
    spans = (
        _find_consequents(tex, nodes)
        or _find_results(tex, clauses, _RELATIONS)
        or _find_results(tex, clauses, _WEAK_RELATIONS)
    )
    edits = [(start, end, format_cloze(1, tex[start:end])) for start, end in spans]
    return splice(tex, edits) if edits else None


def _parse_rows(tex: str) -> Sequence[TexNode]:
    """Return the nodes of `tex`, or those inside it if it is one aligned environment."""
    nodes = parse_tex(tex)
    if (
        len(nodes) == 1
        and isinstance(nodes[0], Environment)
        and _ALIGNED_ENVIRONMENT.fullmatch(nodes[0].name)
    ):
        return nodes[0].children
    return nodes


def _find_consequents(tex: str, nodes: Sequence[TexNode]) -> list[tuple[int, int]]:
    """Return the offsets of all that follows the logical connective of each row."""
    spans = []
    for row in _split_clauses(nodes, splits_rows_only=True):
        relations = _find_relations(row, (_RELATIONS | _WEAK_RELATIONS) - _ARROWS)
        indexes = [
            index
            for index, (token, node) in enumerate(row)
            if token in _IMPLICATIONS or (token and _CONNECTIVE.match(tex, node.start))
        ]
        # An arrow between two relations is an implication, unlike that of a map or a limit.
        if not indexes and relations and not any(it in (":", r"\colon") for it, _ in row):
            arrows = _find_relations(row[: relations[-1]], _ARROWS)
            indexes = [it for it in arrows if it > relations[0] and not _is_limit(row, it)]
        if indexes and (span := _find_side(row[indexes[0] + 1 :])):
            spans.append(span)
    return spans


def _is_limit(row: _Clause, index: int) -> bool:
    """Return True if a separator, and not a relation, ends the side after the arrow at `index`."""
    ends = _SEPARATORS | _RELATIONS | _WEAK_RELATIONS | {r"\text"}
    end = next((it for it, _ in row[index + 1 : index + 200] if it in ends), ",")
    return end in _SEPARATORS or end == r"\text"


def _find_results(
    tex: str, clauses: list[_Clause], relations: frozenset[str]
) -> list[tuple[int, int]]:
    """Return the offsets of the sides to hide in each clause that is no condition and no step."""
    spans: list[tuple[int, int]] = []
    for clause, following in pairwise([*clauses, []]):
        start, indexes = clause[0][1].start, _find_relations(clause, relations)
        is_condition = (
            (clauses[1:] or relations is _WEAK_RELATIONS) and _QUALIFIER.match(tex, start)
        ) or (spans and _RANGE.match(tex, start))
        steps = _find_relations(following, relations)
        is_step = steps and not _find_side(following[: steps[0]])
        if indexes and not (is_condition or is_step):
            spans += _select_sides(tex, clause, indexes)
    return spans


def _select_sides(tex: str, clause: _Clause, indexes: list[int]) -> list[tuple[int, int]]:
    """Select the last side of a long chain, or both bounds of a double inequality."""
    bounds = pairwise([-1, *indexes, len(clause)])
    left, *_, right = sides = [_find_side(clause[start + 1 : end]) for start, end in bounds]
    token, relation = clause[indexes[-1]]
    if not right:
        return []
    if indexes[1:] and token in _NAMINGS and clause[indexes[-2]][0] == "=":
        return list(filter(None, sides[-2:-1]))  # the last side only names the result
    if left and len(sides) == 3 and all(clause[it][0] in _INEQUALITIES for it in indexes):
        return [left, right]
    if len(sides) == 3 and sides[1] and all(clause[it][0] == "=" for it in indexes):
        return [(sides[1][0], right[1])]  # one form would reveal the other
    if left and token in _INEQUALITIES and _TOLERANCE.fullmatch(tex, *right):
        return [(left[0], right[1])]
    # In `x > 0` and `x = y`, the right side alone could be guessed.
    is_guessable = _LONE_SYMBOL.fullmatch(tex[: relation.start]) and (
        _LONE_SYMBOL.fullmatch(tex[right[0] : right[1]])
        or (right[1] - right[0] == 1 and token in _INEQUALITIES)
    )
    return [(relation.start, right[1]) if is_guessable else right]


def _find_relations(clause: _Clause, relations: frozenset[str]) -> list[int]:
    """Return the indexes of `relations` in `clause`, except the arrow of a map `f : X → Y`."""
    colon_index = next((n for n, (it, _) in enumerate(clause) if it == ":"), len(clause))
    return [
        index
        for index, (token, _) in enumerate(clause)
        if token in relations and not (token in _ARROWS and index > colon_index)
    ]


def _find_side(clause: _Clause) -> tuple[int, int] | None:
    """Return the offsets of `clause` without outer spacing, or None if it spans several cells."""
    nodes = _skip_scripts([node for _, node in clause if not isinstance(node, Space)])
    indexes = [index for index, it in enumerate(nodes) if get_token(it) not in _SPACING]
    if not indexes or "&" in map(get_token, nodes[indexes[0] : indexes[-1]]):
        return None
    return nodes[indexes[0]].start, nodes[indexes[-1]].end


def _skip_scripts(nodes: list[TexNode]) -> list[TexNode]:
    r"""Return `nodes` without the scripts of the relation before them, as in `\le_T`."""
    for _ in "_^":
        if not (nodes and get_token(nodes[0]) in ("_", "^") and (taken := take_argument(nodes, 1))):
            break
        _, remainder, index = taken
        nodes = [*filter(None, [remainder]), *nodes[index:]]
    return nodes


def _is_name(text_command: TexNode) -> bool:
    """Return True if the command sets a name such as `rank`, and not words between clauses."""
    nodes = [node for group in get_children(text_command) for node in get_children(group)]
    return len(nodes) == 1 and get_token(nodes[0]) not in _CONJUNCTIONS


def _split_clauses(
    nodes: Sequence[TexNode], *, splits_rows_only: bool = False
) -> Iterator[_Clause]:
    """Yield the nodes of each clause with their tokens, which are empty inside brackets."""
    clause: _Clause = []
    depth = 0
    for node in nodes:
        token = get_token(node)
        depth = max(depth + (token in _OPENERS) - (token in _CLOSERS), 0)
        has_relation = any(it in _RELATIONS or it in _WEAK_RELATIONS for it, _ in clause[:200])
        is_text = token in (r"\text", r"\mbox") and clause and clause[-1][0] in (" ", "\\ ", r"\;")
        is_text = is_text and not any(it in _IMPLICATIONS for it, _ in clause[-4:])
        is_text = is_text and clause[-2:][0][0] not in _RELATIONS and not _is_name(node)
        is_separator = not depth and has_relation and (token in _SEPARATORS or is_text)
        if token == r"\\" or (is_separator and not splits_rows_only):
            yield from [clause] * bool(clause)
            clause = [(token, node)] if token in (r"\forall", r"\text", r"\mbox") else []
        elif clause or not (isinstance(node, Space) or token in _SPACING):
            clause.append(("" if depth else token, node))
    yield from [clause] * bool(clause)
