"""The full-screen display: single keys, scrolling, and an input line.

Importing any part of prompt-toolkit loads all of it and asyncio, which takes about as long as the
rest of start-up. So this module sets the terminal mode and draws the pages itself, and imports
`keyboard.py` after the first card is visible.
"""

import os
import signal
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from flashgen.core.strings import sanitize_text
from flashgen.render.cells import measure_cells
from flashgen.render.terminal.runs import DIM, Run
from flashgen.tui.display import ENTER
from flashgen.tui.pages import Page, PageBuilder
from flashgen.tui.terminal import detect_capabilities, get_terminal_size

if TYPE_CHECKING:
    from flashgen.tui.keyboard import Keyboard

_ENTER_ALTERNATE_SCREEN, _LEAVE_ALTERNATE_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
_SHOW_CURSOR, _HIDE_CURSOR = "\x1b[?25h", "\x1b[?25l"
_PROMPT = "> "
_MIN_BODY_HEIGHT = 3
_QUIT_KEYS, _STOP_KEY = ("c-c", "c-d", "c-\\"), "c-z"
_SCROLL_ALIASES = {" ": "pagedown", "j": "down", "k": "up"}

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x0004

    def _configure_terminal(cleanup: ExitStack) -> None:
        """Enable escape sequences. They stay enabled, for the colors of the summary."""
        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno())), ctypes.c_ulong()
        kernel32 = ctypes.windll.kernel32
        kernel32.GetConsoleMode(handle, ctypes.byref(mode))
        kernel32.SetConsoleMode(handle, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)

else:
    import termios
    import tty

    def _configure_terminal(cleanup: ExitStack) -> None:
        """Turn off echo and line buffering. Ctrl-C becomes a key, so it cannot overtake a grade."""
        saved_mode, mode = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)

        @cleanup.callback
        def restore_mode() -> None:
            with suppress(termios.error):  # the terminal may have been closed
                termios.tcsetattr(sys.stdin, termios.TCSANOW, saved_mode)

        mode[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)  # TCSANOW keeps keys typed ahead


class Screen:
    def __init__(self, *, color: bool) -> None:
        self._color = color
        self._keyboard: Keyboard | None = None
        self._cleanup = ExitStack()
        self._build_page: PageBuilder = lambda _: Page([], [], [])
        self._page = Page([], [], [])
        self._layout_size: os.terminal_size | None = None
        self._scroll_offset = self._body_height = 0
        self._has_prompt = False

    @contextmanager
    def open(self) -> Iterator[None]:
        with self._cleanup:
            self._acquire_terminal()
            yield

    @contextmanager
    def release_terminal(self) -> Iterator[None]:
        self._cleanup.close()
        yield
        self._acquire_terminal()

    def show_page(self, build_page: PageBuilder, *, has_prompt: bool = False) -> None:
        self._build_page, self._has_prompt = build_page, has_prompt
        if self._keyboard:
            self._keyboard.buffer.reset()
        self._update_layout()
        self._scroll_offset = self._page.repeated_line_count
        self._draw_page()

    def show_provisional_page(self, build_page: PageBuilder) -> None:
        self.show_page(build_page)

    def read_key(self, accepted_keys: Collection[str]) -> str:
        return self._read_until(lambda key: key.lower() in accepted_keys).lower()

    def read_line(self, commands: Collection[str]) -> str:
        buffer = self._get_keyboard().buffer
        first_keys = {" ", *commands}
        key = self._read_until(lambda key: key == ENTER or (not buffer.text and key in first_keys))
        return (buffer.text if key == ENTER else key).strip()

    def _get_keyboard(self) -> "Keyboard":
        from flashgen.tui.keyboard import Keyboard

        self._keyboard = self._keyboard or Keyboard(self._draw_page)
        return self._keyboard

    def _read_until(self, is_accepted: Callable[[str], bool]) -> str:
        def handle_key(key: str) -> bool:
            if key in (*_QUIT_KEYS, _STOP_KEY) or is_accepted(key):
                return True
            self._scroll_body(key if self._has_prompt else _SCROLL_ALIASES.get(key.lower(), key))
            return False

        keyboard = self._get_keyboard()
        while (key := keyboard.read_until(handle_key, is_editing=self._has_prompt)) == _STOP_KEY:
            if sys.platform != "win32":
                with self.release_terminal():
                    os.kill(0, signal.SIGTSTP)  # the process group, as the terminal driver does
        if key in _QUIT_KEYS:
            raise EOFError
        return key

    def _acquire_terminal(self) -> None:
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
            if number := getattr(signal, name, None):
                previous_handler = signal.signal(number, self._handle_signal)
                self._cleanup.callback(signal.signal, number, previous_handler)
        _configure_terminal(self._cleanup)
        self._cleanup.callback(_write_output, _SHOW_CURSOR + _LEAVE_ALTERNATE_SCREEN)
        _write_output(_ENTER_ALTERNATE_SCREEN)

    def _handle_signal(self, _number: int, _frame: object) -> None:
        if not self._keyboard:
            raise KeyboardInterrupt
        self._keyboard.interrupt()

    def _scroll_body(self, key: str) -> None:
        page_height = max(self._body_height - 1, 1)
        offsets = {"up": -1, "down": 1, "pageup": -page_height, "pagedown": page_height}
        max_offset = len(self._page.body) - self._body_height
        self._scroll_offset = max(min(self._scroll_offset + offsets.get(key, 0), max_offset), 0)

    def _update_layout(self) -> None:
        self._layout_size = get_terminal_size()
        self._terminal = detect_capabilities(color=self._color)
        self._page = self._build_page(self._terminal)

    def _draw_page(self) -> None:
        if (size := get_terminal_size()) != self._layout_size:
            self._update_layout()
        height = size.lines
        header, body, footer, _ = self._page
        prompt, cursor_column = self._format_prompt()
        footer = [*[prompt] * self._has_prompt, *footer][: max(height - 2, 1)]
        if len(header) + len(footer) + 2 + _MIN_BODY_HEIGHT > height:
            header = []
        self._body_height = max(height - len(footer) - 1 - (len(header) + 1 if header else 0), 1)
        start = self._scroll_offset = max(
            min(self._scroll_offset, len(body) - self._body_height), 0
        )
        visible = body[start : start + self._body_height]
        rows = [*header, self._format_overflow("↑", start)] if header else []
        rows += [*visible, self._format_overflow("↓", len(body) - start - len(visible))]
        cursor = f"\x1b[{len(rows) + 1};{cursor_column + 1}H{_SHOW_CURSOR}" * self._has_prompt
        rows = [*rows, *footer][:height]
        # Each row is erased as it is written, which avoids flicker.
        text = "\r\n".join(f"\x1b[2K{row}" for row in rows)
        erase_below = "\r\n\x1b[J" if len(rows) < height else ""
        _write_output(f"{_HIDE_CURSOR}\x1b[H{text}{erase_below}{cursor}")

    def _format_overflow(self, arrow: str, line_count: int) -> str:
        text = f"{arrow} {line_count} more".rjust(self._terminal.width)
        return self._terminal.format_line(Run(text, DIM)) if line_count else ""

    def _format_prompt(self) -> tuple[str, int]:
        """Return the input line, cut to the width around the cursor, and the cursor's column."""
        if not self._keyboard:
            return _PROMPT, len(_PROMPT)
        width = max(self._terminal.width - len(_PROMPT) - 1, 1)
        document = self._keyboard.buffer.document
        before = sanitize_text(document.current_line_before_cursor[-width:])
        after = sanitize_text(document.current_line_after_cursor[:width])
        while measure_cells(before) > width:
            before = before[1:]
        while measure_cells(before + after) > width:
            after = after[:-1]
        return _PROMPT + before + after, measure_cells(_PROMPT + before)


def _write_output(text: str) -> None:
    with suppress(OSError):  # the terminal was closed; the next read ends the session
        sys.stdout.write(text)
        sys.stdout.flush()
