"""Strings, and the conversions of text that Prolog adds to those in `atoms`."""

import re
from collections.abc import Callable, Iterable

from cilog.library.arguments import Function, any_text, items_of, refusal, spelled, text_of
from cilog.library.atoms import concatenations, join, separated, slices
from cilog.library.declare import also, builtin
from cilog.syntax.lexer import parse_number
from cilog.terms.model import Float, Term, Text, Var, make_list


def chars_of(text: str) -> Term:
    """Return a text as a list of one-letter atoms."""
    return make_list(text)


def codes_of(text: str) -> Term:
    """Return a text as a list of character codes."""
    return make_list(list(map(ord, text)))


def converting(
    first: Callable[[str], Term], second: Callable[[str], Term], predicate: str
) -> Function:
    """Return a relation between two forms of one text. Where both are given, any form will do."""

    def convert(left: Term, right: Term) -> tuple[Term, Term] | None:
        if type(left) is Var:
            return first(any_text(right, predicate, "one of its arguments")), right
        text = any_text(left, predicate, "its first argument")
        if type(right) in (str, Text) and any_text(right, predicate, "Text") == text:
            return left, right
        return left, second(text)

    return convert


@builtin("string_chars(?String:term, ?Characters:term)")
def string_chars(string: Term, letters: Term) -> Term:
    """String has these Characters, or characters with these Codes.

    cilog: ask string_chars(S, [h, i]) & string_codes(S, Codes).
    Answer: string_chars("hi", [h, i]) & string_codes("hi", [104, 105]).
    """
    return converting(Text, chars_of, "string_chars/2")(string, letters)


string_codes = also(
    string_chars,
    "string_codes(?String:term, ?Codes:term)",
    converting(Text, codes_of, "string_codes/2"),
)


@builtin("string_to_atom(?String:term, ?Atom:term)")
def string_to_atom(string: Term, atom: Term) -> Term:
    """String and Atom have the same characters.

    cilog: ask string_to_atom("pear", A).
    Answer: string_to_atom("pear", pear).
    """
    return converting(Text, str, "string_to_atom/2")(string, atom)


@builtin("text_to_string(+Text, -String:string)")
def text_to_string(text: Term) -> str:
    """String has the characters of an atom, a string, or a list of characters or codes.

    cilog: ask text_to_string([h, i], S).
    Answer: text_to_string([h, i], "hi").
    """
    return text_not_number(text, "text_to_string/2", "Text")


def text_not_number(term: Term, predicate: str, role: str) -> str:
    """Return the text of an atom, a string, or a list of characters or codes."""
    if type(term) in (int, Float):
        raise refusal(term, f"{predicate} needs text as {role}", of_type="text")
    return any_text(term, predicate, role)


@builtin("string_length(+String:anytext, ?Length:int)")
def string_length(text: str, length: int | None) -> int:
    """String has Length characters.

    cilog: ask string_length("pear", N).
    Answer: string_length("pear", 4).
    """
    return len(text)


@builtin("string_code(+Index:count, +String:anytext, -Code)")
def string_code(index: int, text: str) -> int | None:
    """Code is that of the character at place Index of String, counting from 1.

    cilog: ask string_code(1, "abc", C).
    Answer: string_code(1, "abc", 97).
    """
    return ord(text[index - 1]) if 0 < index <= len(text) else None


@builtin("string_concat(?Front:term, ?Back:term, ?Whole:term)", many=True)
def string_concat(*terms: Term) -> Iterable[tuple[Term, ...]]:
    """Whole is Front followed by Back. What `string_concat` finds is a string; `text_concat` finds
    an atom unless it is given a string.

    cilog: ask string_concat(ab, "c", S) & text_concat(a, B, abc).
    Answer: string_concat(ab, "c", "abc") & text_concat(a, bc, abc).
    """
    return concatenations(terms, Text, "string_concat/3")


text_concat = also(
    string_concat,
    "text_concat(?Front:term, ?Back:term, ?Whole:term)",
    lambda *terms: concatenations(
        terms, Text if Text in map(type, terms) else str, "text_concat/3"
    ),
)


@builtin(
    "sub_string(+String:anytext, ?Before:count, ?Length:count, ?After:count, ?Part:term)", many=True
)
def sub_string(
    whole: str, before: int | None, length: int | None, after: int | None, part: Term
) -> Iterable[tuple[Term, ...]]:
    """Part is Length characters of String, with Before characters before it and After after it.

    cilog: ask sub_string("planet", 1, 3, _, Part).
    Answer: sub_string("planet", 1, 3, 2, "lan").
    """
    return slices(whole, before, length, after, part, Text, "sub_string/5")


@builtin("sub_atom_icasechk(+Whole:text, ?Start:count, +Part:text)")
def find_any_case(whole: str, start: int | None, part: str) -> int | None:
    """Part first occurs in Whole after Start characters, if case is ignored.

    cilog: ask sub_atom_icasechk('PLANET', Start, net).
    Answer: sub_atom_icasechk('PLANET', 3, net).
    """
    found = re.compile(re.escape(part), re.IGNORECASE).search(whole, min(start or 0, len(whole)))
    return found.start() if found else None


@builtin("split_string(+String:anytext, +Separators:anytext, +Padding:anytext, -Parts:list)")
def split_string(text: str, separators: str, padding: str) -> list[Text]:
    """Parts are the strings between any of the Separators, less any Padding at their ends.
    If all the Separators are padding, those that are together count as one.

    cilog: ask split_string("a, b", ",", " ", Parts).
    Answer: split_string("a, b", ",", " ", ["a", "b"]).
    """
    text = text.strip(padding)
    if not separators:
        return [Text(text)]
    skipped = f"[{re.escape(padding)}]*" if set(separators) <= set(padding) else ""
    parts = re.split(f"[{re.escape(separators)}]{skipped}", text)
    return [Text(part.strip(padding)) for part in parts]


@builtin("string_lines(?String:term, ?Lines:term)")
def string_lines(string: Term, lines: Term) -> tuple[Term, Term]:
    """String is the Lines, each followed by a newline.

    cilog: ask string_lines("a\\nb", Lines).
    Answer: string_lines("a\\nb", ["a", "b"]).
    """
    if type(string) is Var:
        parts = [*items_of(lines, "string_lines/2", "Lines"), ""]
        return Text(join(parts, "\n", "string_lines/2")), lines
    found = any_text(string, "string_lines/2", "String").removesuffix("\n").split("\n")
    return string, make_list([Text(line.removesuffix("\r")) for line in found])


def _mapped(change: Callable[[str], str]) -> Callable[[str], str]:
    """Change case a character at a time, so that a text keeps its length."""
    return lambda text: "".join([new if len(new := change(old)) == 1 else old for old in text])


upper, lower = _mapped(str.upper), _mapped(str.lower)


@builtin("upcase_atom(+Text:text, -Upper)")
def upcase_atom(text: str) -> str:
    """Upper is Text in capitals, as an atom or as a string.

    cilog: ask upcase_atom(hi, A) & string_upper(hi, S).
    Answer: upcase_atom(hi, 'HI') & string_upper(hi, "HI").
    """
    return upper(text)


string_upper = also(upcase_atom, "string_upper(+Text:anytext, -Upper:string)")


@builtin("downcase_atom(+Text:text, -Lower)")
def downcase_atom(text: str) -> str:
    """Lower is Text in small letters, as an atom or as a string.

    cilog: ask downcase_atom('Hi', A) & string_lower('Hi', S).
    Answer: downcase_atom('Hi', hi) & string_lower('Hi', "hi").
    """
    return lower(text)


string_lower = also(downcase_atom, "string_lower(+Text:anytext, -Lower:string)")


@builtin("number_string(?Number:term, ?String:term)")
def number_string(number: Term, string: Term) -> tuple[Term, Term] | None:
    """String spells Number. It fails for a string that spells no number.

    cilog: ask number_string(N, "42").
    Answer: number_string(42, "42").
    """
    if type(string) is not Var:
        found = parse_number(any_text(string, "number_string/2", "String"))
        return None if found is None else (found, string)
    if type(number) not in (int, Float):
        raise refusal(number, "number_string/2 needs a number or a string", of_type="number")
    return number, Text(text_of(number, "number_string/2", "Number"))


@builtin("name(?Atomic:term, ?Codes:term)")
def name(atomic: Term, codes: Term) -> tuple[Term, Term]:
    """Codes spell an atom or a number. Codes that can spell a number do.

    cilog: ask name(X, [52, 50]).
    Answer: name(42, [52, 50]).
    """
    if type(atomic) is not Var:
        found = codes_of(text_of(atomic, "name/2", "Atomic"))
        is_string = type(codes) is Text and codes.value == spelled(found, "name/2", "Codes")
        return atomic, codes if is_string else found
    text = spelled(codes, "name/2", "Codes")
    number = None if text[:1].isspace() else parse_number(text)
    return text if number is None else number, codes


@builtin("concat_atom(+Parts:list, -Atom)")
def concat_atom(parts: list[Term]) -> Term:
    """The older name of `atomic_list_concat`. `atomics_to_string` gives a string.

    cilog: ask concat_atom([a, 1], A) & atomics_to_string([a, 1], S).
    Answer: concat_atom([a, 1], a1) & atomics_to_string([a, 1], "a1").
    """
    return join(parts, "", "concat_atom/2")


other_joins = [
    also(concat_atom, "concat_atom(?Parts:term, +Separator:text, ?Atom:term)", separated.function),
    also(concat_atom, "atomics_to_string(+Parts:list, -String:string)"),
]
