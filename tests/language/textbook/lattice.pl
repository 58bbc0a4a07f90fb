:- table route(_, _, lattice(shorter/3)).
arc(a, b). arc(b, c). arc(c, a). arc(a, c).
shorter(P, Q, R) :- length(P, M), length(Q, N), ( M =< N -> R = P ; R = Q ).
route(X, Y, [X, Y]) :- arc(X, Y).
route(X, Y, P) :- route(X, Z, Q), arc(Z, Y), append(Q, [Y], P).
main :- setof(Y-P, route(a, Y, P), L), print(L), nl.
