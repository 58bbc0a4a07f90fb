"""The command `cilog playground`: builds the site, or serves it from memory on the loopback."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from typing import Any

from cilog.frontends.process import Status
from cilog.frontends.web.site import Site, SiteError, make_site, write_site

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


def main(arguments: Sequence[str]) -> int:
    """Serve or build the playground, and return the exit status."""
    options = _parser().parse_args(arguments)
    try:
        site = make_site(options.pyodide)
        if options.build is None:
            _serve(site, options.port)
        else:
            write_site(site, options.build)
            print(f"The playground is in {options.build}. Copy that folder to any web host.")
    except SiteError as error:
        print(f"error: {error}", file=sys.stderr)
        return Status.ERROR
    except OSError as error:
        print(f"error: cannot use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        return Status.ERROR
    except KeyboardInterrupt:
        return Status.STOPPED
    return Status.SUCCESS


def _serve(site: Site, port: int | None) -> None:
    try:
        server = open_server(site, port)
    except OSError as error:
        repair = "Use --port 0 for any port that is free."
        raise SiteError(f"cannot serve on that port: {error.strerror}.\n  {repair}") from None
    with server, suppress(KeyboardInterrupt):
        print(f"The playground is at {server.address}\nPress Ctrl-C to stop.", flush=True)
        server.serve_forever()


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cilog playground",
        description="Serve, to this computer only, a page that runs cilog in a browser.",
        allow_abbrev=False,
    )
    where = parser.add_mutually_exclusive_group().add_argument
    where("--build", type=Path, metavar="DIR", help="write the site to a folder, and exit")
    where("--port", type=_port, metavar="N", help=f"default: {USUAL_PORT}, or any that is free")
    parser.add_argument(
        "--pyodide",
        type=Path,
        metavar="DIR",
        help="copy in this Pyodide (the npm package), so that the page needs no other host",
    )
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"needs a whole number from 0 to 65535, but got {text!r}")
    return int(text)
