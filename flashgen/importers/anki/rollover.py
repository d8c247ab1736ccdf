"""The hour at which Anki's day starts, inferred from a package that does not store it."""

from collections import Counter
from datetime import datetime

from flashgen.importers.anki.collection import TYPE_REVIEW, Collection
from flashgen.importers.anki.reviews import VALID_TIMES_MS

_MIN_REVIEW_COUNT = 3


def infer_rollover_hour(collection: Collection, default_hour: int) -> int:
    """Return `default_hour`, unless another hour fits the cards' schedules far better.

    A review card's due day minus its interval is the study day of its last answer. If that is
    the day before the answer's calendar date, the rollover is later than the answer's hour.
    """
    mismatch_counts: Counter[int] = Counter()  # by candidate hour
    for card in (card for cards in collection.cards.values() for card in cards):
        for last in collection.reviews.get(card.id, [])[-1:]:
            is_scheduled = last.grade and last.interval == card.interval_days
            if card.type == TYPE_REVIEW and is_scheduled and last.time_ms in VALID_TIMES_MS:
                time = datetime.fromtimestamp(last.time_ms / 1000)
                day_offset = collection.creation_day + card.due - last.interval - time.toordinal()
                mismatches = {0: range(time.hour + 1, 24), -1: range(time.hour + 1)}
                mismatch_counts.update(mismatches.get(day_offset, ()))
    best = min(range(24), key=lambda hour: (mismatch_counts[hour], abs(hour - default_hour)))
    threshold = max(_MIN_REVIEW_COUNT, 4 * mismatch_counts[best])
    return best if mismatch_counts[default_hour] >= threshold else default_hour
