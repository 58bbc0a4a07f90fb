"""Explains brackets that do not match."""

from collections import Counter

from cilog.errors import Diagnostic, Source
from cilog.syntax.repairs import edited, replacing
from cilog.syntax.tokens import CLOSERS, OPENERS, Token

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_LOOK_AHEAD = 200


def bracket_error(source: Source, tokens: list[Token]) -> Diagnostic | None:
    """Return an error for the first bracket without a partner. The last token must be an END."""
    counts = Counter(token.text for token in tokens)
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(index)
        elif token.type in CLOSERS:
            if not opened:
                return _extra(source, token)
            opener = tokens[opened[-1]]
            if OPENERS[opener.type] != token.text:
                return _mismatch(source, tokens[opened[-1] : index + 1], counts)
            opened.pop()
    return _unclosed(source, tokens[opened[-1] :]) if opened else None


def _mismatch(source: Source, inside: list[Token], counts: Counter[str]) -> Diagnostic:
    """Decide from the totals whether a bracket is missing, extra or of the wrong shape."""
    opener, closer = inside[0], inside[-1]
    wanted = OPENERS[opener.type]
    if counts[closer.text] <= counts[_OPENER_OF[closer.text]]:
        return _unclosed(source, inside)
    if counts[opener.text] <= counts[wanted]:
        return _extra(source, closer)
    place = source.position(opener.start)
    message = (
        f"this {closer.text} does not match the {opener.text} "
        f"at line {place.line}, column {place.column}"
    )
    return replacing(source, closer, message, f"Close it with {wanted}", wanted)


def _extra(source: Source, closer: Token) -> Diagnostic:
    message = f"this {closer.text} closes no bracket"
    return replacing(source, closer, message, "Add the opening one, or remove it", "")


def _unclosed(source: Source, inside: list[Token]) -> Diagnostic:
    opener, last = inside[0], inside[-1]
    closer = OPENERS[opener.type]
    if last.text == "." and _closes_later(source, last.end, closer):
        message = "this period ends the clause while a bracket is still open"
        return replacing(source, last, message, "Was a comma meant? Write", ",")
    lines = [edited(source, end, end, closer) for end in _likely_ends(source, inside)]
    repair = f"Add {closer} where it ends, as in: " + "\nor: ".join(lines)
    return Diagnostic(f"this {opener.text} is never closed", source.position(opener.start), repair)


def _closes_later(source: Source, offset: int, closer: str) -> bool:
    """Say whether the rest of the line has a closing bracket to spare."""
    rest = source.text[offset : offset + _LOOK_AHEAD].partition("\n")[0]
    return rest.count(closer) > rest.count(_OPENER_OF[closer])


def _likely_ends(source: Source, inside: list[Token]) -> list[int]:
    """Return where an open bracket may have been meant to close."""
    depth, comma = 0, []
    for before, token in zip(inside, inside[1:-1], strict=False):
        starts_clause = token.type == "WORD" and source.text[token.start - 1] == "\n"
        if depth == 0 and (token.text in ("<-", "&") or (starts_clause and before.text != ",")):
            return [before.end]
        if depth == 0 and token.type == "_COMMA" and inside[-1].type != "END":
            comma = [before.end]
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
    return [*comma, inside[-2].end]
