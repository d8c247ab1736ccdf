"""The unit or the dimensions of a named quantity, and the dimensions of an equation's terms."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.algebra.units import Dimension
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.quantities._constants import CONSTANTS
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    make_amount,
    read_passage,
)
from flashgen.checker.toolkit.verdicts import find_verdict

# Each SI unit, and the quantities that it measures. A name that is listed twice has two meanings.
# fmt: off
_QUANTITIES = {
    "m": "length|distance|displacement|wavelength|height|radius|position", "kg": "mass|masse|masa",
    "s": "time|period|time constant|half-life", "K": "(?:thermodynamic )?temperature",
    "m^2": "area", "m^3": "volume", "m/s": "speed|velocity|geschwindigkeit|vitesse|velocidad|速度",
    "m/s^2": "acceleration|gravitational field(?: strength)?|beschleunigung|accélération|加速度",
    "N": "force|weight|tension|thrust|kraft|fuerza|力", "kg/m^3": "(?:mass )?density|dichte|密度",
    "J": "(?:kinetic |potential |internal )?energy|work|heat|torque|moment of a force|energie"
    "|arbeit"
         "|énergie|travail|energía|trabajo|能量|功",
    "W": "power|leistung|puissance|potencia|功率", "kg m/s": "(?:linear )?momentum|impulse?|动量",
    "Pa": "pressure|stress|(?:young's|bulk|shear) modulus|energy density|druck|pression|presión"
    "|压强",
    "Hz": "(?:angular )?frequency|angular (?:velocity|speed)|activity|decay constant|frequenz|频率",
    "J s": "angular momentum|action", "kg m^2": "moment of inertia",
    "N/m": "spring constant|stiffness|surface tension", "Pa s": "(?:dynamic )?viscosity",
    "m^2/s": "kinematic viscosity|diffusion coefficient|(?:thermal )?diffusivity",
    "J/K": "entropy|heat capacity", "J/(kg K)": "specific heat(?: capacity)?",
    "J/kg": "(?:specific )?latent heat|gravitational potential", "W/(m K)": "thermal conductivity",
    "W/m^2": "(?:sound )?intensity|irradiance|heat flux", "A": "(?:electric )?current|电流",
    "C": "(?:electric )?charge|ladung|电荷",
    "ohm": "(?:electrical )?resistance|impedance|reactance|电阻",
    "V": "voltage|(?:electric )?potential(?: difference)?|emf|electromotive force|spannung|tension"
    "|电压",
    "ohm m": "resistivity", "S": "conductance", "S/m": "(?:electrical )?conductivity",
    "F": "capacitance|kapazität|电容", "H": "inductance", "V/m": "electric field(?: strength)?",
    "T": "magnetic (?:field(?: strength)?|flux density|induction)", "Wb": "magnetic flux",
    "A/m": "magnetic field strength", "A/m^2": "current density", "F/m": "permittivity",
    "H/m": "permeability", "C m": "electric dipole moment", "mol": "amount of substance",
}
# fmt: on
_QUESTION = (
    r"(?:(?:what (?:is|are)|what's|give|state|find|name|write|express|quelle est|cuál es"
    r"|was ist) )?"
    r"(?:the |die |l'|la )?(?:si[ -])?(?:base |derived )?(?:units?|dimensions?|dimensional formula"
    r"|einheit|unité|unidad)(?: si)? (?:of|for|der|des|von|de|du)(?: the| an?| la)? (?P<name>.+?)"
    r"(?:,? \(?\w\)?)?"
    r"(?:,? \(?(?:expressed )?in (?:terms of )?(?:si )?(?:base )?(?:si )?units\)?)?[ .?]*"
    r"|(?P<terse_name>.+?)(?:[:,]? (?:si )?(?:units?|dimensions)|的(?:单位|量纲)\w*"
    r"|in si base units)[ .?]*"
)
_BASE_UNIT_QUESTION = (
    r"(?:(?:express|write|what is) )?(?:the |an? |one "
    r"|1 )?(\w+)(?: \(\w+\))? in (?:terms of )?(?:si )?base (?:si )?units[ .?]*"
)
_BASE_UNITS = {"M": "kg", "L": "m", "T": "s", "I": "A", "A": "A", "Θ": "K", "K": "K", "Q": "C"}
_BASE_FACTOR = r"\[?[MLTIAΘKQ]\]?(?:\^-?\d|⁻?[¹²³⁴])?"
_DIMENSIONAL_FORMULA = rf"(?<![\w^]){_BASE_FACTOR}(?:[ ·/]*{_BASE_FACTOR})*(?![\w^])"
_USUAL_SYMBOLS = {
    "m/s": "uvc", "m/s^2": "ag", "m": "sxyhrdlLλ", "s": "tT", "kg": "mM", "N": "F", "J": "EWK",
    "kg/m^3": "ρ", "Hz": "fω",
}  # fmt: skip
_MAX_QUESTION_LENGTH = 160


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > _MAX_QUESTION_LENGTH:
        return
    question = read_passage(model, "question")
    answer = read_passage(model, "answer")
    if "dimensionally" in model.question.words:
        yield from _check_consistency(model, question, answer)
    elif (match := compile_pattern(_BASE_UNIT_QUESTION).fullmatch(question.text)) and (
        unit := units.find_unit(match[1])
    ):
        for stated in _find_units(answer):
            yield _make_claim(answer, stated, f"the {match[1]}", [unit.dimension])
    elif match := compile_pattern(_QUESTION).fullmatch(question.words):
        name = (match["name"] or match["terse_name"]).strip()
        table = [*_QUANTITIES.items(), *((it.unit, it.names) for it in CONSTANTS.values())]
        expected = [unit for unit, names in table if compile_pattern(names).fullmatch(name)]
        found = [it.dimension for it in map(units.find_unit, expected) if it]
        is_dimensional = bool(question.search("dimension|量纲"))
        for stated in _find_formulas(answer) * is_dimensional or _find_units(answer):
            if found:
                yield _make_claim(answer, stated, name, found)


def _find_formulas(answer: AmountPassage) -> list[Amount]:
    """Return the last formula such as `M L^2 T^-2`, as a unit."""
    text = answer.text
    matches = list(re.finditer(_DIMENSIONAL_FORMULA, text))
    if not matches or re.search(
        r"[(){}]", text[matches[-1].start() - 2 :][: 4 + len(matches[-1][0])]
    ):
        return []
    unit = re.sub(
        "[A-ZΘ]", lambda it: f" {_BASE_UNITS[it[0]]}", re.sub(r"[\[\]]", "", matches[-1][0])
    )
    return [make_amount(1, *matches[-1].span(), unit)] if len(matches[-1][0]) > 1 else []


def _find_units(answer: AmountPassage) -> list[Amount]:
    """Return the units of an answer that holds nothing else: "the newton (N) = kg·m/s²"."""
    found: list[Amount] = []
    offset = 0
    separator = compile_pattern(
        r"(?:[ (),.:;=]|\b(?:the|or|i\.e|it is|which is|equal to|one|1)\b)*"
    )
    while (offset := separator.match(answer.text, offset).end()) < len(answer.text):  # type: ignore[union-attr]
        if not (end := units.match_unit(answer.text, offset)):
            return []
        if found and answer.text[found[-1].end : offset] == " ":  # as in "newton second"
            last = found.pop()
            offset = last.start
        found.append(make_amount(1, offset, end, answer.text[offset:end]))
        offset = end
    return found[:1] if answer.search(r"\bor\b") else found


def _make_claim(
    answer: AmountPassage, stated: Amount, name: str, expected: list[Dimension]
) -> Claim:
    def decide_claim(_: object) -> Decision:
        if not (unit := units.find_unit(stated.unit)):
            return Unknown(Reason.UNSUPPORTED, "the unit is not known")
        if unit.dimension in expected:
            return Verified("the dimensions agree")
        found, correct = map(units.format_dimension, (unit.dimension, expected[0]))
        return Refuted(counterexample=f"it has the dimension {correct}, not {found}")

    location = answer.get_location(stated)
    return Claim(
        decide_claim, location, rf"\text{{{name}}}", ":", answers_question=True,
        covers=answer.passage.statements, message=f"{location.text} is not a measure of {name}",
    )  # fmt: skip


def _check_consistency(
    model: NoteModel, question: AmountPassage, answer: AmountPassage
) -> Iterator[Claim]:
    equations = [it for it in model.question.statements if it.operators == ("=",)]
    if len(equations) != 1:
        return

    def attach_unit(node: Expression) -> Expression:
        if isinstance(node, nodes.Symbol) and (unit := _find_symbol_unit(node.name[0], question)):
            return nodes.Quantity(nodes.ONE, unit)
        return node

    sides = [nodes.transform(it, attach_unit) for it in equations[0].operands]
    terms = [
        it for side in sides for it in (side.operands if isinstance(side, nodes.Sum) else [side])
    ]
    dimensions = [units.compute_dimension(it, has_pure_numbers=True) for it in terms]
    known = [it for it in dimensions if it is not None]
    if len(known) < len(terms):
        return
    is_consistent = len(set(known)) == 1
    if is_consistent:
        yield from (_make_claim(answer, it, "each term", known) for it in _find_formulas(answer))
    if verdict := find_verdict(model):
        names = ", ".join(map(units.format_dimension, known))
        is_correct = verdict[0] == is_consistent
        decision = (
            Verified("by the terms' dimensions") if is_correct else Refuted(counterexample=names)
        )
        message = (
            f"the terms have {'the same dimension' if is_consistent else 'different dimensions'}"
        )
        yield Claim(lambda _: decision, verdict[1], "", "", answers_question=True, message=message)


def _find_symbol_unit(symbol: str, question: AmountPassage) -> str:
    """Return the unit of the quantity that the question calls `symbol`, or else its usual one."""
    named = re.search(
        rf"(?<![\w^=+*/]){re.escape(symbol)}(?:, \w)* (?:is )?(?:an? |the )?([a-z]{{4,}})",
        question.text,
    )
    word = named[1].removesuffix("s") if named else ""
    for unit, names in _QUANTITIES.items():
        if compile_pattern(names).fullmatch(word) or compile_pattern(names).fullmatch(f"{word}s"):
            return unit
    is_described = word not in ("", "dimensionally")
    usual = (unit for unit, symbols in _USUAL_SYMBOLS.items() if symbol in symbols)
    return "" if is_described else next(usual, "")


TASK = Task(
    "dimensions",
    "The SI unit or the dimensions of a named quantity, or an equation's dimensional consistency.",
    {
        "en": r"units?|dimensions?|dimensional(?:ly)?",
        "de": "einheit",
        "fr": "unité",
        "es": "unidad",
        "zh": "单位|量纲",
    },
    generate_claims,
    [
        Example("SI unit of pressure", ["The pascal (Pa) = N/m²"], ["N/m", "The joule"]),
        Example("What are the dimensions of power?", ["$ML^2T^{-3}$"], ["$[M][L]^2[T]^{-2}$"]),
        Example("Is $s=ut+at$ dimensionally consistent?", ["No."], ["Yes."]),
    ],
)
