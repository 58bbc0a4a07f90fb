"""Builtins that mean something a little different in Prolog from what they do in CILog."""

from collections.abc import Callable

from cilog.library import atoms, terms
from cilog.library.arguments import Function, is_nil, read_count, refusal, spelled, text_of
from cilog.library.checking import TYPES
from cilog.library.declare import DeclaredBuiltin, also
from cilog.library.strings import converting
from cilog.terms.clause import Language
from cilog.terms.model import Float, Term, Text, Var, split_list
from cilog.terms.walk import is_ground

_TYPE_TESTS = {declared.signature.key[0]: declared for declared in terms.type_tests}


def _variant(
    declared: DeclaredBuiltin, signature: str, function: Function | None = None
) -> DeclaredBuiltin:
    variant = also(declared, signature, function)
    variant.language, variant.topic = Language.PROLOG, None
    return variant


def _functor(term: Term, name: Term, arity: Term) -> Term:
    """Check the arity only if it is needed."""
    if type(term) is Var and type(name) in (Var, tuple, list):
        raise refusal(name, "functor/3 needs either Term, or an atomic Name", of_type="atomic")
    is_needed = type(term) is Var and type(arity) is not Var
    count = read_count(terms.functor.signature.parameters[2], arity) if is_needed else None
    return terms.functor.function(term, name, count)


def _univ(term: Term, parts: Term) -> Term:
    end = split_list(parts)[1]
    if type(term) is not Var and type(end) is not Var and not is_nil(end):
        raise refusal(end, "=.. needs a list as List", of_type="list")
    return terms.univ.function(term, parts)


def _letters(declared: DeclaredBuiltin) -> Callable[[Term, Term], Term]:
    """Let the letters be a string, characters or codes, but not a mixture."""
    predicate = declared.signature.parameters[0].predicate

    def relate(whole: Term, letters: Term) -> Term:
        if is_nil(whole) and predicate.startswith("atom"):
            raise refusal(whole, f"{predicate} needs an atom, which [] is not", of_type="atom")
        if type(letters) in (Var, list) and not is_ground(letters):
            return declared.function(whole, letters)
        items = split_list(letters)[0]
        for item in items:
            if type(item) is not (str if type(items[0]) is str else int):
                wanted = "character" if type(items[0]) is str else "character_code"
                need = f"{predicate} needs all characters or all codes"
                raise refusal(item, need, of_type=wanted)
        if type(whole) is Var or predicate.startswith("number"):
            return declared.function(whole, letters)
        text = text_of(whole, predicate, "Atom", "atom")
        return (whole, letters) if text == spelled(letters, predicate, "its list") else None

    return relate


def _atom_number(atom: Term, number: Term) -> Term:
    if type(atom) in (int, Float):
        raise refusal(atom, "atom_number/2 needs an atom or a string as Atom", of_type="atom")
    is_padded = type(atom) in (str, Text) and text_of(atom, "atom_number/2", "Atom")[:1].isspace()
    return None if is_padded else atoms.atom_number.function(atom, number)


def _sub_atom(atom: Term, *others: Term) -> Term:
    return atoms.sub_atom.function(text_of(atom, "sub_atom/5", "Atom", "atom"), *others)


variants = [
    _variant(_TYPE_TESTS["atom"], "atom(@Term)", TYPES["atom"]),
    _variant(_TYPE_TESTS["callable"], "callable(@Term)", TYPES["callable"]),
    _variant(terms.functor, "functor(?Term:term, ?Name:term, ?Arity:term)", _functor),
    _variant(terms.arg, "arg(?N:count, +Term:compound, ?Argument)"),
    _variant(terms.univ, "?Term:term =.. ?List:term", _univ),
    _variant(atoms.atom_length, "atom_length(+Atom:anytext, ?Length:int)", lambda t, n: len(t)),
    _variant(atoms.atom_chars, "atom_chars(?Atom:term, ?Chars:term)", _letters(atoms.atom_chars)),
    _variant(atoms.atom_codes, "atom_codes(?Atom:term, ?Codes:term)", _letters(atoms.atom_codes)),
    _variant(
        atoms.number_chars, "number_chars(?Number:term, ?Chars:term)", _letters(atoms.number_chars)
    ),
    _variant(
        atoms.number_codes, "number_codes(?Number:term, ?Codes:term)", _letters(atoms.number_codes)
    ),
    _variant(atoms.atom_number, "atom_number(?Atom:term, ?Number:term)", _atom_number),
    _variant(
        atoms.atom_string,
        "atom_string(?Atom:term, ?String:term)",
        converting(str, Text, "atom_string/2"),
    ),
    _variant(
        atoms.sub_atom,
        "sub_atom(+Atom, ?Before:count, ?Length:count, ?After:count, ?Part:term)",
        _sub_atom,
    ),
]
