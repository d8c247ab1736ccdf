"""Word problems whose numbers have units."""
