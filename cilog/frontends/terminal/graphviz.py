"""Runs Graphviz, where it is installed, to lay out a graph."""

SECONDS = 10


def run_graphviz(source: str) -> str | None:
    """Return the layout of a DOT graph in the `plain` format, or None if that fails."""
    import shutil
    import subprocess

    program = shutil.which("dot")
    if program is None:
        return None
    try:
        done = subprocess.run(
            [program, "-Tplain"], input=source.encode(), capture_output=True, timeout=SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace")
