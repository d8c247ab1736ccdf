"""The text that the generator works on, which is the same for every source syntax.

Each formula is one private-use character, so that a pattern can treat it as a word. Emphasis is
`«…»`, and a cross-reference is `※`.
"""

import re
import unicodedata
from typing import Literal, NamedTuple

from flashgen.core.errors import FlashgenError
from flashgen.generator.reading.conventional_macros import replace_unknown_commands
from flashgen.generator.reading.formula_layout import remove_layout

_INLINE_START, _DISPLAY_START, _CODE_START = 0xF0000, 0x100000, 0xE000
_MAX_FORMULA_COUNT, _MAX_CODE_COUNT = 60_000, 6_000
_MAX_INLINE_LENGTH = 60
INLINE = "[\U000f0000-\U000ffffd]"
DISPLAY = "[\U00100000-\U0010fffd]"
MATH = "[\U000f0000-\U0010fffd]"
CODE = "[\ue000-\uf8ff]"
REFERENCE = "※"
AXIOM_LABEL = r"[A-Z]{1,2}\d"
LIST_MARKER = (
    r"(?:[-*+•●▪◦]|-{1,3}>|«?(?:\d{1,2}[.)]|\(?(?:[a-h]|[ivx]{1,4}|\d)\)"
    rf"|\(?{AXIOM_LABEL}[.)]:?)»?) +"
)

RELATION = re.compile(
    r"[=<>≤≥≡]|\\(?:leq?|geq?|equiv|iff|in|subseteq|to|[rR]ightarrow)(?![a-zA-Z])"
)

_PLACEHOLDER = re.compile(f"{MATH}|{CODE}")
_DISPLAY_IN_TEXT = re.compile(rf" ?(\{{\{{c1::)?({DISPLAY})(\}}\}})?[.,;]? ?")
# Text that is pasted from a PDF has bold and italic letters, and small signs.
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d49b\U0001d6a8-\U0001d755ℎ﹢-﹦]")
_EQUATION_LABEL = re.compile(r"\\(?:label|tag)\*?\{([^{}]*)\}|\(\\#([\w:-]+)\)")
_DIAGRAM = re.compile(r"\\begin\{tikz|\\xymatrix|\\includegraphics")
_LEADING_EQUIVALENCE = re.compile(r"(?:\\(?:iff|Leftrightarrow|Longleftrightarrow)\b ?)+")
_FINAL_PUNCTUATION = re.compile(
    r"(?<![\\.])(?<!\\right)(?:\\[,;: ] ?)*([.,;:])(?=(?: ?\\\\)? ?(?:\\end\{\w+\*?\} ?)*\Z)"
)


class Line(NamedTuple):
    """A line of text, a heading, or an end of an environment, whose `text` is its title."""

    number: int
    text: str
    role: Literal["text", "heading", "begin", "end"] = "text"
    environment: str = ""
    depth: int = 0  # of a heading


class FormulaTable:
    """The formulas and code spans of one document. Equal formulas have equal placeholders."""

    def __init__(self) -> None:
        self._placeholders: dict[tuple[str, int], str] = {}
        self._contents: dict[str, str] = {}
        self._labelled_formulas: dict[str, str] = {}
        self._counts = dict.fromkeys((_INLINE_START, _DISPLAY_START, _CODE_START), 0)

    def add_formula(self, tex: str, *, is_display: bool = False) -> str:
        """Return the placeholder of `tex`, followed by the punctuation that `tex` ended in."""
        if _DIAGRAM.search(tex):
            return REFERENCE
        labels = [a or b for a, b in _EQUATION_LABEL.findall(tex)]
        tex, punctuation = replace_unknown_commands(remove_layout(tex)), ""
        if match := _FINAL_PUNCTUATION.search(tex, max(len(tex) - 80, 0)):
            tex, punctuation = (tex[: match.start()] + tex[match.end() :]).strip(), match[1]
        if not is_display and (arrow := _LEADING_EQUIVALENCE.match(tex)):
            return f"iff {self.add_formula(tex[arrow.end() :])}".strip() + punctuation
        if not is_display and tex in (r"\implies", r"\Longrightarrow"):
            return f"implies{punctuation}"
        start = _DISPLAY_START if is_display else _INLINE_START
        placeholder = tex and self._add_placeholder(tex, start, _MAX_FORMULA_COUNT)
        if placeholder and len(labels) == 1:
            self.add_label(labels[0], placeholder)
        return placeholder + punctuation

    def add_label(self, label: str, placeholder: str) -> None:
        self._labelled_formulas[label] = self.get_tex(placeholder)

    def resolve_reference(self, label: str) -> str:
        """Return a placeholder of the earlier formula with `label`, or else `REFERENCE`."""
        tex = self._labelled_formulas.get(label)
        return self.add_formula(tex, is_display=len(tex) > _MAX_INLINE_LENGTH) if tex else REFERENCE

    def add_code(self, markdown: str) -> str:
        """Return the placeholder of a code span, which is restored as it is."""
        return self._add_placeholder(markdown, _CODE_START, _MAX_CODE_COUNT)

    def get_tex(self, placeholder: str) -> str:
        return self._contents[placeholder]

    def restore_text(self, text: str) -> str:
        """Return masked `text` as the Markdown of a card."""
        text = _DISPLAY_IN_TEXT.sub(r"\n\1\2\3\n", text.replace("«", "**").replace("»", "**"))
        text = re.sub(rf"(?<={DISPLAY})\n\n(?={DISPLAY}| *[-\d])", "\n", text)
        return _PLACEHOLDER.sub(self._format_placeholder, text).strip()

    def _format_placeholder(self, match: re.Match[str]) -> str:
        code_point = ord(match[0])
        delimiter = "$" * ((code_point >= _INLINE_START) + (code_point >= _DISPLAY_START))
        return f"{delimiter}{self._contents[match[0]]}{delimiter}"

    def _add_placeholder(self, content: str, start: int, max_count: int) -> str:
        if (content, start) not in self._placeholders:
            if self._counts[start] == max_count:
                raise FlashgenError(f"it has over {max_count:,} formulas or code spans. Split it")
            placeholder = self._placeholders[content, start] = chr(start + self._counts[start])
            self._contents[placeholder] = content
            self._counts[start] += 1
        return self._placeholders[content, start]


def remove_reserved_characters(text: str) -> str:
    """Replace the characters that have a meaning in masked text, and styled letters and signs."""
    text = _STYLED_LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _PLACEHOLDER.sub(" ", text).translate(str.maketrans("«»※\xa0", "“”* "))


def remove_emphasis(text: str) -> str:
    return text.replace("«", "").replace("»", "")


def has_math(text: str) -> bool:
    return bool(re.search(MATH, text))


def capitalize_text(text: str) -> str:
    return re.sub(r"^(«?)([a-z](?=[a-z])|a(?= ))", lambda match: match[1] + match[2].upper(), text)


def normalize_text(text: str) -> str:
    """Return restored `text` without spacing and grouping, for comparison with other text."""
    return re.sub(r"[\s{},.*$]", "", text)
