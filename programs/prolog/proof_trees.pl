% A meta-interpreter that reads its program with clause/2, and builds proof trees.
% It deepens its limit by steps, so it finds a shallowest proof where Prolog's own search loops.
%
% cilog: ask why(connected(attic, cellar)).
% connected(attic,cellar)
%   connected(cellar,attic)
%     stairs(cellar,hall)
%     connected(hall,attic)
%       stairs(hall,attic)
% Answer: why(connected(attic, cellar)).

:- dynamic connected/2, stairs/2.

connected(A, B) :- connected(B, A).
connected(A, B) :- stairs(A, B).
connected(A, C) :- stairs(A, B), connected(B, C).

stairs(cellar, hall).
stairs(hall, attic).

why(Goal) :-
    between(1, 8, Limit),
    prove(Goal, Limit, Proofs),
    !,
    show_proofs(Proofs, 0).

% prove(+Goal, +Limit, -Proofs): Proofs has a tree Atom-Subproofs for each atom of Goal.
prove(true, _, []) :- !.
prove((A, B), Limit, Proofs) :-
    !,
    prove(A, Limit, First),
    prove(B, Limit, Second),
    append(First, Second, Proofs).
prove(Goal, _, [Goal-[]]) :- predicate_property(Goal, built_in), !, call(Goal).
prove(Goal, Limit, [Goal-Proofs]) :-
    Limit > 0,
    Lower is Limit - 1,
    clause(Goal, Body),
    prove(Body, Lower, Proofs).

show_proofs([], _).
show_proofs([Goal-Subproofs|Proofs], Indent) :-
    tab(Indent), writeln(Goal),
    Deeper is Indent + 2,
    show_proofs(Subproofs, Deeper),
    show_proofs(Proofs, Indent).
