"""The command line. It imports the engine late, so that `--help` and an early Ctrl-C are quick."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence

from cilog.engine.collector import collector_paused
from cilog.frontends.streams import Console, Status, standard_streams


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
        from cilog.frontends.terminal.modes import answer_query, compare, run_repl

    if options.compare is not None:
        return compare(options, console)
    run = run_repl if options.query is None else answer_query
    return run(options, console)


ENDINGS = {"tikz": "tex", "table": "md"}

DESCRIPTION = "Load the programs, then show the prompt, or answer one query and exit."
EPILOG = """\
examples:
  cilog psearch
  cilog psearch dfs --ask "psearch([[a]], X)"
  cilog sprinkler --observe wet_grass --predict rain

other commands, each with its own --help:
  cilog exam         write variants of a question, with worked keys
  cilog examples     copy the tutorial, the manual and an example homework to a folder
  cilog playground   serve or build a page that runs cilog in a browser
  cilog test         run a file of checks, on one program or many submissions

exit status with --ask or --predict:
  0 an answer, 1 no, 2 an error, 3 stopped by a limit"""


def parse_options(arguments: Sequence[str] | None) -> Namespace:
    """Return the options, or exit with a message if they make no sense."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    modes = [mode for mode in ("ask", "predict", "compare") if getattr(options, mode) is not None]
    if len(modes) > 1:
        parser.error(f"give --{modes[0]} or --{modes[1]}, not both")
    options.query = options.predict if options.ask is None else options.ask
    if options.observe and options.predict is None:
        parser.error("--observe needs --predict, as in --observe wet --predict rain")
    if options.show and options.predict is not None:
        parser.error("--show goes with --ask, not with --predict")
    for flag in ("all", "max", "json", "show"):
        if getattr(options, flag) and options.query is None:
            parser.error(f'--{flag} needs a query, as in --ask "p(X)" --{flag}')
    _check_pictures(parser, options)
    return options


def _check_pictures(parser: ArgumentParser, options: Namespace) -> None:
    given = {flag: getattr(options, flag) for flag in ("html", "svg", "dot", "tikz", "table")}
    options.pictures = {flag: name for flag, name in given.items() if name is not None}
    for flag, name in options.pictures.items():
        if options.ask is None or not name:
            example = f'--ask "p(X)" --{flag} p.{ENDINGS.get(flag, flag)}'
            parser.error(f"--{flag} needs a query and a file, as in {example}")
    if (options.blank or options.step is not None) and not (options.svg or options.tikz):
        parser.error("--blank and --step go with --svg FILE or --tikz FILE")
    if len(set(options.pictures.values())) < len(options.pictures):
        parser.error("each picture needs a file of its own")
    if options.view and not (options.show or options.pictures):
        parser.error(f'--view needs --show or a picture: --ask "p(X)" --view {options.view} --show')
    if options.beside is not None and not options.pictures:
        parser.error('--beside needs a picture, as in --beside "load dfs" --html both.html')
    if options.beside is not None and options.json:
        parser.error("give --beside or --json, not both")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cilog",
        usage="cilog [PROGRAM ...] [--ask QUERY] [OPTION ...]",
        description=DESCRIPTION,
        epilog=EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("programs", nargs="*", metavar="PROGRAM", help="a file, or a bundled program's name")
    add("--ask", metavar="QUERY", help="print the first answer and exit")
    add("--prolog", action="store_true", help="read queries as Prolog, at a ?- prompt or in --ask")
    add("--predict", metavar="QUERY", help="print the probability of a query and exit")
    add(
        "--observe",
        action="append",
        default=[],
        metavar="GOAL",
        help="with --predict: take a goal to be true; it can be repeated",
    )
    add(
        "--compare",
        nargs="?",
        const="_",
        metavar="METHODS,STARTS,OPTIONS",
        help="print a table that compares algorithms, and exit",
    )
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--all", action="store_true", help="print every answer")
    how_many("--max", type=_count, metavar="N", help="print at most N answers")
    add("--show", action="store_true", help="print the steps that lead to each answer")
    views = "derivation", "sld", "unification", "consequences"
    add("--view", choices=views, help="what --show and the pictures give")
    add("--html", metavar="FILE", help="write a page that steps through the run")
    add("--svg", metavar="FILE", help="write a picture of the run")
    add("--dot", metavar="FILE", help="write the run as a graph for Graphviz")
    add("--tikz", metavar="FILE", help="write a picture of the run for LaTeX")
    moment = parser.add_mutually_exclusive_group().add_argument
    moment("--step", type=_whole_number, metavar="N", help="draw --svg and --tikz after this step")
    moment("--blank", action="store_true", help="draw them with the problem and no working")
    add("--table", metavar="FILE", help="write the steps as a table: .md, .tex or .csv")
    add("--beside", metavar="QUERY", help='draw a second run: a query, or "load PROGRAM"')
    add("--json", action="store_true", help="print the answers as JSON")
    add("--bound", type=_bound, metavar="N|none|auto", help="the depth bound (default: auto)")
    add("--strategy", type=_strategy, metavar="NAME", help="the order in which proofs are sought")
    add("--timeout", type=_seconds, metavar="SECONDS", help="stop work that takes longer")
    add("--seed", type=_whole_number, metavar="N", help="the seed for random numbers")
    add("--version", action="store_true", help="print the version and exit")
    return parser


def _whole_number(text: str, least: int = 0, alternatives: str = "") -> int:
    if not text.isdecimal() or int(text) < least:
        wanted = f"a whole number, {least} or more{alternatives}"
        raise ArgumentTypeError(f"needs {wanted}, but got {text!r}")
    return int(text)


def _count(text: str) -> int:
    return _whole_number(text, least=1)


def _bound(text: str) -> int | str:
    if text in ("none", "auto"):
        return text
    return _whole_number(text, alternatives=", or none, or auto")


def _strategy(text: str) -> object:
    from cilog.engine.strategies import STRATEGIES
    from cilog.session.statements import BEST_FIRST_NEEDS_PYTHON

    if text == "best_first":
        raise ArgumentTypeError(BEST_FIRST_NEEDS_PYTHON)
    if text not in STRATEGIES:
        raise ArgumentTypeError(f"needs one of {', '.join(STRATEGIES)}, but got {text!r}")
    return STRATEGIES[text]


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ArgumentTypeError(f"needs a number of seconds above 0, but got {text!r}")
    return seconds
