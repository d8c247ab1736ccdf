"""The TeX parser. It accepts any text, and reports no errors: they are visible in the tree."""

import re
from functools import lru_cache

from flashgen.core import limits
from flashgen.tex.commands import ENVIRONMENT_SIGNATURES, LENGTH_PATTERN, SIGNATURES
from flashgen.tex.syntax import Characters, Command, Comment, Environment, Group, Space, TexNode

_TOKEN = re.compile(
    r"(?P<plain>[a-zA-Z]+|[0-9]+|[^\s\\{}\]%])|(?P<space>\s+)|\\(?:[a-zA-Z]+|.|\Z)|.", re.DOTALL
)
_ARGUMENT_START = re.compile(r"\s*+(\\(?:[a-zA-Z]+|.)|.|)", re.DOTALL)
_ENVIRONMENT_NAME = re.compile(r"\s*+\{([^{}\\]*+)\}")
_LENGTH = re.compile(rf"\s*+({LENGTH_PATTERN})")
_ROW_SPACING = re.compile(rf"\[\s*+(?:{LENGTH_PATTERN}\s*)?\]")
_ALIGNMENT_OPTION = re.compile(r"\[[tbclr]\]")
_NOT_AN_ARGUMENT = {"", "}", "&", "^", "_", "$", r"\end", r"\right", r"\middle"}


@lru_cache(maxsize=4096)
def parse_tex(source: str) -> tuple[TexNode, ...]:
    """Parse `source` in linear time.

    Past `limits.MAX_FORMULA_DEPTH`, braces are `Characters` and commands take no arguments.
    """
    return _Parser(source).parse_nodes("")


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.last_line_break = source.rfind("\n")
        self.closers: list[str] = []  # one for each open node: `}`, `]` or `\end{name}`
        self.is_text_mode = False

    def parse_nodes(self, closer: str) -> tuple[TexNode, ...]:
        """Parse up to `closer`, or the closer of an enclosing node, and do not consume it."""
        source, closers = self.source, self.closers
        nodes: list[TexNode] = []
        flattened_depth = 0
        closers.append(closer)
        while token := _TOKEN.match(source, self.position):
            text, kind = token[0], token.lastgroup
            start, end = token.span()
            if kind:
                nodes.append(Characters(start, end, text) if kind == "plain" else Space(start, end))
                self.position = end
            elif text[0] == "\\":
                if text == r"\end" and self._match_end_tag()[0] in closers:
                    break
                nodes.append(self._parse_command(text))
            elif text == "{" and not self._is_too_deep():
                nodes.append(self._parse_group("}"))
            elif text == closer == "]" or (text == "}" and not flattened_depth and "}" in closers):
                break
            elif text == "%" and self._is_comment(start):
                self.position = source.index("\n", start) + 1
                nodes.append(Comment(start, self.position))
            else:
                if text in "{}":
                    flattened_depth = max(flattened_depth + (1 if text == "{" else -1), 0)
                nodes.append(Characters(start, end, text))
                self.position = end
        closers.pop()
        return tuple(nodes)

    def _is_too_deep(self) -> bool:
        return len(self.closers) > limits.MAX_FORMULA_DEPTH

    def _is_comment(self, offset: int) -> bool:
        follows_number = self.source[max(offset - 3, 0) : offset].rstrip(" ")[-1:].isdigit()
        return offset < self.last_line_break and not self.is_text_mode and not follows_number

    def _match_end_tag(self) -> tuple[str | None, int]:
        r"""Return the normalized `\end{name}` at the current position, and its end offset."""
        if self.source.startswith(r"\end", self.position) and (
            name := _ENVIRONMENT_NAME.match(self.source, self.position + len(r"\end"))
        ):
            return rf"\end{{{name[1]}}}", name.end()
        return None, self.position

    def _parse_group(self, closer: str) -> Group:
        start = self.position
        self.position += 1
        children = self.parse_nodes(closer)
        is_closed = self.source.startswith(closer, self.position)
        self.position += is_closed
        return Group(start, self.position, children, is_closed)

    def _parse_command(self, token: str) -> Command | Environment:
        start, name = self.position, token[1:]
        self.position += len(token)
        if self._is_too_deep():
            return Command(start, self.position, name)
        if name == "begin" and (match := _ENVIRONMENT_NAME.match(self.source, self.position)):
            self.position = match.end()
            return self._parse_environment(start, match[1])
        if name == "\\":
            is_starred = self.source.startswith("*", self.position)
            self.position += is_starred
            option = self._parse_option(_ROW_SPACING)
            return Command(start, self.position, name, (), option, is_starred)
        signature = "r" if name == "end" else SIGNATURES.get(name)
        if not signature:
            return Command(start, self.position, name)
        is_starred = signature[0] == "s" and self._skip_to("*")
        self.position += is_starred
        arguments, options = self._parse_arguments(signature.removeprefix("s"))
        first, second, *_ = *options, None, None
        return Command(start, self.position, name, arguments, first, is_starred, second)

    def _parse_environment(self, start: int, name: str) -> Environment:
        option = self._parse_option(_ALIGNMENT_OPTION)
        signature = ENVIRONMENT_SIGNATURES.get(name, "")
        arguments, options = self._parse_arguments(signature.lstrip("o") if option else signature)
        option = options[0] if options else option
        closer = rf"\end{{{name}}}"
        children = self.parse_nodes(closer)
        end_tag, end = self._match_end_tag()
        if end_tag == closer:
            self.position = end
        return Environment(
            start, self.position, name, arguments, children, end_tag == closer, option
        )

    def _parse_option(self, pattern: re.Pattern[str]) -> Group | None:
        return self._parse_group("]") if pattern.match(self.source, self.position) else None

    def _peek_argument(self) -> re.Match[str]:
        match = _ARGUMENT_START.match(self.source, self.position)
        assert match  # the pattern also matches the end of the source
        return match

    def _skip_to(self, character: str) -> bool:
        """Skip whitespace if `character` follows it, and return whether it does."""
        token = self._peek_argument()
        if token[1] == character:
            self.position = token.start(1)
        return token[1] == character

    def _parse_arguments(self, signature: str) -> tuple[tuple[Group, ...], list[Group]]:
        """Return the required and the optional arguments. Stop at the first missing one."""
        arguments, options = [], []
        was_text_mode = self.is_text_mode
        for kind in signature:
            self.is_text_mode = was_text_mode or kind in "tr"
            if kind == "o":
                if self._skip_to("["):
                    options.append(self._parse_group("]"))
            elif argument := self._parse_argument(kind):
                arguments.append(argument)
            else:
                break
        self.is_text_mode = was_text_mode
        return tuple(arguments), options

    def _parse_argument(self, kind: str) -> Group | None:
        token = self._peek_argument()
        text, (start, end) = token[1], token.span(1)
        if kind == "v":
            end = self.source.find(text, end) + 1 if len(text) == 1 else 0
            return self._take_verbatim(start, end, is_delimited=True) if end else None
        if text == "{":
            self.position = start
            return self._parse_group("}")
        if kind == "l":
            length = _LENGTH.match(self.source, start)
            return self._take_verbatim(*length.span(1), is_delimited=False) if length else None
        if text in _NOT_AN_ARGUMENT or text == self.closers[-1] or (text == r"\\" and kind != "d"):
            return None
        node: TexNode
        if text[0] == "\\":
            self.position = start
            self.closers.append("")  # counts towards the depth limit
            node = self._parse_command(text)
            self.closers.pop()
        else:
            node, self.position = Characters(start, end, text), end
        return Group(start, self.position, (node,), is_delimited=False)

    def _take_verbatim(self, start: int, end: int, *, is_delimited: bool) -> Group:
        """Consume `source[start:end]` as a group in which no character is special."""
        self.position = end
        children = tuple(
            Space(i, i + 1) if self.source[i].isspace() else Characters(i, i + 1, self.source[i])
            for i in range(start + is_delimited, end - is_delimited)
        )
        return Group(start, end, children, True, is_delimited)
