"""Stores clauses and proves queries. docs/architecture.md gives a reading order."""
