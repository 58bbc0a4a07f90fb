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

%! thread_local(+Predicates)
%! create_prolog_flag(+Flag, +Value, +Options)
%! strip_module(?Qualified, -Module, -Term)
% With one thread and one name space, these are `dynamic`, `set_prolog_flag`, and a way to take
% `Module:` off a term.
%
% cilog: ?- thread_local(p/1), create_prolog_flag(mine, 1, []), strip_module(m:a, M, T).
% Answer: thread_local(p/1), create_prolog_flag(mine, 1, []), strip_module(m:a, m, a).
thread_local(Predicates) :- dynamic(Predicates).
create_prolog_flag(Flag, Value, Options) :-
    (   memberchk(keep(true), Options), current_prolog_flag(Flag, _)
    ->  true
    ;   set_prolog_flag(Flag, Value)
    ).
strip_module(Qualified, Module, Term) :- stripped(Qualified, user, Module, Term).

stripped(Qualified, Outer, Module, Term) :-
    (   subsumes_term(_:_, Qualified), Qualified = Name:Inner, atom(Name)
    ->  stripped(Inner, Name, Module, Term)
    ;   Module = Outer, Term = Qualified
    ).

%! comma_list(?Conjunction, ?Goals)
% Goals is the list of the parts of Conjunction.
%
% cilog: ?- comma_list((a, b), L), comma_list(C, [c, d]).
% Answer: comma_list((a, b), [a, b]), comma_list((c, d), [c, d]).
comma_list(Conjunction, Goals) :-
    (   var(Conjunction), is_list(Goals)
    ->  Goals = [First|Rest], conjoined(Rest, First, Conjunction)
    ;   conjuncts(Conjunction, Goals, [])
    ).

conjoined([], Goal, Goal).
conjoined([Next|Rest], Goal, (Goal, Others)) :- conjoined(Rest, Next, Others).

conjuncts(Goal, Goals, End) :-
    (   nonvar(Goal), Goal = (Left, Right)
    ->  conjuncts(Left, Goals, Middle), conjuncts(Right, Middle, End)
    ;   Goals = [Goal|End]
    ).
