try(G) :- catch((G -> write(yes) ; write(no)), error(E, _), writeq(E)), nl.
main :- try(op(1201, xfx, a)), try(op(200, yfy, a)), try(op(_, xfx, a)), try(op(200, xfx, ',')),
    try(op(200, xfx, [a|_])), try(op(200, xfx, f(x))), try(current_op(200, xfy, ^)),
    try(current_op(_, 0, _)), try(op(0, yfx, -)), writeq(-(1, 2)), nl, op(500, yfx, -),
    setof(P-T, current_op(P, T, -), L), writeq(L), nl, try(set_prolog_flag(bounded, true)),
    try(phrase(_, [])), try(phrase(1, [])), try(phrase([], a)), try(phrase(([a], {fail} ; []), [])).
