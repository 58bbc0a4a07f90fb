:- op(900, fy, not).
not P :- P, !, fail ; true.
likes(mary, X) :- animal(X), not snake(X).
animal(cat). animal(boa).
snake(boa).
main :- likes(mary, X), writeq(not not likes(mary, X)), nl, writeq(not (a, b)), nl.
