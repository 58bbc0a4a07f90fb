start :- assertz(time(noon)), assertz(visible(door)), assertz((delete(X, X, gone) :- true)).
main :- start, time(T), visible(V), delete(a, a, D), print([T, V, D]), nl.
