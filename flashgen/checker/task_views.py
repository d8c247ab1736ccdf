"""Other forms of a note, as a question and an answer, in which a task can recognize its goal."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from msgspec.structs import replace

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Negation, Number, Percent, Quantity, Symbol, walk
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result_ambiguity
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.instances import list_instances, merge_claims
from flashgen.checker.paraphrase import FIRST_FORMULA_MARK, paraphrase_question
from flashgen.checker.task import Task
from flashgen.checker.tasks import find_tasks
from flashgen.checker.translation import translate_text
from flashgen.checker.worked_examples import Exercise, find_verb
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.note import Note
from flashgen.model.parts import EMPTY_FIELD, Cloze, Field, Math, Parts, Prose, flatten_clozes

_COPULA = re.compile(r"\s*(?:\b(?:is|are|equals|ist|sind|est|sont|vaut|es|son)|[是为:?])\s*\Z")
_SENTENCE_END = re.compile(r"\s*(?:[.。](?:\s|\Z)|\Z)")
_MAX_DELETION_COUNT = 8
_SUBSTITUTION_LETTERS = ("u", "w")
_AUXILIARY_LETTERS = tuple("abcknpq")
_CONCLUSION = Phrase(
    r"gives?|get|so|yields?|obtain|becomes|leaves|left with|end up with|turns into|hence"
    r"|(?:answer|result|solutions?|value|derivative|integral|limit|it|this) (?:is|are|was)"
    r"|therefore|here",
    suffix=r"(?: (?:us|about))?\W{0,3}\Z",
)
_TRIAL = Phrase(r"guess|try|trial|ansatz|let|set|put|take|assume|form|start|first")
_SUPERSEDED = Unknown(Reason.UNSUPPORTED, "the question was understood as it is worded")


def generate_task_claims(model: NoteModel) -> Iterator[Claim]:
    return _generate_cloze_claims(model) if model.note.is_cloze else _generate_claims(model)


def generate_exercise_claims(model: NoteModel, exercise: Exercise) -> Iterator[Claim]:
    """Run the tasks on `exercise`, and locate their claims in the note's own answer."""
    note, result = model.note, model.answer.statements[-1]
    answer = _parse_question(exercise.answer, note) if exercise.answer else note.answer
    # The words that `exercise` omits may state a convention, such as a log base.
    extra = Field(replace(note.extra.text, value=model.text), ())
    question = _parse_question(exercise.question, note)
    view = NoteModel(replace(note, question=question, answer=answer, extra=extra))
    for claim in (it for it in _generate_claims(view) if it.location.field is answer):
        if not exercise.answer:
            located = _require_conclusion(model, claim) if exercise.is_method else claim
            yield replace(located, covers=_find_originals(claim, model), is_optional=True)
        elif claim.answers_question:
            yield replace(
                claim,
                location=get_location(result, result.operands[-1]),
                covers=[result],
                ambiguity=claim.ambiguity or find_result_ambiguity(model, [result]),
                is_optional=True,
            )


def _generate_claims(model: NoteModel) -> Iterator[Claim]:
    """Run the tasks on the question, and then, while none understands it, on its other views."""
    note = model.note
    parts = enumerate(note.question.parts, FIRST_FORMULA_MARK)
    prose = "".join(it.text if type(it) is Prose else chr(mark) for mark, it in parts)
    translation, unknown_words = translate_text(prose)
    paraphrase, asks_for_method = paraphrase_question(translation or prose, note.answer.text.value)
    title, colon, _ = prose.partition(":")
    asks_for_method |= bool(colon and find_verb(title))
    ambiguity = f"`{unknown_words[0]}` in the question was not understood" if unknown_words else ""

    def list_claims(view: NoteModel) -> list[Claim]:
        # The tables of formulas and facts have entries for methods, and guards of their own.
        return [
            _require_conclusion(model, it)
            if asks_for_method and not task.checks_lone_formula
            else it
            for task in find_tasks(view.note)
            for it in _run_task(task, view)
        ]

    view, claims, fallbacks = model, list_claims(model), []
    # A word problem has guards of its own. "Die Hälfte der Ableitung" is not the derivative.
    has_formula = bool(unknown_words or translation) and _has_formula(model)
    if has_formula and (not translation or any(f"{it} of" in translation for it in unknown_words)):
        claims = _add_ambiguity(claims, ambiguity)
    if translation or (paraphrase and not _has_certain_answer(claims)):
        view = NoteModel(_replace_question(note, paraphrase or translation))
        fallbacks = [it for it in list_claims(view) if it.location.field is note.answer]
    if has_formula and fallbacks and not _has_certain_answer(fallbacks):
        claims = _add_ambiguity(claims, fallbacks[0].ambiguity)
    fallbacks = _add_ambiguity(fallbacks, ambiguity)
    yield from _add_fallback_claims(model, claims, fallbacks) if fallbacks else claims
    if not (ambiguity or _has_certain_answer(claims + fallbacks)) and (
        instances := list_instances(view)
    ):
        for claim in merge_claims(instances[0], [list_claims(NoteModel(it)) for it in instances]):
            yield replace(claim, covers=_find_originals(claim, model))


def _has_formula(model: NoteModel) -> bool:
    parts = walk(*(it.operands[-1] for it in model.question.statements))
    return not all(isinstance(it, Number | Quantity | Percent | Negation) for it in parts)


def _add_ambiguity(claims: list[Claim], ambiguity: str) -> list[Claim]:
    return (
        [replace(it, ambiguity=it.ambiguity or ambiguity) for it in claims] if ambiguity else claims
    )


def _has_certain_answer(claims: Iterable[Claim]) -> bool:
    return any(it.answers_question and not it.ambiguity for it in claims)


def _require_conclusion(model: NoteModel, claim: Claim) -> Claim:
    is_step = claim.answers_question and not _is_conclusion(model, claim)
    ambiguity = "it may be a step of the method that the question asks for" * is_step
    return replace(claim, ambiguity=claim.ambiguity or ambiguity)


def _generate_cloze_claims(model: NoteModel) -> Iterator[Claim]:
    note = model.note
    deletion_count = sum(isinstance(it, Cloze) for it in note.question.parts)
    for view in _split_cloze(note) if deletion_count <= _MAX_DELETION_COUNT else ():
        for claim in _run_tasks(NoteModel(view)):
            if claim.location.field is view.answer:
                location = replace(claim.location, field_name="question", field=note.question)
                is_whole_answer = claim.answers_question and deletion_count == 1
                covers = [it for it in model.question.statements if it.start < location.end]
                yield replace(
                    claim, location=location, covers=covers, answers_question=is_whole_answer
                )
    yield from _generate_formula_claims(model)


def _replace_question(note: Note, prose: str) -> Note:
    """`prose` has a mark for each part of the question that is not prose."""
    parts = enumerate(note.question.parts, FIRST_FORMULA_MARK)
    text = prose.translate({mark: _format_parts((it,)) for mark, it in parts})
    return replace(note, question=_parse_question(text, note))


def _is_conclusion(model: NoteModel, claim: Claim) -> bool:
    """Return whether `claim` is about the end of a method, and not about one of its steps."""
    statements = model.answer.statements
    start, end = claim.location.start, claim.location.end
    if not any(it.start < end and start < it.end for it in statements):
        return True  # a conclusion in words, such as "Yes"
    # The result may be a list, as in "the eigenvalues are 2 and 5".
    final_list = model.answer.search(r"{items*}(?:[ ,(]*[a-z]+){0,2}[^\w\ue000-\uf8ff]*\Z")
    if not final_list or end < (last := final_list["items"]).start:
        return False
    before, earlier = model.answer.split_at(last)[0], statements.index(last)
    head = last.operands[0]
    if last.operators and isinstance(head, Symbol) and head.name in _SUBSTITUTION_LETTERS:
        return False
    subject = re.search(r"the ([a-z ]+) (?:is|are) \Z", before)
    nouns = re.findall("[a-z]{4,}", subject[1]) if subject else []
    is_named = any(it in model.question.words for it in nouns)
    is_named |= bool(last.operators) and before.endswith(": ") and not _TRIAL.is_in(before)
    is_introduced = (is_named or _CONCLUSION.is_in(before)) and (earlier or last.operators)
    # As in `a = 2x, b = 3`, which names the parts of a pattern.
    posed = (it for statement in model.question.statements for it in statement.operands)
    new_names = collect_names(head) - collect_names(*posed)
    is_auxiliary = last.operators and any(it in _AUXILIARY_LETTERS for it in new_names)
    return bool(is_introduced or not (before.strip() or is_auxiliary))


def _add_fallback_claims(
    model: NoteModel, claims: Iterable[Claim], fallbacks: Iterable[Claim]
) -> Iterator[Claim]:
    """Yield `claims`, and then `fallbacks`, which count only if none of `claims` is decided."""
    decided: list[Claim] = []

    def decide_original(claim: Claim, budget: Budget) -> Decision:
        decision = claim.proposition(budget)
        is_refuted = isinstance(decision, Refuted) and not claim.ambiguity
        if claim.answers_question and (is_refuted or isinstance(decision, Verified)):
            decided.append(claim)
        return decision

    def decide_fallback(claim: Claim, budget: Budget) -> Decision:
        return _SUPERSEDED if decided else claim.proposition(budget)

    for claim in claims:
        yield replace(claim, proposition=partial(decide_original, claim))
    for claim in fallbacks:
        proposition, covers = partial(decide_fallback, claim), _find_originals(claim, model)
        yield replace(claim, proposition=proposition, covers=covers, is_optional=True)


def _generate_formula_claims(model: NoteModel) -> Iterator[Claim]:
    """Check each formula that has a deletion against the formula that the note's words name."""
    note = model.note
    formulas = [it for it in note.question.parts if isinstance(it, Math) and it.clozes]
    if not formulas or len(formulas) > _MAX_DELETION_COUNT:
        return
    tasks = [it for it in find_tasks(note) if it.checks_lone_formula]
    context = tuple(it for it in note.question.parts if it not in formulas)
    question = _parse_question(_format_parts(context), note)
    blank = replace(note.question.text, value=" " * len(note.question.text.value))
    for formula, task in product(formulas, tasks):
        view = _make_view(note, question, Field(blank, (formula,)))
        for claim in task.generate_claims(NoteModel(view)):
            starts = {it.start for it in claim.covers}
            yield replace(
                claim,
                location=replace(claim.location, field_name="question", field=note.question),
                covers=[it for it in model.question.statements if it.start in starts],
                answers_question=claim.answers_question and len(formulas) == 1,
            )


def _run_tasks(model: NoteModel) -> Iterator[Claim]:
    return (it for task in find_tasks(model.note) for it in _run_task(task, model))


def _run_task(task: Task, model: NoteModel) -> Iterable[Claim]:
    claims = task.generate_claims(model)
    return _run_named_task(task, model, claims) if model.note.task else claims


def _run_named_task(task: Task, model: NoteModel, claims: Iterable[Claim]) -> list[Claim]:
    """If the question's words set no certain goal, replace them by the name of `task`."""
    claims = list(claims)
    if any(not claim.ambiguity for claim in claims):
        return claims
    formulas = ", ".join(f"${it.text}$" for it in model.question.statements)
    for wording in (f"{task.name.replace('-', ' ')}{link} {formulas}" for link in (" of", "")):
        view = replace(model.note, question=_parse_question(wording, model.note))
        found = [it for it in task.generate_claims(NoteModel(view)) if not it.ambiguity]
        if found and all(it.location.field is view.answer for it in found):
            return [replace(it, covers=_find_originals(it, model)) for it in found]
    return claims


def _find_originals(claim: Claim, model: NoteModel) -> list[Statement]:
    """Return the answer's statements that `claim`, which is about a view, covers."""
    starts = {it.start for it in claim.covers if it.field_name == "answer"}
    return [it for it in model.answer.statements if it.start in starts]


def _split_cloze(note: Note) -> Iterator[Note]:
    """Yield "The sum of …" → "3" for "The sum of … is {{c1::3}}.", with the same answer offsets."""
    parts, text = note.question.parts, note.question.text
    for index, part in enumerate(parts):
        if not isinstance(part, Cloze):
            continue
        following = _format_parts(parts[index + 1 :])
        question, copula_count = _COPULA.subn("?", _format_parts(parts[:index]))
        pieces = [it for it in part.parts if isinstance(it, Prose | Math)]
        is_plain = pieces and len(pieces) == len(part.parts)
        if not (copula_count and is_plain and _SENTENCE_END.match(following)):
            continue
        start = text.value.rfind("::", 0, pieces[0].start) + 2
        last = pieces[-1]
        if isinstance(last, Prose):
            end = last.start + len(last.text)
        else:
            end = last.get_source_span(0, len(last.tex))[1]
            end += len(text.value[end:]) - len(text.value[end:].lstrip(" $\\)]"))
        answer = Field(replace(text, value=" " * start + text.value[start:end]), part.parts)
        yield _make_view(note, _parse_question(question, note), answer)


def _make_view(cloze_note: Note, question: Field, answer: Field) -> Note:
    return replace(cloze_note, is_cloze=False, question=question, answer=answer, extra=EMPTY_FIELD)


def _format_parts(parts: Parts) -> str:
    return "".join(
        it.text if isinstance(it, Prose) else f"${it.tex}$" if isinstance(it, Math) else " "
        for it in flatten_clozes(parts)
    )


def _parse_question(text: str, note: Note) -> Field:
    return parse_field(SourceText(text, note.line, note.column), note.macros, [])
