"""Recognizes labels such as `Theorem 2.1 (Rolle).`, and the names of environments."""

import re
from typing import Literal, NamedTuple

from flashgen.generator.reading.masked_text import REFERENCE, remove_emphasis

Kind = Literal["definition", "theorem", "example", "solution", "proof", "prose", "aside"]

_NAMES: dict[Kind, str] = {
    "definition": r"definitions?|d[eé]finition|defin(?:at|t|iti)ion"
    r"|definici[oó]n|defin|defi|defn|dfn|def",
    "theorem": r"theor[eo]m|th[eé]or[eè]me|theorm|theroem|teorema|satz|theo|thrm|thm|lemma|lem"
    r"|proposition|propn|m?prop|mlenma|clm"
    r"|(?:formal )?statement|prp|corollary|coro?l?|claim|fact|axiom|law|property|formula|identity"
    r"|principle",
    "example": r"(?:worked )?example|exmpl?|exm|exa|exr|eg|ex|exercise|problem|question",
    "solution": r"solution|soln|sol|answer",
    "proof": r"proof(?: sketch| idea| by \w+)?|prf|pf",
    "prose": r"remarks?|rmk|rem|note|notation|terminology"
    r"|warning|intuition|idea|observation|recall",
}
_NAME = "|".join(_NAMES.values())
_STATEMENT_WORDS = ("definition", "theorem", "lemma", "proposition", "corollary")
_AFFIXED_NAME = re.compile(
    rf"[a-z]{{0,6}}?({'|'.join(_STATEMENT_WORDS)}|axiom|example|proof|thm|defn)[a-z]{{0,5}}\*?"
)
# The kind may be in brackets before or after the title.
_KIND = rf"[(\[](?P<name>{'|'.join(_STATEMENT_WORDS)}|axiom|thm|defn?)\.?[)\]]"
_BRACKETED_KINDS = (
    re.compile(rf"(?i)«{_KIND} (?P<title>[^«»()]{{3,80}}?)[.:]?»[.:]?"),
    re.compile(rf"(?i)«(?P<title>[^«»()]{{3,80}}) {_KIND}[.:]?»[.:]?"),
    re.compile(rf"(?i)«?{_KIND}»?:?(?: (?P<title>[A-Z][\w '’-]{{2,40}}):)?"),
)
_NUMBER = r"[§#]? ?(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?\b|(?-i:[A-Z]|[IVX]+)(?=[.:»]| \()"
_YEAR = r"[12]\d{3}\b"
_PARENTHESES = r"\((?:[^()]|\([^()]*\)){1,120}\)|\[[^\[\]]{1,120}\]"
_LABEL = re.compile(
    rf"(?i)(?P<open>«)?(?:(?:key|main|formal) )?(?P<name>{_NAME})(?![a-z])\.??"
    rf"(?: ?(?P<number>{_NUMBER}))?"
    rf"(?P<end>(?:\.| ?:|(?-i:(?<=[A-Z]{{3}}))!)?»?(?:\.| ?:)?)"
    rf"(?: ?«?(?P<title>{_PARENTHESES})[.:]?»?[.:]?)?"
)
_HEADING_PREFIX = re.compile(
    r"(?i)^(?:(?:frame|section|chapter|part|unit|topic|slide|(?:key )?concept) \d[\d.]* ?[-–—:] "
    r"|statement of (?=.))"
)
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]")
# An emoji, or a number that precedes the label.
_LABEL_PREFIX = re.compile(
    rf"^(«?)(?:{_EMOJI.pattern}+ ?|!(?=[A-Z]{{3}})|\(?\d+(?:\.\d+)+[.)]? (?=«?[A-Z]))(«?)"
)
_INNER_TITLE = re.compile(r"[-–—:. ]*([^«»]{1,120})»[.:]?")


class Label(NamedTuple):
    kind: Kind
    name: str  # in lower case, such as `lemma`
    title: str
    rest: str  # the text after the label


def classify_name(name: str) -> Kind | None:
    """Return the kind of an environment or a label. `mythm`, `defbox` and `lemma*` are known."""
    pattern = r"(?i)(?:my|n|boxed|named)?(?:{})(?:box|env|\*)?"
    return next((it for it in _NAMES if re.fullmatch(pattern.format(_NAMES[it]), name)), None)


def classify_environment(name: str) -> Kind | None:
    return classify_name(expand_abbreviation(name.lower()))


def expand_abbreviation(name: str) -> str:
    """Return `corollary` for an environment's name such as `crly` or `bcorollary`, or `name`."""
    if classify_name(name):
        return name
    if match := _AFFIXED_NAME.fullmatch(name):
        return match[1]
    pattern = r"\w*".join(map(re.escape, name[:12]))
    return next((it for it in _STATEMENT_WORDS if len(name) > 2 and re.match(pattern, it)), name)


def parse_label(text: str, *, is_title: bool = False) -> Label | None:
    """Parse a run-in label. If `is_title`, `text` is a heading, and all that follows is a title."""
    match = _LABEL.match(_move_bracketed_kind(_LABEL_PREFIX.sub(r"\1\2", text), is_title=is_title))
    if not match or not (kind := classify_name(match["name"])):
        return None
    title, rest = (match["title"] or "")[1:-1], match.string[match.end() :]
    is_delimited = bool(match["end"] or match["title"] or re.match(r"\s*(?:[-–—] |\Z)", rest))
    if is_title:
        if kind == "definition" and (subject := re.match(r" of (?:an? |the )?(.+)", rest)):
            return Label(kind, "definition", clean_title(subject[1]), "")
        if not (is_delimited or match["number"]):
            return None
        title, rest = title or rest, ""
    elif match["open"] and "»" not in match[0]:
        inner = _INNER_TITLE.match(rest)
        if not inner or not (is_delimited or match["number"]):
            return None
        title, rest = title or inner[1], rest[inner.end() :]
    elif not (is_delimited or (match["number"] and re.match(r" +[A-Z]", rest))):
        return None
    elif match["name"].islower() and not match["open"] and ":" not in match["end"]:
        return None  # the last word of a wrapped sentence
    elif re.match(r" [a-z]", rest) and not re.search(r"[.:]", match[0][-2:]) and match["number"]:
        return None  # a reference, as in `**Theorem 2** shows`
    elif re.match(r" [a-z]", rest) and not match["end"] and re.fullmatch(r"\w{1,3}", title):
        return None  # as in `Property (2) is called`
    rest = re.sub(r"^[\s:–—]*(?:- |\d+(?:\.\d+)+[.,:] )?", "", rest)
    inner_label = None if title or is_title else _LABEL.match(rest)
    if inner_label and inner_label["number"] and (label := parse_label(rest)):
        return label  # as in `Definition. Proposition 2:`
    return Label(kind, match["name"].lower(), clean_title(title), rest)


def _move_bracketed_kind(text: str, *, is_title: bool) -> str:
    """Rewrite `(Theorem) Name` and `Name (Theorem)` as `Theorem (Name).`"""
    marked = f"«{remove_emphasis(text)}»" if is_title else text
    for pattern in _BRACKETED_KINDS:
        if match := pattern.match(marked):
            title = f" ({match['title']})" if match["title"] else ""
            return f"«{match['name']}{title}.»{marked[match.end() :]}"
    return text


def clean_heading(heading: str) -> str:
    """Clean `heading` as a title, without `Section 2:` and in lower case if it is in capitals."""
    heading = clean_title(heading)
    if heading.isupper() and re.search(r"[A-Z]{7}", heading):
        heading = re.sub(
            r"\b(?:[A-Z']{4,}|THE|OF|AND|FOR|LAW|IN|AN?)\b", lambda it: it[0].lower(), heading
        )
        heading = heading[0].upper() + heading[1:]
    return _HEADING_PREFIX.sub("", heading)


def clean_title(title: str) -> str:
    """Remove emphasis, numbering, references and enclosing punctuation."""
    title = re.sub(
        rf"\{{[#.][^{{}}]*\}}|,? ?{REFERENCE}|,? (?:\({_YEAR}\)|{_YEAR})",
        "",
        remove_emphasis(title),
    )
    title = re.sub(r"^\W*§?\d+(?:\.\d+)*[.:)]? +", "", title).strip(" .:-–—\"'")
    title = re.sub(r"^[^\w(\[\U000f0000-\U0010fffd]+", "", title)  # an emoji
    title = _EMOJI.sub("", title).rstrip()
    return title[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^\[\]]*\]", title) else title
