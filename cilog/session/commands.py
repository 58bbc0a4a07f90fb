"""Commands that load programs, and that set how queries are proved."""

from cilog.engine.bound import AUTO, Bound
from cilog.engine.prover import Prover
from cilog.engine.strategies import STRATEGIES, Strategy
from cilog.errors import Diagnostic
from cilog.session import loader, statements
from cilog.session.command import (
    Command,
    Directive,
    Include,
    Provide,
    SessionState,
    command,
    setting,
)
from cilog.session.dialog import Dialog, Request, diagnosed, line, table
from cilog.session.locate import bundled_programs, folder_called
from cilog.session.messages import format_key
from cilog.syntax.statements import Statement
from cilog.terms.model import is_callable, key_of, operands


def load_file(state: SessionState, name: str, is_prolog: bool = False) -> None:
    """Load a file, showing the first answer to each of its queries, and say that it is done."""
    state.exit_status = None
    loader.load(state, name, is_prolog)
    if state.exit_status is None:
        state.say(line(f"CILOG theory {name} {'consulted' if is_prolog else 'loaded'}."))


def _including(is_prolog: bool = False, only_missing: bool = False) -> Directive:
    return lambda state, typed: Include(statements.file_name_of(typed), is_prolog, only_missing)


def _provide(state: SessionState, statement: Statement) -> Provide:
    if type(statement.term) is not str:
        raise statements.refusal(
            statement, "provides needs one word", "For example: provides problem."
        )
    return Provide(statement.term)


provides = Command("provides NAME", in_file=_provide)
requires = Command("requires FILE", in_file=_including(only_missing=True))


@command("load FILE", in_file=_including(), is_lasting=True)
def load(state: SessionState, request: Request) -> None:
    """Load a file, or a bundled program.

    ".cil" may be left out. A file with an error changes nothing. Loading a file again
    replaces the clauses that it gave before. For example:
        load psearch.
        load 'week 2/family.cil'.
    """
    load_file(state, statements.file_name_of(request.statement))


@command("prload FILE", in_file=_including(is_prolog=True), is_lasting=True)
def prload(state: SessionState, request: Request) -> None:
    """Load a file as Prolog, whatever its name.

    "load" does so too for a file that ends in .pl, .pro, .prolog or .plt.
    After prload, "listing" shows each rule that has no cut in CILog's notation.
    """
    load_file(state, statements.file_name_of(request.statement), is_prolog=True)
    state.prloaded.add(state.workspace.files[-1][0].identity)


@command("reload", is_lasting=True)
def reload(state: SessionState, request: Request) -> Dialog[None]:
    """Load all the files again, after you have edited them."""
    workspace = state.workspace
    if not workspace.files:
        yield line('No file has been loaded yet. Try "load psearch."')
        return
    loader.reload(state)
    for file, _ in workspace.files:
        yield line(f"CILOG theory {file.name} loaded.")


@command("cd [FOLDER]", is_lasting=True)
def cd(state: SessionState, request: Request) -> Dialog[None]:
    """Change the folder for loading and saving; alone, show it.

    For example:
        cd 'week 2'.
    """
    workspace = state.workspace
    if request.argument is None:
        yield line(f"Files are looked for in {workspace.folder.resolve()}")
    else:
        name = statements.file_name_of(request.statement)
        workspace.folder = folder_called(name, workspace.folder, request.typed.position)


def _allow_warnings(state: SessionState, statement: Statement) -> list[Diagnostic]:
    """Return a warning for each goal that `allow` names, unless it is one of our builtins."""
    goals = operands(statement.term, ",")
    if not all(map(is_callable, goals)):
        raise statements.refusal(
            statement, "allow needs a goal", "For example: allow length(_, _)."
        )
    return [
        Diagnostic(
            f"{format_key(key)} is not built-in, and there is no Prolog to hand it to",
            statement.position,
            'This line does nothing. Write clauses for it, or see "help builtins."',
            "warning",
        )
        for key in map(key_of, goals)
        if not state.workspace.library.is_public(key)
    ]


@command("allow GOAL", in_file=_allow_warnings, is_listed=False)
def allow(state: SessionState, request: Request) -> Dialog[None]:
    """In AILog, this handed a goal to the Prolog that it ran in.

    Here every builtin is allowed already, and nothing else can be reached.
    """
    yield from map(diagnosed, _allow_warnings(state, request.statement))


@command("programs")
def programs(state: SessionState, request: Request) -> Dialog[None]:
    """List the bundled programs."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for name, path in bundled_programs().items():
        opening = path.read_text(encoding="utf-8").partition("\n")[0]
        topics.setdefault(path.parent.name, []).append((name, opening.lstrip("% ")))
    for topic, rows in topics.items():
        yield line(f"{topic}:")
        yield table(rows)
    yield line('Type "load NAME." to load one, or "help NAME." for a query to try.')


def _bound_of(statement: Statement) -> Bound:
    term = statement.term
    if type(term) is int and term >= 0:
        return term
    if type(term) is str and term in ("none", "auto"):
        return AUTO if term == "auto" else None
    message = "the depth bound must be an integer that is 0 or more, or none, or auto"
    raise statements.refusal(statement, message, "For example: bound 100.")


@setting("bound [N|none|auto]", "bound", _bound_of)
def bound(prover: Prover) -> str:
    """Show or set how deep a proof may be.

    N is the greatest height of a proof tree, and none lifts the limit. With auto, the
    default, a search starts at 30 and goes deeper by itself unless it finds a loop.
    """
    shown = "auto" if prover.bound is AUTO else "none" if prover.bound is None else prover.bound
    return f"Current depth bound is {shown}"


def _strategy_of(statement: Statement) -> Strategy:
    name = statement.term if type(statement.term) is str else ""
    if name in STRATEGIES:
        return STRATEGIES[name]
    choices = f"Choose one of: {', '.join(STRATEGIES)}."
    if name == "best_first":
        raise statements.refusal(statement, statements.BEST_FIRST_NEEDS_PYTHON, choices)
    raise statements.refusal(statement, "this is not a strategy for finding proofs", choices)


@setting("strategy [STRATEGY]", "strategy", _strategy_of)
def strategy(prover: Prover) -> str:
    """Show or set the order in which proofs are sought.

    depth_first, the default, is much the fastest. breadth_first and iterative_deepening
    find short proofs first, so with "bound none." they get past left recursion.
    """
    names = (name for name, known in STRATEGIES.items() if known is prover.strategy)
    return f"The strategy is {next(names, 'one set from Python')}."


def _is_on(statement: Statement) -> bool:
    if type(statement.term) is str and statement.term in ("on", "off"):
        return statement.term == "on"
    raise statements.refusal(
        statement, "the occurs check is on or off", "For example: occurs_check off."
    )


@setting("occurs_check [on|off]", "occurs_check", _is_on)
def occurs_check(prover: Prover) -> str:
    """Show or set whether X is kept from unifying with f(X).

    It is on by default. Off, as in Prolog, a term can come to contain itself.
    """
    return f"The occurs check is {'on' if prover.occurs_check is not False else 'off'}."


@command("seed N", is_lasting=True)
def seed(state: SessionState, request: Request) -> None:
    """Start the random numbers again from a seed.

    The same seed gives the same numbers on every run.
    """
    if type(request.argument) is not int:
        raise statements.refusal(request.typed, "a seed is an integer", "For example: seed 7.")
    state.workspace.prover.seed(request.argument)


@command("stats [runtime|none]", is_lasting=True)
def stats(state: SessionState, request: Request) -> Dialog[None]:
    """Count the clauses, or turn the timing of each answer on or off."""
    if request.argument is None:
        predicates = state.workspace.database.predicates.values()
        clauses = sum(len(predicate.clauses) for predicate in predicates)
        timing = "on" if state.reports_runtime else "off"
        yield line(f"Predicates: {len(predicates):,}. Clauses: {clauses:,}. Timing is {timing}.")
    elif type(request.argument) is str and request.argument in ("runtime", "none"):
        state.reports_runtime = request.argument == "runtime"
        if state.reports_runtime:
            yield line('Runtime report turned on. Type "stats none." to turn it off.')
    else:
        raise statements.refusal(
            request.typed, "stats takes runtime or none", "For example: stats runtime."
        )
