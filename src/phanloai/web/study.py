"""All that the table page shows of one upload, a table or a saved model, under one set of choices."""

import io
import zipfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from phanloai import table
from phanloai.drafts import temporary_folder
from phanloai.errors import InputError, ModelError, PhanloaiError, SettingsError
from phanloai.model.container import HEADER
from phanloai.reasons import Reason
from phanloai.sources.sheet import Tab
from phanloai.sources.workbook import list_sheets
from phanloai.table.advice import TableError
from phanloai.table.evaluation import Evaluation
from phanloai.table.kinds import Kind
from phanloai.table.training import parse_smoothing
from phanloai.web.uploads import Upload


class Reading(NamedTuple):
    """How to read a file. The names are those of `table.read`, and of the page's controls."""

    sheet: str | None
    header: str | None
    rows: str | None
    keep: str | None
    decimal: str | None


class Choices(NamedTuple):
    target: str | None
    kinds: tuple[tuple[str, str], ...]
    smoothing: str
    reading: Reading


@dataclass
class Study:
    """The results of each step that succeeded. The page shows `error` beside the controls that can fix it."""

    is_saved_model: bool = False
    sheets: list[Tab] = field(default_factory=list)
    rows: table.Table | None = None
    target: str | None = None
    """The chosen one, or else the likely one."""
    target_warning: Reason | None = None
    numeric_columns: list[str] = field(default_factory=list)
    kinds: list[Kind] = field(default_factory=list)
    model: table.TableModel | None = None
    evaluation: Evaluation | None = None
    error: PhanloaiError | None = None


@lru_cache(maxsize=2)
def study(upload: Upload, choices: Choices) -> Study:
    found = Study(_is_model(upload), sheets_of(upload))
    try:
        if found.is_saved_model:
            found.model = _load_model(upload)
        else:
            _fill(found, upload, choices)
    except (InputError, SettingsError) as error:
        found.error = error
    return found


def read_upload(upload: Upload, columns: Collection[str], reading: Reading) -> table.Table:
    if _is_model(upload):
        raise TableError(
            f"{upload.name} is a model, not a table. To use it, upload it under “Another table”.",
            f"{upload.name} là một mô hình, không phải bảng. Muốn dùng nó, hãy tải lên ở mục “Bảng khác”.",
        )
    reading = reading if sheets_of(upload) else reading._replace(sheet=None)
    return table.read(upload.data, columns, name=upload.name, **reading._asdict())


def sheets_of(upload: Upload) -> list[Tab]:
    """Empty unless the upload is a workbook."""
    with suppress(InputError):
        return list_sheets(upload.data)
    return []


def _fill(found: Study, upload: Upload, choices: Choices) -> None:
    """Choices made for another sheet, or for the column that is now the target, are ignored."""
    found.rows = rows = read_upload(upload, [choices.target] if choices.target else [], choices.reading)
    is_chosen = choices.target in rows.cells
    found.target = target = choices.target if is_chosen else table.likely_target(rows)
    numeric = (kind.column for kind in table.infer_kinds(rows) if kind.kind == "numeric")
    found.numeric_columns = [column for column in numeric if table.target_warning(rows, column)]
    found.target_warning = table.target_warning(rows, target) if target else None
    kinds = {name: kind for name, kind in choices.kinds if name in rows.cells and name != target}
    found.kinds = table.infer_kinds(rows, target, kinds)
    if target and is_chosen:
        smoothing = parse_smoothing(choices.smoothing)
        found.model = table.train(rows, target, kinds, smoothing)
        found.evaluation = table.cross_validate(rows, target, kinds, smoothing)


def _is_model(upload: Upload) -> bool:
    with suppress(zipfile.BadZipFile, ValueError, RuntimeError), zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        return HEADER in archive.namelist()
    return upload.name.endswith(".model")


def _load_model(upload: Upload) -> table.TableModel:
    with temporary_folder() as folder:
        (path := Path(folder, "table.model")).write_bytes(upload.data)
        try:
            return table.load(path)
        except ModelError as error:
            raise TableError(
                f"{upload.name} cannot be used here: it is a model for articles, is from a newer phanloai, or is"
                " damaged. Upload the table that it was learnt from.",
                f"Không dùng được {upload.name} ở đây: đó là mô hình cho bài báo, do phanloai mới hơn tạo ra, hoặc đã"
                " hỏng. Hãy tải lên bảng đã dùng để học.",
            ) from error
