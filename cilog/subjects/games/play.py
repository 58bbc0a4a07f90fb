"""The dialog of a game between the user and the computer."""

from collections.abc import Iterator

from cilog.engine.builtin import CutOff
from cilog.errors import LimitError
from cilog.pictures.text import board_lines
from cilog.session.dialog import Dialog, Prompt, Request, line, table
from cilog.session.messages import Message
from cilog.subjects.games.match import OPPONENT, LegalMove, LoadedGame, Match, Opponent
from cilog.subjects.games.problem import Player
from cilog.subjects.games.program import describe
from cilog.terms.frozen import freeze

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


class GameDialog:
    """With no `side`, the user has the one that moves first, or if `is_first` is false, second."""

    def __init__(self, rules: LoadedGame, side: Player | None, is_first: bool) -> None:
        self._rules = rules
        self._match = Match(rules)
        self._opponent = Opponent(rules)
        self._side = side
        self._is_first = is_first

    def dialog(self) -> Dialog[None]:
        """Play until the game is over, or the user leaves it."""
        try:
            yield from self._play()
        except CutOff:
            raise LimitError(
                f"the game's rules reach the depth bound in {describe(self._match.state)}"
            ) from None

    def _play(self) -> Dialog[None]:
        rules, match = self._rules, self._match
        if self._side:
            yield self._sides(self._side)
        unasked, has_rolled = 0, False
        while (value := rules.game.terminal(match.state)) is None:
            if (unasked := unasked + 1) > MAX_MOVES_UNASKED:
                raise LimitError(f"you have had no choice for {MAX_MOVES_UNASKED:,} moves")
            turn = rules.game.to_move(match.state)
            if turn is Player.CHANCE:
                yield line(f"Chance moves, with probability {match.roll():.3g}.")
                has_rolled = True
                continue
            if self._side is None:
                self._side = turn if self._is_first else OPPONENT[turn]
                yield self._sides(self._side)
            moves = rules.moves(match.state)
            if len(moves) == 1 and str(moves[0]) == PASS:
                yield line("You must pass." if turn is self._side else "I must pass.")
                match.state = moves[0].next
            elif turn is not self._side:
                yield from self._computers_turn(moves, has_rolled)
            elif (yield from self._users_turn(turn, moves)):
                unasked = 0
            else:
                return
            has_rolled = False
        yield self._board()
        yield line(self._result(value))

    def _computers_turn(self, moves: list[LegalMove], has_rolled: bool) -> Iterator[Message]:
        if has_rolled:
            yield self._board()
        move = self._opponent.choose(self._match.state, moves)
        yield line(f"I play {move}.")
        self._match.state = move.next

    def _users_turn(self, side: Player, moves: list[LegalMove]) -> Dialog[bool]:
        """Take replies until one changes the game, and say whether it is to go on."""
        prompt = Prompt(PROMPT, (*REPLIES, *map(str, moves)), takes_terms=True)
        yield self._board()
        yield _menu(moves)
        while True:
            reply = yield prompt
            if move := _move_named(reply, moves):
                self._match.decide(move)
                return True
            if reply.choice in ("stop", "ok"):
                return False
            if reply.choice == "swap":
                self._side = OPPONENT[side]
                self._match.forget()
                yield self._sides(self._side)
                return True
            if reply.choice == "undo" and self._match.undo():
                return True
            yield from self._remarks(reply, moves)

    def _remarks(self, reply: Request, moves: list[LegalMove]) -> Iterator[Message]:
        if reply.choice == "hint":
            yield line(f"I would play {self._opponent.choose(self._match.state, moves)}.")
        elif reply.choice == "help":
            yield table(HELP)
        elif reply.choice == "undo":
            yield line("You have no move to take back.")
        else:
            yield line(f'{reply} is not a legal move. Choose one of these, or type "stop."')
            yield _menu(moves)

    def _board(self) -> Message:
        state = self._match.state
        return line("\n".join(board_lines(self._rules.board(state))) or f"  {describe(state)}")

    def _sides(self, side: Player) -> Message:
        return line(
            f"You are {self._rules.name(side)}, and I am {self._rules.name(OPPONENT[side])}."
        )

    def _result(self, value: float) -> str:
        if (winner := self._rules.winner(value)) is None:
            return "The game is a draw."
        verdict = "You win" if winner is (self._side or Player.MAX) else "I win"
        return f"{verdict}. The value for {self._rules.name(Player.MAX)} is {value}."


def _is_numbered(moves: list[LegalMove]) -> bool:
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
