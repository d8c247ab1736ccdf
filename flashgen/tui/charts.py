"""The charts and tables of `flashgen stats`."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import ceil

from flashgen.core.strings import format_count, sanitize_text
from flashgen.render.cells import measure_cells
from flashgen.render.terminal.runs import BOLD, DIM, Run
from flashgen.study.card_selection import StudyCard
from flashgen.study.statistics import RECENT_DAYS, CardCounts, Statistics
from flashgen.tui.terminal import BLUE, GREEN, TerminalCapabilities

_SHADES = "░▒▓█"
_WEEKDAY_LABELS = ("Mon", "", "Wed", "", "Fri", "", "Sun")
_FORECAST_WEEKS = 4
_MAX_SUSPENDED_COUNT = 10


def render_statistics(
    statistics: Statistics[StudyCard], terminal: TerminalCapabilities, height: int | None
) -> str:
    """If the report does not fit in `height` rows, the totals come last, so they stay visible."""
    sections = [
        _render_totals(statistics, terminal),
        _render_calendar(statistics, terminal),
        _render_forecast(statistics, terminal),
        _render_decks(statistics.decks, terminal),
        _render_hardest(statistics, terminal),
        _render_suspended(statistics.suspended, terminal),
    ]
    totals, *details = filter(None, map("\n".join, sections))
    report = "\n\n".join([totals, *details])
    if height and report.count("\n") + 3 > height:  # the shell's prompt takes up to two rows
        return "\n\n".join([*details, totals])
    return report


def _render_totals(
    statistics: Statistics[StudyCard], terminal: TerminalCapabilities
) -> Iterator[str]:
    total, today = statistics.total, statistics.today
    others = {"learning": total.learning, "suspended": total.suspended, "left out": total.left_out}
    runs = [
        Run(format_count(total.cards, "card"), BOLD),
        Run(f"{total.new:,} new", BLUE),
        Run(f"{total.due:,} due", GREEN),
        *(Run(f"{count:,} {label}") for label, count in others.items() if count),
        Run(format_count(total.reviews, "review")),
    ]
    yield from terminal.wrap_groups([[run] for run in runs])
    answers = format_count(statistics.answers_by_day[today], "answer")
    remaining = format_count(statistics.forecast[today] + statistics.new_today, "card")
    yield from terminal.wrap_text(f"Today: {answers} given, {remaining} to go.")


def _render_calendar(
    statistics: Statistics[StudyCard], terminal: TerminalCapabilities
) -> Iterator[str]:
    """Render a heat map of the answer counts, with one column per week."""
    today, counts = statistics.today, statistics.answers_by_day
    if not counts:
        return
    monday = today - date.fromordinal(today).weekday()
    week_count = max((terminal.width - 4) // 2, 1)
    mondays = range(monday - 7 * (week_count - 1), monday + 1, 7)
    max_count = max(counts[day] for day in range(mondays[0], today + 1))

    def render_cell(day: int) -> Run:
        if not counts[day]:
            return Run("· " if terminal.unicode else ". ", DIM)
        return Run(_SHADES[ceil(len(_SHADES) * counts[day] / max_count) - 1] + " ", GREEN)

    title = f"Days studied: {len(counts):,}, with a streak of {statistics.streak:,}"
    yield from terminal.wrap_text(title, BOLD)
    month_labels = ""
    for week, day in enumerate(map(date.fromordinal, mondays)):
        if day.day <= 7 and week < week_count - 1:
            month_labels = month_labels.ljust(4 + 2 * week) + f"{day:%b}"
    yield terminal.format_line(Run(month_labels, DIM))
    for weekday, label in enumerate(_WEEKDAY_LABELS):
        days = (start + weekday for start in mondays if start + weekday <= today)
        yield terminal.format_line(Run(f"{label:4}", DIM), *map(render_cell, days))
    if max_count:
        yield terminal.format_line(Run(f"    █ is up to {format_count(max_count, 'answer')}", DIM))


def _render_forecast(
    statistics: Statistics[StudyCard], terminal: TerminalCapabilities
) -> Iterator[str]:
    today, forecast = statistics.today, statistics.forecast
    if not forecast:
        return
    labels = ["Today", *(f"{date.fromordinal(today + offset):%a %d}" for offset in range(1, 7))]
    rows = [(label, forecast[today + offset]) for offset, label in enumerate(labels)]
    for week in range(1, _FORECAST_WEEKS + 1):
        count = sum(forecast[today + 7 * week + offset] for offset in range(7))
        rows.append((f"+{format_count(week, 'week')}", count))
    # A week's bar is its daily mean, so that all bars have the same scale.
    lengths = [count / (1 if index < 7 else 7) for index, (_, count) in enumerate(rows)]
    count_width = max(len(f"{count:,}") for _, count in rows)
    scale = min((terminal.width - count_width - 11) / (max(lengths) or 1), 1)
    yield from terminal.wrap_text("Reviews due", BOLD)
    for (label, count), length in zip(rows, lengths, strict=True):
        bar = Run("█" * ceil(round(length * scale, 6)), GREEN)
        yield terminal.format_line(Run(f"{label:9}", DIM), Run(f"{count:>{count_width},} "), bar)


def _render_decks(decks: dict[str, CardCounts], terminal: TerminalCapabilities) -> Iterator[str]:
    def format_percent(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    if not decks:
        return
    headings = ["cards", "new", "due", f"{RECENT_DAYS} days", "ever"]
    rows = {
        sanitize_text(deck): [f"{count:,}" for count in (counts.cards, counts.new, counts.due)]
        + [format_percent(counts.recent_retention), format_percent(counts.retention)]
        for deck, counts in decks.items()
    }
    widths = [max(map(len, column)) + 2 for column in zip(headings, *rows.values(), strict=True)]
    name_width = max(map(measure_cells, rows))
    indent = name_width if name_width + sum(widths) <= terminal.width else 0

    def format_row(cells: Sequence[str]) -> str:
        return "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))

    group_heading = "retention".rjust(indent + sum(widths) - len("Decks"))
    yield terminal.format_line(Run("Decks", BOLD), Run(group_heading, DIM))
    yield terminal.format_line(Run(" " * indent + format_row(headings), DIM))
    for deck, row in rows.items():
        if indent:
            yield deck + " " * (indent - measure_cells(deck)) + format_row(row)
        else:
            yield from [*terminal.wrap_text(deck), format_row(row)]


def _render_hardest(
    statistics: Statistics[StudyCard], terminal: TerminalCapabilities
) -> Iterator[str]:
    if statistics.hardest:
        yield from terminal.wrap_text("Hardest cards", BOLD)
    for card, lapses, reviews in statistics.hardest:
        detail = Run(f"forgotten {lapses} of {format_count(reviews, 'time')}", DIM)
        yield from terminal.wrap_groups([*_format_location(card), [detail]], gap=2)


def _render_suspended(items: Sequence[StudyCard], terminal: TerminalCapabilities) -> Iterator[str]:
    if items:
        yield from terminal.wrap_text("Suspended, until `flashgen quiz --resume`", BOLD)
    for card in items[:_MAX_SUSPENDED_COUNT]:
        yield from terminal.wrap_groups(_format_location(card), gap=2)
    if len(items) > _MAX_SUSPENDED_COUNT:
        yield f"...and {len(items) - _MAX_SUSPENDED_COUNT:,} more"


def _format_location(card: StudyCard) -> list[list[Run]]:
    suffix = f" (c{card.number})" if card.entry.is_cloze else " (reverse)" * (card.number > 1)
    texts = (f"{card.file.path}:{card.entry.line}", card.entry.id + suffix)
    return [[Run(sanitize_text(text))] for text in texts]
