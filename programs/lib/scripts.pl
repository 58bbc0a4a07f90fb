% What a program calls about its own text, and to start itself.

%! main
% Calls the program's `main/1` with an empty list of arguments.
%
% cilog: ?- assertz(main([])), main.
% Answer: assertz(main([])), main.
main :- current_prolog_flag(argv, Arguments), call(main, Arguments).

%! ensure_loaded(+Library)
%! discontiguous(+Predicates)
% As goals, these are `use_module/1` and `true`. As directives they do more.
%
% cilog: ?- discontiguous(p/1), ensure_loaded(library(lists)).
% Answer: discontiguous(p/1), ensure_loaded(library(lists)).
ensure_loaded(Library) :- use_module(Library).
discontiguous(Predicates) :- must_be(nonvar, Predicates).

%! expand_goal(?Goal, -Expanded)
% Expanded is Goal after the program's `goal_expansion/2` has rewritten all that it can.
%
% cilog: ?- assertz(goal_expansion(old, new)), expand_goal((a, old), G).
% Answer: assertz(goal_expansion(old, new)), expand_goal((a, old), (a, new)).
expand_goal(Goal, Expanded) :-
    ( current_predicate(goal_expansion/2) -> expanded(Goal, [], New) ; New = Goal ),
    Expanded = New.

% A goal is not expanded inside its own expansion.
expanded(Goal, Outer, New) :-
    (   \+ callable(Goal)
    ->  New = Goal
    ;   \+ ( member(Done, Outer), Done == Goal ), call(goal_expansion, Goal, Next)
    ->  expanded(Next, [Goal|Outer], New)
    ;   Goal =.. [Name|Parts], length(Parts, Arity), has_goals(Name, Arity)
    ->  all_expanded(Parts, Outer, NewParts), New =.. [Name|NewParts]
    ;   Goal =.. [Name, Item, Inner, Items], memberchk(Name, [findall, bagof, setof])
    ->  expanded(Inner, Outer, NewInner), New =.. [Name, Item, NewInner, Items]
    ;   Goal = catch(Inner, Ball, Recovery)
    ->  all_expanded([Inner, Recovery], Outer, [A, B]), New = catch(A, Ball, B)
    ;   New = Goal
    ).

has_goals(Name, 1) :- memberchk(Name, [\+, not, call, once, ignore]).
has_goals(Name, 2) :- memberchk(Name, [',', ;, ->, *->, forall]).

all_expanded([], _, []).
all_expanded([Goal|Goals], Outer, [New|News]) :-
    expanded(Goal, Outer, New),
    all_expanded(Goals, Outer, News).

%! call_dcg(:Body, ?Before, ?After)
% Like `phrase/3`, for a state that need not be a list.
%
% cilog: ?- call_dcg(succ, 1, N).
% Answer: call_dcg(succ, 1, 2).
call_dcg(Body, Before, After) :-
    must_be(nonvar, Body),
    dcg_translate_rule((state --> Body), (state(Before, After) :- Goal)),
    call(Goal).
