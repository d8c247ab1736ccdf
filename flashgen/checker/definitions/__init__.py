"""Standard definitions: a table of named formulas, and comparison with them."""
