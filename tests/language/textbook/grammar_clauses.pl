np(np(D, N)) --> article(D), noun(N).
article(the) --> [the].
noun(cat) --> [cat].
noun(big(N)) --> [big], noun(N).
prove(true) :- !.
prove((A, B)) :- !, prove(A), prove(B).
prove(H) :- clause(H, B), prove(B).
main :- prove(np(T, [the, big, cat], [])), print(T), nl, call_dcg((succ, succ), 1, N), print(N), nl.
