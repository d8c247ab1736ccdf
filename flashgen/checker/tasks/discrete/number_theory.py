"""Divisors, multiples, remainders and digits of integers, asked for in words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._numbers import (
    compute_order,
    find_next_prime,
    is_primitive_root,
    list_divisors,
    list_prime_factors,
    list_primes,
    list_quadratic_residues,
    solve_remainders,
)
from flashgen.checker.toolkit.discrete.problems import Problem, generate_problem_claims
from flashgen.checker.toolkit.discrete.wording import normalize_passage

_GCD = r"gcd|hcf|gcf|ggt|pgcd|mcd|(?:greatest|highest) common (?:divisor|factor)|最大公[约因]数"
_LCM = r"lcm|kgv|ppcm|mcm|(?:least|lowest) common multiple|最小公倍数"
_ONLY_VALUE = r"!combination|b[eé]zout|steps|many|coefficients|integers|express|write"
_OF_LIST = r"(?:of|von|de) #(?:, ?#)*,? (?:and|und|et|y) #|\(#(?:, ?#)+\)|# ?[和与] ?#"
_DIVISORS = r"(?:positive )?(?:integer )?(?:divisors|factors|teiler|diviseurs|divisores)"
_DIVISION = (
    r"(?:find |what are |give |the )*quotient and (?:the )?remainder (?:of|when|for) (-?\d{1,18})"
    r" ?(?:(?:is )?divided by|÷|/) ?([1-9]\d{0,17})[.?]?"
)
_DIVISION_RESULTS = (("quotient", "q", "floor(a/b)"), ("remainder", "r", "remainder(a, b)"))
_MODULO = r"(?:\(?mod(?:ulo)?|módulo|in z_?) ?#\)?"


# fmt: off
_PROBLEMS = (
    *(Problem(rf"{cue} & {_OF_LIST} & {_ONLY_VALUE}|{other}", count,
              f"{function}({', '.join('abc'[:count])})")
      for function, cue, other in (("gcd", _GCD, _LCM), ("lcm", _LCM, _GCD)) for count in (2, 3)),
    Problem(rf"(?:how many|number of|viele|combien de|cuántos) {_DIVISORS}", 1, "divisorcount(a)"),
    Problem(rf"sum of (?:all )?(?:the )?{_DIVISORS}", 1, "divisorsum(a)"),
    Problem(r"(?:trailing zero\w+|zero\w+ (?:are )?at the end) & how many|number of", 1,
            r"\sum_{j=1}^{30} floor(f/5^j)"),
    Problem(r"totient & φ ?\(#\) & ?euler", 1, "totient(a)"),
    Problem(r"\A(?:what is|compute|find|calculate|evaluate|reduce)? ?# mod(?:ulo)? #\W*\Z", 2,
            "remainder(a, b)"),
    Problem(r"residue|remainder & # mod(?:ulo)? # & ?least|smallest|non-?negative & !positive"
            r"|quadr",
            2, "remainder(a, b)"),
    Problem(r"quotient & # (?:is )?divided by # & !remainder", 2, "floor(a/b) | a/b"),
    Problem(rf"order of # {_MODULO} & addit|\+ & ?under|addit\w+|group|\+", 2, "b/gcd(a, b)"),
    Problem(r"(?:many|number of) (?:units|generators|invertible \w+) & z_?#(?!\^)|mod(?:ulo)? #"
            r"|cyclic group of order # & !multiplicative & ?cyclic group", 1, "totient(a)"),
    Problem(r"(?:many|number of) primitive roots & mod(?:ulo)? #", 1, "totient(totient(a))"),
    Problem(r"(?:many|number of) (?:equivalence|residue|congruence) classes & mod(?:ulo)? #"
            r" & ?congruence|relation|integers", 1, "a"),
    Problem(r"(?:many|number of) primes & (?:less than|below|up to|under) #", 1,
            lambda bound: len(list_primes(bound))),
    *(Problem(rf"\A(?:(?:list|find|give|what are) )?(?:all )?(?:the )?{cue}\W*\Z", count, function,
              is_list=True)
      for cue, count, function in (
          (rf"{_DIVISORS} of #", 1, list_divisors),
          (rf"prime {_DIVISORS} of #", 1, list_prime_factors),
          (r"prime(?:s| numbers) (?:less than|below|up to|under) #", 1, list_primes),
          (r"prime(?:s| numbers) between # and #", 2, list_primes),
          (r"quadratic residues mod(?:ulo)? #", 1, list_quadratic_residues))),
    Problem(r"(?:exponent|(?:highest|largest) power) of <a> & (?:in|divid\w+) <b> & ?prime"
            r"|factori\w+"
            r"|divid\w+", 2, r"\sum_{j=1}^{30} floor(f/a^j) | a^{\sum_{j=1}^{30} floor(f/a^j)}"),
    Problem(r"(?:many|number of) (?:decimal )?digits & (?:in|does|of) # & !binary|base", 1,
            r"floor(\log_{10}(a)) + 1"),
    *(Problem(rf"{cue} & #[ -]bits? & {kind} & ?represent\w*|stor\w+|fits?|complement|maximum"
              rf"|minimum"
              r"|number|two's", 1, formula)
      for cue, kind, formula in (
          ("largest|maximum|greatest", "unsigned", "2^a - 1"),
          ("largest|maximum|greatest", r"\bsigned|two's.complement", "2^{a - 1} - 1"),
          ("smallest|minimum|most negative", r"two's.complement", "-2^{a - 1}"),
          ("(?:many|number of) (?:different |distinct )?values", "!sign|ones'", "2^a"))),
    Problem(r"binary search & (?:comparisons|steps|probes) & worst|maximum|most & !linear"
            r" & ?need\w*",
            1, r"floor(\log_2(a)) + 1 | ceil(\log_2(a)) | ceil(\log_2(a)) + 1 "
            r"| 2 ceil(\log_2(a)) + 2"),
    Problem(r"(?:smallest|first|next) prime (?:greater than|larger than|after|above) #", 1,
            find_next_prime),
    *(Problem(rf"minimum (?:hamming )?distance (?:of |is |d ?= ?)?# & many (?:\w+ )?errors & {goal}"
              r" & !detect.*correct|correct.*detect|eras & ?code", 1, formula)
      for goal, formula in (("correct", "floor((a - 1)/2)"), ("detect", "a - 1"))),
    *(Problem(rf"\A(?:what is the )?order of (?:the )?(?:{name} group )?{letter}_?#\W*\Z", 1,
              formula)
      for name, letter, formula in (("symmetric", "s", "a!"), ("alternating", "a", "a!/2"))),
    Problem(r"smallest|least & positive & !greater|digit"
            r" & remainder (?:of )?<a> when divided by <b>"
            r".*remainder (?:of )?<c> when divided by <d> & ?remainder", 4, solve_remainders),
    Problem(r"(?:many|number of) bits & (?:represent|encode) # (?:different |distinct )?(?:values"
            r"|symbols|states) & ?need|requir|minimum", 1, r"ceil(\log_2(a))"),
    Problem(r"(?:many|number of) bits & (?:represent|write|store) (?:the (?:number"
            r"|integer) )?#(?: in binary|\W*\Z) & !# bits|signed|complement|values"
            r"|symbols|different & ?need|requir|minimum", 1, r"floor(\log_2(a)) + 1"),
    Problem(r"totient(?: function)? of #", 1, "totient(a)"),
    *(Problem(r"how many|number of & (?:coprime|relatively prime) (?:to|with) <a>"
              r" & less than|below|up to|from # to|between # and|≤", count, "totient(a)")
      for count in (2, 3)),
    Problem(rf"(?:multiplicative )?order of # {_MODULO} & !additive|\+|in z_?#(?!\^)", 2,
            compute_order),
    Problem(rf"# a .* {_MODULO}", 2, is_primitive_root, "primitive root"),
    Problem(r"\Ais # .* by #", 2, "remainder(a, b) = 0", "divisible"),
    Problem(r"# and #", 2, "gcd(a, b) = 1", "coprime|relatively prime"),
    Problem(r"rsa & encrypt\w* & \bm ?= ?<a> & \be ?= ?<b> & \bn ?= ?<c>", 3, "remainder(a^b, c)"),
    Problem(r"remainder|rest|resto & # (?:is )?(?:divided by|durch|par|entre)(?: \w+)? #"
            r" & !quotient", 2, "remainder(a, b)"),
    Problem(r"remainder & divide # by # & !quotient", 2, "remainder(a, b)"),
    Problem(r"(?:last|units?|ones|final) digit of #", 1, "remainder(a, 10)"),
    Problem(r"last # digits of #", 2, "remainder(b, 10^a)"),
)
_EXAMPLES = (
    Example("Find the greatest common divisor of 84 and 60.", ["12"], ["6"]),
    Example("How many trailing zeros does 50! have?", ["12"], ["10"]),
    Example("LCM of 4, 6 and 10", ["60"], ["240"]),
    Example("How many positive divisors does 72 have?", ["12"], ["6"]),
    Example("How many bits are needed to write 256 in binary?", ["9"], ["8"]),
    Example("Quotient and remainder of -9 divided by 4", ["q = -3, r = 3"], ["q = -2, r = -1"]),
    Example("Order of 3 modulo 11", ["5"], ["10"]),
    Example("Is 2 a primitive root mod 7?", ["No."], ["Yes."]),
    Example("What is the last digit of $7^{50}$?", ["9"], ["7"]),
    Example("Find the remainder when $2^{20}$ is divided by 7.", ["4"], ["2"]),
)
# fmt: on


def _check_division(model: NoteModel) -> Iterator[Claim]:
    """The remainder of a division by a positive integer is not negative."""
    match = re.fullmatch(_DIVISION, normalize_passage(model.question))
    for label, name, function in _DIVISION_RESULTS if match else ():
        if match and (result := find_result(model, label, [name], needs_label=True)):
            dividend, divisor = (parse_expression(it) for it in match.groups())
            goal = fill_template(function, a=dividend, b=divisor)
            yield make_value_claim(model, goal, rf"\text{{the {label}}}", result, is_exact=True)


def generate_claims(model: NoteModel) -> Iterable[Claim]:
    return chain(generate_problem_claims(_PROBLEMS, model), _check_division(model))


TASK = Task(
    "number-theory",
    "A greatest common divisor, least common multiple, divisor count, order, remainder or digit.",
    {
        "mul": rf"\\?(?:{_GCD}|{_LCM})|divisors|factors|totient|remainder|digits?|zeroe?s"
        r"|teiler|diviseurs|divisores|rest[eo]?|coprime|relatively|order of|primitive|divisible"
        r"|rsa|mod|modulo|bits?|residues?|quotient|units|generators|primes|exponent|power of"
        r"|binary search|prime|errors"
    },
    generate_claims,
    _EXAMPLES,
)
