"""Constraint satisfaction over finite domains. Start with `solver.Solver`."""
