"""The `cilog` command. Each front end is imported only if it is the one that was asked for."""

import atexit
import gc
import sys
from collections.abc import Sequence

from cilog.engine.collector import collector_paused

STOPPED = 3


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the front end that the first argument names, and return its exit status."""
    try:
        atexit.register(gc.freeze)  # a process that is ending need not look for garbage
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:  # while a front end was being imported
        return STOPPED


def _run(arguments: list[str]) -> int:
    match arguments:
        case ["playground", *rest]:
            from cilog.frontends.web.cli import main as playground

            return playground(rest)
        case ["test", *rest]:
            from cilog.frontends.grading.cli import main as grade

            return grade(rest)
        case ["exam", *rest]:
            from cilog.frontends.exam import main as exam

            return exam(rest)
        case ["examples", *rest]:
            from cilog.frontends.examples import main as examples

            return examples(rest)
        case everything:
            with collector_paused():  # importing makes many objects and no garbage
                from cilog.frontends.terminal.cli import main as terminal

            return terminal(everything)


if __name__ == "__main__":
    sys.exit(main())
