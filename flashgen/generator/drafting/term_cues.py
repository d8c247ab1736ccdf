"""The wording on either side of an emphasized phrase that shows that it is being defined."""

import re

from flashgen.generator.drafting.grammar import (
    ARTICLE,
    FUNCTION_WORD,
    PREPOSITION,
    WORD,
)
from flashgen.generator.drafting.term_marking import (
    ADVERBS,
    DEFINED_BY,
    NAMING,
    WE,
    WE_SAY,
)
from flashgen.generator.drafting.wording import (
    CONDITION,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    MATH,
)

ALIAS = re.compile(
    rf"(?: \w+)?(?: {INLINE})?,? ?(?:\(|/|\(?(?:or|aka|a\.k\.a\.|(?:and |is )*{ADVERBS}{NAMING}) )"
    rf"{ADVERBS}(?:just )?(?:{ARTICLE} )?"
)
LEADING_ALIASES = re.compile(
    rf"^(?: \((?:(?:or|aka|also) [^()]*|«?[\w -]{{1,12}}»?)\)|,? or (?:simply )?"
    rf"(?:{ARTICLE} )?«[^«»]+»)+"
)
CLAUSE_START = re.compile(
    rf"[,;] (?:and|while|whereas|but|or) |[;:] |,? (?:where|then|while|whereas|otherwise),? "
    rf"|,? and (?={ARTICLE} $|$|(?:the \w+ )?{INLINE} is |it is )|, (?=(?:{ARTICLE} )?$)|{WE_SAY}"
    r"| and say (?:that )?| or that "
    rf"|{DISPLAY} (?!is |denotes )"
    r"|^(?:For|Given) [^,]* (?=the $)"
)
# The words between a term and its verb or condition, such as `of f at x, written y,`.
_COMPLEMENT = rf"(?:(?!{DISPLAY}| (?:is|are|that|which|iff?|we)\b)[^,;:]){{0,90}}?"
_INSERTION = rf"{_COMPLEMENT}(?:, [^,;]{{1,70}}?(?=,))??,?"
CONDITION_CLAUSE = re.compile(rf"{_INSERTION}(?: and (?:we )?write [^,]{{1,30}}?,?)? {CONDITION}")
PARAPHRASE = re.compile(r", (?:meaning|which means|that is,|i\.e\.)")
CONCLUSION_END = re.compile(r"\.?$|;|,? and (?:we )?(?:write|denote)")
DETERMINER = rf"(?P<article>(?:(?i:{ARTICLE}|its|their) )?(?:\(\w+\) |{WORD} |{INLINE}[ -])??)"
PREDICATIONS = (
    re.compile(
        rf"(?P<subject>.+?),? (?P<verb>is|are|denotes) {ADVERBS}(?:(?:{NAMING}|considered"
        r"|defined to be) )?"
        rf"{DETERMINER}"
    ),
    re.compile(rf"(?:{WE}calls?|Call) (?P<subject>.+?) (?P<verb>){DETERMINER}"),
)
NAMING_CUE = re.compile(
    rf"(?:\b{NAMING}|\b[Ll]et {INLINE} (?:be|denote)(?= the )|{WE}(?:calls?|refers? to) .{{0,80}}?"
    rf"|{WE}call|\b[Dd]efines?|^By|said to|[Dd]efine .* to be(?:, respectively,)?"
    r"|^(?:If|When) .{15,}, we have(?= $)|\buse the (?:term|word)"
    rf"|^This is(?= the )|.{{15}} (?:form|constitute|make up)s?(?= {ARTICLE} ))"
    rf" {DETERMINER}$"
)
# After one of these, `is` or `are` comments on its subject, and does not define it.
_COMMENT = (
    r"(?:\w+ly|\w+er than|not|no|very|quite|so|too|also|often|always|never|still|more|less|most"
    r"|much|now|all|both|in|on|at|of|for|to|as|about|because|why|important|useful|crucial"
    r"|essential|key|central|fundamental|common|popular|easy|hard|difficult|simple|good|bad|great"
    r"|better|best|different|similar|necessary|possible|known|shown|called|said|discussed|covered"
    r"|\w+(?:ed|ble|ive|ous|ent|ant|al|ic) (?:in|on|to|for|with|by|as|at|from|and|if|when))\b"
)
DEFINING_VERB = re.compile(
    rf"{_INSERTION} (?:{DEFINED_BY}|defined (?:as|by)|(?:is|are|can be) {ADVERBS}(?:(?:thought of"
    r"|viewed|understood|described|written|expressed|calculated|computed|obtained|formed"
    r"|represented|measured|specified|characteri[sz]ed) (?:as|by)|(?:made|committed) (?:when|if)"
    r"|(?:made up|composed) of|equal to)"
    r"|(?:is|are|will be)(?: then| just| still| simply| precisely| \(?(?:usually|typically)\)?)?"
    rf"(?::|$|,? {MATH}| “?(?:{ARTICLE}|any|anything|one|when|how|what|whatever|where)\b)"
    rf"|are (?:[\w-]+ ){{0,3}}\w+[^\Wsu]s (?:that|of|which|with|whose)\b"
    rf"|(?:is|are) (?!{_COMMENT}|\w+ \w+ing\b)"
    r"(?:\S+ ){3}|(?:consists? of|refers? to|equals|means|denotes|measures|describes|represents"
    r"|quantifies|includes all|(?:occurs?|arises?|happens?) (?:when(?:ever)?|because|if))\b)"
)
# `A graph is bipartite if …` defines the property, and not its subject.
PROPERTY_PREDICATE = re.compile(
    rf"(?: {INLINE})? (?:is|are) (?:in )?(?!defined)(?:{WORD} ){{1,3}}(?:iff?|provided)\b"
)
# `«Dropout» zeroes some of the units`
ACTION_VERB = re.compile(r" (?:\w+ly )?(?!plays|comes|appears|helps|has|is|was)[a-z]+s (?:\S+ ){4}")
# `A «tree» has no cycles`
ANY_VERB = re.compile(
    rf"(?: {INLINE})? (?!plays|comes|appears|(?:\S+ ){{0,4}}can be|(?:is|are) (?:not|very|also"
    r"|often|useful"
    rf"|used)\b)(?:\S+ ){{2}}"
)
_APPOSITION = re.compile(
    rf"(?: {WORD})??(?: {INLINE})?(?:,? (?:which|that) (?:is|are|means|refers to) (?:just "
    r"|simply )?"
    rf"(?:{ARTICLE}|any|when|how|defined)\b|,? (?:is )?defined\b|, (?:i\.e\.|meaning|that is,"
    rf"|where (?!{MATH})|in which)|(?: ?[:—–]| --?| \((?:i\.e\.,?)?) ?(?:{ARTICLE}|when|how"
    rf"|number of) (?:\S+ ){{1}}|, {ARTICLE} (?:[\w-]+ ){{1,3}}(?:{INLINE} )?"
    r"(?:of|that|whose|such that|in which|for which) )"
)
_RELATIVE_CLAUSE = re.compile(r",? (?:that|which) (?!is|has|was|does)[a-z]+s (?:\S+ ){3}")
_FORMULA_START = re.compile(rf"(?: {INLINE})?[:,]? {DISPLAY}(?! (?:is|are|has) )")
_LATER_FORMULA = re.compile(rf"{_COMPLEMENT} is [^,.]{{1,50}} (?:by|as):? {DISPLAY}")
_SETTING = re.compile(rf"(?: {WORD})?, (?:we|each|every|all|the|no) (?:\S+ ){{3}}")
# The text before and after a term that is explained in passing.
EXPLANATIONS = (
    (r".", _APPOSITION),
    (r"^$", re.compile(r", (?:where|in which) (?:\S+ ){3}")),
    (rf"\ban? \w+ {INLINE}, the $", re.compile(r"\.$")),
    (r"^The $", _LATER_FORMULA),
    (r"^The $", re.compile(rf"{_COMPLEMENT}(?:, denoted (?:by )?{INLINE}, | is denoted {INLINE})")),
    (rf"\b[Ll]et an? (?:{INLINE} )?$", re.compile(rf"{_COMPLEMENT} be an? (?:\S+ ){{3}}")),
    (r"\ban? $", _RELATIVE_CLAUSE),
    (r"\b(?:the|its|their) $", re.compile(r", which (?:gives|measures|describes|counts|assigns) ")),
    (r"^(?:Its|Their) [\w ]{3,30} (?:is|are) the $", re.compile(r"\.$|,")),
    (r"[,;] (?:and )?otherwise,? (?:it is|they are) $", re.compile(r"\.$")),
    (r"(?<!using)(?<! by) the $", _FORMULA_START),
    (rf"^In (?:{ARTICLE} )?$", _SETTING),
)
RESTRICTION = re.compile(
    rf" (?:{PREPOSITION}|that|which|whose|where|such that|\w+ed (?:by|to|in|from)|\w+ing)\b"
)
# The part of a complement that a question may repeat, such as `space` or `of a matrix A`.
_OPERAND = (
    rf"(?:(?:{ARTICLE}|two) )?(?:(?:{INLINE} )?(?:{WORD} ){{0,2}}?{WORD}(?: {INLINE})?|{INLINE})"
    rf"(?: and {INLINE})?"
)
OPERANDS = re.compile(
    rf"(?: (?!\w+[^\Wsui]s (?!of ))(?!\w+ed\b|using){WORD}){{0,2}}(?: {INLINE})?"
    rf"(?: (?:with respect to|given|than|(?!with respect){PREPOSITION})"
    rf" {_OPERAND}){{0,3}}(?=$|[,.:;]| \(| {FUNCTION_WORD}| {DISPLAY}| defined| using"
    rf"| \w+s (?:{ARTICLE}|of|to|how)\b)"
)
