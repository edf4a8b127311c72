"""Timing a whole process, on Linux or macOS.

A child's peak memory is never reported below its parent's, so a small go-between, this file, starts the command.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PHANLOAI = (sys.executable, "-m", "phanloai")
PEERS = Path(__file__).parent / "peers"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    """The end of what it printed."""


def run(*command):
    """Wall time, CPU time and peak memory, with compiled bytecode allowed as in an ordinary install."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        words = [str(part) for part in command]
        failed = subprocess.call(
            [sys.executable, "-IS", __file__, *words], stdout=output, stderr=errors, env=environment
        )
        if failed:
            sys.exit(f"{' '.join(words)} failed:\n{_end(errors)}")
        return Run(*map(float, _end(errors).split()[-3:]), _end(output))


def _end(file):
    file.seek(max(0, file.tell() - 4096))
    return file.read().decode(errors="replace")


def _measure(command):
    """Run the command, add its figures to standard error, and return its exit status."""
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
    if not process.returncode:
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print("", seconds, usage.ru_utime + usage.ru_stime, megabytes, file=sys.stderr)
    return process.returncode


if __name__ == "__main__":
    sys.exit(_measure(sys.argv[1:]))
