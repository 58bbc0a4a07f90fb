"""Commands that add, show, check and remove clauses."""

from collections.abc import Iterable, Iterator

from cilog.api import advice, statements, wording
from cilog.api.workspace import Workspace
from cilog.engine.database import Database, Entry
from cilog.engine.predicate import Predicate
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.messages import Message
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import (
    Key,
    Term,
    Var,
    arguments_of,
    has_functor,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy

MOST_ARGUMENTS = 10_000


@command("tell CLAUSE")
def tell(conversation: Conversation, request: Request) -> None:
    """Add a fact or a rule.

    For example:
        tell parent(ann, bob).
        tell grandparent(X, Z) <- parent(X, Y) & parent(Y, Z).
    """
    conversation.workspace.tell([request.statement])


@command("replace CLAUSE")
def replace(conversation: Conversation, request: Request) -> None:
    """Make one clause the whole definition of its predicate.

    For example:
        replace is_goal(k).
    """
    conversation.workspace.replace(request.statement)


@command("listing [GOAL|NAME]")
def listing(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show all the clauses, or those that match.

    For example:
        listing neighbors(a, _).
        listing neighbors/2.
        listing neighbors.
    """
    workspace, wanted = conversation.workspace, request.argument
    entries = workspace.database.entries
    if type(wanted) is str:
        entries = [entry for entry in entries if statements.entry_key(entry)[0] == wanted]
    elif wanted is not None:
        entries = list(_instances(entries, _pattern(request)))
    yield from _shown(sorted(entries, key=lambda entry: isinstance(entry, Declaration)))
    if wanted is not None and not entries:
        yield _nothing_matches(workspace, _pattern(request))


@command("clear [GOAL|asked]", is_lasting=True)
def clear(conversation: Conversation, request: Request) -> Dialog[None]:
    """Remove all the clauses and declarations, or those that match.

    For example:
        clear neighbors(a, _).
        clear neighbors/2.
    It also forgets your replies to askable goals; "clear asked." forgets only those.
    """
    workspace = conversation.workspace
    if request.argument is None:
        workspace.clear()
        conversation.gallery.runs.clear()
        return
    replies = workspace.prover.replies
    if type(request.argument) is str and request.argument == "asked":
        replies.forget(lambda goal: True)
        yield line("User responses cleared.")
        return
    pattern = _pattern(request)
    removed = workspace.remove(lambda entry: unifiable(copy(_head(entry)), copy(pattern)))
    if not replies.forget(lambda goal: unifiable(goal, copy(pattern))) and not removed:
        yield _nothing_matches(workspace, pattern)
        if request.typed.command is None:
            yield hint(f"To add it as a fact, type: tell {request}.")


@command("check")
def check(conversation: Conversation, request: Request) -> Dialog[None]:
    """Find the goals in rules that no clause could ever match."""
    workspace, faults = conversation.workspace, 0
    for clause in workspace.database.entries:
        if not isinstance(clause, Clause):
            continue
        for goal in advice.subgoals(clause.body, workspace.database):
            if not _could_match(goal, workspace.database):
                faults += 1
                names: dict[Var, str] = {}
                rule = format_term(clause.as_term(), names)
                yield line(f"Warning: no clauses for {format_term(goal, names)} in rule {rule}.")
                if near := _suggestion(workspace, key_of(goal)):
                    yield hint(f"  {near}")
    workspace.nogoods.advise()
    if not faults:
        yield line("Every goal in a rule has a clause that could match it.")


@command("deterministic GOAL")
def deterministic(conversation: Conversation, request: Request) -> None:
    """Keep only the first proof of each call that matches.

    For example:
        deterministic choose(_, _, _).
    """
    conversation.workspace.tell([request.statement])


@command("askable GOAL")
def askable(conversation: Conversation, request: Request) -> None:
    """Declare the goals that the user can be asked about.

    For example:
        askable lit(Light).
    """
    conversation.workspace.tell([request.statement])


@command("askables")
def askables(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the askable declarations."""
    yield from _declared(conversation.workspace, "askable")


@command("assumable GOAL")
def assumable(conversation: Conversation, request: Request) -> None:
    """Declare the goals that a proof can assume.

    For example:
        assumable ok(Switch), live(outside).
    """
    conversation.workspace.tell([request.statement])


@command("assumables")
def assumables(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the assumable declarations."""
    yield from _declared(conversation.workspace, "assumable")


@command("arbitrary GOAL")
def arbitrary(conversation: Conversation, request: Request) -> None:
    """Let a proof assume a value for something, but only one.

    For example:
        arbitrary colour(Thing)=Value.
    """
    conversation.workspace.tell([request.statement])


@command("arbitraries")
def arbitraries(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the arbitrary declarations."""
    yield from _declared(conversation.workspace, "arbitrary")


@command("prob GOAL:P")
def prob(conversation: Conversation, request: Request) -> None:
    """Declare a chance event, or alternatives of which one is true.

    For example:
        prob rain:0.3.
        prob spin(T)=red:2, spin(T)=blue:1.
        prob flip(Coin, P):P.
    """
    conversation.workspace.tell([request.statement])


@command("probs")
def probs(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the prob declarations."""
    yield from _declared(conversation.workspace, "prob")


@command("compiled NAME")
def compiled(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show the Python that a predicate is compiled to.

    For example:
        compiled append/3.
    """
    workspace, wanted = conversation.workspace, request.argument
    keys = [key_of(_pattern(request))] if type(wanted) is not Var else []
    if type(wanted) is str:
        keys = [key for key in workspace.database.predicates if key[0] == wanted] or keys
    if not keys:
        raise statements.refusal(request.typed, "name a predicate", "Try: compiled append/3.")
    for key in keys:
        meaning = workspace.database.meaning(key)
        if isinstance(meaning, Predicate):
            yield line(workspace.prover.compiled_source(key).rstrip("\n"))
        elif meaning is None:
            undefined = f"{wording.format_key(key)} has no clauses"
            raise statements.refusal(request.typed, undefined, _suggestion(workspace, key))
        else:
            yield line(f"{wording.format_key(key)} is built-in, and has no clauses to compile.")


def _pattern(request: Request) -> Term:
    """Return the goal that a command is about. `name/2` stands for `name(_, _)`."""
    term: Term = request.argument
    if has_functor(term, "/", 2) and type(term[1]) is str and type(term[2]) is int:
        if 0 <= term[2] <= MOST_ARGUMENTS:
            return (term[1], *(new_var() for _ in range(term[2]))) if term[2] else term[1]
    elif is_callable(term) or type(term) is Var:
        return term
    raise statements.refusal(
        request.typed,
        f"{request.word} needs a goal, or a name and its number of arguments",
        f"For example: {request.word} neighbors/2.",
    )


def _head(entry: Entry) -> Term:
    return entry.head if isinstance(entry, Clause) else entry.pattern


def _instances(entries: Iterable[Entry], pattern: Term) -> Iterator[Entry]:
    """Yield each entry whose head unifies with a pattern, as that makes it."""
    key = None if type(pattern) is Var else key_of(pattern)
    for entry in entries:
        if key is None or statements.entry_key(entry) == key:
            body = entry.body if isinstance(entry, Clause) else ()
            _, head, *goals = copy(("clause", _head(entry), *body))
            # Variables on the right are bound to those on the left, so the clause keeps its names.
            if Bindings().unify(head, copy(pattern)):
                if isinstance(entry, Clause):
                    yield Clause(head, tuple(goals))
                elif entry.whole:
                    yield entry
                else:
                    yield Declaration(entry.kind, head)


def _shown(entries: Iterable[Entry]) -> Iterator[Message]:
    # The atoms of one `prob` declaration share a line.
    distinct = {id(getattr(entry, "whole", None) or entry): entry for entry in entries}
    if distinct:
        yield line("\n".join(map(_written, distinct.values())))


def _written(entry: Entry) -> str:
    if isinstance(entry, Clause):
        return format_clause(entry)
    return wording.sentence(f"{entry.kind} {format_term(entry.whole or entry.pattern)}")


def _declared(workspace: Workspace, kind: str) -> Iterator[Message]:
    entries = workspace.database.entries
    return _shown(one for one in entries if isinstance(one, Declaration) and one.kind == kind)


def _could_match(goal: Term, database: Database) -> bool:
    meaning = database.meaning(key_of(goal))
    if not isinstance(meaning, Predicate) or meaning.in_library:
        return meaning is not None
    declared = [one for one in meaning.declarations if one.kind != "deterministic"]
    entries: list[Entry] = [*declared, *meaning.candidates(arguments_of(goal))]
    return any(unifiable(copy(goal), copy(_head(entry))) for entry in entries)


def _suggestion(workspace: Workspace, key: Key) -> str | None:
    if workspace.database.meaning(key) is not None:
        return None
    return advice.suggestion(key, workspace.own_keys(), workspace.library.public_keys())


def _nothing_matches(workspace: Workspace, pattern: Term) -> Message:
    near = None if type(pattern) is Var else _suggestion(workspace, key_of(pattern))
    return hint(f"No clause matches {format_term(pattern, limit=80)}. {near or ''}".rstrip())
