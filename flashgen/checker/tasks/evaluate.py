"""The value of an expression: "What is …?", "Simplify …", or a bare formula."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    collect_free_names,
    collect_names,
    get_defined_name,
    get_parameters,
    substitute,
)
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.algebra.precision import is_literal
from flashgen.analysis.lexicon import ESTIMATE, Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import Result, find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.links.link import Link
from flashgen.checker.links.meanings import find_operator_ambiguity
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.problem import has_only_neutral_words

_VERBS = (
    r"what(?:'s| is)|compute|evaluate|calculate|find|give|state|work out|determine|round|write"
    r"|express|convert|was ist|wie ?viel ist|wie lautet|berechnen?(?: sie)?|bestimme|cuánto es"
    r"|calcul(?:ar?|er?|ez)|calcola|halla|combien (?:font|vaut)|que vaut|quanto (?:é|fa)"
    r"|чему рав\w+|вычислите|найдите|求|计算"
)
_REWRITING_VERBS = (
    r"simplify|cancel(?: down)?|expand|add|subtract|factor(?:i[sz]e)?|multiply(?: out)?"
    r"|rationali[sz]e(?: the denominator(?: of)?)?"
    r"|vereinfache|faktorisiere|simplifi(?:er|ez|ca)|développe[rz]"
    r"|factori[sz](?:er|ez|a)|化简|展开|因式分解"
)
_EXACT_METHODS = (
    rf"substitution(?: {PLACEHOLDER})?|by parts|partial fractions|theorem|identit(?:y|ies)|symmetry"
    r"|(?:chain|product|quotient|power|h[oô]s?pital's) rule|coordinates|definition|laws|conjugate"
    r"|(?:angle|sum|difference|addition|reduction) formulas?|logarithms|first principles"
)
# A noun that only describes the expression after it.
_NOUN = (
    r"(?:the|this|euler's) (?:(?:definite|improper|dot|cross|matrix|binomial|compound|complex"
    r"|rational|algebraic|radical|telescoping|geometric|arithmetic|(?:in)?finite|alternating"
    r"|iterated|double|triple|one-sided|following|quadratic|cubic|trig\w*"
    r"|recurring|repeating) )*"
    r"(?:limit|integral|sum|product|series|commutator|totient|determinant|quotient|factorial"
    r"|expression|polynomial|kernel|fraction|surd|radical|logarithm|trinomial|quadratic|cubic|decimal)"
)
_IDENTITY_TITLES = r"power.reduc\w+|(?:half|double|triple).angle|log(?:arithm)?"
_INTRODUCTION = (
    rf"(?:\A|[.?!,:;] ?|\bthen |\bso |(?:{_EXACT_METHODS}) to )\W{{0,3}}"
    rf"(?:(?:{_VERBS})(?: (?:the )?(?:exact )?value of| exactly| {_NOUN})?"
    rf"|(?P<method>(?:use|apply) (?:the |l')?(?:{_EXACT_METHODS}) (?:on|to|for)|sum)"
    r"|(?P<identity>define|[a-z -]*(?:identity|angle formula|to.(?:sum|product))(?: for)?"
    rf"|(?:{_IDENTITY_TITLES})(?: (?:rule|law|formula))?(?=:))"
    r"|(?:exact )?value of|(?:(?:give|find) an? )?closed form (?:for|of)"
    rf"|(?P<rewrite>{_REWRITING_VERBS})(?: and simplify| fully| completely"
    rf"| {_NOUN})?)[: ]*\Z"
)
# What may follow the expression without changing what is asked.
_CONTINUATION = (
    r" ?(?:\Z|[.?:]|はいくつ|(?:等于|是)多少|,? ?\(?(?:when|if|for|given|where"
    r"|exactly|completely|fully|assuming|in terms of|stating|giving|leaving|and (?:simplify|state)"
    r"|to (?:the nearest|\S+ (?:decimal|significant|places|digits|figures|[ds]\.?[pf]))\w*"
    r"|(?:as|to|into) a (?:\w+ )?(?:fraction|decimal|percent)\w*"
    r"|in (?:simplest|lowest|radians|degrees)"
    rf"|(?:in )?closed form|at(?= {PLACEHOLDER})"
    r"|(?:(?:in|to|with) )?(?:the )?base|by|using|without)\b)"
)
_VALUES_AFTER = rf",? (?:for|when|if|with) {PLACEHOLDER}(?:(?:,? and|,)? ?{PLACEHOLDER})*[ ?.]*"
_SECOND_GOAL = r"[.?] (?:.*\b)?(?:find|what is|compute|calculate|determine)\b"
_NOTHING_ELSE = (
    r"(?:, (?:both |all )?invertible| identity| formula|,? in (?:radians|degrees|simplest form"
    r"|lowest terms)"
    r"|,? exact(?:ly| value)"
    r"|,? (?:in )?closed form| equals| is| simplifies to"
    r"|,? (?:found |computed )?(?:using|by|via) [a-z' -]+| \((?:an?|by|using) [a-z' -]+\))?[\s?=.]*"
    r"|\s*(?:はいくつ|(?:等于|是)多少)\W*"
)
_OTHER_GOAL = Phrase(
    r"remainder|(?:last|units|many|first) digits?|modulo|how many|coefficient"
    r"|(?<!in )(?<!lowest )terms?|small"
    r"|sign|domain|range|period|called|name|meaning|mean\?|bound\w*|order|degree|dimensions?"
    r"|shape|(?<!same )size|units?|probability"
)
_APPLICATION = rf"\A(?:(?:{_VERBS}) )?{{operator}} of {{operand}}[.?]?\Z"
# "Write … as a single logarithm" asks for an equal expression in the same symbols.
_FORM_REQUEST = (
    r"(?:\A|[.:] )(?:(?:(?:re)?write|express|put|define|expand) |(?=. in terms of))"
    r"{goal} (?:as|in|with|using|without) "
)
_FORM_WORDS = (
    r"change.of.base|rewrite|put|define|expand|using|without|single|one|sums?|differences?|products?|quotient"
    r"|log(?:arithm)?s?|natural|laws?|rules?|properties|powers?|exponents?|index|indices|rational"
    r"|fractional|radicals?|roots?|surds?|fractions?|exponentials?|base|simplest|simplified|only"
    r"|brackets|parentheses|sines?|cosines?|common|denominator|notation|algebraic|expression|no"
)
_VALUE_AT_POINT = r"(?:what is|find|evaluate) {function} at (?:the point )?{point}"
_OPERATIONS = {
    r"(?:add|sum of) {a} (?:and|to) {b}": "a + b",
    r"subtract {b} from {a}": "a - b",
    r"(?:multiply|product of) {a} (?:by|and) {b}": "a b",
    r"divide {a} by {b}": "a/b",
    r"square(?: of)? {a}": "a^2",
    r"cube(?: of)? {a}": "a^3",
    r"half of {a}": "a/2",
    r"(?:reciprocal|multiplicative inverse) of {a}": "1/a",
    r"additive inverse of {a}": "-a",
    r"absolute value of {a}": "|a|",
    r"log(?:arithm)? (?:to )?base {b} of {a}": r"\log_{b}(a)",
}
_DEPENDENCE = "one symbol may be a function of another"
_DESCRIPTION = r",? ?(?:for|if|when|given) (?:an?|the) [a-z]"
_UNRESTRICTED = r"\b(?:(?:powers|terms) of|in|real|positive|all|assuming|assume) \Z"
_ARRAYS = Phrase(r"vectors?|matri(?:x|ces)")
_BOUNDED_LIST = r"(?:, ?[a-z])+ ?[<>]"  # as after the `x` of `x, y > 0`
_SUM_LABEL = r" ?(?:(?:(?:in)?finite |geometric |arithmetic )+(?:sum|series):? )?"
_ROUNDING = r"\d[.,]\d|[≈~]|approx|\\sim|about|rough|round|near|integer|whole|figure|digit|s\.?f\b"
_OTHER_RADIX = Phrase("base|binary")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    yield from _claim_applied_operator(model)
    claims = [
        *_claim_named_operation(model),
        *_claim_requested_form(model),
        *_claim_value_at_point(model),
        *_claim_shifted_definition(model),
    ]
    yield from claims
    if any(not it.ambiguity for it in claims):
        return
    goals = list(filter(None, (_read_goal(model, it) for it in model.question.statements)))
    if len(goals) != 1:
        return
    statement, goal, is_rewriting = goals[0]
    is_open = bool(collect_free_names([goal], model.context.definitions))
    definition = model.context.definitions.get(get_defined_name(goal))
    if get_defined_name(goal) and (is_open or (definition and is_literal(definition.body))):
        return  # it asks for a meaning, or for a value in another case
    variable = (
        model.context.definitions.get(goal.variable) if isinstance(goal, nodes.Derivative) else None
    )
    if variable and not is_literal(variable.body):
        return  # the curve is parametric
    if isinstance(goal, nodes.Derivative) and _is_related_rate(goal, model):
        return
    if re.fullmatch("d[a-z]", statement.text) or (is_open and _may_have_arrays(goal, model)):
        return
    if not (result := find_result(model, heads=[goal])):
        return
    link = Link(nodes.make_relation(goal, "=", result.expression), statement, model)
    ambiguity = find_operator_ambiguity(link)
    terms = goal.operands if isinstance(goal, nodes.Sum) else (goal,)
    if nodes.contains_node(terms[-1], nodes.Percent) > nodes.contains_node(terms[0], nodes.Percent):
        ambiguity = "the percentage may be a share of the first term"
    has_second_goal = compile_pattern(_SECOND_GOAL).search(model.question.split_at(statement)[1])
    question = model.note.question.text.value
    has_radix = "log" not in model.context.choices and _OTHER_RADIX.is_in(question)
    pair = model.answer.search(r"\A{_}(?:,| and) {second}\W*\Z")
    if is_rewriting and pair and set(pair["second"].operators) <= {"="}:
        ambiguity = "the answer may list factors or terms"
    elif is_rewriting and _is_multiplier(model, goal, result.expression):
        ambiguity = "the answer may be the multiplier, and not the result"
    elif nodes.contains_node(goal, nodes.Unparsed):
        ambiguity = "the question's expression was not parsed"
    elif has_second_goal or has_radix or _has_several_cases(model) or _OTHER_GOAL.is_in(question):
        ambiguity = "the answer may not be the value of the question's expression"
    elif is_open and (
        _is_constrained(goal, statement, model) if is_rewriting else not _is_determined(goal, model)
    ):
        ambiguity = "the question's symbols may be constrained"
    # A rewritten formula holds for all values of its symbols, and not only for a given root.
    symbols = collect_names(goal) & collect_names(result.expression) if is_rewriting else set()
    context = model.context.undefine(*(it for it in symbols if model.list_values(it)))
    if _requires_exact_result(model, goal) and isinstance(result.expression, nodes.Number):
        # As a sum, an integer is not taken for a rounded value.
        exact = nodes.Sum((result.expression, nodes.Constant(0)))
        result = (
            replace(result, expression=exact) if result.expression.digits.isdecimal() else result
        )
    for it in _list_alternative_forms(model) or [result]:
        yield make_value_claim(
            model, goal, statement.get_text(goal), it, context, ambiguity=ambiguity
        )


def _is_multiplier(model: NoteModel, goal: Expression, stated: Expression) -> bool:
    """Return True for `c/c`, and under a method's title for the conjugate `c` of a denominator."""
    if not (isinstance(goal, nodes.Quotient) and re.search("(?i)rationali[sz]", model.text)):
        return False
    if isinstance(stated, nodes.Quotient):
        return stated.numerator == stated.denominator
    stated_terms, terms = (
        {*map(nodes.strip_negation, it.operands if isinstance(it, nodes.Sum) else (it,))}
        for it in (stated, goal.denominator)
    )
    return stated_terms == terms and bool(re.search("(?i)rationali[sz](?:ing|ation)", model.text))


def _requires_exact_result(model: NoteModel, goal: Expression) -> bool:
    """Return True for an integral, a sum or a limit, on a card without a sign of rounding."""
    is_rounded = compile_pattern(_ROUNDING).search(model.text) or model.mentions(ESTIMATE)
    return nodes.contains_node(goal, nodes.Binder) and not is_rounded


def _is_related_rate(goal: nodes.Derivative, model: NoteModel) -> bool:
    """Return True for `dy/dt` if the question gives another rate, such as `dx/dt = 2`."""
    heads = (it.operands[0] for it in model.question.statements if it.operators)
    return any(isinstance(it, nodes.Derivative) and it != goal for it in heads)


def _has_several_cases(model: NoteModel) -> bool:
    """Return whether the question gives one name two values, so that others may change too."""
    assignments = {
        it.operands
        for it in model.question.statements
        if it.operators == ("=",)
        and isinstance(it.operands[0], nodes.Symbol)
        and is_literal(it.operands[1])
    }
    return len({name for name, _ in assignments}) < len(assignments)


def _may_have_arrays(goal: Expression, model: NoteModel) -> bool:
    """Return whether symbols that would be sampled as numbers may be vectors or matrices."""
    has_cross_product = any(
        isinstance(it, nodes.Product)
        and it.operator == "×"
        and all(get_defined_name(x) in tuple("uvw") for x in it.operands)
        for it in nodes.walk(goal)
    )
    return has_cross_product or (
        nodes.contains_node(goal, nodes.Derivative) and model.mentions(_ARRAYS)
    )


def _claim_applied_operator(model: NoteModel) -> Iterator[Claim]:
    """Read "`d/dx` of `x²`", in which the operator and its operand are two formulas."""
    if len(model.question.statements) != 2 or not (match := model.question.search(_APPLICATION)):
        return
    text = f"{match['operator'].text}({match['operand'].text})"
    try:
        goal = parse_expression(text)
    except ParseError:
        return
    is_operator = isinstance(match["operator"].operands[0], nodes.Unparsed)
    if is_operator and isinstance(goal, nodes.Derivative) and (result := find_result(model)):
        ambiguity = "" if len(collect_names(goal)) == 1 or "partial" in text else _DEPENDENCE
        yield make_value_claim(model, goal, text, result, ambiguity=ambiguity)


def _claim_named_operation(model: NoteModel) -> Iterator[Claim]:
    """Read "Subtract `2x` from `x²`"."""
    statements = model.question.statements
    if not 0 < len(statements) <= 2 or any(it.operators for it in statements):
        return
    for pattern, template in _OPERATIONS.items():
        opening = r"\A(?:(?:find|what is) )?(?:the )?"
        if match := model.question.search(rf"{opening}{pattern}(?:,? and simplify)?\W*\Z"):
            operands = {name: match[name].operands[0] for name in "ab"[: len(statements)]}
            goal, result = fill_template(template, **operands), find_result(model)
            if result and _is_plain_operation(model, goal):
                yield make_value_claim(model, goal, r"\text{the result}", result)


def _is_plain_operation(model: NoteModel, goal: Expression) -> bool:
    """Return False for arrays, units, numerals that may be binary, and a remainder."""
    if nodes.contains_node(
        goal, (nodes.Tuple, nodes.Matrix, nodes.Unparsed, nodes.Quantity, nodes.Percent)
    ):
        return False
    is_alone = len(model.answer.statements) == 1 and not model.answer.search(r"[a-z]")
    if isinstance(goal, nodes.Quotient) and goal.numerator != nodes.ONE:
        is_polynomial = nodes.contains_node(goal, nodes.Sum) and collect_names(goal)
        has_integers = all(isinstance(it, nodes.Number) for it in nodes.get_children(goal))
        return is_alone and not (is_polynomial or has_integers)
    may_be_binary = all(not it.text.strip("01") for it in model.question.statements)
    return bool(collect_names(goal)) or (is_alone and not may_be_binary)


def _claim_requested_form(model: NoteModel) -> Iterator[Claim]:
    if not (match := model.question.search(_FORM_REQUEST)) or match["goal"].operators:
        return
    goal = match["goal"].operands[0]
    result, names = find_result(model, heads=[goal]), collect_names(goal)
    others = [it for it in model.question.statements if it is not match["goal"] and it.operators]
    is_constrained = any(not set(it.operators) <= nodes.INEQUALITY_OPERATORS for it in others)
    is_constrained |= any(
        "_" in it.text or collect_names(*it.operands) - names
        if "in terms of" in model.question.split_at(it)[0]
        else nodes.get_children(it.operands[0])
        or "_" in it.text
        or collect_names(*it.operands) - names
        for it in model.question.statements
        if it is not match["goal"] and not it.operators
    )
    is_single = result and (result.is_certain or len(model.answer.statements) == 1)
    if not (result and is_single and names) or isinstance(goal, nodes.Symbol):
        return
    is_understood = not is_constrained and has_only_neutral_words(model, _FORM_WORDS)
    if collect_names(result.expression) == names:
        ambiguity = "" if is_understood else "the question may ask for something else"
        yield make_value_claim(model, goal, match["goal"].text, result, ambiguity=ambiguity)


def _claim_shifted_definition(model: NoteModel) -> Iterator[Claim]:
    """Read "If `f(x + 1) = …`, find `f(x)`", whose result must satisfy that equation."""
    statements = model.question.statements
    if len(statements) != 2 or statements[0].operators != ("=",) or statements[1].operators:
        return
    (head, value), (goal,) = statements[0].operands, statements[1].operands
    if not (isinstance(head, nodes.Call) and isinstance(goal, nodes.Call)) or get_parameters(head):
        return
    parameters, result = get_parameters(goal), find_result(model, heads=[goal])
    is_same = (
        head.function == goal.function
        and not head.derivative_order
        and collect_names(*head.operands, value) == {*parameters}
    )
    if (
        result
        and is_same
        and len(parameters) == 1
        and collect_names(result.expression) == {*parameters}
        and collect_names(*head.operands)
    ):
        stated = replace(
            result,
            expression=substitute(result.expression, {parameters[0]: head.operands[0]}),
            is_certain=True,
        )
        ambiguity = (
            ""
            if has_only_neutral_words(model, "已知")
            else "the question may ask for something else"
        )
        claim = make_value_claim(model, value, "", stated, model.conventions, ambiguity=ambiguity)
        yield replace(claim, message="it does not satisfy the question's equation")


def _claim_value_at_point(model: NoteModel) -> Iterator[Claim]:
    """Read "What is `f` at the point `(1, 2)`?"."""
    if not (match := model.question.search(_VALUE_AT_POINT)):
        return
    name, point = get_defined_name(match["function"].operands[0]), match["point"].operands[-1]
    definition = model.context.definitions.get(name)
    arguments = point.operands if isinstance(point, nodes.Tuple) else (point,)
    if definition and len(definition.parameters) == len(arguments) and not collect_names(point):
        goal = nodes.Call(name, arguments)
        if result := find_result(model, heads=[goal]):
            ambiguity = "it may answer another part" * (
                result.head != goal and " and " in model.question.words
            )
            yield make_value_claim(model, goal, name, result, ambiguity=ambiguity)


def _list_alternative_forms(model: NoteModel) -> list[Result]:
    """An answer that is only displayed formulas gives each of them as a form of the goal."""
    statements = model.answer.statements
    are_displayed = all(
        it.source.display and not (it.operators or it.clause.separator) for it in statements
    )
    if not are_displayed or len(model.answer.words.replace(" ", "")) != len(statements):
        return []
    return [Result(it, it.operands[0], is_certain=True) for it in statements]


def _read_goal(model: NoteModel, statement: Statement) -> tuple[Statement, Expression, bool] | None:
    """Return the expression that `statement` asks for, and whether it is to be rewritten."""
    operands = [
        it for it in statement.operands if not (isinstance(it, nodes.Unparsed) and it.is_blank)
    ]
    if len(operands) != 1 or statement.clause.modulus or set(statement.operators) - {"=", "≈"}:
        return None
    (goal,), (before, after) = operands, model.question.split_at(statement)
    # A date, or a front with an abbreviation such as "z* 90% CI".
    is_label = statement.is_plain and re.fullmatch(r"[\d/–-]+|.*[A-Z]{2}.*", statement.text)
    if isinstance(goal, nodes.Quantity) or (is_literal(goal) and "round" not in before):
        return None
    introduction = compile_pattern(_INTRODUCTION).search(before[-120:])
    restriction = re.fullmatch(rf" ?[,(]? ?(?:for )?({PLACEHOLDER})\W*", after)
    is_restricted = bool(
        restriction and set(model.question.decode(after)[0].operators) & nodes.INEQUALITY_OPERATORS
    )
    if introduction and (is_restricted or compile_pattern(_CONTINUATION).match(after)):
        is_known = any(
            isinstance(it, nodes.Call) and it.function in FUNCTIONS for it in nodes.walk(goal)
        )
        # "The double-angle formula for sin x" is not about the value of sin x.
        is_topic = len(nodes.walk(goal)) == 2 and introduction["identity"] != "define"
        is_value = all(not it.operators or it.operands[0] == goal for it in model.answer.statements)
        if introduction["identity"] and not (
            is_known and is_value and not is_topic and len(model.answer.statements) == 1
        ):
            return None
        is_logarithm = getattr(goal, "function", "").startswith(("log", "ln"))
        if "log" in (introduction["identity"] or "") and not is_logarithm:
            return None
        if introduction["method"] and not nodes.contains_node(goal, nodes.Binder):
            return None
        goal = _apply_combination(_look_up_inverse(goal, model), model)
        return statement, goal, bool(introduction["rewrite"] or introduction["identity"])
    is_alone = bool(
        (not before.strip() or (before.strip()[-1] == ":" and isinstance(goal, nodes.Binder)))
        and compile_pattern(_NOTHING_ELSE).fullmatch(after)
        and not is_label
    )
    is_alone = is_alone or (
        is_restricted and isinstance(goal, nodes.Binder) and bool(re.fullmatch(_SUM_LABEL, before))
    )
    is_terse = not before.strip() and re.fullmatch(r".\W*", model.answer.words)
    if is_terse and re.fullmatch(_VALUES_AFTER, after) and nodes.get_children(goal):
        others = [it for it in model.question.statements if it is not statement]
        is_alone |= not collect_free_names([goal], model.context.definitions) and all(
            it.operators == ("=",) and get_defined_name(it.operands[0]) in collect_names(goal)
            for it in others
        )
    if re.search("formula|identity", after) and not _is_compound_call(goal):
        is_alone = False
    is_own_sentence = before.endswith(". ") and after.startswith("?")
    return (statement, goal, False) if is_alone or is_own_sentence or statement.operators else None


def _is_compound_call(goal: Expression) -> bool:
    """Return True for `tan(2x)`, whose formula is its value, unlike that of `tan x` or `f(2x)`."""
    return isinstance(goal, nodes.Call) and goal.function in FUNCTIONS and len(nodes.walk(goal)) > 2


def _look_up_inverse(goal: Expression, model: NoteModel) -> Expression:
    """Rewrite `f⁻¹(7)` as 3 if the question has `f(3) = 7`."""
    for statement in model.question.statements if isinstance(goal, nodes.Call) else ():
        head = statement.operands[0]
        if (
            isinstance(head, nodes.Call)
            and statement.operators == ("=",)
            and not head.derivative_order
        ):
            inverse = nodes.Call(f"{head.function}^-1", statement.operands[1:])
            if inverse == goal and not collect_names(*head.operands, *inverse.operands):
                return replace(nodes.Sum(head.operands[:1]), span=goal.span)
    return goal


def _apply_combination(goal: Expression, model: NoteModel) -> Expression:
    """Rewrite `(f + g)(2)` as `f(2) + g(2)`. `(fg)(2)` may be a composition."""
    if not (isinstance(goal, nodes.Product) and len(goal.operands) == 2):
        return goal
    (combination, argument), definitions = goal.operands, model.context.definitions
    functions = [
        it for it in collect_names(combination) if it in definitions and definitions[it].parameters
    ]
    is_juxtaposed = isinstance(combination, nodes.Product) and combination.operator != "·"
    if is_juxtaposed or not 1 < len(functions) == len(collect_names(combination)):
        return goal
    calls = {it: nodes.Call(it, (argument,)) for it in functions}
    return replace(substitute(combination, calls), span=goal.span)


def _is_constrained(goal: Expression, statement: Statement, model: NoteModel) -> bool:
    """Return whether an equation or a description restricts a symbol of `goal`."""
    names = collect_free_names([goal], model.context.definitions)
    others = [
        it
        for it in model.question.statements
        if it is not statement and not names.isdisjoint(collect_names(*it.operands))
    ]
    return bool(re.match(_DESCRIPTION, model.question.split_at(statement)[1])) or any(
        not model.resolutions[it].defined_indexes and not set(it.operators) & set("<>≤≥≠∈")
        if it.operators
        else not re.search(_UNRESTRICTED, model.question.split_at(it)[0])
        and not re.match(_BOUNDED_LIST, model.note.question.text.value[it.end :])
        for it in others
    )


def _is_determined(goal: Expression, model: NoteModel) -> bool:
    """Return whether a formula is asked for in general: no other statement constrains it."""
    names = collect_free_names([goal], model.context.definitions)
    is_operation = nodes.contains_node(goal, (nodes.Binder, nodes.Prime))
    has_functions = not is_operation and any(
        isinstance(it, nodes.Call) and it.function in names for it in nodes.walk(goal)
    )
    others = [it for it in model.question.statements if goal not in it.operands]
    callees = nodes.collect_callees(goal)
    others = [
        it
        for it in others
        if set(it.operators).isdisjoint(nodes.INEQUALITY_OPERATORS)
        or callees & collect_names(*it.operands)
    ]
    are_definitions = all(
        model.resolutions[it].defined_indexes
        and (get_parameters(it.operands[0]) or not isinstance(it.operands[0], nodes.Call))
        for it in others
    )
    is_application = isinstance(goal, nodes.Call) and goal.function in model.context.definitions
    is_application = is_application and has_only_neutral_words(model, "simplify|expand|terms")
    is_bare = len(model.question.words) < 30 and not others
    return (
        not has_functions
        and "(" not in "".join(names)
        and (is_bare or ((is_operation or is_application) and are_definitions))
    )


TASK = Task(
    "evaluate",
    "The value of an expression, or the same expression in another form.",
    {},
    generate_claims,
    [
        Example(r"What is $\binom{6}{2}$?", ["15", r"$6\cdot5/2=15$"], ["12", r"$6\cdot5=30$"]),
        Example("What is $2+2$?", ["4", "+4"], ["+5"]),
        Example(r"$\sum_{k=1}^n k$, closed form", ["$n(n+1)/2$"], ["$n(n-1)/2$"]),
        Example(r"Compute Euler's totient $\varphi(100)$.", ["40"], ["50"]),
        Example("Round $2/3$ to two places.", ["$0.67$"], ["$0.66$"]),
        Example(r"Find $\log 8$ in base 10.", ["0.903"], ["2.079"]),
        Example("Using base 2, find log 8.", ["3"], ["0.903"]),
        Example("Write $3+4$ in base 5.", not_refuted=["12"]),
        Example("Expand $(x-3)(x+5)$.", ["$x^2+2x-15$"], ["$x^2+8x+15$"]),
        Example(r"$\frac{d}{dx}\cot x$", [r"$-\csc^2 x$"], [r"$\csc^2 x$"]),
        Example(r"$\frac{\partial}{\partial y}$ of $x^2y+y$", ["$x^2+1$"], ["$2xy$"]),
        Example(r"$\frac{d}{dx}$ of $xy$", not_refuted=["$y+xy'$"]),
        Example(
            r"Use integration by parts to find $\int xe^x\,dx$.", ["$(x-1)e^x+C$"], ["$xe^x+C$"]
        ),
        Example("$f(1)=2$, $f'(1)=3$, $g(1)=4$, $g'(1)=5$. Find $(fg)'(1)$.", not_refuted=["22"]),
        Example("Let $f(x)=x^2$, $g(x)=3x$. Find $(f-g)(2)$.", ["$-2$"], ["36"]),
        Example("Let $f(x)=x^2$. Find $f(a-1)$.", ["$a^2-2a+1$"], ["$a^2-1$"]),
        Example(r"Define $\csc x$.", [r"$1/\sin x$"], [r"$1/\cos x$"]),
        Example("If $g(2)=9$, what is $g^{-1}(9)$?", ["2"], ["$1/9$"]),
        Example("Subtract $x-4$ from $3x$.", ["$2x+4$"], ["$2x-4$"]),
        Example(r"Write $\sqrt[4]{a^3}$ with an exponent.", ["$a^{3/4}$"], ["$a^{4/3}$"]),
        Example(r"$\int t^k\,dt$ for $k>0$", [r"$\frac{t^{k+1}}{k+1}+C$"], ["$kt^{k-1}+C$"]),
        Example("Let $f(x)=x^2$. Find $f(3)+1$.", ["It is 10."], ["It is 7."]),
        Example("Given $p+q=2$, simplify $p^2-q^2$.", not_refuted=["$2(p-q)$"]),
        Example("Let $t^2=t+2$. Simplify $t^3$.", not_refuted=["$t^3=3t+2$"]),
        Example("Let $B$ be idempotent. Simplify $(I-B)^2$.", not_refuted=["$(I-B)^2=I-B$"]),
        Example("Simplify $P^4$ for a projection matrix.", not_refuted=["$P$"]),
        Example(r"What is $\lambda$?", not_refuted=["The 2nd eigenvalue."]),
        Example("Given the root $x=2$, factor $x^2-3x+2$.", ["$(x-2)(x-1)$"], ["$(x-2)(x+1)$"]),
        Example(r"Double-angle formula for $\cos x$", not_refuted=[r"$\cos^2x-\sin^2x$"]),
        Example(r"If $x\le f(x)\le x^2$, what is $\lim_{x\to1}f(x)$?", not_refuted=["1"]),
        Example(r"$u\times u$", not_refuted=["0"]),
        Example("Find $dy$ for $y=x^2$ when $x=3$ and $dx=0.1$.", not_refuted=["0.6"]),
        Example(r"Let $x=t^2$, $y=t^3$. What is $dy/dx$ at $t=2$?", not_refuted=["3"]),
        Example("z* 90% CI", not_refuted=["1.645"]),
        Example("If $g(x-2)=x^2$, find $g(x)$.", ["$(x+2)^2$"], ["$(x-2)^2$"]),
        Example("$y$ is linear in $x$; $y=6$ at $x=2$. Find $2y$ when $x=4$.", not_refuted=["24"]),
        Example(r"$\sin(3x)$ formula", [r"$3\sin x-4\sin^3x$"], [r"$3\sin x$"]),
        Example("ReLU(x) = ?", ["max(0, x)"], ["min(0, x)"]),
    ],
)
