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
    catch(answers(Goal, Shown, Outcome), error(Formal, _), Outcome = Formal).

answers(Goal, Shown, First) :-
    findall(Shown, Goal, All),
    ( length(First, 6), append(First, _, All) -> true ; First = All ).

shown([], []).
shown([Name=Value|Bindings], Shown) :-
    ( sub_atom(Name, 0, 1, _, '_') -> Shown = Rest ; Shown = [Value|Rest] ),
    shown(Bindings, Rest).
