% Ways to call a goal.

%! not(:Goal)
% Goal has no proof. Like `\+`, and unlike `~`, this never waits for a value.
%
% cilog: ask not(member(c, [a, b])).
% Answer: not(member(c, [a, b])).
not(Goal) :- \+ call(Goal).

%! ignore(:Goal)
% Uses the first proof of Goal, and holds even if there is none.
%
% cilog: ask ignore(fail).
% Answer: ignore(fail).
ignore(Goal) :- ( call(Goal) -> true ; true ).

%! apply(:Goal, +Arguments)
% Goal holds, with the items of a list added after its own arguments.
%
% cilog: ask apply(append([a]), [[b], L]).
% Answer: apply(append([a]), [[b], [a, b]]).
apply(Closure, Arguments) :- extended_goal(Closure, Arguments, Goal), call(Goal).

%! assertion(:Goal)
% It is an error unless Goal has a proof. This binds no variable.
%
% cilog: ask assertion(1 < 2).
% Answer: assertion(1<2).
assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; assertion_failed(Goal) ).
