"""A card that a rule proposes."""

from typing import Literal, NamedTuple

from flashgen.generator.reading.blocks import Block


class Draft(NamedTuple):
    """The fields are masked text. A draft without an answer is a cloze."""

    kind: Literal["definition", "theorem", "formula", "example", "assertion"]
    block: Block
    line: int
    question: str
    answer: str = ""
    extra: str = ""
    term: str = ""  # what it defines or names
    source_text: str = ""  # of a weak rule's draft, which is dropped if another one quotes it
