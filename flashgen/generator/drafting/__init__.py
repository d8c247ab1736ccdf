"""The rules that turn the blocks of a lecture into drafts. Their wording patterns are English."""
