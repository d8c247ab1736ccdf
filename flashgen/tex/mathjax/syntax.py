"""The syntax rules of MathJax's TeX parser, applied to the TeX tree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flashgen.core import limits
from flashgen.tex import commands
from flashgen.tex.commands import ENVIRONMENT_SIGNATURES, MATHJAX_SIGNATURES, TEXT_COMMANDS
from flashgen.tex.mathjax.problem import Problem
from flashgen.tex.mathjax.unknown import describe_unknown_command, describe_unknown_environment
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import (
    BLANK_TYPES,
    Characters,
    Command,
    Environment,
    Group,
    TexNode,
    get_children,
    get_token,
)
from flashgen.tex.text_mode import ESCAPED_CHARACTERS, EmbeddedMath, split_embedded_math

_TABLE_COMMANDS = {"cr", "hdashline", "hfil", "hfill", "hline"}
_CLOSING_COMMANDS = {"middle", "right", "end"}
_STRUCTURAL_COMMANDS = {"left", "begin", "\\", "limits", *_CLOSING_COMMANDS, *_TABLE_COMMANDS}
_TEXT_MODE_COMMANDS = {"$", "{", "}", "\\", "ref", "eqref"}
_ONE_COLUMN_ENVIRONMENTS = {"equation", "equation*", "multline", "multline*", "multlined"}
_TOP_LEVEL_ENVIRONMENT = re.compile(r"(?:align|eqnarray|equation|flalign|gather|multline)\*?")
_UNTAGGABLE_CLOSER = re.compile(r"\\end\{(?:aligned|alignedat|gathered|split)\}")
_LENGTH = re.compile(rf"\s*{commands.LENGTH_PATTERN}\s*")
_SCRIPT_MARKS = {"^": "^", "_": "_", "'": "'", "’": "'"}
_SPECIAL_CHARACTERS = {*_SCRIPT_MARKS, *"%#}&"}
_REQUIREMENTS = {
    "d": "needs a delimiter after it, such as `(`, `\\{` or `.` for none",
    "l": "needs a length, such as `{1em}`, after it",
    "v": "needs text between two of one character after it",
}
_NEEDS_BRACES = "needs braces around its argument here"
_MAX_UNKNOWN_COUNT = 5


class _TexSyntaxError(Exception):
    """An error after which MathJax stops reading the formula."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.problem = Problem("broken-math", message, start, end)


class _Scope(NamedTuple):
    r"""An open group, environment or `\left`."""

    closer: str
    owner: TexNode  # the node that opened it, or whose argument it is
    has_columns: bool = False


def find_syntax_problems(tex: str) -> tuple[Problem, ...]:
    """Return the unknown commands, and the first syntax error."""
    checker = _SyntaxChecker(tex)
    try:
        checker.check_row(parse_tex(tex))
    except _TexSyntaxError as error:
        checker.problems.append(error.problem)
    return tuple(checker.problems)


def _make_error(node: TexNode, predicate: str) -> _TexSyntaxError:
    token = get_token(node)
    return _TexSyntaxError(f"`{token}` {predicate}", node.start, node.start + len(token))


class _SyntaxChecker:
    def __init__(self, tex: str) -> None:
        self.tex = tex
        self.problems: list[Problem] = []
        self.scopes: list[_Scope] = []
        self.depth = 0
        self.has_top_level_environment = False

    def check_row(self, nodes: Sequence[TexNode], closer: str = "") -> None:
        """Check math-mode siblings. `closer` is the token after them, for messages."""
        scope_count = len(self.scopes)
        scripts = ""  # the script marks on the current base
        base_scripts: list[str] = []  # the same for each `\left` that is itself a script
        previous: TexNode | None = None
        remaining = iter([node for node in nodes if type(node) not in BLANK_TYPES])
        for node in remaining:
            if type(node) is Characters and node.text not in _SPECIAL_CHARACTERS:
                previous, scripts = node, ""
                continue
            token = get_token(node)
            if mark := _SCRIPT_MARKS.get(token):
                scripts = _add_script(node, scripts, mark)
                if mark == "'":
                    continue
                owner, node = node, _require_script(node, next(remaining, None))
                token, previous = get_token(node), None
                if isinstance(node, Characters) and len(token) > 1:
                    scripts = ""  # the rest of the run is a new base
            else:
                if token == r"\limits" and isinstance(previous, Characters):
                    _require_operator(node, previous)
                owner, previous, scripts = node, node, ""
            self._check_node(node, owner, scope_count)
            if token == r"\left":
                base_scripts.append(scripts)
                scripts = ""
            elif token == r"\right":
                scripts = base_scripts.pop()
        if len(self.scopes) > scope_count:
            raise self._make_unclosed_error(closer)

    def _check_node(self, node: TexNode, owner: TexNode, scope_count: int) -> None:
        """`scope_count` is the number of scopes that were open when the row of `node` began."""
        if isinstance(node, Characters):
            self._check_characters(node)
        elif isinstance(node, Group):
            self._check_scope(node, _Scope("}", owner))
        elif isinstance(node, Environment):
            self._check_environment(node)
        elif isinstance(node, Command):
            self._check_context(node, scope_count)
            self._check_command(node)

    def _check_characters(self, node: Characters) -> None:
        if node.text == "%":
            raise _make_error(
                node, "starts a comment, which hides it and what follows. Write `\\%`"
            )
        if node.text == "#":
            raise _make_error(node, "can't stand in a formula. Write `\\#`")
        if node.text == "}":
            raise self._make_unmatched_error(node, "}")
        if node.text == "&" and not self._has_columns():
            remedy = "Write `\\&` for the sign, or use `\\begin{aligned}`"
            raise _make_error(node, f"separates columns, and there are none here. {remedy}")

    def _has_columns(self) -> bool:
        return bool(self.scopes) and self.scopes[-1].has_columns

    def _enter_level(self, owner: TexNode) -> None:
        self.depth += 1
        if self.depth >= limits.MAX_FORMULA_DEPTH:
            limit = limits.MAX_FORMULA_DEPTH
            raise _make_error(owner, f"is nested {limit} deep, the limit. Split this formula")

    def _check_scope(self, node: Group | Environment, scope: _Scope) -> None:
        self._enter_level(scope.owner)
        self.scopes.append(scope)
        # An unclosed node ends at the closer of an enclosing scope, or at the end of the formula.
        closer = scope.closer if node.is_closed else self._get_closer_at(node.end)
        self.check_row(node.children, closer)
        if not node.is_closed:
            raise self._make_unclosed_error(closer)
        self.scopes.pop()
        self.depth -= 1

    def _get_closer_at(self, offset: int) -> str:
        closers = (scope.closer for scope in self.scopes)
        return next((closer for closer in closers if self.tex.startswith(closer, offset)), "")

    def _make_unclosed_error(self, next_closer: str) -> _TexSyntaxError:
        closer, owner, _ = self.scopes[-1]
        is_argument = closer in "}]" and not isinstance(owner, Group)
        subject = f"has a `{'{' if closer == '}' else '['}` that is" if is_argument else "is"
        location = f" before the `{next_closer}`" if next_closer else ""
        note = " (`\\right.` shows nothing)" if closer == r"\right" else ""
        return _make_error(owner, f"{subject} never closed. Add `{closer}`{location}{note}")

    def _make_unmatched_error(self, node: TexNode, closer: str) -> _TexSyntaxError:
        if any(scope.closer[:4] == closer[:4] for scope in self.scopes):
            return self._make_unclosed_error(closer)
        opener = {"}": "{", r"\right": r"\left"}.get(closer) or closer.replace("end", "begin", 1)
        return _make_error(node, f"has no `{opener}` before it. Add one, or delete this")

    def _check_context(self, node: Command, scope_count: int) -> None:
        """Check a command that is valid only in certain scopes, and open or close its own."""
        name = node.name
        if name == "left":
            self.scopes.append(_Scope(r"\right", node))
        elif name in ("middle", "right"):
            if len(self.scopes) == scope_count:
                raise self._make_unmatched_error(node, r"\right")
            if name == "right":
                self.scopes.pop()
        elif name in ("begin", "end"):
            if not node.arguments or not node.arguments[0].is_delimited:
                raise _make_error(node, "needs a name in braces after it")
            raise self._make_unmatched_error(node, rf"\end{{{self._get_text(node.arguments[0])}}}")
        elif name == "\\" and not node.option and self.tex.startswith("[", node.end):
            raise _make_error(node, "takes a `[` directly after it for a length. Add a space")
        elif name == "tag" and self.scopes and _UNTAGGABLE_CLOSER.match(self.scopes[-1].closer):
            closer = self.scopes[-1].closer
            raise _make_error(node, f"can't stand here. Move it past the `{closer}`")
        elif name in _TABLE_COMMANDS and not self._has_columns():
            raise _make_error(node, "belongs in an `array`, outside any braces")

    def _get_text(self, group: Group) -> str:
        return self.tex[group.inner_start : group.inner_end]

    def _check_command(self, node: Command) -> None:
        signature = MATHJAX_SIGNATURES.get(node.name)
        if signature:
            self._check_arguments(node, signature, node.end)
        elif signature is None:
            if len(self.problems) < _MAX_UNKNOWN_COUNT:
                message = describe_unknown_command(node.name)
                self.problems.append(Problem("unknown-command", message, node.start, node.name_end))
            self.check_row(node.arguments)

    def _check_environment(self, node: Environment) -> None:
        name = node.name
        start = self.tex.index("{", node.start) + 1
        end = start + len(name)
        if name not in ENVIRONMENT_SIGNATURES and len(self.problems) < _MAX_UNKNOWN_COUNT:
            message = describe_unknown_environment(name)
            self.problems.append(Problem("unknown-command", message, start, end))
        if _TOP_LEVEL_ENVIRONMENT.fullmatch(name):
            if self.has_top_level_environment:
                message = f"`{name}` must be its formula's only such environment. Use `aligned`"
                raise _TexSyntaxError(message, start, end)
            self.has_top_level_environment = True
        self._check_arguments(node, ENVIRONMENT_SIGNATURES.get(name, ""), end + 1)
        has_columns = name not in _ONE_COLUMN_ENVIRONMENTS
        self._check_scope(node, _Scope(rf"\end{{{name}}}", node, has_columns))

    def _check_arguments(self, node: Command | Environment, signature: str, end: int) -> None:
        """`end` is the offset at which a missing argument should be."""
        if node.option and not node.option.is_closed:
            raise _make_error(node, "has a `[` that is never closed. Add `]`")
        if node.option and node.name.startswith(("sqrt", "x")):  # other options are not math
            self._check_scope(node.option, _Scope("]", node))
        kinds = signature.replace("o", "").replace("s", "")
        for kind, argument in zip(kinds, node.arguments, strict=False):
            self._check_argument(node, kind, argument)
        if missing_kinds := kinds[len(node.arguments) :]:
            is_absent = self.tex[end:].lstrip()[:1] in "}"
            default = "lacks an argument. Add it, in braces" if is_absent else _NEEDS_BRACES
            raise _make_error(node, _REQUIREMENTS.get(missing_kinds[0], default))

    def _check_argument(self, owner: Command | Environment, kind: str, argument: Group) -> None:
        if kind in _REQUIREMENTS:
            if not self._is_valid_literal(owner.name, kind, argument):
                raise _make_error(owner, _REQUIREMENTS[kind])
        elif kind in "rt":
            if not argument.is_closed:
                raise _make_error(owner, "has a `{` that is never closed. Add `}`")
            if kind == "t":
                self._check_text(owner, argument)
        elif argument.is_delimited:
            self._check_scope(argument, _Scope("}", owner, has_columns=kind == "g"))
        elif _is_valid_bare_argument(owner.name, argument.children[0]):
            self.check_row(argument.children)
        else:
            raise _make_error(owner, _NEEDS_BRACES)

    def _is_valid_literal(self, name: str, kind: str, argument: Group) -> bool:
        text = self._get_text(argument)
        if kind == "d":
            is_bare = name in ("left", "middle", "right")  # the others also accept braces
            is_valid = text.strip() in commands.DELIMITERS and not (
                is_bare and argument.is_delimited
            )
        else:
            is_valid = kind == "v" or bool(_LENGTH.fullmatch(text))
        return is_valid and argument.is_closed

    def _check_text(self, owner: Command | Environment, parent: TexNode) -> None:
        """Check the text-mode children of `parent`, and the formulas among them."""
        self._enter_level(owner)
        for item in split_embedded_math(get_children(parent)):
            if isinstance(item, EmbeddedMath):
                if item.closer is None:
                    message = (
                        "this starts math inside text. Close it, or write `\\$` for a dollar sign"
                    )
                    raise _TexSyntaxError(message, item.opener.start, item.opener.end)
                outer_scopes, self.scopes = self.scopes, []
                self.check_row(item.nodes)
                self.scopes = outer_scopes
            elif isinstance(item, Command | Environment) and item.name not in _TEXT_MODE_COMMANDS:
                _check_text_command(owner.name, item)
            elif isinstance(item, Group):
                self._check_text(owner, item)
        self.depth -= 1


def _check_text_command(owner_name: str, node: Command | Environment) -> None:
    is_escape = node.name in ESCAPED_CHARACTERS
    if not (is_escape and owner_name in TEXT_COMMANDS):  # see `move_escapes_to_math_mode`
        token = get_token(node)
        remedy = f"Write `{node.name}`" if is_escape else "Move it outside"
        message = f"inside `\\{owner_name}`, Anki shows `{token}` with its backslash. {remedy}"
        raise _TexSyntaxError(message, node.start, node.start + len(token))


def _is_valid_bare_argument(owner_name: str, node: TexNode) -> bool:
    """MathJax takes one token as an unbraced argument, without that token's own arguments."""
    if isinstance(node, Command):
        is_symbol = not MATHJAX_SIGNATURES.get(node.name) and node.name not in _STRUCTURAL_COMMANDS
        return is_symbol or (owner_name, node.name) == ("sqrt", "frac")
    return get_token(node) not in ("#", r"\begin")


def _add_script(node: TexNode, scripts: str, mark: str) -> str:
    if mark == "'" and scripts.endswith("'"):
        return scripts
    # Primes are a superscript, which only a `^` directly after them can extend.
    if "_" in scripts if mark == "_" else "^" in scripts or "'" in scripts[:-1]:
        kind = "subscript" if mark == "_" else "superscript"
        raise _make_error(node, f"gives one base a second {kind}. Group them with braces")
    return scripts + mark


def _require_script(mark: TexNode, operand: TexNode | None) -> TexNode:
    """Return `operand`, the node after `mark`, if it is valid as a script."""
    token = get_token(operand) if operand else "}"
    name = token[1:] if token[0] == "\\" else None
    if not operand or token in ("}", "^", "_", "&", "'") or name in _CLOSING_COMMANDS:
        raise _make_error(mark, "needs something after it. Add it, in braces")
    if name in commands.NEEDS_BRACES_AS_SCRIPT or name == "begin":
        raise _make_error(operand, "needs braces around it, as a script")
    return operand


def _require_operator(limits_command: TexNode, previous: Characters) -> None:
    if previous.text.isascii():
        raise _make_error(limits_command, "belongs directly after an operator, such as `\\sum`")
