% Messages that a program can turn on and off by topic.

%! debug(+Topic)
%! nodebug(+Topic)
%! debugging(?Topic)
%! debug(+Topic, +Format, +Arguments)
% Turns a topic on or off, tests it, or writes a line to `user_error` if it is on.
%
% cilog: ?- debug(search, "at ~w", [a]), debug(parse), debugging(T), nodebug(T).
% Answer: debug(search, "at ~w", [a]), debug(parse), debugging(parse), nodebug(parse).
debug(Topic) :- nodebug(Topic), assertz('$debugging'(Topic)).
nodebug(Topic) :- retractall('$debugging'(Topic)).
debugging(Topic) :- clause('$debugging'(Topic), true).
debug(Topic, Format, Arguments) :-
    (   debugging(Topic)
    ->  format(string(Text), Format, Arguments), format(user_error, "% ~w~n", [Text])
    ;   true
    ).

%! nospy(@Predicates)
%! nospyall
%! leash(@Ports)
%! visible(@Ports)
%! set_prolog_stack(@Stack, @Setting)
% Each holds, and does nothing.
%
% cilog: ?- nospy(p/1), nospyall, leash(-all), visible(+all), set_prolog_stack(global, x).
% Answer: nospy(p/1), nospyall, leash(-all), visible(+all), set_prolog_stack(global, x).
nospy(_).
nospyall.
leash(Ports) :- must_be(ground, Ports).
visible(Ports) :- must_be(ground, Ports).
set_prolog_stack(_, _).
