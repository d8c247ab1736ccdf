"""Finding, checking, caching and identifying card files."""
