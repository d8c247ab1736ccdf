"""The cards that remain for today. The plan is recomputed from the history before each card."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from operator import itemgetter
from typing import Generic, NamedTuple, Protocol, TypeVar

from flashgen.study.card_state import NEW_CARD_STATE, CardState
from flashgen.study.days import MINUTE_MS, get_study_day
from flashgen.study.settings import Settings

LEARN_AHEAD_MS = 20 * MINUTE_MS  # a step may end this much early if no other card is due


class SchedulableCard(Protocol):
    @property
    def card_key(self) -> str:
        """The card key in the history."""

    @property
    def note_key(self) -> str:
        """The note key, which sibling cards share."""

    @property
    def number(self) -> int:
        """The card's number in its note."""


CardT = TypeVar("CardT", bound=SchedulableCard)


class DailyPlan(NamedTuple, Generic[CardT]):
    """Each list is in the order of presentation."""

    learning: list[tuple[int, CardT]]  # each with the Unix time in ms at which its step ends
    due: list[CardT]
    new: list[CardT]
    future_reviews: Counter[int]  # by study day, after today
    deferred_new_count: int
    is_new_limit_reached: bool


def build_daily_plan(
    cards: Iterable[CardT],
    note_keys: Container[str],
    states: Mapping[str, CardState],
    now_ms: int,
    settings: Settings,
) -> DailyPlan[CardT]:
    """Plan `cards`. The daily limit of new cards is shared by all notes in `note_keys`."""
    today = get_study_day(now_ms, settings.day_starts)
    answered_today = [key for key, state in states.items() if state.last_answer_day == today]
    new_card_quota = settings.new - sum(
        states[key].first_answer_day == today and _get_note_key(key) in note_keys
        for key in answered_today
    )
    # One card per note per day, because a card reveals the answers of its siblings.
    card_by_note = {_get_note_key(key): key for key in answered_today}
    learning, due, new = [], [], []
    future_reviews = Counter[int]()
    for card in cards:
        state = states.get(card.card_key, NEW_CARD_STATE)
        if state.is_suspended:
            continue
        if not state.due:
            new.append(card)
        elif state.step_end_ms and (
            state.due <= today or state.step_end_ms <= now_ms + LEARN_AHEAD_MS
        ):
            learning.append((state.step_end_ms, card))
            card_by_note[card.note_key] = card.card_key
        elif state.due <= today:
            due.append((state.due, card.card_key, card))
        else:
            future_reviews[state.due] += 1
    learning.sort(key=itemgetter(0))
    # Card keys are hashes, so sorting by them shuffles the reviews of one due date.
    due.sort(key=itemgetter(1))
    due.sort(key=itemgetter(0))
    due_today = [
        card
        for _, card_key, card in due
        if card_by_note.setdefault(card.note_key, card_key) == card_key
    ]
    if buried_count := len(due) - len(due_today):
        future_reviews[today + 1] += buried_count
    new_today: list[CardT] = []
    for card in new:
        if len(new_today) >= new_card_quota:
            break
        if card_by_note.setdefault(card.note_key, card.card_key) == card.card_key:
            new_today.append(card)
    deferred_count, is_limit_reached = len(new) - len(new_today), len(new_today) >= new_card_quota
    return DailyPlan(
        learning, due_today, new_today, future_reviews, deferred_count, is_limit_reached
    )


def select_next_card(plan: DailyPlan[CardT], now_ms: int, previous: CardT | None) -> CardT | None:
    if plan.learning and plan.learning[0][0] <= now_ms:
        return plan.learning[0][1]
    if plan.due or plan.new:
        return (plan.due or plan.new)[0]
    upcoming = [card for end_ms, card in plan.learning if end_ms <= now_ms + LEARN_AHEAD_MS]
    # Repeat the previous card only if there is no other.
    return next((card for card in upcoming if card != previous), upcoming[0] if upcoming else None)


def _get_note_key(card_key: str) -> str:
    return card_key.partition("/")[0]
