"""Serves a site from memory, to this computer only."""

import sys
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import Any

from cilog.frontends.web.site import Site

LOOPBACK = "127.0.0.1"
# A browser keeps saved text by port, so the same one is used whenever it is free.
USUAL_PORT = 8457
# The system's own table is not used: on Windows it often has ".js" wrong.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".wasm": "application/wasm",
}


class Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there, it would share a port that is in use

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"


class _Request(BaseHTTPRequestHandler):
    def __init__(self, site: Site, *arguments: Any) -> None:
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
        self.end_headers()
        self.wfile.write(self._site[name])

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keep no log."""


def open_server(site: Site, port: int | None = None) -> Server:
    """Listen on a port; with none given, on the usual one or else on any that is free."""
    request = partial(_Request, site)
    if port is None:
        with suppress(OSError):
            return Server((LOOPBACK, USUAL_PORT), request)
    return Server((LOOPBACK, port or 0), request)
