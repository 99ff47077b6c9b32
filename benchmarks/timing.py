"""Timing whole commands. Peers take turns, so that a change in the machine's load reaches all of them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

VAULT = (sys.executable, "-E", "-P", "-m", "vault")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


class Contender(NamedTuple):
    argv: Sequence[str]
    before: Callable[[], object] = lambda: None  # not timed
    codes: Sequence[int] = (0, 1)


def cost(contender: Contender, folder: Path, *, cpu: bool = False) -> Cost:
    """With `cpu`, the time is the CPU time of the command and of all that it started."""
    contender.before()
    with tempfile.TemporaryFile() as complaints:
        started = time.perf_counter()
        process = subprocess.Popen(contender.argv, cwd=folder, stdout=subprocess.DEVNULL, stderr=complaints)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        complaints.seek(0)
        said = complaints.read().decode(errors="replace")
    if process.returncode not in contender.codes or "Traceback" in said:  # a crash is very fast
        sys.exit(f"{' '.join(contender.argv)} exited with {process.returncode} in {folder}: {said}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def race(contenders: Mapping[str, Contender], folder: Path, rounds: int, *, cpu: bool = False) -> dict[str, Cost]:
    """Each contender's median time and largest peak."""
    costs = [{name: cost(contender, folder, cpu=cpu) for name, contender in contenders.items()} for _ in range(rounds)]
    return {
        name: Cost(median(row[name].seconds for row in costs), max(row[name].megabytes for row in costs))
        for name in contenders
    }


def git(folder: Path, *args: str) -> str:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost", "-c", "gc.auto=0")
    return subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--no-verify", "-m", "Start")
    git(folder, "repack", "-adq")
