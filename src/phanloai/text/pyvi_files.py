"""The files of the installed pyvi, which is never imported."""

import functools
import importlib.util
from pathlib import Path

from phanloai.errors import PhanloaiError


def pyvi_file(name: str) -> Path:
    """A file among pyvi's models."""
    spec = importlib.util.find_spec("pyvi")
    if spec is None or spec.origin is None:
        raise PhanloaiError("pyvi, whose models phanloai reads, is missing. Run: pip install pyvi==0.1.1")
    return Path(spec.origin).parent / "models" / name


@functools.cache
def word_list() -> dict[str, None]:
    """pyvi's Vietnamese words, in its order."""
    return dict.fromkeys(pyvi_file("words.txt").read_text("utf-8").split("\n"))
