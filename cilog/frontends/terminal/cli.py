"""The entry point. It imports the engine late, so that `--help` and an early Ctrl-C are quick."""

from collections.abc import Sequence

from cilog.engine.collector import collector_paused
from cilog.frontends.terminal.console import Console, standard_streams
from cilog.frontends.terminal.options import parse_options
from cilog.frontends.terminal.status import Status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the `cilog` command and return its exit status."""
    console = Console(*standard_streams())
    try:
        return _run(arguments, console)
    except KeyboardInterrupt:
        return Status.STOPPED
    except Exception as fault:  # noqa: BLE001 - no user sees a traceback
        console.show_fault(fault)
        return Status.ERROR
    finally:
        console.flush()  # argparse writes its help by itself, and the pipe may have closed


def _run(arguments: Sequence[str] | None, console: Console) -> int:
    options = parse_options(arguments)
    if options.version:
        from importlib.metadata import version

        console.show_line(f"cilog {version('cilog-prolog')}")
        return Status.SUCCESS

    # Importing makes many objects and no garbage.
    with collector_paused():
        from cilog.frontends.terminal.modes import answer_query, compare, converse

    if options.compare is not None:
        return compare(options, console)
    run = converse if options.query is None else answer_query
    return run(options, console)
