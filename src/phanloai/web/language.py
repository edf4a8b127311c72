"""Vietnamese, or English on request. Each phrase is written beside its translation, so neither can go missing."""

from flask import Response, g, request

from phanloai.output.language import LANGUAGES, Wording

_COOKIE = "phanloai-language"


def language() -> str:
    """`?lang=`, else the one chosen before. The API's messages are in English, as the command's are."""
    if "language" not in g:
        chosen = (request.args.get("lang"), "en" if is_api() else None, request.cookies.get(_COOKIE), "vi")
        g.language = next(one for one in chosen if one in LANGUAGES)
    return g.language


def is_api() -> bool:
    return request.path.startswith("/api/")


def remember_language(response: Response) -> Response:
    if request.args.get("lang") in LANGUAGES:
        response.set_cookie(_COOKIE, language(), max_age=365 * 86400, httponly=True, samesite="Lax")
    return response


def say(vietnamese: str, english: str) -> str:
    return vietnamese if language() == "vi" else english


def number(value: float, pattern: str = ",") -> str:
    """1.234,5 or 1,234.5"""
    return Wording(language()).number(value, pattern)
