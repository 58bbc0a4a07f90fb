countdown(0) :- !.
countdown(N) :- M is N - 1, countdown(M).
endless :- endless.
nat(0).
nat(s(X)) :- nat(X).
arc(a, b). arc(b, a). arc(b, c).
path(X, X, [X]).
path(X, Y, [X|P]) :- arc(X, Z), path(Z, Y, P).
first(X) :- ( arc(X, _), ! ; X = z ).
first(y).
next(X, Y) :- ( arc(X, Z) -> Y = Z ; Y = none ), \+ arc(c, _).
deepening(P) :-
    between(1, 9, D), call_with_depth_limit(path(a, c, P), D, R), R \== depth_limit_exceeded, !.
show(Goal, Limit) :-
    forall(call_with_depth_limit(Goal, Limit, R), \+ \+ (numbervars(Goal, 0, _), print(Goal-R), nl)).
main :-
    show(true, 1), show(fail, 1), show(countdown(3), 3), show(countdown(3), 4), show(endless, 100),
    show(nat(_), 4), show(path(a, c, _), 5), show(path(a, z, _), 5), show(first(_), 5),
    show(next(b, _), 5), deepening(P), print(P), nl.
