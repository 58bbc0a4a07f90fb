"""Turns what algorithms report into text and pictures."""
