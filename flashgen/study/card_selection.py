"""The cards to study, each with its key in the history."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from flashgen.core.diagnostic import suggest_spelling
from flashgen.core.errors import FlashgenError
from flashgen.study.card_keys import CardKeys
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.report import count_drafts


class StudyCard(Struct, frozen=True, order=True):
    card_key: str
    note_key: str  # which its siblings share
    entry_index: int  # of the entry in the file
    number: int  # of the card in its note
    file: CheckedFile
    entry: NoteResult


class CardFilter(NamedTuple):
    """A card must match one of each kind that is given."""

    decks: Sequence[str] = ()
    tags: Sequence[str] = ()
    ids: Sequence[str] = ()

    def matches_entry(self, entry: NoteResult) -> bool:
        return (
            (not self.ids or entry.id in self.ids)
            and (not self.decks or any(_is_under(entry.deck, deck) for deck in self.decks))
            and (not self.tags or any(_is_under(a, b) for a in entry.tags for b in self.tags))
        )


class CardSelection(NamedTuple):
    cards: list[StudyCard]  # valid and selected, in the order of the files
    invalid_cards: list[StudyCard]  # selected, but with a mistake
    errors: list[str]  # why, and what else in the files could not be read
    keys: set[str]  # of every note in their collections, selected or not
    files: Sequence[CheckedFile]

    @property
    def draft_count(self) -> int:
        """The drafts in `files`, which are never selected."""
        return count_drafts(self.files)


def select_cards(
    files: Sequence[CheckedFile], card_keys: CardKeys, card_filter: CardFilter
) -> CardSelection:
    errors = list(_list_errors(files, card_filter))
    cards: list[StudyCard] = []
    for file, rows in zip(files, card_keys.rows, strict=True):
        cards += [
            StudyCard(card_key, note_key, index, number, file, file.entries[index])
            for card_key, note_key, index, number in rows
        ]
    if any(card_filter) and (cards or errors):
        if not errors:  # or the name may be in what could not be read
            _reject_unknown_names(files, card_filter)
        cards = [card for card in cards if card_filter.matches_entry(card.entry)]
    valid_cards = [card for card in cards if card.entry.is_valid]
    invalid_cards = [card for card in cards if not card.entry.is_valid]
    return CardSelection(valid_cards, invalid_cards, errors, card_keys.keys, files)


def _list_errors(files: Sequence[CheckedFile], card_filter: CardFilter) -> Iterator[str]:
    for file in files:
        if errors := [finding for finding in file.findings if finding.severity == "error"]:
            excluded_ids = {
                entry.id for entry in file.entries if not card_filter.matches_entry(entry)
            }
            located_errors = {
                (f.line, f.column, f.message) for f in errors if f.card not in excluded_ids
            }
            yield from (
                f"{file.path}:{line}: {message}" for line, _, message in sorted(located_errors)
            )


@cache
def _is_under(name: str, requested: str) -> bool:
    """`Week 1` and `ML` both match `ML::Week 1::Drills`."""
    return f"::{requested.strip().casefold()}::" in f"::{name.casefold()}::"


def _reject_unknown_names(files: Sequence[CheckedFile], card_filter: CardFilter) -> None:
    entries = [entry for file in files for entry in file.entries]
    ids = {entry.id for entry in entries}
    for card_id in card_filter.ids:
        if card_id not in ids:
            raise FlashgenError(f"no card has the id `{card_id}`.{suggest_spelling(card_id, ids)}")
    for kind, requested_names, names in (
        ("deck", card_filter.decks, {entry.deck for entry in entries}),
        ("tag", card_filter.tags, {tag for entry in entries for tag in entry.tags}),
    ):
        for requested in requested_names:
            if not any(_is_under(name, requested) for name in names):
                known = names | {level for name in names for level in name.split("::")}
                raise FlashgenError(
                    f"there is no {kind} `{requested}`.{suggest_spelling(requested, known)}"
                )
    if not any(map(card_filter.matches_entry, entries)):
        raise FlashgenError("no card matches all of those filters at once. Leave one out")
