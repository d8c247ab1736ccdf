"""Rewrites the text-mode LaTeX that Pandoc allows inside Markdown. Formulas are masked already."""

import re

_LIST_COMMAND = re.compile(
    r" *\\(?:(?P<boundary>begin|end)\{(?P<name>enumerate|itemize|description)\}(?:\[[^\[\]\n]*\])?"
    r"|item\b(?: ?\[(?P<label>[^\[\]\n]*)\])?) *"
)
_LAYOUT = re.compile(
    r"\\(?:noindent|newline|newpage|pagebreak|clearpage|(?:big|med|small)skip|centering|hfill|par"
    r"|qed)\b|\\[vh]space\*?\{[^{}\n]*\}|\\(?:begin|end)\{(?:center|quote|flushleft)\}"
    r"|\\\\(?= *$)|~?\\(?:cite\w*|footnote)(?:\[[^\[\]\n]*\])?\{[^{}\n]*\}"
)
_MAX_LIST_DEPTH = 8  # bounds the indentation of a line


def convert_embedded_latex(text: str) -> str:
    """Return `text` with Markdown's list markers, and with the same number of lines."""
    markers: list[str] = []  # one for each open list

    def convert_command(match: re.Match[str]) -> str:
        if match["boundary"] == "begin":
            markers.append("1. " if match["name"] == "enumerate" else "- ")
        elif match["boundary"]:
            del markers[-1:]
        elif markers and not match.start():
            label = (match["label"] or "").strip(":.")
            return markers[-1] + f"**{label}**: " * (len(label) > 5)
        return " " * bool(match.start())

    lines = []
    for line in text.split("\n"):
        converted = _LAYOUT.sub("", line) if "\\" in line else line
        if markers or "\\begin" in line:
            is_item = converted.lstrip().startswith("\\item")
            if markers or _LIST_COMMAND.search(converted):
                converted = _LIST_COMMAND.sub(convert_command, converted.strip())
                converted = "   " * (min(len(markers), _MAX_LIST_DEPTH) - is_item) + converted
        lines.append(converted.lstrip() if line.startswith("\\noindent") else converted)
    return "\n".join(lines)
