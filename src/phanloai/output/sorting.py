"""Copying articles into a folder per topic. Nothing is ever overwritten, and nothing is copied twice."""

import hashlib
import itertools
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from phanloai.atomic import writing
from phanloai.drafts import delete_abandoned, new_draft
from phanloai.errors import OutputError
from phanloai.file_names import safe_name
from phanloai.sources.article import Article
from phanloai.strings import utf8
from phanloai.topics import DOUBTFUL_FOLDER, TopicRegistry


class Sorter:
    """Puts each article in its topic's folder under `root`, and counts what it did."""

    def __init__(self, root: str | os.PathLike[str], topics: TopicRegistry) -> None:
        if root == "":
            raise OutputError("Cannot sort into an empty path. Name a folder.")
        self.root = Path(root)
        self.folders = {topic: self.root / name for topic, name in topics.folders().items()}
        self.doubtful = self.root / DOUBTFUL_FOLDER
        self.copied = self.already_there = 0
        self._made: set[Path] = set()
        with writing(root):
            self.root.mkdir(parents=True, exist_ok=True)
        for folder in (*self.folders.values(), self.doubtful):
            delete_abandoned(folder)

    def place(self, article: Article, topic: str, doubtful: bool = False) -> None:
        """Copy the article's file; write a record, which has no file of its own, as UTF-8 text."""
        folder = self.doubtful if doubtful else self.folders[topic]
        with writing(f"{article.id} into {folder}"):
            if folder not in self._made:
                folder.mkdir(exist_ok=True)
                self._made.add(folder)
            self._store(folder, *_contents(article))

    def _store(self, folder: Path, name: str, data: bytes, original: os.stat_result | None) -> None:
        for candidate in _names(name, data):
            target = folder / candidate
            if not os.path.lexists(target) and _create(target, data, original):
                self.copied += 1
                return
            if target.is_file() and target.stat().st_size == len(data) and target.read_bytes() == data:
                self.already_there += 1
                return


def _contents(article: Article) -> tuple[str, bytes, os.stat_result | None]:
    if article.path and (source := Path(article.path)).is_file():
        return source.name, source.read_bytes(), source.stat()
    return safe_name(str(article.id)).removesuffix(".txt") + ".txt", utf8(article.full_text), None


def _names(name: str, data: bytes) -> Iterator[str]:
    """The name itself, then names with a hash of the contents, so that a rerun finds its copy by the second try."""
    yield name
    own = Path(name)
    stem = f"{safe_name(own.stem)}-{hashlib.sha256(data).hexdigest()[:8]}"
    yield stem + own.suffix
    for number in itertools.count(2):
        yield f"{stem}-{number}{own.suffix}"


def _create(target: Path, data: bytes, original: os.stat_result | None) -> bool:
    """Create `target` atomically, with the original's times and permissions. False if the name is taken."""
    mode = (original.st_mode & 0o666) | stat.S_IWUSR if original else 0o666
    with new_draft(target.parent, mode) as draft:
        with draft.file as file:
            file.write(data)
        if original:
            os.utime(draft.path, ns=(original.st_atime_ns, original.st_mtime_ns))
        try:
            os.link(draft.path, target)
        except OSError:  # The name is taken, or the file system has no hard links, as on a USB stick.
            if os.path.lexists(target):
                return False
            draft.path.rename(target)
        return True
