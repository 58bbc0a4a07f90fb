"""Conversions between atoms, strings, numbers and lists of characters."""

from collections.abc import Callable, Iterable
from itertools import chain

from cilog.errors import GoalError
from cilog.library.arguments import (
    character_of,
    check_length,
    items_of,
    refusal,
    spelled,
    text_of,
    too_few,
)
from cilog.library.declare import builtin
from cilog.syntax.lexer import parse_number
from cilog.terms.model import Float, Term, Text, Var, make_list
from cilog.terms.walk import is_ground


def _spelled(letters: Term, predicate: str) -> str:
    if type(letters) is Var:
        raise refusal(letters, f"{predicate} needs at least one of its arguments")
    return spelled(letters, predicate, "its second argument")


def _atom_letters(
    atom: Term, letters: Term, spell: Callable[[str], Term], predicate: str
) -> tuple[Term, Term]:
    if type(atom) is Var:
        return _spelled(letters, predicate), letters
    return atom, make_list(list(map(spell, text_of(atom, predicate, "Atom", "atom"))))


def _number_letters(
    number: Term, letters: Term, spell: Callable[[str], Term], predicate: str
) -> tuple[Term, Term]:
    if type(number) not in (Var, int, Float):
        raise refusal(number, f"{predicate} needs a number as Number", of_type="number")
    if type(number) is not Var and not is_ground(letters):
        return _atom_letters(number, letters, spell, predicate)
    text = _spelled(letters, predicate)
    if (found := parse_number(text)) is None:
        error = refusal(text, f"{predicate} needs characters that spell a number")
        error.formal = ("syntax_error", "illegal_number")
        raise error
    return found, letters


@builtin("atom_chars(?Atom:term, ?Characters:term)")
def atom_chars(atom: Term, letters: Term) -> tuple[Term, Term]:
    """Characters is the list of the characters of Atom.

    cilog: ask atom_chars(cat, L).
    Answer: atom_chars(cat, [c, a, t]).
    """
    return _atom_letters(atom, letters, str, "atom_chars/2")


@builtin("atom_codes(?Atom:term, ?Codes:term)")
def atom_codes(atom: Term, letters: Term) -> tuple[Term, Term]:
    """Codes is the list of the Unicode numbers of the characters of Atom.

    cilog: ask atom_codes(X, [104, 105]).
    Answer: atom_codes(hi, [104, 105]).
    """
    return _atom_letters(atom, letters, ord, "atom_codes/2")


@builtin("number_chars(?Number:term, ?Characters:term)")
def number_chars(number: Term, letters: Term) -> tuple[Term, Term]:
    """Characters is a list of characters that spells Number.

    cilog: ask number_chars(42, L).
    Answer: number_chars(42, ['4', '2']).
    """
    return _number_letters(number, letters, str, "number_chars/2")


@builtin("number_codes(?Number:term, ?Codes:term)")
def number_codes(number: Term, letters: Term) -> tuple[Term, Term]:
    """Codes is a list of character codes that spells Number.

    cilog: ask number_codes(N, [52, 50]).
    Answer: number_codes(42, [52, 50]).
    """
    return _number_letters(number, letters, ord, "number_codes/2")


@builtin("char_code(?Character:term, ?Code:int)")
def char_code(character: Term, code: int | None) -> tuple[str, int]:
    """Code is the Unicode number of Character.

    cilog: ask char_code(a, N).
    Answer: char_code(a, 97).
    """
    if type(character) is not Var:
        if type(character) is not str:
            raise refusal(character, "char_code/2 needs an atom as Character", of_type="character")
    elif code is None:
        raise too_few("char_code/2 needs at least one of its arguments")
    else:
        character = code
    letter = character_of(character, "char_code/2")
    return letter, ord(letter)


@builtin("atom_number(?Atom:term, ?Number:term)")
def atom_number(atom: Term, number: Term) -> tuple[Term, Term] | None:
    """Atom spells Number. It fails for an atom that spells no number.

    cilog: ask atom_number('3.5', N).
    Answer: atom_number('3.5', 3.5).
    """
    if type(atom) is not Var:
        found = parse_number(text_of(atom, "atom_number/2", "Atom", "atom"))
        return None if found is None else (atom, found)
    if type(number) not in (int, Float):
        raise refusal(
            number, "atom_number/2 needs an atom as Atom or a number as Number", of_type="number"
        )
    return text_of(number, "atom_number/2", "Number"), number


@builtin("atom_string(?Atom:term, ?String:term)")
def atom_string(atom: Term, string: Term) -> tuple[Term, Term]:
    """Atom and String have the same characters.

    cilog: ask atom_string(X, "pear").
    Answer: atom_string(pear, "pear").
    """
    if type(atom) is Var:
        return text_of(string, "atom_string/2", "Atom or String"), string
    return atom, Text(text_of(atom, "atom_string/2", "Atom"))


@builtin("atom_length(+Atom:text, -Length)")
def atom_length(text: str) -> int:
    """Atom has Length characters.

    cilog: ask atom_length(pear, N).
    Answer: atom_length(pear, 4).
    """
    return len(text)


def _as_given(term: Term, text: str, predicate: str, make: Callable[[str], Term] = str) -> Term:
    """Return the term to unify with an argument, so that 12 and "12" both match the text `12`."""
    if type(term) is not Var and text_of(term, predicate, "each part") == text:
        return term
    return make(text)


@builtin("atom_concat(?Front:term, ?Back:term, ?Whole:term)", many=True)
def atom_concat(*terms: Term) -> Iterable[tuple[Term, ...]]:
    """Whole is the characters of Front followed by those of Back.

    cilog: ask atom_concat(room, 12, X) & atom_concat(Y, m12, X).
    Answer: atom_concat(room, 12, room12) & atom_concat(roo, m12, room12).
    """
    return concatenations(terms, str, "atom_concat/3")


def concatenations(
    terms: tuple[Term, ...], make: Callable[[str], Term], predicate: str
) -> Iterable[tuple[Term, ...]]:
    """Return the ways in which a front and a back make a whole."""
    front, back, whole = (
        None if type(term) is Var else text_of(term, predicate, "each part") for term in terms
    )
    if front is not None and back is not None:
        check_length(len(front) + len(back), predicate)
        whole = front + back
    if whole is None:
        raise refusal(terms[2], f"{predicate} needs either Whole, or both Front and Back")

    def cut_at(index: int) -> tuple[Term, ...]:
        pairs = zip(terms, (whole[:index], whole[index:], whole), strict=True)
        return tuple(_as_given(term, text, predicate, make) for term, text in pairs)

    if front is not None:
        return [cut_at(len(front))]
    if back is not None:
        return [cut_at(len(whole) - len(back))]
    return map(cut_at, range(len(whole) + 1))


@builtin("sub_atom(+Atom:text, ?Before:int, ?Length:int, ?After:int, ?Part:term)", many=True)
def sub_atom(
    whole: str, before: int | None, length: int | None, after: int | None, part: Term
) -> Iterable[tuple[Term, ...]]:
    """Part is Length characters of Atom, with Before characters before it and After after it.

    cilog: ask sub_atom(planet, 1, 3, _, Part).
    Answer: sub_atom(planet, 1, 3, 2, lan).
    """
    return slices(whole, before, length, after, part, str, "sub_atom/5")


def slices(
    whole: str,
    before: int | None,
    length: int | None,
    after: int | None,
    part: Term,
    make: Callable[[str], Term],
    predicate: str,
) -> Iterable[tuple[Term, ...]]:
    """Return the places and parts of a text that fit what is known of them."""
    size = len(whole)
    wanted = None if type(part) is Var else text_of(part, predicate, "Part", "atom")
    if wanted is not None and length is None:
        length = len(wanted)
    if before is None and length is not None and after is not None:
        before = size - length - after

    def starting_at(start: int) -> Iterable[tuple[Term, ...]]:
        fixed = length if length is not None or after is None else size - start - after
        for count in range(size - start + 1) if fixed is None else [fixed]:
            if start >= 0 and 0 <= count <= size - start:
                found = whole[start : start + count]
                if wanted in (None, found):
                    yield (
                        start,
                        count,
                        size - start - count,
                        make(found) if wanted is None else part,
                    )

    if before is None:
        return chain.from_iterable(map(starting_at, range(size + 1)))
    return starting_at(before) if length is None and after is None else list(starting_at(before))


def join(parts: list[Term], separator: str, predicate: str) -> str:
    texts = [text_of(part, predicate, "each part", "text") for part in parts]
    check_length(sum(map(len, texts)) + len(separator) * len(texts), predicate)
    return separator.join(texts)


@builtin("atomic_list_concat(+Parts:list, -Atom)")
def joined(parts: list[Term]) -> str:
    """Atom is the characters of all the Parts, which are atoms, strings or numbers.

    cilog: ask atomic_list_concat([row, 1, col, 2], X).
    Answer: atomic_list_concat([row, 1, col, 2], row1col2).
    """
    return join(parts, "", "atomic_list_concat/2")


@builtin("atomic_list_concat(?Parts:term, +Separator:text, ?Atom:term)")
def separated(parts: Term, separator: str, atom: Term) -> tuple[Term, Term]:
    """Atom is the Parts with Separator between them. Given Atom, it splits it into atoms.

    cilog: ask atomic_list_concat(Parts, ' ', 'to be').
    Answer: atomic_list_concat([to, be], ' ', 'to be').
    """
    predicate = "atomic_list_concat/3"
    if is_ground(parts) or type(atom) is Var:
        whole = join(items_of(parts, predicate, "Parts"), separator, predicate)
        return parts, _as_given(atom, whole, predicate)
    if not separator:
        formal = ("domain_error", "non_empty_atom", "")
        message = f"{predicate} cannot split at an empty Separator"
        raise GoalError(message, "Use atom_chars/2.", formal=formal)
    return make_list(text_of(atom, predicate, "Atom").split(separator)), atom
