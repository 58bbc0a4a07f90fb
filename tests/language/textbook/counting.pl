s(N) --> as(N), bs(N), cs(N).
as(0) --> [].   as(s(N)) --> [a], as(N).
bs(0) --> [].   bs(s(N)) --> [b], bs(N).
cs(0) --> [].   cs(s(N)) --> [c], cs(N).
state(S), [S] --> [S].
state(S0, S), [S] --> [S0].
leaves(nil) --> state(N0, N), { N is N0 + 1 }.
leaves(t(L, R)) --> leaves(L), leaves(R).
seq(_, []) --> [].
seq(G, [X|Xs]) --> call(G, X), seq(G, Xs).
item(X) --> [X], \+ [stop].
main :- s(s(s(0)), L, []), write(L), nl, phrase((leaves(t(nil,t(nil,nil))), state(K)), [0], _),
    write(K), nl, findall(Xs, phrase(seq(item, Xs), [a,b,stop], _), All), write(All), nl.
