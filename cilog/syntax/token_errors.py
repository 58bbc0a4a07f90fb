"""Explains the syntax errors that need no parser: in comments, quotes, characters and brackets."""

import re
import unicodedata
from collections import Counter

from cilog.errors import Diagnostic, Edit, Source
from cilog.syntax.diagnostics import Dialect, dialect_of
from cilog.syntax.grammar import CLOSERS, OPENERS, Token
from cilog.syntax.lexer import LOOKALIKES, is_pictograph
from cilog.syntax.literals import quote
from cilog.syntax.operators import Operators
from cilog.syntax.statements import edited, replacing, shortened, span

_CLAUSE_AT_MARGIN = re.compile(r"^[a-z]\w*(?:\(.*|\. *| *(?:<-|:-).*)$", re.M)
_TYPED = str.maketrans(LOOKALIKES)


def lexical_error(source: Source, tokens: list[Token], operators: Operators) -> Diagnostic | None:
    """Return the first mistake in a comment, a quote or a character, which spoils what follows."""
    dialect, first = dialect_of(operators), tokens[0]
    if first.text.startswith(("#", "//")) and first.text not in operators.prefix:
        message = f"{shortened(first.text)} does not start a comment in {dialect.name}"
        return replacing(source, first, message, "Start it with %", "%")
    for index, token in enumerate(tokens):
        if token.type == "OPEN_COMMENT":
            return _open_comment(source, token, nests=not operators.is_prolog)
        if token.type == "OPEN_QUOTE":
            return _open_quote(source, token, tokens[index - 1] if index else None)
        if _is_foreign(token, operators):
            foreign = [one for one in tokens[index:] if _is_foreign(one, operators)]
            return _foreign_character(source, foreign, dialect)
        if token.type == "SYMBOL" and token.text.endswith("*/"):
            repair = "Remove it, or put /* where the comment starts."
            if operators.is_prolog:
                repair += "\nComments do not nest in Prolog: the first */ ends one."
            return Diagnostic("this */ closes no comment", source.position(token.end - 2), repair)
        if operators.is_prolog and _has_swallowed_period(source, token, operators):
            message = f"{token.text} is read as one symbol, so its period ends nothing"
            return replacing(source, span(token.end - 1), message, "Put a space before it", " ")
    return None


def _has_swallowed_period(source: Source, token: Token, operators: Operators) -> bool:
    is_symbol = token.type == "SYMBOL" and token.text.strip(".") and token.text not in operators
    return (
        bool(is_symbol) and token.text[-1] == "." and source.text[token.end : token.end + 1] in "\n"
    )


def _open_comment(source: Source, opening: Token, nests: bool) -> Diagnostic:
    text = source.text
    message = "this comment is never closed"
    repair, edit = "Put */ where the comment ends.", None
    inner = text.find("/*", opening.end) if nests else -1
    if clause := _CLAUSE_AT_MARGIN.search(text, opening.end):
        line = source.position(clause.start()).line
        message += f", so {shortened(clause[0].strip())} on line {line} is inside it"
    if clause or inner >= 0:
        stop = min(at for at in (clause.start() if clause else -1, inner) if at >= 0)
        end = len(text[:stop].rstrip())
        edit = Edit(end, end, " */")
        line, closed = source.position(end).line, edited(source, *edit)
        repair = f"A */ is probably missing on line {line}: {closed}"
    if inner >= 0:
        line = source.position(inner).line
        repair += f"\nComments nest: the /* on line {line} opens another, which needs its own */."
    return Diagnostic(message, source.position(opening.start), repair, edit=edit)


def _open_quote(source: Source, opening: Token, before: Token | None) -> Diagnostic:
    mark, edit = opening.text[0], None
    message = f"this {mark} is not closed on its line"
    if mark == "'" and before and before.type == "WORD" and before.end == opening.start:
        ending = re.split(r"\W", opening.text[1:], maxsplit=1)[0]
        message = "this apostrophe opens a quote that is never closed"
        repair = "Quotes come in pairs, as in 'York'. An apostrophe inside is doubled: 'it''s'."
        if ending:
            name = f"'{before.text}''{ending}'"
            edit = Edit(before.start, opening.start + 1 + len(ending), name)
            repair = f"Quote the name and double the apostrophe: {edited(source, *edit)}"
    elif f"\\{mark}" in opening.text:
        repair = f"\\{mark} does not close it. Write \\\\ for a backslash."
    else:
        inside = re.match(r"[^()]*(?=\) *[,&;])|.*", opening.text)  # stop before any later goal
        end = opening.start + len((inside[0] if inside else "").rstrip(" \t\r.,&)]"))
        edit = Edit(end, end, mark)
        repair = f"Close it where the text ends, as in: {edited(source, *edit)}"
    return Diagnostic(message, source.position(opening.start), repair, edit=edit)


def _is_foreign(token: Token, operators: Operators) -> bool:
    if token.text in operators:
        return False
    if token.type == "SYMBOL":
        return not LOOKALIKES.keys().isdisjoint(token.text)
    return token.type == "ODD_QUOTES" or (token.type == "STRAY" and not is_pictograph(token.text))


def _foreign_character(source: Source, foreign: list[Token], dialect: Dialect) -> Diagnostic:
    first = foreign[0]
    character = next((c for c in first.text if c in LOOKALIKES), first.text[0])
    name = unicodedata.name(character, "").lower() or f"code {ord(character)}"
    shown = f"{character} ({name})" if character.isprintable() else f"with the {name}"
    message = f"the character {shown} is not part of {dialect.name}"
    if character not in LOOKALIKES:
        advice = "Remove it, or put the name that holds it in quotes."
        return Diagnostic(message, source.position(first.start), advice)
    # Pasted text tends to have several, so the whole line is repaired at once.
    pieces: list[str] = []
    end = first.start
    for token in foreign:
        between = source.text[end : token.start]
        if "\n" in between:
            break
        pieces += (between, dialect.own(_as_typed(token)))
        end = token.end
    typed = dialect.own(LOOKALIKES[character])
    advice = f"Type {typed} instead" if typed else "Remove it"
    return replacing(source, span(first.start, end), message, advice, "".join(pieces))


def _as_typed(token: Token) -> str:
    if token.type == "ODD_QUOTES":
        return quote(token.text[1:-1], token.text[0].translate(_TYPED))
    return token.text.translate(_TYPED)


_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_MAX_LOOKAHEAD = 200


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
    edits = [Edit(end, end, closer) for end in _likely_ends(source, inside)]
    lines = [edited(source, *edit) for edit in edits]
    repair = f"Add {closer} where it ends, as in: " + "\nor: ".join(lines)
    message = f"this {opener.text} is never closed"
    return Diagnostic(message, source.position(opener.start), repair, edit=edits[0])


def _closes_later(source: Source, offset: int, closer: str) -> bool:
    """Say whether the rest of the line has a closing bracket to spare."""
    rest = source.text[offset : offset + _MAX_LOOKAHEAD].partition("\n")[0]
    return rest.count(closer) > rest.count(_OPENER_OF[closer])


def _likely_ends(source: Source, inside: list[Token]) -> list[int]:
    """Return where an open bracket may have been meant to close."""
    depth, comma = 0, []
    for before, token in zip(inside, inside[1:-1], strict=False):
        starts_clause = token.type == "WORD" and source.text[token.start - 1] == "\n"
        if depth == 0 and (
            token.text in ("<-", "&", ":-", "-->") or (starts_clause and before.text != ",")
        ):
            return [before.end]
        if depth == 0 and token.type == "_COMMA" and inside[-1].type != "END":
            comma = [before.end]
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
    return [*comma, inside[-2].end]
