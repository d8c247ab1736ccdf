"""The `definitions` key of a card file, and the `task` key of a card."""

from pathlib import Path

import pytest

from flashgen import check_text
from flashgen.checker.engine import check_note
from flashgen.formats.yaml.card_file import read_raw_notes
from flashgen.model.note_builder import read_note
from tests.checker.checking import check_card


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("$B=m/h^2$", "holds"), ("$m=Bh^2$", "holds"), ("$B=h/m^2$", "wrong"), ("$B=m$", "unchecked")],
)
def test_a_card_is_compared_with_a_definition_in_its_header(answer, expected):
    text = (
        "definitions:\n  Body-mass index: B = m/h^2\n"
        f"cards:\n- question: Define the body mass index.\n  answer: {answer}\n"
    )
    diagnostics = []
    (raw_note,) = read_raw_notes(text.encode(), Path("/c/deck.yaml"), Path("/c"), diagnostics)
    claims = check_note(read_note(raw_note, diagnostics), diagnostics).claims
    assert [claim.verdict for claim in claims if claim.answers_question] == [expected]


def test_the_task_key_overrides_recognition():
    claims = check_card(question="Ohm's law", answer="$V=I/R$", task="none").claims
    assert {claim.verdict for claim in claims} == {"unchecked"}


@pytest.mark.parametrize(("answer", "expected"), [("$B=20$", "holds"), ("40", "wrong")])
def test_a_definition_in_the_header_is_applied_to_numbers(answer, expected):
    text = (
        "definitions:\n  Body-mass index: B = m/h^2\n"
        f"cards:\n- question: Body mass index for $m=80$ and $h=2$.\n  answer: '{answer}'\n"
    )
    claims = check_text(text, path="deck.yaml").claims
    assert [claim.verdict for claim in claims] == [expected]


def test_a_definition_in_the_header_takes_precedence_over_a_fact():
    text = (
        "definitions:\n  body mass index: B = 703 m/h^2\n"
        "cards:\n- question: Define the body mass index.\n  answer: $B=703m/h^2$\n"
    )
    assert [claim.verdict for claim in check_text(text, path="deck.yaml").claims] == ["holds"]
