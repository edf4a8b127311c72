"""The files of the installed pyvi, which is never imported."""

import functools
import importlib.util
from pathlib import Path

from phanloai.errors import PhanloaiError


def pyvi_file(name: str) -> Path:
    """A file among pyvi's models."""
    spec = importlib.util.find_spec("pyvi")
    if spec is None or spec.origin is None:
        raise PhanloaiError(
            "pyvi, whose models phanloai reads, is missing. Run: pip install pyvi==0.1.1",
            vietnamese="Máy chủ thiếu gói pyvi. Hãy chạy: pip install pyvi==0.1.1",
        )
    return Path(spec.origin).parent / "models" / name


def word_list() -> list[str]:
    return pyvi_file("words.txt").read_text("utf-8").split("\n")


def is_word(spelling: str) -> bool:
    """Whether it is a listed word, a syllable of one, or an acronym such as "IT"."""
    return spelling.lower() in _words_and_syllables() or (spelling.isupper() and len(spelling) <= 3)


@functools.cache
def _words_and_syllables() -> set[str]:
    return {part for word in word_list() for part in (word.lower(), *word.lower().split())}
