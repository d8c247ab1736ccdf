"""Questions about distributions and statistics."""
