"""Real cards, from a directory of JSON-lines files with `question` and `answer`."""

import json
import subprocess
from pathlib import Path

from benchmarks import cards
from benchmarks.timing import FLASHGEN, build_environment

DECK_NAMES = ("notes", "formulas", "syllabus")
SIDES = ("question", "answer")
COMPETITION_NAME = "competition"


def normalize_spaces(text: str):
    """YAML can't write tabs or trailing spaces in a literal block."""
    return "\n".join(line.expandtabs().rstrip() for line in text.split("\n")).strip()


def read_cards(corpus: Path, *names):
    texts = ((corpus / f"{name}.jsonl").read_text(encoding="utf-8-sig") for name in names)
    rows = (json.loads(line) for text in texts for line in text.split("\n") if line.strip())
    return [
        {"id": f"card-{number}"} | {key: normalize_spaces(row[key]) for key in SIDES}
        for number, row in enumerate(rows)
    ]


def select_valid_cards(deck, directory: Path):
    """Return the cards of `deck` in which `check` finds no error, since an error stops a build."""
    cards.write_flashgen(directory, deck, per_file=1)
    command = [FLASHGEN, "check", "--output-format", "json"]
    done = subprocess.run(
        command, cwd=directory, env=build_environment(directory), capture_output=True
    )
    findings = json.loads(done.stdout)["findings"]
    invalid_stems = {Path(it["path"]).stem for it in findings if it["severity"] == "error"}
    return [card for number, card in enumerate(deck, 1) if f"part-{number}" not in invalid_stems]
