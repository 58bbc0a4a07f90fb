"""Reads programs, queries and typed input, in the language of the operator table it is given."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from cilog.errors import Diagnostic, ProgramError, Source
from cilog.syntax import diagnostics, prolog_lexer
from cilog.syntax.diagnostics import dialect_of
from cilog.syntax.grammar import CLOSERS, OPENERS, Token, Unreadable, build
from cilog.syntax.lexer import ended
from cilog.syntax.operators import CILOG_OPERATORS, Operators
from cilog.syntax.rows import read_rows
from cilog.syntax.statements import Statement, replacing, roles_of, scan, span
from cilog.terms.model import Text

MAX_ERRORS = 200


class ProgramText:
    """A text that is read a piece at a time, as a directive may change how the rest is read."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.offset = 0
        self.start = 0  # of the last statement that was not a plain fact

    def read(self, operators: Operators, double_quotes: str = "string") -> list[Statement]:
        """Return a run of plain facts, or else one statement; none at the end of the text.

        After a ProgramError, reading goes on from the next statement.
        """
        source, rows = self.source, list[Statement]()
        self.offset = read_rows(source, self.offset, operators, rows, double_quotes == "string")
        if rows:
            return rows
        tokens, self.offset = scan(source.text, self.offset, operators)
        if not tokens:
            return []
        self.start = tokens[0].start
        parser = _Parser(source, operators, True, double_quotes)
        try:
            return [parser.statement(tokens)]
        except ProgramError:
            if not operators.is_prolog or not any("\n" in token.text for token in tokens):
                raise
        # A quote that runs over a line, in a clause that makes no sense, was most likely left open.
        tokens, self.offset = prolog_lexer.scan_clause(source.text, self.start, False)
        return [parser.statement(tokens)]


def too_many_errors(source: Source, errors: list[Diagnostic], language: str) -> list[Diagnostic]:
    """Return the errors to show for a text that has more than MAX_ERRORS."""
    message = f"{source.name} has more than {MAX_ERRORS} errors, so the rest are not shown"
    repair = f"Check that it is a {language} program."
    return [*errors[:MAX_ERRORS], Diagnostic(message, repair=repair)]


def read_program(
    source: Source, operators: Operators = CILOG_OPERATORS, double_quotes: str = "string"
) -> tuple[list[Statement], list[Diagnostic]]:
    """Return the statements that can be read, and an error for each one that cannot."""
    statements: list[Statement] = []
    errors: list[Diagnostic] = []
    text = ProgramText(source)
    while len(errors) <= MAX_ERRORS:
        try:
            if not (more := text.read(operators, double_quotes)):
                return statements, errors
            statements += more
        except ProgramError as error:
            errors += error.diagnostics
    return statements, too_many_errors(source, errors, dialect_of(operators).name)


def read_term(
    text: str,
    name: str = "<query>",
    operators: Operators = CILOG_OPERATORS,
    double_quotes: str = "string",
) -> Statement:
    """Return the one term in a text, whose final period may be left out."""
    source = Source(name, text.replace("\r\n", "\n"))
    tokens, offset = scan(source.text, 0, operators)
    if not tokens:
        message = "there is nothing here to read"
        raise ProgramError(Diagnostic(message, source.position(0), "Try one like p(X)."))
    statement = _Parser(source, operators, False, double_quotes).statement(ended(tokens))
    if extra := scan(source.text, offset, operators)[0]:
        message, joint = "there is more text after the period", dialect_of(operators).joint_name
        repair = f"Give one at a time, or join goals with {joint} instead of a period."
        raise ProgramError(Diagnostic(message, source.position(extra[0].start), repair))
    return statement


def split_statements(text: str, operators: Operators = CILOG_OPERATORS) -> tuple[list[str], str]:
    """Return the complete statements in typed text, and the unfinished rest."""
    complete: list[str] = []
    offset = 0
    while True:
        tokens, offset = scan(text, offset, operators)
        if not tokens:
            return complete, ""
        if tokens[0].text == "?-":
            tokens, offset = prolog_lexer.scan_clause(text, tokens[0].start)
        if tokens[-1].type != "END":
            return complete, text[tokens[0].start :]
        complete.append(text[tokens[0].start : offset])


class _Parser(NamedTuple):
    source: Source
    operators: Operators
    is_statement: bool  # and so may be a command, or be followed by others
    double_quotes: str

    def statement(self, tokens: list[Token]) -> Statement:
        """Return the statement that the tokens spell, or raise ProgramError with its mistakes."""
        if tokens[-1].type == "END":
            try:
                return self.parse(tokens)
            except Unreadable:
                if self.is_statement and self.is_whole_directive(tokens):
                    written = Text(self.source.text[tokens[1].start : tokens[-1].start])
                    directive, start = (":-", written), tokens[0].start
                    return Statement(None, directive, {}, self.source, start, False, self.operators)
        raise ProgramError(*islice(self.errors(tokens), MAX_ERRORS + 1))

    def parse(self, tokens: list[Token]) -> Statement:
        source, operators, is_statement, double_quotes = self
        roles = roles_of(tokens, is_statement, operators)
        term, variables = build(roles, tokens[-1], operators.is_prolog, double_quotes)
        command = roles[0].text if roles[0].type == "COMMAND" else None
        return Statement(command, term, variables, source, tokens[0].start, False, operators)

    def is_whole_directive(self, tokens: list[Token]) -> bool:
        """Say whether this is `:- anything.`, which CILog skips, whatever its syntax.

        A later line at the margin is more likely a clause that a missing period has drawn in.
        """
        if self.operators.is_prolog:
            return False
        return tokens[0].text == ":-" and not any(
            token.type == "OPEN_QUOTE" or (token.type == "WORD" and not self.is_indented(token))
            for token in tokens[1:]
        )

    def is_indented(self, token: Token) -> bool:
        return self.source.text[token.start - 1] != "\n"

    def errors(self, tokens: list[Token]) -> Iterator[Diagnostic]:
        """Yield the mistakes in a statement, which may be several that lack their periods."""
        from cilog.syntax.token_errors import lexical_error

        source, dialect = self.source, dialect_of(self.operators)
        if error := lexical_error(source, tokens, self.operators):
            yield error
            return
        in_body = False
        for piece, following in pairwise([*self.run_on_statements(tokens), []]):
            in_body = in_body or any(token.text in dialect.arrows for token in piece)
            if error := self.parse_error(ended(piece)):
                yield error
            elif following and (
                not self.is_statement or (in_body and self.is_indented(following[0]))
            ):
                message = f"{dialect.joint_name} is missing here, or a period if the clause ends"
                advice = f"Join the goals with {dialect.joint_name}"
                yield replacing(source, span(piece[-1].end), message, advice, dialect.joint)
            elif piece[-1].type != "END":
                in_body = False
                yield diagnostics.missing_period(source, piece[-1])

    def run_on_statements(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """Cut a statement wherever one line ends a whole term and the next begins another."""
        start = depth = 0
        for index, (before, token) in enumerate(pairwise(tokens), 1):
            depth += (before.type in OPENERS) - (before.type in CLOSERS)
            if (
                depth == 0
                and (before.type in CLOSERS or (index > 1 and self.is_plain_operand(before)))
                and (not self.operators.is_prolog or before.text not in self.operators)
                and (self.is_plain_operand(token) or token.text in ("~", "\\+"))
                and "\n" in self.source.text[before.end : token.start]
            ):
                yield tokens[start:index]
                start = index
        yield tokens[start:]

    def is_plain_operand(self, token: Token) -> bool:
        if token.type == "WORD":
            spellings = dialect_of(self.operators).spellings
            return token.text not in self.operators.infix and token.text not in spellings
        is_cut = token.text == "!" and self.operators.is_prolog
        return is_cut or token.type in ("NUMBER", "QUOTED", "STRING")

    def parse_error(self, tokens: list[Token]) -> Diagnostic | None:
        from cilog.syntax.token_errors import bracket_error

        if unmatched := bracket_error(self.source, tokens):
            return unmatched
        try:
            self.parse(tokens)
        except Unreadable as error:
            roles = roles_of(tokens, self.is_statement, self.operators)
            return diagnostics.explain(self.source, roles, error, self.operators)
        return None
