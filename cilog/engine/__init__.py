"""Stores clauses and proves queries."""
