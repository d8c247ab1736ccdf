"""The names of the common statistics, as lowercase patterns in all supported languages."""

MEAN = r"mean|average|mittel(?:wert)?|durchschnitt|moyenne|media|promedio|平均[数值]|均值"
EXPECTATION = (
    rf"{MEAN}|expected(?: value)?|expectation"
    "|erwartungswert|espérance|esperanza|valor esperado|期望"
)
MEDIAN = r"mediana?|zentralwert|médiane|中位数"
MODE = r"modes?|modus|modalwert|moda|众数"
VARIANCE = r"variances?|var|\w*varianza?|方差"
DEVIATION = (
    r"(?:standard|std?\.?) ?dev(?:iations?)?|s\.?d\.?|std|standardabweichung|écart.type"
    r"|desviación (?:típica|estándar)|标准差"
)
PROBABILITY = (
    r"probabilit\w+|probabilidad|prob\b|chances?|how likely|wahrscheinlich\w*|概率|pr?(?=[(\[])"
)
CORRELATION = r"[ck]orr[eé]la[tc]i[oó]n\w*|相关系数"
INDEPENDENT = r"independent\w*|i\.?i\.?d\.?|unabhängig\w*|indépendante?s?|independientes?|独立"
DISJOINT = r"disjoint|mutually exclusive|disjunkt\w*|unvereinbar|incompatibles|excluyentes|互斥"
SHARE = rf"{PROBABILITY}|proportion|percent|fraction|share|area|how much|%"
ARRIVAL_RATE = r"(?:average|rate)(?: of)? #(?: [a-z]+){0,2} (?:per|an?|every) "
# The words that may accompany the name of a moment or a function without changing the goal.
NEUTRAL = (
    rf"{EXPECTATION}|{VARIANCE}|{DEVIATION}|{MEDIAN}|{MODE}|[a-zα-ω]|sds|of|an|the|and|with|for|if"
    r"|what'?s?|is|are|be|its|their|state|give|write|down|find|compute|calculate|recall|let"
    r"|then|has|each|iid"
    r"|when|where|in|on|terms|formulas?|random|variables?|distribut\w+|parameters?|values?|new|now"
    r"|rate|shape|scale|success(?:es)?|trials|probability|degrees|freedom|df|continuous|discrete"
    r"|interval|standard|independent|gain|winnings|payoff|payout|transformed|respectively|general"
    r"|der|die|des|einer?|und|von|ist|de|la|le|une?|loi|et|el|una|es|[\u4e00-\u9fff]+"
)
FAMILY_WORDS = (
    r"negative|\w*geom[eé]tri\w+|(?:log-?)?normal\w*|bernoulli|binomial\w*|poisson\w*|uniform\w*"
    r"|exponen[tc]i[ae]l\w*|exp|gaussian|gamma|erlang|beta|chi|squared?|student's"
)
YES, NO = (rf"\A\W*{word}(?= ?(?:[^\w ]|\Z))" for word in ("yes", "no"))
