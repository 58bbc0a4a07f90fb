:- dynamic either/2.
either(A, B) :- A, ! ; \+ B, findall(x, B, []).
main :- clause(either(p, q), Body), print(Body), nl, listing(either/2).
