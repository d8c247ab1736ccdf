"""Recall and false alarms by subject: `python -m benchmarks.recall CARDS.jsonl...`.

A row has a `question`, a correct `answer`, and in `mistakes` that answer with one mistake.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import yaml

import flashgen

COLUMNS = ("cards", "caught", "unchecked", "only holds", "no claim", "false alarms")


def read_rows(*paths):
    return [json.loads(line) for path in paths for line in Path(path).read_bytes().splitlines()]


def get_verdicts(question, answer):
    cards = [{"question": question, "answer": answer}]
    report = flashgen.check_text(
        yaml.dump(cards, default_style="'", allow_unicode=True, width=10**9)
    )
    return {claim.verdict for claim in report.claims}


def score_row(row):
    """Return the row's subject and its outcome, which is one of COLUMNS."""
    ((subject, mistake),) = row["mistakes"].items()
    if "wrong" in get_verdicts(row["question"], row["answer"]):
        return subject, "false alarms"
    verdicts = get_verdicts(row["question"], mistake)
    outcomes = {"wrong": "caught", "unchecked": "unchecked", "holds": "only holds"}
    return subject, next((outcomes[it] for it in outcomes if it in verdicts), "no claim")


def print_table(rows):
    counts = Counter()
    for subject, outcome in map(score_row, rows):
        counts.update((name, column) for name in (subject, "all") for column in ("cards", outcome))
    print(f"| Subject | {' | '.join(column.capitalize() for column in COLUMNS)} |")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for subject in [*sorted({subject for subject, _ in counts} - {"all"}), "all"]:
        cells = [str(counts[subject, column]) for column in COLUMNS]
        cells[1] += f" ({counts[subject, 'caught'] / counts[subject, 'cards']:.0%})"
        print(f"| {subject} | {' | '.join(cells)} |")


if __name__ == "__main__":
    print_table(read_rows(*sys.argv[1:]))
