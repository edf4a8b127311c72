"""What `classify` does beside writing records: counting for its summary, and sorting into folders."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from phanloai.cli.console import counted
from phanloai.cli.inputs import Inputs
from phanloai.model.prediction import Prediction
from phanloai.output.records import is_doubtful
from phanloai.output.sorting import Sorter
from phanloai.sources.article import Article
from phanloai.topics import TopicRegistry

Result = tuple[Article, Prediction]


class Labelling:
    """Counts each result, and copies its article into a folder, before the result is written."""

    def __init__(
        self, inputs: Inputs, topics: TopicRegistry, min_confidence: float | None, sort_into: str | None
    ) -> None:
        self.inputs = inputs
        self.min_confidence = min_confidence
        self.sorter = None if sort_into is None else Sorter(sort_into, topics)
        self.no_topic = self.doubtful = 0

    def folders(self) -> list[str | Path]:
        """Where the copies go."""
        return [self.sorter.root, self.sorter.doubtful, *self.sorter.folders.values()] if self.sorter else []

    def watch(self, results: Iterable[Result], name_failures: bool) -> Iterator[Result]:
        for result in results:
            article, prediction = result
            if article.error:
                self.inputs.fail(article, quietly=not name_failures)
            else:
                self.inputs.done += 1
                if prediction.topic is None:
                    self.no_topic += 1
                else:
                    doubtful = self.min_confidence is not None and is_doubtful(prediction, self.min_confidence)
                    self.doubtful += doubtful
                    if self.sorter:
                        self.sorter.place(article, prediction.topic, doubtful)
            yield result

    def summary(self) -> Iterator[str]:
        yield f"Labelled {counted(self.inputs.done - self.no_topic, 'article')}."
        if self.doubtful:
            yield f"{counted(self.doubtful, 'is', 'are')} doubtful (below {self.min_confidence:g})."
        if self.no_topic:
            yield f"{self.no_topic:,} got no topic."
        if self.sorter:
            there = self.sorter.already_there
            again = f"; {counted(there, 'was', 'were')} there already" if there else ""
            yield f"Copied {self.sorter.copied:,} into {self.sorter.root}{again}."
