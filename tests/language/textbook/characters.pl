special(0' ). special(0''). special(0'''). special(0'"). special(0'%). special(0'.). special(0',).
special(0'\t). special(0'\\). special(0'(). special(0'|).
main :- findall(C, special(C), L), write(L), nl,
    writeq(['don''t', 'a\nb', '\\', '', ' ', [], {}, 'hello world', aB, 'Ab', +, ;, !, ',', '|']), nl,
    write('50% /* not a comment */ \
joined'), nl, X is 0xff + 0b101 + 0o17 + 2'11 + 1_000, write(X), nl, writeq("say \"hi\""), nl,
    writeq([1.0e10, 2.5E-3, 1.0e100, -0.0, `hi`]), nl.
