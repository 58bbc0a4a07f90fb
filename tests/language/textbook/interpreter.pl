:- op(990, xfx, :=), op(1050, xfy, do), op(1060, fx, while).
run((A ; B), S0, S) :- run(A, S0, S1), run(B, S1, S).
run({P}, S0, S) :- run(P, S0, S).
run(V := E, S0, [V=X|S0]) :- value(E, S0, X).
run((while A < B do P), S0, S) :- value(A, S0, X), value(B, S0, Y),
    (   X < Y
    ->  run((P ; while A < B do P), S0, S)
    |   S = S0
    ).
value(N, _, N) :- number(N), !.
value(V, S, X) :- atom(V), !, memberchk(V=X, S).
value(E, S, X) :- E =.. [Op, A, B], value(A, S, U), value(B, S, V), F =.. [Op, U, V], X is F.
main :- P = (i := 0 ; f := 1 ; while i < 4 do {i := i+1 ; f := f*i}), run(P, [], S),
    memberchk(f=F, S), print(P), nl, write(F), nl.
