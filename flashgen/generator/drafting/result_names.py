"""Recognizes the name of a result, such as `Ohm's law`, and words the request to state it."""

import re

from flashgen.generator.drafting.grammar import VERB
from flashgen.generator.drafting.wording import RESULT_NOUN, is_term
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.labels import classify_name

_NOUN = re.compile(
    rf"\b(?:{RESULT_NOUN}s?|(?i:method|algorithm|condition|expansion|decomposition))\b|\w['’]s "
    r"|satz\b"
)
_RESULT_NAME = re.compile(
    rf"(?!{RESULT_NOUN}s? (?:of|for) (?:an?|the) )(?:(?:\S+ ){{1,5}}{RESULT_NOUN}(?<![Tt]est)"
    rf"(?<!ound)(?<!quation)(?<!roperty)|.*\w['’]s? \w*{RESULT_NOUN}|\S+[-–]\S+ (?i:equations?)"
    r"|(?i:law|principle|axioms?)(?= of ))(?: (?:of|for) [\w -]+)?(?: \([^()]*\))?"
)
# People's names, and not abstract nouns.
_EPONYM = re.compile(r"(?:[^\W\da-z][^\W\d]+(?<!ity)(?<!nce)(?<!ion)(?<!ess)(?<!ies)(?:[-–]+|$))+")
_EVALUATIVE_ADJECTIVE = (
    r"(?:key|main|important|useful|technical|central|basic|easy|auxiliary|another)"
)
_NOT_A_NAME = re.compile(
    rf"\b(?:{VERB}|implies|if|iff|see)\b|\d{{2}}|\d\.\d|^\W*$"
    r"|^(?i:proof|appl|example|using|consequ)"
    rf"|^(?i:(?:the |an? )?{_EVALUATIVE_ADJECTIVE} (?:{RESULT_NOUN}|result|fact|observation)s?$)"
)
_GENERIC_TITLE = re.compile(
    rf"(?i)(?:{_EVALUATIVE_ADJECTIVE}|basic|elementary|some|more|further) .*s$"
    r"|.*\b(?:theorems|facts|results)$"
)
_MAX_TITLE_WORD_COUNT = 5
_LABELS = ("lemma", "proposition", "corollary", "axiom", "formula")


def find_title(block: Block) -> str:
    """Return the title without a summary after a dash, or else a heading that names the result."""
    title = re.split(r" [—–] |: ", block.title)[0]
    title = "" if classify_name(title.removesuffix("s")) else title
    if eponym := title and re.search(
        rf"\b{re.escape(title)}(?:['’]s?)? {RESULT_NOUN}", block.section
    ):
        return eponym[0]
    is_named_by_section = block.is_main_statement and is_result_name(block.section)
    return title or block.section * is_named_by_section


def is_name(title: str) -> bool:
    """Return False for a title that states its result, and for a citation."""
    is_long = len(title.split()) > _MAX_TITLE_WORD_COUNT and not re.search(r" (?:of|for) ", title)
    return not (is_long or _NOT_A_NAME.search(title))


def is_identifying(title: str) -> bool:
    """Return False for a title that fits many results, such as `Basic facts` or one surname."""
    has_noun = _NOUN.search(title) or re.fullmatch(r"[A-Z]{3,5}|\w+['’]s", title)
    is_specific = re.search(r" (?:of|for|under|via) ", title) or re.fullmatch(
        r"\w+(?:[-–]+\w+)+", title
    )
    return bool(has_noun or is_specific) and not _GENERIC_TITLE.match(title)


def is_result_name(text: str) -> bool:
    is_single = not re.search(r" and |&|[:,]", text) and is_name(text)
    return is_single and bool(_RESULT_NAME.fullmatch(text)) and is_term(text.split(" (")[0])


def format_request(name: str, label: str = "") -> str:
    """Return the question that asks for the result called `name`, which may be a `label`."""
    name = re.sub(r"(?i)^the ", "", name.strip())
    if re.fullmatch(r"\w+['’]s", name):
        return f"State «{name}» {label if label in _LABELS else 'theorem'}."
    if re.match(r"(?i:(?:\w+ )?properties\b)|[A-Z]{3,5}$", name) or _NOUN.search(name):
        is_possessive = re.match(r"(?:\S+ )?\S+(?:['’]s|s['’]) ", name)
        return f"State {'' if is_possessive else 'the '}«{name}»."
    label = label if label in _LABELS else "theorem"
    is_eponym = _EPONYM.fullmatch(name)
    return f"State the «{name}» {label}." if is_eponym else f"State the {label} on «{name}»."
