"""Wires the parts into a knowledge base, for the prompt and for Python."""
