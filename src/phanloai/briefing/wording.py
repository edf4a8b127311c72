"""The words that the briefing's forms share, in its language."""

from collections.abc import Callable
from functools import partial

from phanloai.briefing.content import Briefing, Language, Rising


def say(language: Language, vietnamese: str, english: str) -> str:
    return vietnamese if language == "vi" else english


def counted(language: Language, count: int, vietnamese: str, singular: str, plural: str) -> str:
    if language == "vi":
        return f"{count:,} {vietnamese}".replace(",", ".")
    return f"{count:,} {singular if count == 1 else plural}"


def title(briefing: Briefing) -> str:
    """A mail's subject, or a message's first line. It holds no text of an outlet's."""
    language, name = briefing.language, say(briefing.language, "Điểm tin", "Briefing")
    articles = counted(language, briefing.articles, "bài", "article", "articles")
    news = articles if briefing.articles else say(language, "không có bài mới", "no new articles")
    return f"{name} {briefing.day:%d/%m/%Y}: {news}"


def usually(language: Language, rising: Rising) -> str:
    usual = round(rising.usual)
    return (
        f"{say(language, 'thường là', 'usually')} {usual}"
        if usual
        else say(language, "trước đây hiếm gặp", "rare before")
    )


def for_templates(language: Language) -> dict[str, Callable[..., str]]:
    return {one.__name__: partial(one, language) for one in (say, counted, usually)}
