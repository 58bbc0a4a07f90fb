:- dynamic fib/2, calls/1.
:- dynamic([seen/1]).
fib(0, 1). fib(1, 1).
fib(N, F) :- N > 1, A is N-1, B is N-2, fib(A, FA), fib(B, FB), F is FA+FB, asserta((fib(N, F) :- !)).
:- fib(20, F), assertz(calls(F)).
main :- calls(F), write(F), nl, \+ seen(_), listing(calls), listing(seen/1).
