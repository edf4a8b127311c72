"""Ids for the scored articles: each is unique, and the same in every run on the same corpus."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from phanloai.evaluation.splits import Labelled
from phanloai.progress import log
from phanloai.strings import some_of, tidy, well_formed

_PADDED_NUMBER = re.compile(r"^0*([0-9]+?)(?:\.0)?$")


class ArticleIds:
    """`ids` has one for each article. `paths` are those that the articles were read from.

    An id that holds a path starts below the corpus's folder, so it does not depend on how that was typed. Articles
    that share an id get #1, #2 and so on after it.
    """

    def __init__(self, articles: Labelled, paths: Sequence[str]) -> None:
        self._as_read = [well_formed(str(name)) for name, _ in articles.names]
        self.ids = _without_folder(self._as_read, paths)
        places = defaultdict(list)
        for place, name in enumerate(self.ids):
            places[tidy(name)].append(place)
        if shared := [name for name, same in places.items() if len(same) > 1]:
            log.warning("Some articles share an id, so #1, #2 and so on are added to these: %s.", some_of(shared, 5))
            digests = articles.corpus.digests
            for name in shared:
                free = (one for number in range(1, len(self.ids) + 1) if (one := f"{name}#{number}") not in places)
                for place in sorted(places[name], key=lambda place: (digests[place], articles.labels[place])):
                    self.ids[place] = next(free)

    def find(self, spelling: str) -> int | None:
        """The article's place. Its id may also be as `classify` gives it, or as a spreadsheet has saved it."""
        exact, loose = self._places
        return exact.get(tidy(spelling), loose.get(_loosely(spelling)))

    @cached_property
    def _places(self) -> tuple[dict[str, int], dict[str, int]]:
        pairs = {(_loosely(name), place) for names in (self.ids, self._as_read) for place, name in enumerate(names)}
        uses = Counter(key for key, _ in pairs)
        exact = {tidy(name): place for place, name in enumerate(self.ids)}
        return exact, {key: place for key, place in pairs if uses[key] == 1}


def _loosely(name: str) -> str:
    """Without the apostrophe that keeps CSV free of formulas, or the zeros that a spreadsheet drops."""
    return _PADDED_NUMBER.sub(r"\1", tidy(name.lstrip("'")).replace("\\", "/").removeprefix("./"))


def _without_folder(names: list[str], paths: Sequence[str]) -> list[str]:
    """A file's id is its path, and a record without an id of its own is called PATH:LINE."""
    files = {well_formed(path): Path(os.path.abspath(path)) for path in paths if path != "-"}  # noqa: PTH100
    folders = [file if file.is_dir() else file.parent for file in files.values()]
    if len({folder.anchor for folder in folders}) != 1:  # none, or on several drives
        return list(names)
    root = os.path.commonpath(folders)
    below = {typed: "" if str(file) == root else file.relative_to(root).as_posix() for typed, file in files.items()}

    def shortened(name: str) -> str:
        for end in (len(name), *(place for mark in re.finditer(r"[/\\:]", name) for place in mark.span())):
            if (start := below.get(name[:end])) is not None:
                rest = name[end:].replace(os.sep, "/")
                return (start + rest if rest[:1] in "/:" else f"{start}/{rest}").lstrip("/") or name
        return name

    return list(map(shortened, names))
