:- set_prolog_flag(double_quotes, chars).
word([C|Cs]) --> [C], { C \== ' ', C \== '.' }, !, ( word(Cs) -> [] ; { Cs = [] } ).
words([W|Ws]) --> word(Cs), { atom_chars(W, Cs) }, ( [' '] -> words(Ws) ; ['.'], { Ws = [] } ).
main :- phrase(words(Ws), "it's a Test."), writeq(Ws), nl.
