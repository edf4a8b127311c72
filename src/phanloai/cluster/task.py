"""What a worker does with one partition. It writes only a draft: the run that asked for it puts that in place."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from phanloai.atomic import replacing
from phanloai.cluster.partitions import Partition
from phanloai.errors import InputError
from phanloai.model.model import Model, article_batches
from phanloai.model.prediction import Prediction
from phanloai.output.predictions import write_predictions
from phanloai.sources.article import Article
from phanloai.sources.files import explain
from phanloai.sources.reader import Columns, read_articles
from phanloai.strings import well_formed


@dataclass(frozen=True)
class Recipe:
    """All that decides a result, apart from the partition."""

    version: str
    model: str
    text_column: str | None
    explain: bool
    min_confidence: float | None


@dataclass
class Receipt:
    """What a result was made from, and what it holds."""

    recipe: Recipe
    partition_sha256: str
    result_sha256: str = ""
    name: str | None = None
    """The partition's name, if the result's ids hold it."""
    labelled: int = 0
    no_topic: int = 0
    unread: int = 0
    first_unread: str | None = None
    """The id and reason of the first record that could not be read."""


@dataclass(frozen=True)
class Task:
    partition: Partition
    recipe: Recipe
    result: Path
    drafts: Path
    earlier: Receipt | None
    """The receipt of the result that is there, if it was made by this recipe."""

    def is_done(self) -> bool:
        """Whether the earlier result is current. Contents decide: a copy changes a date, and an edit may keep it."""
        try:
            return (
                self.earlier is not None
                and self.earlier.name in (None, well_formed(self.partition.name))
                and self.earlier.result_sha256 == _digest(self.result)
                and self.earlier.partition_sha256 == _digest(self.partition.path)
            )
        except OSError:
            return False


@dataclass(frozen=True)
class Draft:
    path: Path
    receipt: Receipt


@cache
def version() -> str:
    return metadata.version("phanloai")


def perform(task: Task, model: Model) -> Draft | None:
    """A new result, or None if the earlier one is current. PhanloaiError if the partition cannot be read whole."""
    recipe, partition = task.recipe, task.partition
    if recipe.version != version():
        raise InputError(f"A worker has phanloai {version()}, not {recipe.version}. Install the same on every machine.")
    if not task.drafts.is_dir():
        raise InputError(f"A worker cannot see {task.drafts}. Mount the folders at the same paths on every machine.")
    if task.is_done():
        return None
    path = task.drafts / os.urandom(8).hex()
    try:
        before = _state(partition.path)
        receipt = Receipt(recipe, _digest(partition.path))
        with replacing(path) as file:
            results = _counted(_classify(partition, recipe, model), partition, receipt)
            write_predictions(file, results, partition.output_format, model, recipe.explain, recipe.min_confidence)
        if _state(partition.path) != before:
            raise InputError("It changed while it was being read. Run again.")
        receipt.result_sha256 = _digest(path)
    except OSError as error:
        raise InputError(explain(error)) from error
    return Draft(path, receipt)


def _classify(partition: Partition, recipe: Recipe, model: Model) -> Iterator[tuple[Article, Prediction]]:
    """One batch at a time, for which the model starts no thread. The worker's own threads each have a partition."""
    articles = read_articles([partition.path], Columns(text=recipe.text_column))
    for batch in article_batches(articles):
        yield from model.classify_articles(batch, explain=recipe.explain)


def _counted(
    results: Iterator[tuple[Article, Prediction]], partition: Partition, receipt: Receipt
) -> Iterator[tuple[Article, Prediction]]:
    """`results`, with the ids that `classify` would give, and counted in `receipt`."""
    path, name = partition.path, well_formed(partition.name)
    for article, prediction in results:
        if isinstance(article.id, str) and article.id.startswith(path):
            if article.error and article.id == path:
                raise InputError(article.error)
            article.id, receipt.name = article.id.removeprefix(partition.base), name
        if article.error:
            receipt.unread += 1
            receipt.first_unread = receipt.first_unread or well_formed(f"{article.id}: {article.error}")
        elif prediction.topic is None:
            receipt.no_topic += 1
        else:
            receipt.labelled += 1
        yield article, prediction


def _digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _state(path: str) -> tuple[int, ...]:
    status = Path(path).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
