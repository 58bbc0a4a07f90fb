"""Exact probabilities.

A query is first turned into a formula over independent choices, solving each subgoal once. The
formula is then compiled to a decision diagram, from which its probability is read in one pass.
"""
