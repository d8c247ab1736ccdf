import os
import sys
import termios
import time

import pexpect
import pyte

TIMEOUT_SECONDS = 30


class Terminal:
    """`flashgen quiz` in a pseudo-terminal, and the screen as the learner sees it."""

    def __init__(self, *arguments, command="quiz", size=(24, 80), **environment):
        default_environment = {
            "TERM": "xterm",
            "NO_COLOR": "",
            "VISUAL": "",
            "PYTHONIOENCODING": "utf-8",
        }
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "flashgen", command, *arguments],
            dimensions=size,
            env=os.environ | default_environment | environment,
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(size[1], size[0])
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def send_keys(self, keys, expected_text=None):
        self.child.send(keys)
        return expected_text and self.wait_for_text(expected_text)

    def wait_for_text(self, text):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self._read_output() or text not in self.text:
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"
        return self.text

    def resize(self, lines, columns):
        self.screen.resize(lines, columns)
        self.screen.reset()
        self.child.setwinsize(lines, columns)

    def wait_for_exit(self):
        """Assert that the terminal was restored, and return the exit code."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self._read_output() or self.child.isalive():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self._read_output()
        assert b"Traceback" not in self.output
        assert self.is_restored()
        return self.child.exitstatus

    def is_restored(self):
        modes = termios.tcgetattr(self.child.child_fd)[3]
        is_on_alternate_screen = self.output.rfind(b"\x1b[?1049h") > self.output.rfind(
            b"\x1b[?1049l"
        )
        is_cooked = modes & termios.ECHO and modes & termios.ICANON
        return is_cooked and not is_on_alternate_screen and not self.screen.cursor.hidden

    def _read_output(self):
        try:
            data = self.child.read_nonblocking(65536, timeout=0.03)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return False
        self.output += data
        self.stream.feed(data)
        return True
