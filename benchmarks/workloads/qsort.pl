% Quicksort with cuts and a difference list, on 5,000 pseudo-random numbers.
numbers(0, _, []) :- !.
numbers(N, Seed, [Seed|Rest]) :- M is N-1, Next is (Seed*1103 + 12345) mod 65536, numbers(M, Next, Rest).
quick([], Sorted, Sorted).
quick([X|Xs], Sorted, Tail) :- split(Xs, X, Low, High), quick(High, Upper, Tail), quick(Low, Sorted, [X|Upper]).
split([], _, [], []).
split([X|Xs], Pivot, [X|Low], High) :- X =< Pivot, !, split(Xs, Pivot, Low, High).
split([X|Xs], Pivot, Low, [X|High]) :- split(Xs, Pivot, Low, High).
bench :- numbers(5000, 1, List), quick(List, Sorted, []), msort(List, Sorted).
