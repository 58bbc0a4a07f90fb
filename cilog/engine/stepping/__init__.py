"""The plain engine: resolution one step at a time, keeping the proof.

It is the reference for the compiled engine, and the one that explanations replay a query on.
"""
