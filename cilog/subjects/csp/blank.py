"""A constraint problem as it is set: the network, with every domain whole."""

from cilog.engine.run import Context
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import Mark, Part, Scene
from cilog.subjects.csp.network_view import NetworkDiagram, constraint_text, values_text
from cilog.subjects.csp.problem import Problem

MAX_CONSTRAINTS = 20


def network_blank(problem: Problem, hints: DrawingHints) -> Scene:
    """Return a scene of one step."""
    numbers = {variable: number for number, variable in enumerate(problem.domains)}
    diagram = NetworkDiagram("", [*numbers], "", hints)
    for constraint in problem.constraints:
        diagram.add_constraint(
            constraint_text(constraint), map(numbers.__getitem__, constraint.variables)
        )
    scene = diagram.scene
    scene.step()
    parts: list[Part] = [*scene.nodes, *scene.edges]
    for part in parts:
        scene.mark(part, Mark.UNSEEN)
    for number, values in enumerate(problem.domains.values()):
        mark = Mark.GIVEN if len(values) == 1 else Mark.UNSEEN
        diagram.show_variable(number, mark, values_text(values), values)
    scene.tables, scene.legend = [], {}
    return scene


def problem_scene(problem: Problem, context: Context) -> Scene | None:
    """Return the network of a problem, unless that is too large to label in full."""
    if len(problem.constraints) > MAX_CONSTRAINTS:
        return None
    return network_blank(problem, DrawingHints(positions=context.relation("position", 1, 2)))
