"""Which package each note goes into, and what that file is called."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from unicodedata import normalize

from flashgen.anki.notes import AnkiNote
from flashgen.core.hashing import compute_digest
from flashgen.workspace.lock import get_deck_key

_UNSAFE = re.compile(r"[^\w +,&()#'.-]+|^[ .-]+|[ .]+$")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_MAX_NAME_CHARACTERS = 50  # at four bytes each, still within a file name's 255


def group_by_package(
    notes: Sequence[AnkiNote], output: Path, partial_decks: Iterable[str] = ()
) -> dict[Path, list[AnkiNote]]:
    """Group `notes` by top-level deck in the directory `output`, or all in the package `output`.

    Part of a deck, whose other cards were left out, goes beside the deck's package and not over it.
    """
    if output.name.lower().endswith(".apkg"):
        return {output: list(notes)} if notes else {}
    groups: dict[str, list[AnkiNote]] = defaultdict(list)
    for note in notes:
        groups[_get_top_level_key(note.deck)].append(note)
    partial_keys = set(map(_get_top_level_key, partial_decks))
    packages = {}
    for deck, group in groups.items():
        path = output / make_package_name(group[0].deck.partition("::")[0])
        is_partial = deck in partial_keys and path.exists()
        packages[path.with_stem(f"{path.stem}~part") if is_partial else path] = group
    return packages


def make_package_name(deck: str) -> str:
    """The deck's own name where every system allows it. Any other gets a hash, to stay distinct."""
    deck = normalize("NFC", deck)
    safe = _UNSAFE.sub("_", deck[:_MAX_NAME_CHARACTERS])
    if _WINDOWS_DEVICE.match(safe):
        safe = f"_{safe}"
    return (
        f"{safe}.apkg" if safe == deck else f"{safe}~{compute_digest(get_deck_key(deck))[:8]}.apkg"
    )


@cache
def _get_top_level_key(deck: str) -> str:
    return get_deck_key(deck).partition("::")[0]
