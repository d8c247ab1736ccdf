"""Questions about integers."""
