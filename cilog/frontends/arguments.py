"""What the subcommands share in reading their arguments."""

import argparse
from collections.abc import Callable


def within(read: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    """Return an argparse type for a number in a range."""

    def number(text: str) -> float:
        if not least <= (value := read(text)) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most:,}")
        return value

    return number
