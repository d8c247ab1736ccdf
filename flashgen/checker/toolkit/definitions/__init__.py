"""Questions that ask for a named formula or a standard fact."""
