"""The command that shows what the engine makes of a predicate."""

from cilog.engine.predicate import Predicate
from cilog.session import statements, wording
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.listing import pattern_of
from cilog.terms.model import (
    Var,
    key_of,
)


@command("compiled NAME")
def compiled(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show the Python that a predicate is compiled to.

    For example:
        compiled append/3.
    """
    workspace, wanted = conversation.workspace, request.argument
    keys = [key_of(pattern_of(request))] if type(wanted) is not Var else []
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
            raise statements.refusal(request.typed, undefined, workspace.suggestion(key))
        else:
            yield line(f"{wording.format_key(key)} is built-in, and has no clauses to compile.")
