"""The recall benchmark, on a sample of its cards."""

from pathlib import Path

import pytest

from benchmarks.recall import get_verdicts, read_rows

ROWS = read_rows(*sorted((Path(__file__).parents[2] / "benchmarks/recall-cards").glob("*.jsonl")))


@pytest.mark.parametrize("row", ROWS[::10], ids=lambda row: row["id"])
def test_a_correct_card_is_not_refuted(row):
    assert "wrong" not in get_verdicts(row["question"], row["answer"])
