"""One of the checker's messages as HTML."""

import re
from html import escape

_QUOTED = re.compile(r"`([^`]+)`")


def render_message_html(message: str) -> str:
    return _QUOTED.sub(r"<code>\1</code>", escape(message))
