"""Marking a hand trace of a search, a game search or a constraint solver."""
