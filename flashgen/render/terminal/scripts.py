"""The Unicode superscript and subscript characters that common fonts support."""

_SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤⊺∘°′*∗†‡®™",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀᵀ°°′**†‡®™",
        strict=True,
    )
)
_SUBSCRIPTS = dict(
    zip("0123456789+-−=(),aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
# These have no superscript form, so among other characters they would seem to end the exponent.
_STANDALONE_SUPERSCRIPTS = set("*∗†‡∘°")


def convert_to_superscript(text: str) -> str | None:
    """Return `text` as a superscript, or None if a character has no such form."""
    symbols = {symbol for symbol in text if symbol >= " " and symbol != "′"}
    if len(symbols) > 1 and symbols & _STANDALONE_SUPERSCRIPTS:
        return None
    return _convert_characters(text, _SUPERSCRIPTS)


def convert_to_subscript(text: str) -> str | None:
    return _convert_characters(text, _SUBSCRIPTS)


def _convert_characters(text: str, forms: dict[str, str]) -> str | None:
    if all(symbol in forms or symbol < " " for symbol in text):  # markers have no width
        return "".join(forms.get(symbol, symbol) for symbol in text)
    return None
