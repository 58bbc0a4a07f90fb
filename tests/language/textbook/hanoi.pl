#!/usr/bin/env swipl
:- op(100, xfx, to).
hanoi(s(0), A, B, _, [A to B]).
hanoi(s(s(N)), A, B, C, Ms) :- hanoi(s(N), A, C, B, M1), hanoi(s(N), C, B, A, M2),
	append(M1, [A to B|M2], Ms).
main :- hanoi(s(s(0)), a, b, c, Ms), print(Ms), nl.
:- initialization((write(loaded), nl)).
