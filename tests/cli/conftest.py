import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from phanloai.cli import main


@pytest.fixture(scope="session")
def phanloai():
    """Runs the command in this process."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False, prog_name="phanloai")

    return run


@pytest.fixture(scope="session")
def start():
    """Starts the command as a process of its own."""

    def popen(*arguments, env=None, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "phanloai", *map(str, arguments)]
        return subprocess.Popen(command, env=os.environ | (env or {}), **streams | options)

    return popen


@pytest.fixture(scope="session")
def model_file(phanloai, sample, tmp_path_factory):
    """A model trained on the sample."""
    path = tmp_path_factory.mktemp("model") / "sample.model"
    result = phanloai("train", sample, "-o", path)
    assert result.exit_code == 0, result.stderr
    return path
