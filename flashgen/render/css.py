"""The card stylesheet, in its own module because the renderer is slow to import."""

from pathlib import Path


def read_card_css() -> str:
    return Path(__file__).with_name("card.css").read_text(encoding="utf-8")
