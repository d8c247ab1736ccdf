"""The lists in which an answer states values of a variable, or conditions on it."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.parser.tokens import CLOSERS
from flashgen.algebra.sets import EMPTY_SET, is_set_or_pair, list_set_interpretations
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Location

REJECTION = Phrase(
    r"reject\w*|discard\w*|extraneous|spurious|invalid|impossible|exclu\w+|only|survives?|fails?"
    r"|not|cannot|\w+n't|no|but|however|neither|undefined|outside|ignor\w+|dropp?\w*|candidates?"
    r"|trial|guess\w*|bisect\w+|iterat\w+|nur|nicht|kein\w*|entfällt|scheinlösung|seule?|pas"
    r"|rejet\w+"
    r"|s[oó]lo|descart\w+|舍去?|增根|不|✗|❌"
)
_OR = r"or|oder|ou|o|u|或者?|∨|∪"
_AND = r"and|und|sowie|et|y|e|∧|[和且与、]"
_MULTIPLICITY = r"\((?:twice|double|repeated|multiplicity|doppelt)[^)]*\)"
_SEPARATOR = rf"(?:{_MULTIPLICITY}|[ ,;\\]|(?P<or>{_OR})|{_AND}|(?<= )-(?= ))*"
_EXCEPT = r"[ ,]*(?:except|excluding|other than|außer|sauf|excepto)(?: for| at)? ?"
_INTRODUCTION = (
    r"(?:\A|[.,:;⇒→⟹⇔∴]|\A-|\b(?:so|w?hence|thus|therefore|then|giv(?:es?|ing)|get|yields?|find"
    r"|have"
    r"|obtain|leaves|means|roots?|solutions?|zeros?|answer|are|is|or|and|only|i\.e\.|also|somit"
    r"|folgt|oder|und|sind|ist|donc|d'où|sont|est|soit|luego|entonces|son|es)|[得以为是即故]) ?\Z"
)
_OTHER_SUBJECT = (
    r"\b(?:axis|vertex|asymptote|sum|product|discriminant|check|domain|needs?)\b[^.]*\Z"
)
_SOLUTION_NOUN = r"(?:sol[uv]|root|zero|answer|value|interval|lösung|nullstelle|ra[cí])[^.]*\Z"
_SIDE_CONDITION = (
    r"(?:\(|\b(?:for|if|when|where|with|at|as|since|because|provided|assuming|unless|try|e\.g\."
    r"|like"
    r"|requires?|note|that|für|mit|wenn|bei|pour|avec|si|para|con))[^.,;]{0,12}\Z"
)
_CONCLUSION = r"(?:\b(?:so|hence|thus|therefore|only|giv\w+)\b|[⇒→])[^.]{0,20}\Z"
_END = r" ?(?:\Z|[.,;:!(—–✓⇒→]|[^\W\d])"
_TRAILING_REJECTION = (
    r" ?(?:is |are |must be )?(?:an )?(?:extraneous|rejected|not |invalid|fails|does ?n|entfällt)"
)
_NO_SOLUTION = (
    r"no (?:real )?(?:solutions?|roots?|zeros?)|inconsistent|keine (?:reellen? )?lösung(?:en)?"
    r"|(?:pas de|aucune) solution|(?:sin|no tiene|no hay) soluci[oó]n|无(?:实数?)?[解根]|empty set"
)
_ALL_REALS = (
    r"(?:all|every|any) real(?:s| numbers?)?|alle reellen zahlen|tous les réels"
    r"|todos los (?:números )?reales|全体实数"
)


class Entry(Struct, frozen=True):
    """`part` is a value, a set or a condition. `connective` joins it to the previous entry."""

    statement: Statement
    part: Expression
    connective: str = "∧"

    @property
    def values(self) -> list[Expression] | None:
        """Return None for a condition or an infinite set."""
        if isinstance(self.part, nodes.FiniteSet):
            items = self.part.operands
        elif isinstance(self.part, nodes.Relation) or is_set_or_pair(self.part):
            return None
        else:
            items = (self.part,)
        return list(dict.fromkeys(nodes.choose_sign(it, sign) for it in items for sign in (1, -1)))


class SolutionList(Struct, frozen=True):
    """Consecutive entries, with the answer's words before and after them."""

    entries: list[Entry]
    before: str
    after: str

    @property
    def statements(self) -> list[Statement]:
        return [entry.statement for entry in self.entries]

    @property
    def values(self) -> list[Expression]:
        return [value for entry in self.entries for value in entry.values or ()]

    @property
    def is_finite(self) -> bool:
        return all(entry.values is not None for entry in self.entries)

    @property
    def is_labeled(self) -> bool:
        return bool(self.entries[0].statement.operators)

    @property
    def is_offered(self) -> bool:
        """Return whether the words around it present it as a result."""
        before = self.before[-80:]
        is_other = re.search(_OTHER_SUBJECT, before) and not re.search(_CONCLUSION, before)
        is_whole = all(it.is_start_complete and it.is_end_complete for it in self.statements)
        is_introduced = compile_pattern(_INTRODUCTION).search(before)
        is_other = is_other or (
            not self.is_labeled
            and re.search(r"(?:\b(?:is|are|ist|est|es)|[a-z]:) ?\Z", before)
            and not re.search(_SOLUTION_NOUN, before)
        )
        is_confirmed = before.endswith("both ") and re.match(
            r" (?:satisfy|work|are solutions)", self.after
        )
        is_result = is_introduced and not is_other and re.match(_END, self.after)
        return bool(
            is_whole
            and (
                is_result
                or (
                    is_confirmed
                    and self.is_labeled
                    and "." not in self.after[:-1]
                    and "original" in self.after
                )
            )
        )

    @property
    def is_closing(self) -> bool:
        """Return whether it names the variable, ends the answer and is no side condition."""
        is_last = not re.search(rf"[^\W_]|{PLACEHOLDER}", self.after)
        is_remark = REJECTION.is_in(self.before) or re.search(_SIDE_CONDITION, self.before)
        return self.is_labeled and is_last and not is_remark

    @property
    def is_rejected_afterwards(self) -> bool:
        return bool(re.match(_TRAILING_REJECTION, self.after))

    @property
    def location(self) -> Location:
        return get_combined_location(self.statements)

    def drop_exclusions(self) -> "SolutionList":
        """In `x = 5, x ≠ 2`, the exclusion only recalls the domain."""
        return replace(
            self, entries=[it for it in self.entries if "≠" not in it.statement.operators]
        )

    def split_at_commas(self) -> "SolutionList | None":
        """Read `3,5` as two values, and not as one numeral. Return None without such a comma."""
        texts = [it.get_text(it.operands[-1]) for it in self.statements]
        spaced, count = re.subn(r"(?<=\d),(?=\d)", " , ", " , ".join(texts))
        if not count or any(
            CLOSERS.keys() - {"{"} & {*it.clause.tokens[-1]} for it in self.statements
        ):
            return None
        return replace(
            self, entries=[Entry(self.statements[0], parse_expression(rf"\{{{spaced}\}}"))]
        )

    def list_sets(self, variable: str) -> list[Expression]:
        connectives = [entry.connective for entry in self.entries[1:]]
        return list_set_interpretations([it.part for it in self.entries], connectives, variable)


def get_combined_location(statements: Sequence[Statement]) -> Location:
    first, text = statements[0], ", ".join(it.text for it in statements)
    return Location(first.field_name, first.field, first.start, statements[-1].end, text)


def list_solution_lists(model: NoteModel, variable: str) -> list[SolutionList]:
    lists: list[SolutionList] = []
    asks_for_intercepts = "x-intercept" in model.question.words
    previous, is_skipped = None, False
    for statement in model.answer.statements:
        part = _read_part(statement, variable)
        if (
            asks_for_intercepts
            and isinstance(part, nodes.Tuple)
            and part.operands[1:] == (nodes.ZERO,)
        ):
            part = part.operands[0]
        before, after = model.answer.split_at(statement)
        gap = before[len(model.answer.split_at(previous)[0]) + 1 :] if previous else "."
        separator = compile_pattern(_SEPARATOR).fullmatch(gap)
        continues_other_list = separator and is_skipped and not statement.operators
        separator = None if is_skipped else separator
        previous, is_skipped = statement, not part or bool(continues_other_list and gap.strip())
        if part is None or is_skipped:
            continue
        is_value = not (statement.operators or is_set_or_pair(part))
        last = lists[-1].entries[-1].part if lists else None
        follows_exclusion = separator and isinstance(last, nodes.Relation) and "≠" in last.operators
        is_exception = re.search(rf"{_EXCEPT}\Z", before[-30:])
        if (is_value and follows_exclusion) or (is_exception and Entry(statement, part).values):
            part = nodes.make_relation(nodes.Symbol(variable), "≠", part)
        is_new_row = not gap.strip() and "," not in statement.clause.separator
        is_step = is_new_row and not re.search(r"_|⎵", statement.text + statement.clause.separator)
        if (separator and not is_step) or (lists and re.fullmatch(_EXCEPT, gap)):
            entry = Entry(statement, part, "∨" if separator and separator["or"] else "∧")
            lists[-1] = SolutionList([*lists[-1].entries, entry], lists[-1].before, after)
        else:
            before = re.sub(rf"(?:{_ALL_REALS}).{{0,4}}?{_EXCEPT}\Z", "", before)
            lists.append(SolutionList([Entry(statement, part)], before, after))
    return lists


def _read_part(statement: Statement, variable: str) -> Expression | None:
    operands, operators = statement.operands, set(statement.operators)
    symbol, last = nodes.Symbol(variable), operands[-1]
    if isinstance(last, nodes.Unparsed) or statement.clause.modulus:
        return None
    if not operators:
        is_general = "π" in statement.clause.tokens[0] or nodes.contains_node(last, nodes.Degrees)
        names = collect_names(last) - set("kn" * is_general)
        return None if names or isinstance(last, nodes.Quantity) else last
    if operators <= nodes.INEQUALITY_OPERATORS:
        others = [it for it in operands if it != symbol]
        is_solved = len(others) == len(operands) - 1 and not collect_names(*others)
        return statement.clause.expression if is_solved else None
    head = get_defined_name(operands[0])
    is_variable = re.fullmatch(rf"{re.escape(variable)}(?:_[\d,/±+-]+)?", head)
    if variable in collect_names(last) or not operators <= {"=", "≈", "∈"}:
        return None
    is_solution_set = head[:1] in ("L", "S", "D") and is_set_or_pair(last)
    return last if is_variable or is_solution_set else None


def find_set_in_words(model: NoteModel) -> tuple[Expression, Location] | None:
    """Find "no solution" or "all real numbers" in the answer's last sentence."""
    outcomes: dict[Expression, str] = {EMPTY_SET: _NO_SOLUTION, nodes.REAL_NUMBERS: _ALL_REALS}
    if not (outcome := find_outcome(model, outcomes)):
        return None
    stated, is_affirmed, location = outcome
    rest = model.answer.text[location.end :]
    has_relation = any(it.operators for it in model.answer.statements if it.end > location.end)
    is_final = not (has_relation or re.search(r"[=<>≤≥≠\d]", rest))
    is_opening = location.start < 12 and re.match(r"\W*?[.:;(,—]", rest) and stated == EMPTY_SET
    return (stated, location) if is_affirmed and (is_final or is_opening) else None
