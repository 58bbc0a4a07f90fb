"""Writing text."""

from cilog.engine.run import Context
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.terms.model import Term


@builtin("write(@Term)")
def write(context: Context, term: Term) -> bool:
    """Shows Term, without quotes. Backtracking does not take it back.

    cilog: ask write('Route: ') & write([a, b]) & nl.
    Route: [a, b]
    Answer: write('Route: ') & write([a, b]) & nl.
    """
    context.write(format_term(term, quoted=False))
    return True


@builtin("writeln(@Term)")
def writeln(context: Context, term: Term) -> bool:
    """Shows Term, without quotes, and ends the line.

    cilog: ask writeln("Hello").
    Hello
    Answer: writeln("Hello").
    """
    context.write(format_term(term, quoted=False) + "\n")
    return True


@builtin("nl")
def nl(context: Context) -> bool:
    """Ends the line.

    cilog: ask write(a) & nl & write(b) & nl.
    a
    b
    Answer: write(a) & nl & write(b) & nl.
    """
    context.write("\n")
    return True
