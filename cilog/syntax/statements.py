"""What the parser gives for each piece of text that ends in a period."""

from cilog.errors import Position, Source
from cilog.terms.model import Term, Var


class Statement:
    """A clause, or a command word and the term after it.

    `variables` holds the named variables in order of first appearance. `is_row` is true when the
    statement is known to be a ground fact.
    """

    __slots__ = ("command", "is_row", "offset", "source", "term", "variables")

    def __init__(
        self,
        command: str | None,
        term: Term,
        variables: dict[str, Var],
        source: Source,
        offset: int = 0,
        is_row: bool = False,
    ) -> None:
        self.command = command
        self.term = term
        self.variables = variables
        self.source = source
        self.offset = offset
        self.is_row = is_row

    @property
    def position(self) -> Position:
        return self.source.position(self.offset)
