"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CTRWH = Path(sys.executable).with_name("ctrwh")
# Linux counts a child's peak memory from its parent's, so a fresh, small interpreter starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
start_time = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start_time
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(code)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float  # Peak resident memory.

    def __add__(self, later: Cost) -> Cost:
        peak = max(self.gigabytes, later.gigabytes)
        return Cost(self.seconds + later.seconds, self.cpu_seconds + later.cpu_seconds, peak)

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} s of CPU, {self.gigabytes:.2f} GB)"


def measure_command(*command: object, directory: Path | None = None) -> Cost:
    """Run a command to its end, which must be a success."""
    os.sync()  # It should not pay for what earlier commands wrote.
    with tempfile.NamedTemporaryFile("r") as result_file:
        launch = [sys.executable, "-S", "-c", LAUNCHER, result_file.name, *map(str, command)]
        result = subprocess.run(launch, cwd=directory, capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
        seconds, cpu_seconds, kilobytes = map(float, result_file.read().split())
    return Cost(seconds, cpu_seconds, kilobytes * 1024 / 1e9)


def get_median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def measure_seconds(function, *arguments, **options) -> float:
    start_time = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start_time
