"""The command that plays a game."""

from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request
from cilog.session.files_commands import load_file
from cilog.session.statements import file_name_of, refusal
from cilog.session.wording import listed
from cilog.syntax.printer import format_term
from cilog.terms.model import operands

EXAMPLE = "For example: play hexapawn, second."


@command("play [FILE,SIDE]")
def play(conversation: Conversation, request: Request) -> Dialog[None]:
    """Play a game against the computer.

    With no file, it is the game that is loaded. The side is first (the default), second, max, min,
    or the game's own name for one. For example:
        play tictactoe.
        play hexapawn, black.
    """
    from cilog.subjects.games.match import Rules
    from cilog.subjects.games.play import Game
    from cilog.subjects.games.problem import Player

    rules, typed = Rules(conversation.workspace), request.statement

    def sides() -> dict[str, Player | None]:
        named = {name: s for s in (Player.MAX, Player.MIN) for name in (rules.name(s), s.value)}
        return {"first": None, "second": None, **named}

    parts = [] if typed.term is None else operands(typed.term, ",")
    if len(parts) > 2:
        raise refusal(typed, "play takes a game and a side", EXAMPLE)
    if len(parts) == 2 or (parts and format_term(parts[0], limit=80) not in sides()):
        load_file(conversation, file_name_of(typed, parts.pop(0)))
        rules = Rules(conversation.workspace)
    if reason := rules.why_unplayable():
        raise refusal(typed, *reason)
    side = format_term(parts[0], limit=80) if parts else "first"
    if side not in sides():
        raise refusal(typed, f"there is no side {side}", f"Try {listed([*sides()], 'or')}.")
    return Game(rules, sides()[side], is_first=side != "second").dialog()
