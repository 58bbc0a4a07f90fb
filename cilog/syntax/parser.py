"""Reads programs, queries and typed input."""

from collections.abc import Iterator
from itertools import islice, pairwise

from cilog.errors import Diagnostic, ProgramError, Source
from cilog.syntax.brackets import bracket_error
from cilog.syntax.builder import build
from cilog.syntax.diagnostics import explain, missing_and, missing_period, run_on_statements
from cilog.syntax.lexical_errors import lexical_error
from cilog.syntax.roles import with_roles
from cilog.syntax.rows import read_rows
from cilog.syntax.scanner import ended, scan_statement
from cilog.syntax.statements import Statement
from cilog.syntax.tokens import Token, Unreadable
from cilog.terms.model import Text

MOST_ERRORS = 200


def read_program(source: Source) -> tuple[list[Statement], list[Diagnostic]]:
    """Return the statements that can be read, and an error for each one that cannot."""
    statements: list[Statement] = []
    errors: list[Diagnostic] = []
    offset = 0
    while len(errors) <= MOST_ERRORS:
        tokens, offset = scan_statement(source.text, read_rows(source, offset, statements))
        if not tokens:
            return statements, errors
        try:
            statements.append(_statement(source, tokens, may_be_command=True))
        except ProgramError as error:
            errors += error.diagnostics
    too_many = Diagnostic(
        f"{source.name} has more than {MOST_ERRORS} errors, so the rest are not shown",
        repair="Check that it is a CILog program.",
    )
    return statements, [*errors[:MOST_ERRORS], too_many]


def read_term(text: str, name: str = "<query>") -> Statement:
    """Return the one term in a text, whose final period may be left out."""
    source = Source(name, text.replace("\r\n", "\n"))
    tokens, offset = scan_statement(source.text, 0)
    if not tokens:
        empty = Diagnostic(
            "there is nothing here to read", source.position(0), "Try one like p(X)."
        )
        raise ProgramError(empty)
    statement = _statement(source, ended(tokens), may_be_command=False)
    if extra := scan_statement(source.text, offset)[0]:
        raise ProgramError(
            Diagnostic(
                "there is more text after the period",
                source.position(extra[0].start),
                "Give one at a time, or join goals with & instead of a period.",
            )
        )
    return statement


def split_statements(text: str) -> tuple[list[str], str]:
    """Return the complete statements in typed text, and the unfinished rest."""
    complete: list[str] = []
    offset = 0
    while True:
        tokens, offset = scan_statement(text, offset)
        if not tokens:
            return complete, ""
        if tokens[-1].type != "END":
            return complete, text[tokens[0].start :]
        complete.append(text[tokens[0].start : offset])


def _statement(source: Source, tokens: list[Token], may_be_command: bool) -> Statement:
    if tokens[-1].type == "END":
        try:
            return _parse(source, tokens, may_be_command)
        except Unreadable:
            if may_be_command and _is_whole_directive(source, tokens):
                written = Text(source.text[tokens[1].start : tokens[-1].start])
                return Statement(None, (":-", written), {}, source, tokens[0].start)
    raise ProgramError(*islice(_errors(source, tokens, may_be_command), MOST_ERRORS + 1))


def _parse(source: Source, tokens: list[Token], may_be_command: bool) -> Statement:
    roles = with_roles(tokens, may_be_command)
    term, variables = build(roles, tokens[-1])
    command = roles[0].text if roles[0].type == "COMMAND" else None
    return Statement(command, term, variables, source, tokens[0].start)


def _is_whole_directive(source: Source, tokens: list[Token]) -> bool:
    """Say whether this is `:- anything.`, which is skipped and so need not be our syntax.

    A later line at the margin is more likely a clause that a missing period has drawn in.
    """
    return tokens[0].text == ":-" and not any(
        token.type == "OPEN_QUOTE" or (token.type == "WORD" and not _is_indented(source, token))
        for token in tokens[1:]
    )


def _errors(source: Source, tokens: list[Token], may_be_command: bool) -> Iterator[Diagnostic]:
    """Yield the mistakes in a statement, which may be several that lack their periods."""
    if error := lexical_error(source, tokens):
        yield error
        return
    in_body = False
    for piece, following in pairwise([*run_on_statements(source, tokens), []]):
        in_body = in_body or any(token.text in ("<-", ":-") for token in piece)
        if error := _error_in(source, ended(piece), may_be_command):
            yield error
        elif following and (not may_be_command or (in_body and _is_indented(source, following[0]))):
            yield missing_and(source, piece[-1])
        elif piece[-1].type != "END":
            in_body = False
            yield missing_period(source, piece[-1])


def _is_indented(source: Source, token: Token) -> bool:
    return source.text[token.start - 1] != "\n"


def _error_in(source: Source, tokens: list[Token], may_be_command: bool) -> Diagnostic | None:
    if error := bracket_error(source, tokens):
        return error
    try:
        _parse(source, tokens, may_be_command)
    except Unreadable as refusal:
        return explain(source, with_roles(tokens, may_be_command), refusal)
    return None
