"""`cilog playground`: makes the static site, and writes it to a folder or serves it locally."""

import io
import json
import sys
import zipfile
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from cilog import resources
from cilog.errors import CilogError
from cilog.frontends.streams import Status
from cilog.session.locate import bundled_programs
from cilog.session.repl import BANNER

Site: TypeAlias = dict[str, bytes]  # by relative path

# Later ones have Python 3.13 or 3.14, which overflow the browser's stack when they free a list
# of a few thousand items. Python 3.12 frees nested tuples in pieces.
PYODIDE_VERSION = "0.27.7"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
# The module is renamed, as some hosts do not know that ".mjs" is JavaScript.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.js": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
MANIFEST = "playground.json"
FORMAT = "cilog playground"
PAGE = Path(__file__).parent / "page"


class SiteError(CilogError):
    """A site that cannot be made or written as asked."""


def make_site(pyodide: Path | None = None) -> Site:
    """Return the site. With a local Pyodide, it holds all that the page asks for."""
    local = _pyodide_files(pyodide) if pyodide else {}
    manifest = {
        "format": FORMAT,
        "version": 1,
        "banner": BANNER.replace(', or "quit." to leave', ', or "quit." to start again'),
        "pyodide": "pyodide/pyodide.js" if local else f"{PYODIDE_CDN}pyodide.mjs",
        "programs": [
            {"name": name, "topic": path.parent.name, "text": path.read_text(encoding="utf-8")}
            for name, path in bundled_programs().items()
            if path.suffix == ".cil"
        ],
    }
    page = {path.name: path.read_bytes() for path in sorted(PAGE.iterdir()) if path.is_file()}
    return {MANIFEST: json.dumps(manifest).encode(), **page, "python.zip": _archive(), **local}


def write_site(site: Site, folder: Path) -> None:
    """Write to a folder that is new, empty or a playground already. Other files there stay."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file.\n  Name a new or empty folder.")
    if folder.exists() and any(folder.iterdir()) and _field(folder / MANIFEST, "format") != FORMAT:
        raise SiteError(
            f"{folder} holds files, and is not a playground.\n  Name a new or empty folder."
        )
    for name, content in site.items():  # the manifest is first, so a broken build can be redone
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _field(path: Path, name: str) -> object:
    """Return a field of the JSON object in a file, or None if there is no such thing."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content.get(name) if isinstance(content, dict) else None


def _pyodide_files(folder: Path) -> Site:
    is_whole = all((folder / name).is_file() for name in PYODIDE_FILES)
    if not is_whole or _field(folder / "package.json", "version") != PYODIDE_VERSION:
        raise SiteError(
            f"{folder} does not hold Pyodide {PYODIDE_VERSION}, which the page needs.\n"
            f'  Run "npm install pyodide@{PYODIDE_VERSION}", and give node_modules/pyodide.'
        )
    return {f"pyodide/{new}": (folder / old).read_bytes() for old, new in PYODIDE_FILES.items()}


def _archive() -> bytes:
    """Return this package and lark as a zip file, the same bytes each time."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(dict(_python_files()).items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _python_files() -> Iterator[tuple[str, bytes]]:
    lark = find_spec("lark")
    assert lark and lark.origin
    folders = {
        "cilog": Path(resources.__file__).parent,
        "cilog/grammar": resources.folder("grammar"),
        "cilog/programs": resources.folder("programs"),
        "lark": Path(lark.origin).parent,
    }
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            if path.is_file() and path.parent.name != "__pycache__" and path.parent != PAGE:
                yield f"{name}/{path.relative_to(folder).as_posix()}", path.read_bytes()
    for file in distribution("lark").files or ():
        if file.name == "LICENSE":
            yield "lark/LICENSE", file.read_binary()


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
