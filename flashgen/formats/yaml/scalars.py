"""Converting a YAML scalar to `SourceText`, with a diagnostic wherever YAML alters the text."""

import re

import yaml

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.patterns import compile_lazily
from flashgen.core.source_text import Anchor, SourceText

_PROSE_KEYS = {"question", "answer", "front", "back", "cloze", "extra", "description"}
_COMMENT = re.compile(r"([ \t]+)#(.?)|[ \t]*\r?\n( +)#")
_BLOCK_INDENT = re.compile(r"[^\n]*\n(?: *\r?\n)*( *)")
_PROPERTIES = compile_lazily(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_MIN_INDEXED_CHARACTERS = 2_000
_ESCAPE = r"\\(?:x\w\w|u\w{4}|U\w{8}|\r?\n|.)"
_PIECES = {
    '"': re.compile(rf'({_ESCAPE})|[^\s\\"]+'),
    "'": re.compile(r"('')|[^\s']+"),
    "": re.compile(r"(?!)()|\S+"),
}
# Escapes that a program writes on purpose. Any other is LaTeX that YAML would mangle.
_INTENDED_ESCAPE = compile_lazily(
    r"""\\\\\\\\|\\\\(?=[a-zA-Z(){}\[\],;:!|%$\#&_]|\\\r?\n)|\\["xuU]|\\\r?\n\s*(?:\\[ ])?
    |\\t(?![a-z])
    |\\n(?!(?:u|e|i|eq|eg|ot|otin|abla|mid|orm|leq|geq|less|gtr|sim|cong|exists|parallel|atural
        |earrow|warrow|ewline|ewcommand|olimits|onumber|otag|subseteq|supseteq|rightarrow)
        (?![a-zA-Z]))
    |(\\[a-zA-Z]+|\\.)""",
    re.VERBOSE,
)
_CONTROL = compile_lazily(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def read_scalar(
    event: yaml.ScalarEvent, source: str, first_line: int, diagnostics: list[Diagnostic]
) -> SourceText:
    start, end, style, value = event.start_mark, event.end_mark, event.style, event.value
    assert start and end
    line, column = start.line + first_line, start.column + 1
    if len(value) > limits.MAX_FIELD_CHARACTERS:
        diagnostics.append(Diagnostic("too-large", limits.FIELD_TOO_LONG_MESSAGE, line, column))
        return SourceText("…", line, column)
    if not style and start.line == end.line and not event.anchor:
        return SourceText(value, line, column)
    raw = source[start.index : end.index]
    if event.anchor and (properties := _PROPERTIES.match(raw)):
        skipped, raw = properties[0], raw[properties.end() :]
        line += skipped.count("\n")
        column = len(skipped) - skipped.rfind("\n") + (0 if "\n" in skipped else column - 1)
    if style in ("|", ">") and not value.strip() and raw[1:2].isdigit():
        message = f"YAML reads `{raw[:2]}` as the start of a block. Put it in single quotes"
        diagnostics.append(Diagnostic("altered-text", message, line, column, 2))
    if style == "|" and not raw[1:3].strip("+-\r\n "):
        indent = _BLOCK_INDENT.match(raw)
        text = SourceText(value.rstrip(), line + 1, len(indent[1]) + 1 if indent else 1)
        return text.with_anchors() if len(value) > _MIN_INDEXED_CHARACTERS else text
    if style == '"':
        diagnostics += _check_escapes(raw, value, line, column)
    if style in ("'", '"') and len(raw) == len(value) + 2 and "\n" not in raw:
        return SourceText(value, line, column + 1)
    return SourceText(
        value.rstrip(), line, column, _compute_anchors(value, raw, style or "", line, column)
    )


def check_trailing_comment(
    event: yaml.ScalarEvent, source: str, first_line: int, key: object
) -> list[Diagnostic]:
    """Report a comment that truncates an unquoted scalar. `key` is the preceding node."""
    assert event.end_mark
    comment = _COMMENT.match(source, event.end_mark.index)
    if not (comment and isinstance(key, SourceText)):
        return []
    line, column = event.end_mark.line + first_line, event.end_mark.column
    is_prose = key.value.lower() in _PROSE_KEYS
    message = "YAML drops everything from ` #` on. If it is text, put the value in single quotes"
    if comment[3]:
        continues_value = is_prose and len(comment[3]) >= key.column
        position = (line + 1, len(comment[3]) + 1)
        return [Diagnostic("trailing-comment", message, *position)] if continues_value else []
    position = (line, column + len(comment[1]) + 1)
    if len(comment[1]) == 1 and (is_prose or comment[2].strip()):
        return [Diagnostic("altered-text", f"{message}; a comment takes two spaces", *position)]
    return [Diagnostic("trailing-comment", message, *position)] if is_prose else []


def _check_escapes(raw: str, value: str, line: int, column: int) -> list[Diagnostic]:
    match = next((match for match in _INTENDED_ESCAPE.finditer(raw) if match[1]), None)
    if match:
        row = raw.count("\n", 0, match.start())
        escape_column = (
            match.start() - raw.rfind("\n", 0, match.start()) + (0 if row else column - 1)
        )
        message = (
            f"in double quotes YAML reads `{match[1]}` as an escape, and changes it. "
            "Use single quotes, or put the text on the next lines after `|`"
        )
        return [Diagnostic("altered-text", message, line + row, escape_column, len(match[1]))]
    if control := _CONTROL.search(value):
        message = (
            f"the control character U+{ord(control[0]):04X} is not allowed in a card. Delete it"
        )
        return [Diagnostic("altered-text", message, line, column)]
    return []


def _compute_anchors(
    value: str, raw: str, style: str, line: int, column: int
) -> tuple[Anchor, ...]:
    """Anchor each word of a folded or escaped value to its position in the source."""
    anchors: list[Anchor] = []
    start_offset = raw.find("\n") + 1 if style in ("|", ">") else len(style)
    line_start, raw_offset, offset = -column, 0, 0
    for piece in _PIECES.get(style, _PIECES[""]).finditer(raw, start_offset):
        if break_count := raw.count("\n", raw_offset, piece.start()):
            line += break_count
            line_start = raw.rfind("\n", raw_offset, piece.start())
        raw_offset = piece.start()
        word = {"''": "'", "\\\\": "\\", '\\"': '"'}.get(piece[1], "") if piece[1] else piece[0]
        index = value.find(word, offset, offset + len(word) + 200) if word else -1
        if index >= 0:
            anchor = (index, line, raw_offset - line_start)
            last = anchors[-1] if anchors else (0, 0, 0)
            if (last[1], last[2] - last[0]) != (line, anchor[2] - index):
                anchors.append(anchor)
            offset = index + len(word)
    return tuple(anchors)
