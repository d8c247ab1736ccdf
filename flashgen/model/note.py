"""A note: one entry of a card file, which gives the learner one or more cards."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from flashgen.core.media import MediaFile
from flashgen.core.source_text import SourceText
from flashgen.model.data_nodes import DataNode
from flashgen.model.parts import Field

if TYPE_CHECKING:
    from flashgen.algebra.environment import Definitions
    from flashgen.tex.macros import Macros


class Note(Struct, frozen=True):
    id: str
    has_id: bool  # False while the id is only derived from the question, and not in the file
    line: int  # this and all other positions are relative to the note, if the workspace made it
    column: int
    deck: str
    tags: tuple[str, ...]
    is_cloze: bool
    reverse: bool
    question: Field  # of a cloze note, its text
    answer: Field  # of a cloze note, empty
    extra: Field
    macros: "Macros"
    media: Mapping[str, MediaFile] = {}  # by `Media.target`; filled in by the workspace
    given: tuple[Field, ...] = ()  # these three hold one `Math` each
    verify: tuple[Field, ...] = ()
    where: tuple[Field, ...] = ()
    vary: tuple[tuple[SourceText, DataNode], ...] = ()
    plot: DataNode | None = None
    ignore: tuple[SourceText, ...] = ()  # names of rules
    definitions: tuple[tuple[str, str], ...] = ()  # each name with one form of its formula
    task: SourceText | None = None  # overrides the recognition of the question's task
    is_draft: bool = False
    source: str = ""  # where it was generated from, as `path:line`
    # Of a variant: its names' values, and the drawn ones as text for messages.
    values: "Definitions" = {}
    drawn: str = ""

    @property
    def shown(self) -> tuple[Field, Field, Field]:
        return self.question, self.answer, self.extra
