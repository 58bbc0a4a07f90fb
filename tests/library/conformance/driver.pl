:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

% Prints one line for a goal: its first answers or its error, then any output.
run(Text) :-
    atom_to_term(Text, Goal, Bindings),
    shown(Bindings, Shown),
    with_output_to(string(Output), outcome(Goal, Shown, Outcome)),
    numbervars(Outcome, 0, _),
    writeq(Outcome),
    ( Output == "" -> true ; write(' '), writeq(Output) ),
    nl.

outcome(Goal, Shown, Outcome) :-
    catch(findall(Shown, limit(6, Goal), Outcome), error(Formal, _), Outcome = Formal).

shown([], []).
shown([Name=Value|Bindings], Shown) :-
    ( sub_atom(Name, 0, 1, _, '_') -> Shown = Rest ; Shown = [Value|Rest] ),
    shown(Bindings, Rest).
