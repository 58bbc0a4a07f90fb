% Nonterminals for text, as a list of character codes.

%! eos()//
%! remainder(?Rest)//
% `eos` matches the end of the text, and `remainder` all that is left.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((remainder(X), eos), [1, 2]).
% Answer: phrase((remainder([1, 2]), eos), [1, 2]).
eos([], []).
remainder(Rest, Rest, []).

%! string(?Codes)//
% Any codes. The shortest match comes first.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- once(phrase((string(X), `,`), `a,b`, _)).
% Answer: once(phrase((string([97]), [44]), [97, 44, 98], [98])).
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Ends, -Codes)//
% All the codes before the first that is in Ends, a string or a list.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase(string_without(",", X), `a,b`, _).
% Answer: phrase(string_without(",", [97]), [97, 44, 98], [44, 98]).
string_without(Ends, Codes) -->
    { string(Ends) -> string_codes(Ends, Stops) ; Stops = Ends },
    until(Stops, Codes).

until(Stops, [Code|Codes]) --> [Code], { \+ memberchk(Code, Stops) }, !, until(Stops, Codes).
until(_, []) --> [].

%! blank()//
%! blanks()//
%! white()//
%! whites()//
% One or all of the layout characters that come next. `white` is only a space or a tab.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((white, whites, blank, blanks), `  \n `).
% Answer: phrase((white, whites, blank, blanks), [32, 32, 10, 32]).
blank --> given(space).
blanks --> ( blank -> blanks ; [] ).
white --> given(white).
whites --> ( white -> whites ; [] ).

given(Type) --> [Code], { nonvar(Code), code_type(Code, Type) }.

%! nonblank(?Code)//
%! nonblanks(?Codes)//
% One or all of the visible characters that come next.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((nonblank(X), nonblanks(Y)), `ab c`, _).
% Answer: phrase((nonblank(97), nonblanks([98])), [97, 98, 32, 99], [32, 99]).
nonblank(Code) --> [Code], { code_type(Code, graph) }.
nonblanks(Codes) --> longest(graph, Codes).

longest(Type, [Code|Codes]) --> [Code], { code_type(Code, Type) }, !, longest(Type, Codes).
longest(_, []) --> [].

%! eol()//
%! blanks_to_nl()//
% The end of a line or of the text. `blanks_to_nl` allows layout before it.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((blanks_to_nl, eol), ` \n`).
% Answer: phrase((blanks_to_nl, eol), [32, 10]).
eol --> ( `\n` -> [] ; `\r\n` -> [] ; eos ).
blanks_to_nl --> ( `\n` -> [] ; blank -> blanks_to_nl ; eos ).

%! digit(?Code)//
%! digits(?Codes)//
% One or all of the decimal digits that come next, as codes.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((digit(X), digits(Y)), `123`).
% Answer: phrase((digit(49), digits([50, 51])), [49, 50, 51]).
digit(Code) --> [Code], { code_type(Code, digit) }.
digits(Codes) --> longest(digit, Codes).

%! integer(?Integer)//
%! float(?Float)//
%! number(?Number)//
% Reads a number with an optional sign, or writes one that is given.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((integer(X), float(Y), number(Z)), `1+2.5-3`).
% Answer: phrase((integer(1), float(2.5), number(-3)), [49, 43, 50, 46, 53, 45, 51]).
integer(Integer) -->
    (   { integer(Integer) } -> atom(Integer)
    ;   signed_digits(Codes, []), { number_codes(Integer, Codes) }
    ).
float(Float) --> number(Float), { float(Float) }.
number(Number) -->
    (   { nonvar(Number) } -> atom(Number)
    ;   signed_digits(Codes, Fraction),
        (   `.`, some_digits(Digits, Exponent) -> { Fraction = [0'.|Digits] }
        ;   { Fraction = Exponent }
        ),
        (   ( `e` ; `E` ) -> signed_digits(Power, []), { Exponent = [0'e|Power] }
        ;   { Exponent = [] }
        ),
        { number_codes(Number, Codes) }
    ).

signed_digits(Codes, Tail) -->
    ( `-` -> { Codes = [0'-|Digits] } ; `+` -> { Codes = Digits } ; { Codes = Digits } ),
    some_digits(Digits, Tail).

some_digits([First|Codes], Tail) --> digit(First), digits(Rest), { append(Rest, Tail, Codes) }.

%! xdigit(-Weight)//
%! xdigits(-Weights)//
%! xinteger(?Integer)//
% Hexadecimal digits, as their values, or as one integer.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase((xdigit(X), xdigits(Y), ` `, xinteger(Z)), `ab ff`).
% Answer: phrase((xdigit(10), xdigits([11]), [32], xinteger(255)), [97, 98, 32, 102, 102]).
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].
xinteger(Integer) -->
    (   { integer(Integer) } -> { format(atom(Text), '~16r', [Integer]) }, atom(Text)
    ;   ( `-` -> { Sign = -1 } ; `+` -> { Sign = 1 } ; { Sign = 1 } ),
        xdigit(First), xdigits(Rest),
        { in_base_16(Rest, First, Size), Integer is Sign * Size }
    ).

in_base_16([], Value, Value).
in_base_16([Weight|Weights], SoFar, Value) :-
    Next is 16 * SoFar + Weight,
    in_base_16(Weights, Next, Value).

%! alpha_to_lower(?Lower)//
% A letter, whose code in lower case is Lower.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase(alpha_to_lower(X), `A`).
% Answer: phrase(alpha_to_lower(97), [65]).
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code) -> Code = Lower
    ;   code_type(Code, alnum), \+ code_type(Code, digit),
        ( code_type(Code, upper(Small)) -> Lower = Small ; Lower = Code )
    }.

%! atom(+Atomic)//
% Writes the text of an atom, a string or a number.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase(atom(ab), X).
% Answer: phrase(atom(ab), [97, 98]).
atom(Atomic, Before, After) :- atom_codes(Atomic, Codes), append(Codes, After, Before).

%! prolog_var_name(-Name)//
% The name of a variable, as an atom.
%
% cilog: ?- use_module(library(dcg/basics)).
% cilog: ?- phrase(prolog_var_name(X), `Who`).
% Answer: phrase(prolog_var_name('Who'), [87, 104, 111]).
prolog_var_name(Name) -->
    ( `_` -> { First = 0'_ } ; [First], { code_type(First, upper) } ),
    longest(csym, Rest),
    { atom_codes(Name, [First|Rest]) }.
