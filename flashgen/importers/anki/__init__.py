"""The reader of Anki packages. It does not depend on the `anki` library."""
