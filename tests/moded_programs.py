"""Seeded random programs that are mostly well moded, and so reach direct code."""

from random import Random

# Each predicate's inputs, then its outputs: `n` is a number, `l` a list and `t` any term.
MODES = {"p": ("l", "l"), "q": ("nn", "n"), "r": ("tl", ""), "s": ("l", "tl"), "u": ("t", "t")}
MODES["w"] = ("ln", "n")


class ModedWriter:
    """Writes clauses in which each goal reads only variables that have values, with rare slips."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.is_prolog = seed % 2 == 1
        self.comma, self.neck = (", ", ":-") if self.is_prolog else (" & ", "<-")
        self.count = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def fresh(self, kind, known):
        self.count += 1
        known.append((kind, f"V{self.count}"))
        return known[-1][1]

    def value(self, kind, known, depth=2):
        if self.chance(0.015):
            return self.pick("_", "Free", "a", "1.0", "[]", "1+1")
        names = [name for other, name in known if kind in (other, "t")]
        if names and self.chance(0.75):
            return self.pick(*names, names[-1])
        if kind == "n":
            return self.pick("0", "1", "2", "3", "0", "1", "2", "3", "0.5", "1.0e308")
        one = self.value(self.pick("n", "n", "t"), known, depth - 1) if depth > 0 else "a"
        if kind == "l":
            return (
                f"[{one}|{self.value('l', known, depth - 1)}]"
                if depth > -1 and self.chance(0.75)
                else "[]"
            )
        return self.pick("a", "b", one, f"f({one})", f"g({one},1)")

    def pattern(self, kind, known):
        if self.chance(0.4):
            return self.fresh(kind, known)
        if self.chance(0.2):
            return self.value(kind, known, 0)
        if kind == "l" and self.chance(0.7):
            item = self.pattern("t", known) if self.chance(0.3) else self.fresh("n", known)
            return f"[{item}|{self.fresh('l', known)}]"
        if kind == "t" and self.chance(0.5):
            return f"f({self.fresh('t', known)})"
        return {"n": self.pick("0", "1"), "l": "[]", "t": self.pick("a", "1")}[kind]

    def call(self, known, name=None):
        name = name or self.pick(*MODES)
        inputs, outputs = MODES[name]
        arguments = [self.value(kind, known) for kind in inputs]
        output = self.pattern if self.chance(0.2) else self.fresh
        arguments += [output(kind, known) for kind in outputs]
        if self.chance(0.1):
            return f"call({name}({arguments[0]}), {', '.join(arguments[1:])})"
        return f"{name}({', '.join(arguments)})"

    def test(self, known):
        if self.chance(0.6):
            one, two = self.value("n", known), self.value("n", known)
            return f"{one} {self.pick('<', '=<', '>', '>=', '=:=', '=' + chr(92) + '=')} {two}"
        one, two = self.value("t", known), self.value("t", known)
        test = self.pick("integer", "atom", "nonvar", "compound", "number", "var")
        return self.pick(
            *(f"{one} {op} {two}" for op in ("=", "\\=", "==", "\\==", "@<")), f"{test}({one})"
        )

    def goal(self, known, depth, name):
        roll = self.random.random()
        if roll < 0.3:
            return self.call(known, name if self.chance(0.6) else None)
        if roll < 0.42:
            return self.test(known)
        if roll < 0.54:
            one, two = self.value("n", known), self.value("n", known)
            operation = self.pick("+", "-", "-", "*", "//", "mod", "/", "<<", ">>")
            function = self.pick("min", "max", "rem", "gcd", "atan2", "copysign")
            value = self.pick(
                *[f"{one} {operation} {two}"] * 4,
                f"{function}({one}, {two}) {operation} 2",
                f"{self.pick('sqrt', 'abs', 'truncate', 'sign')}({one} {operation} {two})",
            )
            return f"{self.fresh('n', known)} is {value}"
        if roll < 0.62 and self.is_prolog:
            return "!"
        if roll < 0.78 or not depth:
            return self.library(known)
        return self.control(known, depth - 1, name)

    def library(self, known):
        items, term, number = (self.value(kind, known) for kind in "ltn")
        forms = [
            ("n", f"member(%s, {items})"),
            ("n", f"length({items}, %s)"),
            ("n", f"between(0, {number}, %s)"),
            ("n", f"row({term}, %s)"),
            ("n", f"key({term}, %s)"),
            ("l", f"append({items}, [{term}], %s)"),
            ("l", f"append({items}, {self.value('l', known)}, %s)"),
            ("l", f"onto({self.value('l', known)}, {items}, %s)"),
            ("l", f"onto([{term}], {items}, %s)"),
            ("t", f"member(f(%s), [{term}, f(a)|{items}])"),
            ("l", f"onto([_|%s], _, {items})"),
            ("l", f"select(_, {items}, %s)"),
            ("l", f"msort({items}, %s)"),
            ("t", f"nth0({number}, {self.pick(items, '_')}, %s)"),
            ("l", f"length(%s, {number})"),
            ("t", f"arg({number}, {items}, %s)"),
            ("l", f"{items} =.. %s"),
            ("t", f"few(%s, {self.pick(number, '_')})"),
            ("t", f"part({self.pick(term, f'f({term})', f'g({term},_)')}, %s)"),
            ("t", f"loose({self.pick(term, '_')}, %s, {self.pick(term, items, '_')})"),
            ("t", f"loose(f(%s), {self.pick(term, '_')}, {self.pick(term, items)})"),
            ("t", f"same(f(%s), {self.pick(term, f'f({term})')})"),
            ("t", f"either(f(%s), f(_), [f({term}), f(b), _|{items}])"),
            ("l", f"maplist(u, {items}, %s)"),
            ("l", f"include(q({number}, 1), {items}, %s)"),
            ("t", f"functor(%s, f, {number})"),
            ("t", f"%s = {term}"),
            ("t", f"functor({term}, %s, _)"),
            ("t", f"arg({number}, g({term}, b), %s)"),
            ("t", f"{term} =.. [_, %s]"),
            ("t", f"%s =.. [f, {term}]"),
            ("t", f"memberchk(%s, {items})"),
        ]
        kind, form = self.pick(*forms)
        return form % (self.fresh(kind, known) if self.chance(0.9) else self.value(kind, known))

    def control(self, known, depth, name):
        inner, other = list(known), list(known)
        condition = self.test(inner) if self.chance(0.5) else self.body(inner, depth, None, 2)
        then, otherwise = self.body(inner, depth, name, 2), self.body(other, depth, name, 2)
        found, default = self.value("l", inner), self.value("l", other)
        if self.chance(0.25):
            call = self.call(list(known), "r")
            sign = "\\+" if self.is_prolog else "~"
            always = f"forall(({condition}), ({then}))"
            return self.pick(f"{sign} {call}", f"{sign} ({condition})", always)
        hidden = "".join(f"{name}^" for _, name in inner[len(known) :] if self.chance(0.9))
        result = self.fresh("l", known)
        then = f"{then}{self.comma}{result} = {found}"
        otherwise = f"{otherwise}{self.comma}{result} = {default}"
        return self.pick(
            f"({condition} -> {then} ; {otherwise})",
            f"({condition} -> {then} ; {otherwise})",
            f"({condition}{self.comma}{then} ; {otherwise})",
            f"once(({condition}{self.comma}{then}))",
            f"findall({found}, ({condition}), {result})",
            f"{self.pick('bagof', 'setof')}({found}, {hidden}({condition}), {result})",
        )

    def body(self, known, depth, name, most=3):
        goals = range(self.random.randint(1, most))
        return self.comma.join(self.goal(known, depth, name) for _ in goals)

    def predicate(self, name):
        inputs, outputs = MODES[name]
        clauses, head, shared = [], None, []
        for _ in range(self.pick(1, 2, 2, 3, 3, 4)):
            if head is None or self.chance(0.6):
                shared = []
                head = [self.pattern(kind, shared) for kind in inputs]
                one, two = self.value("n", shared), self.value("n", shared)
                twice = f"member({self.value('t', shared)}, [a, 1, a, 0, 1, []])"
                probe = self.pick(self.call(list(shared), "r"), f"({self.test(shared)})", twice)
            known = list(shared)
            goals = [f"{one} {self.pick('<', '>=', '>', '=<', '=')} {two}"] * self.chance(0.4)
            if self.chance(0.3):  # a goal in one clause, and its negation in another
                sign = "\\+ " if self.is_prolog else "~"
                goals = [self.pick("", sign) + probe]
            goals += [self.body(known, 1, name)] if self.chance(0.6) else []
            whole = f"{name}({', '.join(head + [self.value(kind, known) for kind in outputs])})"
            clauses.append(f"{whole} {self.neck} {self.comma.join(goals)}" if goals else whole)
        return clauses

    def program(self):
        clauses = [clause for name in MODES for clause in self.predicate(name)]
        clauses += ["onto(B, [], B)", f"onto(B, [H|T], [H|R]) {self.neck} onto(B, T, R)"]
        keys = ("0", "1", "2", "3", "a", "b", "f(a)", "[]")
        clauses += [f"row({self.pick(*keys)}, {n % 3})" for n in range(8)]
        clauses += [f"key({key}, {n % 3})" for n, key in enumerate(keys)]
        clauses += [f"few({self.pick(*keys)}, {self.pick(*keys[:4])})" for _ in range(3)]
        clauses += [f"either(A, B, L) {self.neck} next({two}, L)" for two in ("A, B", "B, A")]
        clauses += ["next(A, B, [B, A|_])", f"next(A, B, [_|L]) {self.neck} next(A, B, L)"]
        shapes = ("X", "Y", "_", "a", "1", "f(X)", "g(X,Y)", "[X|Y]", "[]")
        clauses += ["same(X, X)", f"part({self.pick(*shapes)}, {self.pick('X', 'Y', 'f(X)')})"]
        clauses += [f"loose({', '.join(self.random.choices(shapes, k=3))})" for _ in range(3)]
        clauses = [":- dynamic row/2, key/2"] * (self.is_prolog and self.chance(0.3)) + clauses
        return "".join(f"{clause}.\n" for clause in clauses)

    def query(self):
        known, before = [], []
        if self.chance(0.3):  # values that are behind bound variables, or not there yet
            self.fresh("n", known)
            term = f"[{known[0][1]},1]"
            before = [f"{self.fresh('l', known)} = {term}"]
            before += [f"{known[0][1]} = 2"] * self.chance(0.7)
        form = self.pick("{}", "{}", "call({})")  # which makes real variables of the outputs
        calls = [form.format(self.call(known)) for _ in range(self.pick(1, 1, 2))]
        return " & ".join(before + calls)


GUARDS = [
    ("twice(X)", "~twice(X)"),
    ("member(Y,[0,X,0])", "~member(Y,[0,X,0])"),
    ("once_only(Y)", "~once_only(Y)"),
    ("tree(X)", "~tree(X)"),
    ("X < Y", "X >= Y"),
    ("X = 1", "X \\= 1"),
    ("X = Y", "~(X = Y)"),
    ("key(f(X,Y),K) & K > 0", "key(f(X,Y),K) & K =< 0"),
]
ENDINGS = ["true", "true", "twice(Y)", "X > 0 & Z is X-1 & p(Z,Y,_)", "(X = 0 ; Y = 0)"]


def guarded_program(random, is_prolog):
    """Return a predicate whose clauses begin with a few tests, or their opposites, in any order."""
    pairs = random.sample(GUARDS, 2)
    clauses = []
    for number in range(random.randint(2, 4)):
        goals = [random.choice(pair) for pair in pairs if random.random() < 0.75]
        goals += ["!"] * (is_prolog and random.random() < 0.2) + [random.choice(ENDINGS)]
        clauses.append(f"p(X,Y,{number}) <- {' & '.join(goals)}.")
    program = """
        twice(X) <- member(X,[1,2,1]). once_only(Y) <- Y > 1. key(f(A,_),A).
        tree(0). tree(N) <- N > 0 & N < 2 & M is N-1 & tree(M) & tree(M). tree(1).
        pair(X,Y) <- member(X,[0,1,2]) & member(Y,[0,1,2]).
        some(X,Y,R) <- pair(X,Y) & p(X,Y,R).
        every(L) <- findall(X-Y-R, (pair(X,Y) & p(X,Y,R)), L).
        firsts(L) <- findall(X-Y-R, (pair(X,Y) & once(p(X,Y,R))), L).
    """ + "\n".join(clauses)
    if is_prolog:
        return program.replace("<-", ":-").replace("&", ",").replace("~", "\\+ ")
    return program
