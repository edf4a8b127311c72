"""A trained table model."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from phanloai.table.file import read_model, write_model
from phanloai.table.naive_bayes import NaiveBayes
from phanloai.table.prediction import Predictions
from phanloai.table.reading import from_records
from phanloai.table.table import Table


class TableModel(NaiveBayes):
    """Made by `table.train` or `table.load`."""

    def predict(self, cases: Table | Iterable[Mapping[str, Any]]) -> Predictions:
        """Label a table, or dicts of column and value. InputError for a missing column or an ambiguous number."""
        return Predictions(self, cases if isinstance(cases, Table) else from_records(cases))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write atomically. The same model gives the same bytes."""
        write_model(path, self)


def load(path: str | os.PathLike[str]) -> TableModel:
    """The model that `save` or `phanloai table train` wrote, or ModelError."""
    return TableModel(**vars(read_model(path)))
