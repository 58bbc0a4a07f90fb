:- module(shapes, [main/0, op(200, xf, squared)]).
:- use_module(library(lists), [append/3]).
:- meta_predicate twice(0).
:- discontiguous area/2.
area(square(S), A) :- value(S squared, A).
value(X squared, Y) :- Y is X*X.
area(dot, 0).
twice(G) :- G, G.
main :- shapes:area(square(3), A), lists:append([A], [2 squared], L), twice((print(L), nl)).
