"""The cards that a build or a sync adds, changes, moves and removes, and their listing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from flashgen.core.strings import format_count
from flashgen.workspace.id_index import is_opaque_id
from flashgen.workspace.lock import NONE, LockRecord


class ChangeKind(StrEnum):
    ADDED = "add"
    CHANGED = "change"
    MOVED = "move"
    REMOVED = "remove"


class Change(NamedTuple):
    kind: ChangeKind
    record: LockRecord
    cards: Sequence[str]  # by their names in the lock

    @property
    def new_deck(self) -> str:
        return self.record.deck if self.kind is ChangeKind.MOVED else ""

    @property
    def needs_manual_step(self) -> bool:
        """True if importing a package can't apply this change."""
        return self.kind in (ChangeKind.MOVED, ChangeKind.REMOVED)


def get_guid(record: LockRecord, card: str) -> str:
    """Return the GUID of a note of our types. Anki can't turn a basic note into a cloze."""
    return record.key + card[0]


def build_search(changes: Iterable[Change]) -> str:
    """An Anki search for exactly these cards. It holds only keys and ids, so needs no escaping."""
    guids: dict[str, list[str]] = defaultdict(list)  # by the search term for a note's card
    note_ids: dict[str, list[str]] = defaultdict(list)
    for _, record, cards in changes:
        other_kinds = {card[0] for card in {*record.cards, *record.removed_cards}.difference(cards)}
        for card in cards:
            card_filter = f" card:{record.get_ordinal(card) + 1}"
            if record.is_adopted(card):
                note_ids[card_filter].append(str(record.anki_note_id))
            else:
                guids[card_filter * (card[0] in other_kinds)].append(get_guid(record, card))
    # One term for all notes, since SQLite refuses a chain of a thousand ORs.
    terms = [f'"Key:re:^({"|".join(dict.fromkeys(it))})$"{card}' for card, it in guids.items()]
    terms += (f"nid:{','.join(ids)}{card}" for card, ids in note_ids.items())
    return " OR ".join(f"({term})" for term in terms)


def format_dry_run(changes: Sequence[Change]) -> Iterator[str]:
    """Yield the lines that `--dry-run` prints."""
    for (kind, deck), group in _group_changes(changes):
        yield f"Would {kind} {_format_card_count(group)}{deck and f' to {deck}'}:"
        yield from map(_format_item, group)
    if not changes:
        yield "Would add, change, move and remove nothing"


def format_manual_steps(changes: Sequence[Change]) -> Iterator[str]:
    """Yield the moved and removed cards, with the search that finds them in Anki."""
    for (_, deck), group in _group_changes(it for it in changes if it.needs_manual_step):
        cards = _format_card_count(group)
        yield f"Moved {cards} to {deck}:" if deck else f"Removed {cards}:"
        yield from map(_format_item, group)
        action = "use Change Deck on" if deck else "suspend"
        yield f"  An import won't do that. In Anki's browser, {action} what this search finds:"
        yield f"    {build_search(group)}"


def _group_changes(changes: Iterable[Change]) -> list[tuple[tuple[ChangeKind, str], list[Change]]]:
    groups: dict[tuple[ChangeKind, str], list[Change]] = defaultdict(list)
    for change in changes:
        groups[change.kind, change.new_deck].append(change)
    return sorted(groups.items(), key=lambda item: item[0])


def _format_card_count(changes: Sequence[Change]) -> str:
    return format_count(sum(len(change.cards) for change in changes), "card")


def _format_item(change: Change) -> str:
    _, record, cards = change
    is_opaque = is_opaque_id(record.id) or record.id.startswith("anki-")
    name = f"{record.id} in {record.file}" if is_opaque and record.file != NONE else record.id
    if len(cards) == len(record.cards) + len(record.removed_cards):
        return f"  - {name}"
    names = {"b1": "forward", "b2": "reverse"}
    return f"  - {name} ({', '.join(names.get(it, f'cloze {it[1:]}') for it in cards)})"
