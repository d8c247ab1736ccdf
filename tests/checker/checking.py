"""Checking one card, with no file."""

from pathlib import Path

import yaml

from flashgen.checker.engine import check_note
from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.model.note_builder import read_note


def check_card(**card):
    text = yaml.dump([card], default_style="'", allow_unicode=True, width=10**6)
    findings = []
    (draft,) = read_raw_notes(text.encode(), Path("/cards/deck.yaml"), Path("/cards"), findings)
    return check_note(read_note(draft, findings), findings)


def list_card_verdicts(answer, question="Recall."):
    return [claim.verdict for claim in check_card(question=question, answer=answer).claims]
