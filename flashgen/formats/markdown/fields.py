"""Maps the named fields of tables, blocks and YAML decks to a note's question, answer and extra."""

import re
from collections.abc import Iterable
from functools import lru_cache

from flashgen.core import limits
from flashgen.core.tracked_text import concatenate
from flashgen.model.data_values import split_tags
from flashgen.model.formula import CLOZE_OPENER, MALFORMED_CLOZE_OPENER, describe_malformed_cloze
from flashgen.model.imported_note import ImportedNote, format_excerpt

_NAMES_BY_ROLE = {
    "question": "question, questions, front, front side, q, term, prompt, word, cloze, text, "
    "side 1, frage, vorderseite, begriff, recto, terme, pregunta, anverso, pergunta, frente, "
    "domanda, fronte, vraag, voorkant, pytanie, przód, otázka, вопрос, лицевая сторона, "
    "问题, 正面, 問題, 表面, 質問, 앞면",
    "answer": "answer, answers, back, back side, a, definition, meaning, translation, response, "
    "solution, side 2, antwort, rückseite, réponse, verso, définition, respuesta, reverso, "
    "resposta, risposta, retro, antwoord, achterkant, odpowiedź, tył, odpověď, ответ, "
    "оборотная сторона, 答案, 背面, 裏面, 答え, 뒷면",
    "extra": "extra, back extra, extras, notes, note",
    "tags": "tags, tag",
    "deck": "deck, deck name",
    "reverse": "reverse, reversed, add reverse, include reverse",
    "id": "id, guid, uid, uuid, #, no, no., nr",
    "type": "notetype, note type, model",
}
_ROLES_BY_NAME = {
    name: role for role, names in _NAMES_BY_ROLE.items() for name in names.split(", ")
}
_FALSE_VALUES = {"", "false", "no", "n", "off", "0"}
_CLOZE = re.compile(CLOZE_OPENER)


@lru_cache
def get_field_role(name: str) -> str | None:
    return _ROLES_BY_NAME.get(" ".join(name.casefold().replace("_", " ").split()).rstrip(":"))


def has_cloze(text: str) -> bool:
    return bool(_CLOZE.search(text))


def format_cloze(number: int, hidden: str, hint: str = "") -> str:
    return concatenate([f"{{{{c{number}::", hidden, "::" * bool(hint), hint, "}}"])


def is_metadata_field(name: str) -> bool:
    """Return True if the field `name` is not card text, and so has no markup to convert."""
    return get_field_role(name) in ("tags", "deck", "id", "type", "reverse")


def join_fields(texts: Iterable[str]) -> str:
    return concatenate([piece for text in texts if text for piece in ("\n\n", text)][1:])


def format_labelled_field(name: str, text: str) -> str:
    """Format an additional field for `extra`."""
    if not (name and text) or get_field_role(name) == "extra":
        return text
    return name + (":\n" if "\n" in text else ": ") + text


def find_rejection_reason(note: ImportedNote) -> str:
    """Return why `note` can't be a card, or an empty string."""
    if not note.question:
        other = note.answer or note.extra
        return f"{format_excerpt(other)} has no question" if other else "this card is empty"
    if max(map(len, note.texts)) > limits.MAX_FIELD_CHARACTERS:
        excerpt = format_excerpt(note.question)
        return f"{excerpt} has over {limits.MAX_FIELD_CHARACTERS:,} characters"
    if not note.is_cloze:
        return "" if note.answer else f"{format_excerpt(note.question)} has no answer"
    if has_cloze(note.question):
        return ""
    if opener := MALFORMED_CLOZE_OPENER.search(note.question):
        return describe_malformed_cloze(opener)
    return f"the cloze {format_excerpt(note.question)} hides nothing"


def build_note(line: int, fields: list[tuple[str, str]], note_type: str = "") -> ImportedNote:
    """Assign fields by name. Unrecognised fields fill a missing question or answer, in order."""
    by_role: dict[str, str] = {}
    unassigned = []
    for name, text in fields:
        role = get_field_role(name)
        if role and role != "extra" and role not in by_role:
            by_role[role] = text.strip()
        else:
            unassigned.append((name, text.strip()))
    for side in ("question", "answer"):
        if side not in by_role and unassigned and not has_cloze(by_role.get("question", "")):
            first = next(
                (field for field in unassigned if not get_field_role(field[0])), unassigned[0]
            )
            unassigned.remove(first)
            by_role[side] = first[1]
    question, answer = by_role.get("question", ""), by_role.get("answer", "")
    extra = join_fields(format_labelled_field(*field) for field in unassigned)
    note_type = by_role.get("type", note_type).casefold()
    reverse = "revers" in note_type and "optional" not in note_type
    note = ImportedNote(
        line,
        question,
        answer,
        extra,
        reverse=reverse or by_role.get("reverse", "").casefold() not in _FALSE_VALUES,
        deck=by_role.get("deck", ""),
        tags=split_tags(by_role.get("tags", "")),
    )
    if has_cloze(question):
        return note._replace(
            is_cloze=True, reverse=False, answer="", extra=join_fields([answer, extra])
        )
    return note
