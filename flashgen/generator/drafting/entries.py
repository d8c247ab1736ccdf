"""Drafts for a statement that starts with its name: `term: …`, or `Ohm's law states that …`."""

import re
from collections.abc import Iterator

from flashgen.generator.drafting.context import is_dependent
from flashgen.generator.drafting.definitions import draft_terms, find_terms, take_definition
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_symbols import parse_symbols
from flashgen.generator.drafting.grammar import (
    IMPERATIVE,
    NOUN_PHRASE,
    PREPOSITION,
    VERB,
    find_main_verb,
    has_subject,
    is_adjective,
    is_technical_term,
    list_stems,
    measure_technical_ratio,
    split_premise,
)
from flashgen.generator.drafting.lexicon import (
    is_generic_noun,
    is_technical_adjective,
    is_technical_noun,
)
from flashgen.generator.drafting.passages import Passage, is_list_announced
from flashgen.generator.drafting.result_names import format_request, is_result_name
from flashgen.generator.drafting.wording import (
    CONDITION,
    RESULT_NOUN,
    count_words,
    format_statement,
    is_narrative,
    is_term,
    is_topic,
    remove_connectives,
)
from flashgen.generator.reading.blocks import EXAMPLE_SECTION
from flashgen.generator.reading.masked_text import (
    AXIOM_LABEL,
    DISPLAY,
    INLINE,
    MATH,
    capitalize_text,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_ENTRY = re.compile(
    rf"(?:«(?P<marked>[^«»]+?)(?:[:.]»|»(?P<symbol> ?{INLINE}| ?\([^()]*\)| [^\W\d])?"
    rf"(?: ?[:：](?:= )?| [-–—=→]+>? |—|\.?$|\.? (?={DISPLAY})))"
    r"|(?P<plain>[^\W\d_][\w '’/-]{1,40}?)"
    rf"(?P<alias> \([^()]*\)| {INLINE})?"
    r"(?: ?[:：](?=\s|$)| (?P<dash>[–—]|--?|:?=) | (?:-+>|→) (?=[A-Z][a-z]+ )|$)"
    r")\s*(?P<body>.*)"
)
_LEAD_IN = re.compile(
    rf"^(?:(?:\w+: )?[A-Z]\w+ this (?=«[^«»]+»: )|«?{AXIOM_LABEL}»?:»? (?=[\w«» -]{{4,30}}: ))"
)
_BRACKETED_TERM = re.compile(rf"^\((«[^«»]+»(?: {INLINE})?)\) ")
_QUOTED_ENTRY = re.compile(r"[\"“](«[^\"”]{3,40})[\"”]: (.*)")
_NAME = (
    r"(?P<name>(?:(?!(?:[Tt]he|[Aa]n?|of|by|is|[Tt]his|following|same|above|general|next|and)\b)"
    rf"[\w'’–-]+ ){{1,3}}{RESULT_NOUN}(?: (?:of|for) [\w -]{{3,30}}?)?"
    rf"|{RESULT_NOUN} of [\w -]{{3,30}}?)"
)
_STATED_RESULT = re.compile(
    rf"(?:The |In \w+, the |[^«»]* the (?=«[^«»]+»,? (?:which|states|says) ))?"
    rf"«?{_NAME}»?(?: \([^()]*\))?,? "
    rf"(?:(?:which )?(?:states|says|tells us|asserts)\b|(?:is|reads)(?: given by)?:? {MATH}"
    rf"|(?<=» )(?:(?:[a-z]+ ){{0,4}}[a-z]+: |(?:guarantees|ensures|shows) that |{MATH} holds))"
)
_NARRATIVE_LEAD = re.compile(r"[^«»]*: (?=the «)")
_NAMED_DISPLAY = re.compile(rf"\b(?:the |(?=«|[A-Z]\w+['’]))«?{_NAME}»?[:,.]? {DISPLAY}")
# After one of these words, the formula is an instance of the named one.
_APPLICATION = re.compile(r"(?i)\b(?:(?<!given )by|using|appl\w+|use|from|into|solve|consider)\b")
# A clause that introduces something, or the label of a step in a procedure.
_NOT_A_LABEL = re.compile(
    rf"(?i)(?:ly|\b(?:as|by|of|yields|says|states|include|then|\w+ed))$|\b{VERB}\b"
    rf"|^(?:{IMPERATIVE}|no)\b"
    r"|^\w+(?<! of) (?:the|your)\b(?<!of the)"
)
# These labels give a value or a case of their topic, and are not defined by it.
_ATTRIBUTE = re.compile(
    r"(?i)range|domain|mean|variance|expect\w+(?: value)?|[pc][dm]f|mgf|support|parameters?|units?"
    r"|derivative|gradient|(?:running |run ?)?time|space|cost|\w+ complexity"
    r"|(?:discrete|continuous|general|finite|infinite|real|complex|scalar)(?: case)?"
    r"|(?:differential|integral|matrix|vector|closed|common) form"
)
# These name an aspect of the topic above them.
_ASPECT = re.compile("Process|Procedure|Direction")
# The items of such a list are remarks on their labels.
_REMARK_LIST = re.compile(
    r"(?i)\b(?:(?:dis)?advantages|pros|cons|benefits|drawbacks|limitations|applications|examples?"
    r"|steps|tips|reasons|uses|logistics|grading|exercises|references|pitfalls|challenges"
    r"|takeaways|observations|algorithm(?=:|$)|procedure|objectives|why|issues|problems|mistakes"
    r"|assumptions|implications|considerations|options|requirements)\b"
)
_NOT_A_DEFINITION = re.compile(
    r"(?i)(?:we|you|i|its|they|this|these|there|here|used?|see|for example|e\.g|can|may|not|yes"
    r"|very|more|less|only|to|https?|don['’]t|do|make|check|try|start|compute|choose|like|such as"
    r"|imagine|once|where|about|because|since|but|and|so|also)\b|[^,]* should "
)
# With a formula, these nouns name a result too.
_WEAK_RESULT_NAME = re.compile(r"(?i) (?:bound|property|test)(?: \(\w+\))?$")
_PREDICATE = re.compile(r"[A-Z][a-z]+s (?:an?|the|no|all|only) ")
_MAX_PLAIN_WORD_COUNT = 4
_MIN_TECHNICAL_RATIO = 0.2  # of technical words


def draft_stated_results(passage: Passage) -> Iterator[Draft]:
    """Draft `Ohm's law states that …`, and `… the lens equation` before a formula."""
    text = remove_connectives(passage.sentence.text)
    display = _NAMED_DISPLAY.search(text)
    is_named = display and not _APPLICATION.search(text, 0, display.start())
    match = _STATED_RESULT.match(re.sub(r"(?<= of )«([^«»]+)»", r"\1", text)) or (
        display if is_named and not find_terms(passage) else None
    )
    if match and match.re is _STATED_RESULT and (lead := _NARRATIVE_LEAD.match(text)):
        passage = passage.replace_text(text[lead.end() :])
    if match and (statement := passage.take_statement()):
        answer = format_statement([*passage.list_assumptions(), *statement])
        name, line = match["name"], passage.sentence.line
        yield Draft("theorem", passage.block, line, format_request(name), answer, term=name)


def draft_entries(passage: Passage) -> Iterator[Draft]:
    block, sentence = passage.block, passage.sentence
    if quoted := _QUOTED_ENTRY.fullmatch(sentence.text):
        question, answer = f"What does “{quoted[1]}” mean?", capitalize_text(quoted[2])
        yield Draft("definition", block, sentence.line, question, answer, term=quoted[1])
    match = _ENTRY.fullmatch(_BRACKETED_TERM.sub(r"\1: ", _LEAD_IN.sub("", sentence.text)))
    body = match and _is_entry(passage, match) and _find_body(passage, match["body"])
    if body and match and _defines_other_term(body, _get_term(match)):
        yield from draft_terms(body)
        return
    if not match or not body or is_dependent(re.sub("^(?:It|If it) ", "", body.sentence.text)):
        return
    statement = take_definition(body)
    text = join_sentences(statement)
    if statement and (question := _format_question(passage, match, body.sentence, text)):
        assumptions = passage.list_assumptions() if has_math(text) else []
        if (
            (topic := passage.get_list_topic())
            and " " not in _get_term(match)
            and ":" not in question
        ):
            question = f"{topic}: {question}"
        answer = format_statement([*assumptions, *statement])
        yield Draft("definition", block, sentence.line, question, answer, term=_get_term(match))


def _defines_other_term(body: Passage, label: str) -> bool:
    """In `Related: A map is «open» if …`, the label only introduces a definition."""
    terms = find_terms(body) if "«" in body.sentence.text else []
    return (
        bool(terms)
        and not is_technical_term(label)
        and not list_stems(label) & list_stems(terms[0].name)
    )


def _get_term(entry: re.Match[str]) -> str:
    return re.sub(r"(?i)^the | definition$", "", entry["marked"] or entry["plain"])


def _is_entry(passage: Passage, match: re.Match[str]) -> bool:
    term = _get_term(match)
    starts_line = not passage.before or passage.before[-1].line < passage.sentence.line
    # In a paragraph, a dash may start any aside.
    is_phrase = NOUN_PHRASE.match(match["body"])
    is_listed = passage.parent and "=" not in (match["dash"] or "")
    is_aside = match["dash"] and not (
        is_listed or is_phrase or re.match(r"(?i)an? |the ", match["body"])
    )
    is_long = len(term.split()) > _MAX_PLAIN_WORD_COUNT - (not re.search(PREPOSITION, term))
    has_verb = _NOT_A_LABEL.search(term) or find_main_verb(re.sub(" never ", " can ", term))
    is_clause = has_verb and not (match["marked"] and " " not in term)
    is_label = is_term(term) and not is_clause and not (match["plain"] and is_long)
    return starts_line and not is_aside and (is_label or is_result_name(term))


def _format_question(passage: Passage, entry: re.Match[str], body: Sentence, answer: str) -> str:
    """Return "" if `answer`, which starts with `body`, does not define the entry's term."""
    term, topic = _get_term(entry), passage.block.title or passage.block.section
    is_formula = re.fullmatch(rf"{DISPLAY}.*|{MATH}\W*(?:where.*)?", body.text)
    if is_result_name(term) or (has_math(answer) and _WEAK_RESULT_NAME.search(term)):
        return format_request(term) if has_math(answer) or count_words(answer) > 6 else ""
    if (heading := passage.get_property_heading()) and has_math(answer):
        return f"{heading}: state «{term}»."
    if _ASPECT.fullmatch(term) and passage.block.kind == "prose":
        return ""
    if _ATTRIBUTE.fullmatch(term) and re.match(MATH, answer):
        has_topic = is_topic(topic.rpartition(": ")[2]) and list_stems(term) != list_stems(topic)
        return f"{topic}: give the formula for «{term}»." if has_topic and is_formula else ""
    is_named = entry["marked"] and _is_abstract_noun(term)
    if (_is_in_remark_list(passage) and not is_named) or not (
        is_formula or _is_definition_of(term, body)
    ):
        return ""
    is_inline_formula = is_formula and passage.block.kind == "prose" and re.match(INLINE, answer)
    if is_inline_formula and not is_technical_adjective(term):
        tex = passage.formulas.get_tex(answer[0])
        relation, is_quantity = parse_symbols(tex).relation, is_technical_term(term)
        is_equation = relation == "=" and (is_quantity or entry["marked"])
        is_expression = is_quantity and not relation and _has_operation(tex)
        if is_equation or is_expression:
            return f"Give the formula for «{term}»."
        if entry["plain"]:
            return ""
    if re.match(r"If .* then ", body.text) and not is_adjective(term):
        return f"State «{term}»."
    is_condition = re.match(rf"(?i){CONDITION}|measures ", body.text)
    if has_subject(body.text) and not (
        list_stems(term) <= list_stems(body.text) or is_formula or is_condition
    ):
        return f"Explain «{term}»."
    alias = remove_emphasis(entry["symbol"] or entry["alias"] or "")
    return f"Define «{term}»{alias if alias.startswith(' (') else ''}."


def _is_abstract_noun(term: str) -> bool:
    """A sentence after `Transitivity:` defines it. After `Speed:`, it is a remark on speed."""
    return is_technical_noun(term) and bool(re.search("(?:ity|ness|ence|tion)$", term))


def _has_operation(tex: str) -> bool:
    """Return False for mere notation, such as `V(G)`."""
    return bool(re.search(r"[-+/^|]|\\(?:frac|sum|prod|int|sqrt)", tex))


def _find_body(passage: Passage, text: str) -> Passage | None:
    """Return the passage after a label: the rest of its sentence, a list item or the next one."""
    if text:
        return passage.replace_text(text)
    if first := next(passage.list_children(), None):
        items, text = passage.sentence.items, first.sentence.text
        is_marked = passage.sentence.text.startswith("«") and count_words(text) > 3
        is_phrase = (is_marked or NOUN_PHRASE.match(text)) and not has_subject(text)
        is_only = (
            not items[1:] or is_phrase or is_result_name(remove_emphasis(passage.sentence.text))
        )
        is_entry = ((entry := _ENTRY.fullmatch(text)) and entry["body"]) or "«" in join_sentences(
            items[0]
        )
        is_only = is_only and not (passage.sentence.is_ordered and items[1:])  # or it is a step
        after = first.after or [it[0] for it in items[1:4]]
        return first._replace(after=after) if is_only and not is_entry else None
    if passage.after and passage.sentence.text.startswith("«"):
        return passage._replace(sentence=passage.after[0], after=passage.after[1:])
    return None


def _is_in_remark_list(passage: Passage) -> bool:
    lead = passage.parent.sentence.text if passage.parent else ""
    title = passage.block.title or passage.block.section
    return title == EXAMPLE_SECTION or bool(_REMARK_LIST.search(lead or title))


def _is_definition_of(term: str, body: Sentence) -> bool:
    """A phrase defines any term. A sentence that does not use the term may be a comment."""
    text, is_technical = body.text, is_technical_term(term)
    is_used = list_stems(term) <= list_stems(text)
    is_comment = _NOT_A_DEFINITION.match(text) or (is_narrative(text) and has_subject(text))
    whole = join_sentences([body]) if is_list_announced(body) else text
    is_formula = is_technical and re.match(INLINE, text)
    is_short = count_words(whole) < 3 - is_technical or text.isupper()
    if (is_short and not is_formula) or (is_comment and not is_used):
        return False
    if text[:4].casefold() == term[:4].casefold() and " " not in term and not has_subject(text):
        return False  # an instruction, as in `Sorting: Sort the rows`
    is_conditional = re.match(
        rf"(?i){CONDITION}|no \w+ (?:is|can) |how|wh[aoe]|let|it is "
        rf"|(?:an?|two|{INLINE}) [^,]* iff? ",
        text,
    )
    if not is_technical:  # the label may be only the topic of a remark
        is_described = is_conditional or NOUN_PHRASE.match(text) or _PREDICATE.match(text)
        return (
            bool(is_described or is_used) and measure_technical_ratio(whole) >= _MIN_TECHNICAL_RATIO
        )
    if is_generic_noun(term.split()[-1]) and text.startswith(("It ", "If ")) and not is_used:
        return not has_subject(split_premise(text)[1])  # a condition, and not an implication
    is_explained = " " in term and not re.search(r"\d|^(?:For|Given|With|If) ", text)
    is_phrase = not has_subject(text) or _is_abstract_noun(term) or is_explained
    return bool(is_conditional or is_used or is_phrase or is_formula)
