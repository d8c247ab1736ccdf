"""The fonts that the terminal distinguishes: those in which a letter is a different symbol."""

import unicodedata

from flashgen.tex.commands import Font, apply_font

BOLD_LETTERS = "\U0001d400-\U0001d433\U0001d6a8-\U0001d6e1\U0001d7ce-\U0001d7d7"

_SUBSTITUTES = {
    Font.BOLD_ITALIC: Font.BOLD,
    **dict.fromkeys((Font.ITALIC, Font.SANS_SERIF, Font.MONOSPACE), Font.UPRIGHT),
}
# Unicode normalization would map these to other letters, such as 𝛜 to ε instead of ϵ.
_REGULAR_VARIANTS = {apply_font(letter, Font.BOLD): letter for letter in "ϵϑϰϕϱϖ"}


def get_terminal_font(font: Font) -> Font:
    return _SUBSTITUTES.get(font, font)


def convert_to_font(text: str, font: Font) -> str:
    return "".join(apply_font(character, font) for character in text)


def remove_bold(text: str) -> str:
    return "".join(
        _REGULAR_VARIANTS.get(letter) or unicodedata.normalize("NFKC", letter) for letter in text
    )
