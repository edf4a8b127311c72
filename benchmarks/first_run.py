"""The first `classify --text`, with an empty cache: `python -m benchmarks.first_run [PYTHON]`.

PYTHON is that of an environment with another version of phanloai, which is then timed in turn with this one.
"""

import os
import sys
import tempfile
from unittest import mock

from benchmarks.process import run
from benchmarks.speed import HEADLINE, describe


def with_empty_cache(python, *arguments):
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, PHANLOAI_CACHE=cache):
        return run(python, "-m", "phanloai", *arguments)


def main(others, repeats=5):
    pythons = [sys.executable, *others]
    runs = [[with_empty_cache(python, "classify", "--text", HEADLINE) for python in pythons] for _ in range(repeats)]
    for python, its_runs in zip(pythons, zip(*runs, strict=True), strict=True):
        print(f"the first classify with {python}: {describe(its_runs)}")
    print(f"prepare: {describe([with_empty_cache(sys.executable, 'prepare')])}")


if __name__ == "__main__":
    main(sys.argv[1:])
