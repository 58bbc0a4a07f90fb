% Prints programs/lib/swi_predicates.txt: swipl tests/library/swi_predicates.pl
:- initialization(main, main).

exists(Name, Arity) :-
    ( current_predicate(system:Name/Arity) ; autoloadable(Name, Arity) ),
    atom(Name),
    \+ sub_atom(Name, 0, _, _, $),
    \+ sub_atom(Name, _, _, _, ' ').

autoloadable(Name, Arity) :- '$in_library'(Name, Arity, _).

% One whose predicates are all listed, or are all in cilog.
library(Name) :-
    '$in_library'(_, _, Path),
    file_base_name(Path, Name),
    \+ memberchk(Name, [chr, persistency, record]).  % these change how a file is read
library(Name) :-
    member(Name, ['dcg/basics', 'dcg/high_order', apply_macros, between, dialect, pio, tabling]).

mark(Name, Arity, Mark) :-
    (   current_predicate(system:Name/Arity),
        functor(Head, Name, Arity),
        predicate_property(system:Head, iso)
    ->  Mark = ' iso'
    ;   Mark = ''
    ).

main :-
    writeln('% The names and arities of SWI-Prolog 9\'s system and autoloadable predicates,'),
    writeln('% then its libraries.'),
    writeln('% tests/library/swi_predicates.pl makes this file.'),
    setof(Name/Arity, exists(Name, Arity), Predicates),
    forall(member(Name/Arity, Predicates),
           ( mark(Name, Arity, Mark), format('~w/~w~w~n', [Name, Arity, Mark]) )),
    setof(Library, library(Library), Libraries),
    forall(member(Library, Libraries), format('library(~w)~n', [Library])).
