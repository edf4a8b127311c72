"""The Flask application: its blueprints, and its error responses."""

from flask import Flask, Response, render_template, send_file
from werkzeug.exceptions import HTTPException, default_exceptions

from phanloai.errors import InputError, PhanloaiError, SettingsError
from phanloai.limits import REQUEST_BYTES
from phanloai.output.pages import STYLE_SHEET
from phanloai.web import api, briefing, display, news, overview, review, subjects, tables, try_page, upkeep
from phanloai.web.connection import TOO_LARGE
from phanloai.web.context import Context, closing_archive
from phanloai.web.guard import Guard, protect
from phanloai.web.language import remember_language, say, translated, wants_json


def create_app(context: Context, guard: Guard) -> Flask:
    app = Flask(__name__)
    app.extensions["phanloai"] = context
    app.config.update(MAX_CONTENT_LENGTH=REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=REQUEST_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(display.FILTERS)
    app.jinja_env.globals.update(display.GLOBALS)
    app.before_request(guard.check)
    app.after_request(protect)
    app.after_request(remember_language)
    for part in (news, briefing, review, try_page, overview, subjects, upkeep, tables, api):
        app.register_blueprint(part.routes)
    app.add_url_rule("/static/style.css", "style", lambda: send_file(STYLE_SHEET))
    app.view_functions = {name: closing_archive(view) for name, view in app.view_functions.items()}
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(PhanloaiError, _fault)
    return app


def _refusal(error: HTTPException) -> Response:
    status, message = error.code or 500, str(error.description)
    if status in default_exceptions and message == default_exceptions[status].description:
        message = _stock_message(status)
    response = _answer(message, status)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _stock_message(status: int) -> str:
    """Replaces Flask's default messages, which are only in English."""
    if status == 404:
        return say("Không có trang này.", "There is no such page.")
    if status == 405:
        return say("Không thể mở địa chỉ này theo cách đó.", "This address cannot be asked for with that method.")
    if status == 413:
        return translated(TOO_LARGE)
    if status >= 500:
        return say(
            "Máy chủ gặp lỗi. Chi tiết có trong cửa sổ dòng lệnh của nó.",
            "The server failed. Its terminal has the details.",
        )
    return say(
        "Yêu cầu không hợp lệ. Hãy tải lại trang rồi thử lại.",
        "The request is not valid. Reload the page, and try again.",
    )


def _fault(error: PhanloaiError) -> Response:
    return _answer(translated(error), 400 if isinstance(error, InputError | SettingsError) else 503)


def _answer(message: str, status: int) -> Response:
    if wants_json():
        return api.as_json({"error": message}, status)
    resent = ()  # switching language must not try a failed change again
    return Response(render_template("error.html", message=message, status=status, resent=resent), status)
