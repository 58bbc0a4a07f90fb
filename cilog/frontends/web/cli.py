"""`cilog playground`: writes the site to a folder, or serves it locally."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cilog.frontends.streams import Status
from cilog.frontends.web.server import USUAL_PORT, open_server
from cilog.frontends.web.site import Site, SiteError, make_site, write_site


def main(arguments: Sequence[str]) -> int:
    """Serve or build the playground, and return the exit status."""
    options = _parser().parse_args(arguments)
    try:
        site = make_site(options.pyodide, _note)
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


def _note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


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
        help="copy in this Pyodide (the npm package) and the CodeMirror beside it, "
        "so that the page needs no other host",
    )
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"needs a whole number from 0 to 65535, but got {text!r}")
    return int(text)
