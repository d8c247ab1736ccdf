"""Splits lines into sentences, each with the displayed formulas and the list that complete it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from flashgen.generator.reading.masked_text import (
    AXIOM_LABEL,
    CODE,
    DISPLAY,
    INLINE,
    LIST_MARKER,
    MATH,
    REFERENCE,
    Line,
    remove_emphasis,
)

_ITEM = re.compile(rf"( *)({LIST_MARKER})")
_BOUNDARY = re.compile(
    rf"(?:(?<=[.!?。])|(?<=[.!?][)”\"»]))\s+(?=[^a-z\s,;])|(?<={DISPLAY})\s+(?=«?[A-Z][a-z ])"
    rf"|(?<=[^A-Z\d.]\.)(?=(?:An?|The|If|Let) [a-z]{{3}})"
    rf"|(?<=[.!?])\s*\n\s*|(?<=[^\s,]) *\n *(?=«[^«»]+(?::»|»:|» [-–—] ))"
    rf"|(?<={MATH}) +(?=[A-Z][a-z]+, "
    r"|(?:For|If|Let|Then|The|We) )"
    rf"|(?<=\s{REFERENCE})\s+(?=[A-Z])|(?<=^{REFERENCE})\s+(?=[A-Z])"
    r"|\s+(?=«?Proof[:.])"
    rf"|(?<={MATH}) *\n\s*(?={REFERENCE} *(?:\n|$))"  # a figure below a formula
    rf"|(?<=[a-z]{{4}})(?<!that|then|with|when|here|lled|have) *\n\s*\n *(?=[A-Z]|{INLINE}:)"
    rf"|(?<=[^:]») *\n\s*\n *(?=«?[A-Z]|{INLINE})"
    rf"|(?<=[\w)»\"”]|{MATH})(?<!:») *\n *(?=This "
    r"|[A-Z][\w-]+(?: [\w-]+){0,3}(?: \([\w ]+\))? ?: |(?:The|An?|If|Let|We|For|Then|Moreover,) )"
    rf"|(?<={INLINE}) *\n\s*(?={INLINE}|[A-Z][a-z]+ (?![A-Z])|(?:[A-Z][a-z]+ ){{2,4}}= )"
    rf"|(?<={CODE}) *\n\s*(?=[A-Z][a-z'’]+,? )"
)
_BOUNDARY_OR_LINE_END = re.compile(
    rf"{_BOUNDARY.pattern}|(?<=[a-z]{{4}})(?<!that|then|with|when|here|lled) *\n *"
    rf"(?=«?[A-Z][a-z]+»?,? |{INLINE} (?:is|denotes) )"
)
# A glossary without list markers has one entry on each line.
_ENTRY_START = r"[a-z]{3,}(?: [a-z]+){0,3}(?::| [-–=]) [a-z]{3}"
_BOUNDARY_OR_ENTRY = re.compile(rf"{_BOUNDARY_OR_LINE_END.pattern}| *\n(?={_ENTRY_START})")
_LINE_LABEL = re.compile(
    r" *(?!(?:and|or|that|where|with|if|then|as|is|are|of|by|to|follows)\b)"
    rf"«?[^\W\d_][\w'’-]+(?: (?:[\w'’-]+|{INLINE})){{0,3}}»?:»? +\S"
)
_WRAPPED_END = re.compile(r"(?:[,:]|\b(?:an?|the|of|and|or|to|in|with|following|two))$")
_SENTENCE_START = re.compile(rf"«?[A-Z][a-z]+\b|A [a-z«]|then\b|{INLINE} is ")
_ABBREVIATION = re.compile(
    r"(?i)(?:\b(?:[a-z]\.[a-z]|resp|cf|vs|ie|eg|eq|fig|no|dr|prof|approx|al)|\s|\.)\.\Z"
)
# Emphasis that is longer than a term, such as the italics of a theorem.
_LONG_EMPHASIS = re.compile(r"«((?:[^«»\s]+\s+){7}[^«»]*(?:«[^«»]*»[^«»]*)*)»")
_CITATION = rf"(?:(?:[A-Z][a-z]+ )?{REFERENCE}|[A-Z][a-z]+ \d+(?:\.\d+)*)"
_CONDITION = r"(?:only )?(?:if|when|provided|unless|assuming|except)\b"
_PARENTHETICAL_REFERENCE = re.compile(
    rf"\s*\((?:(?!{_CONDITION})[^(){REFERENCE}]*{REFERENCE}[^()]*"
    r"|(?:[Ss]ee|cf\.|as (?:the|we|in|shown)|[Ss]ource:) [^()]*)\)"
    rf"|(?<={INLINE}) above(?= (?:is|are) )|,? as (?:defined |given |stated "
    rf"|shown |illustrated |depicted )?in {_CITATION}"
    rf"|[,;] (?:see|cf\.)(?: also)? {_CITATION}?(?=\.$)"
    rf"| as defined (?:above|earlier|before)|^(?:By|From"
    rf"|Using) {_CITATION}, "
)
# A row of keywords that has run into the sentence below it.
_KEYWORD_ROW = re.compile(
    r"^(?:(?:[A-Z]\w+|«[^«»]+»), ){3,}(?:[A-Z]\w+|«[^«»]+») (?=[A-Z][a-z]+ [a-z])"
)
_MISSING_SPACE = re.compile(
    rf"(?<={INLINE})(?=(?:and|are|is|if|in|of|to|be|has)\b)|(?<=[a-z]{{4}}[a-z»])(?={INLINE})"
)
_REDUNDANT_SPACE = re.compile(
    rf"(?<=\() (?={INLINE})|(?<={INLINE}) (?=\))|(?<=[a-z»)]) (?=\.$)|(?<=:) :"
)
_DISPLAY_CONTINUATION = re.compile(r"(?:for|where|with|and|if|whenever|such)\b")
_OPEN_END = re.compile(r"\b(?:then|that|is|are|by|iff?|as|have|be),?$")
_CLAUSE_START = re.compile(r"(?:iff?|such that|where|then|when(?:ever)?|provided)\b")
_MAX_LIST_DEPTH = 8
_MAX_WRAPPED_LINE_LENGTH = 130
_MAX_SENTENCE_LENGTH = 1_000  # which bounds the time of the wording patterns


class Sentence(NamedTuple):
    line: int
    text: str
    items: "tuple[tuple[Sentence, ...], ...]" = ()  # of the list that follows
    is_ordered: bool = False


def split_sentences(lines: Sequence[Line], depth: int = 0) -> list[Sentence]:
    sentences: list[Sentence] = []
    for is_list, group in groupby(_group_items(lines, depth), lambda it: bool(it[0])):
        parts = list(group)
        if not is_list:
            sentences += _split_paragraph([line for _, part in parts for line in part])
            continue
        items = tuple(filter(None, (tuple(split_sentences(it, depth + 1)) for _, it in parts)))
        lead = sentences.pop() if sentences else Sentence(parts[0][1][0].number, "")
        is_ordered = bool(re.search(r"\w", parts[0][0]))
        sentences += _inline_only_item(lead._replace(items=items, is_ordered=is_ordered))
    return sentences


def _inline_only_item(lead: Sentence) -> list[Sentence]:
    """An outline may indent the end of a sentence as a list of one item."""
    if len(lead.items) != 1 or not lead.text or lead.text.endswith((".", ":", "»")):
        return [lead]
    first, *others = lead.items[0]
    text = f"{lead.text} {first.text}"
    is_continued = _OPEN_END.search(lead.text) or _CLAUSE_START.match(first.text)
    if not is_continued or len(text) > _MAX_SENTENCE_LENGTH:
        return [lead]
    return [first._replace(line=lead.line, text=text), *others]


def join_sentences(sentences: Sequence[Sentence], indent: int = 0) -> str:
    """Return the sentences as masked Markdown."""
    text = ""
    for index, sentence in enumerate(sentences):
        is_open = re.search(rf"(?:[a-z»]|{INLINE}) $", text[-2:])
        if (
            is_open
            and (re.match(rf"«?[A-Z]|{INLINE}", sentence.text) or _LINE_LABEL.match(sentence.text))
            and sentence.line != sentences[index - 1].line
        ):
            # A line break ended the previous sentence.
            text = text[:-1] + ("\n" if re.match(INLINE, sentence.text) else ". ")
        text += sentence.text + " "
        for number, item in enumerate(sentence.items, 1):
            marker = " " * indent + (f"{number}. " if sentence.is_ordered else "- ")
            text = f"{text.rstrip()}\n{marker}{join_sentences(item, len(marker))}"
        text += f"\n\n{' ' * indent}" * bool(sentence.items)
    return text.strip()


def flatten_sentences(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Yield each sentence, followed by those of its list."""
    for sentence in sentences:
        yield sentence
        for item in sentence.items:
            yield from flatten_sentences(item)


def _group_items(lines: Sequence[Line], depth: int) -> Iterator[tuple[str, list[Line]]]:
    """Yield each outermost list item with its marker, and the other lines with an empty one."""
    marker, group, indent, follows_blank_line = "", list[Line](), 0, False
    is_list_ended = False  # by a blank line since the last item
    for line in lines:
        item = _ITEM.match(line.text) if depth < _MAX_LIST_DEPTH else None
        line_indent = len(line.text) - len(line.text.lstrip())
        # Without a blank line, only the start of a sentence ends a list.
        is_separate = follows_blank_line or _SENTENCE_START.match(line.text, line_indent)
        is_outdented = line_indent < indent or (is_separate and line_indent == indent)
        is_child = item and not is_list_ended and _is_sublist(marker, group, item[2])
        if (
            item
            and not (is_child and line_indent == indent)
            and (not marker or line_indent < indent + 2)
        ):
            yield from [(marker, group)] * bool(group)
            # Other sentences may cite a label such as `A1`, so it stays in the text.
            label = re.search(AXIOM_LABEL, item[2])
            text = (f"{label[0]}: " if label else "") + line.text[item.end() :]
            text = "«" * (item[2].count("«") > item[2].count("»")) + text
            is_list_ended = False
            marker, group, indent = (
                "-" if label else item[2],
                [line._replace(text=text)],
                line_indent,
            )
        elif marker and line.text and is_outdented and not _continues_item(group, line):
            yield marker, group
            marker, group = "", [line]
        else:
            group.append(line)
        follows_blank_line = not line.text
        is_list_ended = is_list_ended or follows_blank_line
    yield from [(marker, group)] * bool(group)


def _continues_item(item_lines: Sequence[Line], line: Line) -> bool:
    """A display is seldom indented, and nor is the rest of its sentence."""
    previous = next((it.text for it in reversed(item_lines[-3:]) if it.text), "")
    is_rest = re.fullmatch(rf"{DISPLAY},?", previous) and _DISPLAY_CONTINUATION.match(line.text)
    return bool(is_rest or re.match(rf"\s*{DISPLAY}", line.text))


def _is_sublist(marker: str, item_lines: Sequence[Line], next_marker: str) -> bool:
    """Notes often leave a sublist unindented, if its markers are of another style."""
    if marker[:1].isdigit():
        return next_marker[0] in "-*+" or bool(re.match(r"\(?[a-z]+\)", next_marker))
    is_announced = marker[:1] in ("-", "*", "+") and item_lines[0].text.endswith(":")
    return is_announced and next_marker[0].isdigit()


def _find_label_breaks(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each line break between two lines that start with `label:`."""
    offset = 0
    for line, following in pairwise(text.split("\n")):
        offset += len(line) + 1
        is_labelled = _LINE_LABEL.match(line) and _LINE_LABEL.match(following)
        if is_labelled and not _WRAPPED_END.search(line[-20:]):
            yield offset - 1, offset


def _split_paragraph(lines: Sequence[Line]) -> Iterator[Sentence]:
    text = _LONG_EMPHASIS.sub(r"\1", "\n".join(line.text for line in lines))
    text = re.sub(r"(«[^«»]+»)|[«»]", r"\1", text)  # of nested emphasis, the innermost stays
    start = line_index = 0
    # Wrapped prose has full stops. Where there is none, a line is a sentence.
    pattern = _BOUNDARY if re.search(r"[a-z»)]\.(?:\s|$)", text) else _BOUNDARY_OR_LINE_END
    if any(len(line.text) > _MAX_WRAPPED_LINE_LENGTH for line in lines):
        pattern = _BOUNDARY_OR_LINE_END
    pattern = _BOUNDARY_OR_ENTRY if re.match(_ENTRY_START, text) else pattern
    boundaries = sorted([*(it.span() for it in pattern.finditer(text)), *_find_label_breaks(text)])
    for boundary in [*boundaries, None]:
        end, next_start = boundary or (len(text), len(text))
        if end < start:
            continue  # both searches found this line break
        piece = text[start:end]
        is_nested = (
            any(piece.count(a) > piece.count(b) for a, b in ("()", "«»")) and len(piece) < 300
        )
        if boundary and (is_nested or _ABBREVIATION.search(piece[-10:])):
            continue
        piece = re.sub(r"(?<=[a-z]{2}-)\n *(?=[a-z])(?!and |or )", "", piece)
        piece = _PARENTHETICAL_REFERENCE.sub("", " ".join(piece.split())).strip()
        piece = re.sub(r"\b([Ii]t)['’]s (?=an? |the |also |called )", r"\1 is ", piece)
        piece = _MISSING_SPACE.sub(" ", _KEYWORD_ROW.sub("", piece))
        piece = re.sub(rf"(?<={MATH})(?: (?=[.,;:](?!\.))|\.(?=\.$))", "", piece)
        piece = _REDUNDANT_SPACE.sub("", piece)
        if not re.fullmatch(r"[^«»]*(?:«[^«»]+»[^«»]*)*", piece):
            piece = remove_emphasis(piece)
        if len(piece) > _MAX_SENTENCE_LENGTH:
            piece = f"Too long: {REFERENCE}"
        if piece.strip(f"{REFERENCE}. "):
            yield Sentence(lines[line_index].number, piece)
        line_index += text.count("\n", start, next_start)
        start = next_start
