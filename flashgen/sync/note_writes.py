"""Writing merged notes to Anki."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from flashgen.sync.client import Action, AnkiClient, make_action, make_batched_actions
from flashgen.sync.note_merge import NoteMerge

_MAX_CHARACTERS_PER_REQUEST = 1_000_000


def write_notes(client: AnkiClient, merges: Sequence[NoteMerge]) -> None:
    """Fields come last: a card that they create joins its siblings, and they hold the checksums."""
    client.write_all([*_generate_move_actions(merges)])
    client.write_all([*_generate_tag_actions(merges)])
    updates = [{"id": it.match.note.id, "fields": it.fields} for it in merges if it.fields]
    max_length = max((sum(map(len, it.fields.values())) for it in merges), default=0)
    client.write_all(
        [make_action("updateNoteFields", note=update) for update in updates],
        batch_size=_MAX_CHARACTERS_PER_REQUEST // (max_length + 1) + 1,
    )


def _generate_move_actions(merges: Sequence[NoteMerge]) -> Iterator[Action]:
    ids_by_deck = defaultdict[str, list[int]](list)
    for merge in merges:
        for card in merge.moved_cards:
            ids_by_deck[card.record.deck].append(merge.match.cards[card.ordinal].id)
    for deck, card_ids in ids_by_deck.items():
        yield from make_batched_actions("changeDeck", "cards", card_ids, deck=deck)


def _generate_tag_actions(merges: Sequence[NoteMerge]) -> Iterator[Action]:
    ids_by_edit = defaultdict[tuple[str, str], list[int]](list)
    for merge in merges:
        note, prefixes = merge.match.note, tuple(f"{it.casefold()}::" for it in merge.removed_tags)
        kept_tags = [tag for tag in note.tags if tag not in merge.removed_tags]
        if any(tag.casefold().startswith(prefixes) for tag in kept_tags):
            # `removeTags` would remove the tag `a::b` together with `a`.
            yield make_action("updateNoteTags", note=note.id, tags=[*kept_tags, *merge.added_tags])
        else:
            ids_by_edit[" ".join(merge.removed_tags), " ".join(merge.added_tags)].append(note.id)
    for edit, note_ids in ids_by_edit.items():
        for name, tags in zip(("removeTags", "addTags"), edit, strict=True):
            yield from make_batched_actions(name, "notes", note_ids if tags else (), tags=tags)
