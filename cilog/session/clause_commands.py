"""Commands that add, show, check and remove clauses."""

from collections.abc import Iterable, Iterator

from cilog.engine.compiler.linker import source_of
from cilog.engine.database import DYNAMIC, Entry, entry_key
from cilog.engine.predicate import Predicate
from cilog.session import advice, statements
from cilog.session.command import Command, SessionState, command, telling
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.messages import Message, format_key, sentence
from cilog.session.workspace import Workspace
from cilog.syntax.printer import format_clause, format_term
from cilog.syntax.statements import PROLOG_CONNECTIVES, with_connectives
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import (
    Key,
    Term,
    Var,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy, subterms

MAX_ARGUMENTS = 10_000
MAX_SPELLING_CHECKS = 50  # by `check`, as each compares a name with every other


tell = telling(
    "tell CLAUSE",
    """Add a fact or a rule.

    For example:
        tell parent(ann, bob).
        tell grandparent(X, Z) <- parent(X, Y) & parent(Y, Z).
    """,
)


@command("replace CLAUSE")
def replace(state: SessionState, request: Request) -> None:
    """Make one clause the whole definition of its predicate.

    For example:
        replace is_goal(k).
    """
    state.workspace.replace(request.statement)


def declaration_listing(name: str, kind: str) -> Command:
    """Declare the command that lists the declarations of one kind."""

    def run(state: SessionState, request: Request) -> Dialog[None]:
        entries = state.workspace.database.entries
        yield from entry_lines(e for e in entries if isinstance(e, Declaration) and e.kind == kind)

    return Command(name, f"List the {kind} declarations.", run)


deterministic = telling(
    "deterministic GOAL",
    """Keep only the first proof of each call that matches.

    For example:
        deterministic choose(_, _, _).
    """,
)


table = telling(
    "table NAME",
    """Solve each call of a predicate once, so that left recursion and cycles end.

    Each answer is given once. An argument marked min or max keeps only its best value.
    For example:
        table reaches/2.
        table distance(_, _, min).
    """,
)

askable = telling(
    "askable GOAL",
    """Declare the goals that the user can be asked about.

    For example:
        askable lit(Light).
    """,
)


askables = declaration_listing("askables", "askable")


@command("listing [GOAL|NAME]")
def listing(state: SessionState, request: Request) -> Dialog[None]:
    """Show all the clauses, or those that match.

    For example:
        listing neighbors(a, _).
        listing neighbors/2.
        listing neighbors.
    """
    workspace, wanted = state.workspace, request.argument
    entries = workspace.database.entries
    if type(wanted) is str:
        entries = [entry for entry in entries if entry_key(entry)[0] == wanted]
    elif wanted is not None:
        entries = list(instances(entries, pattern_of(request)))
    entries = [_as_cilog(one) if one.origin.file in state.prloaded else one for one in entries]
    yield from entry_lines(sorted(entries, key=lambda entry: isinstance(entry, Declaration)))
    if wanted is not None and not entries:
        yield _nothing_matches(workspace, pattern_of(request))


def _as_cilog(entry: Entry) -> Entry:
    """The original's prload translated a program, and `listing` showed the translation."""
    if not isinstance(entry, Clause) or "!" in (
        part for part in subterms(entry.as_term()) if type(part) is str
    ):
        return entry
    body = tuple(with_connectives(goal, PROLOG_CONNECTIVES) for goal in entry.body)
    return Clause(entry.head, body, entry.source, entry.offset, entry.origin)


@command("clear [GOAL|asked]", is_lasting=True)
def clear(state: SessionState, request: Request) -> Dialog[None]:
    """Remove all the clauses and declarations, or those that match.

    For example:
        clear neighbors(a, _).
        clear neighbors/2.
    It also forgets your replies to askable goals; "clear asked." forgets only those.
    """
    workspace = state.workspace
    if request.argument is None:
        workspace.clear()
        state.recent.runs.clear()
        return
    replies = workspace.prover.replies
    if type(request.argument) is str and request.argument == "asked":
        replies.forget(lambda goal: True)
        yield line("User responses cleared.")
        return
    pattern = pattern_of(request)
    removed = list(workspace.matching(pattern))
    workspace.remove(removed)
    if not replies.forget(lambda goal: unifiable(goal, copy(pattern))) and not removed:
        yield _nothing_matches(workspace, pattern)
        if request.typed.command is None:
            yield hint(f"To add it as a fact, type: tell {request}.")


@command("check")
def check(state: SessionState, request: Request) -> Dialog[None]:
    """Find the goals in rules that no clause could ever match."""
    workspace, faults = state.workspace, 0
    suggestions: dict[Key, str | None] = {}
    for clause in workspace.database.entries:
        if not isinstance(clause, Clause):
            continue
        for goal in advice.subgoals(clause.body, workspace.database):
            if not _could_match(goal, workspace):
                faults += 1
                names: dict[Var, str] = {}
                rule = format_term(clause.as_term(), names)
                yield line(f"Warning: no clauses for {format_term(goal, names)} in rule {rule}.")
                key = key_of(goal)
                if (
                    key not in suggestions
                    and len(suggestions) < MAX_SPELLING_CHECKS
                    and workspace.database.meaning(key) is None
                ):
                    suggestions[key] = workspace.suggestion(key)
                if near := suggestions.get(key):
                    yield hint(f"  {near}")
    state.advise()
    if not faults:
        yield line("Every goal in a rule has a clause that could match it.")


def _could_match(goal: Term, workspace: Workspace) -> bool:
    predicate = workspace.database.predicates.get(key_of(goal))
    if predicate is None:
        return workspace.database.meaning(key_of(goal)) is not None
    return any(map(statements.is_defining, workspace.matching(goal)))


def _nothing_matches(workspace: Workspace, pattern: Term) -> Message:
    near = None if type(pattern) is Var else workspace.suggestion(key_of(pattern))
    return hint(f"No clause matches {format_term(pattern, limit=80)}. {near or ''}".rstrip())


@command("compiled NAME")
def compiled(state: SessionState, request: Request) -> Dialog[None]:
    """Show the Python that a predicate is compiled to.

    For example:
        compiled append/3.
    """
    workspace, wanted = state.workspace, request.argument
    keys = [key_of(pattern_of(request))] if type(wanted) is not Var else []
    if type(wanted) is str:
        keys = [key for key in workspace.database.predicates if key[0] == wanted] or keys
    if not keys:
        raise statements.refusal(request.typed, "name a predicate", "Try: compiled append/3.")
    for key in keys:
        meaning = workspace.database.meaning(key)
        if isinstance(meaning, Predicate):
            yield line(source_of(meaning, workspace.database).rstrip("\n"))
        elif meaning is None:
            undefined = f"{format_key(key)} has no clauses"
            raise statements.refusal(request.typed, undefined, workspace.suggestion(key))
        else:
            yield line(f"{format_key(key)} is built-in, and has no clauses to compile.")


def pattern_of(request: Request) -> Term:
    """Return the goal that a command is about. `name/2` stands for `name(_, _)`."""
    term: Term = request.argument
    if statements.indicator_of(term):
        if 0 <= term[2] <= MAX_ARGUMENTS:
            return (term[1], *(new_var() for _ in range(term[2]))) if term[2] else term[1]
    elif is_callable(term) or type(term) is Var:
        return term
    raise statements.refusal(
        request.typed,
        f"{request.word} needs a goal, or a name and its number of arguments",
        f"For example: {request.word} neighbors/2.",
    )


def instances(entries: Iterable[Entry], pattern: Term) -> Iterator[Entry]:
    """Yield each entry whose head unifies with a pattern, as that makes it."""
    key = None if type(pattern) is Var else key_of(pattern)
    for entry in entries:
        if key is None or entry_key(entry) == key:
            body = entry.body if isinstance(entry, Clause) else ()
            _, head, *goals = copy(("clause", statements.entry_head(entry), *body))
            # Variables on the right are bound to those on the left, so the clause keeps its names.
            if Bindings().unify(head, copy(pattern)):
                if isinstance(entry, Clause):
                    yield Clause(head, tuple(goals), origin=entry.origin, language=entry.language)
                elif entry.whole:
                    yield entry
                else:
                    yield Declaration(entry.kind, head)


def entry_lines(entries: Iterable[Entry]) -> Iterator[Message]:
    """Show entries as they would be written. The atoms of one `prob` share a line."""
    distinct = {id(getattr(entry, "whole", None) or entry): entry for entry in entries}
    if distinct:
        yield line("\n".join(map(_written, distinct.values())))


def _written(entry: Entry) -> str:
    if isinstance(entry, Clause):
        return format_clause(entry)
    if entry.kind == DYNAMIC:
        return f":- dynamic {format_key(entry_key(entry))}."
    return sentence(f"{entry.kind} {format_term(entry.whole or entry.pattern)}")
