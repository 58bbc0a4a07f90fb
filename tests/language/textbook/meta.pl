solve(true, true) :- !.
solve((A,B), (PA,PB)) :- !, solve(A,PA), solve(B,PB).
solve(A, (A:-builtin)) :- builtin(A), !, A.
solve(A, (A:-P)) :- clause(A,B), solve(B,P).
builtin(_ is _).   builtin(_ > _).   builtin(succ(_,_)).
:- dynamic fact/2.
fact(0,1).
fact(N,F) :- N>0, succ(M,N), fact(M,G), F is N*G.
main :- solve(fact(2,_),P), print(P), nl, portray_clause(P), listing(fact).
