"""The commands that play a game, and that make endgame tables and opening books.

Saving is a command and not a builtin, so that a program cannot write a file.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from cilog.engine.arithmetic import to_term
from cilog.engine.outcomes import Answer
from cilog.explain.ask import verdict
from cilog.session.command import SessionState, command
from cilog.session.commands import load_file
from cilog.session.dialog import Dialog, Request, line
from cilog.session.messages import listed
from cilog.session.statements import file_name_of, refusal
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Term, conjunction, new_var, operands, split_list

if TYPE_CHECKING:
    from cilog.subjects.games.endgame import Entry

EXAMPLE = "For example: play hexapawn, second."

MAX_ROWS = 60  # of the summary, for one turn


@command("play [FILE,SIDE]")
def play(state: SessionState, request: Request) -> Dialog[None]:
    """Play a game against the computer.

    With no file, it is the game that is loaded. The side is first (the default), second, max, min,
    or the game's own name for one. For example:
        play tictactoe.
        play hexapawn, black.
    """
    from cilog.subjects.games.play import GameDialog, LoadedGame
    from cilog.subjects.games.problem import Player

    rules, typed = LoadedGame(state.workspace), request.statement

    def sides() -> dict[str, Player | None]:
        named = {name: s for s in (Player.MAX, Player.MIN) for name in (rules.name(s), s.value)}
        return {"first": None, "second": None, **named}

    parts = [] if typed.term is None else operands(typed.term, ",")
    if len(parts) > 2:
        raise refusal(typed, "play takes a game and a side", EXAMPLE)
    if len(parts) == 2 or (parts and format_term(parts[0], limit=80) not in sides()):
        load_file(state, file_name_of(typed, parts.pop(0)))
        rules = LoadedGame(state.workspace)
    if reason := rules.why_unplayable():
        raise refusal(typed, *reason)
    side = format_term(parts[0], limit=80) if parts else "first"
    if side not in sides():
        raise refusal(typed, f"there is no side {side}", f"Try {listed([*sides()], 'or')}.")
    return GameDialog(rules, sides()[side], is_first=side != "second").dialog()


@command("endgame [STATE]")
def endgame(state: SessionState, request: Request) -> Dialog[None]:
    """Build a game's endgame table, and count its positions by result and distance.

    The table gains every position that can be reached from STATE, or else from
    endgame_position/1, or else from initial/1. It lasts until the rules change.
    endgame_value/3 looks a state up, and so does a search with the option endgame.
    """
    from cilog.subjects.games.endgame import tally
    from cilog.subjects.games.tables import cached_table

    goal: Term = ("endgame_count", new_var(), new_var(), new_var(), new_var())
    if request.argument is not None:
        goal = ("endgame_value", request.argument, new_var("Value"), new_var("Plies"))
    if answer := (yield from _answer(state, goal)):
        table = cached_table(state.workspace.prover.store).entries
        yield line("\n".join(_summary(tally(table))))
        if request.argument is not None:
            value, plies = (format_term(answer.values[name]) for name in ("Value", "Plies"))
            result = "is a draw" if plies == "none" else f"has value {value} and plies {plies}"
            yield line(f"{format_term(request.argument)} {result}.")


@command("save_endgame FILE")
def save_endgame(state: SessionState, request: Request) -> Dialog[None]:
    """Save the endgame table.

    It replaces an earlier table of that name, and never any other file:
        save_endgame 'king_rook.table'.
    """
    from cilog.subjects.games.tables import save_table

    name = file_name_of(request.statement)
    count = save_table(state.workspace.prover.store, name, state.workspace.folder)
    yield line(f"Saved {_positions(count)} in {name}.")


@command("read_endgame FILE")
def read_endgame(state: SessionState, request: Request) -> Dialog[None]:
    """Read a saved endgame table.

    Load the game first. A table that was made for other rules is refused.
    """
    from cilog.subjects.games.tables import load_table

    name = file_name_of(request.statement)
    count = load_table(state.workspace.prover.store, name, state.workspace.folder)
    yield line(f"Read {_positions(count)} from {name}.")


@command("book [OPTIONS,] PLIES")
def book(state: SessionState, request: Request) -> Dialog[None]:
    """List an opening book for a game's first PLIES moves.

    It has a fact book_move(State, Move) for each position, found by alphabeta with
    OPTIONS. A search with the option book considers no other move there.
        book 2.
        book [depth(4)], 2.
    """
    from cilog.subjects.games.tables import book_text

    facts = yield from _book(state, request, operands(request.argument, ","), "book")
    if facts is not None:
        yield line(book_text(facts) or "The book is empty.")


@command("save_book FILE, [OPTIONS,] PLIES")
def save_book(state: SessionState, request: Request) -> Dialog[None]:
    """Save an opening book as a new program.

    It holds the facts that "book" lists, and "load" reads it:
        save_book 'opening.cil', [depth(4)], 2.
    """
    from cilog.subjects.games.tables import check_is_new, save_book

    file, *rest = operands(request.argument, ",")
    name = file_name_of(request.statement, file)
    folder = state.workspace.folder
    check_is_new(name, folder)  # before the search, which may be long
    facts = yield from _book(state, request, rest, "save_book 'opening.cil',")
    if facts is not None:
        save_book(facts, name, folder)
        yield line(f"Saved moves for {_positions(len(facts))} in {name}.")


def _book(
    state: SessionState, request: Request, arguments: list[Term], example: str
) -> Dialog[list[Term] | None]:
    if len(arguments) not in (1, 2) or type(arguments[-1]) is not int or arguments[-1] < 0:
        message = "a book needs its number of plies, after any list of options"
        raise refusal(request.typed, message, f"For example: {example} [depth(4)], 2.")
    if state.workspace.database.meaning(("initial", 1)) is None:
        message = "a book starts from initial/1, and the program has none"
        raise refusal(request.typed, message, 'Give initial(State), or type "load hexapawn."')
    options, plies = [NIL, *arguments][-2:]
    start = new_var()
    build = ("opening_book", "alphabeta", start, options, plies, new_var("Facts"))
    answer = yield from _answer(state, conjunction([("initial", start), build]))
    return split_list(answer.values["Facts"])[0] if answer else None


def _answer(state: SessionState, goal: Term) -> Dialog[Answer | None]:
    """Return a goal's first answer, or say why there is none. An error ends the command."""
    outcome = state.workspace.prover.query(goal).next()
    if isinstance(outcome, Answer):
        return outcome
    yield from verdict(state.workspace, goal, outcome)
    return None


def _summary(counts: list[tuple[Entry, int]]) -> Iterator[str]:
    yield f"The endgame table has {_positions(sum(count for _, count in counts))}."
    yield _row("to move", "result", "value", "plies", "positions")
    for turn, group in groupby(counts, lambda row: row[0].turn):
        who, rows = turn.value if turn else "none", list(group)
        for (_, value, plies), count in rows[:MAX_ROWS]:
            result = "max wins" if value > 0 else "min wins" if value < 0 else "draw"
            distance = f"{plies:,}" if value else "-"
            yield _row(who, result, format_term(to_term(value)), distance, f"{count:,}")
        if len(rows) > MAX_ROWS:
            yield f"  ... and {len(rows) - MAX_ROWS:,} more, which endgame_count/4 gives."


def _row(turn: str, result: str, value: str, plies: str, count: str) -> str:
    return f"  {turn:7}  {result:8}  {value:>5}  {plies:>5}  {count:>9}"


def _positions(count: int) -> str:
    return f"{count:,} position{'' if count == 1 else 's'}"
