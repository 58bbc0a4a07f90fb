on(a, table). on(b, a). on(c, table).
place(table).
clear(X) :- X \== (table), \+ on(_, X).
load(truck, crate).  ask(me).  help.  table(round).
above(X, table) :- on(X, _).
main :- findall(X-Y, on(X,Y), L), writeq(L), nl, load(T, _), ask(M), table(R), help,
    writeq([T, M, R, on(a,table), dynamic, (table)-1]), nl, (place(P), P = (table) -> write(yes) ; write(no)), nl.
