"""Assumables, nogoods, minimal explanations and diagnoses."""
