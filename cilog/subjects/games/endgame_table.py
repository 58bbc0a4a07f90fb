"""The knowledge base's endgame table and opening book, as a game search consults them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from cilog.engine.protocol import Context, Progress, Store
from cilog.errors import GoalError, LimitError
from cilog.library.declare import shown
from cilog.library.options import Options
from cilog.subjects.games.endgame import MOST_POSITIONS, Entry, Table, extend
from cilog.subjects.games.endgame_rules import Rules, rules_of
from cilog.subjects.games.problem import Game, Move, State
from cilog.subjects.games.program import GROUND, program_game
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Term

STATES_REMEMBERED = 2**18  # with their representatives


@dataclass
class KeptTable:
    """A table, and the rules that it was made for."""

    rules: Rules
    checked_at: tuple[int, int]  # the state of the database when they were last compared
    entries: Table = field(default_factory=dict)
    has_declared: bool = False  # it covers all of endgame_position/1


def kept_table(store: Store) -> KeptTable:
    """Return the table for the present rules, which is empty if they have changed."""
    kept: KeptTable | None = store.kept.get(KeptTable)
    state = store.database.state
    if kept is None or kept.checked_at != state:
        rules = rules_of(store.database)
        if kept is None or kept.rules != rules:
            kept = store.kept[KeptTable] = KeptTable(rules, state)
        kept.checked_at = state
    return kept


class Endgames:
    """Looks positions up, and first adds to the table any that it lacks."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept = kept_table(context.store)
        if self._kept.rules.asks_user:  # whose replies may have changed
            self._kept.entries, self._kept.has_declared = {}, False
        self.table = self._kept.entries
        self._canonical = _canonical(context)

    def entry(self, state: State) -> Entry:
        """Return a state's entry."""
        if self._canonical(state) not in self.table:
            self._cover([state])
        return self.table[self._canonical(state)]

    def known(self, state: State) -> tuple[float, int] | None:
        """Return a state's value and plies, if the table has them already."""
        entry = self.table.get(self._canonical(state))
        return None if entry is None else (entry.value, entry.plies)

    def cover_endgame(self, start: State | None = None) -> None:
        """Cover `endgame_position/1`, or without it a search's start, or else `initial/1`."""
        if self._context.relation("endgame_position", 0, 1) is None:
            self._cover(self._states_of("initial") if start is None else [start])
        elif not self._kept.has_declared:
            self._cover(self._states_of("endgame_position"))
            self._kept.has_declared = True

    def _states_of(self, name: str) -> list[State]:
        states: list[State] = []

        def read(term: Term) -> None:
            if len(states) == MOST_POSITIONS:
                raise LimitError(f"{name}/1 has over {MOST_POSITIONS:,} answers, the limit")
            states.append(_ground(f"{name}/1", term))

        if relation := self._context.relation(name, 0, 1):
            relation.all(read)
        if not states:
            raise GoalError(
                f"an endgame table needs a position to start from, and {name}/1 gives none",
                'Give endgame_position(State) or initial(State), or type "load king_rook."',
            )
        return states

    def _cover(self, starts: list[State]) -> None:
        def report(explored: int, found: int) -> None:
            self._context.progress(Progress("Endgame table", explored, found))

        try:
            extend(self.table, program_game(self._context), starts, self._canonical, report)
        finally:
            self._context.progress(None)


def with_tables(context: Context, game: Game, start: State, options: Options) -> Game:
    """Return the game with the look-ups that the options `book` and `endgame` ask for."""
    if options.get("book"):
        game = replace(game, book=_book(context))
    if options.get("endgame"):
        endgames = Endgames(context)
        endgames.cover_endgame(start)
        game = replace(game, known=endgames.known)
    return game


def _book(context: Context) -> Callable[[State], Move | None]:
    relation = context.relation("book_move", 1, 1)
    if relation is None:
        raise GoalError(
            "the option book needs book_move/2, and the program has none",
            'Write facts book_move(State, Move), or make some: see "help book."',
        )
    return lambda state: relation.first(partial(_ground, "book_move/2"), thaw(state))


def _canonical(context: Context) -> Callable[[State], State]:
    """Return `canonical/2` as a function. A state for which it fails stands for itself."""
    relation = context.relation("canonical", 1, 1)
    if relation is None:
        return lambda state: state

    @lru_cache(STATES_REMEMBERED)
    def canonical(state: State) -> State:
        found = relation.first(partial(_ground, "canonical/2"), thaw(state))
        return state if found is None else found

    return canonical


def _ground(source: str, term: Term) -> State:
    frozen = freeze(term)
    if frozen is None:
        raise GoalError(f"{source} gives {shown(term)}, which has a variable in it", GROUND)
    return frozen
