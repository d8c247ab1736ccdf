"""Work rates, tariffs, scales, averages and other word problems with one formula."""

from functools import partial

from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import generate_table_claims

_TOGETHER = r"together|both|gemeinsam|zusammen|ensemble|juntos|合作|一起"
_JOB = r"fill|paint|mow|job|task|finish|complete|alone|clean|füll|rempli|llena|完成"
_LATER_AMOUNT = (
    r"@(?:how (?:many|much)(?: \w+)?(?: are there| will there be| is left| remains?)?|population"
    r"|size"
    r"|number|count) (?:after|in) # & @!new|more|extra"
)
_SCORES = r"#(?:,? (?:and )?#)+"

# fmt: off
_LAWS = (
    ("x = weight*x_1", r"^(?:what is |what's |find |calculate )?<weight> of <x_1>\W*$"),
    ("count = max(x_1, x_2)/min(x_1, x_2)",
     r"([a-z]{3})[a-z]*(?: that| which| each)? (?:(?:can )?(?:hold|seat|carr|take)\w*|of|with)"
     r"(?: up to)? #.*how many (?:\1|trips) & ?each|per & need|requir & @!seats|empty|spare|more"),
    ("count = max(x_1, x_2)/min(x_1, x_2)",
     r"cut into|divided into|filled from|cut from|poured into|fits? (?:in|on)|fill from"
     r" & @how many & ?each"
     r" & !squar|tile|area|waste & @!cuts"),
    ("x = x_1/weight", r"<weight> full & holds|contains|has|with & @capacity|when full"),
    *((f"a = a_1 + a_2*{amount}", rf"<a_1>(?: [a-z-]+){{0,3}} (?:plus|and|\+) <a_2> (?:per"
       rf"|an?) (?:{unit})"
       r" & @cost|pay|charge|fare|bill|total & ?per|total & !first")
      for unit, amount in (("km|kilomet", "s/1000"), ("mile", "s/1609.344"), ("hour", "hours"),
      ("minute", "hours*60"))),
    ("hours = (a_2 - a_1)/a_3", r"<a_1>(?: [a-z-]+){0,3} (?:plus|and|\+) <a_3> (?:per|an) hour"
     r" & @hours|how long & ?per|total & !first"),
    ("a = a_2 - count*a_1", r"<count> \w+ (?:at|for|costing) <a_1> each & (?:pay|paid) with"
     r" & @change"),
    ("a = count_1*a_1 + count_2*a_2",
     r"<a_1> for (?:an? )?adults? and <a_2> for (?:an? )?child\w*"
     r" & <count_1> adults and <count_2> child"
     r" & @pay|cost & ?total"),
    ("a = 12*a_1", r"monthly|# (?:a|per) month & @(?:per|a) year|annual|yearly & ?per & !week|day"),
    ("a = 52*a_1", r"weekly|# (?:a|per) week & @(?:per|a) year|annual|yearly & ?per & !month|day"),
    ("x = (count*x_1 + x_2)/(count + 1)",
     r"(?:mean|average) of <count> \w+ is <x_1> & added|joins & @new (?:mean|average) & ?average"
     r"|another"),
    ("x = (count + 1)*x_2 - count*x_1",
     r"^(?:(?:your|her|his|the) (?:first )?)?<count> (?:\w+ ){1,2}average <x_1> & @need|must"
     r" & @(?:mean|average) & ?average|third"),
    ("x = (count + 1)*x_2 - count*x_1",
     r"(?:mean|average) (?:of|over|on|after) <count> \w+ (?:is|was) <x_1> & @need|must"
     r" & @(?:mean|average) & ?average|third"),
    ("x = (count*x_1 - x_2)/(count - 1)",
     r"(?:mean|average) of <count> \w+ is <x_1> & removed & @mean|average & ?average|remain"),
    *((f"x = ({' + '.join(f'x_{k}' for k in range(1, n + 1))})/{n}",
       r"(?:marks|scores|grades) (?:are|were|of) #(?:,? (?:and )?#)+[.,] & ?average"
       r" & @^what is (?:your|the|her|his) (?:average|mean)(?: mark| score"
       r"| grade)?\?") for n in range(3, 6)),
    ("v = 1/pace", r"pace & @speed & ?per"),
    ("t = 1/(1/t_1 + 1/t_2)",
     rf"@{_TOGETHER} & {_JOB} & ?{_TOGETHER}|another|other & !drain|empt|leak"),
    ("t = 1/(1/t_1 + 1/t_2 + 1/t_3)",
     rf"@{_TOGETHER} & {_JOB} & ?another|other|third & !drain|empt|leak"),
    ("t = 1/(1/t_1 - 1/t_2)", rf"fill & drain|empt|leak & both|open & ?{_TOGETHER}|another"),
    ("t = 1/(1/t_1 - 1/t_2)", rf"together & @alone & {_JOB} & ?other"),
    ("v = 2/(1/v_1 + 1/v_2)",
     r"return|back|home|same distance|half the distance|zurück|retour|vuelve & ?round trip|then"
     r" & @average|mean|durchschnitt|moyenne|media & !same time"),
    ("v = 2*s/(s/v_1 + s/v_2)", r"(?:return|back|home)\D*<v_2> & @average|mean & ?round trip|then"
     " & !#.*(?:return|back|home).*#.*#"),
    ("v = (s_1 + s_2)/(t_1 + t_2)", "@average speed & ?then|another|total & !rest|stop|break"),
    ("v = (s_1 + s_2)/(s_1/v_1 + s_2/v_2)", "@average speed & ?then|another|total"),
    ("v = (v_1*t_1 + v_2*t_2)/(t_1 + t_2)", "@average speed & ?then|another|total"),
    ("s = v_1*t_1 + v_2*t_2",
     "@how far|total distance & then & ?another|total & !back|return|north|east|apart"),
    ("a = a_1/count", r"split|shared? & (?:among|between|by) <count> & @each|per & ?each|per"
     r" & !tip|tax|ratio"),
    ("a = a_1/count", r"@unit price|price per|cost per & ?per"
     r" & <count>.(?:pack|for)|pack of <count_>"),
    ("a = a_1*hours", r"hourly (?:wage|rate|pay) (?:of|is) <a_1> & @pay|earn & ?earn"
     r" & !week.*month|year"),
    ("t = s/(v_1 + v_2)", r"(?:towards?|approach) each other & meet & !later|after|head start"),
    ("t = s/(v_1 - v_2)", r"<s> (?:ahead|behind|lead|head start)|head start of <s_> & @catch"
     r"|overtake"
     r" & ?other|another"),
    ("s = s_1*count_2/count_1",
     r"<count_1> ?: ?<count_2> & map|scale|karte|maßstab|carte|échelle|escala|比例尺"
     r" & @real|actual|ground|<s_1> represent|wirklich|réel|实际"),
    ("s = s_1*count_1/count_2",
     r"<count_1> ?: ?<count_2> & @(?:on|of|is) the (?:map|model|plan|drawing)"
     r" & @!real|actual & (?:real|actual)\D*<s_1>|^(?!.*(?:map|model|plan|drawing)(?: is"
     r"| measures)? #) & !(?<!is )<s_1> on the (?:map|model|plan|drawing)"),
    ("a = a_1*(hours_1 + 1.5*(hours_2 - hours_1))",
     r"time and a half (?:past|after|over|beyond) <hours_1> & ?total & @!overtime"),
    *(
        (f"x = {n + 1}*x_9 - {' - '.join(f'x_{k + 1}' for k in range(n))}",
         rf"(?:average|mean)(?: of| to)? <x_9> & need|must|required & {_SCORES}"
         r" & test|exam|score|quiz|mark & ?average|third & !# (?:\w+ ){1,2}average|has an average"
         r"|(?:mean|average).*(?:mean|average)|averaged|so far is|weight|worth|counts")
        for n in range(2, 6)
    ),
    *((f"x = ({' + '.join(f'x_{k}*count_{k}' for k in indexes)})"
       f"/({' + '.join(f'count_{k}' for k in indexes)})",
       f"@gpa|average & ?average & {'.*'.join(f'<count_{k}>.credit' for k in indexes)}")
      for indexes in ("12", "123")),
    ("weight = 1 - weight_1 - weight_2", r"@fraction & @left|remain|save|rest & ?fraction|left"
     r"|remain|save|rest & !of (?:the |what)(?:rest|remain|is left)|then"),
    ("x = x_1*2^(t_2/t_1)", r"doubl\w+ (?:every|each) <t_1> & ?every|each & " + _LATER_AMOUNT),
    ("x = x_1/2^(t_2/t_1)", r"halv\w+ (?:every|each) <t_1> & ?every|each|left|remain & "
     + _LATER_AMOUNT),
    ("t = lcm(t_1, t_2)", rf"every <t_1>.*every <t_2> & @next|again & ?every|other|another"
     rf"|{_TOGETHER}"
     r" & @together|same time|coincide"),
    ("angle = 2*pi*min(x_1, x_2)/max(x_1, x_2)", r"pie chart & @angle & !others|rest"),
    ("angle = pi - angle_1 - angle_2", r"triangle & @third|remaining|missing|other & !exterior"
     r"|ext\b|\w+plement & ?third|remain|other"),
    ("t = s/(v_1 + v_2)", r"still (?:water|air) & @downstream|with the & !upstream|against|back"),
    ("t = s/abs(v_1 - v_2)", r"still (?:water|air) & @upstream|against & !downstream|back"),
    ("a = a_3 - a_1 - a_2", r"@change & <a_3> (?:note|bill) & ?change"),
    ("a = a_2 - a_1", r"@change & <a_2> (?:note|bill) & pay|paid & ?change & !each|per"),
    ("x = x_1/weight", r"<weight> of an? (?:number|amount|quantity) is <x_1> & @number|amount"),
    ("x = x_1/2", r"recipe & @half (?:the|a|of the) (?:recipe|batch|quantity)"),
    ("count = s_1/s_2 + 1", r"posts|trees|poles & both ends|each end & (?:every|apart) & ?each"
     r"|every"
     " & <s_1>.*<s_2> & !sides|around|circ|rectang"),
    *((f"weight = count^{power}", rf"(?:scale )?factor (?:of )?<count> & enlarg|scale|similar"
       rf" & @{goal}"
       rf" & @factor|times & ?times & !(?:area|volume).*#") for goal, power in (("area", 2),
       ("volume", 3))),
    ("x = x_1*(1 - weight)", r"<weight> of (?:an? |the )?<x_1> & @left|remain & ?left|remain"
     r" & !(?:left|remain).*(?:left|remain)"),
    ("angle = 2*pi*p", r"pie chart & @angle"),
    ("count = (a_3 - a_1)/a_2", r"<a_1>(?: [a-z-]+){0,3} (?:plus|and|\+) <a_2> (?:per|an?|each)"
     r" & flat|unlimited & @how many & equal|same|break|cheaper & ?per|each|other"),
    ("a = a_1/(hours*t/604800)", r"salary|a year|per year & <hours> (?:a|per) week & <t>\W*$"
     r" & @hourly|per hour & ?per"),
    ("a = count_1*a_1 + count_2*a_2",
     r"<count_1> [a-z ]+ (?:at|for) <a_1> each,? and <count_2> [a-z ]+"
     r" (?:at|for) <a_2> each & @total|cost|pay|spend & ?total & @!average|change|mean"),
)
# fmt: on

TASK = Task(
    "proportion",
    "A work rate, a number of containers, a scale, a tariff or an average.",
    {
        "en": r"together|both|alone|average|mean|how far|distance|meet|map|scale|catch|still"
        r"|triangle|posts|factor|recipe|of a number|overtake"
        r"|every|pie|gpa|flat"
        r"|fraction|each|buses|coaches|needed|time and a half|split|shared?|hourly|cut|filled|fit"
        r"|full"
        r"|holds?"
        r"|seats?|packs|boxes|adults|plus|charges|change|monthly|weekly"
        r"|(?:third|quarter|fifth|tenth)s? of|pace|(?:unit )?price|cost per|\d/\d+\W? of",
        "de": r"gemeinsam|zusammen|durchschnitt\w*|maßstab|karte",
        "fr": "ensemble|moyenne|échelle|carte",
        "es": "juntos|media|escala",
        "zh": "合作|一起|比例尺",
    },
    partial(generate_table_claims, _LAWS),
    [
        Example(
            "Ann paints a room in 3 h, Bo in 6 h. How long together?", ["2 h", "120 min"], ["4.5 h"]
        ),
        Example(
            "Four test scores average 80. What must the fifth be for a mean of 82?", ["90"], ["84"]
        ),
        Example(
            "The mean over three quizzes is 6. What do I need next for a mean of 7?", ["10"], ["8"]
        ),
        Example(
            "Trams leave every 6 min and every 8 min. When next together?", ["24 min"], ["48 min"]
        ),
        Example("A van holds 9 people. How many vans are needed for 20?", ["3"], ["2.2, so 2"]),
        Example(
            "Taps fill a bath in 1 h and in 1 h. How long together?", ["Half an hour"], ["2 h"]
        ),
        Example("Scale 1:50 000. What real distance is 3 cm?", ["1.5 km"], ["15 km"]),
    ],
)
