"""The list that `train --left-out` writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from phanloai.cli.output import Output
from phanloai.errors import InputError
from phanloai.output.formats import RECORD_FORMATS, Field, Record, format_of, write_records
from phanloai.sources.article import Article

if TYPE_CHECKING:
    from phanloai.model.left_out import LeftOut

_FIELDS = (Field("id"), Field("label"), Field("reason"))


class LeftOutList:
    """The articles that could not be read, or could not be learnt from, in the order of the input."""

    def __init__(self, path: str | None) -> None:
        self.output = Output(path, format_of(path, RECORD_FORMATS) if path else "")
        self._records: list[Record] = []
        self._examples: list[Record] = []

    def add_article(self, article: Article) -> None:
        self._records.append({"id": article.id, "label": article.label, "reason": article.error and str(article.error)})
        if not article.error:
            self._examples.append(self._records[-1])

    def add_example(self, example: "LeftOut") -> None:
        self._examples[example.position]["reason"] = example.reason

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Write the list after training, and also if too few articles were left to train on: it then shows why."""
        try:
            yield
        except InputError:
            self._write()
            raise
        self._write()

    def _write(self) -> None:
        if self.output.path:
            with self.output.open() as stream:
                write_records(stream, self.output.format, _FIELDS, (one for one in self._records if one["reason"]))
