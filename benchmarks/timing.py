"""Times cilog through its public API. Each measurement has a process of its own."""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.comparison import LEAST_SECONDS, MOST_SECONDS, Setting
from cilog import KnowledgeBase


def proof_cost(program: Path, bound: str, setting: Setting) -> tuple[float, float | None]:
    """Return the best CPU time for proving `bench`, and the megabytes that one proof takes."""
    seconds, megabytes = _in_new_process(setting, "prove", program, bound, setting.runs)
    return seconds, megabytes


def load_seconds(program: Path, goal: str, setting: Setting) -> float:
    """Return the CPU time for loading a program, after which `goal` must hold."""
    return _in_new_process(setting, "load", program, goal)[0]


def best_seconds(action: Callable[[], object], runs: int) -> float:
    """Return the least CPU time that the action takes."""
    return best_of(lambda: _seconds(action), runs)


def best_of(measure: Callable[[], float], runs: int) -> float:
    """Return the least of so many times: of more if they are short, and fewer if they are long."""
    times: list[float] = []
    while sum(times) < (MOST_SECONDS if len(times) < runs else LEAST_SECONDS):
        times.append(measure())
    return min(times)


def peak_megabytes() -> float | None:
    """Return this process's peak memory, on Linux. (getrusage would count its parent's too.)"""
    status = Path("/proc/self/status")
    peak = re.search(rb"VmHWM:\s*(\d+)", status.read_bytes()) if status.exists() else None
    return int(peak[1]) / 1024 if peak else None


def _in_new_process(setting: Setting, *arguments: object) -> list[float]:
    figures: list[float] = json.loads(setting.run(sys.executable, "-m", __name__, *arguments))
    return figures


def _seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _require(knowledge: KnowledgeBase, goal: str) -> None:
    if next(iter(knowledge.ask(goal)), None) is None:
        sys.exit(f"wrong result: {goal} has no answer")


def _prove(program: str, bound: str, runs: str) -> list[float | None]:
    knowledge = KnowledgeBase(bound=None if bound == "none" else "auto")
    knowledge.load(program)
    _require(knowledge, "bench")  # compiles the clauses and builds their indexes
    megabytes = peak_megabytes()
    return [best_seconds(lambda: _require(knowledge, "bench"), int(runs)), megabytes]


def _load(program: str, goal: str) -> list[float]:
    knowledge = KnowledgeBase()
    knowledge.tell("warm(X) <- warm(X).")  # building the parser is part of start-up
    seconds = _seconds(lambda: knowledge.load(program))
    _require(knowledge, goal)
    return [seconds]


if __name__ == "__main__":
    task, *words = sys.argv[1:]
    print(json.dumps(_prove(*words) if task == "prove" else _load(*words)))
