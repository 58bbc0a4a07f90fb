:- op(900, xfx, ::), op(870, fx, if), op(880, xfx, then), op(550, xfy, or), op(540, xfy, and).
:- op(100, xfx, [has, gives, 'does not', eats, lays, isa]).
:- op(100, xf, [swims, flies]).
r1 :: if A has hair or A gives milk then A isa mammal.
r2 :: if A flies and A lays eggs then A isa bird.
r3 :: if A isa bird and A swims then A isa duck.
askable(_ has _, 'Animal' has 'Something').
askable(_ flies).
main :- N :: if C then tom isa K, writeq(N :: if C then tom isa K), nl, fail.
main :- askable(x flies), askable(_, Q), write(Q), nl.
