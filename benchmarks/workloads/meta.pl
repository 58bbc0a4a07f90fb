% A meta-interpreter over clause/2, running naive reverse of 30 elements 20 times.
:- dynamic app/3, rev/2.
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
rev([], []).
rev([H|T], R) :- rev(T, S), app(S, [H], R).
solve(true) :- !.
solve((A, B)) :- !, solve(A), solve(B).
solve(G) :- clause(G, Body), solve(Body).
bench :- numlist(1, 30, L), reverse(L, R), forall(between(1, 20, _), solve(rev(L, R))).
