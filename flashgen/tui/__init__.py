"""The terminal user interface of `quiz` and `stats`."""
