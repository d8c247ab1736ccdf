"""A standard fact, theorem or condition, whose correct and incorrect statements a table lists."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim, Location
from flashgen.checker.definitions.index import find_match, parse_words
from flashgen.checker.definitions.keywords import find_keywords
from flashgen.checker.definitions.table import Fact, find_entries, load_facts
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.facts._notation import normalize_field
from flashgen.checker.tasks.facts._patterns import Outcome, decide_part, expand_macros
from flashgen.checker.toolkit.definitions.instance import (
    find_worked_instance,
    generate_unchecked_instance_claims,
)
from flashgen.checker.toolkit.definitions.prose import (
    find_other_subject,
    find_prose_ambiguity,
    has_new_digit,
)
from flashgen.checker.toolkit.definitions.wording import (
    find_question_ambiguity,
    find_unknown_word,
    list_content_words,
    mask_phrases,
)
from flashgen.checker.translation import translate_text

_MAX_QUESTION_LENGTH = 170
_MAX_ANSWER_LENGTH = 320
_VOCABULARY = parse_words("""
    list lemma condition criterion property properties three always exactly happen mean necessary
    sufficient satisfy satisfies every real square matrix matrices graph finite tell statement
    principle hold know iff method guarantee conclude conclusion whose along way important key
    famous essential main precise whole entire matching regular smooth isolated pair old new
    possible
""")
_ANSWER_VOCABULARY = parse_words("""
    always usually generally every each both exactly iff become goes stay remain exist some constant
    although than less more divisible integer polynomial degree vertex vertices edge
    only add get mean gets written exists greater limit converge distribution mean within deviation
    entry entries element main
    lie tend actually fact must same point local strictly real continuous differentiable closed
""")
_CONCLUSION = r"\b(?:so|thus|hence|therefore|which means|in other words)\b"
# Words before the result, for the parts that match only at the start of an answer.
_INTRODUCTION = (
    r"\A(?:(?:it|this|that|they|you|we) (?:means?|says?|states?|is|are|must be|equals?|gives?|get"
    r"|indicates?|will be|becomes?)\b|it's|everything in|all values in)(?: that| the interval)? ?"
)
# Two bounds are one condition, as in "r < 1 and r > -1".
_BOUND = r"(?:[<>≤≥][-\w.]+|nonnegative|nonpositive)\Z"
_FURTHER_BOUND = r",? and (?:nonzero|\S*[<>≠])"
_FORMULA = r"[=≡<>≤≥∫∬∭∇]|\S[-+×/^]\S"
_EQUATION = r"=[^\s,;]*[a-z]"
_NO_MATCH = Unknown(Reason.UNSUPPORTED, "it matches no known statement of the fact")
_HEDGE_DISTANCE = 24
_PLUS = r"(?<=[a-z]{4})\+(?=[a-z]{3,} )"  # between two phrases
# Conditions that every usual statement assumes.
_SIDE_CONDITION = r"\b[a-z]{1,2}(?:\^2)?(?:>0|≥\d|≠[a-z0]{1,2})(?![\w.])"
# In these patterns, `\0` stands for the mistake.
_QUALIFIED = r"(?:-|\b(?:non|un|anti)|more than )\0|\0.{0,12}\b(?:for (?:instance|example)|would)\b"
_QUALIFIED_WORDS = (
    r"\A(?:as|with)\b[^,]*\0[^,]*,"  # a subordinate clause
    r"|\0 ?(?:(?:\w+ )?of ?a\^t|[α-ω]|and (?:have|has)\b|here\b)"
)
_HEDGES = (
    r"(?<!fail to )not(?! reject)|\w+n't|never|cannot|unless|except|but|although|however|unlike"
    r"|rather|instead|convention\w*|times|plus|minus|divided|nicht|pas|whereas|e\.g"
    r"|roughly(?= ?.=)|like|another|special|over(?= .[-+])|from rest|compare|versus|contrast"
    r"|up to(?! \d)|as long as the|apart from|less (?:narrow|wide|robust|sensitive|affected)"
    r"|(?:less|more|lower|higher|greater) (?:precise|accurate|certain|reliable|informative)"
    r"|none|avoid|opposite of|otherwise|only for|left out|(?<=\) )multiplied by|some use"
    r"|(?<=-)[fg] (?:has|is)"  # a statement about the negated function
)


def _list_patterns(fact: Fact) -> list[str]:
    return list(map(expand_macros, (fact.names, *fact.requires, fact.context)))


def _is_requested(fact: Fact, question: str, *, is_reordered: bool) -> bool:
    """Return whether the patterns of `fact` account for every word, number and operator."""
    if not all(
        find_match(expand_macros(it), question) or (is_reordered and find_keywords(it, question))
        for it in fact.requires
    ):
        return False
    masked = mask_phrases(re.sub(_PLUS, " and ", question), _list_patterns(fact))
    rest = re.sub(_SIDE_CONDITION, "x", masked)
    if re.search(r"[-+^/×<>≤≥≠∘\d]|=(?!\W*\Z)|\b[fg](?:'(?!s)|[fg]\b)", rest):
        return False
    return not find_question_ambiguity(rest, _VOCABULARY)


def _find_facts(question: str) -> list[Fact]:
    """Return the facts that `question` names literally, or else in another word order."""
    table = load_facts()
    named = (table[key] for key, _ in table.find_names(question))
    if facts := [it for it in named if _is_requested(it, question, is_reordered=False)]:
        return facts
    keys = table.find_names_by_keywords(question, list_content_words(question, _VOCABULARY))
    return [table[it] for it in keys if _is_requested(table[it], question, is_reordered=True)]


def _is_isolated(
    model: NoteModel, fact: Fact, question: str, match: re.Match[str], *, is_supported: bool
) -> bool:
    """Return whether the words around the incorrect `match` can't give it another meaning.

    Its clause may have only words of `fact` and of `question`. Unless `match` is a formula, or
    another part `is_supported`, it must be in the first sentence, and that holds from its start.
    """
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_formula = re.search(_FORMULA, match[0])
    before = re.split(_CONCLUSION, before)[-1]
    if not fact.allows_negation and find_match(
        _HEDGES, before + match[0] + after[:_HEDGE_DISTANCE]
    ):
        return False
    if not is_supported and re.search(_BOUND, match[0]) and re.match(_FURTHER_BOUND, after):
        return False
    if re.search(_QUALIFIED, f"{before}\0{after}"):
        return False
    if is_formula and find_other_subject(model, [*_list_patterns(fact), fact.statement]):
        return False
    if is_formula and _is_descriptive(model, fact, before, match[0]):
        return True
    if is_formula or is_supported:
        before = re.split(r"\. |[,;:]", before)[-1]
    elif re.search(r"[.;] ", before) or re.search(_QUALIFIED_WORDS, f"{before}\0{after}"):
        return False
    clause = (
        before.rpartition(": ")[2]
        + (match[0] if " " in match[0] else "#")
        + re.split(r"[.;:,] |;|\b(?:because|since|where|as|which|and)\b", after)[0]
    )
    source = " ".join([*fact.parts, *fact.example, *fact.requires, fact.statement, fact.context])
    known = re.findall(
        r"(?<!\\)[a-z]{3,}", f"{expand_macros(source)} {question}".lower().replace("\\b", " ")
    )
    words = re.findall(r"(?<![^\s(])(?=\w*[aeiou])[^\W\d]{3,}(?![^\s,.;:)])", clause)
    unknown = " ".join(it for it in words if not it.startswith(tuple(known)))
    return not find_unknown_word(unknown, (), _ANSWER_VOCABULARY)


def _is_descriptive(model: NoteModel, fact: Fact, before: str, mistake: str) -> bool:
    """Return whether the answer has no qualifier, and `before` no other claim or premise."""
    patterns = _list_patterns(fact)
    premises = mask_phrases(before.rpartition(" ")[0], patterns)
    is_near_miss = not has_new_digit(mistake, [fact.statement])
    return not (
        re.search(r";|=(?!f\()", premises)
        or find_prose_ambiguity(model, patterns, is_near_miss=is_near_miss)
    )


def _decide_part(part: str, answer: str, budget: Budget) -> Outcome | None:
    result = re.sub(_INTRODUCTION, "", answer)
    outcome = decide_part(part, answer, budget)
    return outcome if outcome or result == answer else decide_part(part, result, budget)


def _decide_answer(
    model: NoteModel, facts: Sequence[Fact], question: str, answer: str, budget: Budget
) -> Decision:
    decision: Decision = _NO_MATCH
    for fact in facts:
        outcomes = {it: _decide_part(it.removeprefix("?"), answer, budget) for it in fact.parts}
        is_supported = any(it.is_correct for it in outcomes.values() if it)
        if mistakes := [it.match for it in outcomes.values() if it and not it.is_correct]:
            if fact.exclusions and re.search(fact.exclusions, answer):
                continue
            if any(
                _is_isolated(model, fact, question, it, is_supported=is_supported)
                for it in mistakes
            ):
                decision = Refuted(counterexample=fact.statement)
        elif is_supported and all(outcomes[it] or it[0] == "?" for it in outcomes):
            # A correct description does not verify the named formula next to it.
            has_formula = any(re.search(_FORMULA, it.match[0]) for it in outcomes.values() if it)
            if not has_formula and re.search(_EQUATION, answer) and find_entries(question):
                return _NO_MATCH
            return Verified("it agrees with the standard statement")
    return decision


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    field, source = model.note.answer, model.note.question.text.value
    text = field.text.value
    if len(source) > _MAX_QUESTION_LENGTH or len(text) > _MAX_ANSWER_LENGTH:
        return
    question = normalize_field(model.note.question)
    facts = _find_facts(question)
    if (
        facts
        and not _names_own_definition(model, question)
        and not lexicon.ERROR_SEARCH.is_in(source)
    ):
        answer, instance = normalize_field(field), find_worked_instance(model)
        # The task `named-formula` reports the instance of a symbolic formula that it finds.
        is_symbolic = any(collect_names(it.operands[-1]) for it in model.answer.statements)
        if instance and not (is_symbolic and find_entries(question)):
            yield from generate_unchecked_instance_claims(model)
        yield Claim(
            partial(
                _decide_answer,
                model,
                facts,
                question,
                translate_text(answer).text.lower() or answer,
            ),
            Location("answer", field, 0, len(text), text),
            "",
            "",
            is_optional=True,
            answers_question=True,
            covers=[it for it in model.answer.statements if it is not instance],
            rule="wrong-formula",
            message="this is not the standard statement",
        )


def _names_own_definition(model: NoteModel, question: str) -> bool:
    """A card file's own definitions take precedence over the facts."""
    definitions = model.note.definitions
    return bool(definitions) and any(it.is_own for _, it in find_entries(question, definitions))


TASK = Task(
    "standard-fact",
    "A standard fact, theorem or condition that the question asks for by itself.",
    {},
    generate_claims,
    [
        Example(
            "What are the properties of a partial order?",
            ["Reflexive, antisymmetric and transitive."],
            ["Reflexive, symmetric and transitive."],
        ),
        Example("Running time of merge sort", [r"$\Theta(n\log n)$"], ["$O(n)$"]),
        Example("Space complexity of merge sort", not_refuted=["$O(n)$"]),
        Example(
            "Define a type II error.",
            ["Not rejecting the null hypothesis although it is false."],
            ["Rejecting a null hypothesis that is true."],
        ),
        Example("Integrating factor of $y'=p(x)y+q(x)$", not_refuted=[r"$e^{-\int p(x)dx}$"]),
    ],
    checks_lone_formula=True,
)
