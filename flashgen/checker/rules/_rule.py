"""The definition of a lint rule."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flashgen.core.diagnostic import Diagnostic
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Prose


class Example(NamedTuple):
    """Two versions of an `answer`: one that violates the rule, and one that violates none."""

    description: str
    incorrect: str
    correct: str


class LintRule(NamedTuple):
    """`check` receives each formula and each piece of prose that a note displays."""

    name: str
    summary: str
    examples: tuple[Example, ...]
    check: Callable[[Note, Field, Math | Prose], Iterable[Diagnostic]]
