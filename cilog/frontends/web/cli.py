"""`cilog playground`: writes the site to a folder, or serves it locally."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from cilog.errors import ProgramError
from cilog.frontends.streams import Status
from cilog.frontends.web.server import USUAL_PORT, open_server
from cilog.frontends.web.site import Site, SiteError, make_site, write_site


def main(arguments: Sequence[str]) -> int:
    """Serve or build the playground, and return the exit status."""
    options = _parser().parse_args(arguments)
    try:
        site = make_site(options.pyodide, _note, _course(options))
        if options.build is None:
            _serve(site, options.port)
        else:
            write_site(site, options.build)
            print(f"The playground is in {options.build}. Copy that folder to any web host.")
    except ProgramError as error:
        print(error, file=sys.stderr)
        return Status.ERROR
    except SiteError as error:
        print(f"error: {error}", file=sys.stderr)
        return Status.ERROR
    except OSError as error:
        print(f"error: cannot use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        return Status.ERROR
    except KeyboardInterrupt:
        return Status.STOPPED
    return Status.SUCCESS


def _course(options: Namespace) -> list[dict[str, object]]:
    if not (options.programs or options.exercise):
        return []
    from cilog.frontends.web.course import Exercise, course_files

    if any(len(paths) < 2 for paths in options.exercise):
        raise SiteError("--exercise needs a program and its checks, as in: starter.cil checks.cil")
    exercises = [Exercise(program, checks, needs) for program, checks, *needs in options.exercise]
    return course_files(options.programs, exercises)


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
    add = partial(parser.add_argument, type=Path, nargs="+", default=[], metavar="FILE")
    add("--programs", action="extend", help="put a course's own programs in the menu")
    add(
        "--exercise",
        action="append",
        help="a program to start from, the checks for its Check button, and files that they load",
    )
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"needs a whole number from 0 to 65535, but got {text!r}")
    return int(text)
