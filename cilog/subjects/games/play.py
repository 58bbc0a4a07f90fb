"""A game between the user and the computer: its rules, the opponent, and the dialog.

The opponent counts its work and never reads a clock, so play can be repeated.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from typing import NamedTuple

from cilog.engine.builtin import CutOff
from cilog.engine.outcomes import Answer, BoundReached
from cilog.errors import GoalError, LimitError
from cilog.pictures.hints import DrawingHints, with_labels
from cilog.pictures.scene import Board
from cilog.pictures.text import board_lines
from cilog.session.dialog import Dialog, Prompt, Request, line, table
from cilog.session.loops import cut_off_lines
from cilog.session.messages import GamePosition, Kind, Message, format_key, listed
from cilog.session.workspace import Workspace
from cilog.subjects.games.problem import Player, State
from cilog.subjects.games.program import describe, program_game
from cilog.subjects.limits import BudgetError
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import Term, make_list, new_var

MAX_COUNTED = 20_000  # inferences
MAX_PLAYOUT = 200  # plies
PLAYOUTS_TO_JUDGE = 30
OPPONENT = {Player.MAX: Player.MIN, Player.MIN: Player.MAX}

EFFORT = 500_000  # inferences, roughly, for each of the two ways to choose a move
NODE_OVERHEAD = 25  # the search's own work at a node, in inferences
MIN_PLAYOUTS = 20

PROMPT = "  [move,hint,undo,swap,stop,help]: "
REPLIES = ("hint", "undo", "swap", "stop", "ok", "help")
HELP = (
    ("2.", "make a move, by its number or as it is written in the list"),
    ("hint.", "show what the computer would play in your place"),
    ("undo.", "take back your last move, and the computer's reply"),
    ("swap.", "change sides, so that the computer makes this move"),
    ("stop. ok.", "leave the game"),
)
PASS = "pass"
WIDTH = 80
MAX_MOVES_UNASKED = 1_000


class LegalMove(NamedTuple):
    name: Frozen
    next: State

    def __str__(self) -> str:
        return describe(self.name)


class LoadedGame:
    """The loaded game. Its states and moves are frozen terms."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._context = workspace.prover.query("true").new_run()
        self._hints = DrawingHints(self._context.relation("board", 1, 1))
        self._labels = self._context.relation("board_labels", 0, 2)
        self.game = program_game(self._context)

    def defines(self, name: str, arity: int) -> bool:
        return self._workspace.database.meaning((name, arity)) is not None

    @property
    def hides_information(self) -> bool:
        return self.defines("deal", 3) or self.defines("sample_deal", 2)

    def why_unplayable(self) -> tuple[str, str] | None:
        """Return a cause and a repair, if what is loaded cannot be played."""
        if self.hides_information:
            return (
                "this game has hidden information, and a board would give it away",
                "Ask best_move(weighted_minimax, View, [], Move, Value) about one player's view.",
            )
        needed = (("initial", 1), ("to_move", 2), ("move", 3), ("terminal", 2))
        missing = [format_key(key) for key in needed if not self.defines(*key)]
        if len(missing) == len(needed):
            return "no game is loaded", 'Try "play tictactoe." Type "programs." for the others.'
        if missing:
            return f"the game has no {listed(missing)}", 'Type "help tictactoe." for an example.'
        return None

    def solution(self, goal: Term) -> dict[str, Term] | None:
        """Return the values of a goal's named variables in its first answer, if it has one."""
        query = self._workspace.prover.quiet_query(goal)
        outcome = query.next()
        if isinstance(outcome, BoundReached):
            raise LimitError("\n".join(cut_off_lines(outcome)))
        return outcome.values if isinstance(outcome, Answer) else None

    def inferences(self, goal: Term) -> int:
        """Return how many inferences find all the answers to a goal, up to a limit."""
        search = self._workspace.prover.query(goal).interpreter()
        search.run_through(MAX_COUNTED)
        return search.steps

    def initial(self) -> State:
        values = self.solution(("initial", new_var("State")))
        if values is None or (state := freeze(values["State"])) is None:
            raise GoalError("initial/1 gives no state to start from, or one with a variable in it")
        return state

    def moves(self, state: State) -> list[LegalMove]:
        return [LegalMove(*pair) for pair in self.game.moves(state)]

    def playout(self, state: State, random: Random) -> tuple[int, float | None]:
        """Return the length and value of a random game. One that goes on too long has no value."""
        game = self.game
        for plies in range(MAX_PLAYOUT):
            if (value := game.terminal(state)) is not None:
                return plies, value
            is_chance = game.to_move(state) is Player.CHANCE
            state = random.choice(game.outcomes(state) if is_chance else game.moves(state))[1]
        return MAX_PLAYOUT, None

    def winner(self, value: float) -> Player | None:
        """Return who has won a game that ends with this value.

        0 is a draw, except in a game of chance that ends in 0 or 1: those are chances of winning.
        """
        if value == 0 and self.defines("outcome", 3):
            start, random = self.initial(), Random(0)
            values = {self.playout(start, random)[1] for _ in range(PLAYOUTS_TO_JUDGE)}
            return Player.MIN if values - {0, None} == {1} else None
        return None if value == 0 else Player.MAX if value > 0 else Player.MIN

    def board(self, state: State) -> Board:
        return with_labels(self._hints.board(thaw(state)), self._labels)

    def position(self, state: State, moves: Sequence[LegalMove]) -> GamePosition:
        board = self.board(state)
        replies = range(1, len(moves) + 1) if _is_numbered(moves) else moves
        after = {str(one): self.board(move.next) for one, move in zip(replies, moves, strict=True)}
        return GamePosition(board, board != self._hints.board(thaw(state)), after)

    def name(self, side: Player) -> str:
        values = self.solution(("side", side.value, new_var("Name")))
        return format_term(values["Name"], limit=80) if values else side.value

    def dice(self) -> Random:
        """Return the source of chance that the user's seed settles."""
        return self._workspace.prover.query("true").new_run().random


class Opponent:
    """Searches to the end of the game if it can. If not, it looks ahead, or else it samples."""

    def __init__(self, rules: LoadedGame) -> None:
        self._rules = rules
        self._algorithm = "expectiminimax" if rules.defines("outcome", 3) else "alphabeta"
        self._options: list[Term] = ["quickest", "table"]
        self._options += ["book"] * rules.defines("book_move", 2)
        self._options += ["endgame"] * rules.defines("endgame_position", 1)

    def choose(self, state: State, moves: list[LegalMove]) -> LegalMove:
        if len(moves) == 1:
            return moves[0]
        with suppress(BudgetError):
            return self._search(state, moves, ("max_nodes", self._affordable(state, False)))[0]
        if self._rules.defines("evaluate", 2):
            return self._look_ahead(state, moves)
        return self._sample(state, moves)

    def can_solve(self, state: State) -> bool:
        """Say whether one effort is enough to search from a state to the end of the game."""
        options = make_list(["table", ("max_nodes", self._affordable(state, False))])
        with suppress(BudgetError):
            self._rules.solution(("game_value", self._algorithm, thaw(state), options, new_var()))
            return True
        return False

    def _look_ahead(self, state: State, moves: list[LegalMove]) -> LegalMove:
        """Go one ply deeper each time, until the nodes run out."""
        best, _ = self._search(state, moves, ("depth", 1))
        left = self._affordable(state, True)
        with suppress(BudgetError):
            for depth in count(2):
                best, nodes = self._search(state, moves, ("depth", depth), ("max_nodes", left))
                left -= nodes
        return best

    def _sample(self, state: State, moves: list[LegalMove]) -> LegalMove:
        game = self._rules.game
        sign = 1 if game.to_move(state) is Player.MAX else -1
        at_once = max(moves, key=lambda move: sign * (game.terminal(move.next) or 0))
        if sign * (game.terminal(at_once.next) or 0) > 0:
            return at_once
        playouts = self._affordable(state, False) // (2 * self._rules.playout(state, Random(0))[0])
        return self._best(("mcts", max(playouts, MIN_PLAYOUTS)), state, moves, [])[0]

    def _affordable(self, state: State, is_estimating: bool) -> int:
        """Return how many nodes one effort pays for. Most are leaves, which need no moves."""
        term, cost = thaw(state), self._rules.inferences
        leaf = cost(("terminal", term, new_var()))
        leaf += cost(("evaluate", term, new_var())) if is_estimating else 0
        return EFFORT // (NODE_OVERHEAD + leaf + cost(("move", term, new_var(), new_var())) // 2)

    def _search(self, state: State, moves: list[LegalMove], *limits: Term) -> tuple[LegalMove, int]:
        return self._best(self._algorithm, state, moves, [*self._options, *limits])

    def _best(
        self, algorithm: Term, state: State, moves: list[LegalMove], options: list[Term]
    ) -> tuple[LegalMove, int]:
        """Return the move that a search chooses, and how many nodes it visited."""
        wanted = make_list([*options, ("nodes", new_var("Nodes"))])
        goal = ("best_move", algorithm, thaw(state), wanted, new_var("Move"), new_var())
        values = self._rules.solution(goal)
        name = freeze(values["Move"]) if values else None
        for move in moves:
            if values and move.name == name:
                return move, values["Nodes"]
        raise GoalError(
            "best_move/5 gives no legal move", "If you have clauses of that name, rename them."
        )


class GameDialog:
    """With no `side`, the user has the one that moves first, or if `is_first` is false, second."""

    def __init__(self, rules: LoadedGame, side: Player | None, is_first: bool) -> None:
        self._rules = rules
        self._opponent = Opponent(rules)
        self._side = side
        self._is_first = is_first
        self._state = rules.initial()
        self._dice = rules.dice()
        self._draws: list[float] = []  # kept, so that undo does not change the dice to come
        self._rolls = 0
        self._decisions: list[tuple[State, int]] = []  # the state and rolls at each of the user's

    def dialog(self) -> Dialog[None]:
        """Play until the game is over, or the user leaves it."""
        try:
            yield from self._play()
        except CutOff:
            raise LimitError(
                f"the game's rules reach the depth bound in {describe(self._state)}"
            ) from None

    def _play(self) -> Dialog[None]:
        rules = self._rules
        if self._side:
            yield self._sides(self._side)
        unasked, has_rolled = 0, False
        while (value := rules.game.terminal(self._state)) is None:
            if (unasked := unasked + 1) > MAX_MOVES_UNASKED:
                raise LimitError(f"you have had no choice for {MAX_MOVES_UNASKED:,} moves")
            turn = rules.game.to_move(self._state)
            if turn is Player.CHANCE:
                yield line(f"Chance moves, with probability {self._roll():.3g}.")
                has_rolled = True
                continue
            if self._side is None:
                self._side = turn if self._is_first else OPPONENT[turn]
                yield self._sides(self._side)
            moves = rules.moves(self._state)
            if len(moves) == 1 and str(moves[0]) == PASS:
                yield line("You must pass." if turn is self._side else "I must pass.")
                self._state = moves[0].next
            elif turn is not self._side:
                yield from self._computers_turn(moves, has_rolled)
            elif (yield from self._users_turn(turn, moves)):
                unasked = 0
            else:
                return
            has_rolled = False
        yield self._board()
        yield line(self._result(value))

    def _roll(self) -> float:
        """Let chance move, and return the probability of what it did."""
        if self._rolls == len(self._draws):
            self._draws.append(self._dice.random())
        left = self._draws[self._rolls]
        self._rolls += 1
        for probability, state in self._rules.game.outcomes(self._state):
            self._state = state
            if (left := left - probability) < 0:
                break
        return probability

    def _computers_turn(self, moves: list[LegalMove], has_rolled: bool) -> Iterator[Message]:
        if has_rolled:
            yield self._board()
        move = self._opponent.choose(self._state, moves)
        yield line(f"I play {move}.")
        self._state = move.next

    def _users_turn(self, side: Player, moves: list[LegalMove]) -> Dialog[bool]:
        """Take replies until one changes the game, and say whether it is to go on."""
        prompt = Prompt(PROMPT, (*REPLIES, *map(str, moves)), takes_terms=True)
        yield self._board(moves)
        yield _menu(moves)
        while True:
            reply = yield prompt
            if move := _move_named(reply, moves):
                self._decisions.append((self._state, self._rolls))
                self._state = move.next
                return True
            if reply.choice in ("stop", "ok"):
                return False
            if reply.choice == "swap":
                self._side = OPPONENT[side]
                self._decisions.clear()
                yield self._sides(self._side)
                return True
            if reply.choice == "undo" and self._decisions:
                self._state, self._rolls = self._decisions.pop()
                return True
            yield from self._remarks(reply, moves)

    def _remarks(self, reply: Request, moves: list[LegalMove]) -> Iterator[Message]:
        if reply.choice == "hint":
            yield line(f"I would play {self._opponent.choose(self._state, moves)}.")
        elif reply.choice == "help":
            yield table(HELP)
        elif reply.choice == "undo":
            yield line("You have no move to take back.")
        else:
            yield line(f'{reply} is not a legal move. Choose one of these, or type "stop."')
            yield _menu(moves)

    def _board(self, moves: Sequence[LegalMove] = ()) -> Message:
        if not (lines := board_lines(self._rules.board(self._state))):
            return line(f"  {describe(self._state)}")
        position = partial(self._rules.position, self._state, moves)
        return Message(Kind.LINE, "\n".join(lines), position=position)

    def _sides(self, side: Player) -> Message:
        yours, mine = self._rules.name(side), self._rules.name(OPPONENT[side])
        return line(f"You are {yours}, and I am {mine}.")

    def _result(self, value: float) -> str:
        if (winner := self._rules.winner(value)) is None:
            return "The game is a draw."
        verdict = "You win" if winner is (self._side or Player.MAX) else "I win"
        return f"{verdict}. The value for {self._rules.name(Player.MAX)} is {value}."


def _is_numbered(moves: Sequence[LegalMove]) -> bool:
    """Moves that are numbers get no others, so that a number can mean only one thing."""
    return not any(type(move.name) is int for move in moves)


def _menu(moves: list[LegalMove]) -> Message:
    items = [*map(str, moves)]
    if _is_numbered(moves):
        items = [f"{number}) {item}" for number, item in enumerate(items, 1)]
    lines = ["Your moves:"]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append("")
        lines[-1] += f"  {item}"
    return line("\n".join(lines))


def _move_named(reply: Request, moves: list[LegalMove]) -> LegalMove | None:
    if reply.number is not None and _is_numbered(moves):
        return moves[reply.number - 1] if 1 <= reply.number <= len(moves) else None
    typed = reply.typed
    wanted = freeze((typed.command, typed.term) if typed.command else typed.term)
    return next((move for move in moves if move.name == wanted), None)
