% Grammar rules that backtrack: every parse of a sentence with seven prepositional phrases.
s(s(N, V)) --> np(Number, N), vp(Number, V).
np(Number, np(D, N, Ps)) --> det(D), noun(Number, N), pps(Ps).
pps([]) --> [].
pps([pp(P, N)|Ps]) --> prep(P), np(_, N), pps(Ps).
vp(Number, vp(V, N, Ps)) --> verb(Number, V), np(_, N), pps(Ps).
det(the) --> [the].
det(a) --> [a].
noun(one, N) --> [N], { memberchk(N, [dog, cat, park, hill]) }.
noun(many, dog) --> [dogs].
verb(one, see) --> [sees].
verb(many, see) --> [see].
prep(in) --> [in].
prep(on) --> [on].
bench :-
    Words = [the, dog, sees, a, cat, in, the, park, on, a, hill, in, a, park, on, the, hill,
             in, the, park, on, a, hill, in, a, park],
    findall(x, phrase(s(_), Words), Parses), length(Parses, 1430).
