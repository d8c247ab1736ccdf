"""Serves the live page from memory, on the loopback address. No request reads a file."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from flashgen.core.errors import FlashgenError
from flashgen.preview.page import render_page
from flashgen.workspace.report import Report

_LOOPBACK_ADDRESS = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use

    def __init__(self, port: int) -> None:
        super().__init__((_LOOPBACK_ADDRESS, port), _RequestHandler)
        self.url = f"http://{_LOOPBACK_ADDRESS}:{self.server_address[1]}/"
        self.responses: dict[str, tuple[str, bytes]] = {}  # a media type and a body, by path

    def set_report(self, report: Report) -> None:
        version = os.urandom(8).hex()
        page = b"".join(render_page(report, live_version=version))
        self.responses = {"/": ("text/html", page), "/version": ("text/plain", version.encode())}


@contextmanager
def open_page_server(port: int) -> Iterator[PageServer]:
    """Serve on `port`, or on any free port if that is 0, until the block ends."""
    try:
        server = PageServer(port)
    except OSError as error:
        message = f"can't listen on port {port}: {error.strerror}. Choose another with --port"
        raise FlashgenError(message) from error
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _RequestHandler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # a reload aborts the requests in progress
            super().handle()

    def do_GET(self) -> None:
        # Another site's name can resolve to the loopback address. Any port may be a forwarded one.
        host_name = self.headers.get("Host", "").lower().partition(":")[0]
        if host_name not in (_LOOPBACK_ADDRESS, "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.url}")
        if not (response := self.server.responses.get(self.path.partition("?")[0])):
            return self.send_error(HTTPStatus.NOT_FOUND)
        media_type, body = response
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return None

    def log_message(self, format: str, *args: object) -> None:
        """The terminal shows the findings, and no access log."""
