"""Converts Markdown's emphasis and removes its other inline markup. Formulas are masked already.

Plain-text mathematics resembles markup, so a rule that deletes text needs evidence.
"""

import re
from collections.abc import Set

from flashgen.generator.reading.masked_text import DISPLAY, INLINE, MATH, REFERENCE

LINE_BREAK = "\v"  # inside a line of the source
_SOFT_BREAK = r"\n(?!\n| *[-*+] )"
_AFTER_SENTENCE = rf"(?:(?<=\w\w[.?!])|(?<=(?:{MATH}|[)*])[.?!])|(?<={DISPLAY}))"
_TAG = r"#[a-z][\w/-]++"
_EMOJI_NAME = (
    r"warning|bulb|memo|pushpin|star2?|fire|books?|pencil2?|question|exclamation|smile|rocket|tada"
    r"|sparkles|dart|zap|thinking|point_right|white_check_mark|heavy_[a-z_]+_(?:mark|sign)"
)
_LOGSEQ_KEY = r"id|collapsed|heading|tags|alias|title|public|icon|background-color|card-[\w-]+"
_HAS_WORD = r"(?=[^\[\]]*[^\W\d_]{2})"  # up to the next bracket
_HTML_ATTRIBUTE = r"""\s+(?:[\w:-]+ ?= ?(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)|open|markdown)"""

# Each group has patterns with their replacements. They apply outside formulas and code.
_WIKI_LINKS = (
    (rf" \(\[\[{_HAS_WORD}[^\[\]]*\]\]\)", ""),
    (r"\[\[[^\[\]]*#\^[\w-]+\]\]", REFERENCE),
    (rf"\[\[{_HAS_WORD}(?:[^\[\]|]*[|#])?([^\[\]|#]+)\]\]", r"\1"),  # but not `R[[x]]`
)
_ANNOTATIONS = (
    (r" ?~~(?=\S)[^~\n]{1,200}(?<=\S)~~(?![\w(])", ""),  # strikethrough
    (r" \^\[[^\[\]\n]*\]|(?<=[a-z.,]{2})\^\[(?=[^\[\]\n]* )[^\[\]\n]*+\]", ""),  # inline footnote
    (r" \(@(?=\w*[\d:])[\w:]+\)|\[@[^\[\]]*\]", ""),  # Pandoc's citation
    (r"(?m)^([ >]*[-*+] )\[[ xX]\] (?![-+*=∈∩∪]|is |denotes )", r"\1"),  # a checkbox
    (rf"(?m){_AFTER_SENTENCE}(?: +{_TAG}){{1,10}} *$| #(?:flash)?cards? *$", ""),
    (r"(?m)^(?:#[\w/-]++ *)+$", ""),  # a line of tags
    (rf"(?m)^ *(?:{_LOGSEQ_KEY}):: \S+ *$", ""),
    (rf" ?(?<![\w:]):(?:{_EMOJI_NAME}):(?![\w:])", ""),
)
_LINE_STARTS = (
    (r"(?m)^ *[*_]{3,} *$", "---"),
    (r"(?m)^( *(?:- )?)([A-Z][\w '’-]{2,40}?)(?: ::+ |::+ |::+(?=\w+ \w+ ))", r"\1«\2»: "),
    (r"(?m)^( *(?:[-*]|\d{1,2}\.) )\[([A-Z][a-z]{3}[\w -]{0,40})\](?= |$)", r"\1«\2»:"),
    (r"(?m)^( *)[–—‣○■➢►] (?=\S)", r"\1- "),
    (r"(?m)^[*_]*([^\W\d_][^\n:*_]{1,40})[*_]*\n: +(.*)", r"«\1»: \2"),
)
_PUNCTUATION = (
    (r"(?<=[^\s\\])\\(?=[.,!])|\\(?=& )|(?<=\S )\\(?=[-+=] )", ""),
    (rf"(?<=Def|def){INLINE}(?=\W{{0,3}}[:.( ])|(?<=Def)['’]n\b", ""),
    (r"\*\*([.,:;])\*\*", r"\1"),
    (r"(?<=\w)\*\*([^\w\s*]{1,3})\*\*", r"\1"),  # a bold sign inside a formula
    (rf"(?<=\w|{INLINE})---(?=\w|{INLINE})", "—"),
    (r"\bif, and only if\b,?", "if and only if"),
)
_LINKS_AND_ATTRIBUTES = (
    # `E[X](1 - p)` has neither a word nor a URL.
    (
        rf"\[(?:{_HAS_WORD}|(?=[^\[\]]*\]\([^()]{{0,200}}(?:#|[a-z]{{4}}|\.[a-z])))([^\[\]]+)\]"
        r"\((?:[^()]|\([^()]*\))*\)",
        r"\1",
    ),
    (r"\[([^\[\]]+)\]\{ ?(?:[#.][a-zA-Z]|[\w-]{2,}=)[^{}]*\}", r"\1"),
    (r"\{(?::? ?[#.][a-zA-Z][\w:-]|: ?[\w-]{2,}=|:[a-z]{3})[^{}]*\}", ""),  # but not `{..., 0}`
    (r"\\(?:index|label)\{[^{}]*\}", ""),
    # Obsidian's block identifier, and MyST's target.
    (rf"(?m)(?:^|{_AFTER_SENTENCE} )\^[\w-]{{4,}}$| \^(?=\d*[a-z])(?=[a-z]*\d)\w{{6}}$", ""),
    (r"(?m)^\((?=[\w:-]*[a-zA-Z]{3})[\w:-]++\)=$|\\$", ""),
    (rf"(?m)∎|(?:^|{_AFTER_SENTENCE}) ?[□■](?= *$)", ""),  # the end of a proof
    (rf"({DISPLAY}[.,;]?) *\([\w:-]+\)", r"\1"),
    (r"(?m)^#(?=Def|Th[em]|Lemma)(\w+) ", r"\1: "),
    (r"\\text(?:rm|sf|tt|sc)\{([^{}]*)\}", r"\1"),
)
_HTML_LAYOUT = (
    (r" ?</?br ?/?> ?", LINE_BREAK),
    (r"(?m)^ *<li\b[^<>]*>\s*(.*)", r"- \1"),
    (
        r"</?(?:ol|ul|li|span|font|center|div|details|summary|small|big"
        r"|blockquote|section|figure|figcaption|hr)\b[^<>]*>",
        " ",
    ),
    # `<a>`, `<a, b>` and `<p>` inside a sentence are notation.
    (rf"(?m)</[ap]>|<[ap](?:{_HTML_ATTRIBUTE})++ ?/?>|(?:^|(?<=[.:>])) *<p>(?! ?=)", " "),
)
_SCRIPTS = (
    (r"(?<=\w)~([\w,+-]{1,10})~(?!~)", r"_{\1}"),  # Pandoc's subscript and superscript
    (r"(?<=\w)\^([\w+-]{1,10})\^(?![\w({])", r"^{\1}"),
    (r"(?<=\S)<sub> ?([\w+,()-]{1,20}) ?</sub>", r"_{\1}"),
    (r"(?<=\S)<sup> ?([\w+*/()−-]{1,20}) ?</sup>", r"^{\1}"),
)
_EMPHASIS = (
    (r"(?<![\S])~([a-z]{3}[\w ()-]{0,50}[\w)])~(?![\w~])", r"«\1»"),
    *[(r"<(b|i|u|em|strong|dfn|mark|ins)> *([^<>]*?) *</\1>", r"«\2»")] * 2,  # may be nested
    (r"\\(?:emph|textbf|textit|underline)\{([^{}]*)\}", r"«\1»"),
    (
        rf"(?<![\w*\\])(\*\*\*?|__|==)(?=[^\s=_])((?:.|{_SOFT_BREAK}){{1,600}}?)(?<=\S)\1",
        r"«\2»",
    ),
    (r"(?<![\w*\\])\*\* ?([^\s*][^*\n]{0,100}?) ?\*\*(?![\w*])", r"«\1»"),  # padded
    (r"(?m)(?<!\S)\*\*(?=[^\W\d])|(?<=[a-z.:]{2})\*\*(?= *$)", ""),  # unmatched
    (r"(?<![\w*\\])\*(?=[^\s*])((?:[^*\n]|\n(?!\n)){1,600}?)(?<=\S)\*(?!\*)", r"«\1»"),
    (r"(?<![\w\\])_(?=[^\s_])((?:[^\n]|\n(?!\n)){1,600}?)(?<=[^\s_])_(?!\w)", r"«\1»"),
    (r"(?<=\w)\\(?=_[\w{])", ""),
)
_LIST_MARKERS = (
    (r"(?m)^( *)[-*+] +(?=«?\((?:[a-h]|[ivx]{1,4}|[A-Z]?\d)\)»? )", r"\1"),  # two markers
    (r"(?m)^( *[-*+] )#{1,6} +(.+)", r"\1«\2»"),  # an outliner's heading
    (r"(?m)^( *\d{1,2})\.\) ?", r"\1. "),
)
_ADJACENT_EMPHASIS = (
    (r"«+", "«"),
    (r"»+", "»"),
    (r"(?<=\w)» «(?=[a-z])(?!iff?\b)", " "),
)
_REPLACEMENTS = tuple(
    (re.compile(pattern), replacement)
    for group in (
        _WIKI_LINKS, _ANNOTATIONS, _LINE_STARTS, _PUNCTUATION, _LINKS_AND_ATTRIBUTES, _HTML_LAYOUT,
        _SCRIPTS, _EMPHASIS, _LIST_MARKERS, _ADJACENT_EMPHASIS,
    )
    for pattern, replacement in group
)  # fmt: skip
_HEADING = re.compile(r"(?m)^#{1,6} .*")
_SHORTCODE = re.compile(r" ?(?<![\w:]):[a-z][a-z\d_]{2,30}:(?![\w:])")
_CITATION = re.compile(
    r"(?<=[a-z]{4}) \[\d{1,3}\](?:,? ?\[\d{1,3}\]){0,20}(?=[.,])|\[\^[^\[\]\s]+\]"
)
_CITATION_KEY = re.compile(r"\[([^\[\]]+)\]")
_CITATION_DEFINITION = re.compile(
    r"(?m)^ *(?:[-*] )?\[(\^[^\[\]\s]+(?=\]:)|\d{1,3}(?=\]:? +(?:http|[*_\"“\[]*[A-Z][\w.])))\]"
)
_BIBLIOGRAPHY = re.compile(
    r"(?im)^[#* ]*(?:references|bibliography|sources)[:* ]*$((?:\n(?!#).*)*)"
)
_LETTER_MARKER = re.compile(r"(?m)^( *)([a-h]|[iv]{1,4})\. ")


def find_citation_keys(text: str) -> set[str]:
    """Return the keys that `text` defines: `1` for a bibliography's entry, `^a` for a footnote."""
    entries = "".join(_BIBLIOGRAPHY.findall(text))
    return {*_CITATION_DEFINITION.findall(text), *re.findall(r"(?m)^(\d{1,3})\. ", entries)}


def convert_inline_markup(text: str, citation_keys: Set[str]) -> str:
    """The result has the same number of lines, and no citation of one of `citation_keys`."""

    def remove_citation(match: re.Match[str]) -> str:
        keys = _CITATION_KEY.findall(match[0])
        return "" if all(it in citation_keys for it in keys) else match[0]

    text = _HEADING.sub(lambda it: _SHORTCODE.sub("", it[0]), _CITATION.sub(remove_citation, text))
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(lambda match, it=replacement: _replace_in_lines(match, it), text)  # type: ignore[misc]
    # Without a second item, `a.` is the end of a wrapped sentence.
    markers = {marker for _, marker in _LETTER_MARKER.findall(text)}
    has_list = markers >= {"a", "b"} or markers >= {"i", "ii"}
    return _LETTER_MARKER.sub(r"\1(\2) ", text) if has_list else text


def _replace_in_lines(match: re.Match[str], template: str) -> str:
    """Expand `template`, and keep the number of line breaks."""
    text = match.expand(template)
    return text + "\n" * (match[0].count("\n") - text.count("\n"))
