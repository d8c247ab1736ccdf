"""Questions that pose equations or inequalities."""
