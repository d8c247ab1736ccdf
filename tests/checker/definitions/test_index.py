"""The index of a directory of tables."""

import pytest

from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Call, walk
from flashgen.checker.definitions.index import TableIndex
from flashgen.checker.definitions.table import Entry, load_topics
from flashgen.checker.tasks.definitions._derivation import parse_body

ENTRY = "[speed]\nnames = 'speed|v'\nformulas = ['s/t']\n"


def test_a_repeated_key_is_an_error(tmp_path):
    for name in ("first.toml", "second.toml"):
        (tmp_path / name).write_text(ENTRY)
    with pytest.raises(ValueError, match=r"second\.toml repeats the key `speed`"):
        TableIndex(tmp_path, Entry).find_names("speed")


def test_only_a_requested_entry_is_parsed(tmp_path):
    (tmp_path / "table.toml").write_text(f"{ENTRY}[invalid]\nnames = 'mass'\nformulas = [\n")
    index = TableIndex(tmp_path, Entry)
    assert [key for key, _ in index.find_names("the speed of a massive body")] == ["speed"]
    assert index["speed"].formulas == ("s/t",)


@pytest.mark.parametrize("topic", load_topics().values(), ids=list(load_topics()))
def test_a_topic_uses_only_its_own_symbols(topic):
    bodies = [
        parse_body(topic, formula.partition(" if ")[0])
        for _, *formulas in topic.quantities.values()
        for formula in formulas
    ]
    declared = f"{topic.lists} {topic.tables} {topic.fractions} {topic.counts} {topic.unlabeled}"
    used = {name.partition("_")[0] for name in collect_names(*bodies)} | set(declared.split())
    used -= {it.function for it in walk(*bodies) if isinstance(it, Call)}
    assert used <= topic.quantities.keys()
