% call/N: maplist, include and foldl over 20,000 numbers, with a goal that is chosen at run time.
square(X, Y) :- Y is X*X.
odd(X) :- X mod 2 =:= 1.
add(X, Sum, Next) :- Next is Sum+X.
stages(square, odd, add).
bench :-
    numlist(1, 20000, Xs), stages(Map, Test, Fold),
    maplist(Map, Xs, Ys), include(Test, Ys, Zs), foldl(Fold, Zs, 0, 1333333330000).
