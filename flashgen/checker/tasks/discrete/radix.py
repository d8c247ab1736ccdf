"""Conversions between binary, octal, decimal, hexadecimal and two's complement."""

import operator
import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.discrete.wording import normalize_passage

_RADIXES = {
    "bin": 2,
    "dua": 2,
    "oct": 8,
    "okt": 8,
    "dec": 10,
    "dez": 10,
    "déc": 10,
    "den": 10,
    "hex": 16,
}
_NAME = (
    r"bin(?:ary|är\w*|aire|ario)|o[ck]tal|d[eé][cz]imal|denary|hex(?:ad[eé][cz]imal)?|base[ -]\d\d?"
)
_NUMERAL = r"(?P<prefix>0[xbo])?\(?(?P<digits>-?[\da-f]{1,64}(?: [01]{4})*)\)?(?:_(?P<base>\d\d?))?"
_HAMMING_DISTANCE = r"(?:what is |find |the )*hamming distance \w+ ([01]+) and ([01]+)[.?]?"
_OPERATIONS = {
    "add": operator.add, "+": operator.add, "multiply": operator.mul, "×": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor, "⊕": operator.xor,
}  # fmt: skip
_BINARY_OPERATION = (
    r"(?:compute |what is |the |bitwise )*(?:(?P<name>add|multiply|and|x?or) (?:of )?)?"
    r"(?:the binary numbers )?(?P<first>[01]{1,64})(?:_2)? ?(?P<sign>and|x?or|[+×⊕]) ?"
    r"(?P<second>[01]{1,64})(?:_2)?,?(?: in binary| \(?bitwise\)?)?[.?]?"
)
_REPRESENTATION = (
    rf"({_NAME}|\d\d?-bit two's.complement) (?:representation|expansion|form|value) of ([-\w]+)"
)
_SIGNED_NUMERAL = (
    r"(?=.*two's.complement)(?=.*(?:decimal|value|represent\b|integer))(?!.*(?:neg|add"
    r"|of [01]+ in b))"
    r"(?=.*?(?P<width>\d\d?)-bit|\D*[01 ]+\D*\Z)\D*(?:\d\d?-bit\D*)?"
    r"(?P<digits>[01]{4,32}(?: [01]{4})*)(?:_2)?\D*(?:\d\d?-bit\D*)?"
)
_QUESTION = (
    rf"(?:(?:convert|write|express|what is|what's|give|find|the|wandle|convertir|convierte|escribe"
    rf"|écrire|schreibe|represent) )*"
    rf"(?:(?P<source>{_NAME}) (?:number )?)?{_NUMERAL}(?: (?:from |in |\()(?P<origin>{_NAME})\)?)?"
    rf" (?:to|in|into|as|en|a|→|->) (?:an? )?(?:(?P<target>{_NAME})|(?P<width>\d\d?)-bit"
    rf" two's.complement)"
    r"(?: number| notation| um)?[.?]?"
)


def _get_radix(name: str) -> int:
    return _RADIXES.get(name[:3]) or int(name[5:])


def _read_numeral(match: re.Match[str], radix: int) -> int | None:
    """A prefix or a subscript overrides `radix`."""
    radix = int(match["base"] or {"0x": 16, "0b": 2, "0o": 8}.get(match["prefix"], radix))
    digits = match["digits"].replace(" ", "")
    is_valid = 2 <= radix <= 16 and all(int(it, 16) < radix for it in digits.lstrip("-"))
    return int(digits, radix) if is_valid else None


def _format_numeral(value: int, radix: int) -> str:
    quotient, digit = divmod(abs(value), radix)
    return "-" * (value < 0) + (_format_numeral(quotient, radix) if quotient else "") + f"{digit:X}"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = normalize_passage(model.question)
    if (signed := re.fullmatch(_SIGNED_NUMERAL, text)) and (result := find_result(model)):
        digits = signed["digits"].replace(" ", "")
        if len(digits) == int(signed["width"] or len(digits)):
            goal = nodes.make_integer(int(digits, 2) - int(digits[0]) * 2 ** len(digits))
            yield make_value_claim(model, goal, r"\text{the value}", result, is_exact=True)
        return
    if words := re.fullmatch(_HAMMING_DISTANCE, text):
        pairs = list(zip(*words.groups(), strict=False))
        yield from make_count_claims(model, lambda _: nodes.Constant(sum(a != b for a, b in pairs)))
    if terms := re.fullmatch(_BINARY_OPERATION, text):
        first, second = (int(terms[it], 2) for it in ("first", "second"))
        name = terms["name"] or terms["sign"]
        if re.search("binary|bitwise|_2", text) or name == "xor":
            value = _OPERATIONS[name](first, second) if name in _OPERATIONS else None
            text = "" if value is None else f"decimal {value} in binary"
    question = re.fullmatch(_QUESTION, re.sub(_REPRESENTATION, r"\2 in \1", text))
    if not question:
        return
    source = question["source"] or question["origin"]
    radix = _get_radix(question["target"] or "binary")
    value = _read_numeral(question, _get_radix(source or "decimal"))
    is_marked = source or question["prefix"] or question["base"]
    may_be_binary = radix != 2 and not question["digits"].strip("01 ")
    if value is None or not 2 <= radix <= 16 or (not is_marked and (radix == 10 or may_be_binary)):
        return
    if radix == 10:
        if result := find_result(model):
            yield make_value_claim(model, nodes.make_integer(value), r"\text{the value}", result)
        return
    expected = value % 2 ** int(question["width"]) if question["width"] else value
    text = normalize_passage(model.answer)
    answer = re.fullmatch(
        rf"(?P<work>.*(?:[=→:,]|\b(?:so|is|gives|get|decir|soit|also)\b) ?)?{_NUMERAL}\.?", text
    )
    if answer and (stated := _read_numeral(answer, radix)) is not None:
        is_correct = stated == expected and (not answer["base"] or int(answer["base"]) == radix)
        if (
            is_correct
            or not re.search(r"[=→\d][, ]*\Z", answer["work"] or "")
            or answer["base"] == str(radix)
        ):
            yield make_text_claim(
                model, lambda _: "" if is_correct else _format_numeral(expected, radix)
            )


TASK = Task(
    "radix",
    "An integer in another base, or in two's complement, or a Hamming distance.",
    {"mul": rf"{_NAME}|complement|hamming|bitwise|xor"},
    generate_claims,
    [
        Example("Convert 25 to binary.", ["11001", "$11001_2$"], ["10011"]),
        Example("Convert 0x1A to decimal", ["26"], ["27"]),
        Example("Write $255$ in hexadecimal.", ["FF", "0xFF"], ["EF"]),
        Example("Decimal value of the 4-bit two's complement number 1101", ["-3"], ["13"]),
        Example("Bitwise OR of 1001 and 0011", ["1011"], ["0001"]),
        Example("-6 in 8-bit two's complement", ["1111 1010"], ["11111001"]),
    ],
)
