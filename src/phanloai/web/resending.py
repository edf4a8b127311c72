"""Forms that are sent twice: by a double click, or by reloading after the answer was lost."""

import hashlib
import secrets
import threading
from collections.abc import Callable
from functools import wraps

from flask import g, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug import Response

from phanloai.json_text import to_json
from phanloai.store import receipts
from phanloai.store.archive import transaction
from phanloai.web.context import database

_editing = threading.Lock()


def page_token() -> Markup:
    """A hidden field for forms whose view has `@once`. Its value is new each time that the page is loaded."""
    return Markup('<input type="hidden" name="page" value="{}">').format(g.setdefault("page", secrets.token_hex(16)))


def once(view: Callable[[], ResponseReturnValue]) -> Callable[[], ResponseReturnValue]:
    """Make a view that edits and redirects idempotent: the same form, sent again, only gets the same redirect."""

    @wraps(view)
    def wrapped() -> ResponseReturnValue:
        if "page" not in request.form:
            return view()
        token = hashlib.sha256(to_json([request.full_path, list(request.form.lists())])).hexdigest()
        with _editing:
            if address := receipts.answer_to(database(), token):
                return redirect(address, 303)
            answer = view()
            if isinstance(answer, Response) and answer.location:
                with transaction(database()):
                    receipts.note_edit(database(), token, answer.location)
            return answer

    return wrapped
