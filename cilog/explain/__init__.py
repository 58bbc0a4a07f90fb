"""Explains proofs and failures, from runs of the interpreter."""
