"""The interface of a quiz display, and its line-based implementation for pipes."""

import re
import sys
from collections import deque
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

import click

from flashgen.core.strings import sanitize_text
from flashgen.tui.pages import PageBuilder
from flashgen.tui.terminal import detect_capabilities

ENTER = "enter"
# Such as ` 3 3q`. A digit must start the line or follow a space, so `42` is not two grades.
_KEY_SEQUENCE = re.compile(r"[1-4]?(?: [1-4]?|[uq])*")


class Display(Protocol):
    """The read methods raise EOFError at the end of the input."""

    def open(self) -> AbstractContextManager[object]: ...

    def release_terminal(self) -> AbstractContextManager[object]:
        """Restore the terminal temporarily, for another program."""

    def show_page(self, build_page: PageBuilder, *, has_prompt: bool = False) -> None: ...

    def show_provisional_page(self, build_page: PageBuilder) -> None:
        """Show a page until the next one, if the display can replace it."""

    def read_key(self, accepted_keys: Collection[str]) -> str: ...

    def read_line(self, commands: Collection[str]) -> str:
        """Return a typed answer, one of `commands`, or "" to reveal the answer."""


class LineDisplay:
    def __init__(self, *, color: bool) -> None:
        self._terminal = detect_capabilities(color=color)
        self._pending_input: deque[str] = deque()

    def open(self) -> AbstractContextManager[object]:
        return nullcontext()

    def release_terminal(self) -> AbstractContextManager[object]:
        return nullcontext()

    def show_page(self, build_page: PageBuilder, *, has_prompt: bool = False) -> None:
        header, body, footer, repeated_line_count = build_page(self._terminal)
        blocks = [[] if repeated_line_count else header, body[repeated_line_count:], footer]
        click.echo("".join("\n".join(block) + "\n\n" for block in blocks if block), nl=False)

    def show_provisional_page(self, build_page: PageBuilder) -> None:
        pass

    def read_key(self, accepted_keys: Collection[str]) -> str:
        while (key := self._read_input().strip(" ").lower() or " ") not in accepted_keys:
            if key not in (" ", ENTER):
                click.echo(sanitize_text(f"`{key[:40]}` does nothing here."), err=True)
        return key

    def read_line(self, commands: Collection[str]) -> str:
        line = self._read_input(is_answer=True)
        return "" if line == ENTER else line.strip()

    def _read_input(self, *, is_answer: bool = False) -> str:
        if not self._pending_input:
            if not (line := sys.stdin.readline()):
                raise EOFError
            line = line.removeprefix("\ufeff").rstrip("\r\n")
            is_keys = _KEY_SEQUENCE.fullmatch(line) and not (is_answer and line[:1].isalnum())
            self._pending_input.extend((line or [ENTER]) if is_keys else [line])
        return self._pending_input.popleft()
