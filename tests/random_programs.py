"""Seeded random programs."""

from random import Random

ARITIES = {"p": 1, "q": 2, "r": 2, "s": 3, "t": 0}


class Writer:
    """Writes programs that use every construct which the compiler treats in its own way."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.numeric = self.random.random() < 0.4

    def pick(self, *choices):
        return self.random.choice(choices)

    def variable(self):
        return self.pick("X", "X", "Y", "Y", "Z", "W", "_", "_L")

    def constant(self):
        return self.pick("0", "1", "2", "-3") if self.numeric else self.pick("a", "b", "1", "[]")

    def term(self, depth=2):
        roll = self.random.random()
        if roll < 0.5:
            return self.variable()
        if roll < 0.78 or not depth or (self.numeric and roll < 0.97):
            return self.constant()
        one, two = self.term(depth - 1), self.term(depth - 1)
        return self.pick(f"[{one}|{two}]", f"[{one},{two}]", f"f({one})", f"f({one},{two})", "1.0")

    def expression(self):
        one, two = (self.pick("X", "Y", "1", "2", "0") for _ in range(2))
        return self.pick(one, one, f"{one} {self.pick('+', '-', '*', '//', 'mod', '/')} {two}")

    def atom(self, name=None, argument=None):
        name = name or self.pick(*ARITIES)
        arguments = [(argument or self.term)() for _ in range(ARITIES[name])]
        return f"{name}({','.join(arguments)})" if arguments else name

    def goal(self, depth=2):
        roll = self.random.random()
        if self.numeric and self.random.random() < 0.3:
            comparison = (
                f"{self.expression()} {self.pick('<', '>=', '=<', '=:=')} {self.expression()}"
            )
            return self.pick(comparison, f"{self.term(0)} is {self.expression()}")
        if roll < 0.5 or not depth:
            return self.atom()
        if roll < 0.7:
            return f"{self.term()} {self.pick('=', '=', chr(92) + '=', '==')} {self.term()}"
        one, two, three = (self.body(depth - 1) for _ in range(3))
        return self.pick(
            f"~({one})",
            f"~{self.atom()}",
            f"~{self.atom()}",
            f"({one} ; {two})",
            f"({one} -> {two} ; {three})",
            f"({one} -> {two})",
            f"(X = {self.term()} -> {one} ; Y \\= {self.term()} -> {two} ; {three})",
            f"once(({one}))",
            f"call(({one}))",
            f"call(q({self.term()}), {self.term()})",
            f"findall({self.term()}, ({one}), {self.term()})",
            f"member({self.term()}, [{self.term()}, {self.constant()}])",
            f"between(0, 1, {self.pick('X', 'Y', '_')})",
        )

    def body(self, depth=2):
        return " & ".join(self.goal(depth) for _ in range(self.pick(1, 1, 2, 2, 3)))

    def predicate(self, name):
        style = self.random.random()
        if style < 0.12:
            return [self.atom(name, self.constant) for _ in range(self.pick(3, 8))]
        if style < 0.3 and name == "s":
            return [f"s(X,Y,[{self.term()}|{self.term()}])", "s(X,Y,[_|T]) <- s(X,Y,T)"]
        argument = (lambda: f"g({self.term(0)},[{self.term(1)}])") if style < 0.2 else None
        count = 50 if style > 0.98 else self.pick(1, 2, 2, 3, 4, 5)
        heads = [self.atom(name, argument) for _ in range(count)]
        return [
            head if self.random.random() < 0.55 else f"{head} <- {self.body()}" for head in heads
        ]

    def program(self):
        clauses = [clause for name in ARITIES for clause in self.predicate(name)]
        if self.random.random() < 0.1:
            clauses.append(f"deterministic {self.atom('q')}")
        if self.random.random() < 0.1:
            clauses += [f"assumable {self.atom('r')}" for _ in range(2)]
        return "".join(f"{clause}.\n" for clause in clauses)

    def query(self):
        return self.pick(self.atom(), self.atom(), self.body())
