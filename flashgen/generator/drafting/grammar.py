"""Shallow English syntax: word classes, a sentence's premise, and a clause's main verb."""

import re
from collections.abc import Container

from flashgen.generator.drafting.lexicon import (
    is_technical_adjective,
    is_technical_noun,
    is_technical_word,
    is_verb,
)
from flashgen.generator.reading.masked_text import DISPLAY, INLINE, MATH

ARTICLE = r"(?:an?|the)"
PREPOSITION = (
    r"(?:of|for|on|in|at|to|with|from|by|over|under|between|into|onto|about|around|along|modulo"
    r"|without|inside|outside|within|through|via)"
)
_DETERMINER = r"(?:an?|the|every|each|any|all|some|no|its|their|this|these|those|both|two|such)"
# Words that are finite verbs wherever they occur.
VERB = (
    r"(?:is|are|has|have|can(?:not)?|must|may|will|could|would|should|does|do|contains?|includes"
    r"|admits?|needs|requires|computes|refers|denotes|describes|represents"
    r"|attains?|divides?"
    r"|satisf(?:y|ies)|preserves?|sends?|belongs?|lies?|takes?|gives?|follows|achieves|induces?"
    r"|defines|extends?|comes?|depends?|converges?|diverges?|commutes?|exists?|vanish(?:es)?|holds?"
    r"|equals|consists?|coincides?|tends?|becomes?|remains?|obeys?|determines?|generates?|occurs?"
    r"|corresponds?|intersects?|minimi[sz]es|maximi[sz]es|terminates|agrees?|spans|lets?|grows)"
)
IMPERATIVE = (
    r"(?:note|recall|notice|see|remember|suppose|assume|say|show|prove|compute|calculate|identify"
    r"|evaluate|find|check|choose|pick|select|apply|initiali[sz]e|repeat|generate|solve|verify"
    r"|determine|define|write|make|add|draw|collect|interpret|simplify|substitute|compare|use|try)"
)
FUNCTION_WORD = (
    rf"(?i:{PREPOSITION}|{_DETERMINER}|{VERB}|if|iff|when|whenever|provided|as|and|or|which|that"
    r"|because|since|corresponding|associated|given|denoted|written|where|whose|but|so|we|be|it"
    r"|there|then|otherwise|called|after|before|than|also|not|was|were|they|while|here|thus"
    r"|hence)\b"
)
WORD = rf"(?!{FUNCTION_WORD})(?:{INLINE}-|\d-)?[^\W\d_][\w'’–-]*"
NOUN_PHRASE = re.compile(
    rf"(?i)(?!{IMPERATIVE} )(?:(?:(?:an?|the|any) (?:[\w-]+ ){{1,4}}|(?:{WORD} ){{1,2}})(?:of|that"
    r"|which|where|whose|in which|between|with|without|for|to|from) |\w+ing .* (?:when|that|if) "
    r"|(?:measures|describes|refers) )"
)

# Other words are verbs only in a verb's position, such as `forms` before `a basis`.
_CLAUSE_TOKEN = re.compile(
    r"\b(?P<conjunction>that|which|whose|where|whether|when(?:ever)?|if|who)\b"
    rf"|(?<![\w«-])(?:{VERB}|(?<={MATH} )(?:maps?|forms?|span|equal|runs|returns|outputs)"
    rf"|(?:(?!{FUNCTION_WORD})[a-z]+[^\W\dsui]s|form)(?= (?:an?|the|every|each|no|how) )"
    r"|(?<=[a-z]{3}s )(?:map|send)(?= \w)|runs(?= in )|equal(?! to)"
    r"|(?P<word>[a-z]{3,}))(?![\w-])"
)
_BEFORE_NOUN = re.compile(rf"(?i)(?:^|[,:;(] ?|\b(?:{_DETERMINER}|{PREPOSITION}|we|you) )$")
_AFTER_PLURAL = re.compile(rf"(?:\w[^\Wsui]s»?|[Tt]hey|{INLINE}) (?:(?:\w+ly|always|also) )?$")
_OBJECT_START = re.compile(rf" (?:{_DETERMINER}|how|whether|only|exactly)\b")
_PREMISE_START = re.compile(
    r"(?:If|For|Given|When(?:ever)?|In|Let|Suppose|Assum(?:e|ing)|With|Under|Over|Provided)\b"
)
_PREMISE_CONTINUATION = re.compile(
    r"(?:and|or|but|where|with|such|which|each|denoted?|written|also|let|i\.e|e\.g|say|not"
    r"|whenever|provided|unless|…|\.\.)(?!\w)"
)
_SUFFIXES = re.compile(
    r"(?<=\w{3})(?:ices|[ei]x|[ai]b(?:le|ility)|[ae]n(?:ce|cy|t)|at(?:ion|e)|ion|it(?:y|ie)|ing|ive"
    r"|ous|ness|ed|ly|al|ie|[ey])?(?:['’]?s)?$"
)
_NEUTRAL_WORD = re.compile(
    r"(?i).|same|one|only|always|never|least|most|many|exactly|either|neither|nor|other|itself|up"
    r"|less|greater|larger|smaller|largest|smallest|them|\w+ly"
)
_PARENTHESIS = re.compile(r"\([^()]*\)")
_ADJECTIVE = re.compile(
    r"(?i)\w+(?:al|ic|ive|ous|ent|ant|[ai]ble|ary|[lne]ar|ed|less|ite|ete|ate|[ie]an|ior|id|ex)"
    r"|open|even|odd|prime|dense|simple|free|compact|smooth|sparse|stable|perfect|proper|unique"
    r"|exact|full|null|flat|tight|pure|strict|weak|strong|real|uniform|concave|monotone|disjoint"
    r"|distinct|parallel|empty|square|positive|increasing|decreasing|fixed|given|nonzero|coprime"
)


def is_adjective(phrase: str) -> bool:
    """Guess from the last word of `phrase`."""
    word = re.split(r"[\s-]", phrase)[-1]
    is_noun, is_listed = is_technical_noun(word), is_technical_adjective(word)
    return is_listed if is_listed != is_noun else bool(_ADJECTIVE.fullmatch(word))


def is_technical_term(phrase: str) -> bool:
    """Return True if the head of `phrase` is a technical word, as in `rate of change`."""
    words = re.findall(rf"\b{WORD}", re.split(rf" {PREPOSITION} ", _PARENTHESIS.sub("", phrase))[0])
    return bool(words and (is_technical_word(words[-1]) or re.fullmatch("[A-Z]{3,5}s?", words[-1])))


def measure_technical_ratio(text: str, known_stems: Container[str] = ()) -> float:
    """Return the ratio of formulas and technical words to the content words of `text`."""
    words = [it for it in re.findall(rf"\b{WORD}", text) if not _NEUTRAL_WORD.fullmatch(it)]
    flags = [it.isupper() or is_technical_word(it) or get_stem(it) in known_stems for it in words]
    flags += [True] * len(re.findall(rf"{MATH}|\b\d", text))
    return sum(flags) / len(flags) if flags else 0


def add_indefinite_article(noun: str) -> str:
    return f"{'an' if re.match(r'[aeio]|un[^i]', noun) else 'a'} {noun}"


def mask_parentheses(text: str) -> str:
    """Overwrite each parenthesis, so that a search keeps its offsets and skips what is inside."""
    return _PARENTHESIS.sub(lambda match: "_" * len(match[0]), text)


def find_main_verb(text: str, start: int = 0) -> re.Match[str] | None:
    """Return the first finite verb from `start` that belongs to no subordinate clause."""
    open_clause_count, verb = 0, None
    for token in _CLAUSE_TOKEN.finditer(mask_parentheses(text), start):
        if token["conjunction"]:
            open_clause_count += 1
        elif token["word"] and not _is_finite_verb(token):
            continue
        elif not re.search(r"\b(?:to|and|or|an?|the|not|can|must|may) $", text[: token.start()]):
            verb = token
            if not open_clause_count:
                break
            open_clause_count -= 1
    return verb


def take_until_verb(phrase: str) -> str:
    """Cut `phrase` before its first verb or adverb, which a noun phrase does not contain."""
    words = (it for it in re.finditer(r" (?:to )?([a-z]+)(?![\w-])", phrase))
    ends = (it.start() for it in words if is_verb(it[1]) or it[1].endswith("ctly"))
    return phrase[: next(ends, None)]


def _is_finite_verb(token: re.Match[str]) -> bool:
    """Decide from the lexicon, and from the words on both sides of `token`."""
    word, before = token[0], token.string[max(token.start() - 30, 0) : token.start()]
    has_object = bool(_OBJECT_START.match(token.string, token.end()))
    agrees = re.search(r"[^s]s$", word) or _AFTER_PLURAL.search(before)
    is_known = is_verb(word, may_be_noun=has_object)
    return bool(is_known and agrees) and not _BEFORE_NOUN.search(before)


def split_premise(text: str) -> tuple[str, str]:
    """Split `If A, then B` or `For A, B` into `If A`, which may be empty, and `B`."""
    if alternative := re.match(r"Otherwise,? ", text):
        return "Otherwise", text[alternative.end() :]
    if not _PREMISE_START.match(text):
        return "", re.sub(r"^Then,? ", "", text)
    masked = mask_parentheses(text)
    if then := re.search(r"[,;]? then,? ", masked):
        return text[: then.start()], text[then.end() :]
    separators = list(
        re.finditer(rf"[,:] |(?<={DISPLAY}) | (?=we |there (?:is|are|exists?) )", masked)
    )
    candidates = []
    for separator, following in zip(separators, [*separators[1:], None], strict=False):
        segment = masked[separator.end() : following.start() if following else len(text)]
        if segment and not _PREMISE_CONTINUATION.match(segment):
            candidates.append(separator)
            if re.search(rf"«|^we |^{DISPLAY}", segment) or find_main_verb(segment):
                break
    candidates = candidates or list(re.finditer(r" (?=the «[^«»]+» is)", masked))
    if not candidates:
        return "", text
    return text[: candidates[-1].start()], text[candidates[-1].end() :]


def find_clause_start(text: str) -> int:
    """Return the offset in `text` of the main clause, which follows the premise."""
    return len(text) - len(split_premise(text)[1])


def list_stems(text: str) -> set[str]:
    """Return the stem of each content word."""
    return {get_stem(word) for word in re.findall(rf"\b{WORD}", text) if word[2:]}


def get_stem(word: str) -> str:
    """Return `word` without the suffixes that its inflections and derivatives differ in."""
    return _SUFFIXES.sub("", word.casefold())


def has_subject(text: str) -> bool:
    """Return True if `text` is a sentence, and not a noun phrase or a predicate."""
    clause = re.split(r"[;:]|, (?:so|meaning|i\.e)", text)[0]
    verb = find_main_verb(f"{clause} is")
    return bool(verb and 0 < verb.start() < len(clause))
