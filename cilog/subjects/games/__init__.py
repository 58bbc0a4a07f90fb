"""Game search over callables and hashable states. Start with `solver.GameSearch`."""
