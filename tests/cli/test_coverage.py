"""The counts of verified cards, `--show-unchecked` and `--fail-under`."""

import pytest

import flashgen

DECK = r"""
    - {id: verified, question: Recall., answer: $1+1=2$}
    - {id: partly, question: Recall., answer: '$2+2=4$ and $2r+1=7$'}
    - {id: unchecked, question: Recall., answer: $2r+1=9$}
    - {id: also-verified, question: Recall., answer: $3+3=6$}
    - {id: prose, question: Capital of Peru?, answer: Lima}
    """
WRONG_CARD = "- {id: wrong, question: Recall., answer: '$1+1=2$ and $1+2=4$'}"


def test_the_summary_counts_cards_by_coverage(project):
    project.write(DECK)
    assert project.run("check").stdout == (
        "5 cards: 3 claims hold, 0 wrong, 2 unchecked; "
        "2 cards verified, 1 partly verified, 1 unchecked\n"
    )
    project.write(WRONG_CARD, "cards/wrong.yaml")
    summary = project.check()["summary"]
    keys = "cards_with_claims", "verified_cards", "partly_verified_cards", "unchecked_cards"
    assert [summary[key] for key in keys] == [5, 2, 1, 1]
    assert flashgen.check_paths("cards").summary.verified_percent == 40


def test_show_unchecked_lists_only_unchecked_claims_by_card(project):
    project.write(DECK)
    lines = project.run("check", "--show-unchecked").stdout.splitlines()
    assert len(lines) == 7
    assert lines[0] == "cards/deck.yaml:2: card partly: 1 of 2 claims hold"
    assert lines[3] == "cards/deck.yaml:3: card unchecked: 0 of 1 claims hold"
    assert lines[1].startswith("cards/deck.yaml:2:") and "unchecked: 2r+1" in lines[1]
    assert "given" in lines[2]


@pytest.mark.parametrize(
    ("deck", "percent", "exit_code"),
    [(DECK, 50, 0), (DECK, 50.1, 1), (DECK, 101, 2), ("- {question: q, answer: a}", 100, 0)],
)
def test_fail_under(project, deck, percent, exit_code):
    project.write(deck)
    result = project.run("check", "--fail-under", percent, "--output-format", "json")
    assert result.exit_code == exit_code
    assert ("2 of 4 cards with claims are verified" in result.stderr) == (exit_code == 1)
