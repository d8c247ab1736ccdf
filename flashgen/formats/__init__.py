"""Source formats: each parses a document into raw notes."""
