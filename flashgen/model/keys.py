"""The keys of a card file. The parser and the JSON Schema are both derived from these tables."""

from msgspec import Struct


class Key(Struct, frozen=True):
    shape: str  # the name of a definition in the JSON Schema
    description: str
    aliases: tuple[str, ...] = ()


FILE_KEYS = {
    "deck": Key("text", "The deck, with `::` between its levels. By default from the file's path."),
    "description": Key("text", "Shown on the deck's page in Anki."),
    "tags": Key("texts", "Tags for every card here."),
    "macros": Key("macros", r"LaTeX commands of your own, as in `\vw: \mathbf{w}`."),
    "given": Key("texts", "Values and functions that hold on every card here. Never shown."),
    "definitions": Key("definitions", "Named formulas of your own, as in `density: D = m/V`."),
    "cards": Key("cards", "The cards."),
}
CARD_KEYS = {
    "id": Key("text", "The card's permanent name, unique in its collection. Generated if omitted."),
    "question": Key("text", "The front, in Markdown with LaTeX math.", ("front",)),
    "answer": Key("text", r"The back. The quiz asks you to type what is \boxed.", ("back",)),
    "cloze": Key("text", "Text with parts hidden as {{c1::this}}, in place of both sides."),
    "extra": Key("text", "Shown after the answer."),
    "tags": Key("texts", "Tags, besides the file's."),
    "reverse": Key("flag", "Also ask from the answer to the question."),
    "given": Key("texts", "Values and functions that hold on this card. Never shown."),
    "verify": Key("texts", "Claims that must hold. Never shown."),
    "vary": Key("vary", "Names that take new values at each review, as in `z: -3 to 3 step 0.1`."),
    "where": Key("texts", "Conditions on the values of `vary`."),
    "plot": Key("plots", "A picture: formulas to draw, a plot, or a list of plots."),
    "task": Key("text", "The task that the question sets, if it is not recognized; or `none`."),
    "ignore": Key("ignores", "Rules to ignore on this card, each with the reason."),
    "draft": Key("flag", "Checked and previewed, but not built, synced or asked until accepted."),
    "source": Key("text", "Where the card comes from, as in `notes/lecture.md:12`. Never shown."),
}


def get_spellings(keys: dict[str, Key]) -> dict[str, str]:
    """Return a mapping from each accepted spelling to the name of its key."""
    return {spelling: name for name, key in keys.items() for spelling in (name, *key.aliases)}
