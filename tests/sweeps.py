"""Splits a test's cases between the default run and the thorough one."""

import pytest


def slow(*values):
    """Return a case that only the thorough run has."""
    return pytest.param(*values, marks=pytest.mark.thorough)


def seeds_up_to(quick, thorough):
    """Return a case for each seed. The default run has only the first few."""
    return [*range(quick), *map(slow, range(quick, thorough))]
