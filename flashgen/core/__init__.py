"""Files, the cache, source positions and errors. Independent of cards and math."""
