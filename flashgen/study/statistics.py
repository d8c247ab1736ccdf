"""The statistics that `flashgen stats` reports."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple

from flashgen.core.files import get_natural_sort_key
from flashgen.study import days
from flashgen.study.card_state import get_effective_events
from flashgen.study.log import AGAIN, Event, EventKind
from flashgen.study.plan import CardT
from flashgen.study.queue import ScheduledQueue

RECENT_DAYS = 30
_MAX_HARDEST_CARD_COUNT = 10


class CardCounts(NamedTuple):
    """The field names are keys of the JSON output."""

    cards: int
    new: int
    due: int
    learning: int  # in a step that has not ended
    suspended: int
    left_out: int
    reviews: int
    # The fraction of cards recalled at their first answer of a day; None without such answers.
    retention: float | None
    recent_retention: float | None


class LapseCount(NamedTuple, Generic[CardT]):
    card: CardT
    lapses: int
    reviews: int


class Statistics(NamedTuple, Generic[CardT]):
    today: int
    total: CardCounts
    decks: dict[str, CardCounts]
    new_today: int
    streak: int
    answers_by_day: Counter[int]
    forecast: Counter[int]  # review counts by due day
    hardest: list[LapseCount[CardT]]
    suspended: list[CardT]


def compute_statistics(
    queue: ScheduledQueue[CardT], invalid_cards: Sequence[CardT], get_deck: Callable[[CardT], str]
) -> Statistics[CardT]:
    """Summarize the cards of `queue`, and the `invalid_cards` that it excludes for errors."""
    now_ms, history = days.get_current_time_ms(), queue.history
    today = days.get_study_day(now_ms, queue.settings.day_starts)
    plan = queue.build_plan(now_ms)
    statuses = {card.card_key: "due" for card in plan.due}
    statuses |= {
        card.card_key: "due" if end <= now_ms else "learning" for end, card in plan.learning
    }
    counters = defaultdict[str, Counter[str]](Counter)
    answers_by_day = Counter[int]()
    hardest, suspended = [], []
    counted_keys = set()  # cards with a duplicate id share one history
    for index, card in enumerate([*queue.cards, *invalid_cards]):
        counter, state = counters[get_deck(card)], history.get_state(card.card_key)
        counter["cards"] += 1
        if index >= len(queue.cards):
            counter["left_out"] += 1
        elif state.is_suspended:
            counter["suspended"] += 1
            suspended.append(card)
        else:
            counter[statuses.get(card.card_key, "later") if state.due else "new"] += 1
        if state.review_count and card.card_key not in counted_keys:
            counted_keys.add(card.card_key)
            events = history.get_events(card.card_key)
            if lapses := _count_answers(events, today, counter, answers_by_day):
                hardest.append(LapseCount(card, lapses, state.review_count))
    hardest.sort(key=lambda entry: (-entry.lapses, entry.reviews))
    deck_names = sorted(counters, key=get_natural_sort_key)
    return Statistics(
        today=today,
        total=_sum_counters(counters.values()),
        decks={deck: _sum_counters([counters[deck]]) for deck in deck_names},
        new_today=len(plan.new),
        streak=_compute_streak(answers_by_day, today),
        answers_by_day=answers_by_day,
        forecast=plan.future_reviews + Counter({today: len(statuses)}),
        hardest=hardest[:_MAX_HARDEST_CARD_COUNT],
        suspended=suspended,
    )


def _count_answers(
    events: Sequence[Event], today: int, counter: Counter[str], answers_by_day: Counter[int]
) -> int:
    """Add one card's `events` to `counter` and `answers_by_day`, and return its lapse count."""
    lapses = previous_day = 0
    for event in get_effective_events(events):
        if event.kind == EventKind.RESET:
            previous_day = 0
        elif event.kind == EventKind.ANSWER:
            counter["reviews"] += 1
            answers_by_day[event.day] += 1
            if 0 < previous_day < event.day:
                outcome = "forgotten" if event.grade == AGAIN else "recalled"
                counter[outcome] += 1
                counter[f"recently {outcome}"] += event.day > today - RECENT_DAYS
                lapses += event.grade == AGAIN
            previous_day = event.day
    return lapses


def _sum_counters(counters: Iterable[Counter[str]]) -> CardCounts:
    total = sum(counters, Counter[str]())

    def compute_retention(recalled: int, forgotten: int) -> float | None:
        return round(recalled / (recalled + forgotten), 4) if recalled + forgotten else None

    return CardCounts(
        total["cards"], total["new"], total["due"], total["learning"], total["suspended"],
        total["left_out"], total["reviews"],
        compute_retention(total["recalled"], total["forgotten"]),
        compute_retention(total["recently recalled"], total["recently forgotten"]),
    )  # fmt: skip


def _compute_streak(answers_by_day: Counter[int], today: int) -> int:
    """Count consecutive days with answers that end on `today` or the day before."""
    last_day = day = today if answers_by_day[today] else today - 1
    while answers_by_day[day]:
        day -= 1
    return last_day - day
