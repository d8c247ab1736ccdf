"""Key decoding and line editing with prompt-toolkit. `screen.py` does the drawing."""

from collections.abc import Callable

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Size
from prompt_toolkit.filters import Condition
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from flashgen.tui.display import ENTER
from flashgen.tui.terminal import get_terminal_size

# The keys that are not used for line editing.
_KEY_NAMES = {"c-m": ENTER, "c-j": ENTER} | {
    key: key for key in ("up", "down", "pageup", "pagedown", "c-c", "c-d", "c-z", "c-\\")
}


class _SizeOnlyOutput(DummyOutput):
    """Discards output, and lets the application detect a resize."""

    def get_size(self) -> Size:
        columns, rows = get_terminal_size()
        return Size(rows, columns)


class Keyboard:
    def __init__(self, redraw: Callable[[], None]) -> None:
        """`redraw` is called after each key and after a resize."""
        self.buffer = Buffer(multiline=False)
        self._redraw = redraw
        self._handle_key: Callable[[str], bool] = lambda _: False
        self._is_editing = self._is_reading = self._is_interrupted = False
        bindings = KeyBindings()
        for key in (*_KEY_NAMES, "<any>"):
            bindings.add(key)(self._dispatch_key)
        # The default bindings take Escape as a prefix, which would consume the next key.
        bindings.add("escape", eager=True, filter=Condition(lambda: not self.buffer.text))(
            lambda _: None
        )
        self._application = Application[str](
            Layout(Window(BufferControl(self.buffer))),
            key_bindings=bindings,
            after_render=self._handle_render,
            input=create_input(),
            output=_SizeOnlyOutput(),
        )

    def read_until(self, handle_key: Callable[[str], bool], *, is_editing: bool) -> str:
        """Return the first key for which `handle_key` is True. Others may edit `buffer`."""
        self._handle_key, self._is_editing, self._is_reading = handle_key, is_editing, True
        try:
            return self._application.run(handle_sigint=False)
        finally:
            self._is_reading = False

    def interrupt(self) -> None:
        """End the input from a signal handler, without raising inside the event loop."""
        if not self._is_reading:
            raise KeyboardInterrupt
        self._is_interrupted = True
        self._application.invalidate()

    def _dispatch_key(self, event: KeyPressEvent) -> None:
        key = _KEY_NAMES.get(event.key_sequence[0].key, event.data)
        if self._handle_key(key):
            event.app.exit(result=key)
        elif self._is_editing and len(key) == 1 and key.isprintable():
            self.buffer.insert_text(key)

    def _handle_render(self, application: Application[str]) -> None:
        if application.is_done:
            return
        if self._is_interrupted:
            application.exit(exception=EOFError)
        else:
            self._redraw()
