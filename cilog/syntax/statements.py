"""A parsed statement, the goals in it, and its source line with a repair made."""

from collections.abc import Container, Iterator, Mapping

from cilog.errors import Diagnostic, Edit, Position, Source
from cilog.syntax import prolog_lexer
from cilog.syntax.grammar import Token
from cilog.syntax.lexer import ended, scan_statement, with_roles
from cilog.syntax.operators import CILOG_OPERATORS, Operators
from cilog.terms.model import Key, Term, Var, key_of


class Statement:
    """A clause, or a command word and the term after it.

    `variables` holds the named variables in order of first appearance. `is_row` is true when the
    statement is known to be a ground fact. `operators` is the table that it was read with.
    """

    __slots__ = ("command", "is_row", "offset", "operators", "source", "term", "variables")

    def __init__(
        self,
        command: str | None,
        term: Term,
        variables: dict[str, Var],
        source: Source,
        offset: int = 0,
        is_row: bool = False,
        operators: Operators = CILOG_OPERATORS,
    ) -> None:
        self.command = command
        self.term = term
        self.variables = variables
        self.source = source
        self.offset = offset
        self.is_row = is_row
        self.operators = operators

    @property
    def position(self) -> Position:
        return self.source.position(self.offset)

    def with_term(self, term: Term, variables: dict[str, Var] | None = None) -> "Statement":
        """Return a statement at the same place, for a part or a translation of this one's term."""
        named = self.variables if variables is None else variables
        return Statement(self.command, term, named, self.source, self.offset, False, self.operators)

    def as_command(self, command: str | None, term: Term) -> "Statement":
        """Return a command at the same place."""
        statement = self.with_term(term)
        statement.command = command
        return statement

    def tokens(self) -> list[Token]:
        """Return the tokens with their roles. They are not kept, as few are ever needed."""
        tokens, _ = scan(self.source.text, self.offset, self.operators)
        if not tokens:
            return [span(self.offset)]
        return roles_of(ended(tokens), self.command is not None, self.operators) or tokens


def scan(text: str, offset: int, operators: Operators) -> tuple[list[Token], int]:
    """Return the next statement's tokens in a table's language, and where it stops."""
    return (prolog_lexer.scan_clause if operators.is_prolog else scan_statement)(text, offset)


def roles_of(tokens: list[Token], may_be_command: bool, operators: Operators) -> list[Token]:
    """Return the tokens that the grammar of a table's language takes."""
    if operators.is_prolog:
        return prolog_lexer.with_roles(tokens, operators)
    return with_roles(tokens, may_be_command, operators)


PROLOG_CONNECTIVES: Mapping[Key, str] = {(",", 2): "&", ("\\+", 1): "~"}
_CONNECTIVES = frozenset({("&", 2), ("~", 1), *PROLOG_CONNECTIVES})

# Which arguments of each control construct are goals, counting from 1.
_GOAL_ARGUMENTS: Mapping[Key, tuple[int, ...]] = {
    **{(name, 2): (1, 2) for name in ("&", ",", ";", "|", "->", "*->", "forall")},
    **{(name, 1): (1,) for name in ("~", "\\+", "not", "call", "once", "ignore")},
    **{(name, 3): (2,) for name in ("findall", "bagof", "setof", "aggregate_all")},
    ("findall", 4): (2,),
    ("^", 2): (2,),
}
_TRANSPARENT = {(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2), ("\\+", 1)}


def goals_in(body: Term) -> Iterator[tuple[Term, bool]]:
    """Yield every goal from left to right, and whether only `&` and `~` lead to it.

    A program may give its own meaning to any other construct, `;` included.
    """
    pending = [(body, True)]
    while pending:
        goal, is_direct = pending.pop()
        yield goal, is_direct
        if indexes := _goal_arguments(goal):
            is_direct = is_direct and key_of(goal) in _CONNECTIVES
            pending += ((goal[index], is_direct) for index in reversed(indexes))


def with_connectives(body: Term, names: Mapping[Key, str]) -> Term:
    """Return a body with these control constructs renamed. Data is left as it is."""
    rebuilt: dict[int, Term] = {}
    for goal, _ in reversed(list(goals_in(body))):
        if indexes := _goal_arguments(goal):
            parts = [names.get(key_of(goal), goal[0]), *goal[1:]]
            for index in indexes:
                parts[index] = rebuilt.get(id(goal[index]), goal[index])
            rebuilt[id(goal)] = tuple(parts)
    return rebuilt.get(id(body), body)


def with_calls(body: Term, connectives: Container[Key] = _TRANSPARENT) -> Term:
    """Return a body with `call` round each variable that stands as a goal, as ISO stores it."""
    goals = [body]
    for goal in goals:
        if type(goal) is tuple and key_of(goal) in connectives:
            goals += goal[1:]
    rebuilt: dict[int, Term] = {id(goal): ("call", goal) for goal in goals if type(goal) is Var}
    for goal in reversed(goals) if rebuilt else ():
        if type(goal) is tuple and key_of(goal) in connectives:
            rebuilt[id(goal)] = (goal[0], *(rebuilt.get(id(part), part) for part in goal[1:]))
    return rebuilt.get(id(body), body)


def _goal_arguments(goal: Term) -> tuple[int, ...]:
    return _GOAL_ARGUMENTS.get(key_of(goal), ()) if type(goal) is tuple else ()


_CONTEXT = 70  # characters kept on each side of a change in a long line
_MAX_NAME_LENGTH = 40


def edited(source: Source, start: int, end: int, replacement: str) -> str:
    """Return the line that holds a span of the text, with that span replaced."""
    before = source.text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = source.text[end : end + _CONTEXT].partition("\n")[0]
    opening = "..." if len(before) == _CONTEXT else ""
    closing = "..." if len(after) == _CONTEXT else ""
    line = f"{opening}{before}{shortened(replacement, 2 * _CONTEXT)}{after}{closing}"
    return "".join(c if c.isprintable() else " " for c in line).strip()


def replacing(source: Source, token: Token, message: str, advice: str, text: str) -> Diagnostic:
    """Return an error at a token, whose repair shows the line with `text` in its place."""
    edit = Edit(token.start, token.end, text)
    repair = f"{advice}: {edited(source, *edit)}"
    return Diagnostic(message, source.position(token.start), repair, edit=edit)


def span(start: int, end: int | None = None) -> Token:
    """Return a stretch of text, perhaps empty, to be replaced like a token."""
    return Token("BLANK", "", start, start if end is None else end)


def shortened(text: str, length: int = _MAX_NAME_LENGTH) -> str:
    """Return a text cut to fit in a message."""
    return text if len(text) <= length else text[: length - 3] + "..."
