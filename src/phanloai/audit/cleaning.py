"""A cleaned copy of an audited corpus."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from phanloai.atomic import replacing, writing
from phanloai.audit.cleaned_records import label_cell, with_label, write_articles
from phanloai.audit.findings import UNUSABLE, Audit
from phanloai.drafts import temporary_folder
from phanloai.errors import OutputError, SettingsError
from phanloai.output.formats import RECORD_FORMATS, format_of
from phanloai.output.sorting import Sorter
from phanloai.sources.article import Article
from phanloai.sources.files import is_inside
from phanloai.topics import TopicRegistry

WRONG_LABELS = ("drop", "relabel", "keep")
MIN_CONFIDENCE = 0.5
_FOLDERS = "folders"


class Cleaned(NamedTuple):
    articles: list[Article]
    dropped: dict[str, int]
    """How many articles, by problem."""
    relabelled: int
    actions: list[str]
    """For each of the audit's findings, what became of its article: "dropped", "relabelled" or "kept"."""


def clean(audit: Audit, wrong_labels: str = "drop", min_confidence: float = MIN_CONFIDENCE) -> Cleaned:
    """The articles without the unusable ones and the copies. A label counts as wrong from `min_confidence` up."""
    if wrong_labels not in WRONG_LABELS:
        raise SettingsError(f"wrong_labels cannot be {wrong_labels!r}. Choose from: {', '.join(WRONG_LABELS)}.")
    dropped: dict[int | None, str] = dict.fromkeys(audit.redundant, "copy")
    relabelled: dict[int | None, str | None] = {}
    for place, finding in zip(audit.places, audit.findings, strict=True):
        is_wrong = finding.problem == "label" and (finding.confidence or 0) >= min_confidence and place not in dropped
        if finding.problem in UNUSABLE or (is_wrong and wrong_labels == "drop"):
            dropped[place] = finding.problem
        elif is_wrong and wrong_labels == "relabel":
            relabelled[place] = finding.suggested
    cells = {article.label: cell for article in reversed(audit.articles) if (cell := label_cell(article)) is not None}
    articles = [
        with_label(article, label, cells.get(label, label)) if (label := relabelled.get(place)) else article
        for place, article in enumerate(audit.articles)
        if place not in dropped
    ]
    actions = ["dropped" if one in dropped else "relabelled" if one in relabelled else "kept" for one in audit.places]
    return Cleaned(articles, dict(Counter(dropped.values()).most_common()), len(relabelled), actions)


def check_destination(path: str | os.PathLike[str], corpus: Iterable[str] = ()) -> str:
    """The format that `path` asks for. OutputError if anything is there already, or it lies in a folder of `corpus`."""
    if path == "" or path == "-":
        raise OutputError("A cleaned copy needs a name. Give a new folder, or a file such as clean.csv.")
    chosen, target = format_of(os.fspath(path), RECORD_FORMATS, _FOLDERS), Path(os.path.realpath(path))
    with writing(path):
        if os.path.lexists(path) and not (chosen == _FOLDERS and target.is_dir() and not any(target.iterdir())):
            raise OutputError(
                f"Cannot write {path}: it exists, and a cleaned copy replaces nothing. Choose a new name."
            )
        check_outside(path, corpus)
    return chosen


def check_outside(path: str | os.PathLike[str], corpus: Iterable[str]) -> None:
    """OutputError if `path` lies in a folder of `corpus`, where the next command would read it as articles."""
    for folder in filter(os.path.isdir, corpus):
        if is_inside(path, folder):
            raise OutputError(f"Cannot write {path}: it is inside the corpus {folder}. Choose a place outside it.")


def write_corpus(articles: list[Article], path: str | os.PathLike[str]) -> None:
    """As records if the suffix of `path` names a format, and otherwise as a folder per topic. All of it, or nothing."""
    if (chosen := check_destination(path)) == _FOLDERS:
        _write_folders(articles, Path(os.path.realpath(path)))
        return
    with replacing(path) as stream:
        write_articles(stream, chosen, articles)


def _write_folders(articles: list[Article], target: Path) -> None:
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary_folder(target.parent) as draft:
            sorter = Sorter(draft / "corpus", TopicRegistry(dict.fromkeys(str(one.label) for one in articles)))
            for article in articles:
                sorter.place(article, str(article.label))
            if target.exists():
                target.rmdir()
            sorter.root.rename(target)
