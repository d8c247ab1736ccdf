"""Counting problems in words."""

import math
from functools import partial

from flashgen.algebra.errors import EvaluationError
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._numbers import (
    compute_fibonacci,
    count_integer_partitions,
    count_set_partitions,
    count_sums,
)
from flashgen.checker.toolkit.discrete.problems import Problem, generate_problem_claims
from flashgen.checker.toolkit.discrete.vocabulary import (
    COUNT,
    COUNT_PHRASES,
    COUNTED_NOUNS,
    NO_REPETITION,
    REPETITION,
)
from flashgen.checker.toolkit.numerals import POLYGON_SIDE_COUNTS

_WAYS = (
    rf"{COUNT} & ?(?:all )?(?:different|distinct"
    rf"|distinguishable)|so that|such that"
)
_CHOOSE = (
    r"choos|chose|select|pick|draw|dealt|committee|subsets?|combinations?|hands?\b|teams?\b|wählen"
    r"|ziehen|choisir|comit[eé]|elegir|escoger|选|取"
)
_SELECTIONS = (
    r"ways|(?:many|number of)(?: #?[\w-]*){0,3} (?:committees|subsets|combinations|hands|teams"
    r"|selections|choices|options|tickets|samples|groups)|möglichkeiten|arten|façons|manières"
    r"|comités|maneras|formas|多少种"
)
_UNORDERED = (
    r"order (?:does not|doesn't) matter|order (?:is )?irrelevant|unordered|ohne reihenfolge"
)
_ARRANGE = (
    r"arrang|permut|line up|lined up|in a (?:row|line|queue)|be ordered|orderings?|to order|orders"
    r"|anordn|reihenfolgen|ordenar|ranger|排列|排成|站成"
)
_ROLE = (
    r"(?:an? |the )?(?:(?:vice.)?(?:president|chair\w*|captain)|secretary|treasurer|gold|silver"
    r"|bronze|first|second|third|winner|runner.up)"
)
_AND = r"(?:,? and |, )"
_OFFICES = r"?no (?:one|person|member) (?:\w+ ){0,3}(?:more than one|#)|no ties"
_CIRCLE = (
    r"circular (?:arrangements|permutations)|(?:round|circular) table|around a table|(?:in"
    r"|around) a circle|runden tisch|table ronde"
    r"|mesa (?:redonda|circular)|圆桌"
)
_ROTATIONS = (
    r"?rotat\w+(?: \w+){0,4} (?:same|identical|equivalent)|(?:up to|ignoring) rotations?"
    r"|reflections (?:as |are |count as )?(?:different|distinct)"
)
_ROW = r"row|line|queue|shelf|bench|arrang|一排"
_PAIR = (
    r"<b> (?:of them|of the \w+|particular|specific|given|friends)(?: \w+)?"
    r"|\b[a-z]+ and [a-z]+(?= (?:must|are|sit|stand|insist|refuse|want|cannot|can't|do|not"
    r"|together|adjacent|next|apart))"
    r"|甲、?乙"
)
_DENIAL = r"(?:\bnot|n't|never|refuse\w*|cannot)(?: \w+){0,3} "
_ADJACENT = r"(?:together|next to (?:each other|one another)|adjacent|side by side)"
_TOGETHER = rf"{_ADJACENT}|相邻 & !{_DENIAL}{_ADJACENT}|不 & ?must|insist\w*|want\w*|always|必须"
_APART = rf"{_DENIAL}{_ADJACENT}|apart|不能?相邻 & ?must"
_SET = r"\bset\b|elements|menge|ensemble|conjunto|集合"
_RELATIONS = rf"{COUNT} & {_SET} & !equivalence|transitive"
_SIZES = r"\|a\| ?= ?#\W+?(?:and )?\|b\| ?= ?#"
_SIZED_SETS = rf"?{_SIZES}|→"
_CERTAIN = (
    r"guarantee|ensure|be (?:sure|certain)|must & ?same|at least|minimum|least|fewest|smallest"
    r"|must|without looking"
)
_AMONG = r"(?:among|group of|class of|in any|of any) (?:any )?<a>"
_IDENTICAL = (
    r"<a> (?:identical|indistinguishable|identische|gleiche|个相同)"
    r"|<a_> \w+ (?:id[eé]nti|iguales)\w* & !(?:id[eé]nti|indis).*(?:id[eé]nti|indis)"
)
_DISTRIBUTE = (
    r"distribut|place|put|shar|give|divid|hand|verteil|r[eé]part|[分放]"
    r" & (?:among\w*|between|into|\bto|\bin|auf|entre|[给入]) ?<b>"
)
_NONEMPTY = (
    r"(?:each|every)(?: \w+){0,3} at least (?:one|<c>)|at least one(?: \w+){0,2} (?:each|per)"
    r"|no(?:ne| \w+)(?: is| may be| left)* empty|每\w{0,4}至少\w & ?must"
)
_EMPTY = (
    r"?(?:some|a) (?:\w+ )?(?:may|can) (?:be empty|(?:get|receive) (?:none|nothing))|sin nada"
    r"|si algun\w+ puede\w* quedarse"
    r"|empty(?: \w+){0,2} allowed|(?:may|can) be empty|no restrictions?"
)
_TYPES = r"<b> (?:different |distinct )?(?:types|kinds|flavou?rs|varieties|sorten|sabores)"
_SURJECTIONS = r"\sum_{j=0}^{b} (-1)^j binom(b, j) (b - j)^a"
_DERANGEMENTS = r"a! \sum_{j=0}^{a} \frac{(-1)^j}{j!}"
_CATALAN = "binom(2 a, a)/(a + 1)"

_COMBINATIONS = (
    r"(?:many|number of)(?: different| possible| \w+-course)* (?:meals|outfits|menus|sandwiches)"
)
_HAND_KINDS = r"flush|straight|full|kind|suit|hearts|spades|clubs|diamonds|aces?|kings?|red|face"
_SPLIT = r"split|divid|partition|paired"


def _count_tilings(*sides: int) -> int:
    if min(sides) != 2:
        raise EvaluationError("only a strip of width 2 is supported")
    return compute_fibonacci(max(sides) + 1)


def _multiply_choices(*counts: int) -> int:
    return math.prod(counts)


# fmt: off
_PROBLEMS = (
    Problem(r"derangements? & !permutation", 1, _DERANGEMENTS),
    Problem(r"derangements? & d_?#", 2, _DERANGEMENTS),
    *(Problem(rf"{_WAYS} & no fixed points?|(?:\bno|none)[\w ]* (?:own|right|correct|original)"
              r"|(?:each|every|all)[\w ]* wrong & ?each", count, _DERANGEMENTS) for count in (1,
              2)),
    Problem(rf"{_WAYS} & {_CIRCLE} & !numbered|label & {_ROTATIONS}", 1, "(a - 1)!"),
    Problem(rf"{_WAYS} & {_CIRCLE} & rotations and reflections(?: \w+){{0,3}} (?:same|identical)",
            1,
            "(a - 1)!/2"),
    Problem(rf"{_WAYS} & necklace|bracelet & beads & !colou?rs & {_ROTATIONS}|reflect\w+", 1,
            "(a - 1)!/2 | (a - 1)!"),
    *(Problem(rf"{_WAYS} & {arrangement} & {_PAIR} & {rule}", count, formula.replace("b", size))
      for count, size in ((1, "2"), (2, "b"))
      for arrangement, rule, formula in (
          (f"{_CIRCLE} & {_ROTATIONS}", _TOGETHER, "b! (a - b)!"),
          (_ROW, _TOGETHER, "b! (a - b + 1)!"),
          (_ROW, _APART, r"\frac{(a - b)! (a - b + 1)!}{(a - b - b + 1)!} | a! - b! (a - b + 1)!"),
      )),
    Problem(rf"{_WAYS} & {_ROW} & # \w+ and # (\w+)\b.*the \1 & {_TOGETHER} & !each group|both"
            rf"|together.*together", 2,
            "(a + 1)! b!"),
    *(Problem(rf"{_WAYS} & {_CHOOSE} & (?:one|an?) (?:particular|specific|given|fixed) \w+ & {cue}"
              r" & ?must", 2, formula)
      for cue, formula in ((r"(?:not|never) (?:be )?(?:includ|contain|chosen|on)\w*|exclud\w+",
      "binom(x - 1, y)"),
                           (r"includ\w+|contain\w*|must be (?:on|in|chosen)",
                            "binom(x - 1, y - 1)"))),
    Problem(rf"{COUNT} & rectangles & # ?× ?# & grid of (?:unit )?squares|board", 2,
            "binom(a + 1, 2) binom(b + 1, 2)"),
    Problem(rf"{_WAYS} & {_ROW} & # \w+ and # & alternat\w+ & ?must", 2,
            "max(2 - x + y, 0) a! b!"),
    Problem(r"handshakes|shakes? hands & !people (?:are|were)|many people|# handshakes & ?every\w*"
            r"|else"
            r"|each|other|exactly once|pair|one", 1, "binom(a, 2)"),
    Problem(rf"{COUNT} & round.robin|plays? (?:each|every) other & games|matches"
            r" & !# (?:games|matches)|double & ?teams|each|every|other|exactly once", 1,
            "binom(a, 2)"),
    Problem(rf"{COUNT} & knock.?out|single.elimination & games|matches & ?teams", 1, "a - 1"),
    *(Problem(rf"{COUNT} & {goal} & \b{shape} & !# diag", count, formula.replace("N", size))
      for goal, formula in (("diagonals", "N (N - 3)/2"),
                            ("triangulat", "binom(2 (N - 2), N - 2)/(N - 1)"))
      for shape, count, size in (("polygon|-gon", 1, "a"),
                                 *((it, 0, str(n)) for it, n in POLYGON_SIDE_COUNTS.items()))),
    Problem(rf"{COUNT} & (?:non-?empty|proper) subsets & {_SET} & !non-?empty proper|# \w+ subsets"
            r"|proper non & ?\((?:counting|including) the empty set\)", 1, "2^a - 1"),
    Problem(rf"{COUNT} & non-?empty,? proper|proper,? non-?empty & {_SET}", 1, "2^a - 2"),
    Problem(rf"{COUNT} & subsets & {_SET} & (?:even|odd) (?:size|card|number)", 1, "2^{a - 1}"),
    Problem(rf"{COUNT} & subsets & {_SET} & (?:exactly|size|cardinality) # & ?contain", 2,
            "binom(x, y)"),
    Problem(rf"{_WAYS} & subsets|teilmengen|parties|subconjuntos|子集 & {_SET} & !# subsets"
            rf"|#-element sub", 1, "2^a"),
    Problem(rf"{COUNT}|size|cardinality & power ?set & !power.*power & ?\|[as]\| ?=", 1, "2^a"),
    Problem(rf"{_SIZES} & \|a ?× ?b\|", 2, "a b"),
    Problem(rf"{_SIZES} & \| ?p\(a ?× ?b\)\|", 2, "2^{a b}"),
    Problem(r"\|[as]\| ?= ?# & \| ?p\([as]\)\|", 1, "2^a"),
    Problem(rf"{COUNT} & equivalence relations|partitions & {_SET}", 1, count_set_partitions),
    Problem(r"\A(?:compute |evaluate |what is )?p\(#, ?#\)\W*\Z", 2, "a!/(a - b)!"),
    Problem(r"bell number", 1, count_set_partitions),
    Problem(r"stirling & s\(#, ?#\) & ?second kind & !first", 2, count_set_partitions),
    Problem(rf"{COUNT} & partition & {_SET} & <a>.* into <b> & ?non-?empty|groups|blocks", 2,
            count_set_partitions),
    Problem(rf"{COUNT} & partitions (?:of|does) (?:the )?(?:integer |number )?# & !{_SET}", 1,
            count_integer_partitions),
    Problem(rf"{COUNT} & compositions (?:of|does) (?:the )?(?:integer )?#", 1, "2^{a - 1}"),
    Problem(r"catalan & c_?# & ?(?:third|fourth|fifth|sixth)", 1, _CATALAN),
    Problem(rf"{COUNT} & # pairs of (?:paren|brack) & balanced|correct|valid|well|match", 1,
            _CATALAN),
    Problem(rf"{COUNT} & binary (?:search )?trees & # (?:distinct )?(?:nodes|keys|vertices)"
            r" & !full|label|height|level|complete & ?distinct|different|rooted", 1, _CATALAN),
    Problem(rf"{COUNT} & stairs|steps & climb & one or #|\bone \w+ or #", 2,
            lambda a, b: compute_fibonacci(max(a, b) + 1)),
    Problem(r"fibonacci & f_?#", 1, compute_fibonacci),
    Problem(r"#(?:st|nd|rd|th) catalan number", 1, f"{_CATALAN} | binom(2 a - 2, a - 1)/a"),
    Problem(r"hanoi & moves & # dis[ck] & !peg|rod & ?minimum|least|smallest|fewest|requir", 1,
            "2^a - 1"),
    Problem(rf"{_RELATIONS} & \b(?:ir)?reflexive & !symm", 1, "2^{a^2 - a}"),
    Problem(rf"{_RELATIONS} & \bsymmetric & !reflex|anti", 1, "2^{a (a + 1)/2}"),
    Problem(rf"{_RELATIONS} & \bsymmetric & reflexive & !anti|\bor\b & ?both", 1,
            "2^{a (a - 1)/2}"),
    Problem(rf"{_RELATIONS} & anti-?symmetric & !reflex", 1, "2^a 3^{a (a - 1)/2}"),
    Problem(rf"{_RELATIONS} & (?:many|of|binary) relations & !symm|reflex", 1, "2^{a^2}"),
    Problem(rf"{COUNT} & relations & from .* to  & !symm|reflex|func & {_SIZED_SETS}", 2,
            "2^{a b}"),
    Problem(rf"{COUNT} & inje[ck]t|one-to-one|inyect|单射 & {_SIZED_SETS}", 2, "a! binom(b, a)"),
    Problem(rf"{COUNT} & surje[ck]t|onto|sobreyect|满射 & {_SIZED_SETS}", 2, _SURJECTIONS),
    Problem(rf"{COUNT} & bije[ck]t|biyec", 1, "a!"),
    Problem(rf"{COUNT} & bije[ck]t|biyec & {_SIZED_SETS} & ?between", 2, "a! binom(y, x)"),
    Problem(rf"{COUNT} & boolean functions & !self|monoton|symm & ?different|distinct", 1,
            "2^{2^a}"),
    Problem(rf"{COUNT} & functions|maps|abbildungen|funciones|applications & !boolean|partial"
            rf"|constant|monoton|b (?:to|→) a & from .* to |→|→|von .* (?:in|nach) | dans "
            rf"| en "
            rf" & {_SIZED_SETS}", 2, "b^a"),
    Problem(rf"{_WAYS} & (?:bit|binary) ?(?:strings|sequences|words) & !many bits", 1, "2^a"),
    Problem(rf"rows & truth table & variables & {COUNT} & !# rows", 1, "2^a"),
    Problem(rf"{_WAYS} & {_IDENTICAL} & {_DISTRIBUTE} & {_NONEMPTY}", 2, "binom(a - 1, b - 1)"),
    Problem(rf"{_WAYS} & {_IDENTICAL} & {_DISTRIBUTE} & {_NONEMPTY}", 3,
            "binom(a - b c + b - 1, b - 1)"),
    Problem(rf"{_WAYS} & {_IDENTICAL} & {_DISTRIBUTE} & {_EMPTY}", 2, "binom(a + b - 1, a)"),
    Problem(rf"{_WAYS} & \A[^,]*?<a> (?:distinct|different|distinguishable|labell?ed)"
            rf" & {_DISTRIBUTE} & {_NONEMPTY} & !groups|piles|subsets", 2, _SURJECTIONS),
    Problem(rf"{_WAYS} & <a> (?:distinct|different|distinguishable|labell?ed) (?!box|bin|urn)"
            rf" & {_DISTRIBUTE} & {_EMPTY} & !groups|piles|shel|seats|slots", 2, "b^a"),
    Problem(rf"{_WAYS} & {_TYPES} & <a>.*#{_TYPES[3:]}|#{_TYPES[3:]}.*?<a_> & buy|{_CHOOSE}"
            rf" & {REPETITION}|dozen|dough|donut|bagel|cookie|unlimited & ?{_UNORDERED}"
            r" & !#.*different|cone", 2, "binom(a + b - 1, a)"),
    Problem(rf"{COUNT} & paths|routes|walks & \(#, ?#\) to \(#, ?#\) & lattice|right|east|grid"
            r" & !diagonal & ?right|only|\bor\b|each|one", 4, "binom(c - a + d - b, c - a)"),
    Problem(r"paths|routes & # ?(?:×|x|by) ?# grid & shortest|right|east & !diagonal|points|cells"
            r" & ?right|only|\bor\b|each|one|opposite|corners?|bottom.left|top.right", 2,
            "binom(a + b, a) | binom(a + b - 2, a - 1)"),
    Problem(rf"{COUNT} & paths|routes & origin to \(#, ?#\) & lattice|right|east|grid"
            r" & !diagonal & ?right|only|\bor\b|each|one", 2, "binom(a + b, a)"),
    *(Problem(rf"{COUNT} & {_CERTAIN} & {name} & {cue}", count, formula.replace("N", str(size)))
      for name, size in (("month", 12), ("day of the week|weekday", 7), ("suit", 4))
      for cue, count, formula in ((rf"{_AMONG} & at least", 1, "ceil(a/N)"),
                                  (rf"!{_AMONG}|# people (?:are|in)|#-card", 1, "N (a - 1) + 1"))),
    Problem(rf"at least how many & {_AMONG} & month & ?same|must", 1, "ceil(a/12)"),
    Problem(rf"{COUNT} & {_CERTAIN} & same birthday", 1, "365 (a - 1) + 1 | 366 (a - 1) + 1"),
    Problem(r"<a> \w+ (?:are |is )?(?:placed|put|distributed) (?:in|into|among) <b> & some \w+"
            r"(?: must)? \w+ at least & ?must", 2, "ceil(a/b)"),
    Problem(rf"{COUNT} & {_CERTAIN} & at least #.*there are # possible", 2, "b (a - 1) + 1"),
    Problem(rf"{COUNT} & {_CERTAIN} & # (?:different )?colou?rs & matching pair|pair of the same"
            rf"|socks.* a pair\W*\Z",
            1, "a + 1"),
    Problem(rf"{COUNT} & {_CERTAIN} & <a> (?:different )?colou?rs"
            r" & <b> (?:\w+ )?of (?:the same|one) colou?r", 2, "a (b - 1) + 1"),
    Problem(rf"{_WAYS} & #(?: \w+){{1,2}}(?:{_AND}#(?: \w+){{1,3}})+[.,?] & {_COMBINATIONS}"
            r" & ?pairs of|one(?: of)? each|one \w+", None, _multiply_choices),
    Problem(rf"{_WAYS} & # \w+ and #(?: pairs of)? \w+[.,?] & {_COMBINATIONS}"
            r" & ?pairs of|one(?: of)? each|one \w+", 2, "a b"),
    *(Problem(rf"{_WAYS} & outcomes|sequences & {name} & {cue} & !heads|tails|sum|identical", 1,
              f"{size}^a")
      for name, size in (("coin", 2), (r"\bdi[c]?e\b", 6))
      for cue in ("# times", "# (?:tosses|flips|rolls)")),
    Problem(rf"{_WAYS} & <a> (?:\w+ )?toppings & <b>-topping & pizza & ?ordered", 2, "binom(a, b)"),
    Problem(rf"{_WAYS} & {_SPLIT} & <b> (?:unlabell?ed|indistinguishable) (?:groups"
            rf"|teams) of <c>", 3,
            "a!/((c!)^b b!)"),
    Problem(rf"{_WAYS} & {_SPLIT} & <b> (?:equal )?(?:groups|teams) of <c> & ?each", 3,
            "a!/((c!)^b b!) | a!/(c!)^b"),
    Problem(rf"{_WAYS} & {_SPLIT} & (?:into|in) (?:\w+ )?pairs & !# (?:\w+ )?pairs", 1,
            "a!/(2^{a/2} (a/2)!)"),
    *(Problem(rf"{_WAYS} & <a>-card & hands & {cue} & ?contain\w*|#-card deck|deck of #", count,
              formula.replace("N", str(size)))
      for name, size in (("aces|kings|queens|jacks", 4), ("hearts|spades|clubs|diamonds", 13))
      for cue, counts, formula in (
          (f"exactly <b> (?:{name})", (2, 3), "binom(N, b) binom(52 - N, a - b)"),
          (f"at least one (?:{name.replace('s|', '|')[:-1]})", (1, 2),
           "binom(52, a) - binom(52 - N, a)"),
          (rf"\bno (?:{name})", (1, 2), "binom(52 - N, a)"))
      for count in counts),
    Problem(rf"{_WAYS} & #-card & hands & poker|deck & !{_HAND_KINDS} & ?deck", 1, "binom(52, a)"),
    *(Problem(rf"{_WAYS} & {name} & poker|hands & ?#-card|of a kind|pairs?|one & !{other}", count,
              it)
      for name, other, it in (("full house", "flush", "3744"), ("flush", "straight|royal",
      "5148 | 5108"))
      for count in (0, 1)),
    Problem(r"sum of (?:all )?the (?:entries|numbers|coefficients) in row #"
            r" & pascal'?s? triangle", 1,
            "2^a | 2^{a - 1}"),
    *(Problem(rf"{COUNT} & terms & \({'[-+]'.join(['[a-z]'] * size)}\)\^# & ?expan\w+|distinct", 1,
              f"binom(a + {size - 1}, a)") for size in (2, 3, 4)),
    Problem(rf"{_WAYS} & <a> (?:\w+[ -])?(?:\w+ )?questions & <b> (?:options|choices"
            rf"|possible answers)"
            r" & ?each|multiple.choice|answer\w*|test|quiz|exam", 2, "b^a"),
    Problem(rf"{_WAYS} & true.false|true or false & # [\w/ -]*questions & ?answer\w*|test|quiz|/",
            1,
            "2^a"),
    Problem(rf"{_WAYS} & <a> (?:coin )?(?:tosses|flips|times) & coin|toss|flip & exactly <b> heads"
            r" & ?contain|sequences", 2, "binom(a, b)"),
    Problem(rf"{COUNT} & lines|chords|segments & # points & circle|no # (?:\w+ ){{0,2}}collinear"
            r" & !regions|intersect & ?determin\w+|join\w*|through", 1, "binom(a, 2)"),
    *(Problem(rf"{COUNT} & triangles & <a> points & {cue} & ?determin\w+", count, "binom(a, 3)")
      for cue, count in (("on a circle", 1), (r"no # (?:\w+ ){0,3}collinear", 2))),
    Problem(rf"{COUNT} & squares & chess ?board & !rectangles|unit|black|white & ?all sizes"
            rf"|any size", 0,
            "204 | 64"),
    Problem(rf"{_WAYS} & <b> (?:different |distinct )?(?:prizes|awards|jobs|tasks) & (?:to"
            rf"|among) <a>"
            r" & (?:nobody|no \w+) (?:\w+ ){1,2}more than one|at most one(?: \w+)? each"
            r" & !identical",
            2, "a!/(a - b)! | binom(a, b)"),
    Problem(rf"{_WAYS} & {_CHOOSE} & (?:the captain|\b[a-z]+) must be (?:included|on the \w+"
            rf"|chosen)"
            r" & ![a-z] and [a-z]|\bor\b|least|women|men\b|girls|boys|#\D*must.*#.*#", 2,
            "binom(x - 1, y - 1)"),
    Problem(rf"{_WAYS} & (?:sum|total) of <a> & <b> (?:fair )?dice & ?roll", 2,
            lambda total, count: count_sums(total, [range(1, 7)] * count)),
    Problem(rf"{COUNT} & binary operations & {_SET} & !commut|assoc", 1, "a^{a^2}"),
    Problem(rf"{COUNT} & (?:total|linear) orders & {_SET}", 1, "a!"),
    Problem(rf"{COUNT} & subsets & {_SET} & contain\w* (?:an? |one )(?:given|particular|fixed"
            rf"|specific)",
            1, "2^{a - 1}"),
    Problem(rf"{COUNT} & domino\w* & # ?× ?# & til\w+ & ?board|strip", 2, _count_tilings),
    Problem(rf"{COUNT} & <b>-element multisets|multisets of size <b_> & (?:from|of) <a> ", 2,
            "binom(a + b - 1, b)"),
    Problem(rf"{COUNT} & parties à #|teilmengen mit #|subconjuntos de # & {_SET}", 2,
            "binom(x, y)"),
    Problem(rf"{COUNT}|size|cardinality & \bp\([as]\)(?!\)) & {_SET} & ?[as] ?=", 1, "2^a"),
    Problem(rf"{_WAYS} & {_ROLE}(?:{_AND}{_ROLE}){{3}} & {_OFFICES}", 1, "a!/(a - 4)!"),
    Problem(rf"{_WAYS} & {_ROLE}(?:{_AND}{_ROLE}){{2}}|podium & {_OFFICES}", 1, "a!/(a - 3)!"),
    Problem(rf"{_WAYS} & {_ROLE}{_AND}{_ROLE}|正、?副\w*?各一 & {_OFFICES}", 1, "a (a - 1)"),
    Problem(rf"{_WAYS} & {_ARRANGE}|order matters|ordered & #(?: \w+){{0,2}} (?:out of|from|of)"
            rf" (?:a set of |the )?#|#-permutations|from #|中 & !combination|letters (?:of|in)"
            rf"|{_UNORDERED} & ?order matters|ordered|{NO_REPETITION}", 2, "x!/(x - y)!"),
    Problem(rf"{_WAYS} & {_SELECTIONS} & {_CHOOSE} & !{_ARRANGE}|{_ROLE[14:]}|types|kinds"
            r"|flavou?rs|varieties|# \w+ (?:and|,) #|letter|lock|code|prize|assign|given to|award"
            r"|split"
            r"|divid|into|elect\w* (?:as|a|to)\b|\band (?:an?|then)\b|flush|straight|full|hearts"
            rf"|spades|aces|kings|red|black|分 & ?{_UNORDERED}|without (?:replacement|repetition)"
            r"|ohne zurücklegen", 2, "binom(x, y)"),
    Problem(rf"{_WAYS} & {_ARRANGE} & # ?(?:different |distinct |verschiedene )?(?:people|books"
            r"|students|objects|items|elements|children|friends|runners|persons|songs|bücher"
            r"|person\w+|livres|libros|[个名]? ?人) & !\band\b|\bif\b|table|shelves|rows|with\b"
            r"|where",
            1, "a!"),
)
_EXAMPLES = (
    Example("How many ways are there to choose 3 toppings from 9?", ["84"], ["504"]),
    Example("How many subsets does a 5-element set have?", ["32"], ["25"]),
    Example("How many subsets does a set of $n$ elements have?", ["$2^n$"], ["$n^2$"]),
    Example("In how many ways can six books be arranged on a shelf?", ["720"], ["36"]),
    Example("Number of surjections from a 4-set to a 2-set", ["14"], ["16"]),
    Example("Ways to line up 5 people with Ann and Bo not adjacent", ["72"], ["96"]),
    Example("Ways to give 7 identical pens to 3 children, each getting at least one", ["15"],
            ["36"]),
    Example("How many equivalence relations does a 3-element set have?", ["Five."], ["Eight."]),
    Example("How many injections are there from {1,2} to {a,b,c}?", ["6"], ["9"]),
    Example("How many ways can 5 people line up if Ann must be first?", not_refuted=["24"]),
)
# fmt: on

TASK = Task(
    "counting",
    "The number of selections, arrangements, distributions, partitions, functions or relations.",
    {
        **COUNT_PHRASES,
        "mul": r"derangements?|handshakes|power ?set|#|\|[as]\||bell|stirling|catalan|fibonacci"
        rf"|hanoi|{COUNTED_NOUNS}|p(?=\(\d)|paths|pascal|at least",
    },
    partial(generate_problem_claims, _PROBLEMS),
    _EXAMPLES,
)
