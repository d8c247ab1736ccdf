"""Strict decoding of text files. The encoding is never guessed."""

import codecs
import re
from unicodedata import is_normalized, normalize

from flashgen.core.errors import FlashgenError
from flashgen.core.strings import splice, substitute

# The little-endian BOM of UTF-32 starts with that of UTF-16, so UTF-32 comes first.
_BOMS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}
# These two start with a character class, which `re` finds much faster than an alternation.
_OTHER_LINE_BREAK = "[\r\x0b\x0c\x85\u2028\u2029](?:(?<=\r)\n)?"
_CONTROL_SEQUENCE = (
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff](?:(?<=\x1b)\\[[0-9;]{0,30}m)?"
)
_NON_ASCII_RUN = re.compile(r"[!-~]?[^\x00-\x7f]+")  # with the base of a combining mark
_REMEDY = "Save the file as UTF-8, or import it by itself with --encoding, as in `--encoding {}`"


class DecodeError(FlashgenError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def decode_text(data: bytes, encoding: str | None) -> str:
    """Decode `data` with the encoding of its BOM, or else `encoding`, or else UTF-8."""
    encoding = next((it for it in _BOMS if data.startswith(_BOMS[it])), encoding or "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        prefix = error.object[: error.start].decode(encoding, "ignore")
        problem = f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding}"
        raise DecodeError(_count_lines(prefix), f"{problem}. {_REMEDY.format('cp1252')}") from error
    except (UnicodeError, LookupError) as error:
        raise FlashgenError(f"--encoding `{encoding}` is not a text encoding") from error
    if "\0" in text:
        message = "found a NUL byte, as in a binary file or UTF-16 without a BOM"
        line = _count_lines(text.partition("\0")[0])
        raise DecodeError(line, f"{message}. {_REMEDY.format('utf-16-le')}")
    return text


def remove_control_characters(text: str) -> str:
    """Remove terminal color codes, and the control characters that YAML can't hold."""
    return substitute(_CONTROL_SEQUENCE, "", substitute(_OTHER_LINE_BREAK, "\n", text))


def normalize_source(text: str) -> str:
    """Return `text` in NFC, without control characters."""
    text = remove_control_characters(text)
    if is_normalized("NFC", text):
        return text
    runs = _NON_ASCII_RUN.finditer(text)
    return splice(
        text, ((*it.span(), nfc) for it in runs if (nfc := normalize("NFC", it[0])) != it[0])
    )


def _count_lines(text: str) -> int:
    return 1 + text.count("\n") + text.count("\r") - text.count("\r\n")
