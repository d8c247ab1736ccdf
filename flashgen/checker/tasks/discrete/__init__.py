"""Tasks about integers, counting, graphs, recurrences, sets and logic."""
