% A meta-interpreter that counts calls or their levels, and gives the cut its meaning.

%! call_with_depth_limit(:Goal, +Limit, -Result)
% Proves Goal, and fails each call that is over Limit levels deep. Result is the deepest level that
% was tried since the last answer. If no answer is left and a call was too deep, Result is
% `depth_limit_exceeded`. Most of the library's predicates count as one level.
%
% cilog: ?- assertz((loop :- loop)), call_with_depth_limit(loop, 10, R).
% Answer: assertz((loop :- loop)), call_with_depth_limit(loop, 10, depth_limit_exceeded).
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    new_tally(Tally),
    (   solve([Goal], level(1, depth(Limit), Tally)), deepest_level(Tally, Level), Result = Level
    ;   deepest_level(Tally, Level), Level > Limit, Result = depth_limit_exceeded
    ).

%! call_with_inference_limit(:Goal, +Limit, -Result)
% Proves Goal with at most Limit calls in all, counted as for `call_with_depth_limit`. Result is
% `true` for each answer, and `inference_limit_exceeded` if the limit stopped it.
%
% cilog: ?- assertz((loop :- loop)), call_with_inference_limit(loop, 10, R).
% Answer: assertz((loop :- loop)), call_with_inference_limit(loop, 10, inference_limit_exceeded).
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    new_tally(Tally),
    Exceeded = inference_limit_exceeded,
    catch(solve([Goal], level(1, calls(Limit), Tally)), Exceeded, Ending = Exceeded),
    ( var(Ending) -> Result = true ; Result = Ending ).

%! call_with_time_limit(+Seconds, :Goal)
% Uses the first proof of Goal. No clock is read, so that results repeat: a goal that never ends is
% stopped as it would be anywhere, and not by the exception `time_limit_exceeded`.
%
% cilog: ?- call_with_time_limit(5, member(X, [a, b])).
% Answer: call_with_time_limit(5, member(a, [a, b])).
call_with_time_limit(Seconds, Goal) :- must_be(number, Seconds), Seconds > 0, !, once(Goal).
call_with_time_limit(_, _) :- throw(time_limit_exceeded).

% A cut among these goals reaches no further than they do.
solve(Goals, Level) :-
    until_cut(Goals, Level, Left),
    ( Left = after_cut(Rest) -> !, solve(Rest, Level) ; true ).

until_cut([], _, nothing).
until_cut([Goal|Goals], Level, Left) :- must_be(callable, Goal), step(Goal, Goals, Level, Left).

step(!, Goals, _, Left) :- !, Left = after_cut(Goals).
step(true, Goals, Level, Left) :- !, until_cut(Goals, Level, Left).
step(Goal, Goals, Level, Left) :-
    (   is_transparent(Goal)
    ->  branch(Goal, Level, Goals, Next)
    ;   is_opaque(Goal)
    ->  solve_inside(Goal, Level), Next = Goals
    ;   solve_call(Goal, Level), Next = Goals
    ),
    until_cut(Next, Level, Left).

is_transparent((_, _)).
is_transparent((_ ; _)).
is_transparent((_ -> _)).
is_transparent((_ *-> _)).
is_transparent(_:_).

branch((A, B), _, Goals, [A, B|Goals]).
branch((Either ; Or), Level, Goals, [Branch|Goals]) :-
    (   subsumes_term((_ -> _), Either)
    ->  Either = (If -> Then), ( solve([If], Level) -> Branch = Then ; Branch = Or )
    ;   subsumes_term((_ *-> _), Either)
    ->  Either = (If *-> Then), ( solve([If], Level) *-> Branch = Then ; Branch = Or )
    ;   ( Branch = Either ; Branch = Or )
    ).
branch((If -> Then), _, Goals, [(If -> Then ; fail)|Goals]).
branch((If *-> Then), _, Goals, [(If *-> Then ; fail)|Goals]).
branch(_:Goal, _, Goals, [Goal|Goals]).

% The goals inside these are limited too.
is_opaque(Goal) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [call/_, (\+)/1, not/1, once/1, ignore/1, forall/2, findall/3, catch/3]).

solve_inside(\+ Goal, Level) :- \+ solve([Goal], Level).
solve_inside(not(Goal), Level) :- \+ solve([Goal], Level).
solve_inside(once(Goal), Level) :- once(solve([Goal], Level)).
solve_inside(ignore(Goal), Level) :- ( solve([Goal], Level) -> true ; true ).
solve_inside(forall(If, Then), Level) :- \+ solve([If, \+ Then], Level).
solve_inside(findall(Item, Goal, Items), Level) :- findall(Item, solve([Goal], Level), Items).
solve_inside(catch(Goal, Ball, Recovery), Level) :-
    catch(solve([Goal], Level), Ball, solve([Recovery], Level)).
solve_inside(Call, Level) :-
    Call =.. [call, Closure|Arguments],
    extended_goal(Closure, Arguments, Goal),
    solve([Goal], Level).

solve_call(Goal, level(Depth, Limit, Tally)) :-
    admits(Limit, Depth, Tally),
    (   has_only_clauses(Goal)
    ->  Deeper is Depth + 1,
        Level = level(Deeper, Limit, Tally),
        clause(Goal, Body),
        until_cut([Body], Level, Left),
        ( Left = after_cut(Rest) -> !, solve(Rest, Level) ; true )
    ;   call(Goal)
    ).

admits(depth(Limit), Depth, Tally) :- note_level(Tally, Depth), Depth =< Limit.
admits(calls(Limit), _, Tally) :-
    tallied(Tally, Calls),
    ( Calls =< Limit -> true ; throw(inference_limit_exceeded) ).
