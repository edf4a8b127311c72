"""Set up phanloai in .venv, then label a few articles (`python3 try.py`) or run the tests (`python3 try.py test`)."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ACTIVATE = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
ARTICLES = ["the-thao/01-nguoc-dong.txt", "kinh-doanh/04-gia-vang.txt", "xe/02-lai-thu-xe-dien.txt"]
DEMONSTRATION = ["phanloai", "classify", *(f"corpus/sample/{article}" for article in ARTICLES)]
NEXT_STEPS = f"""
phanloai is ready. In this folder, try:

  {ACTIVATE}
  phanloai classify --text "gia vang tang manh" --explain
  phanloai classify corpus/sample -o topics.xlsx
  phanloai --help

Then follow a guide. For Vietnamese, start at README.vi.md.

  docs/guides/analyst.md     a morning briefing on your own subjects
  docs/guides/student.md     a corpus, an audit and a comparison
  docs/guides/engineer.md    a folder, a data frame and a service"""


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
    if testing:
        python("-m", "pytest", *arguments[1:])
    else:
        python("-m", *DEMONSTRATION)
        print(NEXT_STEPS)


if __name__ == "__main__":
    main(sys.argv[1:])
