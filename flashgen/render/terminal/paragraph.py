"""Accumulates the styled runs of the current block."""

from collections import Counter

from flashgen.core.strings import sanitize_text
from flashgen.render.terminal.runs import BOLD, ITALIC, NEW_LINE, NO_PENALTY, Line, Run, split_words
from flashgen.render.terminal.scripts import convert_to_subscript, convert_to_superscript

_TAB = "    "


class Paragraph:
    def __init__(self) -> None:
        self.runs: Line = []
        self.styles: Counter[str] = Counter()  # kept between paragraphs, which a cloze can span
        self.script_start = 0

    def update_styles(self, *codes: str, on: bool) -> None:
        for code in codes:
            self.styles[code] += 1 if on else -1

    def is_at_line_start(self) -> bool:
        return not self.runs or self.runs[-1] is NEW_LINE

    def add_text(self, text: str) -> None:
        style = ";".join(sorted(+self.styles))
        for index, line in enumerate(sanitize_text(text).replace("\t", _TAB).split("\n")):
            if index:
                self.runs.append(NEW_LINE)
            self.runs += split_words(line, style, self.runs[-1].text if self.runs else "")

    def add_formula(self, runs: Line) -> None:
        """Math does not inherit bold or italic, since a bold letter is a different symbol."""
        codes = [code for code in sorted(+self.styles) if code not in (BOLD, ITALIC)]
        previous_text = self.runs[-1].text if self.runs else ""
        if runs and next(split_words("x", "", previous_text)).penalty == NO_PENALTY:
            runs[0] = runs[0]._replace(penalty=NO_PENALTY)
        for text, style, penalty in runs:
            self.runs.append(Run(text, ";".join(filter(None, [*codes, style])), penalty))

    def start_script(self) -> None:
        self.script_start = len(self.runs)

    def end_script(self, symbol: str, *, unicode: bool) -> None:
        """Raise (`^`) or lower (`_`) what was added since `start_script`."""
        runs = [run for run in self.runs[self.script_start :] if run is not NEW_LINE]
        text = "".join(run.text for run in runs)
        convert = convert_to_superscript if symbol == "^" else convert_to_subscript
        if unicode and (converted := convert(text)):
            runs = [Run(converted, runs[0].style)]
        elif text:
            runs = [Run(f"{symbol}("), *runs, Run(")")]
        self.runs[self.script_start :] = runs
        self.script_start = len(self.runs)

    def pop_runs(self) -> Line:
        """Remove and return the runs, without leading or trailing blank lines."""
        runs, self.runs, self.script_start = self.runs, [], 0
        shown = [index for index, run in enumerate(runs) if run.text.strip()]
        if not shown:
            return []
        start = shown[0]
        while start and runs[start - 1] is not NEW_LINE:
            start -= 1
        return runs[start : shown[-1] + 1]
