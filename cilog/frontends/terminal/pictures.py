"""The options that write pictures: `--html`, `--svg`, `--dot` and `--beside`."""

import re
from argparse import Namespace

from cilog.errors import ProgramError
from cilog.frontends.terminal.graphviz import run_graphviz
from cilog.frontends.terminal.status import Status
from cilog.session.gallery import Format, check_writable
from cilog.session.loop import Session
from cilog.session.messages import Kind, Message

LOAD = re.compile(r"\s*load\s+(['\"]?)(?P<name>.+?)\1\.?\s*")


def can_write(session: Session, options: Namespace) -> bool:
    """Say whether every picture's file can be written, and report the first that cannot."""
    try:
        for flag, name in options.pictures.items():
            check_writable(name, Format[flag.upper()])
    except ProgramError as error:
        session.say(Message(Kind.ERROR, str(error)))
        return False
    return True


def second_query(session: Session, options: Namespace) -> str | None:
    """Return the query for `--beside`, after any load that it asks for. None if the load fails."""
    if load := LOAD.fullmatch(options.beside):
        return str(options.ask) if session.load(load["name"]) else None
    return str(options.beside)


def write_all(session: Session, options: Namespace, status: int) -> int:
    """Write the pictures of runs that ended with this status. Return the exit status."""
    gallery = session.gallery
    gallery.graphviz = run_graphviz
    wanted = 1 if options.beside is None else 2
    has_scenes = len(gallery.runs) == wanted and all(run.scenes for run in gallery.runs)
    if status == Status.ERROR and not has_scenes:
        return status  # the error has been reported, and explains the missing picture
    try:
        for flag, name in options.pictures.items():
            gallery.write(name, Format[flag.upper()], len(gallery.runs))
    except ProgramError as error:
        session.say(Message(Kind.ERROR, str(error)))
        return Status.ERROR if has_scenes or status == Status.SUCCESS else status
    return status
