"""The words that the briefing's forms share, in its language."""

from collections.abc import Callable
from functools import partial

from phanloai.briefing.content import Briefing, Language, Rising
from phanloai.output.language import Wording


def title(briefing: Briefing) -> str:
    """A mail's subject, or a message's first line. It holds no text of an outlet's."""
    words = Wording(briefing.language)
    articles = words.counted(briefing.articles, "bài", "article", "articles")
    news = articles if briefing.articles else words.say("không có bài mới", "no new articles")
    return f"{words.say('Điểm tin', 'Briefing')} {briefing.day:%d/%m/%Y}: {news}"


def usually(words: Wording, rising: Rising) -> str:
    usual = round(rising.usual)
    return (
        words.say(f"thường là {usual}", f"usually {usual}") if usual else words.say("trước đây hiếm gặp", "rare before")
    )


def for_templates(language: Language) -> dict[str, Callable[..., str]]:
    words = Wording(language)
    return {"say": words.say, "counted": words.counted, "usually": partial(usually, words)}
