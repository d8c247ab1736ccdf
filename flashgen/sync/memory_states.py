"""Updating Anki's FSRS state of the cards that got answers from the quiz.

`insertReviews` changes only the log. Without this step, Anki would compute a card's next interval
as if the quiz had never asked it.
"""

from collections import defaultdict
from collections.abc import Mapping

from flashgen.sync.client import MAX_IDS_PER_WRITE, AnkiClient, make_action, split_batches

_DEFAULT_DECK_ID = 1


def refresh_memory_states(client: AnkiClient, decks_by_card: Mapping[int, str]) -> None:
    """`decks_by_card` has each card's deck from before any interrupted call of this function."""
    keys = ["memory_state", "last_review_time"]
    # Anki derives a missing state from the log. The rewritten add-on refuses to clear it.
    actions = [
        make_action("setSpecificValueOfCard", card=card_id, keys=keys, newValues=[None, None])
        for card_id in decks_by_card
    ]
    if any(client.attempt_writes(actions[:1])):
        _recompute_by_moving(client, decks_by_card)
    else:
        client.write_all(actions[1:])


def _recompute_by_moving(client: AnkiClient, decks_by_card: Mapping[int, str]) -> None:
    """Anki recomputes the state of a card that changes deck, so move to the default and back."""
    deck_ids = client.read_result(make_action("deckNamesAndIds"), dict[str, int])
    default_deck = next((name for name, id_ in deck_ids.items() if id_ == _DEFAULT_DECK_ID), None)
    for batch in split_batches([*decks_by_card] if default_deck else [], MAX_IDS_PER_WRITE):
        query = f"cid:{','.join(map(str, batch))} prop:s>0 -deck:filtered"
        if not (card_ids := client.read_result(make_action("findCards", query=query), list[int])):
            continue
        ids_by_deck = defaultdict[str, list[int]](list)
        decks = client.read_result(make_action("getDecks", cards=card_ids), dict[str, list[int]])
        for deck, ids in decks.items():
            for card_id in ids:
                ids_by_deck[decks_by_card[card_id] if deck == default_deck else deck].append(
                    card_id
                )
        actions = [make_action("changeDeck", cards=card_ids, deck=default_deck)]
        actions += (make_action("changeDeck", cards=v, deck=k) for k, v in ids_by_deck.items())
        client.write_all(actions)
