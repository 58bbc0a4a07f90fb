"""Lets `python -m cilog` stand for `cilog`."""

import sys

from cilog.terminal.cli import main

if __name__ == "__main__":
    sys.exit(main())
