:- if(current_prolog_flag(bounded, false)).
size(unbounded).
:- else.
size(bounded).
:- endif.
term_expansion(pair(X, Y), [link(X, Y), link(Y, X)]).
pair(a, b).
main :- size(S), findall(X-Y, link(X, Y), L), writeq(S:L), nl.
