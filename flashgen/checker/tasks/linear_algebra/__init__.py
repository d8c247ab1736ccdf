"""Tasks about vectors and matrices."""
