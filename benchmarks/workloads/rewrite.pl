% Term rewriting with cuts: the fifth derivative of a quotient, simplified at each stage.
d(U+V, X, A+B) :- !, d(U, X, A), d(V, X, B).
d(U-V, X, A-B) :- !, d(U, X, A), d(V, X, B).
d(U*V, X, A*V+U*B) :- !, d(U, X, A), d(V, X, B).
d(U/V, X, (A*V-U*B)/V^2) :- !, d(U, X, A), d(V, X, B).
d(U^N, X, N*U^M*A) :- !, integer(N), M is N-1, d(U, X, A).
d(X, X, 1) :- !.
d(_, _, 0).
simpler(E, E) :- atomic(E), !.
simpler(E, S) :- E =.. [F, A, B], simpler(A, C), simpler(B, D), joined(F, C, D, S).
joined(+, 0, X, X) :- !.
joined(+, X, 0, X) :- !.
joined(*, 0, _, 0) :- !.
joined(*, _, 0, 0) :- !.
joined(*, 1, X, X) :- !.
joined(*, X, 1, X) :- !.
joined(F, X, Y, E) :- E =.. [F, X, Y].
nth(0, E, E) :- !.
nth(N, E, R) :- d(E, x, D), simpler(D, S), M is N-1, nth(M, S, R).
bench :- nth(5, (x*x+1)/(x-2), E), X = 3, value(E, X, V), abs(V + 600) < 0.001.
value(x, X, X) :- !.
value(N, _, N) :- number(N), !.
value(E, X, V) :- E =.. [F, A, B], value(A, X, C), value(B, X, D), G =.. [F, C, D], V is G.
