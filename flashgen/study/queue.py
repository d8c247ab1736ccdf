"""Review queues: which card is next, and what an answer records."""

import random
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container, Sequence
from typing import Generic, NamedTuple

from flashgen.study import days
from flashgen.study.log import AGAIN, Event, EventKind
from flashgen.study.plan import LEARN_AHEAD_MS, CardT, DailyPlan, build_daily_plan, select_next_card
from flashgen.study.settings import Settings
from flashgen.study.store import History

SUSPENDED = 0  # the `grade` of a ReviewAction that suspends its card
_CRAM_REPEAT_DISTANCE = 5
_MAX_TIME_ZONE_DIFFERENCE_DAYS = 2


class ReviewAction(NamedTuple, Generic[CardT]):
    card: CardT
    grade: int
    duration_ms: int = 0
    event: Event | None = None  # None if the action was not recorded


class RemainingCounts(NamedTuple):
    new: int
    learning: int
    due: int


class ReviewQueue(ABC, Generic[CardT]):
    def __init__(
        self,
        cards: Sequence[CardT],
        note_keys: Container[str],
        history: History,
        settings: Settings,
    ) -> None:
        """`note_keys` has every note of the collection, including those not in `cards`."""
        self.cards, self.note_keys = cards, note_keys
        self.history, self.settings = history, settings
        self.actions: list[ReviewAction[CardT]] = []  # of this session, without those undone

    @abstractmethod
    def get_next_card(self) -> tuple[CardT | None, RemainingCounts]: ...

    @abstractmethod
    def get_intervals_ms(self, card: CardT) -> dict[int, int]:
        """Return the interval that each grade would give `card`."""

    @abstractmethod
    def get_variant_index(self, card: CardT) -> int:
        """Return the index of the variant to ask, if `card` has `vary`."""

    @abstractmethod
    def apply_grade(self, card: CardT, grade: int, duration_ms: int = 0) -> None: ...

    def undo_action(self) -> ReviewAction[CardT]:
        return self.actions.pop()

    def find_card(self, card_key: str) -> CardT | None:
        return next((card for card in self.cards if card.card_key == card_key), None)


class ScheduledQueue(ReviewQueue[CardT]):
    def get_next_card(self) -> tuple[CardT | None, RemainingCounts]:
        if self.actions:  # the history has just been read for the first card
            self.history.read_changed_files()  # another session may be running
        now_ms = days.get_current_time_ms()
        plan = self.build_plan(now_ms)
        learning_count = sum(end_ms <= now_ms + LEARN_AHEAD_MS for end_ms, _ in plan.learning)
        previous = self.actions[-1].card if self.actions else None
        remaining = RemainingCounts(len(plan.new), learning_count, len(plan.due))
        return select_next_card(plan, now_ms, previous), remaining

    def get_intervals_ms(self, card: CardT) -> dict[int, int]:
        return {
            grade: answer.step_end_ms - answer.time
            if answer.step_end_ms
            else (answer.due - answer.day) * days.DAY_MS
            for grade, answer in self._preview_answers(card).items()
        }

    def get_variant_index(self, card: CardT) -> int:
        return self.history.get_state(card.card_key).review_count

    def apply_grade(self, card: CardT, grade: int, duration_ms: int = 0) -> None:
        self.history.read_changed_files()
        if grade == SUSPENDED:
            event = self._make_event(card, EventKind.SUSPEND)
        else:
            event = self._preview_answers(card)[grade]._replace(duration_ms=duration_ms)
        event = self.history.record_event(event)
        self.actions.append(ReviewAction(card, grade, duration_ms, event))

    def undo_action(self) -> ReviewAction[CardT]:
        card, _, _, event = self.actions[-1]
        assert event
        undo_event = self._make_event(card, EventKind.UNDO)._replace(undone_time=event.time)
        self.history.record_event(undo_event)
        return super().undo_action()

    def resume_cards(self) -> int:
        """Resume suspended cards, make cards answered in the future due, and return the count."""
        today = self._get_today()
        count = 0
        for card in self.cards:
            state = self.history.get_state(card.card_key)
            if state.is_suspended:
                self.history.record_event(self._make_event(card, EventKind.RESUME))
            if is_future := state.last_answer_day > today + _MAX_TIME_ZONE_DIFFERENCE_DAYS:
                self.history.record_event(self._make_event(card, EventKind.DUE)._replace(due=today))
            count += state.is_suspended or is_future
        return count

    def find_future_answer_day(self) -> int | None:
        """Return the day of the latest answer if it is in the future in every time zone."""
        max_day = self._get_today() + _MAX_TIME_ZONE_DIFFERENCE_DAYS
        states = self.history.states.items()
        future_days = {
            key: it.last_answer_day for key, it in states if it.last_answer_day > max_day
        }
        keys = (card.card_key for card in self.cards if card.card_key in future_days)
        return max((future_days[key] for key in keys), default=None)

    def build_plan(self, now_ms: int) -> DailyPlan[CardT]:
        states = self.history.states
        return build_daily_plan(self.cards, self.note_keys, states, now_ms, self.settings)

    def _preview_answers(self, card: CardT) -> dict[int, Event]:
        from flashgen.study.scheduler import preview_answers  # the first question needs no fsrs

        events = self.history.get_events(card.card_key)
        return preview_answers(card.card_key, events, days.get_current_time_ms(), self.settings)

    def _get_today(self) -> int:
        return days.get_study_day(days.get_current_time_ms(), self.settings.day_starts)

    def _make_event(self, card: CardT, kind: EventKind) -> Event:
        return Event(card.card_key, days.get_current_time_ms(), kind, self._get_today())


class CramQueue(ReviewQueue[CardT]):
    """Asks each card once in random order, repeats a card graded Again, and records nothing."""

    def __init__(
        self,
        cards: Sequence[CardT],
        note_keys: Container[str],
        history: History,
        settings: Settings,
    ) -> None:
        super().__init__(cards, note_keys, history, settings)
        active_cards = [card for card in cards if not history.get_state(card.card_key).is_suspended]
        random.shuffle(active_cards)
        active_cards.sort(key=lambda card: card.number)  # separates siblings
        self._initial_order = [card.card_key for card in active_cards]
        self._first_variant_index = random.randrange(10**6)

    def get_next_card(self) -> tuple[CardT | None, RemainingCounts]:
        order = deque(self._initial_order)
        for action in self.actions:
            order.remove(action.card.card_key)
            if action.grade == AGAIN:
                order.insert(_CRAM_REPEAT_DISTANCE, action.card.card_key)
        cards_by_key = {card.card_key: card for card in self.cards}
        keys = [key for key in order if key in cards_by_key]
        failed_count = len({action.card.card_key for action in self.actions}.intersection(keys))
        remaining = RemainingCounts(0, failed_count, len(keys) - failed_count)
        return cards_by_key[keys[0]] if keys else None, remaining

    def get_intervals_ms(self, card: CardT) -> dict[int, int]:
        return {}

    def get_variant_index(self, card: CardT) -> int:
        return self._first_variant_index + len(self.actions)

    def apply_grade(self, card: CardT, grade: int, duration_ms: int = 0) -> None:
        self.actions.append(ReviewAction(card, grade, duration_ms))
