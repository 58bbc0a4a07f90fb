"""Builtins for what a Prolog program sets: operators, flags and the libraries that it imports."""

from collections.abc import Mapping

from cilog.engine.database import Database
from cilog.engine.run import Context
from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import MAX_TERM_LENGTH, is_nil, shown
from cilog.library.declare import also, builtin
from cilog.library.unsupported import swi_libraries
from cilog.syntax.grammar import TEXT_FORMS
from cilog.syntax.operators import FIXITIES, LIBRARY_OPERATORS, MAX_PRIORITY
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Term, Var, has_functor, split_list
from cilog.terms.walk import copy, identical

MIN_BAR_PRIORITY = 1001
_BOOLEAN = ("true", "false")
_SWITCHES = {"on": "true", "off": "false"}  # ISO's names for those
# Each flag's default, and the values that a program may give it. With none it cannot be changed.
FLAGS: Mapping[str, tuple[Term, tuple[str, ...]]] = {
    "double_quotes": ("string", tuple(TEXT_FORMS)),
    "unknown": ("error", ("error", "fail", "warning")),
    "occurs_check": ("false", (*_BOOLEAN, "error")),
    **dict.fromkeys(("debug", "char_conversion", "iso", "optimise"), ("false", _BOOLEAN)),
    "bounded": ("false", ()),
    "max_tagged_integer": (2**56 - 1, ()),
    "min_tagged_integer": (-(2**56), ()),
    "max_arity": ("unbounded", ()),
    "integer_rounding_function": ("toward_zero", ()),
    "dialect": ("swi", ()),
    "version": (90004, ()),
}
_OTHER_FLAGS: Mapping[str, Term] = {"argv": NIL, "back_quotes": "codes"}


def import_library(database: Database, name: str) -> None:
    """Give a program a library's predicates and operators."""
    from difflib import get_close_matches

    if name == "clp/clpfd":
        name = "clpfd"
    if name not in (known := [*swi_libraries(), *LIBRARY_OPERATORS]):
        near = get_close_matches(name, known, 1, 0.85)
        repair = 'Remove this line if nothing needs it. "help builtins." lists what there is.'
        raise GoalError(
            f"cilog has no library({name})",
            f"Did you mean library({near[0]})?" if near else repair,
            ("existence_error", "source_sink", ("library", name)),
        )
    database.import_library(name)
    for declaration in LIBRARY_OPERATORS.get(name, ()):
        database.operators = database.operators.declaring(*declaration)


@builtin("use_module(+Library)")
def use_module(context: Context, library: Term) -> bool:
    """Imports `library(Name)`. As a directive or at the prompt, it can also load a file.

    cilog: ask use_module(library(lists)).
    Answer: use_module(library(lists)).
    """
    if not has_functor(library, "library", 1):
        message = f"a running query cannot load {shown(library)}"
        formal = ("permission_error", "load", "source_sink", library)
        raise GoalError(message, "Load it with a directive at the top of the file.", formal)
    import_library(context.changing(), format_term(library[1], quoted=False, limit=MAX_TERM_LENGTH))
    return True


def _wrong(term: Term, need: str, error: str, kind: str) -> GoalError:
    if type(term) is Var:
        return UnboundError(term, need)
    return GoalError(f"{need}, but got {shown(term)}", None, (error, kind, term))


def _check_priority(priority: Term, predicate: str) -> None:
    need = f"{predicate} needs a priority from 0 to {MAX_PRIORITY}"
    if type(priority) is not int:
        raise _wrong(priority, need, "type_error", "integer")
    if not 0 <= priority <= MAX_PRIORITY:
        raise _wrong(priority, need, "domain_error", "operator_priority")


def _check_specifier(specifier: Term, predicate: str) -> None:
    need = f"{predicate} needs one of {', '.join(FIXITIES)} as the type"
    if type(specifier) is not str:
        raise _wrong(specifier, need, "type_error", "atom")
    if specifier not in FIXITIES:
        raise _wrong(specifier, need, "domain_error", "operator_specifier")


@builtin("op(@Priority, @Type, @Names)")
def op(context: Context, priority: Term, specifier: Term, names: Term) -> bool:
    """Makes a name, or each of a list, an operator for reading and writing. Priority 0 removes it.

    cilog: ask op(700, xfx, likes) & X = likes(ann, tea).
    Answer: op(700, xfx, likes) & (ann likes tea)=(ann likes tea).
    """
    _check_specifier(specifier, "op/3")
    _check_priority(priority, "op/3")
    need = "op/3 needs a name or a list of names"
    atoms, end = ([names], NIL) if type(names) is str and names != NIL else split_list(names)
    if not is_nil(end):
        raise _wrong(end, need, "type_error", "list")
    for name in atoms:
        if type(name) is not str:
            raise _wrong(name, need, "type_error", "atom")
        fits_bar = FIXITIES[specifier] == "infix" and not 0 < priority < MIN_BAR_PRIORITY
        if name == "," or (name == "|" and not fits_bar):
            formal = ("permission_error", "modify" if name == "," else "create", "operator", name)
            raise GoalError(f"op/3 cannot change what {name} means", "Use another name.", formal)
    database = context.changing()
    database.operators = database.operators.declaring(priority, specifier, *atoms)
    return True


@builtin("current_op(?Priority:term, ?Type:term, ?Name:term)", many=True)
def current_op(
    context: Context, priority: Term, specifier: Term, name: Term
) -> list[tuple[int, str, str]]:
    """Name is a Prolog operator of this priority and type.

    cilog: ask current_op(P, T, mod).
    Answer: current_op(400, yfx, mod).
    """
    if type(priority) is not Var:
        _check_priority(priority, "current_op/3")
    if type(specifier) is not Var:
        _check_specifier(specifier, "current_op/3")
    if type(name) not in (Var, str):
        raise _wrong(name, "current_op/3 needs a name", "type_error", "atom")
    return [
        (operator.priority, operator.specifier, known)
        for known, operator in context.database.operators
        if type(name) is Var or name == known
    ]


@builtin("set_prolog_flag(@Flag, @Value)")
def set_prolog_flag(context: Context, flag: Term, value: Term) -> bool:
    """Sets a flag. Those with an effect are `double_quotes`, `unknown` and `occurs_check`.

    cilog: ask set_prolog_flag(double_quotes, codes).
    Answer: set_prolog_flag(double_quotes, codes).
    """
    if type(flag) is not str:
        raise _wrong(flag, "set_prolog_flag/2 needs the name of a flag", "type_error", "atom")
    if flag in FLAGS:
        choices = FLAGS[flag][1]
        if not choices:
            formal = ("permission_error", "modify", "flag", flag)
            raise GoalError(f"the flag {flag} cannot be changed", None, formal)
        if type(value) is str and choices == _BOOLEAN:
            value = _SWITCHES.get(value, value)
        if type(value) is not str or value not in choices:
            error, kind = ("type_error", "bool") if choices == _BOOLEAN else ("domain_error", flag)
            raise _wrong(value, f"the flag {flag} needs one of {', '.join(choices)}", error, kind)
    elif type(value) is Var:
        raise UnboundError(value, "set_prolog_flag/2 needs a value")
    context.changing().set_flag(flag, copy(value))
    return True


@builtin("current_prolog_flag(?Flag:term, ?Value:term)", many=True)
def current_prolog_flag(context: Context, flag: Term, value: Term) -> list[tuple[str, Term]]:
    """Flag has this value.

    cilog: ask current_prolog_flag(bounded, B).
    Answer: current_prolog_flag(bounded, false).
    """
    if type(flag) not in (Var, str):
        raise _wrong(flag, "current_prolog_flag/2 needs the name of a flag", "type_error", "atom")
    values = {name: FLAGS[name][0] for name in FLAGS} | {**_OTHER_FLAGS, **context.database.flags}
    if type(value) is str and value in _SWITCHES:
        values = {n: value if identical(v, _SWITCHES[value]) else v for n, v in values.items()}
    return [(name, copy(v)) for name, v in values.items() if type(flag) is Var or flag == name]


CONVERSIONS = "char_conversion"  # the database's setting that holds them


@builtin("char_conversion(+From:character, +To:character)")
def char_conversion(context: Context, written: str, read: str) -> bool:
    """Notes that From stands for To. Text is still read as it is written, and a hint says so.

    cilog: ask char_conversion(a, a) & current_char_conversion(a, To).
    Answer: char_conversion(a, a) & current_char_conversion(a, a).
    """
    if written != read:
        context.hint("char_conversion/2 does not change how cilog reads text.")
    settings = context.changing().settings
    settings[CONVERSIONS] = {**settings.get(CONVERSIONS, {}), written: read}
    return True


def _conversions(context: Context, written: str | None, read: str | None) -> list[Term]:
    noted = context.database.settings.get(CONVERSIONS, {})
    letters = [written] if written else dict.fromkeys([*map(chr, range(256)), *noted])
    return [(one, noted.get(one, one)) for one in letters if read in (None, noted.get(one, one))]


current_char_conversion = also(
    char_conversion, "current_char_conversion(?From:character, ?To:character)", _conversions
)
current_char_conversion.many = True
