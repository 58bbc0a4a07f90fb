"""Writes the functions for a predicate that is too large to compile clause by clause.

They look its clauses up in its indexes. Ground facts are matched as rows; any other clause is
compiled on its own when it is first reached.
"""

from collections.abc import Callable

from cilog.engine.compiled.code import Code, packed
from cilog.engine.compiled.functions import Names, Version
from cilog.engine.predicate import ArgumentIndex, Predicate
from cilog.terms.clause import Clause


def table_source(
    version: Version, predicate: Predicate, function_of: Callable[[Clause], object], names: Names
) -> str:
    code = Code(names.constant)
    _write_entry(code, version, predicate)
    code.line("")
    parameters = ", ".join(version.parameters)
    choicepoint = f"if row < end: push(({version.name}_rows, mark, rows, row, end, {parameters}))"
    with code.block(f"def {version.name}_rows(frame)"):
        code.line(f"_, mark, rows, row, end, {parameters} = frame")
        with code.block("while row < end"):
            code.extend(["clause = rows[row]", "row += 1"])
            with code.block("if not clause.is_row"):
                code.line(choicepoint)
                jump = names.jump(len(version.parameters))
                code.line(f"return ({jump}, {code.constant(function_of)}(clause), {parameters})")
            _write_row(code, version, choicepoint)
        code.line("return None")
    return "\n".join(code.lines)


def _write_entry(code: Code, version: Version, predicate: Predicate) -> None:
    inputs = version.inputs
    known = [f"a{p}" if p in inputs else "None" for p in range(version.procedure.arity)]
    lookup = f"{code.constant(predicate.candidates)}({packed(*known)})"
    with code.block(f"def {version.name}({', '.join(version.parameters)})"):
        if version.procedure.costs_depth:
            code.extend(["if not d: return cut_off()", "d -= 1"])
        code.extend(f"if type(a{p}) is Var: a{p} = deref(a{p})" for p in inputs)
        if len(inputs) == 1:
            _write_direct_lookup(code, version, predicate.index(inputs[0]))
        with code.block("else" if len(inputs) == 1 else None):
            code.line(f"rows = {lookup}")
        frame = packed("None", "len(trail)", "rows", "0", "len(rows)", *version.parameters)
        code.line(f"return {version.name}_rows({frame})")


def _write_direct_lookup(code: Code, version: Version, index: ArgumentIndex) -> None:
    """Look a constant up in the index itself. If that gives one row, it needs no matching."""
    value = f"a{index.position}"
    with code.block(f"if type({value}) in ATOMIC and not {code.constant(index.open)}"):
        code.line(f"rows = {code.constant(index.keyed)}.get({value}, ())")
        with code.block("if len(rows) == 1 and rows[0].is_row"):
            code.extend(f"a{p}[1] = rows[0].head[{p + 1}]" for p in sorted(version.outputs))
            code.line("return k")


def _write_row(code: Code, version: Version, choicepoint: str) -> None:
    if version.procedure.arity:
        columns = ", ".join(f"b{position}" for position in range(version.procedure.arity))
        code.line(f"_, {columns} = clause.head")
    tests = [
        f"(a{p} == b{p} if type(a{p}) in ATOMIC else unify(a{p}, b{p}, False))"
        for p in version.inputs
    ]
    with code.block(f"if {' and '.join(tests)}" if tests else None):
        code.line(choicepoint)
        code.extend(f"a{position}[1] = b{position}" for position in sorted(version.outputs))
        code.line("return k")
    if tests:
        code.line("if len(trail) > mark: undo(mark)")
