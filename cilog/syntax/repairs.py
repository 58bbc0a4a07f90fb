"""Shows a user's own line with a mistake put right."""

from cilog.errors import Diagnostic, Source
from cilog.syntax.roles import with_roles
from cilog.syntax.scanner import ended, scan_statement
from cilog.syntax.statements import Statement
from cilog.syntax.tokens import Token

_CONTEXT = 70  # characters kept on each side of a change in a long line
_LONGEST_NAME = 40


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
    repair = f"{advice}: {edited(source, token.start, token.end, text)}"
    return Diagnostic(message, source.position(token.start), repair)


def span(start: int, end: int) -> Token:
    """Return a stretch of text, perhaps empty, to be replaced like a token."""
    return Token("BLANK", "", start, end)


def shortened(text: str, length: int = _LONGEST_NAME) -> str:
    """Return a text cut to fit in a message."""
    return text if len(text) <= length else text[: length - 3] + "..."


def tokens_of(statement: Statement) -> list[Token]:
    """Return a statement's tokens with their roles. They are not kept, as few are ever needed."""
    tokens, _ = scan_statement(statement.source.text, statement.offset)
    if not tokens:
        return [span(statement.offset, statement.offset)]
    return with_roles(ended(tokens), statement.command is not None) or tokens
