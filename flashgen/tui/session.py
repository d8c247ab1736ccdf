"""The interactive loop of a study session: show a card, reveal its answer, and read a grade."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flashgen.model.cards import Card, build_card
from flashgen.model.parts import Math, flatten_clozes
from flashgen.study.card_selection import CardSelection, StudyCard
from flashgen.study.days import MINUTE_MS
from flashgen.study.log import AGAIN, GOOD
from flashgen.study.queue import SUSPENDED, RemainingCounts, ReviewQueue
from flashgen.templates.variants import VaryError, is_template
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Characters, walk_nodes
from flashgen.tex.text_mode import find_text_mode_offsets
from flashgen.tui import pages
from flashgen.tui.display import ENTER, Display
from flashgen.tui.pages import GRADE_NAMES, KeyHints, Notice, Question
from flashgen.tui.terminal import GREEN, RED

SPACE, UNDO, SUSPEND, EDIT, QUIT = " ", "u", "s", "e", "q"
_COMMANDS = {UNDO: "undo", SUSPEND: "suspend", EDIT: "edit", QUIT: "quit"}
_REVEAL_HINT = {"Space": "reveal"}
_GRADE_KEYS = {str(grade): grade for grade in GRADE_NAMES}
_MAX_DURATION_MS = 5 * MINUTE_MS  # any longer time is assumed to be idle
_MAX_ECHO_LENGTH = 60
_WORD_COMMANDS = frozenset({"operatorname", "text"})
# By the name of the `Grade`. A retry does not affect the grade.
_RETRY_MESSAGES = {
    "COARSE": "`{}` is right, but too coarse. Give more digits.",
    "UNSIMPLIFIED": "`{}` is not worked out yet. Give its value.",
    "UNREADABLE": "Can't read `{}`. Write it like 1/2, 0.5, x^2 or (1, 2).",
}
_UNDECIDED_MESSAGE = "Could not decide whether `{}` is right. Compare it and grade yourself."


class _FrontResult(NamedTuple):
    """The learner's response to the front of a card."""

    command: str = ""
    suggested_grade: int | None = None
    feedback: Notice = Notice()


class StudySession:
    def __init__(
        self,
        queue: ReviewQueue[StudyCard],
        errors: list[str],
        display: Display,
        reload_cards: Callable[[], CardSelection],
    ) -> None:
        self.errors = list(errors)  # why cards are excluded from `queue`
        self._queue, self._display, self._reload_cards = queue, display, reload_cards
        self._pending_notice = Notice()  # shown on the next page
        self._has_grader = False

    def run(self) -> None:
        study_card, remaining = self._queue.get_next_card()
        if not study_card:
            return
        if self.errors:
            other_count = len(self.errors) - 1
            suffix = f" (and {other_count:,} more, listed when you quit)" if other_count else ""
            self._pending_notice = Notice(f"Left out: {self.errors[0]}{suffix}")
        with self._display.open(), suppress(EOFError, KeyboardInterrupt):
            while (
                key := self._ask_card(study_card, remaining) if study_card else self._show_end()
            ) != QUIT:
                repeated_card = self._handle_command(key, study_card)
                study_card, remaining = self._queue.get_next_card()
                if repeated_card:
                    study_card = self._queue.find_card(repeated_card.card_key) or study_card

    def _handle_command(self, key: str, study_card: StudyCard | None) -> StudyCard | None:
        """Run the command of `key`. Return a card to ask instead of the queue's next card."""
        if key == UNDO:
            return self._undo_action() or study_card
        if key == EDIT and study_card:
            self._edit_card(study_card)
            return study_card
        if key == SUSPEND and study_card:
            self._queue.apply_grade(study_card, SUSPENDED)
            self._pending_notice = Notice(f"Suspended `{study_card.entry.id}`.")
        return None

    def _ask_card(self, study_card: StudyCard, remaining: RemainingCounts) -> str:
        """Return the last key pressed, which may be a command."""
        if not (card := self._build_card(study_card)):
            return ""
        question = Question(card, len(self._queue.actions), remaining)
        start_time = time.monotonic()
        expected = self._get_expected_answer(question)
        command, suggested_grade, feedback = (
            self._read_typed_answer(question, expected) if expected else self._show_front(question)
        )
        if command:
            return command
        grades, hints = dict(_GRADE_KEYS), self._get_command_hints()
        if suggested_grade:
            grades[ENTER] = suggested_grade
            hints = {"Enter": f"grade {GRADE_NAMES[suggested_grade]}", **hints}
        intervals_ms = self._queue.get_intervals_ms(study_card)
        self._display.show_page(
            partial(pages.build_back_page, question, feedback, intervals_ms, suggested_grade, hints)
        )
        key = self._display.read_key([*grades, *_COMMANDS])
        if key in grades:
            duration_ms = min(round((time.monotonic() - start_time) * 1000), _MAX_DURATION_MS)
            self._queue.apply_grade(study_card, grades[key], duration_ms)
        return key

    def _get_expected_answer(self, question: Question) -> str | None:
        formulas = (it.tex for it in flatten_clozes(question.card.back) if isinstance(it, Math))
        if not (self._queue.settings.typing and any(r"\boxed" in tex for tex in formulas)):
            return None
        if not self._has_grader:  # the learner can read the question while the grader loads
            self._display.show_provisional_page(
                partial(pages.build_front_page, question, self._pending_notice, _REVEAL_HINT, False)
            )
            self._has_grader = True
        from flashgen.checker.grading import get_expected_answer

        return get_expected_answer(question.card)

    def _show_front(self, question: Question) -> _FrontResult:
        hints, notice = {**_REVEAL_HINT, **self._get_command_hints()}, self._pop_notice()
        self._display.show_page(partial(pages.build_front_page, question, notice, hints, False))
        key = self._display.read_key([SPACE, ENTER, *_COMMANDS])
        return _FrontResult(key if key in _COMMANDS else "")

    def _read_typed_answer(self, question: Question, expected: str) -> _FrontResult:
        from flashgen.checker.grading import Grade, grade_answer  # imports the math back end

        # An answer may start with `s` or `e`, or with any letter that the card's math uses.
        commands = {UNDO, QUIT} - _collect_math_characters(question.card, expected)
        hints = {"Enter": "check", **_REVEAL_HINT}
        hints |= {key: hint for key, hint in self._get_command_hints().items() if key in commands}
        hints |= {} if QUIT in commands else {"Ctrl-C": "quit"}
        notice, is_retry = self._pop_notice(), False
        while True:
            build_page = partial(pages.build_front_page, question, notice, hints, is_retry)
            self._display.show_page(build_page, has_prompt=True)
            typed = self._display.read_line(commands)
            if not typed or typed in commands:
                return _FrontResult(typed)
            result = grade_answer(typed, expected, question.card.front)
            echo = typed if len(typed) <= _MAX_ECHO_LENGTH else f"{typed[:_MAX_ECHO_LENGTH]}…"
            if result is Grade.RIGHT:
                return _FrontResult("", GOOD, Notice(f"✓ {echo} is right.", GREEN))
            if result is Grade.WRONG:
                return _FrontResult("", AGAIN, Notice(f"✗ {echo} is incorrect.", RED))
            if result is Grade.UNDECIDED:
                return _FrontResult("", None, Notice(_UNDECIDED_MESSAGE.format(echo)))
            notice, is_retry = Notice(_RETRY_MESSAGES[result.name].format(echo)), True

    def _build_card(self, study_card: StudyCard) -> Card | None:
        """Return None, and exclude the note, if no variant of it can be built."""
        note = study_card.file.parse_note(study_card.entry_index)
        if is_template(note):
            from flashgen.checker.engine import build_checked_variant  # imports the math back end

            try:
                note = build_checked_variant(note, self._queue.get_variant_index(study_card))
            except VaryError as error:
                self._queue.cards = [
                    it for it in self._queue.cards if it.note_key != study_card.note_key
                ]
                self.errors.append(f"{study_card.file.path}:{study_card.entry.line}: {error}")
                self._pending_notice = Notice(f"Left out `{study_card.entry.id}`: {error}")
                return None
        return build_card(note, study_card.number)

    def _show_end(self) -> str:
        """Wait for a key, so that the last answer can be undone too."""
        if not self._queue.actions:
            return QUIT
        notices = [self._pop_notice(), Notice("That was the last card for now.", GREEN)]
        key = self._show_message(notices, {UNDO: "undo", QUIT: "quit"})
        return UNDO if key == UNDO else QUIT

    def _show_message(self, notices: list[Notice], hints: KeyHints) -> str:
        self._display.show_page(partial(pages.build_message_page, notices, hints))
        return self._display.read_key([*hints, QUIT, SPACE, ENTER])

    def _undo_action(self) -> StudyCard | None:
        if not self._queue.actions:
            self._pending_notice = Notice("Nothing to undo in this session.")
            return None
        action = self._queue.undo_action()
        self._pending_notice = Notice(f"Undid {GRADE_NAMES.get(action.grade, 'the suspension')}.")
        return action.card

    def _edit_card(self, study_card: StudyCard) -> None:
        from flashgen.tui.editor import run_editor  # imports subprocess

        previous_errors = set(self.errors)
        key = EDIT
        while key == EDIT:
            with self._display.release_terminal():
                message = run_editor(study_card.file.absolute, study_card.entry.line)
                self._pending_notice = Notice(message)
                selection = self._reload_cards()
            self._queue.cards, self._queue.note_keys = selection.cards, selection.keys
            self.errors = list(selection.errors)
            new_errors = [Notice(text, "") for text in self.errors if text not in previous_errors]
            if not new_errors or self._queue.find_card(study_card.card_key):
                return
            notices = [Notice("The card is left out as it stands:", RED), *new_errors]
            key = self._show_message(notices, {EDIT: "edit", "Space": "continue"})
        if key == QUIT:
            raise EOFError

    def _get_command_hints(self) -> KeyHints:
        return {key: hint for key, hint in _COMMANDS.items() if key != UNDO or self._queue.actions}

    def _pop_notice(self) -> Notice:
        notice, self._pending_notice = self._pending_notice, Notice()
        return notice


def _collect_math_characters(card: Card, expected: str) -> set[str]:
    formulas = (part.tex for part in flatten_clozes(card.front) if isinstance(part, Math))
    characters: set[str] = set()
    for tex in (expected, *formulas):
        word_offsets = find_text_mode_offsets(tex, _WORD_COMMANDS)
        for node in walk_nodes(parse_tex(tex)):
            if isinstance(node, Characters) and node.start not in word_offsets:
                characters.update(node.text)
    return characters
