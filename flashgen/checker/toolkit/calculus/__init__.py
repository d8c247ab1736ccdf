"""Questions about a function of one variable."""
