"""Helpers that create packages with the real `anki` library."""

import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from anki.collection import ExportAnkiPackageOptions


def add_note(collection, note_type, *fields, deck="Top::Sub", tags=()):
    note = collection.new_note(collection.models.by_name(note_type))
    note.fields[: len(fields)], note.tags = fields, list(tags)
    collection.add_note(note, collection.decks.id(deck))
    return note


def add_note_type(collection, name, fields, *templates):
    model = collection.models.new(name)
    for field in fields:
        collection.models.add_field(model, collection.models.new_field(field))
    for number, (front, back) in enumerate(templates):
        template = collection.models.new_template(f"Card {number}") | {"qfmt": front, "afmt": back}
        collection.models.add_template(model, template)
    collection.models.add(model)


def answer_card(collection, card, grade):
    time.sleep(0.002)  # the log is keyed by the millisecond
    card.load()
    card.start_timer()
    collection.sched.answerCard(card, grade)
    card.load()


def export_package(collection, name="deck.apkg", legacy=False):
    path = str(Path(name).resolve())
    if name.endswith(".colpkg"):
        collection.export_collection_package(path, include_media=True, legacy=legacy)
        collection.reopen()
    else:
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=legacy)
        collection.export_anki_package(out_path=path, options=options, limit=None)
    return name


def replace_entries(name, **entries):
    with ZipFile(name) as old:
        entries = {entry: old.read(entry) for entry in old.namelist()} | entries
    with ZipFile(name, "w", ZIP_DEFLATED) as new:
        for entry, data in entries.items():
            new.writestr(entry, data)
