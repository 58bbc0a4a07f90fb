"""Measurements of cilog beside other systems. Run `python -m benchmarks --help`."""
