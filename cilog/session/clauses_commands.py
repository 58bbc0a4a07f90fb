"""Commands that add, show, check and remove clauses."""

from cilog.engine.database import Database, Entry
from cilog.engine.predicate import Predicate
from cilog.session import advice, statements
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.listing import entry_lines, instances, pattern_of
from cilog.session.messages import Message
from cilog.session.workspace import Workspace
from cilog.syntax.printer import format_term
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import (
    Term,
    Var,
    arguments_of,
    key_of,
)
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy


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
        entries = list(instances(entries, pattern_of(request)))
    yield from entry_lines(sorted(entries, key=lambda entry: isinstance(entry, Declaration)))
    if wanted is not None and not entries:
        yield _nothing_matches(workspace, pattern_of(request))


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
    pattern = pattern_of(request)
    removed = workspace.remove(
        lambda entry: unifiable(copy(statements.entry_head(entry)), copy(pattern))
    )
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
                if near := workspace.suggestion(key_of(goal)):
                    yield hint(f"  {near}")
    workspace.nogoods.advise()
    if not faults:
        yield line("Every goal in a rule has a clause that could match it.")


def _could_match(goal: Term, database: Database) -> bool:
    meaning = database.meaning(key_of(goal))
    if not isinstance(meaning, Predicate) or meaning.in_library:
        return meaning is not None
    declared = [one for one in meaning.declarations if one.kind != "deterministic"]
    entries: list[Entry] = [*declared, *meaning.candidates(arguments_of(goal))]
    return any(unifiable(copy(goal), copy(statements.entry_head(entry))) for entry in entries)


def _nothing_matches(workspace: Workspace, pattern: Term) -> Message:
    near = None if type(pattern) is Var else workspace.suggestion(key_of(pattern))
    return hint(f"No clause matches {format_term(pattern, limit=80)}. {near or ''}".rstrip())
