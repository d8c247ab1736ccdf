"""Tells a general statement from a comment, an example and a step of an argument."""

import re

from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.wording import is_narrative
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import DISPLAY, MATH, FormulaTable, remove_emphasis

_COMMENTARY = re.compile(
    r"(?i)\b(?:often|usually|typical\w*|sometimes|generally|might|may|should|could|would|seems?"
    r"|very|quite|really|basically|probably|(?<!how )likely|useful|helpful|important|interesting"
    r"|easy|easier|easily|hard|harder|difficult|simpl(?:er|est)|good|bad|better|best|nice|popular"
    r"|commonly|intuiti\w+|practice|want|goal|idea|(?<=the )problems?|questions?|examples?"
    r"|exercises?|(?<=, )prove|motivation|approach"
    r"|course|lectures?|section|chapter|semester|e\.g|etc|because|since|too|things?|lot"
    r"|many(?<!ly many)(?<!as many)(?<!how many)|most(?<!at most)(?<!the most)|main|focus|several"
    r"|various|some(?:what|thing)|kind of|however|although|though|had|us(?<!tells us)|here|now"
    r"|(?<!that )(?<!which )(?:was|were)|again(?<!is again)|another|this case|regarded|viewed|seen"
    r"|thought|achieved|helps?|allows?|explains?|cheap|expensive|todo|https?"
    r"|more or less|^similar to|as always|been|as follows|in general|convenient"
    r"|drawback|advantage|recommended|^different|flavou?rs|kinds)\b"
)
_VALUE_JUDGEMENT = re.compile(
    r"(?:^|\b(?:is|are) )(?i:an?|one of the|the) (?:(?:very|most|really) )?(?:important|useful"
    r"|popular|powerful|key|central|crucial|fundamental|great|good|common|widely|weakest|strongest"
    r"|primary|main|(?<=most )\w+(?<!frequent))\b(?!.* (?:that|which) )"
)
_AUTHORIAL_VERB = re.compile(
    r"\b[Ww]e (?:can |may )?(?:write|express|have|get|obtain|think of|mean)\b"
)
_DEDUCTION = re.compile(
    r"(?:As|Thus|Hence|So|Therefore|Now|But|And|Next|Finally|Since|Using|By(?! de| con|.* we mean )"
    r"|Plug|From|Where|After|Meaning|Instead|Here|\w+ing (?:an?|the|this|both|in\w*|for|out))\b"
)
_EXAMPLE_TITLE = re.compile(
    r"(?i)\b(?:examples?|proofs?|deriv(?:ation|ing)|exercises?|problems?|solutions?|tips|mistakes"
    r"|steps|procedure|homework|practice|explanation|assumptions|applications?)\b"
)
_EXAMPLE = r"(?:for (?:example|instance)|as an example|e\.g|examples?|mnemonic)"
_EXAMPLE_START = re.compile(rf"(?i){_EXAMPLE}\b")
_DIGRESSION = re.compile(
    rf"(?i)(?:^|, )(?:{_EXAMPLE}|imagine|to (?:see|show|prove|check)"
    r"|\W?proof|reason|for simplicity|step \d|base case|inductive step)\b"
)
_GENERIC_START = re.compile(r"(?:Every|Any|An?|No|Two|If an?|Finally, if an?) |The [\w -]+ of an? ")
_DISPUTED_TITLE = re.compile(
    r"(?i)^\W*true(?: or |/)false|misconceptions?|\bmyths?\b|false (?:statements|claims)"
    r"|common (?:mistakes|errors)|prove or disprove"
)
_DENIAL = re.compile(r"(?i)(?:(?:but )?(?:this|that) is )?(?:false|wrong|incorrect|not true)\b")
# The digits of a formula such as `4 \pi r^2` are small.
_SPECIFIC_NUMBER = re.compile(r"\d\.\d|(?<!frac)\d{2}|(?<![\w^{])[5-9]")


def is_in_example(passage: Passage) -> bool:
    """Return True if the symbols of `passage` may have the values of an example or a proof."""
    block, sentences = passage.block, [*passage.before, passage.sentence]
    is_titled = block.kind == "prose" and _EXAMPLE_TITLE.search(block.title or block.section)
    is_announced = any(_DIGRESSION.search(remove_emphasis(it.text)) for it in sentences)
    is_nested = passage.parent and is_in_example(passage.parent)
    return bool(block.is_after_example or is_titled or is_announced or is_nested)


def may_be_in_example(passage: Passage) -> bool:
    """Without symbols or a definite subject, a sentence depends on no example before it."""
    if not is_in_example(passage):
        return False
    text = remove_emphasis(passage.sentence.text)
    is_generic = _GENERIC_START.match(text) and not re.search(rf"{MATH}|\d", text)
    is_own = _DIGRESSION.search(text) or (passage.parent and is_in_example(passage.parent))
    is_proof = re.search(r"(?i)\bproof", passage.block.title or passage.block.section)
    return bool(is_own or is_proof or not is_generic)


def is_disputed(block: Block) -> bool:
    """Return True for prose under a heading such as `True or false?`, which asserts nothing."""
    return block.kind == "prose" and bool(_DISPUTED_TITLE.search(block.title or block.section))


def is_denied(passage: Passage) -> bool:
    """Return True if the next sentence, the first subitem or the list's lead calls it false."""
    subitems = [item[0] for item in passage.sentence.items[:1]]
    is_refuted = any(
        _DENIAL.match(remove_emphasis(it.text)) for it in [*passage.after[:1], *subitems]
    )
    return is_refuted or bool(
        passage.parent and _DISPUTED_TITLE.search(passage.parent.sentence.text)
    )


def starts_example(text: str) -> bool:
    return bool(_EXAMPLE_START.match(remove_emphasis(text)))


def is_value_judgement(text: str) -> bool:
    """Return True if `text` states the importance of its subject, and not its definition."""
    return bool(_VALUE_JUDGEMENT.search(text))


def is_deduction(text: str) -> bool:
    return bool(_DEDUCTION.match(text))


def is_factual(text: str, formulas: FormulaTable) -> bool:
    """Return False for an opinion, advice, and a statement about particular numbers."""
    is_comment = is_narrative(_AUTHORIAL_VERB.sub("", text)) or _COMMENTARY.search(text)
    is_announcement = " following" in text and not re.search(DISPLAY, text)
    return not (
        is_comment
        or is_value_judgement(text)
        or is_announcement
        or _SPECIFIC_NUMBER.search(formulas.restore_text(text))
    )
