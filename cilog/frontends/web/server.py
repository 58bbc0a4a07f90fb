"""Serves a site to this computer only."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import Any

LOOPBACK = "127.0.0.1"
# A browser keeps saved text by port, so the same one is used whenever it is free.
USUAL_PORT = 8457
# The system's own table is not used: on Windows it often has ".js" wrong.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}
# These give a page memory that it shares with its worker, through which Stop interrupts Python.
ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


class Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there, it would share a port that is in use

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"


class _Request(BaseHTTPRequestHandler):
    def __init__(self, site: Mapping[str, bytes], *arguments: Any) -> None:
        self._site = site
        with suppress(ConnectionError):  # the page was closed or stopped
            super().__init__(*arguments)

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if name not in self._site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        media_type = MEDIA_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(self._site[name])))
        for header, value in ISOLATION.items():
            self.send_header(header, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(self._site[name])

    do_HEAD = do_GET

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keep no log."""


def open_server(site: Mapping[str, bytes], port: int | None = None) -> Server:
    """Listen on a port; with none given, on the usual one or else on any that is free."""
    request = partial(_Request, site)
    if port is None:
        with suppress(OSError):
            return Server((LOOPBACK, USUAL_PORT), request)
    return Server((LOOPBACK, port or 0), request)
