:- op(500, xfy, &), op(600, xfy, =>), op(100, yfx, @).
s(S) --> np(X^P, S), vp(X^P).
np(Scope, S) --> det(Restriction, Scope, S), n(Restriction).
det(X^R, X^P, all(X, R => P)) --> [every].
det(X^R, X^P, some(X, R & P)) --> [a].
n(X^dog(X)) --> [dog].
vp(X^barks(X)) --> [barks].
main :- forall(s(S, _, []), (numbervars(S, 23, _), print(S), nl)), writeq(f@a@(b@c)), nl.
