"""Vietnamese, or English on request. Each phrase is written beside its translation, so neither can go missing."""

from urllib.parse import urlencode

from flask import Response, current_app, g, request

from phanloai.errors import PhanloaiError
from phanloai.messages import Message
from phanloai.output.language import LANGUAGES, Wording

_COOKIE = "phanloai-language"


def language() -> str:
    """`?lang=`, else the one chosen before. The API's messages are in English, as the command's are."""
    if "language" not in g:
        chosen = (request.args.get("lang"), "en" if is_api() else None, request.cookies.get(_COOKIE), "vi")
        g.language = next(one for one in chosen if one in LANGUAGES)
    return g.language


def is_api() -> bool:
    return request.path.startswith("/api/") or request.path == "/health"


def wants_json() -> bool:
    """True for the API and for a page's script. The script gets its messages in the page's language."""
    return is_api() or request.accept_mimetypes.best == "application/json"


def in_other_language(method: str) -> str:
    """This page's address in the other language. If the page does not accept `method`, its section's address."""
    other, addresses = say("en", "vi"), current_app.url_map.bind("")
    if request.method != method and not addresses.test(request.path, method):
        section = f"/{request.path.split('/')[1]}"
        return f"{section if addresses.test(section, method) else '/'}?lang={other}"
    return "?" + urlencode(
        [*((name, one) for name, one in request.args.items(True) if name != "lang"), ("lang", other)]
    )


def fields_sent() -> list[tuple[str, str]]:
    """The fields of the form that led to this page. Empty if it had a file, which cannot be sent again."""
    return [] if any(request.files.values()) else list(request.form.items(multi=True))


def remember_language(response: Response) -> Response:
    if request.args.get("lang") in LANGUAGES:
        response.set_cookie(_COOKIE, language(), max_age=365 * 86400, httponly=True, samesite="Lax")
    return response


def say(vietnamese: str, english: str) -> str:
    return Wording(language()).say(vietnamese, english)


def translated(message: Message | PhanloaiError) -> str:
    message = message if isinstance(message, Message) else message.message
    return say(message.vietnamese, message.on_page)


def counted(count: int, vietnamese: str, singular: str, plural: str) -> str:
    return Wording(language()).counted(count, vietnamese, singular, plural)


def number(value: float, pattern: str = ",") -> str:
    """1.234,5 or 1,234.5"""
    return Wording(language()).number(value, pattern)
