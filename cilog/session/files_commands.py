"""Commands that load programs."""

from functools import partial

from cilog.session import proving, statements
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, diagnosed, line, table
from cilog.session.locate import bundled_programs, folder_called
from cilog.terms.model import Term


def load_file(conversation: Conversation, name: str, is_prolog: bool = False) -> None:
    """Load a file, showing the first answer to each of its queries, and say that it is done."""
    conversation.workspace.load(name, partial(_show_first, conversation), is_prolog)
    conversation.say(line(f"CILOG theory {name} {'consulted' if is_prolog else 'loaded'}."))


@command("load FILE", is_lasting=True)
def load(conversation: Conversation, request: Request) -> None:
    """Load a file, or a bundled program.

    ".cil" may be left out. A file with an error changes nothing. Loading a file again
    replaces the clauses that it gave before. For example:
        load psearch.
        load 'week 2/family.cil'.
    """
    load_file(conversation, statements.file_name_of(request.statement))


@command("prload FILE", is_lasting=True)
def prload(conversation: Conversation, request: Request) -> None:
    r"""Load a file that is written in Prolog.

    It reads :- as <-, a comma as & and \+ as ~. There is no cut.
    """
    load_file(conversation, statements.file_name_of(request.statement), is_prolog=True)


@command("reload", is_lasting=True)
def reload(conversation: Conversation, request: Request) -> Dialog[None]:
    """Load all the files again, after you have edited them."""
    workspace = conversation.workspace
    if not workspace.files:
        yield line('No file has been loaded yet. Try "load psearch."')
        return
    workspace.reload(partial(_show_first, conversation))
    for file, _ in workspace.files:
        yield line(f"CILOG theory {file.name} loaded.")


@command("cd [FOLDER]", is_lasting=True)
def cd(conversation: Conversation, request: Request) -> Dialog[None]:
    """Change the folder for loading and saving; alone, show it.

    For example:
        cd 'week 2'.
    """
    workspace = conversation.workspace
    if request.argument is None:
        yield line(f"Files are looked for in {workspace.folder.resolve()}")
    else:
        name = statements.file_name_of(request.statement)
        workspace.folder = folder_called(name, workspace.folder, request.typed.position)


@command("allow GOAL", is_listed=False)
def allow(conversation: Conversation, request: Request) -> Dialog[None]:
    """In AILog, this handed a goal to the Prolog that it ran in.

    Here every builtin is allowed already, and nothing else can be reached.
    """
    library = conversation.workspace.library
    yield from map(diagnosed, statements.allow_warnings(request.statement, library))


@command("programs")
def programs(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the bundled programs."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for name, path in bundled_programs().items():
        opening = path.read_text(encoding="utf-8").partition("\n")[0]
        topics.setdefault(path.parent.name, []).append((name, opening.lstrip("% ")))
    for topic, rows in topics.items():
        yield line(f"{topic}:")
        yield table(rows)
    yield line('Type "load NAME." to load one, or "help NAME." for a query to try.')


def _show_first(conversation: Conversation, goal: Term) -> None:
    for message in proving.first_answer(conversation.workspace, goal):
        conversation.say(message)
