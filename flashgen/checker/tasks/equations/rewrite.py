"""An expression in a requested form: it has the same value, and it has that form."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import is_exact
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown
from flashgen.algebra.environment import collect_all_names, collect_names, get_parameters
from flashgen.algebra.errors import Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.polynomials import expand_polynomial, find_polynomial_roots
from flashgen.algebra.roots import snap_to_fraction
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity

_WORDS = (
    r"rewrite|convert|put|into|decompos\w+|resolve|split|simplif\w+|fully|completely|by|using|use"
    r"|expression|denominator|de moivre(?:'s)?|theorem|hence|schreibe|écri\w+|sous|forme|forma"
    r"|escribe|zerlege|vollständig|standard|lowest terms|trinomial|grouping"
)
_NO_FORM_ERROR = Unknown(Reason.UNSUPPORTED, "nothing is wrong with its form")


class _Form(Struct, frozen=True):
    """`is_violated` returns True if an expression surely lacks the form."""

    name: str
    words: str
    is_violated: Callable[[Expression, Budget], bool] = lambda _node, _budget: False


def _list_factors(node: Expression) -> list[Expression]:
    node = nodes.get_default_parse(nodes.strip_negation(node))
    if isinstance(node, nodes.Product):
        return [factor for it in node.operands for factor in _list_factors(it)]
    return _list_factors(node.base) if isinstance(node, nodes.Power) else [node]


def _is_reducible(node: Expression, budget: Budget) -> bool:
    """Return whether a factor that is not linear has a rational root."""
    for factor in _list_factors(node):
        if isinstance(factor, nodes.Sum) and len(names := collect_names(factor)) == 1:
            polynomial = expand_polynomial(factor, min(names), Evaluator(budget=budget))
            roots = find_polynomial_roots(polynomial, budget) if polynomial[2:] else []
            if any(is_exact(snap_to_fraction(it)) for it in roots):
                return True
    return False


def _is_unfactored(node: Expression, budget: Budget) -> bool:
    return isinstance(node, nodes.Sum) and _is_reducible(node, budget)


def _has_repeated_variable(node: Expression, _: Budget) -> bool:
    names = collect_names(node)
    return len(names) == 1 and nodes.walk(node).count(nodes.Symbol(min(names))) > 1


def _has_compound_denominator(node: Expression, _: Budget) -> bool:
    denominators = (it.denominator for it in nodes.walk(node) if isinstance(it, nodes.Quotient))
    return any(len({x for x in _list_factors(it) if collect_names(x)}) > 1 for it in denominators)


_FORMS = (
    _Form(
        "fully factored",
        r"factor(?:i[sz]e)?(?=.*(?:completely|fully))|(?<=ly )factor(?:i[sz]e)?",
        _is_reducible,
    ),
    _Form(
        "factored",
        r"factor(?:i[sz](?:e[rz]?|ation|a)|ed form)?(?! out| of| theorem)|faktorisiere"
        r"|(?:a )?product of (?:linear )?factors|linearfaktoren|因式分解",
        _is_unfactored,
    ),
    _Form(
        "a completed square",
        r"vertex form|complet(?:e|ed|ing)[ -](?:the )?square|forme canonique"
        r"|scheitel(?:punkt)?form|quadratische ergänzung|completa el cuadrado|配方",
        _has_repeated_variable,
    ),
    _Form(
        "in partial fractions",
        r"partial.fractions?|partialbruch\w*|éléments simples|fracciones (?:parciales|simples)"
        r"|部分分式",
        _has_compound_denominator,
    ),
    _Form(
        "in that form",
        r"(?:a )?(?:single|one) (?:fraction|log\w*|power)|combine|condense|kürze|reduce"
        r"|positive (?:exponents|indices)|(?:rectangular|cartesian|polar|exponential|trigonometric"
        r"|surd|radical|modulus.argument) form|(?:polar|exponential)form|forme (?:algébrique"
        r"|exponentielle|trigonométrique)|forma (?:polar|binómica)|in the form|de moivre"
        r"|factor out(?: the)?(?: gcf| greatest common factor)?",
    ),
)


def _read_source(model: NoteModel) -> Statement | None:
    """Return the one formula of the question, apart from the pattern after "in the form"."""
    patterns = [it["form"] for it in model.question.find_all(r"(?:form[ea]?) {form}")]
    statements = [it for it in model.question.statements if it.operators != ("∈",)]
    statements = [it for it in statements if it not in patterns] or statements
    statements = [it for it in statements if it.operators or nodes.get_children(it.operands[0])]
    if len(statements) != 1 or statements[0].operators not in ((), ("=",)):
        return None
    head = statements[0].operands[0]
    is_named = isinstance(head, nodes.Symbol) or get_parameters(head)
    return statements[0] if is_named or not statements[0].operators else None


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    form = next((it for it in _FORMS if Phrase(it.words).is_in(model.question.words)), None)
    source = _read_source(model)
    if not form or not source:
        return
    goal = source.operands[-1]
    result = find_result(model, heads=[goal, source.operands[0]])
    if not result or bool(collect_names(goal) - {"j"}) != bool(
        collect_names(result.expression) - {"j"}
    ):
        return
    is_complex = not collect_all_names(goal).isdisjoint("ij")
    # A polar form may be given as its modulus and its argument.
    is_part = is_complex and collect_all_names(result.expression).isdisjoint("ij")
    is_equation = result.statement.operators and result.expression == nodes.ZERO
    # To complete the square of x² + 6x can also mean to add 9.
    is_square = isinstance(result.expression, nodes.Power) and "square" in form.name
    bare = [it for it in model.answer.statements if not it.operators]
    is_factor_list = bare[1:] and isinstance(result.expression, nodes.Sum) and "factor" in form.name
    if is_factor_list or is_equation or (is_part and model.answer.statements[1:]) or is_square:
        return
    ambiguity = find_wording_ambiguity(model, "|".join((_WORDS, *(it.words for it in _FORMS))))
    context = model.conventions.define({"j": nodes.Symbol("i")} if is_complex else {})
    yield make_value_claim(model, goal, source.get_text(goal), result, context, ambiguity=ambiguity)

    def decide_form(budget: Budget) -> Decision:
        return Refuted() if form.is_violated(result.expression, budget) else _NO_FORM_ERROR

    if len(model.answer.statements) == 1 and not ambiguity:
        message = f"the answer is not {form.name}"
        yield Claim(decide_form, result.location, "", is_optional=True, message=message)


TASK = Task(
    "rewrite",
    "An expression in a requested form, such as factors, a completed square or partial fractions.",
    {
        "en": r"factor\w*|form|square|partial.fractions?|single|one fraction|combine|condense"
        r"|reduce|de moivre|exponents|indices",
        "de": r"faktorisiere|linearfaktoren|\w+form|ergänzung|partialbruch\w*|kürze",
        "fr": r"forme|éléments simples",
        "es": r"forma|cuadrado|fracciones",
        "zh": r"因式分解|配方|部分分式",
    },
    generate_claims,
    [
        Example("Factor $x^4-16$ completely.", ["$(x-2)(x+2)(x^2+4)$"], ["$(x^2-4)(x^2+4)$"]),
        Example("Complete the square: $x^2-6x+1$", ["$(x-3)^2-8$"], ["$(x-3)^2+10$", "$x(x-6)+1$"]),
        Example("Write $y=x^2+2x$ in the form $(x+p)^2+q$.", ["$y=(x+1)^2-1$"], ["$y=(x-1)^2-1$"]),
        Example(
            r"Partial fractions of $\frac{2}{x^2-1}$",
            [r"$\frac1{x-1}-\frac1{x+1}$"],
            [r"$\frac1{x+1}-\frac1{x-1}$", r"$\frac2{(x-1)(x+1)}$"],
        ),
        Example(
            r"Write as a single logarithm: $\ln a-2\ln b$",
            [r"$\ln\frac a{b^2}$"],
            [r"$\ln\frac a{2b}$"],
        ),
        Example(
            "Write $z=-2i$ in polar form.",
            [r"$2e^{-i\pi/2}$", r"$2(\cos270^\circ+i\sin270^\circ)$"],
            [r"$2e^{i\pi/2}$"],
        ),
    ],
)
