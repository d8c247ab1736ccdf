"""`vary`, `where` and `\\val`: a note as a template for its variants."""
