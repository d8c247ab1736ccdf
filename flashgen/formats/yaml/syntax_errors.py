"""Converting a YAML syntax error to a diagnostic that names the cause and the remedy."""

import re

import yaml

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.patterns import compile_lazily

QUOTING_REMEDY = "Put the text in single quotes, or on the next lines after `|`"
_NO_BREAK_SPACE = compile_lazily(r"(?m)^[ -]*+(?:[A-Za-z]+:)?\xa0")
_MISSING_SPACE = compile_lazily(
    r" *-(?=[a-z]+:)|[ -]*(?:id|question|answer|front|back|cloze|extra|tags|deck):(?=\S)",
    re.IGNORECASE,
)


def make_syntax_diagnostic(error: yaml.YAMLError, source: str, first_line: int) -> Diagnostic:
    if isinstance(error, yaml.reader.ReaderError):
        before = source.encode()[: error.position].decode(errors="ignore")
        line, column = before.count("\n"), len(before) - before.rfind("\n")
        message = (
            f"the control character U+{error.character:04X} is not allowed in a card. Delete it"
        )
        return Diagnostic("bad-yaml", message, first_line + line, column)
    assert isinstance(error, yaml.MarkedYAMLError) and error.problem_mark
    if space := _NO_BREAK_SPACE.search(source, 0, error.problem_mark.index + 2):
        message = "YAML takes this no-break space, as pasted text has, for a letter. Retype it"
        line = first_line + source.count("\n", 0, space.start())
        return Diagnostic("bad-yaml", message, line, len(space[0]))
    problem, mark = error.problem or "", error.problem_mark
    if "end of stream" in problem or "expected ':'" in problem:
        mark = error.context_mark or mark
    line_start = mark.index - mark.column
    line_above = source.rfind("\n", 0, max(line_start - 1, 0)) + 1
    for start, line in ((line_above, mark.line - bool(mark.line)), (line_start, mark.line)):
        if missing_space := _MISSING_SPACE.match(source, start):
            message = f"YAML needs a space after this `{missing_space[0][-1]}`. Add one"
            return Diagnostic("bad-yaml", message, first_line + line, len(missing_space[0]))
    line_prefix = source[line_start : mark.index + 1]
    if "escape" in problem or "hexdecimal" in problem:
        message = "YAML reads a backslash in double quotes as an escape. " + QUOTING_REMEDY
    elif "tab character" in problem or (line_prefix.isspace() and "\t" in line_prefix):
        message = "YAML can't be indented with tabs. Use spaces"
    elif source.startswith("```", mark.index) and not mark.column:
        message = "this is Markdown's fence around the YAML. Delete the line"
    elif "mapping values" in problem:
        message = (
            f"YAML reads `: ` as the end of a key. {QUOTING_REMEDY}; or, if it is a key, align it"
        )
    elif line_prefix[-2:-1] == "'":
        message = "this quote ends the text. Type it twice, or put the text on the lines after `|`"
    elif line_prefix[:-1].strip(" -"):
        message = f"YAML can't read this value ({problem}). {QUOTING_REMEDY}"
    else:
        message = f"YAML can't read this line ({problem}). Check its indentation and its `key: `"
    return Diagnostic("bad-yaml", message, first_line + mark.line, mark.column + 1)
