"""A question about integers as words and values, and whether patterns account for all of it."""

import re
from functools import lru_cache

from flashgen.algebra import expression as nodes
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.passage import Passage
from flashgen.checker.toolkit.discrete.vocabulary import COUNTED_NOUNS
from flashgen.checker.toolkit.numerals import NUMBER_WORD, find_number_word
from flashgen.checker.toolkit.word_templates import (
    FIRST_PLACEHOLDER,
    MAX_AMOUNT_COUNT,
    get_template,
)
from flashgen.checker.toolkit.wording import Vocabulary, read_text

_VALUE = (
    r"(?<![\d.])(?:(?<![^ (])(?<![\w)] )-|(?<=of )-|(?<=when )-)?\d{1,18}(?:\^\d{1,9})?"
    r"(?:·\d{1,9}(?:\^\d{1,9})?)*(?:!(?!\Z))?(?!\.?\d)"
    r"|(?<![^\W_])(?<!')[nmkr](?![\w']| ?= ?\d)"
)
_MAX_QUESTION_LENGTH = 260
_FOREIGN_TYPES = (nodes.Binder, nodes.Matrix, nodes.Quotient, nodes.Interval, nodes.Degrees)
_TERSE_COUNT = (
    rf"\A(?!.*\b(?:how|what|which|number of|list))(?=(?:[a-z-]{{3,}} ){{0,2}}(?:{COUNTED_NOUNS}))"
)
_SEVERAL_GOALS = r"(?:how many|\bwhat\b)[^?]*(?:how many|\bwhat\b)|\?.*\?"
_MAX_UNKNOWN_WORD_COUNT = 5
# Words and signs that add a condition to a problem, unless one of its cues accounts for them.
_CONDITIONS = Phrase(
    r"must|least|most|exactly|not?|non\w*|none|never|neither|cannot|\w+n't|only|without|except"
    r"|adjacent|together|next|beside|apart|between|consecutive|opposite|alternat\w+|(?:begin|start"
    r"|end|includ|exclud|contain|refus|insist|repe[at]|replac|remov|add|remain)\w*|even|odd|prime"
    r"|same|identical|indistinguishable|alike|each|every|both|either|or|but|more|less|fewer|greater"
    r"|larger|smaller|sum|product|twice|half|one|first|second|last|particular|specific|fixed"
    r"|certain|always|proper|empty|order\w*|circ\w+|round|ring|necklace|bracelet|unless|until"
    r"|(?:in|de)creasing|palindrom\w+|divisible|multiples?|squares?|cubes?|perfect|couples?|pairs?"
    r"|vowels?|consonants?|before|after|left|right|above|below|avoid\w*|through|different|distinct"
    r"|other|another|rest|groups|teams|directed|complement|maximum|minimum|negative|common|base"
    r"|president|captain|chair\w*|leader|why|prove|show|probability|chance|expect\w*|average|bits"
    r"|already|want\w*|requir\w+|middle|cent(?:er|re)\w*|separat\w+|rotat\w+|reflect\w+|equal\w*"
    r"|isomorph\w+|unlabell?ed|rooted|weight\w*|loops?|multi\w+|edge|vertex|times|wrong|mistake"
    r"|digits?"
    r"|nicht|kein\w*|ohne|genau|mindestens|höchstens|neben\w*|wiederholung|reihenfolge|zurück\w+"
    r"|pas|sans|moins|exactement|ordre|remise|chaque|sin|menos|exactamente|juntos|orden|cada"
    r"|id[eé]nti\w+|iguales|gleich\w*|repetición"
)
_SIGNS = r"[=<>≤≥≠≡^!*/×·√∑∏∪∩∖∈⊂⊆→∣\\|]|(?:#|\)) ?[-+] ?(?:#|\()|\d|不(?!同)|[至恰必各每]|相[邻同]"
COMMON_WORDS = Vocabulary(
    r"what|s|is|are|the|an?|of|in|on|to|for|from|with|by|at|as|and|it|its|there|ha(?:ve|s|ving)|be"
    r"|were|can|could|do|does|you|we|they|this|them|find|compute|calculate|determine|give|solve|us(?:e"
    r"|ing)|possible|if|let|given|out|into|when|how|many|number|ways|that|so|such|which|all|total"
    r"|was|ist|der|die|das|den|es|gibt|zu|eine[rn]?|mit|hat|berechne|bestimme|löse|quel|est|l[ae]"
    r"|un|une|d|de|à|y|t|il|dans|sur|calcul\w+|cuál|el|halla|tiene|hay|se"
)
_PREDICATE = r"\b(?:are|is|have|has|that|which|whose|if|with) +(?:an? +)?([a-z]+)(?= *(?:[?.]|\Z))"
_REQUEST = r"(?<=[.:] )[^.:]*\Z"
_PURPOSE = r"\b(?:for an? (?!playlist)\w+|to (?:attend|represent|visit|read|take|go on) [a-z ]*)"
_NEUTRAL_WORDS = (
    r"need\w*|necessary|played|exchanged|ma[dk]e|form(?:ed)?|available|chosen|hold|dealt|drawn?"
    r"|s[ie]a?t\w*|stand\w*|place[ds]?|put|group|class|club|deck|shelf|row|line|words?|set"
    r"|elements?"
    r"|size|length|people|persons?|students?|members?|objects?|items|cards?|books?|integers?"
    r"|numbers"
    r"|letters?|unique|among|around|party|room|meeting|occur|take|happen|tournament|convex|regular"
    r"|sides|share|birth\w*|born|receive|grades?|get|boxes|children|bins|grid|steps?|moves?"
    r"|moving|up"
    r"|unit|equation|award\w*|medals|race|elect\w*|functions?|options|menu|exist|lott\w+|done|may"
    r"|shortest|lead|pigeonhole|principle|stars|bars|formula|table|pick\w*|choos\w+|select\w*|buy"
    r"|finish|toss\w*|flip\w*|roll\w*|poker|drawer|socks|envelopes?|strings?|sequences?|plates?"
    r"|codes"
    r"|licen[cs]e|committees?|solutions|count|positive|fair|his|her|their|being|will|would|then"
    r"|just"
    r"|graph\w*|complete?|bipartite|connected|simple|undirected|cycle|divide|plane|euler\w*|cayley"
    r"|handshak\w+|lemma|dimensional|drawing|vertices|nodes|edges|tree|forest|root|height|via"
    r"|euclid\w*"
    r"|algorithm|fermat|little|theorem|key|message|such|binary|tower|discs?|disks?|puzzle|value|min"
    r"|beim|zahlen|aus|auf|wie|viele|man|kann|können|lassen|sich|menge|knoten|von|ensemble|éléments"
    r"|relations|subsets|arrangements|distinguishable|permutations|paths|balls|formas|maneras"
    r"|applications"
    r"|parmi|peut|du|mot|conjunto|elementos|pueden?|del|grafo|ciclo|entre|con"
    r"|outcomes|results|runs?|go(?:es)?|across|lattice|corner|seatings?|ord(?:erings?|ers)|lists?"
    r"|hands|selections|choices|assignments|distributions|shall|should|need|counting|exactly|many"
    r"|standard|playing|players|runners|candidates|guests|marbles|coins|sweets|candies|among\w*"
    r"|hand|out|me|my|our|your|everyone|everybody|else|created?|spell\w*|buil[dt]|construct\w*"
    r"|produced?|obtain\w*|written|listed|filled"
    r"|pack|any"
    r"|anagrams|nodes|cities|network|sorted|array|worst|case|expansion|entries|bits?|[a-z]"
)
_NOUN = (
    r"#(?:-[^\W\d]+)?(?: (?:different|distinct|identical|indistinguishable))? [^\W\d]+|#-[^\W\d]+"
)
_SET = r"\{ ?(?:1, ?(?:2, ?)?(?:3, ?)?…,? ?(\w+)|(\w(?:, ?\w)+)) ?\}"
_CHARACTERS = str.maketrans("’，？⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉−–⋯⋅ϕ", "',?01234567890123456789--…·φ")
# Other spellings in plain text.
_REWRITES = (
    (r"(?<=\d),(?=\d{3}\b)(?!\d+[,)])|\*\*|`", ""), (r"\A# ?|(?<= )# ", "number of "),
    (r"(?<=[\d)!])mod(?![a-z])|(?<![a-z])mod(?=[\d(])", " mod "), (r"_\((\w+(?:, ?\w+)?)\)",
     r"_\1"),
    (r"\.\.\.", "…"), (" w/ ", " with "), ("a dozen", "12"),
    (r"(?<=\bone) of the two\b", ""), ("<=", "≤"), (">=", "≥"),
)  # fmt: skip


@lru_cache(maxsize=4)
def normalize_passage(passage: Passage) -> str:
    """Return the plain text in lowercase, with numerals for number words."""
    text = re.sub(r"[⁰¹²³⁴-⁹]+|(?<=\d)([₀-₉]+)", _mark_script, read_text(passage).lower())
    text = text.translate(_CHARACTERS)
    for pattern, replacement in _REWRITES:
        text = compile_pattern(pattern).sub(replacement, text)
    text = compile_pattern(rf"\b(?:{NUMBER_WORD})\b(?!'s|-course)").sub(
        lambda it: str(find_number_word(it[0])), text
    )
    return " ".join(text.split())


def _mark_script(match: re.Match[str]) -> str:
    return ("_" if match[1] else "^") + match[0]


@lru_cache(maxsize=1)
def _split_values(question: Passage) -> tuple[str, list[str]]:
    """Return no words for a question that is long, asks for several things or is on calculus."""

    def describe_set(match: re.Match[str]) -> str:
        return f" a set of {match[1] or match[2].count(',') + 1} elements "

    if len(question.text) > _MAX_QUESTION_LENGTH or re.search(_SEVERAL_GOALS, question.words):
        return "", []
    expressions = (it.clause.expression for it in question.statements)
    if any(isinstance(it, _FOREIGN_TYPES) for it in nodes.walk(*expressions)):
        return "", []
    text = re.sub(_SET, describe_set, normalize_passage(question))
    text = compile_pattern(_TERSE_COUNT).sub("number of ", text)
    text = " ".join(re.sub(r"[{}]|(?<=\bn) ?[≥>] ?\d\b| ?= ?\??\Z", "", text).split())
    values = re.findall(_VALUE, text)[:MAX_AMOUNT_COUNT]
    codes = iter(range(FIRST_PLACEHOLDER, FIRST_PLACEHOLDER + len(values)))
    return re.sub(_VALUE, lambda _: chr(next(codes)), text, count=len(values)), values


class Wording:
    """`words` has a placeholder for each of `values`. A match accounts for its text."""

    def __init__(self, question: Passage) -> None:
        self.words, self.values = _split_values(question)
        self._spans: list[tuple[int, int]] = []

    def list_matches(self, pattern: str) -> list[re.Match[str]]:
        matches = list(get_template(pattern).find_all(self.words))
        self._spans += [it.span() for it in matches]
        return matches

    def match_cue(self, pattern: str) -> re.Match[str] | None:
        return next(iter(self.list_matches(pattern)), None)

    def has_words(self, pattern: str) -> bool:
        return bool(get_template(pattern).search(self.words))

    def list_values(self, text: str | None) -> list[str]:
        """Return the values whose placeholders are in `text`."""
        indexes = (ord(it) - FIRST_PLACEHOLDER for it in text or "")
        return [self.values[it] for it in indexes if 0 <= it < len(self.values)]

    def list_integers(self, text: str | None) -> list[int]:
        return [int(it) for it in self.list_values(text) if it.isdecimal()]

    def has_unmatched_value(self) -> bool:
        is_numeric = all(map(str.isdecimal, self.values))
        return not is_numeric or bool(self.list_values(self._remove_spans(self._spans)))

    def has_unmatched_condition(self) -> bool:
        """Return whether the words that no pattern matched may change the problem."""
        rest = self._remove_spans(self._spans)
        if _CONDITIONS.is_in(rest) or get_template(_SIGNS).search(rest):
            return True
        nouns = [it.span() for it in get_template(_NOUN).find_all(self.words)]
        # A sentence before the request only sets the scene, unless it ends with a predicate.
        predicates = " ".join(re.findall(_PREDICATE, rest))
        rest = self._remove_spans(self._spans + nouns)
        rest = re.sub("[\u4e00-\u9fff]", " ", rest)  # `_SIGNS` has the conditions in Chinese
        request = get_template(_REQUEST).search(self.words)
        start = request.start() if request else 0
        words = f"{predicates} {re.sub(_PURPOSE, ' ', rest[start:])}"
        return len(
            {*COMMON_WORDS.list_unknown_words(rest[:start])}
        ) > _MAX_UNKNOWN_WORD_COUNT or bool(COMMON_WORDS.list_unknown_words(words, _NEUTRAL_WORDS))

    def _remove_spans(self, spans: list[tuple[int, int]]) -> str:
        """Mask each Latin word and each other character that overlaps one of `spans`."""

        def mask_match(match: re.Match[str]) -> str:
            overlaps = any(start < match.end() and match.start() < end for start, end in spans)
            return " " * len(match[0]) if overlaps else match[0]

        return re.sub(r"[a-zß-ÿ]+|.", mask_match, self.words)


def remove_match(pattern: str, text: str) -> tuple[re.Match[str] | None, str]:
    """Return the first match of `pattern`, and `text` without it."""
    match = re.search(pattern, text)
    return match, f"{text[: match.start()]} {text[match.end() :]}" if match else text
