% Each test's name begins with the verdict that it must get.
level(outer).

:- begin_tests(options).
:- dynamic note/1.
level(inner).
two(X) :- member(X, [1, 2]).

test(passed_plain) :- true.
test(failure_plain) :- fail.
test(passed_choicepoint) :- two(_).
test(passed_nondet, nondet) :- two(_).
test(passed_true, true(X < 2)) :- two(X).
test(failure_only_the_first_answer_counts, [nondet, X == 2]) :- two(X).
test(passed_arithmetic, X =:= 2.0) :- X = 2.
test(failure_identical, X == 2.0) :- X = 2.
test(passed_unifies, X = f(_)) :- X = f(a).
test(passed_variant, X =@= f(_)) :- X = f(_).
test(failure_variant, X =@= f(_)) :- X = f(a).
test(passed_constraint, true(\+ X = a)) :- dif(X, a).
test(passed_all, all(X == [1, 2])) :- two(X).
test(passed_all_unify, all(X = [1, _])) :- two(X).
test(passed_all_arithmetic, all(X =:= [1.0, 2.0])) :- two(X).
test(passed_all_none, all(_ == [])) :- fail.
test(passed_all_cut, all(X == [1])) :- two(X), !.
test(failure_all_order, all(X == [2, 1])) :- two(X).
test(failure_all_short, all(X == [1])) :- two(X).
test(passed_set, set(X == [2, 1, 1])) :- ( two(X) ; two(X) ).
test(failure_set, set(X == [1, 2, 3])) :- two(X).
test(passed_fail, fail) :- two(3).
test(failure_fail, [fail]) :- two(2).
test(failure_undefined, fail) :- nowhere(1).
test(passed_undefined, error(existence_error(procedure, _))) :- nowhere(1).
test(passed_throws, throws(oops(_))) :- throw(oops(1)).
test(failure_throws_more_general, throws(oops(1))) :- throw(oops(_)).
test(failure_throws_nothing, throws(_)) :- true.
test(failure_throws_fails, throws(_)) :- fail.
test(passed_error, error(type_error(evaluable, foo/0))) :- X = foo, _ is X + 1.
test(passed_error_context, error(instantiation_error, _)) :- atom_length(_, _).
test(failure_error, error(type_error(_, _))) :- atom_length(_, _).
test(failure_uncaught) :- throw(oops).
test(failure_assertion) :- assertion(1 > 2).
test(passed_condition, [condition(X = 1), true(X == 1)]) :- true.
test(skipped_condition, condition(fail)) :- fail.
test(skipped_blocked, blocked(later)) :- fail.
test(passed_setup, [setup(assertz(note(a))), cleanup(retractall(note(_)))]) :- note(a).
test(passed_setup_binds, [setup(X = 1), throws(oops(X))]) :- throw(oops(1)).
test(passed_cleanup_fails, cleanup(fail)) :- true.
test(passed_forall, [forall(two(X)), true(Y > X)]) :- Y is X + 1.
test(failure_forall, [forall(two(X)), true(X < 2)]) :- true.
test(passed_forall_cleanup, [forall(two(X)), setup(assertz(note(X))), cleanup(retract(note(X))),
                             all(Y == [X])]) :- note(Y).
test(passed_local, all(X == [inner])) :- level(X).
:- end_tests(options).

:- begin_tests(prepared, [setup(nb_setval(ready, yes))]).
test(passed_unit_setup, X == yes) :- nb_getval(ready, X).
test(passed_outer, all(X == [outer])) :- level(X).
:- end_tests(prepared).

:- begin_tests(put_off, [blocked(later)]).
test(skipped_unit) :- fail.
:- end_tests(put_off).
