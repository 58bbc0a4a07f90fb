% What programs in older textbooks call. A CILog program may well mean something else by a name
% such as merge/3, so only Prolog callers get these.

%! recorda(+Key, ?Term)
%! recorda(+Key, ?Term, -Reference)
%! recordz(+Key, ?Term)
%! recordz(+Key, ?Term, -Reference)
%! recorded(?Key, ?Term)
%! recorded(?Key, ?Term, ?Reference)
% Keeps a copy of Term, first or last under Key, or finds one. Only a compound key's name and arity
% count.
%
% cilog: ?- recordz(k, b), recorda(k, a), recorded(k, X).
% Answer: recordz(k, b), recorda(k, a), recorded(k, a).
% Answer: recordz(k, b), recorda(k, a), recorded(k, b).
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Reference) :- new_record(Key, Term, Reference, Fact), asserta(Fact).
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Reference) :- new_record(Key, Term, Reference, Fact), assertz(Fact).
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, '$record'(Number)) :-
    clause('$recorded'(Key, Number, Term), true),
    \+ \+ clause('$recorded'(Key, Number, _), true).  % unlike a clause, a record goes at once

new_record(Key, Term, Reference, '$recorded'(General, Number, Term)) :-
    must_be(nonvar, Key),
    must_be(var, Reference),
    functor(Key, Name, Arity),
    functor(General, Name, Arity),
    flag('$records', Number, Number + 1),
    Reference = '$record'(Number).

%! erase(+Reference)
%! instance(+Reference, -Term)
% Removes the recorded term or the clause that Reference stands for, or finds it.
%
% cilog: ?- forall(recordz(k, a, R), (instance(R, a), erase(R))), recorded(k, _).
% No.
erase(Reference) :- is_clause(Reference), !, erase_clause(Reference).
erase(Reference) :- record_of(Reference, Number, _), retractall('$recorded'(_, Number, _)).
instance(Reference, Term) :-
    is_clause(Reference),
    !,
    clause(Head, Body, Reference),
    Term = (Head :- Body).
instance(Reference, Term) :- record_of(Reference, _, Found), Term = Found.

is_clause(Reference) :- subsumes_term('$clause'(_), Reference).

record_of(Reference, Number, Term) :-
    must_be(ground, Reference),
    (   Reference = '$record'(Number)
    ->  ( recorded(_, Term, Reference) -> true ; existence_error(db_reference, Reference) )
    ;   type_error(db_reference, Reference)
    ).

%! checklist(:Goal, ?List)
%! sublist(:Test, +List, -Kept)
% Older names for `maplist/2` and `include/3`.
%
% cilog: ?- checklist(atom, [a]), sublist(atom, [a, 1], L).
% Answer: checklist(atom, [a]), sublist(atom, [a, 1], [a]).
checklist(Goal, List) :- maplist(Goal, List).
sublist(Test, List, Kept) :- include(Test, List, Kept).

%! merge(+One, +Other, -Merged)
%! merge_set(+One, +Other, -Merged)
% Merged is two sorted lists in one. `merge_set` keeps only one of identical items.
%
% cilog: ?- merge([a], [a, b], L), merge_set([a], [a, b], S).
% Answer: merge([a], [a, b], [a, a, b]), merge_set([a], [a, b], [a, b]).
merge(One, Other, Merged) :- append(One, Other, Both), msort(Both, Merged).
merge_set(One, Other, Merged) :- ord_union(One, Other, Merged).

%! concat(?Front, ?Back, ?Whole)
%! proper_list(@Term)
% Older names for `atom_concat` and `is_list`.
%
% cilog: ?- concat(a, b, X), proper_list([]).
% Answer: concat(a, b, ab), proper_list([]).
concat(Front, Back, Whole) :- atom_concat(Front, Back, Whole).
proper_list(Term) :- is_list(Term).

%! variant(@One, @Other)
%! subsumes_chk(@General, @Specific)
% Older names for `=@=` and `subsumes_term`.
%
% cilog: ?- variant(f(X), f(Y)), subsumes_chk(X, a).
% Answer: variant(f(X), f(Y)), subsumes_chk(X, a).
variant(One, Other) :- One =@= Other.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! write_ln(@Term)
%! flush
% Older names for `writeln` and `flush_output`.
%
% cilog: ?- write_ln(a), flush.
% a
% Answer: write_ln(a), flush.
write_ln(Term) :- writeln(Term).
flush :- flush_output.

%! option(?Option, +Options)
%! option(?Option, +Options, +Default)
% Option, such as `depth(N)`, is the first of its name in Options, or else has the default value.
%
% cilog: ?- option(a(X), [a(1)]), option(b(Y), [a(1)], 0).
% Answer: option(a(1), [a(1)]), option(b(0), [a(1)], 0).
option(Option, Options) :- first_like(Option, Options, Found), Option = Found.
option(Option, Options, Default) :-
    ( first_like(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

first_like(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    ( memberchk(Found, Options) -> true ; Found =.. [Name, Value], memberchk(Name=Value, Options) ).

%! select_option(?Option, +Options, -Others)
%! select_option(?Option, +Options, -Others, +Default)
% The same, and Others are the rest of Options.
%
% cilog: ?- select_option(a(X), [a(1), c(2)], L), select_option(b(Y), L, M, 0).
% Answer: select_option(a(1), [a(1), c(2)], [c(2)]), select_option(b(0), [c(2)], [c(2)], 0).
select_option(Option, Options, Others) :-
    option(Option, Options),
    Option =.. [Name, Value],
    ( selectchk(Option, Options, Left) -> true ; selectchk(Name=Value, Options, Left) ),
    Others = Left.
select_option(Option, Options, Others, Default) :-
    (   first_like(Option, Options, _)
    ->  select_option(Option, Options, Others)
    ;   arg(1, Option, Default), Others = Options
    ).

%! abolish(+Name, +Arity)
%! atomic_concat(+Front, +Back, -Whole)
%! catch_with_backtrace(:Goal, ?Catcher, :Recovery)
% Other forms of `abolish/1`, `atomic_list_concat` and `catch`.
%
% cilog: ?- abolish(seen, 1), catch_with_backtrace(atomic_concat(a, 1, X), _, fail).
% Answer: abolish(seen, 1), catch_with_backtrace(atomic_concat(a, 1, a1), _A, fail).
abolish(Name, Arity) :- abolish(Name/Arity).
atomic_concat(Front, Back, Whole) :- atomic_list_concat([Front, Back], Whole).
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

%! nb_current(+Name, ?Value)
% The global variable Name exists, and has this value.
%
% cilog: ?- nb_current(total, N).
% No.
nb_current(Name, Value) :-
    catch(nb_getval(Name, Value), error(existence_error(variable, _), _), fail).

%! frozen(@Variable, -Goal)
% Goal is what waits for Variable to have a value, or `true`.
%
% cilog: ?- frozen(X, Goal).
% Answer: frozen(X, true).
frozen(Variable, Goal) :-
    copy_term(Variable, Copy, Goals),
    ( Goals == [] -> Goal = true ; Copy = Variable, comma_list(All, Goals), Goal = All ).

%! otherwise
%! garbage_collect
%! nodebug
%! notrace
%! style_check(+Style)
% Each holds, and does nothing.
%
% cilog: ?- otherwise, garbage_collect, nodebug, notrace, style_check(-singleton).
% Answer: otherwise, garbage_collect, nodebug, notrace, style_check(-singleton).
otherwise.
garbage_collect.
nodebug.
notrace.
style_check(_).
