:- set_prolog_flag(double_quotes, codes).
expr(V) --> term(T), rest(T, V).
rest(A, V) --> "+", !, term(T), {B is A+T}, rest(B, V) | "-", !, term(T), {B is A-T}, rest(B, V).
rest(V, V) --> "".
term(V) --> factor(F), ( "*" -> term(T), {V is F*T} ; {V = F} ).
factor(V) --> "(", expr(V), ")".
factor(V) --> [C], {0'0 =< C, C =< 0'9, V is C - "0"}.
main :- phrase(expr(V), "2*(3+4)-1"), write(V), nl, X = "ab", write(X), nl.
