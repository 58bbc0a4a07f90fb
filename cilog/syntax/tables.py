"""The LALR(1) tables that lark makes of a grammar, and the shift-reduce loop that follows them.

The tables are plain data and are kept on disk, so only the first start imports lark.
"""

import marshal
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, TypeAlias

FORMAT = 1  # of the tables on disk
END_OF_INPUT = "$END"

# What to do on a symbol: go to a state, or reduce so many symbols to a nonterminal.
Move: TypeAlias = int | tuple[str, int]
Actions: TypeAlias = Mapping[str, Callable[[list[Any]], Any]]


class Refused(Exception):
    """No sentence of the grammar goes on with the latest symbol."""


class Tables:
    """A parser for a grammar's `statement`, and the regular expression of each terminal."""

    def __init__(
        self, moves: dict[int, dict[str, Move]], first: int, last: int, terminals: dict[str, str]
    ) -> None:
        self.moves = moves  # by state
        self.first = first
        self.last = last
        self.terminals = terminals

    def parse(self, symbols: Iterable[tuple[str, Any]], actions: Actions) -> Any:
        """Return the value of a run of terminals and their values, up to END_OF_INPUT.

        A rule's action makes one value of those of its parts. As in lark, a name that starts with
        `_` leaves no mark: such a terminal has no value, and such a rule passes its parts on.
        """
        moves, values = self.moves, list[Any]()
        stack = [(self.first, 0)]  # states, and how many values there were on reaching each
        for terminal, value in symbols:
            while isinstance(move := moves[stack[-1][0]].get(terminal), tuple):
                rule, length = move
                del stack[len(stack) - length :]
                state, start = stack[-1]
                if rule[0] != "_":
                    values[start:] = [actions[rule](values[start:])]
                after: Any = moves[state][rule]
                if after == self.last and terminal == END_OF_INPUT:
                    return values[0]
                stack.append((after, len(values)))
            if move is None:
                break
            if terminal[0] != "_":
                values.append(value)
            stack.append((move, len(values)))
        raise Refused


def tables_for(grammar: str, name: str) -> Tables:
    """Return a grammar's tables: those kept under a name if they still fit, or else new ones."""
    # Like bytecode they decide what a program means, so they go only where this module's does.
    path = Path(f"{cache_from_source(__file__)}.{name}")
    with suppress(OSError, EOFError, ValueError, TypeError):  # absent or damaged
        made_from, parts = marshal.loads(path.read_bytes())
        if made_from == (FORMAT, grammar):
            return Tables(*parts)

    from cilog.saving import save

    parts = _generated(grammar)
    with suppress(OSError):  # then the next start makes them again
        save(path, marshal.dumps(((FORMAT, grammar), parts)))
    return Tables(*parts)


def _generated(grammar: str) -> tuple[Any, ...]:
    from lark import Lark
    from lark.lexer import Lexer

    class NoLexer(Lexer):
        """Saves lark from building a lexer of its own."""

        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, *source: Any) -> Any:
            return iter(())

    starts = ["statement", "scanned"]  # lark drops the terminals that no start leads to
    parser = Lark(grammar, start=starts, parser="lalr", lexer=NoLexer)
    automaton = parser.parse_interactive("", "statement").parser_state.parse_conf
    moves = {
        state: {
            str(symbol): to if isinstance(to, int) else (str(to.origin.name), len(to.expansion))
            for symbol, (_, to) in row.items()
        }
        for state, row in automaton.states.items()
    }
    terminals = {str(one.name): str(one.pattern.to_regexp()) for one in parser.terminals}
    return moves, automaton.start_state, automaton.end_state, terminals
