"""Endgame tables and opening books for the program's game."""

from collections.abc import Iterator

from cilog.engine.arithmetic import to_term
from cilog.engine.protocol import Context, Progress
from cilog.errors import GoalError
from cilog.library.declare import builtin
from cilog.terms.frozen import thaw
from cilog.terms.model import Term, make_list
from cilog.terms.walk import copy


@builtin("endgame_value(+State, -Value, -Plies)")
def endgame_value(context: Context, state: Term) -> tuple[Term, Term]:
    """With best play from State, the game ends in Value after Plies more moves by either side.

    The winner is as quick, and the loser as slow, as they can be. Play that never ends is worth 0,
    and where Value is 0, Plies is `none`. If the endgame table lacks State, it first gains every
    position that State can reach. It holds up to 500,000.

    cilog: load king_rook.
    cilog: replace size(4).
    cilog: ask endgame_value(krk(white, a1, b1, c3), Value, Plies).
    Answer: endgame_value(krk(white, a1, b1, c3), 1, 9).
    """
    from cilog.subjects.games.program import start_state
    from cilog.subjects.games.tables import Endgames

    entry = Endgames(context).entry(start_state(state))
    return to_term(entry.value), entry.plies if entry.value else "none"


@builtin("endgame_count(-Turn, -Value, -Plies, -Count)")
def endgame_count(context: Context) -> Iterator[tuple[Term, Term, Term, int]]:
    """The endgame table has Count positions with this Turn, Value and Plies.

    Turn is `max`, `min`, or `none` where the game is over. The table first gains every position
    that `endgame_position/1` can reach, or `initial/1` if the program has no such predicate.

    cilog: load king_rook.
    cilog: replace size(4).
    cilog: ask endgame_count(max, 1, 1, Count).
    Answer: endgame_count(max, 1, 1, 15).
    """
    from cilog.subjects.games.endgame import tally
    from cilog.subjects.games.tables import Endgames

    endgames = Endgames(context)
    endgames.cover_endgame()
    for (turn, value, plies), count in tally(endgames.table):
        yield turn.value if turn else "none", to_term(value), plies if value else "none", count


@builtin("opening_book(+Algorithm, +State, +Options, +Plies:count, -Facts)")
def opening_book(context: Context, algorithm: Term, state: Term, options: Term, plies: int) -> Term:
    """Facts has a `book_move(Position, Move)` for every position of the first Plies from State.

    Move is what `best_move/5` gives with this Algorithm and these Options. A book is built for up
    to 10,000 positions.

    cilog: load king_rook.
    cilog: ask opening_book(alphabeta, krk(white, b6, h1, a8), [depth(1)], 1, Facts).
    Answer: opening_book(alphabeta, krk(white, b6, h1, a8), [depth(1)], 1, [book_move(krk(white, b6, h1, a8), rook(h8))]).
    """  # noqa: E501
    from cilog.subjects.games.endgame import opening_positions
    from cilog.subjects.games.program import describe, program_game, start_state

    positions = opening_positions(program_game(context), start_state(state), plies)
    best_move = context.relation("best_move", 3, 2)
    facts: list[Term] = []
    try:
        for position in positions:
            context.progress(Progress("Opening book", len(facts), len(positions)))
            inputs = algorithm, thaw(position), options
            move = best_move.first(lambda move, value: copy(move), *inputs) if best_move else None
            if move is None:
                raise GoalError(f"best_move/5 gives no move for {describe(position)}")
            facts.append(("book_move", thaw(position), move))
    finally:
        context.progress(None)
    return make_list(facts)
