"""The interactive loop of `flashgen review`."""

from collections import Counter
from contextlib import suppress
from enum import Enum
from functools import partial

from flashgen.core.errors import FlashgenError
from flashgen.generator.review_page import build_review_page
from flashgen.generator.review_queue import PendingDraft, ReviewQueue
from flashgen.tui.display import Display
from flashgen.tui.editor import run_editor
from flashgen.tui.pages import Notice


class Decision(Enum):
    """The value is its key."""

    ACCEPT = "a"
    REJECT = "r"
    SKIP = "s"


_HINTS = {"a": "accept", "e": "edit", "r": "reject", "s": "skip", "u": "undo", "q": "quit"}


class ReviewSession:
    def __init__(self, queue: ReviewQueue, display: Display) -> None:
        self._queue = queue
        self._display = display
        self._decisions: list[Decision] = []

    def run(self) -> Counter[Decision]:
        """Return the number of drafts with each decision."""
        notice = Notice()
        with self._display.open(), suppress(EOFError, KeyboardInterrupt):
            # Accepted and rejected drafts leave the queue, so only skipped ones are passed over.
            while drafts := self._queue.drafts[self._decisions.count(Decision.SKIP) :]:
                count = len(self._decisions)
                title = f"Draft {count + 1} of {count + len(drafts)}"
                self._display.show_page(
                    partial(build_review_page, drafts[0], title, notice, _HINTS)
                )
                if (key := self._display.read_key(_HINTS)) == "q":
                    break
                try:
                    notice = Notice(self._handle_key(key, drafts[0]))
                except FlashgenError as error:
                    notice = Notice(str(error))
                    self._queue.reload_files()
        return Counter(self._decisions)

    def _handle_key(self, key: str, draft: PendingDraft) -> str:
        """Return a message for the next page, or an empty string."""
        if key == "e":
            with self._display.release_terminal():
                message = run_editor(draft.file.absolute, draft.entry.line)
            self._queue.reload_files()
            return message
        if key == "u":
            if self._decisions[-1:] != [Decision.SKIP]:
                self._queue.undo_decision()
            self._decisions.pop()
            return ""
        decision = Decision(key)
        if decision is Decision.ACCEPT and not self._queue.accept_drafts([draft]):
            return "A draft with an error can't be accepted. Edit it or reject it."
        if decision is Decision.REJECT:
            self._queue.reject_draft(draft)
        self._decisions.append(decision)
        return ""
