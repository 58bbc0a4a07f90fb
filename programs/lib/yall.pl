% Lambda expressions. `lambda_goal` makes the copy, and gives it its arguments.

%! >>(?Parameters, :Body)
%! >>(?Parameters, :Body, ?A)
%! >>(?Parameters, :Body, ?A, ?B)
%! >>(?Parameters, :Body, ?A, ?B, ?C)
%! >>(?Parameters, :Body, ?A, ?B, ?C, ?D)
%! >>(?Parameters, :Body, ?A, ?B, ?C, ?D, ?E)
%! >>(?Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%! >>(?Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
% `[X, Y]>>Body` is a goal that takes the arguments X and Y, and passes any more on to Body. Each
% call works on a copy, so it shares only the variables named as in `{Shared}/[X, Y]>>Body`.
%
% cilog: ask maplist([X, Y]>>(Y is 2*X), [1, 2], L).
% Answer: maplist([X, Y]>>(Y is 2*X), [1, 2], [2, 4]).
'>>'(Parameters, Body) :-
    lambda_goal(Parameters, Body, [], Goal), call(Goal).
'>>'(Parameters, Body, A) :-
    lambda_goal(Parameters, Body, [A], Goal), call(Goal).
'>>'(Parameters, Body, A, B) :-
    lambda_goal(Parameters, Body, [A, B], Goal), call(Goal).
'>>'(Parameters, Body, A, B, C) :-
    lambda_goal(Parameters, Body, [A, B, C], Goal), call(Goal).
'>>'(Parameters, Body, A, B, C, D) :-
    lambda_goal(Parameters, Body, [A, B, C, D], Goal), call(Goal).
'>>'(Parameters, Body, A, B, C, D, E) :-
    lambda_goal(Parameters, Body, [A, B, C, D, E], Goal), call(Goal).
'>>'(Parameters, Body, A, B, C, D, E, F) :-
    lambda_goal(Parameters, Body, [A, B, C, D, E, F], Goal), call(Goal).
'>>'(Parameters, Body, A, B, C, D, E, F, G) :-
    lambda_goal(Parameters, Body, [A, B, C, D, E, F, G], Goal), call(Goal).

%! /(?Shared, :Body)
%! /(?Shared, :Body, ?A)
%! /(?Shared, :Body, ?A, ?B)
%! /(?Shared, :Body, ?A, ?B, ?C)
%! /(?Shared, :Body, ?A, ?B, ?C, ?D)
%! /(?Shared, :Body, ?A, ?B, ?C, ?D, ?E)
%! /(?Shared, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%! /(?Shared, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
% `{Shared}/Body` is a lambda expression with no parameters.
%
% cilog: ask maplist({X}/between(1, 3), [1, 2]).
% Answer: maplist({X}/between(1, 3), [1, 2]).
'/'(Shared, Body) :- '>>'(Shared/[], Body).
'/'(Shared, Body, A) :- '>>'(Shared/[], Body, A).
'/'(Shared, Body, A, B) :- '>>'(Shared/[], Body, A, B).
'/'(Shared, Body, A, B, C) :- '>>'(Shared/[], Body, A, B, C).
'/'(Shared, Body, A, B, C, D) :- '>>'(Shared/[], Body, A, B, C, D).
'/'(Shared, Body, A, B, C, D, E) :- '>>'(Shared/[], Body, A, B, C, D, E).
'/'(Shared, Body, A, B, C, D, E, F) :- '>>'(Shared/[], Body, A, B, C, D, E, F).
'/'(Shared, Body, A, B, C, D, E, F, G) :- '>>'(Shared/[], Body, A, B, C, D, E, F, G).
