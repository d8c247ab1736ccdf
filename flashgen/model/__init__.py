"""YAML to notes with positions, and text to prose, math and cloze."""
