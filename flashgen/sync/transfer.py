"""Packages and media. AnkiConnect takes these as paths on Anki's computer.

An Anki in a sandbox or on another computer can't read our paths, so it is sent the content.
"""

from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from msgspec.structs import replace

from flashgen.anki.notes import AnkiNote
from flashgen.anki.package import Package, write_package
from flashgen.core.media import MediaFile
from flashgen.importers.anki.archive import CORRUPTION_ERRORS, Archive
from flashgen.sync.client import Action, ActionError, AnkiClient, make_action

_UPLOAD_NAME = "flashgen-sync.apkg"
# A request may have 16 MiB, and the original add-on takes quadratic time to receive one.
_MAX_PACKAGE_CHARACTERS = 1_000_000


def find_missing_media(client: AnkiClient, notes: Sequence[AnkiNote]) -> list[MediaFile]:
    files = {file.name: file for note in notes for file in note.content.media}
    if not files:
        return []
    pattern = "flashgen-*" if all(name.startswith("flashgen-") for name in files) else "*"
    names = client.read_result(make_action("getMediaFilesNames", pattern=pattern), set[str])
    return [file for name, file in files.items() if name not in names]


def store_media(client: AnkiClient, files: Sequence[MediaFile]) -> None:
    if client.is_loopback:
        actions = [
            make_action("storeMediaFile", filename=it.name, path=str(it.path)) for it in files
        ]
        errors = client.attempt_writes(actions)
        files = [file for file, error in zip(files, errors, strict=True) if error]
    for file in files:
        client.write_all([_make_upload_action(file.name, file.path)])


def add_notes(
    client: AnkiClient, notes: Sequence[AnkiNote], descriptions: Mapping[str, str]
) -> None:
    """Import `notes` as packages. `addNote` assigns a GUID that no later build would match."""
    with TemporaryDirectory() as directory:
        for index, batch in enumerate(_split_by_size(notes)):
            path = Path(directory, f"{index}.apkg")
            write_package(Package(path, batch, descriptions))
            if client.is_loopback:
                with suppress(ActionError):
                    client.write_all([make_action("importPackage", path=str(path))])
                    continue
            media_directory = client.read_result(make_action("getMediaDirPath"), str)
            client.write_all(
                [
                    _make_upload_action(_UPLOAD_NAME, path),
                    make_action("importPackage", path=f"{media_directory}/{_UPLOAD_NAME}"),
                    make_action("deleteMediaFile", filename=_UPLOAD_NAME),
                ]
            )


def read_note_ids_by_guid(client: AnkiClient, note_ids: Collection[int]) -> dict[str, int] | None:
    """Export the decks of `note_ids`. Return None if Anki can't write a file that we can read."""
    if not client.is_loopback:
        return None
    search = make_action("findCards", query=f"nid:{','.join(map(str, note_ids))}")
    card_ids = client.read_result(search, list[int])
    decks = client.read_result(make_action("getDecks", cards=card_ids), dict[str, list[int]])
    ids_by_guid: dict[str, int] = {}
    with TemporaryDirectory() as directory:
        for index, deck in enumerate(it for it in decks if it.rpartition("::")[0] not in decks):
            path = Path(directory, f"{index}.apkg")
            try:
                client.read_result(make_action("exportPackage", deck=deck, path=str(path)), bool)
                with ZipFile(path) as file, Archive(path, file).open_database() as database:
                    ids_by_guid.update(database.execute("SELECT guid, id FROM notes"))
            except (ActionError, OSError, *CORRUPTION_ERRORS):
                return None
            path.unlink()
    return ids_by_guid


def _split_by_size(notes: Sequence[AnkiNote]) -> Iterator[list[AnkiNote]]:
    """Yield batches of `notes` without their media, which `store_media` sends."""
    batch: list[AnkiNote] = []
    size = 0
    for note in notes:
        batch.append(replace(note, content=replace(note.content, media=())))
        size += len(note.content.fields) + len(note.content.tags) + 200  # for its rows
        if size > _MAX_PACKAGE_CHARACTERS or note is notes[-1]:
            yield batch
            batch, size = [], 0


def _make_upload_action(name: str, path: Path) -> Action:
    return make_action("storeMediaFile", filename=name, data=b64encode(path.read_bytes()).decode())
