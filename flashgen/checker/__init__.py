"""A note's claims, their verdicts, and the findings that follow."""
