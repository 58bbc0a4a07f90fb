"""The command that compares algorithms."""

from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line


@command("compare [METHODS,STARTS,OPTIONS]")
def compare(conversation: Conversation, request: Request) -> Dialog[None]:
    """Print a table of each method's result, nodes and time from each start.

    Leave a list out, or write _, for all the methods, or all the problem's starts.
    Each run gets 5 seconds. For example:
        compare.
        compare [breadth_first, astar, astar + heuristic(misplaced)], [easy, hard].
        compare _, _, [time(30), format(csv)].
    """
    from cilog.session.comparing import ComparisonTable

    yield from map(
        line,
        ComparisonTable(conversation.workspace, conversation.subjects, request.statement).lines(),
    )
