p(X, Y) :- ( X > 0 -> Y = pos ; X < 0, \+ (q(X), q(Y)) -> Y = neg ; Y = "zero" ), forall(q(Z), Z > 0).
q(1).
r(L) :- findall(X, (q(X), X > 0), L), catch((q(_) ; true), _, true).
main :- listing(p/2), listing(r), portray_clause(f(X, _, X, 'A', [1,2|_])),
    portray_clause((a :- b, c)), portray_clause([a-1, b-2]).
