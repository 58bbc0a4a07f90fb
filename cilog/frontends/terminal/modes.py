"""The ways to run: answer one query and perhaps draw it, print a comparison, or run the REPL."""

import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from cilog.engine.bound import AUTO
from cilog.errors import ProgramError
from cilog.explain.ask import INPUT_PROMPT
from cilog.frontends.streams import DIAGNOSTICS, Console, LineReader, Status
from cilog.frontends.terminal.batch import Run
from cilog.frontends.terminal.watchdog import Watchdog
from cilog.session.messages import Kind, Message
from cilog.session.repl import Session
from cilog.session.runs import END, STILLS, Format, Moment, check_writable
from cilog.standard import new_session


def answer_query(options: Namespace, console: Console) -> int:
    """Load the programs and print the answers to `--ask` or `--predict`. Return the status."""
    loading, errors = True, list[str]()

    def show(message: Message) -> None:
        if loading and message.kind is Kind.ERROR:
            errors.append(message.text)
        is_program_output = message.kind is Kind.OUTPUT and not options.json
        if not loading or message.kind in DIAGNOSTICS or is_program_output:
            console.show(message)

    session = new_session(show)
    prover = session.workspace.prover
    prover.keyboard.source = _standard_input().read_line
    prover.listener = prover.listener._replace(write_error=console.write_error)
    with Watchdog(console, options.timeout).watching() as work:
        loaded = _can_write_pictures(session, options) and _prepare(session, options)
        if work.interrupted or not loaded:
            # A load that ends with no error has been stopped: by Ctrl-C, time or memory.
            is_error = bool(errors) and not work.interrupted
            if options.json:
                run = Run(session, options, options.query)
                console.show_line(run.unloaded(errors if is_error else []))
            return Status.ERROR if is_error else Status.STOPPED
        if session.state.exit_status is not None:
            return session.state.exit_status
        loading = False
        status = Run(session, options, options.query).answer()
        if options.beside is not None and status != Status.ERROR and not work.interrupted:
            loading = True
            query = _second_query(session, options)
            if query is None:
                return Status.STOPPED if work.interrupted else Status.ERROR
            _apply_settings(session, options)
            loading = False
            second = Run(session, options, query).answer()
            status = second if second == Status.ERROR else max(status, second)
    # Out of the time limit, as the steps of a run that was stopped tell why it was long.
    return _write_pictures(session, options, status)


def compare(options: Namespace, console: Console) -> int:
    """Load the programs and print the table of `--compare`. Return the exit status."""
    loading, kinds = True, set[Kind]()

    def show(message: Message) -> None:
        kinds.add(message.kind)
        if not loading or message.kind in DIAGNOSTICS:
            console.show(message)

    session = new_session(show)
    with Watchdog(console, options.timeout).watching() as work:
        if _prepare(session, options):
            loading = False
            session.send(f"compare {options.compare.strip().removesuffix('.')} .")
            session.close()
        if work.interrupted:
            return Status.STOPPED
    return Status.ERROR if Kind.ERROR in kinds else Status.SUCCESS


def run_repl(options: Namespace, console: Console) -> int:
    """Load the programs, then take commands until `quit` or the end of input."""
    interactive = _has_terminal(console)

    def show(message: Message) -> None:
        if interactive and len(message.pages) > 1:
            with watchdog.paused():
                _step_through(message.pages, console)
        # On a screen, a prompt that was answered ahead would look as if it got no reply.
        elif not (interactive and message.kind is Kind.PROMPT):
            console.show(message)

    session = new_session(show, is_prolog=options.prolog)
    session.recent.graphviz = run_graphviz
    watchdog = Watchdog(console, options.timeout)
    lines = _standard_input()
    read = _reader(session, console, None if interactive else lines)

    def read_for_directive() -> str:
        """Wait for a line, as a program that reads while it loads has no dialog to ask in."""
        console.show(Message(Kind.PROMPT, INPUT_PROMPT.text))
        with watchdog.paused():
            return lines.read_line()

    session.workspace.prover.keyboard.source = read_for_directive

    def guarded(action: Callable[..., object], *arguments: object) -> None:
        try:
            with watchdog.watching():
                action(*arguments)
        except Exception as fault:  # noqa: BLE001 - the user keeps the prompt and the clauses
            console.show_fault(fault)
            session.interrupt()

    console.show_line(session.banner)
    with suppress(KeyboardInterrupt):
        guarded(_prepare, session, options)
    while not session.finished and session.state.exit_status is None:
        try:
            guarded(session.send, read())
        except KeyboardInterrupt:
            session.interrupt()
        except EOFError:
            guarded(session.close)
    return session.state.exit_status or Status.SUCCESS


def _prepare(session: Session, options: Namespace) -> bool:
    """Load the programs, up to the first that fails, and say whether all of them loaded."""
    _apply_settings(session, options)
    loaded = all(
        session.state.exit_status is not None or session.load(name) for name in options.programs
    )
    _apply_settings(session, options)  # the command line overrules what the programs set
    return loaded


def _apply_settings(session: Session, options: Namespace) -> None:
    prover = session.workspace.prover
    if options.bound is not None:
        prover.bound = {"none": None, "auto": AUTO}.get(options.bound, options.bound)
    if options.strategy is not None:
        prover.strategy = options.strategy
    if options.seed is not None:
        prover.seed(options.seed)


def _has_terminal(console: Console) -> bool:
    typed = sys.stdin is not None and sys.stdin.isatty()
    return typed and console.output.isatty() and os.environ.get("TERM") != "dumb"


def _standard_input() -> LineReader:
    return LineReader(getattr(sys.stdin, "buffer", None) or io.BytesIO())


def _reader(session: Session, console: Console, lines: LineReader | None) -> Callable[[], str]:
    if lines is None:
        from cilog.frontends.terminal.editor import LineEditor

        return LineEditor(session, console).read

    def read() -> str:
        """Write the prompt, and return the next line, which is not echoed."""
        if not session.pending:
            console.show(Message(Kind.PROMPT, session.prompt))
        try:
            return lines.read_line()
        except (EOFError, KeyboardInterrupt):
            console.show_line("")
            raise

    return read


def _step_through(pages: tuple[str, ...], console: Console) -> None:
    from cilog.frontends.terminal.editor import Stepper

    console.finish_line()
    kept = Stepper(pages).run()
    console.show(Message.of_steps(pages[:kept]))
    if kept < len(pages):
        console.show_line(f"... {len(pages) - kept:,} skipped.")


_BESIDE_LOAD = r"\s*load\s+(['\"]?)(?P<name>.+?)\1\.?\s*"


def _can_write_pictures(session: Session, options: Namespace) -> bool:
    """Say whether every picture's file can be written, and report the first that cannot."""
    try:
        for flag, name in options.pictures.items():
            check_writable(name, Format[flag.upper()])
    except ProgramError as error:
        session.say(Message(Kind.ERROR, str(error)))
        return False
    return True


def _second_query(session: Session, options: Namespace) -> str | None:
    """Return the query for `--beside`, after any load that it asks for. None if the load fails."""
    if load := re.fullmatch(_BESIDE_LOAD, options.beside):
        return str(options.ask) if session.load(load["name"]) else None
    return str(options.beside)


def _write_pictures(session: Session, options: Namespace, status: int) -> int:
    """Write the pictures of runs that ended with this status. Return the exit status."""
    gallery = session.recent
    gallery.graphviz = run_graphviz
    wanted = 1 if options.beside is None else 2
    has_scenes = len(gallery.runs) == wanted and all(run.scenes for run in gallery.runs)
    if status == Status.ERROR and not has_scenes:
        return status  # the error has been reported, and explains the missing picture
    try:
        for flag, name in options.pictures.items():
            with session.workspace.database.in_use():
                form = Format[flag.upper()]
                moment = Moment(options.step, options.blank) if form in STILLS else END
                gallery.write(name, form, len(gallery.runs), moment=moment)
    except ProgramError as error:
        session.say(Message(Kind.ERROR, str(error)))
        return Status.ERROR if has_scenes or status == Status.SUCCESS else status
    return status


MAX_GRAPHVIZ_SECONDS = 10


def run_graphviz(source: str) -> str | None:
    """Return the layout of a DOT graph in the `plain` format, or None if that fails."""
    import shutil
    import subprocess

    program = shutil.which("dot")
    if program is None:
        return None
    try:
        done = subprocess.run(
            [program, "-Tplain"],
            input=source.encode(),
            capture_output=True,
            timeout=MAX_GRAPHVIZ_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace")
