"""Naive Bayes on an uploaded table. Every choice is in the address, so going back and reloading both work."""

import io
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from phanloai import table
from phanloai.drafts import temporary_folder
from phanloai.errors import InputError, SettingsError
from phanloai.file_names import safe_name
from phanloai.limits import TYPED_CASES
from phanloai.table.prediction import Predictions
from phanloai.table.writing import write_predictions
from phanloai.web.context import context
from phanloai.web.display import query
from phanloai.web.language import say
from phanloai.web.study import Choices, Study, study
from phanloai.web.uploads import Upload

routes = Blueprint("tables", __name__)


@routes.get("/table")
def index() -> str:
    return render_template("table_start.html")


@routes.post("/table")
def load() -> ResponseReturnValue:
    return redirect(url_for(".show", token=_keep_upload()), 303)


@routes.route("/table/<token>", methods=["GET", "POST"])
def show(token: str) -> str:
    """A POST brings typed cases."""
    found = _study(token)
    typed = _typed_cases(found.model) if found.model else []
    predictions = error = None
    try:
        if found.model and typed:
            predictions = found.model.predict(table.from_records(typed, decimal=request.args.get("decimal") or None))
        elif found.model and request.args.get("cases"):
            predictions = _uploaded_cases(found.model)
    except (InputError, SettingsError) as fault:
        error = str(fault)
    return render_template(
        "table.html",
        token=token,
        name=_upload(token).name,
        study=found,
        typed=typed,
        most_typed=TYPED_CASES,
        predictions=predictions,
        cases_error=error,
    )


@routes.post("/table/<token>/cases")
def load_cases(token: str) -> ResponseReturnValue:
    reading = {name: request.form.get(name) for name in ("cases_sheet", "cases_decimal")}
    return redirect(url_for(".show", token=token) + query(cases=_keep_upload(), **reading) + "#results", 303)


@routes.get("/table/<token>/labelled.csv")
def labelled(token: str) -> Response:
    stream = io.BytesIO()
    write_predictions(stream, _uploaded_cases(_model(token)), "csv")
    return _download(stream.getvalue(), request.args["cases"], "-labelled.csv", "text/csv")


@routes.get("/table/<token>/model")
def model_file(token: str) -> Response:
    with temporary_folder() as folder:
        _model(token).save(path := Path(folder, "table.model"))
        return _download(path.read_bytes(), token, ".model", "application/octet-stream")


def _keep_upload() -> str:
    file = request.files.get("file")
    if not file:
        abort(400, say("Hãy chọn một tệp CSV hoặc .xlsx.", "Choose a CSV or .xlsx file."))
    return context().uploads.add(Upload(safe_name(str(file.filename)), file.read()))


def _upload(token: str) -> Upload:
    gone = say("Máy chủ không còn giữ bảng này. Hãy tải lên lại.", "This table is no longer kept. Load it again.")
    return context().uploads.get(token) or abort(404, gone)


def _study(token: str) -> Study:
    given = request.args
    kinds = tuple(
        (name.removeprefix("kind:"), kind) for name, kind in given.items() if name.startswith("kind:") and kind
    )
    target, sheet, decimal, smoothing = (
        given.get(name) or None for name in ("target", "sheet", "decimal", "smoothing")
    )
    return study(_upload(token), Choices(target, kinds, smoothing or "1", sheet, decimal))


def _model(token: str) -> table.TableModel:
    found = _study(token)
    return found.model or abort(400, found.error or say("Hãy chọn cột cần dự đoán.", "Choose the target column."))


def _typed_cases(model: table.TableModel) -> list[dict[str, Any]]:
    columns = [request.form.getlist(f"case:{name}")[:TYPED_CASES] for name in model.column_names]
    rows = (row for row in zip(*columns, strict=False) if any(cell.strip() for cell in row))
    return [dict(zip(model.column_names, row, strict=True)) for row in rows]


def _uploaded_cases(model: table.TableModel) -> Predictions:
    name, data = _upload(request.args["cases"])
    sheet, decimal = (request.args.get(f"cases_{choice}") or None for choice in ("sheet", "decimal"))
    return model.predict(table.read(data, model.column_names, name=name, sheet=sheet, decimal=decimal))


def _download(data: bytes, token: str, ending: str, kind: str) -> Response:
    return send_file(io.BytesIO(data), kind, as_attachment=True, download_name=Path(_upload(token).name).stem + ending)
