"""Naive Bayes on an uploaded table.

The page is one form, so each button sends all that the page shows. The answer is an address that holds every choice,
so going back, reloading and changing the language all keep them. Typed cases describe people, and addresses end up in
histories and logs, so the server keeps those and the address has only a token for them.
"""

import io
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from phanloai import table
from phanloai.drafts import temporary_folder
from phanloai.errors import InputError, SettingsError
from phanloai.file_names import safe_name
from phanloai.json_text import parse_json, to_json
from phanloai.limits import TYPED_CASES
from phanloai.table.advice import TableError
from phanloai.table.marked_copy import is_plain
from phanloai.table.row_ranges import write_ranges
from phanloai.table.writing import write_predictions
from phanloai.web.context import context
from phanloai.web.language import language, say
from phanloai.web.study import Choices, Reading, Study, read_upload, sheets_of, study
from phanloai.web.uploads import Upload

routes = Blueprint("tables", __name__)
routes.add_app_template_filter(write_ranges, "row_ranges")

Settings = Mapping[str, str]
"""The page's controls by name. `cases` and `typed` are the tokens of the uploaded and the typed cases."""

Cases = list[dict[str, str]]

_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


@routes.get("/table")
def index() -> str:
    return render_template("table_start.html")


@routes.post("/table")
def load() -> ResponseReturnValue:
    return redirect(url_for(".show", token=_keep_upload()), 303)


@routes.get("/table/<token>")
def show(token: str) -> str:
    found, cases = _study(token, request.args), context().uploads.get(request.args.get("cases", ""))
    typed = _typed_cases(found.model) if found.model else []
    cases_table = predictions = error = None
    extrapolate = bool(request.args.get("extrapolate"))
    try:
        if found.model and request.args.get("cases"):
            cases_table = _uploaded_cases(found.model)
            predictions = found.model.predict(cases_table, extrapolate=extrapolate)
        elif found.model and typed:
            decimal = request.args.get("cases_decimal") or request.args.get("decimal") or None
            predictions = found.model.predict(table.from_records(typed, decimal=decimal), extrapolate=extrapolate)
    except (InputError, SettingsError) as fault:
        error = fault
    return render_template(
        "table.html",
        token=token,
        name=_upload(token).name,
        study=found,
        error=found.error,
        typed=typed,
        most_typed=TYPED_CASES,
        cases=cases and {"name": cases.name, "sheets": sheets_of(cases), "rows": cases_table},
        predictions=predictions,
        loses_layout=cases_table and cases_table.workbook and not is_plain(cases_table.workbook),
        cases_error=error,
    )


@routes.post("/table/<token>")
def change(token: str) -> ResponseReturnValue:
    """Handle any of the page's buttons. The results stay those of the uploaded cases until `Predict` is pressed."""
    settings = _sent_settings()
    has_typed_anew = settings.get("typed") != request.args.get("typed")
    button = request.form.get("do") or ("predict" if has_typed_anew else "learn")  # or Enter
    is_about_results = button != "learn" or "extrapolate" in request.form
    if request.files.get("file"):
        for name in ("cases_sheet", "cases_header", "cases_rows", "cases_keep", "extrapolate"):
            settings.pop(name, None)
        return _to_page(token, settings | {"cases": _keep_upload()}, "#results")
    if button == "predict" and "typed" in settings:
        settings.pop("cases", None)
    return _to_page(token, settings, "#results" if is_about_results else "")


@routes.get("/table/<token>/labelled.<any(xlsx, csv):ending>")
def labelled(token: str, ending: str) -> ResponseReturnValue:
    model, stream = _study(token, request.args).model, io.BytesIO()
    extrapolate = bool(request.args.get("extrapolate"))
    try:
        predictions = model.predict(_uploaded_cases(model), extrapolate=extrapolate) if model else None
    except (InputError, SettingsError):
        predictions = None
    if predictions is None:
        return _to_page(token, request.args, "#results")
    write_predictions(stream, predictions, ending, language=language())
    return _download(stream.getvalue(), request.args["cases"], f"-labelled.{ending}", _TYPES[ending])


@routes.route("/table/<token>/model", methods=["GET", "POST"])
def model_file(token: str) -> ResponseReturnValue:
    """Learnt afresh from the form's settings, which the user may have changed since the page was drawn."""
    settings = _sent_settings()
    if not (model := _study(token, settings).model):
        return _to_page(token, settings)
    with temporary_folder() as folder:
        model.save(path := Path(folder, "table.model"))
        return _download(path.read_bytes(), token, ".model", "application/octet-stream")


def _sent_settings() -> dict[str, str]:
    """The address's settings, updated by the form's. So a control that is hidden just now keeps its value."""
    settings = request.args.to_dict() | {
        name: one for name, one in request.form.items() if not name.startswith("case:")
    }
    settings["typed"] = _keep_typed()
    for prefix in ("", "cases_"):
        if request.args.get(f"{prefix}sheet") not in (None, settings.get(f"{prefix}sheet")):
            for name in (f"{prefix}{choice}" for choice in ("header", "rows", "keep")):
                if settings.get(name) == request.args.get(name):  # it was chosen for the other sheet
                    settings.pop(name, None)
    return {name: value for name, value in settings.items() if value.strip() and name not in ("do", "lang")}


def _to_page(token: str, settings: Settings, anchor: str = "") -> ResponseReturnValue:
    return redirect(f"{url_for('.show', token=token)}?{urlencode(settings)}{anchor}", 303)


def _keep_upload() -> str:
    file = request.files.get("file")
    if not file:
        abort(400, say("Hãy chọn một tệp CSV hoặc .xlsx.", "Choose a CSV or .xlsx file."))
    return context().uploads.add(Upload(safe_name(str(file.filename)), file.read()))


def _upload(token: str) -> Upload:
    gone = say(
        "Máy chủ không còn giữ bảng này. Hãy vào trang “Bảng” và tải lên lại bảng, hoặc mô hình bạn đã tải về.",
        "This table is no longer kept. Go to “Tables” and upload it again, or the model that you downloaded.",
    )
    return context().uploads.get(token) or abort(404, gone)


def _study(token: str, settings: Settings) -> Study:
    kinds = tuple(
        (name.removeprefix("kind:"), kind) for name, kind in settings.items() if name.startswith("kind:") and kind
    )
    choices = Choices(settings.get("target") or None, kinds, settings.get("smoothing") or "1", _reading(settings))
    return study(_upload(token), choices)


def _reading(settings: Settings, prefix: str = "") -> Reading:
    return Reading(*(settings.get(prefix + name) or None for name in Reading._fields))


def _keep_typed() -> str:
    """The token of the form's cases, or "" for none. A column that the page does not show just now keeps its cells."""
    before, cases = _kept_cases(), _kept_cases()
    for name, values in request.form.lists():
        if name.startswith("case:"):
            for case, value in zip(cases, values, strict=False):
                case[name.removeprefix("case:")] = value.strip()
    cases = [{column: cell for column, cell in case.items() if cell} for case in cases]
    if not any(cases):
        return ""
    return request.args["typed"] if cases == before else context().typed_cases.add(Upload("", to_json(cases)))


def _kept_cases() -> Cases:
    kept = context().typed_cases.get(request.args.get("typed", ""))
    return parse_json(kept.data) if kept else [{} for _ in range(TYPED_CASES)]


def _typed_cases(model: table.TableModel) -> Cases:
    """Up to the last row that has something, so that each keeps its number."""
    cases = [{name: case.get(name, "") for name in model.column_names} for case in _kept_cases()]
    while cases and not any(cases[-1].values()):
        cases.pop()
    return cases


def _uploaded_cases(model: table.TableModel) -> table.Table:
    if not (upload := context().uploads.get(request.args.get("cases", ""))):
        raise TableError(
            "The file of cases is no longer kept. Upload it again.",
            "Máy chủ không còn giữ tệp các trường hợp. Hãy tải lên lại.",
        )
    return read_upload(upload, model.column_names, _reading(request.args, "cases_"))


def _download(data: bytes, token: str, ending: str, kind: str) -> Response:
    return send_file(io.BytesIO(data), kind, as_attachment=True, download_name=Path(_upload(token).name).stem + ending)
