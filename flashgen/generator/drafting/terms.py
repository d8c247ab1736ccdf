"""Finds the terms that a sentence defines, from the words on both sides of each emphasis."""

import re
from typing import NamedTuple

from flashgen.generator.drafting import term_cues as cues
from flashgen.generator.drafting.generality import is_value_judgement
from flashgen.generator.drafting.grammar import (
    ARTICLE,
    WORD,
    add_indefinite_article,
    find_main_verb,
    is_adjective,
    mask_parentheses,
    split_premise,
    take_until_verb,
)
from flashgen.generator.drafting.term_marking import (
    NAMING,
    WE,
    WE_SAY,
    mark_terms,
)
from flashgen.generator.drafting.wording import (
    count_words,
    has_anaphoric_start,
    is_term,
    remove_connectives,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    capitalize_text,
    has_math,
    remove_emphasis,
)

_EMPHASIS = re.compile(r"«([^«»]+)»")
# The first word of a longer term may be a proper name, as in `Euler path`.
_COMMON_NOUN = re.compile(r"[A-Z](?:[a-z-]+(?<!ian)|[a-z -]+s)")
# One word before the emphasis is a whole subject only if a verb follows it.
_GENERIC_SUBJECT = rf"An? \S+ (?:\S+ \S|[a-z]+[^\Wsui]s$)|Two |{INLINE} "
_NOT_A_DESCRIPTION = re.compile(r"(?i)^(?:it|what|one|our|another)\b|\bthere$|^(?:as|since) ")
# The sentence reports that the term is defined elsewhere.
_MENTIONED_DEFINITION = re.compile(r"(?:\b(?:used|how|when|before|until) .{0,30})define (?:\w+ )?$")
_NOT_AN_OPERAND = r" (?:(?:by|in) .*(?:following|formula|equation)|to (?:describe|denote|mean)).*"


class Term(NamedTuple):
    name: str
    question: str
    text: str  # the sentence, with the term emphasized
    premise: str = ""  # the start of `text`, if the question may repeat it
    subject: str = ""  # what the sentence gives a name to


def parse_terms(text: str, title: str, *, is_labelled: bool) -> list[Term]:
    """`is_labelled` says that `text` is in a definition block. `title` may contain its term."""
    if text.endswith("?") or count_words(text) < 4 or is_value_judgement(text):
        return []
    text = capitalize_text(remove_connectives(text))
    for marked in mark_terms(text, title, is_labelled=is_labelled):
        if terms := _parse_marked_terms(marked, is_labelled=is_labelled):
            return terms
    return []


def make_noun_term(text: str) -> Term | None:
    """Return the emphasized phrase of `text` as a term, whatever the wording around it."""
    match = _EMPHASIS.search(text)
    return match and _Occurrence(text, match, is_labelled=True).parse_noun()


def _parse_marked_terms(text: str, *, is_labelled: bool) -> list[Term]:
    terms, end = list[Term](), 0
    masked = mask_parentheses(text)
    for match in _EMPHASIS.finditer(text):
        is_alias = terms and cues.ALIAS.fullmatch(text, end, match.start())
        if not is_alias and masked[match.start()] == "«":
            gap = remove_emphasis(text[end : match.start()])
            term = _Occurrence(text, match, is_labelled=is_labelled).parse_term(terms[-1:], gap)
            if not term:
                continue
            terms.append(term)
        end = match.end()
    return terms


class _Occurrence:
    """An emphasized phrase, with the text of its clause before it and all the text after it."""

    def __init__(self, text: str, match: re.Match[str], *, is_labelled: bool) -> None:
        self._text, self._name, self._is_labelled = text, match[1], is_labelled
        self._prefix = remove_emphasis(text[: match.start()])
        self._right = remove_emphasis(cues.LEADING_ALIASES.sub("", text[match.end() :]))
        premise, clause = split_premise(text)
        start = len(text) - len(clause)
        start = start if start <= match.start() else 0
        self._premise = remove_emphasis(premise) if start else ""
        left = remove_emphasis(text[start : match.start()])
        starts = [it.end() for it in cues.CLAUSE_START.finditer(mask_parentheses(left))]
        self._left = left[max(starts, default=0) :]
        self._operands = operands[0] if (operands := cues.OPERANDS.match(self._right)) else ""

    def parse_term(self, earlier: list[Term], gap: str) -> Term | None:
        """`earlier` holds the sentence's previous term, and `gap` is the text since that one."""
        has_owner = earlier or self._is_labelled
        if has_owner and re.search(rf"\bwhere {INLINE} (?:is|are) ", self._prefix):
            return None  # it names a symbol of another term's statement
        is_insertion = gap.startswith((" ", ",")) and not (find_main_verb(gap) or " and " in gap)
        is_listed = earlier and earlier[0].question.startswith("When")
        if earlier and (len(gap) <= len(self._left) or (is_insertion and not is_listed)):
            return self._parse_name()  # in the previous term's clause, emphasis is stress
        if earlier and re.fullmatch(rf"(?:is (?:{NAMING} )?)?(?:{ARTICLE} )?", self._left):
            question = re.sub(r"(?:\ban? )?«.*", "", earlier[0].question)
            article = re.sub(rf"^is (?:{NAMING} )?", "", self._left)
            is_parallel = cues.CONDITION_CLAUSE.match(self._right) or self._right.startswith(
                " otherwise"
            )
            if question.startswith("When") and is_parallel:
                question += f"{article}«{self._name}»{self._operands}?"
                return earlier[0]._replace(name=self._name, question=question)
            if re.fullmatch(r"[^.]{0,20} and (?:\w+ )?", gap) and re.search(
                rf"{NAMING}|to be", self._prefix
            ):
                return self._make_noun(article, subject=earlier[0].subject)
        return (
            self._parse_property()
            or self._parse_subject()
            or self._parse_name()
            or self._parse_predicate()
        )

    def parse_noun(self) -> Term | None:
        article = re.search(rf"(?i)\b(?:{ARTICLE}|its|their) $", self._prefix)
        return self._make_noun(article[0] if article else "", premise=self._premise)

    def _match_predication(self) -> re.Match[str] | None:
        return next(filter(None, (it.fullmatch(self._left) for it in cues.PREDICATIONS)), None)

    def _parse_property(self) -> Term | None:
        """`A map is «open» if …`, `If …, we say that f is «open»`, or `a «divides» b if …`"""
        match, condition = self._match_predication(), cues.CONDITION_CLAUSE.match(self._right)
        condition = condition or (match and cues.PARAPHRASE.match(self._right))
        is_announced = self._is_labelled or re.search(rf"{WE}(?:say|call)|{NAMING}", self._prefix)
        is_concluded = re.match(r"If|When|Otherwise|In th", self._premise) and (
            is_announced or (match and cues.CONCLUSION_END.match(self._right, len(self._operands)))
        )
        is_subject = re.fullmatch(rf"(?:(?i:{ARTICLE}) )?", self._left)
        if is_subject or not (condition or is_concluded):
            return None
        predicate, premise = f"«{self._name}»{self._operands}", self._premise * bool(condition)
        subject = match["subject"] if match else self._left.strip()
        is_clause = count_words(subject) > 14 or re.search(rf"\b(?:we|iff?)\b|{DISPLAY}", subject)
        if re.match(r"(?:We|One) .* that ", subject) and not is_announced:
            return None  # a result about the term, as in `We can check that f is «smooth» iff …`
        if has_anaphoric_start(capitalize_text(subject)) or is_clause:
            return self._make_noun(match["article"] if match else "", subject=subject)
        if match and not _is_noun_phrase(subject):
            is_consequence = condition is None and " if " in subject
            return None if is_consequence else self._make_noun(match["article"], subject=subject)
        is_instance = match and match["article"] and cues.PARAPHRASE.match(self._right)
        is_instance = is_instance or (
            match and self._name.endswith("s") and condition and condition.re is cues.PARAPHRASE
        )
        if match and (is_instance or (re.match(r"the |its ", match["article"]) and not condition)):
            return self._make_noun(match["article"], subject=subject)
        if match:
            is_plural = re.match(rf"(?i)two |.* and |\w+s(?: {INLINE})?$", subject)
            verb = match["verb"] or ("are" if is_plural else "is")
            question = f"When {verb} {_generalize_subject(subject)} {match['article']}{predicate}?"
        elif is_announced or (condition and re.match(_GENERIC_SUBJECT, self._left + self._name)):
            subject = _generalize_subject(re.sub(r" is said to have\b", " has", subject))
            if subject.endswith(" is said to"):
                subject = subject.removesuffix(" is said to")
                predicate = re.sub(r"^«(\w+)", r"«\1s", predicate)
            question = f"What does it mean that {subject} {predicate}?"
        else:
            return None
        is_continuation = is_concluded and re.fullmatch(INLINE, subject)
        return Term(self._name, question, self._text, premise, subject if is_continuation else "")

    def _parse_subject(self) -> Term | None:
        """`The «trace» of A is …`, or a term that an apposition explains."""
        article = re.fullmatch(cues.DETERMINER, self._left)
        if cues.PROPERTY_PREDICATE.match(self._right):
            return None
        is_first = self._prefix == self._left
        is_generic = is_first and (self._is_labelled or self._left in ("A ", "An "))
        has_verb = (is_generic and cues.ANY_VERB.match(self._right)) or (
            not self._prefix and cues.ACTION_VERB.match(self._right)
        )
        if article and (has_verb or cues.DEFINING_VERB.match(self._right)):
            return self._make_noun(article[0], premise=self._premise)
        for left, right in cues.EXPLANATIONS:
            if re.search(left, self._prefix) and right.match(self._right):
                return self.parse_noun()
        return None

    def _parse_name(self) -> Term | None:
        """`A closed walk is called a «circuit»`"""
        naming, match = cues.NAMING_CUE.search(self._prefix), self._match_predication()
        is_announcement = re.search(r"efines? (?:\w+ )?$", self._prefix) and not (
            count_words(self._right) > 4 or has_math(self._right) or self._right.endswith(":")
        )
        if not naming or is_announcement or _MENTIONED_DEFINITION.search(self._prefix):
            return None
        subject = match["subject"] if match else ""
        return self._make_adjective(match) or self._make_noun(naming["article"], subject=subject)

    def _parse_predicate(self) -> Term | None:
        """`The set of all outcomes is the «sample space»`, with no word such as `called`."""
        match = self._match_predication()
        if not match or _NOT_A_DESCRIPTION.search(match["subject"]):
            return None
        subject, article = match.group("subject", "article")
        is_announced = self._is_labelled or re.search(WE_SAY, self._prefix)
        is_described = cues.RESTRICTION.search(subject) or (article and has_math(subject))
        is_final = re.match(r"\.?$|[,;]| \(| and| with| in", self._right[len(self._operands) :])
        is_relation = re.match(r"An? ", subject) and re.match(r" to .* that ", self._right)
        if is_relation:
            question = f"When is {_generalize_subject(subject)} «{self._name}» to something?"
            return Term(self._name, question, self._text)
        if not (is_announced or (is_described and is_final and not find_main_verb(subject[:12]))):
            return None
        noun = self._make_noun(article, subject=subject)
        return self._make_adjective(match) or (noun if article or is_announced else None)

    def _make_adjective(self, match: re.Match[str] | None) -> Term | None:
        """`Angles that sum to 180° are «supplementary»` asks when angles are so."""
        head = match and re.match(
            rf"(?:{INLINE} )?[\w -]+?(?: {INLINE})?(?={cues.RESTRICTION.pattern})", match["subject"]
        )
        if not (match and head and match["verb"]) or has_anaphoric_start(capitalize_text(head[0])):
            return None
        if not _is_noun_phrase(head[0]):
            return None
        if match["article"] or not is_adjective(self._name) or re.match(f" {WORD}", self._right):
            return None
        question = f"When {match['verb']} {_generalize_subject(head[0])} «{self._name}»?"
        return Term(self._name, question, self._text)

    def _make_noun(self, article: str, *, premise: str = "", subject: str = "") -> Term | None:
        name, operands = self._name, self._operands
        if not self._prefix and _COMMON_NOUN.fullmatch(name):
            name = name.lower()
        if not is_term(name) or article.endswith(("other ", "ly ")):
            return None
        article = re.sub(r"^(?i:its|their)\b", "the", article)
        article = re.sub(rf"^(?i:{ARTICLE})\b", lambda match: match[0].lower(), article)
        # Without an operand, the term's own symbol would only need an explanation.
        operands = re.sub(rf"^((?: {WORD})*) {INLINE}", r"\1", operands)
        operands = take_until_verb(re.sub(_NOT_AN_OPERAND, "", operands))
        if take_until_verb(name) != name:
            return None
        if re.search(rf"{NAMING} (?:{ARTICLE} )?$", self._prefix):
            operands = re.sub(rf" given {INLINE}$", "", operands)  # the start of a condition
        question = f"Define {article}«{name}»{operands}."
        return Term(name, question, self._text, premise, subject)


def _is_noun_phrase(text: str) -> bool:
    """Return False if `text` has a clause of its own, so that `When is …?` can't contain it."""
    has_clause = find_main_verb(text) and not re.search(r"\b(?:that|which|whose|where)\b", text)
    return not (has_clause or re.match(r"(?i)(?:when|if|as|since|because|and|so)\b", text))


def _generalize_subject(subject: str) -> str:
    """Return `subject` for the middle of a question: `The ring` becomes `a ring`."""
    if noun := re.fullmatch(
        rf"[Tt]he ((?!data)[a-z]+[a-rt-z])|((?!The|Any|Two)[A-Z][a-z]+[a-rt-z](?: {INLINE})?)",
        subject,
    ):
        return add_indefinite_article(noun[1] or noun[2].lower())
    subject = re.sub(r"^[Tt]he (?=(?!series)[a-z]+s$)|^[Aa]ny (?=two)|^\w+ly (?=an? )", "", subject)
    subject = re.sub(r"^(?:[Aa]nother|[Aa]ny) (?=[b-df-hj-np-tv-z]\w+\b(?<!s))", "a ", subject)
    pattern = r"^(?:An?|The|Two|Any|[A-Z][a-z]+(?:s|(?= [a-z]+s\b))|Data)\b"
    return re.sub(pattern, lambda match: match[0].lower(), subject)
