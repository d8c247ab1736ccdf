"""A simulated term of edits and reviews on both sides, with syncs that fail at random points."""

import os
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from flashgen import Workspace
from flashgen.api.study import open_study
from flashgen.study.queue import SUSPENDED
from tests.anki.user import make_deck
from tests.sync.server import DisconnectError

SEEDS = range(int(os.environ.get("FLASHGEN_TERM_SEEDS", "1")))
DECKS = ("Course", "Course::Week 2", "Other")
ROUND_COUNT = 16


class Term:
    def __init__(self, user, seed, monkeypatch):
        self.user, self.random, self.monkeypatch = user, random.Random(seed), monkeypatch
        self.notes, self.removed_notes = {}, {}  # by id: the deck and the card file's entry
        self.grades = {}  # by Key and card number: every answer given on either side
        self.tagged_keys, self.failure_counts = set(), Counter()
        self.edit_count = 0

    def edit_cards(self):
        self.edit_count += 1
        actions = ["add", "add", "edit", "edit", "move", "remove", "restore"]
        action = self.random.choice(actions) if len(self.notes) > 3 else "add"
        note_id = f"n{self.edit_count}" if action == "add" else self.random.choice([*self.notes])
        if action == "add":
            self.notes[note_id] = self.random.choice(DECKS), self.make_entry(note_id)
        elif action == "edit":
            self.notes[note_id] = self.notes[note_id][0], self.make_entry(note_id)
        elif action == "move":
            self.notes[note_id] = self.random.choice(DECKS), self.notes[note_id][1]
        elif action == "remove":
            self.removed_notes[note_id] = self.notes.pop(note_id)
        elif self.removed_notes:
            self.notes.update([self.removed_notes.popitem()])
        for index, deck in enumerate(DECKS):
            entries = [entry for name, entry in self.notes.values() if name == deck]
            self.user.project.write(make_deck(*entries, name=deck), f"cards/{index}.yaml")

    def make_entry(self, note_id):
        entry = {"id": note_id, "tags": self.random.sample(["red", "green", "blue"], 2)}
        has_second_card, text = self.random.random() < 0.5, f"{note_id} version {self.edit_count}"
        if int(note_id[1:]) % 3:
            return entry | {"question": text, "answer": "Yes", "reverse": has_second_card}
        return entry | {"cloze": text + " {{c1::one}} " + "{{c2::two}}" * has_second_card}

    def study_in_quiz(self):
        queue = open_study(Workspace()).create_queue()
        for card in self.random.choices(queue.cards, k=self.random.randrange(4)):
            grade = self.random.choice([1, 2, 3, 3, 3, 4, 4, SUSPENDED])
            queue.apply_grade(card, grade, self.random.randrange(9000))
            if grade != SUSPENDED:
                self.grades.setdefault(card.card_key.replace("/", ""), []).append(grade)

    def study_in_anki(self):
        cards, col = self.user.anki.find_cards("Key:_*"), self.user.col
        cards.sort(key=lambda card: (card.note()["Key"], card.ord))
        for card in self.random.sample(cards, min(len(cards), self.random.randrange(4))):
            key, choice = card.note()["Key"], self.random.random()
            if card.queue < 0:
                continue
            if choice < 0.1:
                col.tags.bulk_add([card.nid], "mine")
                self.tagged_keys.add(key)
            elif choice < 0.2:
                col.sched.set_due_date([card.id], str(self.random.randrange(30)))
            elif choice < 0.25:
                col.sched.schedule_cards_as_new([card.id])
            else:
                grade = self.random.randint(1, 4)
                self.user.answer_in_anki(card, grade)
                self.grades.setdefault(f"{key}{card.ord + 1}", []).append(grade)

    def run_failing_sync(self):
        """Stop at a random step: an action fails, the connection ends, or the process is killed."""
        failure = self.random.choice([RuntimeError, DisconnectError, KeyboardInterrupt])
        remaining_steps = self.random.randrange(6 if failure is KeyboardInterrupt else 30)
        replace_file = Path.replace

        def count_step():
            nonlocal remaining_steps
            remaining_steps -= 1
            if remaining_steps == -1:
                self.failure_counts[failure] += 1
                raise failure

        def count_action(name, _parameters):
            if name not in ("findCards", "multi", "getActiveProfile"):
                count_step()

        def count_file_write(path, target):
            count_step()
            return replace_file(path, target)

        with self.monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            if failure is KeyboardInterrupt:
                patch.setattr(Path, "replace", count_file_write)
            else:
                patch.setattr(self.user.addon, "before_action", count_action)
            self.user.run_sync(exit_code=None)

    def assert_agreement(self):
        quiz_cards, anki_cards = self.user.get_quiz_cards(), self.user.get_anki_cards()
        assert {key: anki_cards.get(key) for key in quiz_cards} == quiz_cards
        assert all(anki_cards[key][3] for key in anki_cards.keys() - quiz_cards.keys())
        for key, (_, grades, _, _) in anki_cards.items():
            assert sorted(grades) == sorted(self.grades.get(key, []))
        notes = {note["Key"]: note for note in self.user.anki.find_notes()}
        assert {key for key, note in notes.items() if "mine" in note.tags} == self.tagged_keys
        for expected in Workspace().plan_build(None).notes:
            actual = notes[expected.guid]
            assert {name: actual[name] for name in expected.fields} == expected.fields
            assert set(actual.tags) - {"mine"} == set(expected.tags)
        self.user.assert_idle()


@pytest.mark.parametrize("seed", SEEDS)
def test_anki_and_the_quiz_agree_after_a_term(user, seed, monkeypatch):
    term = Term(user, f"{seed} {type(user.addon).__name__}", monkeypatch)
    for round_index in range(ROUND_COUNT):
        for _ in range(term.random.randint(1, 3)):
            term.edit_cards()
        for study in term.random.sample([term.study_in_quiz, term.study_in_anki], 2):
            study()
        term.run_failing_sync()
        if round_index % 4 == 3:
            user.run_sync()
            term.assert_agreement()
        user.advance_days(term.random.choice([0, 1, 3, 9, 16]))
    assert term.failure_counts.total() >= 4
