"""The rows of the table. Each function takes the `BenchmarkContext` and yields some."""

import shutil
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import yaml

from benchmarks import cards, corpus, peers, server, vault
from benchmarks.quiz import SimulatedHistory
from benchmarks.timing import FLASHGEN, measure_interleaved, sample_memory, time_command

SMALL, LARGE, HUGE = 12, 10_000, 100_000
REVIEWS_PER_CARD = 10
QUICK_RUNS = 11  # of what takes under a second


class Row(NamedTuple):
    work: str
    figure: str
    target: str = ""
    is_met: bool | None = None


class BenchmarkContext(NamedTuple):
    scratch_directory: Path
    runs: int
    corpus: Path | None

    def create_directory(self, deck=(), per_file=100):
        """A new working directory, with these cards in `cards`."""
        directory = Path(mkdtemp(dir=self.scratch_directory))
        cards.write_flashgen(directory, deck, per_file)
        return directory

    def create_built_directory(self, deck):
        directory = self.create_directory(deck)
        time_warm(directory, "build")
        return directory


@cache
def generate_deck(size):
    return [cards.generate_card(number) for number in range(size)]


def time_warm(directory, *arguments, **options):
    return time_command(directory, FLASHGEN, *arguments, **options)


def time_cold(directory, *arguments, **options):
    """With no cache, no lock and no earlier output."""
    for name in ("home", "decks", "imported"):
        shutil.rmtree(directory / name, ignore_errors=True)
    (directory / "cards" / "flashgen.lock").unlink(missing_ok=True)
    return time_warm(directory, *arguments, **options)


def format_duration(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def compare_with_peers(work, own_seconds, peer_seconds, target_ratio):
    """`peer_seconds` is by peer name. `target_ratio` is the speed-up to reach, or None."""
    peer = min(peer_seconds, key=peer_seconds.get)
    ratio = peer_seconds[peer] / own_seconds
    figure = f"{format_duration(own_seconds)}, {ratio:.2f}x the speed "
    figure += f"of {peer} ({format_duration(peer_seconds[peer])})"
    if target_ratio is None:
        return Row(work, figure)
    return Row(work, figure, f"{target_ratio}x", ratio >= target_ratio)


def compare_with_baseline(work, own_seconds, baseline, baseline_seconds, max_ratio):
    ratio = own_seconds / baseline_seconds
    figure = f"{format_duration(own_seconds)}, {ratio:.2f}x the time "
    figure += f"of {baseline} ({format_duration(baseline_seconds)})"
    return Row(work, figure, f"at most {max_ratio}x", ratio <= max_ratio)


def measure_build(context):
    """On the corpus's decks, or without one on generated cards."""
    if context.corpus:
        deck = corpus.read_cards(context.corpus, *corpus.DECK_NAMES)
        deck, kind = corpus.select_valid_cards(deck, context.create_directory()), "real"
    else:
        deck, kind = generate_deck(LARGE), "generated"
    directory = context.create_directory(deck)
    builders = peers.create_build_timers(directory, deck)
    cards.write_csv(directory / "notes.csv", deck)

    def time_rebuild():
        file = directory / "cards" / "part-2.yaml"
        part = yaml.load(file.read_bytes(), yaml.CSafeLoader)
        part["cards"][0]["answer"] += "\n\nOne more line.\n"
        cards.dump_yaml(file, part)
        return time_warm(directory, "build")

    cold, rebuild, preview, import_, *times = measure_interleaved(
        context.runs,
        partial(time_cold, directory, "build"),
        time_rebuild,
        partial(time_cold, directory, "preview"),
        partial(time_cold, directory, "import", "notes.csv", "-o", "imported", exit_codes=(0, 1)),
        *builders.values(),
    )
    peer_seconds = dict(zip(builders, times, strict=True))
    yield compare_with_peers(f"Cold `build`, {len(deck):,} {kind} cards", cold, peer_seconds, 1)
    yield compare_with_peers("`build` after adding lines to one card", rebuild, peer_seconds, 10)
    yield compare_with_baseline("Cold `preview` of those", preview, "the cold build", cold, 1.5)
    yield compare_with_baseline("`import` of those from CSV", import_, "the cold build", cold, 1.5)


def measure_plots(context):
    directory = context.create_directory(list(map(cards.generate_plot_card, range(SMALL))))
    (seconds,) = measure_interleaved(context.runs, partial(time_cold, directory, "build"))
    work = f"Cold `build`, {SMALL} cards with plots"
    yield Row(work, format_duration(seconds), "under 1.5 s", seconds < 1.5)


def measure_check(context):
    directory = context.create_directory(generate_deck(SMALL))
    builders = peers.create_build_timers(directory, generate_deck(SMALL))
    time_cold(directory, "check")
    own_seconds, *times = measure_interleaved(
        QUICK_RUNS, partial(time_warm, directory, "check"), *builders.values()
    )
    peer_seconds = dict(zip(builders, times, strict=True))
    yield compare_with_peers(
        f"`check`, {SMALL} cards that were checked before", own_seconds, peer_seconds, 2
    )


def measure_competition(context):
    if not context.corpus:
        yield Row("`check`, competition problems", "skipped without `--corpus`")
        return
    deck = corpus.read_cards(context.corpus, corpus.COMPETITION_NAME)
    directory = context.create_directory(deck)
    own_seconds, peer_seconds = measure_interleaved(
        context.runs,
        partial(time_cold, directory, "check", exit_codes=(0, 1)),
        peers.create_math_verify_timer(directory, deck),
    )
    work = f"Cold `check`, {len(deck):,} competition problems"
    yield compare_with_peers(work, own_seconds, {"Math-Verify": peer_seconds}, 5)


def measure_server(context):
    deck = generate_deck(server.CARD_COUNT)
    target = f"within {format_duration(server.TARGET_SECONDS)}"
    for name, suffix in (("YAML", ".yaml"), ("Markdown", ".md")):
        seconds = server.measure_edit_latency(context.create_directory(), deck, suffix)
        work = f"`server`: diagnostics after an edit, {server.CARD_COUNT} cards in one {name} file"
        yield Row(work, format_duration(seconds), target, seconds <= server.TARGET_SECONDS)


def measure_vault(context):
    cold, warm, baseline = vault.measure_vault(context.create_directory(), QUICK_RUNS)
    yield Row("Cold `check`, a vault of 5,000 notes, a tenth with cards", format_duration(cold))
    work = "Warm `check` of that vault"
    yield compare_with_baseline(work, warm, "`import click, yaml`", baseline, vault.MAX_RATIO)


def measure_quiz(context):
    typed_answer_deck = [
        card | {"answer": card["answer"] + r"So $\boxed{7}$.", "task": "none"}
        for card in generate_deck(LARGE)
    ]
    reviews = LARGE * REVIEWS_PER_CARD
    for work, deck in (
        (f"First quiz card, {LARGE:,} cards and {reviews:,} reviews", generate_deck(LARGE)),
        ("The same, with answers to type", typed_answer_deck),
    ):
        history = SimulatedHistory(context.create_built_directory(deck), reviews)
        history.time_first_card()
        imports = partial(
            time_command, history.directory, sys.executable, "-c", "import click, yaml"
        )
        own_seconds, baseline_seconds = measure_interleaved(
            QUICK_RUNS, history.time_first_card, imports
        )
        yield compare_with_baseline(work, own_seconds, "`import click, yaml`", baseline_seconds, 3)


def measure_scale(context):
    for layout, per_file in (("many files", 100), ("one file", HUGE)):
        builds = [
            partial(time_cold, context.create_directory(generate_deck(n), per_file), "build")
            for n in (LARGE, HUGE)
        ]
        with sample_memory() as samples:
            large, huge = measure_interleaved(context.runs, *builds)
        ratio, peak = huge / large, max(samples) / 1e6
        figure = f"{format_duration(huge)}, {ratio:.1f}x {LARGE:,} ({format_duration(large)}); "
        figure += f"{peak:.0f} MB"
        work = f"`build`, {HUGE:,} cards in {layout}"
        yield Row(work, figure, "at most 11x, under 1 GB", ratio <= 11 and peak < 1000)


def measure_commands(context):
    """Those that have no target."""
    (seconds,) = measure_interleaved(
        QUICK_RUNS, partial(time_warm, context.create_directory(), "--help")
    )
    yield Row("`--help`", format_duration(seconds))
    for size in (SMALL, LARGE):
        directory = context.create_built_directory(generate_deck(size))
        cards.write_csv(directory / "notes.csv", generate_deck(size))
        cards.write_hashcards(directory / "notes.md", generate_deck(size))
        (directory / "decks" / "Bench.apkg").rename(directory / "notes.apkg")
        SimulatedHistory(directory, size * REVIEWS_PER_CARD)
        time_warm(directory, "stats")
        (seconds,) = measure_interleaved(QUICK_RUNS, partial(time_warm, directory, "stats"))
        yield Row(f"`stats`, {size:,} cards", format_duration(seconds))
        previews = [partial(timer, directory, "preview") for timer in (time_cold, time_warm)]
        first, again = measure_interleaved(context.runs, *previews)
        yield Row(
            f"`preview`, {size:,} cards",
            f"{format_duration(first)}, and {format_duration(again)} again",
        )
        imports = {
            kind: partial(time_cold, directory, "import", f"notes.{suffix}", "-o", "imported")
            for kind, suffix in (("CSV", "csv"), ("Markdown", "md"), ("Anki", "apkg"))
        }
        times = zip(imports, measure_interleaved(context.runs, *imports.values()), strict=True)
        figure = ", ".join(f"{format_duration(seconds)} from {kind}" for kind, seconds in times)
        yield Row(f"`import`, {size:,} notes", figure)


GROUPS = {
    "build": measure_build,
    "check": measure_check,
    "competition": measure_competition,
    "plots": measure_plots,
    "server": measure_server,
    "vault": measure_vault,
    "quiz": measure_quiz,
    "scale": measure_scale,
    "commands": measure_commands,
}
