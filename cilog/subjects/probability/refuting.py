"""How `ask` proves `~G` when G is uncertain: by assuming outcomes under which G fails."""

from collections.abc import Iterator

from cilog.engine.callbacks import Callbacks
from cilog.subjects.abduction.assumptions import Assumptions
from cilog.subjects.probability.diagram import NEVER, diagram_for
from cilog.subjects.probability.grounding import ground
from cilog.terms.model import Term


def refutations(negated: Term, assumed: Assumptions, callbacks: Callbacks) -> Iterator[Assumptions]:
    """Yield the disjoint ways to extend the assumptions so that a goal has no proof."""
    attempt = callbacks.attempt
    cut_offs = attempt.cut_offs
    (result,) = ground([("~", negated)], callbacks, None)
    holds, unfinished = result.holds, result.unfinished
    diagram = diagram_for([holds, unfinished])
    attempt.cut_offs = cut_offs + (diagram.node_for(unfinished) != NEVER)
    for world in diagram.worlds(diagram.node_for(holds)):
        if extended := assumed.restricted(world, attempt.journal.nogoods):
            yield extended
