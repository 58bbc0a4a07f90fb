"""Exercises: questions with keys, and the marking of hand traces."""
