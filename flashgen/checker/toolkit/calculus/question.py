"""Parses a question's functions, points and intervals, and records what was not parsed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.context import Context
from flashgen.algebra.environment import (
    collect_dependencies,
    collect_free_names,
    collect_names,
    get_defined_name,
    get_parameters,
)
from flashgen.algebra.evaluator import ANGLE_CHOICE
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.names import VECTOR_MARK
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER, Match, Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.calculus import vocabulary
from flashgen.checker.toolkit.numerals import NUMBER_WORD, find_number_word
from flashgen.checker.toolkit.step_limits import limit_ambiguous_claim
from flashgen.checker.toolkit.wording import contains_words

Item = TypeVar("Item")

MINUS_INFINITY = nodes.Negation(nodes.INFINITY)
REAL_LINE = nodes.Interval(MINUS_INFINITY, nodes.INFINITY, False, False)
_MAX_UNKNOWN_WORD_COUNT = 1
_MAX_TERSE_WORD_COUNT = 5
_MAX_UNKNOWN_CHINESE_COUNT = 8
_MAX_STATEMENT_COUNT = 30
_MAX_ANSWER_STATEMENT_COUNT = 12
_ANCHOR = nodes.Number("0.37")
_NO_WORDS = Phrase("(?!)")
_RESPECT = (
    r"(?:with respect to|w\.?r\.?t\.?|nach|par rapport à|(?:con )?respecto (?:a|de)|对) ?"
    r"(?:{symbol}|(?P<letter>[a-zθ])\b)"
)
_BOUNDS = (
    r"(?:from|between|von|zwischen|entre|de|desde|从) ?{low} ?(?:to|and|bis|und|et|à|y|a|hasta|到)"
    r" ?{high}"
)
_INTERVAL_INTRODUCTION = r"(?:\bon|over|\bin|interval\w*|domain|auf|sur|dans|区间):? ?\Z"


class Function(Struct, frozen=True):
    """A function of one variable. `name` is empty for a bare expression, and `text` is its TeX."""

    body: Expression
    variable: str
    name: str = ""
    text: str = ""
    is_relative: bool = False  # it is known up to a constant only

    @property
    def symbol(self) -> nodes.Symbol:
        return nodes.Symbol(self.variable)

    @property
    def is_discrete(self) -> bool:
        """The variable's name suggests that it is an integer."""
        return self.variable in ("n", "k", "m", "N")

    def substitute_point(self, point: Expression) -> Expression:
        return nodes.Substitution(self.body, self.variable, (point,))

    def differentiate(self, order: int = 1) -> "Function":
        body = self.body
        for _ in range(order):
            body = nodes.Derivative(body, self.variable)
        return replace(self, body=body)

    def integrate(self, interval: nodes.Interval) -> Expression:
        return nodes.Integral(self.body, self.variable, (interval.low, interval.high))

    def replace_body(self, body: Expression) -> "Function":
        return replace(self, body=body)


def get_value(statement: Statement) -> Expression:
    return nodes.strip_unit(statement.operands[-1])


def match_statements(passage: Passage, accepts: Callable[[Statement], object]) -> str:
    """Return a pattern for the placeholder of any accepted statement."""
    accepted = (it for it in passage.statements[:_MAX_STATEMENT_COUNT] if accepts(it))
    return "|".join(passage.words[len(passage.split_at(it)[0])] for it in accepted) or "(?!)"


def get_pair(node: Expression) -> tuple[Expression, Expression] | None:
    """Return the coordinates if `node` has the form `(a, b)`."""
    node = nodes.get_default_parse(nodes.strip_unit(node))
    is_pair = isinstance(node, nodes.Tuple) and node.bracket == "(" and len(node.operands) == 2
    return (nodes.get_children(node)[0], nodes.get_children(node)[1]) if is_pair else None


def read_interval(node: Expression) -> nodes.Interval | None:
    node = nodes.get_default_parse(nodes.strip_unit(node))
    if isinstance(node, nodes.Tuple) and len(node.operands) == 2:
        is_closed = node.bracket == "["
        return nodes.Interval(node.operands[0], node.operands[1], is_closed, is_closed)
    if node == nodes.REAL_NUMBERS:
        return REAL_LINE
    return node if isinstance(node, nodes.Interval) else None


def read_inequality(statement: Statement, subjects: Sequence[Expression]) -> nodes.Interval | None:
    """Read `a < x ≤ b`, `x > a` or `x ∈ [a, b]`, in which `x` is one of `subjects`."""
    operands, operators = [*map(nodes.strip_unit, statement.operands)], [*statement.operators]
    if operators == ["∈"] and operands[0] in subjects:
        return read_interval(operands[1])
    if operators and set(operators) <= {">", "≥"}:
        operands, operators = operands[::-1], [{">": "<", "≥": "≤"}[it] for it in operators[::-1]]
    if not operators or not set(operators) <= {"<", "≤"}:
        return None
    if len(operands) == 2 and operands[0] in subjects:
        operands, operators = [MINUS_INFINITY, *operands], ["<", *operators]
    elif len(operands) == 2:
        operands, operators = [*operands, nodes.INFINITY], [*operators, "<"]
    if len(operands) != 3 or operands[1] not in subjects:
        return None
    return nodes.Interval(operands[0], operands[2], operators[0] == "≤", operators[1] == "≤")


class Question:
    """Each `take` method marks what it returns as read. What stays unread is an ambiguity."""

    def __init__(self, model: NoteModel, known_words: Phrase = _NO_WORDS) -> None:
        self.model, self.passage = model, model.question
        self.context: Context = replace(
            model.context, choices={**model.context.choices, ANGLE_CHOICE: 0}
        )
        self.unread = list(self.passage.statements)
        self._known_words = known_words
        self._spans: list[tuple[int, int]] = []
        if precision := self.passage.search(vocabulary.PRECISION):
            self.mark_read(precision["digits"])
        self.mark_read(
            *(it for it in self.unread if it.is_plain and it.text in ("l'", "L'"))
        )  # Hôpital

    def mentions(self, words: str) -> bool:
        return contains_words(words, self.passage.words)

    def mark_read(self, *statements: Statement) -> None:
        self.unread = [it for it in self.unread if it not in statements]

    def take_match(self, pattern: str) -> Match | None:
        """Return the first match of `pattern` whose statements are all unread."""
        for match in self.passage.find_all(rf"(?<![a-zß-ÿ])(?:{pattern})"):
            is_new = (match.start, match.end) not in self._spans
            if is_new and all(it in self.unread for it in match.get_all()):
                self._spans.append((match.start, match.end))
                self.mark_read(*match.get_all())
                return match
        return None

    def take_all(self, read: Callable[[Statement], Item | None]) -> list[Item]:
        found = {it: item for it in self.unread if (item := read(it)) is not None}
        self.mark_read(*found)
        return list(found.values())

    def take_first(self, read: Callable[[Statement], Item | None]) -> Item | None:
        for statement in self.unread:
            if (item := read(statement)) is not None:
                self.mark_read(statement)
                return item
        return None

    def take_variable(self) -> str:
        """Read "with respect to t"."""
        if not (match := self.take_match(_RESPECT)):
            return ""
        symbol = match.get("symbol")
        return min(collect_names(*symbol.operands), default="") if symbol else match.get_words()[-1]

    def take_functions(self, variable: str = "") -> list[Function]:
        """Return the functions that no other one is defined by."""
        found = {s: it for s in self.unread if (it := self._read_function(s, variable))}
        self.mark_read(*found)
        self.context = self.context.undefine(*(it.variable for it in found.values()))
        used = collect_dependencies([it.body for it in found.values()], self.context.definitions)[0]
        functions = [it for it in found.values() if it.name not in used]
        mentioned = {it.name for it in functions if self._take_mentions(it)}
        self.take_all(lambda it: _is_constant_definition(it, used) or None)
        if len(functions) > 1 == len(mentioned) and all(it.name for it in functions):
            return [it for it in functions if it.name in mentioned]
        return functions

    def take_function(self, variable: str = "") -> Function | None:
        functions = self.take_functions(variable)
        return functions[0] if len(functions) == 1 else None

    def take_function_or_derivative(self) -> Function | None:
        """From `f'(x) = …`, return an antiderivative, whose values mean nothing."""

        def read_derivative(statement: Statement) -> Function | None:
            head, body = statement.operands[0], get_value(statement)
            is_derivative = isinstance(head, nodes.Call) and head.derivative_order == 1
            if not is_derivative or statement.operators != ("=",) or collect_names(body) != {"x"}:
                return None
            return Function(
                nodes.Integral(body, "x", (_ANCHOR, nodes.Symbol("x"))), "x", is_relative=True
            )

        return self.take_function() or self.take_first(read_derivative)

    def _take_mentions(self, function: Function) -> bool:
        """Read `f`, `f(x)`, `y = f(x)`, `f: ℝ → ℝ` and `x`. Return whether `f` is among them."""
        forms = [nodes.Symbol(function.name), nodes.Call(function.name, (function.symbol,))]
        allowed = [*forms, function.symbol, nodes.Symbol("y"), nodes.REAL_NUMBERS]
        mentions = [it for it in self.unread if all(x in allowed for x in it.operands)]
        self.mark_read(*(it for it in mentions if it.operators or it.operands[0] == forms[1]))
        return any(it.operands[-1] in forms for it in mentions)

    def _read_function(self, statement: Statement, variable: str) -> Function | None:
        head, body, name = statement.operands[0], get_value(statement), ""
        if statement.operators == ("≅",) and isinstance(head, nodes.Symbol):  # x ↦ …
            variable, name = variable or head.name, "f"
        elif not set(statement.operators) <= {"=", ":="}:
            return None
        elif statement.operators and len(parameters := get_parameters(head)) == 1:
            assert isinstance(head, nodes.Call)
            variable, name = variable or parameters[0], head.function
        elif statement.operators and isinstance(head, nodes.Symbol):
            name = head.name
        elif statement.operators or isinstance(body, nodes.Symbol):
            return None
        if not _is_scalar_formula(body) or name in collect_names(body):
            return None
        if isinstance(body, nodes.Call) and get_parameters(body) and body.function not in FUNCTIONS:
            return None
        if any(_is_inverse(it, self.context) for it in nodes.walk(body)):
            return None
        formulas = {k: it for k, it in self.context.definitions.items() if collect_names(it.body)}
        names = collect_free_names([body], formulas)
        free = collect_free_names([body], self.context.definitions)
        usual = [it for it in "xtθ" if it in names] or [*(free or names)]
        if statement.is_plain and not name and not any(map(str.islower, names)):
            return None
        if not names or not (variable or len(usual) == 1 or usual[0] in "xt"):
            return None
        return Function(
            body, variable or usual[0], name, statement.get_text(statement.operands[-1])
        )

    def take_values(self, name: str) -> list[Expression]:
        """Read every `name = value`."""

        def parse_statement(statement: Statement) -> Expression | None:
            value = get_value(statement)
            is_value = statement.operators == ("=",) and name not in collect_names(value)
            return value if is_value and statement.operands[0] == nodes.Symbol(name) else None

        return self.take_all(parse_statement)

    def take_point(self, variable: str) -> Expression | None:
        """Read `x = a`, "at a", or the first coordinate of `(a, b)`."""
        values = self.take_values(variable)
        values += [pair[0] for pair in self.take_all(lambda it: get_pair(it.operands[-1]))]
        if not values and (
            match := self.take_match(r"(?:at|near|about|around|stelle|abscisse|en|bei) {point}")
        ):
            values = [get_value(match["point"])]
        if not values and self.take_match("at the origin|at zero"):
            values = [nodes.ZERO]
        if len(set(values)) > 1:
            self.unread += self.passage.statements[:1]
        return values[0] if values else None

    def take_interval(self, variable: str) -> nodes.Interval | None:
        """Read `[a, b]`, `a ≤ x ≤ b`, `x > a` or "from a to b"."""

        def parse_statement(statement: Statement) -> nodes.Interval | None:
            if statement.operators:
                return read_inequality(statement, [nodes.Symbol(variable)])
            before = self.passage.split_at(statement)[0]
            is_point = get_pair(statement.operands[0])
            if is_point and not re.search(_INTERVAL_INTRODUCTION, before):
                return None
            return read_interval(statement.operands[0])

        for match in self.passage.find_all(_BOUNDS):
            ends = match["low"], match["high"]
            is_bound = (not it.operators or it.operands[0] == nodes.Symbol(variable) for it in ends)
            low, high = map(get_value, ends)
            if all(is_bound) and variable not in collect_names(low, high):
                self._spans.append((match.start, match.end))
                self.mark_read(*ends)
                return nodes.Interval(low, high, True, True)
        return self.take_first(parse_statement)

    def take_assumptions(self) -> None:
        """Read inequalities such as `a > 0`, which restrict the sampled points."""

        def parse_statement(statement: Statement) -> Expression | None:
            is_inequality = (
                statement.operators and set(statement.operators) <= nodes.INEQUALITY_OPERATORS
            )
            return statement.clause.expression if is_inequality else None

        assumptions = [*self.context.assumptions, *self.take_all(parse_statement)]
        self.context = replace(self.context, assumptions=assumptions)

    def find_ambiguity(self) -> str:
        unread = [it for it in self.unread if it.operators or not _is_name(get_value(it))]
        if unread:
            return f"`{unread[0].text}` in the question may change what is asked"
        reversals = self.passage.find_all(vocabulary.REVERSAL)
        if any(
            all(it.end <= start or end <= it.start for start, end in self._spans)
            for it in reversals
        ):
            return "the question may give the result, and ask for the function"
        words = self.passage.words
        for start, end in self._spans:
            words = words[:start] + " " * (end - start) + words[end:]
        words = self._known_words.pattern.sub(" ", re.sub(vocabulary.REMARK, " ", words))
        changing = vocabulary.GOAL_CHANGING.pattern.findall(words)
        # A sentence that only introduces a formula may describe it in any words.
        *earlier, last = re.split(r"\.(?= .)", vocabulary.NEUTRAL.pattern.sub(" ", words))
        asking = " ".join([*(it for it in earlier if not re.search(PLACEHOLDER, it)), last])
        unknown = re.findall(r"[a-zß-ÿа-я]+", asking)
        changing += [it for it in unknown if f"of the {it} of " in self.passage.words]
        changing += [it for it in unknown if f"{it} of the " in self.passage.words]
        is_terse = len(self.passage.words.split()) <= _MAX_TERSE_WORD_COUNT
        if changing or len(unknown) > (0 if is_terse else _MAX_UNKNOWN_WORD_COUNT):
            return f'"{(changing or unknown)[0]}" in the question may change what is asked'
        is_long = len(re.findall("[一-鿿]", words)) > _MAX_UNKNOWN_CHINESE_COUNT
        return "the question has other conditions" if is_long else ""


def take_pieces(question: Question) -> Function | None:
    """Read a piecewise function in words: "f(x) = … for x < 1, and … for x ≥ 1"."""
    pattern = r"{value},? (?:for|if|when) {condition}"
    pieces = [(it["value"], it["condition"]) for it in question.passage.find_all(pattern)]
    if len(pieces) < 2 or any(collect_names(*it.operands) != {"x"} for _, it in pieces):
        return None
    question.mark_read(*(it for piece in pieces for it in piece))
    parts = (x for value, it in pieces for x in (get_value(value), it.clause.expression))
    return Function(nodes.Piecewise(tuple(parts)), "x")


def read_count(node: Expression) -> int:
    """Return the small whole number that `node` is, or else 0."""
    digits = node.digits if isinstance(node, nodes.Number) else ""
    return int(digits) if re.fullmatch(r"\d{1,4}", digits) else 0


def take_count(question: Question, noun: str, name: str = "") -> int:
    """Read "4 strips", "four strips" or `name = 4`. Return 0 if there is no count."""
    if match := question.take_match(rf"(?:{{count}}|(?P<word>one|{NUMBER_WORD})) (?:{noun})"):
        return find_number_word(match.get_words("word")) or read_count(get_value(match["count"]))
    return max(map(read_count, question.take_values(name)), default=0)


def take_order(question: Question) -> int:
    """Read one ordinal, such as "second" or "3rd". Return 0 if there is none."""
    if match := question.take_match(r"{order} ?-?(?:st|nd|rd|th|阶|\. (?=[aog]))"):
        return read_count(get_value(match["order"]))
    matches = (question.take_match(rf"(?:{it})(?![a-z]| principles)") for it in vocabulary.ORDINALS)
    return next((index + 1 for index, match in enumerate(matches) if match), 0)


def _is_inverse(node: Expression, context: Context) -> bool:
    """Return whether `node` is `f^{-1}` of a defined function, which is parsed as a power."""
    if not isinstance(node, nodes.Power) or node.exponent != nodes.make_integer(-1):
        return False
    definition = context.definitions.get(get_defined_name(node.base))
    return bool(definition and definition.parameters)


def _is_name(node: Expression) -> bool:
    """Return whether `node` only names something, as `c` and `L(x)` do."""
    is_function = isinstance(node, nodes.Call) and get_parameters(node) and "^" not in node.function
    return bool(is_function) or isinstance(node, nodes.Symbol)


def _is_scalar_formula(body: Expression) -> bool:
    excluded = (
        nodes.Unparsed, nodes.Tuple, nodes.Matrix, nodes.Transpose, nodes.Statistic,
        nodes.Interval, nodes.SetBuilder, nodes.SetOperation, nodes.FiniteSet,
    )  # fmt: skip
    is_scalar = isinstance(body, nodes.Piecewise) or not nodes.contains_node(body, excluded)
    return is_scalar and VECTOR_MARK not in "".join(collect_names(body))


def _is_constant_definition(statement: Statement, used: Mapping[str, object]) -> bool:
    head = statement.operands[0]
    return statement.operators == ("=",) and isinstance(head, nodes.Symbol) and head.name in used


def _is_remark(answer: Passage, statement: Statement) -> bool:
    before, after = answer.split_at(statement)
    start, end = (
        re.split(r"[.;:()⇒]|\b(?:so|and|but|hence)\b", before)[-1],
        re.split(r"[.;:()]|, (?!plus|together)", after)[0],
    )
    is_bracketed = re.search(rf"{PLACEHOLDER}.*\((?:[a-z]+ ){{2}}[^()]*\Z", before)
    is_operand = re.search(
        r"\b(?:differentiate|integrate|multiply by|divide by|add|subtract) \Z", before
    )
    return bool(is_bracketed or is_operand) or vocabulary.DIGRESSION.is_in(f"{start} {end}")


def _find_ambiguity(question: Question, claim: Claim) -> str:
    is_long = len(question.model.answer.statements) > _MAX_ANSWER_STATEMENT_COUNT
    if is_long and r"\boxed" not in claim.location.text:
        return "the answer is too long to tell which formula is its result"
    if any(_is_remark(question.model.answer, it) for it in claim.covers):
        return "a formula of the answer may be a remark, and not its result"
    return question.find_ambiguity()


def define_task(
    name: str,
    summary: str,
    phrases: Mapping[str, str],
    generate_claims: Callable[[Question], Iterable[Claim]],
    examples: Sequence[Example],
    known_words: str = "",
) -> Task:
    """Return a task whose claims are ambiguous if a part of the question was not read.

    `known_words` is a pattern of further words that do not change the goal.
    """
    phrase = Phrase("|".join(filter(None, (*phrases.values(), known_words))))

    def generate_ambiguous_claims(model: NoteModel) -> Iterator[Claim]:
        if len(model.question.statements) <= _MAX_STATEMENT_COUNT:
            question = Question(model, phrase)
            for claim in list(generate_claims(question)):
                ambiguity = claim.ambiguity or _find_ambiguity(question, claim)
                yield limit_ambiguous_claim(replace(claim, ambiguity=ambiguity))

    return Task(name, summary, phrases, generate_ambiguous_claims, examples)
