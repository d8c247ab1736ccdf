"""Which quantities of a topic a question asks for, and whether other words may change them."""

import re
from collections.abc import Collection, Sequence

from flashgen.analysis.lexicon import compile_pattern
from flashgen.checker.definitions.index import compile_words, find_match
from flashgen.checker.definitions.table import Topic
from flashgen.checker.tasks.definitions._binding import (
    OTHER_DATUM,
    Binding,
    Label,
    expand_label,
    find_labels,
)
from flashgen.checker.toolkit.definitions.wording import find_unknown_word, mask_patterns

_REQUEST = (
    r"what(?:'s)?|which|where|how|find|compute|calculate|determine|give|state|estimate|evaluate"
    r"|wie|welche\w*|berechne\w*|bestimme\w*|quel(?:le)?s?|combien|calcul\w+|cuál|qué|halla|求"
)
_SENTENCE_END = r"[.?!;。](?= |\Z)|。"
_CONJUNCTION = r"(?:[ ,和与]|\b(?:and|the|its|then|und|et|y|l[ae]|el|de[nr]|die|das)\b)+"
_PREPOSITION = r"after|over|under|across|during|per|w\.r\.t|wrt|assuming|so|whose"
# Words that ask for another quantity, or that change the data, in any topic.
_QUALIFIERS = (
    r"why|explain why|interpret\w*|true or false|wrong with|mistake|what happens|instead|compared?"
    r"|doubl(?:e[ds]?|ing)|tripl(?:e[ds]?|ing)|halv\w+|twice|half|increases?d?|decreases?d?|changes?d?"
    r"|reduction|saved?|savings?|fewer|more|less|extra|additional|at (?:most|least)|bound|ratio"
    r"|difference|derivative|gradient|logarithm|log|squared?|root|inverse|percentage points"
    r"|maximum|minimum|largest|smallest|average|total|each|every|per|without|no|not|only|except"
    r"|remaining|rest|other|another|second|third|last|both|all|same|bytes|memory|[kmg]b|flops"
    r"|warum|pourquoi|por qué|ohne|sans|sin|nicht|不"
)
_ALWAYS_ALLOWED = r"all (?:else|other)|in total|natural log\w*|log base"


def list_requested_labels(topic: Topic, words: str, derived: Collection[str]) -> list[Label]:
    """Return the labels of `derived` quantities in the last sentence that has one.

    They are the first one after the words of request, and those that a conjunction joins to it.
    """
    labels = [
        it
        for it in find_labels(topic, words)
        if it.symbol in derived and not _is_bare_letter(it, words)
    ]
    if not labels:
        return []
    start = _find_last_end(_SENTENCE_END, words, labels[-1].start)
    request = compile_words(_REQUEST).search(words, start, labels[-1].end)
    labels = [it for it in labels if it.start >= (request.start() if request else start)]
    requested = labels[:1]
    for label in labels[1:]:
        gap = words[requested[-1].end : label.start]
        if label[:2] == requested[-1][:2]:
            continue
        if not gap.strip():  # the last noun of a compound is its head
            requested[-1] = label
        elif compile_pattern(_CONJUNCTION).fullmatch(gap) and label.symbol != requested[-1].symbol:
            requested.append(label)
    return requested


def _is_bare_letter(label: Label, words: str) -> bool:
    is_letter = label.end - label.start == 1 and words[label.start] < "\u4e00"
    return is_letter and not re.match(r" ?(?:[?.]|= ?\?|\Z)|,? and", words[label.end :])


def _find_last_end(pattern: str, words: str, end: int) -> int:
    return max((it.end() for it in compile_pattern(pattern).finditer(words, 0, end)), default=0)


def find_request_ambiguity(topic: Topic, binding: Binding, requested: Sequence[Label]) -> str:
    """Return an ambiguity for a qualifier, or for an unknown word next to the `asked` labels."""
    words = binding.words
    known = [
        expand_label(topic.context),
        *(expand_label(topic.quantities[it][0]).replace("#", OTHER_DATUM) for it in binding.data),
    ]
    remainder = words
    for label in find_labels(topic, words):
        if label in requested or label.symbol in binding.data:
            blank = " " * (label.end - label.start)
            remainder = remainder[: label.start] + blank + remainder[label.end :]
    remainder = mask_patterns(remainder, (*known, topic.names, topic.requires, _ALWAYS_ALLOWED))
    if qualifier := find_match(_QUALIFIERS, remainder):
        return f"`{qualifier[0]}` in the question may change what is requested"
    start = _find_last_end(
        rf"[.?!;:,。{OTHER_DATUM})]|\b(?:{_REQUEST})\b", words, requested[0].start
    )
    following = re.match(r"[^\W\d]*", remainder[requested[-1].end :].removeprefix(" "))
    neighbors = f"{remainder[start : requested[0].start]} {following and following[0]}"
    return find_unknown_word(
        neighbors, [_PREPOSITION, _REQUEST, r"new|updated|final|initial|s?he|her|his|train\w*"]
    )
