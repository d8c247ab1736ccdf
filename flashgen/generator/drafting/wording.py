"""Wording that several rules share: assumptions, connectives, terms and dangling references."""

import re
from collections.abc import Sequence
from itertools import takewhile

from flashgen.generator.reading.labels import classify_name
from flashgen.generator.reading.masked_text import DISPLAY, MATH, REFERENCE, capitalize_text
from flashgen.generator.reading.sentences import Sentence, join_sentences

CONDITION = r"(?:if and only if|iff|if|whenever|when|provided(?: that)?|as long as)\b"
# The nouns that end the name of a result.
RESULT_NOUN = (
    r"(?i:theorem|lemma|formula|rule|law|identity|equation|(?:in)?equality|principle|test|criterion"
    r"|thm|bound|property|axiom)"
)

_ASSUMPTION = re.compile(
    r"(?:Let|Suppose|Assume|Consider|Fix|Take|Denote|Write|Set|Put)\b(?! us\b|['’]s)"
    r"|Given\b(?!.*(?:«|\b(?:is|are|we|has|have|then)\b))"
    rf"|{MATH} be |Define:? {MATH}"
    r"|(?:Given|For|With)\b(?:(?!.* (?:the .* is|there (?:is|are|exists?)) )[^,]*$"
    r"|.*, (?:let|suppose|assume|consider|write|set|put)\b)"
)
_CONNECTIVE = re.compile(
    r"(?i)(?:(?:now|thus|hence|therefore|also|similarly|likewise|moreover|further(?:more)?|finally"
    r"|(?:more )?(?:formally|generally|precisely)|as a result|in general|in addition|additionally"
    r"|such that(?= we )|first(?:ly"
    r"| of all)?"
    r"|second(?:ly)?|next|however|conversely|in contrast|on the other hand|specifically|analogously"
    r"|equivalently|consequently|in particular|clearly|obviously|in other words|in short"
    r"|so|and|but|here|as usual|to begin|(?:in)?formally speaking|informally|mathematically"
    r"|strictly speaking"
    r"|by definition|alternatively|put simply|simply put|in summary|for this reason|in mathematics"
    r"|(?:by|from|using) (?:the )?(?:definition|above|this)\b[^,]{0,40},(?: we (?:\w+ly )?"
    r"(?:obtain|get|have)\b)?"
    r"|(?:note|recall|remember|notice|observe|it (?:turns out|can be (?:shown|proved))"
    r"|(?:one|we) can (?:show|prove)) that)[,:]? )+(?!that\b)"
)
# Here the same words belong to the subject, as in `First moments are …` or `In addition to …`.
_MODIFIER = re.compile(
    r"(?i)(?:\w+ly|first|second|next|further|however|here|and|in (?:general|short|addition"
    rf"|contrast)) (?!{MATH}|of all|speaking|(?:we|an?|the|let|if|for|define|suppose|assume"
    r"|consider"
    r"|note|recall|it|this|these|there|any|every|given|when|in|each|by|since)\b)"
)
_ANAPHORIC_START = re.compile(
    r"(?:In (?:this|that|such a) case|Otherwise|Th(?:is|ese|ose|at)|It(?! (?:is|holds) "
    r"(?:\w+ )?that)|Its"
    r"|Ditto|They|Their|Such|Both|The (?:latter|former|same|result(?:ing)?|\w+ (?:one|such))"
    r"|We then (?:call|say))\b"
    r"|We (?:\w+ )?(?:call|refer to|say) (?:this|these|it|them|such)\b|If,? (?:this|these"
    r"|it(?! exists)|so|not|in addition|moreover|further(?:more)?|also)\b"
)
_REFERENCE = re.compile(
    rf"{REFERENCE}|\b(?i:the|as|see|given|shown|\w+ed"
    r"(?<!bounded)|(?:the|both|this|these|in|from)"
    r"(?: (?!is|are|lies?|bounded)\w+){1,2}(?<!from)) (?:above|below)\b"
    rf"(?! (?:(?:and below|or|by|an?|the|its?|them|zero|each|every|that|which)\b|{MATH}|\d))"
    r"|\b(?i:the (?:previous|preceding|last|next) (?:\w+ )?(?:section|chapter|lecture|example"
    r"|theorem"
    r"|lemma|result|definition|equation|slide|proposition)|(?:\w+ed|saw|seen|from) earlier"
    r"|as (?:mentioned|discussed"
    r"|we (?:saw|have seen))|aforementioned"
    r"|as before|the same (?:notations?|hypotheses|assumptions|setting)"
    r"|last time"
    r"|(?:red|green|blue|orange|dashed|shaded) (?:\w+ )?(?:line|curve|region|area|spot)"
    r"|(?:the|this) (?:figure|picture|diagram|plot|table|slide)|(?:this|our) (?:\w+ )?example)\b"
    r"|\b(?:(?i:theorem|lemma|proposition|corollary)|Definition|Example|Exercise|Section|Chapter|Lecture"
    r"|[Ff]ig(?:ure|\.)|Table|[Ee]q(?:uation|n?\.)|Assumption|Problem)s? ?[(§]?\d"
    r"|\b(?:in|by|from|of|satisf\w+|Property|Condition) \((?:\d+(?:\.\d+)*|\\?\*)\)"
)
_NOT_A_TERM = re.compile(
    r"(?i)(?:\w+ ){0,2}(?:examples?|goals?|ideas?|notes?|remarks?|reminder|hint|tips?|todo|caveats?"
    r"|questions?|answers?|exercises?|homework|readings?|summary|outline|agenda|overview|recap"
    r"|syntax"
    r"|motivation|intuition|takeaways?|pros|cons|(?:dis)?advantages?|drawbacks?|benefits?|insights?"
    r"|limitations?|applications?|properties|conventions?|references?|interpretation|explanation"
    r"|reasons?|purpose|usage|use cases?|analogy|issues?|challenges?|thing"
    r"|way|trick"
    r"|for|use|derivation|base case|inductive step|beforehand|afterwards?|computations?"
    r"|calculations?|generali[sz]ation|solving|cor+ol+ary"
    r"|choice|fact|consequences?|crucial|significance|importance|implications?|details?|comments?"
    r"|(?:examples?|types|kinds|properties|proof) of .*)"
    r"|(?:solution|problem|today|date|due|time|week|(?:(?:the|formal|precise|informal|alternative"
    r"|related|equivalent|basic|general"
    r"|mathematical|intuitive|above) )?definitions?|author|lecturer|instructor|professor|course"
    r"|title"
    r"|complexity|lemmas|theorems|corollaries|topics?|sources?|tags|steps?|case|figure|table"
    r"|slide|page|lecture|chapter|section|part|input"
    r"|output|aside|update|caution|nb|ps|results?|conclusion|objectives?|office hours|e-?mail|exam"
    r"|important|remember|given|find|setup|method|approach|strategy|meaning|statement|condition"
    r"|assumptions?|equation|where|why|how|what|not|never|always|very|only|all|must|any|every|both"
    r"|really|same|no|yes|and|or|one|defined?|called|exactly|much|more|less|each|some|true|false"
    r"|an?|the|unique(?:ly)?|exists?|left|right|for all|at (?:least|most)|iff"
    r"|types?|form|but|related|[lr]hs|concept|status|shape|role|effect|scope|context|focus|timeline|belief"
    r"|sets?|numbers?|(?:formal )?statement|first|second|then|thus|hence|so|formally|equivalently"
    r"|similarly|namely)"
    r"(?: [\w.]{1,3})?"
    r"|[a-z]+ \d+|proof .*|.* (?:of|for|by|to|into)|never .*|forms|(?:methods|steps) (?:of|in) .*"
    r"|(?:other|another|some|more|further|several|two|three|four|our|your|my|key|main|for|in|to|by"
    r"|after|before|from|on|at|of|with|why|how|what|when|use|using|good|important|typical"
    r"|nice|useful|most|very) .*|common \w+s"
    r"|.*\b(?:is|are|was|we|you|(?<!type )i"
    r"|it|this|these|that|here|there|if|then|following|follows|see|do"
    r"|don't|has|have|can|will|let|consider|also|not|when|because)\b.*"
)
_NARRATIVE = re.compile(
    r"\b(?:[Ww]e(?:['’]\w+| (?:will|shall|want|seek|need|can|could|now|start|begin|use|see|saw"
    r"|have \w+ed|\w+(?<!ne)ed))|[Yy]our?|I(?![.)])|[Oo]ur|[Ll]et(?:['’]s| us))\b|[?!]$"
)
_GENERIC_TITLE = re.compile(
    r"(?i).*\b(?:basics?|intro\w*|terms?|terminology|vocabulary|glossary|concepts?|definitions?"
    r"|review|preliminaries|(?:^|(?<=and ))notations?|background|lecture|chapter|week|notes|unit"
    r"|contents"
    r"|theorems|formulas?$|results|facts)\b"
)
_REMARK = re.compile(
    r"(?i)examples?(?::|$)|\(?hint|(?:note|notice|for (?:example|instance)|e\.g|see|proving"
    r"|we (?:will|shall|prove|omit)"
    r"|clearly"
    r"|obviously|intuitively|(?:the |a )?proof|this (?:theorem|result|lemma|follows|is called))\b"
)
_MAX_TERM_WORD_COUNT = 6


def is_assumption(sentence: Sentence) -> bool:
    """Return True for a sentence such as `Let G be a group`, which asserts nothing."""
    has_conclusion = re.search(r"[,;] then\b| then(?: [^,]+)?$", sentence.text)
    text = capitalize_text(remove_connectives(sentence.text))
    return bool(_ASSUMPTION.match(text)) and not has_conclusion


def remove_connectives(text: str) -> str:
    """Remove the leading words that link a sentence to the previous one, such as `Moreover,`."""
    match = None if _MODIFIER.match(text) else _CONNECTIVE.match(text)
    return capitalize_text(text[match.end() :]) if match else text


def has_anaphoric_start(text: str) -> bool:
    return bool(_ANAPHORIC_START.match(text))


def has_reference(text: str) -> bool:
    """Return True if `text` refers to something else in the notes."""
    return bool(_REFERENCE.search(text))


def is_complete(sentence: Sentence) -> bool:
    """Return False if the formula, list or figure that `sentence` announces is missing."""
    is_cut = re.search(
        r"(?::|\b(?:as follows|the following\b[\w ]*|by|as|is|that|if))\W*$", sentence.text
    )
    return bool(sentence.items or not is_cut or re.search(rf"{MATH}\W*$", sentence.text))


def is_remark(sentence: Sentence) -> bool:
    """Return True for a comment on a statement, and for a sentence that can't be on a card."""
    text = join_sentences([sentence])
    return bool(_REMARK.match(text)) or has_reference(text) or not is_complete(sentence)


def take_until_remark(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the assumptions, the first assertion, and what follows it up to a remark."""
    count = len(list(takewhile(is_assumption, sentences))) + 1
    return [*sentences[:count], *takewhile(lambda it: not is_remark(it), sentences[count:])]


def is_narrative(text: str) -> bool:
    """Return True if the author speaks to the reader, which a statement does not."""
    return bool(_NARRATIVE.search(text))


def is_topic(title: str) -> bool:
    """Return True if the heading `title` names a subject, unlike `Basic concepts`."""
    return is_term(title) and not _GENERIC_TITLE.match(title)


def is_term(text: str) -> bool:
    words = text.split()
    is_label = classify_name(text) and text.lower() not in ("axiom", "identity", "lemma")
    return (
        len(words) <= _MAX_TERM_WORD_COUNT
        and bool(re.search(r"[^\W\d_]{2}", text))
        and not re.search(rf":$|[.!?;=_\ue000-\uf8ff]|{DISPLAY}|{REFERENCE}", text)
        and not _NOT_A_TERM.fullmatch(text)
        and not is_label
    )


def list_marked_terms(text: str) -> list[str]:
    """Return the emphasized phrases of `text` that can be terms."""
    return list(filter(is_term, re.findall(r"«([^«»]+)»", text)))


def count_words(text: str) -> int:
    """Count words and formulas. A script without spaces has a word for each two characters."""
    return len(re.findall(rf"[\u3040-\u9fff]{{1,2}}|[^\W_]+|{MATH}", text))


def format_statement(sentences: Sequence[Sentence]) -> str:
    """Return `sentences` as the text of a card."""
    return capitalize_text(
        remove_connectives(re.sub(r"[,;](?: and)?$", ".", join_sentences(sentences)))
    )
