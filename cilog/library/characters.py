"""The classes of characters: `char_type/2` and `code_type/2`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from string import digits, hexdigits

from cilog.library.arguments import SURROGATES, character_of, refusal, too_few
from cilog.library.declare import also, builtin
from cilog.library.strings import lower, upper
from cilog.syntax.operators import SYMBOL_CHARACTERS
from cilog.terms.model import Term, Var, deref


def _is_graphic(letter: str) -> bool:
    return letter.isprintable() and not letter.isspace()


CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": str.isalnum,
    "alpha": str.isalpha,
    "csym": lambda c: c.isalnum() or c == "_",
    "csymf": lambda c: c.isalpha() or c == "_",
    "prolog_var_start": lambda c: c.isupper() or c == "_",
    "prolog_atom_start": lambda c: c.isalpha() and not c.isupper(),
    "prolog_identifier_continue": lambda c: c.isalnum() or c == "_",
    "prolog_symbol": lambda c: c in SYMBOL_CHARACTERS,
    "ascii": str.isascii,
    "white": lambda c: c in " \t",
    "cntrl": lambda c: c < " " or "\x7f" <= c < "\xa0",
    "digit": lambda c: c in digits,
    "space": lambda c: c.isspace() and c not in "\x1c\x1d\x1e\x1f\xa0",
    "print": str.isprintable,
    "graph": _is_graphic,
    "lower": str.islower,
    "upper": str.isupper,
    "punct": lambda c: _is_graphic(c) and not c.isalnum(),
    "end_of_file": lambda c: False,  # only the code -1 is
    "end_of_line": lambda c: c in "\r\n",
    "newline": lambda c: c == "\n",
    "period": lambda c: c in ".!?",
    "quote": lambda c: c in "'\"`",
}
# Classes with an argument, which is a weight or another character. None is for a non-member.
RELATIONS: dict[str, Callable[[str], int | str | None]] = {
    "digit": lambda c: int(c) if c in digits else None,
    "xdigit": lambda c: int(c, 16) if c in hexdigits else None,
    "upper": lambda c: lower(c) if c.isupper() else None,
    "lower": lambda c: upper(c) if c.islower() else None,
    "to_lower": upper,
    "to_upper": lower,
}
# For each relation to a character: the character that is found from its argument.
INVERSES = {"upper": upper, "lower": lower, "to_lower": lower, "to_upper": upper}

Spell = Callable[[str], Term]


def _classes_of(letter: str, kind: Term, spell: Spell) -> Iterator[Term]:
    """Yield a character's classes: all of them, or the one that has the name of `kind`."""
    if type(kind) is not tuple:
        yield from (n for n in (CLASSES if type(kind) is Var else [kind]) if CLASSES[n](letter))
    if type(kind) is not str:
        for name in RELATIONS if type(kind) is Var else [kind[0]]:
            if (value := RELATIONS[name](letter)) is not None:
                yield (name, spell(value) if isinstance(value, str) else value)


def _classify(spell: Spell, predicate: str, given: Term, kind: Term) -> Iterable[tuple[Term, Term]]:
    is_relation = type(kind) is tuple and len(kind) == 2 and kind[0] in RELATIONS
    if not (is_relation or type(kind) is Var or (type(kind) is str and kind in CLASSES)):
        need = f"{predicate} needs a class such as alpha, digit(Weight) or space"
        raise refusal(kind, need, of_type="char_type")
    if type(given) is int and given == -1:
        return [(given, "end_of_file")]
    letter = None if type(given) is Var else character_of(given, predicate)
    if is_relation and kind[0] in INVERSES and type(other := deref(kind[1])) is not Var:
        other = character_of(other, predicate)
        found = INVERSES[kind[0]](other)
        if letter is None:
            is_member = kind[0].startswith("to_") or found != other
            return [(spell(found), kind)] if is_member else []
        return [(given, kind)] if RELATIONS[kind[0]](letter) == other else []
    if letter is not None:
        return [(given, one) for one in _classes_of(letter, kind, spell)]
    if type(kind) is Var:
        raise too_few(f"{predicate} needs at least one of its arguments")
    codes = range(128 if (kind[0] if is_relation else kind).endswith("digit") else sys.maxunicode)
    letters = (chr(code) for code in codes if code not in SURROGATES)
    return ((spell(c), one) for c in letters for one in _classes_of(c, kind, spell))


@builtin("char_type(?Character:term, ?Class:term)", many=True)
def char_type(character: Term, kind: Term) -> Iterable[tuple[Term, Term]]:
    """Character, or the one with this Code, is of a Class: alnum, alpha, ascii, cntrl, csym, csymf,
    digit, digit(Weight), xdigit(Weight), end_of_line, graph, print, lower, lower(Upper), upper,
    upper(Lower), to_lower(Upper), to_upper(Lower), period, punct, quote, space or white.

    cilog: ask char_type('7', digit(W)) & code_type(32, space).
    Answer: char_type('7', digit(7)) & code_type(32, space).
    """
    return _classify(str, "char_type/2", character, kind)


code_type = also(
    char_type,
    "code_type(?Code:term, ?Class:term)",
    lambda code, kind: _classify(ord, "code_type/2", code, kind),
)


@builtin("is_alpha(+Character:character)")
def is_alpha(letter: str) -> bool:
    """Character, which may be a code, is of the class in the name.

    cilog: ask is_alpha(a) & is_alnum(a) & is_digit(a) & is_space(a) & is_white(a).
    No.
    cilog: ask is_upper(a) & is_lower(a) & is_punct(a) & is_csym(a) & is_csymf(a) & is_graph(a).
    No.
    """
    return letter.isalpha()


other_classes = [
    also(is_alpha, "is_alnum(+Character:character)", lambda c: c.isalnum()),
    also(is_alpha, "is_digit(+Character:character)", CLASSES["digit"]),
    also(is_alpha, "is_space(+Character:character)", CLASSES["space"]),
    also(is_alpha, "is_white(+Character:character)", CLASSES["white"]),
    also(is_alpha, "is_upper(+Character:character)", lambda c: c.isupper()),
    also(is_alpha, "is_lower(+Character:character)", lambda c: c.islower()),
    also(is_alpha, "is_punct(+Character:character)", CLASSES["punct"]),
    also(is_alpha, "is_csym(+Character:character)", CLASSES["csym"]),
    also(is_alpha, "is_csymf(+Character:character)", CLASSES["csymf"]),
    also(is_alpha, "is_graph(+Character:character)", CLASSES["graph"]),
]


@builtin("to_lower(+Character:character, -Code)")
def to_lower(letter: str) -> int:
    """Code is that of Character as a small letter, or as a capital.

    cilog: ask to_lower(65, Small) & to_upper(Small, Capital).
    Answer: to_lower(65, 97) & to_upper(97, 65).
    """
    return ord(lower(letter))


to_upper = also(to_lower, "to_upper(+Character:character, -Code)", lambda c: ord(upper(c)))
