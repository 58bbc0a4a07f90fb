"""Path search over callables and hashable nodes. Start with `solver.Search`."""
