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

    def predict(self, cases: Table | Iterable[Mapping[str, Any]], *, extrapolate: bool = False) -> Predictions:
        """Label a table, or dicts of column and value. InputError for a missing column or an ambiguous number.

        A row with a number far outside the training range gets a label only with `extrapolate`.
        """
        return Predictions(self, cases if isinstance(cases, Table) else from_records(cases), extrapolate)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write atomically. The same model gives the same bytes."""
        write_model(path, self)


def load(path: str | os.PathLike[str]) -> TableModel:
    """The model that `save` or `phanloai table train` wrote, or ModelError."""
    return TableModel(**vars(read_model(path)))
