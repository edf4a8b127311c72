"""Timing a whole process. Keep the caller small: a child's peak memory is never reported below its parent's."""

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
    megabytes: float
    output: str
    """The end of what it printed."""


def run(*command):
    """Wall time and peak memory, with compiled bytecode allowed as in an ordinary install."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(process.args)} failed:\n{errors.read().decode()[-2000:]}")
        output.seek(max(0, output.tell() - 4096))
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Run(seconds, megabytes, output.read().decode(errors="replace"))
