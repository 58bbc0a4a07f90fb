"""Tokens, and the faults that stop a run of them from being read."""

OPENERS = {"_OPEN": ")", "_OPEN_LIST": "]", "_OPEN_BRACE": "}"}
CLOSERS = frozenset({"_CLOSE", "_CLOSE_LIST", "_CLOSE_BRACE"})
NAMES = frozenset({"WORD", "SYMBOL"})


class Token:
    """A piece of a text. `type` is the name of a terminal in the grammar, or of a lexical fault."""

    __slots__ = ("end", "start", "text", "type")

    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.type = kind
        self.text = text
        self.start = start
        self.end = end


class Unreadable(Exception):
    """A statement that cannot be read, and the token at which that became clear."""

    def __init__(self, token: Token) -> None:
        self.token = token


class BadLiteral(Unreadable):
    """A number or a quoted text that has no value."""

    def __init__(self, token: Token, cause: str) -> None:
        super().__init__(token)
        self.cause = cause


class OperatorClash(Unreadable):
    """Two operators of which neither binds more tightly, as in `a < b < c`."""

    def __init__(self, token: Token, earlier: Token) -> None:
        super().__init__(token)
        self.earlier = earlier
