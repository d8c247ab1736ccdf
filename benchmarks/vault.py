"""Time a warm `check` of a large vault: python -m benchmarks.vault"""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cards import generate_card, generate_prose
from benchmarks.timing import FLASHGEN, measure_interleaved, time_command

NOTE_COUNT = 5_000
NOTES_PER_DIRECTORY = 50
CARDS_PER_NOTE = 4  # in every tenth note
MAX_RATIO = 5
_INDEX_DELAY_SECONDS = 2.1  # a note without cards is indexed once it is this old


def write_vault(vault: Path):
    (vault / ".obsidian").mkdir(parents=True)
    for number in range(NOTE_COUNT):
        generator = random.Random(number)
        blocks = [f"---\ntags: [topic-{number % 40}]\n---", f"# Note {number}"]
        for section in range(3):
            paragraph = generate_prose(generator, 500)
            blocks += f"## Part {section}", f"{paragraph} $x_{section}$ [[note-{number // 2}]]."
        for index in range(CARDS_PER_NOTE if number % 10 == 0 else 0):
            card = generate_card(number + index)
            answer = card["answer"].strip().replace("\n", "\n> ")
            comment = f"<!-- flashgen id: {number + index:016x} -->"
            blocks.append(f"> [!question]- {card['question']}\n> {answer} {comment}")
        path = vault / f"topic-{number // NOTES_PER_DIRECTORY}" / f"note-{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def measure_vault(directory: Path, runs: int = 9):
    """Return the seconds of the first check, of a warm check, and of the baseline."""
    write_vault(directory / "vault")
    time.sleep(_INDEX_DELAY_SECONDS)
    cold_seconds = time_command(directory, FLASHGEN, "check", "vault")
    warm_seconds, baseline_seconds = measure_interleaved(
        runs,
        lambda: time_command(directory, FLASHGEN, "check", "vault"),
        lambda: time_command(directory, sys.executable, "-c", "import click, yaml"),
    )
    return cold_seconds, warm_seconds, baseline_seconds


def main():
    with TemporaryDirectory() as directory:
        cold, warm, baseline = measure_vault(Path(directory))
    print(f"first check {cold:.1f} s; warm {warm:.3f} s, {warm / baseline:.1f}x {baseline:.3f} s")
    raise SystemExit(warm > MAX_RATIO * baseline)


if __name__ == "__main__":
    main()
