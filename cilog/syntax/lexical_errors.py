"""Explains mistakes in comments, quotes and characters, which spoil whatever is read after them."""

import re
import unicodedata

from cilog.errors import Diagnostic, Source
from cilog.syntax.lookalikes import LOOKALIKES, is_pictograph
from cilog.syntax.quoting import quote
from cilog.syntax.repairs import edited, replacing, shortened, span
from cilog.syntax.tokens import Token

_CLAUSE_AT_MARGIN = re.compile(r"^[a-z]\w*(?:\(.*|\. *| *(?:<-|:-).*)$", re.M)
_TYPED = str.maketrans(LOOKALIKES)


def lexical_error(source: Source, tokens: list[Token]) -> Diagnostic | None:
    """Return the first such mistake in a statement, if it has one."""
    if tokens[0].type == "SYMBOL" and tokens[0].text.startswith(("#", "//")):
        message = f"{shortened(tokens[0].text)} does not start a comment in CILog"
        return replacing(source, tokens[0], message, "Start it with %", "%")
    for index, token in enumerate(tokens):
        if token.type == "OPEN_COMMENT":
            return _open_comment(source, token)
        if token.type == "OPEN_QUOTE":
            return _open_quote(source, token, tokens[index - 1] if index else None)
        if _is_foreign(token):
            return _foreign_character(source, token, tokens[index:])
        if token.type == "SYMBOL" and token.text.endswith("*/"):
            repair = "Remove it, or put /* where the comment starts."
            return Diagnostic("this */ closes no comment", source.position(token.end - 2), repair)
    return None


def _open_comment(source: Source, opening: Token) -> Diagnostic:
    text = source.text
    message = "this comment is never closed"
    repair = "Put */ where the comment ends."
    inner = text.find("/*", opening.end)
    if clause := _CLAUSE_AT_MARGIN.search(text, opening.end):
        line = source.position(clause.start()).line
        message += f", so {shortened(clause[0].strip())} on line {line} is inside it"
    if clause or inner >= 0:
        stop = min(at for at in (clause.start() if clause else -1, inner) if at >= 0)
        end = len(text[:stop].rstrip())
        repair = (
            f"A */ is probably missing on line {source.position(end).line}: "
            f"{edited(source, end, end, ' */')}"
        )
    if inner >= 0:
        line = source.position(inner).line
        repair += f"\nComments nest: the /* on line {line} opens another, which needs its own */."
    return Diagnostic(message, source.position(opening.start), repair)


def _open_quote(source: Source, opening: Token, before: Token | None) -> Diagnostic:
    mark = opening.text[0]
    if mark == "'" and before and before.type == "WORD" and before.end == opening.start:
        ending = re.split(r"\W", opening.text[1:], maxsplit=1)[0]
        message = "this apostrophe opens a quote that is never closed"
        if not ending:
            repair = "Quotes come in pairs, as in 'York'. An apostrophe inside is doubled: 'it''s'."
            return Diagnostic(message, source.position(opening.start), repair)
        name = f"'{before.text}''{ending}'"
        line = edited(source, before.start, opening.start + 1 + len(ending), name)
        repair = f"Quote the name and double the apostrophe: {line}"
        return Diagnostic(message, source.position(opening.start), repair)
    message = f"this {mark} is not closed on its line"
    if f"\\{mark}" in opening.text:
        repair = f"\\{mark} does not close it. Write \\\\ for a backslash."
        return Diagnostic(message, source.position(opening.start), repair)
    end = opening.start + len(opening.text.rstrip(" \t\r.,&)]"))
    repair = f"Close it where the text ends, as in: {edited(source, end, end, mark)}"
    return Diagnostic(message, source.position(opening.start), repair)


def _is_foreign(token: Token) -> bool:
    return token.type == "ODD_QUOTES" or (token.type == "STRAY" and not is_pictograph(token.text))


def _foreign_character(source: Source, first: Token, rest: list[Token]) -> Diagnostic:
    character = next((c for c in first.text if c in LOOKALIKES), first.text[0])
    name = unicodedata.name(character, "").lower() or f"code {ord(character)}"
    shown = f"{character} ({name})" if character.isprintable() else f"with the {name}"
    message = f"the character {shown} is not part of CILog"
    if character not in LOOKALIKES:
        advice = "Remove it, or put the name that holds it in quotes."
        return Diagnostic(message, source.position(first.start), advice)
    # Pasted text tends to have several, so the whole line is mended at once.
    pieces: list[str] = []
    end = first.start
    for token in filter(_is_foreign, rest):
        between = source.text[end : token.start]
        if "\n" in between:
            break
        pieces += (between, _as_typed(token))
        end = token.end
    typed = LOOKALIKES[character]
    advice = f"Type {typed} instead" if typed else "Remove it"
    return replacing(source, span(first.start, end), message, advice, "".join(pieces))


def _as_typed(token: Token) -> str:
    if token.type == "ODD_QUOTES":
        return quote(token.text[1:-1], token.text[0].translate(_TYPED))
    return token.text.translate(_TYPED)
