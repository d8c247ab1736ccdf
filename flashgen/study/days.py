"""Study days. A study day starts at the rollover hour, local time, and is a `date.toordinal()`."""

import time
from datetime import date, datetime, timedelta

DEFAULT_ROLLOVER_HOUR = 4  # as in Anki
SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS = 1_000, 60_000, 3_600_000, 86_400_000


def get_study_day(time_ms: int, rollover_hour: int = DEFAULT_ROLLOVER_HOUR) -> int:
    """Return the study day of the Unix time `time_ms` in the local time zone."""
    return (datetime.fromtimestamp(time_ms / 1000) - timedelta(hours=rollover_hour)).toordinal()


def format_day(day: int) -> str:
    return date.fromordinal(day).isoformat()


def get_current_time_ms() -> int:
    """Return the Unix time in milliseconds."""
    return time.time_ns() // 1_000_000
