"""All that the table page shows of one upload under one set of choices."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from phanloai import table
from phanloai.errors import InputError, SettingsError
from phanloai.web.uploads import Upload

if TYPE_CHECKING:
    from phanloai.table.evaluation import Evaluation
    from phanloai.table.kinds import Kind
    from phanloai.table.model import TableModel
    from phanloai.table.table import Table


class Choices(NamedTuple):
    target: str | None
    kinds: tuple[tuple[str, str], ...]
    smoothing: str
    sheet: str | None
    decimal: str | None


@dataclass
class Study:
    """As far as it got. `error` says what stopped it, beside the controls that can mend that."""

    table: "Table | None" = None
    target: str | None = None
    kinds: "list[Kind]" = field(default_factory=list)
    model: "TableModel | None" = None
    evaluation: "Evaluation | None" = None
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
    """Choices made for another sheet, or for the column that is now the target, are passed over."""
    wanted = [choices.target] if choices.target else []
    found.table = rows = table.read(upload.data, wanted, name=upload.name, sheet=choices.sheet, decimal=choices.decimal)
    found.target = target = choices.target if choices.target in rows.cells else None
    kinds = {name: kind for name, kind in choices.kinds if name in rows.cells and name != target}
    found.kinds = table.infer_kinds(rows, target, kinds)
    if target:
        try:
            smoothing = float(choices.smoothing.replace(",", "."))
        except ValueError:
            raise SettingsError("The smoothing must be a number, such as 1, or 0 for none.") from None
        found.model = table.train(rows, target, kinds, smoothing)
        found.evaluation = table.cross_validate(rows, target, kinds, smoothing)
