"""The TeX syntax tree to the tokens of the expression grammar. Layout and fonts are dropped."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from flashgen.algebra.names import ACCENT_MARKS, BAR_MARK, SCRIPT_MARK, VECTOR_MARK
from flashgen.algebra.parser.tokens import (
    LETTERS_PREFIX,
    REPETEND_MARK,
    ROW_BREAK,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    TEXT_PREFIX,
    WIDE_SPACE,
    Token,
    get_function_token,
)
from flashgen.tex.commands import get_symbol
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Characters, Command, Environment, Group, Space, TexNode

# Each token, and the other characters and commands that mean the same.
_SYNONYMS = {
    "-": "− – —",
    "·": r"⋅ ∙ • \cdotp \centerdot",
    "×": "✕",
    "*": "∗",
    "/": "∕ ⁄",
    "=": "＝ ==",
    ":=": r"≔ ≜ ← \coloneqq \triangleq",
    "≈": "≃ ≊ ≐",
    "≤": "≦ ⩽ <=",
    "≥": "≧ ⩾ >=",
    "→": "⟶ ->",
    "⇒": r"⟹ ∴ ∀ => \implies",
    "⇔": r"⟺ ↔ ⟷ \iff",
    "~": "∼",
    "≅": "∝ ↦ ≪ ≫ ⊥ ⟂ ∥ ∤ ⊃ ⊇",
    "⊤": r"⊺ \intercal",
    "'": "′ ’",
    "”": TEXT_PREFIX + " " + LETTERS_PREFIX,
    "…": r"⋯ ⋮ ⋱ ... \dots \dotsb \dotsc",
    "∖": r"\backslash \smallsetminus",
    "∅": r"⌀ \varnothing",
    "°": r"\degree",
    "Pr": r"\Pr",
    "|": r"\vert",
    "‖": r"\| \Vert",
    "|(": r"\lvert",
    "|)": r"\rvert",
    "‖(": r"\lVert",
    "‖)": r"\rVert",
    "\\{": r"\{ \lbrace",
    "\\}": r"\} \rbrace",
    "ε": "ϵ",
    "μ": "µ",
    ";": "， ；",
    ",": "、",
    WIDE_SPACE: r"\quad \qquad",
    ROW_BREAK: r"\\ \cr \newline",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\bmod": r"\bmod",
    r"\lim": r"\lim",
    r"\boxed": r"\fbox",
    r"\begin{}": r"\begin",  # an environment is no command, so this one lacks its name
    "": r"\$ $ € £ ~ \displaystyle \textstyle \limits \nolimits \nonumber \notag \hline \rm \it "
    r"\, \; \: \! \> \tag \phantom \color \label \checkmark",
}
_TOKENS = {synonym: token for token, group in _SYNONYMS.items() for synonym in group.split()}
_BRACKET_DEPTH_CHANGES = dict.fromkeys((*"([⟨", "\\{"), 1) | dict.fromkeys((*")]⟩", "\\}"), -1)
_TEXT_COMMAND = re.compile(r"text(?:rm|bf|it|sf|normal)?|math(?:rm|sf|it)|mbox|operatorname")
_SIZE_COMMAND = re.compile(r"left|right|middle|[bB]igg?[lrm]?")
_UPRIGHT_TOKENS = {"d": "d", "e": "e", "i": "i", "T": "T", "%": "%", "mod": r"\bmod"}
_DOUBLE_STRUCK = {"R": "ℝ", "Z": "ℤ", "N": "ℕ", "Q": "ℚ", "C": "ℂ", "E": "E", "P": "P"}
# In `5+-2`, the minus is a sign.
PLUS_MINUS = re.compile(r"\+/-|\+-(?=[ ]|sqrt|√)|(?<==[ ])\+-|(?<==)\+-")
_OPERATOR_PAIR = re.compile(rf"[<>:=]=|[-=]>|\.\.\.|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+")
_GROUP_SEPARATOR = r"(?:,\\!\s*|\{,\}|\\,|\u202f|\u2009)"
_REPETEND = r"\d*?(?:\\(?:overline|bar)\s*(?:\{\d+\}|\d)|(?:\d[\u0304\u0305])+)"
_GROUPED_DECIMALS = r"\d{3}(?:(?:\\,|[\u202f\u2009])\d{1,3}(?!\d))+"
_NUMBER_IN_BRACKETS = (
    rf"[1-9]\d{{0,2}}(?:(?:{_GROUP_SEPARATOR}\d|,0)\d\d)+(?!\d)(?:\.\d+)?"
    rf"|\d*\.(?:{_REPETEND}|{_GROUPED_DECIMALS})|\d+\{{,\}}\d+|\d*\.\d+|\d+"
)
_NUMBERS = {
    True: re.compile(_NUMBER_IN_BRACKETS, re.ASCII),
    False: re.compile(
        r"(?:\d\d?(?:,\d\d)+|[1-9]\d{0,2}(?:,\d{3})*),\d{3}(?!\d)(?:\.\d+)?"
        rf"|(?<![\d],)(?<!pi/)\d+,\d+(?![,.]?\d|,\s*(?:\\[lc]?dots|\.\.))|{_NUMBER_IN_BRACKETS}",
        re.ASCII,
    ),
}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?")


@lru_cache(maxsize=4096)
def tokenize(source: str, *, is_plain: bool = False, is_list: bool = False) -> tuple[Token, ...]:
    """With `is_plain`, a script may be longer than one character, as in `2^10`.

    With `is_list`, a bare comma between digits separates numbers, as it does inside brackets.
    """
    tokenizer = _Tokenizer(source, is_plain, is_list)
    tokenizer.add_nodes(parse_tex(source))
    return tuple(_replace_reversed_brackets(tokenizer.tokens))


@lru_cache(maxsize=4096)
def normalize_number(text: str) -> str:
    """Drop the separators. The comma of `1,500`, which has two meanings, is kept."""
    marked = re.sub(r"\\(?:overline|bar)|(?=\d[\u0304\u0305])", REPETEND_MARK, text, count=1)
    digits = re.sub(r"\\[,!]|[\s{}\u0304\u0305]", "", marked)
    if not _THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", ".")
    elif digits.count(",") > 1 or "." in digits or "\\" in text:
        digits = digits.replace(",", "")
    return f"0{digits}" if digits[0] == "." else digits


class _Tokenizer:
    def __init__(self, source: str, is_plain: bool, is_list: bool) -> None:
        self.tokens: list[Token] = []
        self._source = source
        self._is_plain = is_plain
        self._bracket_depth = int(is_list)

    def _add(self, text: str, start: int, end: int) -> None:
        if text:
            self._bracket_depth += _BRACKET_DEPTH_CHANGES.get(text, 0)
            self.tokens.append(Token(text, start, end))

    def add_nodes(self, nodes: Sequence[TexNode]) -> None:
        infixes = [it for it in nodes if type(it) is Command and it.name in ("over", "choose")]
        if infixes:
            index = nodes.index(infix := infixes[0])
            self._add(r"\frac" if infix.name == "over" else r"\binom", nodes[0].start, infix.end)
            self._add_group(nodes[:index], nodes[0].start, infix.start)
            self._add_group(nodes[index + 1 :], infix.end, nodes[-1].end)
            return
        offset = 0  # the source before it is already tokenized
        is_script = is_bold = False
        for node in nodes:
            if node.end <= offset:
                continue
            token_count = len(self.tokens)
            if type(node) is Characters:
                start = max(offset, node.start)
                if is_script and not self._is_plain:
                    self._add("{", start, start)
                    self._add_characters(start, start + 1, start + 1)
                    start += 1
                    self._add("}", start, start)
                offset = start
                while offset < node.end:
                    offset = self._add_characters(offset, node.end, nodes[-1].end)
            elif type(node) is Group:
                is_argument = token_count and get_function_token(self.tokens[-1].text[1:])
                if is_script or (is_argument and self._source[node.start + 1 :][:1] not in "(\\"):
                    self._add_group(node.children, node.start, node.end, is_list=is_script)
                elif not (is_bold and self._add_accented(VECTOR_MARK, node, node.children)):
                    self.add_nodes(node.children)
            elif type(node) is Command:
                if is_script:
                    self._add_group([node], node.start, node.end)
                else:
                    self._add_command(node)
            elif type(node) is Environment:
                self._add_environment(node)
            else:
                continue
            if is_bold and len(self.tokens) > token_count:
                self._mark_letters(VECTOR_MARK, token_count)
            is_bold = is_bold or (type(node) is Command and node.name == "bf")
            is_script = bool(self.tokens) and self.tokens[-1].text in ("^", "_")

    def _add_group(
        self, nodes: Sequence[TexNode], start: int, end: int, *, is_list: bool = False
    ) -> None:
        """With `is_list`, a comma between digits separates numbers, as in `a_{1,2}`."""
        outer_depth, self._bracket_depth = self._bracket_depth, int(is_list)
        self._add("{", start, start)
        self.add_nodes(nodes)
        self._add("}", end, end)
        self._bracket_depth = outer_depth

    def _add_characters(self, start: int, run_end: int, max_end: int) -> int:
        """Add the token that starts at `start`, and return the offset after it."""
        source, character = self._source, self._source[start]
        if character in "0123456789." and (
            number := _NUMBERS[self._bracket_depth > 0].match(source, start, max_end)
        ):
            self._add(normalize_number(number[0]), start, number.end())
            return number.end()
        if character.isascii() and character.isalpha():
            prefix = LETTERS_PREFIX if run_end - start > 1 else ""
            self._add(prefix + source[start:run_end], start, run_end)
            return run_end
        if self._is_plain and character == "+" and (sign := PLUS_MINUS.match(source, start)):
            self._add("±", start, sign.end())
            return sign.end()
        pair = _OPERATOR_PAIR.match(source, start, max_end)
        text = pair[0] if pair else character
        is_tilde = text == "~" and self._is_plain
        for token in [text] if is_tilde else _convert_characters(text):
            if (
                unicodedata.combining(token[0])
                and self.tokens
                and self.tokens[-1].text[0].isalpha()
            ):
                token = self.tokens.pop().text + token
                start -= 1
            self._add(
                token, start, start + len(token if unicodedata.combining(token[-1]) else text)
            )
        return (
            pair.end()
            if pair
            else self.tokens[-1].end
            if unicodedata.combining(character)
            else start + 1
        )

    def _add_command(self, node: Command) -> None:
        name, spelling = node.name, f"\\{node.name}"
        arguments = [argument.children for argument in node.arguments]
        if (spelling in _TOKENS and _TOKENS[spelling] in ("", ROW_BREAK)) or name.isspace():
            self._add(_TOKENS.get(spelling, ""), node.start, node.end)
        elif name == "bf":
            pass
        elif _SIZE_COMMAND.fullmatch(name):
            self._add_delimiter(node)
        elif arguments and _TEXT_COMMAND.fullmatch(name):
            self._add(_convert_text(_get_text(arguments[0])), node.start, node.end)
        elif arguments and name in ACCENT_MARKS:
            self._add_accent(node)
        elif name == "hspace":
            is_narrow = re.search(
                r"\{\s*-?(?:0?\.\d|\d(?:\.\d+)?\s*(?:mm|pt))", self._get_source(node)
            )
            self._add("" if is_narrow else WIDE_SPACE, node.start, node.end)
        elif arguments and name in ("mathop", "underline", "textcolor", "overset", "stackrel"):
            self.add_nodes(arguments[-1])
        else:
            symbol = None if arguments else get_symbol(name)
            text = _TOKENS.get(spelling) or get_function_token(name)
            text = text or (
                _TOKENS.get(symbol, symbol) if symbol and len(symbol) == 1 else spelling
            )
            self._add(text, node.start, node.end)
            if node.option:
                self._add("[", node.option.start, node.option.start)
                self.add_nodes(node.option.children)
                self._add("]", node.option.end, node.option.end)
            for argument in node.arguments:
                self._add_group(argument.children, argument.start, argument.end)

    def _get_source(self, node: TexNode) -> str:
        return self._source[node.start : node.end]

    def _add_delimiter(self, node: Command) -> None:
        token_count = len(self.tokens)
        for argument in node.arguments:
            self.add_nodes(argument.children)
        if len(self.tokens) > token_count:
            text = self.tokens.pop().text
            if text in ("|", "‖"):
                is_opener, is_closer = (
                    node.name[-1] == x or node.name == y for x, y in (("l", "left"), ("r", "right"))
                )
                text += "(" * is_opener + ")" * is_closer
            if text != ".":
                self.tokens.append(Token(text, node.start, node.end))

    def _add_accent(self, node: Command) -> None:
        mark, children = ACCENT_MARKS[node.name], node.arguments[0].children
        letter = _get_text(children)
        if node.name == "mathbb" and letter in _DOUBLE_STRUCK:
            self._add(_DOUBLE_STRUCK[letter], node.start, node.end)
        elif mark == BAR_MARK and re.search(r"[-+]|\di", letter) and "_" not in letter:
            self._add(r"\conjugate", node.start, node.end)
            self._add_group(children, node.start, node.end)
        elif not self._add_accented(mark, node, children):
            self._add(f"\\{node.name}", node.start, node.end)

    def _add_accented(self, mark: str, node: TexNode, children: Sequence[TexNode]) -> bool:
        """Return False if nothing in `children` takes `mark`, and it is not a font."""
        first_index = len(self.tokens)
        self.add_nodes(children)
        is_marked = self._mark_letters(mark, first_index)
        if len(self.tokens) > first_index:
            self.tokens[first_index] = Token(self.tokens[first_index].text, node.start, node.end)
            self.tokens[-1] = Token(self.tokens[-1].text, self.tokens[-1].start, node.end)
        return is_marked or mark in (VECTOR_MARK, SCRIPT_MARK)

    def _mark_letters(self, mark: str, first_index: int) -> bool:
        """Put `mark` on the first token from `first_index` on, if that is a name."""
        token = self.tokens[first_index] if first_index < len(self.tokens) else None
        if token is None or not (letters := token.text.removeprefix(LETTERS_PREFIX))[0].isalpha():
            return False
        if mark not in letters:
            self.tokens[first_index] = Token(
                letters[0] + mark + letters[1:], token.start, token.end
            )
        return True

    def _add_environment(self, node: Environment) -> None:
        outer_depth, self._bracket_depth = self._bracket_depth, 0
        self._add(r"\begin", node.start, node.start)
        self._add(TEXT_PREFIX + node.name.rstrip("*"), node.start, node.start)
        self.add_nodes(node.children)
        self._add(r"\end", node.end, node.end)
        self._bracket_depth = outer_depth


def _get_text(nodes: Sequence[TexNode]) -> str:
    pieces = []
    for node in nodes:
        if type(node) is Characters:
            pieces.append(" " if node.text == "~" else node.text)
        elif type(node) is Group:
            pieces.append(_get_text(node.children))
        elif type(node) is Command and node.arguments:
            pieces.append(_get_text(node.arguments[-1].children))
        elif type(node) is Command:
            is_space = _TOKENS.get(f"\\{node.name}") in ("", WIDE_SPACE) or node.name.isspace()
            pieces.append(" " if is_space else get_symbol(node.name) or node.name)
        elif type(node) is Space:
            pieces.append(" ")
    return " ".join("".join(pieces).split())


def _convert_text(text: str) -> str:
    if text in ("", ",", ".", ";"):
        return text
    return get_function_token(text) or _UPRIGHT_TOKENS.get(text, TEXT_PREFIX + text)


@lru_cache(maxsize=1024)
def _convert_characters(text: str) -> list[str]:
    """Return the tokens of one character, an operator pair, or a run of Unicode scripts."""
    if text in _TOKENS or text.isascii():
        return [token] if (token := _TOKENS.get(text, text)) and not text.isspace() else []
    decomposition = unicodedata.decomposition(text[0])
    flat = unicodedata.normalize("NFKC", text).replace("−", "-")
    if text in ("∛", "∜"):
        return [r"\sqrt", "[", str("∛∜".index(text) + 3), "]"]
    if text in ("″", "‴"):
        return ["'"] * len(flat)
    if decomposition.startswith(("<super>", "<sub>")):
        script = "^" if decomposition.startswith("<super>") else "_"
        return [script, "{", *re.findall(r"\d+|.", flat), "}"]
    if decomposition.startswith("<fraction>") and flat[-1].isdigit():
        numerator, denominator = flat.split("⁄")
        return [r"\frac", "{", numerator, "}", "{", denominator, "}"]
    if unicodedata.east_asian_width(text) == "W" or text.isdigit():
        return [TEXT_PREFIX + text]
    return (
        [] if text.isspace() else [unicodedata.normalize("NFD", text) if text in "ŷẋẍẏÿ" else text]
    )


def _replace_reversed_brackets(tokens: list[Token]) -> list[Token]:
    """Turn the French interval `]a; b[` into `(a; b)`."""
    indexes = [index for index, token in enumerate(tokens) if token.text in ("[", "]")]
    if "".join(tokens[index].text for index in indexes[:2]) in ("][", "]]") or (
        sum(tokens[index].text == "[" for index in indexes) * 2 != len(indexes)
    ):
        for opener, closer in zip(indexes[::2], indexes[1::2], strict=False):
            between = [token.text for token in tokens[opener:closer]]
            if between.count(";") + between.count(",") == 1 and len(indexes) % 2 == 0:
                for index, text, reversed_text in (opener, "(", "]"), (closer, ")", "["):
                    if tokens[index].text == reversed_text and "∪" not in between:
                        tokens[index] = Token(text, tokens[index].start, tokens[index].end)
    return tokens
