"""`cilog exam`: reads the request, and writes the variants."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from cilog.engine.builtin import CutOff
from cilog.engine.run import NeedsInput
from cilog.errors import CilogError, Diagnostic, LimitError
from cilog.exams import folder
from cilog.exams.documents import FORMATS
from cilog.exams.kinds import kind_called
from cilog.exams.program import Program
from cilog.exams.question import Kind, refusal
from cilog.exams.variants import Setter, Variant
from cilog.frontends.arguments import within
from cilog.frontends.streams import Console, Status, standard_streams
from cilog.limits import MEGABYTE, limited, memory_limit
from cilog.session import messages
from cilog.session.command import SessionState
from cilog.standard import new_state, new_workspace

MAX_VARIANTS = 1_000
MAX_QUESTIONS = 20  # on a sheet
DEFAULT_SECONDS = 20

DESCRIPTION = "Write variants of a question, each with its problem file and a worked key."
EPILOG = """\
kinds, and what --size counts:
  depth_first  breadth_first  iterative_deepening  lowest_cost_first     nodes
  best_first  astar  ida_star  branch_and_bound  hill_climbing
  "depth_bounded(3)"  "beam(2)"
  minimax  alphabeta  expectiminimax                                     leaves
  arc_consistency  backtracking                                          variables
  unification                                                            arguments
  sld                                                                    facts
  consequences                                                           atoms

examples:
  cilog exam astar --variants 4 --seed 1 --out midterm
  cilog exam astar,alphabeta:9,sld --format latex --out final conventions.cil
  cilog exam astar --out practice romania --start arad"""


def main(arguments: Sequence[str]) -> int:
    """Run `cilog exam` and return its exit status."""
    console = Console(*standard_streams())
    try:
        console.show_line(_write_exam(_parser().parse_intermixed_args(arguments), console))
        return Status.SUCCESS
    except KeyboardInterrupt:
        return Status.STOPPED
    except (CilogError, CutOff, NeedsInput) as error:
        console.show(messages.Message(messages.Kind.ERROR, _explained(error)))
        return Status.ERROR
    except Exception as fault:  # noqa: BLE001 - no user sees a traceback
        console.show_fault(fault)
        return Status.ERROR
    finally:
        console.flush()


def _explained(error: Exception) -> str:
    if isinstance(error, NeedsInput):
        error = refusal("the program asks a question, so it has no one key", "State the reply.")
    elif isinstance(error, CutOff):
        repair = "Load the program and ask for a node's neighbors or moves, to see the loop."
        error = refusal("a call of the program's clauses was cut off at the depth bound", repair)
    return f"error: {error}" if isinstance(error, LimitError) else str(error)


def _write_exam(options: Namespace, console: Console) -> str:
    @cache  # each variant would repeat it
    def show(text: str) -> None:
        console.show(messages.Message(messages.Kind.WARNING, text))

    sheet, out = _sheet(options), Path(options.out)
    folder.check_unused(out)
    limit = partial(_limited, options.timeout)
    with limit():
        course = Program(_new_state, options.programs, lambda warning: show(str(warning)))
    with TemporaryDirectory() as scratch:
        setter = Setter(_new_state, course, Path(scratch), options.seed, options.ties, limit)
        columns = [_variants(setter, options, sheet, place) for place in range(len(sheet))]
    files: dict[str, bytes] = {}
    for number, variants in enumerate(zip(*columns, strict=True), 1):
        files |= folder.sheet_files(number, variants, FORMATS[options.format])
    folder.write(out, files)
    if options.variants == 1:
        return f"Wrote 1 variant, in {out / '1'}."
    return f"Wrote {options.variants:,} variants, in {out / '1'} to {out / str(options.variants)}."


@contextmanager
def _limited(seconds: float) -> Iterator[None]:
    try:
        with limited(seconds, memory_limit() // MEGABYTE):
            yield
    except LimitError as error:
        repair = "Load your program and ask the question's query, to see where the work goes."
        raise refusal(str(error), repair) from None


def _new_state(report: Callable[[Diagnostic], None]) -> SessionState:
    return new_state(new_workspace(lambda text: None, report))


def _sheet(options: Namespace) -> list[tuple[Kind, int | None]]:
    """Return each question's kind, and its size if one is asked for."""
    sheet: list[tuple[Kind, int | None]] = []
    for item in options.kinds.split(","):
        own = re.fullmatch(r"(.*):([0-9]{1,9})", item.strip())
        kind = kind_called(own[1] if own else item.strip())
        size = int(own[2]) if own else options.size
        if size is not None and size not in kind.sizes:
            sizes = f"{kind.sizes[0]} to {kind.sizes[-1]} {kind.size_counts}"
            repair = f"The default is {kind.default_size}. A kind can have its own: {kind.name}:N"
            raise refusal(f"{kind.name} questions have {sizes}, not {size}", repair)
        sheet.append((kind, size))
    if len(sheet) > MAX_QUESTIONS:
        raise refusal(f"a sheet has up to {MAX_QUESTIONS} questions, not {len(sheet)}")
    if options.ties and not any(kind.can_tie for kind, _ in sheet):
        raise refusal(f"{sheet[0][0].name} has no ties to break", "Leave out --ties.")
    for option in ("--start", "--query"):
        if getattr(options, option[2:]) and all(kind.start_option != option for kind, _ in sheet):
            raise refusal(f"{option} does not go with {options.kinds}", f"Leave out {option}.")
    return sheet


def _variants(
    setter: Setter, options: Namespace, sheet: list[tuple[Kind, int | None]], place: int
) -> list[Variant]:
    kind, size = sheet[place]
    starts = getattr(options, kind.start_option[2:]) if kind.start_option else []
    if not (starts or kind.is_given_by(setter.course)):
        if len(sheet) == 1 and setter.course.workspace.database.entries:
            message = f"the programs have clauses, but no problem for {kind.name}"
            raise refusal(message, f"{kind.needs} For a random problem, give only conventions.")
        variants = setter.random_variants(kind, size or kind.default_size, place)
        return [*islice(variants, options.variants)]
    if size is not None:
        raise refusal(f"a size is for a random {kind.name} problem, and you have given your own")
    return setter.given_variants(kind, starts, options.variants)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cilog exam",
        usage="cilog exam KIND[,KIND ...] --out FOLDER [OPTION ...] [PROGRAM ...]",
        description=DESCRIPTION,
        epilog=EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("kinds", metavar="KIND", help="one kind, or several with commas; KIND:N sets its size")
    programs = "a course's conventions, or your own problem in place of a random one"
    add("programs", nargs="*", default=[], metavar="PROGRAM", help=programs)
    add("--out", required=True, metavar="FOLDER", help="a new or an empty folder")
    add("--variants", type=_variant_count, default=1, metavar="N", help="how many (default: 1)")
    add("--seed", type=int, default=0, metavar="S", help="the same seed gives the same files")
    add("--format", choices=FORMATS, default="markdown", help="the default is markdown")
    add("--size", type=int, metavar="N", help="the size of each random problem")
    add("--ties", action="store_true", help="make each random problem need its tie rule")
    seconds = "the time for each question on your own problem (default: %(default)s)"
    add(
        "--timeout",
        type=within(float, 0.01, 86_400),
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=seconds,
    )
    repeated = {"action": "append", "default": []}
    start = "a start in your own graph or game, once for each variant"
    add("--start", metavar="STATE", help=start, **repeated)  # type: ignore[arg-type]
    query = "your own query for sld, or T1 = T2 for unification, once for each variant"
    add("--query", metavar="QUERY", help=query, **repeated)  # type: ignore[arg-type]
    return parser


def _variant_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or not 1 <= int(text) <= MAX_VARIANTS:
        raise ArgumentTypeError(f"needs a number from 1 to {MAX_VARIANTS:,}, but got {text!r}")
    return int(text)
