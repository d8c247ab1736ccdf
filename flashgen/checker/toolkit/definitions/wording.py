"""Whether a question asks for a named formula and for nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from flashgen.algebra.expression import Quantity, Series, contains_node
from flashgen.algebra.parser.tokens import LETTERS_PREFIX, TEXT_PREFIX
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER, Passage
from flashgen.analysis.statement import Statement
from flashgen.checker.definitions.index import find_match, iterate_matches, parse_words
from flashgen.checker.definitions.keywords import find_keywords
from flashgen.checker.definitions.matching import list_variants
from flashgen.checker.definitions.table import Entry, find_entries, load_entries

# Words that change no formula. Their regular inflections count too.
_FILLERS = parse_words("""
    what is are the of for in on to and with its as by from at if when that has have how does you we
    state give given write down define definition recall express expression formula formulae
    equation law rule theorem identity inequality function form closed general term compute
    computation calculate calculation find value say standard usual magnitude loss score one apply
    any all about approximately yield single between two itself use case discrete activation model
    classifier mathematical determine evaluate obtain get work out name show quote which where there
    their this these was were been can will would should must let suppose consider then now here
    please our your written read look like into denote called known just simply namely hence thus
    equal relate relationship relation basic common exact explicit symbol notation corresponding
    result answer respectively such via neglect ignore according approximate overall much many large
    big need over number training example sample data observation vector logit input output make
    derive derivation briefly typical classic set take remember test therefore they them through
    hertz actually really exactly usually normally generally commonly always meaning tell know want
    check see think explain describe happen going goes come put pick way thing something someone
    anyone people kind sort idea again also still simple quick quickly easy easiest enough able may
    might could did done doing having being own very quite mine his her whether while once provided
    long famous key main precise precisely formally formal full complete correct right proper
    statement word algebraically mathematically symbolically combine connect link made assumption
    depend involve appear help off using said stand student lecture course question remind me
    yourself got gotten turn
    characterise characterize decide problem arbitrary
    satisfy satisfies call procedure recipe summary defining
    solve identify measure parametrise parameterise parametrize parameterize distributed
""")
# Nouns that describe the inputs of a formula if they follow its name, as in "for a body of mass m".
SETTING = parse_words("""
    object body particle block ball stone car point mass radius length height distance speed
    velocity time angle charge current voltage constant temperature pressure density field force
    surface ground earth planet air vacuum ideal uniform simple moving side base parameter
    variable random iid independent population size mean variance deviation event probability
    distribution dataset feature weight label target prediction predicted class true layer matrix
    learning rate step estimate estimator coefficient real positive integer
""")
# Words with which an answer introduces its result.
DERIVATION = parse_words("""
    energy conserved conservation solve setting equate balance substitute rearrange newton second
    follow lead become zero total force kinetic potential since because differentiate integrate
    likelihood maximize maximise minimize minimise
""")
_MASK = "\x01"
_MAX_REORDERED_LENGTH = 120
# A subject, as in "Optics: Snell's law".
_HEADING = (
    r"\A\W*(?:(?:algebra|geometry|trig(?:onometry)?|calc(?:ulus)?|vectors?|multivariable|linear"
    r"|analysis|series|sequences|integration|differentiation|number|graph|set|theory|combinatorics"
    r"|counting|discrete|math(?:s|ematics)?|logic|probability|stat(?:istic)?s|hypothesis|testing"
    r"|inference|physics|mechanics|kinematics|dynamics|optics|waves|thermo(?:dynamics)?|fluids"
    r"|electromagnetism|electrostatics|magnetism|circuits|gravitation|ml|machine|deep|learning"
    r"|neural|networks|metrics?|evaluation|optimi[sz]ation|information|odes?|finance|algorithms"
    r"|preprocessing|numerical|methods|bounds|tail|review|reminder|quiz|exam|\x01) ?)+\**:"
)
# An introduction that ends like this is the reasoning for a formula, and not a condition on it.
_REASONING = (
    r"(?:\b(?:so|thus|hence|therefore|namely|gives|giving|yields|in other words|that is"
    r"|works out to)"
    r"|\A(?:it|you|we|this|that|subtract|divide|multiply|add|take)\b.{12,}[,:])"
    r"(?: (?:that|we get|you get))?,? ?\Z"
)
_CONDITION = r"\b(?:if|when|for|unless|assum\w+|in the case|instead|not|also|rolling|hollow)\b"
_UPDATE = "update|iteration|step"
# Fillers and setting words that change a result when they are combined.
_QUANTIFIER = (
    r"\bof two (?:particles|objects|bodies|blocks|balls|cars)\b|\b(?:one|single) step of"
    r"|\Atwo(?= \x01+:)"
)
_SUFFIXES = ("s", "es", "d", "ed", "ly", "ing")
_REQUEST = r"\b(?:what|find|how|give|compute|determine|calculate|derive|state)\b"
# "For symmetric A" is a condition, unlike "for a matrix A".
_NOT_ADJECTIVE = r"(?<!ic|ed|ar)(?<!ive|ous|ble|odd|nal)(?<!even|zero|unit)(?<!small|large|equal)"
_SYMBOL_DESCRIPTION = (
    rf"(?:(?<=[(,])|\b(?:with|and|for|of|from|about|given|at|carrying)\b)"
    rf"(?: ?\b(?!and\b)[a-z-]+\b){{1,3}}{_NOT_ADJECTIVE} +(?={PLACEHOLDER}|[b-zα-ω](?![\w'-]))"
)
_JUSTIFICATION = (
    rf"{_HEADING}"
    r"|\b(?:by|from|using) (?:[\w']+ ){1,2}(?:law|theorem|rule)|[\w']+ (?:law|theorem|rule) gives"
    r"|\bmean(?= ?\?| for| if| when| that| to)|\bsi units\b"
    r"|\bin order(?= to| \x01)|\(i (?:always|keep|can never) (?:forget|mix|remember)[^()]*\)"
    r"|\bdifference between(?= \x01)|\bassuming \S+ +is invertible"
    r"|\bis (?:estimated by|the (?:ratio|product|quotient)(?= *\Z))"
    r"|\b(?:makes?|set|write|builds?) up\b|\bwhatever\b[^.,]*|\bas long as\b[^.,]*"
    r"|\b(?:neglecting|ignoring|no|without) (?:drag|air resistance)|\bi\.i\.d\b|\bi\.e\b"
)
_CLAUSE_END = r"[.,;:(]|\b(?:as|where|with|so|which|then|because|since|and|is|wobei|où|donde)\b"
# In the rest of its sentence, these restrict or alter a formula.
_RESTRICTION = (
    r"\b(?:if|when|only|unless|otherwise|assum\w+|version|convention|units?|instead|divided|times"
    r"|plus|minus|per|up to|not|without|for (?!all|each|every|large|\W))\b"
)


class Wording(NamedTuple):
    """The words of a question, with each formula as lowercase text such as `p(a|b)`."""

    text: str
    spans: dict[Statement, range]

    @classmethod
    def from_passage(cls, passage: Passage) -> "Wording":
        text, spans = "", {}
        pieces = re.split(PLACEHOLDER, replace_hyphens(passage.words))
        for piece, statement in zip(pieces, passage.statements, strict=False):
            last = statement.operands[-1]
            unit = (
                last.unit.replace(" ", "") if statement.is_plain and type(last) is Quantity else ""
            )
            formula = format_statement(statement).removesuffix(unit).lower().replace("_", "")
            text += piece + formula
            spans[statement] = range(len(text) - len(formula), len(text))
        return cls(text + pieces[-1], spans)

    def list_unexplained(self, entries: Sequence[Entry]) -> list[Statement]:
        """Return the formulas that no pattern of `entries` covers."""
        masked = mask_patterns(self.text, list_patterns(entries))
        return [
            it for it, span in self.spans.items() if masked[span.start : span.stop].strip(_MASK)
        ]

    def find_entries(self, definitions: Sequence[tuple[str, str]]) -> list[tuple[str, Entry]]:
        """Return the named entries. Another word order counts only if it explains every word."""
        named = find_entries(self.text, definitions)
        entries = [entry for _, entry in named]
        if named and (entries[0].is_own or not self.find_ambiguity(entries)):
            return named
        # The bounds of a sum select one of the accepted forms.
        if len(self.text) > _MAX_REORDERED_LENGTH or any(
            contains_node(it.operands[0], Series) for it in self.spans
        ):
            return named
        table, text = load_entries(), self.text
        return [
            (key, table[key])
            for key in table.find_names_by_keywords(text, list_content_words(text))
            if all(find_match(it, text) or find_keywords(it, text) for it in table[key].requires)
            if not self.find_ambiguity([table[key]])
        ] or named

    def find_ambiguity(self, entries: Sequence[Entry]) -> str:
        characters = list(mask_phrases(self.text, list_patterns(entries)))
        for span in map(self.spans.__getitem__, self.list_unexplained(entries)):
            characters[span.start : span.stop] = "\ue000".ljust(len(span))
        return find_question_ambiguity("".join(characters))


def list_content_words(question: str, vocabulary: frozenset[str] = frozenset()) -> list[str]:
    """Return the words that an entry must account for."""
    question = compile_pattern(_JUSTIFICATION).sub(",", question)
    tokens = re.findall(r"(?<![^\s(])[a-z]{3,}(?![^\s.,:;?)])", question)
    words = [it[0] for it in iterate_unknown_words(" ".join(tokens), vocabulary)]
    rest = compile_pattern(_SYMBOL_DESCRIPTION).sub(",", question)
    return [it for it in words if it in rest and SETTING.isdisjoint(_list_stems(it))] or words


def find_question_ambiguity(masked: str, vocabulary: frozenset[str] = frozenset()) -> str:
    """Return an ambiguity for an unknown word that `mask_patterns` left in a question."""
    if quantifier := re.search(_QUANTIFIER, masked):
        return format_reason(quantifier[0])
    for pattern in (_JUSTIFICATION, _SYMBOL_DESCRIPTION):
        masked = compile_pattern(pattern).sub(lambda it: ",".ljust(len(it[0])), masked)
    start = masked.find(_MASK) % (len(masked) + 1)
    request = compile_pattern(_REQUEST).search(masked, start)
    setting = range(start, request.start() if request else len(masked))
    unknown = [
        it
        for it in iterate_unknown_words(masked, vocabulary)
        if it.start() not in setting or SETTING.isdisjoint(_list_stems(it[0]))
    ]
    return format_reason(unknown[0][0]) if unknown else ""


def replace_hyphens(text: str) -> str:
    return text.replace("-", " ").replace("–", " ").replace("—", " ")


def format_statement(statement: Statement) -> str:
    """Return the tokens of `statement`, joined without braces."""
    operands = map("".join, statement.clause.tokens)
    text = "".join(map("".join, zip(operands, [*statement.operators, ""], strict=True)))
    return text.translate(str.maketrans("∣", "|", "{}\\" + TEXT_PREFIX + LETTERS_PREFIX))


def mask_patterns(text: str, patterns: Iterable[str]) -> str:
    """Return `text` with `_MASK` over each match of `patterns`. Matches may overlap."""
    characters = list(text)
    for pattern in filter(None, patterns):
        for match in iterate_matches(pattern, text):
            characters[match.start() : match.end()] = _MASK * len(match[0])
    return "".join(characters)


def mask_phrases(text: str, patterns: Sequence[str]) -> str:
    """Like `mask_patterns`, but also mask keywords in another order or inflection."""
    characters = list(mask_patterns(text, patterns))
    for start, end in (span for it in patterns for span in find_keywords(it, text)):
        characters[start:end] = _MASK * (end - start)
    return "".join(characters)


def list_patterns(entries: Sequence[Entry]) -> list[str]:
    patterns = [
        x for it in entries for x in (it.names, *it.requires, it.context, *it.inputs.values())
    ]
    return patterns + [_UPDATE] * any(it.is_update for it in entries)


def find_ambiguity(words: str, entries: Sequence[Entry]) -> str:
    """Return an ambiguity if `words` has a word that none of `entries` accounts for."""
    return find_unknown_word(words, [_JUSTIFICATION, *list_patterns(entries)])


def get_introduction(model: NoteModel, statement: Statement) -> str:
    """Return the answer's sentence before `statement`."""
    return replace_hyphens(model.answer.split_at(statement)[0]).rpartition(". ")[2]


def find_answer_ambiguity(
    model: NoteModel, statement: Statement, entries: Sequence[Entry], *, is_requested: bool
) -> str:
    """Return an ambiguity if the sentence of `statement` may be about something else."""
    after = replace_hyphens(model.answer.split_at(statement)[1]).partition(". ")[0]
    clause, *remarks = compile_pattern(_CLAUSE_END).split(after, 1)
    remark = re.split(r"\b(?:where|with|so|because|since)\b", after[len(clause) :])[0]
    if remarks and (restriction := compile_pattern(_RESTRICTION).search(remark)):
        return f"`{restriction[0].strip()}` on the card may change the formula"
    before = get_introduction(model, statement)
    is_builtin = is_requested and not any(it.is_own for it in entries)
    is_ignorable = compile_pattern(_REASONING).search(before)
    is_unconditional = is_builtin and is_ignorable and not re.search(_CONDITION, before)
    if is_unconditional and has_conventional_head(statement, entries):
        before = ""
    vocabulary = {
        *re.findall(r"[a-z]+", model.question.words),
        *(DERIVATION if re.search(f"[,:]|{PLACEHOLDER}", before) else ()),
    }
    words = compile_pattern(_SYMBOL_DESCRIPTION).sub(" ", f"{before} {clause}")
    words = mask_phrases(compile_pattern(_JUSTIFICATION).sub(",", words), list_patterns(entries))
    return find_unknown_word(words, (), frozenset(vocabulary))


def has_conventional_head(statement: Statement, entries: Sequence[Entry]) -> bool:
    """Return whether `statement` is an equation for the quantity of one of `entries`."""
    letter = format_statement(statement)[:1].lower()
    heads = {it.head_name[:1].lower() for entry in entries for it in list_variants(entry)}
    return bool(statement.operators) and (letter in heads or "" in heads)


def find_unknown_word(
    words: str, patterns: Iterable[str], vocabulary: frozenset[str] = frozenset()
) -> str:
    """Return an ambiguity for a word that is no filler, and in no pattern and no `vocabulary`."""
    unknown = next(iterate_unknown_words(mask_patterns(words, patterns), vocabulary), None)
    return format_reason(unknown[0]) if unknown else ""


def format_reason(word: str) -> str:
    return f"`{word}` on the card may change the formula"


def _list_stems(word: str) -> list[str]:
    return [word, *map(word.removesuffix, _SUFFIXES), f"{word.removesuffix('ing')}e"]


def iterate_unknown_words(words: str, vocabulary: frozenset[str]) -> Iterator[re.Match[str]]:
    for match in re.finditer(r"[^\W\d_]{3,}|[^\W\0-\u4dff]+|\b(?:no|up)\b", words):
        stems = _list_stems(match[0])
        if _FILLERS.isdisjoint(stems) and vocabulary.isdisjoint(stems):
            yield match
