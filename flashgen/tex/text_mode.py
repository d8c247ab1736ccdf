r"""Text inside a formula, as in `\text{}`, where Anki's MathJax interprets no command."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgen.tex.commands import TEXT_COMMANDS
from flashgen.tex.offsets import find_commands
from flashgen.tex.syntax import Group, TexNode, get_children, get_token

ESCAPED_CHARACTERS = frozenset("%_&#")
_MATH_CLOSERS = {"$": "$", r"\(": r"\)"}


class EmbeddedMath(NamedTuple):
    """A formula inside text. `closer` is None if the formula is unclosed."""

    opener: TexNode
    nodes: Sequence[TexNode]
    closer: TexNode | None


def split_embedded_math(nodes: Sequence[TexNode]) -> Iterator[TexNode | EmbeddedMath]:
    """Yield text-mode siblings, with each `$...$` among them combined into one item."""
    remaining = iter(nodes)
    for node in remaining:
        if closing_token := _MATH_CLOSERS.get(get_token(node)):
            content, closer = [], None
            for following in remaining:
                if get_token(following) == closing_token:
                    closer = following
                    break
                content.append(following)
            yield EmbeddedMath(node, content, closer)
        else:
            yield node


def find_arguments(tex: str, names: frozenset[str]) -> Iterator[Group]:
    """Yield the braced first argument of each outermost call of a command in `names`."""
    end = 0
    for command in find_commands(tex):
        if command.name in names and command.start >= end:
            yield from (group for group in command.arguments[:1] if group.is_delimited)
            end = command.end


def find_text_mode_offsets(tex: str, names: frozenset[str] = TEXT_COMMANDS) -> set[int]:
    """Return the offsets in the arguments of `names`, braces included, outside embedded math."""
    offsets: set[int] = set()
    for argument in find_arguments(tex, names):
        offsets.update(range(argument.start, argument.end))
        stack: list[TexNode] = [argument]
        while stack:
            for item in split_embedded_math(get_children(stack.pop())):
                if isinstance(item, EmbeddedMath):
                    end = (item.closer or argument).end
                    offsets.difference_update(range(item.opener.start, end))
                else:
                    stack.append(item)
    return offsets


def move_escapes_to_math_mode(tex: str) -> str:
    r"""Rewrite `\text{5\%}` as `\text{5$\%$}`, which every MathJax shows without a backslash."""
    starts = {command.start for command in find_commands(tex) if command.name in ESCAPED_CHARACTERS}
    if not starts:
        return tex
    starts &= find_text_mode_offsets(tex)
    characters = list(tex)
    for start in starts:  # adjacent escapes share one pair of dollar signs
        characters[start] = "$" * (start - 2 not in starts) + "\\"
        characters[start + 1] += "$" * (start + 2 not in starts)
    return "".join(characters)
