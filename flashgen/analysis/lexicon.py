"""The words that bear on what a card's math means. They are English, with a few translations."""

import re
from functools import cache

from flashgen.analysis.phrase import Phrase as Phrase


@cache
def compile_pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# The sentence states a falsehood on purpose.
DENIAL = Phrase(
    r"wrong(?:ly)?|(?<!true.)false(?:ly)?|untrue|incorrect(?:ly)?|impossible|absurd|nonsense"
    r"|invalid|contradict\w*|mistake\w*|misconception|fallac\w+|bogus|erroneous\w*|extraneous"
    r"|reject\w*|no (?:real )?solutions?|never|tempting|naive\w*|fails|inconsistent|violat\w+"
    r"|(?:not|\w+n['’]t) (?:\w+ ){0,2}(?:true|hold|work|valid|satisf\w+|solution|the case|correct"
    r"|right|equal|write|say|conclude|assume|mean)|(?:not|\w+n['’]t) possible"
    r"|cannot (?:be true|happen|hold|be right)|too (?:small|big|large|high|low)"
    r"|often (?:write|say|think)|falsch|widerspruch|faux|falso|❌|✗|✘"
)
# The question sets up a statement to be judged or corrected.
ERROR_SEARCH = Phrase(
    r"true or false|t/f|(?:what(?:'s| is)|where is|went) wrong|(?:spot|find|fix|correct) the "
    r"(?:error|mistake|flaw)|common (?:mistake|error|misconception)s?|fallac\w+|counter-?example"
    r"|why (?:does|do|can)[^?]{1,80} fail"
    r"|traps?|pitfalls?|(?:classic|typical|frequent|usual) (?:\w+ )?(?:error|mistake|slip)s?"
    r"|(?:rule|law|identit(?:y|ie)|formula|statement)s? (?:that |which )?"
    r"(?:do(?:es)?(?: not|n't) hold|(?:is|are) (?:false|wrong|invalid|not true))"
    r"|(?:false|invalid|wrong) (?:\w+ )?(?:rule|law|identit(?:y|ie))s?"
)
# The question is answered by yes or no, so the answer may try out what proves to be false.
YES_OR_NO = (
    r"(?:\A|[.:]\s+|\b(?:if|given|with|for)\b(?:(?!what|how)[^?.]){0,200}?,\s+)[^\w$]{0,3}"
    r"(?:is|are|does|do|can|could|will)\b(?:(?!what|how|\. )[^?]){0,300}\?"
)
# What follows is being tested.
TESTING = Phrase(r"(?<![\w'’]s )(?<!the )test(?:ing)?|whether|is it true that", suffix=r"\W{0,6}\Z")
REQUIREMENT = Phrase(r"needs?|requires?|wants?|must have|would \w+|if|try|is", suffix=r".{0,14}\Z")
# A value that was given has since been changed in words.
CHANGE = Phrase(r"becomes|doubled|halved|tripled|afterwards|updated|new|instead|replaced")
# A question takes its math for granted.
PREMISE = Phrase(r"why|explain|show|prove|given|since|using|recall|knowing|because")
# What follows is a condition or an equation to solve, and is not asserted.
CONDITION = Phrase(
    r"if|iff|when(?:ever)?|where|unless|until|whether|suppos\w+|assum\w+|solv\w+|set(?:ting)?"
    r"|equations?|equat\w+|requires?|needs?|wants?|must|such that|so that|for which"
    r"|satisf\w+|conditions?|constraints?"
    r"|boundary|hyperplane|plane|line|curve|circle|surface|contour|isocontour|graph|roots?|zeros?"
    r"|let|given|check|test|try|or|either",
    suffix=r"[^$,;:]{0,30}[,:]?\s*(?:\$\$?|\\[(\[])?\s*(?:\\begin\{\w+\*?\}\s*)?\Z",
)
# A value given here holds for this case only.
CASE = Phrase(r"if|when|at|for|case|try|test|suppose|e\.g|example|setting|plug\w*|substitut\w+|or")
# A function's definition that holds on part of its domain.
FOLLOWING_DOMAIN = r"[\s$,]*(?:\\q?quad|\\[ ,;]|[\s$(])*-?[\w.]+ ?(?:[<>≤≥]|\\[lg]eq?)"
PIECE = Phrase(
    r"for|if|when|on", suffix=r"(?! (?:all|every|any))[^<>=]{0,20}(?:[<>≤≥]|\\[lgn]eq?|\[|odd|even)"
)
OR = Phrase("or")
ROUNDING = Phrase(
    r"nearest|round\w*|approx\w*|about|roughly|estimat\w+|significant|decimal places?|whole number"
)
ROUNDING_UP = Phrase(r"round\w* (?:\w+ )?up|upper bound|aufrunden|aufgerundet|par excès")
CENTS = Phrase(r"cents?|pence|pennies|centimes|paise")
COARSE_ROUNDING = Phrase(r"nearest (?:ten|hundred|thousand|million|1,?0+)|significant")
# `≈` gives a method's estimate, and not the rounded true value.
ESTIMATE = Phrase(
    r"approximat(?:e|es|ed|ing|ion|ions)|estimat\w+|lineari[sz]\w+|taylor|maclaurin|newton|euler"
    r"|simpson\w*|trapezoid\w*|riemann|midpoint|stirling\w*|differentials?|rule of \w+|iterat\w+"
    r"|first.order|tangent line|monte carlo|order of magnitude"
)
FINITE_PRECISION = Phrase(
    r"floating.?point|floats?|float\d+|machine (?:epsilon|precision)|underflow\w*"
    r"|(?:single|double|finite).precision|\w+.digit (?:arithmetic|precision)|in \w+ digits"
)
# Results are reduced by a modulus, which the card may not state.
MODULAR = Phrase(
    r"modul[oaiu]\w*|mod|congruences?|residues?|finite field|cyclic group|gf|rsa"
    r"|(?:with(?:out)?|the|a|no) carry|carry (?:the|bit|flag)|two's complement"
    r"|unsigned|overflow\w*|wraps? around"
    r"|\\[bp]?mod|(?:\\mathbb\s*\{?[zf]\}?|\\[zf]|ℤ|𝔽)(?=\s*[_/])"
    r"|characteristic \$?(?:\d+|two|p)|field (?:with|of) \S+ elements"
)
IMPLIED_MODULI = {
    Phrase(r"parity|xor|boolean"): (2,),
    Phrase(r"(?:units|ones|last) digit"): (10,),
    Phrase(r"(?<!o')clock"): (12, 24),
}
IMPLIED_BASES = {
    Phrase(r"binary|bits?|octal|hex(?:adecimal)?|base.\$?(?:2|8|16)(?!\d)"): (2, 8, 16),
    Phrase(r"ternary|bases?(?=[ -]\$?(?!(?:2|8|10|16)\b)\w)|radix"): range(2, 17),
}
OTHER_SIGMA = Phrase(r"permutations?|cycles?|relu|tanh|volatility|deviations?|stress|cross.section")
BINARY = Phrase(r"binary|base.(?:2|two)|mantissa|significand|[01.]+\)?_\{?2")
KNOWN_PHI = Phrase(r"totient|euler\w*|normal|gauss\w*|densit\w+|[pc]df")
REMAINDER = Phrase(r"remainder|rem")
SIGMOID = Phrase(r"sigmoid|logistic")
# The signs or the numbers are not those of ordinary arithmetic.
OTHER_ALGEBRA = Phrase(r"boolean|bitwise|bit operat\w+|tropical|projective|homogeneous coordinates")
STRUCTURE = Phrase(
    r"abelian|sub(?:group|module|ring)s?|monoids?|cokernels?|quotient (?:group|module|ring|space)s?"
    r"|(?:in|for|be|is) (?:an?|any|every) (?:\w+ )?(?:group|ring|module)"
    r"|boolean|characteristic \$?(?:\d+|two|p)"
)
EXAMPLE_MARKER = r"\bfor (?:example|instance)|\be\.g\."
GROUP = Phrase(r"(?:sub)?groups?|abelian|additive")
OTHER_OPERATORS = {
    "/": Phrase(r"(?:legendre|jacobi|kronecker) symbols?|quadratic (?:reciprocity|residues?)"),
    "^": Phrase(r"xor|exclusive.or"),
    "norm": Phrase(r"taxicab|manhattan|(?:max(?:imum)?|sup|infinity|spectral|operator|l.?1).norm"),
}
SHAPES = Phrase(r"shapes?|dimensions?|sizes?")
SCALE = Phrase(r"scale|map|represents?|rise|difference|change")
COMPLEX = Phrase(r"complex|imaginary|conjugate|euler\w*")
MATRICES = Phrase(r"matri(?:x|ces|z|ce|zen)|矩阵|diagonali[sz]\w+|([a-z])[a-z]\1\^\{?-1")
# A general rule about matrices or functions may fail, where one about this kind holds.
SPECIAL_CASE = Phrase(
    r"symmetric|skew|orthogonal|orthonormal|commut\w+|diagonal|unit(?:ary)?|idempotent|projection"
    r"|eigen\w+|perpendicular|parallel|independent|odd|even|homogeneous|involut\w+"
    r"|numbers"
)
IDENTITY = Phrase(r"identit\w+")
POSITIVE = Phrase(r"positive|non-?negative")
ALL_REALS = Phrase(r"(?:all|every|any) real")


# Conventions that leave only one interpretation.
def _make_log_base_pattern(base: str) -> str:
    """Match "log to the base 10", "using base 10, find log 8" and "log 8 (base 10)"."""
    named = rf"(?:bas(?:e|is)(?: is| of)?[ -]?[$=]{{0,2}} ?(?:{base})(?![.,]?\d)\$?)"
    log = r"\\?log(?:s|arithm\w*)?(?![a-z_])"
    return (
        rf"{log} (?:are |is )?(?:taken )?(?:to |in )?(?:the )?{named}|{named}[ -]{log}"
        rf"|(?:using|use|in|with|assum\w+|tak\w+|zur|mit|en) (?:the |a |der )?{named}"
        rf"[,.:]? (?:\w+ ){{0,4}}[$\\(-]{{0,3}}{log}"
        rf"|{log}(?:[^a-z.?]|\.\d|\\[a-z]+){{1,30}}[.?]? ?\(?"
        rf"(?:(?:in|to|with|using|use|assum\w+|zur|en) )?(?:the |a )?{named}"
        rf"|以 ?\$?(?:{base})\$? ?为底"
    )


LOG_BASES = (
    Phrase(rf"nats?|natural log\w*|log\w* (?:are|is) natural|{_make_log_base_pattern('e')}"),
    Phrase(rf"(?:common|decimal) log\w*|decibels?|{_make_log_base_pattern('10|ten')}"),
    Phrase(rf"in bits|binary log\w*|{_make_log_base_pattern('2|two')}"),
)
CHANGE_OF_BASE = Phrase(r"(?:convert|change|rewrite|express|write)[^.?]{0,40}log[^.?]{0,30}base")
RADIANS = Phrase(r"radians?|bogenmaß")
DEGREES = Phrase(r"degrees?|grad|degrés?|grados?")
IN_DEGREES = Phrase("in degrees|degree mode")
ROUNDING_TO_NEAREST = Phrase(
    r"round(?:ed)?(?! (?:\w+ )?(?:down|up))|nearest"
    r"|to \S+ ?(?:decimal places?|significant|d\.? ?p|s\.? ?f|sig\.? figs?)"
)
EQUALITY_CONDITION = Phrase(r"equality|equal when")
TRYING = Phrase(r"tr(?:y|ying|ied)|testing|checking|guess\w*")
TRUNCATION = Phrase(r"truncat\w+|round\w* (?:\w+ )?down|cut off|floor")
OWN_OPERATOR = Phrase(
    r"(?:let|defin\w+|where)[^.?]{0,80}(?:denotes?|means?|stands? for|represents?)"
    r"|defin\w+ (?:\w+ ){0,3}operat\w+|operat\w+[^.?]{0,30} defined"
)
SEVERAL_VALUES = Phrase(
    r"roots|zeroe?s|solutions|values|intercepts|lösungen|nullstellen|racines|raíces|soluciones"
)
REARRANGEMENT = Phrase(r"the subject|rearrange|isolate|solve[^?]{0,80} for|in terms of|umstellen")
INTERVAL = Phrase(r"intervals?|intervall|intervalle|intervalo|domain|range|区间")
