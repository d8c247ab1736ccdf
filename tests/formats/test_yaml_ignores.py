from pathlib import Path

import pytest
import yaml

import flashgen
from flashgen.formats.protocol import get_format
from flashgen.formats.yaml.ignores import insert_ignore

BLOCK = "- question: Why?\n  answer: $1+1=3$ and $2^10$\n"
CARDS = [
    BLOCK,
    BLOCK.rstrip(),
    "cards:\n  - question: Why?\n    answer: |\n      A\n\n      $1+1=3$\n\n  # next\n",
    BLOCK + "  tags:\n  - a\n  - b\n",
    "- {question: Why, answer: $1+1=3$}\n",
    "- {question: Why, answer: $1+1=3$ $2^10$, ignore: {stray-markup: no}}\n",
    BLOCK + "  ignore:\n    stray-markup: no\n",
    BLOCK + "  Ignore:\n  - stray-markup: no\n",
    BLOCK + "  ignore: [stray-markup no]\n",
    BLOCK + "  ignore: stray-markup no\n",
]


def ignore_wrong_value(data):
    path = Path("/cards/deck.yaml")
    card = get_format(path).parse(data, path, path.parent).raw_notes[0].node
    return insert_ignore(data, card, "wrong-value", "intentional")


@pytest.mark.parametrize("text", CARDS)
@pytest.mark.parametrize(("prefix", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_it_ignores_the_rule_and_keeps_the_other_values(text, prefix, newline):
    edited = ignore_wrong_value((prefix + text.replace("\n", newline)).encode()).decode()
    rules = [finding.rule for finding in flashgen.check_text(text).findings]
    rules.remove("wrong-value")
    assert [finding.rule for finding in flashgen.check_text(edited).findings] == rules
    assert edited.startswith(prefix) and edited.count("\n") == edited.count(newline)
    (before,), (after,) = (
        data["cards"] if isinstance(data, dict) else data
        for data in map(yaml.safe_load, (text, edited))
    )
    assert all(after[key] == value for key, value in before.items() if key.lower() != "ignore")


def test_the_entry_goes_after_the_last_key_of_its_card():
    edited = ignore_wrong_value(f"{BLOCK}\n{BLOCK}".encode()).decode()
    assert edited == f"{BLOCK}  ignore:\n    wrong-value: intentional\n\n{BLOCK}"
