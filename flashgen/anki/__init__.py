"""Notes as Anki packages that can be imported repeatedly without loss."""
