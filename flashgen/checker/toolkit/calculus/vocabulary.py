"""Words that leave a question's goal as it is, and words that may change it."""

from flashgen.analysis.lexicon import Phrase
from flashgen.checker.toolkit.wording import REQUEST_WORDS

NEUTRAL = Phrase(
    rf"{REQUEST_WORDS}|it's|what's|whats|work out|express|assume|so|there|such|defined|function"
    r"|curve|graph|expression|equations?|simplif\w+|simplest|your|result|please|you|we|i|can|any"
    r"|standard|usual|one|each|numbers?|interval|terms|constants?|positive|correct|significant|figures|tenth"
    r"|hundredth|[ds]\.?[pf]|units?|fully|about|over|from|equals?|whose|fn|[a-z]"
    r"|vom|im|auf|bei|ermittle|bilde|gegeben|funktion|graphen|kurve|stelle|punkt|intervall"
    r"|gleichung|wert|[ld]'|sur|en|au|à|si|que|vaut|par|fonction|courbe|définie|équation|valeur"
    r"|abscisse|intervalle|con|sea|cuánto|vale|qué|determinar?|función|curva|punto|intervalo"
    r"|ecuación|valor|gráfica"
)
# A title, a method or a precision, none of which changes the result.
REMARK = (
    r"\A[a-zß-ÿ' -]{3,40}:|\(?(?:hint|tip):[^.)]*\)?"
    r"|\b(?:us(?:e|ing)|by|via|apply(?:ing)?|with|from) (?:[a-zß-ÿ'-]+ ){0,5}?"
    r"(?:rules?|test|theorem|definition|method|substitution|parts|fractions|principles|identity"
    r"|differentiation|symmetry|formula|l'h[oô]s?pital(?:'s)?)\b(?: of (?:the |a )?\w+)?"
    r"|\([a-z' -]+ rule\)|(?:us(?:e|ing)|apply|by|does) \S*h[oô]s?pital(?:'s)?(?: rule)?"
)
ORDINALS = (
    "first|ersten?|première|primera?|一阶",
    "second|twice|zweiten?|seconde|segund[oa]|二阶",
    "third|dritten?|troisième|tercera?|三阶",
    "fourth|vierten?|quatrième|cuart[oa]|四阶",
    "fifth|fünften?|cinquième|quint[oa]|五阶",
    "sixth|sechsten?|sixième|sext[oa]|六阶",
)
_OPERATION = r"(?:anti-?)?derivative|integral|slope|gradient|rate of change|inverse"
# The question gives the result of an operation, and asks for its operand.
REVERSAL = (
    rf"(?:{_OPERATION})(?: of \S+(?: \S+)?)? (?:is|equals) {{_}}|ha(?:s"
    rf"|ve) (?:the )?(?:{_OPERATION})"
    rf"|{{_}} (?:is|be) (?:the|an) (?:{_OPERATION})|(?:which|what) function|whose (?:{_OPERATION})"
)
SLOPE = "slope|gradient|steigung|pente|pendiente|斜率"
PRECISION = r"(?:to |with )?{digits} ?(?:decimal|significant|places|[ds]\.? ?[pf]\b)"
GOAL_CHANGING = Phrase(
    r"not?|why|how (?:many|to|do|would|can)|number of|slope|exclud\w+|restrict\w*|marginal|additive"
    r"|multiplicative|part|wrong|mistake|error|true|false|steps?|start|next|set ?up"
    r"|rule|method"
    r"|technique|trick|substitut\w+|choose|choice|should|inverse|reciprocal|squared?|cubed?|roots?"
    r"|log\w*|sum|product|quotient|difference|ratio|times|twice|half|double\w*|plus|minus|negative"
    r"|partial|directional|gradient|weak|sign|zeros?|domain|range|period|degrees?|coefficients?"
    r"|term|order|bound\w*|max\w*|min\w*|largest|smallest|greatest|least|integers?|whole|average"
    r"|normal|perpendicular|parallel|horizontal|vertical|intercept|area|volume|length|distance"
    r"|angle|second|third|derivative|integral|limit|left|right|approximat\w+|estimate|numerical\w*"
    r"|difference|complex|modulo|matrix|vector|after|shift\w*|reflect\w*|absolute|relative"
    r"|percent\w*"
    r"|upper|lower|mean|means|called|condition|probability|expected|discrete|fourier|laplace"
)
# In a clause of an answer, they show that its formula is a remark and not the result.
DIGRESSION = Phrase(
    r"not|no|none|never|undefined|cancels?|although|though|replac\w+|instead|would|whereas|plus"
    r"|together with|as well as|compare|note|similarly|likewise|nicht|kein\w*|pas"
)
