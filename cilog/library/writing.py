"""Writing terms and characters as Prolog does, to the current output or to a named stream."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any

from cilog.engine.arithmetic import evaluate
from cilog.engine.run import Context
from cilog.library.arguments import Function, check_length, items_of, read_signature, refusal
from cilog.library.declare import DeclaredBuiltin, also, builtin
from cilog.library.streams import output_of, send
from cilog.library.variables import singletons
from cilog.syntax.writer import variable_name, write_term
from cilog.terms.clause import Language
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Float, Term, Var, deref, has_functor, new_var
from cilog.terms.walk import identical, variables


def plain(context: Context, term: Term) -> str:
    """Return a term as `write` shows it."""
    return write_term(term, context.database.operators, quoted=False, numbervars=True)


def quoted(context: Context, term: Term) -> str:
    """Return a term as `writeq` shows it."""
    return write_term(term, context.database.operators, quoted=True, numbervars=True)


def written_by(context: Context, goal: Term) -> str | None:
    """Return what a goal writes, or None if it fails."""
    output = new_var()
    relation = context.relation(("with_output_to", ("string", output), goal), 0, 0)
    return relation.first(lambda: str(deref(output).value)) if relation else None


def portrayed(context: Context, term: Term) -> str:
    """Return a term as `print` shows it. Each part that `portray/1` takes becomes a name."""
    if ("portray", 1) not in context.database.predicates or is_cyclic(term):
        return quoted(context, term)
    names: dict[Var, str] = {}
    pending = [(whole := new_var(), term, False)]
    while pending:
        place, part, is_tail = pending.pop()
        part = deref(part)
        is_offered = type(part) is not Var and not is_tail
        if is_offered and (text := written_by(context, ("portray", part))) is not None:
            names[place] = text
        elif type(part) is list:
            place.ref = [new_var(), new_var()]
            pending += ((place.ref[1], part[1], True), (place.ref[0], part[0], False))
        elif type(part) is tuple and part[0] != "$VAR":
            place.ref = (part[0], *(new_var() for _ in part[1:]))
            pending += ((place.ref[n], part[n], False) for n in range(len(part) - 1, 0, -1))
        else:
            place.ref = part
    return write_term(whole, context.database.operators, quoted=True, numbervars=True, names=names)


def canonical(context: Context, term: Term) -> str:
    """Return a term as `write_canonical` shows it."""
    names = dict.fromkeys(singletons(term), "_")
    for number, variable in enumerate([v for v in variables(term) if v not in names]):
        names[variable] = variable_name(number)
    operators = context.database.operators
    return write_term(term, operators, quoted=True, ignore_ops=True, brace_terms=False, names=names)


def options_in(options: Term, predicate: str) -> dict[str, Term]:
    """Return a list of `name(Value)` or `name=Value` by name."""
    found = {}
    for option in items_of(options, predicate, "Options"):
        if has_functor(option, "=", 2) and type(name := deref(option[1])) is str:
            option = (name, option[2])
        if type(option) is not tuple or len(option) != 2:
            raise refusal(
                option, f"{predicate} needs options such as name(Value)", of_type="option"
            )
        found[option[0]] = deref(option[1])
    return found


def with_options(context: Context, term: Term, options: Term) -> str:
    """Return a term as `write_term` shows it. Options that it does not know are ignored."""
    given = options_in(options, "write_term/2")

    def flag(name: str) -> bool:
        value = given.get(name, "false")
        if type(value) is not str or value not in ("true", "false"):
            raise refusal(value, f"the option {name} needs true or false", of_type="bool")
        return value == "true"

    def number(name: str, default: int) -> int:
        if type(value := given.get(name, default)) is not int:
            raise refusal(value, f"the option {name} needs an integer", of_type="integer")
        return value

    names: dict[Var, str] = {}
    for pair in items_of(given.get("variable_names", "[]"), "write_term/2", "variable_names"):
        if not has_functor(pair, "=", 2) or type(name := deref(pair[1])) is not str:
            raise refusal(
                pair, "variable_names needs items Name=Variable", of_type="variable_assignment"
            )
        if type(variable := deref(pair[2])) is Var:
            names.setdefault(variable, name)
    text = write_term(
        term,
        context.database.operators,
        quoted=flag("quoted"),
        ignore_ops=flag("ignore_ops"),
        numbervars=flag("numbervars"),
        spacing="next_argument" if identical(given.get("spacing"), "next_argument") else "standard",
        max_depth=number("max_depth", 0),
        priority=number("priority", 1200),
        names=names,
    )
    if flag("fullstop"):
        return text + (".\n" if flag("nl") else ". ")
    return text + "\n" * flag("nl")


def writer(
    current: str, named: str, language: Language | None = None
) -> Callable[[Function], list[DeclaredBuiltin]]:
    """Declare a function that gives text as two predicates; the second takes a stream first."""

    def declare(text_of: Function) -> list[DeclaredBuiltin]:
        def to_current(context: Context, *arguments: Any) -> bool:
            context.write(text_of(context, *arguments))
            return True

        def to_named(context: Context, stream: Term, *arguments: Any) -> bool:
            output_of(context, stream, predicate).write(text_of(context, *arguments))
            return True

        predicate = read_signature(named).parameters[0].predicate
        to_current.__doc__ = to_named.__doc__ = getdoc(text_of)
        return [builtin(current, language=language)(to_current), builtin(named)(to_named)]

    return declare


@writer("write(@Term)", "write(@Stream, @Term)", Language.PROLOG)
def write(context: Context, term: Term) -> str:
    """Shows Term as Prolog does, without quotes. Stream is user_output or user_error.

    cilog: ask write(user_output, ['A', b]) & nl.
    [A,b]
    Answer: write(user_output, ['A', b]) & nl.
    """
    return plain(context, term)


@writer("writeln(@Term)", "writeln(@Stream, @Term)", Language.PROLOG)
def writeln(context: Context, term: Term) -> str:
    """Shows Term as Prolog does, without quotes, and ends the line.

    cilog: ask writeln(user_output, ['A', b]).
    [A,b]
    Answer: writeln(user_output, ['A', b]).
    """
    return plain(context, term) + "\n"


@writer("writeq(@Term)", "writeq(@Stream, @Term)")
def writeq(context: Context, term: Term) -> str:
    """Shows Term with the quotes that it needs to be read back.

    cilog: ask writeq(['A', "b"]) & nl.
    ['A',"b"]
    Answer: writeq(['A', "b"]) & nl.
    """
    return quoted(context, term)


@writer("print(@Term)", "print(@Stream, @Term)")
def print_(context: Context, term: Term) -> str:
    """Shows Term as `writeq` does, but for the parts of it that the program's `portray/1` shows.

    cilog: ask print(['A', b]) & nl.
    ['A',b]
    Answer: print(['A', b]) & nl.
    """
    return portrayed(context, term)


@writer("display(@Term)", "display(@Stream, @Term)")
def display(context: Context, term: Term) -> str:
    """Shows Term without operators.

    cilog: ask display(1+2*3) & nl.
    +(1,*(2,3))
    Answer: display(1+2*3) & nl.
    """
    return write_term(term, context.database.operators, quoted=True, ignore_ops=True)


@writer("write_canonical(@Term)", "write_canonical(@Stream, @Term)")
def write_canonical(context: Context, term: Term) -> str:
    """Shows Term with quotes and without operators.

    cilog: ask write_canonical(1+X) & nl.
    +(1,_)
    Answer: write_canonical(1+X) & nl.
    """
    return canonical(context, term)


@writer("portray_clause(@Clause)", "portray_clause(@Stream, @Clause)")
def portray_clause(context: Context, clause: Term) -> str:
    """Shows a term as a Prolog clause, with a goal to a line and its variables named A, B and on.

    cilog: ask portray_clause(same(X, X)).
    same(A, A).
    Answer: portray_clause(same(X, X)).
    """
    from cilog.syntax import portray

    return portray.portray_clause(clause, context.database.operators)


@writer("write_term(@Term, @Options)", "write_term(@Stream, @Term, @Options)")
def write_with(context: Context, term: Term, options: Term) -> str:
    """Shows Term. The Options are quoted, ignore_ops, numbervars, fullstop and nl, each with true
    or false; max_depth(N), priority(N), spacing(next_argument) and variable_names(Pairs).

    cilog: ask write_term([1, 2, 3, 4], [max_depth(3), nl(true)]).
    [1,2|...]
    Answer: write_term([1, 2, 3, 4], [max_depth(3), nl(true)]).
    """
    return with_options(context, term, options)


@builtin("nl(@Stream)")
def nl(context: Context, stream: Term) -> bool:
    """Ends the line on Stream.

    cilog: ask write(a) & nl(user_output).
    a
    Answer: write(a) & nl(user_output).
    """
    output_of(context, stream, "nl/1").write("\n")
    return True


@writer("tab(@Count)", "tab(@Stream, @Count)")
def tab(context: Context, expression: Term) -> str:
    """Writes as many spaces as the value of Count.

    cilog: ask write(a) & tab(1+2) & writeln(b).
    a   b
    Answer: write(a) & tab(1+2) & writeln(b).
    """
    count = evaluate(expression, context)
    if not isinstance(count, int):
        raise refusal(Float(count), "tab/1 needs an integer", of_type="integer_expression")
    check_length(count, "tab/1")
    return " " * max(count, 0)


@writer("put_char(+Character:character)", "put_char(@Stream, +Character:character)")
def put_char(context: Context, character: str) -> str:
    """Writes one character, given as itself or as its code.

    cilog: ask put_char(a) & put_code(98) & put(10).
    ab
    Answer: put_char(a) & put_code(98) & put(10).
    """
    return character


puts = [
    also(put_char[0], "put_code(+Code:character)"),
    also(put_char[1], "put_code(@Stream, +Code:character)"),
    also(put_char[0], "put(+Code:character)"),
    also(put_char[1], "put(@Stream, +Code:character)"),
]


@writer("flush_output", "flush_output(@Stream)")
def flush_output(context: Context) -> str:
    """Does nothing, as output is never held back.

    cilog: ask flush_output & ttyflush.
    Answer: flush_output & ttyflush.
    """
    return ""


ttyflush = also(flush_output[0], "ttyflush")


@builtin("normalize_space(?Output:term, +Text:anytext)")
def normalize_space(context: Context, target: Term, text: str) -> Term:
    """Output, as for `format/3`, gets Text with single spaces between its words.

    cilog: ask normalize_space(atom(A), " to   be ").
    Answer: normalize_space(atom('to be'), " to   be ").
    """
    tidy = " ".join(text.split())
    return send(context, target, lambda output: output.write(tidy), "normalize_space/2")
