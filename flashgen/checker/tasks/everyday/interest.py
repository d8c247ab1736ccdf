"""Interest, loans, growth and depreciation."""

from functools import partial

from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import generate_table_claims

_SIMPLE = r"simple|einfach|单利"
_CONTINUOUS = r"continu|stetig|连续"
_DECLINE = r"depreci|los(?:es|ing)|declin|decreas|shrink|falls|drops|verliert|perd|pierde|折旧|贬值"
_GROWTH = (
    r"compound|invest|deposit|grow|increas|rises|apprec|inflation|interest|zins|intér|interés|复利"
)
_YEARLY = (
    r"?each|every|per|total|half.year|twice a year|times|saving"
    r" & !# (?:per|a|each|every) (?:month|day|week|quarter)"
)
_INSTALMENTS = (
    r"payment|instal|annuity|(?:each|every) (?:year|month) (?:in)?to|# (?:at the end of )?(?:each"
    r"|every|a|per) month"
)
_LUMP_SUM = (
    f"{_YEARLY} & !{_INSTALMENTS}|deposits? # (?:a|each|every|per) |mortgage|equal (?:amount|part)"
    f"|(?:pay|owe)\\w* (?:per|a|each) month"
)
_COMPOUND = f"{_GROWTH} & {_LUMP_SUM} & !{_SIMPLE}|{_CONTINUOUS}|{_DECLINE}"
_INTEREST_REQUEST = (
    r"(?:how much|the|total|compound|simple) interest(?!,? applied)"
    r"|interest(?: earned)?\?|zinsen|利息"
)
_PRESENT = (
    r"present value|pv\b|today|now\b|barwert|valeur actuelle|valor presente|现值|to have"
    r"|purchasing|real value"
)
_BALANCE = f"!inflation.*(?:worth|buy) & @!{_PRESENT}|{_INTEREST_REQUEST}|how long|rate"
_DOUBLING = r"doubl|verdoppel|duplic|翻[倍一]"
_FACTOR = "(1 + rate/n)^(n*years)"

# fmt: off
_LAWS = (
    (f"balance = principal*{_FACTOR}", f"{_COMPOUND} & {_BALANCE}"),
    (f"balance = principal*{_FACTOR}",
     f"{_COMPOUND} & @balance|amount|worth|value & @!{_PRESENT} & !inflation"),
    (f"a = principal*({_FACTOR} - 1)",
     f"{_COMPOUND} & compound|复利 & @{_INTEREST_REQUEST} & ?earn"),
    (f"principal = balance/{_FACTOR}", f"{_PRESENT} & {_YEARLY}"
     f" & !{_SIMPLE}|{_CONTINUOUS}|annuity|payments|cost\\w* # (?:today|now)|# (?:today|now)"
     f"|# (?:a|each|every|per) year for & @{_PRESENT}"),
    ("balance = principal*exp(rate*years)",
     f"{_CONTINUOUS} & {_LUMP_SUM} & {_BALANCE} & !{_DECLINE}|decay"),
    ("principal = balance/exp(rate*years)", f"{_CONTINUOUS} & {_LUMP_SUM} & @{_PRESENT}"),
    ("a = principal*rate*years",
     f"{_SIMPLE} & {_LUMP_SUM} & @{_INTEREST_REQUEST} & ?earn & !compound"),
    ("balance = principal*(1 + rate*years)", f"{_SIMPLE} & {_LUMP_SUM} & !compound & ?back"
     r" & @balance|amount|worth|value|repay|owe|have|total(?! interest)|本息"),
    # Without the word "compound", school problems may mean simple interest.
    ("balance = principal*(1 + rate*years)",
     f"interest & {_LUMP_SUM} & !compound|{_CONTINUOUS} & {_BALANCE}"),
    ("x = x_1*(1 - rate)^years",
     f"{_DECLINE} & {_YEARLY} & !straight|linear|original|{_CONTINUOUS}"
     f" & @!los[st]|depreciation(?: after|\\?)|total|how long"),
    ("a = (a_1 - a_2)/years",
     r"straight.line & @annual|per year|yearly|each year & ?per|each"),
    ("p = (1 + rate/n)^n - 1",
     f"effe[ck]ti|apy|aer|efectiva|实际年 & {_YEARLY} & !{_CONTINUOUS} & @!nominal rate"),
    ("p = (1 + rate)^12 - 1", r"# (?:per|a) month & @effective|annual & ?per & @!apr|nominal"),
    ("p = exp(rate) - 1", f"effe[ck]ti|apy & {_CONTINUOUS} & ?per"),
    ("rate = (a_2/a_1)^(1/years) - 1",
     rf"cagr|annual\w* (?:growth|return|rate)|compound & <a_1>.* to <a_2> & {_YEARLY}"
     rf" & ?return|average & !{_SIMPLE}|{_CONTINUOUS}|monthly|quarterly"),
    (f"balance = principal*{_FACTOR}", f"inflation & # (?:today|now) & @cost & {_YEARLY}"),
    ("rate = (a_2/a_1 - 1)/years", f"{_SIMPLE} & <a_1>.*(?:into|to|becomes) <a_2> & @rate"
     f" & {_YEARLY}"),
    ("rate = a_2/(a_1*years)", f"{_SIMPLE} & <a_1>.*earns? <a_2> & @rate & {_YEARLY} & ?earn"),
    ("years = a_2/(a_1*rate)", f"{_SIMPLE} & <a_1>.*earn <a_2> & @how long & {_YEARLY} & ?earn"),
    ("a = principal*rate/12", r"# (?:a year|per year|per annum|apr) & ?per"
     r" & @(?:monthly|first month's|one month's) interest"),
    ("years = ln(2)/rate", f"{_DOUBLING} & {_CONTINUOUS} & {_YEARLY}"),
    ("years = ln(2)/(n*ln(1 + rate/n))", f"{_DOUBLING} & {_YEARLY} & !{_SIMPLE}|{_CONTINUOUS}"),
    ("years = 0.72/rate", f"{_DOUBLING} & {_YEARLY} & !{_SIMPLE}|{_CONTINUOUS}"),
    ("years = 0.7/rate", f"{_DOUBLING} & {_YEARLY} & !{_SIMPLE}"),
    ("years = 1/rate", f"{_DOUBLING} & {_SIMPLE} & {_YEARLY}"),
    ("years = count/(100*rate)", f"rule of <count> & ?{_DOUBLING} & {_YEARLY}"),
    ("years = ln(a_2/a_1)/(n*ln(1 + rate/n))",
     f"{_COMPOUND} & @how long|how many years & (?:to|reach|become) <a_2>"),
    ("payment = principal*(rate/12)/(1 - (1 + rate/12)^(-12*years))",
     rf"loan|mortgage|borrow|kredit|darlehen|prêt|emprunt|préstamo|贷款"
     rf" & !{_SIMPLE}|interest.only|flat|down|first"
     r" & @monthly (?:re)?payment|monthly instal|monatsrate|mensualité|cuota mensual|月供"
     r" & ?per|each & @!interest"),
    (f"balance = payment*({_FACTOR} - 1)/(rate/n)",
     r"end of (?:each|every)|ordinary annuity & ?each|every|per|total|sav\w+"
     rf" & @future|balance|have|worth|accumulate & @!{_PRESENT}|interest"),
    (f"principal = payment*(1 - 1/{_FACTOR})/(rate/n)",
     r"end of (?:each|every)|ordinary annuity & ?each|every|per & @present value|pv\b"),
    ("principal = payment/rate", r"perpetuity|forever & @present value|pv\b|worth|value"
     r" & ?each|every|per & !month|due|today|now"),
    ("p = (1 + p_1)/(1 + p_2) - 1",
     r"@real & inflation(?: [a-z]+){0,3} <p_2>|<p_2_> inflation & ?return|change"),
    ("p = p_1 - p_2", r"@real & inflation(?: [a-z]+){0,3} <p_2>|<p_2_> inflation & ?return|change"
     r" & !exact"),
    ("a = a_2/(1 + rate)^years - a_1",
     r"npv|net present value & <a_1> (?:now|today).*<a_2> in <years>"
     f" & {_YEARLY}"),
    ("years = a_1/a_2", r"payback & <a_2> (?:a|per|each) year & ?return|sav\w+|each|per"),
    ("a = a_2 + count*a_3 - a_1", r"<a_2> deposit (?:and|plus) <count> \D*of <a_3> & @more|extra"
     " & ?more|extra"),
    ("count = a_1/(a_2 - a_3)",
     r"break.?even|gewinnschwelle|seuil de rentab|punto de equilibrio|盈亏平衡 & ?each|per"
     r" & fixed costs?(?: [a-z]+)? <a_1>|<a_1_> (?:in )?fixed & @!revenue|sales"),
)
# fmt: on

TASK = Task(
    "interest",
    "Simple or compound interest, present value, loan payments, depreciation or break-even.",
    {
        "en": r"interest|compound\w*|invest\w*|deposit\w*|loan|mortgage|borrow\w*|present value"
        r"|ap[ry]"
        r"|doubl\w+|depreciat\w+|loses|grow\w*|inflation|annuity|perpetuity|break.?even|cagr"
        r"|npv|payback|rule of|a year|per year|each year|annual\w*",
        "de": r"\w*zins\w*|barwert|darlehen|kredit|verliert|gewinnschwelle",
        "fr": r"intérêts?|emprunt|prêt|valeur actuelle|perd",
        "es": r"interés|préstamo|valor presente|pierde",
        "zh": "利率|利息|复利|单利|现值|贷款|折旧",
    },
    partial(generate_table_claims, _LAWS),
    [
        Example(
            "€500 is invested at 4% compounded quarterly. Balance after 2 years?",
            ["€541.43"],
            ["€520.00", "€510.05"],
        ),
        Example("Simple interest on £900 at 5% for 18 months?", ["£67.50"], ["£810"]),
        Example(
            "A £600 loan at 10% runs 6 months. What do you pay per month?", not_refuted=["£110"]
        ),
        Example("Present value of 1000 due in 3 years at 10%?", ["751.31"], ["729"]),
        Example("Monthly payment on a £6000 loan at 12% over 2 years?", ["£282.44"], ["£310"]),
    ],
)
