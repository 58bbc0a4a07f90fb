% SWI-Prolog's counterpart of timing.py. It prints CPU seconds.
:- module(timing, []).
:- initialization(timing:main, main).

main :-
    current_prolog_flag(argv, Arguments),
    measure(Arguments, Seconds),
    format("~9f~n", [Seconds]).

measure([load, File, Text], Seconds) :-
    seconds(consult(File), Seconds),
    term_to_atom(Goal, Text),
    user:Goal.
measure([prove, File, RunsText, LeastText], Best) :-
    atom_number(RunsText, Runs),
    atom_number(LeastText, Least),
    consult(user:File),
    seconds(bench, _),
    times(Runs, Least, Times),
    min_list(Times, Best).

times(Runs, Least, []) :- Runs =< 0, Least =< 0, !.
times(Runs, Least, [Seconds|Times]) :-
    seconds(bench, Seconds),
    RunsLeft is Runs - 1,
    LeastLeft is Least - Seconds,
    times(RunsLeft, LeastLeft, Times).

seconds(Goal, Seconds) :-
    statistics(cputime, Start),
    \+ \+ user:Goal,
    statistics(cputime, End),
    Seconds is End - Start.
