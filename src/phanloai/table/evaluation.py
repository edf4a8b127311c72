"""How well a table model does, on a test table or by cross-validation."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from phanloai.errors import SettingsError
from phanloai.evaluation.metrics import Scores, score_codes
from phanloai.limits import MOST_LABELS, TABLE_FOLDS
from phanloai.model.folds import stratified_folds
from phanloai.strings import some_of, some_of_in_vietnamese
from phanloai.table.advice import TableError
from phanloai.table.gaps import Gap, labelled
from phanloai.table.kinds import Kind
from phanloai.table.model import TableModel
from phanloai.table.table import Table
from phanloai.table.training import examples, fit
from phanloai.table.values import key_of


class Evaluation(NamedTuple):
    scores: Scores
    kinds: list[Kind]
    gaps: list[Gap]
    folds: int | None
    """None for a test table."""
    unknown_labels: list[str]
    """Labels of the test table that the model cannot give."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data. The scores are named as in `phanloai evaluate`: an article is a row, and a topic a label."""
        return asdict(self.scores) | {
            "folds": self.folds,
            "unknown_labels": self.unknown_labels,
            "kinds": [kind._asdict() for kind in self.kinds],
            "left_out": [gap._asdict() for gap in self.gaps],
        }


def evaluate(model: TableModel, table: Table) -> Evaluation:
    """Score a model on rows whose labels are known."""
    table, truth, gaps = labelled(table, table.find(model.target))
    spellings = {key_of(label): label for label in model.labels}
    unknown = {key: label for key, label in zip(truth.keys, truth.spellings, strict=True) if key not in spellings}
    if len(unknown) == len(truth.keys) or len(unknown) > MOST_LABELS:
        raise TableError(
            f"{table.source}: the labels under {model.target!r} ({some_of(truth.spellings)}) are not the model's"
            f" ({some_of(model.labels)}). Spell them as in the training table.",
            f"{table.source}: các nhãn ở cột {model.target!r} không phải nhãn của mô hình"
            f" ({some_of_in_vietnamese(model.labels)}). Hãy viết chúng như trong bảng đã học.",
        )
    spellings |= unknown
    predictions = model.predict(table)
    scores = score_codes(truth.places_in(list(spellings))[truth.codes], predictions.codes, list(spellings.values()))
    gaps += [gap for gap in predictions.gaps if gap.column]  # `labelled` has named the whole rows
    return Evaluation(scores, model.kinds, gaps, None, list(unknown.values()))


def cross_validate(
    table: Table, target: str, kinds: Mapping[str, str] | None = None, smoothing: float = 1.0, folds: int = 5
) -> Evaluation:
    """Label each row with a model trained on the other folds. Folds are stratified, and the same in every run."""
    if not 2 <= folds <= TABLE_FOLDS:
        raise SettingsError(f"There cannot be {folds} folds. Give a number from 2 to {TABLE_FOLDS:,}.")
    found = examples(table, target, kinds)
    truth = found.labels.codes
    folds = min(folds, len(truth))
    fold_of, predicted = stratified_folds(truth, folds, seed=0), np.empty(len(truth), np.int64)
    for fold in range(folds):
        held_out = fold_of == fold
        rest = found.take(~held_out)
        model = fit(rest, smoothing)
        codes, _ = model.decide([one.prepare(found.columns[one.name].take(held_out)) for one in model.columns])
        predicted[held_out] = rest.labels.places_in(found.labels.keys)[codes]
    return Evaluation(score_codes(truth, predicted, found.labels.spellings), found.kinds, found.gaps, folds, [])
