"""Matching the notes that have no id to the records of their earlier versions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import pairwise, product

from flashgen.workspace.id_index import IndexRecord

_MIN_SIMILARITY = 0.6
_MIN_DISTINCTIVE_CHARACTERS = 20
_MAX_COMMON_ANSWER_CHARACTERS = 3  # such as `0`, `no` or `$1$`
# A larger group is skipped, which bounds the time when a whole collection is replaced.
_MAX_GROUP_PAIRS = 40_000

# Records with an equal key are compared with each other. A key of None is in no group.
_GROUP_KEYS: tuple[Callable[[IndexRecord], Hashable], ...] = (
    lambda it: it.question,
    lambda it: it.answer or None,
    lambda it: it.file,
    lambda _: "",
)


def match_similar_records(
    new: Sequence[IndexRecord], old: Sequence[IndexRecord]
) -> dict[int, IndexRecord]:
    """Map each index in `new` to the record in `old` that it is an edit of, best matches first."""
    pairs: set[tuple[int, int]] = set()
    for get_key in _GROUP_KEYS:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, records in enumerate((new, old)):
            for index, record in enumerate(records):
                groups[get_key(record)][side].append(index)
        for key, (new_indexes, old_indexes) in groups.items():
            if key is not None and len(new_indexes) * len(old_indexes) <= _MAX_GROUP_PAIRS:
                pairs.update(product(new_indexes, old_indexes))
    get_bigrams = cache(lambda text: frozenset(pairwise(f" {text.casefold()} ")))

    def compute_similarity(first: str, second: str) -> float:
        left, right = get_bigrams(first), get_bigrams(second)
        return 2 * len(left & right) / (len(left) + len(right))

    scores = ((-_score_edit(new[i], old[j], compute_similarity), i, j) for i, j in pairs)
    matches: dict[int, IndexRecord] = {}
    matched_ids = set()
    for _, new_index, old_index in sorted(item for item in scores if item[0]):
        if new_index not in matches and old[old_index].id not in matched_ids:
            matches[new_index] = old[old_index]
            matched_ids.add(old[old_index].id)
    return matches


def _score_edit(
    new: IndexRecord, old: IndexRecord, compute_similarity: Callable[[str, str], float]
) -> float:
    """Return how much of `old` is left in `new`, or 0 if they are different cards."""
    question = compute_similarity(new.question, old.question)
    answer = compute_similarity(new.answer, old.answer)
    is_same_file = new.file == old.file
    has_same_question = new.question == old.question and (
        is_same_file or len(new.question) >= _MIN_DISTINCTIVE_CHARACTERS
    )
    min_answer_length = (
        _MAX_COMMON_ANSWER_CHARACTERS + 1 if is_same_file else _MIN_DISTINCTIVE_CHARACTERS
    )
    has_same_answer = new.answer == old.answer and len(new.answer) >= min_answer_length
    is_edit = has_same_question or has_same_answer or min(question, answer) >= _MIN_SIMILARITY
    return question + answer + is_same_file / 10 if is_edit else 0
