"""The parts of an answer that labels such as "maximum" or "increasing" introduce or follow."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from flashgen.analysis.passage import PLACEHOLDER, Passage
from flashgen.analysis.statement import Statement

_REASON = (
    r"\b(?:since|because|weil|da|car|porque|ya que)\b[^.;]*?"
    rf"(?=[.;]|, (?:so|the|it|there|we|{PLACEHOLDER} (?:is|gives) an?)\b|\Z)"
    r"|\((?:as|where|e\.g|not|note)\b[^)]*\)"
)
_CLAUSE_END = r"[.;⇒→]|\b(?:so|but|while|whereas|hence|thus|then|therefore|also|donc)\b"
_COPULA = (
    rf"{PLACEHOLDER}(?: (?:is|are|gives?|ist|est|es) (?:an? |the |ein\w* |une? )?| ?\("
    r"|,? an? |(?:是|为))"
    r"(?:[a-zß-ÿ]+ )?\Z"
)
_LINK = rf"[^,.;()]{{0,40}}?{PLACEHOLDER}"
_NEGATION = r"\b(?:no|not|never|neither|nor|without|kein\w*|pas de|aucune?|sin)(?: [a-z]+){0,2} \Z"
r"|(?:没有|无)\Z"
_SEPARATOR = (
    r"(?:[ ,;:()∪和或、-]|\b(?:and|or|at|on|for|when|with|und|oder|bei|et|ou|en|y|o|also"
    r"|i\.e\.|that is"
    r"|attained|occurs|reached|achieved|value|of|except|excluding|but|außer|sauf|attained"
    r"|occurs|reached|achieved|value|of|excepto)(?![a-z]))*"
)


class Segment(Struct, frozen=True):
    """`words` belong to the label `key`, whose match with the two words before it is `label`."""

    key: str
    words: str
    label: str = ""
    is_negated: bool = False


def remove_reasons(passage: Passage) -> str:
    return re.sub(_REASON, " ", passage.words)


def split_at_labels(
    passage: Passage, labels: Mapping[str, str], asked: Sequence[str] = ()
) -> list[Segment]:
    """If the answer has no label and one key was `asked` for, all of it belongs to that key."""
    words = remove_reasons(passage)
    alternatives = "|".join(f"(?P<{key}>{pattern})" for key, pattern in labels.items())
    matches = list(re.finditer(rf"(?<![a-zß-ÿ])(?:{alternatives})(?![a-zß-ÿ])", words))
    if not matches:
        return [Segment(asked[0], words)] if len(asked) == 1 else []
    ends = [0, *(end for match in matches for end in match.span()), len(words)]
    gaps = [words[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
    is_postfix = not re.search(PLACEHOLDER, re.split(_CLAUSE_END, gaps[-1])[0])
    is_unlabeled = len(asked) == 1 and all(it.lastgroup != asked[0] for it in matches)
    segments = (
        [Segment(asked[0], re.split(r"[.;,][^.;,]*\Z", gaps[0])[0])]
        if is_unlabeled and re.search(r"[.;,]", gaps[0])
        else []
    )
    is_gap_used = False
    for match, (before, after) in zip(matches, pairwise(gaps), strict=True):
        clause = re.split(r"[.;]", before)[-1]
        has_subject = re.search(PLACEHOLDER, clause) and not is_gap_used
        is_negated = bool(re.search(_NEGATION, before))
        follows = has_subject and (
            is_postfix or re.search(_COPULA, clause) or not re.match(_LINK, after)
        )
        is_gap_used = not (follows or is_negated)
        own = clause if follows else re.split(_CLAUSE_END, after)[0]
        label = " ".join([*before.split()[-2:], match[0]])
        segments.append(Segment(str(match.lastgroup), "" if is_negated else own, label, is_negated))
    return segments


def find_final_run(
    passage: Passage, words: str, accepts: Callable[[Statement], object]
) -> list[Statement]:
    """Return the last list of accepted statements in `words` that only conjunctions separate."""
    pieces = re.split(f"({PLACEHOLDER})", words)
    run: list[Statement] = []
    is_adjacent = False
    for gap, placeholder in zip(pieces[::2], pieces[1::2], strict=False):
        (statement,) = passage.decode(placeholder)
        is_implied = "⇒" in statement.clause.separator
        is_adjacent = is_adjacent and bool(re.fullmatch(_SEPARATOR, gap)) and not is_implied
        if is_accepted := bool(accepts(statement)):
            run = [*run, statement] if is_adjacent else [statement]
        is_adjacent = is_accepted
    return run
