"""Groups lines into blocks: each definition, theorem, example, proof and paragraph of prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from flashgen.generator.reading.labels import (
    Kind,
    Label,
    classify_name,
    clean_heading,
    clean_title,
    expand_abbreviation,
    parse_label,
)
from flashgen.generator.reading.masked_text import DISPLAY, INLINE, LIST_MARKER, MATH, Line
from flashgen.generator.reading.sentences import Sentence, split_sentences

EXAMPLE_SECTION = "Example"

_ASIDE = re.compile(
    r"(?<![\w\]])\[(?=[^\[\]]* [^\[\]]* )(?=[^\[\]]*[a-zA-Z]{2}[ .?!])([^\[\]]*[.?!\"”)])\]"
)
_RULE = re.compile(r"\s*(?:[-*_=] *){3,}")
_CONTINUATION = re.compile(
    rf"\s*(?:{DISPLAY}|(?:«[^«»]+» also written|where|Here(?=,? {MATH})|for|then|Then|with|and|if"
    r"|such|so)\b)"
)
_LEADING_TITLE = re.compile(
    r"\s*(?:«?\([A-Z][^()]{2,60}\)»?[.:]?|«[A-Z][^«»]{2,60}(?:[.:]»|»[.:]|»$)"
    r"|«[A-Z][^«»]{2,60}»(?= (?:If|Let|For|Suppose|Given|Every|An?|The) )"
    r"|[A-Z][a-z]+[-–][A-Z][a-z]+:|\[[A-Z][^\[\]]{2,60}\]$)\s*(?=[^a-z\s]|$)"
)
_LAST_ASSUMPTION = re.compile(r"(?:^|\. )(?:Let|Suppose|Assume) (?!.* then |.*\. [A-Z])")
_FURTHER_DEFINITION = re.compile(r"(?:The|An?|If|We) (?!will)[^.«]{0,120}«[^«»]+»(?!:)")
_TITLE_LINE = re.compile(r"«[A-Z][^«»]{2,60}»")
_NUMBERED_TITLE_LINE = re.compile(r"«\d+(?:\.\d+)*[.)]? [A-Z][^«»]{2,60}»")
_PLAIN_TITLE = re.compile(r"[A-Z][\w'’–-]+(?: [\w'’–-]+){0,4}")
_CLAUSE_WORD = re.compile(
    r"(?i)\b(?:we|it|this|then|thus|hence|therefore|so|if|let|suppose|is|are|has|have|that|now"
    r"|where|define|recall|given|consider|since|\w+ly)\b|\b(?:and|or|by|as|to|the|of|for|but|also)$"
)
# A heading may hold a whole definition, as in `Parity: n is even if …`.
_HEADING_STATEMENT = re.compile(
    rf"(?P<name>[A-Z][\w -]{{3,30}}?)(?:: (?P<body>.*\b(?:is|are|iff?)\b.{{10,}}|{MATH}.*)"
    rf"|(?: of \S+)? is an? .{{25,}})"
)
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.? +")
_TITLE_LINE_DEPTH = 9
_LIST_ITEM = re.compile(rf"\s*{LIST_MARKER}")


@dataclass
class Block:
    kind: Kind
    line: int
    section: str  # the title of the last heading
    section_line: int
    title: str = ""
    label: str = ""  # the word that names its kind in the source, such as `lemma`
    outer_section: str = ""  # the title of the heading above that one
    lines: list[Line] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    is_first: bool = False  # in its section
    is_list_item: bool = False
    is_after_example: bool = False  # or after a proof, which its prose may continue
    is_main_statement: bool = False  # the theorem that its section's heading may name


def split_blocks(lines: Sequence[Line]) -> list[Block]:
    builder = _BlockBuilder()
    for line in lines:
        builder.add_line(line)
    for block in builder.blocks:
        if (
            not block.lines
            and block.kind in ("definition", "theorem")
            and block.title.count(" ") > 4
        ):
            block.lines, block.title = [Line(block.line, block.title)], ""  # a heading states it
        block.sentences = split_sentences(block.lines)
        if block.kind in ("definition", "theorem") and len(block.sentences) == 1:
            _, text, items, _ = block.sentences[0]
            if not text and len(items) == 1:  # an outline has the statement below its label
                block.sentences = list(items[0])
    blocks = [block for block in builder.blocks if block.sentences]
    blocks = sorted([*blocks, *_label_proved_statements(blocks)], key=lambda it: it.line)
    for previous, block in pairwise(blocks):
        is_local = previous.kind in ("example", "solution", "proof") or previous.is_after_example
        is_continued = block.kind == "prose" and not (block.is_first or block.title)
        block.is_after_example = is_local and is_continued and not previous.is_list_item
    theorems = (block for block in blocks if block.kind == "theorem")
    for _, group in groupby(theorems, lambda block: block.section_line):
        statements = list(group)
        main = next((it for it in statements if it.label.startswith("th")), statements[0])
        is_only = not statements[1:] and (main.is_first or main.label.startswith("th"))
        is_auxiliary = main.label.startswith(("lem", "cor")) and "theorem" in main.section.lower()
        is_untitled = not any(it.title for it in statements)
        main.is_main_statement = (is_only or is_untitled) and not is_auxiliary
    return blocks


def _label_proved_statements(blocks: Sequence[Block]) -> Iterator[Block]:
    """A short paragraph directly before a proof is a theorem, unless an earlier one awaits it.

    So is a list item, which is yielded as a new block.
    """
    pending_section_line = -1
    for block, following in pairwise(blocks):
        if block.kind in ("theorem", "example"):
            pending_section_line = block.section_line
        elif block.kind == "proof":
            pending_section_line = -1
        elif block.kind == "prose" and following.kind == "proof" and not following.title:
            is_narrative = re.match(r"(?:We|Now|Let us|Let's|Next|To)\b", block.sentences[-1].text)
            is_awaited = block.section_line == pending_section_line
            if is_narrative or is_awaited or following.is_first:
                continue
            if following.is_list_item and (items := block.sentences[-1].items):
                block.sentences[-1] = block.sentences[-1]._replace(items=items[:-1])
                sentences = list(items[-1])
                yield replace(block, kind="theorem", line=sentences[0].line, sentences=sentences)
            elif len(block.sentences) < 5 and "«" not in block.sentences[0].text:
                block.kind = "theorem"


class _BlockBuilder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._current: Block | None = None
        self._environments: list[Block | None] = []  # None for one that has no kind
        self._section = Line(0, "")
        self._outer_sections = [self._section]
        self._is_section_empty = True
        self._follows_blank_line = False
        self._item_indent = -1  # of the list item that holds the current block's label

    def add_line(self, line: Line) -> None:
        if line.role == "begin":
            self._begin_environment(line)
        elif line.role == "end":
            del self._environments[-1:]
            self._current = None
        elif line.role == "heading":
            self._add_heading(line)
        elif _RULE.fullmatch(line.text):
            self._current = self._get_environment()
        elif not line.text.strip():
            self._follows_blank_line = True
        else:
            for part in self._extract_asides(line):
                self._add_text(part)

    def _get_environment(self) -> Block | None:
        return next(filter(None, reversed(self._environments)), None)

    def _start_block(self, kind: Kind, line: Line, title: str = "", label: str = "") -> Block:
        self._current = Block(
            kind, line.number, self._section.text, self._section.number, title, label
        )
        self._current.is_first, self._is_section_empty = self._is_section_empty, False
        self._current.outer_section = self._outer_sections[-1].text
        self._item_indent = -1
        self.blocks.append(self._current)
        return self._current

    def _begin_environment(self, line: Line) -> None:
        name = expand_abbreviation(line.environment.lower().rstrip("*"))
        kind, title = classify_name(name), clean_title(line.text)
        if label := parse_label(line.text.strip(), is_title=True):
            kind, name, title = label[:3]
        self._current = None
        if kind and kind != "prose":
            self._environments.append(self._start_block(kind, line, title, name))
        else:
            self._environments.append(None)
            if title:
                self._start_block("prose", line, title)

    def _add_heading(self, line: Line) -> None:
        label = parse_label(re.sub(r"^[\W\d]+(?<!«)", "", line.text), is_title=True)
        current = self._current
        if current and self._environments and not current.lines and not current.title:
            # Quarto's title is a heading inside the environment.
            current.title = label.title if label else clean_title(line.text)
            if label and current is not self._environments[-1]:
                current.kind, current.label = label[:2]
        elif label and label.name.endswith("statement") and current and not current.lines:
            return  # it belongs to the heading above it
        elif label and label.kind != "prose" and label.name != "definitions":
            if label.kind == "example" and not self._get_environment():
                self._start_section(
                    line._replace(text=EXAMPLE_SECTION)
                )  # it lasts to the next heading
            self._start_block(label.kind, line, label.title, label.name)
        elif not self._get_environment():
            statement = _HEADING_STATEMENT.fullmatch(line.text)
            self._start_section(line._replace(text=statement["name"]) if statement else line)
            if statement:
                self._add_text(line._replace(text=statement["body"] or line.text, role="text"))
                self._follows_blank_line = True

    def _start_section(self, heading: Line) -> None:
        sections = [*self._outer_sections[1:], self._section]
        self._outer_sections[1:] = [it for it in sections if it.depth < heading.depth]
        self._section, self._current = heading._replace(text=clean_heading(heading.text)), None
        self._is_section_empty = True

    def _is_title_line(self, line: Line) -> bool:
        """Return True for a heading that is only set in bold, or on a line of its own."""
        block = self._current
        is_plain = _is_plain_title(line.text) and (self._follows_blank_line or not block)
        number = _SECTION_NUMBER.match(line.text)
        is_after_paragraph = not block or (self._follows_blank_line and not _has_open_list(block))
        is_numbered = bool(
            number and is_after_paragraph and _is_plain_title(line.text[number.end() :])
        )
        if _NUMBERED_TITLE_LINE.fullmatch(line.text):
            is_numbered = not (block and block.lines and _is_list_announced(block))
        is_title = is_plain or is_numbered or _TITLE_LINE.fullmatch(line.text)
        is_step = self._section.text == EXAMPLE_SECTION
        return bool(is_title) and not (is_step or (block and _awaits_text(block)))

    def _extract_asides(self, line: Line) -> Iterator[Line]:
        for match in _ASIDE.finditer(line.text):
            aside = Block("aside", line.number, self._section.text, self._section.number)
            aside.lines.append(line._replace(text=match[1]))
            self.blocks.append(aside)
        if (text := _ASIDE.sub("", line.text).rstrip()).strip():
            yield line._replace(text=text)
        elif not self._get_environment():
            self._current = None

    def _add_text(self, line: Line) -> None:
        item = _LIST_ITEM.match(line.text)
        label = parse_label(line.text[item.end() if item else 0 :].strip())
        if item and self._item_indent >= len(line.text) - len(line.text.lstrip()):
            self._current = None  # a statement in a list item ends with that item
        environment, block = self._get_environment(), self._current
        if label and environment and not environment.lines and label.kind == environment.kind:
            block, line = environment, line._replace(text=label.rest)
            block.title = block.title or label.title
        elif label and not (environment and _contains_label(environment, label, item)):
            block = self._start_block(label.kind, line, label.title, label.name)
            self._item_indent = len(line.text) - len(line.text.lstrip()) if item else -1
            block.is_list_item, line = bool(item), line._replace(text=label.rest)
        elif environment:
            block = block or environment
        elif self._is_title_line(line):
            self._start_section(line._replace(depth=_TITLE_LINE_DEPTH))
            return
        elif not block or (self._follows_blank_line and not _is_continued(block, line)):
            block = self._start_block("prose", line)
        is_untitled = block.kind in ("definition", "theorem") and not (block.lines or block.title)
        if is_untitled and (title := _LEADING_TITLE.match(line.text)):
            block.title, line = clean_title(title[0]), line._replace(text=line.text[title.end() :])
        elif is_untitled and label and _is_plain_title(line.text):
            block.title, line = line.text, line._replace(text="")
        if self._follows_blank_line and block.lines:
            block.lines.append(Line(line.number, ""))
        if line.text.strip():
            block.lines.append(line)
        self._current, self._follows_blank_line = block, False


def _contains_label(environment: Block, label: Label, item: re.Match[str] | None) -> bool:
    """Return True if `label` starts a part of `environment`, and not a block of its own."""
    return environment.kind == "proof" or bool(item and label.kind == environment.kind)


def _is_plain_title(text: str) -> bool:
    return bool(_PLAIN_TITLE.fullmatch(text)) and not _CLAUSE_WORD.search(text)


def _has_open_list(block: Block) -> bool:
    """Return True if `block` has a list, or ends in a sentence that introduces one."""
    texts = [it.text for it in block.lines[-20:]]
    return not texts or texts[-1].endswith(":") or any(map(_LIST_ITEM.match, texts))


def _is_list_announced(block: Block) -> bool:
    """Return True if the last line of `block` ends in a colon, or it has an item in bold."""
    texts = [it.text for it in block.lines[-20:]]
    return texts[-1].endswith(":") or any(map(_NUMBERED_TITLE_LINE.fullmatch, texts))


def _awaits_text(block: Block) -> bool:
    """Return True if `block` is an empty statement, or ends in the middle of a sentence."""
    if not block.lines:
        return block.kind != "prose"
    return bool(re.search(r"\b(?:an?|the|is|are|called|of|as)$", block.lines[-1].text))


def _is_continued(block: Block, line: Line) -> bool:
    """Return True if `line`, which follows a blank line, belongs to `block`."""
    if not block.lines or _CONTINUATION.match(line.text):
        return True
    last = block.lines[-1].text
    is_assumption = block.kind != "prose" and bool(_LAST_ASSUMPTION.search(last))
    if _LIST_ITEM.match(line.text):  # a list continues a list, or a sentence that introduces it
        items = [it.text for it in block.lines[-20:] if _LIST_ITEM.match(it.text)]
        if items and block.kind != "prose" and items[0][0].isdigit() and line.text[0] in "-*":
            return False  # a remark after the numbered parts of a statement
        has_list = bool(items)
        is_open = is_assumption or not re.search(rf"(?:\.|{DISPLAY})$", last)
        return has_list or block.kind == "prose" or is_open
    if line.text.startswith("  ") or is_assumption:
        return True
    if block.kind == "theorem" and re.match(r"Moreover|Furthermore|In particular", line.text):
        return True
    if block.kind == "definition" and _FURTHER_DEFINITION.match(line.text):
        return True
    if block.kind == "theorem" and re.search(rf"{DISPLAY}\.?$", last) and ". Then " in line.text:
        return True
    if block.kind == "example" and re.search(r"\?$|^\W*(?:Find|Compute|Solve|Evaluate)", last):
        return True
    if re.search(rf"{DISPLAY},?$", last) and re.match(r"[a-z]+(?: |$)", line.text):
        return True
    if re.fullmatch(rf"{INLINE}[.,]?", line.text):
        return True
    if re.search(r"(?:[:,]»?|\b(?:an?|the|to|that|by|as|is|if|of))$", last):
        return bool(re.match(rf"[a-z]|{MATH}", line.text))
    return bool(re.search(r" [a-z]+$", last) and re.match(r"[a-z][^:]*\.$", line.text))
