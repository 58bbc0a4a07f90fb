:- op(40, xfx, \).
flatten_dl([], Xs\Xs) :- !.
flatten_dl([X|Xs], Ys\Zs) :- !, flatten_dl(X, Ys\Ys1), flatten_dl(Xs, Ys1\Zs).
flatten_dl(X, [X|Xs]\Xs).
main :- flatten_dl([a,[b,[c]],d], L\[]), writeq(L\[]), nl.
