"""Counts with several groups: anagrams, mixed committees, integer solutions and Venn diagrams."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from operator import eq, ge, le

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._numbers import count_sums
from flashgen.checker.toolkit.discrete.problems import make_count_claims
from flashgen.checker.toolkit.discrete.vocabulary import (
    COUNT,
    COUNT_PHRASES,
    NO_REPETITION,
    REPETITION,
)
from flashgen.checker.toolkit.discrete.wording import Wording
from flashgen.checker.toolkit.word_templates import get_template

# Computes the count. A reader returns None if the question is of another kind.
_Count = Callable[[Budget], int] | None

_COMPARISONS = {"exactly": eq, "at least": ge, "at most": le}
_SINGULARS = {"men": "man", "women": "woman", "children": "child"}
_ANAGRAMS = (
    r"anagram\w*|arrang\w+|permut\w+|(?:re)?orden\w+|rearrang\w+|anordn\w+|orderings|palabras"
    r"|wörter"
)
_UNKNOWN = r"[a-z](?:_?#)?"
_BOUND = rf"(?P<names>{_UNKNOWN}(?:, ?{_UNKNOWN})*|x_i|each \w+) ?(?P<sign>[≥>≤<]) ?<bound>"


def _read_anagrams(wording: Wording, question: str) -> _Count:
    words = re.findall(r"\b[A-Z]{3,30}\b", question)
    if len(words) != 1 or not wording.match_cue(_ANAGRAMS) or wording.has_words("#.letter"):
        return None
    wording.match_cue(
        rf"different|distin\w*|(?:re)?orden\w+|todas|las|letras|formar|{words[0].lower()}"
    )
    divisor = math.prod(map(math.factorial, Counter(words[0]).values()))
    return lambda _: math.factorial(len(words[0])) // divisor


def _read_multinomial(wording: Wording, _question: str) -> _Count:
    colors = r"# (?:identical )?(?:red|blue|green|white|black|yellow)(?: \w+)??"
    groups = wording.match_cue(rf"{colors}(?:,? (?:and )?{colors})+")
    if not groups or not wording.match_cue("arrang|in a (?:row|line)"):
        return None
    wording.match_cue(
        r"distinct (?:arr|way)|(?:same|one) colou?r (?:are |being )?(?:identical|indis)"
    )
    is_identical = wording.has_words("identical|indistinguishable|flags|beads")
    sizes = wording.list_integers(groups[0])

    def compute_count(budget: Budget) -> int:
        budget.spend(sum(sizes) ** 2)
        return math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))

    return compute_count if is_identical else None


def _read_plate(wording: Wording, _question: str) -> _Count:
    parts = wording.list_matches(r"<count> (?:upper.?case |capital )?(?P<kind>letter|digit)s?")
    if len(parts) < 2 or not wording.match_cue("followed by|then"):
        return None
    is_distinct = wording.match_cue(NO_REPETITION)
    wording.match_cue(rf"{REPETITION}|different|contain\w*")
    counts = Counter[int]()
    for part in parts:
        counts[26 if part["kind"] == "letter" else 10] += sum(wording.list_integers(part[0]))
    choose = math.perm if is_distinct else pow
    is_short = counts.total() < 100 and not (
        is_distinct and re.search("digit|letter", is_distinct[0])
    )
    return (lambda _: math.prod(choose(*it) for it in counts.items())) if is_short else None


def _read_committee(wording: Wording, _question: str) -> _Count:
    pairs = wording.list_matches(r"# (?P<first>[a-z]+) (?:and|\+) # (?P<second>[a-z]+)")
    if not pairs or not wording.match_cue(
        r"committee|teams?|groups?|choos|chose|select|pick|panel"
    ):
        return None
    wording.match_cue(r"contain\w*|includ\w+|must|different|there (?:is|are)")
    groups = [
        dict(zip(it.group("first", "second"), wording.list_integers(it[0]), strict=False))
        for it in pairs
    ]
    pool = max(groups, key=lambda it: sum(it.values()))
    if len(pool) != 2 or any(it.keys() != pool.keys() for it in groups) or max(pool.values()) > 99:
        return None
    if len(groups) == 2:
        chosen = min(groups, key=lambda it: sum(it.values()))
        return lambda _: math.prod(math.comb(pool[it], chosen[it]) for it in pool)
    size = wording.match_cue(r"(?:committee|team|group|panel)s? of #|#-(?:person|member)")
    rules = wording.list_matches(rf"(?P<rule>{'|'.join(_COMPARISONS)}) (?:one|#) (?P<kind>[a-z]+)")
    if not size or len(rules) != 1 or groups[1:] or wording.has_words("president|chair|arrang"):
        return None
    (rule,), total = rules, sum(wording.list_integers(size[0]))
    kinds = [it for it in pool if rule["kind"] in (it, _SINGULARS.get(it, it[:-1]))]
    bound = sum(wording.list_integers(rule[0]) or [1])

    def compute_count(_budget: Budget) -> int:
        own, other = pool[kinds[0]], sum(pool.values()) - pool[kinds[0]]
        counts = (k for k in range(min(total, own) + 1) if _COMPARISONS[rule["rule"]](k, bound))
        return sum(math.comb(own, k) * math.comb(other, total - k) for k in counts)

    return compute_count if kinds else None


def _read_solutions(wording: Wording, _question: str) -> _Count:
    equation = wording.match_cue(
        rf"(?<![\w+])(?<!#)(?<!\+ ){_UNKNOWN}(?: ?\+ ?{_UNKNOWN})+ ?= ?<total>"
    )
    if not equation or not wording.match_cue("solutions|lösungen|soluciones|(?:ordered )?triples"):
        return None

    def list_names(text: str) -> list[str]:
        names = get_template(_UNKNOWN).find_all(text)
        return [it[0][0] + "".join(wording.list_values(it[0])) for it in names]

    total = sum(wording.list_integers(equation["total"]))
    domain = wording.match_cue(
        r"non-?negative|nichtnegativ\w*|no negativ\w+|(?P<positive>positiv\w+)"
    )
    lows = dict.fromkeys(
        list_names(equation[0]), (1 if domain["positive"] else 0) if domain else -1
    )
    highs = dict.fromkeys(lows, total)
    wording.match_cue("each|every")
    for bound in wording.list_matches(_BOUND):
        value, sign = sum(wording.list_integers(bound["bound"])), bound["sign"]
        is_general = re.match("x_i|each", bound["names"])
        for name in list(lows) if is_general else list_names(bound["names"]):
            if sign in "≥>":
                lows[name] = value + (sign == ">")
            else:
                highs[name] = value - (sign == "<")

    def compute_count(budget: Budget) -> int:
        budget.spend(len(lows) * total**2 // 4)
        return count_sums(total, (range(lows[it], min(highs[it], total) + 1) for it in lows))

    return compute_count if min(lows.values()) >= 0 and lows.keys() == highs.keys() else None


def _read_venn_diagram(wording: Wording, _question: str) -> _Count:
    """Of two sets, by inclusion and exclusion."""
    given = {
        match.lastgroup or "": sum(wording.list_integers(match[0]))
        for match in wording.list_matches(
            r"#(?: [a-z]+){0,3}? (?:(?P<both>both)|(?P<neither>neither))(?: \w+ nor)?"
            r"|(?P<total>\A(?:[a-z]+ ){0,3}?(?:of|among|are|has) #)"
        )
    }
    goal = wording.match_cue(
        r"how many(?: [a-z]+){0,3}? (?:(?P<both>both)|(?P<neither>neither)(?: \w+ nor)?"
        r"|(?P<union>at least one|either \w+ or)|(?P<single>(?:exactly|only) one))"
    )
    sizes = wording.list_integers(wording.words)
    for value in given.values():
        sizes = [
            it
            for index, it in enumerate(sizes)
            if value not in sizes or index != sizes.index(value)
        ]
    if not goal or len(sizes) != 2 or goal.lastgroup in given:
        return None
    wording.match_cue("#")
    if "both" in given:
        union = sum(sizes) - given["both"]
    elif {"total", "neither"} <= given.keys():
        union = given["total"] - given["neither"]
    else:
        return None
    counts = {"both": sum(sizes) - union, "union": union, "single": 2 * union - sum(sizes)}
    counts |= {"neither": given["total"] - union} if "total" in given else {}
    return (lambda _: counts[goal.lastgroup or ""]) if goal.lastgroup in counts else None


def _read_cardinalities(wording: Wording, _question: str) -> _Count:
    """|A ∪ B ∪ …| is the alternating sum of the sizes of the intersections."""
    size = r"\|(?P<sets>[a-c](?: ?[∩∪] ?[a-c])*)\|(?: ?= ?<value>)?"
    terms = wording.list_matches(size)
    sets = [set(re.findall("[a-c]", it["sets"])) for it in terms]
    total, goal_signs = 0, []
    for term, names in zip(terms, sets, strict=True):
        sign = -1 if "∪" in term["sets"] else (-1) ** (len(names) + 1)
        total += sign * sum(wording.list_integers(term["value"]))
        goal_signs += [sign] * (not term["value"])
    universe = set[str]().union(*sets)
    unions = [it for it, term in zip(sets, terms, strict=True) if "∪" in term["sets"]]
    is_mixed = any("∪" in it[0] and "∩" in it[0] for it in terms)
    is_complete = len(terms) == 2 ** len(universe) > 2 and unions == [universe] and not is_mixed
    return (lambda _: -total * goal_signs[0]) if is_complete and len(goal_signs) == 1 else None


_READERS = (
    _read_anagrams, _read_multinomial, _read_plate, _read_committee, _read_solutions,
    _read_venn_diagram, _read_cardinalities,
)  # fmt: skip


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = model.question.text
    for read_problem in _READERS if Wording(model.question).words else ():
        wording = Wording(model.question)
        wording.match_cue(COUNT)
        count = read_problem(wording, question)
        if count and not (wording.has_unmatched_value() or wording.has_unmatched_condition()):
            return make_count_claims(model, lambda budget: nodes.Constant(count(budget)))  # noqa: B023
    return iter(())


TASK = Task(
    "grouped-counting",
    "The number of anagrams, plates, mixed committees, integer solutions or elements of a union.",
    {**COUNT_PHRASES, "mul": r"anagram\w*|arrangements|\|a\|"},
    generate_claims,
    [
        Example("How many arrangements of the letters of LEVEL are there?", ["30"], ["120"]),
        Example("How many solutions has $x+y+z=7$ in positive integers?", ["15"], ["36"]),
        Example(r"Number of integer solutions of $x+y=9$ with $x\ge2$, $y\ge3$", ["5"], ["10"]),
        Example(r"$|A|=6$, $|B|=5$, $|A\cap B|=2$. Find $|A\cup B|$.", ["9"], ["11"]),
        Example(
            "From 4 men and 3 women, how many teams of 3 have at least one man?", ["34"], ["60"]
        ),
        Example("Of 20 pupils, 12 swim, 9 run and 4 do both. How many do neither?", ["3"], ["7"]),
        Example("How many codes have 2 letters followed by 2 digits?", ["67600"], ["58500"]),
    ],
)
