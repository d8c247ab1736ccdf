"""Two-way synchronization with a running Anki, through the AnkiConnect add-on."""
