"""The lossless TeX syntax tree.

Every node covers `source[start:end]`, and siblings cover their parent's content without gaps.
Scripts, `\\left` and `\\right`, `&` and `\\\\` are ordinary siblings: consumers attach them.
"""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from flashgen.tex.commands import get_signature


class Characters(msgspec.Struct, frozen=True, gc=False):
    """A run of ASCII letters, a run of ASCII digits, or one other character.

    The text is `}` for an unmatched brace, and `{` only past the depth limit.
    """

    start: int
    end: int
    text: str


class Space(msgspec.Struct, frozen=True, gc=False):
    start: int
    end: int


class Comment(msgspec.Struct, frozen=True, gc=False):
    """From `%` through the line break.

    `%` is `Characters` instead on the last line, after a number, and in a text or raw argument.
    """

    start: int
    end: int


class Group(msgspec.Struct, frozen=True, gc=False):
    """`{...}`, an optional argument `[...]`, or an argument that has no delimiters."""

    start: int
    end: int
    children: "tuple[TexNode, ...]"
    is_closed: bool = True
    is_delimited: bool = True

    @property
    def inner_start(self) -> int:
        return self.start + self.is_delimited

    @property
    def inner_end(self) -> int:
        return self.end - (self.is_delimited and self.is_closed)


class Command(msgspec.Struct, frozen=True, gc=False):
    """A command and the arguments that its signature takes. Missing arguments are omitted."""

    start: int
    end: int
    name: str  # without the backslash
    arguments: tuple[Group, ...] = ()
    option: Group | None = None
    is_starred: bool = False
    second_option: Group | None = None

    @property
    def name_end(self) -> int:
        return self.start + 1 + len(self.name)


class Environment(msgspec.Struct, frozen=True, gc=False):
    r"""`\begin{name}...\end{name}`. An unmatched `\end` is a `Command`."""

    start: int
    end: int
    name: str
    arguments: tuple[Group, ...]
    children: "tuple[TexNode, ...]"
    is_closed: bool = True
    option: Group | None = None


TexNode = Characters | Space | Comment | Group | Command | Environment
BLANK_TYPES = frozenset({Space, Comment})
_LEAF_TYPES = BLANK_TYPES | {Characters}


def get_children(node: TexNode) -> Sequence[TexNode]:
    """Return the nodes directly inside `node`, arguments included, in source order."""
    if isinstance(node, Group):
        return node.children
    if isinstance(node, Command):
        if node.option is None:
            return node.arguments
        groups = filter(None, (node.option, node.second_option, *node.arguments))
        return sorted(groups, key=lambda group: group.start)
    if isinstance(node, Environment):
        return (*filter(None, [node.option]), *node.arguments, *node.children)
    return ()


def has_all_arguments(command: Command) -> bool:
    """Return True if every required argument of `command` is present and closed."""
    required_count = sum(kind not in "os" for kind in get_signature(command.name))
    return sum(group.is_closed for group in command.arguments) >= required_count


def walk_nodes(nodes: Iterable[TexNode]) -> Iterator[TexNode]:
    """Yield `nodes` and all their descendants, in pre-order."""
    for node in nodes:
        yield node
        if type(node) not in _LEAF_TYPES and (children := get_children(node)):
            yield from walk_nodes(children)


def skip_spaces(nodes: Sequence[TexNode], index: int) -> int:
    """Return the first index from `index` on that holds neither a space nor a comment."""
    while index < len(nodes) and type(nodes[index]) in BLANK_TYPES:
        index += 1
    return index


def take_argument(
    nodes: Sequence[TexNode], index: int
) -> tuple[Group, Characters | None, int] | None:
    """Take one TeX argument from `nodes[index:]`, or return None if only spaces remain.

    Return the argument, the remainder of a run that was split, and the index of the next node.
    After the `^` of `x^23`, the argument holds `2` and the remainder is `3`.
    """
    index = skip_spaces(nodes, index)
    if index >= len(nodes):
        return None
    node, remainder = nodes[index], None
    if isinstance(node, Group):
        return node, None, index + 1
    if isinstance(node, Characters) and len(node.text) > 1:
        remainder = Characters(node.start + 1, node.end, node.text[1:])
        node = Characters(node.start, node.start + 1, node.text[0])
    return Group(node.start, node.end, (node,), is_delimited=False), remainder, index + 1


def get_token(node: TexNode) -> str:
    r"""Return the text that identifies `node`: `x`, `\frac`, `\begin`, `{`, or a space."""
    if isinstance(node, Characters):
        return node.text
    if isinstance(node, Command):
        return f"\\{node.name}"
    return "{" if isinstance(node, Group) else r"\begin" if isinstance(node, Environment) else " "
