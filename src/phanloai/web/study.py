"""All that the table page shows of one upload under one set of choices."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from phanloai import table
from phanloai.errors import InputError, SettingsError
from phanloai.table.evaluation import Evaluation
from phanloai.table.kinds import Kind
from phanloai.table.training import parse_smoothing
from phanloai.web.uploads import Upload


class Choices(NamedTuple):
    target: str | None
    kinds: tuple[tuple[str, str], ...]
    smoothing: str
    sheet: str | None
    decimal: str | None


@dataclass
class Study:
    """As far as it got. `error` says what stopped it, beside the controls that can fix that."""

    rows: table.Table | None = None
    target: str | None = None
    kinds: list[Kind] = field(default_factory=list)
    model: table.TableModel | None = None
    evaluation: Evaluation | None = None
    error: str | None = None


@lru_cache(maxsize=2)
def study(upload: Upload, choices: Choices) -> Study:
    found = Study()
    try:
        _fill(found, upload, choices)
    except (InputError, SettingsError) as error:
        found.error = str(error)
    return found


def _fill(found: Study, upload: Upload, choices: Choices) -> None:
    """Choices made for another sheet, or for the column that is now the target, are ignored."""
    wanted = [choices.target] if choices.target else []
    found.rows = rows = table.read(upload.data, wanted, name=upload.name, sheet=choices.sheet, decimal=choices.decimal)
    found.target = target = choices.target if choices.target in rows.cells else None
    kinds = {name: kind for name, kind in choices.kinds if name in rows.cells and name != target}
    found.kinds = table.infer_kinds(rows, target, kinds)
    if target:
        smoothing = parse_smoothing(choices.smoothing)
        found.model = table.train(rows, target, kinds, smoothing)
        found.evaluation = table.cross_validate(rows, target, kinds, smoothing)
