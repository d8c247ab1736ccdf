"""General rules for probabilities, means and variances, tested on random finite distributions."""

import math
import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import Definition
from flashgen.algebra.errors import DomainError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation, Statistic
from flashgen.algebra.finite_space import (
    FiniteSpace,
    Outcome,
    collect_symbols,
    list_arguments,
    walk_statistics,
)
from flashgen.algebra.names import BAR_MARK
from flashgen.algebra.printing import format_value
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import evaluate_real
from flashgen.checker.toolkit.probability.statistics import make_statistic
from flashgen.checker.toolkit.probability.text import has_only_words
from flashgen.checker.toolkit.probability.vocabulary import (
    CORRELATION,
    DISJOINT,
    EXPECTATION,
    INDEPENDENT,
    NEUTRAL,
    PROBABILITY,
    VARIANCE,
)

_SAMPLE_COUNT = 4
_MAX_RANDOM_NAME_COUNT = 3
_MAX_WORD_COUNT = 70
_VARIABLES = r"[XYZUVW]|X_[123]"
_EVENTS = r"[A-FH]"
_SCALARS = r"[a-dkntαβε]|[μσ](?:_[XYxy])?|ρ(?:_XY|_X,Y)?"
_REGIMES = {
    "independent": Phrase(
        rf"{INDEPENDENT}|independence|unrelated|affects?|influences?|uncorrelated|unkorreliert"
    ),
    "disjoint": Phrase(
        rf"{DISJOINT}|exclusive|cannot|can't|never|overlap\w*|common|additivity|axioms?"
    ),
}
_MOMENT_OF_FORMULA = (
    rf"(?:\A|, )(?:what is )?(?:the )?(?:(?P<spread>{VARIANCE})"
    rf"|{EXPECTATION}) of {{subject}}(?![ ]?(?:and|given))"
)
_MOMENT_RULE = (
    r"\A(?:[a-z]+ formula for (?:the )?)?(?P<covariance>co)?variance"
    r"(?: shortcut)?(?: formula)?\W*\Z"
)
_UNION_RULE = Phrase(r"inclusion.exclusion|addition rule")
_GENERALITY = Phrase(
    r"any|all|always|general\w*|arbitrary|inclusion|beliebig\w*|allgemein\w*|quelconques?"
    r"|cualesquiera|任意|independen\w+|disjoint|exclusive"
)
# Words that set no condition, or one that a regime models.
_RULE_WORDS = "|".join(
    [
        NEUTRAL,
        PROBABILITY,
        CORRELATION,
        *(it.words for it in (*_REGIMES.values(), _GENERALITY)),
        r"rules?|laws?|theorems?|identity|property|properties|definitions?|defin\w+|express\w*"
        r"|expand\w*|simplify|using|use|two|three|events?|sums?|differences?|products?|union"
        r"|intersection|complements?|conditional|given|total|addition|multiplication|chain|tower"
        r"|iterated|exclusion|principle|bayes|boole|bonferroni|bound|inequality|linear\w*|affine"
        r"|constants?|scal\w+|shift\w*|transform\w*|combination|covariances?|moments?|second"
        r"|shortcut|computational|alternative|equivalently|how|do|does|you|we|can|it|this|that|to"
        r"|as|by|from|or|so|not|necessarily|mutually|possibly|dependent|correlated|holds?|which"
        r"|relate\w*|written|become|happens|effect|since|because|hence|thus|also|form|squared?"
        r"|minus|plus|twice|term|occur\w*|least|one|either|both|joint|expectations|provided|here"
        r"|first|case|about|equals?|there|they|them|into|get|gives?|we|have|need\w*|must|any|some"
        r"|numbers?|real|fixed|finite|still|add|subtract|other|after|squaring|denominator|positive|nonzero|cauchy|schwarz|decompos\w+|expansion|relation\w*|between|name|show|complete"
        r"|wie|lautet|was|für|zweier|zwei|ereignisse|satz|formel|zufallsvariablen?|summe|regel"
        r"|verschiebungssatz|additionssatz|formule|deux|événements|pour|somme|du|des|que|vaut"
        r"|fórmula|regla|teorema|para|dos|sucesos|eventos|suma|del|cuál",
    ]
)
# Words of a hypothesis that no regime models.
_HYPOTHESIS = Phrase(
    r"partition\w*|exhaustive|subsets?|impl(?:y|ies)|contain\w*|identical\w*|i\.?i\.?d|same"
    r"|equal(?:ly)?"
    r"|zero|centered|centred|standardi[sz]ed|indicator|bernoulli|poisson|normal|gaussian"
    r"|exponential"
    r"|geometric|binomial|uniform|symmetric|memoryless\w*|martingale|unbiased|stationary|vectors?"
    r"|matri\w+|perfect\w*|equivalent|complementary|certain|impossible|false|wrong|mistake|fallacy"
    r"|\\subset\w*|\\sim|\\perp|\\(?:emptyset|varnothing)|positively|negatively|concave|naive"
)


def _get_letter(name: str) -> str:
    return unicodedata.normalize("NFD", name).replace(BAR_MARK, "")


def _collect_random_names(*roots: Expression) -> set[str]:
    names = set(map(_get_letter, collect_symbols(*roots)))
    return {name for name in names if re.fullmatch(f"{_VARIABLES}|{_EVENTS}", name)}


def _read_goal(model: NoteModel) -> Expression | None:
    """Return the statistic that the question asks for, in symbols or in words."""
    question = model.question
    if goals := [it for it in question.statements if isinstance(it.operands[0], Statistic)]:
        return goals[0].operands[0] if len(goals) == 1 and _is_blank(goals[0]) else None
    if match := question.search(_MOMENT_OF_FORMULA):
        operator = "Var" if match.get_words("spread") else "E"
        return make_statistic(operator, match["subject"].clause.expression)
    moment, is_union = question.search(_MOMENT_RULE), _UNION_RULE.is_in(question.words)
    if question.statements or not (moment or is_union):
        return None
    names = sorted(_collect_random_names(*(it.expression for it in list_results(model)[:1])))
    symbols = tuple(map(nodes.Symbol, names))
    if moment:
        operator, count = ("Cov", 2) if moment.get_words("covariance") else ("Var", 1)
        return make_statistic(operator, *symbols) if len(names) == count else None
    union = nodes.SetOperation(symbols, "∪")
    return Statistic(f"P({' ∪ '.join(names)})", "P", (union,)) if names[1:] else None


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if goal := _read_goal(model):
        for result in list_results(model)[:1]:
            if not isinstance(result.head, Statistic) and not result.statement.operators:
                relation = nodes.make_relation(goal, "=", result.expression)
                yield from _make_claims(
                    model,
                    relation,
                    goal.name if isinstance(goal, Statistic) else "",
                    result.statement,
                )
    for statement in model.answer.statements:
        first, *others = statement.operands
        if not others or not nodes.contains_node(first, Statistic):
            continue
        for operator, operand in zip(statement.operators, others, strict=True):
            if operator not in ("=", "≤", "≥") or operator != statement.operators[0]:
                break
            relation = nodes.make_relation(first, operator, operand)
            yield from _make_claims(model, relation, statement.get_text(first), statement)


def _is_blank(statement: Statement) -> bool:
    return all(isinstance(it, nodes.Unparsed) and it.is_blank for it in statement.operands[1:])


def _make_claims(
    model: NoteModel, relation: Relation, subject: str, statement: Statement
) -> Iterator[Claim]:
    left, right = relation.operands
    if not nodes.contains_node(left, Statistic) or not _is_general(relation):
        return
    # After "in general", a regime that another sentence names is a special case.
    before = statement.get_words_before()
    sentence = f"{model.note.question.text.value} {before} {statement.get_words_after()}"
    scope = sentence if "in general" in before.lower() else model.text
    regimes = [name for name, phrase in _REGIMES.items() if phrase.is_in(scope)]
    yield Claim(
        partial(_decide_rule, relation, [*regimes, "general"]),
        get_location(statement, right),
        subject,
        relation.operators[0],
        _find_ambiguity(model, relation, statement),
        is_optional=True,
        answers_question=right is statement.operands[-1] and not _has_data(model),
        covers=(statement,),
        rule="wrong-formula",
        message="" if relation.operators == ("=",) else "the inequality is false",
    )


def _is_general(relation: Relation) -> bool:
    """Return whether both sides are about the same events or variables, with no other symbols."""
    parts = walk_statistics(relation)
    names = set(map(_get_letter, collect_symbols(relation)))
    left, right = map(_collect_random_names, relation.operands)
    scalars = names - left - right
    if not all(re.fullmatch(_SCALARS, it) for it in scalars):
        return False
    if len(left | right) > _MAX_RANDOM_NAME_COUNT or not left:
        return False
    if any(isinstance(it, nodes.Unparsed | nodes.Binder | nodes.Quantity) for it in parts):
        return False
    left_scalars, right_scalars = (collect_symbols(it) & scalars for it in relation.operands)
    if any(it[0] not in "μσρ" for it in right_scalars - left_scalars):
        return False
    has_moments = any(it[0] in "μσρ" for it in scalars)
    is_about_complement = any(isinstance(it, nodes.Logic) and it.operator == "¬" for it in parts)
    if relation.operators != ("=",) or has_moments:
        return bool(right or right_scalars)
    is_independence = len(left) == 2 and len(right) == 1  # as in P(A | B) = P(A)
    is_decomposition = is_about_complement or _has_variable_condition(relation)
    return left == right or (left < right and is_decomposition) or is_independence


def _has_data(model: NoteModel) -> bool:
    return any(
        not collect_symbols(it.operands[-1]) and it.operators == ("=",) and not _is_blank(it)
        for it in model.question.statements
    )


def _find_ambiguity(model: NoteModel, relation: Relation, statement: Statement) -> str:
    if (classification := model.classifications.get(statement)) and classification.ambiguity:
        return classification.ambiguity
    if not (statement.is_start_complete and statement.is_end_complete):
        return "it seems to continue outside the formula"
    names = _collect_random_names(relation)
    is_constrained = any(
        "=" in it.operators and it is not statement and names & _collect_random_names(*it.operands)
        for it in model.question.statements
        if not _is_blank(it)
    )
    is_constrained |= any(
        isinstance(it.operands[0], Statistic)
        and names & _collect_random_names(it.operands[0])
        and set(it.operators) <= {"=", "≈"}
        and any(not collect_symbols(x) and x not in (nodes.ZERO, nodes.ONE) for x in it.operands)
        for it in model.answer.statements
    )
    before = statement.get_words_before().lower()
    is_condition = re.search(r"\b(?:if|iff|when|unless|only|not|assum\w+|suppose)\b[^,]*\Z", before)
    left, right = map(_collect_random_names, relation.operands)
    is_iterated_expectation = _has_variable_condition(relation)
    is_loose = (
        relation.operators == ("=",) and right and right < left and not is_iterated_expectation
    )
    if is_constrained or model.mentions(_HYPOTHESIS) or len(model.text.split()) > _MAX_WORD_COUNT:
        return "it may depend on a hypothesis of the card"
    if is_loose or (is_condition and not model.mentions(_REGIMES["independent"])):
        return "it may be a condition, and not a rule"
    if _is_defining_equation(relation) and not model.mentions(_GENERALITY):
        return "it may define independent or disjoint events"
    passage = model.answer if statement.field_name == "answer" else model.question
    before, after = passage.split_at(statement)
    words = f"{model.question.words} {before.rpartition('. ')[2]} {after.partition('.')[0]}"
    if not has_only_words(words, _RULE_WORDS):
        return "a word of the card may state a condition"
    return ""


def _is_defining_equation(relation: Relation) -> bool:
    """Return whether `relation` has the form of `P(A ∩ B) = P(A) P(B)` or of its analogs."""
    left, right = relation.operands
    parts = [it for it in nodes.walk(right) if isinstance(it, Statistic)]
    is_marginal = all(
        it.operator == "P" and not it.condition and isinstance(it.operands[0], nodes.Symbol)
        for it in parts
    )
    is_probability = isinstance(left, Statistic) and left.operator == "P"
    is_plain = len(parts) == len(nodes.walk(right)) - (len(parts) > 1)
    return relation.operators == ("=",) and is_probability and is_marginal and is_plain


def _draw_outcomes(names: Sequence[str], regime: str, generator: random.Random) -> list[Outcome]:
    """Each name has three levels. An event is true at the first; a variable is positive."""

    def draw_fraction() -> Fraction:
        return Fraction(1 + int(generator.random() * 19))

    values = [[draw_fraction() + 20 * n for n in range(3)] for _ in names]
    marginals = [[draw_fraction() for _ in range(3)] for _ in names]
    outcomes: list[Outcome] = []
    for levels in product(range(3), repeat=len(names)):
        if regime == "disjoint" and levels.count(0) > 1:
            continue
        independent = math.prod(it[level] for it, level in zip(marginals, levels, strict=True))
        bindings = {
            name: level == 0 if re.fullmatch(_EVENTS, name) else column[level] / 20
            for name, level, column in zip(names, levels, values, strict=True)
        }
        outcomes.append(
            (Fraction(independent) if regime == "independent" else draw_fraction(), bindings)
        )
    return outcomes


def _define_moments(relation: Relation, names: Sequence[str]) -> dict[str, Definition]:
    """`μ`, `σ` and `ρ` stand for the mean, the standard deviation and the correlation."""
    definitions = {}
    for symbol in collect_symbols(relation):
        if operator := {"μ": "E", "σ": "SD", "ρ": "Corr"}.get(symbol[0]):
            operands = names if operator == "Corr" else [symbol[2:].upper() or names[0]]
            definitions[symbol] = Definition(make_statistic(operator, *map(nodes.Symbol, operands)))
    return definitions


def _iterate_failures(relation: Relation, regime: str, budget: Budget) -> Iterator[str]:
    """Yield a counterexample, or "", for each random distribution."""
    names = sorted(_collect_random_names(relation))
    definitions = _define_moments(relation, names)
    scalars = sorted(set(map(_get_letter, collect_symbols(relation))) - {*names, *definitions})
    sign = relation.operators[0]
    for seed in range(_SAMPLE_COUNT):
        generator = random.Random(seed)
        space = FiniteSpace(_draw_outcomes(names, regime, generator))
        bindings = {it: Fraction(12 + int(generator.random() * 7), 10) for it in scalars}
        if sign == "=" and seed % 2 and len(names) == 1:
            bindings = {name: -value for name, value in bindings.items()}
        # A statistic that is conditional on a variable depends on its value.
        bindings |= {**space.outcomes[-1][1]} if _has_variable_condition(relation) else {}
        evaluator = Evaluator(definitions, budget=budget, provider=space, bindings=bindings)
        left, right = (evaluate_real(it, evaluator) for it in relation.operands)
        is_true = math.isclose(left, right, abs_tol=1e-9) or (
            sign != "=" and (left < right) == (sign == "≤")
        )
        sides = f"the left is {format_value(left, 3)}, but the right is {format_value(right, 3)}"
        yield "" if is_true else f"for a random distribution {sides}"


def _has_variable_condition(relation: Relation) -> bool:
    statistics = [
        it for it in walk_statistics(relation) if isinstance(it, Statistic) and it.condition
    ]
    return any(
        it.operator != "P" and type(list_arguments(it)[-1]) is nodes.Symbol for it in statistics
    )


def _decide_rule(relation: Relation, regimes: Sequence[str], budget: Budget) -> Decision:
    failures = []
    for regime in regimes:
        try:
            failures.append(list(_iterate_failures(relation, regime, budget)))
        except DomainError:
            if regime == "general":
                raise
            continue
        if not any(failures[-1]) and relation.operators == ("=",):
            hypothesis = "" if regime == "general" else f" that are {regime}"
            return Verified(f"it holds on {_SAMPLE_COUNT} random distributions{hypothesis}")
    if all(map(all, failures)):
        return Refuted(counterexample=failures[0][0])
    return Unknown(Reason.AMBIGUOUS, "it holds on some random distributions")


TASK = Task(
    "probability-rule",
    "A general rule for probabilities, expectations, variances or covariances.",
    {},
    generate_claims,
    [
        Example(
            "Variance from the first two moments",
            [r"$\operatorname{Var}(X)=E[X^2]-E[X]^2$", r"$E[(X-\mu)^2]=E[X^2]-\mu^2$"],
            [r"$\operatorname{Var}(X)=E[X^2]+E[X]^2$"],
        ),
        Example(
            r"$\operatorname{Var}(aX+b)$",
            [r"$a^2\operatorname{Var}(X)$", r"$\operatorname{Var}X\cdot a^2$"],
            [r"$a\operatorname{Var}(X)$", r"$a^2\operatorname{Var}(X)+b$"],
        ),
        Example(r"$P(A\cup B)$ for disjoint events", ["$P(A)+P(B)$"], ["$P(A)P(B)$"]),
        Example(r"$P(A\cup B)$ for any events", [r"$1-P(A^c\cap B^c)$"], ["$P(A)+P(B)$"]),
        Example("Jevy", not_refuted=[r"Jsou nezávislé, pokud $P(A\cap B)=P(A)P(B)$."]),
        Example("P(A|B) = ?", ["P(A ∩ B)/P(B)"], ["P(A ∩ B)/P(A)"]),
        Example("Covariance formula", ["$E[XY]-E[X]E[Y]$"], ["$E[XY]+E[X]E[Y]$"]),
        Example("Tower rule", [r"$E[E[X\mid Y]]=E[X]$"]),
        Example("Markov's inequality", [], [r"$P(X\ge a)\ge E[X]/a$"], [r"$P(X\ge a)\le E[X]/a$"]),
        Example("$X$ has mean zero.", not_refuted=[r"$\operatorname{Var}(X)=E[X^2]$"]),
    ],
)
