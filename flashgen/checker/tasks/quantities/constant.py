"""The value of a physical constant, with its unit."""

import re
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.quantities._constants import CONSTANTS, Constant
from flashgen.checker.toolkit.quantities.amounts import Amount, build_conversion, read_passage
from flashgen.checker.toolkit.quantities.claims import (
    Expectation,
    make_amount_claim,
    make_unit_claim,
)

_BASE_UNIT = units.Unit(Fraction(1), ())
# All that a question may hold besides the constant's name and symbol.
_FILLER = (
    r"\b(?:what|is|s|the|value|of|give|state|approximate(?:ly)?|roughly|numerical|and|its|with"
    r"|units?"
    r"|in|si|(?:a )?vacuum|free space|universal|molar|ideal|newton|on|earth|near|at|surface"
    r"|sea level"
    r"|magnitude|air|dry|wert|der|die|des|wie|groß|ist|lautet|im|vakuum|valeur|quelle|est|de|la"
    r"|dans"
    r"|le|vide|cuál|es|el|valor|en|vacío)\b|真空中的?|是多少|的值|\W"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = read_passage(model, "question").text
    constant = next((it for it in CONSTANTS.values() if _is_requested(it, text)), None)
    if not constant:
        return
    answer, title = read_passage(model, "answer"), constant.names.partition("|")[0]
    if re.search(r"(?i)\b(?:for|when|with|if) \w ?=", answer.text):
        return  # the result is an instance of a formula that has the constant
    results = [it for it in answer.results if not it.is_word]
    expected = units.find_unit(constant.unit)
    amounts = [it for it in results if it.has_dimension_of(constant.unit)]
    # A unit such as `mol^-1` or `/m` may be left out.
    has_target = re.search(r"\bin (?!si\b|a\b|vac|air|dry|free)|\(", text.lower())
    if not (amounts or has_target) and len(results) == 1 and results[0].is_bare and constant.value:
        amounts = results
    if amounts:
        expectations = [_expect_value(constant, it) for it in amounts]
        yield make_amount_claim(answer, amounts[-1], f"the {title}", expectations)
    found = results[0].find_unit() if len(results) == 1 and not amounts else None
    is_whole = found and not re.match(r" ?[/·^(]", answer.text[results[0].end :])
    if expected and is_whole:
        values = [_expect_value(constant, replace(results[0], unit=""))]
        claim = make_unit_claim(answer, results[0], title, constant.unit, values)
        yield replace(claim, is_optional=True)


def _is_requested(constant: Constant, text: str) -> bool:
    rest, name_count = compile_pattern(constant.names).subn(" ", text)
    has_own_symbol = constant.unit in ("F/m", "N/A^2", "/mol")  # ε₀, μ₀ and N_A
    if not name_count and not (
        has_own_symbol and re.search(constant.symbol, re.sub("[{}]", "", text))
    ):
        return False
    rest = re.sub(rf"(?<!\w)(?:{constant.symbol})(?!\w)", " ", re.sub("[{}]", "", rest))
    if target := re.search(r"\bin (?:degrees )?", rest):
        rest = rest[: target.start()] + rest[units.match_unit(rest, target.end()) or target.end() :]
    return not compile_pattern(_FILLER).sub("", rest)


def _expect_value(constant: Constant, amount: Amount) -> Expectation:
    unit = (amount.find_unit() if amount.unit else None) or _BASE_UNIT
    expected = build_conversion(nodes.Constant(Fraction(str(constant.value))), _BASE_UNIT, unit)
    method, is_signed = "from the table of constants", constant.unit != "C"
    return Expectation(amount, expected, method, 3 * constant.tolerance, True, is_signed)


TASK = Task(
    "physical-constant",
    "The value and the unit of a physical constant that the question names.",
    {
        "en": r"constant|speed of|gravity|gravitational|charge|mass|avogadro\w*|permittivity|radius"
        r"|permeability|atmospher\w+|absolute zero|astronomical|h-?bar|\\(?:mu|(?:var)?epsilon)"
        r"|[με]_?[0₀]|n_a",
        "de": r"\w*konstante|\w+geschwindigkeit|\w+beschleunigung|wirkungsquantum|\w+ladung"
        r"|nullpunkt",
        "fr": "constante|vitesse d[eu]|absolu",
        "es": "velocidad de la luz|carga elemental|absoluto",
        "zh": "常数|常量|光速|元电荷|重力加速度|绝对零度",
    },
    generate_claims,
    [
        Example(
            "What is the speed of light in a vacuum?",
            [r"$3\times10^8$ m/s", "299 792 km/s"],
            [r"$3\times10^8$ km/s", r"$3\times10^8\,\mathrm{m/s^2}$"],
        ),
        Example("Boltzmann constant $k_B$", ["1.38e-23 J/K", "8.617e-5 eV/K"], ["1.38e-32 J/K"]),
        Example("Speed of light in water", not_refuted=[r"$2.25\times10^8$ m/s"]),
    ],
)
