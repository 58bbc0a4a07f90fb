sentence(s(NP,VP)) --> noun_phrase(N,NP), verb_phrase(N,VP).
noun_phrase(N,np(D,Noun)) --> det(N,D), noun(N,Noun).
verb_phrase(N,vp(V)) --> verb(N,V).
verb_phrase(N,vp(V,O)) --> verb(N,V), noun_phrase(_,O).
det(_,d(the)) --> [the].
det(sg,d(a))-->[a].
noun(N,n(W)) --> [W], {lex(W,n,N)}.
verb(N,v(W)) --> [W], {lex(W,v,N)}.
lex(cat,n,sg). lex(cats,n,pl). lex(sees,v,sg). lex(see,v,pl).
main :- sentence(T,[the,cats,see,a,cat],[]), print(T), nl,
    findall(S,phrase(sentence(_),S),L), length(L,N), write(N), nl.
