"""Formatting of durations, and of the messages about what is due next."""

from flashgen.core.strings import format_count
from flashgen.study import days
from flashgen.study.days import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from flashgen.study.plan import CardT, select_next_card
from flashgen.study.queue import ReviewQueue, ScheduledQueue

_UNITS_MS = {"y": 365 * DAY_MS, "mo": 30 * DAY_MS, "d": DAY_MS, "h": HOUR_MS, "m": MINUTE_MS}


def format_interval(interval_ms: int) -> str:
    """Return a short form such as `10m`, `3d` or `1.5mo`."""
    for unit, unit_ms in _UNITS_MS.items():
        if interval_ms >= unit_ms:
            decimals = 1 if unit in ("y", "mo", "h") and interval_ms < 10 * unit_ms else 0
            return f"{round(interval_ms / unit_ms, decimals):g}{unit}"
    return f"{interval_ms // SECOND_MS}s"


def format_duration(duration_ms: int) -> str:
    if duration_ms >= 2 * HOUR_MS:
        return format_count(round(duration_ms / HOUR_MS), "hour")
    if duration_ms >= MINUTE_MS:
        return format_count(round(duration_ms / MINUTE_MS), "minute")
    return format_count(max(round(duration_ms / SECOND_MS), 1), "second")


def format_suspended_count(count: int) -> str:
    return f"{format_count(count, 'card')} suspended, until `flashgen quiz --resume`."


def describe_schedule(queue: ReviewQueue[CardT]) -> list[str]:
    """Return the sentences that end a session."""
    if not isinstance(queue, ScheduledQueue):
        return ["Cramming leaves the schedule as it was."]
    now_ms = days.get_current_time_ms()
    today, plan = days.get_study_day(now_ms, queue.settings.day_starts), queue.build_plan(now_ms)
    ended_step_count = sum(end_ms <= now_ms for end_ms, _ in plan.learning)
    if ready_count := len(plan.due) + len(plan.new) + ended_step_count:
        return [f"{format_count(ready_count, 'card')} left for today."]
    sentences = []
    if plan.learning:
        delay = format_duration(plan.learning[0][0] - now_ms)
        sentences.append(f"The next card is due in {delay}.")
    elif plan.future_reviews:
        day = min(plan.future_reviews)
        delay = f"in {day - today:,} days, on {days.format_day(day)}"
        delay = "tomorrow" if day == today + 1 else delay
        sentences.append(f"Next: {format_count(plan.future_reviews[day], 'card')} due {delay}.")
    if plan.deferred_new_count:
        limit = f"the limit is {queue.settings.new:,} a day (see `--new`)"
        reason = limit if plan.is_new_limit_reached else "siblings come on different days"
        new_cards = format_count(plan.deferred_new_count, "new card")
        sentences.append(f"{new_cards} to come later: {reason}.")
    if not queue.actions and not select_next_card(plan, now_ms, None):
        sentences.insert(0, "Nothing is due.")
        if count := sum(
            queue.history.get_state(card.card_key).is_suspended for card in queue.cards
        ):
            sentences.append(format_suspended_count(count))
    return sentences
