"""A note that works an instance of a rule, restated as the exercises that it may stand for.

The instance follows a title in the question, or is in the last sentence of the answer.
"""

import re
from typing import NamedTuple

from flashgen.algebra.environment import collect_names
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.statement import Statement, find_sentence_start
from flashgen.checker.paraphrase import VERBS

_MAX_QUESTION_LENGTH = 200
_MAX_ANSWER_LENGTH = 400
_PRESENTATION = (
    r"(?:(?:the|an?|one) )?(?:worked |numerical )?"
    r"(?:rule|formula|definition|statement|method|example|idea)"
)
_EXAMPLE_REQUEST = (
    rf"(?:[,:]? (?:with|and|plus) |[,:] | \()(?:{_PRESENTATION},? (?:and|with|plus|then) )?"
    r"(?:an? |one )?(?:worked |numerical )?example\)?(?=\W*\Z)"
)
_SENTENCE_OPENING = rf"(?:{VERBS}|wh\w+|how|for|if|in|let|given|suppose|is|are|does|show|prove)\b"
_TITLE_AND_INSTANCE = (
    r"(?:the )?(?P<title>(?:[^\W\d]|[-–'’/ ,]|\d.\d)+?)(?:"
    r",? (?:as )?(?:applied|worked|computed|evaluated|illustrated|shown|used|demonstrated)"
    r"(?: out)? (?:to|for|on|at|with|by)"
    rf"|: {_PRESENTATION},? (?:and )?then(?: (?:apply it to|for))?"
    r"|(?:,? | \(| [—–-] )(?:worked )?example[:,]"
    r"|(?:,| \() ?e\.g\.,?| in action:|:|, (?:with|for)| (?P<preposition>for|on|with|of)(?= \$))"
    r" (?P<instance>.+?)[.?]?"
)
# Each exact method, under the verb of the exercise that it is for.
_METHODS = {
    "Solve": r"solving [a-z -]+|quadratic formula|(?:gauss\S+ )?elimination|substitution method"
    r"|cramer's|separation of variables|variation of parameters"
    r"|(?:integrating factor|characteristic equation|eigenvalue) method|zero.product"
    r"|row reduction|chinese remainder theorem|cross.multipl\w+",
    "Factor": r"factor(?:i[sz])?ing(?: (?!out)[a-z -]+)?|ac"
    r"|(?:difference|sum) of (?:two )?(?:squares|cubes)|perfect.square trinomial",
    "Simplify": r"(?:simplify|expand|rationali[sz]|multiply|condens|combin)ing[a-z -]*|foil"
    r"|matrix multiplication|binomial theorem|change.of.base"
    r"|distributive|(?:laws?|rules?) of (?:exponents|indices|log\w*)",
    "Differentiate": r"differentiating[a-z -]*|chain|logarithmic differentiation",
    "Normalize": "normali[sz]ing a vector",
    "Find dy/dx for": "implicit differentiation",
    "Find the probability of": "complement|binomial (?:formula|probability)",
    "Even or odd:": "even.odd test|(?:parity|symmetry) test",
    "Evaluate": r"evaluating[a-z -]*|(?:integration )?by (?:parts|substitution)|(?:u.)?substitution"
    r"|trig\w* substitution"
    r"|l.h[oô]s?pital's|euclid(?:ean|'s)|(?:squeeze|fermat's little|euler's|de moivre's) theorem"
    r"|(?:cofactor|laplace) expansion|rule of sarrus|fundamental theorem of calculus"
    r"|repeated squaring|angle.(?:addition|sum|difference)",
}
_METHOD_TITLE = (
    r"(?:using |applying )?(?:the )?(?:method of )?(?:{})"
    r"(?: method| formula| rule| algorithm| law| property| trick)?"
)
_NAMED_RULE = Phrase(
    r"theorem|lemma|law(?: of \w+)?|identity|inclusion.exclusion"
    r"|(?:product|quotient|power|sum|addition|multiplication) rule(?: for \w+)?",
    suffix=r"\Z",
)
_MEANS = (
    r" (?:(?:via|from|by|using|through) [a-z' -]+|(?<!'s )formula)\Z"
    r"|\A(?:finding|computing|calculating) (?:the |an? )?"
)
# With one of these, the result of the instance may differ from that of the exercise.
_OTHER_RESULT = Phrase(
    r"mistakes?|errors? in|wrong\w*|pitfalls?|traps?|fallac\w+|misconceptions?|naive\w*|steps?"
    r"|set.?up|setting up|bounds?|central limit|small.angle|bisection|secant|round\w+|mod|modul\w+"
    r"|boolean|clock|finite field|relativ\w+|not?|\w+n't"
)
# Applied to an amount, each of these gives either a change or a total.
_ADJUSTMENT = Phrase("interest|discount|tax|vat|tip|markup|depreciation|inflation")
_OTHER_OPERATION = Phrase("by the conjugate|about|around|series|powers of")
_METHOD_NOUN = Phrase("test|method|rule|theorem|algorithm|technique|trick")
_EXACT_NAMESAKE = Phrase(r"law|euler's (?:theorem|totient)|midpoint formula|sarrus")
_TOPIC_FILLER = (
    r"\([a-z]+\)|\b(?:the|and|for|how|are|what|related|formula|rule|definition|size|function"
    r"|data set|matrix|two|arithmetic(?= mean)|complex number|vectors?)\b"
)
_CASE = r"\A(?:for|with|if|at|given) "
_EXAMPLE_LEAD_IN = (
    r"\A.*(?:for (?:example|instance)|e\.g\.|example:),? |\A(?:so|thus|hence|here),? "
)
_RESULT = r"(?P<result>(?:about |approximately )?[-−$€£\d(\[√π](?:(?! so | hence | here |; ).)*)"
_COUNTED_NOUN = r"\b(?:has|there are) \$[^$]+\$ ((?:[a-z-]+ ){0,2}[a-z]+s)\."
_COUNT = rf"(?P<data>.+?),? (?:there are|has) {_RESULT}(?<=[\d$])(?: of them)?\."
_CONCLUSIONS = (
    r"(?P<data>.*?),? ?(?:\b(?:so|and|then) )?"
    rf"(?:\b(?:the|its|their) (?P<label>(?:(?!of |the )[a-z-]+ ){{1,3}})"
    rf"(?:is|are)|\b(?:it|this|that) (?:is|gives)|\b(?:we get|here))(?: therefore)? {_RESULT}",
    rf"(?P<data>.+?)(?: therefore)? (?P<verb>has|have|gives) (?:an? )?"
    rf"(?P<label>(?:[a-z-]+ ){{1,3}}?)(?:of )?{_RESULT}",
    r"(?P<data>.+) (?P<verb>has|have) (?P<count>(?P<result>\$?\d+\$?)) (?P<label>[a-z]+s)\.?",
    rf"(?P<data>.+), you (?:must|need to) [a-z]+ {_RESULT}",
    rf"(?P<subject>.+) (?:is|are|equals) {_RESULT}",
)


class Exercise(NamedTuple):
    """If `answer` is "", the exercise has the note's own answer."""

    question: str
    answer: str = ""
    is_method: bool = False  # so that the answer may end with a step, and not with the result


class WorkedExample(NamedTuple):
    """`instance` is "" if only the answer has one. `result` is the answer's last statement."""

    title: str
    instance: str
    result: Statement


def is_short_card(model: NoteModel) -> bool:
    """Return whether the note is a short question and answer, with no `task` or `verify` key."""
    note = model.note
    question, answer = note.question.text.value, note.answer.text.value
    is_short = len(question) <= _MAX_QUESTION_LENGTH and len(answer) <= _MAX_ANSWER_LENGTH
    is_excluded = note.is_cloze or note.task or note.verify
    return bool(is_short and not is_excluded and model.answer.statements)


def has_other_result(words: str) -> bool:
    return _OTHER_RESULT.is_in(words) or lexicon.DENIAL.is_in(words)


def find_worked_example(model: NoteModel) -> WorkedExample | None:
    if not is_short_card(model):
        return None
    question, answer = model.question.text.replace("**", "").strip(), model.answer.text
    result = model.answer.statements[-1]
    title, request_count = compile_pattern(_EXAMPLE_REQUEST).subn("", question)
    if not compile_pattern(_SENTENCE_OPENING).match(title):
        match = compile_pattern(_TITLE_AND_INSTANCE).fullmatch(title)
        if match and match["preposition"] and not _is_method(match["title"]):
            return None  # an ordinary question, such as "Roots of …"
        if match and re.search(r"[\d=$]|applied to|example", title[match.end("title") :]):
            instance = match["instance"]
            is_closed = instance.count(")") > instance.count("(") and "(" in title[: match.start(3)]
            return WorkedExample(match["title"], instance.removesuffix(")" * is_closed), result)
    start = find_sentence_start(answer, result.start)
    has_data = re.search(r"\d", answer[start : result.start]) and not re.search(r"\d\d|=", title)
    is_numeric = not collect_names(result.operands[-1]) and set(result.operators) <= set("=≈≤≥")
    is_marked = request_count or compile_pattern(lexicon.EXAMPLE_MARKER).search(answer)
    if has_data and (is_marked or (start and is_numeric)):
        return WorkedExample(title.rstrip(".?"), "", result)
    return None


def list_exercises(model: NoteModel, example: WorkedExample) -> list[Exercise]:
    """Return the exercises in the order in which to try them."""
    title, instance, _ = example
    words = title if instance else model.text
    is_estimate = lexicon.ESTIMATE.is_in(title) and not _EXACT_NAMESAKE.is_in(title)
    if is_estimate or has_other_result(words) or (instance and _ADJUSTMENT.is_in(title)):
        return []
    topic = compile_pattern(_MEANS).sub("", title)
    verb = find_verb(title)
    exercises = []
    if instance and verb:
        is_request = compile_pattern(rf"(?:{VERBS})\b").match(instance)
        questions = [instance, f"{title}: {instance}"] if is_request else [f"{verb} {instance}"]
        exercises += [Exercise(it, is_method=True) for it in questions]
    elif instance:
        is_method = _is_method(title)
        exercises += [Exercise(it, "", is_method) for it in _join_topic(topic, instance)]
    if verb != "Solve":  # the last sentence may have only one of the solutions
        # The name of an exact method does not change a goal, but "Trimmed mean" does.
        topic = "" if verb or _NAMED_RULE.is_in(title) else topic
        exercises += _list_worded_goals(model, example, topic)
        exercises += [] if instance else _list_counting_goals(model)
        exercises += _list_symbolic_goals(model, example, topic)
    return [it for it in exercises if it.question != model.note.question.text.value]


def find_verb(title: str) -> str:
    """Return the verb of the exercise that the exact method `title` is for, or ""."""
    if _OTHER_OPERATION.is_in(title):
        return ""
    patterns = {key: compile_pattern(_METHOD_TITLE.format(it)) for key, it in _METHODS.items()}
    return next((key for key, it in patterns.items() if it.fullmatch(title)), "")


def _is_method(title: str) -> bool:
    return _METHOD_NOUN.is_in(title) or bool(find_verb(title))


def _join_topic(topic: str, instance: str) -> list[str]:
    """Some tasks ignore the words before a colon, so it is used only where "of" does not fit."""
    has_colon = _is_method(topic) or re.search(" (?:of|in|for) ", topic)
    return [f"{topic} of {instance}"] + [f"{topic}: {instance}"] * bool(has_colon)


def _split_last_sentence(model: NoteModel) -> tuple[str, str]:
    """Return its text before the answer's last statement, without "For example", and the rest."""
    text, offset = model.note.answer.text.value, model.answer.statements[-1].start
    before = text[find_sentence_start(text, offset) : offset]
    return compile_pattern(_EXAMPLE_LEAD_IN).sub("", before), text[offset:]


def _has_words_of(question: str, topic: str) -> bool:
    """Return whether `question` has the stem of each word of `topic` that may change a goal."""
    words = re.findall(r"[^\W\d]{3,}", compile_pattern(_TOPIC_FILLER).sub("", topic.lower()))
    initials = "".join(it[0] for it in words)
    has_acronym = len(initials) > 2 and initials in question.lower().split()
    return has_acronym or all(it.removesuffix("s")[:6] in question.lower() for it in words)


def _list_worded_goals(model: NoteModel, example: WorkedExample, topic: str) -> list[Exercise]:
    """Read "The median of … is 4" and "For …, it is 4"."""
    sentence, instance = "".join(_split_last_sentence(model)), example.instance
    matches = (compile_pattern(it).fullmatch(sentence) for it in _CONCLUSIONS)
    groups = next((it.groupdict("") for it in matches if it), {})
    questions = []
    if (subject := groups.get("subject")) and not instance:
        unit = re.sub(r"\A.*[\d$] ?|\.\Z", "", groups["result"])
        is_arithmetic = not re.search(r"(?<![\\a-z])[a-z]{3}|\d ?[°a-z]+\Z", subject)
        if unit and re.match(r"(?i)conver.* to ", topic):
            questions.append(f"Convert {subject} to {unit}")
        elif _has_words_of(subject, topic) or (is_arithmetic and not unit):
            questions.append(f"What is {subject}?")
        elif change := re.fullmatch(r"(?i)an? [a-z]+ (from .+)", subject):
            questions.append(f"{topic} {change[1]}")
    elif "data" in groups:
        data = compile_pattern(_CASE).sub("", groups["data"])
        label = groups.get("label", "").strip()
        is_topic = label in topic.lower()
        if instance and (data != groups["data"] or (groups.get("verb") and not is_topic)):
            return []  # the sentence is about another object
        data = instance or data
        label = f"number of {label}" if groups.get("count") else label
        questions += _join_topic(topic, data) if topic and is_topic else []
        link = "" if label in ("limit", "integral") and data.startswith("$\\") else " of"
        if label and _has_words_of(f"{label} {data}", topic):
            questions += f"Find the {label}{link} {data}", f"{data}. Find the {label}."
    return [Exercise(it, groups["result"]) for it in questions]


def _list_counting_goals(model: NoteModel) -> list[Exercise]:
    """Read "For … there are 55" and "… has 24 of them", after a rule that names what it counts."""
    noun = compile_pattern(_COUNTED_NOUN).search(model.answer.text)
    match = compile_pattern(_COUNT).fullmatch("".join(_split_last_sentence(model)))
    # Words beside the formula may restrict what is counted.
    data = match and re.fullmatch(r"(?:For )?\$(\d+(?= ?=)|[^$]+)[^$]*\$", match["data"])
    if not (noun and match and data):
        return []
    return [Exercise(f"Find the number of {noun[1]} of ${data[1]}$", match["result"])]


def _list_symbolic_goals(model: NoteModel, example: WorkedExample, topic: str) -> list[Exercise]:
    """Read "For `m = 2` and `v = 3`, `E = 9`"."""
    (before, after), (_, instance, result) = _split_last_sentence(model), example
    *earlier, head = (it.operands[0] for it in model.answer.statements)
    if result.is_plain or not result.operators or not collect_names(head):
        return []
    data = instance or re.sub(r",? (?:and|so|then|this gives|we get|gives)? ?\$*\Z", "", before)
    goal, formulas = result.get_text(head), data.split("$")[1::2]
    has_values = all(
        re.fullmatch(r"[^=]+=(?:[^a-zA-Z]|\\[a-z]+(?:\{.*\})?)+", it) for it in formulas
    )
    is_repeated = head in earlier[-1:] and f"{goal}=" in before.replace(" ", "")
    if is_repeated or not (has_values or re.search(r"[(']", goal)):
        return []
    contexts = [f"{example.title}. "] + [""] * (not topic)
    answer = f"${result.text}${after[result.end - result.start :].partition('$')[2]}"
    return [Exercise(f"{it}{data}. Find ${goal}$.", answer) for it in contexts]
