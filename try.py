"""Set up phanloai in .venv, then label the sample (`python3 try.py`) or run the tests (`python3 try.py test`)."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments):
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(status)


def main(arguments):
    testing = arguments[:1] == ["test"]
    if arguments and not testing:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("phanloai needs Python 3.11 or later.")
    print("Installing phanloai and its libraries into .venv", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", ".[test]" if testing else ".")
    python("-m", *(("pytest", *arguments[1:]) if testing else ("phanloai", "classify", "corpus/sample")))


if __name__ == "__main__":
    main(sys.argv[1:])
