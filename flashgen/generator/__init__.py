"""Drafts checked cards from lecture notes, and reviews the drafts."""
