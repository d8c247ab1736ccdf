"""Percentages: of an amount, added or taken off, reversed, successive, and as a change."""

from collections.abc import Iterable

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._percent_roles import (
    FALL,
    RISE,
    SURCHARGE,
    generate_role_claims,
)
from flashgen.checker.tasks.everyday._problems import generate_table_claims

_ORIGINAL = r"original|full price|regular|list price|before|pre-|without|exclud|old\b|ursprüng"
_PART = r"sav(?:e|ed|ing)|reduction|how (?:much|big) (?:is|was) the (?:discount|tax|vat|tip)"
_THEN = r"?gain|then|another|additional|extra|other|back|total|change|sav\w+"
_COMPONENT = r"(homework|coursework|quiz|midterm|exam|lab|project|test|essay)"
# The weights and the scores must list the components in one order.
_WEIGHTED = (
    rf"grade|weight|counts|worth|mark|score & @final|overall|grade|average & ?average|total"
    rf" & !need|must|(?:final|overall) \w+ (?:of|is) #|to (?:get|reach)"
    rf" & {_COMPONENT}"
    rf" & !{_COMPONENT}.*?(?!\1){_COMPONENT}.*\2.*\1"
)
_NEXT = r"[^.?]*?"

# fmt: off
_LAWS = (
    ("a = (a_1 - a_2)*p", r"(?:up to|first) <a_2> is (?:tax.free|exempt|untaxed)|allowance (?:of"
     r"|is) <a_2_> & @tax & @!after|net|rate|take & ?free|remain|rest"),
    ("x = x_1/(1 - p)", r"margin & cost & @price & ?profit"),
    ("x = x_1*p", r"<p> commission|commission of <p_> & ?earn & @!keep|seller|owner|left|total"),
    ("x = x_1*p", r"<x_1> of (?:an? )?<p> (?:\w+ )?(?:solution|alloy|mixture) & @!water|add"),
    ("x = x_1*p", r"need <p> to pass|pass mark (?:is|of) <p_> & @right|correct|marks|pass"
     r" & @!wrong|miss"),
    ("x = x_1*(1 - p)", r"gross & deduct|tax|withh & @net|take.home & !above|over|first"
     r" & ?earn|per"),
    ("x = x_1*(p_1/p_2 - 1)", r"@water & add & (?:dilut|make|get|obtain|reduc).*<p_2>"),
    ("p = p_1*p_2", r"<p_1> of .*<p_2> of (?:the|those|these|them) & @percent\w* of (?:all|the)"
     r" & !\bnot\b|\bor\b|boys.*girls|girls.*boys|\bmen\b.*women|women.*\bmen\b"),
    ("p = p_1/(1 + p_1)", r"<p_1> (?:more|higher|taller|larger) than & @less|lower|shorter|smaller"
     r" & ?less|by how"),
    ("p = p_1/(1 - p_1)", r"<p_1> (?:less|lower|shorter|smaller) than & @more|higher|taller|larger"
     r" & ?more|by how"),
    ("p = count_2/(count_1 + count_2)", r"buy <count_1>,? get <count_2> free & @discount & ?free"),
    ("p = 1/(count + 1)", r"buy <count>,? get one free & @discount & ?free"),
    ("x = x_1*count/10", r"打 ?<count> ?折 & @!便宜|省|原价是"),
    ("a = a_1*(1 + p)/count", r"split|share & tip|tax|service"
     r" & <count> (?:friends|people|ways|diners) & @each|per & ?each|per|total"),
    ("a = a_1*(1 - p_1)*(1 + p_2)",
     rf"<p_1> (?:off|discount) & {SURCHARGE} & @!{_ORIGINAL}|{_PART} & {_THEN}"),
    ("a = a_1*(1 + p_1 + p_2)", rf"tax & tip & @!{_ORIGINAL} & {_THEN}"),
    ("a = a_1*(1 + p_1)*(1 + p_2)", rf"tax & tip & @!{_ORIGINAL} & {_THEN}"),
    ("change = p_2/p_1 - 1",
     r"from <p_1> to <p_2> & @relative|points.* and .*percent|percent\b.* and .*points & ?change"),
    ("a = (a_1 - a_2)*p_2 + a_2*p_1", r"<p_1>[a-z ]* (?:first|up to) <a_2> & tax & @tax"
     r" & @!after|net|rate|take & ?remain|rest|total"),
    ("weight = 1 - p", rf"multiplier & {FALL} & !{RISE}|revers|undo|original"),
    ("weight = 1 + p", rf"multiplier & {RISE} & !{FALL}|revers|undo|original"),
    ("x = x_1*p_2/p_1", r"how much (?:of (?:an?|the) )?<p_1> & <x_1> of (?:an? )?<p_2> & !mix|add"),
    ("a = a_1*p_1/p_2", r"<a_1> is <p_2> of & @<p_1>"),
    ("count = 100*(p_2 - p_1)", r"from <p_1> to <p_2> & @percentage.points & ?change"),
    *(
        law
        for first, first_sign in ((RISE, "+"), (FALL, "-"))
        for second, second_sign in ((RISE, "+"), (FALL, "-"))
        for factor in [f"(1 {first_sign} p_1)*(1 {second_sign} p_2)"]
        for steps in [
            rf"(?:(?:{first})\w*(?: [a-z]+){{0,2}} ?<p_1>|<p_1_> (?:{first})){_NEXT}"
            rf"(?:(?:{second})\w*(?: [a-z]+){{0,2}} ?<p_2>|<p_2_> (?:{second})) & {_THEN}"
            f" & !{SURCHARGE}|real|inflation|of the original|average & @!{_ORIGINAL}"
        ]
        for law in ((f"change = {factor} - 1", steps),
        (f"p = {factor}", f"{steps.partition(' & !')[0]} & @of the original & @!los[st]|chang"
         " & ?fraction|remain|left"),
        (f"x = x_1*{factor}", f"{steps} & @!{_PART}"),
        (f"x = x_1/({factor})", f"{steps.partition(' & @!')[0]} & @original|before|at first"
         " & @!percent|fraction"))
    ),
    ("change = (1 + p_1)*(1 + p_2) - 1",
     rf"<p_1>,? (?:and )?then <p_2>|<p_1_> (?:\w+ ){{1,3}}and <p_2_> the next & net|overall|total"
     rf" & !{FALL} & {_THEN}"),
    ("p = 1/(1 - p_1) - 1",
     rf"(?:{FALL})\w*(?: by)? <p_1> & back|recover|break even|restore & ?back|return|gain"),
    ("p = (x_1*p_1 + x_2*p_2)/(x_1 + x_2)",
     r"mix|blend|combine|misch|mélang|mezcl|混合 & ?together|total"),
    ("p = x_1*p_1/(x_1 + x_2)",
     r"<x_2> (?:of )?(?:pure )?water & <x_1> of (?:an? )?<p_1> & add|mix|dilut & !evapor"),
    ("x = x_1*p_1 + x_2*p_2", _WEIGHTED),
    ("x = x_1*p_1 + x_2*p_2 + x_3*p_3", _WEIGHTED),
    ("x = (x_2 - x_1*p)/(1 - p)", r"<x_1> (?:on|in|for) [a-z ]+\(?worth <p> & @need & ?average"),
)
# fmt: on


def generate_claims(model: NoteModel) -> Iterable[Claim]:
    return list(generate_table_claims(_LAWS, model)) or generate_role_claims(model)


TASK = Task(
    "percentage",
    "A percentage of an amount, a discount, tax or markup, its reverse, a change, or a mixture.",
    {
        "en": r"\d*\\?%|per ?cent\w*|markup|margin|discount|return on|roi|(?:inflation"
        r"|growth) rate",
        "de": r"prozent\w*",
        "fr": r"pourcent\w*|pour cent",
        "es": r"porcent\w*|por ciento",
        "zh": r"百分|\d*折|率",
    },
    generate_claims,
    [
        Example("What is 12% of 150?", ["18", "$0.12\\times150=18$"], ["12.5"]),
        Example("A £40 shirt is reduced by 15%. New price?", ["£34"], ["£25", "£6"]),
        Example("After a 20% rise, rent is €960. What was the old rent?", ["€800"], ["€768"]),
        Example(
            "A share falls 10%, then rises 10%. Overall change?",
            ["1% lower", "−1%"],
            ["1% higher", "No change."],
        ),
        Example("A 10% fall leaves 540 trees. How many were cut?", [], ["66"], ["60"]),
        Example("How much VAT at 25% is in a gross price of £50?", ["£10"], ["£12.50"]),
        Example("Of 60 seats, 15 are empty. What percent are taken?", [], ["60%"], ["75%"]),
        Example("Sales went from 50 to 65. Percent change?", ["+30%"], ["23%", "a 30% drop"]),
        Example("A £40 shirt is 15% off. How much do you save?", ["£6"], ["£34"]),
        Example(
            "Ein Rad kostet 400 € netto. Was ist der Bruttopreis bei 19 % Mehrwertsteuer?",
            ["476 €"],
            ["76 €"],
        ),
        Example("400 € netto. Was zahlt man bei 19 % MwSt?", not_refuted=["476 €", "76 €"]),
        Example("Wie viel MwSt (19 %) ist im Bruttopreis 476 € enthalten?", not_refuted=["76 €"]),
        Example("Un vélo coûte 400 € HT. Combien avec 20 % de TVA ?", not_refuted=["480 €"]),
        Example("Una bici vale 400 €. ¿Cuánto se paga con 21 % de IVA?", not_refuted=["484 €"]),
        Example("A rent of £800 rises 5%. By how much does the rent rise?", not_refuted=["£40"]),
        Example("Bought for 30, sold for 40. Percent profit on the sale?", not_refuted=["25%"]),
        Example("Pay rose from 30 to 40. The rise as a percent of new pay?", not_refuted=["25%"]),
        Example("You win £500 and pay 30% tax. How much do you keep?", not_refuted=["£350"]),
    ],
)
