"""The parser's position in a list of tokens, and the rules that each notation can call."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace

from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression, Span
from flashgen.algebra.parser.tokens import TEXT_PREFIX, SymbolTable, Token, find_closer

END = "\0"
_LOOKAHEAD = 8


class Cursor(ABC):
    """`rejected_parses` names the ambiguities at which the less likely parse is taken."""

    def __init__(
        self, symbols: SymbolTable, is_plain: bool, rejected_parses: Sequence[str] = ()
    ) -> None:
        self.symbols = symbols
        self.is_plain = is_plain
        self.ambiguities: set[str] = set()
        self.tokens: list[Token] = []
        self.texts: list[str] = []
        self.index = 0
        self._rejected_parses = rejected_parses

    @abstractmethod
    def parse_tokens(self, tokens: Sequence[Token]) -> Expression:
        """Parse all of `tokens`, and leave the cursor where it is."""

    @abstractmethod
    def parse_sum(self) -> Expression: ...

    @abstractmethod
    def parse_product(self) -> Expression: ...

    @abstractmethod
    def parse_factor(self) -> Expression: ...

    @abstractmethod
    def parse_atom(self) -> Expression: ...

    @abstractmethod
    def parse_suffixes(self, operand: Expression) -> Expression: ...

    @abstractmethod
    def parse_between_bars(self, bar: str) -> Expression: ...

    @abstractmethod
    def continues_term(self) -> bool:
        """Return whether the next token starts another factor of a juxtaposed product."""

    def load(self, tokens: list[Token]) -> None:
        self.tokens, self.index = tokens, 0
        self.texts = [token.text for token in tokens] + [END] * _LOOKAHEAD

    def prefers(self, parse_name: str) -> bool:
        """Record an ambiguity, and return whether its likely parse, `parse_name`, is taken."""
        self.ambiguities.add(parse_name)
        return parse_name not in self._rejected_parses

    def peek(self, offset: int = 0) -> str:
        return self.texts[self.index + offset]

    def take(self) -> str:
        text = self.texts[self.index]
        if text == END:
            raise self.make_parse_error()
        self.index += 1
        return text

    def accept(self, *texts: str) -> bool:
        """Advance past `texts` if they come next."""
        if self.texts[self.index] != texts[0]:
            return False
        is_found = tuple(self.texts[self.index : self.index + len(texts)]) == texts
        self.index += len(texts) * is_found
        return is_found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.make_parse_error()

    def make_parse_error(self) -> ParseError:
        if self.peek() == END:
            return ParseError("the expression is not complete")
        return ParseError(f"can't parse `{self.peek().removeprefix(TEXT_PREFIX)}` here")

    def find_closer(self) -> int:
        closer_index = find_closer(self.texts, self.index)
        if closer_index == len(self.texts):
            raise ParseError(f"`{self.peek()}` is never closed")
        return closer_index

    def take_bracketed(self) -> Sequence[Token]:
        """Take the bracket at the cursor, and return the tokens inside it."""
        start_index, self.index = self.index + 1, self.find_closer() + 1
        return self.tokens[start_index : self.index - 1]

    def take_argument(self) -> Sequence[Token]:
        """Take a brace group or one token. In plain text, parentheses group too."""
        if self.peek() == "{" or (self.is_plain and self.peek() == "("):
            return self.take_bracketed()
        self.take()
        return self.tokens[self.index - 1 : self.index]

    def parse_argument(self) -> Expression:
        return self.parse_tokens(self.take_argument())

    def take_scripts(self) -> tuple[Sequence[Token], Sequence[Token]]:
        """Return the subscript and the superscript, in whichever order they come."""
        scripts: dict[str, Sequence[Token]] = {"_": (), "^": ()}
        while self.peek() in scripts:
            script = self.take()
            scripts[script] = self.take_argument()
        return scripts["_"], scripts["^"]

    def move_subscript_first(self) -> None:
        """Reorder `^2_X` at the cursor as `_X^2`. The spans stay in their order."""
        start_index = self.index
        if self.peek() != "^" or self.peek(1) != "{":
            return
        middle_index = find_closer(self.texts, start_index + 1) + 1
        if self.texts[middle_index : middle_index + 2] != ["_", "{"]:
            return
        end_index = min(find_closer(self.texts, middle_index + 1) + 1, len(self.tokens))
        moved = self.texts[middle_index:end_index] + self.texts[start_index:middle_index]
        self.texts[start_index:end_index] = moved
        self.tokens[start_index:end_index] = [
            replace(token, text=text)
            for token, text in zip(self.tokens[start_index:end_index], moved, strict=True)
        ]

    def set_span(self, node: Expression, start_index: int) -> Expression:
        """Return `node` with the span from the token at `start_index` to the cursor."""
        span = Span(self.tokens[start_index].start, self.tokens[self.index - 1].end)
        return replace(node, span=span)
