"""The operands of a question about vectors and matrices, and the goals that its words set."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    collect_all_names,
    collect_names,
    get_defined_name,
    get_parameters,
    substitute,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import HAT_MARK, VECTOR_MARK
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import Result, find_result, list_results, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.trees import compute_degree
from flashgen.checker.toolkit.wording import (
    REQUEST_WORDS,
    Vocabulary,
    format_head,
    format_token_texts,
    get_phrase,
)

# Words that do not change a goal. A few other words are tolerated, unless they are `_MODIFIERS`.
NEUTRAL_WORDS = Vocabulary(
    rf"{REQUEST_WORDS}|their|them|work|out|below|matri(?:x|ces?|z)|vectors?|square|symmetric|upper"
    r"|lower|triangular|diagonal|standard|euclidean|between|d|p|degrees|whether|decide|check|or|why"
    r"|use|using|apply|take|say|show|justify|explain|briefly|also|both|general|arbitrary|resulting"
    r"|corresponding|linear|algebra|hand|mentally|inspection|exists|possible|one|two|three"
    r"|lauten|zwischen|vektor(?:en|s)?|l|entre|elle|produit|vecteurs?|y|vectores"
    r"|[求设已知计算矩阵向量的与和是为多少则]+"
)
# A method, or the kind of a matrix. It is ignorable unless it has one of `_MODIFIERS`.
_DESCRIPTION = (
    r"\b(?:us(?:e|ing)|by \w+ing|via|mit de[rm]|mithilfe|à l'aide|usando"
    r"|mediante)\b[^§.?,:\ue000-\uf8ff]*"
    r"|\b[a-z]+(?<!ed)(?= matrix)"
)
_MODIFIERS = Phrase(
    r"after|swap\w*|interchang\w+|replac\w+|multipl\w+|add\w*|subtract\w*|remov\w+|delet\w+|scal\w+"
    r"|fail\w*|never|ceas\w+|lack\w*|without|over|field|mod\w*|not|no|minus|plus|times|twice|half"
    r"|double\w*|squared|cubed|power|inverse"
    r"|transpos\w+|weight\w*|inner|respect|relative|basis|complex|conjugate|first|second|third|last"
    r"|other|another|each|row|rows|columns?|entry|sign|absolute|many|sum|product|ratio|difference"
    r"|component|part|project\w*|distance|angle|length|norm|dimension|number|rank|determinant"
    r"|trace|eigen\w+|area|volume|line|plane|equation|wrong|mistake|error|student|approx\w*"
    r"|estimat\w+|step|steps|iteration|block|augmented|negative|shift\w*|sub\w+"
    r"|positive|orthogon\w+|orthonorm\w+|perpendic\w+|parallel|normal\w*|unit|opposite|left|right"
    r"|m[ai][xn]\w*|\w+est|most|least|common|distinct|same|equal|integers?|rational|reverse\w*"
    r"|cofactors?|minors?|adj\w+|reflect\w*|rotat\w+|kernel|null\w*|image|span\w*|space|root"
    r"|order|cos\w*|sine?|total|mean|average|bound|exponential|polynomial|coefficients?|entries"
    r"|element|changes?|gram|covariance|hessian|jacobian|pivots?|echelon|reduc\w+|how|must|cannot"
    r"|interval|manhattan|taxicab|hamming|chebyshev|infinity|hadamard|kronecker|tensor|outer"
    r"|\w+wise|convex"
    r"|[^a-zß-ÿ]+"
)
# A verb that may apply an operation to an operand.
_NARRATION = (
    r"\b(?:is|are|was|been|gets?|then) \w+(?:ed|en)\b|(?<!is)(?<!has) (?:it|them)\b|ed \S+\W*\Z"
)
_MAX_UNKNOWN_WORD_COUNT = 2
# Remarks that have a modifier, but state the usual convention.
_CONVENTION = (
    r"\b(?:acting|acts) on columns?|\bas (?:a )?columns?|\bcolumn vectors?|\bunit[ -](?:lower|diag)"
    r"|\b(?:without|no) (?:pivoting|row (?:ex|inter)?(?:changes|swaps))|\bnon-?zero"
    r"|\b(?:with respect to|relative to|in) the (?:standard|usual) bas[ie]s(?= ?[.?,]|\Z)"
    r"|\bin (?:that|this) order|\bwith the (?:standard|usual) (?:inner|dot) product"
)
COSINE = r"\frac{a·b}{norm(a) norm(b)}"
# The words for a matrix that is derived from the matrix `a`.
MATRIX_OPERATIONS = {
    "inverse": "a^{-1}", "transpose": "a^T", "adjugate": "adj(a)", "square": "a^2", "cube": "a^3",
}  # fmt: skip
_METHOD = (
    r"cofactor expansion(?: along the \w+ (?:row|column))?|"
    r"\b(?:us(?:e|ing)|by|via|with) (?:the |a )?(?:cofactor|laplace|expan|row (?:red|op)|gauss"
    r"|sarrus|rule of|elimin|adjugate)[^.?,:\ue000-\uf8ff]*?(?=[.?,:\ue000-\uf8ff]| to | find|\Z)"
)
_SHAPE = r"\(?(\d+|[a-z])[×x](\d+|[a-z])\)?(?: ?[^\W\d]{3,})?"
_SPACE = r"[ℝℂR](?:\^.*|[²³⁴ⁿ])?"
_ATTRIBUTION = (
    r"\b(?:since|because)\b|\b(?:the|its) (?!answer|result|matrix|vector)[a-z ]+(?<! it) (?:is"
    r"|are) \Z"
)
_POLYNOMIAL_SPACE = r"dependent|coordinate|in the span"
_CONJUNCTION = Phrase(r"and|und|et|y|和|与")


class Question(Struct, frozen=True):
    """`signature` has a letter per operand: Matrix, Vector, Number, Equation or eXpression."""

    model: NoteModel
    operands: Sequence[Expression]
    signature: str
    shapes: Sequence[tuple[str, str]]
    basis: Sequence[Expression] = ()  # the operands that are listed in braces
    label: str = ""
    subject: str = ""
    ambiguity: str = ""
    needs_label: bool = False

    def mentions(self, pattern: str) -> bool:
        return bool(compile_pattern(pattern).search(self.model.question.words))

    def instantiate_template(self, template: str) -> Expression:
        """Parse `template`, in which a, b, c and d are the operands."""
        return fill_template(template, **dict(zip("abcd", self.operands, strict=False)))

    def select_operands(self, kinds: str) -> "Question":
        """Return the question with its operands of each of `kinds`, in that order."""
        pairs = list(zip(self.signature, self.operands, strict=True))
        operands = [it for kind in kinds for other, it in pairs if other == kind]
        return replace(self, operands=operands, signature="".join(map(get_kind, operands)))


Check = Callable[[Question], Iterable[Claim]]


class Goal(NamedTuple):
    """`pattern` matches its words, `signature` its operands, and `vocabulary` ignorable words."""

    name: str
    pattern: str
    signature: str
    check: Check
    vocabulary: str = "the"


def get_literal_shape(node: Expression) -> tuple[int, int] | None:
    if not isinstance(node, nodes.Matrix | nodes.Tuple):
        return None
    first = node.operands[0]
    if isinstance(first, nodes.Tuple | nodes.Matrix):
        return len(node.operands), len(first.operands)
    return len(node.operands), 1


def find_shape(node: Expression) -> tuple[int, int] | None:
    return next(filter(None, map(get_literal_shape, nodes.walk(node))), None)


def get_kind(node: Expression) -> str:
    """Return the letter of `node` in a signature."""
    if shape := get_literal_shape(node):
        return "V" if 1 in shape else "M"
    if isinstance(node, nodes.Relation):
        return "E"
    kinds = set(map(get_kind, nodes.get_children(node)))
    if not isinstance(node, nodes.Call) and (kind := next((k for k in "VM" if k in kinds), "")):
        return kind
    return "X" if collect_names(node) or isinstance(node, nodes.Unparsed) else "N"


def _expand_call(node: Expression) -> Expression:
    """Rewrite `diag(1, 2)` as a matrix, and `t(1, 2)` as a multiple of a vector."""
    match node:
        case nodes.Call("diag", (_, _, *_)):
            return make_diagonal_literal(node.operands)
        case nodes.Call("s" | "t" | "c", (_, _, *_)):
            return nodes.Product((nodes.Symbol(node.function), nodes.Tuple(node.operands)))
    return node


def resolve_operand(model: NoteModel, node: Expression) -> Expression:
    """Substitute the question's definitions, the identity `I`, and the unit vectors i, j and k."""
    definitions = model.context.definitions
    values = {name: it.body for name, it in definitions.items() if not it.parameters}
    node = nodes.transform(substitute(node, values), _expand_call)
    match node:  # a named point, as in P(1, 2)
        case nodes.Statistic(operands=(_, _, *_)) | nodes.Call("A" | "B" | "C" | "Q" | "R"):
            return nodes.Tuple(node.operands) if node.operands[1:] else node
    names = collect_all_names(node)
    for mark in (VECTOR_MARK, HAT_MARK, HAT_MARK + VECTOR_MARK, VECTOR_MARK + HAT_MARK, ""):
        axes = [letter + mark for letter in "ijk"]
        if len(names) > (not mark) and names <= set(axes):
            size = (
                3 if any(axes[2] in collect_all_names(*s.operands) for s in model.statements) else 2
            )
            rows = make_identity_literal(size).operands
            return substitute(node, dict(zip(axes, rows, strict=False)))
    shape = find_shape(node)
    return substitute(node, {"I": make_identity_literal(shape[0])}) if shape else node


def make_diagonal_literal(entries: Sequence[Expression]) -> nodes.Matrix:
    indexes = range(len(entries))
    rows = [tuple(entries[i] if i == j else nodes.ZERO for j in indexes) for i in indexes]
    return nodes.Matrix(tuple(map(nodes.Tuple, rows)))


def make_identity_literal(size: int) -> nodes.Matrix:
    return make_diagonal_literal([nodes.ONE] * size)


def make_map_matrix(question: Question) -> Expression | None:
    """The columns are the images of the standard basis."""
    if not isinstance(equation := question.operands[-1], nodes.Relation):
        return None
    head, body = equation.operands[0], equation.operands[-1]
    parameters = get_parameters(head)
    if len(parameters) < 2 or not collect_names(body) <= set(parameters):
        return None
    basis = map(nodes.get_children, make_identity_literal(len(parameters)).operands)
    images = [substitute(body, dict(zip(parameters, it, strict=True))) for it in basis]
    is_linear = isinstance(body, nodes.Tuple) and nodes.get_degree(nodes.Sum(body.operands)) == 1
    terms = [it for node in nodes.walk(body) if isinstance(node, nodes.Sum) for it in node.operands]
    is_linear = is_linear and all(map(collect_names, terms))
    return nodes.Transpose(nodes.Tuple(tuple(images))) if is_linear else None


@lru_cache(maxsize=1)
def read_question(model: NoteModel) -> Question:
    """A compound such as `AB` takes the place of the definitions that it uses."""
    operands: list[tuple[str, Expression]] = []
    shapes, basis, used_names = [], [], set()
    for statement in model.question.statements:
        head, last = statement.operands[0], statement.operands[-1]
        is_definition = statement.operators == ("=",) and isinstance(head, nodes.Symbol)
        sets = [it for it in nodes.walk(last) if isinstance(it, nodes.FiniteSet)]
        if not statement.operators and (shape := re.fullmatch(_SHAPE, format_head(statement))):
            shapes.append((shape[1], shape[2]))
        elif _is_side_condition(model, statement):
            continue
        elif sets and (is_definition or not statement.operators):
            basis = [resolve_operand(model, it) for it in sets[0].operands]
            operands += [("", it) for it in basis]
            used_names |= collect_names(last)
        elif is_definition:
            operands.append((get_defined_name(head), resolve_operand(model, last)))
        elif statement.operators:
            operands.append(("", statement.clause.expression))
        elif not isinstance(head, nodes.Symbol) or head.name in model.context.definitions:
            if not isinstance(operand := resolve_operand(model, head), nodes.FiniteSet):
                operands.append(("", operand))
            used_names |= collect_names(head)
    kept = list(dict.fromkeys(it for name, it in operands if name not in used_names))
    return Question(model, kept, "".join(map(get_kind, kept)), shapes, basis)


def _is_side_condition(model: NoteModel, statement: Statement) -> bool:
    """Return whether `statement` is a vector space, a precision or a condition such as `a ≠ 0`."""
    is_precision = statement.is_plain and re.match(
        r" ?(?:decimal|d\.?p|places)", model.question.split_at(statement)[1]
    )
    is_space = statement.operators in ((), ("∈",)) and re.fullmatch(
        _SPACE, format_token_texts(statement.clause.tokens[-1])
    )
    return bool(is_precision or is_space) or statement.operators == ("≠",)


def _list_value_vectors(question: Question) -> list[Expression]:
    """Represent polynomials in `x` by their values at 0, 1, …, which preserves linear relations."""
    polynomials = [
        nodes.get_children(it)[-1] if get_kind(it) == "E" else it
        for it in (it.clause.expression for it in question.model.question.statements)
        if not get_defined_name(it).startswith("P") and not isinstance(it, nodes.FiniteSet)
        if not isinstance(
            nodes.get_children(it)[-1] if get_kind(it) == "E" else it, nodes.FiniteSet
        )
    ] + [*question.basis]
    degree = max((compute_degree(it, {"x"}) for it in polynomials), default=0)
    if (
        collect_names(*polynomials) != {"x"}
        or degree > 4
        or set(map(get_kind, polynomials)) - {"N", "X"}
    ):
        return []
    points = [{"x": nodes.make_integer(it)} for it in range(int(degree) + 1)]
    return [nodes.Tuple(tuple(substitute(it, point) for point in points)) for it in polynomials]


def generate_goal_claims(goals: Sequence[Goal], model: NoteModel) -> Iterator[Claim]:
    """Check each of `goals` that the question sets. An earlier goal takes the words it matches."""
    question, words = read_question(model), model.question.words
    is_map = re.fullmatch("E?E", question.signature)
    if is_map and (matrix := make_map_matrix(question)):
        question = replace(question, operands=[matrix], signature="M")
        words = re.sub("linear|map|transformation|operator|defined", " ", words)
    elif re.search(_POLYNOMIAL_SPACE, words) and (vectors := _list_value_vectors(question)):
        basis = vectors[len(vectors) - len(question.basis) :]
        question = replace(question, operands=vectors, signature="V" * len(vectors), basis=basis)
    return match_goals(goals, question, words)


def match_goals(goals: Sequence[Goal], question: Question, words: str) -> Iterator[Claim]:
    """`words` are those of the question that `question` does not yet account for."""
    model = question.model
    words = compile_pattern(f"{_METHOD}|{_CONVENTION}").sub(" ", words)
    derived = re.search(
        rf"(?<=\w of )(?:the|its) ({'|'.join(MATRIX_OPERATIONS)})(?! matrix)", words
    )
    if derived and question.signature == "M":
        question = replace(
            question, operands=[question.instantiate_template(MATRIX_OPERATIONS[derived[1]])]
        )
        words = words.replace(derived[0], " ")
    selected = []
    for goal in goals:
        phrase = get_phrase(goal.pattern)
        if compile_pattern(goal.signature).fullmatch(question.signature) and phrase.is_in(words):
            selected.append(goal)
            words = get_phrase(goal.vocabulary).pattern.sub(" ", phrase.pattern.sub(" § ", words))
    is_nested = re.search(r"§ +(?:of|von|de[rs]?|du|的)[ a-z']{0,6}§", words)
    if not selected or (selected[1:] and (is_nested or not _CONJUNCTION.is_in(words))):
        return
    unknown = _list_modifiers(question, words)
    ambiguity = f"the word `{unknown[0]}` may change what is asked" if unknown else ""
    if model.conventions.moduli:
        ambiguity = "the arithmetic may be modular"
    for goal in selected:
        yield from goal.check(
            replace(
                question,
                label=goal.pattern,
                subject=rf"\text{{the {goal.name}}}",
                ambiguity=ambiguity,
                needs_label=len(selected) > 1,
            )
        )


def _list_modifiers(question: Question, words: str) -> list[str]:
    """Return the words that may change a goal. In `words`, each goal is replaced by §."""
    if collect_names(*question.operands) and not re.search(r"\bfor\b|find", words):
        return NEUTRAL_WORDS.list_unknown_words(words)  # a description may constrain the symbols
    words = compile_pattern(_DESCRIPTION).sub(lambda it: it[0] * _MODIFIERS.is_in(it[0]), words)
    unknown = NEUTRAL_WORDS.list_unknown_words(words)
    if (
        unknown[_MAX_UNKNOWN_WORD_COUNT:]
        or "X" in question.signature
        or re.search(_NARRATION, words)
    ):
        return unknown
    return [
        it
        for it in unknown
        if _MODIFIERS.is_in(it)
        or re.search(rf"{it}\W+(?:of the\W+)?§|§\W+(?:of\W+(?:the )?)?{it}(?! matrix)", words)
    ]


def get_clause_before(result: Result, model: NoteModel) -> str:
    """Return the words between the last punctuation mark or conclusion and `result`."""
    return re.split(r"[.,;:⇒→]|\b(?:so|hence|thus)\b", model.answer.split_at(result.statement)[0])[
        -1
    ]


def list_typed_results(model: NoteModel, kinds: str) -> list[Result]:
    """Return the answer's results whose kind is in `kinds`, with their operands resolved."""
    results = [
        replace(it, expression=resolve_operand(model, it.expression)) for it in list_results(model)
    ]
    return [it for it in results if get_kind(it.expression) in kinds]


def check_value(
    template: str | Callable[[Question], Expression | None], kinds: str = "NX"
) -> Check:
    """Return a check that the answer's result, of one of `kinds`, has the value of `template`."""

    def check_result(question: Question) -> Iterator[Claim]:
        model = question.model
        goal = (
            question.instantiate_template(template)
            if isinstance(template, str)
            else template(question)
        )
        heads = [goal.function] if isinstance(goal, nodes.Call) and question.needs_label else []
        result = find_result(model, question.label, heads, needs_label=question.needs_label)
        typed = list_typed_results(model, kinds)
        same = [it for it in typed if result and it.statement is result.statement]
        is_reason = result and re.match(
            r"\W*(?:since|because|as)\b", get_clause_before(result, model)
        )
        if result and same and not (is_reason and same[0] is not typed[-1]):
            result = replace(result, expression=same[0].expression)
        else:
            result = typed[-1] if typed and not question.needs_label else None
        if goal and result:
            clause = get_clause_before(result, model)
            is_other = re.search(_ATTRIBUTION, clause) and not (
                get_phrase(question.label).is_in(clause)
                or (
                    re.search(r"\w+(?= (?:is|are) \Z)", clause)
                    and clause.split()[-2] in question.subject
                )
            )
            ambiguity = "the answer's words give this value to something else" if is_other else ""
            yield make_value_claim(
                model, goal, question.subject, result, ambiguity=question.ambiguity or ambiguity
            )

    return check_result


def check_angle(question: Question) -> Iterable[Claim]:
    """Check the angle between two vectors. An answer may stop at the cosine."""
    result = find_result(question.model)
    is_cosine = result and result.statement.operators and "cos" in result.statement.text[:5]
    return check_value(
        COSINE if is_cosine or question.mentions("cosine") else rf"\arccos({COSINE})"
    )(question)
