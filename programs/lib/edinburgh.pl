% What programs for DEC-10 Prolog, Quintus and early SWI-Prolog call.

%! see(+Source)
%! seeing(?Source)
%! seen
%! tell(+Sink)
%! telling(?Sink)
%! told
% Input comes from `user`, and output goes there. A file is refused.
%
% cilog: ?- see(user), seeing(In), seen, tell(user), telling(Out), told.
% Answer: see(user), seeing(user), seen, tell(user), telling(user), told.
see(Source) :- users_own(Source, user_input, see).
seeing(user).
seen.
tell(Sink) :- users_own(Sink, user_output, tell).
telling(user).
told.

users_own(Stream, Alias, Name) :-
    must_be(nonvar, Stream),
    ( memberchk(Stream, [user, Alias]) -> true ; refused(Name, 1) ).

%! on_exception(?Catcher, :Goal, :Recovery)
%! raise_exception(+Ball)
% Older forms of `catch` and `throw`.
%
% cilog: ?- on_exception(E, raise_exception(a), true).
% Answer: on_exception(a, raise_exception(a), true).
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).
raise_exception(Ball) :- throw(Ball).

%! sformat(-String, +Format)
%! sformat(-String, +Format, +Arguments)
%! swritef(-String, +Format)
%! swritef(-String, +Format, +Arguments)
% String is what `format` or `writef` would write.
%
% cilog: ?- sformat(S, "~w!", [a]), swritef(T, '%w?', [b]).
% Answer: sformat("a!", "~w!", [a]), swritef("b?", '%w?', [b]).
sformat(String, Format) :- sformat(String, Format, []).
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).
swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

%! string_to_list(?String, ?Codes)
%! atom_prefix(+Atom, +Prefix)
% Older forms of `string_codes` and `sub_atom`.
%
% cilog: ?- string_to_list("a", L), atom_prefix(abc, ab).
% Answer: string_to_list("a", [97]), atom_prefix(abc, ab).
string_to_list(String, Codes) :- string_codes(String, Codes).
atom_prefix(Atom, Prefix) :- sub_atom(Atom, 0, _, _, Prefix).

%! read_from_chars(+Codes, -Term)
%! with_output_to_codes(:Goal, -Codes)
%! format_to_codes(+Format, +Arguments, -Codes)
% Reads a term from a list of codes, or gives output as one.
%
% cilog: ?- format_to_codes("~w.", [a], C), read_from_chars(C, T), with_output_to_codes(nl, L).
% Answer: format_to_codes("~w.", [a], [97, 46]), read_from_chars([97, 46], a), with_output_to_codes(nl, [10]).
read_from_chars(Codes, Term) :- atom_to_term(Codes, Term, _).
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
format_to_codes(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).

%! displayq(@Term)
% Writes Term with quotes and without operators.
%
% cilog: ?- displayq('A'+b), nl.
% +('A',b)
% Answer: displayq('A'+b), nl.
displayq(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%! C(?List, ?First, ?Rest)
% What older systems translated a grammar rule's terminal to. Its name needs quotes.
%
% cilog: ?- 'C'([a, b], First, Rest).
% Answer: 'C'([a, b], a, [b]).
'C'([First|Rest], First, Rest).

%! prolog_flag(?Flag, ?Value)
%! no_style_check(+Style)
% Older forms of `current_prolog_flag` and `style_check`.
%
% cilog: ?- prolog_flag(bounded, B), no_style_check(all).
% Answer: prolog_flag(bounded, false), no_style_check(all).
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
no_style_check(_).

%! simple(@Term)
%! genarg(?Place, +Term, ?Argument)
%! free_variables(@Term, -Variables)
%! subsumes(?General, @Specific)
% Term is not compound; older names for `arg` and `term_variables`; `subsumes_term`, and then `=`.
%
% cilog: ?- simple(a), genarg(N, f(a), A), free_variables(a, L), subsumes(f(X), f(b)).
% Answer: simple(a), genarg(1, f(a), a), free_variables(a, []), subsumes(f(b), f(b)).
simple(Term) :- \+ compound(Term).
genarg(Place, Term, Argument) :- arg(Place, Term, Argument).
free_variables(Term, Variables) :- term_variables(Term, Variables).
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! sqrt(+X, -Y)
%! floor(+X, -Y)
%! ceiling(+X, -Y)
%! round(+X, -Y)
%! sign(+X, -Y)
%! log(+X, -Y)
%! sin(+X, -Y)
%! cos(+X, -Y)
%! tan(+X, -Y)
%! pow(+X, +Power, -Y)
% Y is the value of the arithmetic function.
%
% cilog: ?- sqrt(4, X), pow(2, 3, Y).
% Answer: sqrt(4, 2.0), pow(2, 3, 8).
% cilog: ?- floor(2.5, A), ceiling(2.5, B), round(2.4, C), sign(-3, D).
% Answer: floor(2.5, 2), ceiling(2.5, 3), round(2.4, 2), sign(-3, -1).
% cilog: ?- log(1, A), sin(0, B), cos(0, C), tan(0, D).
% Answer: log(1, 0.0), sin(0, 0.0), cos(0, 1.0), tan(0, 0.0).
sqrt(X, Y) :- Y is sqrt(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).
log(X, Y) :- Y is log(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
pow(X, Power, Y) :- Y is X ** Power.

%! get_flag(+Key, -Value)
%! set_flag(+Key, +Value)
% Reads or sets a counter of `flag/3`.
%
% cilog: ?- set_flag(n, 3), get_flag(n, N).
% Answer: set_flag(n, 3), get_flag(n, 3).
get_flag(Key, Value) :- flag(Key, Old, Old), Value = Old.
set_flag(Key, Value) :- flag(Key, _, Value).

%! unknown(?Old, +New)
% The flag `unknown` was Old and is now New, where `trace` stands for `error`.
%
% cilog: ?- unknown(Old, fail).
% Answer: unknown(trace, fail).
unknown(Old, New) :-
    current_prolog_flag(unknown, Was),
    ( Was == error -> Old = trace ; Old = Was ),
    ( New == trace -> Value = error ; Value = New ),
    set_prolog_flag(unknown, Value).

%! skip_line
%! tty_clear
% Skips the rest of a line of input; holds, and leaves the screen as it is.
%
% cilog: ?- tty_clear, skip_line.
% |: anything
% Answer: tty_clear, skip_line.
skip_line :- skip(0'\n).
tty_clear.
