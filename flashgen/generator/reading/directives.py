"""The block syntaxes that extend Markdown: callouts, directives, fenced divs and admonitions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashgen.generator.reading.code_blocks import convert_code_block
from flashgen.generator.reading.labels import classify_environment, classify_name
from flashgen.generator.reading.masked_text import Line

_QUOTE = re.compile(r"(?: {0,3}> ?)*")
_CALLOUT = re.compile(r"\s*\[!([\w-]++)[^\]]*\][-+]? *(.*)")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +([\w-]+) *(.*)")
_FENCE = re.compile(r"\s*(`{3,}|~{3,}|:{3,}) *(.*)")
_BEGIN = re.compile(
    r"\s*(?:\\begin\{(?P<name>\w+\*?)\}(?:\[(?P<title>.*?)\])?"
    r"|<(?P<tag>\w++)(?P<attributes>[^>]*)>)(?P<rest>.*)"
)
_END = re.compile(r"(.*?)(?:\\end\{(\w+\*?)\}|</div>|</(\w+)>)\s*")
_BLOCK_START = re.compile(r"\s*(?:$|#|[-*+] |---|\[!)")
_OPTION = re.compile(r"\s*(?::([\w-]+):|(?:#\| *|(?=title|collapse))([\w.-]+):)(?: +(.*)|$)")
# MyST's `{prf:theorem}`, Quarto's `{#thm-a}`, bookdown's `{.theorem}` and Obsidian's `ad-theorem`.
_DIRECTIVE_NAME = re.compile(r"\{? *(?:prf:|ad-|[#.])?([a-zA-Z]+)")
_CLASS_ATTRIBUTE = re.compile(r"""\bclass *= *["']([^"']*)""")
_TITLE_ATTRIBUTE = re.compile(r"""\b(?:name|title|text) *= *(?:"([^"]*)"|'([^']*)')""")
_PROSE_DIRECTIVES = {
    "admonition", "tip", "important", "hint", "info", "dropdown", "card", "topic", "margin",
    "sidebar", "tab", "grid", "toggle", "attention", "caution", "div",
}  # fmt: skip


class _Container(NamedTuple):
    closer: str  # a fence, `>` for a callout, a space for an admonition, or `end`
    quote_depth: int
    content: str = "prose"  # or `math` or `code`


def split_directives(text: str) -> Iterator[Line]:
    """Yield the lines of `text`, without quote markers, code blocks and directive syntax."""
    stack: list[_Container] = []
    code_lines: list[Line] = []  # of the last code block, from its opening fence
    is_at_start = False  # of a directive, where its options and its title are
    for number, raw_line in enumerate(text.split("\n"), 1):
        quotes = _QUOTE.findall(raw_line)[0] if raw_line.lstrip(" ")[:1] == ">" else ""
        line, depth = raw_line[len(quotes) :], quotes.count(">")
        while stack and _is_outside(stack[-1], line, depth):
            stack.pop()
            yield Line(number, "", "end")
        fence = _FENCE.fullmatch(line)
        if stack and fence and not fence[2] and fence[1].startswith(stack[-1].closer):
            yield from _close_fence(number, stack.pop().content, code_lines)
        elif stack and stack[-1].content == "code":
            code_lines.append(Line(number, line))
            continue
        elif is_at_start and (option := _OPTION.fullmatch(line)):
            if option[2] in ("title", "name"):
                yield Line(number, option[3] or "", "heading")
            elif option[1] == "label" and stack and stack[-1].content == "math":
                yield Line(number, rf"\label{{{option[3]}}}")
            continue
        elif fence and (opened := _open_fence(number, fence, depth)):
            stack.append(opened[0])
            if opened[0].content == "code":
                code_lines = [opened[1]]
            else:
                yield opened[1]
        elif (depth and (match := _CALLOUT.match(line))) or (match := _ADMONITION.match(line)):
            stack.append(_Container(">" if depth else " ", depth))
            yield Line(number, match[2].strip('" '), "begin", match[1])
        elif (match := _BEGIN.match(line)) and (name := _find_statement_name(match)):
            stack.append(_Container("end", depth))
            title = match["title"] or _find_title(match["attributes"] or "")
            yield from (Line(number, title, "begin", name), Line(number, match["rest"]))
        elif (
            stack
            and stack[-1].closer == "end"
            and (match := _END.fullmatch(line))
            and classify_environment(match[2] or match[3] or "note")
        ):
            stack.pop()
            yield from (Line(number, match[1]), Line(number, "", "end"))
        else:
            yield Line(
                number, line.removeprefix("    ") if stack and stack[-1].closer == " " else line
            )
        is_at_start = bool(fence and fence[2])


def _is_outside(container: _Container, line: str, quote_depth: int) -> bool:
    if container.closer == " ":
        return bool(line[:1].strip())
    # A quote continues without markers up to the next block.
    is_unmarked = container.closer == ">" and quote_depth < container.quote_depth
    return is_unmarked and bool(_BLOCK_START.match(line))


def _open_fence(number: int, opener: re.Match[str], depth: int) -> tuple[_Container, Line] | None:
    """Return the container and its first line, which for code is the indentation and language."""
    fence, info = opener.groups()
    if fence[0] == "`" and "```" in info:
        return None  # a code span
    match = _DIRECTIVE_NAME.match(info)
    name = match[1] if match else ""
    if name == "math":
        return _Container(fence, depth, "math"), Line(number, "$$")
    is_prose = classify_name(name) or name in _PROSE_DIRECTIVES or info.startswith("ad-")
    if not (is_prose or (fence[0] == ":" and name not in ("figure", "fig", "code", "image"))):
        return _Container(fence, depth, "code"), Line(
            number, opener.string[: opener.start(1)] + info
        )
    classes = (it for it in re.findall(r"[#.]([a-zA-Z]+)", info) if classify_name(it))
    title = _find_title(info) or re.sub(r"^(?:\{.*?\}|[\w-]+) *", "", info).strip("[]")
    return _Container(fence, depth), Line(number, title, "begin", next(classes, name))


def _close_fence(number: int, content: str, code_lines: list[Line]) -> list[Line]:
    if content == "code":
        return convert_code_block(code_lines[0], code_lines[1:])
    return [Line(number, "$$") if content == "math" else Line(number, "", "end")]


def _find_statement_name(begin: re.Match[str]) -> str:
    """Return the name of an environment or a tag, or a class of the tag, if it has a kind."""
    classes = _CLASS_ATTRIBUTE.search(begin["attributes"]) if begin["tag"] == "div" else None
    names = re.findall(r"\w+", classes[1]) if classes else [begin["name"] or begin["tag"]]
    return next(filter(classify_environment, names), "")


def _find_title(attributes: str) -> str:
    return "".join(next(iter(_TITLE_ATTRIBUTE.findall(attributes)), ()))
