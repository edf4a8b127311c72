"""Naive Bayes on a spreadsheet. docs/table.md shows these names at work."""

from phanloai.table.evaluation import cross_validate, evaluate
from phanloai.table.kinds import infer_kinds
from phanloai.table.model import TableModel, load
from phanloai.table.reading import from_records, read
from phanloai.table.table import Table
from phanloai.table.target import likely_target, target_warning
from phanloai.table.training import train
from phanloai.table.writing import save_predictions

__all__ = [
    "Table",
    "TableModel",
    "cross_validate",
    "evaluate",
    "from_records",
    "infer_kinds",
    "likely_target",
    "load",
    "read",
    "save_predictions",
    "target_warning",
    "train",
]
